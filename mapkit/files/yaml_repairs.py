"""Tabs, no-break spaces and curly quotes are mended where they stand for YAML's own marks, and kept inside values."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass

from mapkit.files.curly_quotes import with_plain_marks
from mapkit.files.document import Document
from mapkit.files.findings import DataError, Finding
from mapkit.files.text import repair_note
from mapkit.files.yaml_nodes import Node, parse_nodes

_ODD_SPACE = re.compile("[\xa0\u2007\u202f]")
_INDENT = re.compile(r"^[ \t\xa0\u2007\u202f]+", re.MULTILINE)
_INDENT_AND_DASH = re.compile(r"^[ \t]*(?:-[ \t]+)*", re.MULTILINE)
_QUOTED = re.compile(
    r"""(?<!\S)\#.*
      | (?:^|(?<=[\s\[{,:]))
        (?: "(?:[^"\\\n]|\\.)*+" | '[^'\n]*+'
          | (?P<curly>[\u201c\u201d\u201e][^\u201c\u201d\n]*+[\u201c\u201d] | [\u2018\u2019].{0,2000}?[\u2018\u2019])
            (?=[^\S\n]*(?:$|[,\]}:\#])) )""",
    re.MULTILINE | re.VERBOSE,
)
_TAB_WIDTHS = (2, 4, 8)

Edits = dict[int, str]  # an offset, and the one character to put there


@dataclass(frozen=True)
class ParsedYaml:
    text: str  # as repaired; the nodes' offsets are in this
    root: Node
    findings: list[Finding]


def possible_parses(text: str, file: str) -> list[ParsedYaml]:
    """The ways to read a file: one, unless it is indented with tabs whose width matters."""
    try:
        return [_parse_repaired(text, file)]
    except DataError as error:
        tab = re.search(r"^[ -]*\t", text, re.MULTILINE)
        if not tab or error.findings[0].code != "syntax":
            raise
    note = repair_note(file, "read tabs in the indentation as spaces", text.count("\n", 0, tab.end()) + 1)
    found, errors = [], []
    for width in _TAB_WIDTHS:
        try:
            parsed = _parse_repaired(_expand_tabs(text, width), file)
            found.append(ParsedYaml(parsed.text, parsed.root, [note, *parsed.findings]))
        except DataError as error:
            errors.append(error)
    if not found:
        raise max(errors, key=lambda error: error.findings[0].line)
    return found


def _expand_tabs(text: str, width: int) -> str:
    return _INDENT_AND_DASH.sub(lambda indent: indent[0].expandtabs(width), text)


def _parse_repaired(text: str, file: str) -> ParsedYaml:
    if text.isascii():
        return ParsedYaml(text, *parse_nodes(text, file))
    spaces = {match.start(): " " for match in _ODD_SPACE.finditer(text)}
    indents = {at: " " for indent in _INDENT.finditer(text) for at in range(*indent.span()) if at in spaces}
    quotes = {at: new for at, new in enumerate(with_plain_marks(_QUOTED, text)) if new != text[at]}
    errors = []
    # A repair inside a value can break the parse, so fewer are tried in turn.
    for edits in (spaces | quotes, spaces, indents | quotes, indents):
        try:
            root, findings = parse_nodes(_edited(text, edits), file)
            needed = _outside_values(edits, root) | indents
            if needed != edits:
                root, findings = parse_nodes(_edited(text, needed), file)
        except DataError as error:
            errors.append(error)
            continue
        notes = [
            repair_note(file, f"read {name} as plain ones", *Document(file, text).offset_to_position(min(offsets)))
            for name, kind in (("no-break spaces", spaces), ("curly quotes", quotes))
            if (offsets := needed.keys() & kind.keys())
        ]
        return ParsedYaml(_edited(text, needed), root, notes + findings)
    raise errors[0]


def _outside_values(edits: Edits, root: Node) -> Edits:
    spans = sorted((n.start, n.end) if n.plain else (n.start + 1, n.end - 1) for n in root.scalars())
    starts = [start for start, _ in spans]

    def is_inside(offset: int) -> bool:
        index = bisect_right(starts, offset) - 1
        return index >= 0 and offset < spans[index][1]

    return {offset: character for offset, character in edits.items() if not is_inside(offset)}


def _edited(text: str, edits: Edits) -> str:
    characters = list(text)
    for offset, character in edits.items():
        characters[offset] = character
    return "".join(characters)
