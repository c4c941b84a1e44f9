// The map cut into views for proofreading: bands from top to bottom, each walked back from where the last one ended.

import { grouped } from "../../shared/painter.js";
import { isChecked } from "../reading.js";
import { onHexsides, state } from "../state.js";

const MAX_SPAN = 7.6; // spacings between the outermost centres of a view, which then has about 70 hexes
const MARGIN = 1; // spacings around them, to show where a line goes on

/** The fewest runs of about equal length along an axis, of which none is longer than `span`. */
function runs(hexes, axis, span) {
  const sorted = hexes.toSorted((a, b) => a.center[axis] - b.center[axis]);
  const cut = (length) =>
    sorted.reduce((found, hex) => {
      if (found.length && hex.center[axis] - found.at(-1)[0].center[axis] <= length) found.at(-1).push(hex);
      else found.push([hex]);
      return found;
    }, []);
  let best = cut(span);
  for (let share = 0.95; share > 0.5; share -= 0.05) {
    const shorter = cut(span * share);
    if (shorter.length > best.length) break;
    best = shorter;
  }
  return best;
}

function viewOf(hexes, spacing) {
  const range = (axis) => [Math.min, Math.max].map((pick) => pick(...hexes.map((hex) => hex.center[axis])));
  const [[left, right], [top, bottom]] = [range(0), range(1)];
  const width = Math.max(right - left, bottom - top, (MAX_SPAN * spacing) / 2) + 2 * MARGIN * spacing;
  return { sheet: hexes[0].sheet, hexes, width, corner: [(left + right - width) / 2, (top + bottom - width) / 2] };
}

const cut = new WeakMap();

/** Each has its `sheet`, its `hexes`, and the square of the scan that shows them: a `corner` and a `width`. */
export function views() {
  const { hexes, spacing } = state.board;
  if (!cut.has(hexes)) {
    const sheets = [...grouped([...hexes.values()].map((hex) => [hex.sheet, hex]))].sort((a, b) => a[0] - b[0]);
    const bands = sheets.flatMap(([, own]) => runs(own, 1, MAX_SPAN * spacing));
    const walk = bands.flatMap((band, index) => {
      const row = runs(band, 0, MAX_SPAN * spacing);
      return index % 2 ? row.reverse() : row;
    });
    cut.set(
      hexes,
      walk.map((own) => viewOf(own, spacing)),
    );
  }
  return cut.get(hexes);
}

export function placesIn(view, layer) {
  if (!onHexsides(layer)) return view.hexes.map(({ id }) => id);
  return (view.sides ??= [...new Set(view.hexes.flatMap(({ sides }) => sides))]);
}

export const isDone = (view, layer) => placesIn(view, layer).every((place) => isChecked(layer, place));
