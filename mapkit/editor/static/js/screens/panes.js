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
const MAX_BACKDROPS = 6;
const MIN_SIZE = 200;
const GAP = 10; // as in proofread.css

export class Panes {
  #view = null;
  #stroke = null;
  #turn = 0;
  #outlined = "";
  #backdrops = new Map();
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
    const wanted = `${state.selected} ${places} ${this.size}`;
    if (!this.#view || wanted === this.#outlined) return;
    this.#outlined = wanted;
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

  /** The print of a view, bright and pale. To scale the scan is the slow part, so the next view's is made early. */
  backdrops(view) {
    const pixels = Math.round(this.size * devicePixelRatio);
    if (this.#backdrops.get(view)?.pixels !== pixels)
      this.#backdrops.set(view, { pixels, made: backdrops(view, pixels) });
    if (this.#backdrops.size > MAX_BACKDROPS) this.#backdrops.delete(this.#backdrops.keys().next().value);
    return this.#backdrops.get(view)?.made ?? this.backdrops(view);
  }

  /** Resolves to whether this view is now on show, which it is not if another was asked for meanwhile. */
  async show(view, layer) {
    const turn = ++this.#turn;
    const { clientWidth, clientHeight } = this.element;
    this.size = Math.max(MIN_SIZE, Math.floor(Math.min((clientWidth - GAP) / 2, clientHeight - 2 * GAP)));
    const made = await this.backdrops(view);
    if (!made) this.#backdrops.delete(view);
    if (turn !== this.#turn || !made) return false;
    this.#view = view;
    for (const { element } of this.both) element.style.width = `${this.size}px`;
    const print = this.#context(this.print.picture, view);
    const reading = this.#context(this.reading.picture, view);
    print.context.drawImage(made.bright, 0, 0);
    reading.context.drawImage(made.pale, 0, 0);
    reading.toScan();
    const box = [...view.corner, ...view.corner.map((part) => part + view.width)];
    const shown = { scan: true, grid: true, [layer]: true, focus: layer, tinted: true, doubts: true };
    shown.lines = layer === "routes" && state.shown.lines;
    paintReading(reading.context, reading.scale / devicePixelRatio, state.board.hexesIn(view.sheet, box), shown);
    this.outline([]);
    return true;
  }
}

/** Null without the scan. The view's hexes are taken a little larger, so that a barrier on their rim is whole. */
async function backdrops({ sheet, hexes, corner, width }, pixels) {
  const scale = pixels / width;
  const pieces = await tilesUnder(sheet, corner, width, scale);
  if (!pieces.length) return null;
  const [veil, pale] = [0, 1].map(() => new OffscreenCanvas(pixels, pixels).getContext("2d"));
  const cover = (context, fillStyle) => Object.assign(context, { fillStyle }).fillRect(0, 0, pixels, pixels);
  cover(veil, "#1d212766");
  veil.setTransform(scale, 0, 0, scale, -corner[0] * scale, -corner[1] * scale);
  const enlarged = (hex) => hex.corners.map((point) => between(hex.center, point, 1.25));
  for (const hex of hexes) trace(veil, enlarged(hex));
  Object.assign(veil, { globalCompositeOperation: "destination-out", fillStyle: "#000" }).fill();
  drawTiles(pale, pieces, corner, scale);
  pale.drawImage(veil.canvas, 0, 0);
  const print = pale.canvas.transferToImageBitmap();
  pale.drawImage(print, 0, 0);
  cover(pale, "#ffffff70");
  return { bright: print, pale: pale.canvas.transferToImageBitmap() };
}
