"""Changes to an author's YAML that keep its comments, order and style.

Text is spliced at the parser's marks, a round of edits at a time, until parsing it again gives the wanted data.
"""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any, Literal, NamedTuple

import yaml

from mapkit.files.document import Document, Json
from mapkit.files.findings import DataError, data_error
from mapkit.files.json_equality import comparison_key, is_same
from mapkit.files.schema import Kind
from mapkit.files.text import decode
from mapkit.files.versions import with_lowest_version
from mapkit.files.yaml_nodes import Node, parse_nodes
from mapkit.files.yaml_reader import parse_yaml
from mapkit.files.yaml_writer import to_flow

_WIDTH = 110
_MAX_ROUNDS = 60
_COMMENT = re.compile(r"#[^\n]*")
_BARE_ID = re.compile(r"[0-9]{3,}(?:\.\.[0-9]+)?")

_Style = Literal["json", "bare-ids", "quoted-ids"]
_Member = tuple[str | None, Any]  # a mapping's key and value, or None and a list's item


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


class _Entry(NamedTuple):
    """A member of a collection in the text, from its key or dash to the end of its value."""

    start: int
    end: int
    value: Node
    key: Node | None


def splice_bytes(content: bytes, file: str, kind: Kind | None, wanted: Json) -> bytes:
    """`splice` for a file's content. Line ends and a UTF-8 byte order mark stay; other encodings become UTF-8."""
    text = decode(content, file)[0]
    spliced = splice(text, file, kind, wanted)
    return content if spliced == text else encoded_like(content, spliced)


def encoded_like(content: bytes, text: str) -> bytes:
    """Text with LF line ends, as the bytes of a file that had this content."""
    plain = content.replace(b"\0", b"")
    line_end = "\r\n" if b"\r\n" in plain else "\r" if b"\r" in plain else "\n"
    return text.replace("\n", line_end).encode("utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8")


def splice(text: str, file: str, kind: Kind | None, wanted: Json) -> str:
    """The text changed as little as will make it say `wanted`. Comments stay, even those of what is taken out.

    A file that is changed, and states its version, gets the lowest that fits.
    """
    original = parse_yaml(text, file, kind)
    if is_same(original.data, wanted):
        return text
    if kind:
        wanted = with_lowest_version(wanted, kind)
    for style in _styles(original.text):
        document = original
        with suppress(DataError):
            for _ in range(_MAX_ROUNDS):
                edited = _Splicer(document, style).toward(wanted)
                if edited == document.text:
                    break
                document = parse_yaml(edited, file, kind)
                if is_same(document.data, wanted) and len(document.findings) <= len(original.findings):
                    return document.text
    message = "this change cannot be made without harm to the file; write out its &anchors and <<, or make it by hand"
    raise data_error("cannot-splice", message, file)


def _styles(text: str) -> list[_Style]:
    with suppress(ValueError):
        json.loads(text)
        return ["json"]
    # An id with no quotes is a number where no schema types it, so that style may not do.
    bare = re.search(r"[\s\[,{]0[0-9]{2,}[\s\],:}]", _COMMENT.sub("", text) + "\n")
    return ["bare-ids", "quoted-ids"] if bare else ["quoted-ids"]


def _without_aliases(text: str) -> str:
    """Aliases and merge keys as plain words of the same length, so that their nodes lie where they are written."""
    if "*" not in text and "<<" not in text:
        return text
    characters = list(text)
    for token in yaml.scan(text):
        if isinstance(token, yaml.AliasToken) or getattr(token, "value", None) == "<<":
            characters[token.start_mark.index + (text[token.start_mark.index] in "'\"")] = "Z"
    return "".join(characters)


class _Writer:
    """New values, spelled as the file spells its own."""

    def __init__(self, style: _Style) -> None:
        self._style = style

    def flow(self, value: Any) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(map(self.member, value.items())) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(map(self.flow, value)) + "]"
        if self._style == "bare-ids" and isinstance(value, str) and _BARE_ID.fullmatch(value):
            return value
        written = to_flow(value)
        return f'"{value}"' if self._style == "json" and written == value else written

    def member(self, member: _Member) -> str:
        key, value = member
        return self.flow(value) if key is None else f"{self.flow(key)}: {self.flow(value)}"

    def block(self, members: list[_Member], column: int) -> str:
        """Each member on lines of its own, with the line end before it."""
        lines = []
        for key, value in members:
            head = " " * column + ("-" if key is None else f"{self.flow(key)}:")
            if key is None and isinstance(value, dict) and value:
                lines.append(f"\n{head} {self.block(_members(value), column + 2).lstrip()}")
            elif self.needs_block(value):
                lines.append(f"\n{head}{self.block(_members(value), column + 2)}")
            elif isinstance(value, list) and value:
                used = len(head) + 2
                items = _wrapped([self.flow(item) for item in value], used, " " * used)
                lines.append(f"\n{head} [{items.lstrip(', ').lstrip()}]")
            else:
                lines.append(f"\n{head} {self.flow(value)}")
        return "".join(lines)

    @staticmethod
    def needs_block(value: Any) -> bool:
        if isinstance(value, dict):
            return any(isinstance(item, dict | list) for item in value.values())
        return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _members(value: Json | list[Any]) -> list[_Member]:
    return list(value.items()) if isinstance(value, dict) else [(None, item) for item in value]


def _wrapped(items: list[str], column: int, indent: str) -> str:
    """Items that carry on a bracketed list from a column, each with the comma before it."""
    parts = []
    for item in items:
        fits = column + len(item) + 3 <= _WIDTH
        parts.append(f", {item}" if fits else f",\n{indent}{item}")
        column = column + len(item) + 2 if fits else len(indent) + len(item)
    return "".join(parts)


def _runs(indices: list[int]) -> Iterator[tuple[int, int]]:
    """The first and last of each stretch of consecutive numbers."""
    for _, run in groupby(enumerate(indices), key=lambda pair: pair[1] - pair[0]):
        numbers = [index for _, index in run]
        yield numbers[0], numbers[-1]


class _Splicer:
    """One round. A collection has its members changed, or gains some, or loses some, so that edits never overlap."""

    def __init__(self, document: Document, style: _Style) -> None:
        self._text, self._data, self._write = document.text, document.data, _Writer(style)
        self._root = parse_nodes(_without_aliases(self._text), document.file)[0]
        marks = list(self._text)
        for scalar in self._root.scalars():
            start, end = scalar.start, self._end(scalar)
            marks[start:end] = "x" * (end - start)
        self._commented = "".join(marks)
        self._marks = _COMMENT.sub(lambda comment: " " * len(comment[0]), self._commented)  # YAML's own signs alone

    def toward(self, wanted: Json) -> str:
        if self._root.value == "":
            return (self._text.rstrip("\n") + self._write.block(_members(wanted), 0)).lstrip("\n") + "\n"
        whole = _Entry(self._root.start, self._end(self._root), self._root, None)
        parts, done = [], 0
        for edit in sorted(self._change(whole, self._data, wanted, in_flow=False), key=lambda edit: edit[:2]):
            parts += [self._text[done : edit.start], edit.text]
            done = max(done, edit.end)
        return "".join(parts) + self._text[done:]

    def _end(self, node: Node) -> int:
        """Where a node's text ends, which for a block scalar is before its line ends."""
        return node.start + len(self._text[node.start : node.end].rstrip(" \n"))

    def _line_start(self, offset: int) -> int:
        return self._text.rfind("\n", 0, offset) + 1

    def _line_end(self, offset: int) -> int:
        found = self._text.find("\n", offset)
        return len(self._text) if found < 0 else found

    def _before(self, offset: int) -> str:
        return self._text[self._line_start(offset) : offset]

    def _after(self, offset: int) -> str:
        return self._text[offset : self._line_end(offset)]

    def _indent(self, offset: int) -> str:
        return re.sub(r"\S", " ", self._before(offset))

    def _comments(self, start: int, end: int) -> list[str]:
        return [comment[0] for comment in _COMMENT.finditer(self._commented, start, end)]

    def _key_start(self, key: Node) -> int:
        """A very long key is written after a question mark."""
        signs = self._marks[self._line_start(key.start) : key.start].rstrip()
        return self._line_start(key.start) + len(signs) - 1 if signs.endswith("?") else key.start

    def _entries(self, node: Node) -> list[_Entry]:
        if isinstance(node.value, dict):
            pairs = [(key, node.value[name]) for name, key in node.keys.items()]
            return [_Entry(self._key_start(key), self._end(value), value, key) for key, value in pairs]
        assert isinstance(node.value, list)
        return [
            _Entry(item.start if node.flow else self._marks.rfind("-", 0, item.start), self._end(item), item, None)
            for item in node.value
        ]

    def _change(self, entry: _Entry, old: Any, new: Any, in_flow: bool) -> list[_Edit]:
        node = entry.value
        if is_same(old, new):
            return []
        if old and (new or node.flow):
            if isinstance(node.value, dict) and isinstance(new, dict):
                return self._change_mapping(node, old, new)
            if isinstance(node.value, list) and isinstance(new, list):
                return self._change_list(node, old, new)
        return self._replace(entry, new, in_flow)

    def _change_mapping(self, node: Node, old: Json, new: Json) -> list[_Edit]:
        entries = self._entries(node)
        written = {name: index for index, name in enumerate(node.keys) if name in old}
        gone = [name for name in written if name not in new]
        added = [name for name in new if name not in written and not (name in old and is_same(old[name], new[name]))]
        edits = []
        for name in gone:
            if renamed_to := [other for other in added if is_same(old[name], new[other])]:
                added.remove(renamed_to[0])
                edits.append(_Edit(node.keys[name].start, node.keys[name].end, self._write.flow(renamed_to[0])))
        for name, index in written.items():
            if name in new:
                edits += self._change(entries[index], old[name], new[name], node.flow)
        if edits:
            return edits
        if added:
            return self._insert(node, entries, len(entries), [(name, new[name]) for name in added])
        return self._delete(node, entries, [written[name] for name in gone])

    def _change_list(self, node: Node, old: list[Any], new: list[Any]) -> list[_Edit]:
        entries = self._entries(node)
        before, after = [comparison_key(item) for item in old], [comparison_key(item) for item in new]
        kept, surplus = 0, []
        for index, item in enumerate(before):
            if kept < len(after) and item == after[kept]:
                kept += 1
            else:
                surplus.append(index)
        if kept == len(after):
            return self._delete(node, entries, surplus)
        if len(old) == len(new):
            blocks = [(0, len(old), 0, len(new))]
        else:
            blocks = [code[1:] for code in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()]
        changes, insertions = [], []
        for start, end, new_start, new_end in blocks:
            for index, value in zip(range(start, end), new[new_start:new_end], strict=False):
                changes += self._change(entries[index], old[index], value, node.flow)
            if extra := new[new_start + end - start : new_end]:
                insertions += self._insert(node, entries, end, _members(extra))
        return changes or insertions

    def _replace(self, entry: _Entry, new: Any, in_flow: bool) -> list[_Edit]:
        node, start, end = entry.value, entry.value.start, entry.end
        indent = self._indent(entry.start)
        if entry.key and not in_flow:
            start = self._marks.index(":", entry.key.end) + 1
        comments = self._comments(start, end)
        if not in_flow and node is not self._root and new and self._write.needs_block(new):
            rest = self._line_end(end)
            kept = "".join(f"\n{indent}  {comment}" for comment in self._comments(start, rest))
            block = self._write.block(_members(new), len(indent) + 2)
            return [_Edit(start, rest, (kept if comments else self._text[end:rest]) + block)]
        text = self._write.flow(new)
        if start == end or start != node.start:
            text = " " + text
        text += "".join(f"\n{indent}  {comment}" for comment in comments)
        return [_Edit(start, end, text + (f"\n{indent} " if comments and self._after(end).strip() else ""))]

    def _insert(self, node: Node, entries: list[_Entry], index: int, members: list[_Member]) -> list[_Edit]:
        """Put members before the entry at `index`."""
        if node.flow:
            return self._insert_in_brackets(entries, index, [self._write.member(member) for member in members])
        indent = self._indent(entries[0].start)
        text = self._write.block(members, len(indent))
        if index == 0:
            return [_Edit(entries[0].start, entries[0].start, f"{text.lstrip()}\n{indent}")]
        at = self._line_end(entries[index - 1].end)
        if index == len(entries):
            # Comments that are indented like the collection belong to it, as do those at the end of the file.
            gap = r"\n+ *" if node is self._root else rf"\n {{{len(indent) or 1},}}"
            trailing = re.compile(rf"(?:{gap}#[^\n]*)*").match(self._text, at)
            at = trailing.end() if trailing else at
        if index > 1 and "\n\n" in self._text[entries[index - 2].end : entries[index - 1].start]:
            text = "\n" + text
        return [_Edit(at, at, text)]

    def _insert_in_brackets(self, entries: list[_Entry], index: int, items: list[str]) -> list[_Edit]:
        openers = [entry.start for entry in entries if not self._before(entry.start).strip()]
        indent = self._indent(openers[-1] if openers else entries[0].start)
        one_a_line = len(openers) == len(entries)
        if index == 0:
            text = "".join(f"{item},\n{indent}" if one_a_line else f"{item}, " for item in items)
            return [_Edit(entries[0].start, entries[0].start, text)]
        at = entries[index - 1].end
        rest = self._line_end(at)
        signs = self._marks[at:rest].strip()
        if signs in ("", ",") and self._comments(at, rest):  # the comment stays with the item that it follows
            text = f"\n{indent}" + f",\n{indent}".join(items) + signs
            return [_Edit(at, rest, ("" if signs else ",") + self._text[at:rest] + text)]
        if one_a_line:
            return [_Edit(at, at, "".join(f",\n{indent}{item}" for item in items))]
        return [_Edit(at, at, _wrapped(items, len(self._before(at)), indent))]

    def _delete(self, node: Node, entries: list[_Entry], indices: list[int]) -> list[_Edit]:
        edits = []
        for first, last in _runs(indices):
            start, end = entries[first].start, entries[last].end
            following = entries[last + 1].start if last + 1 < len(entries) else None
            if node.flow:
                comma = self._marks.find(",", end, following or node.end)
                if comma >= 0:
                    end = comma + 1
                elif first:
                    comma = self._marks.index(",", entries[first - 1].end)
                    if self._comments(comma, start):
                        edits.append(_Edit(comma, comma + 1, ""))
                    else:
                        edits.append(self._cut(comma, end, self._indent(start)))
                        continue
            if following and not self._text[end:following].strip():
                end = following
            edits.append(self._cut(start, end, self._indent(start)))
        return edits

    def _cut(self, start: int, end: int, indent: str) -> _Edit:
        """Take out a stretch, but for its comments; and its lines, if they are left empty."""
        alone, rest = not self._before(start).strip(), self._after(end)
        if comments := self._comments(start, end):
            kept = ("" if alone else " ") + f"\n{indent}".join(comments)
            return _Edit(start, end, kept + (f"\n{indent}" if rest.strip() else ""))
        if alone and not rest.strip():
            return _Edit(self._line_start(start), min(end + len(rest) + 1, len(self._text)), "")
        return _Edit(start, end + (len(rest) - len(rest.lstrip()) if alone else 0), "")
