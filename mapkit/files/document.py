"""Data that remembers where in its file each value stood."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any

from mapkit.files.findings import DataError, Finding, Severity

Json = dict[str, Any]
KeyPath = tuple[str | int, ...]


@dataclass(eq=False)
class Document:
    """`offset(path, key)` is where the value at a path starts in `text`, or its key; else its nearest parent."""

    file: str
    text: str = ""
    data: Any = None
    offset: Callable[[KeyPath, bool], int] = lambda path, key: 0
    findings: list[Finding] = field(default_factory=list)  # repairs and duplicate keys, found while reading

    def position(self, path: KeyPath, key: bool = False) -> tuple[int, int]:
        return self.offset_to_position(self.offset(path, key))

    def offset_to_position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset, hi=len(self._line_starts) - 1)
        return line, offset - self._line_starts[line - 1] + 1

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def finding(
        self,
        path: KeyPath,
        code: str,
        message: str,
        severity: Severity = "error",
        *,
        at: str | None = None,
        key: bool = False,
    ) -> Finding:
        line, column = self.position(path, key)
        return Finding(file=self.file, line=line, column=column, severity=severity, code=code, at=at, message=message)

    def error(self, path: KeyPath, code: str, message: str) -> DataError:
        return DataError([self.finding(path, code, message)])

    def finding_at_offset(self, offset: int, code: str, message: str, at: str | None = None) -> Finding:
        line, column = self.offset_to_position(offset)
        return Finding(file=self.file, line=line, column=column, code=code, at=at, message=message)

    def duplicate_key(self, path: KeyPath, first: int, second: int) -> Finding:
        line = self.offset_to_position(first)[0]
        message = f"{path[-1]} is given twice, first on line {line}; rename one, or join the two"
        return self.finding_at_offset(second, "duplicate-key", message, place_in(path))


def place_in(path: KeyPath) -> str | None:
    """The hex or hexside that a path into a map leads to."""
    return str(path[1]) if len(path) > 1 and path[0] in ("hexes", "hexsides", "links") else None


def as_list(value: Any) -> list[Any]:
    """Many fields take one value or a list of them."""
    return value if isinstance(value, list) else [] if value is None else [value]


def each(value: Any, path: KeyPath) -> list[tuple[Any, KeyPath]]:
    """The values of such a field, each with its path."""
    if isinstance(value, list):
        return [(item, (*path, index)) for index, item in enumerate(value)]
    return [] if value is None else [(value, path)]


def one_or_list(values: list[str]) -> str | list[str]:
    """How such a field is written."""
    return values[0] if len(values) == 1 else values
