// An area drawn as a polygon. The hexes inside it go to the tool that was in hand.

import { toast } from "../dom.js";
import { chooseRegion } from "../panels/regions.js";
import { onHexsides, state, update } from "../state.js";
import { distance } from "../../shared/board.js";
import { TOOLS } from "./tools.js";
import { viewpoint } from "./viewer.js";

const CLOSING_REACH = 10; // screen pixels from the first corner

export async function startArea() {
  if (state.tool === "area") return toast("Click the corners of the area, then press Enter.");
  const takesHexes = ["region", "outline"].includes(state.tool) || (state.tool === "paint" && !onHexsides(state.layer));
  if (takesHexes || (await chooseRegion())) update({ area: { tool: state.tool, corners: [] }, tool: "area" });
}

export function addCorner(point) {
  const { corners } = state.area;
  if (corners.length > 2 && distance(point, corners[0]) * 2 ** viewpoint().zoom < CLOSING_REACH) return closeArea();
  update({ area: { ...state.area, corners: [...corners, point] } });
}

export const dropCorner = () => update({ area: { ...state.area, corners: state.area.corners.slice(0, -1) } });

/** By the even-odd rule. */
function isInside([x, y], corners) {
  const crossed = corners.filter(([ax, ay], index) => {
    const [bx, by] = corners.at(index - 1);
    return ay > y !== by > y && x < ax + ((y - ay) / (by - ay)) * (bx - ax);
  });
  return crossed.length % 2 === 1;
}

export function closeArea() {
  const { tool, corners } = state.area;
  const inside = [...state.board.hexes.values()].filter(
    ({ sheet, center }) => sheet === state.sheet && isInside(center, corners),
  );
  if (!inside.length) return toast("The area holds no hex’s centre yet. Click more corners, or press Esc.");
  update({ tool, area: null });
  const places = inside.map(({ id }) => id);
  TOOLS[tool].apply(places, { track: corners, shift: false });
}

export function areaHint() {
  const use = { region: `go into ${state.region?.name}`, outline: "leave the map", paint: `become ${state.brush}` };
  return `Click the corners; the hexes inside ${use[state.area.tool]}. Enter ends it, and right-click drops a corner.`;
}
