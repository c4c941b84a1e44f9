from itertools import pairwise

import pytest

from mapkit import DataError, build_maps, map_status, save_map, validate_files
from support.maps import run, small_map
from support.scans import write_recipe

BARE = small_map(10, 10)
# Down the map between columns 5 and 6, in order.
WALL = [side for row in range(1, 11) for way in ("NE", "SE") if "/06" in (side := BARE.place(f"05{row:02}/{way}"))]
COLUMN = [f"03{row:02}" for row in range(1, 11)]


def route(hexes):
    return [BARE.place(f"{a}/{b}") for a, b in pairwise(hexes)]


def holding(river=(), lake=(), road=(), **parts):
    hexsides = {}
    for layer, name, places in (("barriers", "river", river), ("barriers", "lake", lake), ("routes", "road", road)):
        for place in places:
            hexsides.setdefault(place, {}).setdefault(layer, []).append(name)
    return small_map(10, 10, hexsides=hexsides, **parts)


def warnings(map):
    save_map(map, "test.map.json")
    return [(finding.code, finding.at) for finding in validate_files("test.map.json")]


def recipe(here, map, **parts):
    save_map(map, "base.json")
    return write_recipe(here, {"id": "test", "base": "base.json", **parts})


def found(here, code, map, *annotations):
    (built,) = build_maps(recipe(here, map, annotations=list(annotations)))
    return [finding for finding in built.findings if finding.code == code]


@pytest.fixture(autouse=True)
def in_a_folder(here):
    pass


def test_whole_lines_have_no_warning():
    assert warnings(holding(river=WALL, road=["0301/N", *route(COLUMN), "0310/S"])) == []


@pytest.mark.parametrize("length", [1, 2, 3])
def test_a_short_gap_in_a_barrier(length):
    [(code, at)] = warnings(holding(river=WALL[:7] + WALL[7 + length :]))
    assert (code, at in WALL[7 : 7 + length]) == ("barrier-gap", True)


def test_a_long_break_and_a_class_that_is_not_continuous_are_meant():
    assert warnings(holding(river=WALL[:6] + WALL[12:])) == []
    legend = {"terrain": {"clear": {}}, "barriers": {"river": {"continuous": False}}}
    assert warnings(holding(river=WALL[:7] + WALL[8:], legend=legend)) == []


def test_a_river_that_vanishes_under_another_line():
    assert [code for code, _ in warnings(holding(river=WALL[:6] + WALL[12:], lake=WALL[6:12]))] == ["line-hidden"]


def test_a_line_with_no_exit():
    road = ["0301/N", *route(COLUMN)]
    assert warnings(holding(road=road)) == [("no-exit", "0310/S")]
    assert warnings(holding(road=road, hexes={"0310": {"features": ["city"]}})) == []
    assert warnings(holding(river=WALL[:-1])) == [("no-exit", WALL[-1])]


def test_a_map_that_records_no_exits_lacks_none():
    road = route(COLUMN) + route([f"07{row:02}" for row in range(1, 11)])
    assert warnings(holding(road=road)) == []


FLOOD = {"flood": {"from": "0101", "stop": {"barriers": "river"}}, "add": {"regions": "west"}}


@pytest.mark.parametrize("gap", [WALL[7:10], WALL[:2], WALL[4:5] + WALL[12:14]])
def test_a_flood_that_leaks(here, gap):
    [leak] = found(here, "flood-leak", holding(river=[side for side in WALL if side not in gap]), FLOOD)
    assert "takes 100 hexes where it would take 50" in leak.message
    assert all(side in leak.message for side in gap)


def test_a_flood_that_holds_or_passes_a_spur(here):
    assert found(here, "flood-leak", holding(river=WALL), FLOOD) == []
    assert found(here, "flood-leak", holding(river=WALL[:8]), FLOOD) == []


def test_a_way_that_goes_far_round(here):
    bypass = ["0301", "0401", "0502", "0602", "0703", "0704", "0705", "0706", "0707", "0607", "0508", "0408", "0309"]
    change = {"path": ["0302", "0308"], "following": {"routes": "road"}, "add": {"chains": "highway"}}
    whole = route(COLUMN) + route(bypass)
    assert found(here, "long-way-round", holding(road=whole), change) == []
    broken = holding(road=[side for side in whole if side != "0305/0306"])
    assert [finding.at for finding in found(here, "long-way-round", broken, change)] == ["0305/0306"]


def test_no_way_at_all_names_the_gap(here):
    change = {"along": [WALL[0], WALL[-1]], "following": {"barriers": "river"}, "add": {"chains": "long"}}
    with pytest.raises(DataError, match=f"a gap at {WALL[7]}"):
        found(here, "no-match", holding(river=WALL[:7] + WALL[8:]), change)


EXPECTED = [
    {"joined": ["0301", "0310"], "by": {"routes": "road"}},
    {"apart": ["0101", "1010"], "by": {"barriers": "river"}},
    {"count": {"regions": "west"}, "about": 47, "why": "The rules say so."},
    {"count": {"barriers": "river"}, "at_least": 19, "at_most": 19},
]


def test_expectations_that_hold_leave_no_trace(here):
    path = recipe(here, holding(river=WALL, road=route(COLUMN)), annotations=[FLOOD], expect=EXPECTED)
    data = build_maps(path)[0].corrected.to_json()
    assert (data["version"], "expect" in data) == (1, False)


@pytest.mark.parametrize("ends", [["0101", "0103"], ["0103", "0101"]])
def test_the_order_of_the_ends_does_not_matter_and_links_join(here, ends):
    def codes(**stated):
        return [finding.code for finding in validate_files(recipe(here, map, expect=[stated]))]

    ferry = {"routes": ["rail"]}
    map = small_map(
        hexes={"0101": {"terrain": "rough"}, "0102": {"terrain": "sea"}},
        spaces={"port": {}},
        links={"0101/port": ferry, "0103/port": ferry},
    )
    assert codes(joined=ends, by={"terrain": "sea"}) == codes(joined=ends, by={"routes": "rail"}) == []
    assert codes(apart=ends, by={"terrain": "rough"}) == ["failed-expectation"]
    assert codes(joined=ends, by={"routes": "road"}) == ["failed-expectation"]
    assert codes(count={"terrain": "swamp"}, about=1) == ["failed-expectation"]


def test_each_expectation_that_fails_stops_the_build(here):
    map = holding(river=WALL[1:], road=route(COLUMN[:5]) + route(COLUMN[5:]))
    recipe(here, map, annotations=[FLOOD], expect=EXPECTED)
    for command in ("build", "validate", "status"):
        result = run(command, "recipe.yaml")
        assert (result.exit_code, result.output.count("[failed-expectation]")) == (1, 4)
    assert "a gap at 0305/0306" in result.output
    assert "has 100 such places, and should have about 47 (The rules say so.)" in result.output
    assert not (here / "test.map.json").exists()


@pytest.mark.parametrize(
    ("stated", "code"),
    [
        ({"joined": ["0101", "9999"], "by": {"routes": "road"}}, "unknown-hex"),
        ({"joined": ["0101", "0102"], "by": {"routes": "raod"}}, "unknown-class"),
        ({"joined": ["0101", "0102"]}, "bad-recipe"),
        ({"count": {"terrain": "clear"}, "about": 5, "by": {"routes": "road"}}, "bad-recipe"),
    ],
)
def test_a_mistyped_expectation_is_not_taken_for_a_failed_one(here, stated, code):
    assert [finding.code for finding in validate_files(recipe(here, BARE, expect=[stated]))] == [code]


def test_status_describes_the_map(here):
    towns = {"0101": {"features": ["city"], "name": "Alpha"}, "0102": {"features": ["city"]}}
    map = holding(WALL, road=["0301/N", *route(COLUMN[:3]), *route(COLUMN[6:8])], hexes=towns | {"0808": towns["0102"]})
    assert map_status(recipe(here, map, annotations=[FLOOD])).description == {
        "barriers": {"river": {"pieces": [19], "loose_ends": [], "exits": [WALL[0], WALL[-1]]}},
        "routes": {"road": {"pieces": [3, 1], "loose_ends": ["0303", "0307", "0308"], "exits": ["0301/N"]}},
        "regions": {"west": 50},
        "unnamed": {"city": ["0808"]},
    }
