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
from functools import cache, cached_property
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
    node = _root(kind)
    for key in path:
        node = node.plain(isinstance(key, int)).member(key)

    def walk(value: Any, node: _Node, path: KeyPath, mark: str | None) -> Any:
        if not node.schema or not isinstance(value, str | list | dict):
            return value
        node = node.plain(isinstance(value, list))
        mark, key_mark = node.marks.get("holds", mark), node.marks.get("keys")
        if isinstance(value, dict):
            members = {}
            for key, item in value.items():
                name = rewrite(Reference(key_mark, key, (*path, key), is_key=True)) if key_mark else key
                members[name] = walk(item, node.member(key), (*path, key), mark)
            return members
        if mark:
            return rewrite(Reference(mark, value, path))
        if isinstance(value, list):
            return [walk(item, node.member(index), (*path, index), None) for index, item in enumerate(value)]
        return value

    return walk(value, node, path, None)


@cache
def _root(kind: Kind) -> _Node:
    return _Node(load_schema(kind), load_schema(kind), {})


class _Node:
    """A part of a schema, with its marks and those of the references that led to it. The outermost mark wins."""

    def __init__(self, schema: Json, root: Json, outer_marks: dict[str, str]) -> None:
        self.schema, self._root = schema, root
        self.marks = dict(mark.split("=") for mark in schema.get("$comment", "").split()) | outer_marks
        self._members: dict[int, _Node] = {}

    @cached_property
    def _alternatives(self) -> list[_Node]:
        choices = [referred(self.schema, self._root)] if "$ref" in self.schema else self.schema.get("anyOf", [])
        return [node for choice in choices for node in _Node(choice, self._root, self.marks)._alternatives] or [self]

    def plain(self, is_list: bool) -> _Node:
        """The alternative for a list, or else for a mapping, with references followed."""
        for node in self._alternatives:
            if node.schema.get("type") == ("array" if is_list else "object"):
                return node
        return self._alternatives[0]

    def member(self, key: str | int) -> _Node:
        schema = member_schema(self.schema, key)
        identity = id(schema) if schema else 0
        if identity not in self._members:
            self._members[identity] = _Node(schema, self._root, {})
        return self._members[identity]
