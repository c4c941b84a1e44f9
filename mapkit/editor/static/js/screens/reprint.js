// The errata as `mapkit reprint` paints them: each changed patch of the scan, before and after.

import { button, counted, el } from "../dom.js";
import { goTo, setScreen } from "../navigation.js";
import { ROOT } from "../server.js";
import { state } from "../state.js";

let shown = null; // the edition of the files that the section shows, or is being painted for

function card({ places, items, before, after }) {
  const picture = (label, src) =>
    el("figure", {}, el("img", { src, alt: `${label}: ${places.join(", ")}` }), el("figcaption", {}, label));
  const showOnMap = () => (setScreen("map"), goTo(places[0]));
  return el(
    "article",
    {},
    el("div.pair", {}, picture("Printed", before), picture("Reprinted", after)),
    items.map(({ item, cite }) => el("p", {}, cite ? `${item}: ${cite}` : item)),
    button(`See ${places[0]} on the map`, showOnMap, { kind: "plain" }),
  );
}

function contents({ findings, patches, count }) {
  if (findings) return findings.map(({ message }) => el("p", {}, message));
  if (!count) return el("p", {}, "No erratum changes the picture.");
  const title = counted(count, "patch", "patches") + (count > patches.length ? `, the first ${patches.length}` : "");
  return [el("h3", {}, title), el("div.patches", {}, patches.map(card))];
}

async function render(section) {
  const { edition } = state.view;
  if (shown === edition) return;
  shown = edition;
  section.replaceChildren(el("p", { role: "status" }, "Painting the errata into the scan..."));
  const reply = await fetch(`${ROOT}reprint`)
    .then((response) => response.json())
    .catch(() => ({ findings: [{ message: "The editor could not paint the reprint." }] }));
  if (shown === edition) section.replaceChildren(...[contents(reply)].flat());
}

export const REPRINT = {
  name: "reprint",
  key: "Shift+Q",
  title: "Reprint",
  label: () => "Reprint",
  hint: () => "mapkit reprint writes the whole picture, and stickers of these patches.",
  commands: [],
  isOffered: () => state.view.errata.length > 0,
  render,
};
