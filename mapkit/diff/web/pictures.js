// The small pictures of a change, the picture of the whole map for paper, and the key.

import { el, swatch } from "../../render/web/dom.js";
import { MapPainter, spotlight } from "../../render/web/painter.js";
import { ChangePainter, MARK_STYLES } from "./drawing.js";
import { hasAfterScan, scan } from "./scan.js";
import { STATUS_NAMES, data, entries, own } from "./state.js";
import { readingOf, viewOf, viewWith } from "./views.js";

const CROP_SPANS = { hex: 2.7, hexside: 2.1, link: 2.7 }; // hexes across
const MAX_LABELS = 4;
const CAPTIONS = { scan: "Scan", before: "Before", after: "After" };

/** A labelled canvas that shows `box`, `width` CSS pixels wide. `paint` is given its context and its scale. */
function figure(kind, label, box, width, density, paint) {
  const [left, top, right, bottom] = box;
  const fine = (width * density) / (right - left);
  const size = { width: Math.round(width * density), height: Math.round((bottom - top) * fine) };
  const canvas = el("canvas", { ...size, role: "img", "aria-label": `${CAPTIONS[kind]}: ${label}` });
  const context = canvas.getContext("2d");
  context.setTransform(fine, 0, 0, fine, -left * fine, -top * fine);
  paint(context, fine / density);
  return el(`figure.${kind}`, {}, canvas, el("figcaption", {}, CAPTIONS[kind]));
}

/** The steps by which an entry's place changed, each with `cause`, `changes` and the records `before` and `after`. */
export function stepsOf(entry) {
  const steps = entry.isPlace && own(data.steps, entry.name);
  if (!steps) return [{ cause: entry.cause, changes: entry.changes }];
  let record = readingOf(viewWith(entry.name).before).recordAt(entry.name);
  return steps.map(({ cause, changes }) => {
    const before = record;
    for (const { field, after } of changes)
      record = field === "hex" ? (after ?? {}) : { ...record, [field]: after ?? undefined };
    return { cause: data.causes[cause], changes, before, after: record };
  });
}

/** `kinds` are some of scan, before and after. */
export function stepPictures(place, step, kinds, width, density = devicePixelRatio) {
  const view = viewWith(place);
  const shape = view.shapeOf(place);
  if (!shape) return null;
  const [left, top, right, bottom] = view.boxOf([place], 0.3);
  const reach = Math.max(CROP_SPANS[shape.kind] * view.spacing, right - left, bottom - top) / 2;
  const [x, y] = shape.middle;
  const box = [x - reach, y - reach, x + reach, y + reach];
  const changes = (own(data.steps, place) ?? [step]).flatMap((other) => other.changes);
  const layers = changes.map(({ layer }) => (layer === "hexes" ? "terrain" : layer));
  const framed = { ...shape, outline: shape.surround ?? shape.outline };
  const picture = (kind) =>
    figure(kind, place, box, width, density, (context, scale) => {
      const side = kind === "after" ? "after" : "before";
      const painter = new ChangePainter(context, scale, box, view, side, step[side] && { [place]: step[side] });
      painter.scan();
      // A scan with the changes painted in shows the last step better than any drawing.
      const isPainted = hasAfterScan && view.onScan && !step.before;
      if (kind !== "scan" && !isPainted) {
        painter.layers(layers);
        painter.changes([{ entry: { name: place, changes: step.changes }, shape }]);
      }
      spotlight(context, framed, [x - reach, y - reach, 2 * reach, 2 * reach], 1 / scale);
      if (kind !== "scan") painter.labels(step.changes, [x, y + reach], width, MAX_LABELS);
    });
  return el("div.pictures", {}, kinds.filter((kind) => kind !== "scan" || view.onScan).map(picture));
}

export function overview(listed, width, density) {
  const view = viewOf(true);
  const box = view.boxOf();
  const tallest = (1.5 * width * (box[2] - box[0])) / (box[3] - box[1]);
  return figure(
    scan && !hasAfterScan ? "scan" : "after",
    "the map",
    box,
    Math.min(width, tallest),
    density,
    (context, scale) => {
      const painter = new ChangePainter(context, scale, box, view, "after");
      painter.scan();
      if (!view.onScan) painter.layers();
      painter.marks(painter.inView(listed));
    },
  );
}

function lineSample(style) {
  const canvas = el("canvas", { width: 88, height: 28 });
  const painter = new MapPainter(canvas.getContext("2d"), 0.5, [], { board: { spacing: 1 } }, {});
  painter.cased([[2, 86].map((x) => [x, 14])], style, 3.5);
  return canvas;
}

export function key() {
  const row = (title, samples) => samples.length > 0 && el("p.key", {}, el("b", {}, title), samples);
  const statuses = Object.keys(MARK_STYLES).filter((status) =>
    entries.some(({ isPlace, cause }) => isPlace && cause.status === status),
  );
  const sample = (layer, style) => (["terrain", "features"].includes(layer) ? swatch(style) : lineSample(style));
  return [
    row(
      "marks",
      statuses.map((status) => el("span", {}, lineSample(MARK_STYLES[status]), STATUS_NAMES[status].toLowerCase())),
    ),
    Object.entries(data.maps.classes).map(([layer, styles]) =>
      row(
        layer,
        styles.map((style) => el("span", {}, sample(layer, style), style.title)),
      ),
    ),
  ];
}
