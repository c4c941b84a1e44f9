// Causes and changes as text, for the list and for paper.

import { el } from "../../render/web/dom.js";
import { STATUS_NAMES, placeName } from "./state.js";

const TAGS = { old: "del", new: "ins", deleted: "del.deleted", inserted: "ins.inserted" };

const piece = ([kind, text]) => (kind in TAGS ? el(TAGS[kind], {}, text) : text === " -> " ? " → " : text);

export function changeList({ changes, remark }) {
  const items = changes.map(({ phrase }) => el("li", {}, phrase.map(piece)));
  return el("ul", {}, remark ? el("li", {}, remark) : items);
}

export const terms = ({ changes }) => changes.map((change) => change.terms && el("p.soft", {}, change.terms));

export function placeLabel(entry) {
  const name = placeName(entry);
  return entry.isPlace && el("span", {}, el("b", {}, entry.name), name && [" ", el("span.soft", {}, name)]);
}

export function causeText({ status, title, cite, why }, tag, prefix) {
  const badge = !["applied", "remark"].includes(status) && el(`span.status.${status}`, {}, STATUS_NAMES[status]);
  return [el(tag, {}, prefix, badge, title, cite && [" ", el("span.cite", {}, `(${cite})`)]), why && el("p", {}, why)];
}

/** The entries as `draw` makes them, each run of them under the heading of its cause. */
export const underCauses = (entries, draw) =>
  entries.flatMap((entry, index) => [
    ...(entry.cause === entries[index - 1]?.cause ? [] : [el("div.cause", {}, causeText(entry.cause, "h2"))]),
    draw(entry),
  ]);
