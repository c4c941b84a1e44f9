"""What is exported comes back."""

import csv
import re

import pytest
from hypothesis import HealthCheck, given, settings

from mapkit import export_map, load_map, save_map
from support.foreign import any_map, imported, rich_map
from support.maps import run

LAWS = settings(
    max_examples=25, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


@pytest.mark.parametrize(("to", "name"), [("tiled", "m.tmx"), ("tiled", "m.tmj"), ("geojson", "m.geojson")])
@LAWS
@given(map=any_map())
def test_the_whole_map_comes_back(tmp_path, to, name, map):
    export_map(map, to, tmp_path / name)
    assert imported(tmp_path / name)[0].to_text() == map.to_text()


@pytest.mark.parametrize("name", ["m.csv", "m.tsv", "folder"])
@LAWS
@given(map=any_map())
def test_every_place_comes_back_from_csv(tmp_path, name, map):
    files = export_map(map, "csv", tmp_path / name).files
    back, _ = imported(tmp_path / name)
    assert (back.id, back.orientation, back.hexes, back.hexsides) == (map.id, map.orientation, map.hexes, map.hexsides)
    for file in files:
        for separator in "\t" if name == "m.tsv" else ",;\t":
            with file.open(newline="", encoding="utf-8-sig") as stream:
                cells = [cell.strip() for row in csv.reader(stream, delimiter=separator) for cell in row]
            assert [cell for cell in cells if re.match(r"[=+@-]", cell) and not re.fullmatch(r"-[\d.e-]+", cell)] == []


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
@pytest.mark.parametrize(
    ("to", "output", "main"),
    [
        ("tiled", "a b/m.tmx", "a b/m.tmx"),
        ("tiled", "m.json", "m.json"),
        ("tiled", "out", "out/test.tmx"),
        ("tiled", "v1.0/", "v1.0/test.tmx"),
        ("geojson", "out", "out/test.geojson"),
        ("geojson", "m.json", "m.json"),
        ("csv", "m.csv", "m.csv"),
        ("csv", "out", "out/hexes.csv"),
    ],
)
def test_the_commands_take_files_and_folders(tmp_path, orientation, to, output, main):
    map = rich_map(orientation)
    save_map(map, tmp_path / "in.map.json")
    exported = run("export", tmp_path / "in.map.json", "--to", to, "-o", f"{tmp_path}/{output}")
    assert (exported.exit_code, exported.stdout) == (0, "")
    for source in {output, main}:
        assert run("import", tmp_path / source, "-o", tmp_path / "back").exit_code == 0
        back = load_map(tmp_path / "back" / "test.map.json")
        assert (back.hexes, back.hexsides) == (map.hexes, map.hexsides)
        assert back == map or to == "csv"


def test_csv_says_what_it_cannot_carry(tmp_path):
    (note,) = export_map(rich_map(), "csv", tmp_path / "m.csv").findings
    assert all(word in note.message for word in ("title", "links", "descriptions of terrain", "x-note"))


def test_no_command_overwrites_its_input_or_misnames_a_file(tmp_path):
    save_map(rich_map(), source := tmp_path / "m.json")
    assert run("export", source, "--to", "tiled", "-o", source).exit_code == 2
    assert run("export", source, "--to", "csv", "-o", tmp_path / "m.tmx").exit_code == 2
    assert "needs no import" in run("import", source, "-o", tmp_path / "n.json").stderr
    run("export", source, "--to", "csv", "-o", table := tmp_path / "m.csv")
    before = table.read_bytes()
    assert run("import", table, "-o", table).exit_code == 2
    assert (table.read_bytes(), load_map(source)) == (before, rich_map())
