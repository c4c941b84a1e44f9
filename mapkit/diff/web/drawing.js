// One of the two maps on a canvas, with what changed in it picked out: red before, and green after.

import { between } from "../../render/web/board.js";
import { INK, MIN_SPACING_FOR_DETAIL, MapPainter, PAPER, grouped } from "../../render/web/painter.js";
import { drawScan, hasAfterScan } from "./scan.js";
import { readingOf, styleOf } from "./views.js";

const SIDE_COLORS = { before: "#b93815", after: "#067647" };
const GLOWS = { before: "#ff7a59", after: "#2fd58a" };
export const MARK_STYLES = {
  applied: { color: "#e6007e", dashes: [] },
  unexplained: { color: "#d91400", dashes: [1, 1] },
  amended: { color: "#b36b00", dashes: [3, 1] },
  withdrawn: { color: "#b36b00", dashes: [3, 1] },
};
const MIN_SPACING_FOR_IDS = 64; // screen pixels between centres
const MIN_MARK_RADIUS = 3;
const MAX_DOTS = 300; // more marks than this are seen well enough at their own size
const MAX_LABEL_SIZE = 11;
const MAX_LABEL_LENGTH = 20;
const FADE = 0.45;
const LAYERS = ["terrain", "features", "barriers", "routes"];

export class ChangePainter extends MapPainter {
  /** `box` is the part of the view to draw. `replaced` has records that stand in for the map's own. */
  constructor(context, scale, box, view, side, replaced) {
    const board = view[side];
    const reading = readingOf(board, replaced);
    // A route is drawn from centre to centre only where the hexes have no line of their own for it.
    const isTraced = (place, name) =>
      place.split("/").every((id) => !board.hexes.has(id) || linesOf(reading, board.hexes.get(id), name).length);
    const classesAt = (layer, place) =>
      reading.classesAt(layer, place).filter((name) => layer !== "routes" || !isTraced(place, name));
    super(context, scale, board.hexesIn(0, box), { ...reading, classesAt }, { onScan: view.onScan, focus: null });
    Object.assign(this, { box, view, side, isTraced });
  }

  hexesWithSides() {
    return this.hexes;
  }

  lineWidth() {
    return Math.min(4, Math.max(1, this.size / 20));
  }

  scan() {
    if (this.onScan) drawScan(this.context, this.side, this.box);
  }

  /** What the map holds in some layers. A scan is faded first, as it shows the print and not this map. */
  layers(layers = LAYERS) {
    const has = (layer) => !this.onScan || layers.includes(layer);
    if (this.onScan) {
      const [width, height] = this.view.boxOf().slice(2);
      this.wash(
        [
          [
            [0, 0],
            [width, 0],
            [width, height],
            [0, height],
          ],
        ],
        PAPER,
        FADE,
      );
    }
    if (has("terrain")) {
      const terrains = grouped(this.hexes.map((hex) => [this.reading.recordAt(hex.id).terrain, hex.corners]));
      for (const [name, outlines] of terrains)
        this.wash(outlines, styleOf("terrain", name).color, this.onScan ? 0.45 : 1);
      this.grid();
    }
    if (has("barriers")) this.hexsideLayer("barriers");
    if (has("routes")) {
      this.hexsideLayer("routes");
      this.lines();
    }
    for (const hex of this.hexes) {
      if (has("features") && this.hasLetters) this.#features(hex);
      if (has("terrain") && this.size >= MIN_SPACING_FOR_IDS) this.#letters(hex);
    }
  }

  #features(hex) {
    const names = this.reading.classesAt("features", hex.id);
    const apart = (this.fontSize + 9) / this.size;
    names.forEach((name, index) => {
      const style = styleOf("features", name);
      const point = this.board.toPixel(hex, [(index - (names.length - 1) / 2) * apart, 0]);
      this.tag(style.code, point, { ...style, round: true });
    });
  }

  /** A scan has its own ids and names. */
  #letters(hex) {
    const { terrain, name } = this.reading.recordAt(hex.id);
    const { code, ink } = styleOf("terrain", terrain);
    const below = (down) => this.board.toPixel(hex, [0, down]);
    if (this.onScan) return this.#smallPrint(code, below(0.3), INK);
    this.#smallPrint(`${hex.id} ${code}`, below(-0.3), ink);
    if (name) this.tag(shortened(name), below(0.26));
  }

  #smallPrint(text, [x, y], color) {
    const { context, px } = this;
    context.save();
    context.translate(x, y);
    context.scale(px, px);
    Object.assign(context, {
      font: `${this.fontSize - 3}px system-ui, sans-serif`,
      fillStyle: color,
      globalAlpha: 0.8,
    });
    context.fillText(text, 0, 0, this.size * 0.6);
    context.restore();
  }

  /** The entries whose places show, each with its `shape`. */
  inView(entries) {
    const [left, top, right, bottom] = this.box;
    const reach = this.board.spacing;
    const shows = ({ kind, middle: [x, y] }) =>
      kind === "link" || (x > left - reach && x < right + reach && y > top - reach && y < bottom + reach);
    const shaped = entries.map((entry) => ({ entry, shape: entry.isPlace && this.view.shapeOf(entry.name) }));
    return shaped.filter(({ shape }) => shape && shows(shape));
  }

  /** The terrain and the lines that only this map has at the places. */
  changes(shown) {
    const lines = [];
    for (const { entry, shape } of shown) {
      for (const change of entry.changes) {
        const names = this.side === "before" ? change.gone : change.come;
        if (change.field === "terrain" || (change.field === "hex" && names.length)) {
          const { terrain } = this.reading.recordAt(entry.name);
          if (terrain && this.onScan && !hasAfterScan)
            this.wash([shape.outline], styleOf("terrain", terrain).color, 0.7);
        }
        const layer = change.layer === "barriers" ? "barriers" : "routes";
        for (const name of names)
          for (const course of this.#courses(entry.name, shape, change.field, name))
            lines.push([styleOf(layer, name), course]);
      }
    }
    const width = this.lineWidth() * 1.3;
    const courses = lines.map(([, course]) => course);
    if (this.size >= MIN_SPACING_FOR_DETAIL) this.stroke(courses, GLOWS[this.side], width * 2.8);
    for (const [style, own] of grouped(lines)) this.cased(own, style, width);
  }

  #courses(place, shape, field, name) {
    const traced = (hex) =>
      linesOf(this.reading, hex, name).map(({ points }) => points.map((point) => this.board.toPixel(hex, point)));
    if (field === "barriers") return [shape.ends];
    if (field === "lines") return traced(shape.hex);
    if (field === "link") return styleOf("routes", name).name || name === "link" ? [shape.across] : [];
    if (field !== "routes") return [];
    if (!this.isTraced(place, name)) return [shape.across];
    return [shape.hex, shape.hex.around[shape.side]].filter((hex) => hex?.sheet === 0).flatMap(traced);
  }

  /** Each place's own outline, which leaves what it holds in view. */
  marks(shown) {
    for (const [status, shapes] of grouped(shown.map(({ entry, shape }) => [entry.cause.status, shape]))) {
      const style = MARK_STYLES[status];
      const least = shown.length > MAX_DOTS ? 1 : (2 * MIN_MARK_RADIUS) / this.size;
      const outlines = shapes.map(({ kind, middle, outline }) => {
        const share = Math.max(kind === "hex" ? 0.9 : 1, kind === "link" ? 1 : least);
        return [...outline, outline[0]].map((point) => between(middle, point, share));
      });
      const isTiny = this.size < MIN_SPACING_FOR_DETAIL;
      if (isTiny) this.wash(outlines, style.color, 0.85);
      if (this.hasLetters || shown.length <= MAX_DOTS) this.cased(outlines, style, this.hasLetters ? 2 : 1.5);
      else if (!isTiny) this.stroke(outlines, style.color, 1.2, { dashes: style.dashes });
    }
  }

  /** What changed at a place, in words: at most `most` labels, in rows `width` screen pixels wide above a point. */
  labels(changes, [x, y], width, most) {
    const labels = changes.flatMap(({ gone, come }) => {
      const [mine, others] = this.side === "before" ? [gone, come] : [come, gone];
      return mine.length ? mine.map((text) => [text, true]) : others.map((text) => [`no ${text}`, false]);
    });
    const shown = [...new Map(labels)].slice(0, most);
    if (new Map(labels).size > most) shown.at(-1)[0] += " …";
    this.fontSize = Math.min(this.fontSize, MAX_LABEL_SIZE);
    this.context.font = `600 ${this.fontSize}px system-ui, sans-serif`;
    const rows = [];
    for (const [whole, isThere] of shown) {
      const text = shortened(whole);
      const length = this.context.measureText(text).width + 9;
      if (!rows.length || rows.at(-1).length + length > width) rows.push({ length: 0, tags: [] });
      const row = rows.at(-1);
      row.tags.push({ text, isThere, middle: row.length + length / 2 });
      row.length += length;
    }
    const color = SIDE_COLORS[this.side];
    rows.forEach(({ length, tags }, index) => {
      const up = (rows.length - index - 0.35) * (this.fontSize + 6);
      for (const { text, isThere, middle } of tags) {
        const point = [x + (middle - length / 2) * this.px, y - up * this.px];
        this.tag(text, point, isThere ? { color, ink: PAPER } : { ink: color });
      }
    });
  }
}

const linesOf = (reading, hex, name) => (reading.recordAt(hex.id).lines ?? []).filter(({ route }) => route === name);
const shortened = (text) => (text.length > MAX_LABEL_LENGTH ? `${text.slice(0, MAX_LABEL_LENGTH - 1)}…` : text);
