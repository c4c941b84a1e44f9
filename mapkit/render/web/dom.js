// Building the page. Text goes in as text nodes only, so markup in a name stays text.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `tag` may carry classes, as in "div.row". Attributes that start with "on" are listeners. */
export function el(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("aria-") && value !== undefined) element.setAttribute(key, String(value));
    else if (value || value === 0) element.setAttribute(key, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** Only the children that differ are replaced, so that focus and scrolling stay. Listeners are not compared. */
export function fill(container, ...children) {
  const wanted = present(children).map((child) => (child instanceof Node ? child : new Text(child)));
  const old = [...container.childNodes];
  wanted.forEach((child, index) => {
    if (!old[index]) container.append(child);
    else if (!old[index].isEqualNode(child)) old[index].replaceWith(child);
  });
  old.slice(wanted.length).forEach((child) => child.remove());
}

export const kbd = (key) => key && el("kbd", { "aria-hidden": true }, key);

export function button(label, onclick, { key, kind, pressed, ...attributes } = {}) {
  const tag = kind ? `button.${kind}` : "button";
  return el(tag, { type: "button", onclick, "aria-pressed": pressed, ...attributes }, label, kbd(key));
}

/** A class's letters on its colour. */
export function swatch(style) {
  const code = el("span.code", { "aria-hidden": true }, style.code);
  Object.assign(code.style, { background: style.color, color: style.ink });
  return code;
}

export const counted = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
