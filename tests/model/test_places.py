import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mapkit import DataError, InputError, apply_errata, ask, map_from_json
from support.maps import changes, map_data, run, small_map

MAP = small_map(8, 8)


def map_of(cells, orientation="flat"):
    hexes = {hex_id: {"axial": list(axial), "terrain": "clear"} for hex_id, axial in cells.items()}
    return map_from_json(map_data() | {"grid": {"orientation": orientation}, "hexes": hexes})


def selected(typed, map=MAP):
    """The places that errata select by some text, and the codes of their findings."""
    patched = apply_errata(map, changes(f"at: {json.dumps(typed)}, set: {{name: chosen}}"))
    records = {**patched.map.hexes, **patched.map.hexsides}
    return [place for place in records if "name" in records[place]], {finding.code for finding in patched.findings}


@pytest.mark.parametrize(
    ("typed", "place", "is_repair"),
    [
        ("0708", "0708", False),
        ("708", "0708", True),
        ("0305/0304", "0304/0305", False),
        ("0305/N", "0304/0305", False),
        ("0101/N", "0101/N", False),
        ("0305-0304", "0304/0305", True),
        ("0305\u20130304", "0304/0305", True),
        ("0304 / 0305", "0304/0305", True),
        ("304/s", "0304/0305", True),
    ],
)
def test_spellings(typed, place, is_repair):
    places, codes = selected(typed)
    assert (MAP.place(typed), places, "repaired" in codes) == (place, [place], is_repair)


def test_an_exact_id_beats_any_repair():
    map = map_of({"708": (0, 0), "0708": (0, 1), "708-0708": (5, 5), "N": (1, 0)})
    for text in ("708", "0708", "708-0708", "708/N", "0708/NE"):
        assert map.place(text) == text
    with pytest.raises(DataError, match="could be 0708 or 708"):
        map.place("00708")


@pytest.mark.parametrize(
    ("typed", "hexes"),
    [
        ("0103..0101", "0101 0102 0103"),
        ("0101..0402", "0101 0201 0302 0402"),
        ("0102..0402", "0102 0202 0302 0402"),
        ("0402..0202", "0202 0302 0402"),
        ("0101..0101", "0101"),
    ],
)
def test_runs_follow_a_line_or_a_printed_row(typed, hexes):
    assert selected(typed)[0] == hexes.split()


@pytest.mark.parametrize(
    ("typed", "told"),
    [("0102..0401", "not in one straight"), ("0101-0108", "write 0101..0108"), ("O101", "did you mean 0101")],
)
def test_faults_name_the_likely_fix(typed, told):
    with pytest.raises(DataError, match=told):
        selected(typed)


def test_a_run_past_the_limit_is_refused():
    with pytest.raises(DataError, match="over the limit"):
        selected("A..B", map_of({"A": (0, 0), "B": (10**5, 0)}))


@pytest.mark.parametrize("ids", ["1.01 1.02 9.12 10.01 12.12", "A1 A9 A10 Z1 AA1 BB2", "0101 0909 1001", "9 10 101"])
def test_people_are_told_ids_in_natural_order(ids, tmp_path):
    ids = ids.split()
    around = [(0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0)]
    cells = dict(zip(ids, around, strict=False))
    (tmp_path / "m.json").write_text(map_of(cells).to_text())
    assert f"ids run from {ids[0]} to {ids[-1]}" in run("show", tmp_path / "m.json", "40.40").stderr

    map = map_of(cells | {"hub": (0, 0), "far": (9, 9)})
    with pytest.raises(DataError, match=f"hub borders {', '.join(ids)}"):
        map.place("hub/far")
    with pytest.raises(InputError, match=f"hub leads to {', '.join(ids)}"):
        ask(map, "move", "hub", "far")
    (tmp_path / "m.json").write_text(map.to_text())
    assert [row.split()[0] for row in run("reach", tmp_path / "m.json", "hub").stdout.splitlines()[2:-1]] == ids


@given(
    st.lists(st.sampled_from(["0101", "0102", "202", "N", "e", "/", "-", "..", ".", " ", "\xb2", "0", ""]), max_size=6)
)
def test_any_text_gives_places_of_the_map_or_an_error_of_ours(parts):
    with suppress(DataError):
        assert all(MAP.place(place) == place for place in selected("".join(parts))[0])


@given(st.sets(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1), st.sampled_from(["flat", "pointy"]))
def test_adjacency_is_symmetric_for_hexes_and_hexsides(cells, orientation):
    map, opposite = map_of({f"{q}.{r}": (q, r) for q, r in cells}, orientation), str.maketrans("NSEW", "SNWE")
    for hex_id in map.hexes:
        for side, other in map.neighbours(hex_id).items():
            assert map.neighbours(other)[side.translate(opposite)] == hex_id
            assert map.place(f"{other}/{side.translate(opposite)}") == map.place(f"{hex_id}/{side}")
    for hexside in map.layout.all_hexsides():
        assert all(hexside in map.layout.adjoining(other) for other in map.layout.adjoining(hexside))
