"""The manual's table of clauses, the errata and the conformance cases agree, and none has a gap."""

import json
from pathlib import Path

import pytest
import yaml

from support.maps import run

ROOT = Path(__file__).parents[2]
GAMES = ("burma", "boston")
ROWS = [
    [cell.strip(" `") for cell in line.split("|")[1:-1]]
    for line in (ROOT / "docs/clauses.md").read_text(encoding="utf-8").splitlines()
    if line.startswith(tuple(f"| {game} |" for game in GAMES))
]


def items(game):
    return yaml.safe_load((ROOT / "errata" / f"{game}.yaml").read_text(encoding="utf-8"))["items"]


@pytest.mark.parametrize("game", GAMES)
def test_the_table_lists_every_item_under_its_clause(game):
    listed = [(clause, item) for owner, clause, item, *_ in ROWS if owner == game]
    assert listed == [(item["cite"], item["id"]) for item in items(game)]


@pytest.mark.parametrize("game", GAMES)
def test_every_clause_has_a_case_and_every_rule_decides_one(game):
    cases = json.loads((ROOT / f"conformance/questions/{game}.json").read_text(encoding="utf-8"))["cases"]
    for item in items(game):
        own = [case for case in cases if case["about"] == item["cite"]]
        assert own, f"{item['cite']} has no case"
        assert set(item.get("rules", ())) <= {rule for case in own for rule in case["answer"]["rules"]}


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row[2])
def test_the_question_in_the_table_gets_its_answer(row):
    game, *_, question, answer = row
    result = run("ask", ROOT / f"conformance/valid/{game}.map.json", *question.split())
    assert (result.exit_code, result.stderr) == (0, "")
    assert answer in [line.strip() for line in result.stdout.splitlines()]


def test_notes_keep_their_clause_and_figures():
    notes = json.loads((ROOT / "conformance/valid/burma.map.json").read_text(encoding="utf-8"))["notes"]
    assert {note["cite"] for note in notes.values()} == {"Rule 4", "Rule 6", "Rule 11", "Rule 12", "Rule 14"}
    assert notes["engineers-pace"]["figures"] == {"allied-rough-hexes": 1, "allied-rough-turns": 2}
    assert notes["base-away-from-port"]["figures"] == {"most-turns-away-from-port": 1}
