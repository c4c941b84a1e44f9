"""The grid is the map's own, and not a finer pattern."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw

import mapkit
from support.drawn import draw_map
from support.maps import run
from support.scans import write_recipe


def as_jpeg(image, quality):
    image.save(file := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(file).convert("RGB")


def mottled(size, seed):
    noise = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=size[::-1]), (0, 0), 3)
    return Image.fromarray(((200, 195, 140) + 7 * (noise / noise.std())[..., None]).astype(np.uint8))


def read(folder, image, anchors=None):
    image.save(folder / "scan.png", compress_level=1)
    return mapkit.Digitizer().read(write_recipe(folder, {"id": "test", "image": "scan.png", "anchors": anchors or {}}))


def anchors_of(drawn, *ids):
    return {hex_id: [round(v) for v in drawn.centers[hex_id]] for hex_id in ids}


def codes(result):
    return {finding.code for finding in result.findings}


@pytest.mark.parametrize("seed", [1, 2])
def test_hairlines_on_a_mottled_jpeg(tmp_path, seed):
    drawn = draw_map(8, 6, spacing=180, margin=10)
    image = mottled(drawn.image.size, seed)
    pen = ImageDraw.Draw(image)
    for name, (x, y) in drawn.centers.items():
        pen.polygon(drawn.corners(name), outline=(172, 167, 118))
        pen.circle((x, y), 5, fill=(110, 105, 80))
        pen.text((x, y - 66), name, fill=(120, 115, 85), font_size=30, anchor="mm")
    result = read(tmp_path, as_jpeg(image, 35))
    assert result.map.hexes.keys() >= drawn.centers.keys()
    assert len(result.map.hexes) <= len(drawn.centers) + 8  # the half hexes that the image's edge leaves
    assert "grid-too-fine" not in codes(result)


def test_jpeg_blocks_are_no_grid(tmp_path):
    with pytest.raises(mapkit.DataError) as caught:
        read(tmp_path, as_jpeg(mottled((700, 500), 1), 8).resize((1400, 1000)))
    assert caught.value.findings[0].code in ("no-grid", "square-grid")


@pytest.fixture(scope="module")
def two_grids():
    coarse = draw_map(7, 5, spacing=130, margin=10, ink=(120, 120, 120))
    fine = draw_map(38, 30, spacing=25, margin=0, ink=(120, 120, 120))
    lines = Image.new("RGB", coarse.image.size, "white")
    for name in fine.centers:
        ImageDraw.Draw(lines).polygon(fine.corners(name), outline=(170, 170, 170))
    return coarse, ImageChops.multiply(coarse.image, lines)


def test_a_honeycomb_texture_is_not_taken_in_silence(tmp_path, two_grids):
    coarse, image = two_grids
    result = read(tmp_path, image)
    assert len(result.map.hexes) > 10 * len(coarse.centers)
    assert "grid-too-fine" in codes(result)
    assert "also shows hexes of 1" in run("grid", tmp_path / "scan.png").stderr
    silence = [{"code": "grid-too-fine", "reason": "the large hexes are provinces"}]
    recipe = write_recipe(tmp_path, {"id": "test", "image": "scan.png", "silence": silence})
    assert "grid-too-fine" not in codes(mapkit.Digitizer().read(recipe))


@pytest.mark.parametrize("ids", [("0101", "0605"), ("0101", "0705", "0105", "0402")])
def test_anchors_choose_between_two_grids(tmp_path, two_grids, ids):
    coarse, image = two_grids
    result = read(tmp_path, image, anchors_of(coarse, *ids))
    assert result.map.hexes.keys() == coarse.centers.keys()
    assert "grid-too-fine" not in codes(result)


def test_anchors_for_another_size_are_not_blamed(tmp_path):
    anchors = anchors_of(draw_map(4, 3, spacing=160), "0101", "0403", "0103", "0401")
    with pytest.raises(mapkit.DataError, match=r"hexes are 160 pixels across.* hexes of 60") as caught:
        read(tmp_path, draw_map().image, anchors)
    assert [finding.code for finding in caught.value.findings] == ["grid-misfit"]
