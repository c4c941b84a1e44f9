// The scan in Leaflet, with the reading on one canvas above it. At zoom 0 a pixel of the scan is one of the screen.

import { Surface, ZOOMS, toLatLng, toPoint } from "../../shared/surface.js";
import { byId } from "../dom.js";
import { onChange, state } from "../state.js";
import { tileAddress } from "./crops.js";
import { paintReading } from "./painter.js";

const CLOSE_UP = 90; // screen pixels between centres

const surface = new Surface(byId("map"), (context, scale, box) => {
  if (state.board) paintReading(context, scale, state.board.hexesIn(state.sheet, box), layersShown());
});
const { leaflet } = surface;

// Tiles are shown at half their size or less, so that they are sharp between two levels and on fine screens.
const Scan = L.TileLayer.extend({
  getTileUrl({ x, y, z }) {
    return tileAddress(this.options.sheet, -1 - z, x, y);
  },
});

export const showHover = surface.marker("#ffffff", 2);
export const showStroke = surface.marker("#ffd84d", 3);
const showArea = surface.marker("#ffd84d", 2);
const showSelection = surface.marker("#4dd8ff", 3);

export function shapeOf(place, across = false) {
  const spot = place && state.board.locate(place);
  if (!spot || spot.hex.sheet !== state.sheet) return [];
  if (!spot.ends) return [...spot.outline, spot.outline[0]];
  return across ? [spot.outline[0], spot.outline[2]] : spot.ends;
}

export const pointOf = (event) => toPoint(leaflet.mouseEventToLatLng(event));
export const zoomBy = (steps) => leaflet.setZoom(leaflet.getZoom() + steps * leaflet.options.zoomDelta);
export const panBy = ([x, y]) => leaflet.panBy(leaflet.getSize().scaleBy(L.point(x, y)).divideBy(3));
export const viewpoint = () => ({ center: toPoint(leaflet.getCenter()), zoom: leaflet.getZoom() });
export const lookFrom = ({ center, zoom }) => leaflet.setView(toLatLng(center), zoom, { animate: false });
export const keepInView = (point) => leaflet.panInside(toLatLng(point), { padding: [CLOSE_UP, CLOSE_UP] });
export const onMoved = (listener) => leaflet.on("moveend", listener);

export function fit() {
  const sheet = state.map.sheets[state.sheet];
  const corners = sheet
    ? [
        [0, 0],
        [sheet.width, sheet.height],
      ]
    : state.board.bounds(0);
  leaflet.fitBounds(corners.map(toLatLng), { animate: false, padding: [8, 8] });
}

export function lookAt(center) {
  lookFrom({ center, zoom: Math.max(leaflet.getZoom(), Math.log2(CLOSE_UP / state.board.spacing)) });
}

function layersShown() {
  const { shown, tool } = state;
  if (tool === "numbering")
    return { scan: shown.scan, grid: true, ids: true, anchors: state.anchors, newIds: state.proposal?.ids };
  if (tool === "outline") return { ...shown, terrain: false, doubts: false, grid: true, offMap: true };
  const needed = { paint: state.layer, line: "lines", region: "regions", area: "regions" }[tool];
  return { ...shown, moved: true, ...(needed && { [needed]: true }), ...(needed === "routes" && { lines: false }) };
}

let scan = { key: "", layer: null };

function showScan() {
  const sheet = state.shown.scan ? state.map.sheets[state.sheet] : undefined;
  const key = sheet ? `${state.sheet} ${sheet.stamp}` : "";
  if (key === scan.key) return;
  scan.layer?.remove();
  scan = { key, layer: null };
  if (!sheet) return;
  const bounds = L.latLngBounds(toLatLng([0, 0]), toLatLng([sheet.width, sheet.height]));
  scan.layer = new Scan("", { ...ZOOMS, sheet: state.sheet, bounds, tileSize: sheet.tileSize / 2, maxNativeZoom: -1 });
  scan.layer.addTo(leaflet);
}

const DRAWN_FROM = [
  "board",
  "pending",
  "shown",
  "tool",
  "layer",
  "sheet",
  "mode",
  "anchors",
  "proposal",
  "outcome",
  "unsaved",
];
let drawn = [];

onChange(() => {
  if (!state.board || state.screen !== "map") return; // what lies under another screen can wait
  showScan();
  showSelection([shapeOf(state.selected)]);
  const corners = state.area?.corners ?? [];
  showArea([[...corners, ...corners.slice(0, 1)]]);
  if (DRAWN_FROM.some((key, index) => state[key] !== drawn[index])) surface.repaintSoon();
  drawn = DRAWN_FROM.map((key) => state[key]);
});
