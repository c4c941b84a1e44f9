import json
import random

import pytest

from mapkit import apply_errata, diff_errata, diff_maps, format_diff, map_from_json
from support.maps import changes, errata, map_data, small_map

MARSH = "  - {id: marsh, cite: 'Map, 1', changes: [{at: 0202, set: {terrain: swamp}}]}\n"
PORT = "  - {id: port, changes: [{at: 0303, add: {features: port}}]}\n"
CITY = "  - {id: city, changes: [{at: 0303, add: {features: city}}]}\n"


def sheet(*items, id="sheet", head=""):
    return errata(head + ("items:\n" + "".join(items) if items else "items: []"), id)


def patched(*sheets):
    return apply_errata(small_map(), *sheets).map


def edited(map, place, **fields):
    data = map.to_json()
    data["hexes"][place] |= fields
    return map_from_json(data)


def summary(diff):
    return [(change.at, change.field, change.cause.item, change.cause.status) for change in diff.changes]


def test_order_and_spelling_are_no_change():
    lines = [{"route": "road", "points": [[0, 0], [0, 0.5]]}, {"route": "rail", "points": [[0, 0], [0, 0.5]]}]
    old = map_data(
        hexes={"0101": {"features": ["city", "port"], "lines": lines}}, hexsides={"0101/0102": {"routes": ["road"]}}
    )
    new = map_data(
        hexes={"0101": {"features": ["port", "city"], "lines": lines[::-1]}}, hexsides={"0102/N": {"routes": ["road"]}}
    )
    new["hexes"] = dict(reversed(new["hexes"].items()))
    assert format_diff(diff_maps(map_from_json(old), map_from_json(new))) == "No changes.\n"


def test_json_names_the_item_and_its_citation():
    found = json.loads(format_diff(diff_maps(small_map(), patched(sheet(MARSH))), "json"))
    change = {"at": "0202", "field": "terrain", "before": "clear", "after": "swamp", "item": "marsh"}
    assert found["changes"] == [change | {"sheet": "sheet", "status": "applied", "cite": "Map, 1"}]


def test_legend_regions_links_rules_and_lines_are_covered():
    new = patched(
        changes(
            "define: {legend: {terrain: {sea: {color: '#00f'}}}, regions: {east: {}}, rules: {r: {cost: 2}}}",
            "link: [0101, 0505], add: {routes: rail}",
            "at: 0303, set: {lines: [{route: road, points: [[0, 0], [0.1, 0]]}]}",
        )
    )
    text = format_diff(diff_maps(small_map(), new))
    for said in (
        "sea: color none -> #00f",
        "regions.east added",
        "rules.r added: cost 2",
        "link added",
        "lines: +road",
    ):
        assert said in text


def test_a_change_that_no_item_explains_comes_first_even_in_a_field_that_an_item_changed():
    diff = diff_maps(small_map(), edited(patched(sheet(PORT)), "0303", features=["city", "port"]))
    assert summary(diff) == [("0303", "features", None, "unexplained"), ("0303", "features", "port", "applied")]
    assert [(change.before, change.after) for change in diff.changes] == [
        (None, ["city"]),
        (["city"], ["city", "port"]),
    ]
    assert format_diff(diff).startswith("NOT EXPLAINED")


@pytest.mark.parametrize("terrain", ["clear", "rough"])
def test_an_edit_over_an_items_work_is_not_laid_to_the_item(terrain):
    corrected = patched(sheet(MARSH))
    assert summary(diff_maps(corrected, edited(corrected, "0202", terrain=terrain))) == [
        ("0202", "terrain", None, "unexplained")
    ]


def test_an_edit_to_a_hex_that_an_item_created_stands_out():
    new = edited(patched(changes("create: {id: 0107, terrain: sea}")), "0107", name="Kiel")
    assert summary(diff_maps(small_map(), new)) == [
        ("0107", "name", None, "unexplained"),
        ("0107", "hex", "item", "applied"),
    ]


def test_two_items_in_one_field_each_get_their_part():
    diff = diff_maps(small_map(), patched(sheet(PORT, CITY)))
    assert [(change.cause.item, change.after) for change in diff.changes] == [
        ("port", ["port"]),
        ("city", ["city", "port"]),
    ]


@pytest.mark.parametrize(
    "sheets",
    [
        [sheet(PORT)],
        [sheet(MARSH, PORT).using(skip=["marsh"])],
        [sheet(MARSH, PORT), sheet(id="later", head="withdraws: sheet/marsh\n")],
        [sheet(PORT, id="reissued")],
    ],
)
def test_an_item_that_is_gone_shows_as_withdrawn(sheets):
    diff = diff_maps(patched(sheet(MARSH, PORT)), patched(*sheets))
    assert summary(diff) == [("0202", "terrain", "marsh", "withdrawn")]
    assert "/marsh (Map, 1)" in format_diff(diff)
    assert not diff.remarks


def test_taking_away_the_later_of_two_items_is_not_laid_to_the_earlier():
    later = "  - {id: later, changes: [{at: 0202, set: {terrain: rough}}]}\n"
    assert summary(diff_errata(small_map(), sheet(MARSH, later), sheet(MARSH))) == [
        ("0202", "terrain", "later", "withdrawn")
    ]


def test_an_item_that_moves_to_another_hex_is_amended():
    diff = diff_errata(small_map(), sheet(MARSH), sheet(MARSH.replace("0202", "0203")))
    assert summary(diff) == [("0202", "terrain", "marsh", "amended"), ("0203", "terrain", "marsh", "applied")]


def test_errata_are_compared_by_effect_with_rewordings_and_idle_items_listed():
    earlier = "  - {id: earlier, changes: [{at: 0303/N, add: {barriers: river}, remove: {routes: road}}]}\n"
    river = "  - {id: river, changes: [{at: 0302/0303, add: {barriers: river}}]}\n"
    diff = diff_errata(small_map(), sheet(MARSH, river), sheet(MARSH.replace("Map, 1", "Map, 2"), earlier, river))
    assert not diff.changes
    assert [(remark.kind, remark.item) for remark in diff.remarks] == [("reworded", "marsh"), ("idle", "river")]
    assert 'from "Map, 1" to "Map, 2"' in format_diff(diff, "markdown")


def test_moved_centres_are_a_remark_and_no_change():
    diff = diff_maps(small_map(), edited(small_map(), "0101", center=[1, 2]))
    assert (diff.changes, [remark.kind for remark in diff.remarks]) == ((), ["centers"])


def test_a_hexside_that_leaves_the_rim_is_no_change():
    old = small_map(hexsides={"0106/S": {"barriers": ["river"]}})
    new = apply_errata(old, changes("create: {id: 0107, terrain: sea}")).map
    assert summary(diff_maps(old, new)) == [("0107", "hex", "item", "applied")]
    assert summary(diff_maps(new, old)) == [("0107", "hex", "item", "withdrawn")]


def varied(rename=lambda name: name, move=lambda q, r: (q, r), orientation="flat", rim="N"):
    rng, hexes = random.Random(1), {}
    for name, record in map_data(10, 10)["hexes"].items():
        hexes[rename(name)] = {"axial": list(move(*record["axial"])), "terrain": rng.choice(["clear", "rough", "sea"])}
    slope = {"barriers": ["river"], "faces": {"river": rename("0304")}}
    hexsides = {f"{rename('0303')}/{rename('0304')}": slope, f"{rename('0101')}/{rim}": {"routes": ["road"]}}
    links = {f"{rename('0202')}/{rename('0909')}": {}}
    return map_from_json(map_data(grid={"orientation": orientation}, hexsides=hexsides, links=links) | {"hexes": hexes})


def one_row_on(name):
    return f"{int(name) + 1:04}"


@pytest.mark.parametrize(
    ("how", "said"),
    [
        ({"rename": lambda name: f"B{name}"}, "renumbered in 100 hexes (0101 is now B0101"),
        ({"rename": lambda name: name[2:] + name[:2]}, "renumbered in 90 hexes|mirrored"),
        ({"rename": one_row_on}, "renumbered in 100 hexes (0101 is now 0102"),
        ({"rename": one_row_on, "move": lambda q, r: (q, r + 1)}, "(0101 is now 0102"),
        ({"move": lambda q, r: (q + 5, r - 2)}, "shifted by [5, -2]"),
        ({"move": lambda q, r: (-q, -r), "rim": "S"}, "turned (N is now S)"),
        ({"move": lambda q, r: (r, q), "orientation": "pointy", "rim": "W"}, "mirrored to pointy tops (N is now W)"),
    ],
)
def test_a_new_grid_is_one_change_and_hides_no_other(how, said):
    place = how.get("rename", str)("0505")
    diff = diff_maps(varied(), edited(varied(**how), place, name="Tula"))
    assert [(change.at, change.field) for change in diff.changes] == [(None, "grid"), (place, "name")]
    assert any(words in format_diff(diff) for words in said.split("|"))


def test_ids_that_slid_over_the_same_hexes_are_found_by_their_centres():
    old, new = map_data(10, 10, hexes={"0505": {"terrain": "sea"}}), map_data(10, 10)
    new["hexes"] = {
        one_row_on(name): record | {"axial": [record["axial"][0], record["axial"][1] + 1]}
        for name, record in old["hexes"].items()
    }
    assert [change.field for change in diff_maps(map_from_json(old), map_from_json(new)).changes] == ["grid"]


def test_many_real_changes_are_not_taken_for_a_new_grid():
    new = apply_errata(varied(), changes("replace: {terrain: {rough: sea, sea: rough}}")).map
    diff = diff_maps(varied(), new)
    assert diff.grid is None
    assert len(diff.changes) == sum(record["terrain"] != "clear" for record in new.hexes.values())


def test_a_row_cut_at_one_edge_and_added_at_the_other_is_no_new_grid():
    new = map_data(6, 7)
    new["hexes"] = {name: record for name, record in new["hexes"].items() if not name.endswith("01")}
    assert [change.field for change in diff_maps(small_map(), map_from_json(new)).changes] == ["hex"] * 12


def test_the_other_columns_being_low_is_one_change():
    diff = diff_maps(varied(), varied(move=lambda q, r: (q, r + q % 2)))
    assert [change.field for change in diff.changes] == ["grid"]
    assert diff.grid.startswith("shifted unevenly, in 50 hexes")


def test_items_keep_their_credit_on_a_renumbered_map():
    rule = "define: {rules: {toll: {when: {to: {at: '0505'}}, cost: 2}}}"
    old = apply_errata(varied(), changes("at: 0202, set: {name: Orel}", rule)).map
    diff = diff_maps(old, varied(lambda name: f"B{name}"))
    found = [(change.at, change.field, change.cause.status) for change in diff.changes if change.field != "grid"]
    assert set(found) == {("B0202", "name", "withdrawn"), (None, "rules.toll", "withdrawn")}


def test_a_person_reads_places_in_natural_order():
    def named(name):
        hexes = {f"{q}.1": {"axial": [q, 0], "terrain": name} for q in (9, 10)}
        return map_from_json(map_data(grid={"orientation": "flat"}) | {"hexes": hexes})

    assert "9.1 10.1" in format_diff(diff_maps(named("clear"), named("sea")))
