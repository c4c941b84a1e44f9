"""The printed terrain key, on a drawn scan."""

import numpy as np
import pytest

from mapkit import DataError, load_recipe
from mapkit.digitize.scan import Scan
from mapkit.digitize.words.key import read_key
from mapkit.digitize.words.terms import meaning_of
from support.drawn import TERRAIN_COLORS, draw_map
from support.lettered import KEY, key_picture, map_with_key
from support.scans import write_recipe


def scan_of(folder, image):
    image.save(folder / "scan.png")
    return Scan(recipe_with(folder).sheets[0])


def recipe_with(folder, **parts):
    return load_recipe(write_recipe(folder, {"id": "test", "image": "scan.png"} | parts))


def layers(entries):
    return {entry.caption: entry.layer for entry in entries}


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    return scan_of(tmp_path_factory.mktemp("bare"), draw_map().image)


@pytest.mark.parametrize("turn", [0, 90, 180])
def test_a_key_is_found_whichever_way_it_is_turned(tmp_path, turn):
    image, _ = map_with_key(turn)
    entries = read_key(scan_of(tmp_path, image))
    assert layers(entries) == KEY
    [forest] = [entry for entry in entries if entry.caption == "Forest"]
    assert np.abs(forest.sample[forest.mask] - np.array(TERRAIN_COLORS["forest"])).mean() < 3
    left, top, right, bottom = forest.box
    assert image.getpixel(((left + right) // 2, (top + bottom) // 2)) == TERRAIN_COLORS["forest"]


def test_a_map_without_a_key_has_none(bare):
    assert read_key(bare) == []


def test_a_box_on_a_separate_picture_takes_only_what_is_in_it(bare, tmp_path):
    key_picture().save(tmp_path / "key.png")
    entries = read_key(bare, recipe_with(tmp_path, key={"image": "key.png", "box": [400, 400, 195, 40]}))
    assert layers(entries) == dict(list(KEY.items())[5:])
    assert all(entry.box[0] > 195 for entry in entries)


def test_a_box_beyond_the_image_is_refused(bare, tmp_path):
    with pytest.raises(DataError, match="next to nothing of the image"):
        read_key(bare, recipe_with(tmp_path, key={"box": [5000, 0, 6000, 400]}))


@pytest.mark.parametrize(
    ("caption", "meaning"),
    [
        ("Light Woods", "woods"),
        ("Hauptstraße", "road"),
        ("Forêt", "woods"),
        ("河川", "river"),
        ("Rail Bridge", "bridge"),
    ],
)
def test_captions_are_understood_in_several_languages(caption, meaning):
    assert meaning_of(caption)[0] == meaning
