// Choosing a region, and what its flood stops at.

import { ask } from "../dialogs.js";
import { button, byId, el, fill } from "../dom.js";
import { setTool } from "../navigation.js";
import { classesOf } from "../reading.js";
import { act } from "../server.js";
import { NONE, state, update } from "../state.js";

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
    { name: "name", label: "The region’s name, new or known", value: state.region?.name, required: true },
    ...boxes,
  ];
  const known = regions().find(({ name }) => name === state.region?.name);
  const extra = known && [`Delete ${known.name}`, () => act("remove-region", { region: known.id })];
  const typed = await ask("Flood a region", fields, { text: "Then click a hex inside it.", extra });
  if (!typed) return false;
  const stop = {};
  const chosen = stops.filter(
    ({ field, name }, index) => typed[`stop-${index}`] && !(field === "regions" && name === typed.name),
  );
  for (const { field, id } of chosen) (stop[field] ??= []).push(id);
  update({ region: { name: typed.name, stop } });
  setTool("region");
  return true;
}

export function renderRegions() {
  const { name, stop } = state.region ?? { name: "", stop: {} };
  const stops = Object.values(stop).flat();
  const chip = (region) =>
    button(region.name, () => update({ region: { name: region.name, stop: {} } }), { pressed: region.name === name });
  fill(
    byId("detail"),
    el("h3", {}, name),
    el(
      "p.faint",
      {},
      stops.length ? `A flood stops at ${stops.join(", ")}.` : "A flood stops only at the edge of the map.",
    ),
    button("Another region, or other stops", chooseRegion, { key: "A" }),
    el("div.wrap", {}, regions().map(chip)),
  );
}
