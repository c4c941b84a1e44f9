// From text to a valid map: "A valid map" in docs/map-format.md, and "Faults in rules" in docs/rules.md.

import { words } from "./ask.js";
import { HexMap, isDirection, isObject, list, Refusal, table } from "./map.js";
import { matchesSchema } from "./generated/schema.js";

const NAME_FAULTS = {
  terrain: "unknown-class", features: "unknown-class", barriers: "unknown-class", routes: "unknown-class",
  regions: "unknown-region", chains: "unknown-chain",
};
const WORD_KINDS = {
  action: "actions", unit: "units", side: "sides", by: "modes", fact: "facts", from_fact: "facts", to_fact: "facts",
};
const VERSION_2_TESTS = ["from_fact", "to_fact", "may_cross", "stops_at"];
const OUTCOMES = ["allow", "only", "cost", "extra", "counts_as", "stop", "values"];
const HEX_TESTS = ["terrain", "features", "regions", "elevation", "lines", "banks", "crossings", "beside", "side"];
const HEXSIDE_TESTS = ["barriers", "routes", "chains", "of", "between", "differ"];
const OUTWARD_TESTS = ["beside", "side", "of", "between"];
const MOST_OUTWARD_STEPS = 4;

/** A HexMap from a file's text or its parsed data, or a Refusal for the first fault. */
export function readMap(source) {
  const data = typeof source === "string" ? parsed(source.replace(/^\uFEFF/, "")) : source;
  if (!matchesSchema(data)) {
    const [{ instancePath, message, params }] = matchesSchema.errors;
    const detail = list(params.additionalProperty ?? params.allowedValues).join(", ");
    throw new Refusal("schema", `${instancePath || "the map"} ${message}${detail && `: ${detail}`}`);
  }
  checkVersion(data);
  const map = new HexMap(data);
  checkPlaces(map);
  checkNames(map);
  for (const unit of words(map, "units").values()) checkWords(map, "sides", unit.side);
  for (const [id, rule] of table(data.rules)) checkRule(map, id, rule);
  return map;
}

function demand(isSo, code, message) {
  if (!isSo) throw new Refusal(code, message);
}

function parsed(text) {
  let data;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw new Refusal("syntax", error.message);
  }
  checkKeys(text);
  return data;
}

function checkVersion(data) {
  const rules = [...table(data.rules).values()];
  const tests = rules.flatMap((rule) => [...list(rule.when), ...list(rule.only)]).flatMap(plainTests);
  const needsTwo = rules.some((rule) => rule.stop === "before")
    || tests.some(([key]) => VERSION_2_TESTS.includes(key))
    || [...table(data.words?.facts).values()].some((fact) => isObject(fact) && "at" in fact);
  demand(data.version >= 2 || !needsTwo, "needs-version", "the rules need format version 2, and the map says 1");
}

// JSON.parse keeps the last of two equal keys without a word.
function checkKeys(text) {
  const open = [];
  for (const [token, string, colon] of text.matchAll(/("(?:[^"\\]|\\.)*")(\s*:)?|[{}]/g)) {
    if (token === "{") open.push(new Set());
    if (token === "}") open.pop();
    if (colon) {
      demand(!open.at(-1).has(JSON.parse(string)), "duplicate-key", `${string} is given twice`);
      open.at(-1).add(JSON.parse(string));
    }
  }
}

function checkPlaces(map) {
  demand(map.idsByAxial.size === map.hexes.size, "duplicate-axial", "two hexes have the same coordinates");
  for (const kind of ["hexsides", "links"]) {
    demand(map[kind].size === table(map.data[kind]).size, "duplicate-key", `one of the ${kind} is given twice`);
  }
  for (const id of map.spaces.keys()) demand(!map.hexes.has(id), "duplicate-key", `${id} is a hex and a space`);
  for (const id of table(map.data.control_points).keys()) demand(map.hexes.has(id), "unknown-hex", `no hex ${id}`);
  for (const [id, hexside] of map.hexsides) {
    for (const [barrier, hex] of table(hexside.faces)) {
      const isOwn = list(hexside.barriers).includes(barrier) && map.hexesOf(id).includes(hex);
      demand(isOwn, "bad-facing", `${id} has no ${barrier} that could face ${hex}`);
    }
  }
  for (const id of map.links.keys()) {
    const [a, b] = id.split("/");
    const hasEnds = [a, b].every((end) => !isDirection(end) && (map.hexes.has(end) || map.spaces.has(end)));
    demand(hasEnds && a !== b && !map.direction(a, b), "bad-link", `${id} does not join two places apart`);
  }
}

function checkNames(map) {
  const places = [...map.hexes, ...map.hexsides, ...map.links];
  for (const [field, code] of Object.entries(NAME_FAULTS)) {
    const defined = map.defined(field);
    for (const [id, record] of places) {
      const lines = field === "routes" ? list(record.lines).map((line) => line.route) : [];
      for (const name of [...list(record[field]), ...lines]) demand(defined.has(name), code, `${id} has ${name}`);
    }
  }
  const regions = map.defined("regions");
  for (const [id, hex] of map.hexes) {
    const groups = list(hex.regions).flatMap((name) => list(regions.get(name).group));
    demand(new Set(groups).size === groups.length, "region-overlap", `${id} is in two regions of one group`);
  }
}

function checkWords(map, kind, used) {
  for (const word of list(used)) demand(words(map, kind).has(word), "unknown-word", `${word} is not among the ${kind}`);
}

function checkRule(map, id, rule) {
  demand(OUTCOMES.some((key) => key in rule), "bad-rule", `${id} has no outcome`);
  demand(!("allow" in rule && "only" in rule), "bad-rule", `${id} has both allow and only`);
  demand(!("per" in rule) || typeof rule.cost === "number", "bad-rule", `${id} has per and no cost`);
  checkWords(map, "extras", Object.keys(rule.extra ?? {}));
  for (const [key, value] of [...list(rule.when), ...list(rule.only)].flatMap(plainTests)) {
    if (key in WORD_KINDS) {
      checkWords(map, WORD_KINDS[key], list(value).filter((word) => word !== "none" || !["unit", "side"].includes(key)));
    } else if (["from", "to", "hexside"].includes(key)) {
      const foreign = key === "hexside" ? HEX_TESTS : HEXSIDE_TESTS;
      demand(!plainTests(value).some(([test]) => foreign.includes(test)), "bad-rule", `${id}: wrong test under ${key}`);
      demand(outwardSteps(value) <= MOST_OUTWARD_STEPS, "over-limit", `${id} looks too far`);
    }
  }
}

/** An object's tests, with those under not, any and all in place of these. */
function plainTests(tests) {
  return Object.entries(tests).flatMap(([key, value]) =>
    ["not", "any", "all"].includes(key) ? list(value).flatMap(plainTests) : [[key, value]]);
}

function outwardSteps(condition) {
  const nested = plainTests(condition).filter(([key]) => OUTWARD_TESTS.includes(key));
  return Math.max(0, ...nested.flatMap(([, value]) => list(value)).map((part) => 1 + outwardSteps(part)));
}
