import json
import math

import numpy as np
import pytest
from PIL import Image

from mapkit import measure_grid
from support.drawn import PAPER, draw_map
from support.maps import run


@pytest.fixture(scope="module", params=[("flat", False), ("flat", True), ("pointy", False), ("pointy", True)])
def measured(request, tmp_path_factory):
    """A report on a map stretched by 5%, with either parity, and its true centres as (across, along) lanes."""
    orientation, mirrored = request.param
    drawn = draw_map(12, 10, orientation=orientation, spacing=57.3, margin=90)
    image = drawn.image.resize((round(drawn.image.width * 1.05), drawn.image.height))
    centers = (np.array(list(drawn.centers.values())) + 0.5) * (image.width / drawn.image.width, 1)
    if mirrored:
        image, centers = image.rotate(180), image.size - centers
        image = image.transpose(
            Image.Transpose.FLIP_TOP_BOTTOM if orientation == "flat" else Image.Transpose.FLIP_LEFT_RIGHT
        )
        axis = int(orientation == "flat")
        centers[:, axis] = image.size[axis] - centers[:, axis]
    image.save(path := tmp_path_factory.mktemp("grid") / "map.png")
    return measure_grid(path), centers, slice(None, None, 1 if orientation == "flat" else -1)


def furthest(centers, others):
    return np.linalg.norm(centers[:, None] - np.array(others), axis=-1).min(axis=1).max()


def test_figures(measured):
    report, centers, turn = measured
    assert report.hexes == 120
    assert report.pitch == pytest.approx(np.array([57.3 * math.sqrt(3) / 2, 57.3])[turn] * (1.05, 1), abs=0.08)
    assert report.stretch == pytest.approx(1.05, abs=0.003)
    assert report.origin == pytest.approx(min(centers, key=lambda c: tuple(c[turn].round(1))) - 0.5, abs=1)
    assert abs(report.rotation) < 0.05
    assert report.fits


def test_vassal_settings_land_on_the_hexes(measured):
    report, centers, _ = measured
    x0, y0, dx, dy = (report.vassal[name] for name in ("x0", "y0", "dx", "dy"))
    raw = np.array([(x0 + i * dx, y0 + (j + i % 2 / 2) * dy) for i in range(14) for j in range(-1, 14)])
    assert furthest(centers, raw[:, ::-1] if report.vassal["sideways"] else raw) < 2


def test_tiled_settings_give_one_cell_to_each_hex(measured):
    report, centers, turn = measured
    tiled = report.tiled
    (breadth, length), side = (tiled["tilewidth"], tiled["tileheight"])[turn], tiled["hexsidelength"]
    lanes, steps = (tiled["width"], tiled["height"])[turn]
    moved = int(tiled["staggerindex"] == "odd")
    cells = [
        (i * ((breadth - side) // 2 + side) + breadth / 2, (j + (i % 2 == moved) / 2 + 0.5) * length)[turn]
        for i in range(lanes)
        for j in range(steps)
    ]
    zoom = np.array([tiled["imagewidth"], tiled["imageheight"]]) / report.image_size
    assert (breadth % 2, length % 2, side % 2, len(cells)) == (0, 0, 0, 120)
    assert furthest(centers * zoom + (tiled["offsetx"], tiled["offsety"]), cells) < 2


def test_foundry_settings_make_the_hexes_regular(measured):
    report, centers, turn = measured
    scene, size = report.foundry, report.foundry["size"]
    cells = [((0.75 * i + 0.5) * size * 2 / 3**0.5, (j + i % 2 / 2) * size)[turn] for i in range(18) for j in range(18)]
    zoom = np.array([scene["width"], scene["height"]]) / report.image_size
    assert furthest(centers * zoom - (scene["offsetX"], scene["offsetY"]), cells) < 2
    assert (scene["shiftX"], scene["shiftY"]) == (scene["offsetX"], scene["offsetY"])


def test_a_turned_scan_says_how_to_turn_it_back(tmp_path):
    draw_map().image.rotate(-3, Image.Resampling.BICUBIC, expand=True, fillcolor=PAPER).save(tmp_path / "map.png")
    report = measure_grid(tmp_path / "map.png")
    assert report.rotation == pytest.approx(3, abs=0.05)
    assert report.warp < 1.5
    assert not report.fits
    assert "degrees anticlockwise" in str(report)


def test_a_warped_scan_says_that_no_grid_fits(tmp_path):
    image = draw_map(margin=90).image
    corners = (40, 0, 0, image.height, image.width, image.height, image.width - 40, 0)
    image.transform(image.size, Image.Transform.QUAD, corners, Image.Resampling.BICUBIC).save(tmp_path / "map.png")
    result = run("grid", tmp_path / "map.png", "-o", tmp_path / "overlay.png")
    assert "no regular grid will fit" in result.stdout
    assert "is warped" in result.stdout
    assert (np.asarray(Image.open(tmp_path / "overlay.png"))[: image.height] == (220, 20, 30)).all(axis=-1).any()


def test_json_from_a_pdf_page(tmp_path):
    Image.new("RGB", (50, 50)).save(tmp_path / "map.pdf", save_all=True, append_images=[draw_map().image])
    result = run("grid", tmp_path / "map.pdf", "--page", 2, "--dpi", 144, "--format", "json")
    assert json.loads(result.stdout)["pitch"][1] == pytest.approx(120, abs=0.3)


def test_failures_leave_files_as_they_were(tmp_path):
    Image.new("RGB", (300, 300), "white").save(blank := tmp_path / "blank.png")
    (old := tmp_path / "old.png").write_text("kept")
    result = run("grid", blank, "-o", old)
    assert (result.exit_code, old.read_text()) == (1, "kept")
    assert f"{blank}:1:1: error: no hex grid" in result.stderr
    for arguments in ([tmp_path / "missing.png"], [blank, "-o", blank], [blank, "-o", tmp_path / "overlay.svg"]):
        assert run("grid", *arguments).exit_code == 2
