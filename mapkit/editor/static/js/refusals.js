// An action that was refused, with the buttons that resolve it.

import { choose } from "./dialogs.js";
import { capitalized, el } from "./dom.js";
import { placesOverview } from "./map/overview.js";
import { editFiles } from "./panels/files.js";
import { changeCounts } from "./panels/outcome.js";

/** Resolves to the details with which to try again, or to null. */
export async function offerRemedies({ findings: [{ code, message }], remedies, moved }) {
  const isLarge = code === "large-change";
  const places = moved.map(({ at }) => at);
  const text = [
    el("p", {}, `${isLarge ? message : capitalized(message)}.`),
    moved.length > 0 && el("div.row.moved", {}, placesOverview(places, 200, 150), changeCounts(moved)),
    remedies.some(({ details }) => details?.only_here) &&
      el("p.faint", {}, "“Only here” mends and confirms your place, and teaches nothing."),
  ];
  // No digit and no Enter answers this, as it may open while doubts are being answered with those.
  const keyOf = (remedy, index) => (remedy.file ? "L" : ["Y", "O"][index]);
  const choices = remedies.map((remedy, index) => ({ ...remedy, key: keyOf(remedy, index) }));
  const chosen = await choose(isLarge ? "This changes a lot" : "Not done yet", text, choices);
  if (chosen?.file) editFiles(chosen);
  return chosen?.details ?? null;
}
