"""An action does what the page said, or is refused with its reason and a way out."""

import pytest

from mapkit import map_status
from support.editing import ERRATA, anchors, data_of, hexes_of, recipe_text

WHY = {"why": "It was left out."}
NORTH_TO_SOUTH = [[0, -0.5], [0, 0], [0, 0.5]]
CHART = """\
format: mapkit-errata
version: 1
id: chart
map: field
items:
  - id: costs
    rules:
      woods: {when: {to: {terrain: forest}}, cost: 2}
"""


def with_errata(editor, more="", **files):
    for name, text in files.items():
        editor.recipe.with_name(f"{name}.yaml").write_text(text)
    editor.recipe.write_text(recipe_text(f"{more}errata: [{', '.join(f'{name}.yaml' for name in files)}]\n"))
    return [editor.recipe.with_name(f"{name}.yaml") for name in files]


def routes(editor, place):
    return editor.view()["map"]["printed"]["hexsides"].get(place, {}).get("routes", [])


def inside(editor, region):
    return {name for name, record in editor.hexes().items() if region in record.get("regions", ())}


@pytest.mark.parametrize("only_here", [False, True])
def test_a_route_is_marked_and_removed_on_the_sides_of_a_redrawn_hex(editor, only_here):
    editor.act("add-class", layer="routes", name="path")
    editor.act("draw", place="0303", route="path", track=NORTH_TO_SOUTH)
    for place, names in (("0303/0403", ["path"]), ("0302/0303", []), ("0303/0403", [])):
        editor.act("mark", layer="routes", places={place: names}, only_here=only_here, large=True)
        assert routes(editor, place) == names


def test_a_hex_that_is_redrawn_after_its_neighbour_keeps_its_new_line(editor):
    editor.act("add-class", layer="routes", name="path")
    editor.act("draw", place="0303", route="path", track=[[0, -0.5], [0, 0]])
    editor.act("draw", place="0304", route="path", track=[[0, 0], [0, 0.5]])
    editor.act("draw", place="0303", route="path", track=NORTH_TO_SOUTH)
    editor.act("draw", place="0304", route="path", track=[[0.1, 0], [0, 0.5]])
    editor.act("draw", place="0303", route="path", track=NORTH_TO_SOUTH)
    assert editor.hexes()["0303"]["lines"] == [{"route": "path", "points": [[0, -0.5], [0, 0.5]]}]
    assert [change["at"] for change in data_of(editor.recipe)["annotations"]] == ["0304", "0303"]


def test_a_named_hex_goes_off_the_map_with_its_name_once_that_is_agreed(editor):
    editor.act("describe", place="0904", values={"name": "Ford"})
    assert "0904 is Ford" in editor.refusal("take-off", places=["0904"])["message"]
    editor.remedied("name and all", "take-off", places=["0904"])
    assert ("0904" in editor.hexes(), editor.errors()) == (False, [])


def test_what_would_break_an_erratum_is_refused_and_can_leave_it_out(editor):
    [errata] = with_errata(editor, first=ERRATA.replace("0303", "0904"))
    before = editor.recipe.read_text()
    assert "would break the build" in editor.refusal("take-off", places=["0904"])["message"]
    assert editor.recipe.read_text() == before
    editor.remedied("leave out the erratum ford", "take-off", places=["0904"])
    assert data_of(editor.recipe)["errata"] == [{"file": "first.yaml", "skip": ["ford"]}]
    assert (editor.errors(), errata.read_text()) == ([], ERRATA.replace("0303", "0904"))


def test_a_class_that_errata_elsewhere_use_is_renamed_without_touching_them(editor, tmp_path):
    (shared := tmp_path / "chart.yaml").write_text(CHART)
    editor.recipe.write_text(recipe_text(f"errata: [{shared}]\n"))
    for old, new in (("forest", "wood"), ("wood", "trees")):
        editor.act("change-class", layer="terrain", name=old, new_name=new)
        assert data_of(editor.recipe)["errata"][0]["names"] == {"forest": new}
    assert (editor.errors(), shared.read_text()) == ([], CHART)


def test_a_region_that_a_flood_stops_at_is_deleted_and_the_other_stays_as_it_was(editor):
    editor.act("paint-region", name="wall", places=[f"03{row:02}" for row in range(1, 8)], inside=True)
    editor.act("flood", name="west", start="0101", stop={"regions": ["wall"]})
    west = inside(editor, "west")
    assert editor.view()["map"]["stops"] == {"west": {"regions": ["wall"]}}
    assert "west" in editor.act("remove-region", region="wall")["said"]
    assert (inside(editor, "west"), inside(editor, "wall"), len(west)) == (west, set(), 14)


def test_a_class_and_a_region_that_errata_define_are_deleted_there(editor):
    erratum = WHY | {"file": str(with_errata(editor, first=ERRATA)[0])}
    editor.act("add-class", layer="features", name="mill", erratum=erratum)
    editor.act("mark", layer="features", places={"0404": ["mill"]}, erratum=erratum)
    editor.act("paint-region", name="north", places=["0101"], inside=True, erratum=erratum)
    editor.act("remove-class", layer="features", name="mill")
    editor.act("remove-region", region="north")
    assert editor.recipe.with_name("first.yaml").read_text() == ERRATA


def test_a_class_that_is_deleted_as_a_misprint_stays_in_the_recipe(editor):
    more = "  features:\n    town: [0303]\n"
    erratum = WHY | {"file": str(with_errata(editor, more, first=ERRATA)[0])}
    before = editor.recipe.read_text()
    editor.act("remove-class", layer="features", name="town", erratum=erratum)
    assert [editor.hexes(which)["0303"].get("features") for which in ("printed", "corrected")] == [["town"], None]
    assert "each needs one" in editor.refusal("remove-class", layer="terrain", name="sea", erratum=erratum)["message"]
    assert editor.recipe.read_text() == before


def test_a_hex_that_an_erratum_created_is_renumbered_with_the_rest(editor):
    editor.act("take-on", pixels=[], beyond=["0507/S"], erratum=WHY)
    assert editor.act("try-numbering", anchors=anchors(shift=100))["errata"]
    editor.act("renumber", anchors=anchors(shift=100), errata_follow=True)
    assert editor.hexes("corrected").keys() - editor.hexes().keys() == {"0608"}


def test_corrections_do_not_go_into_a_terrain_chart_unasked(editor):
    with_errata(editor, first=ERRATA, chart=CHART)
    assert [errata["isDefault"] for errata in editor.view()["errata"]] == [True, False]
    with_errata(editor, chart=CHART)
    assert [errata["isDefault"] for errata in editor.view()["errata"]] == [False]


def test_a_clash_with_earlier_errata_offers_to_supersede_them(editor):
    with_errata(editor, first=ERRATA)
    editor.remedied("supersede first", "describe", place="0303", values={"name": "Weir"}, erratum=WHY)
    assert editor.hexes("corrected")["0303"]["name"] == "Weir"


def test_a_clash_that_is_in_the_files_is_settled_with_one_action(editor):
    _, second = with_errata(editor, first=ERRATA, second=ERRATA.replace("first", "second").replace("Ford}", "Weir}"))
    [clash] = editor.view()["findings"]
    editor.act("supersede", file=clash["file"], earlier=clash["clashesWith"])
    assert (editor.errors(), data_of(second, "errata")["supersedes"]) == ([], "first")


def test_a_later_item_overrules_an_earlier_one_without_a_warning(editor):
    erratum = WHY | {"file": str(with_errata(editor, "legend: {features: {mill: {}}}\n", first=ERRATA)[0])}
    editor.act("describe", place="0303", values={"name": "Weir"}, erratum=erratum)
    for names in (["mill"], [], ["mill"]):
        editor.act("mark", layer="features", places={"0404": names}, erratum=erratum)
    assert editor.view()["findings"] == []


def test_second_thoughts_replace_the_first_in_an_item(editor):
    [errata] = with_errata(editor, first=ERRATA)
    place, item = hexes_of("clear")[4], {"file": str(errata), "item": "ford"}
    for terrain in ("sea", "forest"):
        editor.act("mark", layer="terrain", places={place: [terrain]}, erratum=item)
    change = {"at": place, "was": {"terrain": "clear"}, "set": {"terrain": "forest"}}
    assert data_of(errata, "errata")["items"][0]["changes"][1:] == [change]
    editor.act("mark", layer="terrain", places={place: ["clear"]}, erratum=item)
    editor.act("take-off", places=["0507"], erratum=item)
    editor.act("take-on", pixels=[], beyond=["0506/S"], erratum=item)
    assert errata.read_text() == ERRATA


@pytest.mark.parametrize(
    ("text", "line"),
    [(recipe_text().replace("field.png", "feild.png"), 3), (recipe_text("errata: [eratta.yaml]\n"), 14)],
)
def test_a_mistyped_path_is_shown_where_it_was_typed(editor, text, line):
    editor.recipe.write_text(text)
    [finding] = editor.view()["findings"]
    assert (finding["name"], finding["line"], finding["editable"]) == ("field.yaml", line, True)


def test_a_new_class_leaves_the_look_of_the_others(editor):
    earlier = []
    for name in ("track", "trail", "road", "highway", "a lane"):
        editor.act("add-class", layer="routes", name=name)
        *others, new = editor.view()["map"]["classes"]["routes"]
        assert others == earlier
        assert all(new[part] != other[part] for other in others for part in ("color", "code", "dashes"))
        earlier.append(new)


def test_an_action_that_changes_nothing_says_so(editor):
    assert "so already" in editor.act("mark", layer="terrain", places={hexes_of("sea")[0]: ["sea"]})["said"]
    assert "no line" in editor.refusal("draw", place="0303", route="path", track=[])["message"]


def test_an_example_reports_the_other_places_that_it_changed(editor):
    before, place = editor.hexes(), hexes_of("forest")[0]
    reply = editor.act("mark", layer="terrain", places={name: ["sea"] for name in hexes_of("forest")[:3]})
    changed = {name for name, record in editor.hexes().items() if record["terrain"] != before[name]["terrain"]}
    assert {change["at"] for change in reply["moved"]} == changed - set(hexes_of("forest")[:3]) != set()
    assert place in changed


def test_a_mended_place_moves_nothing_even_if_it_was_an_example(editor):
    before = editor.hexes()
    places = {name: ["sea"] for name in hexes_of("forest")[:4]}
    assert editor.act("mark", layer="terrain", places=places, only_here=True)["moved"] == []
    assert {name for name, record in editor.hexes().items() if record != before[name]} == places.keys()
    assert places.keys() <= set(editor.view()["map"]["checked"]["terrain"])


def test_a_mended_place_is_not_doubted_afterwards(editor):
    def doubted():
        return place in [doubt["at"] for doubt in editor.view()["map"]["doubts"]]

    place, file = hexes_of("forest")[-1], editor.recipe.with_suffix(".confirmed.txt")
    editor.act("mark", layer="terrain", places={place: ["sea"]}, only_here=True)
    assert not doubted()
    file.write_text(file.read_text().replace(f"{place} settled terrain\n", ""))
    assert place in [doubt.at for doubt in map_status(editor.recipe).doubts]


def test_only_what_was_seen_is_confirmed(editor):
    place = hexes_of("sea")[4]
    assert "look again" in editor.refusal("confirm", layer="terrain", places={place: ["clear"]})["message"]
    editor.act("confirm", layer="terrain", places={place: ["sea"]})
    editor.act("change-class", layer="terrain", name="sea", new_name="lake")
    assert f"{place} terrain lake" in editor.recipe.with_name("field.confirmed.txt").read_text()
    editor.remedied("there too", "remove-class", layer="terrain", name="lake")
    assert (place in editor.view()["map"]["checked"]["terrain"], editor.view()["findings"]) == (False, [])


def test_a_correction_does_not_vanish_into_a_skipped_item_or_under_a_later_one(editor):
    later = "  - {id: weir, changes: [{at: 0404, set: {name: Weir}}]}\n"
    [errata] = with_errata(editor, first=ERRATA + later)
    item = WHY | {"file": str(errata), "item": "ford"}
    editor.remedied("new item", "describe", place="0404", values={"name": "Mill"}, erratum=item)
    assert editor.hexes("corrected")["0404"]["name"] == "Mill"
    editor.recipe.write_text(recipe_text("errata: [{file: first.yaml, skip: ford}]\n"))
    assert editor.act("describe", place="0505", values={"name": "Mill"}, erratum=item)["item"] != "ford"


def test_an_example_that_would_change_much_waits_for_a_yes(editor):
    editor.act("mark", layer="terrain", places={name: ["forest"] for name in hexes_of("forest")[:5]})
    before, slip = editor.recipe.read_text(), {name: ["forest"] for name in hexes_of("clear")[:3]}
    refused = editor.attempt("mark", layer="terrain", places=slip).json
    assert (refused["findings"][0]["code"], editor.recipe.read_text()) == ("large-change", before)
    assert [remedy["label"] for remedy in refused["remedies"]] == ["Yes, change them", "Only here"]
    assert editor.remedied("Yes", "mark", layer="terrain", places=slip)["moved"] == refused["moved"]


def test_a_cell_is_kept_off_the_map_and_that_is_forgotten_again(editor):
    x, y = anchors()["0907"]
    editor.act("keep-off", pixels=[[x, y + 60]])
    assert data_of(editor.recipe)["playable"] == {"exclude": [[x, y + 60]]}
    editor.act("forget-cells", pixels=[[x + 3, y + 58]])
    assert data_of(editor.recipe)["playable"] == {"exclude": []}
