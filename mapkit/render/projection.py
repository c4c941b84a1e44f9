"""Where a map's hexes lie in a picture."""

from __future__ import annotations

from collections.abc import Callable

from mapkit.geometry.hexes import STEPS, Axial, Point, axial_to_point, corners
from mapkit.geometry.lines import depth
from mapkit.model.image_grid import DEFAULT_SPACING, ImageGrid
from mapkit.model.layout import Layout, is_hexside
from mapkit.model.map import Map
from mapkit.render.scene import between


class Projection:
    """Pixels for the hexes in `hexes`. `pitch` is the usual distance between neighbouring centres."""

    def __init__(self, layout: Layout, hexes: list[str], pitch: float, locate: Callable[[Axial], Point]) -> None:
        self.layout, self.hexes, self.pitch, self.locate = layout, hexes, pitch, locate
        self._outlines: dict[str, list[Point]] = {}
        self._corners = corners(layout.orientation)

    def moved(self, left: float, top: float, zoom: float = 1, hexes: list[str] | None = None) -> Projection:
        """The same hexes as seen in a crop that starts at this pixel and is then enlarged."""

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


class _WarpedProjection(Projection):
    def _outline(self, hex_id: str) -> list[Point]:
        q, r = self.layout.axial[hex_id]
        x, y = self.locate((q, r))
        around = [self.locate((q + dq, r + dr)) for dq, dr in STEPS[self.layout.orientation]]
        return [((x + around[i - 1][0] + bx) / 3, (y + around[i - 1][1] + by) / 3) for i, (bx, by) in enumerate(around)]


def regular_projection(map: Map, pitch: float) -> Projection:
    """A perfect grid from the axial coordinates alone, with hex (0, 0) at the origin."""
    orientation = map.orientation

    def locate(cell: Axial) -> Point:
        x, y = axial_to_point(cell, orientation)
        return x * pitch, y * pitch

    return Projection(map.layout, list(map.hexes), pitch, locate)


def scan_projection(map: Map, sheet: str | None = None) -> Projection | None:
    """The hexes of one sheet where its image has them, warp and all; None when no hex there has a centre.

    A hex with no centre, such as one that errata added, is placed by its neighbours.
    """
    layout, grid = map.layout, ImageGrid(map, sheet)
    if not grid.known:
        return None
    hexes = [
        hex_id
        for hex_id, record in map.hexes.items()
        if layout.axial[hex_id] in grid.known
        or ("center" not in record and (sheet is None or grid.known_neighbours(layout.axial[hex_id])))
    ]
    return _WarpedProjection(layout, hexes, grid.spacing or DEFAULT_SPACING, grid.axial_to_pixel)
