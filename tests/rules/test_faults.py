"""Faulty rules get findings, and never a traceback."""

import copy
import json
import random
from pathlib import Path

import pytest

from mapkit.files.findings import DataError, MapkitError
from mapkit.files.schema import matches_schema
from mapkit.model.map_files import map_from_json
from mapkit.model.rules import rule_faults
from mapkit.patch.errata import apply_errata
from mapkit.rules.answers import ask
from mapkit.rules.routes import find_reach
from support.maps import errata, map_data, small_map

SUITE = Path(__file__).parents[2] / "conformance"
JUNK = [None, True, 0, -1, 1.0, 0.5, 1e308, "", "none", "A1", "A1/A2", "A1..A3", "/", "depot", "road", [], {}, [{}, {}]]
KEYS = [
    "when",
    "only",
    "not",
    "any",
    "all",
    "from",
    "to",
    "hexside",
    "crosses",
    "at",
    "beside",
    "side",
    "of",
    "between",
    "differ",
    "cost",
    "per",
    "extra",
    "stop",
    "x-own",
]


def test_an_undeclared_word_is_found_with_a_suggestion():
    rule = {"when": {"any": [{}, {"fact": ["rain", "snwo"]}]}, "allow": False}
    [(path, code, message)] = rule_faults(map_data(words={"facts": {"rain": "", "snow": ""}}, rules={"r": rule}))
    assert (path, code) == (("rules", "r", "when", "any", 1, "fact", 1), "unknown-word")
    assert message.endswith("did you mean snow?")


def test_patch_reports_a_fault_at_its_line():
    sheet = errata("""
        items:
          - id: item
            rules:
              halt:
                when: {action: mvoe}
                allow: false
        """)
    with pytest.raises(DataError, match=r"sheet.yaml:9:24: .*did you mean move\?"):
        apply_errata(small_map(), sheet)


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
        if not matches_schema(data, "map"):
            continue
        try:
            map = map_from_json(data)
            for action in ("look", "peer", "vote", "move", "attack"):
                json.dumps(vars(ask(map, action, "B2", "C3", came_from="A2", facts=["e"])), allow_nan=False)
            answered += len(find_reach(map, "depot", unit="scout")) > 0
        except MapkitError as error:
            assert error.findings
    assert answered >= 5
