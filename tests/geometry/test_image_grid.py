import cmath

import pytest

from mapkit import map_from_json
from mapkit.geometry.hexes import axial_to_point
from mapkit.model.image_grid import ImageGrid
from support.maps import map_data


def pixel(cell, orientation):
    """On an image that is turned by 20 degrees, with hexes 45 pixels apart."""
    point = complex(*axial_to_point(cell, orientation)) * cmath.rect(45, 0.35) + 300
    return point.real, point.imag


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
def test_cells_and_pixels_convert_both_ways_on_the_map_and_beyond_it(orientation):
    data = map_data(orientation=orientation)
    for record in data["hexes"].values():
        record["center"] = list(pixel(record["axial"], orientation))
    grid = ImageGrid(map_from_json(data))
    assert grid.spacing == pytest.approx(45, abs=0.1)
    for cell in ((2, 2), (0, 1), (-4, 0), (12, 9)):
        assert grid.axial_to_pixel(cell) == pytest.approx(pixel(cell, orientation), abs=1)
        assert grid.pixel_to_axial(pixel(cell, orientation)) == cell


def test_a_lone_centre_has_no_spacing():
    assert ImageGrid(map_from_json(map_data(1, 1))).spacing is None
