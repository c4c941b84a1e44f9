"""Write schemas/<kind>.schema.json from the YAML beside this file.

The three schemas share many definitions, yet each must stand alone. Every YAML file here is a set of named
definitions; a schema is the definition named for it, with all that it refers to. Two shorthands keep them brief:
`is: NAME` is a reference, and `fields:` is a closed object that also allows keys starting with x-.

`holds: WHAT` marks a field whose text is a place, a name or prose, and `keys: WHAT` a mapping whose keys are;
mapkit/model/references.py lists the marks. `since: 2` marks a field, or one choice of an `anyOf`, that format version 2
added, and `since: {WORD: 2}` such a word of an `enum`. Marks are written as `$comment`, which every validator accepts.
"""

import json
from pathlib import Path
from typing import Any

import yaml

HERE = Path(__file__).parent
KINDS = ("map", "recipe", "errata")
MARKS = ("keys", "holds", "since")
# A schema with nothing but a description allows any value too, but generators of types take it for an object.
ANY_VALUE = {"allOf": [True]}


def comment(definition: dict[str, Any]) -> str:
    marks = {mark: definition[mark] for mark in MARKS if mark in definition}
    if isinstance(marks.get("since"), dict):
        marks |= {f"since.{word}": version for word, version in marks.pop("since").items()}
    return " ".join(f"{mark}={value}" for mark, value in marks.items())


def expand(value: Any, definitions: dict[str, Any], used: dict[str, Any]) -> Any:
    if isinstance(value, list):
        return [expand(item, definitions, used) for item in value]
    if not isinstance(value, dict):
        return value
    schema: dict[str, Any] = {}
    for key, item in value.items():
        if key == "is":
            if item not in used:
                used[item] = None  # a definition may refer to itself
                used[item] = expand(definitions[item], definitions, used)
            schema["$ref"] = f"#/$defs/{item}"
            if "description" not in value and "description" in definitions[item]:
                schema["description"] = definitions[item]["description"]
            if "minProperties" in value:
                schema["type"] = "object"  # strict validators want the type beside a keyword that is for one type
        elif key in MARKS:
            schema["$comment"] = comment(value)
        elif key == "fields":
            schema.setdefault("type", value.get("type", "object"))
            schema["properties"] = {name: expand(field, definitions, used) for name, field in item.items()}
            schema["patternProperties"] = {"^x-": {"description": "Your own data, which mapkit keeps."} | ANY_VALUE}
            schema["additionalProperties"] = False
        else:
            schema[key] = expand(item, definitions, used)
    return schema | ANY_VALUE if "description" in schema and schema.keys() <= {"description", "$comment"} else schema


def assemble(kind: str) -> str:
    definitions: dict[str, Any] = {}
    for source in sorted(HERE.glob("*.yaml")):
        definitions |= yaml.safe_load(source.read_text(encoding="utf-8"))
    used: dict[str, Any] = {}
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **expand(definitions[kind], definitions, used)}
    return json.dumps(schema | {"$defs": dict(sorted(used.items()))}, indent=2) + "\n"


if __name__ == "__main__":
    for name in KINDS:
        (HERE.parent / f"{name}.schema.json").write_bytes(assemble(name).encode())
