"""The cards of the first look: through the routes, and in Chromium."""

import pytest
from playwright.sync_api import expect

from mapkit import load_map, map_status
from support.drawn import draw_map
from support.editing import PATIENCE, anchors, data_of, field, hexes_of, running_editor
from support.lettered import map_with_key


def propose(recipe, more=""):
    """Forest is proposed twice over, and there is a class that is only in the key."""
    forest, river = hexes_of("forest"), sorted(field().rivers)
    lists = {
        "clear": hexes_of("clear")[:4],
        "woods": forest[:3],
        "terrain-3": forest[3:6],
        "water": hexes_of("sea")[:4],
    }
    lines = ["id: field", "image: field.png", "anchors:", *(f"  {name}: {pixel}" for name, pixel in anchors().items())]
    lines += ["proposed:", "  terrain:", *(f"    {name}: [{', '.join(places)}]" for name, places in lists.items())]
    lines += ["  features:", "    port: []", "  barriers:", f"    river: [{', '.join(river[:5])}]"]
    lines += ["legend:", "  terrain:", "    woods: {name: Woods}", "  features:", "    port: {name: Port}"]
    recipe.write_text("\n".join(lines) + "\n" + more)
    return lists


def card(editor, name, **changes):
    return next(card for card in editor.view()["map"]["proposals"] if card["name"] == name) | changes


def test_accepting_makes_examples_of_the_places_seen_and_changes_nothing(editor):
    lists = propose(editor.recipe)
    before = editor.hexes()
    editor.act("accept-proposals", cards=[card(editor, "clear", places=lists["clear"][1:])])
    data = data_of(editor.recipe)
    assert data["examples"] == {"terrain": {"clear": lists["clear"][1:]}}
    assert list(data["proposed"]["terrain"]) == ["woods", "terrain-3", "water"]
    assert all(editor.hexes()[place] == before[place] for place in hexes_of("clear") + hexes_of("sea"))
    assert map_status(editor.recipe).layers["terrain"].confirmed == 3


def test_a_taken_name_joins_two_classes_wherever_they_are_named(editor):
    lists = propose(editor.recipe, f"annotations:\n  - at: {hexes_of('sea')[-1]}\n    set: {{terrain: terrain-3}}\n")
    editor.act("accept-proposals", cards=[card(editor, "terrain-3", new_name="WOODS")])
    editor.act("accept-proposals", cards=[card(editor, "woods", new_name="forest")])
    data = data_of(editor.recipe)
    assert sorted(data["examples"]["terrain"]["forest"]) == sorted(lists["woods"] + lists["terrain-3"])
    assert data["legend"]["terrain"] == {"forest": {"name": "Woods"}}
    assert {record["terrain"] for record in editor.hexes().values()} == {"clear", "forest", "water"}
    assert editor.hexes()[hexes_of("sea")[-1]]["terrain"] == "forest"


def test_dropping_takes_the_caption_too_and_undo_brings_both_back(editor):
    propose(editor.recipe)
    text, dropped = editor.recipe.read_text(), [card(editor, "port"), card(editor, "river")]
    editor.act("drop-proposals", cards=dropped)
    data = data_of(editor.recipe)
    assert list(data["proposed"]) == list(data["legend"]) == ["terrain"]
    assert "not proposed any more" in editor.refusal("accept-proposals", cards=dropped)["message"]
    editor.act("undo")
    assert editor.recipe.read_text() == text


def test_the_palette_renames_and_deletes_a_proposed_class(editor):
    propose(editor.recipe)
    assert "already" in editor.refusal("change-class", layer="terrain", name="water", new_name="clear")["message"]
    editor.act("change-class", layer="terrain", name="water", new_name="sea")
    editor.act("remove-class", layer="terrain", name="terrain-3")
    assert list(data_of(editor.recipe)["proposed"]["terrain"]) == ["clear", "woods", "sea"]


def test_a_key_that_cannot_be_read_changes_nothing(editor):
    propose(editor.recipe)
    text = editor.recipe.read_text()
    assert "no caption" in editor.refusal("read-key", key={"box": [0, 0, 60, 60]})["message"]
    assert "gone.png" in str(editor.refusal("read-key", key={"image": "gone.png"}))
    assert editor.recipe.read_text() == text


def test_cards_are_settled_with_the_keys(served, recipe, visitor):
    lists, author, page = propose(recipe), visitor, visitor.page
    author.open(served[1], afresh=True)
    author.press("\\")
    cards = page.locator("#cards article")
    expect(cards).to_have_count(6)
    expect(cards.nth(1)).to_contain_text("“Woods” in the key")

    author.press("2", "Enter", "Enter", "j")
    page.get_by_role("dialog").locator("select").select_option("woods")
    author.choose("Join")
    expect(page.get_by_role("dialog")).to_have_count(0)
    author.press("n")
    author.answer("sea")
    author.press("Delete", "Enter")
    expect(page.locator("#first-look")).to_be_hidden()
    expect(page.locator("#progress")).to_contain_text("3 classes")
    author.settle()

    data = data_of(recipe)
    assert "proposed" not in data
    assert data["examples"]["terrain"] == {
        "clear": [lists["clear"][0], *lists["clear"][2:]],
        "woods": lists["woods"] + lists["terrain-3"],
        "sea": lists["water"],
    }
    assert list(data["examples"]) == ["terrain", "barriers"]


def test_a_bare_scan_opens_on_cards_and_two_keys_build_it(tmp_path, visitor):
    author, page = visitor, visitor.page
    field().image.save(tmp_path / "scan.png")
    with running_editor(tmp_path / "scan.png") as (_, address):
        author.open(address)
        expect(page.locator("#cards")).to_contain_text("water")
        author.press("Shift+Enter", "Control+s")
        expect(page.get_by_role("dialog")).to_contain_text("Give this file to your engine")
    built = load_map(tmp_path / "scan.map.json")
    assert {name for name, record in built.hexes.items() if record["terrain"] == "water"} == set(hexes_of("sea"))
    assert "proposed" not in data_of(tmp_path / "scan.yaml")


def test_a_box_round_the_key_names_the_classes_and_leaves_the_examples(tmp_path, visitor):
    author, page, recipe = visitor, visitor.page, tmp_path / "scan.yaml"
    image, box = map_with_key()
    image.save(tmp_path / "scan.png")
    drawn = draw_map(spacing=80, margin=60)
    pixels = {kind: [] for kind in drawn.terrain.values()}
    for name, kind in drawn.terrain.items():
        pixels[kind].append([round(value) for value in drawn.centers[name]])
    lines = ["id: scan", "image: scan.png", "examples:", f"  terrain: {{trees: {pixels['forest'][::4]}}}"]
    recipe.write_text("\n".join([*lines, "proposed:", f"  terrain: {{other: {pixels['clear'][:4]}}}", ""]))
    with running_editor(recipe) as (_, address):
        author.open(address)
        author.press("Shift+K")
        picker = page.locator("#key-picker").bounding_box()
        zoom = picker["width"] / image.width
        page.mouse.move(picker["x"] + zoom * box[0], picker["y"] + zoom * box[1])
        page.mouse.down()
        page.mouse.move(picker["x"] + zoom * box[2], picker["y"] + zoom * box[3])
        page.mouse.up()
        author.press("Enter")
        expect(page.locator("#cards")).to_contain_text("“River” in the key", timeout=5000 * PATIENCE)
    data = data_of(recipe)
    assert data["key"]["box"] == pytest.approx(box, abs=6)
    assert data["legend"]["terrain"]["trees"] == {"name": "Forest"}
    assert not data["proposed"]["terrain"].keys() & {"other", "forest", "trees"}
