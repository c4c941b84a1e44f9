// Tests of one place: "Conditions" and "Names that the map lacks" in docs/rules.md.

import { isEqual, isObject, list, table } from "./map.js";

const SETS = ["features", "regions", "barriers", "routes", "chains"];
const ROUTE_TESTS = ["lines", "banks", "crossings"];
const NESTING = [
  "when", "only", "from", "to", "hexside", "crosses", "may_cross", "stops_at", "not", "all", "beside", "side", "of", "between",
];

export { isObject };

/** Whether all of an object's tests hold. `holds` judges those other than not, any and all. */
export function satisfies(tests, holds) {
  return Object.entries(tests).every(([key, wanted]) => {
    if (key === "not") return !satisfies(wanted, holds);
    if (key === "any") return wanted.some((part) => satisfies(part, holds));
    if (key === "all") return wanted.every((part) => satisfies(part, holds));
    return key.startsWith("x-") || holds(key, wanted);
  });
}

export function meets(map, id, condition) {
  const record = map.record(id);
  return satisfies(condition, (key, wanted) => {
    if (SETS.includes(key)) {
      return list(wanted).length ? hasAll(list(record[key]), wanted) : !list(record[key]).length;
    }
    if (key === "at") return list(wanted).includes(id);
    if (key === "name" || key === "elevation") return (record[key] ?? null) === wanted;
    if (key === "properties") return contains(record.properties ?? {}, wanted);
    if (map.links.has(id)) return false;
    return map.hexes.has(id) ? holdsOfHex(map, id, key, wanted) : holdsOfHexside(map, id, key, wanted);
  });
}

function holdsOfHex(map, id, key, wanted) {
  const hex = map.record(id);
  const neighbours = Object.values(map.neighbours(id));
  switch (key) {
    case "terrain": return list(wanted).includes(hex.terrain);
    case "lines": return hasAll(list(hex.lines).map((line) => line.route), wanted);
    case "banks": return hasAll(Object.keys(hex.banks ?? {}), wanted);
    case "crossings": return (hex.crossings ?? []).some((pair) => isSameSet(pair, wanted));
    case "beside": return neighbours.some((other) => meets(map, other, wanted));
    case "side": return map.directions.some((direction) => meets(map, map.hexside(id, direction), wanted));
    case "rim": return (neighbours.length < 6) === wanted;
    default: return false;
  }
}

function holdsOfHexside(map, id, key, wanted) {
  const hexes = map.hexesOf(id);
  if (key === "of") return hexes.some((hex) => meets(map, hex, wanted));
  if (key === "rim") return (hexes.length === 1) === wanted;
  if (hexes.length === 1) return false;
  if (key === "between") {
    return [hexes, hexes.toReversed()].some((pair) => pair.every((hex, n) => meets(map, hex, wanted[n])));
  }
  if (key !== "differ") return false;
  const [one, other] = hexes.map((hex) => list(map.record(hex)[wanted] ?? (wanted === "elevation" ? 0 : [])));
  return !isSameSet(one, other);
}

const hasAll = (names, wanted) => list(wanted).every((name) => names.includes(name));
const isSameSet = (one, other) => hasAll(one, other) && hasAll(other, one);

function contains(value, wanted) {
  if (!isObject(value) || !isObject(wanted)) return isEqual(value ?? null, wanted);
  return Object.entries(wanted).every(([key, part]) => contains(table(value).get(key), part));
}

/** A rule or a part of one, less the alternatives that mention something missing; null if it still does. */
export function pruned(map, tests) {
  const result = { ...tests };
  for (const [key, value] of Object.entries(tests)) {
    if (key === "any") {
      result.any = value.map((part) => pruned(map, part)).filter((part) => part !== null);
    } else if (NESTING.includes(key) && list(value).every(isObject)) {
      const parts = list(value).map((part) => pruned(map, part));
      if (parts.includes(null)) return null;
      result[key] = Array.isArray(value) ? parts : parts[0];
    } else if (key === "at") {
      if (!list(value).every((id) => map.hasPlace(id))) return null;
    } else if (key === "terrain" || SETS.includes(key) || ROUTE_TESTS.includes(key)) {
      const defined = map.defined(ROUTE_TESTS.includes(key) ? "routes" : key);
      if (list(value).every((name) => defined.has(name))) continue;
      if (key === "terrain" || String(value) !== "none") return null;
      result[key] = [];
    }
  }
  return result;
}
