import re

import numpy as np
import pytest

from mapkit import DataError
from mapkit.digitize.lattice import Lattice
from mapkit.digitize.numbers import Numberer
from mapkit.geometry.hexes import axial_to_point
from support.drawn import draw_map

DRAWN = draw_map()
IDS = list(DRAWN.axial)


@pytest.fixture(scope="module")
def numberer():
    return Numberer(np.asarray(DRAWN.image), DRAWN.lattice(), scale=2)


def anchors(*ids):
    return {hex_id: IDS.index(hex_id) for hex_id in ids}


def names(numbered):
    return list(map(numbered.numbering.axial_to_id, DRAWN.axial.values()))


def refusal(numberer, *arguments):
    with pytest.raises(DataError) as caught:
        numberer.number(*arguments)
    (finding,) = caught.value.findings
    return finding


def blank(axials, orientation="flat"):
    centers = np.array([axial_to_point(axial, orientation) for axial in axials]) * 12
    centers += 10 - centers.min(axis=0)
    width, height = centers.max(axis=0).astype(int) + 10
    return Numberer(np.full((height, width, 3), 255, np.uint8), Lattice(orientation, np.array(axials), centers))


def test_two_anchors_number_a_map_that_prints_no_numbers(numberer):
    numbered = numberer.number(anchors("0101", "1209"))
    assert (numbered.source, numbered.findings, names(numbered)) == ("anchors", (), IDS)


def test_the_advice_for_ambiguous_anchors_works(numberer):
    finding = refusal(numberer, anchors("0101", "1105"))
    assert finding.code == "anchors-ambiguous"
    pixel = np.array(re.search(r"\[(\d+), (\d+)\]", finding.message).groups(), float) / 2
    (further,) = [hex_id for hex_id, center in DRAWN.centers.items() if np.allclose(center, pixel, atol=1)]
    assert further in finding.message
    assert names(numberer.number(anchors("0101", "1105", further))) == IDS


def test_the_odd_anchor_is_named(numberer):
    finding = refusal(numberer, {**anchors("0101", "1209", "0109", "1201"), "0605": IDS.index("0505")})
    assert (finding.code, finding.at) == ("anchor-misfit", "0605")
    assert "is 0505" in finding.message


@pytest.mark.parametrize(
    ("given", "stated", "words"),
    [
        ({"0101": 0, "4040": 1}, None, "each of 0101, 4040"),
        ({**anchors("0101", "0109", "1201"), "1209": IDS.index("1208")}, None, "one of 1201, 1209"),
        (anchors("0101", "0109", "0505", "1209"), {"stagger": "odd"}, "not with `numbering`"),
    ],
)
def test_anchors_that_fit_nothing(numberer, given, stated, words):
    finding = refusal(numberer, given, stated)
    assert finding.code == "anchors-fit-nothing"
    assert words in finding.message


def test_spelling_that_no_anchor_shows_is_a_warning(numberer):
    numbered = numberer.number({"1010": IDS.index("1001"), "1118": IDS.index("1109"), "1210": IDS.index("1201")})
    assert [finding.code for finding in numbered.findings] == ["numbering-assumed"]
    assert names(numbered)[0] == "0110"


def test_ids_must_be_unique():
    numberer = blank([(q, r - q // 2) for q in range(12) for r in range(12)])
    assert refusal(numberer, {}, {"column": {"digits": 1}, "row": {"digits": 1}}).code == "ids-not-unique"


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
@pytest.mark.parametrize("high", [0, 1])
def test_made_up_ids_start_at_the_top_left_whichever_lanes_are_shifted(orientation, high):
    turn = 1 if orientation == "flat" else -1
    cells = [(lane, along) for lane in range(7) for along in range(5)]
    axials = [(lane - 3, along - (lane + high) // 2 + 20)[::turn] for lane, along in cells]
    numbered = blank(axials, orientation).number({})
    assert (numbered.source, numbered.findings[0].code) == ("made-up", "numbers-made-up")
    expected = ["{:02}{:02}".format(*(lane + 1, along + 1)[::turn]) for lane, along in cells]
    assert list(map(numbered.numbering.axial_to_id, axials)) == expected


def test_made_up_ids_grow_with_the_map():
    scheme = blank([(0, r) for r in range(120)]).number({}).numbering
    assert (scheme.axial_to_id((0, 0)), scheme.axial_to_id((0, 119))) == ("001001", "001120")


def test_a_stated_scheme_starts_at_the_top_left(numberer):
    numbered = numberer.number({}, {"column": {"letters": "repeated"}, "row": {"digits": 1}})
    assert (numbered.source, names(numbered)[0], names(numbered)[-1]) == ("made-up", "A1", "L9")
