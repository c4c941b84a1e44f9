"""The one form that a map is kept and written in: fixed key order, nothing empty, one place a line."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from mapkit.files.document import Json
from mapkit.model.effects import map_version
from mapkit.model.schema_nodes import SchemaNode, root_node
from mapkit.model.vocabulary import FIELDS, SET_FIELDS, TABLES, PlaceKind

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False).encode
_KINDS = {table: kind for kind, table in TABLES.items()}
_SIMPLE_FIELDS = frozenset({"axial", "center", "sheet", "terrain", "name", "elevation"})
_FREE = SchemaNode({}, {}, {})
# How many levels of each top-level value get a line for each member. A list of effects always does.
_OPEN_LEVELS = {"grid": 0, "legend": 2, "errata": 4, "source": 2}


def canonical_data(data: Mapping[str, Any]) -> Json:
    ordered = {}
    for key in _field_order(data, root_node("map")):
        if kind := _KINDS.get(key):
            records = ((place, canonical_record(record, kind)) for place, record in sorted(data[key].items()))
            value = {place: record for place, record in records if record or kind == "link"}
        else:
            value = canonical_part(data[key], key)
        if value not in ({}, [], None) or key.startswith("x-"):
            ordered[key] = value
    return ordered | {"version": map_version(ordered)}


def canonical_record(record: Json, kind: PlaceKind) -> Json:
    order, is_simple = _record_order(tuple(record), kind)
    if is_simple:
        return record
    tidy = {}
    for field in order:
        value = record[field]
        if field in _SIMPLE_FIELDS:
            tidy[field] = value
        elif field in SET_FIELDS:
            if value:
                tidy[field] = sorted(value)
        elif field == "lines":
            if value:
                lines = ({"route": 0, "points": 0} | dict(sorted(line.items())) for line in value)
                tidy[field] = sorted(lines, key=lambda line: (line["route"], line["points"]))
        elif value or field.startswith("x-"):
            tidy[field] = _ordered(value, _FREE)
    return tidy


@cache
def _record_order(keys: tuple[str, ...], kind: PlaceKind) -> tuple[tuple[str, ...], bool]:
    """The order for these keys, and whether a record that has them is canonical as it is."""
    order = (*(key for key in FIELDS[kind] if key in keys), *sorted(key for key in keys if key not in FIELDS[kind]))
    return order, order == keys and _SIMPLE_FIELDS.issuperset(keys)


def canonical_part(value: Any, *path: str) -> Any:
    """A value in the form that it takes at this path of a map."""
    node = root_node("map")
    for key in path:
        node = node.alternatives[0].member(key)
    return _ordered(value, node)


def _field_order(value: Mapping[str, Any], node: SchemaNode) -> list[str]:
    known = node.schema.get("properties", {})
    return [key for key in known if key in value] + sorted(value.keys() - known)


def _ordered(value: Any, node: SchemaNode) -> Any:
    """Known keys in the schema's order, and others sorted. Free values keep all that they hold."""
    if isinstance(value, list):
        return [_ordered(item, node.as_list.member(index)) for index, item in enumerate(value)]
    if isinstance(value, dict):
        node = node.as_mapping
        members = ((key, _ordered(value[key], node.member(key))) for key in _field_order(value, node))
        return {key: item for key, item in members if item not in ({}, []) or key not in _optional_collections(node)}
    if isinstance(value, float) and node.alternatives[0].schema.get("type") == "integer":
        return int(value)  # JSON Schema takes 4.0 for a whole number
    return value


def _optional_collections(node: SchemaNode) -> set[str]:
    """Of the parts that mapkit itself fills in; in a rule, an empty list or condition has a meaning."""
    known = set(node.schema.get("properties", ()))
    if {"terrain", "features", "barriers", "routes"} == known or "sha256" in known or "checksum" in known:
        return known
    return known & {"properties", "changes", "confirms"}


def canonical_text(data: Json) -> str:
    """The text of data that is in canonical form."""

    def member(key: str, value: Any) -> str:
        if key in _KINDS:
            return _block(value, 1, lambda _, record: _encode(record))
        return _opened(value, _OPEN_LEVELS.get(key, 1), 1)

    return _block(data, 0, member) + "\n"


def _opened(value: Any, levels: int, indent: int) -> str:
    is_effects = isinstance(value, list) and value and isinstance(value[0], dict) and "field" in value[0]
    if is_effects:
        return _block(value, indent, lambda _, effect: _encode(effect))
    if not levels or not value or not isinstance(value, dict | list):
        return _encode(value)
    return _block(value, indent, lambda _, item: _opened(item, levels - 1, indent + 1))


def _block(value: Json | list[Any], indent: int, write: Callable[[str, Any], str]) -> str:
    margin = "\n" + "  " * indent
    if isinstance(value, dict):
        members, brackets = [f"{_encode(key)}: {write(key, item)}" for key, item in value.items()], "{}"
    else:
        members, brackets = [write("", item) for item in value], "[]"
    return f"{brackets[0]}{margin}  " + f",{margin}  ".join(members) + margin + brackets[1]
