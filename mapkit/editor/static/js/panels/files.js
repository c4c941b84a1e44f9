// The files as a whole: their text, and building the map from them.

import { ask, show, tell } from "../dialogs.js";
import { button, capitalized, counted, el, fill, toast } from "../dom.js";
import { act, attempt, get, reasons } from "../server.js";
import { state } from "../state.js";

const LINE_HEIGHT = 18; // as in editor.css
const LINES_ABOVE = 8;

export const restore = () => act("restore");

function whereTheFilesAre({ paths: [printed, corrected], findings }) {
  const warnings = findings.filter((finding) => finding.severity === "warning").length;
  const proposed = state.map?.proposals.filter(({ places }) => places.length).length;
  const unnamed = state.map?.classes.terrain.filter(({ origin }) => origin === "groups").map(({ name }) => name) ?? [];
  return [
    el("p", {}, el("b", {}, "Give this file to your engine."), " It has the errata applied."),
    el("p", {}, el("code", {}, corrected)),
    el("p.faint", {}, "This one is the map as printed, to compare with and to speed up the next build."),
    el("p", {}, el("code", {}, printed)),
    proposed > 0 &&
      el("p.fault", {}, `The files have ${counted(proposed, "class", "classes")} that you have not checked, under First look.`),
    unnamed.length > 0 &&
      el(
        "p.fault",
        {},
        `The terrain has no names yet: the files call it ${unnamed.join(", ")}. Press T, then N, to name it.`,
      ),
    !state.map?.finished &&
      state.map?.sheets.length > 0 &&
      el("p", {}, "The map is not finished: the bar at the top says what is left."),
    warnings > 0 && el("p.fault", {}, `${counted(warnings, "warning")} to look at, under Findings.`),
  ];
}

export async function build(fresh = false) {
  const reply = await attempt("build", { fresh });
  if (reply.refused) {
    const text = el("p", {}, capitalized(reasons(reply.refused)));
    if (fresh || !reasons(reply.refused).includes("--fresh")) return tell("The map was not built", text);
    const warning = el("p.faint", {}, "To build afresh replaces the map files that are there.");
    if (await ask("The map was not built", [], { text: [text, warning], verb: "Build afresh" })) build(true);
    return;
  }
  tell("The map is built", whereTheFilesAre(reply));
}

function selectLine(area, line) {
  const lines = area.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  area.scrollTop = (line - LINES_ABOVE) * LINE_HEIGHT;
}

/** Opens at a finding's line; by default at the first fault. */
export async function editFiles(finding = state.view?.findings.find(({ severity }) => severity === "error")) {
  const files = await get("files").catch(() => []);
  if (!files.length || !state.status.hasRecipe) return toast("There is no recipe to edit.");
  const areas = files.map(({ name, text }) =>
    Object.assign(el("textarea", { "aria-label": name, spellcheck: "false" }), { value: text }),
  );
  const edited = () => files.filter((file, index) => areas[index].value !== file.text);
  const [tabs, complaint] = [el("div.wrap"), el("p.fault", { role: "alert" }, finding?.message)];
  function open(chosen) {
    areas.forEach((area, index) => (area.hidden = index !== chosen));
    fill(
      tabs,
      files.map(({ name }, index) => button(name, () => open(index), { pressed: index === chosen })),
    );
    areas[chosen].focus();
  }
  async function save() {
    for (const entry of edited()) {
      const text = areas[files.indexOf(entry)].value;
      const reply = await attempt("write", { file: entry.file, fingerprint: entry.fingerprint, text });
      if (reply.refused)
        return fill(complaint, `${reasons(reply.refused)}. Copy what you typed before you close this.`);
      entry.text = text;
    }
    dialog.close();
  }
  const buttons = [button("Cancel", () => dialog.close()), button("Save", save, { key: "Ctrl+S", kind: "primary" })];
  const { dialog } = show("The YAML", [tabs, areas, complaint, el("div.buttons", {}, buttons)], { wide: true });
  dialog.addEventListener("keydown", (event) => {
    const saves = (event.ctrlKey || event.metaKey) && event.key === "s";
    const wouldLoseText = event.key === "Escape" && edited().length;
    if (saves || wouldLoseText) event.preventDefault();
    if (saves) save();
    if (wouldLoseText) fill(complaint, "Save what you typed, or choose Cancel to drop it.");
  });
  const index = files.findIndex(({ file }) => file === finding?.file);
  open(Math.max(0, index));
  if (index >= 0) selectLine(areas[index], finding.line);
  else areas[0].setSelectionRange(0, 0);
}
