import numpy as np
import pytest

from mapkit import DataError
from mapkit.digitize.numbers import Numberer, recognition
from mapkit.geometry.numbering import Counter, Numbering
from support.drawn import draw_map
from support.numbered import numbered_map

PLAIN = Numbering("flat")
BY_ROWS = Numbering("pointy", "{row}{column}", Counter(descending=True))
STYLES = {
    "plain": (PLAIN, {}),
    "other parity": (Numbering("flat", row=Counter(descending=True)), {"at": (0, 0.32)}),
    "upside down": (PLAIN, {"angle": 180}),
    "sideways": (BY_ROWS, {"angle": 90, "at": (0.34, 0)}),
    "sideways the other way": (BY_ROWS, {"angle": -90, "at": (0.34, 0)}),
    "along a side": (BY_ROWS, {"angle": -30, "at": (-0.17, -0.29)}),
    "white": (PLAIN, {"ink": (255, 255, 255)}),
    "small and faint": (PLAIN, {"size": 0.15, "ink": (150, 145, 125)}),
    "sheet letter": (Numbering("flat", "A{column}{row}"), {"size": 0.16}),
    "every fifth row": (
        Numbering("flat", "{column}.{row}", Counter(1)),
        {"rows": 16, "reword": lambda hex_id: hex_id * (hex_id[-1] in "05")},
    ),
    "slanted, past Z": (
        Numbering("pointy", "{row}{column}", Counter(1), Counter(letters="repeated"), "slant-forward"),
        {"columns": 6, "rows": 30, "at": (0, -0.27)},
    ),
    "without I and O, AB after AA": (
        Numbering("flat", column=Counter(letters="spreadsheet", skip="IO"), row=Counter(1)),
        {"columns": 28, "rows": 6},
    ),
}


def names(numbered, lattice):
    return [numbered.axial_to_id((q, r)) for q, r in lattice.axial.tolist()]


def codes(numbered):
    return [finding.code for finding in numbered.findings]


@pytest.fixture(scope="module")
def plain():
    pixels, lattice, ids = numbered_map(PLAIN)
    return Numberer(pixels, lattice), lattice, ids


@pytest.mark.parametrize("style", STYLES)
def test_printed_numbers_need_no_anchors(style):
    scheme, options = STYLES[style]
    pixels, lattice, ids = numbered_map(scheme, **options)
    numbered = Numberer(pixels, lattice).number({})
    assert (numbered.source, numbered.findings) == ("print", ())
    assert names(numbered, lattice) == ids


@pytest.mark.parametrize("reword", [lambda _: "", lambda _: "12", lambda hex_id: f"{int(hex_id) ** 3 % 9973:04}"])
def test_what_is_no_numbering_is_not_taken_for_one(reword):
    pixels, lattice, _ = numbered_map(PLAIN, reword=reword)
    numbered = Numberer(pixels, lattice).number({})
    assert (numbered.source, codes(numbered)) == ("made-up", ["numbers-made-up"])


@pytest.mark.parametrize(("right", "wrong"), [("0706", "0806"), ("0503", "0509"), ("0308", "7308")])
def test_a_misprint_is_reported_and_changes_no_id(right, wrong):
    pixels, lattice, ids = numbered_map(PLAIN, reword=lambda hex_id: wrong if hex_id == right else hex_id)
    numbered = Numberer(pixels, lattice).number({})
    assert names(numbered, lattice) == ids
    (finding,) = numbered.findings
    assert (finding.code, finding.at, finding.severity) == ("number-misprinted", right, "warning")
    assert f"reads {wrong}" in finding.message


def test_numbers_that_start_again_halfway_are_two_sheets():
    def two_sheets(hex_id):
        return hex_id if hex_id < "08" else f"{int(hex_id) - 700:04}"

    pixels, lattice, ids = numbered_map(PLAIN, reword=two_sheets)
    numbered = Numberer(pixels, lattice).number({})
    lettered = ["AB"[hex_id > "08"] + two_sheets(hex_id) for hex_id in ids]
    assert (codes(numbered), names(numbered, lattice)) == (["numbering-assumed"], lettered)


@pytest.mark.parametrize("anchors", [("0101", "1209"), ("0101", "1105"), ("0505",)])
def test_the_print_settles_what_the_anchors_leave_open(plain, anchors):
    numberer, lattice, ids = plain
    numbered = numberer.number({hex_id: ids.index(hex_id) for hex_id in anchors})
    assert (numbered.source, numbered.findings) == ("anchors", ())
    assert names(numbered, lattice) == ids


def test_anchors_may_add_a_sheet_letter(plain):
    numberer, lattice, ids = plain
    numbered = numberer.number({"B0505": ids.index("0505")})
    assert (names(numbered, lattice), numbered.findings) == (["B" + hex_id for hex_id in ids], ())


@pytest.mark.parametrize("anchors", [("0101", "1209"), ("0101", "1105")])
def test_anchors_one_row_off_win_with_a_warning(plain, anchors):
    numberer, lattice, ids = plain
    numbered = numberer.number({f"{int(hex_id) + 1:04}": ids.index(hex_id) for hex_id in anchors})
    assert names(numbered, lattice) == [f"{int(hex_id) + 1:04}" for hex_id in ids]
    assert codes(numbered) == ["print-disagrees"]
    assert "by 1 row all over the map" in numbered.findings[0].message


def test_anchors_that_give_the_wrong_parity_get_a_warning(plain):
    numberer, _, ids = plain
    numbered = numberer.number({"0101": ids.index("0101"), "1209": ids.index("1208")})
    assert (numbered.numbering.stagger, codes(numbered)) == ("odd", ["print-disagrees"])


def test_the_print_names_the_wrong_one_of_two_anchors(plain):
    numberer, _, ids = plain
    with pytest.raises(DataError, match=r"1209 is the odd one out: by the printed numbers, .* is 0907"):
        numberer.number({"0101": ids.index("0101"), "1209": ids.index("0907")})


def test_the_print_places_a_stated_scheme(plain):
    numberer, lattice, ids = plain
    numbered = numberer.number({}, {"format": "N{column}.{row}"})
    assert (numbered.source, numbered.findings) == ("print", ())
    assert names(numbered, lattice) == [f"N{hex_id[:2]}.{hex_id[2:]}" for hex_id in ids]
    assert codes(numberer.number({}, {"stagger": "odd"})) == ["print-disagrees"]


def test_a_scan_is_read_once(plain, monkeypatch):
    numberer, _, _ = plain
    first = numberer.number({})
    monkeypatch.delattr(recognition.Recognizer, "read")
    assert numberer.number({}) == first


def test_anchors_work_without_the_model(monkeypatch):
    monkeypatch.setattr(recognition, "find_spec", lambda _: None)
    recognition.recognizer.cache_clear()
    drawn = draw_map(numbers=True)
    numbered = Numberer(np.asarray(drawn.image), drawn.lattice()).number({"0101": 0, "1209": len(drawn.axial) - 1})
    assert (numbered.source, codes(numbered)) == ("anchors", ["number-model-missing"])


def test_decoding_adds_up_every_way_to_spell_a_text():
    steps = np.array([[0.6, 0.4], [0, 0], [1, 0], [1, 0]], np.float32)
    assert recognition.ctc_beam_search(steps, ["1", "7"]) == pytest.approx({"11": 0.6, "71": 0.4})
