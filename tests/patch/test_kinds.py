"""Each of the manual's 24 examples, applied to one map."""

import re
import textwrap
from pathlib import Path

import pytest

from mapkit import DataError, apply_errata, map_from_json
from support.maps import changes, errata, small_map

PAGE = (Path(__file__).parents[2] / "docs" / "errata-kinds.md").read_text(encoding="utf-8")
EXAMPLES = {int(number): text for number, text in re.findall(r"^## (\d+)\..*?```yaml\n(.*?)```", PAGE, re.M | re.S)}

PRINTED = small_map(
    8,
    8,
    legend={
        "terrain": {"clear": {}, "rough": {}},
        "features": {name: {} for name in ("camp", "port", "town", "city", "airbase")},
        "barriers": {name: {} for name in ("river", "tidal", "bluff", "slope", "ridge")},
        "routes": {name: {} for name in ("road", "rail", "ferry", "pass")},
    },
    regions={"syria": {"group": "country"}, "turkey": {"group": "country"}},
    chains={"river": {"name": "Rapahanock"}},
    links={"0108/0808": {"routes": ["rail"]}},
    hexes={
        **{name: {"terrain": "rough"} for name in ("0203", "0204", "0603")},
        **{name: {"elevation": 4} for name in ("0607", "0608")},
        **{name: {"elevation": 1} for name in ("0102", "0206")},
        "0106": {"features": ["camp"]},
        "0303": {"name": "Durban", "features": ["port", "town"], "properties": {"port": {"size": 2}, "own": 1}},
        "0701": {"regions": ["syria"]},
        "0702": {"regions": ["syria"], "features": ["airbase"], "properties": {"airbase": {"rating": 1, "side": "n"}}},
        "0801": {"name": "Upolu"},
        "0802": {"name": "Savaii"},
    },
    hexsides={
        "0504/0505": {"barriers": ["river"], "chains": ["river"]},
        "0306/0307": {"routes": ["rail"]},
        "0307/0308": {"routes": ["rail"]},
        "0705/0706": {"routes": ["road"], "barriers": ["ridge"]},
        "0706/0707": {"routes": ["road"]},
    },
)


def example(number):
    text = EXAMPLES[number]
    return errata("items:\n  - id: item\n    changes:\n" + textwrap.indent(text, " " * 6) if text[0] == "-" else text)


def kind(number, printed=PRINTED):
    map = apply_errata(printed, example(number)).map
    assert map_from_json(map.to_json()) == map
    return map


def having(map, field, name):
    return sorted(
        place for place, record in (*map.hexes.items(), *map.hexsides.items()) if name in record.get(field, ())
    )


def test_the_manual_has_all_kinds():
    assert sorted(EXAMPLES) == list(range(1, 25))


def test_1_terrain():
    assert having(kind(1), "terrain", "rough") == ["0603"]


def test_2_elevation_with_the_list_checked():
    assert [kind(2).hexes[name]["elevation"] for name in ("0607", "0608")] == [2, 2]
    with pytest.raises(DataError, match="also has 0101"):
        kind(2, apply_errata(PRINTED, changes("at: 0101, set: {elevation: 4}", id="other")).map)


def test_3_symbols():
    assert having(kind(3), "features", "camp") == ["0105"]


def test_4_move_by_name():
    hexes = kind(4).hexes
    assert hexes["0403"].items() >= {"name": "Durban", "features": ["port", "town"]}.items()
    assert hexes["0403"]["properties"] == {"port": {"size": 2}}
    assert hexes["0303"].keys() == {"axial", "center", "terrain", "properties"}


def test_5_values_merge():
    assert kind(5).hexes["0702"]["properties"] == {"airbase": {"rating": 10, "side": "n"}, "owner": "allied"}


def test_6_names():
    map = kind(6)
    assert [map.hexes[name]["name"] for name in ("0101", "0801", "0802")] == ["Stone Bridge", "Savaii", "Upolu"]
    assert map.data["chains"] == {"river": {"name": "Rappahannock"}}


def test_7_hexside_by_pair_or_direction():
    hexsides = kind(7).hexsides
    assert hexsides["0102/0103"] == {"barriers": ["bluff"], "faces": {"bluff": "0103"}}
    assert hexsides["0205/0206"] == {"barriers": ["bluff"], "faces": {"bluff": "0205"}}


def test_8_removal_fails_if_absent():
    assert having(kind(8), "barriers", "river") == []
    with pytest.raises(DataError, match="0504/0505 has barriers none, not river"):
        kind(8, small_map())


def test_9_retype():
    assert kind(9).hexsides["0504/0505"]["barriers"] == ["tidal"]


def test_10_crossing_and_barrier_on_one_side():
    assert kind(10).hexsides["0504/0505"] == {"barriers": ["river"], "routes": ["ferry"], "chains": ["river"]}


def test_11_reroute():
    assert having(kind(11), "routes", "rail") == ["0206/0207", "0206/0306", "0207/0308"]


def test_12_off_the_edge():
    assert having(kind(12), "routes", "rail")[:2] == ["0301/0302", "0301/N"]


def test_13_links():
    assert kind(13).data["links"] == {"0101/narvik": {"routes": ["rail"]}}


def test_14_exclusive_regions():
    assert (having(kind(14), "regions", "turkey"), having(kind(14), "regions", "syria")) == (["0701", "0702"], [])


def test_15_region_properties():
    assert kind(15).regions["syria"] == {
        "group": "country",
        "properties": {"capital": "0702", "status": "minor-country"},
    }


def test_16_playable_area():
    map = kind(16)
    assert set(map.hexes) ^ set(PRINTED.hexes) == {"0101", "0102", "0103", "0104", "half-1"}
    assert map.neighbours("half-1") == {"S": "0801", "SW": "0701"}


def test_17_whole_class():
    map = kind(17)
    assert map.hexes["0303"]["features"] == ["city", "port"]
    assert "town" not in map.legend["features"]
    assert list(map.data["notes"]) == ["towns-and-victory"]


def test_18_derived_hexsides():
    map = kind(18)
    assert map.hexsides["0606/0607"] == {"barriers": ["slope"], "faces": {"slope": "0606"}}
    assert "0607/0608" not in map.hexsides
    assert having(map, "routes", "pass") == ["0705/0706"]
    assert having(map, "barriers", "ridge") == ["0302/0303", "0303/0402", "0705/0706"]


def test_19_words():
    patched = apply_errata(PRINTED, example(19))
    assert having(patched.map, "terrain", "rough") == ["0603"]
    assert [(finding.severity, finding.code) for finding in patched.findings] == [("warning", "unresolved")]


def test_20_assertion():
    assert kind(20).hexsides == PRINTED.hexsides
    with pytest.raises(DataError, match="conflict"):
        apply_errata(kind(20), changes("at: 0504/0505, remove: {barriers: river}", id="later"))


def test_21_north():
    assert kind(21).data["grid"]["north"] == 90


def test_22_variant():
    assert kind(22).regions == PRINTED.regions
    chosen = apply_errata(PRINTED, example(22).using(variants=["late-entry"])).map
    assert chosen.regions["syria"]["properties"] == {"status": "neutral"}


def test_23_revised():
    first = errata(
        """
        items:
          - {id: ferry, changes: [{at: 0504/0505, add: {routes: ferry}}, {at: 0604/0605, remove: {routes: ferry}}]}
          - {id: stays, changes: [{at: 0101, set: {terrain: rough}}]}
        """,
        id="first-sheet",
    )
    map = kind(23, apply_errata(PRINTED, first).map)
    assert having(map, "routes", "ferry") == ["0604/0605"]
    assert map.hexes["0101"]["terrain"] == "rough"


def test_24_line_by_its_ends():
    map = kind(24)
    line = having(map, "chains", "start-line")
    assert len(line) == 5
    assert not any(end in hexside for hexside in line for end in ("0102", "0502"))
    assert sorted(len(map.layout.adjoining(hexside).intersection(line)) for hexside in line) == [1, 1, 2, 2, 2]
