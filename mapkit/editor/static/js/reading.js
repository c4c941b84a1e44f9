// What is at a place: the server's reading, with the marks that it has not caught up with laid over it.

import { LAYERS, NONE, isHexside, onHexsides, state } from "./state.js";

const CLASS_KEYS = [..."123456789QYZJ"];
const NO_CLASS = { name: NONE, code: "×", color: "#ffffff", ink: "#1d2127", dashes: [], key: "0" };

let indexed = { pending: null, marks: null };

function pendingAt(layer, place) {
  if (indexed.pending !== state.pending) {
    const marks = Object.fromEntries(LAYERS.map((name) => [name, new Map()]));
    for (const mark of state.pending) {
      for (const entry of Object.entries(mark.places)) marks[mark.layer].set(entry[0], { ...mark, names: entry[1] });
    }
    indexed = { pending: state.pending, marks };
  }
  return indexed.marks[layer].get(place);
}

const own = (table, key) => (table && Object.hasOwn(table, key) ? table[key] : undefined);

export const recordAt = (place, records = state.board.records) =>
  own(isHexside(place) ? records.hexsides : records.hexes, place) ?? {};

export function classesAt(layer, place) {
  const mark = pendingAt(layer, place);
  if (mark?.names && (mark.mode === "misread" || state.mode === "misprint")) return mark.names;
  const value = recordAt(place)[layer] ?? [];
  return layer === "terrain" ? [value].flat() : value;
}

/** The classes of an example, or nothing where there is none. */
export function taughtAt(layer, place) {
  const mark = pendingAt(layer, place);
  return mark?.mode === "misread" && !mark.confirms ? mark.names : own(state.map.examples[layer], place);
}

/** The chance that the reading is right. */
export const chanceAt = (layer, place) => (taughtAt(layer, place) ? 1 : (own(state.map.confidence[layer], place) ?? 1));

export const placesOf = (layer) => (onHexsides(layer) ? state.board.hexsides() : [...state.board.hexes.keys()]);

/** The classes that can be given in this mode, each with its key. */
export function classesOf(layer) {
  const named = state.map.classes[layer].filter(({ origin, dropped }) =>
    state.mode === "misprint" ? origin !== "groups" && !dropped : origin === "recipe",
  );
  const keyed = named.map((style, index) => ({ ...style, key: CLASS_KEYS[index] }));
  return layer === "terrain" || !keyed.length ? keyed : [...keyed, NO_CLASS];
}

export const styleOf = (layer, name) => state.map.classes[layer].find((style) => style.name === name) ?? NO_CLASS;
export const asClasses = (name) => (name === NONE ? [] : [name]);
export const spelled = (names) => names.join(" + ") || NONE;

const checked = new WeakMap();

/** Whether the place is confirmed, or an example. */
export function isChecked(layer, place) {
  const [mark, places] = [LAYERS.includes(layer) && pendingAt(layer, place), state.map.checked[layer]];
  if (mark?.mode === "misread") return Boolean(mark.names);
  if (places && !checked.has(places)) checked.set(places, new Set(places));
  return Boolean(places && checked.get(places).has(place));
}

/** What was taught or confirmed since the page opened is not doubted again, though mapkit may read it otherwise. */
export const justChecked = new Set();

export const isAnswered = (layer, place) =>
  isChecked(layer, place) && (pendingAt(layer, place)?.mode === "misread" || justChecked.has(`${layer} ${place}`));

export const errataItems = () =>
  state.view.errata.flatMap(({ items, file, name }) => items.map((item) => ({ ...item, file, name })));

const tallies = new WeakMap();

/** How many places have each class, and how many examples each has. */
export function tally(layer) {
  const { records } = state.board;
  if (!tallies.has(records)) tallies.set(records, {});
  const count = (lists) =>
    lists.flat().reduce((counts, name) => counts.set(name, (counts.get(name) ?? 0) + 1), new Map());
  return (tallies.get(records)[layer] ??= {
    places: count(
      Object.values(onHexsides(layer) ? records.hexsides : records.hexes).map((record) => record[layer] ?? []),
    ),
    examples: count(Object.values(state.map.examples[layer]).map((names) => (names.length ? names : [NONE]))),
  });
}

export const commonestTerrain = () => [...tally("terrain").places].sort((a, b) => b[1] - a[1])[0][0];
