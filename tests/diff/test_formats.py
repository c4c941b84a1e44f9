import json
from html import unescape

import pytest
import yaml
from markdown_it import MarkdownIt

from mapkit import apply_errata, diff_maps, format_diff
from support.diffs import MARKUP, marked_up_diff
from support.maps import errata, small_map


@pytest.fixture
def marked_up():
    return marked_up_diff()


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


def worded(before, after, format="text"):
    return " ".join(format_diff(diff_maps(small_map(**before), small_map(**after)), format).split())


def test_changes_of_places_and_of_rules_are_counted_apart():
    after = {"hexes": {"0101": {"terrain": "sea", "name": "Bay"}}, "notes": {"a": {"says": "A."}}}
    assert "2 changes in 1 place and 1 to rules and definitions;" in worded({}, after)
    assert "1 change to rules and definitions;" in worded({}, {"notes": after["notes"]})
    assert "1 change to the map as a whole;" in worded({}, {"title": "Bay"})


def test_a_rule_shows_the_words_and_the_conditions_that_changed():
    def rule(word, terrains):
        says = f"A unit may {word} enter such a hex."
        return {"rules": {"wet": {"says": says, "when": {"to": {"terrain": terrains}}, "allow": False}}}

    before, after = rule("never", ["sea", "swamp"]), rule("not", ["sea", "rough"])
    text = "rules.wet: says A unit may [-never-] {+not+} enter such a hex.; when.to.terrain -swamp, +rough"
    assert text in worded(before, after)
    assert "may <del>never</del> <ins>not</ins> enter" in worded(before, after, "markdown")


def test_a_long_text_is_cut_round_the_words_that_changed():
    words = [f"w{number}" for number in range(200)]
    before, after = ({"description": " ".join([*words[:100], word, *words[100:]])} for word in ("old", "new"))
    assert f"... {' '.join(words[92:100])} [-old-] {{+new+}} {' '.join(words[100:108])} ..." in worded(before, after)


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_a_long_list_shows_the_members_that_differ(format):
    members = [f"member{number}" for number in range(300)]
    before, after = ({"properties": {"list": [*members, last]}} for last in ("old", "new"))
    assert "properties: list -old, +new" in worded(before, after, format)
    assert "list reordered" in worded(before, {"properties": {"list": ["old", *members]}}, format)


def test_values_that_would_read_alike_are_told_apart():
    assert 'size 1 -> "1"' in worded({"properties": {"size": 1}}, {"properties": {"size": "1"}})


def test_an_unresolved_item_shows_its_question():
    asked = apply_errata(small_map(), errata("items: [{id: ford, unresolved: Which hexside is meant}]")).map
    assert "Which hexside is meant" in format_diff(diff_maps(small_map(), asked))
