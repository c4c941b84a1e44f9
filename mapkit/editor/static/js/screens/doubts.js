// The doubts, one at a time. The one on show stays until it is answered, whatever is learnt meanwhile.

import { button, counted, el, fill, percent, swatch, toast } from "../dom.js";
import { edit } from "../edits.js";
import { crop } from "../map/crops.js";
import { goTo, setScreen } from "../navigation.js";
import { asClasses, chanceAt, isChecked, spelled } from "../reading.js";
import { act } from "../server.js";
import { LAYERS, NONE, isHexside, state, update } from "../state.js";
import { DOUBT_KINDS, openDoubts } from "./doubt_kinds.js";

const [CROP_SIZE, CLOSE_SPAN, WIDE_SPAN] = [480, 2.2, 6];
const ROUND = 7;

let current = null; // {layer, at, names, chance}, where `names` is the answer that Enter gives
let round = [];
const skipped = new Set();
const answered = []; // each with its doubt, its reply to come, and the action that takes it back

const keyOf = ({ layer, at }) => `${layer} ${at}`;
const kindOf = ({ layer }) => DOUBT_KINDS[layer];
const isOfClasses = ({ layer }) => LAYERS.includes(layer);
const waiting = () => openDoubts().filter((doubt) => !skipped.has(keyOf(doubt)));

/** Doubts come in small rounds, each sorted by layer, so that the keys keep their meaning for a while. */
function choose() {
  round = round.filter((doubt) => kindOf(doubt).isOpen(doubt));
  if (!round.length) {
    const first = waiting().slice(0, ROUND);
    const layers = first.map(({ layer }) => layer);
    round = first.sort((a, b) => layers.indexOf(a.layer) - layers.indexOf(b.layer));
  }
  const doubt = round.shift();
  return (
    doubt && {
      ...doubt,
      names: kindOf(doubt).guess(doubt),
      chance: isOfClasses(doubt) ? chanceAt(doubt.layer, doubt.at) : null,
    }
  );
}

function leave() {
  const left = current;
  current = null;
  update();
  return left;
}

async function keep(doubt, saving, takeBack) {
  const entry = { doubt, saving, takeBack };
  answered.push(entry);
  if (!(await saving) && answered.includes(entry)) answered.splice(answered.indexOf(entry), 1);
}

function answer(names = current?.names) {
  if (!current) return toast("There is no doubt to answer.");
  const doubt = leave();
  keep(doubt, kindOf(doubt).answer(doubt, names), () => kindOf(doubt).takeBack(doubt, names));
}

function answerWith(style, adds) {
  if (!current) return toast("There is no doubt to answer.");
  if (!adds || !kindOf(current).several || style.name === NONE) return answer(asClasses(style.name));
  const others = current.names.filter((name) => name !== style.name);
  current = {
    ...current,
    chance: null,
    names: others.length < current.names.length ? others : [...others, style.name],
  };
  update();
}

function skip() {
  if (current) skipped.add(keyOf(leave()));
}

/** Takes back the last answer, and nothing that was done since. */
async function back() {
  if (!answered.length) return toast("No doubt has been answered yet.");
  const { doubt, saving, takeBack } = answered.pop();
  const reply = await saving;
  const isLastAction =
    reply && !reply.unchanged && reply.status.revision === state.status.revision && state.unsaved <= 1;
  if (!reply || !(await (isLastAction ? act("undo") : takeBack()))) return;
  skipped.delete(keyOf(doubt));
  if (current) round.unshift(current);
  current = { ...doubt, isAskedAgain: true };
  update();
}

function takeOff() {
  if (!current || isHexside(current.at)) return toast("Only a hex can be taken off the map.");
  const { center, sheet } = state.board.records.hexes[current.at];
  const putBack = () => edit("take-on", { pixels: [[...center, ...(sheet ? [sheet] : [])]], beyond: [] });
  keep(current, edit("take-off", { places: [current.at] }), putBack);
  skip();
}

function showOnMap() {
  if (!current || !goTo(current.at)) setScreen("map");
}

const COMMANDS = [
  [["Enter"], "Accept the guess", () => answer()],
  [["1…9", "0"], "Answer with a class"],
  [["Shift+1…9"], "Add a class to the guess"],
  [["Space", "→"], "Skip", skip],
  [["Backspace", "←"], "Take the last answer back", back],
  [["X"], "This hex is not on the map", takeOff],
  [["M"], "See it on the map", showOnMap],
];

function choice(style) {
  const { layer, names } = current;
  const isOnly = (classes) => spelled(classes) === style.name;
  const sample = Object.entries(state.map.examples[layer] ?? {}).find(
    ([place, classes]) => isOnly(classes) && state.board.has(place),
  );
  const label = [sample ? crop(sample[0], 56, 1.3) : style.code && swatch(style), style.name];
  const onclick = (event) => answerWith(style, event.shiftKey);
  return button(label, onclick, {
    key: style.key,
    pressed: names.includes(style.name) || isOnly(names),
    "aria-label": style.name,
  });
}

function nothingLeft() {
  const isReading = state.unsaved || state.status.edition !== state.view.edition;
  const hasLearnt = LAYERS.some((layer) => state.map.confidence[layer]);
  if (isReading) return [el("h3", {}, "Learning from your answers…")];
  const left = openDoubts().length;
  const [title, text] = left
    ? [`${counted(left, "doubt")} skipped`, "They stay open until you answer them, or confirm them in proofreading."]
    : hasLearnt
      ? ["No doubts are left", "A sure reading can still be wrong, so proofread the map."]
      : ["No doubts yet", "Name some classes and click examples of them first."];
  return [
    el("h3", {}, title),
    el("p", {}, text),
    el(
      "div.wrap",
      {},
      hasLearnt && button("Proofread", () => setScreen("proofread"), { key: "K", kind: "primary" }),
      left > 0 && button("Ask the skipped ones again", () => (skipped.clear(), update())),
    ),
  ];
}

function render(section) {
  if (current && !current.isAskedAgain && !kindOf(current).isOpen(current)) current = null;
  current ??= choose();
  if (!current) return fill(section, nothingLeft());
  const { layer, at, names, chance } = current;
  if (isOfClasses(current) && layer !== state.layer) update({ layer, brush: null, tool: "select" });
  fill(
    section,
    el(
      "div.row",
      {},
      el("h3.grow", {}, kindOf(current).question(current)),
      el("span.faint", {}, `${answered.length} answered, ${counted(waiting().length, "doubt")} left`),
    ),
    el(
      "div.pair",
      { "data-layer": layer },
      crop(at, CROP_SIZE, CLOSE_SPAN, null, layer),
      crop(at, CROP_SIZE, WIDE_SPAN, { scan: true, [layer]: true, focus: layer }),
    ),
    isHexside(at) &&
      el(
        "p.faint",
        {},
        layer === "routes"
          ? "Does a line run from arrow to arrow, across the dotted side?"
          : "The side in question is the dotted one, between the arrows.",
      ),
    isChecked(layer, at) &&
      el(
        "p",
        {},
        "You checked this before, but mapkit sees something else. Enter keeps it, and you are not asked again.",
      ),
    el(
      "div.answers",
      {},
      button([el("h3", {}, spelled(names)), chance !== null && ` ${percent(chance)} sure`], () => answer(), {
        key: "Enter",
        kind: "primary",
        id: "guess",
      }),
      kindOf(current).choices(current).map(choice),
    ),
    el(
      "div.wrap",
      {},
      button("Skip", skip, { key: "Space", kind: "plain" }),
      button("Back", back, { key: "⌫", kind: "plain" }),
      button("See it on the map", showOnMap, { key: "M", kind: "plain" }),
      !isHexside(at) && isOfClasses(current) && button("Not on the map", takeOff, { key: "X", kind: "plain" }),
      kindOf(current).several &&
        el("p.faint", {}, "For several classes, hold Shift with their keys, then press Enter."),
    ),
    el(
      "div.coming",
      {},
      round.map((doubt) => el("div", {}, crop(doubt.at, 128, CLOSE_SPAN), el("small", {}, `Next: ${doubt.layer}`))),
    ),
  );
}

export const DOUBTS = {
  name: "doubts",
  key: "D",
  title: "Doubts",
  label: () => (openDoubts().length ? `Doubts (${openDoubts().length})` : "Doubts"),
  hint: () => "Each answer is an example, and teaches the rest of the map.",
  commands: COMMANDS,
  choices: () => (current ? kindOf(current).choices(current) : []),
  onClass: answerWith,
  render,
  leave() {
    [current, round] = [null, []];
    skipped.clear();
  },
};
