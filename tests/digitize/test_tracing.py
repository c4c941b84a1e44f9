"""Routes are traced inside hexes, with the topology that banks and crossings are derived from."""

import math

import numpy as np
import pytest
import shapely

from mapkit.digitize.hexsides.untangling import keep_beside, stop_at_junction
from mapkit.geometry.hexes import corners
from mapkit.geometry.lines import banks, depth, do_cross, side_reached
from support.linework import BLACK, BLUE, SPACING, Sheet

RAIL = ("ticked", BLACK, 0.03)


def traced(sheet, extra=None):
    """Lines by hex, from a reader that is told every hexside with a route."""
    reader = sheet.reader()
    reading = reader.routes({side: true for side, true in enumerate(sheet.classes("routes")) if true} | (extra or {}))
    return reading, reader.trace(reading)


def courses(lines, name):
    return tuple(tuple(points) for route, points in lines if route == name)


def in_pixels(sheet, index, points):
    return sheet.lattice.centers[index] + SPACING * np.array(points)


@pytest.mark.parametrize(("orientation", "seed"), [("flat", 1), ("pointy", 2), ("flat", 3)])
def test_lines_agree_with_hexsides_however_routes_wander(orientation, seed):
    sheet = Sheet(9, 7, orientation, seed=seed)
    for name, style in (("road", ()), ("road", ()), ("rail", RAIL), ("stream", ("solid", BLUE, 0.05))):
        points = [sheet.at((column, sheet.chance.randrange(7)), 0.1, 0.17) for column in (0, 3, 5, 8)]
        sheet.route(name, points, *style)
    unprinted = {sheet.chance.randrange(len(sheet.lattice.sides)): frozenset(["road", "rail"]) for _ in range(4)}
    reading, lines = traced(sheet, unprinted)
    spots = {}
    for index, sides in enumerate(sheet.lattice.hex_sides):
        reached = []
        for name, points in lines.get(index, []):
            assert len(set(points)) == len(points) >= 2
            assert points == [(round(x, 3), round(y, 3)) for x, y in points]
            assert all(side_reached(point, orientation) is None for point in points[1:-1])
            for end in (points[0], points[-1]):
                if (direction := side_reached(end, orientation)) is not None:
                    assert abs(depth(end, direction, orientation)) < 0.002
                    assert min(math.dist(end, corner) for corner in corners(orientation)) > 0.04
                    reached.append((direction, name))
                    spot = in_pixels(sheet, index, end)
                    assert spots.setdefault((sides[direction], name), spot) == pytest.approx(spot, abs=0.1)
        assert sorted(reached) == sorted((d, name) for d, side in enumerate(sides) for name in reading.classes[side])


def test_a_bend_is_one_line_of_few_points_that_follows_the_ink():
    sheet = Sheet(5, 7)
    course = [sheet.at((2, 0), 0.25 * math.sin(turn * math.pi), turn) for turn in np.linspace(0, 6, 90)]
    sheet.route("stream", course, "solid", BLUE, 0.05)
    _, lines = traced(sheet)
    for row in range(1, 6):
        index = sheet.hex((2, row))
        [(_, points)] = lines[index]
        line = shapely.LineString(in_pixels(sheet, index, points)).segmentize(2)
        assert shapely.distance(shapely.LineString(course), shapely.points(line.coords)).max() < 0.04 * SPACING
        assert len(points) <= 8
        assert len(banks((tuple(points),), "flat")) == 2


def test_a_branch_ends_on_its_trunk_and_a_dead_end_where_the_ink_does():
    sheet = Sheet(7, 7)
    junction, end = sheet.at((2, 3), 0, 0.1), sheet.at((4, 2), 0.15, -0.05)
    sheet.route("road", [sheet.at((2, 0)), sheet.at((2, 6))])
    sheet.route("road", [junction, end])
    _, lines = traced(sheet)
    trunk, branch = courses(lines[sheet.hex((2, 3))], "road")
    assert {side_reached(point, "flat") for point in (trunk[0], trunk[-1])} == {0, 3}
    assert branch[-1] in trunk
    assert math.dist(in_pixels(sheet, sheet.hex((2, 3)), branch[-1]), junction) < 0.1 * SPACING
    [stub] = courses(lines[sheet.hex((4, 2))], "road")
    assert math.dist(in_pixels(sheet, sheet.hex((4, 2)), stub[-1]), end) < 0.08 * SPACING


def test_a_crossroads_is_two_lines_from_side_to_side():
    sheet = Sheet(7, 7)
    sheet.route("road", [sheet.at((3, 0)), sheet.at((3, 6))])
    sheet.route("road", [sheet.at((1, 2)), sheet.at((5, 4))])
    found = courses(traced(sheet)[1][sheet.hex((3, 3))], "road")
    assert sorted(sorted(side_reached(end, "flat") for end in (c[0], c[-1])) for c in found) == [[0, 3], [2, 5]]


def test_two_roads_that_pass_through_one_hex_stay_apart():
    sheet = Sheet(7, 7)
    for way in (-1, 1):
        sheet.route(
            "road",
            [sheet.at((3, 3), way * x, y) for x, y in ((1.73, -1), (0.43, -0.25), (0.25, 0), (0.43, 0.25), (1.73, 1))],
        )
    left, right = courses(traced(sheet)[1][sheet.hex((3, 3))], "road")
    assert shapely.LineString(left).distance(shapely.LineString(right)) > 0.3


@pytest.mark.parametrize("gap", [0.11, 0.25])
def test_road_and_rail_cross_only_where_the_ink_does(gap):
    sheet = Sheet(7, 9)
    swap = ((1, 0), (1, 3.7), (-1, 4.3), (-1, 8))
    sheet.route("road", [sheet.at((3, 0), way * gap / 2, down) for way, down in swap], width=0.05)
    sheet.route("rail", [sheet.at((3, 0), -way * gap / 2, down) for way, down in swap], *RAIL)
    sheet.route("road", [sheet.at((1, 0)), sheet.at((1, 8))], width=0.05)
    sheet.route("rail", [sheet.at((5, 0)), sheet.at((5, 8))], *RAIL)
    _, lines = traced(sheet)
    both = {row: lines[sheet.hex((3, row))] for row in range(9)}
    assert [row for row, found in both.items() if do_cross(courses(found, "road"), courses(found, "rail"))] == [4]


def test_a_line_that_brushes_over_another_is_moved_back_but_one_that_loops_over_is_not():
    trunk = [(0.0, -0.5), (0.0, 0.5)]
    for beyond, crosses in ((0.03, False), (0.2, True)):
        line = keep_beside([(0.1, -0.5), (-beyond, 0.0), (0.1, 0.5)], trunk, "flat")
        assert (line[0], line[-1]) == ((0.1, -0.5), (0.1, 0.5))
        assert do_cross((tuple(line),), (tuple(trunk),)) == crosses


def test_a_dead_end_that_runs_into_another_route_does_not_cross_it():
    trunk = [(0.0, -0.5), (0.0, 0.5)]
    for beyond, crosses in ((0.05, False), (0.3, True)):
        line = stop_at_junction([(0.433, 0.25), (-beyond, 0.0)], [trunk])
        assert do_cross((tuple(line),), (tuple(trunk),)) == crosses
