"""The errata and our terrain charts together, on the built stand-ins."""

from functools import cache
from itertools import pairwise
from pathlib import Path

import pytest

from mapkit.model.conditions import meets
from mapkit.model.map_files import load_map
from mapkit.rules.answers import ask
from mapkit.rules.routes import find_path, find_reach

MAPS = Path(__file__).parents[2] / "maps"


@cache
def built(game, stage=""):
    return load_map(MAPS / game / f"{game}{stage}.map.json")


def steps_over(map, condition):
    pairs = [map.layout.hexes_of(hexside) for hexside in map.hexsides if meets(map, hexside, condition)]
    steps = [pair for pair in pairs if len(pair) == 2]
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
    for a, b in steps_over(
        burma, {"barriers": "major-river", "routes": "road", "not": {"of": {"features": "minor-river"}}}
    ):
        assert (ask(burma, "move", a, b).cost, ask(burma, "move", a, b, facts=["friendly"]).cost) == (2.5, 0.5)
    for a, b in steps_over(burma, {"routes": "sea-lane", "barriers": []}):
        assert ask(burma, "move", a, b, unit="japanese-base").cost == 1 / 3


def test_a_tank_keeps_to_the_coastal_road_at_the_cost_of_clear_terrain():
    boston = built("boston")
    for a, b in steps_over(boston, {"routes": "coastal-road", "between": [{"terrain": "water"}] * 2}):
        assert ask(boston, "move", a, b, unit="tank").cost == 1
        assert not ask(boston, "move", a, b, unit="tank", facts=["destroyed"]).allowed
        assert [ask(boston, "move", a, b, unit="ogre", facts=facts).cost for facts in ([], ["on-road"])] == [2, 1]
    assert not any(
        meets(boston, arrival.at, {"terrain": "water", "not": {"side": {"not": {"routes": []}}}})
        for arrival in find_reach(boston, "0101", unit="tank")
    )
