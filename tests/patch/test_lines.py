"""Routes on hexsides and lines inside hexes stay in step."""

import pytest

from mapkit import apply_errata, save_map, validate_files
from support.maps import changes, small_map

pytestmark = pytest.mark.usefixtures("here")

BEND = [[0.05, -0.5], [0.1, 0], [-0.05, 0.5]]
MAP = small_map(
    hexes={
        "0302": {"lines": [{"route": "road", "points": [[0, 0], [0.05, 0.5]]}]},
        "0303": {"lines": [{"route": "road", "points": BEND}]},
        "0304": {"lines": [{"route": "road", "points": [[-0.05, -0.5], [0, 0]]}]},
    },
    hexsides={"0302/0303": {"routes": ["road"]}, "0303/0304": {"routes": ["road"]}},
)


def patched(*flow_changes, head=""):
    map = apply_errata(MAP, changes(*flow_changes, head=head)).map
    save_map(map, "map.json")
    assert [finding for finding in validate_files(["map.json"]) if finding.code.startswith("line-")] == []
    return map


def lines(map, hex_id):
    return [(line["route"], line["points"]) for line in map.hexes[hex_id].get("lines", ())]


def test_a_new_route_is_drawn_and_its_crossing_derived():
    map = patched("path: [0202, 0303, 0403], add: {routes: rail}")
    assert map.hexes["0303"]["crossings"] == [["rail", "road"]]
    assert ("road", BEND) in lines(map, "0303")


def test_a_removed_route_is_cut_back_to_mid_hex():
    map = patched("at: 0302/0303, remove: {routes: road}")
    ((_, points),) = lines(map, "0303")
    assert (lines(map, "0302"), points[-1]) == ([], BEND[-1])
    assert abs(points[0][1]) < 0.1


def test_a_branch_comes_and_goes_without_a_trace():
    assert patched("at: 0303/SE, add: {routes: road}", "at: 0303/SE, remove: {routes: road}").hexes == MAP.hexes


def test_retyping_keeps_the_course():
    for change in (
        "replace: {routes: {road: rail}}",
        "where: {routes: road}, replace: {routes: {road: rail}}",
        "where: {routes: road}, remove: {routes: road}, add: {routes: rail}",
    ):
        assert lines(patched(change), "0303") == [("rail", BEND)]


def test_retyping_one_hexside_retypes_half_the_line():
    found = dict(lines(patched("at: 0302/0303, replace: {routes: {road: rail}}"), "0303"))
    assert (found["rail"][0], found["road"][-1], found["rail"][-1]) == (BEND[0], BEND[-1], found["road"][0])


def test_setting_lines_moves_the_route_to_the_sides_that_they_reach():
    map = patched("at: 0303, set: {lines: [{route: road, points: [[0.05, -0.5], [0, 0], [0.433, 0.25]]}]}")
    assert list(map.hexsides) == ["0302/0303", "0303/0403"]
    assert lines(map, "0403") == [("road", [[-0.433, -0.25], [0, 0]])]


def test_making_a_class_divide_gives_banks():
    map = patched("at: 0101, set: {name: A}", head="legend: {routes: {road: {divides: true}}}")
    assert map.hexes["0303"]["banks"] == {"road": [["N", "NE", "SE", "S"], ["S", "SW", "NW", "N"]]}
    assert "banks" not in map.hexes["0302"]


def test_a_map_without_lines_gets_none():
    map = apply_errata(small_map(), changes("at: 0101/S, add: {routes: road}")).map
    assert "lines" not in map.hexes["0101"]


def test_in_step_can_be_turned_off():
    assert apply_errata(MAP, changes("at: 0303/N, remove: {routes: road}, in_step: false")).map.hexes == MAP.hexes
