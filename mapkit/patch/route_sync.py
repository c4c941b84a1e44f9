"""Keeping the routes on hexsides and the lines inside hexes saying the same thing."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import product

from mapkit.geometry.hexes import Point, opposite, side_middle
from mapkit.geometry.lines import Course
from mapkit.geometry.route_edits import cut_from, drawn_to, ends_on_sides
from mapkit.model.derived import courses_by_route
from mapkit.patch.workspace import Workspace


def follow_lines(workspace: Workspace, hexes: Collection[str]) -> None:
    """Give the hexsides of hexes whose lines were set the routes that those lines reach."""
    layout = workspace.layout
    wanted: dict[tuple[str, str], bool] = {}
    for hex_id, before, now in workspace.touched("hex"):
        if hex_id not in hexes or not now:
            continue
        old, new = courses_by_route(before), courses_by_route(now)
        for route in [route for route in old | new if old.get(route) != new.get(route)]:
            reached = ends_on_sides(new.get(route, ()), layout.orientation)
            for side, hexside in enumerate(layout.hexsides_of(hex_id)):
                wanted[hexside, route] = wanted.get((hexside, route), False) or side in reached
    for (hexside, route), present in wanted.items():
        workspace.include(hexside, "routes", route, present)


def follow_routes(workspace: Workspace, retyped: Mapping[str, str], settled: Collection[str] = ()) -> None:
    """Redraw the hexes beside each hexside whose routes changed, except those whose lines are `settled`."""
    changed: dict[str, dict[str, set[int]]] = {}
    for hexside, before, now in workspace.touched("hexside"):
        routes = set(before.get("routes", ())) ^ set(now.get("routes", ()))
        # A hexside that lost one of its hexes has a new id, and is met again under that.
        if routes and workspace.layout.has(hexside):
            for route, (hex_id, side) in product(routes, workspace.layout.borders(hexside)):
                changed.setdefault(hex_id, {}).setdefault(route, set()).add(side)
    if changed and workspace.has_lines:
        for hex_id in sorted(changed.keys() - set(settled)):
            _redraw(workspace, hex_id, changed[hex_id], retyped)


def retype_lines(workspace: Workspace, retyped: Mapping[str, str]) -> bool:
    """Rename routes in the lines of every hex. Returns whether there were any."""
    found = False
    for hex_id, record in list(workspace.map.hexes.items()):
        if any(line["route"] in retyped for line in record.get("lines", ())):
            lines = [line | {"route": retyped.get(line["route"], line["route"])} for line in record["lines"]]
            workspace.write(hex_id, "lines", lines)
            found = True
    return found


def _redraw(workspace: Workspace, hex_id: str, changed: dict[str, set[int]], retyped: Mapping[str, str]) -> None:
    orientation, record = workspace.layout.orientation, workspace.map.stored(hex_id)
    routes = [workspace.map.stored(hexside).get("routes", ()) for hexside in workspace.layout.hexsides_of(hex_id)]
    wanted = {route: {side for side in range(6) if route in routes[side]} for route in sorted(changed)}
    courses = {route: list(found) for route, found in courses_by_route(record).items()}
    inherited: list[tuple[str, list[Course]]] = []
    for route, sides in wanted.items():
        gone: list[Course] = []
        reached = ends_on_sides(courses.get(route, ()), orientation)
        if not sides and reached and changed[route].issuperset(reached):
            gone = courses.pop(route)
        elif route in courses:
            for side in sorted(changed[route] - sides):
                courses[route], cut = cut_from(courses[route], side, orientation)
                gone += cut
        if route in retyped:
            inherited.append((retyped[route], gone))
    for route, gone in inherited:
        courses.setdefault(route, []).extend(gone)
    for route, sides in wanted.items():
        for side in sorted(sides - ends_on_sides(courses.get(route, ()), orientation).keys()):
            courses[route] = drawn_to(courses.get(route, []), _entry(workspace, hex_id, side, route), orientation)
    # A line that stays as it was keeps any keys of the author's own.
    originals = {(line["route"], tuple(map(tuple, line["points"]))): line for line in record.get("lines", ())}
    lines = [
        originals.get((route, course), {"route": route, "points": [list(point) for point in course]})
        for route, found in courses.items()
        for course in found
    ]
    workspace.write(hex_id, "lines", lines)


def _entry(workspace: Workspace, hex_id: str, side: int, route: str) -> Point:
    """Where a route comes into a hex: where the neighbour's line leaves, else the middle of the side."""
    orientation, other = workspace.layout.orientation, workspace.layout.neighbour(hex_id, side)
    x, y = side_middle(side, orientation)
    theirs = courses_by_route(workspace.map.stored(other)).get(route, ()) if other else ()
    if end := ends_on_sides(theirs, orientation).get(opposite(side)):
        x, y = end[0] + 2 * x, end[1] + 2 * y
    return round(x, 3) + 0, round(y, 3) + 0
