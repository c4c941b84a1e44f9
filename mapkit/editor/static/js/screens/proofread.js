// Proofreading: one layer, one view at a time. What is confirmed or mended here teaches nothing, so nothing else moves.

import { distance, nearest } from "../../shared/board.js";
import { button, capitalized, counted, el, fill, toast } from "../dom.js";
import { confirm, mend } from "../edits.js";
import { fillHexes, overview } from "../map/overview.js";
import { goTo, moveSelection, setScreen, turnSelection } from "../navigation.js";
import { addClass, sampleOf } from "../panels/classes.js";
import { toggleShown } from "../panels/layers.js";
import { asClasses, classesAt, classesOf, isChecked } from "../reading.js";
import { act } from "../server.js";
import { LAYERS, NONE, isHexside, onHexsides, state, update } from "../state.js";
import { Panes } from "./panes.js";
import { isDone, placesIn, views } from "./views.js";

const ARROWS = { "Shift+←": [-1, 0], "Shift+→": [1, 0], "Shift+↑": [0, -1], "Shift+↓": [0, 1] };
const AFTER_THE_FRAME = 120; // milliseconds
const [DONE, OPEN, HERE] = ["#6fbf85", "#d9dde3", "#1f5fbf"];

const [guide, head, small] = [el("div"), el("div.row", { id: "proofread-head" }), el("div", { id: "overview" })];
const tools = el("div");
let panes = null;
let index = null; // of the view on show; null until one is chosen
let asked = []; // what the panes were last asked to draw
let onShow = null; // the view and the layer that they have drawn

const usedLayers = () => LAYERS.filter((layer) => classesOf(layer).length);
const current = () => views()[index];
const brush = () => state.brush ?? classesOf(state.layer)[0].name;

function turnTo(next, layer = state.layer) {
  index = next;
  update({ layer, sheet: current().sheet, selected: null, ...(layer !== state.layer && { brush: null }) });
}

/** On to the next view that is not done, in this layer or else in another. Returns whether there is one. */
function advance(from) {
  const all = views();
  for (const layer of [state.layer, ...usedLayers()]) {
    const start = layer === state.layer ? from : 0;
    const next = all.map((_, step) => (start + step) % all.length).find((at) => !isDone(all[at], layer));
    if (next === undefined) continue;
    if (layer !== state.layer && from) toast(`The ${state.layer} layer is done. Now the ${layer}.`);
    turnTo(next, layer);
    return true;
  }
  return false;
}

function chooseLayer(layer) {
  if (!usedLayers().includes(layer)) return toast(`There are no classes of ${layer} yet; name one on the map first.`);
  turnTo(
    Math.max(
      0,
      views().findIndex((view) => !isDone(view, layer)),
    ),
    layer,
  );
}

function confirmView() {
  const { layer } = state;
  if (onShow?.view !== current() || onShow.layer !== layer) return toast("This view is not on show yet.");
  const open = placesIn(current(), layer).filter((place) => !isChecked(layer, place));
  if (open.length) confirm(layer, open);
  if (advance(index + 1)) return;
  setScreen("map");
  toast("Every view is confirmed.");
}

const step = (by) => turnTo((index + by + views().length) % views().length);

function reopen() {
  act("unconfirm", { layer: state.layer, places: placesIn(current(), state.layer) });
}

/** A click gives the class in hand, or takes it away if it is there. A drag only gives it. */
function mendPlaces(places, { erases, isClick }) {
  const { layer } = state;
  if (!places.length) return toast("That is off the map.");
  if (erases && layer === "terrain") return toast("Every hex has a terrain; choose the right one and click.");
  function wanted(place) {
    const now = classesAt(layer, place);
    if (layer === "terrain" || brush() === NONE) return asClasses(brush());
    const others = now.filter((name) => name !== brush());
    return erases ? [] : isClick && others.length < now.length ? others : [...others, brush()];
  }
  mend(layer, Object.fromEntries(places.map((place) => [place, wanted(place)])));
}

function select(move) {
  if (!state.selected) return update({ selected: current().hexes[current().hexes.length >> 1].id });
  const before = state.selected;
  move();
  const isInView = placesIn(current(), isHexside(state.selected) ? "routes" : "terrain").includes(state.selected);
  if (!isInView) update({ selected: before });
}

function mendSelected() {
  if (!state.selected || isHexside(state.selected) !== onHexsides(state.layer))
    return toast("Select a hex with Shift and the arrows first, and one of its sides with , or .");
  mendPlaces([state.selected], { isClick: true });
}

const COMMANDS = [
  [["Enter"], "Confirm the view, and go on", confirmView],
  [["←", "→"], "Previous or next view", (key) => step(key === "→" ? 1 : -1)],
  [["1…9", "0"], "The class that a click gives"],
  [["Delete"], "Take the view’s confirmation back", reopen],
  [["Shift+arrows"], "Select a hex"],
  ...Object.entries(ARROWS).map(([key, way]) => [[key], null, () => select(() => moveSelection(way))]),
  [[",", "."], "Go round its sides", (key) => select(() => turnSelection(key === "." ? 1 : -1))],
  [["Space"], "Click there", mendSelected],
  [["L"], "Routes as traced, or straight", () => toggleShown("lines")],
  [["M"], "See it on the map", () => goTo(state.selected ?? current().hexes[current().hexes.length >> 1].id)],
  ...LAYERS.map((layer) => [[layer[0].toUpperCase()], null, () => chooseLayer(layer)]),
];

function drawOverview() {
  const { canvas, context, pointOf } = overview(state.sheet, 196, 170, "Which views are done");
  const own = views().filter(({ sheet }) => sheet === state.sheet);
  for (const view of own) fillHexes(context, view.hexes, isDone(view, state.layer) ? DONE : OPEN);
  const { corner, width } = current();
  Object.assign(context, { strokeStyle: HERE, lineWidth: 2 / (context.getTransform().a / devicePixelRatio) });
  const inset = state.board.spacing * 0.7;
  context.strokeRect(corner[0] + inset, corner[1] + inset, width - 2 * inset, width - 2 * inset);
  canvas.addEventListener("click", (event) => {
    const gap = (view) => Math.min(...view.hexes.map(({ center }) => distance(center, pointOf(event))));
    turnTo(views().indexOf(nearest(own, gap)));
  });
  small.replaceChildren(canvas);
}

async function draw() {
  const [view, { layer }] = [current(), state];
  const wanted = [
    view,
    layer,
    state.board,
    state.pending,
    state.shown,
    state.selected,
    panes.element.clientWidth,
    panes.element.clientHeight,
  ];
  if (wanted.every((part, at) => part === asked[at])) return;
  asked = wanted;
  drawOverview();
  if (!(await panes.show(view, layer))) return;
  onShow = { view, layer };
  panes.element.dataset.shown = `${layer} ${views().indexOf(view) + 1}`;
  panes.element.dataset.box = [...view.corner, view.width];
  const later = [...views().slice(index + 1), ...views()].find((other) => other !== view && !isDone(other, layer));
  setTimeout(() => panes.backdrops(later ?? views()[0]), AFTER_THE_FRAME);
}

function layerRow(layer) {
  const done = views().filter((view) => isDone(view, layer)).length;
  const count = el("small", {}, done === views().length ? "✓ done" : `${done} of ${views().length}`);
  const options = { kind: "plain", key: layer[0].toUpperCase(), pressed: layer === state.layer };
  return el(
    "li",
    {},
    button([el("span.grow", {}, capitalized(layer)), count], () => chooseLayer(layer), options),
  );
}

const chooseClass = ({ name }) => update({ brush: name });

function classRow(style) {
  const options = { kind: "plain", key: style.key, pressed: style.name === brush() };
  return el(
    "li",
    {},
    button([sampleOf(state.layer, style), el("span.grow.clip", {}, style.name)], () => chooseClass(style), options),
  );
}

function render(section) {
  if (!panes) {
    panes = new Panes(mendPlaces);
    section.append(el("div", { id: "proofread-side" }, guide, small, tools), head, panes.element);
    new ResizeObserver(() => update()).observe(panes.element);
  }
  if (!usedLayers().includes(state.layer)) return turnTo(0, usedLayers()[0]);
  if (!current()) return advance(0) || turnTo(0);
  const { layer } = state;
  const open = placesIn(current(), layer).filter((place) => !isChecked(layer, place)).length;
  fill(guide, el("h2", {}, "Views confirmed"), el("ul", {}, usedLayers().map(layerRow)));
  fill(
    tools,
    el("h2", {}, "A click gives"),
    el("ul", {}, classesOf(layer).map(classRow)),
    button("+ New class", () => addClass(layer), { kind: "plain", key: "N" }),
    layer === "routes" &&
      button("Show as traced", () => toggleShown("lines"), { kind: "plain", key: "L", pressed: state.shown.lines }),
    el(
      "p.faint",
      {},
      "Click or drag on either picture to mend it; no other place changes. ",
      layer !== "terrain" && "A click on a place that has the class takes it away. ",
      "A ? marks where mapkit is unsure.",
    ),
  );
  fill(
    head,
    el("h3", {}, `${capitalized(layer)}: view ${index + 1} of ${views().length}`),
    el(
      "span.grow.faint",
      {},
      open
        ? `${counted(open, onHexsides(layer) ? "hexside" : "hex", onHexsides(layer) ? "hexsides" : "hexes")} to confirm`
        : "✓ Confirmed",
    ),
    button("Back", () => step(-1), { key: "←", kind: "plain" }),
    button("Skip", () => step(1), { key: "→", kind: "plain" }),
    !open && button("Take back", reopen, { key: "Del", kind: "plain" }),
    button(open ? "The bright part is right" : "Next open view", confirmView, { key: "Enter", kind: "primary" }),
  );
  draw();
}

export const PROOFREAD = {
  name: "proofread",
  key: "K",
  title: "Proofreading",
  label: () => "Proofread",
  hint: () => "Compare the two pictures, mend what differs, and press Enter. What you confirm stays so.",
  commands: COMMANDS,
  onClass: chooseClass,
  isOffered: () => state.map.sheets.length > 0 && usedLayers().length > 0,
  isWide: true,
  render,
  leave: () => ([index, asked, onShow] = [null, [], null]),
};
