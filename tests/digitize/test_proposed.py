"""What `proposed:` does in a recipe."""

import json

import pytest

from mapkit import DataError, Digitizer, build_maps, load_recipe, map_status
from support.editing import anchors, field, hexes_of

TERRAINS = ("clear", "forest", "sea")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proposed")
    field().image.save(folder / "field.png")
    return folder


@pytest.fixture(scope="module")
def digitizer():
    return Digitizer()


def write(folder, **parts):
    (folder / "field.yaml").write_text(json.dumps({"id": "field", "image": "field.png", "anchors": anchors(), **parts}))
    return folder / "field.yaml"


def guesses():
    return {name: hexes_of(name)[:6] for name in TERRAINS}


def terrain(result):
    return {name: record["terrain"] for name, record in result.map.hexes.items()}


def test_proposals_teach_and_are_not_confirmed(folder, digitizer):
    rivers = sorted(field().rivers)
    recipe = write(folder, proposed={"terrain": guesses(), "barriers": {"river": rivers[:5]}})
    result = digitizer.read(recipe)
    assert terrain(result) == field().terrain
    assert "barriers" in result.map.hexsides[rivers[6]]
    assert {name: layer.confirmed for name, layer in map_status(recipe).layers.items()} == {
        "terrain": 0,
        "barriers": 0,
    }


def test_an_example_outranks_a_proposal_at_its_place(folder, digitizer):
    place = hexes_of("forest")[0]
    recipe = write(folder, proposed={"terrain": guesses()}, examples={"terrain": {"sea": [place]}})
    assert terrain(digitizer.read(recipe))[place] == "sea"


def test_a_wrong_proposal_is_no_fact(folder, digitizer):
    listed = guesses()
    listed["sea"].append(hexes_of("clear")[-1])
    assert terrain(digitizer.read(write(folder, proposed={"terrain": listed}))) == field().terrain


def test_a_proposed_class_gives_way_to_examples_of_the_same_thing(folder, digitizer):
    listed = guesses()
    listed["woods"] = listed.pop("forest")[:4]
    recipe = write(folder, proposed={"terrain": listed}, examples={"terrain": {"forest": hexes_of("forest")[-5:]}})
    assert terrain(digitizer.read(recipe)) == field().terrain


def test_a_proposal_does_not_keep_a_hex_on_the_map(folder, digitizer):
    place = hexes_of("sea")[1]
    result = digitizer.read(write(folder, proposed={"terrain": guesses()}, playable={"exclude": [place]}))
    assert place not in result.map.hexes
    assert not [finding for finding in result.findings if finding.severity != "note"]


def test_a_changed_proposal_is_built_anew(folder, digitizer):
    listed = guesses()
    build_maps([write(folder, proposed={"terrain": listed})], digitizer=digitizer)
    listed["lake"] = listed.pop("sea")
    [built] = build_maps([write(folder, proposed={"terrain": listed})], digitizer=digitizer)
    assert json.loads(built.corrected_path.read_text())["legend"]["terrain"].keys() == listed.keys()


@pytest.mark.parametrize(
    ("parts", "code"),
    [
        ({"version": 1, "proposed": {"terrain": {"sea": ["0101"]}}}, "needs-version"),
        ({"proposed": {"terrain": {"none": ["0101"]}}}, "bad-recipe"),
        ({"proposed": {"terrain": {"sea": ["0101"], "clear": ["0101"]}}}, "example-conflict"),
    ],
)
def test_proposals_are_checked_as_examples_are(tmp_path, parts, code):
    with pytest.raises(DataError) as caught:
        load_recipe(write(tmp_path, **parts))
    assert caught.value.findings[0].code == code
