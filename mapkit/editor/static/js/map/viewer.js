// The scan in Leaflet, with the reading on one canvas above it. At zoom 0 a pixel of the scan is one of the screen.

import { byId } from "../dom.js";
import { onChange, state } from "../state.js";
import { tileAddress } from "./crops.js";
import { paintReading } from "./painter.js";

const MARGIN = 0.25; // of the view, drawn beyond each edge so that a drag has something to show
const CLOSE_UP = 90; // screen pixels between centres
const ZOOMS = { minZoom: -9, maxZoom: 4 };

const toLatLng = ([x, y]) => L.latLng(-y, x);
const toPoint = ({ lat, lng }) => [lng, -lat];

const leaflet = L.map(byId("map"), {
  ...ZOOMS,
  crs: L.CRS.Simple,
  zoomSnap: 0,
  zoomDelta: 0.6,
  wheelPxPerZoomLevel: 140,
  attributionControl: false,
  keyboard: false,
  boxZoom: false,
  doubleClickZoom: false,
  fadeAnimation: false,
}).setView([0, 0], 0);
const canvas = document.createElement("canvas");
leaflet.createPane("reading").style.zIndex = 300; // between the tiles and the outlines
const overlay = L.svgOverlay(canvas, leaflet.getBounds(), { pane: "reading" }).addTo(leaflet);

// Tiles are shown at half their size or less, so that they are sharp between two levels and on fine screens.
const Scan = L.TileLayer.extend({
  getTileUrl({ x, y, z }) {
    return tileAddress(this.options.sheet, -1 - z, x, y);
  },
});

/** A line that shows on any scan. Gives the function that sets its shapes, each a list of points. */
function marker(color, weight) {
  const lines = [
    { color: "#1d2127", weight: weight + 2.5, opacity: 0.8 },
    { color, weight },
  ].map((style) => L.polyline([], { ...style, interactive: false }).addTo(leaflet));
  return (shapes) => lines.forEach((line) => line.setLatLngs(shapes.map((shape) => shape.map(toLatLng))));
}

export const showHover = marker("#ffffff", 2);
export const showStroke = marker("#ffd84d", 3);
const showSelection = marker("#4dd8ff", 3);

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
  const needed = { paint: state.layer, line: "lines", region: "regions" }[tool];
  return { ...shown, ...(needed && { [needed]: true }), ...(needed === "routes" && { lines: false }) };
}

let drawnZoom = null;

function repaint() {
  if (!state.board) return;
  drawnZoom = leaflet.getZoom();
  const size = leaflet.getSize().multiplyBy(1 + 2 * MARGIN);
  const bounds = leaflet.getBounds().pad(MARGIN);
  const [[left, top], [right, bottom]] = [bounds.getNorthWest(), bounds.getSouthEast()].map(toPoint);
  const scale = 2 ** leaflet.getZoom();
  const fine = scale * devicePixelRatio;
  Object.assign(canvas, { width: size.x * devicePixelRatio, height: size.y * devicePixelRatio });
  overlay.setBounds(bounds);
  const context = canvas.getContext("2d");
  context.setTransform(fine, 0, 0, fine, -left * fine, -top * fine);
  const reach = state.board.spacing;
  const hexes = [...state.board.hexes.values()].filter(
    ({ sheet, center: [x, y] }) =>
      sheet === state.sheet && x > left - reach && x < right + reach && y > top - reach && y < bottom + reach,
  );
  paintReading(context, scale, hexes, layersShown());
}

let frame = 0;

function repaintSoon() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(repaint);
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

const DRAWN_FROM = ["board", "pending", "shown", "tool", "layer", "sheet", "mode", "anchors", "proposal"];
let drawn = [];

onChange(() => {
  if (!state.board) return;
  showScan();
  showSelection([shapeOf(state.selected)]);
  if (DRAWN_FROM.some((key, index) => state[key] !== drawn[index])) repaintSoon();
  drawn = DRAWN_FROM.map((key) => state[key]);
});
const isDrawn = (margin) =>
  drawnZoom === leaflet.getZoom() && overlay.getBounds().contains(leaflet.getBounds().pad(margin));
leaflet.on("moveend", () => isDrawn(MARGIN / 2) || repaintSoon());
leaflet.on("drag", () => isDrawn(0) || repaintSoon());
new ResizeObserver(() => leaflet.invalidateSize({ pan: false })).observe(byId("map"));
