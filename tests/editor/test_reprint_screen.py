"""The reprint screen, in a browser."""

from playwright.sync_api import expect

from support.editing import ERRATA, hexes_of, recipe_text


def test_it_shows_each_patch_before_and_after(recipe, served, visitor):
    place = hexes_of("clear")[-1]
    errata = ERRATA.replace("0303", place).replace("{name: Ford}", "{terrain: forest}")
    (recipe.parent / "first.yaml").write_text(errata)
    recipe.write_text(recipe_text("errata: [first.yaml]\n"))
    visitor.open(served[1], afresh=True)
    visitor.press("Shift+Q")
    pictures = visitor.page.locator("#reprint img")
    expect(pictures).to_have_count(2, timeout=60_000)
    assert pictures.first.get_attribute("src") != pictures.last.get_attribute("src")
    expect(visitor.page.locator("#reprint article")).to_contain_text("ford")
    visitor.page.get_by_role("button", name=f"See {place} on the map").click()
    expect(pictures.first).to_be_hidden()
