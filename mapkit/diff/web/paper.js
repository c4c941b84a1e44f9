// What is listed, laid out for printing. It is made when the browser is about to print.

import { byId, el } from "../../render/web/dom.js";
import { summary } from "./filters.js";
import { key, overview, stepPictures, stepsOf } from "./pictures.js";
import { causeText, changeList, placeLabel, terms, underCauses } from "./rows.js";
import { data, entries, state } from "./state.js";

const MAX_PICTURED = 200; // entries; a browser runs out of memory long before 5,000
const [MAP_WIDTH, CROP_WIDTH, DENSITY] = [690, 170, 2];

function printed(entry, hasPictures) {
  const label = [entry.ticked && "✓ ", placeLabel(entry), " "];
  if (!hasPictures) return el("article.entry", {}, label, changeList(entry), terms(entry));
  const steps = stepsOf(entry);
  // A step that has no entry of its own in the list is printed with this one.
  const isListed = ({ cause }) => state.listed.some((other) => other.name === entry.name && other.cause === cause);
  const mine = steps.filter((step) => step.cause === entry.cause || !isListed(step));
  const step = (own) => {
    const cause = steps.length > 1 && causeText(own.cause, "h3", `Step ${steps.indexOf(own) + 1} of ${steps.length}: `);
    const pictures = stepPictures(entry.name, own, ["scan", "before", "after"], CROP_WIDTH, DENSITY);
    return el("article.entry", {}, el("div", {}, label, cause, changeList(own)), pictures);
  };
  return el("div", {}, mine.map(step));
}

export function layOutPaper() {
  const { listed, filters } = state;
  const places = listed.filter(({ isPlace }) => isPlace);
  const pictured = new Set(places.slice(0, MAX_PICTURED));
  const chosen = Object.entries(filters).flatMap(([name, value]) => (value ? `${name} ${value}` : []));
  const parts = [
    listed.length < entries.length && el("p", {}, `Only ${chosen.join(", ")}: ${summary(listed)}.`),
    places.length > MAX_PICTURED &&
      el("p", {}, `The first ${MAX_PICTURED} places have pictures. Filter the list to print those of others.`),
    data.maps && places.length > 0 && [overview(listed, MAP_WIDTH, DENSITY), key()],
    underCauses(listed, (entry) => printed(entry, pictured.has(entry))),
  ];
  byId("paper").replaceChildren(...parts.flat(Infinity).filter(Boolean));
}
