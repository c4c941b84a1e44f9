// Places and their neighbours: docs/map-format.md.

export const STEPS = [[0, -1], [1, -1], [1, 0], [0, 1], [-1, 1], [-1, 0]];
const DIRECTIONS = { flat: ["N", "NE", "SE", "S", "SW", "NW"], pointy: ["NW", "NE", "E", "SE", "SW", "W"] };

export const isDirection = (word) => DIRECTIONS.flat.includes(word) || DIRECTIONS.pointy.includes(word);
export const list = (value) => (value === undefined ? [] : [value].flat());
// Ids and names are the author's, so "constructor" must not be found in every table.
export const table = (object) => new Map(Object.entries(object ?? {}));
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
export const pairId = (a, b) => [a, b].sort().join("/");

/** Whether two JSON values are the same. */
export function isEqual(a, b) {
  if (![a, b].every(isObject) && ![a, b].every(Array.isArray)) return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && isEqual(a[key], b[key]));
}

/** A map that is not valid, or a question that has no answer. */
export class Refusal extends Error {
  constructor(code, message) {
    super(`${message} [${code}]`);
    this.code = code;
  }
}

export class HexMap {
  constructor(data) {
    this.data = data;
    this.directions = DIRECTIONS[data.grid.orientation];
    this.hexes = table(data.hexes);
    this.spaces = table(data.spaces);
    this.idsByAxial = new Map([...this.hexes].map(([id, hex]) => [String(hex.axial), id]));
    this.hexsides = new Map([...table(data.hexsides)].map(([id, hexside]) => [this.exactHexside(id), hexside]));
    this.links = new Map([...table(data.links)].map(([id, link]) => [pairId(...id.split("/")), link]));
    this.linked = new Map();
    for (const ends of [...this.links.keys()].sort().map((id) => id.split("/"))) {
      for (const [end, other] of [ends, ends.toReversed()]) this.linked.set(end, [...list(this.linked.get(end)), other]);
    }
  }

  /** The names that the map defines for terrain, features, barriers, routes, regions or chains. */
  defined(field) {
    return table(field === "regions" || field === "chains" ? this.data[field] : this.data.legend[field]);
  }

  /** What is at a hex, hexside or link. */
  record(id) {
    return this.hexes.get(id) ?? this.hexsides.get(id) ?? this.links.get(id) ?? {};
  }

  /** The hexes next to one, by direction. */
  neighbours(id) {
    if (!this.hexes.has(id)) throw new Refusal("unknown-hex", `no hex ${id}`);
    const [q, r] = this.hexes.get(id).axial;
    const around = STEPS.map(([dq, dr], n) => [this.directions[n], this.idsByAxial.get(String([q + dq, r + dr]))]);
    return Object.fromEntries(around.filter(([, other]) => other !== undefined));
  }

  /** The directions clockwise from the top, which is the order in which mapkit tries them. */
  get clockwise() {
    return this.directions[0] === "N" ? this.directions : [...this.directions.slice(1), this.directions[0]];
  }

  /** The places that are one step away: neighbours, and then the other ends of links. */
  exits(id) {
    const around = this.hexes.has(id) ? this.neighbours(id) : {};
    return [...this.clockwise.flatMap((direction) => list(around[direction])), ...list(this.linked.get(id))];
  }

  direction(from, to) {
    const around = this.hexes.has(from) ? this.neighbours(from) : {};
    return this.directions.find((direction) => around[direction] === to);
  }

  hexside(id, direction) {
    const other = this.neighbours(id)[direction];
    if (other === undefined) return `${id}/${direction}`;
    const [first, second] = [id, other].sort();
    return `${first}/${isDirection(second) ? this.direction(first, second) : second}`;
  }

  hexesOf(hexside) {
    const [first, second] = hexside.split("/");
    return [first, ...list(isDirection(second) ? this.neighbours(first)[second] : second)];
  }

  /** A hexside's id from any spelling. */
  exactHexside(spelling) {
    const [first, second] = spelling.split("/");
    if (!this.hexes.has(first) || !(isDirection(second) || this.hexes.has(second))) {
      throw new Refusal("unknown-hex", `${spelling} names a hex that the map lacks`);
    }
    const direction = isDirection(second) ? second : this.direction(first, second);
    if (direction === undefined) throw new Refusal("not-neighbours", `${first} and ${second} are not neighbours`);
    if (!this.directions.includes(direction)) throw new Refusal("bad-direction", `no hex has a side ${direction}`);
    return this.hexside(first, direction);
  }

  /** The hexside or link between two places, if there is one. */
  joint(a, b) {
    const direction = this.direction(a, b);
    if (direction !== undefined) return this.hexside(a, direction);
    return this.links.has(pairId(a, b)) ? pairId(a, b) : undefined;
  }

  hasPlace(id) {
    const [hex] = id.split("/");
    const isHexside = this.hexes.has(hex) && this.directions.some((direction) => this.hexside(hex, direction) === id);
    return isHexside || this.hexes.has(id) || this.links.has(id);
  }
}
