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
from typing import Any, NamedTuple

from mapkit.files.document import KeyPath, as_list, each
from mapkit.files.schema import Kind
from mapkit.model.schema_nodes import SchemaNode, root_node


class Reference(NamedTuple):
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
    node = root_node(kind)
    for key in path:
        node = (node.as_list if isinstance(key, int) else node.as_mapping).member(key)

    def walk(value: Any, node: SchemaNode, path: KeyPath, mark: str | None) -> Any:
        if not node.schema or not isinstance(value, (str, list, dict)):
            return value
        node = node.as_list if isinstance(value, list) else node.as_mapping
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
