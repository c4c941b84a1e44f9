"""Two routes that run side by side must not cross in the trace, however close the ink."""

from __future__ import annotations

import math

from mapkit.geometry.hexes import Orientation, Point, corners

CLEARANCE = 0.025  # these are in hex units
REAL_CROSSING = 0.07  # a line that goes this far beyond another and comes back has crossed it twice
STEP = 0.02


def keep_beside(line: list[Point], trunk: list[Point], orientation: Orientation) -> list[Point]:
    """`line`, moved clear of `trunk` where it only brushes over it. `trunk` runs from side to side."""
    import shapely

    moving, fixed = shapely.LineString(line), shapely.LineString(trunk)
    if moving.distance(fixed) > CLEARANCE / 2:
        return line
    cut = shapely.LineString([_outside(trunk[0]), *trunk, _outside(trunk[-1])])
    hexagon = shapely.Polygon(corners(orientation))
    banks = shapely.get_parts(hexagon.difference(cut.buffer(STEP / 10)))
    points = shapely.points(shapely.get_coordinates(moving.segmentize(STEP)))
    home = min(banks, key=points[0].distance)
    if home.distance(points[-1]) > STEP / 10 or shapely.distance(home, points).max() > REAL_CROSSING:
        return line
    room = home.buffer(-CLEARANCE)
    if room.is_empty:
        return line
    moved = shapely.get_coordinates(shapely.shortest_line(room, points[1:-1]))[::2]
    inner = [(x, y) for x, y in moved.tolist() if min(math.dist((x, y), end) for end in (line[0], line[-1])) > STEP]
    kept = shapely.LineString([line[0], *inner, line[-1]]).simplify(CLEARANCE / 3)
    return [(x, y) for x, y in kept.coords]


def _outside(port: Point) -> Point:
    return 1.1 * port[0], 1.1 * port[1]
