"""The one walk over the places, names and prose in a file's data. Marks in the schemas say where they are.

A mark is one of NAME_FIELDS, for a class of that layer, a region or a chain, or else:

    name    a class, region or chain, of any of them
    place   a hex, a hexside or a run; in a list of examples also a pixel
    hex     one hex; in a frame with a side after it, and under faces also lower or higher
    anchor  an id that decides a sheet's numbering, and so does not follow it
    prose   text for people, in which line breaks mean nothing
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mapkit.files.document import Json, KeyPath, as_list, each
from mapkit.files.schema import Kind, load_schema, member_schema, referred


@dataclass(frozen=True)
class Reference:
    """A marked field, whose value is one text or a list; or one key of a mapping whose keys are marked."""

    mark: str
    value: Any
    path: KeyPath
    is_key: bool = False

    @property
    def texts(self) -> list[str]:
        return [item for item in as_list(self.value) if isinstance(item, str)]

    def mapped(self, convert: Callable[[str, KeyPath], str | list[str]]) -> Any:
        """The value with each text converted, to one or to several. A lone text stays alone if it can."""
        found: list[Any] = []
        for item, path in each(self.value, self.path):
            found += as_list(convert(item, path)) if isinstance(item, str) else [item]
        return found[0] if isinstance(self.value, str) and len(found) == 1 else found


def rewritten(value: Any, kind: Kind, path: KeyPath, rewrite: Callable[[Reference], Any]) -> Any:
    """The value that lies at `path` in a file of this kind, with what `rewrite` gives for each reference in it."""
    root = schema = load_schema(kind)
    for key in path:
        schema = member_schema(_resolved(schema, root, isinstance(key, int))[0], key)

    def walk(value: Any, schema: Json, path: KeyPath, mark: str | None) -> Any:
        if not schema or not isinstance(value, str | list | dict):
            return value
        schema, marks = _resolved(schema, root, isinstance(value, list))
        mark = marks.get("holds", mark)
        if isinstance(value, dict):
            members = {}
            for key, item in value.items():
                name = rewrite(Reference(marks["keys"], key, (*path, key), is_key=True)) if "keys" in marks else key
                members[name] = walk(item, member_schema(schema, key), (*path, key), mark)
            return members
        if mark:
            return rewrite(Reference(mark, value, path))
        if isinstance(value, list):
            return [walk(item, member_schema(schema, index), (*path, index), None) for index, item in enumerate(value)]
        return value

    return walk(value, schema, path, None)


def _resolved(schema: Json, root: Json, is_list: bool) -> tuple[Json, dict[str, str]]:
    """The plain schema for a list, or else for a mapping, and the marks on the way to it. The outermost mark wins."""
    marks = dict(mark.split("=") for mark in schema.get("$comment", "").split())
    if "$ref" in schema:
        choices = [referred(schema, root)]
    elif "anyOf" in schema:
        choices = schema["anyOf"]
    else:
        return schema, marks
    found = [_resolved(choice, root, is_list) for choice in choices]
    wanted = "array" if is_list else "object"
    plain, inner = next((pair for pair in found if pair[0].get("type") == wanted), found[0])
    return plain, inner | marks
