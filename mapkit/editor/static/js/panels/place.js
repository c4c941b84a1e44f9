// The selected place; and with none, what to do next.

import { button, byId, counted, el, fill, percent, swatch } from "../dom.js";
import { describe, erase, mark, mend } from "../edits.js";
import { setTool } from "../navigation.js";
import { chanceAt, classesAt, classesOf, errataItems, isChecked, recordAt, taughtAt } from "../reading.js";
import { LAYERS, NONE, isHexside, onHexsides, state } from "../state.js";

function toggle(layer, place, name) {
  const now = classesAt(layer, place);
  const others = now.filter((other) => other !== name);
  const names =
    layer === "terrain" ? [name] : name === NONE ? [] : others.length < now.length ? others : [...now, name];
  const isConfirmed = state.mode === "misread" && isChecked(layer, place) && !taughtAt(layer, place);
  (isConfirmed ? mend : mark)(layer, { [place]: names });
}

function layerRows(layer, place) {
  const names = classesAt(layer, place);
  const chip = (style) =>
    button([swatch(style), style.name], () => toggle(layer, place, style.name), {
      pressed: style.name === NONE ? !names.length : names.includes(style.name),
      "data-place": place,
    });
  const taught = state.mode === "misread" && taughtAt(layer, place);
  const confirmed = state.mode === "misread" && isChecked(layer, place);
  const certainty = taught
    ? "your example"
    : confirmed
      ? "confirmed"
      : state.map.confidence[layer] && state.mode === "misread" && `${percent(chanceAt(layer, place))} sure`;
  return [
    el("h2", {}, layer, certainty && ` · ${certainty}`),
    el(
      "div.wrap",
      {},
      classesOf(layer).map(chip),
      confirmed && button("Forget", () => erase([place], layer), { kind: "plain", "data-place": place }),
    ),
  ];
}

function aboutTheMap() {
  const ids = [...state.board.hexes.keys()].sort(new Intl.Collator("en", { numeric: true }).compare);
  const advice = state.map.madeUpIds
    ? "These ids are made up, as none could be read from the print. If the game has its own, type a few."
    : "Compare one or two with the print.";
  return [
    el("h3", {}, counted(ids.length, "hex", "hexes")),
    el("p.faint", {}, `${ids[0]} to ${ids.at(-1)}. `, state.map.sheets.length > 0 && advice),
    state.map.madeUpIds && button("Type the printed ids", () => setTool("numbering"), { key: "I" }),
  ];
}

export function renderPlace() {
  const place = state.selected;
  if (!place || state.screen !== "map") return fill(byId("detail"), aboutTheMap());
  const { name, elevation, regions = [] } = recordAt(place);
  const layers = LAYERS.filter((layer) => onHexsides(layer) === isHexside(place) && classesOf(layer).length);
  const items = errataItems().filter((item) => item.places.includes(place));
  fill(
    byId("detail"),
    el(
      "div.row",
      {},
      el("h3.grow", {}, place),
      button("Name", () => describe(), { key: "E" }),
    ),
    name && el("p", {}, el("b", {}, name)),
    elevation !== undefined && el("p", {}, `Elevation ${elevation}`),
    regions.length > 0 &&
      el("p", {}, `In ${regions.map((id) => state.board.records.regions[id]?.name ?? id).join(", ")}`),
    layers.map((layer) => layerRows(layer, place)),
    items.map((item) => el("p.faint", {}, `Changed by the erratum “${item.why ?? item.id}”`)),
  );
}
