// The map beside the list. It marks the entries that are listed, and a click on a mark selects its entry.

import { distance, nearest } from "../../render/web/board.js";
import { byId, el, fill, kbd } from "../../render/web/dom.js";
import { grouped } from "../../render/web/painter.js";
import { Surface, toLatLng, toPoint } from "../../render/web/surface.js";
import { ChangePainter } from "./drawing.js";
import { key } from "./pictures.js";
import { hasAfterScan, scan } from "./scan.js";
import { choose, entries, onChange, state, update } from "./state.js";
import { viewOf } from "./views.js";

const CLOSE_UP = 80; // screen pixels between centres
const MIN_SPACING_FOR_LABELS = 76;
const MIN_HEXES_SHOWN = 3.5; // from the top of the map to its bottom
const NEAR_MISS = 14; // screen pixels from a mark's middle
const KEYS = {
  "J K": "next, previous",
  X: "tick, next",
  B: "before, after",
  M: "marks",
  F: "fit",
  "+ −": "zoom",
  "/": "search",
};

/** The chosen ground, unless the selected place is on another sheet. */
function currentView() {
  const view = viewOf(state.ground !== "data");
  return state.selected?.isPlace && !view.shapeOf(state.selected.name) ? viewOf(false) : view;
}

function paint(context, scale, box) {
  const view = currentView();
  const painter = new ChangePainter(context, scale, box, view, state.side);
  painter.scan();
  if (!view.onScan || state.ground === "both") painter.layers();
  if (!state.marks) return;
  const shown = painter.inView(state.listed);
  if (!(view.onScan && hasAfterScan)) painter.changes(shown);
  painter.marks(shown);
  if (painter.size < MIN_SPACING_FOR_LABELS) return;
  for (const [{ kind, middle }, changes] of grouped(shown.map(({ entry, shape }) => [shape, entry.changes]))) {
    // More labels than this would hide the map, and lines speak for themselves.
    const labelled = kind === "hex" ? changes.flat().filter(({ field }) => field !== "lines") : [];
    painter.labels(labelled, [middle[0], middle[1] + 0.41 * view.spacing], painter.size, 1);
  }
}

function contains(outline, [x, y]) {
  const turns = outline.map(([ax, ay], index) => {
    const [bx, by] = outline[(index + 1) % outline.length];
    return Math.sign((bx - ax) * (y - ay) - (by - ay) * (x - ax));
  });
  return !(turns.includes(1) && turns.includes(-1));
}

/** The entry whose shape has the point. A hexside's lies on top of its hexes', and a near miss counts. */
function entryAt(point, scale) {
  const view = currentView();
  const shapeOf = ({ name }) => view.shapeOf(name);
  const gap = (entry) => distance(shapeOf(entry).middle, point);
  const reach = Math.max(view.spacing, NEAR_MISS / scale);
  const near = state.listed.filter(
    (it) => it.isPlace && shapeOf(it) && (gap(it) < reach || shapeOf(it).kind === "link"),
  );
  const hit = near.filter((entry) => contains(shapeOf(entry).outline, point));
  const missed = near.filter((entry) => gap(entry) * scale < NEAR_MISS);
  return hit.find((entry) => shapeOf(entry).kind !== "hex") ?? hit[0] ?? nearest(missed, gap);
}

/** Gives the actions that have keys. */
export function startMap() {
  const surface = new Surface(byId("map"), paint, { zoomControl: false, doubleClickZoom: true, keyboard: true });
  const { leaflet } = surface;
  L.control.zoom({ position: "topright" }).addTo(leaflet);
  const showSelection = surface.marker("#4dd8ff", 3);
  const closeUp = () =>
    Math.log2(Math.min(CLOSE_UP, Math.max(1, leaflet.getSize().y) / MIN_HEXES_SHOWN) / currentView().spacing);
  const entryUnder = ({ latlng }) => entryAt(toPoint(latlng), 2 ** leaflet.getZoom());
  const selectedShape = () => state.selected?.isPlace && currentView().shapeOf(state.selected.name);
  let [shownView, clicked] = [null, null];

  function show(box) {
    const corners = [box.slice(0, 2), box.slice(2)].map(toLatLng);
    leaflet.fitBounds(corners, { animate: false, maxZoom: closeUp(), padding: [8, 8] });
  }

  function fit() {
    const places = state.listed.length < entries.length ? state.listed.filter(({ isPlace }) => isPlace) : [];
    show(
      currentView().boxOf(
        places.map(({ name }) => name),
        1.5,
      ),
    );
  }

  onChange((changed) => {
    const view = currentView();
    const shape = selectedShape();
    const isNewView = view !== shownView;
    shownView = view;
    if (shape?.kind === "link" && (isNewView || "selected" in changed)) show(view.boxOf([state.selected.name], 1));
    else if (shape && (isNewView || ("selected" in changed && state.selected !== clicked)))
      leaflet.setView(toLatLng(shape.middle), Math.max(closeUp(), isNewView ? -Infinity : leaflet.getZoom()), {
        animate: false,
      });
    else if (isNewView || "listed" in changed) fit();
    clicked = null;
    showSelection(shape && state.marks ? [[...shape.outline, shape.outline[0]]] : []);
    for (const side of ["before", "after"]) byId(side).setAttribute("aria-pressed", side === state.side);
    byId("marks").checked = state.marks;
    if (!("lastTicked" in changed)) surface.repaintSoon();
  });

  leaflet.on("click", (event) => {
    clicked = entryUnder(event);
    if (clicked) choose({ selected: clicked });
  });
  leaflet.on("mousemove", (event) => {
    const entry = entryUnder(event);
    byId("map").classList.toggle("over-mark", Boolean(entry));
    byId("map").title = entry?.name ?? "";
  });
  for (const side of ["before", "after"]) byId(side).onclick = () => update({ side });
  byId("marks").onchange = ({ target }) => update({ marks: target.checked });
  byId("fit").onclick = fit;
  Object.assign(byId("ground"), { hidden: !scan, onchange: ({ target }) => update({ ground: target.value }) });
  const keys = Object.entries(KEYS).map(([keys, meaning]) => el("span", {}, keys.split(" ").map(kbd), meaning));
  fill(byId("key").lastElementChild, key(), el("p.key.keys", {}, el("b", {}, "keys"), keys));
  const zoom = (steps) => () => leaflet.setZoom(leaflet.getZoom() + steps, { animate: false });
  return {
    b: () => update({ side: state.side === "after" ? "before" : "after" }),
    m: () => update({ marks: !state.marks }),
    f: fit,
    "+": zoom(1),
    "=": zoom(1),
    "-": zoom(-1),
  };
}
