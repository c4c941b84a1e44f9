"""Where a map's hexes lie in a picture."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from statistics import fmean, median

from mapkit.geometry.hexes import STEPS, Axial, Point, axial_to_point, corners
from mapkit.geometry.lines import depth
from mapkit.model.layout import Layout, is_hexside
from mapkit.model.map import Map
from mapkit.render.scene import between

_SAMPLE = 500
_LONE_HEX_PITCH = 60.0


class Placing:
    """Pixels for the hexes in `hexes`. `pitch` is the usual distance between neighbouring centres."""

    def __init__(self, layout: Layout, hexes: list[str], pitch: float, locate: Callable[[Axial], Point]) -> None:
        self.layout, self.hexes, self.pitch, self.locate = layout, hexes, pitch, locate
        self._outlines: dict[str, list[Point]] = {}
        self._corners = corners(layout.orientation)

    def moved(self, left: float, top: float, zoom: float = 1, hexes: list[str] | None = None) -> Placing:
        """The same placing as seen in a crop that starts at this pixel and is then enlarged."""

        def locate(cell: Axial) -> Point:
            x, y = self.locate(cell)
            return (x - left) * zoom, (y - top) * zoom

        return type(self)(self.layout, self.hexes if hexes is None else hexes, self.pitch * zoom, locate)

    def center(self, hex_id: str) -> Point:
        return self.locate(self.layout.axial[hex_id])

    def outline(self, hex_id: str) -> list[Point]:
        """The six corners. Side `i` runs from corner `i` to corner `i + 1`, and neighbours agree on theirs."""
        if hex_id not in self._outlines:
            self._outlines[hex_id] = self._outline(hex_id)
        return self._outlines[hex_id]

    def _outline(self, hex_id: str) -> list[Point]:
        x, y = self.center(hex_id)
        return [(x + dx * self.pitch, y + dy * self.pitch) for dx, dy in self._corners]

    def side(self, hex_id: str, direction: int) -> tuple[Point, Point]:
        outline = self.outline(hex_id)
        return outline[direction], outline[(direction + 1) % 6]

    def ends(self, hexside: str) -> tuple[Point, Point]:
        return self.side(*self.layout.borders(hexside)[0])

    def middle(self, place: str) -> Point:
        return between(*self.ends(place)) if is_hexside(place) else self.center(place)

    def inside(self, hex_id: str, point: Point) -> Point:
        """The pixel of a point given in hex units from a hex's centre, as in `lines`."""
        side = min(range(6), key=lambda side: depth(point, side, self.layout.orientation))
        (ax, ay), (bx, by) = self._corners[side], self._corners[(side + 1) % 6]
        area = ax * by - ay * bx
        first, second = (point[0] * by - point[1] * bx) / area, (ax * point[1] - ay * point[0]) / area
        (x, y), (start, end) = self.center(hex_id), self.side(hex_id, side)
        return x + first * (start[0] - x) + second * (end[0] - x), y + first * (start[1] - y) + second * (end[1] - y)


class _WarpedPlacing(Placing):
    def _outline(self, hex_id: str) -> list[Point]:
        q, r = self.layout.axial[hex_id]
        x, y = self.locate((q, r))
        around = [self.locate((q + dq, r + dr)) for dq, dr in STEPS[self.layout.orientation]]
        return [((x + around[i - 1][0] + bx) / 3, (y + around[i - 1][1] + by) / 3) for i, (bx, by) in enumerate(around)]


def regular_placing(map: Map, pitch: float) -> Placing:
    """A perfect grid from the axial coordinates alone, with hex (0, 0) at the origin."""
    orientation = map.orientation

    def locate(cell: Axial) -> Point:
        x, y = axial_to_point(cell, orientation)
        return x * pitch, y * pitch

    return Placing(map.layout, list(map.hexes), pitch, locate)


def scan_placing(map: Map, sheet: str | None = None) -> Placing | None:
    """The hexes of one sheet where its image has them, warp and all; None when no hex there has a centre.

    A hex with no centre, such as one that errata added, is placed by its neighbours.
    """
    layout = map.layout
    known: dict[Axial, Point] = {
        layout.axial[hex_id]: (record["center"][0], record["center"][1])
        for hex_id, record in map.hexes.items()
        if "center" in record and record.get("sheet", sheet) == sheet
    }
    if not known:
        return None
    centers = _Centers(known, layout)
    hexes = [
        hex_id
        for hex_id, record in map.hexes.items()
        if layout.axial[hex_id] in known
        or ("center" not in record and (sheet is None or centers.beside_known(layout.axial[hex_id])))
    ]
    return _WarpedPlacing(layout, hexes, centers.pitch, centers.locate)


class _Centers:
    """The known centres, carried on to cells that have none. Points are complex numbers here."""

    def __init__(self, known: Mapping[Axial, Point], layout: Layout) -> None:
        self.known, self.found, self.orientation = known, dict(known), layout.orientation
        self.steps = STEPS[self.orientation]
        self.sample = list(known)[:: max(1, len(known) // _SAMPLE)]
        ratios = [
            self._ratio((q, r), (q + dq, r + dr))
            for q, r in self.sample
            for dq, dr in self.steps
            if (q + dq, r + dr) in known
        ] or [self._ratio(self.sample[0], cell) for cell in self.sample[1:]]
        self.scale = complex(median(z.real for z in ratios), median(z.imag for z in ratios)) if ratios else 0j
        self.scale = self.scale or complex(_LONE_HEX_PITCH)
        self.pitch = abs(self.scale)

    def _ideal(self, start: Axial, end: Axial) -> complex:
        return complex(*axial_to_point((end[0] - start[0], end[1] - start[1]), self.orientation))

    def _ratio(self, start: Axial, end: Axial) -> complex:
        return (complex(*self.known[end]) - complex(*self.known[start])) / self._ideal(start, end)

    def beside_known(self, cell: Axial) -> bool:
        return any((cell[0] + dq, cell[1] + dr) in self.known for dq, dr in self.steps)

    def locate(self, cell: Axial) -> Point:
        if cell not in self.found:
            guesses = self._in_line(cell) or [self._from_nearest(cell)]
            self.found[cell] = fmean(z.real for z in guesses), fmean(z.imag for z in guesses)
        return self.found[cell]

    def _in_line(self, cell: Axial) -> list[complex]:
        q, r = cell
        pairs = (((q + dq, r + dr), (q + 2 * dq, r + 2 * dr)) for dq, dr in self.steps)
        known = self.known
        return [2 * complex(*known[a]) - complex(*known[b]) for a, b in pairs if a in known and b in known]

    def _from_nearest(self, cell: Axial) -> complex:
        beside = [near for dq, dr in self.steps if (near := (cell[0] + dq, cell[1] + dr)) in self.known]
        nearest = beside[0] if beside else min(self.sample, key=lambda other: math.dist(other, cell))
        return complex(*self.known[nearest]) + self.scale * self._ideal(nearest, cell)
