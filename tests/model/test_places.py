from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mapkit.files.findings import DataError
from mapkit.model.layout import Layout
from mapkit.model.places import PlaceParser
from support.maps import small_map

MAP = small_map(8, 8)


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
    parser = PlaceParser(MAP.layout)
    assert (parser.place(typed), bool(parser.repairs)) == (place, is_repair)


def test_an_exact_id_beats_any_repair():
    parser = PlaceParser(Layout("flat", {"708": (0, 0), "0708": (0, 1), "708-0708": (5, 5), "N": (1, 0)}))
    assert [parser.place(text) for text in ("708", "0708", "708-0708", "708/N")] == ["708", "0708", "708-0708", "708/N"]
    assert parser.place("0708/NE") == "0708/NE"
    with pytest.raises(DataError, match="could be 708 or 0708"):
        parser.place("00708")


@pytest.mark.parametrize(
    ("typed", "run"),
    [
        ("0103..0101", "0103 0102 0101"),
        ("0101..0402", "0101 0201 0302 0402"),
        ("0102..0402", "0102 0202 0302 0402"),
        ("0402..0202", "0402 0302 0202"),
        ("0101..0101", "0101"),
    ],
)
def test_runs_follow_a_line_or_a_printed_row(typed, run):
    assert PlaceParser(MAP.layout).places(typed) == run.split()


@pytest.mark.parametrize(
    ("typed", "told"),
    [("0102..0401", "not in one straight"), ("0101-0108", "write 0101..0108"), ("O101", "did you mean 0101")],
)
def test_faults_name_the_likely_fix(typed, told):
    with pytest.raises(DataError, match=told):
        PlaceParser(MAP.layout).places(typed)


def test_a_run_past_the_limit_is_refused():
    with pytest.raises(DataError, match="over the limit"):
        PlaceParser(Layout("flat", {"A": (0, 0), "B": (10**9, 0)})).places("A..B")


@given(
    st.lists(st.sampled_from(["0101", "0102", "202", "N", "e", "/", "-", "..", ".", " ", "\xb2", "0", ""]), max_size=6)
)
def test_any_text_gives_places_of_the_map_or_an_error_of_ours(parts):
    with suppress(DataError):
        assert all(MAP.layout.has(place) for place in PlaceParser(MAP.layout).places("".join(parts)))


@given(st.sets(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1), st.sampled_from(["flat", "pointy"]))
def test_adjacency_is_symmetric_for_hexes_and_hexsides(cells, orientation):
    layout = Layout(orientation, {f"{q}.{r}": (q, r) for q, r in cells})
    for hex_id in layout.axial:
        for direction, other in layout.neighbours(hex_id).items():
            assert layout.neighbour(other, (direction + 3) % 6) == hex_id
            assert layout.hexside(other, (direction + 3) % 6) == layout.hexside(hex_id, direction)
    for hexside in layout.all_hexsides():
        assert all(hexside in layout.adjoining(other) for other in layout.adjoining(hexside))
