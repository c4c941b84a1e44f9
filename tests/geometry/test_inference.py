import doctest

import pytest

from mapkit.geometry import inference
from mapkit.geometry.hexes import point_to_axial
from mapkit.geometry.inference import infer_numbering, telling_hexes
from mapkit.geometry.numbering import Counter, Numbering

PLAIN = Numbering("flat")
LETTERED = Numbering("flat", column=Counter(letters="repeated"), row=Counter(1))


def block(scheme, columns=20, rows=15):
    return [scheme.counts_to_axial(c, r) for c in range(1, columns + 1) for r in range(1, rows + 1)]


def infer(scheme, ids, columns=20, stated=None, **misplaced):
    anchors = {hex_id: scheme.id_to_axial(misplaced.get("at" + hex_id, hex_id)) for hex_id in ids.split()}
    return infer_numbering(scheme.orientation, anchors, block(scheme, columns), stated)


def settling(found, scheme=PLAIN, columns=20):
    return telling_hexes([found.best, *(found.rivals or found.spellings)], block(scheme, columns))[0]


def test_the_example_in_the_docstring():
    assert doctest.testmod(inference) == (0, 2)


def test_two_clicks_in_opposite_corners_are_enough():
    clicks = {"0101": (62, 70), "1410": (1010, 880)}
    ids = {name: point_to_axial(((x - 62) / 84.7, (y - 70) / 84.7), "flat") for name, (x, y) in clicks.items()}
    found = infer_numbering("flat", ids, block(PLAIN.pinned("0101", (0, 0)), 14, 10))
    assert found == inference.Inference(PLAIN.pinned("0101", (0, 0)))


@pytest.mark.parametrize("ids", ["0101 1510", "0101 0110", "0101 1010", "0808"], ids=str)
def test_the_settling_hex_settles_an_ambiguity(ids):
    found = infer(PLAIN, ids)
    assert found.fits
    assert found.rivals
    settled = infer(PLAIN, f"{ids} {PLAIN.axial_to_id(settling(found))}")
    assert (settled.best, settled.rivals) == (PLAIN, ())


def test_anchors_in_odd_columns_leave_the_parity_open():
    found = infer(PLAIN, "0101 1510 0703")
    assert {scheme.stagger for scheme in (found.best, *found.rivals)} == {"even", "odd"}
    assert PLAIN.axial_to_counts(settling(found))[0] % 2 == 0


def test_schemes_that_name_the_map_alike_are_one():
    found = infer(PLAIN, "0101 0109", columns=1)
    assert not found.rivals


def test_a_scheme_that_needs_minus_signs_is_no_rival():
    assert not infer(PLAIN, "0101 0102 0201").rivals


@pytest.mark.parametrize(
    ("scheme", "ids", "other"),
    [
        (PLAIN, "1010 1914", "110"),
        (LETTERED, "A1 F9", "AB10"),
        (Numbering("flat", "B{column}.{row}", Counter(1)), "B10.10 B19.14", "B01.10"),
    ],
)
def test_spelling_that_no_anchor_shows_falls_to_the_commonest(scheme, ids, other):
    found = infer(scheme, ids, columns=30)
    assert (found.best, found.rivals) == (scheme, ())
    assert any(other in map(rival.axial_to_id, block(scheme, 30)) for rival in found.spellings)
    assert len({rival.axial_to_id(settling(found, scheme, 30)) for rival in (scheme, *found.spellings)}) > 1


def test_ids_of_three_and_four_digits():
    scheme = Numbering("flat", column=Counter(1))
    assert infer(scheme, "272 1429 310") == inference.Inference(scheme)


@pytest.mark.parametrize("odd", ["0101", "2001", "0908"])
def test_the_odd_anchor_out_is_named(odd):
    found = infer(PLAIN, "0101 2001 0115 2015 0908", **{"at" + odd: "0505"})
    assert not found.fits
    assert found.misfits == {odd: "0505"}


def test_a_mistyped_anchor_is_the_odd_one_out():
    assert infer(PLAIN, "O1 2001 0115 0908", atO1="0101").misfits == {"O1": "0101"}


def test_when_either_of_two_anchors_may_be_wrong_both_are_suspects():
    found = infer(PLAIN, "0101 0115 2001 2015", at2015="2014")
    assert found.best is None
    assert found.suspects == ("2001", "2015")


@pytest.mark.parametrize("ids", [{}, {"7": (0, 0)}, {"Moscow": (0, 0), "Tula": (3, 1)}, {"{row}1": (0, 0)}])
def test_ids_that_are_not_coordinates_fit_nothing(ids):
    assert infer_numbering("flat", ids, []).best is None


def test_what_is_stated_needs_no_anchor_to_show_it():
    stated = {"format": "{column}{row}", "column": {"digits": 2}, "row": {"digits": 2}, "stagger": "even"}
    assert infer(PLAIN, "1008", stated=stated) == inference.Inference(PLAIN)
    assert infer(PLAIN, "0101 1410", stated={"stagger": "odd"}).best is None


def test_any_letters_can_be_stated_as_skipped():
    scheme = Numbering("flat", column=Counter(letters="repeated", skip="IOQ"), row=Counter(1))
    assert infer(scheme, "A1 W9", stated={"column": {"skip": "IOQ"}}).best == scheme


def test_thousands_of_ids_with_one_misprint():
    scheme = Numbering("pointy", "{row}{column}", stagger="odd")
    ids = {scheme.axial_to_id(axial): axial for axial in block(scheme, 70, 60)}
    assert infer_numbering("pointy", ids, list(ids.values())) == inference.Inference(scheme)
    ids["9917"] = ids.pop("2117")
    assert infer_numbering("pointy", ids, list(ids.values())).misfits == {"9917": "2117"}
