// Enlarged pieces of the scan, put together from its tiles.

import { el } from "../dom.js";
import { ROOT } from "../server.js";
import { state } from "../state.js";
import { spotlight } from "../../shared/painter.js";
import { paintReading } from "./painter.js";

const MAX_TILES_KEPT = 120;
const tiles = new Map();

export const tileAddress = (sheet, level, column, row) =>
  `${ROOT}tiles/${sheet}/${level}/${column}/${row}?${state.map.sheets[sheet]?.stamp}`;

function loadTile(address) {
  if (!tiles.has(address)) {
    const image = Object.assign(new Image(), { src: address });
    tiles.set(
      address,
      image.decode().then(
        () => image,
        () => null,
      ),
    );
    if (tiles.size > MAX_TILES_KEPT) tiles.delete(tiles.keys().next().value);
  }
  return tiles.get(address);
}

async function tilesUnder(sheetIndex, [left, top], width, scale) {
  const sheet = state.map.sheets[sheetIndex];
  if (!sheet) return [];
  const level = Math.max(0, Math.floor(-Math.log2(scale)));
  const span = sheet.tileSize * 2 ** level;
  const range = (from, limit) => {
    const first = Math.max(0, Math.floor(from / span));
    return Array.from({ length: Math.ceil(Math.min(from + width, limit) / span) - first }, (_, index) => first + index);
  };
  const wanted = range(left, sheet.width).flatMap((column) => range(top, sheet.height).map((row) => [column, row]));
  const load = async ([column, row]) => [
    await loadTile(tileAddress(sheetIndex, level, column, row)),
    column * span,
    row * span,
    span,
  ];
  return (await Promise.all(wanted.map(load))).filter(([image]) => image);
}

/** Draws `span` hexes around a place. With `shown`, those layers of the reading go on top. */
export async function drawCrop(canvas, place, span, shown) {
  const { board } = state;
  const spot = board.locate(place);
  if (!spot) return;
  const width = span * board.spacing;
  const scale = canvas.width / width;
  const corner = spot.middle.map((part) => part - width / 2);
  const pieces = await tilesUnder(spot.hex.sheet, corner, width, scale);
  const context = canvas.getContext("2d");
  context.imageSmoothingQuality = "high";
  for (const [image, x, y, size] of pieces) {
    const [left, top] = [Math.floor((x - corner[0]) * scale), Math.floor((y - corner[1]) * scale)];
    context.drawImage(image, left, top, Math.ceil(size * scale) + 1, Math.ceil(size * scale) + 1);
  }
  context.setTransform(scale, 0, 0, scale, -corner[0] * scale, -corner[1] * scale);
  const cssScale = scale / devicePixelRatio;
  const layers = pieces.length ? shown : { terrain: true, features: true, barriers: true, routes: true, grid: true };
  if (layers)
    paintReading(context, cssScale, board.hexesNear(spot.hex.sheet, spot.middle, Math.ceil(span / 2) + 1), layers);
  spotlight(context, spot, [...corner, width, width], 1 / cssScale);
}

export function blankCrop(place, size) {
  const pixels = Math.round(size * devicePixelRatio);
  return el("canvas", { width: pixels, height: pixels, role: "img", "aria-label": `The scan at ${place}` });
}

export function crop(place, size, span, shown) {
  const canvas = blankCrop(place, size);
  // A panel is often built and then found to be unchanged, and its crop need not be drawn then.
  queueMicrotask(() => canvas.isConnected && drawCrop(canvas, place, span, shown));
  return canvas;
}
