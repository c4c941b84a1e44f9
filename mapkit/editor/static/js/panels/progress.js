// The way from a scan to a finished map, and how far along it this one is.

import { button, byId, counted, el, fill, toast } from "../dom.js";
import { setLayer, setScreen } from "../navigation.js";
import { classesOf, isChecked } from "../reading.js";
import { openDoubts } from "../screens/doubt_kinds.js";
import { offeredScreens } from "../screens/index.js";
import { LAYERS, state } from "../state.js";
import { addClass } from "./classes.js";
import { build } from "./files.js";
import { nextFinding } from "./findings.js";

function teach(layer) {
  if (state.map.proposals.length) return setScreen("first-look");
  setScreen("map");
  setLayer(layer);
  if (!classesOf(layer).length) addClass(layer);
}

/** The screen that confirms the first layer with open places. */
function proofread() {
  const open = Object.entries(state.map.progress).filter(([, { places, confirmed }]) => confirmed < places);
  const wanted = open.length && open.every(([layer]) => !LAYERS.includes(layer)) ? open[0][0] : "proofread";
  if (offeredScreens().some(({ name }) => name === wanted)) setScreen(wanted);
  else toast("Name a terrain first.");
}

function steps() {
  const layers = Object.values(state.map.progress);
  const [places, confirmed] = ["places", "confirmed"].map((key) => layers.reduce((sum, layer) => sum + layer[key], 0));
  const isTaught = (layer) => Object.keys(state.map.examples[layer]).length > 0;
  const isComplete = places > 0 && confirmed === places;
  const doubts = openDoubts().filter(({ layer, at }) => !isChecked(layer, at)).length;
  const others = LAYERS.slice(1);
  const taught = others.filter(isTaught);
  return [
    {
      title: "Teach terrain",
      detail: isTaught("terrain") ? counted(classesOf("terrain").length, "class", "classes") : "five hexes of each",
      share: Number(isTaught("terrain")),
      go: () => teach("terrain"),
    },
    {
      title: "Teach the rest",
      detail: taught.join(", ") || (isComplete ? "there is none" : "towns, rivers, roads"),
      share: Number(taught.length > 0 || isComplete),
      go: () => teach(others.find((layer) => !isTaught(layer)) ?? others[0]),
    },
    {
      title: "Answer the doubts",
      detail: doubts ? `${doubts} open` : openDoubts().length ? "the rest are on confirmed places" : "none open",
      share: Number(LAYERS.some(isTaught) && !doubts),
      go: () => setScreen("doubts"),
    },
    {
      title: "Proofread",
      detail: `${confirmed.toLocaleString("en")} of ${counted(places, "place")}`,
      share: confirmed / (places || 1),
      go: proofread,
    },
  ];
}

function lastStep(isProofread) {
  const faults = state.view.findings.filter(({ severity }) => severity !== "note").length;
  if (state.map.finished) return { title: "Finished", detail: "build the files", share: 1, go: () => build() };
  const detail = faults ? `${counted(faults, "finding")} to settle` : "until all is confirmed";
  const go = faults ? () => (setScreen("map"), nextFinding(1)) : proofread;
  return { title: isProofread ? "Nearly finished" : "Not finished", detail, share: 0, go };
}

export function renderProgress() {
  const first = steps();
  const all = [...first, lastStep(first.at(-1).share === 1)];
  const next = all.findIndex(({ share }) => share < 1);
  const cell = ({ title, detail, share }, index) =>
    button(
      [
        el(
          "span.clip",
          {},
          el("b", {}, share === 1 ? "✓ " : index < first.length && `${index + 1}. `, title),
          el("small", {}, ` ${detail}`),
        ),
        el("progress", { value: share, max: 1, "aria-label": title }),
      ],
      () => [...steps(), lastStep(false)][index].go(), // a button that looks the same keeps its first listener
      { kind: "plain", "aria-current": index === next ? "step" : undefined },
    );
  byId("progress").classList.toggle("finished", state.map.finished);
  fill(byId("progress"), state.map.sheets.length > 0 && all.map(cell));
}
