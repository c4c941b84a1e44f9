import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from mapkit import save_map
from support.maps import errata_text, run, small_map

MAPKIT = shlex.join([sys.executable, "-m", "mapkit"])


@pytest.fixture
def maps(here):
    save_map(small_map(), "old.map.json")
    save_map(small_map(hexes={"0202": {"terrain": "sea"}}), "new.map.json")
    return "old.map.json", "new.map.json"


def git(*arguments):
    own = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    own |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    return subprocess.run(["git", *identity, *arguments], env=own, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def repository(maps):
    git("init", "-q")
    Path(".gitattributes").write_text("*.map.json diff=mapkit\n")
    git("config", "diff.mapkit.command", f"{MAPKIT} diff --")
    git("config", "difftool.mapkit.cmd", f'{MAPKIT} diff "$LOCAL" "$REMOTE" -o changes.html')
    git("add", ".")
    git("commit", "-qm", "Maps")


def test_exit_codes(maps):
    assert run("diff", *maps).exit_code == 0
    assert run("diff", *maps, "--exit-code").exit_code == 1
    assert run("diff", maps[0], maps[0], "--exit-code").exit_code == 0
    assert run("diff", maps[0]).exit_code == 2
    assert run("diff", maps[0], "missing.json").exit_code == 2
    assert run("diff", *maps, "-o", maps[1]).exit_code == 2


def test_the_outputs_suffix_chooses_the_format_and_a_refusal_leaves_the_file(maps):
    run("diff", *maps, "-o", "out.yaml")
    assert run("patch", maps[0], "out.yaml", "-o", "patched.json").exit_code == 0
    assert run("diff", "patched.json", maps[1], "--exit-code").exit_code == 0
    written = Path("out.yaml").read_text()
    save_map(small_map(id="other"), maps[1])
    assert run("diff", *maps, "-o", "out.yaml").exit_code == 1
    assert Path("out.yaml").read_text() == written


def test_errata_files_are_compared_with_map(maps):
    for name, place in (("a.yaml", "0101"), ("b.yaml", "0101..0102")):
        Path(name).write_text(errata_text(f"items: [{{id: bay, changes: [{{at: {place}, set: {{terrain: sea}}}}]}}]"))
    result = run("diff", "a.yaml", "b.yaml", "--map", maps[0], "--format", "json")
    assert [(change["at"], change["item"]) for change in json.loads(result.stdout)["changes"]] == [("0102", "bay")]
    assert "--map" in run("diff", "a.yaml", "b.yaml").stderr
    assert "WITHDRAWN sheet/bay" in run("diff", "a.yaml", os.devnull, "--map", maps[0]).stdout


@pytest.mark.parametrize("format", ["text", "json"])
def test_no_image_library_is_imported(maps, format):
    command = [sys.executable, "-X", "importtime", "-m", "mapkit", "diff", *maps, "--format", format]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in imported
    assert not imported & {"PIL", "numpy", "cv2", "jinja2"}


def test_as_a_git_diff_driver(repository):
    save_map(small_map(hexes={"0303": {"name": "Tula"}}), "old.map.json")
    save_map(small_map(2, 2), "-added é.map.json")
    Path("broken.map.json").write_text("{")
    Path("new.map.json").unlink()
    git("add", ".")
    added, broken, deleted, changed = git("diff", "--cached", "--no-renames").split("mapkit diff ")[1:]
    assert added.startswith("-added é.map.json") and "The map is new." in added
    assert "Cannot compare" in broken
    assert "The map is deleted." in deleted
    assert "0303       name: none -> Tula" in changed


def test_the_driver_follows_a_rename(repository):
    git("mv", "old.map.json", "moved.map.json")
    save_map(small_map(hexes={"0303": {"name": "Tula"}}), "moved.map.json")
    shown = git("diff", "HEAD", "-M")
    assert "old.map.json -> moved.map.json" in shown
    assert "1 change in 1 place" in shown


def test_as_a_git_difftool(repository):
    save_map(small_map(hexes={"0303": {"name": "Tula"}}), "old.map.json")
    git("difftool", "--no-prompt", "--tool", "mapkit")
    assert "name: none -&gt; Tula" in Path("changes.html").read_text()


@pytest.fixture
def project(here):
    """A recipe whose second errata file needs the first, and is listed with names, a skip and a variant."""
    save_map(small_map(), "base.json")
    Path("first.yaml").write_text(errata_text("legend: {features: {fort: {}}}\nitems: [{id: note, why: x}]", "first"))
    items = "items:\n  - {id: fort, changes: [{at: 0101, add: {features: fort}}]}\n"
    Path("old.yaml").write_text(errata_text(items))
    items += "  - {id: wet, variant: rain, changes: [{at: 0202, set: {terrain: marsh}}]}\n"
    Path("new.yaml").write_text(errata_text(items + "  - {id: bay, changes: [{at: 0303, set: {terrain: sea}}]}\n"))
    entry = "{file: new.yaml, names: {marsh: swamp}, skip: [bay], variants: [rain]}"
    Path("recipe.yaml").write_text(f"format: mapkit-recipe\nid: test\nbase: base.json\nerrata: [first.yaml, {entry}]\n")
    assert "run mapkit build" in run("diff", "old.yaml", "new.yaml", "--map", "recipe.yaml").stderr
    assert run("build", "recipe.yaml").exit_code == run("build", "recipe.yaml", "-o", "built").exit_code == 0


@pytest.mark.parametrize(
    "options",
    ["--map recipe.yaml", "--map test.printed.map.json", "--map built/test.printed.map.json --recipe recipe.yaml"],
)
def test_errata_are_compared_as_the_recipe_applies_them(project, options):
    def found(old):
        result = run("diff", old, "new.yaml", *options.split(), "--format", "json")
        return [(change["at"], change["after"]) for change in json.loads(result.stdout)["changes"]]

    assert found("old.yaml") == [("0202", "swamp")]
    assert found(os.devnull) == [("0101", ["fort"]), ("0202", "swamp")]


def test_errata_that_the_recipe_does_not_list_come_after_its_own(project):
    Path("more.yaml").write_text(errata_text("items: [{id: a, changes: [{at: 0404, add: {features: fort}}]}]", "more"))
    assert "1 change in 1 place," in run("diff", os.devnull, "more.yaml", "--map", "recipe.yaml").stdout
