"""YAML to data. Scalars are text until the schema says that they are something else."""

from __future__ import annotations

import json
import math
import re
from typing import Any

from mapkit.files.document import Document, Json
from mapkit.files.findings import data_error
from mapkit.files.limits import MAX_YAML_BYTES
from mapkit.files.schema import Kind, alternatives, load_schema, matches_schema, member_schema, types_of
from mapkit.files.text import PathLike, read_text, too_large
from mapkit.files.yaml_nodes import Node
from mapkit.files.yaml_repairs import ParsedYaml, possible_parses

_NUMBER = re.compile(r"[+-]?(?:(?:0|[1-9][0-9]{0,17})(\.[0-9]*)?|(\.[0-9]+))([eE][+-]?[0-9]{1,3})?")
_NULLS = ("", "~", "null", "Null", "NULL")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def read_yaml(path: PathLike, kind: Kind | None) -> Document:
    text, notes = read_text(path, MAX_YAML_BYTES)
    document = parse_yaml(text, str(path), kind)
    document.findings[:0] = notes
    return document


def parse_yaml(text: str, file: str, kind: Kind | None) -> Document:
    """With no `kind`, every value is a free one, and the first way to read the tabs is taken."""
    if len(text) > MAX_YAML_BYTES:
        raise too_large(file, MAX_YAML_BYTES)
    documents = [_typed_document(parsed, file, kind) for parsed in possible_parses(text, file)]
    if len(documents) > 1 and kind:
        documents = [document for document in documents if matches_schema(document.data, kind)] or documents[:1]
        if any(document.data != documents[0].data for document in documents):
            message = "tabs and spaces are mixed, and the meaning depends on the width of a tab; indent with spaces"
            raise data_error("ambiguous", message, file)
    return documents[0]


def _typed_document(parsed: ParsedYaml, file: str, kind: Kind | None) -> Document:
    schema = load_schema(kind) if kind else {}
    return Document(file, parsed.text, _typed(parsed.root, schema, schema), parsed.root.offset, parsed.findings)


def _typed(node: Node, schema: Json, root: Json) -> Any:
    choices = alternatives(schema, root)
    if isinstance(node.value, str):
        # A choice of fixed words must not turn the `true` of another choice into text.
        fitting = [choice for choice in choices if node.value in choice.get("enum", [node.value])] or choices
        return _typed_scalar(node.value, node.plain, {name for choice in fitting for name in types_of(choice)})
    wanted = "array" if isinstance(node.value, list) else "object"
    chosen = next((choice for choice in choices if wanted in types_of(choice)), {})
    if isinstance(node.value, list):
        return [_typed(item, member_schema(chosen, index), root) for index, item in enumerate(node.value)]
    return {key: _typed(value, member_schema(chosen, key), root) for key, value in node.value.items()}


def _typed_scalar(text: str, plain: bool, types: set[str]) -> Any:
    if not types:
        return free_value(text) if plain else text
    if plain and text in _NULLS:
        if "null" in types:
            return None
        if "object" in types or ("array" in types and not text):
            return [] if "array" in types else {}
    if "string" in types:
        return text
    if "boolean" in types and text.lower() in _BOOLEANS:
        return _BOOLEANS[text.lower()]
    if types & {"number", "integer"} and (match := _NUMBER.fullmatch(text.replace("\u2212", "-"))):
        number = float(match[0]) if any(match.groups()) else int(match[0])
        if math.isfinite(number):
            return int(number) if "integer" in types and number == int(number) else number
    return text


def free_value(text: str) -> Any:
    """What an unquoted value means where no schema types it: a number only when JSON would spell it so."""
    if text in ("", "~"):
        return None
    if text in ("true", "false", "null") or _NUMBER.fullmatch(text):
        try:
            value = json.loads(text)
        except ValueError:
            return text
        return value if json.dumps(value) == text else text
    return text
