import json

import pytest

import mapkit
from mapkit.files.yaml_splice import splice

MAP = {
    "format": "mapkit-map",
    "version": 1,
    "id": "one",
    "grid": {"orientation": "flat"},
    "legend": {"terrain": {"clear": {}}},
    "hexes": {"0101": {"axial": [0, 0], "terrain": "clear"}},
}
NEW = {"words": {"facts": {"cut": {"at": "either"}}}}
ERRATA = "format: mapkit-errata\nversion: {}\nid: e\nmap: one\nitems: []\nwords:\n  facts:\n    cut: {{at: either}}\n"


def test_a_map_takes_the_lowest_version_that_fits():
    assert mapkit.map_from_json(MAP | {"version": 2}).data["version"] == 1
    assert mapkit.map_from_json(MAP | NEW | {"version": 2}).data["version"] == 2
    assert mapkit.map_from_json(MAP | {"properties": NEW, "x-own": NEW}).data["version"] == 1


def test_a_file_that_says_too_low_a_version_is_told_which_field_needs_more(tmp_path):
    (tmp_path / "e.yaml").write_text(ERRATA.format(1))
    with pytest.raises(mapkit.DataError, match="at needs format version 2, but line 2 says version 1") as caught:
        mapkit.load_errata(tmp_path / "e.yaml")
    assert [(finding.code, finding.line) for finding in caught.value.findings] == [("needs-version", 8)]
    with pytest.raises(mapkit.DataError, match="needs format version 2"):
        mapkit.map_from_json(MAP | NEW)


def test_a_recipe_needs_no_version(tmp_path):
    (tmp_path / "r.yaml").write_text(json.dumps({"id": "r", "base": "m.json", "annotations": [{"define": NEW}]}))
    assert mapkit.load_recipe(tmp_path / "r.yaml").id == "r"


def test_errata_raise_the_version_and_the_record_of_a_dropped_field_keeps_it(tmp_path):
    (tmp_path / "e.yaml").write_text(ERRATA.format(2))
    patched = mapkit.apply_errata(mapkit.map_from_json(MAP), mapkit.load_errata(tmp_path / "e.yaml")).map
    assert patched.data["version"] == 2
    items = [{"id": "i", "changes": [{"drop": {"parts": ["words"]}}]}]
    undo = {"format": "mapkit-errata", "version": 1, "id": "u", "map": "one", "supersedes": "e", "items": items}
    (tmp_path / "u.yaml").write_text(json.dumps(undo))
    dropped = mapkit.apply_errata(patched, mapkit.load_errata(tmp_path / "u.yaml")).map
    assert "words" not in dropped.data
    assert dropped.data["version"] == 2


def test_splicing_moves_the_version_both_ways():
    plain = "version: 1  # kept\nid: r\n"
    raised = splice(plain, "r.yaml", "recipe", {"version": 1, "id": "r", "annotations": [{"define": NEW}]})
    assert raised.startswith("version: 2  # kept\n")
    assert splice(raised, "r.yaml", "recipe", {"version": 2, "id": "r"}) == plain
