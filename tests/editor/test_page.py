"""The editor in Chromium, with the mouse and the keys."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

from playwright.sync_api import expect

from mapkit import load_map
from support.editing import Author, anchors, data_of, field, hexes_of, recipe_text, running_editor

MARKUP = "<img src=x onerror=alert(1)><b>&amp;"
SHOWS_FOREST = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const isGreen = (red, index) => index % 4 === 0 && data[index + 1] > red + 30 && data[index + 2] < red;
    return data.filter(isGreen).length > (canvas.width * canvas.height) / 5;
}"""


def examples(recipe, layer):
    return data_of(recipe)["examples"].get(layer, {})


def test_from_a_bare_scan_to_a_built_map_and_on_after_a_kill(tmp_path, visitor):
    author = visitor
    drawn, recipe = field(), tmp_path / "scan.yaml"
    drawn.image.save(tmp_path / "scan.png")
    river = [corner for column in range(1, 6) for corner in drawn.corners(f"{column:02}03")[4:2:-1]]
    road = {name for side in drawn.roads for name in side.split("/")}
    road = [max(name for name in road if int(name[:2]) == column) for column in range(1, 10)]

    with running_editor(tmp_path / "scan.png") as (_, address):
        author.open(address)
        author.drop_proposals()
        for name in ("clear", "forest", "sea"):
            author.press("n")
            author.answer(name)
            author.click(*hexes_of(name)[::4])
        author.press("b", "n")
        author.answer("river")
        author.drag(river)
        author.press("r", "n")
        author.answer("road")
        author.drag([drawn.centers[name] for name in road])
        author.press("Control+s")
        expect(author.page.get_by_role("dialog")).to_contain_text("Give this file to your engine")

    built = load_map(tmp_path / "scan.map.json")
    assert {name: record["terrain"] for name, record in built.hexes.items()} == drawn.terrain
    assert len(examples(recipe, "barriers")["river"]) == 9
    assert set(examples(recipe, "barriers")["river"]) < drawn.rivers
    assert examples(recipe, "routes")["road"] == [f"{a}/{b}" for a, b in pairwise(road)]
    found = {side for side, record in built.hexsides.items() if "barriers" in record}
    assert set(examples(recipe, "barriers")["river"]) < found

    expect(author.page.get_by_role("alert")).to_contain_text("The editor has stopped")
    with running_editor(tmp_path / "scan.png") as (_, address):
        author.open(address)
        expect(author.page.locator("#palette [aria-pressed=true]")).to_contain_text("road")
        author.press("u")
        author.settle()
        assert examples(recipe, "routes") == {"road": []}


def test_doubts_are_answered_with_one_key_each_and_taken_back(author, recipe):
    alike = hexes_of("clear")[-3:]  # a class that looks like another leaves room for doubt
    recipe.write_text(recipe_text(f"    meadow: [{', '.join(alike)}]\n"))
    author.press("d")
    question = author.page.locator("#doubts h3").first

    def asked():
        expect(question).to_contain_text("Which terrain is")
        return re.search(r"\d{4}", question.inner_text())[0]

    first, guess = asked(), author.page.locator("#guess h3").inner_text()
    author.press("Enter")
    second = asked()
    author.press("3")
    author.settle()
    assert first in examples(recipe, "terrain")[guess]
    assert second in examples(recipe, "terrain")["sea"]

    author.press("Backspace")
    expect(question).to_contain_text(second)
    assert second not in examples(recipe, "terrain")["sea"]


def test_the_sheet_shows_a_class_least_certain_first_and_corrects_it(author, recipe):
    author.press("s", "2")
    crops = author.page.locator("#crops button")
    expect(crops).to_have_count(len(hexes_of("forest")))
    labels = crops.all_inner_texts()
    chances = [100 if "✓" in label else int(re.search(r"(\d+)%", label)[1]) for label in labels]
    assert chances == sorted(chances)
    author.page.wait_for_function(SHOWS_FOREST, arg=crops.first.locator("canvas").element_handle())

    crops.first.click()
    author.press("3")
    expect(crops.first).to_have_text("→ sea")
    author.settle()
    assert labels[0][:4] in examples(recipe, "terrain")["sea"]


def test_a_misprint_asks_for_its_reason_and_undo_takes_it_all_back(author, recipe):
    one, other = hexes_of("clear")[4:6]
    author.press("p", "3")
    author.click(one)
    author.answer("The bay is missing.", "Errata, 2")
    author.click(other)
    expect(author.page.locator("#errata")).to_contain_text("Errata, 2 · 2 places")
    errata = recipe.with_name("field-errata.yaml")
    [item] = data_of(errata, "errata")["items"]
    assert (item["why"], item["changes"][0]["at"]) == ("The bay is missing.", [one, other])
    assert recipe.read_text() == recipe_text("errata: [field-errata.yaml]\n")

    author.press("Control+z", "Control+z")
    author.settle()
    assert (recipe.read_text(), errata.exists()) == (recipe_text(), False)
    author.press("Control+Shift+z")
    expect(author.page.locator("#errata")).to_contain_text("1 place")


def test_keys_alone_go_to_a_place_and_mark_it_and_a_reload_keeps_the_place(author, recipe):
    author.press("b", "n")
    author.answer("ridge")
    author.press("g")
    author.answer("303")
    author.press("ArrowDown", ".", ".", "Enter")
    author.settle()
    assert examples(recipe, "barriers") == {"ridge": ["0304/0403"]}

    author.page.reload()
    author.settle()
    expect(author.page.locator("#detail h3")).to_have_text("0304/0403")
    author.press("Delete")
    author.settle()
    assert examples(recipe, "barriers") == {"ridge": []}


def test_typed_ids_renumber_the_map(author, recipe):
    author.press("i")
    for old, new in zip(anchors(), anchors(shift=1010), strict=True):
        author.click(old)
        author.answer(new)
    author.settle()
    expect(author.page.locator("#detail")).to_contain_text("63 hexes get a new id")
    assert recipe.read_text() == recipe_text()
    author.press("Control+Enter")
    expect(author.page.locator("#detail")).to_contain_text("1111 to 1917")
    assert examples(recipe, "terrain")["sea"] == [str(int(name) + 1010) for name in hexes_of("sea")[:3]]


def test_the_outline_line_and_region_tools(author, recipe):
    author.press("o")
    author.click("0904")
    author.settle()
    assert len(data_of(recipe)["playable"]["exclude"]) == 1
    author.click("0904")
    author.settle()
    assert data_of(recipe)["playable"]["exclude"] == []

    author.press("r", "n")
    author.answer("path")
    author.press("l")
    x, y = field().centers["0505"]
    author.drag([(x, y - 40), (x + 10, y), (x, y + 40)])
    author.press("a")
    author.answer("All")
    author.click("0202")
    author.choose("Yes, flood them")
    author.settle()
    line, flood = data_of(recipe)["annotations"]
    assert (line["at"], [y for _, y in line["set"]["lines"]["path"][0]][::2]) == ("0505", [-0.5, 0.5])
    assert flood == {"flood": {"from": "0202"}, "add": {"regions": "all"}}


def test_markup_in_names_is_shown_as_text(author, recipe):
    page = author.page
    author.press("f", "n")
    author.answer(MARKUP)
    author.click("0303")
    author.press("p", "e")
    author.answer(MARKUP, MARKUP)
    expect(page.get_by_role("dialog", name="Name 0303")).to_be_visible()
    author.answer(MARKUP)
    for part in ("#palette", "#detail p b", "#errata", "#banner", "#hint"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    author.press("s")
    expect(page.locator("#sheet h3")).to_contain_text(MARKUP)
    recipe.write_text(recipe_text(f"'{MARKUP}': 1\n"))
    expect(page.locator("#findings")).to_contain_text(MARKUP)
    assert page.locator("img[src=x]").count() == 0


def test_a_finding_leads_to_its_place(author, recipe):
    legend = "legend:\n  terrain:\n    sea: {water: true}\n  features:\n    port: {needs_water: true}\n"
    recipe.write_text(
        recipe_text(f"{legend}annotations:\n  - {{where: {{terrain: forest}}, add: {{features: port}}}}\n")
    )
    finding = author.page.locator("#findings li button").first
    finding.click()
    expect(author.page.locator("#detail h3")).to_have_text(re.search(r"\d{4}", finding.inner_text())[0])


def test_a_file_broken_on_disk_is_mended_in_the_page(author, recipe):
    recipe.write_text(recipe_text("titel: Field\n"))
    expect(author.page.get_by_role("alert")).to_contain_text("did you mean title")
    author.page.get_by_role("button", name="Mend the YAML").click()
    expect(author.page.get_by_role("textbox")).to_be_focused()
    author.page.keyboard.insert_text("title: Field")
    author.press("Control+s")
    expect(author.page.get_by_role("alert")).to_have_count(0)
    assert recipe.read_text() == recipe_text("title: Field\n")


def test_a_second_tab_follows_the_first(author, recipe, served):
    other = Author(author.page.context.new_page())
    other.open(served[1], afresh=True)
    author.press("n")
    author.answer("marsh")
    expect(other.page.locator("#toast")).to_contain_text("changed in another tab")
    other.press("n")
    other.answer("hills")
    assert list(examples(recipe, "terrain"))[-2:] == ["marsh", "hills"]
    other.page.close()


def test_a_page_from_another_origin_is_refused_even_with_the_token(author, recipe, served, tmp_path):
    root, _, token = served[1].partition("?token=")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as foreign:
        threading.Thread(target=foreign.serve_forever, daemon=True).start()
        author.page.goto(f"http://127.0.0.1:{foreign.server_port}/")
        foreign.shutdown()
    author.page.evaluate(
        "to => document.body.append(Object.assign(document.createElement('form'), to))",
        {"method": "post", "action": f"{root}{token}/actions"},
    )
    with author.page.expect_response(f"{root}{token}/actions") as posted:
        author.page.evaluate("document.forms[0].submit()")
    assert posted.value.status == 403
    expect(author.page.locator("body")).to_contain_text("Refused")
    assert recipe.read_text() == recipe_text()
