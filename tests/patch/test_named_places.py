"""Errata and annotations may give a place by its name, its region or its chain."""

import pytest

from mapkit import DataError, apply_errata, build_maps, confirm_places, save_map
from support.maps import changes, errata, small_map
from support.scans import write_recipe

ROAD = {"routes": ["road"], "chains": ["post-road"]}
MAP = small_map(
    hexes={
        "0101": {"name": "Saint-Jean"},
        "0103": {"name": "Jean-Saint"},
        "0303": {"name": "Fort"},
        "0404": {"name": "0101"},
        "0505": {"name": "Mill", "regions": ["south"]},
        "0506": {"name": "Mill", "regions": ["south"]},
        "0606": {"name": "Fort 1"},
    },
    hexsides={"0101/0102": ROAD, "0102/0103": ROAD},
    regions={"south": {}, "nowhere": {}},
    chains={"post-road": {"name": "Post Road"}},
    spaces={"depot": {"name": "Depot"}},
)


def named(*selectors):
    patched = apply_errata(MAP, changes(*selectors[:-1], f"{selectors[-1]}, set: {{properties: {{here: true}}}}")).map
    return sorted(place for place, record in {**patched.hexes, **patched.hexsides}.items() if "properties" in record)


@pytest.mark.parametrize(
    ("selector", "places"),
    [
        ("at: Saint-Jean", ["0101"]),
        ("at: [saint jean, 0202]", ["0101", "0202"]),
        ("at: 0101", ["0101"]),
        ("at: south", ["0505", "0506"]),
        ("at: 'region:south', except: 0505", ["0506"]),
        ("at: Post Road", ["0101/0102", "0102/0103"]),
        ("at: Fort/N", ["0302/0303"]),
        ("at: Saint-Jean..Jean-Saint", ["0101", "0102", "0103"]),
        ("at: Fort+1", sorted(["0303", *MAP.neighbours("0303").values()])),
        ("path: [Saint-Jean, Jean-Saint], following: {routes: road}", ["0101/0102", "0102/0103"]),
        ("where: {at: south}, expect: south", ["0505", "0506"]),
    ],
)
def test_a_name_stands_for_its_places(selector, places):
    assert named(selector) == places


def test_a_name_is_looked_up_as_earlier_changes_left_it():
    assert named("at: Fort, move: {to: 0202, name: true}", "at: Fort") == ["0202"]
    assert named("at: 0202, add: {regions: nowhere}", "at: nowhere") == ["0202"]


@pytest.mark.parametrize(
    ("selector", "code", "words"),
    [
        ("at: Mill", "ambiguous", "0505, 0506"),
        ("at: Mill/N", "ambiguous", "0505, 0506"),
        ("path: [Fort, south], following: {routes: road}", "ambiguous", "one is wanted"),
        ("at: nowhere", "unknown-hex", "no place of this map"),
        ("at: Saint-Jeen", "unknown-hex", "did you mean Saint-Jean?"),
        ("at: Depot", "unknown-hex", "no hex Depot"),
        ("at: Fort/Saint-Jean", "not-neighbours", "0303 and 0101"),
    ],
)
def test_a_name_that_does_not_fit_is_an_error(selector, code, words):
    with pytest.raises(DataError) as raised:
        named(selector)
    assert (raised.value.findings[0].code, raised.value.findings[0].line) == (code, 8)
    assert words in raised.value.findings[0].message


def test_a_region_under_another_name_is_found():
    renamed = changes("at: lowlands, set: {terrain: swamp}").using(names={"lowlands": "south"})
    assert apply_errata(MAP, renamed).map.hexes["0506"]["terrain"] == "swamp"


def test_a_rule_is_stored_with_ids():
    rule = errata("items: [{id: siege, rules: {walls: {when: {to: {at: Fort}}, cost: 3}}}]")
    assert apply_errata(MAP, rule).map.data["rules"]["walls"]["when"] == {"to": {"at": "0303"}}


def test_names_with_the_same_words_do_not_hash_alike():
    first, second = (changes(f"at: {name}, set: {{terrain: swamp}}") for name in ("Saint-Jean", "Jean-Saint"))
    patched = apply_errata(MAP, first).map
    assert [finding.code for finding in apply_errata(patched, first).findings] == ["already-applied"]
    with pytest.raises(DataError, match="errata-changed"):
        apply_errata(patched, second)


def test_a_name_outranks_a_confirmation_and_a_region_does_not(here):
    save_map(MAP, "base.json")
    recipe = {"id": "test", "base": "base.json"}
    confirm_places(write_recipe(here, recipe), at=["Fort", "south"], layers="terrain")
    annotations = [{"at": place, "set": {"terrain": "swamp"}} for place in ("Fort", "south")]
    expect = [{"joined": ["Saint-Jean", "Jean-Saint"], "by": {"routes": "road"}}]
    [built] = build_maps(write_recipe(here, recipe | {"annotations": annotations, "expect": expect}))
    assert [built.printed.hexes[hex_id]["terrain"] for hex_id in ("0303", "0505")] == ["swamp", "clear"]
    assert "confirmed-kept" in [finding.code for finding in built.findings]
