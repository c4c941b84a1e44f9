"""The names screen, in a browser."""

import pytest
from playwright.sync_api import expect

import mapkit
from support.editing import Routes, data_of, running_editor
from support.lettered import named_map
from support.scans import examples_of, pixel, recipe_data, write_recipe

DRAWN, NAMES = named_map()
NAMELESS = max(DRAWN.cities)
HEX_OF = {name: hex_id for hex_id, name in NAMES.items()}
TOLD = {name: [pixel(DRAWN, HEX_OF[name])] for name in ("Aldersby", "Brennick", "Dunmarsh", "Elstow", "Garrick")}


def start(folder, names):
    for path in folder.glob("*.txt"):
        path.unlink()
    return write_recipe(folder, recipe_data(DRAWN, examples=examples_of(DRAWN) | ({"names": names} if names else {})))


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    folder = tmp_path_factory.mktemp("named")
    DRAWN.image.save(folder / "scan.png")
    with running_editor(start(folder, None)) as (_, address):
        yield folder, address


def open_names(visitor, named, names):
    recipe = start(named[0], names)
    visitor.open(named[1], afresh=True)
    visitor.press("w")
    expect(visitor.page.locator("#named li")).to_have_count(len(NAMES))
    return recipe


def built_names(recipe):
    return {at: record["name"] for at, record in mapkit.Digitizer().read(recipe).map.hexes.items() if "name" in record}


def test_enter_alone_names_a_map_that_has_no_examples(visitor, named):
    recipe = open_names(visitor, named, None)
    assert "names" not in data_of(recipe)["examples"]
    for done in range(1, len(NAMES) + 2):
        visitor.press("Enter")
        expect(visitor.page.locator("#names li.checked")).to_have_count(done)
    visitor.settle()
    expect(visitor.page.locator("#names h3").first).to_have_text(f"{len(NAMES)} names, 0 to confirm")
    assert len(data_of(recipe)["examples"]["names"]) == 5
    assert built_names(recipe) == NAMES


def test_a_name_is_corrected_moved_taken_away_and_added_by_typing(visitor, named):
    recipe, page = open_names(visitor, named, TOLD), visitor.page

    def enter(hex_id, field, text):
        page.locator(f'#names li[data-place="{hex_id}"] input.{field}').fill(text)
        visitor.press("Enter")
        visitor.settle()

    expect(page.locator("#unnamed li")).to_have_attribute("data-place", NAMELESS)
    enter(HEX_OF["Elstow"], "name", "<b>Él</b> stow")
    enter(HEX_OF["Farleigh"], "place", "1008")
    enter(HEX_OF["Ivybridge"], "name", "")
    enter(NAMELESS, "name", "Newton")
    enter(HEX_OF["Hompré"], "place", "7777")
    expect(page.locator("#toast")).to_contain_text("7777")
    wanted = NAMES | {HEX_OF["Elstow"]: "<b>Él</b> stow", "1008": "Farleigh", NAMELESS: "Newton"}
    del wanted[HEX_OF["Farleigh"]], wanted[HEX_OF["Ivybridge"]]
    assert built_names(recipe) == wanted
    assert data_of(recipe)["examples"]["names"]["Garrick"] == TOLD["Garrick"]


def test_another_word_starts_a_region_or_names_a_chain(visitor, named):
    recipe, page = open_names(visitor, named, TOLD), visitor.page
    word = page.locator('li[data-word="WESTMARK"]')
    word.get_by_role("button", name="Chain").click()
    visitor.answer("West Road")
    visitor.settle()
    assert data_of(recipe)["chains"] == {"west-road": {"name": "West Road"}}
    [change] = data_of(recipe)["annotations"]
    assert len(change["at"]) == 13
    assert set(change["at"]) < DRAWN.roads
    word.get_by_role("button", name="Region").click()
    expect(page.locator("dialog[open] input").first).to_have_value("WESTMARK")
    visitor.press("Enter")
    expect(page.locator("#detail h3")).to_have_text("WESTMARK")


def test_a_river_is_named_from_end_to_end_and_a_name_replaces_an_annotation(named, tmp_path):
    DRAWN.image.save(tmp_path / "scan.png")
    annotations = [{"at": NAMELESS, "set": {"name": "Old"}}]
    editor = Routes(write_recipe(tmp_path, recipe_data(DRAWN, annotations=annotations)))
    editor.act("name-chain", name="Wend", layer="barriers", line="river", side=min(DRAWN.rivers))
    sides = editor.view()["map"]["printed"]["hexsides"]
    assert {side for side, record in sides.items() if record.get("chains") == ["wend"]} >= DRAWN.rivers
    editor.act("name", place=NAMELESS, text=" New  Town ")
    assert editor.hexes()[NAMELESS]["name"] == "New Town"
    assert "has no name" in editor.refusal("name", place=NAMELESS, text="none")["message"]
    taken = editor.refusal("name", place=HEX_OF["Elstow"], text="New Town", instead_of=NAMELESS)
    assert "is Elstow" in taken["message"]
