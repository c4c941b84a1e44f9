// The package as a user gets it, and the schemas as other JavaScript tools take them.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import Ajv from "ajv/dist/2020.js";

const HERE = fileURLToPath(new URL(".", import.meta.url));
const project = mkdtempSync(join(tmpdir(), "mapkit-"));
const inRepository = (...parts) => join(HERE, "..", ...parts);

function run(program, ...words) {
  try {
    return execFileSync(program, words, { cwd: project, encoding: "utf8", stdio: "pipe" });
  } catch (error) {
    return assert.fail(`${error.message}\n${error.stdout}`);
  }
}

const tsc = (...words) =>
  run("node", join(HERE, "node_modules/typescript/bin/tsc"), "--strict", "--module", "nodenext", "--target", "es2023", ...words);

before(() => {
  writeFileSync(join(project, "package.json"), '{"type": "module", "private": true}');
  run("npm", "pack", HERE);
  run("npm", "install", "--offline", "--no-audit", `./${readdirSync(project).find((name) => name.endsWith(".tgz"))}`);
});
after(() => rmSync(project, { recursive: true }));

for (const kind of ["map", "recipe", "errata"]) {
  test(`the ${kind} schema compiles in strict mode`, () => {
    const matches = new Ajv({ strict: true }).compile(JSON.parse(readFileSync(inRepository(`schemas/${kind}.schema.json`))));
    assert.equal(matches({ unknown: 1 }), false);
  });
}

test("the example in the README prints what it says, in an empty project", () => {
  const [, code, output] = /```js\n(.*?)```\s*```text\n(.*?)```/s.exec(readFileSync(join(HERE, "README.md"), "utf8"));
  copyFileSync(inRepository("maps/burma/burma.map.json"), join(project, "burma.map.json"));
  writeFileSync(join(project, "example.js"), code);
  assert.equal(run("node", "example.js"), output);
});

test("the types accept every valid map and right calls, and refuse wrong ones", () => {
  const maps = ["conformance/valid", "maps/burma", "maps/boston"].flatMap((folder) =>
    readdirSync(inRepository(folder)).filter((name) => name.endsWith(".map.json")).map((name) => inRepository(folder, name)));
  assert.ok(maps.length > 4);
  const source = `
    import { ask, chain, distance, findPath, findReach, places, readMap, Refusal, type MapkitMap } from "hex-mapkit";
    ${maps.map((file, n) => `const map${n}: MapkitMap = ${readFileSync(file, "utf8")};`).join("\n")}
    const map = readMap(map0);
    const terrain: string | undefined = map.hexes.get("0101")?.terrain;
    const barriers: string[] | undefined = map.record("0101/0102").barriers;
    const cost: number | null = ask(map, { action: "move", from: "0101", to: "0102" }).cost;
    const route: string[] | undefined = findPath(map, { from: "0101", to: "0102" })?.map((step) => step.at);
    const far: number = findReach(map, { from: "0101", points: 3 })[0].counted + distance(map, "0101", "0102");
    const ids: string[] = [...chain(map, "road")[0].hexes, ...places(map, "north"), new Refusal("a", "b").code];
    // @ts-expect-error: a route needs its goal
    findPath(map, { from: "0101" });
    // @ts-expect-error: a hex needs its terrain
    const bare: MapkitMap = { ...map0, hexes: { "0101": { axial: [0, 0] } } };
  `;
  writeFileSync(join(project, "engine.ts"), source);
  assert.equal(tsc("--noEmit", "engine.ts"), "");
});
