import json
from html import unescape

import pytest
import yaml
from markdown_it import MarkdownIt
from PIL import Image

from mapkit import apply_errata, diff_maps, format_diff
from support.maps import changes, errata, small_map

MARKUP = "<img src=x onerror=alert(1)></script> **a** [b](c) `d` | &amp; {{ 7*7 }} \\"


@pytest.fixture
def marked_up():
    quoted = json.dumps(MARKUP)
    sheet = errata(
        f"legend: {{features: {{{quoted}: {{}}}}}}\nitems:\n  - id: item\n    cite: {quoted}\n    why: {quoted}\n"
        f"    changes: [{{at: 0303, set: {{name: {quoted}}}, add: {{features: {quoted}}}}}]\n"
    )
    return diff_maps(small_map(title=MARKUP), apply_errata(small_map(title=MARKUP), sheet).map)


@pytest.fixture
def open_page(browser, tmp_path):
    """Open a diff's page from a file. Anything that the page fetches, or complains of, fails the test."""
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: request.url.endswith("diff.html") or trouble.append(request.url))

    def show(diff, **options):
        (tmp_path / "diff.html").write_text(format_diff(diff, "html", **options), encoding="utf-8")
        page.goto((tmp_path / "diff.html").as_uri())
        return page

    yield show
    page.close()
    assert not trouble


def test_markup_stays_text_in_text_json_and_errata(marked_up):
    assert f"name: none -> {MARKUP}" in format_diff(marked_up)
    assert MARKUP in [change["after"] for change in json.loads(format_diff(marked_up, "json"))["changes"]]
    item = yaml.safe_load(format_diff(marked_up, "errata"))["items"][1]
    assert item["cite"] == item["changes"][0]["set"]["name"] == MARKUP


def test_markup_stays_text_in_markdown(marked_up):
    html = MarkdownIt("commonmark").enable("table").render(format_diff(marked_up, "markdown"))
    assert unescape(html).count(MARKUP) == 5
    assert not any(tag in html for tag in ("<img", "<a ", "<code", "<strong>a"))


def test_a_name_cannot_drive_the_terminal_or_call_a_person():
    diff = diff_maps(small_map(), small_map(hexes={"0101": {"name": "\x1b[2J\n# @all"}}))
    assert "\\x1b[2J\\n# @all" in format_diff(diff)
    assert "@all" not in format_diff(diff, "markdown")


def test_markdown_fits_in_a_comment():
    names = {name: {"name": name * 400} for name in small_map(9, 9).hexes}
    text = format_diff(diff_maps(small_map(9, 9), small_map(9, 9, hexes=names)), "markdown")
    assert len(text) < 65_000
    assert "Cut short" in text


def test_markup_stays_text_in_the_page(marked_up, open_page):
    page = open_page(marked_up)
    assert page.inner_text("h1") == MARKUP
    assert page.inner_text(".card li >> nth=-1") == f"name: none -> {MARKUP}"
    assert page.locator("img[src=x]").count() == 0


def test_the_page_has_crops_that_differ_and_a_swipe(open_page):
    page = open_page(diff_maps(small_map(), small_map(hexes={"0303": {"terrain": "sea"}})))
    assert page.locator("figcaption").all_inner_texts() == ["before", "after"]
    assert len(set(page.eval_on_selector_all(".card img", "images => images.map(image => image.src)"))) == 2
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    page.fill("#swipe", "0")
    after = page.locator(".swipe").screenshot()
    page.locator(".swipe").click(position={"x": page.locator(".swipe").bounding_box()["width"] - 3, "y": 3})
    assert float(page.input_value("#swipe")) > 95
    assert page.locator(".swipe").screenshot() != after
    page.click(".swipe circle")
    assert page.inner_text(".card:target h3") == "0303"


def test_every_kind_of_place_gets_crops_of_the_scan(open_page, tmp_path):
    Image.new("RGB", (400, 500), "pink").save(tmp_path / "scan.png")
    sheet = changes(
        "create: {id: 0107, terrain: sea}",
        "at: 0606, delete: true",
        "at: [0101/N, 0106/0107], add: {barriers: river}",
        "link: [0101, 0505], add: {routes: rail}",
    )
    page = open_page(diff_maps(small_map(), apply_errata(small_map(), sheet).map), image=tmp_path / "scan.png")
    assert sorted(page.locator(".card h3").all_inner_texts()) == ["0101/0505", "0101/N", "0106/0107", "0107", "0606"]
    assert page.locator("figcaption").all_inner_texts() == ["scan", "before", "after"] * 5


def test_a_page_for_a_new_map_says_so(open_page):
    assert "The map is new." in open_page(diff_maps(None, small_map())).inner_text("body")
