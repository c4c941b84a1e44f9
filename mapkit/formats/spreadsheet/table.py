"""The rows of a CSV file, by column, whatever its separator and whatever stands above its header."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from mapkit.files.curly_quotes import with_plain_marks
from mapkit.files.findings import DataError, Finding, Severity, counted, data_error, did_you_mean
from mapkit.files.limits import MAX_MAP_BYTES
from mapkit.files.text import repair_note
from mapkit.formats.limits import MAX_CSV_CELLS, MAX_CSV_ROWS
from mapkit.formats.nodes import shown
from mapkit.formats.spreadsheet.cells import cell_to_text, unguarded

# In the order that they are written, each with the other headings that it is known by.
COLUMNS: dict[str, tuple[str, ...]] = {
    "id": ("hex", "hexid", "hexnumber", "hexno", "hexside", "hexsideid"),
    "a": ("from", "hex1", "hexa"),
    "b": ("to", "hex2", "hexb", "direction"),
    "terrain": ("terraintype",),
    "features": ("feature",),
    "regions": ("region",),
    "name": (),
    "elevation": (),
    "barriers": ("barrier",),
    "routes": ("route",),
    "chains": ("chain",),
    "faces": (),
    "column": ("col",),
    "row": (),
    "q": ("axialq",),
    "r": ("axialr",),
    "x": (),
    "y": (),
    "sheet": (),
    "lines": (),
    "properties": (),
    "orientation": (),
    "map": (),
    "exact_id": ("exactid",),
}

_HEADINGS = {heading: column for column, others in COLUMNS.items() for heading in (column, *others)}
_KEYS = ({"id"}, {"a", "b"}, {"column", "row"}, {"q", "r"})
_CONTENTS = {"terrain", "barriers", "routes", "chains"}
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_HEAD_CHARACTERS, _HEAD_ROWS = 100_000, 100
_BLANKS = " \t\n\xa0\u202f\u2007\u2009\u3000\u200b\ufeff"
_TEXT_FORMULA = re.compile(r'="([^"]*)"')  # how some programs keep leading zeros


@dataclass(frozen=True, slots=True)
class Row:
    """`cells` has no empty cell. A column that mapkit does not know keeps its heading."""

    file: str
    line: int
    cells: dict[str, str]

    def finding(self, code: str, message: str, severity: Severity = "error") -> Finding:
        return Finding(file=self.file, line=self.line, severity=severity, code=code, message=message)


def has_header(text: str) -> bool:
    return _separator(_with_plain_quotes(text[:_HEAD_CHARACTERS])) is not None


def read_rows(text: str, file: str, findings: list[Finding]) -> list[Row]:
    if text.count("\n") > MAX_CSV_ROWS or max(map(text.count, _SEPARATORS)) > MAX_CSV_CELLS:
        message = f"the table is over the limit of {MAX_CSV_ROWS:,} rows or {MAX_CSV_CELLS:,} cells"
        raise data_error("over-limit", message, file)
    as_typed = _separator(text)
    separator = as_typed or _separator(_with_plain_quotes(text))
    if separator is None:
        raise _no_header(text, file)
    # Unless the header has them too, curly quotes are part of the text where the row can be read with them.
    if (plain := _with_plain_quotes(text, separator if as_typed else "")) != text:
        text = plain
        findings.append(repair_note(file, "read curly quotes as plain ones"))
    if separator != ",":
        findings.append(repair_note(file, f"read {_SEPARATORS[separator]} as the separator"))
    with _long_cells():
        return _Reader(file, findings).rows(_records(text, separator, file))


def _with_plain_quotes(text: str, holding: str = "") -> str:
    """Only cells that have `holding` in them are repaired."""
    letters = r'[^\u201c\u201d"\n]*'
    cell = rf'"[^"]*"|(?:^|(?<=[,;\t|]))(?P<curly>\u201c(?={letters}{re.escape(holding)}){letters}+\u201d)(?=[,;\t|]|$)'
    return with_plain_marks(re.compile(cell, re.MULTILINE), text) if "\u201c" in text else text


@contextmanager
def _long_cells() -> Iterator[None]:
    before = csv.field_size_limit(MAX_MAP_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def _records(text: str, separator: str, file: str) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line that it starts on."""
    end = "\0"  # no text holds it, so finding it in a cell shows that a quote was never closed
    text = text.removesuffix("\n")  # what follows the last line end is no row
    reader = csv.reader(io.StringIO(f"{text}\n{end}"), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        if cells == [end]:
            return
        if cells and cells[-1].endswith(end):
            message = "a quote on this row is never closed; close it, or double it if it is part of the text"
            raise DataError([Row(file, line, {}).finding("syntax", message)])
        yield line, cells
        line = reader.line_num + 1


def _column(heading: str) -> str:
    heading = heading.strip(_BLANKS)
    if heading.startswith("X-") and heading.isupper():
        return heading.lower()
    return _HEADINGS.get(re.sub(r"[\s_.#-]", "", heading).casefold(), heading)


def _is_header(cells: list[str]) -> bool:
    columns = set(map(_column, cells))
    return any(key <= columns for key in _KEYS) and not _CONTENTS.isdisjoint(columns)


def _head(text: str, separator: str) -> list[list[str]]:
    lines = islice(filter(str.strip, text[:_HEAD_CHARACTERS].split("\n")), _HEAD_ROWS)
    return [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]


def _separator(text: str) -> str | None:
    """The separator that gives the header with the most columns."""
    headers = [(len(cells), mark) for mark in _SEPARATORS for cells in _head(text, mark) if _is_header(cells)]
    return max(headers, key=lambda header: header[0])[1] if headers else None


def _no_header(text: str, file: str) -> DataError:
    rows = (cells for separator in _SEPARATORS for cells in _head(text, separator))
    likeliest = max(rows, key=lambda cells: sum(_column(cell) in COLUMNS for cell in cells), default=[])
    hints = ((cell, did_you_mean(cell[:40], ["id", *_CONTENTS])) for cell in likeliest if _column(cell) not in COLUMNS)
    hint = next((f". For {shown(cell)}, {hint}" for cell, hint in hints if hint.endswith("?")), "")
    message = "no row names the columns; start with id,terrain for hexes or id,barriers,routes for hexsides"
    return data_error("no-header", message + hint, file)


class _Reader:
    def __init__(self, file: str, findings: list[Finding]) -> None:
        self._file, self._findings = file, findings
        self._columns: list[str] = []
        self._repairs: dict[tuple[str, str], list[int]] = {}

    def rows(self, records: Iterator[tuple[int, list[str]]]) -> list[Row]:
        rows = []
        for line, typed in records:
            cells = [cell.strip(_BLANKS) for cell in typed]
            filled = [cell for cell in cells if cell]
            if not filled:
                self._repair("skipped {}", "empty row", line)
            elif self._starts_table(cells, filled):
                self._start_table(cells, line)
            elif not self._columns:
                self._repair("skipped {} above the header", "row", line)
            elif len(filled) == 1 and filled[0].startswith(("#", "```")):
                self._repair("skipped {}", "comment", line)
            else:
                if cells != typed:
                    self._repair("took the spaces off cells in {}", "row", line)
                rows.append(self._row(cells, line))
        for (what, noun), lines in self._repairs.items():
            self._findings.append(repair_note(self._file, what.format(counted(len(lines), noun)), lines[0]))
        return rows

    def _starts_table(self, cells: list[str], filled: list[str]) -> bool:
        """Below the first header, a further one has only known headings or repeats the first."""
        if not self._columns:
            return _is_header(cells)
        if _column(filled[0]) not in COLUMNS and filled[0] not in self._columns:
            return False
        return _is_header(cells) and all(_column(cell) in (*COLUMNS, *self._columns) for cell in filled)

    def _repair(self, what: str, noun: str, line: int) -> None:
        self._repairs.setdefault((what, noun), []).append(line)

    def _start_table(self, headings: list[str], line: int) -> None:
        self._columns = [unguarded(_column(heading)) for heading in headings]
        first: dict[str, str] = {}
        for column, heading in zip(self._columns, headings, strict=True):
            if column and column in first:
                message = f"the columns {shown(first[column])} and {shown(heading)} are both {column}; keep one"
                raise DataError([Row(self._file, line, {}).finding("duplicate-key", message)])
            first[column] = heading

    def _row(self, cells: list[str], line: int) -> Row:
        row = Row(self._file, line, {})
        for index, cell in enumerate(cells):
            column = self._columns[index] if index < len(self._columns) else None
            if cell and column:
                formula = _TEXT_FORMULA.fullmatch(cell)
                if value := formula[1] if formula else unguarded(cell):
                    row.cells[column] = cell_to_text(value) if column in ("id", "map") else value
            elif cell and column is None:
                message = f"{shown(cell)} lies beyond the last column; put quotes round a cell that holds the separator"
                self._findings.append(row.finding("bad-row", message))
                break
            elif cell:
                self._repair("left out cells that have no heading in {}", "row", line)
        return row
