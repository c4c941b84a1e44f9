// What the last action did besides what it was told to, and the ways to take that back.

import { grouped } from "../../shared/painter.js";
import { button, byId, counted, el, fill, toast } from "../dom.js";
import { travel } from "../edits.js";
import { crop } from "../map/crops.js";
import { placesOverview } from "../map/overview.js";
import { goTo } from "../navigation.js";
import { spelled } from "../reading.js";
import { act } from "../server.js";
import { state } from "../state.js";

const [MAX_KINDS, MAX_CROPS] = [5, 6];

const changeOf = ({ before, after }) => `${spelled(before)} → ${spelled(after)}`;

/** Null once anything else has been done. */
export const lastOutcome = () =>
  state.outcome?.status.revision === state.status.revision && !state.unsaved ? state.outcome : null;

export function changeCounts(moved) {
  const kinds = [...grouped(moved.map((change) => [changeOf(change), change]))];
  kinds.sort((a, b) => b[1].length - a[1].length);
  const rows = kinds
    .slice(0, MAX_KINDS)
    .map(([kind, { length }]) => el("li", {}, `${length.toLocaleString("en")} × ${kind}`));
  return el("ul", {}, rows, kinds.length > MAX_KINDS && el("li.faint", {}, "and others"));
}

/** Undoes the last action, and does it again with other details. */
async function redoWith(details) {
  const outcome = lastOutcome();
  if (await act("undo")) await act(outcome.action, { ...outcome.details, ...details });
}

const canStayHere = (outcome) => outcome?.action === "mark" && outcome.moved?.length > 0 && !outcome.details.erratum;

export function onlyHere() {
  if (!canStayHere(lastOutcome())) return toast("The last action was no example that changed other places.");
  return redoWith({ only_here: true });
}

export function nextMoved() {
  const places = lastOutcome()?.moved?.map(({ at }) => at) ?? [];
  if (!places.length) return toast("The last action changed no other place.");
  goTo(places[(places.indexOf(state.selected) + 1) % places.length]);
}

function keptClasses({ kept, details }) {
  const only = Object.fromEntries(Object.keys(details.places).map((place) => [place, [kept.brush]]));
  return [
    el("p", {}, `${kept.names.join(" and ")} stayed at ${counted(kept.count, "place")}, beside ${kept.brush}.`),
    button(`Leave only ${kept.brush}`, () => redoWith({ places: only })),
  ];
}

let drawn = [];

export function renderOutcome() {
  const outcome = lastOutcome();
  if (drawn[0] === outcome && drawn[1] === state.board) return;
  drawn = [outcome, state.board];
  byId("outcome").replaceChildren();
  if (!outcome?.moved) return;
  const { label, moved } = outcome;
  const places = moved.map(({ at }) => at);
  const sample = (change) =>
    button(crop(change.at, 76, 1.6), () => goTo(change.at), { title: `${change.at}: ${changeOf(change)}` });
  fill(
    byId("outcome"),
    el("h2", {}, "Last change"),
    el(
      "p",
      {},
      `${label}: `,
      el("b", {}, `${moved.length ? counted(moved.length, "other place") : "no other place"} changed`),
    ),
    el(
      "div.wrap",
      {},
      button("Undo", () => travel("undo"), { key: "U" }),
      canStayHere(outcome) && button("Only here", onlyHere, { key: "⇧O", title: "Keep this place, and teach nothing" }),
      moved.length > 0 && button("Show", nextMoved, { key: "⇧N", title: "Go to each changed place in turn" }),
    ),
    outcome.kept && keptClasses(outcome),
    moved.length > 0 && [
      el("div.row.moved", {}, placesOverview(places, 110, 90), changeCounts(moved)),
      el("div.samples", {}, moved.slice(0, MAX_CROPS).map(sample)),
    ],
  );
}
