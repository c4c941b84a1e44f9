"""Names, regions and chains in place of ids."""

import json

import pytest

from mapkit import UnknownPlaceError, ask, describe_place, find_path, find_reach, map_from_json, save_map
from support.maps import map_data, run, small_map

ROAD = {"routes": ["road"], "chains": ["highway"]}
RIVER = {"barriers": ["river"], "chains": ["rhine"]}
MAP = small_map(
    hexes={
        "0101": {"name": "Saint-Lô"},
        "0103": {"name": "Mill"},
        "0303": {"name": "Mill"},
        "0202": {"name": "Paris, Texas"},
        "0404": {"name": "0102"},
        "0605": {"regions": ["east"], "name": "east"},
        "0606": {"regions": ["east", "cape"]},
    },
    regions={"east": {"name": "The East"}, "cape": {}, "nowhere": {}},
    chains={"highway": {"name": "Route 1"}, "rhine": {}},
    hexsides=dict.fromkeys(["0102/0103", "0103/0203", "0203/0303", "0202/0303"], ROAD)
    | dict.fromkeys(["0401/0501", "0401/0502", "0402/0502", "0402/0503"], RIVER)
    | {"0101/0102": {"name": "Old Bridge"}},
    spaces={"box": {"name": "Reserve"}},
    links={"0606/box": {}},
    words={"facts": {"zoc": ""}},
    rules={"zone": {"when": {"fact": "zoc"}, "allow": False}},
)


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("Saint-Lô", ["0101"]),
        ("Saint-Lo\u0302", ["0101"]),
        ("saint lo", ["0101"]),
        ("0102", ["0102"]),
        ("old bridge", ["0101/0102"]),
        ("Saint-Lô/S", ["0101/0102"]),
        ("Saint-Lô..0103", ["0101", "0102", "0103"]),
        ("Saint-Lô+1", ["0101", "0102", "0201"]),
        ("The East", ["0605", "0606"]),
        ("region:east", ["0605", "0606"]),
        ("nowhere", []),
        ("Reserve", ["box"]),
        ("Route 1", ["0102/0103", "0103/0203", "0203/0303", "0202/0303"]),
    ],
)
def test_what_a_name_stands_for(text, places):
    assert MAP.places(text) == places


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Mill", "name of 2 places: 0103, 0303"),
        ("east", "0605, region:east"),
        ("The East", r"is 2 places \(0605, 0606\)"),
        ("nowhere", "no place of this map is marked"),
        ("Saint-Lu", "did you mean Saint-Lô"),
    ],
)
def test_what_is_not_one_place_says_why(text, message):
    for call in (MAP.place, MAP.record, MAP.neighbours, lambda text: ask(MAP, "move", text, "0102")):
        with pytest.raises(UnknownPlaceError, match=message):
            call(text)


def test_a_road_and_a_river_come_in_order_and_a_fork_starts_a_stretch():
    assert [stretch["hexes"] for stretch in MAP.chain("Route 1")] == [["0102", "0103", "0203", "0303", "0202"]]
    [river] = MAP.chain("rhine")
    assert river["hexsides"] == ["0401/0501", "0401/0502", "0402/0502", "0402/0503"]
    forked = MAP.to_json()
    forked["hexsides"]["0203/0204"] = ROAD
    stretches = [stretch["hexes"] for stretch in map_from_json(forked).chain("highway")]
    assert stretches == [["0102", "0103", "0203"], ["0202", "0303", "0203"], ["0204", "0203"]]
    ring = small_map(chains={"highway": {}}, hexsides=dict.fromkeys(["0101/0102", "0102/0201", "0101/0201"], ROAD))
    assert [stretch["hexes"] for stretch in ring.chain("highway")] == [["0101", "0102", "0201", "0101"]]


def test_routes_run_between_regions_and_chains():
    route = find_path(MAP, "highway", "The East")
    assert (route[0].at in MAP.chain("highway")[0]["hexes"], route[-1].at) == (True, "0605")
    assert len(route) - 1 == MAP.distance("highway", "The East")
    assert [arrival.at for arrival in find_reach(MAP, "The East", 0)] == ["0605", "0606"]
    assert find_path(MAP, "cape", "Reserve")[-1].at == "box"


def test_distance_is_the_length_of_the_shortest_walk_on_an_open_map():
    for arrival in find_reach(small_map(), "0203"):
        assert MAP.distance("0203", arrival.at) == arrival.counted
        assert (arrival.at in MAP.places("0203+2")) == (arrival.counted <= 2)


def test_a_comma_inside_an_id_or_a_name_does_not_split_a_fact():
    def barred(map, fact):
        return [at for at in map.hexes if not ask(map, "defend", at, facts=fact).allowed]

    assert barred(MAP, "zoc@0101, Paris, Texas,cape") == ["0101", "0202", "0606"]
    data = map_data(words=MAP.data["words"], rules=MAP.data["rules"], grid={"orientation": "flat"})
    data["hexes"] = {at: {"axial": [n, 0], "terrain": "clear"} for n, at in enumerate(["1", "2", "1,2", "3,4"])}
    assert barred(map_from_json(data), "zoc@1,2,3,4") == ["1,2", "3,4"]
    assert barred(map_from_json(data), "zoc@2,1") == ["1", "2"]


def test_the_commands_take_names(here):
    save_map(MAP, "m.json")
    assert "  0102 0103 0203 0303 0202\n" in run("show", "m.json", "Route 1").stdout
    assert json.loads(run("show", "m.json", "cape", "--format", "json").stdout)["places"] == ["0606"]
    assert describe_place(MAP, "Reserve")["kind"] == "space"
    assert run("distance", "m.json", "Saint-Lô", "0104").stdout == "3\n"
    assert run("distance", "m.json", "Saint-Lô", "Reserve").exit_code == 2
    assert run("ask", "m.json", "defend", "Route 1", "--fact", "zoc@0203").stdout.startswith("not allowed")
    assert run("path", "m.json", "Saint-Lô", "The East", "-o", "way.svg").exit_code == 0
    assert run("render", "m.json", "--highlight", "Route 1", "--highlight", "cape", "-o", "m.svg").exit_code == 0
