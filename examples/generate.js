// Writes generated/ from the map's schema: its types, and a validator that needs neither Ajv nor eval at run time.

import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";
import standaloneCode from "ajv/dist/standalone/index.js";
import { compile } from "json-schema-to-typescript";

const SCHEMA = new URL("../schemas/map.schema.json", import.meta.url);
const FOLDER = new URL("generated/", import.meta.url);
// Ajv's code loads these two helpers with require, which a browser lacks.
const HELPERS = { equal: "isEqual", ucs2length: "((text) => [...text].length)" };

const schema = JSON.parse(readFileSync(SCHEMA, "utf8"));
const ajv = new Ajv({ strict: true, code: { source: true, esm: true } }).addSchema(schema, "map");
const code = standaloneCode(ajv, { matchesSchema: "map" })
  .replace(/require\("ajv\/dist\/runtime\/(\w+)"\)\.default/g, (call, name) => HELPERS[name] ?? call);

mkdirSync(FOLDER, { recursive: true });
copyFileSync(SCHEMA, new URL("map.schema.json", FOLDER));
writeFileSync(new URL("schema.js", FOLDER), `import { isEqual } from "../map.js";\n${code}\n`);
writeFileSync(new URL("map.d.ts", FOLDER), await compile(schema, "MapkitMap"));
