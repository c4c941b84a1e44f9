// A map drawn on a canvas, over its scan or on its own. Each class has letters or a dash pattern as well as its colour.

import { between } from "./board.js";

export const INK = "#1d2127";
export const PAPER = "#ffffff";
export const MIN_SPACING_FOR_DETAIL = 14; // screen pixels between centres
const MIN_SPACING_FOR_LETTERS = 30;
const REGION_COLORS = ["#8e24aa", "#00796b", "#e65100", "#283593", "#c2185b", "#558b2f"];

export function trace(context, points, closed = false) {
  points.forEach(([x, y], index) => (index ? context.lineTo(x, y) : context.moveTo(x, y)));
  if (closed) context.lineTo(...points[0]); // closePath takes time that grows with the whole path
}

export function grouped(pairs) {
  const groups = new Map();
  for (const [key, value] of pairs) (groups.get(key) ?? groups.set(key, []).get(key)).push(value);
  return groups;
}

/** Dims all but the place, and marks the ends of a hexside, so that nothing is drawn over what is to be judged. */
export function spotlight(context, { middle, outline, ends }, box, px) {
  const edge = outline.map((point) => between(middle, point, ends ? 1.25 : 1.04));
  context.beginPath();
  context.rect(...box);
  trace(context, edge, true);
  context.fillStyle = "#1d212722";
  context.fill("evenodd");
  context.beginPath();
  trace(context, edge, true);
  for (const [color, width] of [
    ["#1d2127", 3],
    ["#ffd84d", 1.5],
  ]) {
    Object.assign(context, { strokeStyle: color, lineWidth: width * px });
    context.stroke();
  }
  for (const end of ends ?? []) {
    context.beginPath();
    context.arc(...end, Math.max(2.5 * px, box[2] / 120), 0, 2 * Math.PI);
    Object.assign(context, { fillStyle: "#ffd84d", strokeStyle: "#1d2127", lineWidth: px });
    context.fill();
    context.stroke();
  }
}

export class MapPainter {
  /**
   * `context` draws in the scan's pixels, of which one is `scale` screen pixels wide. `reading` says what is where:
   * it has `board`, `recordAt(place)`, `classesAt(layer, place)`, `styleOf(layer, name)`, `commonestTerrain()`, and
   * in `pending` any places that have a class but no record yet. The layer in `focus` is drawn more boldly.
   */
  constructor(context, scale, hexes, reading, { onScan, focus }) {
    Object.assign(this, { context, hexes, reading, onScan, focus, board: reading.board });
    this.px = 1 / scale;
    this.size = this.board.spacing * scale;
    this.hasLetters = this.size >= MIN_SPACING_FOR_LETTERS;
    this.fontSize = Math.min(14, Math.max(9, this.size / 6));
    Object.assign(context, { lineJoin: "round", textAlign: "center", textBaseline: "middle" });
  }

  stroke(lines, color, width, { dashes = [], alpha = 1, closed = false } = {}) {
    const { context, px } = this;
    context.beginPath();
    for (const line of lines) trace(context, line, closed);
    Object.assign(context, { strokeStyle: color, lineWidth: width * px, globalAlpha: alpha });
    context.setLineDash(dashes.map((length) => length * width * px));
    context.stroke();
    context.setLineDash([]);
    context.globalAlpha = 1;
  }

  cased(lines, { color, dashes }, width) {
    this.stroke(lines, PAPER, width + Math.min(2.5, width * 0.7), { alpha: 0.9 });
    this.stroke(lines, color, width, { dashes });
  }

  wash(outlines, color, alpha) {
    const { context } = this;
    Object.assign(context, { fillStyle: color, globalAlpha: alpha });
    for (const outline of outlines) {
      context.beginPath();
      trace(context, outline);
      context.fill();
    }
    context.globalAlpha = 1;
  }

  tag(text, [x, y], { color = PAPER, ink = INK, round = false, heavy = false } = {}) {
    const { context, px, fontSize } = this;
    context.save();
    context.translate(x, y);
    context.scale(px, px);
    context.font = `600 ${fontSize}px system-ui, sans-serif`;
    const height = fontSize + 4;
    const width = Math.max(height, context.measureText(text).width + 6);
    context.beginPath();
    context.roundRect(-width / 2, -height / 2, width, height, round ? height / 2 : 3);
    Object.assign(context, { fillStyle: color, strokeStyle: heavy ? INK : "#0007", lineWidth: heavy ? 2 : 0.75 });
    context.fill();
    context.stroke();
    context.fillStyle = ink;
    context.fillText(text, 0, 0.5);
    context.restore();
  }

  terrain() {
    const { onScan } = this;
    for (const [name, hexes] of grouped(this.hexes.map((hex) => [this.reading.classesAt("terrain", hex.id)[0], hex]))) {
      const { color } = this.reading.styleOf("terrain", name);
      const isFocus = this.focus === "terrain";
      if (!onScan || (isFocus && !this.hasLetters))
        this.wash(
          hexes.map((hex) => hex.corners),
          color,
          onScan ? 0.6 : 1,
        );
      else if (isFocus && name !== this.reading.commonestTerrain()) {
        // A ring leaves the middle of the hex to be compared with it.
        const rings = hexes.map((hex) => hex.corners.map((corner) => between(hex.center, corner, 0.88)));
        this.stroke(rings, color, Math.min(5, this.size * 0.1), { alpha: 0.8, closed: true });
      }
    }
  }

  grid() {
    const outline = (hexes, isWanted) =>
      hexes.flatMap((hex) =>
        this.board
          .ownSides(hex)
          .filter((side) => isWanted(hex, side))
          .map((side) => [hex.corners[side], hex.corners[(side + 1) % 6]]),
      );
    if (this.size >= MIN_SPACING_FOR_DETAIL)
      this.stroke(
        outline(this.hexes, () => true),
        INK,
        1,
        { alpha: 0.4 },
      );
    const onRim = this.hexes.filter((hex) => hex.around.includes(undefined));
    this.cased(
      outline(onRim, (hex, side) => !hex.around[side]),
      { color: INK },
      1.5,
    );
  }

  regions() {
    const ids = Object.keys(this.board.records.regions);
    const members = this.hexes.flatMap((hex) => (this.reading.recordAt(hex.id).regions ?? []).map((id) => [id, hex]));
    for (const [id, hexes] of grouped(members)) {
      const color = REGION_COLORS[ids.indexOf(id) % REGION_COLORS.length];
      this.wash(
        hexes.map((hex) => hex.corners),
        color,
        0.18,
      );
      const isOutside = (other) => !other || !this.reading.recordAt(other.id).regions?.includes(id);
      const inset = (hex, corner) => between(hex.center, hex.corners[corner % 6], 0.93);
      const border = hexes.flatMap((hex) =>
        hex.around.flatMap((other, side) => (isOutside(other) ? [[inset(hex, side), inset(hex, side + 1)]] : [])),
      );
      this.stroke(border, color, 3);
      this.tag(this.board.records.regions[id]?.name ?? id, hexes[hexes.length >> 1].center, { color, ink: PAPER });
    }
  }

  lineWidth(layer) {
    return Math.min(5, Math.max(1.2, this.size / 11)) * (layer === this.focus ? 1 : 0.5);
  }

  /** Most hexes of a large map have nothing on any side. */
  hexesWithSides() {
    const places = [...Object.keys(this.board.records.hexsides), ...(this.reading.pending ?? [])];
    const spots = places.map((place) => this.board.locate(place));
    const hexes = new Set(spots.flatMap((spot) => [spot?.hex, spot?.hex.around[spot.side]]));
    return this.hexes.filter((hex) => hexes.has(hex));
  }

  hexsideLayer(layer) {
    const pieces = [];
    for (const hex of this.hexesWithSides()) {
      for (const side of this.board.ownSides(hex)) {
        const names = this.reading.classesAt(layer, hex.sides[side]);
        if (!names.length) continue;
        const far = between(hex.center, this.board.across(hex, side), hex.around[side] ? 1 : 0.5);
        const [a, b] = layer === "routes" ? [hex.center, far] : [hex.corners[side], hex.corners[(side + 1) % 6]];
        names.forEach((name, index) => {
          const aside = 0.14 * (index - (names.length - 1) / 2);
          const shifted = ([x, y]) => [x + (b[1] - a[1]) * aside, y - (b[0] - a[0]) * aside];
          pieces.push([name, [shifted(a), shifted(b)]]);
        });
      }
    }
    const width = this.lineWidth(layer) * (layer === "barriers" ? 1.3 : 1);
    for (const [name, lines] of grouped(pieces)) this.cased(lines, this.reading.styleOf(layer, name), width);
  }

  lines() {
    const courses = this.hexes.flatMap((hex) =>
      (this.reading.recordAt(hex.id).lines ?? []).map(({ route, points }) => [
        route,
        points.map((point) => this.board.toPixel(hex, point)),
      ]),
    );
    for (const [name, lines] of grouped(courses))
      this.cased(lines, this.reading.styleOf("routes", name), this.lineWidth("routes"));
  }
}
