// The doubts, one at a time. The one on show stays until it is answered, whatever is learnt meanwhile.

import { button, byId, counted, el, fill, percent, swatch, toast } from "../dom.js";
import { edit, mark, travel } from "../edits.js";
import { crop } from "../map/crops.js";
import { goTo, setLayer, setScreen } from "../navigation.js";
import { asClasses, chanceAt, classWithKey, classesAt, classesOf, openDoubts, spelled, taughtAt } from "../reading.js";
import { LAYERS, NONE, isHexside, state, update } from "../state.js";

const [CROP_SIZE, CLOSE_SPAN, WIDE_SPAN] = [480, 2.2, 6];
const ROUND = 7;
const QUESTIONS = {
  terrain: "Which terrain is",
  features: "Which features are in",
  barriers: "What lies along",
  routes: "What crosses",
};

let current = null; // {layer, at, names, chance}, where `names` is the answer that Enter gives
let round = [];
const skipped = new Set();
const answered = [];

const keyOf = ({ layer, at }) => `${layer} ${at}`;
const waiting = () => openDoubts().filter((doubt) => !skipped.has(keyOf(doubt)));

/** Doubts come in small rounds, each sorted by layer, so that the keys keep their meaning for a while. */
function choose() {
  round = round.filter((doubt) => state.board.has(doubt.at) && !taughtAt(doubt.layer, doubt.at));
  if (!round.length) {
    const first = waiting().slice(0, ROUND);
    const layers = first.map(({ layer }) => layer);
    round = first.sort((a, b) => layers.indexOf(a.layer) - layers.indexOf(b.layer));
  }
  const doubt = round.shift();
  return doubt && { ...doubt, names: classesAt(doubt.layer, doubt.at), chance: chanceAt(doubt.layer, doubt.at) };
}

function leave() {
  const left = current;
  current = null;
  update();
  return left;
}

async function answer(names = current?.names) {
  if (!current) return;
  const doubt = leave();
  const reply = await mark(doubt.layer, { [doubt.at]: names });
  if (reply) answered.push({ doubt, label: reply.label });
}

export function answerWithKey(key, adds) {
  const style = current && classWithKey(current.layer, key);
  if (!style) return;
  if (!adds || current.layer === "terrain" || style.name === NONE) return answer(asClasses(style.name));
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

async function back() {
  if (!answered.length) return toast("No doubt has been answered yet.");
  const reply = await travel("undo");
  if (reply?.label !== answered.at(-1)?.label) return;
  if (current) round.unshift(current);
  current = { ...answered.pop().doubt, isAskedAgain: true };
  update();
}

function takeOff() {
  if (!current || isHexside(current.at)) return;
  edit("take-off", { places: [current.at] });
  skip();
}

function showOnMap() {
  if (!current) return setScreen("map");
  const { layer, at } = current;
  setLayer(layer);
  goTo(at);
}

export const DOUBT_COMMANDS = [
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
  const sample = Object.entries(state.map.examples[layer]).find(
    ([place, classes]) => isOnly(classes) && state.board.has(place),
  );
  const label = [sample ? crop(sample[0], 56, 1.3) : swatch(style), style.name];
  const onclick = (event) => (style.key ? answerWithKey(style.key, event.shiftKey) : answer([style.name]));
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
  return [
    el("h3", {}, hasLearnt ? "No doubts are left" : "No doubts yet"),
    el(
      "p",
      {},
      hasLearnt
        ? "A sure reading can still be wrong, so look over the sheet of each class."
        : "Name some classes and click examples of them first.",
    ),
    el(
      "div.wrap",
      {},
      hasLearnt && button("The sheets", () => setScreen("sheet"), { key: "S", kind: "primary" }),
      skipped.size > 0 && button("Ask the skipped ones again", () => (skipped.clear(), update())),
    ),
  ];
}

export function renderDoubts() {
  if (state.screen !== "doubts") {
    [current, round] = [null, []];
    return skipped.clear();
  }
  if (current && !state.board.has(current.at)) current = null;
  if (current && !current.isAskedAgain && taughtAt(current.layer, current.at)) current = null;
  current ??= choose();
  if (!current) return fill(byId("doubts"), nothingLeft());
  const { layer, at, names, chance } = current;
  if (layer !== state.layer) update({ layer, brush: null, tool: "select" });
  fill(
    byId("doubts"),
    el(
      "div.row",
      {},
      el("h3.grow", {}, `${QUESTIONS[layer]} ${at}?`),
      el("span.faint", {}, `${answered.length} answered, ${counted(waiting().length, "doubt")} left`),
    ),
    el(
      "div.pair",
      { "data-layer": layer },
      crop(at, CROP_SIZE, CLOSE_SPAN),
      crop(at, CROP_SIZE, WIDE_SPAN, { scan: true, [layer]: true, focus: layer }),
    ),
    el(
      "div.answers",
      {},
      button([el("h3", {}, spelled(names)), chance !== null && ` ${percent(chance)} sure`], () => answer(), {
        key: "Enter",
        kind: "primary",
        id: "guess",
      }),
      classesOf(layer).map(choice),
    ),
    el(
      "div.wrap",
      {},
      button("Skip", skip, { key: "Space", kind: "plain" }),
      button("Back", back, { key: "⌫", kind: "plain" }),
      button("See it on the map", showOnMap, { key: "M", kind: "plain" }),
      !isHexside(at) && button("Not on the map", takeOff, { key: "X", kind: "plain" }),
      layer !== "terrain" && el("p.faint", {}, "For several classes, hold Shift with their keys, then press Enter."),
    ),
    el(
      "div.coming",
      {},
      round.map((doubt) => el("div", {}, crop(doubt.at, 128, CLOSE_SPAN), el("small", {}, `Next: ${doubt.layer}`))),
    ),
  );
}
