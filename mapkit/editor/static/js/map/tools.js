// What each tool takes a click or a drag to mean. `targets` gives places, `apply` and `erase` act on them.

import { ask, choose } from "../dialogs.js";
import { el, toast } from "../dom.js";
import { edit, erase, paint } from "../edits.js";
import { setBrush } from "../navigation.js";
import { createClass } from "../panels/classes.js";
import { classesOf, tally } from "../reading.js";
import { act } from "../server.js";
import { addCorner, areaHint, dropCorner } from "./area.js";
import { forgetAnchor, typeId } from "../panels/numbering.js";
import { chooseRegion } from "../panels/regions.js";
import { NONE, onHexsides, state, update } from "../state.js";
import { between, distance, nearest } from "../../shared/board.js";
import { hexesAlong, hexsidesAcross, hexsidesAlong, runsThroughHexes, stays } from "./tracks.js";

const NEAR_A_SIDE = 0.17; // spacings from its middle

const hexes = (track) => hexesAlong(state.board, state.sheet, track);
const firstHex = (track) => hexes([track[0]]);

export function paintTargets(track) {
  const { board, sheet, layer } = state;
  if (!onHexsides(layer)) return hexes(track);
  const drawn = track.length > 1 ? (layer === "routes" ? hexsidesAcross : hexsidesAlong)(board, sheet, track) : [];
  return drawn.length ? drawn : [board.hexsideAt(sheet, track[0])].filter(Boolean);
}

async function applyBrush(places, { track, shift }) {
  const { layer, brush } = state;
  if (layer !== "barriers" || brush === NONE || !track.length || !runsThroughHexes(state.board, state.sheet, track))
    return paint(places, shift);
  const text = "A barrier lies along the sides of hexes. A line through their middles belongs in Routes, like a road.";
  const chosen = await choose("This line runs through hexes", el("p", {}, text), [
    { label: `Make ${brush} a route`, key: "R", layer: "routes" },
    { label: "A feature of these hexes", key: "F", layer: "features" },
    { label: "It is a barrier", key: "B", layer },
  ]);
  if (!chosen) return toast("Nothing was changed.");
  if (chosen.layer !== layer) {
    const isKnown = classesOf(chosen.layer).some(({ name }) => name === brush);
    const isUnused = state.mode === "misread" && !tally(layer).places.has(brush);
    if (!isKnown && (await createClass(chosen.layer, brush))) return;
    setBrush(chosen.layer, brush);
    if (isUnused) act("remove-class", { layer, name: brush });
  }
  return paint(paintTargets(track), shift);
}

function selectTargets([point]) {
  const hexside = state.board.hexsideAt(state.sheet, point);
  const isNear = hexside && distance(state.board.locate(hexside).middle, point) < NEAR_A_SIDE * state.board.spacing;
  return isNear ? [hexside] : firstHex([point]);
}

function lineTargets(track) {
  const inHexes = stays(state.board, state.sheet, track).filter(({ hex }) => hex);
  return inHexes.length ? [nearest(inHexes, ({ length }) => -length).hex.id] : [];
}

async function askForLine(place) {
  const { directions, moves } = state.board.shape;
  const options = [...directions.map((name, side) => [String(side), `the ${name} side`]), ["middle", "the middle"]];
  const fields = [
    { name: "from", label: "From", options, value: "0" },
    { name: "to", label: "To", options, value: "3" },
  ];
  const ends = await ask(`Draw ${state.brush} in ${place}`, fields, { verb: "Draw" });
  const point = (end) => (end === "middle" ? [0, 0] : between([0, 0], moves[end]));
  return ends && [point(ends.from), [0, 0], point(ends.to)];
}

async function drawLine([place], { track, shift }) {
  const hex = state.board.hexes.get(place);
  if (!hex) return;
  const points = track.length > 1 ? track.map((point) => state.board.toHexUnits(hex, point)) : await askForLine(place);
  if (points) edit("draw", { place, route: state.brush, track: points, keep: shift });
}

/** The cells beyond the rim that a track passes, each as the rim hexside that it lies across. */
function cellsBeyond(track) {
  const { board, sheet } = state;
  const cells = new Map();
  for (const point of track.filter((other) => !board.hexAt(sheet, other, 0.5))) {
    const hex = board.hexAt(sheet, point, 1.5);
    const side = hex && board.sideNearest(hex, point);
    if (hex && !hex.around[side])
      cells.set(String(hex.axial.map((part, i) => part + board.shape.steps[side][i])), hex.sides[side]);
  }
  return [...cells.values()];
}

/** Any cell of the scan can be taken on; errata and a base map can only add one next to the rim. */
function offMapPixels(track) {
  const name = state.map.sheets[state.sheet]?.name ?? null;
  const cells = state.mode === "misread" ? state.map.offMap.filter((cell) => (cell[2] ?? null) === name) : [];
  return cells.filter((cell) => track.some((point) => distance(cell, point) < state.board.spacing / 2));
}

function outlineTargets(track) {
  return firstHex(track).length ? hexes(track) : [];
}

function changeOutline(places, { track }) {
  if (places.length && state.board.hexes.has(places[0])) return edit("take-off", { places });
  // From the keyboard, a hexside on the rim stands for the cell across it.
  const points = places.length ? [state.board.locate(places[0]).outline[2]] : track;
  const [pixels, beyond] = [offMapPixels(points), cellsBeyond(points)];
  const fromScan = state.mode === "misread" && state.map.sheets.length;
  if (!(fromScan ? pixels : beyond).length) return toast("There is no cell here to take onto the map.");
  return edit("take-on", { pixels, beyond });
}

async function fillRegion(places, { track, shift }) {
  if (!state.region && !(await chooseRegion())) return;
  const { name, stop } = state.region;
  if (track.length > 1 || shift) edit("paint-region", { name, places, inside: true });
  else edit("flood", { name, start: places[0], stop });
}

function paintHint() {
  const { layer, brush, mode } = state;
  const drag =
    { barriers: "along hexsides, corner to corner", routes: "along the route, hex to hex" }[layer] ?? "over hexes";
  const what = brush === NONE ? `no ${layer}` : brush;
  const erasing = mode === "misread" ? "forgets an example" : "takes it away";
  return `Click or drag ${drag} to mark ${what}${layer === "terrain" || brush === NONE ? "" : "; with Shift, it alone"}. Right-click ${erasing}. Space+drag pans.`;
}

export const TOOLS = {
  select: {
    pans: true,
    targets: selectTargets,
    apply: ([place]) => update({ selected: place }),
    hint: () => "Click a hex or a hexside to see it. Drag to pan, scroll to zoom, and hold H to see the bare scan.",
  },
  paint: {
    targets: paintTargets,
    apply: applyBrush,
    erase: (places) => erase(places),
    hint: paintHint,
  },
  line: {
    targets: lineTargets,
    apply: drawLine,
    erase: ([place]) => edit("draw", { place, route: state.brush, track: [] }),
    hint: () => `Drag through a hex to redraw its ${state.brush}; with Shift the line is added. Right-click erases.`,
  },
  region: {
    targets: hexes,
    apply: fillRegion,
    erase: (places) => state.region && edit("paint-region", { name: state.region.name, places, inside: false }),
    hint: () =>
      "Click to flood from a hex. Drag or Shift+click to add hexes, X draws an area, and right-click takes them out.",
  },
  outline: {
    worksOffMap: true,
    targets: outlineTargets,
    apply: changeOutline,
    erase: () => toast("A click takes a hex off the map, or back onto it."),
    hint: () => "Click or drag over hexes to take them off the map, or over cells outside it to take them on.",
  },
  area: {
    pans: true,
    worksOffMap: true,
    targets: () => [],
    apply: (_, { track }) => addCorner(track[0]),
    erase: () => dropCorner(),
    hint: () => areaHint(),
  },
  numbering: {
    pans: true,
    targets: firstHex,
    apply: ([place]) => typeId(place),
    erase: ([place]) => forgetAnchor(place),
    hint: () => "Click a hex and type the id that is printed in it. Three or four, far apart, are enough.",
  },
};
