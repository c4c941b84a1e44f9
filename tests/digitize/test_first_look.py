"""What `mapkit init` proposes for a bare scan."""

from collections import Counter

import pytest
from click.testing import CliRunner
from PIL import Image

from mapkit import build_maps, init_recipe, load_map, load_recipe, map_status
from mapkit.cli import main
from support.drawn import draw_map
from support.lettered import key_picture, map_with_key


def built(recipe):
    return load_map(build_maps([recipe])[0].corrected_path)


def having(records, layer, name):
    return {place for place, record in records.items() if name in record.get(layer, ())}


def f1(found, true):
    return 2 * len(found & set(true)) / (len(found) + len(true))


@pytest.fixture(scope="module")
def looked(tmp_path_factory):
    folder, drawn = tmp_path_factory.mktemp("look"), draw_map(14, 10)
    drawn.image.save(folder / "scan.png")
    return drawn, *init_recipe(folder / "scan.png")


def test_the_recipe_builds_as_it_stands_with_likely_names(looked):
    drawn, recipe, picture = looked
    map = built(recipe)
    pairs = Counter((drawn.terrain[name], record["terrain"]) for name, record in map.hexes.items())
    assert pairs["sea", "water"] + pairs["forest", "woods"] + pairs["clear", "clear"] > 0.9 * len(map.hexes)
    assert f1(having(map.hexsides, "barriers", "river"), drawn.rivers) > 0.9
    assert f1(having(map.hexsides, "routes", "road"), drawn.roads) > 0.9
    towns = {name for name, record in map.hexes.items() if "town" in (record["terrain"], *record.get("features", ()))}
    assert f1(towns, drawn.cities) > 0.8
    assert Image.open(picture).height > 5 * 120


def test_nothing_is_confirmed(looked):
    assert {layer.confirmed for layer in map_status(looked[1]).layers.values()} == {0}


def test_made_up_ids_can_be_replaced(looked, tmp_path):
    drawn, recipe, _ = looked
    before, _, after = recipe.read_text().partition("anchors:")
    anchors = {
        str(int(name) + 2030): [round(v) for v in drawn.centers[name]] for name in ("0101", "0201", "0110", "1410")
    }
    other = recipe.with_name("other.yaml")
    other.write_text(
        f"{before.replace('id: scan', 'id: other')}anchors: {anchors}\n\n{after.partition(chr(10) * 2)[2]}"
    )
    terrains = [[record["terrain"] for _, record in sorted(built(path).hexes.items())] for path in (recipe, other)]
    assert terrains[0] == terrains[1]


def test_without_proposals_the_recipe_is_of_version_1(looked, tmp_path):
    recipe, _ = init_recipe(looked[1].with_suffix(".png"), tmp_path / "plain.yaml", propose=False)
    data = load_recipe(recipe).data
    assert (data["version"], "proposed" in data) == (1, False)
    assert "terrain-1" in data["examples"]["terrain"]


@pytest.mark.parametrize("where", ["margin", "box", "image"])
def test_the_key_names_the_classes(tmp_path, where):
    image, box = map_with_key()
    options = {
        "margin": [],
        "box": ["--key-box", *(str(side) for side in box)],
        "image": ["--key-image", str(tmp_path / "key.png")],
    }
    key_picture().save(tmp_path / "key.png")
    (draw_map(spacing=80, margin=60).image if where == "image" else image).save(tmp_path / "scan.png")
    (tmp_path / "out").mkdir()
    command = ["init", str(tmp_path / "scan.png"), "-o", str(tmp_path / "out/map.yaml"), *options[where]]
    assert CliRunner().invoke(main, command).exit_code == 0
    map, drawn = built(tmp_path / "out/map.yaml"), draw_map(spacing=80, margin=60)
    captions = {
        drawn.terrain[name]: map.legend["terrain"][record["terrain"]].get("name")
        for name, record in map.hexes.items()
        if name not in drawn.cities
    }
    assert captions["forest"] == "Forest"
