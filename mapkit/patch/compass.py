"""The directions in an errata file, turned or mirrored to fit the way that a map was scanned."""

from __future__ import annotations

import math
from dataclasses import dataclass

from mapkit.geometry.hexes import DIRECTIONS, Orientation, Point, side_middle
from mapkit.model.places import PlaceReader


@dataclass(frozen=True)
class Frame:
    """The file's direction number `i` is the map's `offset + sign * i`."""

    theirs: Orientation
    ours: Orientation
    offset: int = 0
    sign: int = 1

    @property
    def directions(self) -> dict[str, int]:
        return {name: (self.offset + self.sign * index) % 6 for index, name in enumerate(DIRECTIONS[self.theirs])}

    def point(self, point: Point) -> Point:
        if self == Frame(self.ours, self.ours):
            return point
        source, target = _bearing(side_middle(0, self.theirs)), _bearing(side_middle(self.offset, self.ours))
        angle, length = math.radians(target + self.sign * (_bearing(point) - source)), math.hypot(*point)
        return round(length * math.sin(angle), 4) + 0, round(-length * math.cos(angle), 4) + 0

    def heading(self, degrees: float) -> float:
        if self == Frame(self.ours, self.ours):
            return degrees
        return heading_of(self.point((math.sin(math.radians(degrees)), -math.cos(math.radians(degrees)))))


def _bearing(point: Point) -> float:
    return math.degrees(math.atan2(point[0], -point[1]))


def heading_of(point: Point) -> float:
    """Degrees clockwise from the top of the image."""
    degrees = round(_bearing(point) % 360, 1) % 360
    return int(degrees) if degrees.is_integer() else degrees


def read_frame(reader: PlaceReader) -> Frame:
    """The frame that a file states; the map's own when it states none, or one that is at fault."""
    document, layout = reader.document, reader.parser.layout
    own, stated = Frame(layout.orientation, layout.orientation), document.data.get("frame", {})
    seen = []
    for side, neighbour in stated.items():
        path = ("frame", side)
        first, _, name = side.partition("/")
        a, b = reader.hex(first, path, key=True), reader.hex(neighbour, path)
        if a and b and reader.attempt(lambda: reader.parser.between(a, b), path):  # noqa: B023
            seen.append((name.strip().upper(), layout.direction(a, b)))
    if not stated or len(seen) < len(stated):
        return own
    frames = (Frame(theirs, own.ours, offset, sign) for theirs in DIRECTIONS for offset in range(6) for sign in (1, -1))
    fitting = [frame for frame in frames if all(frame.directions.get(name) == actual for name, actual in seen)]
    if len(fitting) == 1:
        return fitting[0]
    cause = "fits the map in several ways" if fitting else "fits this map in no way that it can be turned"
    message = f"the frame {cause}; give two sides of one hex that meet, as in {{0101/S: 0102, 0101/SE: 0201}}"
    reader.findings.append(document.finding(("frame",), "bad-frame", message, key=True))
    return own
