import json

import pytest
import shapely
from shapely.geometry import shape

from mapkit import DataError, export_map, map_from_json
from support.foreign import imported, rich_map
from support.maps import map_data


def exported(tmp_path, orientation="flat", **points):
    stated = {key[1:]: {"longitude": x, "latitude": y} for key, (x, y) in points.items()}
    result = export_map(rich_map(orientation, control_points=stated), "geojson", tmp_path / "m.geojson")
    features = json.loads(result.files[0].read_text(encoding="utf-8"))["features"]
    shapes = {}
    for feature in features:
        properties = feature["properties"]
        shapes[properties["kind"], properties.get("id") or properties["at"]] = shape(feature["geometry"])
    return shapes, [finding.code for finding in result.findings]


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
def test_hexes_tile_the_plane_with_north_up(tmp_path, orientation):
    shapes, codes = exported(tmp_path, orientation)
    hexes = [geometry for (kind, _), geometry in shapes.items() if kind == "hex"]
    assert codes == ["not-georeferenced"]
    assert all(polygon.exterior.is_ccw for polygon in hexes)
    assert shapely.coverage_is_valid(hexes)
    assert not shapely.union_all(hexes).interiors
    assert shapes["hex", "0101"].centroid.y > shapes["hex", "0104"].centroid.y
    assert shapes["hexside", "0202/0203"].equals(shapes["hex", "0202"].intersection(shapes["hex", "0203"]))
    assert shapes["route", "0303/0304"].crosses(shapes["hexside", "0303/0304"])
    assert shapes["hex", "0303"].contains(shapes["line", "0303"])


@pytest.mark.parametrize(
    "points",
    [
        {"h0101": (10, 50), "h0501": (12, 50), "h0104": (10, 49)},
        {"h0101": (12, 50), "h0501": (10, 50), "h0104": (12, 49)},  # mirrored
        {"h0101": (10, 50), "h0501": (12, 50), "h0104": (10, 49), "h0504": (12.2, 48.9)},
        {"h0101": (-70, -30), "h0104": (-70, -31)},
    ],
)
def test_control_points_are_met(tmp_path, points):
    shapes, _ = exported(tmp_path, **points)
    for key, degrees in points.items():
        assert shapes["hex", key[1:]].centroid.coords[0] == pytest.approx(degrees, abs=0.01)
        assert shapes["hex", key[1:]].exterior.is_ccw


def test_shapes_are_cut_at_the_antimeridian(tmp_path):
    shapes, _ = exported(tmp_path, h0101=(179, 1), h0501=(-179, 1), h0104=(179, -1))
    assert shapes["hex", "0301"].geom_type == "MultiPolygon"
    assert shapes["hex", "0301"].area == pytest.approx(shapes["hex", "0101"].area)
    for part in shapely.get_parts(list(shapes.values())):
        assert -180 <= part.bounds[0] <= part.bounds[2] <= min(180, part.bounds[0] + 2)


def test_impossible_control_points_are_refused(tmp_path):
    with pytest.raises(DataError, match="beyond a pole"):
        exported(tmp_path, h0101=(0, 89), h0501=(9, 89), h0102=(0, 70))


def test_ids_that_a_gis_has_moved_to_the_features(tmp_path):
    export_map(map := map_from_json(map_data()), "geojson", path := tmp_path / "a.geojson")
    data = json.loads(path.read_text())
    for feature in data["features"]:
        del feature["properties"]["id"]
    assert imported(path, json.dumps(data))[0] == map
