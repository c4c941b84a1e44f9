"""Which of a map's hex ids a word is, or may be."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

from mapkit.files.findings import listing
from mapkit.model.layout import Layout, loosely

_SHEET_AND_BODY = re.compile(r"(\d*[A-Za-z]{1,2}[:.-]?|\d+:)(\d{3,}|\d+\.\d+)")
# What a scanner makes of each character.
_LOOKALIKES = {"I": "1", "l": "1I", "|": "1I", "O": "0", "o": "0", "S": "5", "B": "8", "Z": "2", "G": "6"}
_LOOKALIKES |= {"1": "I", "0": "O", "5": "S", "8": "B"}
_MAX_SLIPS, _MAX_ID_LENGTH = 2, 16


@dataclass(frozen=True)
class IdMatch:
    hex: str | None
    doubt: str | None = None
    is_exact: bool = False


def _shape(text: str) -> str:
    return re.sub("[A-Za-z]+", "A", re.sub("[0-9]", "9", text))


def sheet_of(hex_id: str) -> str:
    """The letter before an id such as A2812 or 15B:0610."""
    found = _SHEET_AND_BODY.fullmatch(hex_id)
    return found[1].rstrip(":.-").upper() if found else ""


class Ids:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._shapes = set(map(_shape, layout.axial))
        self._by_body: dict[str, list[str]] = {}
        for hex_id in layout.axial:
            if found := _SHEET_AND_BODY.fullmatch(hex_id):
                self._by_body.setdefault(found[2], []).append(hex_id)
        self._shapes |= set(map(_shape, self._by_body))
        self._has_one_sheet = len(set(map(sheet_of, layout.axial))) == 1

    def __contains__(self, text: str) -> bool:
        return text in self._layout.axial

    @property
    def has_sheets(self) -> bool:
        return bool(self._by_body)

    def looks_like_id(self, text: str) -> bool:
        return _shape(text) in self._shapes or self.read(text, "") is not None

    def read(self, text: str, sheet: str) -> IdMatch | None:
        """None for a word that is nothing like an id. `sheet` is the one that the text has named, if any."""
        on_sheets = self._by_body.get(text, [])
        if named := [hex_id for hex_id in on_sheets if sheet_of(hex_id) == sheet]:
            return IdMatch(named[0], is_exact=True)
        if text in self:
            return IdMatch(text, is_exact=True)
        if len(text) > _MAX_ID_LENGTH or not any(map(str.isdigit, text)):
            return None
        if on_sheets:
            if len(on_sheets) == 1 and not sheet and self._has_one_sheet:
                return IdMatch(on_sheets[0], is_exact=True)
            where = f"is not on the sheet {sheet}" if sheet else "names no sheet"
            return IdMatch(_the_only(on_sheets), f"{text} {where}; is it {' or '.join(on_sheets)}?")
        if alike := self._layout.loose_ids.get(loosely(text)):
            doubt = f"{text} could be {' or '.join(alike)}" if len(alike) > 1 else None
            return IdMatch(_the_only(alike), doubt)
        if not (text.isdigit() and text.isascii()):
            for slips in range(1, _MAX_SLIPS + 1):
                if mended := sorted(set(self._mended(text, slips))):
                    question = f"{text} is no hex; is it {listing(mended).replace(', ', ' or ')}, misread by a scanner?"
                    return IdMatch(_the_only(mended), question)
        if (found := _SHEET_AND_BODY.fullmatch(text)) and found[2] in self:
            return IdMatch(found[2], f"{text} names a sheet, and this map's ids do not; is it {found[2]} of this map?")
        is_like_id = _shape(text) in self._shapes or (found and self.has_sheets and _shape(found[2]) in self._shapes)
        return IdMatch(None, f"the map has no hex {text}") if is_like_id else None

    def _mended(self, text: str, slips: int) -> Iterator[str]:
        """The hexes that a scanner would have read as this text with so many slips."""
        spots = [index for index, character in enumerate(text) if character in _LOOKALIKES]
        for chosen in combinations(spots, slips):
            choices = (_LOOKALIKES[old] if index in chosen else old for index, old in enumerate(text))
            for candidate in map("".join, product(*choices)):
                yield from [candidate] if candidate in self else self._by_body.get(candidate, ())


def _the_only(hexes: list[str]) -> str | None:
    return hexes[0] if len(hexes) == 1 else None
