// Moving about: between modes, screens, tools and places.

import { ask } from "./dialogs.js";
import { toast } from "./dom.js";
import { Board, distance, nearest } from "../shared/board.js";
import { fit, keepInView, lookAt, viewpoint } from "./map/viewer.js";
import { classesOf } from "./reading.js";
import { NONE, state, update } from "./state.js";

/** Lays out the map of this mode: the printed one for misreadings, and the corrected one for misprints. */
export function layOut() {
  const { map, mode } = state;
  const records = map && ((mode === "misprint" && map.corrected) || map.printed);
  const board = records === state.board?.records ? state.board : map && new Board(map, records, state.board);
  update({ board, selected: state.selected && board?.has(state.selected) ? state.selected : null });
}

export function setMode(mode) {
  const leaves = mode === "misprint" && state.tool === "numbering";
  if (mode === "misprint") setScreen("map");
  update({ mode, ...(leaves && { tool: "select" }) });
  layOut();
  checkBrush();
}

/** Puts down a brush whose class is gone. */
export function checkBrush() {
  if (state.brush === null || (state.map && classesOf(state.layer).some(({ name }) => name === state.brush))) return;
  update({ brush: null, tool: ["paint", "line"].includes(state.tool) ? "select" : state.tool });
}

/** No tool comes along to another screen, where a drag that was meant to pan would use it. */
export function setScreen(screen) {
  if (screen === state.screen) return;
  if (screen !== "map") setMode("misread");
  update({ screen, tool: "select", ...(screen === "map" && { brush: null }) });
}

export function setBrush(layer, brush) {
  if (state.screen === "doubts") setScreen("map");
  const keepsDrawing = state.tool === "line" && layer === "routes" && brush !== NONE;
  const tool = brush === null || state.screen !== "map" ? "select" : keepsDrawing ? "line" : "paint";
  update({ layer, brush, tool });
}

export const setLayer = (layer) =>
  setBrush(layer, layer === state.layer && state.brush ? state.brush : (classesOf(layer)[0]?.name ?? null));

export function nextClass(step) {
  const names = classesOf(state.layer).map(({ name }) => name);
  if (!names.length) return toast(`There are no classes of ${state.layer} yet; press N to name one.`);
  setBrush(state.layer, names.at((names.indexOf(state.brush) + step) % names.length));
}

export function setTool(tool) {
  setScreen("map");
  if (tool === "numbering") {
    if (!state.map.sheets.length) return toast("The ids come from the base map.");
    setMode("misread");
  }
  if (tool === "line") {
    if (!classesOf("routes").length) return toast("Name a route first: a line is the course of a route.");
    if (state.layer !== "routes" || [null, NONE].includes(state.brush)) setBrush("routes", classesOf("routes")[0].name);
  }
  update({ tool, ...(!["paint", "line"].includes(tool) && { brush: null }) });
}

export function showSheet(sheet) {
  update({ sheet, selected: null });
  fit();
}

export function goTo(place) {
  const spot = state.board?.locate(place);
  if (!spot) return false;
  setScreen("map");
  update({ sheet: spot.hex.sheet, selected: place });
  lookAt(spot.middle);
  return true;
}

const plain = (text) =>
  text
    .normalize("NFD")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toLowerCase();

/** Each name on the map with its place, which for a region is one of its hexes. */
function namedPlaces() {
  const { hexes, hexsides, regions } = state.board.records;
  const named = Object.entries({ ...hexes, ...hexsides }).filter(([, { name }]) => name);
  const inRegion = (id) => Object.keys(hexes).filter((hex) => hexes[hex].regions?.includes(id));
  const middle = (places) => places[places.length >> 1];
  return [
    ...named.map(([place, { name }]) => ({ name, place })),
    ...Object.entries(regions).map(([id, { name = id }]) => ({ name, place: middle(inRegion(id)) })),
  ].filter(({ place }) => place);
}

/** A name is found by any part of it, without its accents. To ask again leads on to the next of that name. */
export function askWhere() {
  const named = namedPlaces();
  function find(text) {
    const having = (test) => named.filter(({ name }) => plain(text) && test(plain(name), plain(text)));
    const whole = having((name, typed) => name === typed);
    const places = (whole.length ? whole : having((name, typed) => name.includes(typed))).map(({ place }) => place);
    if (places.length > 1) toast(`${places.length} places fit; go to it again for the next.`);
    return places[(places.indexOf(state.selected) + 1) % places.length];
  }
  const submit = ({ place }) =>
    !goTo(state.board.find(place) ?? find(place) ?? "") && `There is no place ${place} on this map.`;
  const suggestions = [...new Set(named.map(({ name }) => name))].sort();
  const label = "A name, a hex, or a hexside such as 0101/S";
  ask("Find a place", [{ name: "place", label, required: true, suggestions }], { verb: "Go", submit });
}

/** Moves the selection a hex across the screen; with none, it starts in the middle. */
export function moveSelection([dx, dy]) {
  const { board } = state;
  const from = state.selected && board.locate(state.selected).hex;
  const onSheet = (hex) => hex?.sheet === state.sheet;
  let hex;
  if (onSheet(from)) {
    // Where no neighbour lies straight ahead, alternate between the two, so as not to drift.
    const lean = (from.axial[dx ? 0 : 1] % 2 ? -0.1 : 0.1) * board.spacing;
    const goal = [
      from.center[0] + dx * board.spacing + (dx ? 0 : lean),
      from.center[1] + dy * board.spacing + (dy ? 0 : lean),
    ];
    hex = nearest([from, ...from.around.filter(onSheet)], (other) => distance(other.center, goal));
  } else {
    const { center } = viewpoint();
    hex = nearest([...board.hexes.values()].filter(onSheet), (other) => distance(other.center, center));
  }
  if (!hex) return;
  update({ selected: hex.id });
  keepInView(hex.center);
}

let turned = null; // the hex whose sides are being gone round

/** Selects each side of the selected hex in turn, and then the hex again. */
export function turnSelection(step) {
  if (!state.selected) return moveSelection([0, 0]);
  let hex = state.board.hexes.get(turned);
  if (!hex?.sides.includes(state.selected)) hex = state.board.locate(state.selected).hex;
  turned = hex.id;
  const round = [hex.id, ...hex.sides];
  update({ selected: round.at((round.indexOf(state.selected) + step) % round.length) });
}
