// Choosing a region, and what its flood stops at.

import { ask } from "../dialogs.js";
import { button, byId, el, fill } from "../dom.js";
import { setTool } from "../navigation.js";
import { classesOf } from "../reading.js";
import { startArea } from "../map/area.js";
import { removeInMode } from "./classes.js";
import { NONE, state, update } from "../state.js";

const chosenStops = new Map(); // by a region's name
const stopsOf = ({ id, name }) => chosenStops.get(name) ?? state.map.stops[id] ?? {};
const regions = () => Object.entries(state.board.records.regions).map(([id, { name }]) => ({ id, name: name ?? id }));

/** Resolves to whether a region was chosen. */
export async function chooseRegion() {
  const named = (layer) =>
    classesOf(layer)
      .filter(({ name }) => name !== NONE)
      .map(({ name }) => ({ field: layer, id: name, name }));
  const stops = [
    ...named("terrain"),
    ...named("barriers"),
    ...regions().map((region) => ({ field: "regions", ...region })),
  ];
  const boxes = stops.map(({ field, id, name }, index) => ({
    name: `stop-${index}`,
    type: "checkbox",
    label: `Stop at ${name} (${field})`,
    value: state.region?.stop[field]?.includes(id),
  }));
  const fields = [
    {
      name: "name",
      label: "The region’s name, new or known",
      value: state.region?.name,
      required: true,
      suggestions: regions().map(({ name }) => name),
    },
    ...boxes,
  ];
  const known = regions().find(({ name }) => name === state.region?.name);
  async function remove() {
    const isFromErrata = !Object.hasOwn(state.map.printed.regions, known.id);
    if (await removeInMode("remove-region", { region: known.id }, isFromErrata))
      update({ region: null, tool: "select" });
  }
  const extra = known && [`Delete ${known.name}`, remove];
  const typed = await ask("A region", fields, {
    text: "Then click a hex inside it to flood it, or draw its area (X).",
    extra,
  });
  if (!typed) return false;
  const stop = {};
  const chosen = stops.filter(
    ({ field, name }, index) => typed[`stop-${index}`] && !(field === "regions" && name === typed.name),
  );
  for (const { field, id } of chosen) (stop[field] ??= []).push(id);
  chosenStops.set(typed.name, stop);
  update({ region: { name: typed.name, stop } });
  setTool("region");
  return true;
}

export function renderRegions() {
  const { name, stop } = state.region ?? { name: "", stop: {} };
  const stops = Object.values(stop).flat();
  const chip = (region) =>
    button(region.name, () => update({ region: { name: region.name, stop: stopsOf(region) } }), {
      pressed: region.name === name,
    });
  fill(
    byId("detail"),
    el("h3", {}, name),
    el(
      "p.faint",
      {},
      stops.length ? `A flood stops at ${stops.join(", ")}.` : "A flood stops only at the edge of the map.",
    ),
    button("Another region, or other stops", chooseRegion, { key: "A" }),
    el("div.wrap", {}, button("Draw its area", startArea, { key: "X" })),
    el("div.wrap", {}, regions().map(chip)),
  );
}
