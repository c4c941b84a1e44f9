// Faults and warnings, each of which leads to its place or its line.

import { ask } from "../dialogs.js";
import { button, byId, capitalized, el, fill, toast } from "../dom.js";
import { lookAt } from "../map/viewer.js";
import { goTo, setScreen, setTool } from "../navigation.js";
import { recordAt } from "../reading.js";
import { act, attempt, reasons } from "../server.js";
import { state, update } from "../state.js";
import { editFiles } from "./files.js";

const MAX_LISTED = 200;
const SEVERITIES = ["error", "warning", "note"];
const QUIET = ["repaired", "placeholder-terrain"];

let current = { key: null, index: -1 };

const keyOf = ({ code, at, message }) => `${code} ${at ?? message}`;

const listed = () =>
  state.view.findings
    .filter((finding) => !QUIET.includes(finding.code))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));

export const mentionedPixel = (message) => /\[(\d+), (\d+)\]/.exec(message)?.slice(1).map(Number);

export function goToMentioned(message) {
  const pixel = state.board && mentionedPixel(message);
  if (!pixel) return false;
  setScreen("map");
  update({ selected: state.board.hexAt(state.sheet, pixel)?.id ?? null });
  lookAt(pixel);
  return true;
}

function visit(index) {
  const finding = listed()[index];
  current = { key: keyOf(finding), index };
  update();
  if (goToMentioned(finding.message) || (finding.at && goTo(finding.at))) return;
  if (finding.editable) editFiles(finding);
  else toast("This finding is about no one place or line.");
}

export function nextFinding(step) {
  const findings = listed();
  if (!findings.length) return toast("There are no findings.");
  const index = findings.findIndex((finding) => keyOf(finding) === current.key);
  // When the current one has been mended, the next has taken its place in the list.
  const next = index >= 0 ? index + step : Math.max(0, current.index) + Math.min(0, step);
  visit((next + findings.length) % findings.length);
}

export function silenceFinding() {
  const finding = listed().find((other) => keyOf(other) === current.key);
  if (finding?.severity !== "warning") return toast("Go to a warning first.");
  async function submit({ reason }) {
    const reply = await attempt("silence", { code: finding.code, at: finding.at, reason });
    return reply.refused && reasons(reply.refused);
  }
  const fields = [{ name: "reason", label: "Why is this no fault?", value: "It is printed so.", required: true }];
  ask("Silence this warning", fields, { text: capitalized(finding.message), verb: "Silence", submit });
}

/** The buttons that do what a finding's message asks for. */
export function mends({ code, file, at, message, clashesWith }) {
  const classes = ["barriers", "routes"].flatMap((layer) =>
    ((state.board && at && recordAt(at)[layer]) || []).map((name) => ({ layer, name })),
  );
  const inPieces = classes.find(({ name }) => message.includes(`${name} \`continuous: false\``));
  const isAboutIds = code.startsWith("anchor") || code.startsWith("number");
  return [
    clashesWith && button(`Let it supersede ${clashesWith}`, () => act("supersede", { file, earlier: clashesWith })),
    inPieces && button(`${inPieces.name} comes in short pieces`, () => act("allow-pieces", inPieces)),
    state.board && isAboutIds && button("Type the printed ids", () => setTool("numbering"), { key: "I" }),
  ];
}

function row(finding, index) {
  const isCurrent = keyOf(finding) === current.key;
  const label = [
    el(finding.severity === "error" ? "b.fault" : "b", {}, `${capitalized(finding.severity)}: `),
    finding.message,
  ];
  const canSilence = finding.severity === "warning";
  return el(
    "li",
    { "aria-current": isCurrent },
    button(label, () => visit(index), { kind: "plain", title: finding.code }),
    isCurrent && el("div.wrap", {}, mends(finding), canSilence && button("No fault", silenceFinding, { key: "⇧X" })),
  );
}

export function renderFindings() {
  const findings = listed();
  const panel = byId("findings");
  const list = panel.querySelector("ul") ?? el("ul");
  const wasCurrent = list.querySelector("[aria-current=true]");
  fill(list, findings.slice(0, MAX_LISTED).map(row));
  const next = findings.length > 0 && button("Next", () => nextFinding(1), { key: ";", kind: "plain" });
  fill(panel, el("div.row", {}, el("h2.grow", {}, `Findings (${findings.length})`), next), list);
  const isCurrent = list.querySelector("[aria-current=true]");
  if (isCurrent !== wasCurrent) isCurrent?.scrollIntoView({ block: "nearest" });
}
