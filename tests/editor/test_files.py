"""Nothing is lost, and no fault is a dead end."""

import io
import json

import pytest
from PIL import Image

from mapkit import Editor, InputError, build_maps
from support.editing import ERRATA, Routes, anchors, data_of, field, hexes_of, recipe_text, reset_folder

SEA = {"layer": "terrain", "places": {"0404": ["sea"], "0405": ["sea"]}}


def test_an_action_on_files_that_have_changed_is_refused(editor):
    seen = editor.get("status").json["revision"]
    editor.recipe.write_text(recipe_text("# by hand\n"))
    assert editor.refusal("mark", revision=seen, **SEA)["code"] == "changed-elsewhere"
    assert editor.recipe.read_text() == recipe_text("# by hand\n")


def test_undo_and_typed_text_never_overwrite_an_edit_by_hand(editor):
    editor.act("mark", **SEA)
    [opened] = editor.get("files").json
    editor.recipe.write_text(by_hand := editor.recipe.read_text() + "# by hand\n")
    assert editor.refusal("undo")["code"] == "changed-elsewhere"
    typed = {"file": opened["file"], "fingerprint": opened["fingerprint"], "text": "id: other\n"}
    assert editor.refusal("write", **typed)["code"] == "changed-elsewhere"
    assert editor.recipe.read_text() == by_hand


def test_undo_and_redo_give_back_the_very_bytes(editor):
    editor.recipe.write_bytes(before := recipe_text("title: Été\n").replace("\n", "\r\n").encode("cp1252"))
    editor.act("mark", **SEA)
    after = editor.recipe.read_bytes()
    assert after.count(b"\n") == after.count(b"\r\n")
    editor.act("undo")
    assert editor.recipe.read_bytes() == before
    editor.act("redo")
    assert editor.recipe.read_bytes() == after != before


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (recipe_text("legend: [\n"), "syntax"),
        (recipe_text("anotations: []\n"), "unknown-key"),
        (recipe_text("annotations:\n  - {at: 9999, set: {name: A}}\n"), "unknown-hex"),
        (recipe_text("errata: [missing.yaml]\n"), "unreadable"),
        (recipe_text().replace("field.png", "gone.png"), "image-missing"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_fault_is_shown_with_the_map_and_can_be_taken_back(editor, text, code):
    editor.recipe.write_text(text)
    assert editor.errors() == [code]
    assert editor.hexes().keys() == field().centers.keys()
    editor.act("restore")
    assert (editor.errors(), editor.recipe.read_text()) == ([], recipe_text())
    editor.act("undo")
    assert editor.recipe.read_text() == text


def test_contradicting_examples_are_mended_with_a_click(editor):
    place = hexes_of("clear")[0]
    editor.recipe.write_text(recipe_text().replace("sea: [", f"sea: [{place}, "))
    assert editor.errors() == ["example-conflict"]
    editor.act("mark", layer="terrain", places={place: ["clear"]})
    assert editor.recipe.read_text() == recipe_text()


def test_errata_that_no_longer_apply_are_mended_by_deleting_the_item(editor):
    errata = editor.recipe.with_name("first.yaml")
    errata.write_text(ERRATA.replace("0303", "3030"))
    editor.recipe.write_text(recipe_text("errata: [first.yaml]\n"))
    assert editor.errors() == ["unknown-hex"]
    editor.act("remove-item", file=str(errata), item="ford")
    assert editor.errors() == []


def test_anchors_that_fit_nothing_are_typed_again_without_moving_the_examples(editor):
    editor.recipe.write_text(recipe_text().replace("  0201:", "  B7:"))
    assert editor.errors()[0].startswith("anchor")
    assert "not those of the recipe" in editor.refusal("mark", **SEA)["message"]
    editor.act("renumber", anchors=anchors())
    assert editor.recipe.read_text() == recipe_text()


def test_opening_a_recipe_changes_nothing_but_to_pin_made_up_ids(tmp_path):
    recipe = reset_folder(tmp_path)
    Routes(recipe).view()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["field.png", "field.yaml"]
    assert recipe.read_text() == recipe_text()

    unpinned = tmp_path / "unpinned.yaml"
    unpinned.write_text("id: a  # mine\nimage: field.png\n")
    hexes = Routes(unpinned).hexes()
    assert unpinned.read_text().startswith("id: a  # mine\nimage: field.png\nsize: [")
    for hex_id, pixel in data_of(unpinned)["anchors"].items():
        assert pixel == pytest.approx(hexes[hex_id]["center"], abs=1)


def test_an_image_resumes_its_own_recipe_and_no_other(tmp_path):
    recipe, image = reset_folder(tmp_path), tmp_path / "field.png"
    assert Routes(image).recipe == recipe
    renamed = recipe.rename(tmp_path / "mine.yml")
    recipe.write_text("id: other\nimage: other.png\n")
    assert Routes(image).recipe == renamed
    renamed.unlink()
    assert Routes(image).errors() == []
    assert data_of(tmp_path / "field-2.yaml")["image"] == "field.png"


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        ("a.yaml", None, "unreadable"),
        ("a.png", None, "image-missing"),
        ("a.png", "words", "not-an-image"),
        ("a.yaml", ERRATA, "not-a-recipe"),
        ("a.json", json.dumps({"format": "mapkit-map"}), "not-a-recipe"),
    ],
    ids=lambda value: str(value)[:14],
)
def test_what_cannot_be_edited_is_refused_at_once(tmp_path, name, content, code):
    if content:
        (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=code):
        Editor(tmp_path / name)


def test_an_image_with_no_grid_gets_a_message_and_no_recipe(tmp_path):
    Image.new("RGB", (300, 300), "white").save(tmp_path / "blank.png")
    [finding] = Routes(tmp_path / "blank.png").view()["findings"]
    assert "grid" in finding["message"]
    assert not (tmp_path / "blank.yaml").exists()


def test_a_recipe_with_a_base_is_edited_by_annotations(editor, tmp_path):
    build_maps(editor.recipe, output=tmp_path)
    (tmp_path / "winter.yaml").write_text("id: winter\nbase: field.map.json\n")
    winter = Routes(tmp_path / "winter.yaml")
    winter.act("add-class", layer="terrain", name="ice")
    winter.act("mark", layer="terrain", places={"0101": ["ice"]})
    assert data_of(winter.recipe)["annotations"] == [{"at": "0101", "set": {"terrain": "ice"}}]
    assert (winter.hexes()["0101"]["terrain"], winter.view()["map"]["sheets"]) == ("ice", [])


def test_each_of_several_sheets_has_its_tiles_and_its_hexes(tmp_path):
    drawn, sheets = field(), {}
    width, height = drawn.image.size
    for name, left, right, columns in (("west", 0, 370, (1, 2, 5)), ("east", 190, width, (5, 6, 9))):
        drawn.image.crop((left, 0, right, height)).save(tmp_path / f"{name}.png")
        ids = [f"{column:02}{row:02}" for column in columns for row in (1, 7)]
        pixels = {hex_id: [round(drawn.centers[hex_id][0] - left), round(drawn.centers[hex_id][1])] for hex_id in ids}
        sheets[name] = {"image": f"{name}.png", "anchors": pixels}
    (tmp_path / "both.yaml").write_text(json.dumps({"id": "both", "sheets": sheets}, indent=2))
    both = Routes(tmp_path / "both.yaml")
    both.act("take-off", places=["0904"])
    assert both.hexes().keys() == drawn.centers.keys() - {"0904"}
    assert json.loads(both.recipe.read_text())["playable"]["exclude"][0][2] == "east"
    tile = Image.open(io.BytesIO(both.get("tiles/1/0/0/0").data))
    assert tile.getpixel((300, 200)) == pytest.approx(drawn.image.getpixel((490, 200)), abs=12)
