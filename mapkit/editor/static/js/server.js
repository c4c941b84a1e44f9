// Talking to the server: following its news, and sending actions one at a time.

import { toast } from "./dom.js";
import { justChecked } from "./reading.js";
import { offerRemedies } from "./refusals.js";
import { state, update } from "./state.js";

export const ROOT = new URL("../../", import.meta.url).pathname;
const TAB = crypto.randomUUID();
const MAX_AHEAD = 2; // actions in the queue
const LULL_MS = 100;
const RETRY_MS = 2000;
const STOPPED = "The editor has stopped, so this was not saved. Run mapkit edit again to go on.";

let queue = Promise.resolve();
let describePage = () => null;

export async function get(path) {
  const response = await fetch(ROOT + path);
  if (!response.ok) throw new Error(`${response.status} for ${path}`);
  return response.json();
}

function hear(status) {
  const before = state.status;
  if (before && status.version <= before.version) return;
  if (before && status.edition !== before.edition && status.editor && status.editor !== TAB) {
    toast(`The files were changed ${status.editor === "disk" ? "on disk" : "in another tab"}; this page follows them.`);
  }
  update({ status });
}

/** Runs for ever. `describe` gives the state of the page, which the server keeps for the next start. */
export async function follow(onView, describe) {
  describePage = describe;
  for (;;) {
    let view = null;
    const isBehind = () => state.status && state.status.shownEdition > (state.view?.edition ?? -1);
    try {
      if (!isBehind()) hear(await get(`status?after=${state.status?.version ?? -1}`));
      // A reading that the next actions will outdate is not worth its time.
      if (isBehind() && state.view && state.unsaved > MAX_AHEAD)
        await new Promise((resolve) => setTimeout(resolve, LULL_MS));
      else if (isBehind()) view = await get("view");
      if (state.offline) update({ offline: false });
    } catch {
      update({ offline: true });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    if (view) onView(view);
  }
}

async function post(action, details) {
  const body = JSON.stringify({ action, details, tab: TAB, revision: state.status.revision, page: describePage() });
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`${ROOT}actions`, { method: "POST", headers, body });
  const reply = await response.json().catch(() => ({ findings: [{ message: `The server said ${response.status}.` }] }));
  if (reply.status) hear(reply.status);
  if (response.ok) return Object.assign(reply, { action, details });
  const remedy = reply.remedies?.length && (await offerRemedies(reply));
  if (remedy) return post(action, { ...details, ...remedy });
  return { refused: reply.remedies?.length ? [{ message: "Nothing was changed." }] : reply.findings };
}

/**
 * Resolves to the reply, or to {refused: findings}. `details` may be a function, which is called when its turn comes.
 * Where a refusal has remedies they are offered first, and later actions wait for the answer.
 */
export function attempt(action, details = {}) {
  update({ unsaved: state.unsaved + 1 });
  const send = async () => {
    const reply = await post(action, details instanceof Function ? details() : details);
    if (reply.details && ["mark", "confirm"].includes(action) && !reply.details.erratum)
      for (const place in reply.details.places) justChecked.add(`${reply.details.layer} ${place}`);
    if (reply.said) toast(`${reply.said}.`);
    if (!reply.refused && !reply.unchanged) update({ outcome: reply });
    return reply;
  };
  const result = queue.then(send).catch(() => ({ refused: [{ message: STOPPED }] }));
  // The next action waits until the caller has seen this reply.
  queue = result
    .then(() => new Promise((resolve) => setTimeout(resolve)))
    .then(() => update({ unsaved: state.unsaved - 1 }));
  return result;
}

export const reasons = (findings) =>
  findings
    .filter((finding) => finding.severity !== "note")
    .slice(0, 3)
    .map((finding) => finding.message)
    .join("\n");

/** As `attempt`, but a refusal is shown, and gives null. */
export async function act(action, details) {
  const reply = await attempt(action, details);
  if (reply.refused) toast(reasons(reply.refused), { fault: true });
  return reply.refused ? null : reply;
}
