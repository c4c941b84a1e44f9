"""mapkit against the conformance suite."""

import json
import math
from functools import cache
from pathlib import Path

import jsonschema_rs
import pytest

from mapkit import (
    InputError,
    apply_errata,
    ask,
    find_path,
    find_reach,
    load_errata,
    load_map,
    map_from_json,
    schema_text,
    validate_files,
)
from support.maps import small_map

ROOT = Path(__file__).parents[2]
SUITE = ROOT / "conformance"


def read(name):
    return json.loads((SUITE / name).read_text(encoding="utf-8"))


def names(folder):
    return sorted(path.name for path in (SUITE / folder).iterdir())


def cases_in(folder):
    return [
        pytest.param(file["map"], case, id=f"{name}-{index}")
        for name in names(folder)
        for file in [read(f"{folder}/{name}")]
        for index, case in enumerate(file["cases"])
    ]


def error_codes(path):
    return {finding.code for finding in validate_files([path]) if finding.severity == "error"}


SCHEMA = jsonschema_rs.validator_for(json.loads(schema_text("map")))
FAULTS = read("faults.json")
suite_map = cache(lambda name: load_map(SUITE / name))


@pytest.mark.parametrize("name", names("valid"))
def test_a_valid_map_has_no_error(name):
    assert error_codes(SUITE / "valid" / name) == set()


@pytest.mark.parametrize("name", names("invalid"))
def test_an_invalid_map_has_the_stated_fault(name):
    codes = error_codes(SUITE / "invalid" / name)
    assert SCHEMA.is_valid(read(f"invalid/{name}")) == (FAULTS[name] != "schema")
    assert codes if FAULTS[name] == "schema" else codes == {FAULTS[name]}


@pytest.mark.parametrize("name", names("neighbours"))
def test_neighbours_follow_from_coordinates_and_from_the_numbering(name):
    table = read(f"neighbours/{name}")
    map = map_from_json(table["map"])
    assert {hex_id: map.neighbours(hex_id) for hex_id in map.hexes} == table["neighbours"]

    numbered = small_map(12, 12, orientation=map.orientation, stagger=table["stagger"])
    moved = {hex_id: f"{int(hex_id) + 202:04}" for hex_id in map.hexes}  # off row and column 0, with the same parity
    for hex_id, around in table["neighbours"].items():
        found = {side: other for side, other in numbered.neighbours(moved[hex_id]).items() if other in moved.values()}
        assert found == {side: moved[other] for side, other in around.items()}


def neighbours_as_tiled_draws_them(hex_ids, orientation, stagger_index):
    """Tiled counts from 0, and shifts the odd or the even columns down, or those rows to the right."""

    def center(hex_id):
        column, row = int(hex_id[:2]), int(hex_id[2:])
        lane, along = (column, row) if orientation == "flat" else (row, column)
        return lane * math.sqrt(3) / 2, along + (lane % 2 == (stagger_index == "odd")) / 2

    return {a: {b for b in hex_ids if math.isclose(math.dist(center(a), center(b)), 1)} for a in hex_ids}


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
@pytest.mark.parametrize(("stagger", "mistaken"), [("even", "odd"), ("odd", "even")])
def test_the_tables_catch_an_engine_that_staggers_unlike_tiled(orientation, stagger, mistaken):
    table = {a: set(row.values()) for a, row in read(f"neighbours/{orientation}-{stagger}.json")["neighbours"].items()}
    assert table == neighbours_as_tiled_draws_them(table, orientation, stagger)
    wrong = neighbours_as_tiled_draws_them(table, orientation, mistaken)
    assert all(table[hex_id] != wrong[hex_id] for hex_id in table)


@pytest.mark.parametrize(("map_name", "case"), cases_in("questions"))
def test_a_question_has_the_stated_answer(map_name, case):
    question = dict(case["ask"])
    arguments = suite_map(map_name), question.pop("action"), question.pop("from")
    if "refused" in case:
        with pytest.raises(InputError) as refusal:
            ask(*arguments, **question)
        assert refusal.value.findings[0].code == case["refused"]
    else:
        answer = ask(*arguments, **question)
        assert {key: getattr(answer, key) for key in case["answer"]} == case["answer"]


@pytest.mark.parametrize(("map_name", "case"), cases_in("routes"))
def test_a_route_has_the_stated_cost(map_name, case):
    map, question = suite_map(map_name), dict(case.get("path") or case["reach"])
    if "path" in case:
        route = find_path(map, question.pop("from"), question.pop("to"), **question)
        assert (route and {"cost": route[-1].cost, "counted": route[-1].counted}) == case["answer"]
    else:
        arrivals = find_reach(map, question.pop("from"), **question)
        assert {arrival.at: arrival.counted for arrival in arrivals} == case["answer"]


@pytest.mark.parametrize("game", ["burma", "boston"])
def test_the_suite_carries_the_rules_of_the_shipped_errata(game):
    printed = suite_map(f"valid/{game}.printed.map.json")
    fresh = apply_errata(printed, load_errata(ROOT / "errata" / f"{game}.yaml")).map.to_json()
    kept = suite_map(f"valid/{game}.map.json").to_json()
    assert fresh | {"errata": None} == kept | {"errata": None}, "see Changing the suite, in conformance/README.md"
