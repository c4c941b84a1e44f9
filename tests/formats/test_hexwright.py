import pytest

from mapkit import DataError, InputError
from support.foreign import hexwright_files, imported, write_hexwright

GRID = {"x_intercept_col0": 50, "col_pitch_x": 100, "y_intercept_row0": 60, "row_pitch_y": 116}


@pytest.mark.parametrize(
    ("folder", "served"), [("demo", "demo"), ("renamed", "demo"), ("demo", "/demo"), ("demo", ".")]
)
def test_paths_start_at_the_served_root(tmp_path, folder, served):
    map, _ = imported(write_hexwright(tmp_path / folder, hexwright_files(), served))
    assert map.hexes["0000"] == {"axial": [0, 0], "center": [50, 118], "terrain": "woods", "elevation": 3}
    assert map.hexes["0001"].items() >= {"features": ["city"], "name": "Ash", "properties": {"vp": 2}}.items()
    assert map.hexes["0101"]["name"] == "The Mere"
    assert map.hexsides == {"0000/0001": {"routes": ["road"]}, "0000/0101": {"barriers": ["river"]}}


@pytest.mark.parametrize(
    ("grid", "stagger", "y"),
    [
        (GRID | {"even_col_y_offset": -58}, "odd", 2),
        (GRID | {"grid_version": 2, "odd_col_y_offset": 58}, "odd", 60),
        (GRID | {"grid_version": 2, "odd_col_y_offset": -58}, "even", 60),
        ({"x_model": GRID, "y_model": GRID | {"even_col_down_offset": 58}}, "even", 118),
    ],
)
def test_the_offset_decides_the_parity(tmp_path, grid, stagger, y):
    map, _ = imported(write_hexwright(tmp_path / "demo", hexwright_files(hexgrid=grid, hexsides={})))
    assert (map.numbering.stagger, map.hexes["0000"]["center"][1]) == (stagger, y)


def test_the_palette_tells_a_route_from_a_barrier(tmp_path):
    pair = [{"a": "0000", "b": "0001"}]
    palette = {"hexsideFeatures": [{"key": "ford", "kind": "crossing", "exportLayer": "fords", "color": "#123456"}]}
    files = hexwright_files(palette=palette, hexsides={"fords": pair, "walls": pair})
    map, said = imported(write_hexwright(tmp_path / "demo", files))
    assert map.hexsides == {"0000/0001": {"barriers": ["walls"], "routes": ["ford"]}}
    assert map.legend["routes"] == {"ford": {"color": "#123456"}}
    assert "no palette says whether walls" in said


def test_an_unpainted_project_has_its_whole_grid(tmp_path):
    map, said = imported(write_hexwright(tmp_path / "demo", hexwright_files(terrain={})))
    assert [record["terrain"] for record in map.hexes.values()] == ["unknown"] * 4
    assert "no-terrain" in said


def test_faults_are_placed_in_their_own_file(tmp_path):
    project = write_hexwright(tmp_path / "demo", hexwright_files(hexsides={"roads": [{"a": "0001", "b": "0100"}]}))
    with pytest.raises(DataError, match=r"hexsides.json:1:12: error: 0001 and 0100 are not neighbours"):
        imported(project)
    (tmp_path / "demo/names.json").unlink()
    with pytest.raises(InputError, match=r'cannot find "demo/names.json"'):
        imported(project)
