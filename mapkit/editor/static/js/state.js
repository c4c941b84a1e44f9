// What the page knows, and the one way to change it.

export const LAYERS = ["terrain", "features", "barriers", "routes"];
export const NONE = "none";
export const isHexside = (place) => place.includes("/");
export const onHexsides = (layer) => layer === "barriers" || layer === "routes";

export const state = {
  status: null, // the server's latest word
  offline: false,
  view: null, // the latest reading of the files
  map: null, // view.map
  board: null, // the geometry of the map that this mode shows
  pending: [], // marks that were made since that reading
  unsaved: 0, // actions on their way to the server
  mode: "misread",
  screen: "map",
  tool: "select",
  layer: "terrain",
  brush: null, // a class of the layer, or NONE
  selected: null,
  sheet: 0,
  erratum: null, // the item that corrections go into
  anchors: [], // ids typed with the numbering tool
  proposal: null, // what they would do
  outcome: null, // the last action, with its reply
  area: null, // {tool, corners} of a polygon that is being drawn
  region: null, // {name, stop} of the region tool
  shown: {
    scan: true,
    grid: true,
    terrain: true,
    features: true,
    barriers: true,
    routes: true,
    lines: false,
    regions: false,
    ids: false,
    examples: true,
    doubts: true,
  },
};

const listeners = [];
let scheduled = false;

export const onChange = (listener) => listeners.push(listener);

export function update(changes = {}) {
  Object.assign(state, changes);
  // What was begun with a tool is dropped with it, so that no key can finish it unseen.
  if (state.tool !== "numbering" && state.anchors.length) Object.assign(state, { anchors: [], proposal: null });
  if (state.tool !== "area") state.area = null;
  if (scheduled) return;
  scheduled = true;
  queueMicrotask(() => {
    scheduled = false;
    for (const listener of listeners) listener();
  });
}
