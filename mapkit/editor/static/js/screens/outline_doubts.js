// Doubts about the outline: a hex that may not be on the map, or a rim hexside that may have a hex beyond it.

import { act } from "../server.js";
import { isHexside, state } from "../state.js";

const [ON, OFF] = ["on the map", "not on the map"];
const answers = new Map(); // by place: the cell's pixel, and the edition of the files that has the answer

function pixelOf(at) {
  const { hex, side, middle } = state.board.locate(at);
  const sheet = state.map.sheets[hex.sheet].name;
  return [...(isHexside(at) ? state.board.across(hex, side) : middle), ...(sheet ? [sheet] : [])];
}

function send(at, isOn, pixels) {
  if (isOn) return act("take-on", { pixels, beyond: [] });
  return isHexside(at) ? act("keep-off", { pixels }) : act("take-off", { places: [at] });
}

async function answer({ at }, [name]) {
  const entry = { pixel: state.board.has(at) ? pixelOf(at) : answers.get(at).pixel, edition: Infinity };
  answers.set(at, entry);
  const reply = await send(at, name === ON, [entry.pixel]);
  entry.edition = reply?.status.edition ?? -1;
  return reply;
}

export const OUTLINE_DOUBTS = {
  question: ({ at }) => (isHexside(at) ? `Is there a hex beyond the side ${at}?` : `Is ${at} on the map?`),
  guess: ({ at }) => [isHexside(at) ? OFF : ON],
  choices: () => [
    { name: ON, key: "1" },
    { name: OFF, key: "0" },
  ],
  answer,
  takeBack: ({ at }) => act("forget-cells", { pixels: [answers.get(at).pixel] }),
  isOpen: ({ at }) => state.board.has(at) && (answers.get(at)?.edition ?? -1) <= state.view.edition,
};
