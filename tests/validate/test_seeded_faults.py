"""Valid maps, damaged in each way that a code describes."""

import json
import random
import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mapkit import MapkitError, apply_errata, map_from_json, validate_files
from support.maps import changes, small_map


def sound_map(seed):
    """A map with a coast, a port, a river and a road that a railway crosses, and an empty hex to damage."""
    chance = random.Random(seed)
    orientation, stagger = chance.choice(["flat", "pointy"]), chance.choice(["odd", "even"])
    bare = small_map(
        12,
        12,
        orientation=orientation,
        stagger=stagger,
        regions={"east": {"group": "side"}, "west": {"group": "side"}},
        hexes={"0202": {"lines": [{"route": "road", "points": [[0, 0], [0.1, 0]]}]}},
    )
    errata = changes(
        "at: 0101..0112, set: {terrain: sea}",
        "at: 0205, add: {features: port}",
        "path: [0301..0312], add: {routes: road}",
        "path: [0206..0406], add: {routes: rail}",
        "along: [0501, 0512], add: {barriers: river}",
        head="legend: {routes: {road: {divides: true}}}",
    )
    data = apply_errata(bare, errata).map.to_json()
    del data["errata"]
    if chance.random() < 0.5:
        del data["grid"]["numbering"]
    return data, f"{chance.randint(8, 10):02}{chance.randint(3, 10):02}", chance


def findings(data_or_text):
    text = data_or_text if isinstance(data_or_text, str) else json.dumps(data_or_text, indent=1)
    with TemporaryDirectory() as folder:
        Path(folder, "m.json").write_text(text, encoding="utf-8")
        return validate_files(Path(folder, "m.json")), text.split("\n")


def below(hex_id, rows=1):
    return f"{hex_id[:2]}{int(hex_id[2:]) + rows:02}"


def on_hex(fields):
    def damage(data, spot, chance):
        data["hexes"][spot] |= fields
        return spot

    return damage


def on_hexside(record, key="{spot}/{next}", table="hexsides"):
    def damage(data, spot, chance):
        place = key.format(spot=spot, next=below(spot), far=below(spot, 2))
        data.setdefault(table, {})[place] = record
        return place

    return damage


def same_axial(data, spot, chance):
    data["hexes"][below(spot)]["axial"] = data["hexes"][spot]["axial"]
    return below(spot)


def no_terrain(data, spot, chance):
    del data["hexes"][spot]["terrain"]
    return spot


def hole(data, spot, chance):
    del data["hexes"][spot]
    return spot


def notch(data, spot, chance):
    del data["hexes"][f"{spot[:2]}01"]
    return f"{spot[:2]}01"


def misnumbered(data, spot, chance):
    data["hexes"]["2217"] = data["hexes"].pop(spot)
    return "2217"


def two_spellings(data, spot, chance):
    data["hexsides"]["0302/0301"] = {"routes": ["road"]}
    return "0302/0301"


def road_gap(data, spot, chance):
    first = f"03{chance.randint(8, 10):02}"
    del data["hexsides"][f"{first}/{below(first)}"]
    return f"{first}/{below(first)}"


def line_missing(data, spot, chance):
    data["hexes"]["0309"]["lines"][0]["points"].pop()
    data["hexes"]["0309"].pop("banks")
    return "0309/0310"


def banks_reversed(data, spot, chance):
    data["hexes"]["0309"]["banks"]["road"][0].reverse()
    return "0309"


def other_parity(data, spot, chance):
    data["grid"]["numbering"] = {"stagger": "slant-back", "origin": [0, 5]}
    return "0101"


DAMAGE = [
    ("schema", on_hex({"axial": [1]})),
    ("schema", on_hex({"features": "city"})),
    ("schema", on_hex({"features": ["city", "city"]})),
    ("unknown-key", on_hex({"terain": "clear"})),
    ("missing-key", no_terrain),
    ("unknown-class", on_hex({"terrain": "Swamp"})),
    ("unknown-class", on_hex({"features": ["castle"]})),
    ("unknown-class", on_hex({"lines": [{"route": "canal", "points": [[0, 0], [0.1, 0]]}]})),
    ("unknown-class", on_hexside({"barriers": ["road"]})),
    ("unknown-region", on_hex({"regions": ["south"]})),
    ("unknown-chain", on_hexside({"chains": ["highway"]})),
    ("region-overlap", on_hex({"regions": ["east", "west"]})),
    ("duplicate-axial", same_axial),
    ("duplicate-key", two_spellings),
    ("unknown-hex", on_hexside({"barriers": ["lake"]}, "{spot}/9999")),
    ("not-neighbours", on_hexside({"barriers": ["lake"]}, "{spot}/{far}")),
    ("bad-facing", on_hexside({"barriers": ["lake"], "faces": {"lake": "0101"}})),
    ("bad-link", on_hexside({}, table="links")),
    ("bad-link", on_hexside({}, "{spot}/narvik", "links")),
    ("wrong-banks", banks_reversed),
    ("wrong-crossings", on_hex({"crossings": [["rail", "road"]]})),
    ("id-spelling", on_hexside({"name": "Ford"}, "{next}/{spot}")),
    ("hole", hole),
    ("hole", notch),
    ("id-out-of-sequence", misnumbered),
    ("numbering-mismatch", other_parity),
    ("detached-hex", on_hex({"axial": [99, 99]})),
    ("center-off-grid", on_hex({"center": [5, 5]})),
    ("route-gap", road_gap),
    ("lone-hexside", on_hexside({"barriers": ["river"]})),
    ("lone-hexside", on_hexside({"routes": ["road"]})),
    ("no-water", on_hex({"features": ["port"]})),
    ("line-mismatch", line_missing),
    ("line-outside", on_hex({"lines": [{"route": "road", "points": [[0, 0], [30, 12]]}]})),
]


@pytest.mark.parametrize("seed", range(6))
def test_sound_maps_get_no_finding(seed):
    assert findings(sound_map(seed)[0])[0] == []


@pytest.mark.parametrize(("code", "damage"), DAMAGE)
def test_each_fault_is_named_at_its_place(code, damage):
    for seed in range(4):
        data, spot, chance = sound_map(seed)
        place = damage(data, spot, chance)
        assert (code, place) in [(finding.code, finding.at) for finding in findings(data)[0]]


def test_a_direction_of_the_other_orientation():
    data = small_map().to_json() | {"hexsides": {"0101/E": {"routes": ["road"]}}}
    assert [(f.code, f.at) for f in findings(data)[0]] == [("bad-direction", "0101/E")]


def test_one_run_lists_every_error_with_line_place_and_fix():
    data, spot, _ = sound_map(0)
    data["hexes"]["0707"]["axial"] = "here"
    data["hexes"]["0708"]["featuers"] = ["city"]
    data["hexes"][spot]["terrain"] = "swmap"
    data["hexsides"]["1101/1105"] = {"routes": ["road"]}
    found, lines = findings(data)
    assert [(f.at, lines[f.line - 1][f.column - 1 :].split(":")[0].strip('",')) for f in found] == [
        ("0707", "here"),
        ("0708", "featuers"),
        (spot, "swmap"),
        ("1101/1105", "1101/1105"),
    ]
    assert ["did you mean" in finding.message for finding in found] == [False, True, True, False]


def test_a_hex_entered_twice_in_place_of_the_next_gives_the_double_and_the_missing_one():
    text = small_map().to_text()
    twice = re.sub(r'"0304": .*', re.search(r'"0303": .*', text)[0], text)
    assert [(f.code, f.at) for f in findings(twice)[0]] == [("duplicate-key", "0303"), ("hole", "0304")]


def test_hexes_that_errata_add_or_delete_are_meant():
    errata = changes("at: 0303, delete: true", "create: {id: half, beyond: 0101/N, terrain: clear}")
    assert findings(apply_errata(small_map(), errata).map.to_text())[0] == []


def test_water_comes_from_the_legend_and_not_from_names():
    data = small_map(hexes={"0101": {"terrain": "sea"}, "0102": {"features": ["port"]}}).to_json()
    data["legend"]["terrain"]["sea"] = {}
    assert [finding.code for finding in findings(data)[0]] == ["no-water"]
    data["legend"]["terrain"]["clear"] = {"water": True}
    assert findings(data)[0] == []


def test_silence_goes_by_code_and_place_and_never_hides_an_error():
    ports = {name: {"features": ["port"]} for name in ("0101", "0404")}
    silence = [{"code": "no-water", "at": ["0101"], "reason": "A canal."}, {"code": "unknown-class", "reason": "?"}]
    data = small_map(hexes=ports, silence=silence).to_json()
    data["hexes"]["0202"]["terrain"] = "lava"
    assert [(f.code, f.at) for f in findings(data)[0]] == [("unknown-class", "0202"), ("no-water", "0404")]


def paths_in(value, path=()):
    yield path
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from paths_in(value[key], (*path, key))


SMALL = apply_errata(
    small_map(2, 2, regions={"r": {"group": "g"}}, spaces={"box": {}}, silence=[{"code": "hole", "reason": "r"}]),
    changes(
        "at: 0101, set: {lines: {road: [[[0, -0.5], [0, 0.5]]]}, regions: r}",
        "at: 0101/S, add: {barriers: river}, set: {faces: {river: 0101}}",
        "link: [0101, box], add: {routes: rail}",
        "define: {legend: {routes: {road: {divides: true}}}, control_points: {0101: {longitude: 1, latitude: 2}}}",
    ),
).map


@settings(max_examples=400)
@given(
    st.sampled_from(list(paths_in(SMALL.data))[1:]),
    st.sampled_from([..., None, 3, 2.0, 1.5, "x", "", [], {}, [[]], {"a": 1}]),
)
def test_any_damage_gives_findings_and_no_crash_and_what_validates_can_be_patched(path, value):
    data = parent = SMALL.to_json()
    for key in path[:-1]:
        parent = parent[key]
    if value is ...:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    with suppress(MapkitError):
        if all(finding.severity != "error" for finding in findings(data)[0]):
            map = apply_errata(
                map_from_json(data), changes("at: 0202, set: {name: A}", id="b", head="withdraws: sheet")
            ).map
            assert all(finding.severity != "error" for finding in findings(map.to_text())[0])
