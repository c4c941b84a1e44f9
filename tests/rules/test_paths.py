"""The cheapest route and the reach of a unit."""

import random

import pytest

from mapkit import InputError, ask, find_path, find_reach
from mapkit.rules.banks import Banks
from support.maps import LEGEND, small_map

STEP = {"step": {"cost": 1}}
NO_WADING = {"wading": {"when": {"crosses": {"routes": "stream"}}, "allow": False}}
WADING = {"wading": {"when": {"crosses": {"routes": "stream"}}, "extra": {"wade": 10}}}
WORDS = {"extras": {"wade": "", "hill": ""}, "facts": {"fresh": {"first_step": True}, "dry": ""}}
STRAIGHT = [[0, -0.5], [0, 0.5]]


def streams(courses, rules, **options):
    hexes = {at: {"lines": [{"route": "stream", "points": p} for p in lines]} for at, lines in courses.items()}
    legend = LEGEND | {"routes": {"stream": {"divides": True}}}
    return small_map(hexes=hexes, legend=legend, words=WORDS, rules=rules, **options)


def down_column_3(*lines):
    return {f"03{row:02}": list(lines) for row in range(1, 7)}


def places(arrivals):
    return [arrival.at for arrival in arrivals]


def test_following_a_stream_is_no_way_over_it():
    map = streams(down_column_3(STRAIGHT), NO_WADING)
    # Asked one at a time, each of these steps could be on either bank.
    assert ask(map, "move", "0302", "0303", came_from="0202").allowed
    assert ask(map, "move", "0303", "0403", came_from="0302").allowed
    assert find_path(map, "0202", "0403") is None
    assert {at[:2] for at in places(find_reach(map, "0202"))} == {"01", "02", "03"}
    assert {at[:2] for at in places(find_reach(map, "0403"))} == {"03", "04", "05", "06"}


def test_a_stream_along_a_row_of_pointy_tops_is_the_same():
    map = streams({f"{c:02}03": [[[-0.5, 0], [0.5, 0]]] for c in range(1, 7)}, NO_WADING, orientation="pointy")
    assert {at[2:] for at in places(find_reach(map, "0101"))} == {"01", "02", "03"}


def test_a_crossing_is_paid_once_and_reported():
    route = find_path(streams(down_column_3(STRAIGHT), STEP | WADING), "0201", "0405")
    assert route[-1].cost == 10 + len(route) - 1 == 15
    assert [arrival.crosses for arrival in route if arrival.crosses] == [["stream"]]


def test_a_unit_can_walk_round_the_source():
    courses = down_column_3(STRAIGHT) | {"0301": [[[0, 0], [0, 0.5]]]}
    assert places(find_path(streams(courses, NO_WADING), "0202", "0402")) == ["0202", "0201", "0301", "0401", "0402"]


def test_the_strip_between_two_streams_is_a_bank_of_its_own():
    twin = down_column_3([[-0.15, -0.5], [-0.15, 0.5]], [[0.15, -0.5], [0.15, 0.5]])
    map = streams(twin, NO_WADING)
    assert find_path(map, "0202", "0402") is None
    southward = list(Banks(map).passages("0301", "0302", map.layout.direction("0301", "0302")))
    assert southward == [(bank, bank) for bank in Banks(map).every("0301")]
    assert len(southward) == 3


def test_a_stream_that_winds_round_corners_still_divides():
    north_east, south_east, south_west, north_west = (
        [x * 0.433, y * 0.25] for x, y in [(1, -1), (1, 1), (-1, 1), (-1, -1)]
    )
    courses = {
        "0301": [[[0, -0.5], [0, 0], south_east]],
        "0401": [[north_west, [-0.2, 0], south_west]],
        "0302": [[north_east, [0, 0], [0, 0.5]]],
    }
    map = streams(down_column_3(STRAIGHT) | courses, NO_WADING)
    assert {at for at in places(find_reach(map, "0101")) if at > "04"} == {"0401"}


def test_where_a_unit_came_from_sets_its_first_bank():
    map = streams(down_column_3(STRAIGHT), STEP | WADING)
    assert find_path(map, "0303", "0403")[-1].cost == 1
    assert find_path(map, "0303", "0403", came_from="0203")[-1].cost == 11


def test_costs_that_are_not_stated_count_hexes():
    last = find_path(small_map(), "0101", "0106")[-1]
    assert (last.cost, last.counted) == (None, 5)
    last = find_path(streams(down_column_3(STRAIGHT), WADING), "0202", "0402")[-1]
    assert (last.cost, last.counted) == (None, 12)


@pytest.mark.parametrize(("price", "points"), [({"cost": 1, "per": 3}, 1), ({"cost": 0.1}, 0.3)])
def test_fractions_add_up_exactly(price, points):
    arrivals = find_reach(small_map(1, 6, rules={"lane": price}), "0101", points)
    assert (places(arrivals), arrivals[-1].cost) == (["0101", "0102", "0103", "0104"], points)


def test_routes_use_links_and_spaces():
    ferry = {"ferry": {"priority": 1, "when": {"hexside": {"routes": "rail"}}, "cost": 2}}
    links = {"0101/depot": {}, "0606/depot": {"routes": ["rail"]}}
    route = find_path(small_map(spaces={"depot": {}}, links=links, rules=STEP | ferry), "0102", "0606")
    assert [(arrival.at, arrival.cost) for arrival in route] == [("0102", 0), ("0101", 1), ("depot", 2), ("0606", 4)]


def test_a_first_step_fact_does_not_last():
    def reach_with(fact):
        map = small_map(1, 4, words=WORDS, rules={"go": {"only": {"fact": fact}}})
        return places(find_reach(map, "0101", facts=[fact]))

    assert (reach_with("fresh"), reach_with("dry")) == (["0101", "0102"], ["0101", "0102", "0103", "0104"])


def test_a_stop_ends_a_move_but_not_a_journey():
    halt = {"halt": {"when": {"hexside": {"at": "0101/0102"}}, "stop": True}}
    lane, field = small_map(1, 4, rules=STEP | halt), small_map(2, 4, rules=STEP | halt)
    assert places(find_reach(lane, "0101", 9)) == ["0101", "0102"]
    assert len(find_reach(lane, "0101")) == 4
    assert [arrival.stop for arrival in find_path(lane, "0101", "0103")] == [False, True, False]
    costs = {arrival.at: arrival.cost for arrival in find_reach(field, "0101", 9)}
    assert (costs["0102"], costs["0103"]) == (1, 3)


@pytest.mark.parametrize("points", [-1, float("nan"), float("inf")])
def test_points_must_be_a_number_from_0_up(points):
    with pytest.raises(InputError, match="bad-points"):
        find_reach(small_map(), "0101", points)


@pytest.mark.parametrize("seed", range(5))
def test_reach_agrees_with_asking_step_by_step(seed):
    chance = random.Random(seed)
    hexes = {at: {"terrain": chance.choice(["clear", "clear", "rough", "sea"])} for at in small_map().hexes}
    rules = STEP | {
        "hill": {"when": {"to": {"terrain": "rough"}}, "extra": {"hill": 2.5}},
        "sea": {"when": {"to": {"terrain": "sea"}}, "allow": False},
    }
    map = small_map(hexes=hexes, words=WORDS, rules=rules)
    steps = [(a, b, ask(map, "move", a, b)) for a in map.hexes for b in map.neighbours(a).values()]
    best = {"0303": 0}
    for _ in map.hexes:
        for a, b, answer in steps:
            if a in best and answer.allowed:
                best[b] = min(best.get(b, 999), best[a] + answer.cost)
    assert {arrival.at: arrival.cost for arrival in find_reach(map, "0303")} == best
