// Questions in a dialog. Enter answers, and Escape cancels.

import { button, capitalized, el, kbd } from "./dom.js";

/** Shows content until it is closed, and resolves then. */
export function show(title, content, { wide = false } = {}) {
  const dialog = el(wide ? "dialog.wide" : "dialog", { "aria-label": title }, el("h3", {}, title), content);
  document.body.append(dialog);
  dialog.showModal();
  const closed = new Promise((resolve) => dialog.addEventListener("close", resolve)).then(() => dialog.remove());
  return { dialog, closed };
}

export function tell(title, content, options) {
  const close = button("Close", () => shown.dialog.close(), { key: "Esc", autofocus: true });
  const shown = show(title, [content, el("div.buttons", {}, close)], options);
}

/** Resolves to one of the choices, each with a `label` and a letter as its `key`, or to null. */
export async function choose(title, text, choices) {
  let chosen = null;
  function pick(choice) {
    chosen = choice;
    dialog.close();
  }
  const buttons = choices.map((choice, index) =>
    button(choice.label, () => pick(choice), { key: choice.key, kind: !index && "primary" }),
  );
  const cancel = button("Cancel", () => pick(null), { key: "Esc" });
  const body = el("div.question", { tabindex: -1, autofocus: true }, text, el("div.buttons", {}, cancel, buttons));
  const { dialog, closed } = show(title, body);
  dialog.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    const choice = !ctrlKey && !metaKey && choices.find((other) => other.key === key.toUpperCase());
    if (choice) pick(choice);
  });
  await closed;
  return chosen;
}

function control({ name, value, options, type = "text", required, step, suggestions }) {
  if (options) {
    const choices = options.map(([key, label]) => el("option", { value: key, selected: key === value }, label));
    return el("select", { name }, choices);
  }
  const initial = type === "checkbox" ? { checked: value } : { value };
  return el("input", {
    name,
    type,
    required,
    step,
    autocomplete: "off",
    list: suggestions && "suggestions",
    ...initial,
  });
}

/**
 * Resolves to the fields' values by name, or to null. `submit` may give a message, which keeps the dialog open.
 * `extra` is a further button, as [label, what it does].
 */
export async function ask(title, fields, { text, verb = "OK", submit, extra, wide } = {}) {
  let answer = null;
  const inputs = fields.map(control);
  const complaint = el("p.fault", { role: "alert" });
  const accept = el("button.primary", { autofocus: !fields.length }, verb, kbd("Enter"));
  async function onsubmit(event) {
    event.preventDefault();
    const read = (input) => (input.type === "checkbox" ? input.checked : input.value.trim());
    const values = Object.fromEntries(inputs.map((input) => [input.name, read(input)]));
    const isBlank = fields.some(({ name, required }) => required && !values[name]);
    accept.disabled = true;
    complaint.textContent = capitalized(
      isBlank ? "spaces alone say nothing; type some words." : (await submit?.(values)) || "",
    );
    accept.disabled = false;
    if (complaint.textContent) return;
    answer = values;
    dialog.close();
  }
  function runExtra() {
    dialog.close();
    extra[1]();
  }
  const cancel = button("Cancel", () => dialog.close(), { key: "Esc" });
  const form = el(
    "form",
    { onsubmit },
    typeof text === "string" ? el("p.faint", {}, text) : text,
    fields.map((field, index) => el("label", {}, field.label, inputs[index])),
    el(
      "datalist",
      { id: "suggestions" },
      fields.flatMap(({ suggestions = [] }) => suggestions.map((value) => el("option", { value }))),
    ),
    complaint,
    el("div.buttons", {}, extra && [button(extra[0], runExtra), el("span.grow")], cancel, accept),
  );
  const { dialog, closed } = show(title, form, { wide });
  inputs[0]?.select?.();
  await closed;
  return answer;
}
