// The keyboard. Every command is in one of the tables here, from which the help is made too.

import { tell } from "./dialogs.js";
import { capitalized, el, kbd, toast } from "./dom.js";
import { describe, startErratum, travel } from "./edits.js";
import { closeArea, dropCorner, startArea } from "./map/area.js";
import { cancelStroke, holdSpace } from "./map/pointer.js";
import { TOOLS } from "./map/tools.js";
import { fit, panBy, zoomBy } from "./map/viewer.js";
import * as go from "./navigation.js";
import { addClass, changeClass } from "./panels/classes.js";
import { nextItem, rewordItem } from "./panels/errata.js";
import { build, editFiles, restore } from "./panels/files.js";
import { nextFinding, silenceFinding } from "./panels/findings.js";
import { SHOWN_KEYS, toggleShown } from "./panels/layers.js";
import { applyNumbering } from "./panels/numbering.js";
import { nextMoved, onlyHere } from "./panels/outcome.js";
import { chooseRegion } from "./panels/regions.js";
import { classesOf } from "./reading.js";
import { allScreens, currentScreen, offeredScreens } from "./screens/index.js";
import { LAYERS, isHexside, onHexsides, state, update } from "./state.js";

const ARROWS = { "←": [-1, 0], "→": [1, 0], "↑": [0, -1], "↓": [0, 1] };
const KEY_NAMES = {
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  " ": "Space",
  "=": "+",
};

function useTool(verb, shift = false) {
  const { selected, tool, layer } = state;
  if (tool === "area") return verb === "apply" ? closeArea() : dropCorner();
  if (!selected) return toast("Select a place first, with the arrow keys.");
  const wantsHexside = tool === "paint" && onHexsides(layer);
  if (tool === "select") return verb === "apply" ? describe() : toast("Choose a class first, to take it away.");
  if (tool !== "outline" && isHexside(selected) !== wantsHexside)
    return toast(`Select a ${wantsHexside ? "hexside" : "hex"} with , or .`);
  return TOOLS[tool][verb]([selected], { track: [], shift });
}

function putDown() {
  if (cancelStroke()) return;
  if (state.screen !== "map") go.setScreen("map");
  else update(state.tool === "select" ? { selected: null } : { tool: "select", brush: null });
}

// Each row is keys, what they do, and the function, which is given the key. A row without one is only for the help.
const ALWAYS = [
  [["Ctrl+Z", "U"], "Undo", () => travel("undo")],
  [["Ctrl+Shift+Z", "Shift+U", "Ctrl+Y"], "Redo", () => travel("redo")],
  [["Ctrl+S"], "Build the map files", () => build()],
  [["Shift+Y"], "Edit the YAML", () => editFiles()],
  [["Shift+Z"], "Go back to what last worked", restore],
  [[";", ":"], "Next or previous finding", (key) => nextFinding(key === ";" ? 1 : -1)],
  [["Shift+X"], "Silence this finding", silenceFinding],
  [["?"], "These keys", showHelp],
];
const GENERAL = [
  [["M"], "The map", () => go.setScreen("map")],
  [["P"], "Misread or misprinted", () => go.setMode(state.mode === "misread" ? "misprint" : "misread")],
  [["Shift+P"], "New errata item", () => (go.setMode("misprint"), startErratum())],
  [["'"], "Next errata item", nextItem],
  [["Shift+W"], "Reword or delete it", () => rewordItem()],
  [["G", "/"], "Find a place", go.askWhere],
  [["Shift+O"], "Keep the last example only here", onlyHere],
  [["Shift+N"], "Next place that it changed", nextMoved],
  [["Esc", "V"], "Put the tool down", putDown],
];
const CLASSES = [
  ...LAYERS.map((layer) => [[layer[0].toUpperCase()], capitalized(layer), () => go.setLayer(layer)]),
  [["1…9"], "A class of the layer"],
  [["0"], "None"],
  [["[", "]"], "Previous or next class", (key) => go.nextClass(key === "]" ? 1 : -1)],
  [["N"], "New class", () => addClass(state.layer)],
  [["C"], "Rename, recolour or delete it", () => changeClass(state.layer, state.brush)],
];
const TOOL_KEYS = [
  [["I"], "Numbering", () => go.setTool("numbering")],
  [["Ctrl+Enter"], "Apply the new ids", applyNumbering],
  [["O"], "Hexes on or off the map", () => go.setTool("outline")],
  [["L"], "Redraw a line", () => go.setTool("line")],
  [["A"], "Region", chooseRegion],
  [["X"], "Draw an area", startArea],
  [["E"], "Name the selected place", () => describe()],
];
const ON_THE_MAP = [
  [Object.keys(ARROWS), "Select a hex", (key) => go.moveSelection(ARROWS[key])],
  [[",", "."], "Go round its sides", (key) => go.turnSelection(key === "." ? 1 : -1)],
  [["Enter", "Shift+Enter"], "Click there", (key) => useTool("apply", key !== "Enter")],
  [["Delete", "Backspace"], "Right-click there", () => useTool("erase")],
  [["Shift+arrows"], "Pan"],
  ...Object.entries(ARROWS).map(([key, way]) => [[`Shift+${key}`], null, () => panBy(way)]),
  [["+", "-"], "Zoom", (key) => zoomBy(key === "+" ? 1 : -1)],
  [["Home"], "The whole map", fit],
  [["PageDown"], "Next sheet of the scan", () => go.showSheet((state.sheet + 1) % (state.map.sheets.length || 1))],
  [["Space"], "Hold to pan by dragging", () => holdSpace(true)],
  [["H"], "Hold to see the bare scan", () => document.body.classList.add("peeking")],
];
const SHOWING = Object.entries(SHOWN_KEYS).map(([name, key]) => [[key], capitalized(name), () => toggleShown(name)]);
function open(screen) {
  if (offeredScreens().includes(screen)) go.setScreen(screen.name);
  else toast(`${screen.title} has nothing to show on this map yet.`);
}

const toScreens = () => allScreens().map((screen) => [[screen.key], screen.title, () => open(screen)]);

export function showHelp() {
  const groups = {
    Classes: CLASSES,
    "On the map": ON_THE_MAP,
    Tools: TOOL_KEYS,
    "Screens and modes": [...toScreens(), ...GENERAL],
    Files: ALWAYS,
    ...Object.fromEntries(allScreens().map(({ title, commands }) => [title, commands])),
    "Show or hide": SHOWING,
  };
  const line = ([keys, label]) =>
    label && el("li", {}, label, el("span.row", {}, (keys.length === 3 ? keys.slice(0, 2) : keys).map(kbd)));
  const sections = Object.entries(groups).map(([title, rows]) =>
    el("section", {}, el("h2", {}, title), el("ul", {}, rows.map(line))),
  );
  tell("Keys", el("div.keys", {}, sections), { wide: true });
}

function keyName(event) {
  // By position, as Shift and some layouts turn a digit into another sign.
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
  const isDigit = digit && (event.code.startsWith("Digit") || event.key === digit);
  const key = isDigit ? digit : (KEY_NAMES[event.key] ?? capitalized(event.key));
  const isSign = /^[!-/:-@[-`{-~]$/.test(key); // Shift may be how it is typed
  return `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.shiftKey && !isSign ? "Shift+" : ""}${key}`;
}

function classCommand(name) {
  const screen = currentScreen();
  const key = screen ? name.replace(/^Shift\+(?=\d)/, "") : name;
  const style = state.board && (screen?.choices?.() ?? classesOf(state.layer)).find((other) => other.key === key);
  if (!style || (screen && !screen.onClass)) return undefined;
  return () => (screen ? screen.onClass(style, key !== name) : go.setBrush(state.layer, style.name));
}

// Noted before a dialog's own handler can close it. The next key is ours, though the closed dialog may keep the focus.
let isForDialog = false;
addEventListener("keydown", () => (isForDialog = Boolean(document.querySelector("dialog[open]"))), true);

addEventListener("keydown", (event) => {
  if (isForDialog || document.querySelector("dialog[open]") || !state.view) return;
  if (event.altKey && /^(Arrow|Key|Digit)/.test(event.code) && /^\w+$/.test(event.key)) return; // the browser's own
  const name = keyName(event);
  const target = event.target.closest("dialog") ?? event.target;
  if (target.matches("button") && ["Enter", "Space"].includes(name)) return;
  if (target.matches("input, select, textarea")) return;
  const own = currentScreen()?.commands ?? ON_THE_MAP;
  const rows = state.board ? [own, ALWAYS, toScreens(), GENERAL, CLASSES, TOOL_KEYS, SHOWING].flat() : ALWAYS;
  const command = classCommand(name) ?? rows.find(([keys, , run]) => run && keys.includes(name))?.[2];
  if (!command) return;
  event.preventDefault();
  if (!(event.repeat && name === "Enter")) command(name); // a key held down must not answer doubts unseen
});

function letGo(event) {
  if (!event.key || event.key === " ") holdSpace(false);
  if (!event.key || event.key.toUpperCase() === "H") document.body.classList.remove("peeking");
}

addEventListener("keyup", letGo);
addEventListener("blur", letGo);
// The second half of a double click would land on the next question.
addEventListener(
  "click",
  (event) => event.detail > 1 && event.target.closest(".screen button, #side button") && event.stopPropagation(),
  true,
);
// A button that was clicked gives the keys back to the map.
addEventListener(
  "mousedown",
  (event) => event.target.closest("button") && !event.target.closest("dialog") && event.preventDefault(),
);
