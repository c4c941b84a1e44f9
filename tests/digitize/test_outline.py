"""What lies beside a map, or over it, is left out, and an uncertain edge is asked about."""

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

import mapkit
from support.drawn import PAPER, draw_map
from support.scans import pixel, write_recipe


def read(folder, drawn, **parts):
    drawn.image.save(folder / "scan.png", compress_level=1)
    anchors = {name: pixel(drawn, name) for name in ("0202", "0303", "0407", "0706")}
    return mapkit.Digitizer().read(write_recipe(folder, {"id": "t", "image": "scan.png", "anchors": anchors, **parts}))


def outline_doubts(result):
    return {doubt.at for doubt in result.doubts if doubt.layer == "outline"}


@pytest.mark.parametrize("seed", [1, 2])
def test_a_chart_in_the_colours_of_the_map_hides_its_hexes(tmp_path, seed):
    drawn = draw_map(14, 10, margin=0, seed=seed)
    left, bottom = drawn.centers["1201"][0] - 14, drawn.centers["1105"][1] + 15
    pen = ImageDraw.Draw(drawn.image)
    pen.rectangle((left, 0, drawn.image.width, bottom), fill=(232, 224, 190), outline="black", width=2)
    for top in range(8, int(bottom) - 30, 34):
        pen.rectangle((left + 8, top, left + 48, top + 26), fill=(112, 160, 96), outline="black")
        pen.text((left + 56, top + 6), "Woods 2 MP", fill="black", font_size=12)
    hexes = read(tmp_path, drawn).map.hexes.keys()
    hidden = {name for name, (x, y) in drawn.centers.items() if x > left and y < bottom - 10}
    assert not hexes & hidden
    assert hexes >= {name for name, (x, y) in drawn.centers.items() if x < left or y > bottom}


def test_a_key_of_hexes_in_a_rough_margin(tmp_path):
    drawn = draw_map(22, 19, spacing=44, margin=30, grid="corners")
    width, height = drawn.image.size
    grain = cv2.GaussianBlur(np.random.default_rng(1).normal(0, 22, (height, width + 200)), (0, 0), 0.9)
    image = Image.fromarray((PAPER + grain[..., None]).clip(0, 255).astype(np.uint8))
    mask = Image.new("1", drawn.image.size)
    for name in drawn.centers:
        ImageDraw.Draw(mask).polygon(drawn.corners(name), fill=1, outline=1)
    image.paste(drawn.image, mask=mask)
    key = Image.new("1", drawn.image.size)
    for name in ("1905", "1906", "2004", "2005", "2006", "2105", "2106"):
        ImageDraw.Draw(key).regular_polygon((*drawn.centers[name], 28), 6, fill=1)
    image.paste(drawn.image, (round(drawn.centers["0701"][0] - drawn.centers["0101"][0]), 0), key)
    drawn.image = image
    result = read(tmp_path, drawn)
    assert result.map.hexes.keys() == drawn.centers.keys()
    assert "hexes-apart" in {finding.code for finding in result.findings}


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
def test_half_hexes_under_a_thick_frame_stay(tmp_path, orientation):
    drawn = draw_map(orientation=orientation)
    (left, top), (right, bottom) = drawn.centers["0101"], drawn.centers["1209"]
    pen = ImageDraw.Draw(drawn.image)
    pen.rectangle((left - 100, top - 100, right + 100, bottom + 100), outline=PAPER, width=100)
    pen.rectangle((left - 8, top - 8, right + 8, bottom + 8), outline="black", width=16)
    sides = {name for name, (x, y) in drawn.centers.items() if left + 1 < x < right - 1 or top + 1 < y < bottom - 1}
    shown = {name for name in sides if drawn.centers[name][0] < right + 1 and drawn.centers[name][1] < bottom + 1}
    assert read(tmp_path, drawn).map.hexes.keys() >= shown


def test_a_clean_edge_raises_no_doubt(tmp_path):
    assert outline_doubts(read(tmp_path, draw_map())) == set()


def test_a_hex_that_a_coast_cuts_is_asked_about_until_it_is_settled(tmp_path):
    drawn = draw_map()
    x, y = drawn.centers["1209"]
    ImageDraw.Draw(drawn.image).circle((x + 20, y - 10), 150, fill=PAPER)
    result = read(tmp_path, drawn)
    asked = outline_doubts(result)
    assert asked
    for place in asked:
        result.map.place(place)
        assert np.hypot(*np.subtract(drawn.centers[place[:4]], (x, y))) < 260
    inside = sorted(result.map.hexes)
    outside = sorted({f"{c:02}{r:02}" for c in range(8, 13) for r in range(5, 11)} - result.map.hexes.keys())
    assert outline_doubts(read(tmp_path, drawn, playable={"include": inside, "exclude": outside})) == set()


def test_a_blank_page_names_the_others(tmp_path):
    Image.new("RGB", (300, 200), "white").save(tmp_path / "book.tif", save_all=True, append_images=[draw_map().image])
    with pytest.raises(mapkit.DataError, match="has 2 pages; choose another with --page"):
        mapkit.measure_grid(tmp_path / "book.tif")
