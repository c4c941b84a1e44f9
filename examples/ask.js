// Questions and their answers: "The language" in docs/rules.md.

import { mayCross, mustCross } from "./banks.js";
import { meets, pruned, satisfies } from "./conditions.js";
import { isEqual, list, Refusal, table } from "./map.js";
import { hexesNamed, onePlace, splitPlaces } from "./places.js";

const BUILT_IN = { actions: ["move", "attack", "zoc", "retreat", "supply", "defend"], modes: ["ground"] };

/** The words of one kind that a map knows, each with its entry. */
export function words(map, kind) {
  return new Map([...list(BUILT_IN[kind]).map((word) => [word, {}]), ...table(map.data.words?.[kind])]);
}

/** `question` has action and from, and perhaps to, unit, side, by, came_from and facts. */
export function ask(map, question) {
  const terms = readTerms(map, question);
  const answers = readSteps(map, terms, question).map((step) => judge(map, step));
  const forbidding = answers.filter((answer) => !answer.allowed);
  const [first, ...others] = forbidding.length ? forbidding : answers;
  const isShared = ([name, value]) => others.every((other) => isEqual(other.values[name], value));
  return {
    allowed: first.allowed,
    cost: others.every((other) => other.cost === first.cost) ? first.cost : null,
    values: Object.fromEntries(Object.entries(first.values).filter(isShared)),
    rules: [...new Set([first, ...others].flatMap((answer) => answer.rules))],
  };
}

/** The answer for one step, with its `stop` and the cost that a route counts for it. */
export function judge(map, step) {
  const applying = applyingRules(map, step);
  const { allowed, cited } = decide(applying);
  if (!allowed) return { allowed, cost: null, values: {}, rules: cited.map((rule) => rule.id) };

  const firstWith = (gives) => {
    const rule = applying.find(gives);
    if (rule) cited.push(rule);
    return rule;
  };
  const figures = (key) => {
    const names = applying.flatMap((rule) => [...table(rule[key]).keys()]);
    return names.map((name) => [name, firstWith((rule) => table(rule[key]).has(name))[key][name]]);
  };
  const extras = new Map(figures("extra"));
  const values = new Map([...figures("values"), ...extras]);
  for (const [key, name] of [["counts_as", "counts-as"], ["stop", "stop"]]) {
    const source = firstWith((rule) => key in rule);
    if (source) values.set(name, source[key]);
  }
  const { cost: base = null, per = 1 } = firstWith((rule) => "cost" in rule) ?? {};
  const charges = [...extras.values()];
  const counted = charges.reduce((sum, charge) => sum + (charge ?? 0), (base ?? 1) / per);
  const cost = [base, ...charges].includes(null) ? null : counted;
  const rules = applying.filter((rule) => cited.includes(rule)).map((rule) => rule.id);
  return { allowed, cost, values: Object.fromEntries(values), rules, counted, stop: stopOf(applying) };
}

const stopOf = (applying) => applying.find((rule) => "stop" in rule)?.stop ?? false;

/** A question's words. Each fact has its declaration, and the places that it is stated for unless that is all. */
export function readTerms(map, { action = "move", unit, side, by = "ground", facts = [] }) {
  side ??= words(map, "units").get(unit)?.side;
  const declared = words(map, "facts");
  const stated = list(facts).map((text) => {
    const at = declared.has(text) ? -1 : text.indexOf("@");
    if (at < 0) return { ...declared.get(text), name: text };
    const places = splitPlaces(map, text.slice(at + 1)).flatMap((item) => hexesNamed(map, item));
    return { ...declared.get(text.slice(0, at)), name: text.slice(0, at), places: new Set(places) };
  });
  const given = { actions: action, modes: by, sides: side, facts: stated.map((fact) => fact.name) };
  for (const [kind, used] of Object.entries(given)) {
    const isOpen = kind !== "actions" && !table(map.data.words?.[kind]).size;
    const unknown = list(used).find((word) => !isOpen && !words(map, kind).has(word));
    if (unknown !== undefined) throw new Refusal("unknown-word", `${unknown} is not among the ${kind}`);
  }
  return { action, unit, side, by, facts: stated };
}

/** The side of a place by which a unit came, if that is known. */
export function entrySide(map, place, cameFrom) {
  if (cameFrom === undefined) return undefined;
  const other = onePlace(map, cameFrom);
  if (!map.joint(place, other)) throw new Refusal("not-neighbours", `nothing joins ${place} to ${other}`);
  return map.direction(place, other);
}

function readSteps(map, terms, { from, to, came_from: cameFrom }) {
  if (to === undefined && ["move", "zoc"].includes(terms.action)) {
    throw new Refusal("missing-hex", `${terms.action} to where?`);
  }
  if (to === undefined && cameFrom === undefined) {
    return hexesNamed(map, from, { atLeastOne: true }).map((place) => ({ ...terms, from: place, to: place }));
  }
  [from, to] = [onePlace(map, from), onePlace(map, to ?? from)];
  const isDistant = words(map, "actions").get(terms.action).distant || words(map, "modes").get(terms.by)?.distant;
  const hexside = map.joint(from, to);
  if (!hexside && !isDistant && to !== from) throw new Refusal("not-neighbours", `nothing joins ${from} to ${to}`);
  const sides = [entrySide(map, from, cameFrom), map.direction(from, to)];
  return [{ ...terms, from, to, hexside, crosses: mustCross(map, from, ...sides), may_cross: mayCross(map, from, ...sides) }];
}

function holds(map, step, situation) {
  const isStated = (wanted, endsOf) => step.facts.some((fact) =>
    list(wanted).includes(fact.name) && (!fact.places || endsOf(fact).some((end) => fact.places.has(step[end]))));
  return satisfies(situation, (key, wanted) => {
    switch (key) {
      case "fact": return isStated(wanted, ({ at = "to" }) => (at === "either" ? ["from", "to"] : [at]));
      case "from_fact": return isStated(wanted, () => ["from"]);
      case "to_fact": return isStated(wanted, () => ["to"]);
      case "from":
      case "to": return map.hexes.has(step[key]) && meets(map, step[key], wanted);
      case "hexside": return step.hexside !== undefined && meets(map, step.hexside, wanted);
      case "crosses":
      case "may_cross": return list(step[key]).includes(wanted.routes);
      case "stops_at": return wouldStop(map, step, wanted.barriers);
      default: return list(wanted).includes(step[key] ?? "none");
    }
  });
}

function wouldStop(map, step, barrier) {
  if (step.hexside === undefined || step.isSupposed) return false;
  const seen = withRecord(map.actual ?? map, step.hexside, { barriers: [barrier] });
  return stopOf(applyingRules(seen, { ...step, crosses: [], may_cross: [], isSupposed: true })) !== false;
}

const rankings = new WeakMap();

function ranked(map) {
  if (!rankings.has(map.data)) {
    const rules = [...table(map.data.rules)].map(([id, rule]) => pruned(map, { priority: 0, when: {}, ...rule, id }));
    rankings.set(map.data, rules.filter(Boolean).sort((a, b) => b.priority - a.priority || (a.id < b.id ? -1 : 1)));
  }
  return rankings.get(map.data);
}

/** The rules that apply, in rank. `vote` is false if one forbids, and true if it grants or consents. */
function applyingRules(map, step) {
  const applying = [];
  for (const rule of ranked(map)) {
    if (rule.when.action && !list(rule.when.action).includes(step.action)) continue;
    const retyping = applying.find((earlier) => "counts_as" in earlier && earlier.priority > rule.priority);
    const seen = retyping ? withRecord(map, step.to, { ...map.record(step.to), terrain: retyping.counts_as }) : map;
    if (holds(seen, step, rule.when)) {
      applying.push({ ...rule, vote: rule.only ? holds(seen, step, rule.only) : rule.allow });
    }
  }
  return applying;
}

/** The map as rules are to see it, with another record at one place. */
function withRecord(map, place, record) {
  return Object.assign(Object.create(map), { actual: map.actual ?? map, record: (id) => (id === place ? record : map.record(id)) });
}

function decide(applying) {
  const voting = applying.filter((rule) => rule.vote !== undefined);
  const highest = voting.filter((rule) => rule.priority === voting[0].priority);
  const last = voting.find((rule) => !rule.vote || rule.allow);
  const tier = voting.filter((rule) => rule.priority === last?.priority);
  const forbidding = tier.filter((rule) => !rule.vote);
  if (forbidding.length) return { allowed: false, cited: forbidding };
  return { allowed: true, cited: [...highest, ...tier.filter((rule) => rule.allow)] };
}
