"""Numbering schemes: from axial coordinates to the ids that a map prints."""

from __future__ import annotations

import string
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal, Protocol

from mapkit.geometry.hexes import Axial, Orientation

# A lane is a straight line of hexes: a column of flat tops, or a row of pointy ones. The stagger says which lanes
# sit half a hex further on (down, or right): the odd or even ones, or each one more or less than the one before.
# Doubled ids count half hexes along a lane (A1 A3, B2 B4), so that column plus row is always even, or always odd.
Stagger = Literal["odd", "even", "slant-forward", "slant-back", "doubled-even", "doubled-odd"]
STAGGERS: tuple[Stagger, ...] = ("even", "odd", "slant-forward", "slant-back")
DOUBLED: tuple[Stagger, ...] = ("doubled-even", "doubled-odd")
MAX_COUNT_LENGTH = 9


class Naming(Protocol):
    """Whatever gives every hex an id."""

    def axial_to_id(self, axial: Axial) -> str: ...


@dataclass(frozen=True)
class Counter:
    """How columns or rows are counted. A is 1. Below A and below 0 come a minus sign: -A, -B; -01, -02."""

    digits: int = 2
    letters: Literal["repeated", "spreadsheet"] | None = None  # after Z: AA BB, or AA AB
    skip: str = ""
    lowercase: bool = False
    descending: bool = False

    @cached_property
    def alphabet(self) -> str:
        letters = "".join(letter for letter in string.ascii_uppercase if letter not in self.skip.upper())
        return letters.lower() if self.lowercase else letters

    def spell(self, number: int) -> str:
        if not self.letters:
            return ("-" if number < 0 else "") + str(abs(number)).zfill(self.digits)
        if number < 1:
            return "-" + self.spell(1 - number)
        alphabet = self.alphabet
        laps, last = divmod(number - 1, len(alphabet))
        if self.letters == "repeated":
            return alphabet[last] * (laps + 1)
        return (self.spell(laps) if laps else "") + alphabet[last]

    def read(self, text: str) -> int | None:
        """The number that `spell` writes as this text, if there is one."""
        body, alphabet = text.removeprefix("-"), self.alphabet if self.letters else string.digits
        if not 0 < len(body) <= MAX_COUNT_LENGTH or body.strip(alphabet):
            return None
        if not self.letters:
            number = int(text)
        else:
            values = [alphabet.index(letter) + 1 for letter in body]
            if self.letters == "repeated":
                number = values[0] + len(alphabet) * (len(values) - 1)
            else:
                number = sum(value * len(alphabet) ** power for power, value in enumerate(reversed(values)))
            number = number if body == text else 1 - number
        return number if self.spell(number) == text else None

    def to_json(self) -> dict[str, Any]:
        stated = {f.name: getattr(self, f.name) for f in fields(self) if getattr(self, f.name) != f.default}
        return stated if self.letters else {"digits": self.digits, **stated}


@dataclass(frozen=True)
class Numbering:
    """A whole scheme. Columns are counted across the image and rows down it; `origin` is column 0, row 0.

    With `doubled-odd` there is no such hex, and `origin` is the one numbered 1 in lane 0, or -1 if they count down.
    """

    orientation: Orientation
    format: str = "{column}{row}"
    column: Counter = field(default_factory=Counter)
    row: Counter = field(default_factory=Counter)
    stagger: Stagger = "even"
    origin: Axial = (0, 0)

    @property
    def column_first(self) -> bool:
        return self.format.index("{column}") < self.format.index("{row}")

    @property
    def counters(self) -> tuple[Counter, Counter]:
        """The two counters in the order that an id has them."""
        return (self.column, self.row) if self.column_first else (self.row, self.column)

    @property
    def literals(self) -> tuple[str, str, str]:
        """The text before, between and after the two counts."""
        prefix, separator, suffix = self.format.replace("{row}", "{column}").split("{column}")
        return prefix, separator, suffix

    def is_negative(self, axial: Axial) -> bool:
        """Whether the hex lies before the start of a count, so that its id needs a minus sign."""
        column, row = self.axial_to_counts(axial)
        return column < bool(self.column.letters) or row < bool(self.row.letters)

    def axial_to_counts(self, axial: Axial) -> tuple[int, int]:
        """The column and the row of a hex."""
        dq, dr = axial[0] - self.origin[0], axial[1] - self.origin[1]
        if self.orientation == "flat":
            across, down = dq, self._stride * dr + self._drift(dq)
        else:
            across, down = self._stride * dq + self._drift(dr), dr
        return -across if self.column.descending else across, -down if self.row.descending else down

    def counts_to_axial(self, column: int, row: int) -> Axial:
        across, down = -column if self.column.descending else column, -row if self.row.descending else row
        if self.orientation == "flat":
            dq, dr = across, (down - self._drift(across)) // self._stride
        else:
            dq, dr = (across - self._drift(down)) // self._stride, down
        return dq + self.origin[0], dr + self.origin[1]

    @property
    def _stride(self) -> int:
        return 2 if self.stagger in DOUBLED else 1

    def has_counts(self, column: int, row: int) -> bool:
        """Whether any hex has this column and row. With doubled ids, half of all pairs name none."""
        return self.stagger not in DOUBLED or self.stagger == DOUBLED[(column + row) % 2]

    def _drift(self, lane: int) -> int:
        """How far the count along a lane has moved from the axial coordinate."""
        match self.stagger:
            case "odd":
                return lane // 2
            case "even":
                return (lane + 1) // 2
            case "slant-forward":
                return 0
            case "slant-back" | "doubled-even":
                return lane
            case "doubled-odd":
                return lane + 1

    def axial_to_id(self, axial: Axial) -> str:
        column, row = self.axial_to_counts(axial)
        return self.format.replace("{column}", self.column.spell(column)).replace("{row}", self.row.spell(row))

    def id_to_counts(self, hex_id: str) -> tuple[int, int] | None:
        """The column and row that an id names; None when it is not of this scheme."""
        first, second = self.counters
        prefix, separator, suffix = self.literals
        if not (hex_id.startswith(prefix) and hex_id.endswith(suffix)):
            return None
        body = hex_id[len(prefix) : len(hex_id) - len(suffix)]
        # With no separator the second count keeps its width, and the first takes the rest.
        for cut in range(len(body) - 1, 0, -1):
            if body.startswith(separator, cut):
                one, two = first.read(body[:cut]), second.read(body[cut + len(separator) :])
                if one is not None and two is not None and self.has_counts(one, two):
                    return (one, two) if self.column_first else (two, one)
        return None

    def id_to_axial(self, hex_id: str) -> Axial | None:
        counts = self.id_to_counts(hex_id)
        return self.counts_to_axial(*counts) if counts else None

    def pinned(self, hex_id: str, axial: Axial) -> Numbering | None:
        """The same scheme, moved so that this hex has this id."""
        counts = self.id_to_counts(hex_id)
        return self.moved(counts, axial) if counts else None

    def moved(self, counts: tuple[int, int], axial: Axial) -> Numbering:
        """The same scheme, moved so that this hex has this column and row."""
        found = self.counts_to_axial(*counts)
        return replace(self, origin=(self.origin[0] + axial[0] - found[0], self.origin[1] + axial[1] - found[1]))

    def to_json(self) -> dict[str, Any]:
        counters = {"column": self.column.to_json(), "row": self.row.to_json()}
        return {"format": self.format, **counters, "stagger": self.stagger, "origin": list(self.origin)}

    @classmethod
    def from_json(cls, orientation: Orientation, stated: Mapping[str, Any]) -> Numbering:
        def counter(name: str) -> Counter:
            return Counter(**{key: value for key, value in stated.get(name, {}).items() if not key.startswith("x-")})

        q, r = stated.get("origin", (0, 0))
        text = stated.get("format", "{column}{row}")
        return cls(orientation, text, counter("column"), counter("row"), stated.get("stagger", "even"), (q, r))
