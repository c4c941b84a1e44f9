// Words of the scan that are no place names, offered as the names of regions and chains.

import { distance } from "../../shared/board.js";
import { ask } from "../dialogs.js";
import { button, el, toast } from "../dom.js";
import { nameCrop } from "../map/name_crops.js";
import { goTo } from "../navigation.js";
import { chooseRegion } from "../panels/regions.js";
import { recordAt } from "../reading.js";
import { attempt, reasons } from "../server.js";
import { state, update } from "../state.js";

const middleOf = ({ corners }) => [0, 1].map((axis) => (corners[0][axis] + corners[2][axis]) / 2);
const hexesBy = (word) => state.board.hexesNear(word.sheet, middleOf(word), 2);

function byNearness(word, places) {
  const gap = (place) => distance(state.board.locate(place).middle, middleOf(word));
  return places.toSorted((a, b) => gap(a) - gap(b));
}

const nearestHex = (word) => byNearness(word, [...hexesBy(word)].map(({ id }) => id))[0] ?? "";

async function asRegion(word) {
  const before = state.region;
  update({ region: { name: word.text, stop: before?.stop ?? {} } });
  if (await chooseRegion()) goTo(nearestHex(word));
  else update({ region: before });
}

/** The nearest hexside of each kind of line that passes the word. */
function linesBy(word) {
  const lines = new Map();
  for (const side of byNearness(word, [...hexesBy(word)].flatMap(({ sides }) => sides))) {
    for (const layer of ["barriers", "routes"]) {
      for (const line of recordAt(side)[layer] ?? []) {
        if (!lines.has(`${layer} ${line}`)) lines.set(`${layer} ${line}`, { layer, line, side });
      }
    }
  }
  return [...lines.values()];
}

function asChain(word) {
  const lines = linesBy(word);
  if (!lines.length) return toast("No river, road or other line has been read near this word.");
  const options = lines.map(({ line, side }, index) => [String(index), `${line} at ${side}`]);
  const fields = [
    { name: "name", label: "Name", value: word.text, required: true },
    { name: "line", label: "The line that it names, as far as its forks", options, value: "0" },
  ];
  async function submit({ name, line }) {
    const reply = await attempt("name-chain", { name, ...lines[line] });
    return reply.refused && reasons(reply.refused);
  }
  return ask("A chain", fields, { submit });
}

function asPlace(word) {
  const fields = [
    { name: "text", label: "Name", value: word.text, required: true },
    { name: "place", label: "Its hex", value: nearestHex(word), required: true },
  ];
  async function submit(typed) {
    const reply = await attempt("name", typed);
    return reply.refused && reasons(reply.refused);
  }
  return ask("A place name", fields, { submit });
}

export const wordCard = (word) =>
  el(
    "li",
    { "data-word": word.text },
    nameCrop(word, `The print of ${word.text}`),
    el("p", {}, word.text),
    el(
      "div.wrap",
      {},
      button("Region", () => asRegion(word)),
      button("Chain", () => asChain(word)),
      button("Place", () => asPlace(word)),
    ),
  );
