"""Cropping, choosing layers, and naming regions and chains."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from mapkit import MapkitError, render_map, save_map
from support.maps import run, small_map


@pytest.fixture
def map():
    return small_map(
        12,
        12,
        hexes={"0303": {"regions": ["bay", "north"], "name": "Tula"}, "1010": {"regions": ["south"]}},
        hexsides={"0303/0304": {"routes": ["road"], "chains": ["way"]}},
        regions={"bay": {"name": "The <Bay>"}, "north": {}, "south": {}, "empty": {}},
        chains={"way": {"name": "High Way"}},
    )


def texts(*options):
    """Where each text of the picture is."""
    assert run("render", "map.json", "-o", "out.svg", *options).exit_code == 0
    found = ElementTree.parse("out.svg").iter("{http://www.w3.org/2000/svg}text")
    return {text.text: (float(text.get("x")), float(text.get("y"))) for text in found}


@pytest.fixture
def saved(map, here):
    save_map(map, "map.json")


@pytest.mark.parametrize("place", ["0303", "0303/0304", "0302..0304", "bay", "way"])
def test_a_crop_shows_its_places_and_a_margin(saved, place):
    assert {"0303", "0503"} <= texts("--crop", place).keys()
    assert not {"0803", "1010"} & texts("--crop", place).keys()
    assert "0503" not in texts("--crop", place, "--margin", 0)


def test_a_crop_of_the_scan_shows_that_part(map, tmp_path):
    scan = Image.new("RGB", (800, 800), "red")
    scan.paste("blue", (400, 0, 800, 800))
    scan.save(tmp_path / "scan.png")
    for place, channel in (("0303", 0), ("1010", 2)):
        render_map(map, tmp_path / "out.png", image=tmp_path / "scan.png", crop=place, margin=0, layers="barriers")
        pixel = Image.open(tmp_path / "out.png").convert("RGB").getpixel((280, 280))
        assert pixel[channel] > 200 > pixel[2 - channel]


def test_only_the_chosen_layers_are_drawn_and_in_the_key(saved):
    assert {"Tula", "Cl", "terrain", "routes"} <= texts().keys()
    assert {"0303", "Tula", "Cl", "terrain", "routes"} & texts("--layer", "routes").keys() == {"0303", "routes"}
    assert Path("out.svg").read_text().count("#b5482a") == 2  # the road, and its sample
    texts("--layer", "terrain")
    assert "#b5482a" not in Path("out.svg").read_text()


def test_regions_and_chains_are_named_where_they_are_and_clear_of_each_other(saved):
    assert not {"The <Bay>", "High Way"} & texts().keys()
    found = texts("--label", "regions", "--label", "chains")
    assert found["south"][0] == found["1010"][0]
    heights = sorted(found[name][1] for name in ("The <Bay>", "north", "High Way"))
    assert min(heights[1] - heights[0], heights[2] - heights[1]) > 20
    assert "south" not in texts("--label", "regions", "--crop", "bay")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"crop": "nort"}, "did you mean north"),
        ({"crop": "9999"}, "no hex 9999"),
        ({"crop": "empty"}, "has no places"),
        ({"layers": "route"}, "did you mean routes"),
        ({"names_of": "region"}, "did you mean regions"),
        ({"margin": -1}, "cannot be -1"),
    ],
)
def test_a_slip_is_named(map, tmp_path, options, message):
    with pytest.raises(MapkitError, match=message):
        render_map(map, tmp_path / "out.svg", **options)
