// The palette: each layer's classes, and the tools.

import { ask } from "../dialogs.js";
import { button, byId, counted, el, fill, kbd, swatch, toast } from "../dom.js";
import { askThenEdit, attemptInMode, edit } from "../edits.js";
import { startArea } from "../map/area.js";
import { setBrush, setLayer, setScreen, setTool } from "../navigation.js";
import { classesOf, styleOf, tally } from "../reading.js";
import { act, attempt, reasons } from "../server.js";
import { LAYERS, NONE, onHexsides, state, update } from "../state.js";
import { chooseRegion } from "./regions.js";

const ABOUT = {
  terrain: "One in each hex: clear, forest, sea",
  features: "Symbols in a hex: city, port",
  barriers: "Along hexsides: river, ridge",
  routes: "Across hexsides: road, rail",
};

/** Lists a class at once, so that its examples can be clicked while the server is still reading. */
function anticipate(layer, name) {
  const classes = state.map.classes[layer].filter((style) => style.name !== name);
  const style = {
    ...styleOf(layer, NONE),
    name,
    code: name.slice(0, 2),
    origin: state.mode === "misread" ? "recipe" : "errata",
  };
  state.map.classes[layer] = [...classes, style];
}

/** Resolves to why not, or to nothing. The new class is then in hand. */
export async function createClass(layer, name) {
  const reply = await attemptInMode("add-class", { layer, name });
  if (reply.refused) return reasons(reply.refused);
  if (!classesOf(layer).some((style) => style.name === reply.name)) anticipate(layer, reply.name);
  if (state.screen !== "proofread") setScreen("map");
  setBrush(layer, reply.name);
}

/** In Misprinted mode a class of the recipe stays there, and an erratum drops it. */
export async function removeInMode(action, details, isFromErrata) {
  const reply = await (isFromErrata ? act : edit)(action, details);
  if (reply && !reply.said) toast(`Done: ${reply.label}.`);
  return reply;
}

export function addClass(layer) {
  const submit = ({ name }) => createClass(layer, name);
  askThenEdit(`New class of ${layer}`, [{ name: "name", label: "Name", required: true }], {
    text: `${ABOUT[layer]}.`,
    verb: "Add",
    submit,
  });
}

export function changeClass(layer, name) {
  if (!name || name === NONE) return toast("Choose a class first.");
  const { color, origin } = styleOf(layer, name);
  async function submit(typed) {
    const reply = await attempt("change-class", {
      layer,
      name,
      new_name: typed.name,
      color: typed.color === color ? null : typed.color,
    });
    if (reply.refused) return reasons(reply.refused);
    if (state.layer === layer && state.brush === name) update({ brush: reply.name });
  }
  const fields = [
    { name: "name", label: "Name", value: name, required: true },
    { name: "color", label: "Colour", type: "color", value: color },
  ];
  const isErratum = state.mode === "misprint" && origin !== "errata";
  const remove = () => removeInMode("remove-class", { layer, name }, origin === "errata");
  const text = isErratum && "A name and a colour are no misprints, so they are changed in the recipe.";
  ask(`The class ${name}`, fields, {
    text,
    submit,
    extra: [isErratum ? "Drop it by an erratum" : "Delete it", remove],
  });
}

function lineSample({ color, dashes }) {
  const [width, height, scale] = [30, 4, 2];
  const sample = el("canvas.sample", { width: width * scale, height: height * scale, "data-look": [color, dashes] });
  const context = Object.assign(sample.getContext("2d"), { strokeStyle: color, lineWidth: height * scale });
  context.setLineDash(dashes.map((length) => length * height * scale));
  context.stroke(new Path2D(`M0 ${(height * scale) / 2}h${width * scale}`));
  return sample;
}

export const sampleOf = (layer, style) =>
  onHexsides(layer) && style.name !== NONE ? lineSample(style) : swatch(style);

function classRow(layer, style) {
  const { name } = style;
  const [places, examples] = [tally(layer).places.get(name) ?? 0, tally(layer).examples.get(name) ?? 0];
  const pressed = state.layer === layer && state.brush === name;
  const counts = [
    name !== NONE && (onHexsides(layer) ? counted(places, "side") : counted(places, "hex", "hexes")),
    state.map.sheets.length > 0 && counted(examples, "example"),
  ].filter(Boolean);
  const label = [
    state.layer === layer && kbd(style.key),
    sampleOf(layer, style),
    el("span.grow", {}, el("span.clip", {}, name), el("small", { "aria-hidden": true }, counts.join(" · "))),
  ];
  return el(
    "li",
    {},
    button(label, () => setBrush(layer, name), { kind: "plain", pressed, title: name }),
    pressed &&
      name !== NONE &&
      button("…", () => changeClass(layer, name), {
        kind: "plain",
        "aria-label": `Change ${name}`,
        title: "Rename, recolour or delete (C)",
      }),
  );
}

function layerSection(layer) {
  const classes = classesOf(layer);
  const isCurrent = layer === state.layer;
  const { places, confirmed } = state.map.progress[layer] ?? {};
  const errors = confirmed < places ? state.map.expectedErrors[layer] : 0;
  return el(
    isCurrent ? "section.current" : "section",
    { "aria-label": layer },
    el(
      "div.row",
      {},
      button([el("h2", {}, layer)], () => setLayer(layer), { kind: "plain", key: layer[0].toUpperCase() }),
      el("span.grow"),
      button("+ New", () => addClass(layer), {
        kind: "plain",
        key: isCurrent && "N",
        "aria-label": `New class of ${layer}`,
      }),
    ),
    classes.length
      ? el(
          "ul",
          {},
          classes.map((style) => classRow(layer, style)),
        )
      : el("p.faint", {}, ABOUT[layer]),
    errors >= 0.5 && el("p", {}, el("small", {}, `About ${Math.round(errors)} may be wrong`)),
  );
}

let layerInView = null;

export function renderPalette() {
  const tool = (name, label, key, choose = () => setTool(name)) =>
    el("li", {}, button([el("span.grow", {}, label)], choose, { key, kind: "plain", pressed: state.tool === name }));
  const tools = [
    tool("select", "Select and name", "V"),
    tool("numbering", "Fix the numbering", "I"),
    tool("outline", "Hexes on or off the map", "O"),
    tool("line", "Redraw a line", "L"),
    tool("region", "Flood a region", "A", chooseRegion),
    tool("area", "Draw an area", "X", startArea),
  ];
  fill(
    byId("palette"),
    LAYERS.map(layerSection),
    el("section", { "aria-label": "Tools" }, el("h2", {}, "Tools"), el("ul", {}, tools)),
  );
  if (layerInView !== state.layer) byId("palette").querySelector(".current").scrollIntoView({ block: "nearest" });
  layerInView = state.layer;
}
