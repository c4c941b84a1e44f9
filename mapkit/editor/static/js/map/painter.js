// The reading, drawn over the scan. Each class has letters or a dash pattern as well as its colour.

import { classesAt, classesOf, commonestTerrain, errataItems, recordAt, styleOf, taughtAt } from "../reading.js";
import { lastOutcome } from "../panels/outcome.js";
import { openDoubts } from "../screens/doubt_kinds.js";
import { MOVED } from "./overview.js";
import { onHexsides, state } from "../state.js";
import { between } from "../../shared/board.js";
import { MIN_SPACING_FOR_DETAIL, MapPainter, PAPER } from "../../shared/painter.js";

const [DOUBT, ERRATUM] = ["#ffd84d", "#d9480f"];
const MIN_SPACING_FOR_ALL_LETTERS = 70; // below this the commonest terrain is the one with no letters
const MAX_DOUBTS_SHOWN = 20;
const MAX_MOVED_SHOWN = 300;

/** `context` draws in the scan's pixels, of which one is `scale` screen pixels wide. */
export function paintReading(context, scale, hexes, shown) {
  const painter = new Painter(context, scale, hexes, shown);
  const hasTerrain = shown.terrain && classesOf("terrain").length > 0; // until then there are only placeholders
  if (shown.tinted) painter.tint(shown.focus);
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
  if (shown.moved) painter.moved();
  if (shown.offMap) painter.offMap();
  painter.labels();
}

class Painter extends MapPainter {
  constructor(context, scale, hexes, shown) {
    const pending = state.pending.flatMap((mark) => Object.keys(mark.places));
    const reading = { board: state.board, recordAt, classesAt, styleOf, commonestTerrain, pending };
    const onScan = shown.scan && state.map.sheets.length > 0;
    super(context, scale, hexes, reading, { onScan, focus: shown.focus ?? state.layer });
    this.shown = shown;
  }

  tint(layer) {
    for (const hex of onHexsides(layer) ? [] : this.hexes) {
      const [name] = classesAt(layer, hex.id);
      if (name) this.wash([hex.corners], styleOf(layer, name).color, 0.3);
    }
  }

  badges(layer) {
    const isTerrain = layer === "terrain";
    const isFocus = layer === this.focus;
    const unlettered = isTerrain && !this.shown.tinted && this.size < MIN_SPACING_FOR_ALL_LETTERS && commonestTerrain();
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
        const spot = isTerrain ? [0, 0.33] : [0.3 - index * Math.max(0.3, 14 / this.size), -0.16];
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

  /** A ring on each place that the last action changed unasked. Where that is most of the map, rings say nothing. */
  moved() {
    const moved = lastOutcome()?.moved ?? [];
    if (moved.length > MAX_MOVED_SHOWN) return;
    const spots = moved.map(({ at }) => this.board.locate(at)).filter((spot) => spot?.hex.sheet === state.sheet);
    const rings = spots.map(({ outline, middle }) => [...outline, outline[0]].map((at) => between(middle, at, 0.75)));
    this.cased(rings, { color: MOVED }, 1.5);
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
