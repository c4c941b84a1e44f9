// Questions and their answers: "The language" in docs/rules.md.

import { meets, pruned, satisfies } from "./conditions.js";
import { list, Refusal, table } from "./map.js";

const BUILT_IN = { actions: ["move", "attack", "zoc", "retreat", "supply", "defend"], modes: ["ground"] };

/** The words of one kind that a map knows, each with its entry. */
export function words(map, kind) {
  return new Map([...list(BUILT_IN[kind]).map((word) => [word, {}]), ...table(map.data.words?.[kind])]);
}

/** `question` has action and from, and perhaps to, unit, side, by, came_from and facts. */
export function ask(map, question) {
  const step = readQuestion(map, question);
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
  const cost = [base, ...charges].includes(null) ? null : charges.reduce((sum, charge) => sum + charge, base / per);
  const rules = applying.filter((rule) => cited.includes(rule)).map((rule) => rule.id);
  return { allowed, cost, values: Object.fromEntries(values), rules };
}

function readQuestion(map, { action, from, to, unit, side, by = "ground", came_from: cameFrom, facts = [] }) {
  side ??= words(map, "units").get(unit)?.side;
  for (const [kind, given] of Object.entries({ actions: action, modes: by, sides: side, facts })) {
    const isOpen = kind !== "actions" && !table(map.data.words?.[kind]).size;
    const unknown = list(given).find((word) => !isOpen && !words(map, kind).has(word));
    if (unknown !== undefined) throw new Refusal("unknown-word", `${unknown} is not among the ${kind}`);
  }
  if (to === undefined && ["move", "zoc"].includes(action)) throw new Refusal("missing-hex", `${action} to where?`);
  to ??= from;
  for (const place of [from, to, ...list(cameFrom)]) {
    if (!map.hexes.has(place) && !map.spaces.has(place)) throw new Refusal("unknown-hex", `no hex ${place}`);
  }
  const isDistant = words(map, "actions").get(action).distant || words(map, "modes").get(by)?.distant;
  for (const other of [...list(cameFrom), ...(isDistant || to === from ? [] : [to])]) {
    if (!map.joint(from, other)) throw new Refusal("not-neighbours", `nothing joins ${from} to ${other}`);
  }
  const sides = [...list(cameFrom), to].map((other) => map.direction(from, other)).filter(Boolean);
  const banks = sides.length === 2 ? [...table(map.record(from).banks)] : [];
  const crosses = banks
    .filter(([, pieces]) => !pieces.some((piece) => sides.every((direction) => piece.includes(direction))))
    .map(([route]) => route);
  return { action, unit, side, by, facts, from, to, hexside: map.joint(from, to), crosses };
}

function holds(map, step, situation) {
  return satisfies(situation, (key, wanted) => {
    switch (key) {
      case "fact": return list(wanted).some((fact) => step.facts.includes(fact));
      case "from":
      case "to": return map.hexes.has(step[key]) && meets(map, step[key], wanted);
      case "hexside": return step.hexside !== undefined && meets(map, step.hexside, wanted);
      case "crosses": return list(wanted.routes).every((route) => step.crosses.includes(route));
      default: return list(wanted).includes(step[key] ?? "none");
    }
  });
}

/** The rules that apply, in rank. `vote` is false if one forbids, and true if it grants or consents. */
function applyingRules(map, step) {
  const ranked = [...table(map.data.rules)]
    .map(([id, rule]) => pruned(map, { priority: 0, when: {}, ...rule, id }))
    .filter((rule) => rule !== null)
    .sort((a, b) => b.priority - a.priority || (a.id < b.id ? -1 : 1));
  const applying = [];
  for (const rule of ranked) {
    const retyping = applying.find((earlier) => "counts_as" in earlier && earlier.priority > rule.priority);
    const seen = retyping ? retyped(map, step.to, retyping.counts_as) : map;
    if (holds(seen, step, rule.when)) {
      applying.push({ ...rule, vote: rule.only ? holds(seen, step, rule.only) : rule.allow });
    }
  }
  return applying;
}

function retyped(map, hex, terrain) {
  const record = (id) => (id === hex ? { ...map.record(id), terrain } : map.record(id));
  return Object.assign(Object.create(map), { record });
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
