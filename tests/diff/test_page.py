"""The review page in Chromium, opened from a file."""

import io
import random
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

from mapkit import MapkitError, apply_errata, diff_maps, format_diff, map_from_json, save_map
from support.diffs import MARKUP, marked_up_diff
from support.maps import changes, errata, map_data, run, small_map

PATIENCE = 60_000  # milliseconds, for a busy machine
DESKTOP = {"viewport": {"width": 1100, "height": 700}}
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}
SELECTION = ".leaflet-overlay-pane path >> nth=-1"
ERRATA = """
items:
  - id: harbour
    cite: Page 2
    why: The bay was left out.
    changes:
      - {at: 0303, set: {terrain: swamp}}
      - {at: 0304, add: {features: port}, set: {name: Évry}}
      - {at: 0303/0304, add: {barriers: river}}
  - id: flood
    cite: Page 3
    changes: [{at: 0303, was: {terrain: swamp}, set: {terrain: sea}}, {at: 0606, set: {terrain: sea}}]
    notes: {tide: {says: The tide is in.}}
  - {id: ford, unresolved: Which hexside is meant}
"""


def patched(sheet, printed=None):
    printed = printed or small_map()
    return diff_maps(printed, apply_errata(printed, sheet).map)


@pytest.fixture(scope="module")
def diff():
    return patched(errata(ERRATA))


@pytest.fixture
def open_page(browser, tmp_path):
    """Anything that the page fetches, or complains of, fails the test."""
    pages, trouble, path = [], [], tmp_path / "diff.html"

    def show(diff, link="", device=DESKTOP, **options):
        if not pages:
            page = browser.new_context(**device).new_page()
            page.set_default_timeout(PATIENCE)
            page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
            page.on("pageerror", lambda error: trouble.append(error))
            page.on("request", lambda request: path.name in request.url or trouble.append(request.url))
            pages.append(page)
        else:
            pages[0].goto("about:blank")  # or only the link would change
        path.write_text(format_diff(diff, "html", **options), encoding="utf-8")
        pages[0].goto(path.as_uri() + link)
        pages[0].wait_for_selector("#progress:not(:empty)", state="attached")
        return pages[0]

    yield show
    for page in pages:
        page.context.close()
    assert not trouble


def settled(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page


def listed(page):
    return page.locator("#list .row b").all_inner_texts()


def selected(page):
    return page.locator(".selected .row b").all_inner_texts()


def pictures(page, selector="#list canvas"):
    return settled(page).eval_on_selector_all(selector, "all => all.map(canvas => canvas.toDataURL())")


def middle_color(page, selector):
    pixel = "it => [...it.getContext('2d').getImageData(it.width / 2, it.height / 2, 1, 1).data.slice(0, 3)]"
    return settled(page).eval_on_selector(selector, pixel)


def selection_box(page):
    return settled(page).locator(SELECTION).evaluate("path => path.getBoundingClientRect().toJSON()")


def in_selection(page, down=0.5):
    box = selection_box(page)
    return box["x"] + box["width"] / 2, box["y"] + box["height"] * down


def test_markup_stays_text(open_page):
    page = open_page(marked_up_diff(), "#0303")
    assert page.inner_text("h1") == page.inner_text(".selected .step > p") == MARKUP
    assert f"name: none → {MARKUP}" in page.locator(".selected li").all_inner_texts()
    page.select_option("[name=class]", MARKUP)
    assert listed(page) == ["0303"]
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert MARKUP in page.text_content("#paper")
    assert page.locator("img").count() == 0


def test_a_change_has_labelled_pictures_with_its_reason_and_citation(open_page, diff):
    page = open_page(diff, "#0304")
    assert page.locator("#list figcaption").all_inner_texts() == ["Before", "After"]
    assert len(set(pictures(page))) == 2
    assert "Page 2" in page.inner_text(".selected") and "The bay was left out." in page.inner_text(".selected")


def test_the_map_shows_the_side_that_is_named(open_page, diff):
    page = open_page(diff, "#0606")
    for side, is_sea in (("after", True), ("before", False)):
        page.click(f"#{side}")
        assert page.inner_text("#sides [aria-pressed=true]").lower() == side
        for canvas in ("#map canvas", f"#list .{side} canvas"):
            red, _, blue = middle_color(page, canvas)
            assert (blue > red) == is_sea


def test_a_retyped_line_looks_different_though_the_legend_has_one_colour(open_page):
    def with_barrier(name):
        data = map_data(hexsides={"0303/0304": {"barriers": [name]}})
        data["legend"]["barriers"] = {name: {"color": "#e9b913"}}
        return map_from_json(data)

    page = open_page(diff_maps(with_barrier("wall"), with_barrier("fence")), "#0303/0304")
    shots = [Image.open(io.BytesIO(it.screenshot())).convert("RGB") for it in page.locator("#list canvas").all()]
    middles = [shot.crop((shot.width * 0.4, shot.height * 0.4, shot.width * 0.6, shot.height * 0.6)) for shot in shots]
    assert [(0xE9, 0xB9, 0x13) in {color for _, color in it.getcolors(9999)} for it in middles] == [True, False]


def test_a_hex_that_two_items_change_shows_each_step(open_page, diff):
    page = open_page(diff, "#0303")
    assert page.locator(".step li").all_inner_texts() == ["terrain: clear → swamp", "terrain: swamp → sea"]
    assert [text.split()[4] for text in page.locator(".step h3").all_inner_texts()] == ["sheet/harbour", "sheet/flood"]
    clear, swamp, swamp_again, sea = (middle_color(page, f"#list canvas >> nth={index}") for index in range(4))
    assert clear != swamp == swamp_again != sea


def test_a_click_hits_the_hex_or_hexside_that_is_meant(open_page, diff):
    page = open_page(diff, "#0303")
    spots = {place: in_selection(page, down) for place, down in (("0303/0304", 1), ("0304", 1.25), ("0303", 0.75))}
    for place, spot in spots.items():
        page.mouse.click(*spot)
        assert selected(page) == [place]


def test_the_filters_narrow_the_list_and_the_map_follows(open_page, diff):
    page = open_page(diff)
    whole = pictures(page, "#map canvas")
    for name, value, places in (
        ("item", "sheet/flood", ["0303", "0606"]),
        ("layer", "barriers", ["0303/0304"]),
        ("class", "port", ["0304"]),
    ):
        page.select_option(f"[name={name}]", value)
        assert listed(page) == places
        assert pictures(page, "#map canvas") != whole
        page.click("#clear")
    page.select_option("[name=status]", "unresolved")
    assert page.locator("#list .row").all_inner_texts() == ["Which hexside is meant"]
    page.click("#clear")
    page.fill("[name=text]", "EVRY")
    assert listed(page) == ["0304"]


def test_marks_can_be_hidden(open_page, diff):
    page = open_page(diff)
    marked = pictures(page, "#map canvas")
    page.uncheck("#marks")
    assert pictures(page, "#map canvas") != marked


def test_links_survive_remaking_the_page(open_page, diff):
    page = open_page(diff)
    page.select_option("[name=layer]", "barriers")
    page.click("#list a")
    page.wait_for_url("**/diff.html#0303/0304?layer=barriers")
    remade = patched(changes("at: [0101/0102, 0303/0304], add: {barriers: lake}"))
    assert selected(open_page(remade, "#0303/0304?layer=barriers")) == ["0303/0304"]
    assert selected(open_page(remade, "#0304/0303?layer=terrain")) == ["0303/0304"]
    assert "The tide is in." in open_page(diff, "#notes.tide").inner_text(".selected")
    page.evaluate("location.hash = '0101%'")
    expect(page.locator("#count")).to_have_text("This diff has no change at 0101%.", timeout=PATIENCE)


def test_the_keyboard_steps_and_ticks_and_the_browser_remembers(open_page, diff):
    page = open_page(diff)
    for key, place in (("j", "0303/0304"), ("ArrowDown", "0304"), ("x", "0303"), ("x", "0606"), ("k", "0303")):
        page.keyboard.press(key)
        assert selected(page) == [place]
    page.keyboard.press("b")
    assert page.inner_text("#sides [aria-pressed=true]") == "Before"
    page.keyboard.type("/sea 0606\n")
    assert selected(page) == listed(page) == ["0606"]
    assert open_page(diff, "#?status=ticked").inner_text("#progress") == "2 of 6 ticked"
    assert listed(page) == ["0304", "0303"]
    amended = patched(errata(ERRATA.replace("Évry", "Ivry")))
    assert listed(open_page(amended, "#?status=ticked")) == ["0303"]


def test_on_a_phone_a_finger_selects_pans_and_zooms(open_page, diff):
    page = open_page(diff, "#0303", PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.touchscreen.tap(*in_selection(page, 1))
    expect(page.locator(".selected .row b")).to_have_text("0303/0304", timeout=PATIENCE)
    session = page.context.new_cdp_session(page)

    def touch(*moments):
        for index, points in enumerate([*moments, []]):
            kind = "touchStart" if index == 0 else "touchMove" if points else "touchEnd"
            fingers = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
            settled(page)
        page.wait_for_selector(".leaflet-zoom-anim, .leaflet-pan-anim", state="detached")
        return selection_box(page)

    start, (x, y) = selection_box(page), in_selection(page)
    zoomed = touch(*([(x - gap, y), (x + gap, y)] for gap in (20, 30, 40, 50)))
    assert zoomed["width"] > 1.5 * start["width"]
    assert touch(*([(x - gap, y)] for gap in (0, 20, 40, 41, 41)))["x"] < zoomed["x"] - 15


def test_dark_mode_is_dark(open_page, diff):
    page = open_page(diff, device=DESKTOP | {"color_scheme": "dark"})
    assert max(Image.open(io.BytesIO(page.screenshot())).convert("RGB").getpixel((1090, 5))) < 60


def test_paper_has_every_change_with_its_pictures(open_page, diff):
    with pypdfium2.PdfDocument(open_page(diff).pdf()) as document:
        text = " ".join(" ".join(sheet.get_textpage().get_text_range() for sheet in document).split())
    assert text.count("Before") == 5
    assert all(words in text for words in ("0606", "Step 1 of 2", "The tide is in.", "Which hexside is meant"))


def test_every_kind_of_place_gets_pictures_of_the_scan(open_page, tmp_path):
    Image.new("RGB", (400, 500), "blue").save(tmp_path / "scan.png")
    sheet = changes(
        "create: {id: 0107, terrain: sea}",
        "at: 0606, delete: true",
        "at: [0101/N, 0106/0107], add: {barriers: river}",
        "link: [0101, 0505], add: {routes: rail}",
    )
    page = open_page(patched(sheet), image=tmp_path / "scan.png")
    assert sorted(listed(page)) == ["0101/0505", "0101/N", "0106/0107", "0107", "0606"]
    for _ in range(5):
        page.keyboard.press("j")
        assert len(set(pictures(page))) == 2


def test_a_place_on_another_sheet_is_drawn_without_the_scan(open_page, tmp_path):
    Image.new("RGB", (400, 500), "blue").save(tmp_path / "scan.png")
    printed = small_map(hexes={name: {"sheet": "west" if name < "04" else "east"} for name in small_map().hexes})
    diff = patched(changes("at: [0303, 0505], set: {name: Bay}"), printed)
    for place, is_on_scan in (("0303", True), ("0505", False)):
        page = open_page(diff, f"#{place}", image=tmp_path / "scan.png", sheet="west")
        red, _, blue = middle_color(page, "#map canvas")
        assert (blue > red) == is_on_scan


def test_a_second_image_is_the_scan_after(open_page, diff, tmp_path):
    for color in ("red", "blue"):
        Image.new("RGB", (400, 500), color).save(tmp_path / f"{color}.png")
    page = open_page(diff, "#0304", image=tmp_path / "red.png", after_image=tmp_path / "blue.png")
    for side, channel in (("before", 0), ("after", 2)):
        page.click(f"#{side}")
        for canvas in ("#map canvas", f"#list .{side} canvas"):
            assert middle_color(page, canvas)[channel] > 240 > sum(middle_color(page, canvas)) - 255
    with pytest.raises(MapkitError, match="give --image too"):
        format_diff(diff, "html", after_image=tmp_path / "blue.png")


def test_every_change_of_a_large_diff_has_a_link_and_pictures(open_page, tmp_path):
    names = sorted(random.Random(1).sample(sorted(small_map(80, 80).hexes), 5000))
    large = diff_maps(small_map(80, 80), small_map(80, 80, hexes={name: {"terrain": "sea"} for name in names}))
    noise = Image.frombytes("L", (1100, 1250), random.Random(1).randbytes(1100 * 1250))
    Image.merge("RGB", [noise] * 3).resize((4400, 5000), Image.Resampling.NEAREST).save(tmp_path / "scan.bmp")
    page = open_page(large, f"#{names[4000]}", image=tmp_path / "scan.bmp")
    assert (tmp_path / "diff.html").stat().st_size < 15_000_000
    assert page.inner_text("#count") == "5,000 changes in 5,000 places"
    assert selected(page) == [names[4000]]
    assert len(listed(page)) < 500
    page.keyboard.press("End")
    assert selected(page) == [names[-1]]
    assert len(set(pictures(page))) == 2
    page.keyboard.press("Home")
    shown = len(listed(page))
    page.locator("#list").evaluate("list => list.scrollTo(0, list.scrollHeight)")
    expect(page.locator("#list .row b").nth(shown)).to_have_text(names[shown], timeout=PATIENCE)


def test_a_page_for_a_new_map_says_so(open_page):
    assert "The map is new." in open_page(diff_maps(None, small_map())).inner_text("body")


def test_htm_is_a_page(here):
    save_map(small_map(), "a.json")
    assert run("diff", "a.json", "a.json", "-o", "page.HTM").exit_code == 0
    assert Path("page.HTM").read_text(encoding="utf-8").startswith("<!doctype html>")
