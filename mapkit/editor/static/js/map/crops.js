// Enlarged pieces of the scan, put together from its tiles.

import { el } from "../dom.js";
import { ROOT } from "../server.js";
import { state } from "../state.js";
import { between } from "../../shared/board.js";
import { spotlight, trace } from "../../shared/painter.js";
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

export async function tilesUnder(sheetIndex, [left, top], width, scale) {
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

export function drawTiles(context, pieces, corner, scale) {
  context.imageSmoothingQuality = "high";
  for (const [image, x, y, size] of pieces) {
    const [left, top] = [Math.floor((x - corner[0]) * scale), Math.floor((y - corner[1]) * scale)];
    context.drawImage(image, left, top, Math.ceil(size * scale) + 1, Math.ceil(size * scale) + 1);
  }
}

/** Arrows at both ends of the line that is asked about: along the side for a barrier, and across it for a route. */
function pointAt(context, { middle, outline, ends }, layer, px) {
  const tips = layer === "routes" ? [outline[0], outline[2]] : ends;
  for (const tip of tips) {
    const [from, to] = [between(middle, tip, layer === "routes" ? 1.6 : 2.1), between(middle, tip, 1.1)];
    const [dx, dy] = [(to[1] - from[1]) / 4, (from[0] - to[0]) / 4];
    context.beginPath();
    trace(context, [to, [from[0] + dx, from[1] + dy], [from[0] - dx, from[1] - dy]], true);
    Object.assign(context, { fillStyle: "#ffd84dcc", strokeStyle: "#1d2127", lineWidth: px });
    context.fill();
    context.stroke();
  }
  context.beginPath();
  trace(context, ends);
  context.setLineDash([3 * px, 5 * px]);
  context.lineWidth = 1.5 * px;
  context.stroke();
}

/** Draws `span` hexes around a place. With `shown`, those layers of the reading go on top; `asked` is a layer. */
export async function drawCrop(canvas, place, span, shown, asked) {
  const { board } = state;
  const spot = board.locate(place);
  if (!spot) return;
  const width = span * board.spacing;
  const scale = canvas.width / width;
  const corner = spot.middle.map((part) => part - width / 2);
  const pieces = await tilesUnder(spot.hex.sheet, corner, width, scale);
  const context = canvas.getContext("2d");
  drawTiles(context, pieces, corner, scale);
  context.setTransform(scale, 0, 0, scale, -corner[0] * scale, -corner[1] * scale);
  const cssScale = scale / devicePixelRatio;
  const layers = pieces.length ? shown : { terrain: true, features: true, barriers: true, routes: true, grid: true };
  if (layers)
    paintReading(context, cssScale, board.hexesNear(spot.hex.sheet, spot.middle, Math.ceil(span / 2) + 1), layers);
  spotlight(context, spot, [...corner, width, width], 1 / cssScale);
  if (asked && spot.ends) pointAt(context, spot, asked, 1 / cssScale);
}

export function blankCrop(place, size) {
  const pixels = Math.round(size * devicePixelRatio);
  return el("canvas", {
    width: pixels,
    height: pixels,
    role: "img",
    "aria-label": `The scan at ${place}`,
    "data-placed": state.board.has(place),
  });
}

export function crop(place, size, span, shown, asked) {
  const canvas = blankCrop(place, size);
  // A panel is often built and then found to be unchanged, and its crop need not be drawn then.
  queueMicrotask(() => canvas.isConnected && drawCrop(canvas, place, span, shown, asked));
  return canvas;
}
