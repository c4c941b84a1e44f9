"""`mapkit ask`, `path` and `reach`."""

import json
from pathlib import Path

import pytest
from PIL import Image

from support.maps import map_data, run

VALID = Path(__file__).parents[2] / "conformance/valid"
BURMA, PRINTED, BOSTON, LANGUAGE = (
    VALID / f"{name}.map.json" for name in ("burma", "burma.printed", "boston", "language")
)


def answer(*arguments):
    result = run(*arguments, "--format", "json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_a_no_is_an_answer_and_cites_its_clause():
    found = answer("ask", BURMA, "move", 3630, 3629, "--unit", "japanese-base")
    assert (found["allowed"], found["cost"], found["values"], found["rules"]) == (False, None, {}, ["strait-move"])
    assert found["because"][0].startswith("The Map, 2: ")


def test_what_no_rule_forbids_is_allowed_and_says_so():
    found = answer("ask", BURMA, "move", 1410, 1411, "--unit", "tank")
    assert (found["allowed"], found["cost"], found["rules"]) == (True, None, [])
    assert found["because"][0].startswith("No rule decided")


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        ("mvoe 1410 1411", "did you mean move?"),
        ("move 1410 1411 --by amphibous", "did you mean amphibious?"),
        ("move 1410 1411 --side allies", "did you mean allied?"),
        ("move 1410 1411 --fact freindly", "did you mean friendly?"),
        ("move 1410 1412", "1410 leads to 1310, 1311, 1411"),
        ("move 1410 1411 --came-from 1010", "1410 and 1010 are not neighbours"),
        ("move 1410 9999", "no hex 9999"),
        ("move 1410", "give the second too"),
        ("move", "Missing argument 'FROM'"),
    ],
)
def test_a_wrong_call_says_how_to_mend_it(arguments, hint):
    result = run("ask", BURMA, *arguments.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert hint in result.stderr


@pytest.mark.parametrize("unit", ["japanse-base", "base"])
def test_a_misspelt_unit_is_ordinary_with_a_warning(unit):
    result = run("ask", BURMA, "move", 4826, 4926, "--unit", unit)
    assert (result.exit_code, result.stdout.splitlines()[0]) == (0, "not allowed")
    assert "did you mean japanese-base?" in result.stderr


def test_letter_case_and_leading_zeros_are_forgiven():
    assert answer("ask", BOSTON, "Move", 103, 203, "--unit", "Ogre", "--fact", "On-Road")["cost"] == 1


def test_the_printed_map_takes_the_same_question():
    result = run("ask", PRINTED, "move", 3630, 3629, "--by", "parachute")
    assert result.stdout.startswith("allowed, cost not stated")
    assert "declares no modes" in result.stderr


def test_words_and_notes_are_listed():
    words = answer("ask", BURMA, "--words")
    assert set(words["sides"]) == {"allied", "japanese"}
    assert set(words["modes"]) == {"ground", "sea-transport", "amphibious", "parachute", "glider"}
    text = run("ask", BURMA, "--words").stdout
    assert all(word in text for kind in ("actions", "units", "facts") for word in words[kind])
    assert "Rule 12: Engineers" in text


def test_a_faulty_rule_is_reported_at_its_place_in_the_file():
    file = VALID.parent / "invalid/undeclared-fact.map.json"
    result = run("ask", file, "defend", "0101")
    assert result.exit_code == 1
    assert result.stderr.startswith(f"{file}:12:")


def test_a_rule_cannot_drive_the_terminal(tmp_path):
    file = tmp_path / "map.json"
    file.write_text(json.dumps(map_data(rules={"r": {"says": "\x1b]0;x\x07", "values": {"v": "\x1b]0;y\x07"}}})))
    assert run("ask", file, "defend", "0101").stdout.count("\\x1b]0;") == 2


def test_the_walk_off_ramree_is_gone():
    before, after = (answer("path", map, 3630, 3629) for map in (PRINTED, BURMA))
    assert (before["found"], before["path"], before["cost"], before["counted"]) == (True, ["3630", "3629"], None, 1)
    assert (after["found"], after["path"], after["cost"]) == (False, [], None)
    assert run("path", BURMA, 3630, 3629).stdout == "no legal route from 3630 to 3629\n"


def test_counting_hexes_is_said_only_when_it_is_done():
    assert "counts as 1 hex" in run("path", BOSTON, "0402", "0603").stdout
    assert "counts as 1 hex" in answer("reach", BOSTON, "0402", 1)["note"]
    assert answer("path", LANGUAGE, "A1", "C3")["note"] is None


def test_reach_lists_the_cheapest_first():
    found = answer("reach", LANGUAGE, "A1", 2)["reach"]
    expected = [("A1", 0), ("B1", 1), ("depot", 1), ("B2", 2), ("C1", 2), ("C2", 2)]
    assert [(place["at"], place["cost"]) for place in found] == expected


def test_pictures_show_the_answer(tmp_path):
    for name, arguments in {
        "path": ("path", "depot", "C2"),
        "near": ("reach", "A1", 1),
        "far": ("reach", "A1", 2),
    }.items():
        assert run(arguments[0], LANGUAGE, *arguments[1:], "-o", tmp_path / f"{name}.png").exit_code == 0
    assert len({Image.open(file).tobytes() for file in tmp_path.iterdir()}) == 3
    assert run("path", LANGUAGE, "A2", "C3", "-o", tmp_path / "road.svg").exit_code == 0
    assert ">0.25<" in (tmp_path / "road.svg").read_text(encoding="utf-8")
