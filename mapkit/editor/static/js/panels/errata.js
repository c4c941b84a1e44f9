// The items of the errata files.

import { ask } from "../dialogs.js";
import { button, byId, counted, el, fill, toast } from "../dom.js";
import { REASON_FIELDS } from "../edits.js";
import { goTo, setMode } from "../navigation.js";
import { errataItems } from "../reading.js";
import { act, attempt, reasons } from "../server.js";
import { state, update } from "../state.js";

let current = null;

const keyOf = (item) => `${item.file} ${item.id}`;
const isOpen = ({ file, id }) => state.erratum?.file === file && state.erratum.item === id;
const currentItem = () => errataItems().find((item) => keyOf(item) === current) ?? errataItems().find(isOpen);

/** Each visit goes on to the item's next place. */
function visit(key) {
  current = key;
  const { places } = currentItem();
  setMode("misprint");
  const present = places.filter((place) => state.board.has(place));
  if (present.length) goTo(present[(present.indexOf(state.selected) + 1) % present.length]);
}

export function nextItem() {
  const keys = errataItems().map(keyOf);
  if (!keys.length) return toast("This map has no errata.");
  visit(keys[(keys.indexOf(current) + 1) % keys.length]);
}

export function rewordItem(item = currentItem()) {
  if (!item) return toast("Go to an errata item first.");
  const which = { file: item.file, item: item.id };
  async function submit({ why, cite }) {
    const reply = await attempt("reword-item", { ...which, why, cite });
    if (reply.refused) return reasons(reply.refused);
    if (isOpen(item)) update({ erratum: { ...which, why: why || item.id, cite } });
  }
  function remove() {
    if (isOpen(item)) update({ erratum: null });
    act("remove-item", which);
  }
  const fields = REASON_FIELDS.map((field) => ({
    ...field,
    value: item[field.name]?.trim().replaceAll("\n", " "),
    required: false,
  }));
  ask(`The errata item ${item.id}`, fields, {
    text: `${item.name}, line ${item.line}`,
    submit,
    extra: ["Delete it", remove],
  });
}

function reopen({ file, id, why, cite }) {
  setMode("misprint");
  update({ erratum: { file, item: id, why: why ?? id, cite } });
}

function row(item) {
  const key = keyOf(item);
  const label = [
    item.why ?? item.id,
    el("br"),
    el("small", {}, item.cite && `${item.cite} · `, counted(item.places.length, "place")),
  ];
  const reword = () => rewordItem(errataItems().find((other) => keyOf(other) === key));
  return el(
    "li",
    { "aria-current": key === current, "data-item": key },
    button(label, () => visit(key), { kind: "plain" }),
    state.view.errata.some(({ file, writable }) => writable && file === item.file) &&
      button("+", () => reopen(errataItems().find((other) => keyOf(other) === key)), {
        kind: "plain",
        pressed: isOpen(item),
        "aria-label": `Add to ${item.id}`,
        title: "Put further corrections into this item",
      }),
    button("…", reword, { kind: "plain", "aria-label": `Change ${item.id}`, title: "Reword or delete (Shift+W)" }),
  );
}

export function renderErrata() {
  const items = errataItems();
  const panel = byId("errata");
  const list = panel.querySelector("ul") ?? el("ul");
  fill(list, items.map(row));
  const next = items.length > 0 && button("Next", nextItem, { key: "'", kind: "plain" });
  fill(panel, el("div.row", {}, el("h2.grow", {}, `Errata (${items.length})`), next), list);
}
