// A crop that holds a printed name and its hex.

import { el } from "../dom.js";
import { state } from "../state.js";
import { trace } from "../../shared/painter.js";
import { drawTiles, tilesUnder } from "./crops.js";

const [WIDTH, HEIGHT] = [280, 150];
const MARGIN = 0.15; // hexes
const BARE_REACH = 1; // hexes shown round a town whose name was not found

const subjects = new WeakMap();
const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      watcher.unobserve(target);
      draw(target, subjects.get(target));
    }
  },
  { root: document, scrollMargin: "300px", rootMargin: "300px" },
);

async function draw(canvas, { hex, sheet, corners }) {
  const spot = hex && state.board.locate(hex);
  const outline = spot && (!corners || spot.hex.sheet === sheet) ? spot.outline : [];
  const points = [...outline, ...(corners ?? [])];
  if (!points.length) return;
  const margin = (corners ? MARGIN : BARE_REACH / 2) * state.board.spacing;
  const [low, high] = [Math.min, Math.max].map((pick) => [0, 1].map((axis) => pick(...points.map((p) => p[axis]))));
  const size = [canvas.width, canvas.height];
  const scale = Math.min(...size.map((length, axis) => length / (high[axis] - low[axis] + 2 * margin)));
  const corner = size.map((length, axis) => (low[axis] + high[axis] - length / scale) / 2);
  const pieces = await tilesUnder(corners ? sheet : spot.hex.sheet, corner, canvas.width / scale, scale);
  const context = canvas.getContext("2d");
  drawTiles(context, pieces, corner, scale);
  if (!outline.length) return;
  context.setTransform(scale, 0, 0, scale, -corner[0] * scale, -corner[1] * scale);
  // The outline stops short of the print, which must stay legible.
  if (corners) {
    context.beginPath();
    context.rect(...corner, ...size.map((length) => length / scale));
    trace(context, corners, true);
    context.clip("evenodd");
  }
  context.beginPath();
  trace(context, outline, true);
  Object.assign(context, { strokeStyle: "#e6007ecc", lineWidth: (3 * devicePixelRatio) / scale });
  context.stroke();
}

/** `subject` has a `hex`, or the `sheet` and `corners` of a print, or both. It is drawn when it scrolls near. */
export function nameCrop(subject, label) {
  const [width, height] = [WIDTH, HEIGHT].map((length) => Math.round(length * devicePixelRatio));
  const canvas = el("canvas", { width, height, role: "img", "aria-label": label });
  subjects.set(canvas, subject);
  watcher.observe(canvas);
  return canvas;
}
