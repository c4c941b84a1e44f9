// The reading, drawn over the scan. Each class has letters or a dash pattern as well as its colour.

import {
  classesAt,
  classesOf,
  commonestTerrain,
  errataItems,
  openDoubts,
  recordAt,
  styleOf,
  taughtAt,
} from "../reading.js";
import { onHexsides, state } from "../state.js";
import { between } from "./board.js";

const [INK, PAPER, DOUBT, ERRATUM] = ["#1d2127", "#ffffff", "#ffd84d", "#d9480f"];
const MIN_SPACING_FOR_DETAIL = 14; // screen pixels between centres
const MIN_SPACING_FOR_LETTERS = 30;
const MIN_SPACING_FOR_ALL_LETTERS = 70; // below this the commonest terrain is the one with no letters
const MAX_DOUBTS_SHOWN = 20;
const REGION_COLORS = ["#8e24aa", "#00796b", "#e65100", "#283593", "#c2185b", "#558b2f"];

export function trace(context, points, closed = false) {
  points.forEach(([x, y], index) => (index ? context.lineTo(x, y) : context.moveTo(x, y)));
  if (closed) context.lineTo(...points[0]); // closePath takes time that grows with the whole path
}

function grouped(pairs) {
  const groups = new Map();
  for (const [key, value] of pairs) (groups.get(key) ?? groups.set(key, []).get(key)).push(value);
  return groups;
}

/** `context` draws in the scan's pixels, of which one is `scale` screen pixels wide. */
export function paintReading(context, scale, hexes, shown) {
  const painter = new Painter(context, scale, hexes, shown);
  const hasTerrain = shown.terrain && classesOf("terrain").length > 0; // until then there are only placeholders
  if (hasTerrain) painter.terrain();
  if (shown.grid) painter.grid();
  if (shown.regions) painter.regions();
  if (shown.barriers) painter.hexsideLayer("barriers");
  if (shown.lines) painter.lines();
  else if (shown.routes) painter.hexsideLayer("routes");
  if (hasTerrain) painter.badges("terrain");
  if (shown.features) painter.badges("features");
  if (shown.examples && state.mode === "misread" && onHexsides(state.layer)) painter.hexsideExamples(state.layer);
  if (shown.doubts && state.mode === "misread") painter.doubts();
  if (state.mode === "misprint") painter.errata();
  if (shown.offMap) painter.offMap();
  painter.labels();
}

class Painter {
  constructor(context, scale, hexes, shown) {
    Object.assign(this, { context, hexes, shown, board: state.board });
    this.focus = shown.focus ?? state.layer;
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
    const onScan = this.shown.scan && state.map.sheets.length;
    for (const [name, hexes] of grouped(this.hexes.map((hex) => [classesAt("terrain", hex.id)[0], hex]))) {
      const { color } = styleOf("terrain", name);
      const isFocus = this.focus === "terrain";
      if (!onScan || (isFocus && !this.hasLetters))
        this.wash(
          hexes.map((hex) => hex.corners),
          color,
          onScan ? 0.6 : 1,
        );
      else if (isFocus && name !== commonestTerrain()) {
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
    const members = this.hexes.flatMap((hex) => (recordAt(hex.id).regions ?? []).map((id) => [id, hex]));
    for (const [id, hexes] of grouped(members)) {
      const color = REGION_COLORS[ids.indexOf(id) % REGION_COLORS.length];
      this.wash(
        hexes.map((hex) => hex.corners),
        color,
        0.18,
      );
      const isOutside = (other) => !other || !recordAt(other.id).regions?.includes(id);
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
    const marked = state.pending.flatMap((mark) => Object.keys(mark.places));
    const spots = [...Object.keys(this.board.records.hexsides), ...marked].map((place) => this.board.locate(place));
    const hexes = new Set(spots.flatMap((spot) => [spot?.hex, spot?.hex.around[spot.side]]));
    return this.hexes.filter((hex) => hexes.has(hex));
  }

  hexsideLayer(layer) {
    const pieces = [];
    for (const hex of this.hexesWithSides()) {
      for (const side of this.board.ownSides(hex)) {
        const names = classesAt(layer, hex.sides[side]);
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
    for (const [name, lines] of grouped(pieces)) this.cased(lines, styleOf(layer, name), width);
  }

  lines() {
    const courses = this.hexes.flatMap((hex) =>
      (recordAt(hex.id).lines ?? []).map(({ route, points }) => [
        route,
        points.map((point) => this.board.toPixel(hex, point)),
      ]),
    );
    for (const [name, lines] of grouped(courses)) this.cased(lines, styleOf("routes", name), this.lineWidth("routes"));
  }

  badges(layer) {
    const isTerrain = layer === "terrain";
    const isFocus = layer === this.focus;
    const unlettered = isTerrain && this.size < MIN_SPACING_FOR_ALL_LETTERS && commonestTerrain();
    for (const hex of this.hexes) {
      const taught = this.shown.examples && isFocus && state.mode === "misread" && taughtAt(layer, hex.id);
      if (
        isTerrain
          ? !taught && !(this.hasLetters && (isFocus || !this.shown.scan))
          : this.size < MIN_SPACING_FOR_DETAIL && !isFocus
      )
        continue;
      const names = classesAt(layer, hex.id);
      if (!taught && names[0] === unlettered) continue;
      const styles = (taught && !names.length ? [null] : names).map((name) => styleOf(layer, name));
      styles.forEach((style, index) => {
        const spot = isTerrain ? [0, 0.33] : [0.3 - index * 0.3, -0.16];
        const text = taught ? `${style.code} ✓` : style.code;
        this.tag(text, this.board.toPixel(hex, spot), { ...style, round: !isTerrain, heavy: Boolean(taught) });
      });
    }
  }

  hexsideExamples(layer) {
    for (const hex of this.hasLetters ? this.hexes : []) {
      for (const side of this.board.ownSides(hex)) {
        const names = taughtAt(layer, hex.sides[side]);
        if (!names) continue;
        const middle = between(hex.corners[side], hex.corners[(side + 1) % 6]);
        this.tag(names.length ? "✓" : "×", middle, { round: true, heavy: true });
      }
    }
  }

  doubts() {
    for (const { layer, at } of openDoubts()
      .filter((doubt) => doubt.layer === state.layer)
      .slice(0, MAX_DOUBTS_SHOWN)) {
      const { hex, middle } = this.board.locate(at);
      const spot = onHexsides(layer) ? middle : this.board.toPixel(hex, [-0.3, -0.16]);
      if (hex.sheet === state.sheet) this.tag("?", spot, { color: DOUBT, round: true });
    }
  }

  errata() {
    const spots = errataItems()
      .flatMap((item) => item.places)
      .map((place) => this.board.locate(place));
    for (const { hex, ends, middle } of spots.filter((spot) => spot?.hex.sheet === state.sheet)) {
      if (!ends) this.cased([[...hex.corners, hex.corners[0]]], { color: ERRATUM, dashes: [2, 1] }, 2.5);
      if (this.hasLetters)
        this.tag("!", ends ? middle : this.board.toPixel(hex, [-0.3, -0.16]), {
          color: ERRATUM,
          ink: PAPER,
          round: true,
        });
    }
  }

  offMap() {
    const sheet = state.map.sheets[state.sheet]?.name ?? null;
    for (const [x, y, name = null] of this.hasLetters ? state.map.offMap : []) {
      if (name === sheet) this.tag("+", [x, y], { round: true });
    }
  }

  labels() {
    const { anchors = [], newIds = {} } = this.shown;
    for (const hex of this.hexes) {
      const { name } = recordAt(hex.id);
      if (name && this.hasLetters) this.tag(name, this.board.toPixel(hex, [0, 0.1]));
      const typed = anchors.find((anchor) => anchor.hex === hex.id);
      if (typed) this.tag(`${typed.id} ✓`, hex.center, { color: DOUBT, heavy: true });
      else if (this.shown.ids && this.hasLetters) this.tag(newIds[hex.id] ?? hex.id, hex.center);
    }
  }
}
