"""Routes that only run side by side, or only meet, must not cross in the trace, however close the ink."""

from __future__ import annotations

import math

from mapkit.geometry.hexes import Orientation, Point, corners

CLEARANCE = 0.025  # these are in hex units
REAL_CROSSING = 0.07  # a line that goes this far beyond another and comes back has crossed it twice
OVERSHOOT = 0.14  # a dead end that goes less far beyond another route only meets it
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
    points = [shapely.Point(spot) for spot in moving.segmentize(STEP).coords]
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


def stop_at_junction(dead_end: list[Point], others: list[list[Point]]) -> list[Point]:
    """A dead end, cut back to just short of another route that it runs into."""
    if not others:
        return dead_end
    import shapely
    from shapely.ops import substring

    line = shapely.LineString(dead_end)
    met = shapely.get_coordinates(line.intersection(shapely.MultiLineString(others)))
    late = [along for spot in met if (along := line.project(shapely.Point(spot))) > line.length - OVERSHOOT]
    if not late or min(late) < CLEARANCE + STEP:
        return dead_end
    return [(x, y) for x, y in substring(line, 0, min(late) - STEP / 2).coords]


def _outside(port: Point) -> Point:
    return 1.1 * port[0], 1.1 * port[1]
