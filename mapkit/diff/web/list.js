// The list of changes. Only a stretch of it is in the page, and only the selected entry has pictures.

import { button, byId, el } from "../../render/web/dom.js";
import { stepPictures, stepsOf } from "./pictures.js";
import { causeText, changeList, placeLabel, terms, underCauses } from "./rows.js";
import { addressOf, choose, entries, onChange, state, tick } from "./state.js";

const STRETCH = 150; // entries
const PADDING = 32; // pixels of the list's width that are not picture

const list = byId("list");
const elements = new Map();
let [from, to] = [0, 0];
let opened = null;

function entryElement(entry) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    choose({ selected: entry });
  };
  const onchange = ({ target }) => tick(entry, target.checked);
  const box = el("input", { type: "checkbox", "aria-label": `Tick off ${entry.name}`, onchange });
  const link = el(
    entry.isPlace ? "a.place" : "a",
    { href: addressOf(entry), onclick },
    placeLabel(entry),
    changeList(entry),
  );
  elements.set(entry, el("article.entry", {}, el("div.row", {}, el("label", {}, box), link)));
  showTick(entry);
  return elements.get(entry);
}

function showTick(entry) {
  const element = elements.get(entry);
  if (element) element.querySelector("input").checked = element.classList.toggle("ticked", Boolean(entry.ticked));
}

function details(entry) {
  const steps = stepsOf(entry);
  const width = (list.clientWidth - PADDING) / 2;
  return steps.map((step, index) => {
    const pictures = entry.isPlace && stepPictures(entry.name, step, ["before", "after"], width);
    if (steps.length > 1)
      return el(
        "div.step",
        {},
        causeText(step.cause, "h3", `Step ${index + 1} of ${steps.length}: `),
        changeList(step),
        pictures,
      );
    return el("div.step", {}, pictures, terms(entry), !entry.remark && causeText(step.cause, "h3"));
  });
}

function open(entry) {
  opened?.classList.remove("selected");
  opened?.querySelector("a").removeAttribute("aria-current");
  opened?.querySelectorAll(".step").forEach((step) => step.remove());
  opened = elements.get(entry);
  opened?.classList.add("selected");
  opened?.querySelector("a").setAttribute("aria-current", true);
  opened?.append(...details(entry));
}

const atEnd = new IntersectionObserver((seen) => seen.some((it) => it.isIntersecting) && extend(0, STRETCH));

/** Shows more at either end, and keeps what is in view where it is. */
function extend(earlier, later) {
  const kept = state.listed[earlier ? from : to - 1];
  const top = () => elements.get(kept).getBoundingClientRect().top;
  const before = top();
  show(from - earlier, to + later);
  const scroller = [list, byId("panel")].find((it) => it.scrollHeight > it.clientHeight + 1) ?? window;
  scroller.scrollBy(0, top() - before);
}

function show(first, last) {
  const { listed } = state;
  [from, to] = [Math.max(0, first), Math.min(listed.length, last)];
  const earlier = from > 0 && button("Show earlier changes", () => extend(STRETCH, 0));
  const later = to < listed.length && button("Show more changes", () => extend(0, STRETCH));
  const nothing = !listed.length && entries.length > 0 && el("p.soft", {}, "No change passes these filters.");
  const rows = underCauses(listed.slice(from, to), (entry) => elements.get(entry) ?? entryElement(entry));
  list.replaceChildren(...[earlier, ...rows, later, nothing].filter(Boolean));
  atEnd.disconnect();
  if (later) atEnd.observe(later);
}

onChange((changed) => {
  const index = state.listed.indexOf(state.selected);
  const hadFocus = list.contains(document.activeElement);
  if ("listed" in changed || ("selected" in changed && index >= 0 && (index < from || index >= to))) {
    show(index < STRETCH ? 0 : index - STRETCH / 2, Math.max(0, index) + STRETCH);
    list.scrollTop = 0;
  }
  if ("selected" in changed) {
    open(state.selected);
    if (hadFocus) opened?.querySelector("a").focus({ preventScroll: true });
    opened?.scrollIntoView({ block: "nearest" });
    opened?.firstChild.scrollIntoView({ block: "nearest" }); // the top of one that is too tall to fit
  }
  if ("lastTicked" in changed) for (const entry of elements.keys()) showTick(entry);
});
