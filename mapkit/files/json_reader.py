"""JSON at the speed of the standard parser. Positions are worked out only when a finding needs one."""

from __future__ import annotations

import gc
import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mapkit.files.curly_quotes import parse_or_repair, with_plain_marks
from mapkit.files.document import Document, KeyPath
from mapkit.files.findings import DataError, data_error
from mapkit.files.limits import MAX_NESTING, TOO_DEEP
from mapkit.files.text import PathLike, read_text

_STRING = r'"(?:[^"\\]|\\.)*+"'
_PASTED = re.compile(
    _STRING + r"|(?P<curly>[\u201c\u201d](?:[^\u201c\u201d\\\n]|\\.)*+[\u201c\u201d])|(?P<space>[\xa0\u202f])"
)
_NUMBER = re.compile(_STRING + r"|(NaN|-?Infinity|-?[0-9][0-9.eE+-]*)")
_GAP = re.compile(r"[\s,:]*")
_BRACKETS = bytes.maketrans(b"{}", b"[]")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'{}[]"'))

Members = list[tuple[str | int, int, int]]  # key, where the key starts, where the value starts


def read_json(path: PathLike) -> Document:
    text, notes = read_text(path)
    document = parse_json(text, str(path))
    document.findings[:0] = notes
    return document


def parse_json(text: str, file: str) -> Document:
    return parse_or_repair(_parse, lambda text: with_plain_marks(_PASTED, text), text, file)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Python's cycle collector doubles the time that it takes to build a large map, and finds nothing in it."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _parse(text: str, file: str) -> Document:
    index = _Index(text)
    document = Document(file, text, offset=index.offset)
    if _nests_too_deeply(text):
        raise data_error("over-limit", TOO_DEEP, file)
    repeats: list[dict[str, Any]] = []

    def to_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):
            repeats.append(found)
        return found

    try:
        with collector_paused():
            document.data = json.loads(text, object_pairs_hook=to_object, parse_constant=_finite, parse_float=_finite)
        if "\\ud" in text or "\\uD" in text:
            json.dumps(document.data, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise DataError([document.finding_at_offset(error.pos, "syntax", _explain(error))]) from None
    except RecursionError:
        raise data_error("over-limit", TOO_DEEP, file) from None
    except UnicodeEncodeError:
        raise data_error("syntax", "a \\u escape is half of a character; type the character itself", file) from None
    except ValueError:
        offset = next((m.start() for m in _NUMBER.finditer(text) if m[1] and not math.isfinite(float(m[1]))), 0)
        raise DataError([document.finding_at_offset(offset, "syntax", "this is not a finite number")]) from None
    if repeats:
        for path in _paths_to({id(found) for found in repeats}, document.data, ()):
            first: dict[str | int, int] = {}
            for key, start, _ in index.members(index.offset(path, False)):
                if first.setdefault(key, start) != start:
                    document.findings.append(document.duplicate_key((*path, key), first[key], start))
    return document


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(text)
    return number


def _explain(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos :].lstrip()
    if not error.doc.strip():
        return "the file is empty"
    if rest.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return "a git merge conflict is not resolved; take either side, then build again"
    if not rest or error.msg.startswith("Unterminated"):
        return "not valid JSON: it ends too soon; was the file cut off?"
    return f"not valid JSON: {error.msg.lower()}; look for a missing or extra comma, quote or bracket, or a comment"


def _nests_too_deeply(text: str) -> bool:
    marks = re.sub(rb"\\.", b"", text.encode()).translate(_BRACKETS, _NOT_STRUCTURE).replace(b'""', b"")
    marks = re.sub(rb'"[^"]*"', b"", marks)
    for _ in range(MAX_NESTING):
        marks = marks.replace(b"[]", b"")  # takes off one level
    return b"[]" in marks


def _paths_to(wanted: set[int], value: Any, path: KeyPath) -> Iterator[KeyPath]:
    if id(value) in wanted:
        yield path
    for key, child in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(child, dict | list):
            yield from _paths_to(wanted, child, (*path, key))


class _Index:
    """Offsets in a text that is known to be valid JSON."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._skip = json.JSONDecoder().raw_decode
        self._known: dict[int, dict[str | int, tuple[int, int]]] = {}

    def offset(self, path: KeyPath, key: bool) -> int:
        key_start = start = self._after_gap(0)
        for name in path:
            if start not in self._known:
                self._known[start] = {member: (at_key, at_value) for member, at_key, at_value in self.members(start)}
            if name not in self._known[start]:
                return key_start
            key_start, start = self._known[start][name]
        return key_start if key else start

    def members(self, start: int) -> Members:
        found: Members = []
        if self._text[start] not in "{[":
            return found
        at = self._after_gap(start + 1)
        while self._text[at] not in "}]":
            name, end = self._skip(self._text, at) if self._text[start] == "{" else (len(found), at)
            value_start = self._after_gap(end)
            found.append((name, at, value_start))
            at = self._after_gap(self._skip(self._text, value_start)[1])
        return found

    def _after_gap(self, offset: int) -> int:
        gap = _GAP.match(self._text, offset)
        return gap.end() if gap else offset
