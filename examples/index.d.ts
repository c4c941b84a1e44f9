import type { Hex, Hexside, Link, MapkitMap } from "./generated/map.js";

export type { Hex, Hexside, Link, MapkitMap };
export type Direction = "N" | "NE" | "E" | "SE" | "S" | "SW" | "W" | "NW";

/** A map that is not valid, or a question that has no answer. */
export class Refusal extends Error {
  constructor(code: string, message: string);
  readonly code: string;
}

/** A valid map, from `readMap`. Its methods take exact ids; `places` finds those from names. Change nothing in it. */
export class HexMap {
  private constructor();
  readonly data: MapkitMap;
  readonly hexes: ReadonlyMap<string, Hex>;
  /** Only the hexsides that hold something. */
  readonly hexsides: ReadonlyMap<string, Hexside>;
  readonly links: ReadonlyMap<string, Link>;
  readonly directions: readonly Direction[];
  /** What is at a hex, hexside or link. A bare hexside has an empty record. */
  record(id: string): Partial<Hex> & Hexside;
  neighbours(hex: string): Partial<Record<Direction, string>>;
  direction(from: string, to: string): Direction | undefined;
  hexside(hex: string, direction: Direction): string;
  hexesOf(hexside: string): string[];
  /** The hexside or link between two places, if there is one. */
  joint(a: string, b: string): string | undefined;
}

interface Terms {
  /** The id or name of a hex or space; for a route, or a question with no `to`, also a region or a chain. */
  from: string;
  /** `move` when left out. */
  action?: string;
  unit?: string;
  side?: string;
  by?: string;
  /** Where the unit was before `from`, which tells its bank. */
  came_from?: string;
  /** Each holds everywhere, or in the places after its @: `enemy-zoc@2322,2323`. */
  facts?: string | readonly string[];
}

export interface Question extends Terms {
  action: string;
  to?: string;
}

export interface PathQuestion extends Terms {
  to: string;
}

export interface ReachQuestion extends Terms {
  points?: number;
}

export interface Answer {
  allowed: boolean;
  /** null when any part of it is not stated, or the answer is no. */
  cost: number | null;
  values: Record<string, unknown>;
  /** The ids of the rules that decided, which are keys of `map.data.rules`. */
  rules: string[];
}

/** A place, and the cheapest way there. `came_from` and the fields after it are of the last step. */
export interface Arrival {
  at: string;
  /** null when that of some step is not stated. */
  cost: number | null;
  /** The cost, with 1 for each hex whose own is not stated. */
  counted: number;
  came_from: string | null;
  crosses: string[];
  /** true if the step ends the unit's move, and "before" if it must be the first step of one. */
  stop: boolean | "before";
  rules: string[];
}

/** From a file's text or its parsed data. Throws a `Refusal` for the first fault. */
export function readMap(source: string | object): HexMap;
export function ask(map: HexMap, question: Question): Answer;
/** The cheapest legal route, both ends included; null if there is none. */
export function findPath(map: HexMap, question: PathQuestion): Arrival[] | null;
/** Every place within one move of `points`, cheapest first; with no points, within any number of moves. */
export function findReach(map: HexMap, question: ReachQuestion): Arrival[];
/** The ids that a name stands for: one place, a region's hexes, a chain's hexsides in order, or `0101+2`. */
export function places(map: HexMap, text: string): string[];
/** A chain from end to end, with one entry for each stretch between forks and gaps. */
export function chain(map: HexMap, name: string): { hexes: string[]; hexsides: string[] }[];
/** The steps between two hexes on an open grid. For a region or a chain, to its nearest hex. */
export function distance(map: HexMap, one: string, other: string): number;
