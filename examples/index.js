export { ask } from "./ask.js";
export { HexMap, Refusal } from "./map.js";
export { findPath, findReach } from "./paths.js";
export { chain, distance, places } from "./places.js";
export { readMap } from "./read.js";
