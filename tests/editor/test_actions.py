"""What each action writes, and the map that comes of it."""

import pytest

from mapkit import load_map
from support.editing import ERRATA, anchors, data_of, field, hexes_of, recipe_text

WHY = {"why": "The marsh was left out.", "cite": "Errata, 3"}


def test_a_correction_moves_an_example_and_leaves_the_rest_of_the_file(editor):
    first, second, third = hexes_of("clear")[:3]
    editor.act("mark", layer="terrain", places={second: ["sea"]})
    expected = recipe_text().replace(f"{first}, {second}, {third}", f"{first}, {third}")
    assert editor.recipe.read_text() == expected.replace("]  # sea!", f", {second}]  # sea!")
    assert editor.hexes()[second]["terrain"] == "sea"


def test_examples_are_found_however_they_are_written(editor):
    x, y = (round(part) for part in field().centers["0505"])
    editor.recipe.write_text(recipe_text(f"  features:\n    city: [[{x}, {y}], 0102..0104, 606]\n"))
    editor.act("mark", layer="features", places={"0505": [], "0103": []}, large=True)
    editor.act("forget", layer="features", places=["0606"])
    assert data_of(editor.recipe)["examples"]["features"] == {"city": ["0102", "0104"], "none": ["0103", "0505"]}


def test_a_class_is_added_renamed_everywhere_and_removed(editor):
    editor.act("add-class", layer="features", name="town")
    editor.act("mark", layer="features", places={"0303": ["town"]})
    editor.act("mark", layer="features", places={"0303": []}, erratum=WHY)
    editor.act("change-class", layer="features", name="town", new_name="village", color="#112233")
    assert editor.errors() == []
    assert editor.hexes()["0303"]["features"] == ["village"]
    assert "features" not in editor.hexes("corrected")["0303"]
    assert editor.view()["map"]["classes"]["features"][0]["color"] == "#112233"
    editor.act("remove-class", layer="features", name="village", leave_out=True)
    assert "village" not in editor.recipe.read_text()


def test_a_misprint_goes_into_a_new_errata_file_and_not_into_the_examples(editor):
    one, other = hexes_of("clear")[:2]
    reply = editor.act("mark", layer="terrain", places={one: ["sea"]}, erratum=WHY)
    same_item = {"file": reply["file"], "item": reply["item"]}
    editor.act("mark", layer="terrain", places={other: ["sea"]}, erratum=same_item)

    assert editor.recipe.read_text() == recipe_text("errata: [field-errata.yaml]\n")
    change = {"at": [one, other], "was": {"terrain": "clear"}, "set": {"terrain": "sea"}}
    items = data_of(editor.recipe.with_name("field-errata.yaml"), "errata")["items"]
    assert items == [{"id": "the-marsh-was-left-out", **WHY, "changes": [change]}]
    assert [editor.hexes(which)[one]["terrain"] for which in ("printed", "corrected")] == ["clear", "sea"]

    editor.act("undo")
    editor.act("undo")
    assert editor.recipe.read_text() == recipe_text()
    assert not editor.recipe.with_name("field-errata.yaml").exists()


def test_an_item_joins_an_authors_errata_and_is_reworded_and_removed(editor):
    errata = editor.recipe.with_name("first.yaml")
    errata.write_text(ERRATA)
    editor.recipe.write_text(recipe_text("errata: [first.yaml]\n"))
    erratum = WHY | {"file": str(errata)}
    editor.act("add-class", layer="barriers", name="wall", erratum=erratum)
    item = editor.act("mark", layer="barriers", places={"0102/0101": ["wall"]}, erratum=erratum)["item"]
    editor.act("reword-item", file=str(errata), item=item, why="A wall.", cite="")
    assert editor.view()["errata"][0]["items"][1] | {"line": 0} == {
        "id": item, "why": "A wall.", "cite": None, "line": 0, "places": ["0101/0102"]
    }  # fmt: skip
    editor.act("remove-item", file=str(errata), item=item)
    assert errata.read_text() == ERRATA + "legend:\n  barriers:\n    wall: {}\n"


def test_a_name_given_twice_is_written_once(editor):
    editor.act("describe", place="0303", values={"name": "Frod", "elevation": 2})
    editor.act("describe", place="0303", values={"name": "Ford"})
    assert data_of(editor.recipe)["annotations"] == [{"at": "0303", "set": {"name": "Ford", "elevation": 2}}]


def test_a_drawn_line_is_cut_to_its_hex_and_the_routes_follow(editor):
    editor.act("add-class", layer="routes", name="path")
    editor.act("draw", place="0303", route="path", track=[[0, -0.9], [0.001, -0.3], [0, 0], [0.1, 0.45]])
    assert editor.hexes()["0303"]["lines"] == [{"route": "path", "points": [[0, -0.5], [0, 0], [0.1, 0.5]]}]
    assert editor.view()["map"]["printed"]["hexsides"].keys() == {"0302/0303", "0303/0304"}


def test_a_region_is_flooded_trimmed_and_removed(editor):
    start = hexes_of("forest")[0]
    editor.act("flood", name="Dark Wood", start=start, stop={"terrain": ["clear", "sea"], "barriers": []})
    inside = {name for name, record in editor.hexes().items() if record.get("regions") == ["dark-wood"]}
    assert {start} < inside <= set(hexes_of("forest"))
    editor.act("paint-region", name="dark wood", places=[start], inside=False)
    assert "regions" not in editor.hexes()[start]
    editor.act("remove-region", region="dark-wood")
    assert "dark" not in editor.recipe.read_text().lower()


def test_a_hex_with_an_anchor_and_an_example_goes_off_the_map_and_comes_back(editor):
    editor.act("take-off", places=["0101"])
    assert editor.hexes().keys() == field().centers.keys() - {"0101"}
    assert [finding for finding in editor.view()["findings"] if finding["code"] == "unused-example"] == []
    editor.act("take-on", pixels=[field().centers["0101"]], beyond=[])
    assert editor.hexes().keys() == field().centers.keys()


def test_errata_add_and_delete_hexes(editor):
    reply = editor.act("take-on", pixels=[], beyond=["0507/S"], erratum=WHY)
    editor.act("take-off", places=["0901"], erratum={"file": reply["file"], "item": reply["item"]})
    assert editor.hexes("corrected").keys() ^ editor.hexes().keys() == {"0508", "0901"}


@pytest.mark.parametrize("errata_follow", [False, True])
def test_the_recipes_ids_follow_new_anchors(editor, errata_follow):
    errata = editor.recipe.with_name("first.yaml")
    errata.write_text(ERRATA)
    more = "annotations:\n  - at: [0202..0204, 0505/N]  # mine\n    set: {name: '0202'}\nerrata: [first.yaml]\n"
    editor.recipe.write_text(recipe_text(more + "playable: {exclude: [0904]}\n"))
    before, text = editor.hexes(), editor.recipe.read_text()

    preview = editor.act("try-numbering", anchors=anchors(shift=1))
    assert preview["ids"]["0303"] == "0304"
    assert preview["errata"] == [{"name": "first.yaml", "item": "ford"}]
    assert editor.recipe.read_text() == text

    editor.act("renumber", anchors=anchors(shift=1), errata_follow=errata_follow)
    assert {name: record | {"axial": None} for name, record in editor.hexes().items()} == {
        f"{int(name) + 1:04}": record | {"axial": None} for name, record in before.items()
    }
    assert "  - at: [0203..0205, 0505/0506]  # mine\n    set: {name: '0202'}" in editor.recipe.read_text()
    assert errata.read_text() == (ERRATA.replace("0303", "0304") if errata_follow else ERRATA)


def test_a_warning_is_listed_with_its_place_and_can_be_silenced(editor):
    legend = "legend:\n  terrain:\n    sea: {water: true}\n  features:\n    port: {needs_water: true}\n"
    map = load_map(editor.act("build")["paths"][0])
    inland = next(h for h in hexes_of("clear") if set(map.neighbours(h).values()).isdisjoint(hexes_of("sea")))
    editor.recipe.write_text(recipe_text(f"{legend}annotations:\n  - {{at: {inland}, add: {{features: port}}}}\n"))
    [warning] = [finding for finding in editor.view()["findings"] if finding["at"] == inland]
    editor.act("silence", code=warning["code"], at=inland, reason="It is printed so.")
    assert [finding for finding in editor.view()["findings"] if finding["at"] == inland] == []


def test_building_writes_both_maps(editor):
    editor.act("describe", place="0303", values={"name": "Ford"}, erratum=WHY)
    printed, corrected = map(load_map, editor.act("build")["paths"])
    assert [printed.hexes["0303"].get("name"), corrected.hexes["0303"].get("name")] == [None, "Ford"]


@pytest.mark.parametrize(
    ("action", "details", "said"),
    [
        ("mark", {"layer": "terrain", "places": {"0101": []}}, "cannot have none"),
        ("mark", {"layer": "routes", "places": {"0101": ["road"]}}, "cannot have road"),
        ("mark", {"layer": "terrain", "places": {"9999": ["sea"]}}, "no hex 9999"),
        ("mark", {"layer": "terrain", "places": {"0101": ["lava"]}, "erratum": WHY}, "lava"),
        ("describe", {"place": "0101", "values": {"name": "A"}, "erratum": {"why": " "}}, "needs its reason"),
        ("add-class", {"layer": "terrain", "name": "Forest"}, "already a class forest"),
        ("add-class", {"layer": "features", "name": "None"}, "none is taken"),
        ("change-class", {"layer": "terrain", "name": "sea", "new_name": "sea", "color": "blue"}, "blue"),
        ("flood", {"name": "A", "start": hexes_of("sea")[0], "stop": {"terrain": ["sea"]}}, "cannot start"),
        ("renumber", {"anchors": {"0101": [74, 70], "B7": [126, 100]}}, "anchor"),
        ("write", {"file": "other.yaml", "text": "", "fingerprint": ""}, "not this recipe"),
        ("explode", {}, "changed nothing"),
        ("mark", {"layer": "terrain", "places": 7}, "changed nothing"),
    ],
)
def test_what_cannot_be_done_is_refused_and_changes_nothing(editor, action, details, said):
    assert said in editor.refusal(action, **details)["message"]
    assert editor.recipe.read_text() == recipe_text()
    assert list(editor.recipe.parent.glob("*.yaml")) == [editor.recipe]
