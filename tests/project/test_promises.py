"""What a release has promised. Add to the files in frozen/; never change what is in them."""

import inspect
import json
import re
import shutil
import subprocess
import sys
from operator import attrgetter
from pathlib import Path

import click
import pytest

import mapkit
from mapkit.cli import main

ROOT = Path(__file__).parents[2]
FROZEN = Path(__file__).parent / "frozen"
PROMISED = json.loads((FROZEN / "api.json").read_text(encoding="utf-8"))
VERSION_1 = FROZEN / "version-1"
VERSION_2 = FROZEN / "version-2"


@pytest.mark.parametrize("name", ["frozen.printed.map.json", "frozen.map.json"])
def test_a_version_1_map_opens_whole(name):
    assert mapkit.load_map(VERSION_1 / name).to_text() == (VERSION_1 / name).read_text(encoding="utf-8")


def test_a_version_1_recipe_and_its_errata_still_build_the_same_maps(tmp_path):
    shutil.copytree(VERSION_1, tmp_path, dirs_exist_ok=True)
    mapkit.build_maps([tmp_path], check=True)
    (tmp_path / "frozen.map.json").unlink()
    (built,) = mapkit.build_maps([tmp_path])
    assert built.corrected_path.read_bytes() == (VERSION_1 / "frozen.map.json").read_bytes()


@pytest.mark.parametrize(
    "name", ["frozen.printed.map.json", "frozen.map.json", "twos.printed.map.json", "twos.map.json"]
)
def test_a_map_of_release_1_1_opens_whole(name):
    assert mapkit.load_map(VERSION_2 / name).to_text() == (VERSION_2 / name).read_text(encoding="utf-8")


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.*")}


def test_version_2_files_stay_fresh_and_build_the_same_maps(tmp_path):
    shutil.copytree(VERSION_2, tmp_path, dirs_exist_ok=True)
    mapkit.build_maps(tmp_path, check=True)
    assert [finding for finding in mapkit.validate_files(tmp_path) if finding.severity == "error"] == []
    for name in ("frozen.map.json", "twos.map.json"):
        (tmp_path / name).unlink()
    mapkit.build_maps(tmp_path)
    assert contents(tmp_path) == contents(VERSION_2)


def test_frozen_confirmations_still_count_and_still_outrank_the_reading(tmp_path):
    shutil.copytree(VERSION_2, tmp_path, dirs_exist_ok=True)
    recipe = tmp_path / "recipe.yaml"
    confirmed = {name: layer.confirmed for name, layer in mapkit.map_status(recipe).layers.items()}
    assert confirmed == {"terrain": 30, "features": 30, "barriers": 26, "routes": 32, "names": 30}
    assert mapkit.load_map(tmp_path / "frozen.map.json").hexes["0601"]["terrain"] == "forest"
    mapkit.confirm_places(recipe, layers="terrain", at="0601", undo=True)
    (built,) = mapkit.build_maps(recipe)
    assert built.corrected.hexes["0601"]["terrain"] == "clear"


@pytest.mark.parametrize(
    ("step", "more", "answer"),
    [
        ("0102 0103", {"unit": "cart"}, (True, 1, {"stop": "before"})),
        ("0201 0101", {"unit": "cart", "came_from": "0202"}, (True, 2, {"stop": "before", "toll": 1})),
        ("0201 0101", {"unit": "cart"}, (True, None, {"toll": None})),
        ("0201 0101", {}, (True, 1, {})),
        ("0101 0102", {"facts": "flooded@0102"}, (False, None, {})),
        ("0101 0102", {"facts": "flooded@0101"}, (True, 3, {})),
        ("0101 0102", {"facts": "mired@0101"}, (False, None, {})),
        ("0101 0102", {"facts": "mired@0102"}, (True, 1, {})),
    ],
)
def test_version_2_rules_keep_their_meaning(step, more, answer):
    found = mapkit.ask(mapkit.load_map(VERSION_2 / "frozen.map.json"), "move", *step.split(), **more)
    assert (found.allowed, found.cost, found.values) == answer


def parameters(function):
    """Each as `name`, with `*` before it if it is keyword-only and `=default` after it if it has one."""
    return [
        "*" * (p.kind == p.KEYWORD_ONLY)
        + p.name
        + ("" if p.default is p.empty else "=" + getattr(p.default, "__name__", repr(p.default)))
        + "..." * (p.kind == p.VAR_POSITIONAL)
        for p in inspect.signature(function).parameters.values()
    ]


@pytest.mark.parametrize(("name", "promised"), PROMISED["calls"].items())
def test_calls_keep_their_parameters(name, promised):
    now = parameters(attrgetter(name)(mapkit))
    positional = [parameter for parameter in promised if not parameter.startswith("*")]
    assert now[: len(positional)] == positional
    assert set(promised) <= set(now)
    assert all("=" in parameter for parameter in set(now) - set(promised))


@pytest.mark.parametrize(("name", "promised"), PROMISED["attributes"].items())
def test_classes_keep_their_attributes(name, promised):
    kind = getattr(mapkit, name)
    assert set(promised) <= {
        *dir(kind),
        *inspect.get_annotations(kind),
        *re.findall(r"self\.(\w+) =", inspect.getsource(kind)),
    }


def flags(command):
    found = []
    for parameter in command.params:
        names = [*parameter.opts, *parameter.secondary_opts] if isinstance(parameter, click.Option) else ()
        found += [*names, *(f"{names[-1]} {choice}" for choice in getattr(parameter.type, "choices", ()) if names)]
    return found


@pytest.mark.parametrize(("name", "promised"), PROMISED["commands"].items())
def test_commands_keep_their_flags(name, promised):
    assert set(promised) <= set(flags(main.get_command(None, name)))


def test_all_that_is_public_is_promised_and_in_the_manual():
    assert set(mapkit.__all__) == {name.partition(".")[0] for name in (*PROMISED["calls"], *PROMISED["attributes"])}
    assert main.list_commands(None) == list(PROMISED["commands"])
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [name for name in mapkit.__all__ if f"`{name}" not in page] == []


def test_every_flag_and_parameter_is_promised():
    for name, promised in PROMISED["commands"].items():
        assert set(flags(main.get_command(None, name))) <= set(promised), name
    for name, promised in PROMISED["calls"].items():
        assert set(parameters(attrgetter(name)(mapkit))) <= set(promised), name


@pytest.mark.parametrize("arguments", [["--help"], ["validate", ROOT / "maps" / "burma" / "burma.map.json"]], ids=str)
def test_quick_commands_import_no_image_library(arguments):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "mapkit", *arguments], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "click" in imported) == (0, True)
    assert imported.isdisjoint({"PIL", "cv2", "onnxruntime", "pypdfium2", "flask", "rich"})
