"""Numbers in cells, with a decimal point or a decimal comma."""

from __future__ import annotations

import re
import unicodedata

from mapkit.files.findings import Finding
from mapkit.formats.nodes import shown, to_number
from mapkit.formats.spreadsheet.table import Row

_COLUMNS = ("elevation", "x", "y")
_MAY_BE_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}([,.])[0-9]{3}")
_SPACED_THOUSANDS = re.compile(r"(?<=[0-9]) (?=[0-9]{3}\b)")
_INTEGER = re.compile(r"[+-]?[0-9]+")


class Numbers:
    def __init__(self, rows: list[Row], findings: list[Finding]) -> None:
        self._findings = findings
        with_commas = ((row, cell) for row in rows for key in _COLUMNS if "," in (cell := row.cells.get(key, "")))
        proof = next(((row, cell) for row, cell in with_commas if not _MAY_BE_THOUSANDS.fullmatch(cell)), None)
        self._has_decimal_commas = proof is not None
        if proof:
            findings.append(proof[0].finding("repaired", f"read decimal commas, as in {shown(proof[1])}", "note"))

    def number(self, row: Row, column: str) -> float | None:
        cell = unicodedata.normalize("NFKC", row.cells[column]).replace("\u2212", "-").removeprefix("'")
        cell = _SPACED_THOUSANDS.sub("", cell)
        number = to_number(cell.replace(",", "."))
        if number is None:
            self._findings.append(row.finding("bad-value", f"{column} must be a number, not {shown(cell)}"))
        elif self._is_ambiguous(cell, column):
            message = f"{column} {cell} could be {round(number * 1000)} or {number}; write it in one of those ways"
            self._findings.append(row.finding("ambiguous", message))
        return int(number) if number is not None and _INTEGER.fullmatch(cell) else number

    def _is_ambiguous(self, cell: str, column: str) -> bool:
        found = _MAY_BE_THOUSANDS.fullmatch(cell)
        if not found or found[1] == ",":
            return bool(found) and not self._has_decimal_commas
        return self._has_decimal_commas or (column == "elevation" and cell.endswith("0"))

    def pair(self, row: Row, first: str, second: str) -> list[float] | None:
        given = [column for column in (first, second) if column in row.cells]
        if len(given) == 1:
            self._findings.append(row.finding("bad-row", f"{first} and {second} go together; give both or neither"))
        numbers = [number for column in given if (number := self.number(row, column)) is not None]
        return numbers if len(numbers) == 2 else None

    def whole_pair(self, row: Row, first: str, second: str) -> tuple[int, int] | None:
        pair = self.pair(row, first, second)
        if pair and any(number % 1 for number in pair):
            self._findings.append(row.finding("bad-value", f"{first} and {second} must be whole numbers"))
        return (int(pair[0]), int(pair[1])) if pair else None
