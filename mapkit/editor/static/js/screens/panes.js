// One view twice: the bare print, and the reading over a paler print. The pointer works on either, and shows on both.

import { between, distance } from "../../shared/board.js";
import { trace } from "../../shared/painter.js";
import { el } from "../dom.js";
import { drawTiles, tilesUnder } from "../map/crops.js";
import { paintReading } from "../map/painter.js";
import { paintTargets } from "../map/tools.js";
import { shapeOf } from "../map/viewer.js";
import { state } from "../state.js";

const [LEFT, RIGHT] = [0, 2];
const CLICK_SLACK = 0.12; // spacings
const MIN_SIZE = 200;
const GAP = 10; // as in proofread.css

export class Panes {
  #view = null;
  #stroke = null;
  #turn = 0;
  size = MIN_SIZE;

  /** `onStroke(places, {erases, isClick})` is given what was clicked or dragged over. */
  constructor(onStroke) {
    const pane = (label) => {
      const [picture, marks] = [el("canvas", { role: "img", "aria-label": label }), el("canvas.marks")];
      return { picture, marks, element: el("figure", {}, picture, marks, el("figcaption", {}, label)) };
    };
    [this.print, this.reading] = this.both = [pane("The print"), pane("mapkit’s reading")];
    this.element = el("div", { id: "panes" }, this.print.element, this.reading.element);
    for (const { marks } of this.both) this.#listen(marks, onStroke);
  }

  #listen(marks, onStroke) {
    const pointOf = ({ offsetX, offsetY }) =>
      [offsetX, offsetY].map((part, axis) => this.#view.corner[axis] + (part * this.#view.width) / marks.clientWidth);
    marks.addEventListener("contextmenu", (event) => event.preventDefault());
    marks.addEventListener("pointerdown", (event) => {
      if (!this.#view || ![LEFT, RIGHT].includes(event.button)) return;
      this.#stroke = { track: [pointOf(event)], erases: event.button === RIGHT };
      marks.setPointerCapture(event.pointerId);
    });
    marks.addEventListener("mousedown", (event) => this.#stroke && (this.#stroke.isSecondClick = event.detail > 1));
    marks.addEventListener("pointermove", (event) => {
      if (!this.#view) return;
      const [point, track] = [pointOf(event), this.#stroke?.track];
      if (track && (track.length > 1 || distance(track[0], point) > CLICK_SLACK * state.board.spacing))
        track.push(point);
      this.outline(paintTargets(track ?? [point]));
    });
    marks.addEventListener("pointerleave", () => this.outline([]));
    marks.addEventListener("pointercancel", () => (this.#stroke = null));
    marks.addEventListener("pointerup", () => {
      const { track, erases, isSecondClick } = this.#stroke ?? {};
      this.#stroke = null;
      if (track && !(isSecondClick && track.length === 1))
        onStroke(paintTargets(track), { erases, isClick: track.length === 1 });
    });
  }

  #context(canvas, { corner, width }) {
    const pixels = Math.round(this.size * devicePixelRatio);
    if (canvas.width !== pixels) Object.assign(canvas, { width: pixels, height: pixels });
    const context = canvas.getContext("2d");
    context.reset();
    const scale = pixels / width;
    const toScan = () => context.setTransform(scale, 0, 0, scale, -corner[0] * scale, -corner[1] * scale);
    return { context, scale, toScan };
  }

  /** Outlines places on both panes, beside the selected one. */
  outline(places) {
    if (!this.#view) return;
    for (const { marks } of this.both) {
      const { context, scale, toScan } = this.#context(marks, this.#view);
      toScan();
      for (const [some, color] of [
        [[state.selected], "#4dd8ff"],
        [places, "#ffd84d"],
      ]) {
        context.beginPath();
        for (const place of some) trace(context, shapeOf(place, state.layer === "routes"));
        for (const [strokeStyle, width] of [
          ["#1d2127", 4],
          [color, 2],
        ])
          Object.assign(context, { strokeStyle, lineWidth: (width * devicePixelRatio) / scale }).stroke();
      }
    }
  }

  tilesOf({ sheet, corner, width }) {
    return tilesUnder(sheet, corner, width, (this.size * devicePixelRatio) / width);
  }

  /** Resolves to whether this view is now on show, which it is not if another was asked for meanwhile. */
  async show(view, layer) {
    const turn = ++this.#turn;
    const { clientWidth, clientHeight } = this.element;
    this.size = Math.max(MIN_SIZE, Math.floor(Math.min((clientWidth - GAP) / 2, clientHeight - 2 * GAP)));
    const pieces = await this.tilesOf(view);
    if (turn !== this.#turn || !pieces.length) return false;
    this.#view = view;
    for (const { element } of this.both) element.style.width = `${this.size}px`;
    const print = this.#context(this.print.picture, view);
    const reading = this.#context(this.reading.picture, view);
    drawTiles(print.context, pieces, view.corner, print.scale);
    reading.context.drawImage(this.print.picture, 0, 0);
    Object.assign(reading.context, { fillStyle: "#ffffff70" }).fillRect(
      0,
      0,
      ...Array(2).fill(this.print.picture.width),
    );
    for (const { toScan } of [print, reading]) toScan();
    const box = [...view.corner, ...view.corner.map((part) => part + view.width)];
    const shown = { scan: true, grid: true, [layer]: true, focus: layer, tinted: true, doubts: true };
    shown.lines = layer === "routes" && state.shown.lines;
    paintReading(reading.context, reading.scale / devicePixelRatio, state.board.hexesIn(view.sheet, box), shown);
    for (const { context } of [print, reading]) dimAround(context, view);
    this.outline([]);
    return true;
  }
}

/** The hexes are taken a little larger, so that a barrier on the outermost sides is whole. */
function dimAround(context, { hexes, corner, width }) {
  const size = context.canvas.width;
  const veil = new OffscreenCanvas(size, size).getContext("2d");
  Object.assign(veil, { fillStyle: "#1d212766" }).fillRect(0, 0, size, size);
  veil.setTransform(context.getTransform());
  for (const hex of hexes)
    trace(
      veil,
      hex.corners.map((point) => between(hex.center, point, 1.25)),
    );
  Object.assign(veil, { globalCompositeOperation: "destination-out", fillStyle: "#000" }).fill();
  context.drawImage(veil.canvas, ...corner, width, width);
}
