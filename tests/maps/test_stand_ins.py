"""The two example maps against what their scripts drew. This is a test of the examples, and no measure of accuracy."""

import json
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from mapkit import Digitizer, load_map, load_recipe
from support.maps import run

ROOT = Path(__file__).parents[2]
SLIPS = 0.003  # room for a new digitizer to misread a few places before the recipes need more examples
both = pytest.mark.parametrize("name", ["burma", "boston"])


@cache
def built(name, stage=""):
    return load_map(ROOT / "maps" / name / f"{name}{stage}.map.json")


@cache
def drawn(name):
    command = [sys.executable, "-m", f"maps.{name}.draw", "--truth"]
    truth = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)
    return {(layer, kind, at) for layer, kinds in truth.items() for kind, places in kinds.items() for at in places}


def read(map):
    records = {**map.hexes, **map.hexsides}
    listed = {(layer, at): records[at].get(layer, []) for at in records for layer in map.legend}
    return {
        (layer, kind, at)
        for (layer, at), kinds in listed.items()
        for kind in ([kinds] if isinstance(kinds, str) else kinds)
    }


def having(map, field, name):
    return {at for at, record in {**map.hexes, **map.hexsides}.items() if name in record.get(field, ())}


@both
def test_the_printed_map_is_all_but_exactly_what_was_drawn(name):
    misread = sorted(read(built(name, ".printed")) ^ drawn(name))
    assert len(misread) <= SLIPS * len(drawn(name)), (
        f"add these places to the examples in the recipe, and build again: {misread}"
    )


def test_a_fresh_reading_comes_close():
    fresh = Digitizer().read(load_recipe(ROOT / "maps/boston/recipe.yaml")).map
    assert len(read(fresh) ^ drawn("boston")) < 0.02 * len(drawn("boston"))


@both
def test_the_built_maps_are_up_to_date_and_above_suspicion(name):
    folder = ROOT / "maps" / name
    assert run("build", folder, "--check").exit_code == 0
    assert run("validate", "--strict", *folder.glob("*.map.json")).exit_code == 0
    assert "not the publisher's map" in built(name).data["description"]


def test_burma_has_the_faults_that_the_errata_mend():
    printed, corrected = built("burma", ".printed"), built("burma")
    assert having(printed, "regions", "ramree-island") - having(corrected, "regions", "ramree-island") == {"3629"}
    assert having(printed, "features", "port") ^ having(corrected, "features", "port") == {"3629", "3630"}
    prohibited = having(corrected, "barriers", "prohibited")
    assert len(prohibited - having(printed, "barriers", "lake")) == 9
    assert all(corrected.hexes[at]["terrain"] != "sea" for side in prohibited for at in side.split("/"))


def test_burmas_floods_keep_to_their_countries():
    map = built("burma")
    regions = {record["name"]: record.get("regions") for record in map.hexes.values() if "name" in record}
    assert regions["Rangoon"] == regions["Myitkyina"] == regions["Akyab"] == ["burma"]
    assert regions["Imphal"] == regions["Chittagong"] == ["india"]
    assert regions["Lungling"] == ["china-west-of-salween"]
    assert regions["Paoshan"] is None
    assert regions["Cheduba"] == ["burma", "islands"]
    assert "0701/N" in having(map, "chains", "burma-road")


def test_boston_has_crossings_parallel_runs_and_banks():
    hexes = built("boston").hexes
    assert hexes["1012"]["crossings"] == [["rail", "road"]]
    assert {line["route"] for line in hexes["1720"]["lines"]} == {"rail", "road"}
    assert "crossings" not in hexes["1720"]
    assert (hexes["1715"]["terrain"], len(hexes["1715"]["banks"]["coastal-road"])) == ("water", 2)
    assert len(hexes["0408"]["banks"]["stream"]) == 2
