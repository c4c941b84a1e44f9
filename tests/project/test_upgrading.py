"""A warning that release 1.0 did not give is named under Upgrading, lets a build pass, and can be silenced."""

from itertools import pairwise
from pathlib import Path

import pytest

from mapkit import build_maps, confirm_places, save_map, validate_files
from mapkit.validate.codes import WARNINGS
from support.maps import errata_text, small_map
from support.scans import write_recipe

UPGRADING = (Path(__file__).parents[2] / "docs" / "files.md").read_text(encoding="utf-8").partition("## Upgrading")[2]
RELEASED = {
    *("absent-sheet", "ambiguous", "center-off-grid", "detached-hex", "empty-item", "hole", "id-out-of-sequence"),
    *("id-spelling", "idle-rule", "line-mismatch", "line-outside", "lone-hexside", "no-water", "number-misprinted"),
    *("number-model-missing", "numbering-assumed", "numbering-mismatch", "numbers-irregular", "numbers-made-up"),
    *("print-disagrees", "route-gap", "unresolved", "unused-example", "vague-pixel"),
}

BARE = small_map(10, 10)
WALL = [side for row in range(1, 11) for way in ("NE", "SE") if "/06" in (side := BARE.place(f"05{row:02}/{way}"))]
BYPASS = "0302 0301 0401 0502 0602 0703 0704 0705 0706 0707 0607 0508 0408 0309 0308"
ROAD = [f"{a}/{b}" for a, b in pairwise(BYPASS.split())] + [f"030{row}/S" for row in (2, 3, 4, 6, 7)]


def lines(layer, name, places):
    return {"at": places, "add": {layer: name}}


def river(places, *more):
    return {"annotations": [lines("barriers", "river", places), *more]}


def with_errata(body, *, is_listed=True, encoding="utf-8"):
    Path("errata.yaml").write_text(errata_text(body), encoding=encoding)
    return {"errata": ["errata.yaml"]} if is_listed else {}


def item(name, terrain):
    return f"{{id: {name}, changes: [{{at: '0303', set: {{terrain: {terrain}}}}}]}}"


def built_earlier(map_id):
    build_maps(write_recipe(Path(), {"id": map_id, "base": "base.json"}))
    return {}


def confirmed(then):
    built_earlier("test")
    confirm_places(".", layers="terrain")
    return then


def renamed():
    confirmed({})
    Path("recipe.confirmed.txt").rename("old.confirmed.txt")
    return {}


def with_class_gone():
    save_map(
        small_map(10, 10, legend={"terrain": {"clear": {}, "fen": {}}}, hexes={"0303": {"terrain": "fen"}}), "base.json"
    )
    confirmed({})
    save_map(BARE, "base.json")
    return {}


# Each writes what else it needs, and gives the recipe's keys. Warnings that need a scan are tried with the digitizer.
CASES = {
    "barrier-gap": lambda: river(WALL[:7] + WALL[8:]),
    "line-hidden": lambda: river(WALL[:6] + WALL[12:], lines("barriers", "lake", WALL[6:12])),
    "no-exit": lambda: river(WALL[:-1]),
    "flood-leak": lambda: river(
        WALL[:7] + WALL[8:], {"flood": {"from": "0101", "stop": {"barriers": "river"}}, "add": {"regions": "west"}}
    ),
    "long-way-round": lambda: {
        "annotations": [
            lines("routes", "road", ROAD),
            {"path": ["0302", "0308"], "following": {"routes": "road"}, "add": {"chains": "highway"}},
        ]
    },
    "items-contradict": lambda: with_errata(f"items: [{item('one', 'swamp')}, {item('two', 'rough')}]"),
    "unlisted-errata": lambda: with_errata(f"items: [{item('one', 'swamp')}]", is_listed=False),
    "not-unicode": lambda: with_errata(f"title: Côte\nitems: [{item('one', 'swamp')}]", encoding="cp1252"),
    "idle-rule": lambda: (
        {"regions": {"isles": {}}}
        | with_errata("items: [{id: one, rules: {shut: {when: {to: {regions: isles}}, allow: false}}}]")
    ),
    "no-match": lambda: {"errata": ["errata/*.yaml"]},
    "leftover-map": lambda: built_earlier("old"),
    "confirmed-kept": lambda: confirmed({"annotations": [{"where": {"rim": True}, "set": {"terrain": "sea"}}]}),
    "confirmed-class": with_class_gone,
    "confirmations-orphaned": renamed,
}


@pytest.mark.parametrize("code", sorted(set(WARNINGS) - RELEASED))
def test_a_new_warning_is_named_under_upgrading(code):
    assert f"`{code}`" in UPGRADING


@pytest.mark.parametrize("code", CASES)
def test_a_new_warning_lets_a_build_pass_and_can_be_silenced(code, here):
    def severities(recipe):
        (built,) = build_maps(write_recipe(here, recipe))
        return {f.severity for f in (*built.findings, *validate_files(".")) if f.code in (code, "unknown-code")}

    save_map(BARE, "base.json")
    recipe = {"id": "test", "base": "base.json"} | CASES[code]()
    assert severities(recipe) == {"warning"}
    assert severities(recipe | {"silence": [{"code": code, "reason": "It is so on the map."}]}) == set()
