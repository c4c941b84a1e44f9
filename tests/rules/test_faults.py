"""Faulty rules get findings, and never a traceback."""

import copy
import json
import random
import re
from pathlib import Path

import pytest

from mapkit import DataError, MapkitError, apply_errata, ask, find_reach, map_from_json, validate_files
from support.maps import errata, map_data, small_map

SUITE = Path(__file__).parents[2] / "conformance"
JUNK = [None, True, 0, -1, 1.0, 0.5, 1e308, "", "none", "A1", "A1/A2", "A1..A3", "/", "depot", "road", [], {}, [{}, {}]]
KEYS = re.findall(
    r"\S+", "when only not any all from to hexside crosses at beside side of between differ cost per extra stop x-own"
)


def test_an_undeclared_word_is_found_with_a_suggestion(tmp_path):
    rule = {"when": {"any": [{}, {"fact": ["rain", "snwo"]}]}, "allow": False}
    text = json.dumps(map_data(words={"facts": {"rain": "", "snow": ""}}, rules={"r": rule}))
    (tmp_path / "m.json").write_text(text)
    [fault] = [finding for finding in validate_files([tmp_path / "m.json"]) if finding.severity == "error"]
    assert (fault.column, fault.code) == (text.index('"snwo"') + 1, "unknown-word")
    assert fault.message.endswith("did you mean snow?")


def test_patch_reports_a_fault_at_its_line():
    faulty = errata("""
        items:
          - id: item
            rules:
              halt:
                when: {action: mvoe}
                allow: false
        """)
    with pytest.raises(DataError, match=r"\.yaml:9:24: .*did you mean move\?"):
        apply_errata(small_map(), faulty)


def slots(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


@pytest.mark.parametrize("seed", range(4))
def test_damaged_rules_give_answers_or_mapkit_errors(seed):
    chance, answered = random.Random(seed), 0
    text = (SUITE / "valid/language.map.json").read_text(encoding="utf-8")
    for _ in range(100):
        data = json.loads(text)
        every = list(slots({"rules": data["rules"], "words": data["words"]}))
        (parent, key), (donor, donated) = chance.sample(every, 2)
        key = chance.choice(KEYS) if isinstance(parent, dict) and chance.random() < 0.5 else key
        parent[key] = copy.deepcopy(chance.choice([donor[donated], chance.choice(JUNK)]))
        try:
            map = map_from_json(data)
            for action in ("look", "peer", "vote", "move", "attack"):
                json.dumps(vars(ask(map, action, "B2", "C3", came_from="A2", facts=["e"])), allow_nan=False)
            answered += len(find_reach(map, "depot", unit="scout")) > 0
        except MapkitError as error:
            assert error.findings
    assert answered >= 5
