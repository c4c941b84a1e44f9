import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mapkit.geometry import hexes

seeded = settings(derandomize=True, deadline=None, database=None)
orientations = st.sampled_from(["flat", "pointy"])
axials = st.tuples(st.integers(-300, 300), st.integers(-300, 300))
directions = st.integers(0, 5)


@seeded
@given(orientations, axials, directions, st.floats(0, 1), st.floats(0, 0.999))
def test_every_point_inside_a_hex_leads_back_to_it(orientation, axial, side, along, out):
    x, y = hexes.axial_to_point(axial, orientation)
    (x0, y0), (x1, y1) = (hexes.corners(orientation)[i % 6] for i in (side, side + 1))
    point = (x + out * (x0 + along * (x1 - x0)), y + out * (y0 + along * (y1 - y0)))
    assert hexes.point_to_axial(point, orientation) == axial


@seeded
@given(orientations, axials, directions)
def test_adjacency_is_symmetric(orientation, axial, direction):
    other = hexes.step(axial, direction, orientation)
    assert hexes.direction_between(axial, other, orientation) == direction
    assert hexes.direction_between(other, axial, orientation) == hexes.opposite(direction)
    assert math.dist(*(hexes.axial_to_point(a, orientation) for a in (axial, other))) == pytest.approx(1)


@seeded
@given(orientations, axials, axials)
def test_distance_counts_steps(orientation, start, goal):
    nearest = min(hexes.distance(hexes.step(start, direction, orientation), goal) for direction in range(6))
    assert hexes.distance(start, goal) == hexes.distance(goal, start) == (0 if start == goal else nearest + 1)
    assert (hexes.direction_between(start, goal, orientation) is not None) == (hexes.distance(start, goal) == 1)


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
def test_sides_lie_between_their_corners_and_where_their_names_say(orientation):
    corners = hexes.corners(orientation)
    for side, name in enumerate(hexes.DIRECTIONS[orientation]):
        x, y = hexes.side_middle(side, orientation)
        (x0, y0), (x1, y1) = corners[side], corners[(side + 1) % 6]
        assert (x, y) == pytest.approx(((x0 + x1) / 2, (y0 + y1) / 2))
        assert name == "N" * (y < 0) + "S" * (y > 0) + "E" * (x > 0) + "W" * (x < 0)
