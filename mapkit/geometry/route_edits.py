"""Drawing a route to one side of a hex, and taking it away again. All in hex units."""

from __future__ import annotations

import math
from collections.abc import Iterable

from mapkit.geometry.hexes import Orientation, Point
from mapkit.geometry.lines import REACH, Course, nearest_on_course, side_reached

_CENTRE = (0.0, 0.0)
_JOINS_FROM_INSIDE = 0.4  # a new branch keeps off the outline, where it would seem to reach another side


def ends_on_sides(courses: Iterable[Course], orientation: Orientation) -> dict[int, Point]:
    """Each side that the courses reach, and where."""
    ends = (course[index] for course in courses for index in (0, -1))
    return {side: end for end in ends if (side := side_reached(end, orientation)) is not None}


def drawn_to(courses: list[Course], entry: Point, orientation: Orientation) -> list[Course]:
    """The courses with one more way out: on from a dead end, else as a branch, else from the centre."""
    for index, course in enumerate(courses):
        others = courses[:index] + courses[index + 1 :]
        for turned in (course, course[::-1]):
            if side_reached(turned[-1], orientation) is None and not _touches(turned[-1], others):
                return [*others, (*turned, entry)]
    spots = (nearest_on_course(_CENTRE, course) for course in courses)
    reach, _, joint = min(spots, default=(0, 0, _CENTRE))
    if reach < _JOINS_FROM_INSIDE:
        return [*courses, (entry, _rounded(joint))]
    return [*courses, (entry, _CENTRE, _rounded(joint))]


def cut_from(courses: list[Course], side: int, orientation: Orientation) -> tuple[list[Course], list[Course]]:
    """What stays and what goes when a route no longer leaves by a side: it stops at a junction, or mid-hex."""
    kept, gone = [], []
    for index, course in enumerate(courses):
        reached = [side_reached(course[end], orientation) for end in (0, -1)]
        if side not in reached:
            kept.append(course)
            continue
        course = course if reached[0] == side else course[::-1]
        other_ends = (other[end] for other in courses[:index] + courses[index + 1 :] for end in (0, -1))
        spots = (nearest_on_course(end, course) for end in other_ends if side_reached(end, orientation) is None)
        joints = [(segment, math.dist(course[segment], spot), spot) for gap, segment, spot in spots if gap <= REACH]
        if joints:
            segment, _, stop = min(joints)
        elif None in reached or reached[0] == reached[1]:
            gone.append(course)
            continue
        else:
            _, segment, stop = nearest_on_course(_CENTRE, course)
        inside = side_reached(stop, orientation) is None
        stop = _rounded(stop) if inside else _CENTRE
        for part, into in (((*course[: segment + 1], stop), gone), ((stop, *course[segment + 1 :]), kept)):
            if len(points := tuple(dict.fromkeys(part))) > 1:
                into.append(points)
    return kept, gone


def _touches(point: Point, courses: list[Course]) -> bool:
    return any(nearest_on_course(point, course)[0] <= REACH for course in courses)


def _rounded(point: Point) -> Point:
    return round(point[0], 3) + 0, round(point[1], 3) + 0
