// The pointer on the map. The left button applies the tool and the right one erases; the middle one, or Space, pans.

import { byId, percent, toast } from "../dom.js";
import { describe } from "../edits.js";
import { chanceAt, classesAt, isChecked, spelled, taughtAt } from "../reading.js";
import { isHexside, onChange, onHexsides, state, update } from "../state.js";
import { distance } from "../../shared/board.js";
import { closeArea } from "./area.js";
import { TOOLS } from "./tools.js";
import { pointOf, shapeOf, showHover, showStroke } from "./viewer.js";

const [LEFT, RIGHT] = [0, 2];
const CLICK_SLACK = 5; // screen pixels
const surface = byId("map");

let stroke = null;
let hovered = null;
let isSpaceDown = false;

const pans = () => isSpaceDown || TOOLS[state.tool].pans;
const onScreen = (event) => [event.clientX, event.clientY];
const shapes = (places) => places.map((place) => shapeOf(place, state.tool === "paint" && state.layer === "routes"));

function press(event) {
  if (!state.board || event.target.closest(".leaflet-control") || isSpaceDown || ![LEFT, RIGHT].includes(event.button))
    return;
  stroke = { start: onScreen(event), track: [pointOf(event)], erases: event.button === RIGHT, pans: pans() };
  if (!stroke.pans) surface.setPointerCapture(event.pointerId);
}

function move(event) {
  if (!state.board) return;
  const tool = TOOLS[state.tool];
  if (!stroke) return hover(pointOf(event));
  if (stroke.track.length === 1 && distance(stroke.start, onScreen(event)) < CLICK_SLACK) return;
  stroke.track.push(pointOf(event));
  hover(null);
  if (stroke.pans) return;
  const places = tool.targets(stroke.track);
  showStroke(state.tool === "line" || !places.length ? [stroke.track] : shapes(places));
}

function hover(point) {
  hovered = point;
  const places = point ? TOOLS[state.tool].targets([point]) : [];
  showHover(shapes(places));
  const [place] = places;
  const { layer } = state;
  let text = place ?? "";
  if (place && isHexside(place) === onHexsides(layer)) {
    const certainty = taughtAt(layer, place)
      ? "example"
      : isChecked(layer, place)
        ? "confirmed"
        : `${percent(chanceAt(layer, place))} sure`;
    text += `: ${spelled(classesAt(layer, place))}${state.map.confidence[layer] ? ` (${certainty})` : ""}`;
  }
  byId("hovered").textContent = text;
}

export function cancelStroke() {
  const wasDrawing = Boolean(stroke);
  stroke = null;
  showStroke([]);
  return wasDrawing;
}

function release(event) {
  const done = stroke;
  if (!cancelStroke() || (done.isSecondClick && done.track.length === 1) || (done.pans && done.track.length > 1))
    return;
  const tool = TOOLS[state.tool];
  const places = tool.targets(done.track);
  if (!places.length && !tool.worksOffMap) {
    if (state.tool !== "select") toast("That is off the map. Press O to take hexes onto it.");
    return update({ selected: null });
  }
  if (places.length && state.tool !== "outline") update({ selected: places.at(-1) });
  (done.erases ? tool.erase : tool.apply)?.(places, { track: done.track, shift: event.shiftKey });
}

export function holdSpace(isDown) {
  isSpaceDown = isDown;
  surface.classList.toggle("drawing", !pans());
}

surface.addEventListener("pointerdown", press, true);
surface.addEventListener("pointermove", move);
surface.addEventListener("pointerleave", () => state.board && hover(null));
surface.addEventListener("contextmenu", (event) => event.preventDefault());
surface.addEventListener("mousedown", (event) => stroke && (stroke.isSecondClick = event.detail > 1), true);
surface.addEventListener("dblclick", () => {
  if (state.tool === "area") closeArea();
  else if (state.tool === "select" && state.selected) describe();
});
addEventListener("pointerup", release);
addEventListener("pointercancel", cancelStroke);
// Leaflet starts its own drag on these.
for (const type of ["pointerdown", "mousedown", "touchstart"]) {
  surface.addEventListener(type, (event) => stroke && !stroke.pans && event.stopPropagation(), true);
}
onChange(() => {
  holdSpace(isSpaceDown);
  if (state.board) hover(state.screen === "map" ? hovered : null);
});
