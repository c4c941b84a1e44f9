// From the track of a drag to the places that were meant.

import { between, distance, nearest } from "../../shared/board.js";

const STEP = 0.05; // spacings between the points that a track is followed by
const CLIPPED = 0.3; // a route with less than this inside a hex only clipped its corner
const WELL_INSIDE = 0.2; // spacings from the nearest side
const MIN_LENGTH_TO_JUDGE = 1.5; // spacings
const AT_CORNER = 0.24; // a track this near a corner has reached it

/** Evenly spaced points, as a quick drag reports few. */
function followed(board, track) {
  const points = [track[0]];
  for (const point of track) {
    while (distance(points.at(-1), point) >= STEP * board.spacing) {
      points.push(between(points.at(-1), point, (STEP * board.spacing) / distance(points.at(-1), point)));
    }
  }
  return points;
}

/** Each stay of the track in a hex, with its length in spacings. Off the map the hex is undefined. */
export function stays(board, sheet, track) {
  const found = [];
  for (const point of followed(board, track)) {
    const hex = board.hexAt(sheet, point);
    if (!found.length || found.at(-1).hex !== hex) found.push({ hex, length: 0, first: point });
    Object.assign(found.at(-1), { length: found.at(-1).length + STEP, last: point });
  }
  return found;
}

export const hexesAlong = (board, sheet, track) =>
  [...new Set(stays(board, sheet, track).map(({ hex }) => hex?.id))].filter(Boolean);

/** The hexsides that a road drawn along the track crosses. */
export function hexsidesAcross(board, sheet, track) {
  const path = [];
  for (const stay of stays(board, sheet, track)) {
    const [before, last] = [path.at(-2)?.hex, path.at(-1)];
    if (before && last.length < CLIPPED && (before === stay.hex || (stay.hex && before.around.includes(stay.hex))))
      path.pop();
    if (!path.length || path.at(-1).hex !== stay.hex) path.push(stay);
  }
  const crossed = path.slice(1).map((to, index) => {
    const from = path[index];
    if (from.hex && to.hex) return from.hex.sides[from.hex.around.indexOf(to.hex)];
    const [hex, outside] = from.hex ? [from.hex, to.first] : [to.hex, from.last];
    const side = board.sideNearest(hex, outside);
    return hex.around[side] ? undefined : hex.sides[side];
  });
  return [...new Set(crossed)].filter(Boolean);
}

/** The hexsides that a river drawn along the track follows. Going back over the last one takes it out again. */
export function hexsidesAlong(board, sheet, track) {
  const path = [];
  let corner = null;
  const points = followed(board, track);
  for (const point of points) {
    const hex = board.hexAt(sheet, point, 0.8);
    const next = hex && nearest(hex.corners, (other) => distance(other, point));
    const isEnd = point === points[0] || point === points.at(-1);
    if (!next || (!isEnd && distance(next, point) > AT_CORNER * board.spacing)) continue;
    if (corner && distance(corner, next) < AT_CORNER * board.spacing) continue;
    for (const hexside of corner ? joining(board, sheet, corner, next, point) : []) {
      if (path.at(-1) === hexside) path.pop();
      else path.push(hexside);
    }
    corner = next;
  }
  return [...new Set(path)];
}

/** Whether a track runs through the middles of hexes, as a road does, rather than along their sides. */
export function runsThroughHexes(board, sheet, track) {
  const depths = followed(board, track).flatMap((point) => {
    const hex = board.hexAt(sheet, point);
    if (!hex) return [];
    const [own, other] = [hex.center, board.across(hex, board.sideNearest(hex, point))].map((c) => distance(c, point));
    return [(other ** 2 - own ** 2) / (2 * board.spacing ** 2)]; // from the nearest side, in spacings
  });
  const deep = depths.filter((depth) => depth > WELL_INSIDE);
  return depths.length * STEP >= MIN_LENGTH_TO_JUDGE && deep.length > depths.length / 3;
}

/** The hexsides from one corner to another, going the short way round a hex that has both. */
function joining(board, sheet, from, to, point) {
  const indexOf = (hex, corner) =>
    hex.corners.findIndex((other) => distance(other, corner) < AT_CORNER * board.spacing);
  const hex = board.hexesNear(sheet, point, 2).find((other) => indexOf(other, from) >= 0 && indexOf(other, to) >= 0);
  if (!hex) return [];
  const start = indexOf(hex, from);
  const turns = (indexOf(hex, to) - start + 6) % 6;
  const sides = { 1: [0], 2: [0, 1], 4: [5, 4], 5: [5] }[turns] ?? []; // straight across a hex follows no side
  return sides.map((offset) => hex.sides[(start + offset) % 6]);
}
