"""The errata and our terrain charts together, on the built stand-ins."""

from functools import cache
from itertools import pairwise
from pathlib import Path

import pytest

from mapkit import ask, find_path, find_reach, load_map

MAPS = Path(__file__).parents[2] / "maps"


@cache
def built(game, stage=""):
    return load_map(MAPS / game / f"{game}{stage}.map.json")


def steps_over(map, route, test):
    """The pairs of hexes that a route joins, where the test passes on the records of the hexside and both hexes."""
    pairs = [hexside.split("/") for hexside, record in map.hexsides.items() if route in record.get("routes", ())]
    steps = [(a, b) for a, b in pairs if b in map.hexes and test(map.record(f"{a}/{b}"), map.record(a), map.record(b))]
    assert steps
    return steps


def test_the_walk_from_ramree_to_the_mainland_is_gone():
    assert len(find_path(built("burma", ".printed"), "3630", "3629")) == 2
    assert find_path(built("burma"), "3630", "3629") is None
    assert len(find_path(built("burma"), "3630", "3629", by="amphibious")) == 2
    by_sea = [arrival.at for arrival in find_path(built("burma"), "3630", "3629", unit="japanese-base")]
    assert len(by_sea) > 2
    assert {"3629", "3630"} not in map(set, pairwise(by_sea))


@pytest.mark.parametrize(("game", "start", "unit"), [("burma", "3629", None), ("boston", "0101", "ogre")])
def test_the_charts_leave_no_name_missing_and_no_cost_unstated(game, start, unit):
    findings = []
    arrivals = find_reach(built(game), start, unit=unit, findings=findings)
    assert findings == []
    assert len(arrivals) > len(built(game).hexes) / 2
    assert None not in [arrival.cost for arrival in arrivals]


def test_the_errata_cancel_the_charts_extras():
    burma = built("burma")

    def is_only_major_river(side, *hexes):
        return "major-river" in side.get("barriers", ()) and all(
            "minor-river" not in h.get("features", ()) for h in hexes
        )

    for a, b in steps_over(burma, "road", is_only_major_river):
        assert (ask(burma, "move", a, b).cost, ask(burma, "move", a, b, facts=["friendly"]).cost) == (2.5, 0.5)
    for a, b in steps_over(burma, "sea-lane", lambda side, *_: "barriers" not in side):
        assert ask(burma, "move", a, b, unit="japanese-base").cost == 1 / 3


def test_a_tank_keeps_to_the_coastal_road_at_the_cost_of_clear_terrain():
    boston = built("boston")
    for a, b in steps_over(boston, "coastal-road", lambda _, a, b: a["terrain"] == b["terrain"] == "water"):
        assert ask(boston, "move", a, b, unit="tank").cost == 1
        assert not ask(boston, "move", a, b, unit="tank", facts=["destroyed"]).allowed
        assert [ask(boston, "move", a, b, unit="ogre", facts=facts).cost for facts in ([], ["on-road"])] == [2, 1]
    for arrival in find_reach(boston, "0101", unit="tank"):
        if boston.record(arrival.at)["terrain"] == "water":
            assert any(
                "routes" in boston.record(f"{arrival.at}/{other}") for other in boston.neighbours(arrival.at).values()
            )
