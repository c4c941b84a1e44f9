import io

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw

from mapkit import DataError
from mapkit.digitize.grid import detect_grid
from support.drawn import PAPER, draw_map

GREY = (70, 70, 70)


def centers_of(drawn):
    return np.array(list(drawn.centers.values()))


def assert_finds(image, centers, spacing, *, within=0.04, extra=0):
    """Every true hex is on the map and in place, and at most `extra` others are. Returns their axial coordinates."""
    found = detect_grid(image)
    placed = found.to_image(found.lattice.centers[found.on_map])
    gaps = np.linalg.norm(centers[:, None] - placed, axis=-1) / spacing
    assert gaps.min(axis=1).max() < within
    assert len(placed) <= len(centers) + extra
    return found.lattice.axial[found.on_map][gaps.argmin(axis=1)]


def refusal(image):
    with pytest.raises(DataError) as caught:
        detect_grid(image)
    return caught.value.findings[0].code


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
@pytest.mark.parametrize("grid", ["lines", "dashes", "corners", "dots"])
def test_ways_to_mark_a_grid(orientation, grid):
    drawn = draw_map(orientation=orientation, grid=grid, numbers=grid == "lines")
    axial = assert_finds(drawn.image, centers_of(drawn), drawn.spacing, within=0.06 if grid == "dots" else 0.025)
    assert (axial - axial[0]).tolist() == [list(cell) for cell in drawn.axial.values()]


@pytest.mark.parametrize("ink", [(255, 255, 255), (200, 40, 40), (205, 200, 175)])
def test_light_coloured_and_faint_lines(ink):
    drawn = draw_map(ink=ink)
    assert_finds(drawn.image, centers_of(drawn), drawn.spacing)


@pytest.mark.parametrize(("columns", "rows", "spacing"), [(30, 24, 20), (4, 4, 90), (5, 4, 400)])
def test_sizes(columns, rows, spacing):
    drawn = draw_map(columns, rows, spacing=spacing)
    assert_finds(drawn.image, centers_of(drawn), spacing)


def test_a_large_scan_is_reduced():
    found = detect_grid(draw_map(5, 4, spacing=240).image)
    assert found.scale == 2
    assert found.lattice.spacing == pytest.approx(120, abs=0.5)


def test_the_lattice_covers_the_margins_in_a_stable_order():
    drawn = draw_map(margin=150)
    first, second = detect_grid(drawn.image), detect_grid(drawn.image)
    assert first.lattice.axial.tolist() == sorted(first.lattice.axial.tolist())
    assert np.array_equal(first.lattice.centers, second.lattice.centers)
    for corner in np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * drawn.image.size:
        assert np.linalg.norm(first.lattice.centers - corner, axis=1).min() < 0.6 * drawn.spacing


@pytest.mark.parametrize(
    "moves",
    [
        pytest.param([(45, 0), (45, 50), (0, 50), (0, 0)], id="turned"),
        pytest.param([(0, 0), (110, 0), (110, 0), (0, 0)], id="stretched"),
        pytest.param([(90, 30), (-60, 0), (30, 20), (0, 60)], id="perspective"),
    ],
)
def test_a_photograph_in_uneven_light(moves):
    drawn = draw_map(numbers=True)
    corners = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * np.float32(drawn.image.size)
    view = cv2.getPerspectiveTransform(corners, corners + np.float32(moves))
    pixels = cv2.warpPerspective(np.asarray(drawn.image), view, (850, 750), borderValue=(110, 80, 50))
    lit = pixels * np.linspace(0.45, 1, 850)[:, None] + np.random.default_rng(1).normal(0, 2, (750, 850, 1))
    Image.fromarray(lit.clip(0, 255).astype(np.uint8)).save(file := io.BytesIO(), "JPEG", quality=40)
    assert_finds(Image.open(file), cv2.perspectiveTransform(centers_of(drawn)[None], view)[0], drawn.spacing)


def test_a_wavy_sheet():
    drawn = draw_map(16, 12)
    y, x = np.indices(drawn.image.size[::-1], np.float32)
    pixels = cv2.remap(np.asarray(drawn.image), x, y + 14 * np.sin(x / 150), cv2.INTER_LINEAR, borderValue=PAPER)
    centers = centers_of(drawn)
    centers[:, 1] -= 14 * np.sin(centers[:, 0] / 150)
    assert_finds(Image.fromarray(pixels), centers, drawn.spacing, within=0.06)


@pytest.mark.parametrize("jump", [7, 16])
def test_a_seam(jump):
    drawn = draw_map(16, 10)
    centers, image = centers_of(drawn), drawn.image.copy()
    seam = round(drawn.centers["0801"][0] + 26)
    image.paste(drawn.image.crop((seam, 0, *image.size)), (seam, jump))
    centers[centers[:, 0] > seam, 1] += jump
    assert_finds(image, centers, drawn.spacing, within=0.06)


def test_two_boards_out_of_step():
    left, right = draw_map(7, 8), draw_map(6, 8, seed=2)
    image = Image.new("RGB", (1000, 640), PAPER)
    image.paste(left.image)
    image.paste(right.image, (537, 22))
    assert_finds(image, np.vstack([centers_of(left), centers_of(right) + np.array([537, 22])]), left.spacing)


def test_charts_and_a_key_are_off_the_map():
    drawn = draw_map()
    image = Image.new("RGB", (1500, 1300), PAPER)
    image.paste(drawn.image)
    pen = ImageDraw.Draw(image)
    for row in range(8):
        pen.regular_polygon((790, 70 + 66 * row, 34), 6, fill=(112, 160, 96), outline=GREY, width=2)
        for column in range(10):
            left, top = 40 + 60 * column, 660 + 52 * row
            pen.rectangle((left, top, left + 60, top + 52), outline="black")
            pen.text((left + 12, top + 15), f"{row}-{column}", fill="black", font_size=18)
    assert_finds(image, centers_of(drawn), drawn.spacing)


def test_art_that_hides_the_grid_stays_on_the_map():
    drawn = draw_map()
    ImageDraw.Draw(drawn.image).circle(drawn.centers["0605"], 85, fill=(60, 40, 40))
    assert_finds(drawn.image, centers_of(drawn), drawn.spacing)


@pytest.mark.parametrize("border", [0, 70])
def test_half_hexes_at_a_cut_edge(border):
    drawn = draw_map(14, 11)
    (left, top), (right, bottom) = np.round([drawn.centers["0302"], drawn.centers["1310"]]).astype(int)
    image = Image.new("RGB", (right - left + 2 * border, bottom - top + 2 * border), (60, 30, 20))
    image.paste(drawn.image.crop((left, top, right, bottom)), (border, border))
    centers = centers_of(drawn) - (left, top)
    shown = ((centers > -1) & (centers < (right - left + 1, bottom - top + 1))).all(axis=1)
    quarters = np.isin(np.round(centers[:, 1] / 30), (0, 16)) & np.isin(np.round(centers[:, 0] / 52), (0, 10))
    assert_finds(image, centers[shown & ~quarters] + border, drawn.spacing, extra=4)


def test_halftone_is_not_taken_for_the_grid():
    drawn = draw_map(8, 6, spacing=110)
    y, x = np.indices(drawn.image.size[::-1])
    screen = 128 + 55 * (np.cos((x + y) * 1.1) + np.cos((x - y) * 1.1))
    dots = cv2.GaussianBlur((np.asarray(drawn.image) > screen[..., None]) * np.uint8(255), (0, 0), 0.8)
    assert_finds(Image.fromarray(dots), centers_of(drawn), drawn.spacing)


@pytest.mark.parametrize("pitch", [25, 64])
def test_a_square_grid_is_named(pitch):
    pixels = np.full((600, 700, 3), 235, np.uint8)
    pixels[::pitch] = pixels[:, ::pitch] = 40
    assert refusal(Image.fromarray(pixels)) == "square-grid"


def test_tiny_hexes_are_named():
    assert refusal(draw_map(30, 24, spacing=40, margin=0).image.reduce(4)) == "hexes-too-small"


@pytest.mark.parametrize("grain", [0.5, 2, 10])
def test_a_picture_with_no_grid(grain):
    noise = cv2.GaussianBlur(np.random.default_rng(1).normal(size=(500, 600, 3)), (0, 0), grain)
    assert refusal(Image.fromarray((128 + 50 * noise / noise.std()).clip(0, 255).astype(np.uint8))) == "no-grid"


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (900, 2), (400, 300)])
def test_a_blank_image(size):
    assert refusal(Image.new("RGB", size, "white")) == "no-grid"


def test_an_islet_beyond_open_water_is_on_the_map():
    drawn = draw_map(18, 12)
    kept = [name for name in drawn.centers if name < "13" or name in ("1704", "1705")]
    mask = Image.new("1", drawn.image.size)
    for name in kept:
        ImageDraw.Draw(mask).regular_polygon((*drawn.centers[name], 37), 6, fill=1)
    image = Image.composite(drawn.image, Image.new("RGB", mask.size, (150, 196, 226)), mask)
    assert_finds(image, np.array([drawn.centers[name] for name in kept]), drawn.spacing)
