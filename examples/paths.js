// The cheapest legal routes, step by step and bank by bank: "Routes" in docs/rules.md.

import { entrySide, judge, readTerms } from "./ask.js";
import { banksOf, crossed, mayCross, passages } from "./banks.js";
import { isEqual, Refusal } from "./map.js";
import { hexesNamed } from "./places.js";
import { PriorityQueue } from "./queue.js";

const TOLERANCE = 1e-9; // sums of thirds and tenths are not exact
const difference = (a, b) => (Math.abs(a - b) < TOLERANCE ? 0 : a - b);

/** The places of the cheapest legal route, both ends included; null if there is none. */
export function findPath(map, question) {
  const goals = new Set(hexesNamed(map, question.to, { atLeastOne: true }));
  for (const path of search(map, question)) {
    if (!goals.has(path.at)) continue;
    const route = [];
    for (let part = path; part; part = part.previous) route.push(arrival(part));
    return route.reverse();
  }
  return null;
}

/** Every place within one move of `points`, cheapest first; with no points, within any number of moves. */
export function findReach(map, question) {
  const points = question.points ?? undefined;
  if (points !== undefined && !(Number.isFinite(points) && points >= 0)) {
    throw new Refusal("bad-points", `a unit cannot have ${points} points`);
  }
  const cheapest = new Map();
  for (const path of search(map, question, points)) if (!cheapest.has(path.at)) cheapest.set(path.at, arrival(path));
  return [...cheapest.values()].sort((a, b) => difference(a.counted, b.counted) || (a.at < b.at ? -1 : 1));
}

function arrival({ at, total, isStated, previous, crosses = [], stop = false, rules = [] }) {
  const rounded = Number(total.toFixed(6));
  const counted = difference(total, rounded) ? total : rounded;
  return { at, cost: isStated ? counted : null, counted, came_from: previous?.at ?? null, crosses, stop, rules };
}

/** Dijkstra's search over places and their banks. Stops matter only within one move, of so many points. */
function* search(map, question, points) {
  const terms = readTerms(map, question);
  const laterTerms = { ...terms, facts: terms.facts.filter((fact) => !fact.first_step) };
  const queue = new PriorityQueue((a, b) => difference(a.total, b.total) || a.length - b.length || a.order - b.order);
  const [settled, isOneMove] = [new Set(), points !== undefined];
  let order = 0;
  for (const at of hexesNamed(map, question.from, { atLeastOne: true })) {
    const entry = entrySide(map, at, question.came_from);
    const banks = banksOf(map, at, entry);
    for (const bank of banks) {
      const otherBanks = banks.filter((other) => other !== bank);
      queue.push({ at, bank, entry, otherBanks, total: 0, length: 0, order: order++, isStated: true });
    }
  }
  while (queue.size) {
    const path = queue.pop();
    if (settled.has(`${path.at}/${path.bank}`)) continue;
    yield path;
    if (isOneMove && path.stop === true) continue; // the place stays open to a unit that comes a dearer way
    settled.add(`${path.at}/${path.bank}`);
    for (const next of onward(map, path.previous ? laterTerms : terms, path, settled)) {
      const isBarred = isOneMove && (difference(next.total, points) > 0 || (path.previous && next.stop === "before"));
      if (!isBarred) queue.push({ ...next, order: order++ });
    }
  }
}

/** `otherBanks` are those that the unit could as well be on, while the bank that it started from is not known. */
function* onward(map, terms, path, settled) {
  const from = path.at;
  for (const to of map.exits(from)) {
    const ways = passages(map, from, to);
    for (const [leaving, bank] of ways.filter(([, arriving]) => !settled.has(`${to}/${arriving}`))) {
      const step = { ...terms, from, to, hexside: map.joint(from, to) };
      const crosses = crossed(map, from, path.bank, leaving);
      const unknown = path.previous ? [] : mayCross(map, from, path.entry, map.direction(from, to));
      const answer = judge(map, { ...step, crosses, may_cross: unknown.filter((route) => !crosses.includes(route)) });
      if (!answer.allowed) continue;
      const cutOff = path.otherBanks.filter((other) => !ways.some(([exit]) => isEqual(exit, other)));
      const doubtful = cutOff.flatMap((other) => crossed(map, from, path.bank, other));
      const inDoubt = doubtful.length ? judge(map, { ...step, may_cross: doubtful }) : answer;
      const isStated = path.isStated && answer.cost !== null && !(inDoubt.allowed && inDoubt.cost === null);
      const alike = ways.filter(([exit, other]) => !isEqual(other, bank) && path.otherBanks.some((own) => isEqual(own, exit)));
      const otherBanks = isStated ? alike.map(([, other]) => other) : [];
      const [total, length, { stop, rules }] = [path.total + answer.counted, path.length + 1, answer];
      yield { at: to, bank, otherBanks, total, length, isStated, previous: path, crosses, stop, rules };
    }
  }
}
