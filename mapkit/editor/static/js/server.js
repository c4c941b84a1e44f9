// Talking to the server: following its news, and sending actions one at a time.

import { toast } from "./dom.js";
import { state, update } from "./state.js";

export const ROOT = new URL("../../", import.meta.url).pathname;
const TAB = crypto.randomUUID();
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
      if (isBehind()) view = await get("view");
      if (state.offline) update({ offline: false });
    } catch {
      update({ offline: true });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    if (view) onView(view);
  }
}

/**
 * Resolves to the reply, or to {refused: findings}. `details` may be a function, which is called when its turn comes.
 */
export function attempt(action, details = {}) {
  update({ unsaved: state.unsaved + 1 });
  const send = async () => {
    const body = { action, tab: TAB, revision: state.status.revision, page: describePage() };
    body.details = details instanceof Function ? details() : details;
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(`${ROOT}actions`, { method: "POST", headers, body: JSON.stringify(body) });
    const reply = await response
      .json()
      .catch(() => ({ findings: [{ message: `The server said ${response.status}.` }] }));
    if (reply.status) hear(reply.status);
    return response.ok ? reply : { refused: reply.findings };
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
