"""Stored hashes tell different files apart, take no notice of spelling, and hold from one release to the next."""

import json
import shutil
from pathlib import Path

import pytest

import mapkit
from support.maps import errata_text, map_data, run

DASHED = Path(__file__).parent / "frozen" / "version-1-dashed-ids"


def map_with(ids=None, **parts):
    data = map_data(4, 4, **parts)
    del data["grid"]["numbering"]
    data["hexes"] = {ids(name) if ids else name: record for name, record in data["hexes"].items()}
    return data


def dashed(name):
    return f"{name[:2]}-{name[2:]}"


def renamed(new_ids):
    return lambda name: new_ids.get(name, name)


def outcome_of_second(data, first, second):
    Path("map.json").write_text(json.dumps(data))
    for name, change in (("first.yaml", first), ("second.yaml", second)):
        Path(name).write_text(errata_text(f"items: [{{id: item, changes: [{{{change}}}]}}]"))
    assert run("patch", "map.json", "first.yaml", "-o", "once.json").exit_code == 0
    assert "already-applied" in run("patch", "once.json", "first.yaml", "-o", "twice.json").stderr
    result = run("patch", "once.json", "second.yaml", "-o", "twice.json")
    return result.exit_code, result.stderr


@pytest.mark.parametrize(
    ("data", "change", "one", "other"),
    [
        (map_with(dashed), "at: %s, set: {terrain: swamp}", "03-04", "04-03"),
        (map_with(dashed), "at: %s, add: {barriers: river}", "01-02/01-03", "02-01/03-01"),
        (map_with(renamed({"0101": "a1", "0102": "A1"})), "at: %s, set: {terrain: swamp}", "a1", "A1"),
        (map_with(renamed({"0102": "101"})), "at: %s, set: {terrain: swamp}", "0101", "101"),
        (map_with(spaces={"a-b": {}, "b-a": {}}), "link: [0101, %s], add: {routes: road}", "a-b", "b-a"),
        (map_with(regions={"bay": {}, "Bay": {}}), "at: 0101, add: {regions: %s}", "bay", "Bay"),
        (map_with(), "at: 0101, set: {name: 'Hill %s, north'}", "2", "2.0"),
    ],
    ids=["dashed hexes", "dashed hexsides", "letter case", "leading zero", "spaces", "names", "number in text"],
)
@pytest.mark.parametrize("order", [1, -1])
def test_other_errata_are_not_taken_for_those_applied(here, data, change, one, other, order):
    code, said = outcome_of_second(data, *[change % one, change % other][::order])
    assert (code, "with other content" in said) == (1, True)


@pytest.mark.parametrize(
    ("data", "one", "other"),
    [
        (map_with(), "at: 0101/0102, add: {barriers: river}", "at: [102-101], add: {barriers: [River]}"),
        (map_with(dashed), "at: 01-01/01-02, add: {barriers: river}", "at: 01-02/01-01, add: {barriers: River}"),
        (map_with(), "at: 0101, set: {elevation: 2}", "set: {elevation: 2.0}, at: 0101"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_errata_spelled_another_way_are_the_same(here, data, one, other, order):
    code, said = outcome_of_second(data, *[one, other][::order])
    assert (code, "already-applied" in said) == (0, True)


@pytest.fixture
def old(here):
    """As release 1.0 built it, with the hashes that took 03-04 for 04-03."""
    shutil.copytree(DASHED, here, dirs_exist_ok=True)
    return here


def replace_in(path, before, after):
    assert before in path.read_text()
    path.write_text(path.read_text().replace(before, after))


def test_what_the_first_release_built_stays_fresh(old):
    mapkit.build_maps([old], check=True)
    assert [built.written for built in mapkit.build_maps([old])] == [()]
    assert "already-applied" in run("patch", "dashed.map.json", "errata.yaml", "-o", "again.json").stderr


def test_new_errata_leave_its_printed_map_alone_and_get_a_hash_that_tells_ids_apart(old):
    replace_in(old / "errata.yaml", "03-04", "04-03")
    [built] = mapkit.build_maps([old])
    assert [path.name for path in built.written] == ["dashed.map.json"]
    assert built.corrected.hexes["04-03"]["name"] == "Alpha"
    assert run("patch", "dashed.map.json", DASHED / "errata.yaml", "-o", "again.json").exit_code == 1


def test_a_printed_map_written_anew_notices_an_example_with_its_numbers_swapped(old):
    replace_in(old / "recipe.yaml", "north", "south")
    mapkit.build_maps([old])
    mapkit.build_maps([old], check=True)
    replace_in(old / "recipe.yaml", "[02-04,", "[04-02,")
    with pytest.raises(mapkit.DataError, match="examples"):
        mapkit.build_maps([old], check=True)
