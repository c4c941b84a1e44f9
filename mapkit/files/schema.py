"""The three JSON Schemas: loading them, finding one's way in them, and the quick check."""

from __future__ import annotations

import json
import re
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

from mapkit.files.bundled import bundled
from mapkit.files.document import Json, as_list

if TYPE_CHECKING:
    from jsonschema_rs import Draft202012Validator

Kind = Literal["map", "recipe", "errata"]
KINDS: tuple[Kind, ...] = ("map", "recipe", "errata")
NEWEST_VERSION = 2


def schema_text(name: Kind) -> str:
    """The JSON Schema of maps, recipes or errata."""
    return (bundled("schemas") / f"{name}.schema.json").read_text(encoding="utf-8")


@cache
def load_schema(kind: Kind) -> Json:
    schema: Json = json.loads(schema_text(kind))
    return schema


def matches_schema(data: Any, kind: Kind, section: str | None = None) -> bool:
    """Whether data is a valid file, or a valid value for one of its top-level keys."""
    return _validator(kind, section).is_valid(data)


@cache
def _validator(kind: Kind, section: str | None) -> Draft202012Validator:
    from jsonschema_rs import Draft202012Validator

    schema = load_schema(kind)
    return Draft202012Validator({"$defs": schema["$defs"], **schema["properties"][section]} if section else schema)


def referred(schema: Json, root: Json) -> Json:
    """The definition that a schema's $ref names."""
    found: Json = root["$defs"][schema["$ref"].rpartition("/")[2]]
    return found


def alternatives(schema: Json, root: Json) -> list[Json]:
    """The plain schemas that a value may match, with references followed."""
    if "$ref" in schema:
        return alternatives(referred(schema, root), root)
    if "anyOf" in schema and "type" not in schema:
        return [found for choice in schema["anyOf"] for found in alternatives(choice, root)]
    return [schema]


def marks_of(schema: Json) -> dict[str, str]:
    """What the schema's source says of this part under `holds`, `keys` and `since`."""
    return dict(mark.split("=") for mark in schema.get("$comment", "").split())


def types_of(schema: Json) -> list[str]:
    return as_list(schema.get("type"))


def member_schema(schema: Json, name: str | int) -> Json:
    """The schema of one item of a list, or one value of a mapping."""
    if isinstance(name, int):
        leading = schema.get("then", schema).get("prefixItems", [])
        found = leading[name] if name < len(leading) else schema.get("items")
    elif name in schema.get("properties", {}):
        found = schema["properties"][name]
    else:
        matching = (value for key, value in schema.get("patternProperties", {}).items() if re.search(key, name))
        found = next(matching, schema.get("additionalProperties"))
    return found if isinstance(found, dict) else {}
