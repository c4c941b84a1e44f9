"""The two errata files on other people's maps: turned, renamed, or lacking what only rules mention."""

import json
import math
from pathlib import Path

import pytest

from mapkit import DataError, apply_errata, ask, load_errata, map_from_json
from support.maps import errata, map_data

ROOT = Path(__file__).parents[2]
BURMA, BOSTON = (load_errata(ROOT / "errata" / f"{game}.yaml") for game in ("burma", "boston"))
LISTED = {"4826/4926", "4926/4927", "5023/5024", "4820/4920", "4920/4921", "4921/5020", "5120/5121", "1113/1213"}
TURNS = [(orientation, turns) for orientation in ("flat", "pointy") for turns in (0, 1, 3)]


def turned(data, orientation, turns):
    """The same print, scanned some sixths of a turn clockwise; pointy tops are a twelfth back from flat ones."""
    angle = math.radians(60 * turns - 30 * (orientation == "pointy"))
    for record in data["hexes"].values():
        record.pop("center", None)
        for _ in range(turns):
            q, r = record["axial"]
            record["axial"] = [-r, q + r]
        for line in record.get("lines", ()):
            points = (complex(*point) * complex(math.cos(angle), math.sin(angle)) for point in line["points"])
            line["points"] = [[point.real, point.imag] for point in points]
    return data | {"grid": {"orientation": orientation}}


def burma(stagger="even", port_at="3629", lake="lake"):
    """Only the names that the changes need, and a sea."""
    island = {"regions": ["ramree-island", "islands"], "terrain": "paddy"}
    data = map_data(51, 31, stagger=stagger, hexes={"3629": island, "3630": island, "3631": {"terrain": "sea"}})
    if port_at:
        data["hexes"][port_at]["features"] = ["port"]
    terrain = {"clear": {}, "paddy": {}, "sea": {}}
    return data | {
        "id": "burma",
        "legend": {"terrain": terrain, "features": {"port": {}}, "barriers": {lake: {}}, "routes": {"road": {}}},
        "regions": {"ramree-island": {}, "islands": {}},
        "hexsides": {"2020/2021": {"barriers": [lake]}, "2022/2023": {"routes": ["road"]}},
    }


def boston(water="water", yellow="yellow-line"):
    """A yellow line and a stream that both run from north-west to south-east."""

    def diagonal(route):
        return {"lines": [{"route": route, "points": [[-0.433, -0.25], [0.433, 0.25]]}]}

    wet = {hex_id: {"terrain": water} for hex_id in ("0201", "0202", "0203", "0102", "0303")}
    wet["0202"] |= diagonal(yellow)
    return map_data(5, 5, hexes=wet | {"0404": diagonal("stream")}) | {
        "id": "boston",
        "legend": {"terrain": {"clear": {}, water: {}}, "routes": {yellow: {}, "stream": {}}},
        "hexsides": {"0102/0202": {"routes": [yellow]}, "0202/0303": {"routes": [yellow]}},
    }


def having(map, field, name):
    return {place for place, record in (map.hexes | map.hexsides).items() if name in record.get(field, ())}


@pytest.mark.parametrize(("orientation", "turns"), TURNS)
def test_burma_is_corrected_whichever_way_it_is_turned(orientation, turns):
    map = apply_errata(map_from_json(turned(burma(), orientation, turns)), BURMA).map
    assert having(map, "barriers", "prohibited") == LISTED | {"3629/3630", "2020/2021"}
    assert having(map, "barriers", "lake") == {"2020/2021"}
    assert having(map, "regions", "ramree-island") == having(map, "regions", "islands") == {"3630"}
    assert map.hexes["3629"]["terrain"] == "paddy"
    assert not ask(map, "move", "3630", "3629", unit="japanese-base").allowed


@pytest.mark.parametrize("port_at", ["3629", "3630", None])
def test_the_port_ends_in_3630_wherever_it_was_printed(port_at):
    map = apply_errata(map_from_json(burma(port_at=port_at)), BURMA).map
    assert having(map, "features", "port") == {"3630"}


def test_a_port_at_the_far_end_of_the_island_goes_and_one_on_the_mainland_stays():
    data = burma(port_at="3731")
    data["hexes"]["3529"]["features"] = data["hexes"]["3831"]["features"] = ["port"]
    for hex_id in ("3731", "3831"):
        data["hexes"][hex_id]["regions"] = ["islands", "ramree-island"]
    assert having(apply_errata(map_from_json(data), BURMA).map, "features", "port") == {"3529", "3630"}


def test_regions_that_are_left_empty_are_a_warning_that_can_be_silenced():
    data = burma(port_at="3631")
    for record in data["hexes"].values():
        record.pop("regions", None)

    def warnings(data):
        patched, findings = apply_errata(map_from_json(data), BURMA), []
        assert having(patched.map, "features", "port") == {"3630"}
        ask(patched.map, "defend", "3630", findings=findings)
        return [f.message for f in (*patched.findings, *findings) if "islands has no hexes" in f.message]

    assert ["island-landing" in message for message in warnings(data)] == [True, True]
    assert warnings(data | {"silence": [{"code": "idle-rule", "reason": "No islands."}]}) == []


def test_a_burma_with_the_other_columns_low_is_refused():
    with pytest.raises(DataError, match=r"4921 and 5020 are not neighbours.*wrong column parity"):
        apply_errata(map_from_json(burma(stagger="odd")), BURMA)


def test_names_that_only_rules_mention_may_be_missing():
    patched, findings = apply_errata(map_from_json(burma()), BURMA), []
    assert any(f.code == "idle-rule" and "sea-lane" in f.message for f in patched.findings)
    assert ask(patched.map, "move", "3630", "3631", unit="japanese-base", findings=findings).cost == 1
    assert [f.code for f in findings] == ["idle-rule"]
    assert "the route sea-lane" in findings[0].message
    assert ask(patched.map, "move", "2022", "2023").values == {"terrain-cost": 0}


def test_a_name_that_a_change_needs_can_be_mapped():
    printed = map_from_json(burma(lake="pond"))
    with pytest.raises(DataError, match="lake"):
        apply_errata(printed, BURMA)
    assert not ask(apply_errata(printed, BURMA.using(names={"lake": "pond"})).map, "zoc", "2020", "2021").allowed


@pytest.mark.parametrize(("orientation", "turns"), TURNS)
def test_boston_is_corrected_whichever_way_it_is_turned(orientation, turns):
    map = apply_errata(map_from_json(turned(boston(), orientation, turns)), BOSTON).map
    assert "yellow-line" not in json.dumps([dict(map.hexes), dict(map.hexsides)])
    assert having(map, "routes", "coastal-road") == {"0102/0202", "0202/0303"}
    assert (having(map, "banks", "coastal-road"), having(map, "banks", "stream")) == ({"0202"}, {"0404"})
    assert ask(map, "move", "0404", "0405", came_from="0403", facts="stops-at-streams").values["stream-cost"] == 1
    assert ask(map, "move", "0404", "0504", came_from="0403", facts="stops-at-streams").values["stream-cost"] == 0
    assert ask(map, "move", "0202", "0203", came_from="0201", unit="ogre").values == {"coastal-road-cost": 1}


def test_rules_follow_mapped_names():
    renamed = BOSTON.using(names={"water": "harbour", "yellow-line": "causeway", "coastal-road": "dike"})
    map = apply_errata(map_from_json(boston("harbour", "causeway")), renamed).map
    assert "coastal-road" not in map.legend["routes"]
    assert ask(map, "move", "0201", "0202", unit="ogre", facts=["on-road"]).cost == 1
    assert ask(map, "move", "0202", "0203", came_from="0201", unit="ogre").values == {"coastal-road-cost": 1}


@pytest.mark.parametrize(("stopped", "free"), [("gev", "ogre"), ("ogre", "gev")])
def test_the_chart_says_which_units_a_stream_in_a_hex_stops(stopped, free):
    chart = f"""
        items:
          - id: chart
            rules:
              step: {{cost: 1}}
              halt: {{when: {{unit: {stopped}, hexside: {{barriers: stream}}}}, stop: true}}
        """
    data = boston()
    data["legend"]["barriers"] = {"stream": {}}
    map = apply_errata(map_from_json(data), BOSTON, errata(chart, map="boston")).map

    def step(unit, came_from):
        answer = ask(map, "move", "0404", "0405", unit=unit, came_from=came_from)
        return answer.cost, answer.values.get("stop")

    assert [step(stopped, came_from) for came_from in ("0403", "0305", None)] == [
        (2, "before"),
        (1, None),
        (None, None),
    ]
    assert [step(free, came_from) for came_from in ("0403", "0305", None)] == [(1, None)] * 3
