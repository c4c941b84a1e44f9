from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mapkit import DataError, apply_errata, diff_maps, format_diff, load_errata, map_from_json
from mapkit.model.layout import Layout, pair_id
from support.maps import changes, map_data, small_map

pytestmark = pytest.mark.usefixtures("here")

TEXTS = ["Tula", "0101", "no", "<b>&", "a: b # c", "“Qué”", "1E3", " x\n"]
LINES = [[[0, -0.5], [0, 0.5]], [[-0.43, -0.25], [0, 0], [0.43, 0.25]], [[0, 0], [0.1, 1e-05]]]


def random_map(rng):
    """Two of these differ in everything that errata can say."""

    def some(choices, share=0.4):
        return [choice for choice in choices if rng.random() < share]

    def fields(**choices):
        return {key: rng.choice(choices[key]) for key in some(choices)}

    def free():
        return [fields(a=TEXTS, b=[1, 2.5, [1, "2"], fields(c=TEXTS, d=[{}, False])])]

    def classes(*names):
        return {name: fields(color=["#123", "#abc"], divides=[True], properties=free()) for name in some(names, 0.8)}

    legend = {
        "features": classes("city", "port"),
        "barriers": classes("river", "slope"),
        "routes": classes("road", "no"),
    }
    legend["terrain"] = {"clear": {}} | classes("clear", "sea", "0101")
    regions = {name: fields(name=TEXTS, group=["land"]) for name in some(["east", "west"], 0.8)}
    chains, spaces = ({name: fields(name=TEXTS) for name in some(names, 0.7)} for names in (["way"], ["box", "pool"]))
    cells = {name: record["axial"] for name, record in map_data(3, 4)["hexes"].items()}
    cells |= {name: rng.choice([[1, 5], [2, 4]]) for name in some(["odd"])}
    hexes = {}
    for name in ["0101", "0304", *some(cells, 0.8)]:
        lines = [{"route": route, "points": rng.choice(LINES)} for route in some(legend["routes"], 0.2)]
        hexes[name] = {"axial": cells[name], "terrain": rng.choice(list(legend["terrain"])), "lines": lines}
        hexes[name] |= fields(name=TEXTS, elevation=[0, 1.5], properties=free(), features=[some(legend["features"])])
        hexes[name] |= {"regions": some(regions)[:1]} | fields(**{"x-mine": [1, "two"]})
    layout, hexsides = Layout("flat", {name: tuple(record["axial"]) for name, record in hexes.items()}), {}
    for side in some(layout.all_hexsides(), 0.3):
        barriers = some(legend["barriers"])
        faces = {barrier: rng.choice(layout.hexes_of(side)) for barrier in some(barriers)}
        hexsides[side] = {
            "barriers": barriers,
            "faces": faces,
            "routes": some(legend["routes"]),
            "chains": some(chains),
        }
        hexsides[side] |= fields(name=TEXTS, properties=free())
    ends = some(["0304", *spaces], 0.6)
    links = {
        pair_id("0101", end): fields(name=TEXTS, routes=[some(legend["routes"])], properties=free()) for end in ends
    }
    rules = {name: {"cost": rng.choice([1, None])} | fields(says=TEXTS) for name in some(["one", "two"])}
    parts = {"legend": legend, "regions": regions, "chains": chains, "spaces": spaces, "links": links, "rules": rules}
    parts |= {"title": rng.choice(TEXTS), "hexes": hexes, "hexsides": hexsides} | fields(properties=free())
    return map_from_json(map_data() | parts)


def meaning(map):
    data = {key: value for key, value in map.to_json().items() if key not in ("errata", "source", "images")}
    for record in data["hexes"].values():
        record.pop("center", None)
    return data


def assert_arrives(old, new):
    text = format_diff(diff_maps(old, new), "errata")
    Path("diff.yaml").write_text(text, encoding="utf-8")
    arrived = apply_errata(old, load_errata("diff.yaml")).map
    assert meaning(arrived) == meaning(new)
    return text, arrived


@settings(max_examples=40)
@given(st.randoms(use_true_random=True))
def test_diff_then_patch_arrives_and_so_does_a_second_on_top(rng):
    first, second, third = (random_map(rng) for _ in range(3))
    assume(not diff_maps(first, second).grid and not diff_maps(second, third).grid)
    _, arrived = assert_arrives(first, second)
    assert_arrives(arrived, third)


def test_no_changes_make_errata_that_change_nothing():
    assert "items: []" in assert_arrives(small_map(), small_map())[0]


def test_the_sheet_reads_as_a_person_would_write_it():
    new = apply_errata(small_map(), changes("at: 0101..0102, set: {terrain: sea}, add: {features: port}")).map
    assert assert_arrives(small_map(), new)[0].endswith(
        '  - id: item\n    changes:\n      - at: ["0101", "0102"]\n        was: {terrain: clear}\n'
        "        set: {terrain: sea}\n        add: {features: [port]}\n"
    )


def test_a_rim_hexside_becomes_an_inner_one_and_back():
    old = small_map(hexsides={"0106/S": {"barriers": ["river"], "faces": {"river": "0106"}}})
    new = apply_errata(old, changes("create: {id: 0107, terrain: sea}")).map
    assert_arrives(old, new)
    assert_arrives(new, old)


@pytest.mark.parametrize(
    ("new", "named"),
    [
        (small_map(title="T", orientation="pointy"), "pointy tops"),
        (small_map(title="T", id="other"), "change to id"),
        (small_map(title="T", hexes={"0101": {"properties": {"a": None}}}), "properties at 0101"),
        (None, "whole map"),
    ],
)
def test_what_errata_cannot_say_is_refused(new, named):
    with pytest.raises(DataError, match=f"{named}.*not-sayable"):
        format_diff(diff_maps(small_map(title="T"), new), "errata")


def test_whole_parts_can_be_taken_away():
    point = {"longitude": 1, "latitude": 2}
    few = small_map(words={"units": {"a": "A."}}, control_points={"0101": point})
    many = small_map(title="T", words={"units": {"a": "A.", "b": "B."}}, control_points={"0101": point, "0202": point})
    many = apply_errata(many, changes("define: {north: 90}")).map
    for old, new in ((many, few), (few, many), (many, small_map())):
        assert_arrives(old, new)
