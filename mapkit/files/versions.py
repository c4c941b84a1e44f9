"""Which format version a file's data needs. `since:` marks in the schemas say what each version added."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from mapkit.files.document import Json, KeyPath
from mapkit.files.schema import Kind, load_schema, marks_of, member_schema, referred, types_of

_JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}


class Addition(NamedTuple):
    """A use of something that version 1 lacks: the field at `path`, or else its `value`."""

    version: int
    path: KeyPath
    value: Any = None


def lowest_version(data: Any, kind: Kind, path: KeyPath = ()) -> int:
    """The lowest version that can hold a whole file's data, or a value that lies at `path` in one."""
    for key in reversed(path):
        data = [data] if isinstance(key, int) else {key: data}
    return max((addition.version for addition in additions(data, kind)), default=1)


def with_lowest_version(data: Json, kind: Kind) -> Json:
    """The data as it is to be written. A recipe that states no version is left without one."""
    return data | {"version": lowest_version(data, kind)} if "version" in data else data


def additions(data: Any, kind: Kind) -> Iterator[Addition]:
    root, marked = load_schema(kind), _leading_to_marks(kind)

    def walk(value: Any, schema: Json, path: KeyPath) -> Iterator[Addition]:
        marks = marks_of(schema)
        if "since" in marks:
            yield Addition(int(marks["since"]), path, None if "description" in schema else value)
        if isinstance(value, str) and f"since.{value}" in marks:
            yield Addition(int(marks[f"since.{value}"]), path, value)
        if "$ref" in schema:
            yield from walk(value, referred(schema, root), path)
        for choice in schema.get("anyOf", ()):
            if _has_type(value, choice, root):
                yield from walk(value, choice, path)
                break
        if isinstance(value, dict | list) and any(id(part) in marked for part in _members(schema)):
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                if id(member := member_schema(schema, key)) in marked:
                    yield from walk(item, member, (*path, key))

    return walk(data, root, ())


def _has_type(value: Any, schema: Json, root: Json) -> bool:
    if "$ref" in schema:
        return _has_type(value, referred(schema, root), root)
    if "anyOf" in schema:
        return any(_has_type(value, choice, root) for choice in schema["anyOf"])
    return _JSON_TYPES.get(type(value), "number") in [name.replace("integer", "number") for name in types_of(schema)]


def _members(schema: Json) -> list[Json]:
    parts = [*schema.get("properties", {}).values(), *schema.get("prefixItems", ())]
    return [part for part in (*parts, schema.get("items"), schema.get("additionalProperties")) if type(part) is dict]


@cache
def _leading_to_marks(kind: Kind) -> frozenset[int]:
    """The ids of the schema's parts that are marked or hold a marked one. The rest, such as hexes, need no visit."""
    root = load_schema(kind)
    holders: dict[int, list[Json]] = {id(root): []}
    parts = [root]
    for schema in parts:
        targets = [referred(schema, root)] if "$ref" in schema else []
        for part in (*_members(schema), *schema.get("anyOf", ()), *targets):
            if id(part) not in holders:
                parts.append(part)
            holders.setdefault(id(part), []).append(schema)
    found = {id(part) for part in parts if any(mark.startswith("since") for mark in marks_of(part))}
    waiting = list(found)
    while waiting:
        outer = {id(holder) for holder in holders[waiting.pop()]} - found
        found |= outer
        waiting += outer
    return frozenset(found)
