// Where hexes and hexsides lie on the scan. Points are [x, y] in its pixels.

const SIDES = [0, 1, 2, 3, 4, 5];
const DIRECTION_NAMES = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
const PULL = 0.1; // toward a regular hex, for one with too few neighbours to show its shape
const CORNER_REACH = 0.6; // spacings from a centre that are still in the hex

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const between = (a, b, share = 0.5) => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
export const nearest = (items, gap) => items.reduce((best, item) => (gap(item) < gap(best) ? item : best), items[0]);

export class Board {
  /** Most readings leave every hex where it was, and then the geometry of the `earlier` board serves again. */
  constructor(map, records, earlier) {
    const layout = JSON.stringify(
      Object.entries(records.hexes).map(([id, hex]) => [id, hex.axial, hex.center, hex.sheet]),
    );
    if (layout === earlier?.layout) Object.assign(this, earlier, { records });
    else Object.assign(this, { layout, records }).#layOut(map, records);
  }

  #layOut(map, records) {
    this.shape = map.shape;
    this.hexes = new Map();
    const sheets = map.sheets.map((sheet) => sheet.name);
    const byCell = new Map();
    for (const [id, { axial, center, sheet }] of Object.entries(records.hexes)) {
      const hex = { id, axial, center, sheet: Math.max(0, sheets.indexOf(sheet)) };
      this.hexes.set(id, hex);
      byCell.set(String(axial), hex);
    }
    const all = [...this.hexes.values()];
    for (const hex of all) {
      hex.around = this.shape.steps.map(([q, r]) => byCell.get(`${hex.axial[0] + q},${hex.axial[1] + r}`));
    }
    this.spacing = map.spacing;
    this.buckets = new Map();
    for (const hex of all) {
      hex.center ??= this.#centerFromNeighbours(hex);
      hex.frame = this.#frame(hex);
      hex.corners = this.shape.corners.map((corner) => this.toPixel(hex, corner));
      hex.sides = SIDES.map((side) => this.#hexsideId(hex, side));
      const key = `${hex.sheet},${hex.center.map((part) => Math.floor(part / this.spacing))}`;
      this.buckets.set(key, [...(this.buckets.get(key) ?? []), hex]);
    }
  }

  #placedBeside(hex, side) {
    return hex.around[side]?.center && hex.around[side].sheet === hex.sheet;
  }

  #centerFromNeighbours(hex) {
    const side = hex.around.findIndex((other) => other?.center);
    return side < 0
      ? [0, 0]
      : hex.around[side].center.map((part, i) => part - this.shape.moves[side][i] * this.spacing);
  }

  /** The least-squares map from hex units to pixels, as scans warp. */
  #frame(hex) {
    let [uu, uv, vv, xu, xv, yu, yv] = [PULL, 0, PULL, PULL * this.spacing, 0, 0, PULL * this.spacing];
    for (const side of SIDES) {
      if (!this.#placedBeside(hex, side)) continue;
      const [u, v] = this.shape.moves[side];
      const x = hex.around[side].center[0] - hex.center[0];
      const y = hex.around[side].center[1] - hex.center[1];
      [uu, uv, vv, xu, xv, yu, yv] = [
        uu + u * u,
        uv + u * v,
        vv + v * v,
        xu + x * u,
        xv + x * v,
        yu + y * u,
        yv + y * v,
      ];
    }
    const det = uu * vv - uv * uv;
    return [xu * vv - xv * uv, xv * uu - xu * uv, yu * vv - yv * uv, yv * uu - yu * uv].map((part) => part / det);
  }

  #hexsideId(hex, side) {
    const other = hex.around[side];
    if (other && other.id < hex.id) return this.#hexsideId(other, (side + 3) % 6);
    return `${hex.id}/${!other || DIRECTION_NAMES.includes(other.id) ? this.shape.directions[side] : other.id}`;
  }

  toPixel({ center, frame: [a, b, c, d] }, [u, v]) {
    return [center[0] + a * u + b * v, center[1] + c * u + d * v];
  }

  toHexUnits({ center, frame: [a, b, c, d] }, point) {
    const [x, y, det] = [point[0] - center[0], point[1] - center[1], a * d - b * c];
    return [(d * x - b * y) / det, (a * y - c * x) / det];
  }

  /** The centre of the cell across a side, whether or not a hex is there. */
  across(hex, side) {
    return this.toPixel(hex, this.shape.moves[side]);
  }

  /** The sides that a hex draws, so that each hexside of a sheet is drawn once. */
  ownSides(hex) {
    return SIDES.filter((side) => side < 3 || hex.around[side]?.sheet !== hex.sheet);
  }

  hexsides() {
    this.allSides ??= [...new Set([...this.hexes.values()].flatMap((hex) => hex.sides))];
    return this.allSides;
  }

  has(place) {
    return Boolean(this.locate(place));
  }

  /** A place's hex, middle and outline; for a hexside also its side and its two ends. */
  locate(place) {
    const hex = this.hexes.get(place.split("/")[0]);
    if (!hex || hex.id === place) return hex && { hex, middle: hex.center, outline: hex.corners };
    const side = hex.sides.indexOf(place);
    return side < 0 ? undefined : this.locateSide(hex, side);
  }

  /** A hexside as seen from one of its hexes. */
  locateSide(hex, side) {
    const ends = [hex.corners[side], hex.corners[(side + 1) % 6]];
    return {
      hex,
      side,
      ends,
      middle: between(...ends),
      outline: [hex.center, ends[0], this.across(hex, side), ends[1]],
    };
  }

  /** The place that is typed, whatever its letter case, leading zeros or order. */
  find(text) {
    const loosely = (id) => id.trim().toLowerCase().replace(/^0+/, "");
    const hexNamed = (id) =>
      this.hexes.get(id.trim()) ?? [...this.hexes.values()].find((hex) => loosely(hex.id) === loosely(id));
    const [first, second] = text.split("/");
    const hex = hexNamed(first);
    if (!hex || second === undefined) return hex?.id;
    const side = this.shape.directions.indexOf(second.trim().toUpperCase());
    return hex.sides[side >= 0 ? side : hex.around.indexOf(hexNamed(second) ?? null)];
  }

  hexesNear(sheet, [x, y], reach = 1) {
    const found = [];
    const [column, row] = [Math.floor(x / this.spacing), Math.floor(y / this.spacing)];
    for (let i = column - reach; i <= column + reach; i++) {
      for (let j = row - reach; j <= row + reach; j++) found.push(...(this.buckets.get(`${sheet},${i},${j}`) ?? []));
    }
    return found;
  }

  /** The hexes that may show in a box. */
  hexesIn(sheet, [left, top, right, bottom]) {
    const reach = this.spacing;
    return [...this.hexes.values()].filter(
      ({ sheet: own, center: [x, y] }) =>
        own === sheet && x > left - reach && x < right + reach && y > top - reach && y < bottom + reach,
    );
  }

  hexAt(sheet, point, reach = CORNER_REACH) {
    const hex = nearest(this.hexesNear(sheet, point), (other) => distance(other.center, point));
    return hex && distance(hex.center, point) <= reach * this.spacing ? hex : undefined;
  }

  sideNearest(hex, point) {
    return nearest(SIDES, (side) => distance(this.across(hex, side), point));
  }

  hexsideAt(sheet, point) {
    const hex = this.hexAt(sheet, point, 0.8);
    return hex?.sides[this.sideNearest(hex, point)];
  }

  bounds(sheet) {
    const centers = [...this.hexes.values()].filter((hex) => hex.sheet === sheet).map((hex) => hex.center);
    const extreme = (pick, sign) =>
      centers.reduce((a, b) => a.map((v, i) => pick(v, b[i]))).map((v) => v + sign * this.spacing * CORNER_REACH);
    return centers.length
      ? [extreme(Math.min, -1), extreme(Math.max, 1)]
      : [
          [0, 0],
          [this.spacing, this.spacing],
        ];
  }
}
