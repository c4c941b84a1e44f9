"""Place names, read from a drawn scan."""

import json

import pytest

from mapkit import DataError, Digitizer, load_map, load_recipe
from mapkit.digitize.words import scan_words
from support.drawn import draw_map
from support.lettered import named_map
from support.maps import run
from support.scans import examples_of, pixel, recipe_data, write_recipe

DRAWN, NAMES = named_map()
NAMELESS = max(DRAWN.cities)
HEX_OF = {name: hex_id for hex_id, name in NAMES.items()}
TOLD = {"Aldersby": [HEX_OF["Aldersby"]], "Elstow": [pixel(DRAWN, HEX_OF["Elstow"])], "Garrick": HEX_OF["Garrick"]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scan")
    DRAWN.image.save(folder / "scan.png")
    return folder


def recipe_with(folder, names, **parts):
    examples = examples_of(DRAWN) | ({"names": names} if names is not None else {})
    return write_recipe(folder, recipe_data(DRAWN, examples=examples, **parts))


@pytest.fixture(scope="module")
def read(folder):
    digitizer = Digitizer()
    return lambda names, **parts: digitizer.read(load_recipe(recipe_with(folder, names, **parts)))


def names_of(map):
    return {hex_id: record["name"] for hex_id, record in map.hexes.items() if "name" in record}


def test_three_examples_give_every_name_and_the_town_without_one_is_a_doubt(folder, here):
    result = run("digitize", recipe_with(folder, TOLD), "-o", "m.json", "--doubts", "d.json")
    assert result.exit_code == 0
    assert f"names: {len(NAMES)}" in result.stderr
    assert names_of(load_map("m.json")) == NAMES
    assert json.loads((here / "m.json").read_text("utf-8"))["version"] == 1
    assert NAMELESS in {doubt["at"] for doubt in json.loads((here / "d.json").read_text()) if doubt["layer"] == "names"}


@pytest.mark.parametrize("names", [None, {}, {"none": ["0101"]}])
def test_without_a_named_example_no_word_is_looked_for(folder, monkeypatch, names):
    monkeypatch.delattr(scan_words.ScanWords, "words")
    assert names_of(Digitizer().read(recipe_with(folder, names)).map) == {}


def test_words_are_found_once_for_each_scan_and_a_spoilt_cache_is_made_anew(folder, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def stages():
        told = []
        assert names_of(Digitizer().read(recipe_with(folder, TOLD), told.append).map) == NAMES
        return [stage for stage in told if "words" in stage]

    assert "reading the words on scan.png: 50%" in stages()
    assert stages() == []
    [kept] = tmp_path.glob("mapkit/words/*")
    kept.write_text("[[1")
    assert stages()


def test_an_example_or_an_annotation_outranks_the_print(read):
    told = TOLD | {"Brennick Castle": HEX_OF["Brennick"], "none": [HEX_OF["Dunmarsh"], NAMELESS]}
    result = read(told, annotations=[{"at": HEX_OF["Farleigh"], "set": {"name": "Farley"}}])
    wanted = NAMES | {HEX_OF["Brennick"]: "Brennick Castle", HEX_OF["Farleigh"]: "Farley"}
    del wanted[HEX_OF["Dunmarsh"]]
    assert names_of(result.map) == wanted
    assert NAMELESS not in {doubt.at for doubt in result.doubts if doubt.layer == "names"}


def test_the_order_of_the_examples_does_not_count(read):
    assert read(dict(reversed(TOLD.items()))).map == read(TOLD).map


def test_other_words_are_kept_for_regions(read):
    assert [found.text for found in read(TOLD).names.others] == ["WESTMARK"]


def test_an_example_on_the_wrong_hex_is_warned_of(read):
    [finding] = [f for f in read(TOLD | {"Dunmarsh": NAMELESS}).findings if f.code == "name-elsewhere"]
    assert f"Dunmarsh is printed by {HEX_OF['Dunmarsh']}" in finding.message


@pytest.mark.parametrize(
    ("more", "code"),
    [
        ({"Other": HEX_OF["Aldersby"]}, "example-conflict"),
        ({"none": HEX_OF["Elstow"]}, "example-conflict"),
        ({"Other": "0101/0102"}, "wrong-place"),
        ({"Other": "9999"}, "unknown-hex"),
        ({"Other": [[9000, 9000]]}, "off-map"),
        ({"Other": ["410", "308"]}, "ambiguous"),
    ],
)
def test_a_faulty_example_is_refused(read, more, code):
    with pytest.raises(DataError) as raised:
        read(TOLD | more)
    assert [finding.code for finding in raised.value.findings] == [code]


def test_a_changed_name_is_built_anew(folder, here):
    (here / "scan.png").write_bytes((folder / "scan.png").read_bytes())
    for name in ("Brennick", "BRENNICK"):
        assert run("build", recipe_with(here, TOLD | {name: HEX_OF["Brennick"]})).exit_code == 0
        assert load_map(next(here.glob("*.printed.map.json"))).hexes[HEX_OF["Brennick"]]["name"] == name


def test_a_name_covers_its_whole_town_only_if_an_example_does(folder):
    digitizer, examples, suburb = Digitizer(), examples_of(DRAWN), "0906"
    examples["features"]["city"] += [suburb, "0205"]

    def name_of_suburb(brennick):
        names = {"Brennick": brennick, "Garrick": HEX_OF["Garrick"]}
        recipe = write_recipe(folder, recipe_data(DRAWN, examples=examples | {"names": names}))
        return names_of(digitizer.read(recipe).map).get(suburb)

    assert name_of_suburb(["0206"]) is None
    assert name_of_suburb(["0206", "0205"]) == "Elstow"


def test_a_scan_with_no_words_keeps_its_examples(tmp_path):
    drawn = draw_map()
    drawn.image.save(tmp_path / "scan.png")
    data = recipe_data(drawn, examples=examples_of(drawn) | {"names": {"Here": ["0303"]}})
    assert names_of(Digitizer().read(write_recipe(tmp_path, data)).map) == {"0303": "Here"}
