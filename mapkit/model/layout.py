"""Which hex is where, and so which hexsides there are."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from mapkit.geometry.hexes import (
    DIRECTION_NAMES,
    DIRECTIONS,
    Axial,
    Orientation,
    direction_between,
    opposite,
    step,
)

_ID_PART = re.compile(r"(/[NSEW]{1,2}$|[^0-9A-Za-z])|([0-9]+)|([A-Za-z]+)")


def is_hexside(place: str) -> bool:
    return "/" in place


def pair_id(a: str, b: str) -> str:
    return f"{a}/{b}" if a < b else f"{b}/{a}"


def natural_order(place: str) -> list[tuple[str, int, int, str]]:
    """A sort key for ids that a person reads: 9.12 comes before 10.01, and Z1 before AA1. Files keep text order."""
    return [
        (mark, len(word), len(digits.lstrip("0")), word or digits.lstrip("0"))
        for mark, digits, word in _ID_PART.findall(place)
    ]


class Layout:
    """Hex ids and their coordinates. Every id given to it is canonical; `model.places` reads what people type."""

    def __init__(self, orientation: Orientation, axial: dict[str, Axial]) -> None:
        self.orientation = orientation
        self.directions = DIRECTIONS[orientation]
        self.axial = axial

    @cached_property
    def ids(self) -> dict[Axial, str]:
        return {axial: hex_id for hex_id, axial in self.axial.items()}

    @cached_property
    def loose_ids(self) -> dict[str, list[str]]:
        """Ids by how they read with letter case and leading zeros set aside."""
        found: dict[str, list[str]] = {}
        for hex_id in self.axial:
            found.setdefault(loosely(hex_id), []).append(hex_id)
        return found

    @cached_property
    def sorted_ids(self) -> list[str]:
        return sorted(self.axial)

    @cached_property
    def id_range(self) -> str:
        return f"{min(self.sorted_ids, key=natural_order)} to {max(self.sorted_ids, key=natural_order)}"

    def neighbour(self, hex_id: str, direction: int) -> str | None:
        return self.ids.get(step(self.axial[hex_id], direction, self.orientation))

    def neighbours(self, hex_id: str) -> dict[int, str]:
        return {direction: other for direction in range(6) if (other := self.neighbour(hex_id, direction))}

    def direction(self, a: str, b: str) -> int | None:
        return direction_between(self.axial[a], self.axial[b], self.orientation)

    def hexside(self, hex_id: str, direction: int) -> str:
        other = self.neighbour(hex_id, direction)
        if other is not None and other < hex_id:
            hex_id, other, direction = other, hex_id, opposite(direction)
        # After the slash a direction's name is always a direction, even if a hex has it for an id.
        return f"{hex_id}/{self.directions[direction] if other is None or other in DIRECTION_NAMES else other}"

    def hexsides_of(self, hex_id: str) -> list[str]:
        return [self.hexside(hex_id, direction) for direction in range(6)]

    def all_hexsides(self) -> Iterator[str]:
        for hex_id in self.axial:
            for direction in range(6):
                if direction < 3 or self.neighbour(hex_id, direction) is None:
                    yield self.hexside(hex_id, direction)

    def borders(self, hexside: str) -> list[tuple[str, int]]:
        """The hexside's one or two hexes, each with the direction in which it has that side."""
        first, _, second = hexside.partition("/")
        direction = self.directions.index(second) if second in DIRECTION_NAMES else self.direction(first, second)
        if direction is None:
            raise KeyError(hexside)
        other = self.neighbour(first, direction)
        return [(first, direction)] if other is None else [(first, direction), (other, opposite(direction))]

    def has(self, place: str) -> bool:
        """Whether this is the canonical id of a hex or hexside."""
        first = place.partition("/")[0]
        return first in self.axial and (first == place or place in self.hexsides_of(first))

    def hexes_of(self, hexside: str) -> list[str]:
        return [hex_id for hex_id, _ in self.borders(hexside)]

    def adjoining(self, hexside: str) -> set[str]:
        """The hexsides that share a corner with this one."""
        found = set()
        hex_id, direction = self.borders(hexside)[0]
        for turn in (-1, 1):
            found.add(self.hexside(hex_id, (direction + turn) % 6))
            if across := self.neighbour(hex_id, direction):
                found.add(self.hexside(across, (direction + 2 * turn) % 6))
            elif beside := self.neighbour(hex_id, (direction + turn) % 6):
                found.add(self.hexside(beside, (direction - turn) % 6))
        return found

    def add(self, hex_id: str, axial: Axial) -> None:
        self.axial[hex_id], self.ids[axial] = axial, hex_id
        self._forget_ids()

    def remove(self, hex_id: str) -> None:
        del self.ids[self.axial[hex_id]], self.axial[hex_id]
        self._forget_ids()

    def _forget_ids(self) -> None:
        for name in ("loose_ids", "sorted_ids", "id_range"):
            vars(self).pop(name, None)


def loosely(hex_id: str) -> str:
    return hex_id.casefold().lstrip("0")
