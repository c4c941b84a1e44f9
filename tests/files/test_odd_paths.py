"""Outputs that are streams, readers that go away, loops of links, and names that are not UTF-8."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from mapkit import init_recipe, save_map
from mapkit.files.images import load_image
from support.drawn import draw_map
from support.maps import errata_text, run, small_map

SCAN = draw_map(6, 5, spacing=48).image
WRITERS = [
    ["diff", "a.map.json", "a.map.json", "--format", "json"],
    ["patch", "a.map.json", "e.yaml"],
    ["export", "a.map.json", "--to", "geojson"],
    ["import", "a.csv"],
]


@pytest.fixture(autouse=True)
def files(here):
    save_map(small_map(), "a.map.json")
    Path("e.yaml").write_text(errata_text("items: [{id: a, changes: [{at: 0101, set: {terrain: sea}}]}]\n"))
    Path("a.csv").write_text("id,terrain,q,r\n0101,clear,0,0\n0102,clear,0,1\n")


def mapkit(*arguments, **streams):
    return subprocess.run([sys.executable, "-m", "mapkit", *arguments], stderr=subprocess.PIPE, **streams)


@pytest.mark.parametrize("call", WRITERS, ids=lambda call: call[0])
def test_a_dash_is_standard_output(here, call):
    before = set(here.iterdir())
    result = run(*call, "-o", "-")
    assert (result.exit_code, set(here.iterdir())) == (0, before)
    assert json.loads(result.stdout)


def test_several_files_cannot_go_to_standard_output(here):
    before = set(here.iterdir())
    assert (run("export", "a.map.json", "--to", "tiled", "-o", "-").exit_code, set(here.iterdir())) == (2, before)


def test_dev_stdout_appends(here):
    (log := here / "log").write_text("earlier\n")
    with log.open("ab") as stream:
        mapkit(*WRITERS[0], "-o", "/dev/stdout", stdout=stream)
    assert log.read_text().startswith("earlier\n{")


@pytest.mark.parametrize("call", [["--help"], ["schema", "map"], [*WRITERS[1], "-o", "-"]], ids=lambda call: call[0])
def test_a_closed_pipe_does_not_say_that_the_data_is_wrong(call):
    read_end, write_end = os.pipe()
    os.close(read_end)
    done = mapkit(*call, stdout=write_end)
    os.close(write_end)
    assert (done.returncode, b"Error" in done.stderr) == (2, False)


@pytest.mark.parametrize(
    "call",
    [
        ["build", "loop"],
        ["build", "base.yaml"],
        ["build", "errata.yaml"],
        ["build", "good.yaml", "-o", "loop"],
        ["validate", "loop"],
        ["validate", "errata.yaml"],
        ["import", "loop", "-o", "b.json"],
        ["digitize", "loop", "-o", "b.json", "--doubts", "c.json"],
        ["init", "loop"],
        ["edit", "loop", "--no-browser"],
        ["status", "loop"],
        *([*call, "-o", "loop"] for call in WRITERS),
    ],
    ids=" ".join,
)
def test_a_loop_of_links_is_a_message(call):
    Path("loop").symlink_to("loop")
    Path("base.yaml").write_text("id: test\nbase: loop\n")
    Path("good.yaml").write_text("id: test\nbase: a.map.json\n")
    Path("errata.yaml").write_text("id: test\nbase: a.map.json\nerrata: [loop]\n")
    result = run(*call)
    assert (result.exit_code, "loop" in result.stderr, Path("loop").is_symlink()) == (2, True, True)


ODD = os.fsdecode(b"caf\xe9")


@pytest.mark.parametrize(
    ("call", "exit_code"),
    [
        (["digitize", f"{ODD}.png", "-o", "b.json"], 0),
        (["init", f"{ODD}.png"], 2),
        (["validate", "."], 0),
        (["validate", f"{ODD}.txt", "--format", "json"], 1),
        (["validate", f"{ODD}.txt", "--format", "github"], 1),
        (["draft", f"{ODD}.txt", "--map", "a.map.json"], 0),
        (["import", f"{ODD}.csv", "-o", f"{ODD}.json"], 0),
        (["export", "a.map.json", "--to", "tiled", "-o", f"{ODD}.tmx"], 2),
        (["diff", "a.map.json", f"{ODD}.map.json", "-o", f"{ODD}.html"], 0),
        (["build", ODD], 0),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_name_that_is_not_utf_8(call, exit_code):
    SCAN.save(f"{ODD}.png")
    Path(f"{ODD}.txt").write_text("Hex 0101 is sea.")
    Path("a.csv").rename(f"{ODD}.csv")
    save_map(small_map(), f"{ODD}.map.json")
    Path(ODD).mkdir()
    Path(ODD, "r.yaml").write_text("id: test\nbase: ../a.map.json\nerrata: [../e.yaml]\n")
    result = run(*call)
    assert result.exit_code == exit_code, result.stderr
    assert exit_code < 2 or "not UTF-8" in result.stderr


def test_a_scan_on_another_drive(here, monkeypatch):
    def on_another_drive(*paths):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    SCAN.save("scan.png")
    with monkeypatch.context() as windows:
        windows.setattr(os.path, "relpath", on_another_drive)
        recipe, _ = init_recipe("scan.png", "elsewhere/recipe.yaml")
    assert (here / "scan.png").as_posix() in recipe.read_text()


def test_digitize_takes_a_page():
    Image.new("RGB", SCAN.size, "white").save("book.pdf", save_all=True, append_images=[SCAN], resolution=100)
    assert run("digitize", "book.pdf", "--page", 2, "--dpi", 100, "-o", "b.json").exit_code == 0
    assert len(json.loads(Path("b.json").read_text())["hexes"]) == 30
    Path("r.yaml").write_text("id: a\nimage: book.pdf\n")
    assert run("digitize", "r.yaml", "--page", 2, "-o", "b.json").exit_code == 2


def test_deep_grey_in_which_zero_is_white():
    Image.fromarray(np.array([[0, 65535, 16384]], np.uint16)).save("scan.tif", tiffinfo={262: 0})
    assert np.asarray(load_image("scan.tif"))[0, :, 0].tolist() == [255, 0, 191]


@pytest.mark.parametrize("call", [["diff", "a.map.json", "a.map.json"], ["draft", "a.csv", "--map", "a.map.json"]])
def test_errata_are_not_written_over_a_recipe(call):
    Path("r.yaml").write_text(recipe := "id: test\nbase: a.map.json\n")
    assert (run(*call, "-o", "r.yaml").exit_code, Path("r.yaml").read_text()) == (2, recipe)
