// The whole map, very small, with some hexes picked out.

import { trace } from "../../shared/painter.js";
import { el } from "../dom.js";
import { state } from "../state.js";

export const MOVED = "#e0189c";

/** A canvas that fits into `width` by `height`, a context in the scan's pixels, and the way back from a click. */
export function overview(sheet, width, height, label) {
  const [[left, top], [right, bottom]] = state.board.bounds(sheet);
  const scale = Math.min(width / (right - left), height / (bottom - top));
  const size = [right - left, bottom - top].map((length) => Math.ceil(length * scale));
  const fine = scale * devicePixelRatio;
  const pixels = { width: size[0] * devicePixelRatio, height: size[1] * devicePixelRatio };
  const canvas = el("canvas.overview", { ...pixels, role: "img", "aria-label": label });
  canvas.style.width = `${size[0]}px`;
  const context = canvas.getContext("2d");
  context.setTransform(fine, 0, 0, fine, -left * fine, -top * fine);
  return { canvas, context, scale, pointOf: (event) => [left + event.offsetX / scale, top + event.offsetY / scale] };
}

export function fillHexes(context, hexes, color) {
  context.beginPath();
  for (const hex of hexes) trace(context, hex.corners);
  context.fillStyle = color;
  context.fill();
}

/** Where these places lie, on each sheet that has any. */
export function placesOverview(places, width, height) {
  const hexes = places.map((place) => state.board.locate(place)?.hex).filter(Boolean);
  return [...new Set(hexes.map((hex) => hex.sheet))].map((sheet) => {
    const { canvas, context } = overview(sheet, width, height, "Where the changes lie");
    const onSheet = (hex) => hex.sheet === sheet;
    fillHexes(context, [...state.board.hexes.values()].filter(onSheet), "#d9dde3");
    fillHexes(context, hexes.filter(onSheet), MOVED);
    return canvas;
  });
}
