// A card for each class that mapkit proposes, to accept, rename, join or drop.

import { ask } from "../dialogs.js";
import { button, capitalized, counted, el, fill } from "../dom.js";
import { crop } from "../map/crops.js";
import { sampleOf } from "../panels/classes.js";
import { classesOf, styleOf, tally } from "../reading.js";
import { act, attempt, reasons } from "../server.js";
import { NONE, onHexsides, state, update } from "../state.js";
import { askForKey } from "./key_box.js";

const [CROP_SIZE, SPAN, SIDE_SPAN] = [104, 1.45, 1.15];

const head = el("div", { id: "cards-head" });
const list = el("div", { id: "cards" });

const struck = new Set(); // crops that the author says are not of their card's class
const leaving = new Map(); // cards that were settled, with the edition of the files that no longer has them
let cursor = 0;
let scrolledTo = null;

const idOf = ({ layer, name }) => `${layer} ${name}`;
const cropId = (card, place) => `${idOf(card)} ${place}`;
const cardWith = (id) => openCards().find((card) => idOf(card) === id);

export function openCards() {
  for (const [id, edition] of leaving) if (edition <= state.view.edition) leaving.delete(id);
  return state.map.proposals.filter((card) => !leaving.has(idOf(card)));
}

const current = () => openCards()[Math.min(cursor, openCards().length - 1)];

/** The cards go at once, so that the next key is for the next card. They come back if the action is refused. */
async function settle(send, action, cards, newName) {
  const described = cards.map((card) => ({
    layer: card.layer,
    name: card.name,
    new_name: newName ?? card.name,
    places: card.places.filter((place) => !struck.has(cropId(card, place))),
  }));
  for (const card of cards) leaving.set(idOf(card), Infinity);
  update();
  const reply = await send(action, { cards: described });
  for (const card of cards) leaving.set(idOf(card), reply && !reply.refused ? reply.status.edition : -1);
  update();
  return reply;
}

const accept = (...cards) => cards[0] && settle(act, "accept-proposals", cards);
const drop = (...cards) => cards[0] && settle(act, "drop-proposals", cards);

const othersOf = ({ layer, name }) =>
  classesOf(layer)
    .map((style) => style.name)
    .filter((other) => other !== name && other !== NONE);

function acceptAs(card, title, field, options) {
  async function submit({ name }) {
    const reply = await settle(attempt, "accept-proposals", [card], name);
    return reply.refused && reasons(reply.refused);
  }
  return ask(title, [{ name: "name", ...field }], { submit, ...options });
}

function rename(card) {
  if (!card) return;
  const field = { label: "Name", value: card.name, required: true, suggestions: othersOf(card) };
  acceptAs(card, `Accept ${card.name} as`, field, { text: "A name that is taken joins the two.", verb: "Accept" });
}

function join(card) {
  if (!card || !othersOf(card).length) return;
  const field = { label: "It is the same as", options: othersOf(card).map((name) => [name, name]) };
  acceptAs(card, `Join ${card.name}`, field, { verb: "Join" });
}

function strike(id, place) {
  const card = cardWith(id);
  if (!card || !place) return;
  if (!struck.delete(cropId(card, place))) struck.add(cropId(card, place));
  cursor = openCards().indexOf(card);
  update();
}

function move(key) {
  cursor = Math.max(0, Math.min(openCards().indexOf(current()) + (key === "↓" ? 1 : -1), openCards().length - 1));
  update();
}

// Crops are kept from one rendering to the next, as drawing them again would flicker.
const rows = new Map();

function rowOf(card) {
  const id = idOf(card);
  const look = JSON.stringify([card.places, state.map.sheets]);
  if (rows.get(id)?.look !== look) {
    const cell = (place) =>
      button(
        crop(place, CROP_SIZE, onHexsides(card.layer) ? SIDE_SPAN : SPAN),
        () => strike(id, place),
        { "data-place": place, title: `${place}: click if this is something else` },
      );
    const empty = el("p.faint", {}, "Not found on the map. Accept it to give it examples yourself, or drop it.");
    const [about, crops] = [el("div.about"), el("div.crops", {}, card.places.length ? card.places.map(cell) : empty)];
    rows.set(id, { look, about, crops, row: el("article", { "data-card": id }, about, crops) });
  }
  return rows.get(id);
}

function renderCard(card, isCurrent) {
  const { row, about, crops } = rowOf(card);
  const [id, { layer, name, caption }] = [idOf(card), card];
  const count = counted(tally(layer).places.get(name) ?? 0, ...(onHexsides(layer) ? ["hexside"] : ["hex", "hexes"]));
  const action = (label, run, key, options) => button(label, () => run(cardWith(id)), { key: isCurrent && key, ...options });
  fill(
    about,
    el("div.row", {}, sampleOf(layer, styleOf(layer, name)), el("h3", {}, name)),
    el("p.faint", {}, `${capitalized(layer)}, ${count}`, caption && `; “${caption}” in the key`),
    el(
      "div.wrap",
      {},
      action("Accept", accept, "Enter", { kind: isCurrent && "primary" }),
      action("Rename", rename, "N"),
      action("Join", join, "J", { disabled: !othersOf(card).length }),
      action("Drop", drop, "Del"),
    ),
  );
  for (const cell of crops.querySelectorAll("button"))
    cell.setAttribute("aria-pressed", struck.has(cropId(card, cell.dataset.place)));
  row.setAttribute("aria-current", isCurrent);
  return row;
}

function render(section) {
  if (!head.isConnected) section.append(head, list);
  const cards = openCards();
  const hasKey = state.map.proposals.some(({ caption }) => caption);
  fill(
    head,
    el("h3.grow", {}, `First look: ${counted(cards.length, "class", "classes")} to check`),
    button(hasKey ? "Read the key again" : "Show where the key is", askForKey, { key: "⇧K", kind: "plain" }),
    button("Drop all", () => drop(...openCards()), { key: "⇧Del", kind: "plain" }),
    button("Accept all", () => accept(...openCards()), { key: "⇧Enter" }),
  );
  const shown = cards.map((card) => renderCard(card, card === current()));
  if (shown.length !== list.children.length || shown.some((row, index) => row !== list.children[index]))
    list.replaceChildren(...shown);
  const row = shown[cards.indexOf(current())];
  if (row !== scrolledTo) (scrolledTo = row)?.scrollIntoView({ block: "nearest" });
}

export const FIRST_LOOK = {
  name: "first-look",
  key: "\\",
  title: "First look",
  label: () => "First look",
  hint: () => "These are guesses. Click any crop that is something else: the rest become examples when you accept.",
  isOffered: () => state.map.proposals.length > 0,
  isWide: true,
  commands: [
    [["Enter"], "Accept the card", () => accept(current())],
    [["N"], "Accept it under another name", () => rename(current())],
    [["J"], "Join it to another class", () => join(current())],
    [["Delete", "Backspace"], "Drop it", () => drop(current())],
    [["↑", "↓"], "Another card", move],
    [["1…8"], "Strike out that crop"],
    [["Shift+Enter"], "Accept all", () => accept(...openCards())],
    [["Shift+Delete"], "Drop all", () => drop(...openCards())],
    [["Shift+K"], "Show where the key is", askForKey],
  ],
  choices: () => (current()?.places ?? []).slice(0, 9).map((place, index) => ({ place, key: String(index + 1) })),
  onClass: ({ place }) => strike(idOf(current()), place),
  render,
  leave: () => rows.clear(),
};
