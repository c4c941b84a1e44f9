"""Which bank of a dividing line a unit is on, worked out from the hexes' `banks` alone."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise, product

from mapkit.geometry.hexes import opposite
from mapkit.model.map import Map

Bank = tuple[tuple[str, int], ...]  # for each class that cuts the hex, the index of a piece
Pieces = list[list[str]]

# The stretches of a side that lines pass through, going clockwise. From the other hex they come in reverse.
_EARLY, _MIDDLE, _LATE = _STRETCHES = -1, 0, 1


class Banks:
    def __init__(self, map: Map) -> None:
        self._hexes, self._directions = map.hexes, map.layout.directions

    def every(self, place: str, side: int | None = None) -> list[Bank]:
        """The banks of a place, or those on one of its sides. An undivided place has one."""
        if side is not None:
            return sorted({bank for stretch in _STRETCHES for bank in self._at(place, side, stretch)})
        return list(product(*([(route, n) for n in range(len(pieces))] for route, pieces in self._of(place).items())))

    def passages(self, start: str, end: str, side: int | None) -> Iterator[tuple[Bank, Bank]]:
        """Each bank of `start` that a step can leave from, with one of `end` that it then arrives on."""
        if side is None or not (self._of(start) or self._of(end)):
            yield from product(self.every(start), self.every(end))
            return
        pairs = (product(self._at(start, side, at), self._at(end, opposite(side), -at)) for at in _STRETCHES)
        yield from sorted({pair for group in pairs for pair in group})

    def must_cross(self, hex_id: str, entry: int, exit: int) -> frozenset[str]:
        """The classes that lie between two sides, whichever stretch of them a unit takes."""
        sides = {self._directions[entry], self._directions[exit]}
        return frozenset(route for route, pieces in self._of(hex_id).items() if not any(map(sides.issubset, pieces)))

    def may_cross(self, place: str, entry: int | None, exit: int | None) -> frozenset[str]:
        """The classes that lie between `exit` and some of the banks that the unit may be on, but not all."""
        if exit is None:
            return frozenset()

        def answers(pieces: Pieces) -> set[bool]:
            possible = (piece for piece in pieces if entry is None or self._directions[entry] in piece)
            return {self._directions[exit] in piece for piece in possible}

        return frozenset(route for route, pieces in self._of(place).items() if len(answers(pieces)) == 2)

    def sides(self, hex_id: str, bank: Bank) -> list[str]:
        """The sides that a bank touches."""
        pieces = [self._of(hex_id)[route][index] for route, index in bank]
        return [side for side in dict.fromkeys(pieces[0]) if all(side in piece for piece in pieces)]

    def _of(self, place: str) -> dict[str, Pieces]:
        found: dict[str, Pieces] = self._hexes.get(place, {}).get("banks", {})
        return found

    def _at(self, hex_id: str, side: int, stretch: int) -> list[Bank]:
        choices = (
            [(route, piece) for piece in self._pieces_at(pieces, side, stretch)]
            for route, pieces in self._of(hex_id).items()
        )
        return list(product(*choices))

    def _pieces_at(self, pieces: Pieces, side: int, stretch: int) -> list[int]:
        touching = [index for index, piece in enumerate(pieces) if self._directions[side] in piece]
        early, late = self._at_corner(pieces, side - 1), self._at_corner(pieces, side)
        between = [index for index in touching if index not in early + late]
        if stretch == _MIDDLE:
            # With one line through the side there is no middle, and so no way past the line.
            return touching if len(touching) == 1 else between if early and late else []
        return (early if stretch == _EARLY else late) or between or touching

    def _at_corner(self, pieces: Pieces, side: int) -> list[int]:
        """The piece that has the corner at the clockwise end of a side; none if a line ends in that corner."""
        turn = (self._directions[side % 6], self._directions[(side + 1) % 6])
        # A piece that goes round behind a cut-off corner lists the same two sides in a row, and is the longer.
        turning = [index for index, piece in enumerate(pieces) if turn in pairwise(piece)]
        return sorted(turning, key=lambda index: len(pieces[index]))[:1]


def crossed(before: Bank, after: Bank) -> frozenset[str]:
    """The classes whose lines lie between two banks of one hex."""
    return frozenset(route for route, _ in set(before) - set(after))
