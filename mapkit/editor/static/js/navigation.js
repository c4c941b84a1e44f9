// Moving about: between modes, screens, tools and places.

import { ask } from "./dialogs.js";
import { toast } from "./dom.js";
import { Board, distance, nearest } from "../shared/board.js";
import { fit, keepInView, lookAt, viewpoint } from "./map/viewer.js";
import { classesOf, recordAt } from "./reading.js";
import { NONE, state, update } from "./state.js";

/** Lays out the map of this mode: the printed one for misreadings, and the corrected one for misprints. */
export function layOut() {
  const { map, mode } = state;
  const records = map && ((mode === "misprint" && map.corrected) || map.printed);
  const board = records === state.board?.records ? state.board : map && new Board(map, records, state.board);
  update({ board, selected: state.selected && board?.has(state.selected) ? state.selected : null });
}

export function setMode(mode) {
  const leaves = mode === "misprint" && state.tool === "numbering";
  update({ mode, ...(mode === "misprint" && { screen: "map" }), ...(leaves && { tool: "select" }) });
  layOut();
  checkBrush();
}

/** Puts down a brush whose class is gone. */
export function checkBrush() {
  if (state.brush === null || (state.map && classesOf(state.layer).some(({ name }) => name === state.brush))) return;
  update({ brush: null, tool: ["paint", "line"].includes(state.tool) ? "select" : state.tool });
}

export function setScreen(screen) {
  if (screen !== "map") setMode("misread");
  update({ screen });
}

export function setBrush(layer, brush) {
  const keepsDrawing = state.tool === "line" && layer === "routes" && brush !== NONE;
  const tool = brush === null ? "select" : keepsDrawing ? "line" : "paint";
  update({ layer, brush, tool, screen: state.screen === "doubts" ? "map" : state.screen });
}

export const setLayer = (layer) =>
  setBrush(layer, layer === state.layer && state.brush ? state.brush : (classesOf(layer)[0]?.name ?? null));

export function nextClass(step) {
  const names = classesOf(state.layer).map(({ name }) => name);
  if (names.length) setBrush(state.layer, names.at((names.indexOf(state.brush) + step) % names.length));
}

export function setTool(tool) {
  if (tool === "numbering") {
    if (!state.map.sheets.length) return toast("The ids come from the base map.");
    setMode("misread");
  }
  if (tool === "line") {
    if (!classesOf("routes").length) return toast("Name a route first: a line is the course of a route.");
    if (state.layer !== "routes" || [null, NONE].includes(state.brush)) setBrush("routes", classesOf("routes")[0].name);
  }
  update({ tool, screen: "map" });
}

export function showSheet(sheet) {
  update({ sheet, selected: null });
  fit();
}

export function goTo(place) {
  const spot = state.board?.locate(place);
  if (!spot) return false;
  update({ screen: "map", sheet: spot.hex.sheet, selected: place });
  lookAt(spot.middle);
  return true;
}

export function askWhere() {
  const named = (text) =>
    [...state.board.hexes.keys()].find((id) => recordAt(id).name?.toLowerCase().startsWith(text.toLowerCase()));
  const submit = ({ place }) =>
    !goTo(state.board.find(place) ?? named(place) ?? "") && `There is no place ${place} on this map.`;
  ask("Go to", [{ name: "place", label: "A hex, a hexside such as 0101/S, or a name", required: true }], {
    verb: "Go",
    submit,
  });
}

/** Moves the selection a hex across the screen; with none, it starts in the middle. */
export function moveSelection([dx, dy]) {
  const { board } = state;
  const from = state.selected && board.locate(state.selected).hex;
  const onSheet = (hex) => hex?.sheet === state.sheet;
  let hex;
  if (onSheet(from)) {
    // Where no neighbour lies straight ahead, alternate between the two, so as not to drift.
    const lean = (from.axial[dx ? 0 : 1] % 2 ? -0.1 : 0.1) * board.spacing;
    const goal = [
      from.center[0] + dx * board.spacing + (dx ? 0 : lean),
      from.center[1] + dy * board.spacing + (dy ? 0 : lean),
    ];
    hex = nearest([from, ...from.around.filter(onSheet)], (other) => distance(other.center, goal));
  } else {
    const { center } = viewpoint();
    hex = nearest([...board.hexes.values()].filter(onSheet), (other) => distance(other.center, center));
  }
  if (!hex) return;
  update({ selected: hex.id });
  keepInView(hex.center);
}

let turned = null; // the hex whose sides are being gone round

/** Selects each side of the selected hex in turn, and then the hex again. */
export function turnSelection(step) {
  if (!state.selected) return moveSelection([0, 0]);
  let hex = state.board.hexes.get(turned);
  if (!hex?.sides.includes(state.selected)) hex = state.board.locate(state.selected).hex;
  turned = hex.id;
  const round = [hex.id, ...hex.sides];
  update({ selected: round.at((round.indexOf(state.selected) + step) % round.length) });
}
