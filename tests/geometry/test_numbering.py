from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mapkit.geometry.hexes import axial_to_point, distance, step
from mapkit.geometry.inference import infer_numbering
from mapkit.geometry.numbering import STAGGERS, Counter, Numbering

seeded = settings(derandomize=True, deadline=None, database=None)
LETTERS = [Counter(letters=kind, skip=skip) for kind in ("repeated", "spreadsheet") for skip in ("", "I", "IO")]
SPELLINGS = [
    ("{}{}", Counter(), Counter()),
    ("{}{}", Counter(1), Counter()),
    ("{}{}", Counter(3), Counter(3)),
    ("A{}{}", Counter(), Counter()),
    ("15B:{}{}", Counter(), Counter()),
    ("B{}.{}", Counter(1), Counter()),
    ("{},{}", Counter(1), Counter(1)),
    ("{}-{}", Counter(), Counter()),
    ("{}{}N", Counter(), Counter()),
    ("{}{}", Counter(1), Counter(letters="repeated", lowercase=True)),
    ("3{}{}", LETTERS[0], Counter(1)),
    *(("{}{}", letters, Counter(1)) for letters in LETTERS),
]


@st.composite
def schemes(draw):
    text, *counters = draw(st.sampled_from(SPELLINGS))
    order = draw(st.sampled_from([1, -1]))
    column, row = (replace(counter, descending=draw(st.booleans())) for counter in counters[::order])
    origin = draw(st.tuples(st.integers(-40, 40), st.integers(-40, 40)))
    orientation, stagger = draw(st.sampled_from(["flat", "pointy"])), draw(st.sampled_from(STAGGERS))
    return Numbering(orientation, text.format(*("{column}", "{row}")[::order]), column, row, stagger, origin)


@seeded
@given(schemes(), st.integers(-9, 99), st.integers(-9, 99))
def test_an_id_leads_back_to_its_hex(scheme, column, row):
    axial = scheme.counts_to_axial(column, row)
    assert scheme.axial_to_counts(axial) == (column, row)
    assert scheme.id_to_axial(scheme.axial_to_id(axial)) == axial


@seeded
@given(schemes())
def test_a_scheme_survives_json(scheme):
    assert Numbering.from_json(scheme.orientation, scheme.to_json()) == scheme


@seeded
@given(schemes(), st.integers(1, 60), st.integers(1, 60))
def test_pinning_moves_an_id_to_a_hex(scheme, column, row):
    hex_id = scheme.axial_to_id(scheme.counts_to_axial(column, row))
    assert scheme.pinned(hex_id, (7, -3)).axial_to_id((7, -3)) == hex_id


@settings(seeded, max_examples=60)
@given(schemes())
def test_every_scheme_is_recovered_from_four_anchors(scheme):
    extent = [scheme.counts_to_axial(column, row) for column in range(1, 31) for row in range(1, 31)]
    anchors = [scheme.counts_to_axial(*counts) for counts in ((1, 1), (30, 9), (9, 30), (15, 15))]
    found = infer_numbering(scheme.orientation, {scheme.axial_to_id(a): a for a in anchors}, extent)
    assert found.fits
    assert not found.rivals
    assert list(map(found.best.axial_to_id, extent)) == list(map(scheme.axial_to_id, extent))


@pytest.mark.parametrize(
    ("counter", "spelled"),
    [
        (Counter(), {1: "01", 0: "00", -1: "-01", 100: "100"}),
        (Counter(letters="repeated"), {1: "A", 26: "Z", 27: "AA", 28: "BB", 53: "AAA", 0: "-A"}),
        (Counter(letters="spreadsheet"), {26: "Z", 27: "AA", 28: "AB", 53: "BA", 703: "AAA"}),
        (Counter(letters="repeated", skip="IO"), {8: "H", 9: "J", 14: "P", 25: "AA"}),
    ],
)
def test_counts_are_spelled_as_maps_print_them(counter, spelled):
    assert {number: counter.spell(number) for number in spelled} == spelled
    assert {counter.read(text): text for text in spelled.values()} == spelled


@pytest.mark.parametrize("text", ["", "101", "01 1", "0A01", "-0001", "A0101", "０１０１", "01.01"])  # noqa: RUF001
def test_other_text_is_not_an_id(text):
    assert Numbering("flat").id_to_axial(text) is None


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize(("stagger", "low"), [("even", 0), ("odd", 1)])
def test_the_stagger_names_the_printed_columns_that_sit_low(stagger, low, descending):
    scheme = Numbering("flat", column=Counter(descending=descending), stagger=stagger, origin=(3, -8))
    heights = {column: axial_to_point(scheme.counts_to_axial(column, 5), "flat")[1] for column in range(-3, 9)}
    top = min(heights.values())
    assert heights == {column: top + 0.5 * (column % 2 == low) for column in heights}


def test_parity_decides_who_is_a_neighbour():
    even, odd = Numbering("flat", stagger="even"), Numbering("flat", stagger="odd")
    assert distance(even.id_to_axial("4921"), even.id_to_axial("5020")) == 1
    assert distance(odd.id_to_axial("4921"), odd.id_to_axial("5020")) == 2


@pytest.mark.parametrize(("stagger", "south_east", "south_west"), [("slant-forward", 5, 4), ("slant-back", 6, 5)])
def test_slanted_numbers_run_along_a_diagonal(stagger, south_east, south_west):
    scheme = Numbering("pointy", "{row}{column}", Counter(1), Counter(letters="repeated"), stagger)
    for here, below in ("CD", "DE"):
        start = scheme.id_to_axial(f"{here}5")
        named = [scheme.axial_to_id(step(start, direction, "pointy")) for direction in (2, 3)]
        assert named == [f"{below}{south_east}", f"{below}{south_west}"]
