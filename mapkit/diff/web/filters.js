// The filters above the list, and the counts of what passes them and of what is ticked off.

import { byId, counted, el } from "../../render/web/dom.js";
import { FILTERS, STATUS_NAMES, choose, entries, matching, onChange, state } from "./state.js";

const form = byId("filters");
const field = (name) => form.elements.namedItem(name);
const changes = entries.flatMap((entry) => entry.changes);

function offer(name, values, label = (value) => value) {
  for (const value of new Set(values)) field(name).append(el("option", { value }, label(value)));
}

const statuses = Object.keys(STATUS_NAMES).filter((status) => entries.some(({ cause }) => cause.status === status));
offer(
  "item",
  entries.map(({ cause }) => cause.id),
);
offer("layer", changes.map(({ layer }) => layer).sort());
offer("class", changes.flatMap(({ classes }) => classes).sort());
offer("status", statuses, (status) => STATUS_NAMES[status]);
offer("status", ["unticked", "ticked"], (status) => (status === "ticked" ? "Ticked" : "Not ticked"));

function filter(filters) {
  choose({ filters, listed: matching(filters), selected: null });
}

/** Changes of places and the others are counted apart. */
export function summary(listed) {
  const count = (some) => some.reduce((sum, entry) => sum + entry.changes.length, 0);
  const atPlaces = listed.filter(({ isPlace }) => isPlace);
  const places = new Set(atPlaces.map(({ name }) => name)).size;
  const others = count(listed) - count(atPlaces);
  const [questions, remarks] = ["unresolved", "remark"].map(
    (status) => listed.filter(({ cause }) => cause.status === status).length,
  );
  const parts = [
    places && `${counted(count(atPlaces), "change")} in ${counted(places, "place")}`,
    others && (places ? `${others.toLocaleString("en")} other` : counted(others, "change")),
    questions && counted(questions, "question"),
    remarks && counted(remarks, "remark"),
  ];
  return parts.filter(Boolean).join(", ") || "No changes";
}

form.oninput = () => filter(Object.fromEntries(FILTERS.map((name) => [name, field(name).value])));
form.onreset = () => filter({});
form.onsubmit = (event) => event.preventDefault();

onChange((changed) => {
  for (const name of "filters" in changed ? FILTERS : []) {
    const value = state.filters[name] ?? "";
    if (field(name).value !== value) field(name).value = value;
    field(name).classList.toggle("set", Boolean(value));
  }
  byId("count").textContent = state.missing ? `This diff has no change at ${state.missing}.` : summary(state.listed);
  byId("count").parentNode.classList.toggle("missing", Boolean(state.missing));
  byId("clear").hidden = !Object.values(state.filters).some(Boolean);
  const ticked = entries.filter((entry) => entry.ticked).length;
  byId("progress").textContent = `${ticked.toLocaleString("en")} of ${entries.length.toLocaleString("en")} ticked`;
});
