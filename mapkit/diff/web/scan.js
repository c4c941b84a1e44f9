// The scan, from the tiles that the page holds. There may be a second one, with the changes painted in.

import { byId } from "../../render/web/dom.js";

export const scan = JSON.parse(byId("scan").textContent);
export const hasAfterScan = scan?.overviews.length > 1;

const loads = [];

/** A browser keeps the JPEG, and decodes it only when it is drawn. */
function load(src) {
  const image = new Image();
  loads.push(new Promise((done) => Object.assign(image, { onload: done, onerror: done, src })));
  return image;
}

const overviews = scan?.overviews.map(load);
const tiles = scan?.tiles.map((own) => new Map(Object.entries(own).map(([key, src]) => [key, load(src)])));

export const scanLoaded = Promise.all(loads);

/** `context` draws in the scan's pixels. */
export function drawScan(context, side, [left, top, right, bottom]) {
  const which = hasAfterScan && side === "after" ? 1 : 0;
  const { a: fine, e: shiftX, f: shiftY } = context.getTransform();
  const [width, height] = scan.size;
  context.imageSmoothingQuality = "medium";
  if (fine * width <= overviews[which].width) return context.drawImage(overviews[which], 0, 0, width, height);
  const span = scan.tileSpan;
  context.save();
  context.resetTransform();
  for (let column = Math.max(0, Math.floor(left / span)); column * span < Math.min(right, width); column++) {
    for (let row = Math.max(0, Math.floor(top / span)); row * span < Math.min(bottom, height); row++) {
      const image = tiles[which].get(`${column},${row}`) ?? tiles[0].get(`${column},${row}`);
      if (!image) continue;
      // On whole pixels of the screen, or seams would show.
      const pixel = (x, y) => [Math.round(x * fine + shiftX), Math.round(y * fine + shiftY)];
      const [x, y] = pixel(column * span, row * span);
      const [endX, endY] = pixel(
        column * span + image.width * scan.pixelSpan,
        row * span + image.height * scan.pixelSpan,
      );
      context.drawImage(image, x, y, endX - x, endY - y);
    }
  }
  context.restore();
}
