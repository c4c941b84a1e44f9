// The diff, and what the reviewer has chosen to see of it. The address holds the selection and the filters.

import { byId } from "../../render/web/dom.js";
import { grouped } from "../../render/web/painter.js";

export const FILTERS = ["text", "item", "layer", "class", "status"];
export const STATUS_NAMES = {
  unexplained: "Not explained",
  applied: "Applied",
  amended: "Amended",
  withdrawn: "Withdrawn",
  unresolved: "Unresolved",
  remark: "Remark",
};

export const data = JSON.parse(byId("data").textContent);
export const own = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);
export const entries = data.entries.map((entry) => ({ ...entry, cause: data.causes[entry.cause] }));
export const entriesNamed = grouped(entries.map((entry) => [entry.name, entry]));
export const state = { filters: {}, listed: entries, selected: null, side: "after", marks: true, ground: "scan" };

const listeners = [];
export const onChange = (listener) => listeners.push(listener);

/** Listeners are given the part of the state that was set. */
export function update(changed) {
  Object.assign(state, changed);
  for (const listener of listeners) listener(changed);
}

/** The name that the map gives a place, if any. */
export function placeName({ isPlace, name }) {
  if (!isPlace) return undefined;
  const table = name.includes("/") ? "hexsides" : "hexes";
  return (own(data.maps.after[table], name) ?? own(data.maps.before[table], name))?.name;
}

const tickKey = ({ name, cause, stamp }) => `mapkit-review ${JSON.stringify([data.id, name, cause.id, stamp])}`;

/** A browser may be set to store nothing. Ticks then last as long as the page. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function readTicks() {
  const stored = withStorage((storage) => new Set(Object.keys(storage)));
  if (stored) for (const entry of entries) entry.ticked = stored.has(tickKey(entry));
}

export function tick(entry, ticked) {
  entry.ticked = ticked;
  withStorage((storage) => (ticked ? storage.setItem(tickKey(entry), "") : storage.removeItem(tickKey(entry))));
  update({ lastTicked: entry });
}

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function searchText(entry) {
  const { name, cause, changes, remark } = entry;
  const phrases = changes.flatMap(({ phrase, terms }) => [phrase.map(([, text]) => text).join(""), terms]);
  return folded(
    [...spellings(name), placeName(entry), remark, cause.title, cause.cite, cause.why, ...phrases].join(" "),
  );
}

/** A hexside may be typed from either of its hexes. */
const spellings = (name) => [name, name.split("/").reverse().join("/")];

export function matching({ text = "", item, layer, class: name, status }) {
  const words = folded(text).split(/\s+/).filter(Boolean);
  const fits = (change) => (!layer || change.layer === layer) && (!name || change.classes.includes(name));
  return entries.filter(
    (entry) =>
      (!item || entry.cause.id === item) &&
      (!status || status === entry.cause.status || status === (entry.ticked ? "ticked" : "unticked")) &&
      (!(layer || name) || entry.changes.some(fits)) &&
      words.every((word) => (entry.searchText ??= searchText(entry)).includes(word)),
  );
}

/** `#3629`. Where several items change a place, `by` says whose change is meant. */
export function addressOf(entry, filters = {}) {
  const query = new URLSearchParams(Object.entries(filters).filter(([, value]) => value));
  if (entry && entriesNamed.get(entry.name).length > 1) query.set("by", entry.cause.id);
  const name = encodeURIComponent(entry?.name.toWellFormed() ?? "");
  return `#${name}${query.size ? `?${query}` : ""}`.replaceAll("%2F", "/");
}

export function followAddress() {
  const [typed, ...rest] = location.hash.slice(1).split("?");
  const name = new URLSearchParams(`name=${typed.replace(/[+&]/g, encodeURIComponent)}`).get("name");
  const query = new URLSearchParams(rest.join("?"));
  const named = spellings(name).flatMap((spelling) => entriesNamed.get(spelling) ?? []);
  let filters = Object.fromEntries(FILTERS.map((key) => [key, query.get(key) ?? ""]));
  let listed = matching(filters);
  const selected =
    named.find(({ cause }) => cause.id === query.get("by")) ?? named.find((it) => listed.includes(it)) ?? named[0];
  if (selected && !listed.includes(selected)) [filters, listed] = [{}, entries];
  update({ filters, listed, selected, missing: selected ? "" : name });
}

export function choose(changed) {
  update({ missing: "", ...changed });
  // Safari refuses to change the address many times a second, as a held key does.
  clearTimeout(choose.timer);
  choose.timer = setTimeout(() => history.replaceState(null, "", addressOf(state.selected, state.filters)), 100);
}
