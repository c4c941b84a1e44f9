// Typing a few ids, seeing what they would do, and applying that.

import { ask } from "../dialogs.js";
import { button, byId, capitalized, counted, el, fill, toast } from "../dom.js";
import { attempt, reasons } from "../server.js";
import { state, update } from "../state.js";
import { goToMentioned, mentionedPixel } from "./findings.js";

const sheetName = () => state.map.sheets[state.sheet].name;
const request = () => ({
  anchors: Object.fromEntries(state.anchors.map(({ id, pixel }) => [id, pixel])),
  sheet: sheetName(),
});

async function propose(anchors) {
  update({ anchors, proposal: null });
  if (!anchors.length) return;
  const reply = await attempt("try-numbering", request());
  if (state.anchors === anchors) update({ proposal: reply.refused ? { remarks: [reasons(reply.refused)] } : reply });
}

export function forgetAnchor(hex) {
  const others = state.anchors.filter((anchor) => anchor.hex !== hex);
  return others.length < state.anchors.length ? propose(others) : toast("No id was typed in this hex.");
}

export async function typeId(hex) {
  const { center, sheet } = state.board.hexes.get(hex);
  const others = state.anchors.filter((anchor) => anchor.hex !== hex && anchor.sheet === sheet);
  const submit = ({ id }) => others.some((anchor) => anchor.id === id) && `You have given ${id} to another hex.`;
  const fields = [
    {
      name: "id",
      label: "The id that is printed in this hex",
      value: state.proposal?.ids?.[hex] ?? hex,
      required: true,
    },
  ];
  const typed = await ask("Fix the numbering", fields, { submit });
  if (typed) propose([...others, { hex, sheet, id: typed.id, pixel: center.map(Math.round) }]);
}

export async function applyNumbering() {
  const { proposal } = state;
  if (!proposal?.ids) return toast("Type some ids with the numbering tool first.");
  async function submit({ follow = false }) {
    const reply = await attempt("renumber", { ...request(), errata_follow: follow });
    if (reply.refused) return reasons(reply.refused);
    update({ anchors: [], proposal: null, tool: "select", brush: null, selected: null, pending: [] });
    toast(`Done: ${reply.label}. The recipe’s ids have followed.`);
  }
  if (!proposal.errata.length) return submit({}).then((message) => message && toast(message, { fault: true }));
  const text = [
    el("p", {}, "These items name hexes whose ids change. If they quote the printed ids, leave them."),
    affected(proposal),
  ];
  const fields = [{ name: "follow", type: "checkbox", label: "Rewrite their ids too, to keep them on the same hexes" }];
  return ask("Errata are affected", fields, { text, verb: "Renumber", submit });
}

const affected = ({ errata }) =>
  el(
    "ul",
    {},
    errata.map(({ name, item }) => el("li", {}, `${name}: ${item}`)),
  );

function verdict({ ids, remarks, errata }) {
  const moved = ids && Object.entries(ids).filter(([old, id]) => old !== id).length;
  return [
    ids &&
      el(
        "p",
        {},
        el(
          "b",
          {},
          moved
            ? `${counted(moved, "hex gets", "hexes get")} a new id, as now shown.`
            : "These are the ids that the map has.",
        ),
      ),
    remarks.map((message) =>
      el(
        "p",
        {},
        capitalized(message),
        mentionedPixel(message) && [" ", button("Show me", () => goToMentioned(message))],
      ),
    ),
    errata?.length > 0 && [el("h2", {}, "Errata affected"), affected({ errata })],
  ];
}

export function renderNumbering() {
  const { anchors, proposal } = state;
  const chip = ({ id, hex }) =>
    button(`${id} ×`, () => forgetAnchor(hex), { title: `Take back the id typed at ${hex}` });
  fill(
    byId("detail"),
    el("h3", {}, "Numbering"),
    el(
      "p.faint",
      {},
      "Click a hex and type its printed id. Nothing is saved until you apply the ids, and another tool drops them.",
    ),
    el("div.wrap", {}, anchors.map(chip)),
    proposal ? verdict(proposal) : anchors.length > 0 && el("p", {}, "Working it out…"),
    button("Apply", applyNumbering, { key: "Ctrl+Enter", kind: "primary", disabled: !proposal?.ids }),
  );
}
