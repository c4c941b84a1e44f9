"""From a recipe to a map, on drawn scans."""

import json
import math
from dataclasses import replace

import pytest
from PIL import Image

from mapkit import DataError, Digitizer, load_map, load_recipe
from mapkit.digitize.grid import detect_grid
from support.drawn import draw_map
from support.maps import run
from support.scans import examples_of, pixel, recipe_data, write_recipe

DRAWN = draw_map(margin=330)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scan")
    DRAWN.image.save(folder / "scan.png")
    return folder


@pytest.fixture(scope="module")
def read(folder):
    digitizer = Digitizer()
    return lambda **parts: digitizer.read(load_recipe(write_recipe(folder, recipe_data(DRAWN, **parts))))


def with_example(layer, name, spot):
    examples = examples_of(DRAWN)
    examples[layer].setdefault(name, []).append(spot)
    return examples


def having(records, layer):
    return {place for place, record in records.items() if layer in record}


def test_a_few_examples_give_the_whole_map(folder, here):
    result = run("digitize", write_recipe(folder, recipe_data(DRAWN)), "-o", "m.json", "--doubts", "d.json")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "terrain: about" in result.stderr
    map = load_map("m.json")
    assert {name: record["terrain"] for name, record in map.hexes.items()} == DRAWN.terrain
    assert max(math.dist(map.hexes[name]["center"], center) for name, center in DRAWN.centers.items()) < 2
    assert having(map.hexes, "features") == DRAWN.cities
    assert having(map.hexsides, "barriers") & set(DRAWN.hexsides) == DRAWN.rivers
    assert having(map.hexsides, "routes") & set(DRAWN.hexsides) == DRAWN.roads
    assert map.hexes["0201"]["axial"] == [2, 0]
    assert all(list(doubt) == ["layer", "at", "confidence"] for doubt in json.loads((here / "d.json").read_text()))
    assert "hole" not in run("validate", "m.json").stderr


def test_pixels_and_ids_give_the_same_map(read):
    by_pixel = {
        layer: {name: [pixel(DRAWN, place) for place in places] for name, places in classes.items()}
        for layer, classes in examples_of(DRAWN).items()
    }
    by_id, clicked = read().map, read(examples=by_pixel).map
    assert (clicked.hexes, clicked.hexsides) == (by_id.hexes, by_id.hexsides)


def test_an_example_is_a_fact_and_what_was_read_before_leaves_no_trace(read, folder):
    before = read().map.to_text()
    road = sorted(DRAWN.roads)[1]
    assert "routes" not in read(examples=with_example("routes", "none", road)).map.hexsides.get(road, {})
    assert read().map.to_text() == before == Digitizer().read(load_recipe(folder / "recipe.yaml")).map.to_text()


def test_a_layer_without_examples_is_empty_and_terrain_gets_placeholders(read):
    result = read(examples={})
    assert (dict(result.map.hexsides), result.doubts, result.expected_errors) == ({}, (), {})
    assert all(name.startswith("terrain-") for name in result.map.legend["terrain"])


def test_an_example_just_beyond_the_outline_extends_the_map(read):
    x, y = DRAWN.centers["0309"]
    for spot in ("0311", [x, y + 120]):
        assert read(examples=with_example("terrain", "paper", spot)).map.hexes.keys() - DRAWN.centers.keys() == {
            "0310",
            "0311",
        }


def test_a_far_example_on_the_grid_takes_in_the_part_that_the_outline_missed(folder, monkeypatch):
    def missing_the_east(*arguments):
        found = detect_grid(*arguments)
        return replace(found, on_map=found.on_map & (found.lattice.centers[:, 0] < DRAWN.centers["0601"][0] + 20))

    monkeypatch.setattr("mapkit.digitize.scan.detect_grid", missing_the_east)
    data = {"id": "test", "image": "scan.png", "examples": {"terrain": {"land": [pixel(DRAWN, "1105")]}}}
    hexes = Digitizer().read(write_recipe(folder, data)).map.hexes.keys()
    assert {name for name in DRAWN.centers if name < "12" and "01" < name[2:] < "09"} <= hexes <= DRAWN.centers.keys()


def test_hexes_go_on_and_off_the_map(read):
    map = read(playable={"exclude": ["0401..0402"], "include": ["0100"]}).map
    assert map.hexes.keys() ^ DRAWN.centers.keys() == {"0401", "0402", "0100"}


@pytest.mark.parametrize(
    ("parts", "code"),
    [
        ({"examples": with_example("terrain", "sea", [5000, 20])}, "off-map"),
        ({"examples": with_example("terrain", "sea", [20, 20])}, "off-map"),
        ({"examples": with_example("terrain", "sea", "7777")}, "unknown-hex"),
        ({"examples": {"terrain": {"a": ["0303"], "b": [pixel(DRAWN, "0303")]}}}, "example-conflict"),
        ({"examples": {"features": {"a": ["0303"], "none": [pixel(DRAWN, "0303")]}}}, "example-conflict"),
        ({"examples": {"barriers": {"river": ["0303"]}}}, "wrong-place"),
        ({"examples": {"terrain": {"clear": [410, 308]}}}, "ambiguous"),
        ({"anchors": {"0101": pixel(DRAWN, "0101"), "0102": pixel(DRAWN, "0101")}}, "anchor-twice"),
        ({"anchors": {"0101": pixel(DRAWN, "0101"), "0102": pixel(DRAWN, "0102")}}, "anchors-ambiguous"),
        ({"playable": {"exclude": sorted(DRAWN.centers)[2:]}}, "bad-recipe"),
        ({"size": [100, 100]}, "image-size"),
    ],
)
def test_faults_stand_at_their_line_in_the_recipe(read, parts, code):
    with pytest.raises(DataError) as caught:
        read(**parts)
    assert [(f.code, f.file.endswith("recipe.yaml"), f.line > 2) for f in caught.value.findings] == [(code, True, True)]


@pytest.mark.parametrize(("image", "status"), [("gone.png", 2), ("cut.png", 2), ("blank.png", 1)])
def test_a_bad_image_leaves_the_output_as_it_was(folder, here, image, status):
    (here / "cut.png").write_bytes((folder / "scan.png").read_bytes()[:3000])
    Image.new("RGB", (400, 300), "white").save("blank.png")
    (here / "m.json").write_text("old")
    result = run("digitize", image, "-o", "m.json")
    assert (result.exit_code, f"{image}:1:1: error" in result.stderr, (here / "m.json").read_text()) == (
        status,
        True,
        "old",
    )


def test_init_pins_the_ids_and_its_recipe_builds(here):
    drawn = draw_map(orientation="pointy")
    drawn.image.save("Mon Côté.png")
    assert run("init", "Mon Côté.png").exit_code == 0
    assert Image.open("Mon Côté.groups.png").width > 500
    assert run("init", "Mon Côté.png").exit_code == 2
    assert "numbered from the anchors" in run("build").stderr
    assert load_map("mon-côté.map.json").hexes.keys() == drawn.centers.keys()
