// Place names beside their print, the least sure first; then towns without one, and other words.
// The cards keep their order while they are corrected, and new ones join at the end.

import { byId, counted, el, fill, percent, toast } from "../dom.js";
import { travel } from "../edits.js";
import { nameCrop } from "../map/name_crops.js";
import { goTo } from "../navigation.js";
import { isChecked, recordAt } from "../reading.js";
import { act, get } from "../server.js";
import { state, update } from "../state.js";
import { wordCard } from "./other_words.js";

const ENOUGH_EXAMPLES = 5; // until there are so many, a name that is confirmed also teaches
const POLL_MS = 400;

const part = (id) => ({ head: el("div"), list: el("ul", { id }) });
const [named, unnamed, others] = ["named", "unnamed", "other-words"].map(part);
const cards = new Map(); // by hex
let search = null; // the server's latest word on the first guess
let shown = null; // the names that the cards were last made from

const exampleCount = () => new Set(Object.values(state.map.names.examples).filter(Boolean)).size;
const names = () => (exampleCount() ? state.map.names : search?.names);
const printAt = (hex) => names().named[hex] ?? names().unnamed[hex];
const fields = () => [...byId("names").querySelectorAll("input.name")];

async function startSearch() {
  search = { share: 0 };
  while (search && "share" in search) {
    search = await get("words").catch(() => ({ fault: "The editor has stopped." }));
    update();
    if ("share" in search) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

function focusFrom(field, step, isWanted = () => true) {
  const all = step > 0 ? fields() : fields().reverse();
  const next = all.slice(all.indexOf(field) + 1).find(isWanted);
  next?.focus();
  next?.select();
  next?.closest("li").scrollIntoView({ block: "nearest" });
  return next;
}

const isOpen = (field) => !field.closest("li").matches(".checked");

async function settle(card) {
  const [text, place] = [card.name.value.trim(), card.place.value.trim()];
  const isAsRead = place === card.hex && text === (recordAt(card.hex).name ?? "");
  if (!focusFrom(card.name, 1, isOpen)) document.activeElement.blur();
  if (isAsRead && isChecked("names", card.hex)) return;
  const confirms = isAsRead && exampleCount() >= (text ? ENOUGH_EXAMPLES : 1);
  const reply = await (confirms
    ? act("confirm", { layer: "names", places: { [place]: [] } })
    : act("name", { place, text, instead_of: card.hex }));
  if (!reply) return card.name.focus();
  card.isEdited = false;
  if (place !== card.hex) drop(card);
}

function drop(card) {
  card.element.remove();
  cards.delete(card.hex);
}

function onKey(event, card) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const isUndo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z" && !card.isEdited;
  if (event.isComposing || !(step || isUndo || ["Enter", "Escape"].includes(event.key))) return;
  event.preventDefault();
  if (step) focusFrom(card.name, step);
  else if (isUndo) travel(event.shiftKey ? "redo" : "undo");
  else if (event.key === "Enter" && !event.repeat) settle(card);
  else if (event.key === "Escape") {
    card.isEdited = false;
    event.target.blur();
    update();
  }
}

function addCard(hex, { list }) {
  const card = { hex, isEdited: false };
  const field = (kind, label) =>
    el(`input.${kind}`, {
      "aria-label": label,
      spellcheck: "false",
      autocomplete: "off",
      oninput: () => (card.isEdited = true),
      onkeydown: (event) => onKey(event, card),
    });
  Object.assign(card, { name: field("name", `Name of ${hex}`), place: field("place", "Its hex"), note: el("small") });
  card.name.placeholder = "no name";
  const crop = nameCrop({ ...printAt(hex), hex }, `The scan at ${hex}`);
  crop.ondblclick = () => goTo(hex);
  card.element = el("li", { "data-place": hex }, crop, card.name, card.place, card.note);
  cards.set(hex, card);
  list.append(card.element);
}

function showCard(card) {
  const { hex, name, place, note, element } = card;
  const [stated, found] = [recordAt(hex).name, printAt(hex)];
  const isDone = isChecked("names", hex) || hex in state.map.names.examples;
  const text = stated ?? (isDone ? "" : (found?.text ?? ""));
  if (!card.isEdited && !state.unsaved) {
    const changes = name.value !== text;
    if (changes) name.value = text;
    if (changes && document.activeElement === name) name.select();
    place.value = hex;
  }
  element.classList.toggle("checked", isDone);
  const isRead = stated && stated === found?.text;
  note.textContent = isDone ? "✓ confirmed" : isRead ? `${percent(found.chance)} sure` : stated ? "typed" : text && "a guess";
}

function addCards() {
  const { hexes } = state.board.records;
  const stated = Object.keys(hexes).filter((hex) => hexes[hex].name);
  const guessed = exampleCount() ? [] : Object.keys(names().named);
  // A first guess is to teach, so there the surest come first.
  const rank = (hex) => (isChecked("names", hex) ? 2 : (guessed.length ? -1 : 1) * (printAt(hex)?.chance ?? 1));
  const withName = [...new Set([...stated, ...guessed])].sort((a, b) => rank(a) - rank(b));
  const likely = names().unnamed;
  const without = Object.keys(likely)
    .filter((hex) => !hexes[hex]?.name)
    .sort((a, b) => likely[b].chance - likely[a].chance);
  const wanted = new Set([...withName, ...without].filter((hex) => state.board.has(hex)));
  for (const card of [...cards.values()]) {
    const isInUse = card.isEdited || card.element.matches(":focus-within") || isChecked("names", card.hex);
    if (!state.board.has(card.hex) || !(wanted.has(card.hex) || isInUse)) drop(card);
  }
  for (const hex of wanted) if (!cards.has(hex)) addCard(hex, withName.includes(hex) ? named : unnamed);
  const words = names().others.toSorted((a, b) => a.text.localeCompare(b.text));
  others.list.replaceChildren(...words.map(wordCard));
}

const heading = (title, text) => [el("h3", {}, title), el("p.faint", {}, text)];

function render(section) {
  if (!named.head.isConnected) section.append(...[named, unnamed, others].flatMap(({ head, list }) => [head, list]));
  if (!exampleCount() && !search) startSearch();
  if (!names()) {
    const waiting = heading("Reading the words of the scan…", "This is done once. You can go on with the map meanwhile.");
    clear();
    return fill(named.head, search.fault ? el("p", {}, search.fault) : [waiting, el("progress", { value: search.share })]);
  }
  const isFirst = !shown;
  if (shown?.names !== names() || shown.board !== state.board) addCards();
  shown = { names: names(), board: state.board };
  cards.forEach(showCard);
  const open = ({ list }) => list.querySelectorAll("li:not(.checked)").length;
  const advice = exampleCount()
    ? "Enter confirms a name. Type to correct it, empty it to take it away, or change the hex under it."
    : "This is a first guess, and is not on the map yet. Confirm a few that are right, and the rest are read like them.";
  fill(named.head, heading(`${counted(named.list.children.length, "name")}, ${open(named)} to confirm`, advice));
  const bare = "Type the name, or press Enter on an empty field if there is none.";
  fill(unnamed.head, unnamed.list.firstChild && heading(`Towns without a name: ${open(unnamed)}`, bare));
  fill(others.head, others.list.firstChild && heading("Other words", "These may name regions, rivers and roads."));
  if (isFirst && !document.querySelector("dialog[open]")) focusFrom(null, 1, isOpen);
}

function clear() {
  cards.clear();
  shown = null;
  for (const { head, list } of [named, unnamed, others]) {
    list.replaceChildren();
    if (head !== named.head) head.replaceChildren();
  }
}

function leave() {
  if (shown) clear();
  if (search && !("share" in search)) search = null; // the classes may change, and a guess with them
}

function label() {
  if (search && "share" in search) return `Names ${percent(search.share)}`;
  const open = state.map.doubts.filter(({ layer, at }) => layer === "names" && !isChecked(layer, at)).length;
  return open ? `Names (${open})` : "Names";
}

export const NAMES = {
  name: "names",
  key: "W",
  title: "Names",
  label,
  hint: () => "Enter confirms and goes on; ↑ and ↓ move; Esc leaves the field. Double-click a crop to see it on the map.",
  commands: [
    [["Enter"], "Confirm the name, and go on", () => focusFrom(null, 1, isOpen) || toast("Every name is confirmed.")],
    [["↑", "↓"], "Previous or next name", () => focusFrom(null, 1)],
  ],
  isOffered: () => Boolean(state.map.names),
  isWide: true,
  render,
  leave,
};
