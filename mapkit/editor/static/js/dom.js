// What the editor adds to the shared ways of building a page.

import { byId } from "../shared/dom.js";

export * from "../shared/dom.js";

export const percent = (chance) => `${Math.min(99, Math.round(100 * chance))}%`;
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

let toastTimer;

export function toast(message, { fault = false } = {}) {
  const box = byId("toast");
  Object.assign(box, { textContent: capitalized(message), className: fault ? "fault" : "", hidden: false });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.hidden = true), 2500 + 50 * message.length); // time enough to read it
}
