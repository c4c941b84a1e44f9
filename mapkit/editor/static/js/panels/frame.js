// The bars above and below the map.

import { button, byId, capitalized, counted, el, fill } from "../dom.js";
import { startErratum, travel } from "../edits.js";
import { showHelp } from "../keys.js";
import { TOOLS } from "../map/tools.js";
import { askWhere, setMode, setScreen } from "../navigation.js";
import { classesOf } from "../reading.js";
import { currentScreen, offeredScreens } from "../screens/index.js";
import { mends } from "./findings.js";
import { state } from "../state.js";
import { build, editFiles, restore } from "./files.js";

export function renderFrame() {
  const { status, board } = state;
  const title = state.map?.id ?? status.recipe;
  document.title = `${title} – mapkit`;
  const screen = (name, label, key) =>
    button(label, () => setScreen(name), { key, kind: "plain", pressed: state.screen === name, disabled: !board });
  const mode = (name, label, gloss, title) =>
    button(el("span.glossed", {}, label, el("small", {}, gloss)), () => setMode(name), {
      pressed: state.mode === name,
      title,
      key: state.mode !== name && "P",
      disabled: !board,
    });
  const step = (way, key) =>
    button(capitalized(way), () => travel(way), { key, kind: "plain", disabled: !status[way], title: status[way] });
  fill(
    byId("header"),
    el("h1", { title: status.recipe }, title),
    el(
      "div.row",
      {},
      screen("map", "Map", "M"),
      offeredScreens().map(({ name, label, key }) => screen(name, label(), key)),
    ),
    el(
      "div.row",
      { role: "group", "aria-label": "Mode" },
      mode(
        "misread",
        "Misread",
        "mapkit got it wrong",
        "The scan is right and mapkit is wrong: write examples into the recipe",
      ),
      mode("misprint", "Misprinted", "the paper is wrong", "The printed map is wrong: write errata"),
    ),
    el("span.grow"),
    el("div.row", {}, step("undo", "U"), step("redo", "⇧U")),
    el(
      "div.row",
      {},
      button("Find", askWhere, { key: "G", kind: "plain", disabled: !board }),
      button("YAML", () => editFiles(), { key: "⇧Y", kind: "plain" }),
      button("Keys", showHelp, { key: "?", kind: "plain" }),
    ),
    button("Build", () => build(), { key: "Ctrl+S", kind: "primary", disabled: !board }),
  );
  fill(
    byId("banner"),
    state.offline ? stopped() : fault(),
    status.readOnly && readOnly(),
    state.mode === "misprint" && erratum(),
  );
  fill(byId("hint"), board && hint());
  fill(byId("status"), progress());
}

const stopped = () =>
  el(
    "div.broken",
    { role: "alert" },
    "The editor has stopped. All that you did is saved; run mapkit edit again to go on.",
  );

const readOnly = () =>
  el(
    "div.broken",
    {},
    `The folder of ${state.status.recipe} is read-only, so you can look but not change. ` +
      "Make it writable, and this page follows; or copy it, and edit the copy.",
  );

function fault() {
  const errors = state.view?.findings.filter((finding) => finding.severity === "error") ?? [];
  if (!errors.length) return null;
  const [{ name, file, line, message, editable }] = errors;
  const more = errors.length > 1 && ` (and ${counted(errors.length - 1, "more fault")})`;
  return el(
    "div.broken",
    { role: "alert" },
    el("span.grow", {}, el("b", {}, editable ? `${name}, line ${line}: ` : `${name || "Error"}: `), message, more),
    mends(errors[0]),
    state.status.hasRecipe && button("Mend the YAML", () => editFiles({ file, line }), { key: "⇧Y" }),
    state.status.canRestore && button("Go back to what last worked", restore, { key: "⇧Z" }),
  );
}

function erratum() {
  const why = state.erratum?.why;
  return el(
    "div.erratum",
    {},
    el(
      "span.grow.clip",
      {},
      el("b", {}, "Misprinted: "),
      why
        ? `corrections go into the errata item “${why}”`
        : "correct a place, and you will be asked for the reason. The recipe’s examples stay as they are.",
    ),
    why && button("New item", startErratum, { key: "⇧P" }),
  );
}

function hint() {
  if (currentScreen()) return currentScreen().hint();
  if (state.tool === "select" && !classesOf(state.layer).length)
    return `Press N to name a class of ${state.layer}, then click about five examples of it.`;
  return TOOLS[state.tool].hint();
}

function progress() {
  const { status, view, unsaved, offline } = state;
  if (offline) return "Stopped";
  if (unsaved) return `${capitalized(status.stage || "saving")}…`;
  if (status.edition !== view?.edition) return `${view ? "Saved. " : ""}${capitalized(status.stage || "reading")}…`;
  return "Saved and up to date";
}
