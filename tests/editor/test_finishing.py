"""From a scan to a finished map in Chromium, and what the page says on the way."""

import os
import random
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect

import mapkit
from support.editing import ERRATA, anchors, data_of, field, hexes_of, recipe_text, running_editor

ROUTES = "legend:\n  routes: {road: {}, rail: {}}\n"


def printed(recipe):
    return mapkit.load_map(mapkit.build_maps(recipe)[0].printed_path)


def change_files(author, recipe, text):
    """Returns once the page shows this recipe."""
    recipe.write_text(f"title: Changed\n{text}".replace("id: field", "id: changed", 1))
    expect(author.page.locator("h1")).to_have_text("changed")
    author.settle()


def test_a_pdf_is_taken_to_a_finished_map(tmp_path, visitor):
    author, page = visitor, visitor.page
    field().image.save(tmp_path / "scan.pdf", resolution=300, quality=95)
    odd = hexes_of("clear")[5]
    with running_editor(tmp_path / "scan.pdf") as (_, address):
        author.open(address)
        author.drop_proposals()
        expect(page.locator("#detail")).to_contain_text("These ids are made up")
        author.press("Control+s")
        expect(page.get_by_role("dialog")).to_contain_text("The terrain has no names yet")
        author.press("Escape")
        for name in ("clear", "forest", "sea"):
            author.press("n")
            author.answer(name)
            author.click(*hexes_of(name)[::4])
        author.settle()
        expect(page.locator("#progress")).to_contain_text("Not finished")

        author.press("k", "3")
        author.in_view("terrain 1")
        author.click_in_view(odd)
        author.press("Enter")
        expect(page.locator("#progress")).to_contain_text("✓ Finished")
        author.settle()
    assert mapkit.map_status(tmp_path / "scan.yaml").finished
    terrain = {name: record["terrain"] for name, record in printed(tmp_path / "scan.yaml").hexes.items()}
    assert terrain == field().terrain | {odd: "sea"}


def test_proofreading_leads_through_each_layer_and_can_be_taken_back(author, recipe):
    change_files(author, recipe, recipe_text("legend:\n  barriers: {wall: {}}\n"))
    author.press("k")
    author.in_view("terrain 1")
    author.press("Enter")
    author.in_view("barriers 1")
    author.click_in_view("0303/0304")
    author.press("Shift+ArrowDown", ".", "Space", "Space")
    author.settle()
    assert list(printed(recipe).hexsides) == ["0303/0304"]
    assert mapkit.map_status(recipe).layers["terrain"].confirmed == 63
    author.press("t", "Delete")
    expect(author.page.locator("#proofread-head")).to_contain_text("54 hexes to confirm")


def test_an_example_shows_what_else_it_changed_and_can_be_kept_to_its_place(author, recipe):
    before, place = printed(recipe), hexes_of("forest")[4]
    author.press("f", "n")
    author.answer("grove")
    author.click(place)
    outcome = author.page.locator("#outcome")
    expect(outcome).to_contain_text("none → grove")
    outcome.get_by_role("button", name="Only here").click()
    expect(outcome).to_contain_text("no other place changed")
    assert [name for name, record in printed(recipe).hexes.items() if record != before.hexes[name]] == [place]


def test_a_large_change_waits_for_a_yes(author, recipe):
    author.press("a")
    author.answer("All")
    author.click("0202")
    expect(author.page.get_by_role("dialog")).to_contain_text("63 of the 63 hexes")
    author.press("Enter", "1", "Escape")
    expect(author.page.locator("#toast")).to_have_text("Nothing was changed.")
    assert recipe.read_text() == recipe_text()


def test_a_road_that_is_traced_over_a_railway_leaves_it(author, recipe):
    rail = "annotations:\n  - {path: 0303..0305, add: {routes: rail}}\n"
    change_files(author, recipe, recipe_text(f"  routes:\n    road: []\n{ROUTES}{rail}"))
    author.press("r")
    author.drag([field().centers[name] for name in ("0303", "0305")])
    expect(author.page.locator("#outcome")).to_contain_text("rail stayed at 2 places")
    assert printed(recipe).hexsides["0303/0304"]["routes"] == ["rail", "road"]
    author.page.get_by_role("button", name="Leave only road").click()
    expect(author.page.locator("#outcome")).to_contain_text("road at 2 places")
    expect(author.page.locator("#outcome")).not_to_contain_text("stayed")
    author.settle()
    assert printed(recipe).hexsides["0303/0304"]["routes"] == ["road"]


def test_a_barrier_that_is_drawn_through_hexes_is_offered_as_a_route(author, recipe):
    author.press("b", "n")
    author.answer("stream")
    author.drag([field().centers[name] for name in ("0303", "0305")])
    author.choose("Make stream a route")
    expect(author.page.locator("#outcome")).to_contain_text("stream at 2 places")
    examples = data_of(recipe)["examples"]
    assert (examples.get("barriers", {}), examples["routes"]) == ({}, {"stream": ["0303/0304", "0304/0305"]})


def test_doubts_take_one_answer_at_a_time_and_back_takes_back_only_an_answer(author, recipe):
    change_files(author, recipe, recipe_text(f"    meadow: [{', '.join(hexes_of('clear')[-3:])}]\n"))
    page, before = author.page, data_of(recipe)["examples"]
    author.press("d")
    page.locator("#guess").dblclick()
    author.settle()
    expect(page.locator("#doubts")).to_contain_text("1 answered")
    author.press("Escape")
    author.click("0303")
    author.press("e")
    author.answer("Ford")
    author.press("d", "Backspace")
    expect(page.locator("#doubts")).to_contain_text("0 answered")
    author.settle()
    assert (data_of(recipe)["examples"], data_of(recipe)["annotations"][0]["set"]) == (before, {"name": "Ford"})
    while page.locator("#guess").count():
        author.press("Space")
    expect(page.locator("#doubts h3")).to_contain_text("skipped")


def test_no_tool_is_left_in_hand_by_a_sheet_and_no_ids_by_the_numbering_tool(author, recipe):
    author.press("s", "2", "m")
    author.drag([field().centers[name] for name in ("0202", "0705")])
    author.press("Home", "i")
    for old, new in zip(anchors(), anchors(shift=1010), strict=True):
        author.click(old)
        author.answer(new)
    author.settle()
    author.press("Escape", "Control+Enter")
    expect(author.page.locator("#toast")).to_contain_text("Type some ids")
    assert recipe.read_text() == recipe_text()


def test_a_region_keeps_its_stops_and_is_drawn_as_a_polygon_and_found_by_name(author, recipe):
    wood = f"annotations:\n  - flood: {{from: {hexes_of('forest')[0]}, stop: {{terrain: [clear, sea]}}}}\n"
    change_files(author, recipe, recipe_text(wood + "    add: {regions: wood}\n"))
    author.press("x")
    author.answer("Côte Sud")
    expect(author.page.locator("#hint")).to_contain_text("Click the corners")
    (left, top), (_, bottom) = field().centers["0505"], field().centers["0507"]
    for corner in ((left - 20, top - 20), (left + 20, top - 20), (left + 20, bottom + 20), (left - 20, bottom + 20)):
        author.page.mouse.click(*author.on_screen(corner))
    author.press("Enter")
    author.settle()
    assert data_of(recipe)["annotations"][-1]["at"] == ["0505", "0506", "0507"]
    for _ in range(2):
        author.page.locator("#detail").get_by_role("button", name="wood").click()
        expect(author.page.locator("#detail")).to_contain_text("stops at clear, sea")
    author.press("Escape", "g")
    author.answer("cote")
    expect(author.page.locator("#detail h3")).to_have_text("0506")


def test_an_item_is_reopened_and_a_blank_reason_is_asked_for_again(author, recipe):
    (errata := recipe.with_name("first.yaml")).write_text(ERRATA.replace("map: field", "map: changed"))
    change_files(author, recipe, recipe_text("errata: [first.yaml]\n"))
    author.press("Shift+P")
    author.page.get_by_role("textbox").first.fill("  ")
    author.press("Enter")
    expect(author.page.get_by_role("dialog")).to_contain_text("Spaces alone")
    author.press("Escape")
    author.page.get_by_role("button", name="Add to ford").click()
    author.press("3")
    author.click(hexes_of("clear")[4])
    author.settle()
    assert [len(item["changes"]) for item in data_of(errata, "errata")["items"]] == [2]


def test_a_warning_about_a_short_piece_has_its_button(author, recipe):
    wall = "legend:\n  barriers: {wall: {continuous: true}}\nannotations:\n  - {at: 0404/0405, add: {barriers: wall}}\n"
    change_files(author, recipe, recipe_text(wall))
    author.press(";")
    author.page.get_by_role("button", name="wall comes in short pieces").click()
    expect(author.page.locator("#findings")).to_contain_text("Findings (0)")


def test_an_image_with_no_grid_offers_no_yaml(tmp_path, visitor):
    Image.new("RGB", (300, 300), "white").save(tmp_path / "blank.png")
    with running_editor(tmp_path / "blank.png") as (_, address):
        visitor.open(address)
        expect(visitor.page.locator("#banner")).to_contain_text("grid")
        expect(visitor.page.locator("#banner button")).to_have_count(0)
        expect(visitor.page.locator("#banner")).not_to_contain_text("line 1")


@pytest.fixture
def launcher():
    """What makes permissions hold for the editor, which they do not for root."""
    if os.geteuid():
        return ()
    if not shutil.which("setpriv"):
        pytest.skip("root can write to any folder")
    return "setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"


def test_a_read_only_folder_is_said_to_be_so_and_its_image_gets_a_recipe_elsewhere(tmp_path, visitor, launcher):
    author, (locked, work) = visitor, (tmp_path / "locked", tmp_path / "work")
    for folder in (locked, work):
        folder.mkdir()
    for name in ("field", "other"):
        field().image.save(locked / f"{name}.png")
    (locked / "field.yaml").write_text(recipe_text())
    locked.chmod(0o555)
    with running_editor(locked / "other.png", launcher=launcher, cwd=work) as (_, address):
        author.open(address)
        assert data_of(work / "other.yaml")["image"] == "../locked/other.png"
    with running_editor(locked / "field.yaml", launcher=launcher) as (_, address):
        author.open(address)
        expect(author.page.locator("#banner")).to_contain_text("read-only")
        author.press("3")
        author.click("0404")
        expect(author.page.locator("#toast")).to_contain_text("nothing was changed")
        assert (locked / "field.yaml").read_text() == recipe_text()
        locked.chmod(0o755)
        expect(author.page.locator("#banner")).to_be_empty()
        author.click("0404")
        author.settle()
        assert "0404" in data_of(locked / "field.yaml")["examples"]["terrain"]["sea"]


def test_a_random_click_with_any_tool_is_saved_or_answered(author, recipe):
    change_files(author, recipe, recipe_text("legend:\n  features: {town: {}}\n  routes: {road: {}}\n"))
    page, chance = author.page, random.Random(0)

    def files():
        return [path.read_bytes() for path in sorted(recipe.parent.iterdir()) if path.suffix != ".png"]

    for step in range(25):
        author.press(*chance.choice(["t1", "t3", "f", "f0", "r", "o", "l", "ti"]))
        before = files()
        page.evaluate("document.querySelector('#toast').textContent = ''")
        author.click(chance.choice(["0303", "0304", "0904"]), button=chance.choice(["left", "left", "right"]))
        expect(page.locator("dialog[open]").or_(page.get_by_text("Saved and up to date")).first).to_be_visible()
        if page.locator("dialog[open]").count():
            author.press("Escape")
            expect(page.locator("dialog")).to_have_count(0)
        else:
            assert files() != before or page.locator("#toast").text_content(), step
        author.settle()
        expect(page.locator("#banner")).to_be_empty()
