"""Values to the text of a cell and back. No cell that is written can run as a formula."""

from __future__ import annotations

import json
import re
from typing import Any

from mapkit.files.findings import DataError
from mapkit.files.json_reader import parse_json
from mapkit.model.vocabulary import NONE

# A spreadsheet that expects another separator starts a new cell after any of these, whatever the quotes.
_CELL_START = r"(?:^|(?<=[;\t\n]))"
_FORMULA = r"""(?=(?:['"]|[^\S\t\n])*+[=+\-@\uff1d\uff0b\uff0d\uff20])"""
_UNGUARDED, _GUARDED = re.compile(_CELL_START + _FORMULA), re.compile(_CELL_START + "'" + _FORMULA)
_SEPARATOR = re.compile(r"[|;,\n]")
_LOST_IN_READING = re.compile(r"^$|^[\s\ufeff\u200b]|[\s\ufeff\u200b]$|[\x00-\x08\x0b-\x1f]")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What a spreadsheet may take for a truth value, a number, a date or a time. A small whole number comes back as it was.
_MAY_BE_CONVERTED = re.compile(rf"(?i)true|false|(?![1-9]\d{{0,2}}$)(?=.*\d)(?:[\W\d]|(?<=\d)[et]|[ap]m|{_MONTH})++")
_LIKE_A_DATE = re.compile(r"\d\d?[-/:]\d{1,4}|\d{1,4}[-/:]\d\d?|\d{1,4}(?:[-/:.]\d{1,4}){2}")


def guarded(text: str) -> str:
    """Text with an apostrophe wherever a formula could start."""
    return _UNGUARDED.sub("'", text)


def unguarded(cell: str) -> str:
    return _GUARDED.sub("", cell) if "'" in cell else cell


def text_to_cell(text: str) -> str:
    """Text as it is, or as a JSON string when it has outer spaces or control characters, or looks like a number."""
    is_at_risk = _LOST_IN_READING.search(text) or _MAY_BE_CONVERTED.fullmatch(text)
    return json.dumps(text) if is_at_risk or cell_to_text(text) != text else text


def place_to_cell(place: str) -> str:
    """An id that is taken for a number can be restored, but not one that is taken for a date, as 10/9 is."""
    return json.dumps(place) if _LIKE_A_DATE.fullmatch(place) or cell_to_text(place) != place else place


def cell_to_text(cell: str) -> str:
    inner = _decoded(cell) if cell.startswith('"') else None
    return inner if isinstance(inner, str) and text_to_cell(inner) == cell else cell


def names_to_cell(names: list[str]) -> str:
    joined = "|".join(names)
    reads_back = cell_to_names(joined) == names and text_to_cell(joined) == joined and not means_nothing(joined)
    return joined if reads_back else json.dumps(names)


def means_nothing(cell: str) -> bool:
    return cell.casefold() in (NONE, "-")


def cell_to_names(cell: str) -> list[str]:
    listed = _decoded(cell) if cell.startswith("[") else None
    if isinstance(listed, list) and all(isinstance(name, str) for name in listed):
        return listed
    return [name.strip() for name in _SEPARATOR.split(cell) if name.strip()]


def _decoded(cell: str) -> Any:
    try:
        return parse_json(cell, "").data
    except DataError:
        return None
