// Changing places, in either mode. A misprint goes into the open errata item, and its reason is asked for first.

import { ask } from "./dialogs.js";
import { toast } from "./dom.js";
import { asClasses, classesAt, isChecked, recordAt } from "./reading.js";
import { act, attempt, reasons } from "./server.js";
import { NONE, isHexside, state, update } from "./state.js";

export const REASON_FIELDS = [
  { name: "why", label: "What is wrong with the print, and why?", required: true },
  { name: "cite", label: "Where the publisher says so (optional)" },
];

/** Resolves to whether an item is open. */
export async function startErratum() {
  const files = state.view.errata.filter((errata) => errata.writable);
  const options = [...files.map((errata) => [errata.file, errata.name]), ["", "A new errata file"]];
  const usual = state.erratum?.file || files.find((errata) => errata.isDefault)?.file;
  const file = { name: "file", label: "Write it to", options, value: usual ?? "" };
  const text = "Your corrections go into this item until you start another.";
  const erratum = await ask("New errata item", [...REASON_FIELDS, ...(files.length ? [file] : [])], {
    text,
    verb: "Start",
  });
  if (erratum) update({ erratum });
  return Boolean(erratum);
}

const isReady = async () => state.mode === "misread" || state.erratum || startErratum();

/** As `attempt`, for an action that depends on the mode. */
export async function attemptInMode(action, details) {
  const erratum = state.mode === "misprint" ? state.erratum : null;
  const reply = await attempt(action, () => ({ ...details, erratum }));
  if (erratum && reply.file) Object.assign(erratum, { file: reply.file, item: reply.item ?? erratum.item });
  return reply;
}

export async function edit(action, details) {
  if (!(await isReady())) return null;
  const reply = await attemptInMode(action, details);
  if (reply.refused) toast(reasons(reply.refused), { fault: true });
  return reply.refused ? null : reply;
}

export async function askThenEdit(title, fields, options) {
  return (await isReady()) && ask(title, fields, options);
}

/** Shows a mark at once, until the reading that includes it arrives. */
async function showWhile(layer, places, saving, confirms = false) {
  const mark = { layer, places, confirms, mode: state.mode, edition: Infinity };
  update({ pending: [...state.pending, mark] });
  const reply = await saving;
  mark.edition = reply ? reply.status.edition : -1;
  dropSettled();
  return reply;
}

export function dropSettled() {
  update({ pending: state.pending.filter((mark) => mark.edition > state.view.edition) });
}

/** `places` gives each place exactly these classes. */
export async function mark(layer, places, details = {}) {
  if (!Object.keys(places).length) return null;
  if (state.mode === "misprint" && !(await isReady())) return null;
  return showWhile(layer, places, edit("mark", { layer, places, ...details }));
}

/** Gives places these classes and confirms them. Nothing is taught. */
export const mend = (layer, places) => showWhile(layer, places, act("mark", { layer, places, only_here: true }), true);

export function confirm(layer, places) {
  const seen = each(places, (place) => classesAt(layer, place));
  return showWhile(layer, seen, act("confirm", { layer, places: seen }), true);
}

const teaches = () => state.mode === "misread" && state.map.sheets.length > 0;
const each = (places, names) => Object.fromEntries(places.map((place) => [place, names(place)]));

/** The brush is added to what the places have, as a road may run beside a railway; with `alone` it replaces that. */
export async function paint(places, alone) {
  const { layer, brush } = state;
  const replaces = alone || layer === "terrain" || brush === NONE;
  const others = each(places, (place) => (replaces ? [] : classesAt(layer, place).filter((name) => name !== brush)));
  const reply = await mark(
    layer,
    each(places, (place) => [...others[place], ...asClasses(brush)]),
  );
  const shared = Object.values(others).filter((names) => names.length);
  if (reply && shared.length) reply.kept = { brush, count: shared.length, names: [...new Set(shared.flat())] };
}

export const forget = (layer, places) =>
  showWhile(
    layer,
    each(places, () => null),
    act("forget", { layer, places }),
  );

/** Forgets examples; where there are none to forget, as in errata, takes the brush's class away. */
export function erase(places, layer = state.layer) {
  if (teaches()) {
    const taught = places.filter((place) => isChecked(layer, place));
    if (!taught.length) return toast("There is no example or confirmation here to forget.");
    return forget(layer, taught);
  }
  if (layer === "terrain") return toast("Every hex has a terrain; choose the right one and click.");
  return mark(
    layer,
    each(places, (place) => classesAt(layer, place).filter((name) => name !== state.brush)),
  );
}

export async function travel(way) {
  const reply = await act(way);
  if (!reply) return null;
  update({ pending: [] });
  toast(`${way === "undo" ? "Undone" : "Done again"}: ${reply.label}`);
  return reply;
}

export function describe(place = state.selected) {
  if (!place) return toast("Select a place first.");
  const { name = null, elevation = null } = recordAt(place);
  const fields = [{ name: "name", label: "Name", value: name }];
  if (!isHexside(place))
    fields.push({ name: "elevation", label: "Elevation", type: "number", step: "any", value: elevation });
  async function submit(typed) {
    const values = {};
    const height = typed.elevation ? Number(typed.elevation) : null;
    if ((typed.name || null) !== name) values.name = typed.name || null;
    if (height !== elevation) values.elevation = height;
    const reply = await attemptInMode("describe", { place, values });
    return reply.refused && reasons(reply.refused);
  }
  return askThenEdit(`Name ${place}`, fields, { submit });
}
