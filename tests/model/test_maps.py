import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mapkit import DataError, load_map, map_from_json, save_map, validate_files
from support.maps import map_data, small_map

N, NE, SE, S, SW, NW = [0, -0.5], [0.433, -0.25], [0.433, 0.25], [0, 0.5], [-0.433, 0.25], [-0.433, -0.25]
MIDDLE = [0, 0]
SMALLEST = {
    "format": "mapkit-map",
    "version": 1,
    "id": "dot",
    "grid": {"orientation": "pointy"},
    "legend": {"terrain": {"clear": {}}},
    "hexes": {"A1": {"axial": [0, 0], "terrain": "clear"}},
}


def derived(road, rail=()):
    lines = [{"route": name, "points": p} for name, found in (("road", road), ("rail", rail)) for p in found]
    legend = {"terrain": {"clear": {}}, "routes": {"road": {"divides": True}, "rail": {}}}
    return small_map(1, 1, legend=legend, hexes={"0101": {"lines": lines}}).hexes["0101"]


@pytest.mark.parametrize(
    ("lines", "banks"),
    [
        ([[N, [0.1, 0], S]], ["N NE SE S", "S SW NW N"]),
        ([[S, [0, -0.485]]], ["N NE SE S", "S SW NW N"]),
        ([[N, MIDDLE], [MIDDLE, S]], ["N NE SE S", "S SW NW N"]),
        ([[N, MIDDLE, NE]], ["N NE", "NE SE S SW NW N"]),
        ([[N, MIDDLE, SE], [SW, MIDDLE]], ["N NE SE", "SE S SW", "SW NW N"]),
        ([[N, NE], [S, SW]], ["N NE", "NE SE S SW NW N", "S SW"]),
        ([[N, S], [SE, [0.2, 0.1]]], ["N NE SE S", "S SW NW N"]),
        ([[[-0.289, -0.5], [0.289, 0.5]]], ["N NE SE", "S SW NW"]),
        ([[[-0.1, -0.5], MIDDLE, [0.1, -0.5]]], ["N", "N NE SE S SW NW N"]),
        ([[N, [0, 0.45]]], []),
    ],
)
def test_banks(lines, banks):
    assert [" ".join(piece) for piece in derived(lines).get("banks", {}).get("road", ())] == banks


@pytest.mark.parametrize(
    ("rail", "crosses"),
    [
        ([[NW, SE]], True),
        ([[NW, MIDDLE], [MIDDLE, SE]], True),
        ([[NW, [0, -0.2], [0, 0.2], SE]], True),
        ([[NW, [0.2, 0], SW]], True),
        ([[NW, [0.2, 0]]], True),
        ([[NW, MIDDLE]], False),
        ([[NW, MIDDLE, SW]], False),
        ([[NW, [0, -0.2], [0, 0.2], SW]], False),
        ([[NW, MIDDLE, S]], False),
        ([[N, S]], False),
        ([[[0.05, -0.5], [0.05, 0.5]]], False),
    ],
)
def test_to_cross_is_to_reach_the_far_side(rail, crosses):
    assert derived([[N, S]], rail).get("crossings") == ([["rail", "road"]] if crosses else None)


def test_the_smallest_map_gains_nothing():
    assert map_from_json(SMALLEST).to_json() == SMALLEST


def test_a_written_map_has_one_place_a_line_and_nothing_empty(tmp_path):
    map = small_map(
        1, 2, hexes={"0101": {"name": "Łódź", "features": []}}, hexsides={"0102/N": {"routes": ["road", "rail"]}}
    )
    save_map(map, tmp_path / "m.json")
    assert (tmp_path / "m.json").read_bytes().decode().split("\n")[-9:] == [
        '  "hexes": {',
        '    "0101": {"axial": [1, 0], "center": [52.0, 30.0], "terrain": "clear", "name": "Łódź"},',
        '    "0102": {"axial": [1, 1], "center": [52.0, 90.0], "terrain": "clear"}',
        "  },",
        '  "hexsides": {',
        '    "0101/0102": {"routes": ["rail", "road"]}',
        "  }",
        "}",
        "",
    ]


def shuffled(value, chance):
    if not isinstance(value, dict):
        return value
    return {key: shuffled(value[key], chance) for key in chance.sample(list(value), len(value))}


free = st.recursive(
    st.none() | st.text(st.characters(codec="utf-8"), max_size=4) | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["field", "properties", "a"]), inner),
)


@given(free, st.integers())
def test_load_and_save_is_the_identity_whatever_the_order(value, seed):
    own = {"x-own": value, "properties": {"free": value}}
    data = map_data(2, 2, hexes={"0101": own}, hexsides={"0101/N": own}, regions={"r": own}, **own)
    data["legend"]["terrain"]["clear"] = own
    text = map_from_json(data).to_text()
    assert json.loads(text) == data
    assert map_from_json(shuffled(json.loads(text), random.Random(seed))).to_text() == text


def test_a_newer_version_says_so(tmp_path):
    (tmp_path / "m.json").write_text(json.dumps(SMALLEST | {"version": 3, "future": 1}))
    with pytest.raises(DataError, match="version 3 is newer") as caught:
        load_map(tmp_path / "m.json")
    assert len(caught.value.findings) == 1


def test_too_many_hexes_are_refused(monkeypatch):
    monkeypatch.setattr("mapkit.model.map_checks.MAX_HEXES", 35)
    with pytest.raises(DataError, match="over the limit"):
        small_map(6, 6)


def test_whole_numbers_written_with_a_point_are_whole_numbers():
    data = json.loads(small_map().to_text(), parse_int=float)
    assert map_from_json(data).to_text() == small_map().to_text()


def test_a_map_too_large_to_read_back_is_not_written(monkeypatch, tmp_path):
    monkeypatch.setattr("mapkit.model.map.MAX_MAP_BYTES", 1000)
    with pytest.raises(DataError, match="could not be read back"):
        save_map(small_map(), tmp_path / "m.json")
    assert not (tmp_path / "m.json").exists()


@pytest.mark.parametrize(("at", "left"), [("03-04", ["04-03"]), ("4-3", ["03-04"]), ([], [])])
def test_silencing_a_dashed_id_leaves_its_mirror(at, left, tmp_path):
    port = {"terrain": "clear", "features": ["port"]}
    hexes = {"03-04": port | {"axial": [3, 4]}, "04-03": port | {"axial": [4, 3]}}
    silence = {"code": "no-water", "reason": "a dry dock"} | ({"at": at} if at else {})
    data = map_data(grid={"orientation": "flat"}, silence=[silence]) | {"hexes": hexes}
    save_map(map_from_json(data), tmp_path / "m.json")
    assert [finding.at for finding in validate_files(tmp_path / "m.json") if finding.code == "no-water"] == left


@pytest.mark.parametrize("number", [2**63, -(10**30)])
def test_an_integer_beyond_64_bits_is_kept_or_refused_like_any_other(number):
    data = map_data()
    data["hexes"]["0101"]["properties"] = {"serial": number}
    assert json.loads(map_from_json(data).to_text())["hexes"]["0101"]["properties"] == {"serial": number}
    data["hexes"]["0101"]["axial"] = [number, 0]
    with pytest.raises(DataError) as caught:
        map_from_json(data)
    assert [finding.code for finding in caught.value.findings] == ["schema"]
