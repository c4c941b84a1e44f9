// Asking where the printed key is: a box dragged on the whole scan, or an image of its own.

import { ask } from "../dialogs.js";
import { el } from "../dom.js";
import { drawTiles, tilesUnder } from "../map/crops.js";
import { attempt, reasons } from "../server.js";
import { state } from "../state.js";

const MAX_WIDTH = 900;
const ROOM_FOR_FIELDS = 340; // of the window's height

/** The sheet as a picture to drag on. `onBox` gets left, top, right and bottom in pixels of the scan. */
function boxPicker(sheetIndex, onBox) {
  const { width, height } = state.map.sheets[sheetIndex];
  const zoom = Math.min(MAX_WIDTH / width, Math.max(200, innerHeight - ROOM_FOR_FIELDS) / height);
  const scale = zoom * devicePixelRatio;
  const canvas = el("canvas", { width: Math.round(width * scale), height: Math.round(height * scale) });
  const frame = el("div", { hidden: true });
  const picker = el("div", { id: "key-picker", role: "img", "aria-label": "The whole scan" }, canvas, frame);
  picker.style.width = `${width * zoom}px`;
  tilesUnder(sheetIndex, [0, 0], Math.max(width, height), scale).then((pieces) =>
    drawTiles(canvas.getContext("2d"), pieces, [0, 0], scale),
  );
  function pixelOf({ clientX, clientY }) {
    const box = canvas.getBoundingClientRect();
    const within = (share) => Math.min(Math.max(share, 0), 1);
    return [width * within((clientX - box.left) / box.width), height * within((clientY - box.top) / box.height)];
  }
  let start = null;
  picker.addEventListener("pointerdown", (event) => {
    start = pixelOf(event);
    picker.setPointerCapture(event.pointerId);
  });
  picker.addEventListener("pointermove", (event) => {
    if (!start || !picker.hasPointerCapture(event.pointerId)) return;
    const [[left, right], [top, bottom]] = pixelOf(event).map((end, axis) => [start[axis], end].sort((a, b) => a - b));
    const percents = [top / height, 1 - right / width, 1 - bottom / height, left / width];
    frame.hidden = false;
    frame.style.inset = percents.map((share) => `${100 * share}%`).join(" ");
    onBox([left, top, right, bottom].map(Math.round));
  });
  return picker;
}

export function askForKey() {
  const { sheet } = state;
  const picker = boxPicker(sheet, (box) => {
    const input = picker.closest("form").elements.box;
    input.value = box.join(", ");
    input.focus(); // so that Enter reads it
  });
  async function submit({ box, image }) {
    const corners = (box.match(/\d+(\.\d+)?/g) ?? []).map(Number);
    if (!image && corners.length !== 4) return "drag a box round the key, or name its image.";
    const { name } = state.map.sheets[sheet];
    const reply = await attempt("read-key", { key: image ? { image } : { box: corners, ...(name && { sheet: name }) } });
    return reply.refused && reasons(reply.refused);
  }
  const fields = [
    { name: "box", label: "Drag a box round it above: left, top, right, bottom" },
    { name: "image", label: "Or name an image of the key, in the recipe’s folder" },
  ];
  return ask("Where is the key?", fields, { text: picker, verb: "Read it", submit, wide: true });
}
