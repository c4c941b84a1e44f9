"""Lines inside one hex: which sides they reach, how they cut it, and whether they cross. All in hex units."""

from __future__ import annotations

import math
from functools import lru_cache
from itertools import groupby, pairwise

from mapkit.geometry.hexes import RADIUS, Orientation, Point, corners, side_middle

Course = tuple[Point, ...]

REACH = 0.02  # a line that ends this near the outline reaches it
_HALF_WIDTH = 0.002  # lines are given this thickness, so that rounding cannot open a gap at a junction
_SLIVER = 0.008
_TOUCH = 0.004


def depth(point: Point, side: int, orientation: Orientation) -> float:
    """How far inside a side a point lies; negative beyond it."""
    x, y = side_middle(side, orientation)
    return 0.5 - 2 * (point[0] * x + point[1] * y)


def side_reached(end: Point, orientation: Orientation) -> int | None:
    nearest, side = min((depth(end, side, orientation), side) for side in range(6))
    return side if nearest <= REACH + 1e-9 else None


def nearest_on_segment(point: Point, start: Point, end: Point) -> Point:
    dx, dy = end[0] - start[0], end[1] - start[1]
    share = ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / (dx * dx + dy * dy or 1)
    share = min(1, max(0, share))
    return start[0] + share * dx, start[1] + share * dy


def nearest_on_course(point: Point, course: Course) -> tuple[float, int, Point]:
    """The distance to the course, the nearest segment's index, and the nearest point."""
    spots = (nearest_on_segment(point, *segment) for segment in pairwise(course))
    return min((math.dist(point, spot), index, spot) for index, spot in enumerate(spots))


@lru_cache(maxsize=4096)
def banks(courses: tuple[Course, ...], orientation: Orientation) -> tuple[tuple[int, ...], ...]:
    """The sides that each piece touches, clockwise from the line; nothing when the lines do not cut the hex."""
    import shapely

    outline = corners(orientation)
    cuts = [shapely.LineString(course) for course in courses]
    for end in (course[index] for course in courses for index in (0, -1)):
        if (side := side_reached(end, orientation)) is not None:
            cuts.append(shapely.LineString([end, nearest_on_segment(end, outline[side], outline[(side + 1) % 6])]))
    pieces = shapely.Polygon(outline).difference(shapely.GeometryCollection(cuts).buffer(_HALF_WIDTH, quad_segs=2))
    stretches = sorted(
        (side + min(math.dist(outline[side], a), math.dist(outline[side], b)) / RADIUS, number, side)
        for number, piece in enumerate(shapely.get_parts(pieces))
        for a, b in pairwise(piece.exterior.coords)
        for side in range(6)
        if math.dist(a, b) > _SLIVER and max(depth(a, side, orientation), depth(b, side, orientation)) < 1e-6
    )
    arcs = [(number, [side for *_, side in run]) for number, run in groupby(stretches, key=lambda s: s[1])]
    if len(arcs) > 1 and arcs[0][0] == arcs[-1][0]:
        arcs[-1][1].extend(arcs.pop(0)[1])  # one arc, which the walk round the outline began in the middle of
    sides_of: dict[int, list[int]] = {}
    for number, sides in arcs:
        sides_of.setdefault(number, []).extend(side for side, _ in groupby(sides))
    return tuple(map(tuple, sides_of.values())) if len(sides_of) > 1 else ()


@lru_cache(maxsize=4096)
def do_cross(first: tuple[Course, ...], second: tuple[Course, ...]) -> bool:
    """Whether one route reaches the other's far side: round a place where they meet, their arms alternate."""
    import shapely

    routes = (shapely.MultiLineString(first), shapely.MultiLineString(second))
    if routes[0].distance(routes[1]) > _TOUCH:
        return False
    contact = routes[0].buffer(_TOUCH, quad_segs=2).intersection(routes[1].buffer(_TOUCH, quad_segs=2))
    for patch in shapely.get_parts(contact.buffer(2 * _TOUCH, quad_segs=2)):
        ring = patch.exterior
        arms = sorted(
            (ring.project(shapely.Point(spot)), which)
            for which, route in enumerate(routes)
            for spot in shapely.get_coordinates(ring.intersection(route))
        )
        if len(list(groupby(which for _, which in arms))) >= 4:
            return True
    return False
