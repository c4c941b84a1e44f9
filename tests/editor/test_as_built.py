"""What the page shows is what `build` writes and what `validate` checks."""

import json
from dataclasses import replace

import pytest

import mapkit
from support.editing import ERRATA, Routes, hexes_of, recipe_text, reset_folder
from support.maps import small_map


def shown(editor):
    map = editor.view()["map"]
    return [
        {part: records[part] for part in ("hexes", "hexsides")}
        for records in (map["printed"], map["corrected"] or map["printed"])
    ]


def built(editor, **options):
    maps = [mapkit.load_map(path).to_json() for path in editor.act("build", **options)["paths"]]
    return [{part: map.get(part, {}) for part in ("hexes", "hexsides")} for map in maps]


def misread(patch, hex_id, fields):
    """Digitize as another processor or release might, which tips one doubtful hex the other way."""
    read_images = mapkit.Digitizer.read_images

    def tipped(*arguments, **options):
        result = read_images(*arguments, **options)
        data = result.map.to_json()
        data["hexes"][hex_id] |= fields
        return replace(result, map=mapkit.map_from_json(data))

    patch.setattr(mapkit.Digitizer, "read_images", tipped)


def test_the_page_shows_the_reading_that_build_keeps(tmp_path, monkeypatch):
    editor, place = Routes(reset_folder(tmp_path)), hexes_of("clear")[-1]
    assert editor.hexes()[place]["terrain"] == "clear"
    with monkeypatch.context() as patch:
        misread(patch, place, {"terrain": "sea"})
        mapkit.build_maps(editor.recipe)
    assert editor.hexes()[place]["terrain"] == "sea"

    (tmp_path / "first.yaml").write_text(ERRATA)
    editor.recipe.write_text(recipe_text("annotations: [{at: 0101, set: {name: A}}]\nerrata: [first.yaml]\n"))
    assert shown(editor) == built(editor)
    assert editor.hexes("corrected")[place]["terrain"] == "sea"

    assert built(editor, fresh=True) == shown(editor)
    assert editor.hexes()[place]["terrain"] == "clear"
    editor.act("mark", layer="terrain", places={"0404": ["sea"]})
    assert shown(editor) == built(editor)


def test_the_burma_example_shows_what_its_build_writes(tmp_path, monkeypatch):
    recipe = mapkit.copy_example("burma", tmp_path)
    features = mapkit.load_map(tmp_path / "burma.map.json").hexes["2237"].get("features")
    misread(monkeypatch, "2237", {"features": [] if features else ["coast"]})
    editor = Routes(recipe)
    assert editor.hexes()["2237"].get("features") == features
    assert shown(editor) == built(editor)


@pytest.mark.parametrize(
    ("more", "errata", "expected"),
    [
        ("annotations: [{at: 9999, set: {name: A}}]\n", ERRATA, {"unknown-hex"}),
        ("", ERRATA.replace("0303", "3030"), {"unknown-hex"}),
        ("silence: [{code: hloe, reason: A slip.}]\n", ERRATA, {"unknown-code"}),
        ("", ERRATA + "  - {id: bay, unresolved: Which bay}\n", {"unresolved"}),
        ("silence: [{code: unresolved, reason: Lost.}]\n", ERRATA + "  - {id: bay, unresolved: Which bay}\n", set()),
    ],
    ids=["annotation", "erratum", "code", "warning", "silenced"],
)
def test_the_page_and_build_and_validate_find_the_same(editor, more, errata, expected):
    editor.act("build")
    editor.recipe.with_name("first.yaml").write_text(errata)
    editor.recipe.write_text(recipe_text(f"errata: [first.yaml]\n{more}"))
    on_page = {finding["code"] for finding in editor.view()["findings"]}
    validated = {finding.code for finding in mapkit.validate_files(editor.recipe)}
    in_build = {finding["code"] for finding in editor.attempt("build").json["findings"]}
    assert on_page == validated == in_build == expected


def test_an_error_of_the_corrected_map_is_on_the_page_and_found_by_validate(tmp_path):
    rules = {"ford": {"when": {"action": "move", "unit": "undeclared"}, "cost": 1}}
    (tmp_path / "base.json").write_text(json.dumps(small_map().to_json() | {"rules": rules}))
    (tmp_path / "r.yaml").write_text("id: test\nbase: base.json\n")
    editor = Routes(tmp_path / "r.yaml")
    validated = [finding.code for finding in mapkit.validate_files(editor.recipe)]
    assert editor.errors() == validated == [editor.refusal("build")["code"]] == ["unknown-word"]
