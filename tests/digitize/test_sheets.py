"""Several sheets that overlap become one map."""

import pytest
from PIL import ImageDraw

from mapkit import DataError, Digitizer, load_recipe, save_map, validate_files
from support.drawn import TERRAIN_COLORS, draw_map
from support.scans import examples_of, pixel, write_recipe

DRAWN = draw_map(16, 9)
CUT = round(DRAWN.centers["0701"][0] - 36)  # both sheets have columns 7 to 9
ZOOM = 1.25
MISPRINTED = next(h for h in sorted(DRAWN.centers) if h[:2] == "08" and h[2:] > "02" and DRAWN.terrain[h] != "sea")


def on_east(hex_id):
    x, y = DRAWN.centers[hex_id]
    return [round((x - CUT) * ZOOM), round(y * ZOOM)]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder, digitizer = tmp_path_factory.mktemp("sheets"), Digitizer()
    DRAWN.image.crop((0, 0, round(DRAWN.centers["0901"][0] + 36), DRAWN.image.height)).save(folder / "west.png")
    east = DRAWN.image.copy()
    ImageDraw.Draw(east).polygon(DRAWN.corners(MISPRINTED), TERRAIN_COLORS["sea"], (70, 70, 70))
    east = east.crop((CUT, 0, *east.size))
    east.resize((round(east.width * ZOOM), round(east.height * ZOOM))).save(folder / "east.png")
    west = {"image": "west.png", "anchors": {name: pixel(DRAWN, name) for name in ("0101", "0102", "0201", "0809")}}
    examples = examples_of(DRAWN)
    examples["terrain"] = {name: [h for h in ids if h != MISPRINTED] for name, ids in examples["terrain"].items()}
    examples["routes"] = {"road": [side for side in sorted(DRAWN.roads) if side < "06"]}

    def read(examples=examples, **east_keys):
        data = {
            "id": "test",
            "sheets": {"west": west, "east": {"image": "east.png", **east_keys}},
            "examples": examples,
        }
        return digitizer.read(load_recipe(write_recipe(folder, data)))

    return read


def test_one_anchor_joins_a_sheet_and_examples_on_one_teach_the_other(read):
    result = read(anchors={"1205": on_east("1205")})
    hexes = result.map.hexes
    assert hexes.keys() == DRAWN.centers.keys()
    assert {name for name in hexes if hexes[name]["terrain"] != DRAWN.terrain[name]} <= {MISPRINTED}
    assert {side for side in DRAWN.hexsides if "routes" in result.map.record(side)} == DRAWN.roads
    assert (hexes["0101"]["sheet"], hexes["1205"]["sheet"]) == ("west", "east")
    assert hexes["1205"]["center"] == pytest.approx(on_east("1205"), abs=2)
    assert ("terrain", MISPRINTED) in [(doubt.layer, doubt.at) for doubt in result.doubts[:3]]


def test_routes_are_traced_on_every_sheet_and_agree_with_the_hexsides(read, here):
    map = read(anchors={"1205": on_east("1205")}).map
    on_a_road = {name for side in DRAWN.roads for name in side.split("/")}
    assert on_a_road <= {name for name, record in map.hexes.items() if "lines" in record}
    save_map(map, "map.json")
    assert [finding for finding in validate_files(["map.json"]) if finding.code.startswith("line-")] == []


def test_a_sheet_with_its_own_numbering_is_joined_by_one_hex_of_the_overlap(read):
    anchors = {f"B{int(h[:2]) - 6:02}{h[2:]}": on_east(h) for h in ("0701", "0702", "0801", "1609")}
    with pytest.raises(DataError, match="same: "):
        read({}, anchors=anchors)
    map = read({}, anchors=anchors, same={"B0105": "0705"}).map
    assert (len(map.hexes), map.neighbours("0905")["SE"]) == (len(DRAWN.centers), "B0405")


def test_a_sheet_without_ids_cannot_be_placed(read):
    with pytest.raises(DataError, match="give it an anchor"):
        read()
