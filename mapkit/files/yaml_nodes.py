"""YAML as a tree of untyped nodes with offsets, so that `0101`, `NO` and `61.20` stay as they were typed."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from mapkit.files.document import Document, KeyPath
from mapkit.files.findings import DataError, Finding
from mapkit.files.limits import MAX_NESTING, MAX_YAML_BYTES, MAX_YAML_VALUES, TOO_DEEP

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_MERGE_KEY = "<<"
_HINTS = {
    "mapping values are not allowed": 'put quotes round text that holds ": ", or line this key up with the others',
    "cannot start any token": "put quotes round text that starts with this character, and indent with spaces",
    "expected ',' or": "close the bracket, or put quotes round text that holds a comma, colon or bracket",
    "unexpected end of stream": "close the quote",
    "escape": "in double quotes a backslash starts an escape; use single quotes, or forward slashes in a path",
    "expected ':'": 'a key needs ": " after it, with the space',
    "alias": "put quotes round text that starts with *",
}


@dataclass(eq=False, slots=True)
class Node:
    """`start` and `end` are offsets in the text. `plain` is an unquoted scalar, `flow` a collection in brackets."""

    value: str | list[Node] | dict[str, Node]
    start: int
    end: int
    plain: bool = False
    flow: bool = False
    keys: dict[str, Node] = field(default_factory=dict)
    size: int = 1  # in values, with aliases written out
    characters: int = 0  # in its keys and scalars, likewise
    height: int = 0

    def child(self, name: str | int) -> Node | None:
        if isinstance(self.value, dict):
            return self.value.get(str(name))
        if isinstance(self.value, list) and isinstance(name, int) and name < len(self.value):
            return self.value[name]
        return None

    def offset(self, path: KeyPath, key: bool) -> int:
        node = key_node = self
        for name in path:
            child = node.child(name)
            if child is None:
                return key_node.start
            key_node, node = node.keys.get(str(name), child), child
        return key_node.start if key else node.start

    def scalars(self) -> Iterator[Node]:
        if isinstance(self.value, str):
            yield self
        else:
            for child in self.value if isinstance(self.value, list) else (*self.keys.values(), *self.value.values()):
                yield from child.scalars()


def parse_nodes(text: str, file: str) -> tuple[Node, list[Finding]]:
    """The tree, and a finding for each duplicate key."""
    composer = _Composer(Document(file, text))
    try:
        return composer.compose(), composer.document.findings
    except yaml.MarkedYAMLError as error:
        problem = error.problem or ""
        if "nesting" in problem:
            raise composer.error(0, TOO_DEEP, "over-limit") from None
        if text.lstrip().startswith("```"):
            raise composer.error(0, "this starts with a Markdown code fence; delete the ``` lines") from None
        hint = next((hint for sign, hint in _HINTS.items() if sign in problem), "check the indentation and quotes")
        # An unclosed bracket or quote is noticed far from where it was opened.
        opened = error.context_mark if any(word in str(error.context) for word in ("flow", "quoted", "key")) else None
        mark = opened or error.problem_mark
        raise composer.error(mark.index if mark else 0, f"not valid YAML: {problem}; {hint}") from None
    except yaml.reader.ReaderError as error:
        character = chr(error.character) if isinstance(error.character, int) and error.character > 0 else "\0"
        message = f"the control character U+{ord(character):04X} is not allowed; delete it"
        raise composer.error(max(0, text.find(character)), message) from None


class _Composer:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._events: Iterator[Any] = yaml.parse(document.text, Loader=_LOADER)
        self._anchors: dict[str, Node] = {}
        self._values = self._characters = 0

    def error(self, offset: int, message: str, code: str = "syntax") -> DataError:
        return DataError([self.document.finding_at_offset(offset, code, message)])

    def compose(self) -> Node:
        roots = [self._node(event, ()) for event in self._events if isinstance(event, yaml.NodeEvent)]
        filled = [root for root in roots if root.value != ""]
        if len(filled) > 1:
            raise self.error(filled[1].start, "a second YAML document starts here; put it in a file of its own")
        return filled[0] if filled else Node("", 0, 0, plain=True)

    def _node(self, event: Any, path: KeyPath) -> Node:
        start, values, characters = event.start_mark.index, self._values, self._characters
        alias = isinstance(event, yaml.AliasEvent)
        if alias and event.anchor not in self._anchors:
            raise self.error(start, f"no anchor &{event.anchor} is complete yet; quote text that starts with *")
        node = self._anchors[event.anchor] if alias else Node("", start, event.end_mark.index)
        self._values += node.size
        self._characters += node.characters if alias else len(getattr(event, "value", ""))
        if len(path) + node.height > MAX_NESTING:
            raise self.error(start, TOO_DEEP, "over-limit")
        if self._values > MAX_YAML_VALUES or self._characters > MAX_YAML_BYTES:
            limit = f"{MAX_YAML_VALUES:,} values" if self._values > MAX_YAML_VALUES else f"{MAX_YAML_BYTES // 2**20} MB"
            raise self.error(start, f"with its aliases written out the file is over the limit of {limit}", "over-limit")
        if alias:
            return node
        if event.tag and not event.tag.startswith("tag:yaml.org,2002:"):
            raise self.error(start, f"the tag {event.tag} means nothing here; quote text that starts with !")
        if isinstance(event, yaml.ScalarEvent):
            node.value, node.plain = event.value, not event.style and not str(event.tag).endswith(":str")
        else:
            self._fill(node, event, path)
        node.size, node.characters = self._values - values, self._characters - characters
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _fill(self, node: Node, opening: Any, path: KeyPath) -> None:
        node.flow = bool(opening.flow_style)
        is_list = isinstance(opening, yaml.SequenceStartEvent)
        children: list[Node] = []
        event: Any
        for event in self._events:
            if isinstance(event, yaml.CollectionEndEvent):
                break
            name = len(children) if is_list or len(children) % 2 == 0 else str(children[-1].value)
            children.append(self._node(event, (*path, name)))
        node.end = event.end_mark.index if node.flow else max([node.start, *(child.end for child in children)])
        node.height = 1 + max((child.height for child in children), default=0)
        node.value = children if is_list else self._members(node, children, path)

    def _members(self, node: Node, children: list[Node], path: KeyPath) -> dict[str, Node]:
        members: dict[str, Node] = {}
        inherited: dict[str, Node] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key.value, str):
                raise self.error(key.start, "a key must be text, not a list or a mapping")
            if key.plain and key.value == _MERGE_KEY:
                for source in value.value if isinstance(value.value, list) else [value]:
                    if not isinstance(source.value, dict):
                        raise self.error(source.start, "only a mapping can be merged with <<")
                    inherited = source.value | inherited
            elif key.value in members:
                first = node.keys[key.value].start
                self.document.findings.append(self.document.duplicate_key((*path, key.value), first, key.start))
            else:
                members[key.value], node.keys[key.value] = value, key
        return inherited | members
