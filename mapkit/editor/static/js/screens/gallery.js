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

let gallery = null; // {layer, name, places, chosen, cursor}

const belongs = (place) =>
  gallery.name === NONE
    ? !classesAt(gallery.layer, place).length
    : classesAt(gallery.layer, place).includes(gallery.name);

// A crop is drawn when it scrolls near, and the last one brings the next batch.
const watcher = new IntersectionObserver(
  (entries) => {
    if (!gallery) return; // the screen was left before the browser reported these
    for (const { target } of entries.filter((entry) => entry.isIntersecting && entry.target.isConnected)) {
      watcher.unobserve(target);
      drawCrop(target.firstChild, target.dataset.place, SPAN);
      if (target === grid.lastChild) addBatch();
    }
  },
  { root: document, scrollMargin: "300px", rootMargin: "300px" },
);

function addBatch() {
  const start = grid.children.length;
  gallery.places.slice(start, start + BATCH).forEach((place, offset) => {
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
  gallery = { layer, name, chosen: new Set(), cursor: -1 };
  const certainty = (place) => (taughtAt(layer, place) ? 2 : chanceAt(layer, place));
  gallery.places = placesOf(layer)
    .filter(belongs)
    .sort((a, b) => certainty(a) - certainty(b));
  watcher.disconnect();
  grid.replaceChildren();
  byId("sheet").scrollTop = 0;
  addBatch();
}

function choose(index, upTo) {
  const { places, chosen, cursor } = gallery;
  if (upTo)
    places
      .slice(Math.min(Math.max(cursor, 0), index), Math.max(cursor, index) + 1)
      .forEach((place) => chosen.add(place));
  else if (!chosen.delete(places[index])) chosen.add(places[index]);
  gallery.cursor = index;
  update();
}

function move(key) {
  if (!gallery?.places.length) return;
  const columns = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
  const step = { "←": -1, "→": 1, "↑": -columns, "↓": columns }[key.at(-1)];
  const index = gallery.cursor < 0 ? 0 : Math.min(Math.max(gallery.cursor + step, 0), grid.children.length - 1);
  if (!key.startsWith("Shift")) gallery.chosen.clear();
  choose(index, key.startsWith("Shift"));
  grid.children[index].scrollIntoView({ block: "nearest" });
}

function settle(classesFor) {
  mark(gallery.layer, Object.fromEntries([...gallery.chosen].map((place) => [place, classesFor(place)])));
  gallery.chosen.clear();
}

/** Gives the chosen places this class in place of the gallery's. Returns whether any were chosen. */
function reclassWithKey(name) {
  if (!gallery?.chosen.size) return false;
  const others = (place) => (gallery.layer === "terrain" || name === NONE ? [] : classesAt(gallery.layer, place));
  settle((place) => [...new Set([...others(place).filter((other) => other !== gallery.name), ...asClasses(name)])]);
  return true;
}

function confirm() {
  if (!gallery?.chosen.size) return toast("Choose some crops first.");
  settle((place) => classesAt(gallery.layer, place));
}

function sortAgain() {
  gallery = null;
  update();
}

function showOnMap() {
  if (!goTo(gallery?.places[gallery.cursor] ?? "")) setScreen("map");
}

const COMMANDS = [
  [["←", "→", "↑", "↓"], "Choose a crop", move],
  [["Shift+arrows"], "Choose several"],
  [["Shift+←", "Shift+→", "Shift+↑", "Shift+↓"], null, move],
  [["1…9", "0"], "Give them that class"],
  [["Enter"], "They are right", confirm],
  [["S"], "Sort again", sortAgain],
  [["M"], "See it on the map", showOnMap],
];

function labelCrops() {
  const { layer, chosen } = gallery;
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

const chooseClass = ({ name }) => reclassWithKey(name) || setBrush(state.layer, name);

function render(section) {
  if (!head.isConnected) section.append(head, grid);
  const { layer } = state;
  const classes = classesOf(layer);
  const name = state.brush ?? classes[0]?.name;
  if (!name) {
    gallery = null;
    grid.replaceChildren();
    return fill(head, el("h3", {}, `There are no classes of ${layer} yet`));
  }
  if (gallery?.layer !== layer || gallery.name !== name) start(layer, name);
  const { size } = gallery.chosen;
  const chip = (style) =>
    button([swatch(style), style.name], () => chooseClass(style), {
      key: style.key,
      pressed: !size && style.name === name,
    });
  const count = counted(gallery.places.length, "place");
  const title = `${name === NONE ? `No ${layer}` : name}: ${count}, least certain first`;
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

export const GALLERY = {
  name: "sheet",
  key: "S",
  title: "Sheet of one class",
  label: () => "Sheet",
  hint: () => "Click the wrong ones, then press the key of the right class. Double-click to see one on the map.",
  commands: COMMANDS,
  onClass: chooseClass,
  render,
  leave: () => (gallery = null),
};
