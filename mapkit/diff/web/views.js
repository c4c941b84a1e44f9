// The two maps, laid out on the scan or on a perfect grid, and the shape of each changed place.

import { Board, between, distance } from "../../render/web/board.js";
import { scan } from "./scan.js";
import { data, own } from "./state.js";

const DRAWN_SPACING = 80;
const SHEETS = [{ name: "shown" }, { name: "absent" }];
const SIDE_MARK_DEPTH = 0.36; // from a hexside towards the centres beside it
const NO_CLASS = { code: "?", color: "#ffffff", ink: "#1d2127", dashes: [] };

export const styleOf = (layer, name) => data.maps.classes[layer].find((style) => style.name === name) ?? NO_CLASS;

/** What `MapPainter` asks of a map. `replaced` has records that stand in for the board's own. */
export function readingOf(board, replaced = {}) {
  const recordAt = (place) =>
    own(replaced, place) ?? own(board.records[place.includes("/") ? "hexsides" : "hexes"], place) ?? {};
  const classesAt = (layer, place) => [recordAt(place)[layer] ?? []].flat();
  return { board, recordAt, classesAt, styleOf, commonestTerrain: () => null };
}

class View {
  #shapes = new Map();

  constructor(onScan) {
    const { shape, axes, before, after } = data.maps;
    const absent = new Set(onScan ? scan.absent : []);
    const spacing = onScan ? scan.spacing : DRAWN_SPACING;
    // The scan is the new map's, and the old one may have been read from another.
    const centerOf = (id, [q, r]) =>
      onScan
        ? (scan.centers[`${q},${r}`] ?? own(after.hexes, id)?.center)
        : [0, 1].map((axis) => spacing * (q * axes[0][axis] + r * axes[1][axis]));
    const present = (records) => Object.entries(records).filter(([, record]) => record);
    const placed = ([id, hex]) => [
      id,
      { ...hex, center: centerOf(id, hex.axial), sheet: SHEETS[+absent.has(id)].name },
    ];
    const board = ({ hexes, hexsides }, earlier) => {
      const records = { hexes: Object.fromEntries(present(hexes).map(placed)), hexsides };
      return new Board({ shape, spacing, sheets: SHEETS }, records, earlier);
    };
    const old = (table) => ({ ...after[table], ...before[table] });
    Object.assign(this, { onScan, spacing, after: board(after) });
    this.before = board({ hexes: old("hexes"), hexsides: old("hexsides") }, this.after);
  }

  /** A place's `kind`, `middle` and `outline`; nothing for one that is on another sheet, or links two spaces. */
  shapeOf(place) {
    if (!this.#shapes.has(place)) this.#shapes.set(place, this.#shape(place));
    return this.#shapes.get(place);
  }

  #locate(place) {
    const spot = this.after.locate(place) ?? this.before.locate(place);
    return spot && (spot.hex.sheet === 0 || spot.hex.around[spot.side]?.sheet === 0) ? spot : undefined;
  }

  #shape(place) {
    let spot = this.#locate(place);
    if (spot && !spot.ends) return { kind: "hex", ...spot };
    if (spot) {
      if (spot.hex.sheet) spot = this.after.locateSide(spot.hex.around[spot.side], (spot.side + 3) % 6);
      const outline = spot.outline.map((point, index) => between(spot.middle, point, index % 2 ? 1 : SIDE_MARK_DEPTH));
      return { kind: "hexside", ...spot, across: [spot.outline[0], spot.outline[2]], outline, surround: spot.outline };
    }
    const ends = place.split("/").flatMap((id) => this.#locate(id)?.middle ?? []);
    if (!place.includes("/") || !ends.length) return undefined;
    const from = ends.slice(0, 2);
    const to = ends.length > 2 ? ends.slice(2) : from.map((part) => part + 0.4 * this.spacing);
    const aside = (0.1 * this.spacing) / distance(from, to);
    const [dx, dy] = [(to[1] - from[1]) * aside, (from[0] - to[0]) * aside];
    const [x, y] = between(from, to);
    const outline = [from, [x + dx, y + dy], to, [x - dx, y - dy]];
    return { kind: "link", middle: [x, y], across: [from, to], outline };
  }

  /** Left, top, right and bottom of some places with `margin` hexes around them, or else of the whole map. */
  boxOf(places = [], margin = 0) {
    const points = places.flatMap((place) => this.shapeOf(place)?.outline ?? []);
    if (!points.length) return this.onScan ? [0, 0, ...scan.size] : this.after.bounds(0).flat();
    const extreme = (pick, sign) =>
      points.reduce((a, b) => [pick(a[0], b[0]), pick(a[1], b[1])]).map((part) => part + sign * margin * this.spacing);
    return [...extreme(Math.min, -1), ...extreme(Math.max, 1)];
  }
}

const views = new Map();

export function viewOf(wantsScan) {
  const onScan = Boolean(wantsScan && scan);
  if (!views.has(onScan)) views.set(onScan, new View(onScan));
  return views.get(onScan);
}

/** The scan if it has the place, else the perfect grid. */
export const viewWith = (place) => (viewOf(true).shapeOf(place) ? viewOf(true) : viewOf(false));
