// A Leaflet map with one canvas above its scan. At zoom 0 a pixel of the scan is one of the screen.

const MARGIN = 0.25; // of the view, drawn beyond each edge so that a drag has something to show

export const ZOOMS = { minZoom: -9, maxZoom: 4 };
export const toLatLng = ([x, y]) => L.latLng(-y, x);
export const toPoint = ({ lat, lng }) => [lng, -lat];

export class Surface {
  #canvas = document.createElement("canvas");
  #drawnZoom = null;
  #frame = 0;

  /** `paint(context, scale, box)` draws in the scan's pixels; `box` is left, top, right, bottom. */
  constructor(element, paint, leafletOptions = {}) {
    this.paint = paint;
    const leaflet = (this.leaflet = L.map(element, {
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
      ...leafletOptions,
    }).setView([0, 0], 0));
    leaflet.createPane("reading").style.zIndex = 300; // between the tiles and the outlines
    this.overlay = L.svgOverlay(this.#canvas, leaflet.getBounds(), { pane: "reading" }).addTo(leaflet);
    leaflet.on("moveend", () => this.#isDrawn(MARGIN / 2) || this.repaintSoon());
    leaflet.on("drag", () => this.#isDrawn(0) || this.repaintSoon());
    new ResizeObserver(() => leaflet.invalidateSize({ pan: false })).observe(element);
  }

  #isDrawn(margin) {
    const { leaflet, overlay } = this;
    return this.#drawnZoom === leaflet.getZoom() && overlay.getBounds().contains(leaflet.getBounds().pad(margin));
  }

  repaint() {
    const { leaflet } = this;
    this.#drawnZoom = leaflet.getZoom();
    const size = leaflet.getSize().multiplyBy(1 + 2 * MARGIN);
    const bounds = leaflet.getBounds().pad(MARGIN);
    const [[left, top], [right, bottom]] = [bounds.getNorthWest(), bounds.getSouthEast()].map(toPoint);
    const scale = 2 ** leaflet.getZoom();
    const fine = scale * devicePixelRatio;
    Object.assign(this.#canvas, { width: size.x * devicePixelRatio, height: size.y * devicePixelRatio });
    this.overlay.setBounds(bounds);
    const context = this.#canvas.getContext("2d");
    context.setTransform(fine, 0, 0, fine, -left * fine, -top * fine);
    this.paint(context, scale, [left, top, right, bottom]);
  }

  repaintSoon() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.repaint());
  }

  /** A line that shows on any scan. Gives the function that sets its shapes, each a list of points. */
  marker(color, weight) {
    const lines = [
      { color: "#1d2127", weight: weight + 2.5, opacity: 0.8 },
      { color, weight },
    ].map((style) => L.polyline([], { ...style, interactive: false }).addTo(this.leaflet));
    return (shapes) => lines.forEach((line) => line.setLatLngs(shapes.map((shape) => shape.map(toLatLng))));
  }
}
