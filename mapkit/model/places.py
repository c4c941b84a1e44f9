"""Places as people type them: hexes, hexsides and runs."""

from __future__ import annotations

import difflib
import re
from bisect import bisect_left
from collections.abc import Callable, Mapping
from os.path import commonprefix
from typing import Any, TypeVar

from mapkit.files.document import Document, KeyPath, each
from mapkit.files.findings import DataError, Finding, MapkitError
from mapkit.files.limits import MAX_RUN_HEXES
from mapkit.geometry.hexes import DIRECTION_NAMES, Axial, distance
from mapkit.model.layout import Layout, is_hexside, loosely, natural_order

DASH = re.compile("[-\u2010-\u2015\u2212]")
_MAX_PLACE_LENGTH = 200
_MAX_IDS_COMPARED = 300
_NEAR_IDS = 30

Result = TypeVar("Result")


class UnknownPlaceError(MapkitError):
    """A function was given a hex or hexside that the map does not have."""


class PlaceError(UnknownPlaceError, DataError):
    """Whoever knows the file adds the position."""

    def __init__(self, code: str, message: str, at: str) -> None:
        super().__init__([Finding(code=code, message=message, at=at)])
        self.code, self.message, self.at = code, message, at


class PlaceParser:
    """Reads places against a layout. `repairs` gathers what was not exact; `directions` may be another frame's."""

    def __init__(self, layout: Layout, directions: Mapping[str, int] | None = None) -> None:
        self.layout = layout
        self.directions = directions or {name: index for index, name in enumerate(layout.directions)}
        self.repairs: list[str] = []

    def hex(self, text: str) -> str:
        if text in self.layout.axial:
            return text
        matching = self._matching_ids(text)
        if len(matching) > 1:
            raise PlaceError("ambiguous", f"{text} could be {' or '.join(matching)}; write the id in full", text)
        if not matching:
            hint = "a hex is wanted here, not a hexside" if is_hexside(text) else self._nearest_id(text)
            raise PlaceError("unknown-hex", f"no hex {text}; {hint}", text)
        if matching[0] != text.strip():
            self.repairs.append(f"read {text.strip()} as {matching[0]}")
        return matching[0]

    def place(self, text: str) -> str:
        if text in self.layout.axial:
            return text
        if is_hexside(text):
            first, _, second = text.partition("/")
            hexside = self._hexside(first, second, text)
            if text != "".join(text.split()):
                self.repairs.append(f"read {text} as {hexside}")
            return hexside
        halves = [(text[: m.start()], text[m.end() :]) for m in DASH.finditer(text[:_MAX_PLACE_LENGTH])]
        pairs = [
            (a, b) for a, b in halves if self._matching_ids(a) and (self._matching_ids(b) or _is_direction(b.upper()))
        ]
        if self._matching_ids(text) or not pairs:
            return self.hex(text)
        if len(pairs) > 1:
            raise PlaceError("ambiguous", f"{text} can be split in several ways; join two hexes with /", text)
        hexside = self._hexside(*pairs[0], text)
        self.repairs.append(f"read {text} as the hexside {hexside}")
        return hexside

    def places(self, text: str) -> list[str]:
        if ".." not in text:
            return [self.place(text)]
        first, _, last = text.partition("..")
        return self._run(self.hex(first), self.hex(last))

    def between(self, a: str, b: str) -> str:
        """The hexside between two hexes whose ids are exact."""
        direction = self.layout.direction(a, b)
        if direction is None:
            raise PlaceError("not-neighbours", f"{a} and {b} are not neighbours; {self._why_apart(a, b)}", f"{a}/{b}")
        return self.layout.hexside(a, direction)

    def _matching_ids(self, text: str) -> list[str]:
        text = text.strip()
        if text in self.layout.axial:
            return [text]
        return self.layout.loose_ids.get(loosely(text), []) if text else []

    def _nearest_id(self, text: str) -> str:
        ids = self.layout.sorted_ids
        # Comparing with every id of a large map would take seconds for each fault.
        middle = bisect_left(ids, text)
        near = ids if len(ids) <= _MAX_IDS_COMPARED else ids[max(0, middle - _NEAR_IDS) : middle + _NEAR_IDS]
        close = difflib.get_close_matches(text[:_MAX_PLACE_LENGTH], near, n=1, cutoff=0.7)
        span = f"this map's ids run from {self.layout.id_range}" if ids else "this map has no hexes"
        return f"{span}; did you mean {close[0]}?" if close else span

    def _hexside(self, first: str, second: str, text: str) -> str:
        try:
            hex_id, word = self.hex(first), second.strip()
            if not _is_direction(word) and (self._matching_ids(word) or not _is_direction(word.upper())):
                return self.between(hex_id, self.hex(second))
        except PlaceError as error:
            dashed = error.code == "not-neighbours" and not is_hexside(text)
            hint = f". For a run of hexes write {first.strip()}..{second.strip()}" if dashed else ""
            raise PlaceError(error.code, error.message + hint, text) from None
        if word.upper() not in self.directions:
            message = f"these hexes have no {word} side; theirs are {' '.join(self.directions)}"
            raise PlaceError("bad-direction", message, text)
        if word != word.upper():
            self.repairs.append(f"read {word} as {word.upper()}")
        return self.layout.hexside(hex_id, self.directions[word.upper()])

    def _why_apart(self, a: str, b: str) -> str:
        around = sorted(self.layout.neighbours(a).values(), key=natural_order)
        beside = f"{a} borders {', '.join(around) or 'no hex'}"
        if distance(self.layout.axial[a], self.layout.axial[b]) != 2 or not _are_diagonal_numbers(a, b):
            return beside
        lanes = "columns were low" if self.layout.orientation == "flat" else "rows were shifted"
        return (
            f"{beside}. They would be if the other {lanes}: the map may be numbered with the wrong column parity "
            "(odd for even). Check its anchors against the printed numbers"
        )

    def _run(self, first: str, last: str) -> list[str]:
        (q, r), (end_q, end_r) = start, end = self.layout.axial[first], self.layout.axial[last]
        length, text = distance(start, end), f"{first}..{last}"
        if length >= MAX_RUN_HEXES:
            raise PlaceError("over-limit", f"{text} is over the limit of {MAX_RUN_HEXES:,} hexes in a run", text)
        if q == end_q or r == end_r or q + r == end_q + end_r:
            dq, dr = (end_q - q) // (length or 1), (end_r - r) // (length or 1)
            cells = [(q + dq * index, r + dr * index) for index in range(length + 1)]
            if all(cell in self.layout.ids for cell in cells):
                return [self.layout.ids[cell] for cell in cells]
            raise PlaceError("bad-range", f"{text} leaves the map on the way; write it as two runs", text)
        for cells in self._zigzags(start, end):
            run = [self.layout.ids.get(cell, "") for cell in cells]
            shared = max(len(commonprefix(run)), len(commonprefix([hex_id[::-1] for hex_id in run])))
            if shared >= max(1, min(len(first), len(last)) // 2):
                return run
        message = f"{first} and {last} are not in one straight line, column or row; list the hexes, or write two runs"
        raise PlaceError("bad-range", message, text)

    def _zigzags(self, start: Axial, end: Axial) -> list[list[Axial]]:
        """A printed row of flat tops zigzags, as does a column of pointy ones."""
        flat = self.layout.orientation == "flat"
        (lane, along), (last_lane, _) = (start, end) if flat else (start[::-1], end[::-1])
        sign = 1 if last_lane > lane else -1
        runs = [
            [(lane + sign * n, along - sign * ((n + lead) // 2)) for n in range(abs(last_lane - lane) + 1)]
            for lead in (0, 1)
        ]
        runs = runs if flat else [[(b, a) for a, b in run] for run in runs]
        return [run for run in runs if run[-1] == end]


def _is_direction(word: str) -> bool:
    return word.strip() in DIRECTION_NAMES


def _are_diagonal_numbers(a: str, b: str) -> bool:
    """Whether two ids differ by one in both column and row, as half of all neighbours do."""

    def counts(hex_id: str) -> list[int]:
        parts = re.findall(r"[0-9]{1,9}|[A-Za-z]+", hex_id)
        if len(parts) == 1 or (len(parts) == 2 and len(parts[1]) > 2):
            parts = [parts[-1][:-2] or "0", parts[-1][-2:]]
        return [int(part) if part.isdigit() else ord(part[-1]) for part in parts[-2:]]

    return [abs(one - other) for one, other in zip(counts(a), counts(b), strict=False)] == [1, 1]


class PlaceReader:
    """Reads the places of one file, and turns faults and repairs into findings at their positions."""

    def __init__(self, parser: PlaceParser, document: Document, findings: list[Finding]) -> None:
        self.parser, self.document, self.findings = parser, document, findings

    def attempt(self, read: Callable[[], Result], path: KeyPath, *, key: bool = False) -> Result | None:
        self.parser.repairs.clear()
        try:
            result = read()
        except PlaceError as error:
            self.findings.append(self.document.finding(path, error.code, error.message, at=error.at, key=key))
            return None
        self.findings += [self.document.finding(path, "repaired", r, "note", key=key) for r in self.parser.repairs]
        return result

    def hex(self, text: str, path: KeyPath, *, key: bool = False) -> str | None:
        return self.attempt(lambda: self.parser.hex(text), path, key=key)

    def place(self, text: str, path: KeyPath, *, key: bool = False) -> str | None:
        return self.attempt(lambda: self.parser.place(text), path, key=key)

    def run(self, text: str, path: KeyPath) -> list[str]:
        return self.attempt(lambda: self.parser.places(text), path) or []

    def places(self, value: Any, path: KeyPath) -> list[str]:
        """One place or a list of them, with runs written out and faulty ones left out."""
        return [place for text, where in each(value, path) for place in self.run(text, where)]
