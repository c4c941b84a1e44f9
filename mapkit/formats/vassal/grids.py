"""VASSAL's hex grid and its numbering. A raw hex is (lane, place in the lane); odd lanes are shifted."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from mapkit.formats.nodes import Node
from mapkit.geometry.hexes import LANE_PITCH, Axial, Orientation, Point
from mapkit.geometry.numbering import MAX_COUNT_LENGTH, STAGGERS, Counter, Numbering

Raw = tuple[int, int]
Size = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, right, bottom

LOCATION = "$gridLocation$"
_DEFAULT_PITCH = 64
_MIN_PITCH = 2
_ID_FORMAT = re.compile(r"[!-#%-.0-z]*(\{column\}[!-#%-.0-z]*\{row\}|\{row\}[!-#%-.0-z]*\{column\})[!-#%-.0-z]*")
_SAMPLE = list(product(range(4), range(4)))


@dataclass(frozen=True)
class HexGrid:
    x0: float
    y0: float
    dx: float
    dy: float
    sideways: bool

    @classmethod
    def of(cls, node: Node) -> HexGrid:
        dy = node.number("dy", _DEFAULT_PITCH)
        dx = node.number("dx", dy * LANE_PITCH)
        if min(dx, dy) < _MIN_PITCH:
            raise node.error("bad-value", f"dx and dy are distances between hexes, and cannot be {dx:g} and {dy:g}")
        return cls(node.number("x0", 0), node.number("y0", _DEFAULT_PITCH / 2), dx, dy, node.flag("sideways", False))

    @property
    def orientation(self) -> Orientation:
        return "pointy" if self.sideways else "flat"

    def pixel(self, raw: Raw) -> Point:
        u, v = self.x0 + raw[0] * self.dx, self.y0 + (raw[1] + raw[0] % 2 / 2) * self.dy
        return (v, u) if self.sideways else (u, v)

    def axial(self, raw: Raw) -> Axial:
        lane, along = raw[0], raw[1] - raw[0] // 2
        return (along, lane) if self.sideways else (lane, along)

    def ranges(self, box: Box) -> tuple[range, range]:
        """The lanes and the places whose centres are in a box, those of its shifted lanes to within half a hex."""
        u0, v0, u1, v1 = (box[1], box[0], box[3], box[2]) if self.sideways else box
        lanes = range(math.ceil((u0 - self.x0) / self.dx), math.floor((u1 - self.x0) / self.dx) + 1)
        return lanes, range(math.ceil((v0 - self.y0) / self.dy - 0.5), math.floor((v1 - self.y0) / self.dy) + 1)

    def hexes_in(self, box: Box) -> Iterator[Raw]:
        for raw in product(*self.ranges(box)):
            x, y = self.pixel(raw)
            if box[0] <= x < box[2] and box[1] <= y < box[3]:
                yield raw


class GridNumbering:
    """A HexGridNumbering element. VASSAL's column is the lane, which is our row when the grid is sideways."""

    def __init__(self, node: Node, grid: HexGrid, *, is_oblique: bool) -> None:
        self._node, self._grid, self._is_oblique = node, grid, is_oblique
        descends = (node.flag("hDescend", False), node.flag("vDescend", False))
        self._descends = descends[:: -1 if grid.sideways else 1]
        self._stagger = node.flag("stagger", True)
        self._offsets = (node.integer("hOff", 1), node.integer("vOff", 1))
        self._counters = (self._counter("h", self._descends[0]), self._counter("v", self._descends[1]))

    @property
    def needs_size(self) -> bool:
        return any(self._descends)

    def _counter(self, axis: str, descending: bool) -> Counter:
        if self._node.text(f"{axis}Type", "N").upper().startswith("A"):
            return Counter(letters="repeated", descending=descending)
        digits = min(self._node.integer(f"{axis}Leading", 1, least=0) + 1, MAX_COUNT_LENGTH)
        return Counter(digits=digits, descending=descending)

    def _counts(self, raw: Raw, size: Size) -> tuple[int, int]:
        """Our column and row of a hex. The divisors look exchanged, and are so in VASSAL."""
        lasts = (math.floor(size[0] / self._grid.dy + 0.5), math.floor(size[1] / self._grid.dx + 0.5))
        lasts = (lasts[1], lasts[0]) if self._grid.sideways else lasts
        lane, along = (last - n if down else n for n, last, down in zip(raw, lasts, self._descends, strict=True))
        if self._stagger and raw[0] % 2:
            along += -1 if self._descends[1] else 1
        if self._is_oblique:
            along += math.trunc(lane / 2) if self._stagger else 1 - math.trunc(lane / 2)
        # VASSAL's A is 0, and ours is 1.
        lane, along = (
            n + offset + bool(counter.letters)
            for n, offset, counter in zip((lane, along), self._offsets, self._counters, strict=True)
        )
        return (along, lane) if self._grid.sideways else (lane, along)

    def id_format(self, wrapper: str) -> tuple[str, bool]:
        """Our format of an id inside a zone's wording, and whether all the wording could be kept."""
        lane, along = ("{row}", "{column}") if self._grid.sideways else ("{column}", "{row}")
        order = (lane, along) if self._node.text("first", "H").upper().startswith("H") else (along, lane)
        bare = self._node.text("sep", "").join(order)
        own = self._node.text("locationFormat", LOCATION).replace(LOCATION, bare)
        own = own.replace("$column$", lane).replace("$row$", along)
        whole = wrapper.replace(LOCATION, own)
        choices = (whole, own, bare, "-".join(order))
        text = next(text for text in choices if _ID_FORMAT.fullmatch(text) and ".." not in text)
        return text, text == whole

    def scheme(self, text: str, size: Size) -> Numbering | None:
        """The scheme that gives the ids that VASSAL does, if there is one."""
        column, row = self._counters[:: -1 if self._grid.sideways else 1]
        plain = Numbering(self._grid.orientation, text, column, row)
        for stagger in STAGGERS:
            scheme = replace(plain, stagger=stagger).moved(self._counts((0, 0), size), (0, 0))
            if all(scheme.axial_to_counts(self._grid.axial(raw)) == self._counts(raw, size) for raw in _SAMPLE):
                return scheme
        return None
