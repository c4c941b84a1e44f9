// Which layers and which sheet the map shows.

import { button, byId, capitalized, el, fill } from "../dom.js";
import { showSheet } from "../navigation.js";
import { state, update } from "../state.js";

export const SHOWN_KEYS = {
  scan: "Shift+S",
  grid: "Shift+G",
  terrain: "Shift+T",
  features: "Shift+F",
  barriers: "Shift+B",
  routes: "Shift+R",
  lines: "Shift+L",
  regions: "Shift+A",
  ids: "Shift+I",
  examples: "Shift+E",
  doubts: "Shift+D",
};

export const toggleShown = (name) => update({ shown: { ...state.shown, [name]: !state.shown[name] } });

function toggle([name, key]) {
  const isShown = state.shown[name];
  const label = [el("span", { "aria-hidden": true }, isShown ? "☑" : "☐"), el("span.grow", {}, capitalized(name))];
  return button(label, () => toggleShown(name), {
    kind: "plain",
    key: key.replace("Shift+", "⇧"),
    role: "switch",
    "aria-checked": isShown,
  });
}

export function renderLayers() {
  const { sheets } = state.map;
  const sheet = ({ name }, index) => button(name, () => showSheet(index), { pressed: index === state.sheet });
  fill(
    byId("layers"),
    el("h2", {}, "Show"),
    sheets.length > 1 && el("p.wrap", { "aria-label": "Sheets" }, sheets.map(sheet)),
    el("div", {}, Object.entries(SHOWN_KEYS).map(toggle)),
  );
}
