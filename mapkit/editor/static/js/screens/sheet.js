// Every place of one class as a crop, the least certain first. The crops keep their order while they are corrected.

import { button, byId, counted, el, fill, percent, swatch, toast } from "../dom.js";
import { mark } from "../edits.js";
import { blankCrop, drawCrop } from "../map/crops.js";
import { goTo, setBrush, setScreen } from "../navigation.js";
import { asClasses, chanceAt, classesAt, classesOf, placesOf, spelled, taughtAt } from "../reading.js";
import { NONE, state, update } from "../state.js";

const [CROP_SIZE, SPAN, BATCH] = [128, 1.45, 120];

const head = el("div", { id: "sheet-head" });
const grid = el("div", { id: "crops" });
byId("sheet").append(head, grid);

let sheet = null; // {layer, name, places, chosen, cursor}

const belongs = (place) =>
  sheet.name === NONE ? !classesAt(sheet.layer, place).length : classesAt(sheet.layer, place).includes(sheet.name);

// A crop is drawn when it scrolls near, and the last one brings the next batch.
const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting && entry.target.isConnected)) {
      watcher.unobserve(target);
      drawCrop(target.firstChild, target.dataset.place, SPAN);
      if (target === grid.lastChild) addBatch();
    }
  },
  { root: byId("sheet"), rootMargin: "300px" },
);

function addBatch() {
  const start = grid.children.length;
  sheet.places.slice(start, start + BATCH).forEach((place, offset) => {
    const onclick = (event) => choose(start + offset, event.shiftKey);
    const cell = el(
      "button",
      { type: "button", "data-place": place, onclick, ondblclick: () => goTo(place) },
      blankCrop(place, CROP_SIZE),
      el("div.clip"),
    );
    grid.append(cell);
    watcher.observe(cell);
  });
  labelCrops();
}

function start(layer, name) {
  sheet = { layer, name, chosen: new Set(), cursor: -1 };
  const certainty = (place) => (taughtAt(layer, place) ? 2 : chanceAt(layer, place));
  sheet.places = placesOf(layer)
    .filter(belongs)
    .sort((a, b) => certainty(a) - certainty(b));
  watcher.disconnect();
  grid.replaceChildren();
  byId("sheet").scrollTop = 0;
  addBatch();
}

function choose(index, upTo) {
  const { places, chosen, cursor } = sheet;
  if (upTo)
    places
      .slice(Math.min(Math.max(cursor, 0), index), Math.max(cursor, index) + 1)
      .forEach((place) => chosen.add(place));
  else if (!chosen.delete(places[index])) chosen.add(places[index]);
  sheet.cursor = index;
  update();
}

function move(key) {
  if (!sheet?.places.length) return;
  const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
  const step = { "←": -1, "→": 1, "↑": -columns, "↓": columns }[key.at(-1)];
  const index = sheet.cursor < 0 ? 0 : Math.min(Math.max(sheet.cursor + step, 0), grid.children.length - 1);
  if (!key.startsWith("Shift")) sheet.chosen.clear();
  choose(index, key.startsWith("Shift"));
  grid.children[index].scrollIntoView({ block: "nearest" });
}

function settle(classesFor) {
  mark(sheet.layer, Object.fromEntries([...sheet.chosen].map((place) => [place, classesFor(place)])));
  sheet.chosen.clear();
}

/** Gives the chosen places this class in place of the sheet's. Returns whether any were chosen. */
export function reclassWithKey(name) {
  if (!sheet?.chosen.size) return false;
  const others = (place) => (sheet.layer === "terrain" || name === NONE ? [] : classesAt(sheet.layer, place));
  settle((place) => [...new Set([...others(place).filter((other) => other !== sheet.name), ...asClasses(name)])]);
  return true;
}

function confirm() {
  if (!sheet?.chosen.size) return toast("Choose some crops first.");
  settle((place) => classesAt(sheet.layer, place));
}

function sortAgain() {
  sheet = null;
  update();
}

function showOnMap() {
  if (!goTo(sheet?.places[sheet.cursor] ?? "")) setScreen("map");
}

export const SHEET_COMMANDS = [
  [["←", "→", "↑", "↓"], "Choose a crop", move],
  [["Shift+arrows"], "Choose several"],
  [["Shift+←", "Shift+→", "Shift+↑", "Shift+↓"], null, move],
  [["1…9", "0"], "Give them that class"],
  [["Enter"], "They are right", confirm],
  [["S"], "Sort again", sortAgain],
  [["M"], "See it on the map", showOnMap],
];

function labelCrops() {
  const { layer, chosen } = sheet;
  for (const cell of grid.children) {
    const { place } = cell.dataset;
    const certainty = taughtAt(layer, place) ? "✓" : percent(chanceAt(layer, place));
    cell.setAttribute("aria-pressed", chosen.has(place));
    cell.classList.toggle("moved", !belongs(place));
    fill(
      cell.lastChild,
      belongs(place) ? `${place} · ${certainty}` : el("b", {}, `→ ${spelled(classesAt(layer, place))}`),
    );
  }
}

export function renderSheet() {
  if (state.screen !== "sheet") return (sheet = null);
  const { layer } = state;
  const classes = classesOf(layer);
  const name = state.brush ?? classes[0]?.name;
  if (!name) {
    sheet = null;
    grid.replaceChildren();
    return fill(head, el("h3", {}, `There are no classes of ${layer} yet`));
  }
  if (sheet?.layer !== layer || sheet.name !== name) start(layer, name);
  const { size } = sheet.chosen;
  const chip = (style) =>
    button([swatch(style), style.name], () => reclassWithKey(style.name) || setBrush(state.layer, style.name), {
      key: style.key,
      pressed: !size && style.name === name,
    });
  const title = `${name === NONE ? `No ${layer}` : name}: ${counted(sheet.places.length, "place")}, least certain first`;
  fill(
    head,
    el("div.row", {}, el("h3.grow", {}, title), button("Sort again", sortAgain, { key: "S", kind: "plain" })),
    el(
      "div.wrap",
      {},
      el("p", {}, size ? `Make the ${size} chosen:` : "Show:"),
      classes.map(chip),
      size > 0 && button("They are right", confirm, { key: "Enter" }),
    ),
  );
  labelCrops();
}
