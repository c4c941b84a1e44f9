"""Axial coordinates, directions and the shape of a hex.

A `Point` in hex units has x right and y down, and 1 is the distance between neighbouring centres.
Directions are numbered 0 to 5 clockwise. Side `i` runs from corner `i` to corner `i + 1`.
"""

from __future__ import annotations

import math
from typing import Literal

Axial = tuple[int, int]
Point = tuple[float, float]
Orientation = Literal["flat", "pointy"]

DIRECTIONS: dict[Orientation, tuple[str, ...]] = {
    "flat": ("N", "NE", "SE", "S", "SW", "NW"),
    "pointy": ("NE", "E", "SE", "SW", "W", "NW"),
}
STEPS: dict[Orientation, tuple[Axial, ...]] = {
    "flat": ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0)),
    "pointy": ((1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1)),
}
DIRECTION_NAMES = frozenset(DIRECTIONS["flat"] + DIRECTIONS["pointy"])
LANE_PITCH = math.sqrt(3) / 2  # from one column of flat-topped hexes to the next, or one row of pointy ones
RADIUS = 1 / math.sqrt(3)  # from the centre to a corner; also the length of a side


def opposite(direction: int) -> int:
    return (direction + 3) % 6


def step(axial: Axial, direction: int, orientation: Orientation) -> Axial:
    dq, dr = STEPS[orientation][direction]
    return axial[0] + dq, axial[1] + dr


def distance(a: Axial, b: Axial) -> int:
    dq, dr = b[0] - a[0], b[1] - a[1]
    return (abs(dq) + abs(dr) + abs(dq + dr)) // 2


def direction_between(a: Axial, b: Axial, orientation: Orientation) -> int | None:
    """The direction from `a` to its neighbour `b`; None when they are not neighbours."""
    offset = (b[0] - a[0], b[1] - a[1])
    return STEPS[orientation].index(offset) if offset in STEPS[orientation] else None


def axial_to_point(axial: Axial, orientation: Orientation) -> Point:
    """The centre of a hex in hex units, with hex (0, 0) at the origin."""
    q, r = axial
    return (q * LANE_PITCH, r + q / 2) if orientation == "flat" else (q + r / 2, r * LANE_PITCH)


def point_to_axial(point: Point, orientation: Orientation) -> Axial:
    """The hex that holds a point given in hex units."""
    lane, along = point if orientation == "flat" else point[::-1]
    lanes = (math.floor(lane / LANE_PITCH), math.floor(lane / LANE_PITCH) + 1)
    candidates = [(n, round(along - n / 2))[:: 1 if orientation == "flat" else -1] for n in lanes]
    q, r = min(candidates, key=lambda c: math.dist(point, axial_to_point((c[0], c[1]), orientation)))
    return q, r


def side_middle(direction: int, orientation: Orientation) -> Point:
    """The middle of a side, in hex units from the centre."""
    x, y = axial_to_point(STEPS[orientation][direction], orientation)
    return x / 2, y / 2


def corners(orientation: Orientation) -> tuple[Point, ...]:
    """The six corners, in hex units from the centre."""
    first = -120 if orientation == "flat" else -90
    angles = (math.radians(first + 60 * i) for i in range(6))
    return tuple((RADIUS * math.cos(angle), RADIUS * math.sin(angle)) for angle in angles)
