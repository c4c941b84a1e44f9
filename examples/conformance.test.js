import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { ask, findPath, findReach, readMap } from "./index.js";

const SUITE = new URL("../conformance/", import.meta.url);
const COST_TOLERANCE = 1e-9;

const text = (name) => readFileSync(new URL(name, SUITE), "utf8");
const json = (name) => JSON.parse(text(name));

function eachFile(folder, check) {
  const names = readdirSync(new URL(folder, SUITE));
  assert.ok(names.length, `${folder} is empty`);
  for (const name of names) test(`${folder}/${name}`, () => check(`${folder}/${name}`, name));
}

eachFile("valid", (path) => assert.equal(readMap(text(path)).hexes.size, Object.keys(json(path).hexes).length));

eachFile("invalid", (path, name) => assert.throws(() => readMap(text(path)), { code: json("faults.json")[name] }));

eachFile("neighbours", (path) => {
  const map = readMap(JSON.stringify(json(path).map));
  const found = [...map.hexes.keys()].map((id) => [id, map.neighbours(id)]);
  assert.deepEqual(Object.fromEntries(found), json(path).neighbours);
});

eachFile("questions", (path) => {
  const map = readMap(text(json(path).map));
  for (const { ask: question, answer, refused } of json(path).cases) {
    if (refused) {
      assert.throws(() => ask(map, question), { code: refused }, JSON.stringify(question));
    } else {
      const found = ask(map, question);
      const isClose = ![found.cost, answer.cost].includes(null) && Math.abs(found.cost - answer.cost) < COST_TOLERANCE;
      assert.deepEqual({ question, ...found, cost: isClose ? answer.cost : found.cost }, { question, ...answer });
    }
  }
});

eachFile("routes", (path) => {
  const map = readMap(text(json(path).map));
  for (const { about, path: route, reach, answer } of json(path).cases) {
    if (route) {
      const last = findPath(map, route)?.at(-1);
      assert.deepEqual(last ? { cost: last.cost, counted: last.counted } : null, answer, about);
    } else {
      assert.deepEqual(Object.fromEntries(findReach(map, reach).map(({ at, counted }) => [at, counted])), answer, about);
    }
  }
});
