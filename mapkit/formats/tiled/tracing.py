"""Which hexsides a line that was drawn in Tiled crosses, or runs along. Points are in hex units."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from mapkit.geometry.hexes import (
    LANE_PITCH,
    Axial,
    Orientation,
    Point,
    axial_to_point,
    corners,
    distance,
    point_to_axial,
    side_middle,
)

Crossing = tuple[Axial, Axial]  # the hexes on each side of a hexside
_Spot = frozenset[Axial]  # a hex, or the three hexes that meet at a corner

_MIN_LENGTH = 1e-3


def nearest_side(point: Point, orientation: Orientation) -> tuple[Axial, int]:
    axial = point_to_axial(point, orientation)
    x, y = axial_to_point(axial, orientation)
    return axial, min(
        range(6), key=lambda side: math.dist((point[0] - x, point[1] - y), side_middle(side, orientation))
    )


def hugs_corners(points: Sequence[Point], orientation: Orientation) -> bool:
    """Whether a line bends nearer to the corners of hexes than to their centres."""
    to_centres = to_corners = 0.0
    for point in points:
        x, y = axial_to_point(point_to_axial(point, orientation), orientation)
        to_centres += math.dist(point, (x, y))
        to_corners += min(math.dist(point, (x + dx, y + dy)) for dx, dy in corners(orientation))
    return to_corners < to_centres


def crossed(points: Sequence[Point], orientation: Orientation) -> Iterator[Crossing | None]:
    """None stands for a stretch that could be read in two ways."""

    def hexside(start: _Spot, end: _Spot) -> Crossing | None:
        (a,), (b,) = start, end
        return (a, b) if distance(a, b) == 1 else None

    return _walk(points, lambda point: frozenset([point_to_axial(point, orientation)]), hexside)


def followed(points: Sequence[Point], orientation: Orientation) -> Iterator[Crossing | None]:
    """None stands for a stretch that runs through the middle of a hex."""

    def nearest_corner(point: Point) -> _Spot:
        lane, along = point if orientation == "flat" else point[::-1]
        u, v = lane / LANE_PITCH, along - lane / LANE_PITCH / 2
        q, r = math.floor(u), math.floor(v)
        three = [(q + 1, r), (q, r + 1), (q, r) if u - q + v - r < 1 else (q + 1, r + 1)]
        return frozenset(three if orientation == "flat" else [(b, a) for a, b in three])

    def hexside(start: _Spot, end: _Spot) -> Crossing | None:
        return (min(shared), max(shared)) if len(shared := start & end) == 2 else None

    return _walk(points, nearest_corner, hexside)


def _walk(
    points: Sequence[Point], spot_at: Callable[[Point], _Spot], hexside: Callable[[_Spot, _Spot], Crossing | None]
) -> Iterator[Crossing | None]:
    """Each segment is halved until its ends are in one spot or in two that adjoin."""
    pending = list(pairwise(points))[::-1]
    while pending:
        start, end = pending.pop()
        first, last = spot_at(start), spot_at(end)
        if first == last:
            continue
        if (found := hexside(first, last)) or math.dist(start, end) < _MIN_LENGTH:
            yield found
        else:
            middle = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
            pending += [(middle, end), (start, middle)]
