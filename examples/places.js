// Places by name, chains in order, and distances: "Naming a place" in docs/engines.md.

import { list, Refusal, STEPS, table } from "./map.js";

const AROUND = /^(.+)\+(\d{1,9})$/;
const SPELLINGS = [
  (name) => name,
  (name) => name.normalize("NFC").toLowerCase().trim().replace(/\s+/g, " "),
  (name) => (name.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").match(/[\p{L}\p{N}]+/gu) ?? []).join(" "),
];
const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;
const nameLists = new WeakMap();

/** Each name of the map, with the kind and the id of what it names. */
function names(map) {
  if (!nameLists.has(map)) {
    const records = [...map.hexes, ...map.hexsides, ...map.links, ...map.spaces];
    const places = records.flatMap(([id, { name }]) => list(name).map((text) => [text, "place", id]));
    const groups = ["region", "chain"].flatMap((kind) => [...table(map.data[`${kind}s`])].flatMap(([id, { name = id }]) =>
      [id, name, `${kind}:${id}`].map((text) => [text, kind, id])));
    nameLists.set(map, [...places, ...[...map.spaces.keys()].map((id) => [id, "place", id]), ...groups]);
  }
  return nameLists.get(map);
}

function named(map, text) {
  if (map.hexes.has(text) || map.spaces.has(text)) return { kind: "place", id: text };
  for (const spelled of SPELLINGS) {
    const matching = names(map).filter(([name]) => spelled(text) && spelled(name) === spelled(text));
    const found = new Map(matching.map(([, kind, id]) => [kind === "place" ? id : `${kind}:${id}`, { kind, id }]));
    if (found.size > 1) throw new Refusal("ambiguous", `${text} is the name of ${[...found.keys()].join(", ")}`);
    if (found.size) return [...found.values()][0];
  }
  return undefined;
}

/** All that an id or a name stands for: one place, a region's hexes, a chain's hexsides in order, or `0101+2`. */
export function places(map, text) {
  const around = map.hexes.has(text) || names(map).some(([name]) => name === text) ? null : AROUND.exec(text);
  if (around) {
    const centres = onGrid(map, around[1]);
    const isNear = (hex) => centres.some((centre) => steps(map, centre, hex) <= Number(around[2]));
    return [...map.hexes.keys()].filter(isNear).sort(naturalOrder);
  }
  const { kind, id } = named(map, text) ?? {};
  if (kind === "chain") return chain(map, id).flatMap((stretch) => stretch.hexsides);
  if (kind === "region") return [...map.hexes.keys()].filter((hex) => map.record(hex).regions?.includes(id)).sort(naturalOrder);
  if (kind) return [id];
  if (text.includes("/")) return [map.exactHexside(text)];
  throw new Refusal("unknown-hex", `no place has the id or name ${text}`);
}

/** The same where hexes or spaces are wanted, so that a chain stands for its hexes. */
export function hexesNamed(map, text, { atLeastOne = false } = {}) {
  const { kind, id } = named(map, text) ?? {};
  const found = kind === "chain" ? [...new Set(chain(map, id).flatMap((stretch) => stretch.hexes))] : places(map, text);
  if (found.some((place) => place.includes("/")) || (atLeastOne && !found.length)) {
    throw new Refusal("unknown-hex", `${text} has no hex`);
  }
  return found;
}

export function onePlace(map, text) {
  const found = hexesNamed(map, text, { atLeastOne: true });
  if (found.length > 1) throw new Refusal("ambiguous", `${text} is ${found.length} places, and one is wanted here`);
  return found[0];
}

/** The items of a list with commas. An id or a name that has a comma in it stays whole. */
export function splitPlaces(map, text) {
  const withCommas = new Set([...map.hexes.keys(), ...names(map).map(([name]) => name)].filter((name) => name.includes(",")));
  const most = [...withCommas].reduce((parts, name) => Math.max(parts, name.split(",").length), 1);
  const [parts, items] = [text.split(","), []];
  while (parts.length) {
    let length = Math.min(most, parts.length);
    while (length > 1 && !withCommas.has(parts.slice(0, length).join().trim().replace(AROUND, "$1"))) length -= 1;
    items.push(parts.splice(0, length).join().trim());
  }
  return items.filter(Boolean);
}

/** The steps between two hexes on an open grid. For a region or a chain, to its nearest hex. */
export function distance(map, one, other) {
  const [starts, ends] = [one, other].map((text) => onGrid(map, text));
  return starts.reduce((least, a) => ends.reduce((found, b) => Math.min(found, steps(map, a, b)), least), Infinity);
}

function onGrid(map, text) {
  const hexes = hexesNamed(map, text, { atLeastOne: true });
  if (!hexes.every((hex) => map.hexes.has(hex))) throw new Refusal("unknown-hex", `${text} is off the grid`);
  return hexes;
}

function steps(map, a, b) {
  const [dq, dr] = map.record(a).axial.map((value, n) => value - map.record(b).axial[n]);
  return Math.max(Math.abs(dq), Math.abs(dr), Math.abs(dq + dr));
}

/** A chain from end to end, as `{ hexes, hexsides }` for each stretch between forks and gaps. */
export function chain(map, name) {
  const { kind, id } = map.defined("chains").has(name) ? { kind: "chain", id: name } : named(map, name) ?? {};
  if (kind !== "chain") throw new Refusal("unknown-chain", `no chain ${name}`);
  const hexsides = [...map.hexsides.keys()].filter((at) => map.record(at).chains?.includes(id)).sort(naturalOrder);
  const [hasRoutes, hasBarriers] = ["routes", "barriers"].map((field) => hexsides.every((at) => map.record(at)[field]?.length));
  const across = walks(hexsides, (at) => [...map.hexesOf(at), at].slice(0, 2));
  const along = walks(hexsides, (at) => corners(map, at));
  if (hasRoutes === hasBarriers ? along.length < across.length : hasBarriers) {
    return along.map(({ sides }) => ({ hexes: [...new Set(sides.flatMap((at) => map.hexesOf(at)))], hexsides: sides }));
  }
  return across.map(({ points, sides }) => ({ hexes: points.filter((point) => map.hexes.has(point)), hexsides: sides }));
}

/** The two ends of a hexside, each as the sum of the coordinates of the three cells that meet there. */
function corners(map, hexside) {
  const [hex] = hexside.split("/");
  const side = map.directions.findIndex((direction) => map.hexside(hex, direction) === hexside);
  const cell = (turn) => STEPS[(side + turn + 6) % 6];
  return [-1, 1].map((turn) => String(map.record(hex).axial.map((value, n) => 3 * value + cell(0)[n] + cell(turn)[n])));
}

/** The points and hexsides of each run between ends and forks, and then of each ring. */
function walks(hexsides, endsOf) {
  const ends = new Map(hexsides.map((at) => [at, endsOf(at)]));
  const meeting = new Map();
  for (const [at, pair] of ends) for (const point of pair) meeting.set(point, [...list(meeting.get(point)), at]);
  const rank = (point) => ({ 1: 0, 2: 2 })[meeting.get(point).length] ?? 1;
  const [left, found] = [new Set(hexsides), []];
  for (const start of [...meeting.keys()].sort((a, b) => rank(a) - rank(b))) {
    for (const first of meeting.get(start)) {
      const [points, sides] = [[start], []];
      for (let at = first; left.delete(at);) {
        sides.push(at);
        points.push(ends.get(at).find((point) => point !== points.at(-1)));
        const onward = meeting.get(points.at(-1));
        if (onward.length === 2) at = onward.find((other) => other !== at);
      }
      if (sides.length) found.push({ points, sides });
    }
  }
  return found;
}
