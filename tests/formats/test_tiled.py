import base64
import gzip
import json
import math
import os
import shutil
import struct
import subprocess
import zlib

import pytest
import zstandard
from PIL import Image

from mapkit import DataError, export_map, map_from_json
from mapkit.render.style import class_styles, rgb
from support.drawn import TERRAIN_COLORS, draw_map
from support.foreign import imported, rich_map, tmx
from support.maps import map_data

GIDS = [1, 2, 0, 2, 0x80000001, 0x30000003]
TERRAIN = {"0101": "tile-0", "0201": "tile-1", "0102": "tile-1", "0202": "tile-0", "0302": "tile-2"}
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
GRIDS = [(orientation, stagger) for orientation in ("flat", "pointy") for stagger in ("odd", "even")]

needs_tiled = pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="needs Tiled")


def packed(compression, gids=GIDS):
    return base64.b64encode(PACKERS[compression](struct.pack(f"<{len(gids)}I", *gids))).decode()


def layer(gids=GIDS, more=""):
    return f'<layer {more}><data encoding="csv">{",".join(map(str, gids))}</data></layer>'


def field(map, name="terrain"):
    return {place: record[name] for place, record in (*map.hexes.items(), *map.hexsides.items()) if name in record}


def tool(*arguments):
    subprocess.run(arguments, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"}, check=True, capture_output=True)


def cell_centre(tiled, column, row):
    """As Tiled's manual lays out cells."""
    width, height, side = tiled["tilewidth"], tiled["tileheight"], tiled["hexsidelength"]
    is_x = tiled["staggeraxis"] == "x"
    shift = (column if is_x else row) % 2 == (tiled["staggerindex"] == "odd")
    if is_x:
        return column * (width + side) / 2 + width / 2, (row + 0.5 + shift / 2) * height
    return (column + 0.5 + shift / 2) * width, row * (height + side) / 2 + height / 2


@pytest.mark.parametrize(
    "data",
    [
        layer(),
        "<layer><data>" + "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in GIDS) + "</data></layer>",
        *(f'<layer><data encoding="base64" compression="{c}">\n {packed(c)}\n</data></layer>' for c in PACKERS),
        f"<group><group>{layer()}</group></group>",
    ],
)
def test_every_tmx_encoding_and_flip_bits(tmp_path, data):
    map, said = imported(tmp_path / "m.tmx", tmx(data))
    assert field(map) == TERRAIN
    assert "2 flipped or turned tiles" in said


@pytest.mark.parametrize(
    "data",
    [
        {"data": GIDS},
        {"data": [float(gid) for gid in GIDS]},
        *({"encoding": "base64", "compression": c, "data": packed(c)} for c in PACKERS),
    ],
)
def test_every_json_encoding(tmp_path, data):
    tiled = {"orientation": "hexagonal", "width": 3, "height": 2, "tilewidth": 14, "tileheight": 12}
    tiled |= {"tilesets": [{"firstgid": 1}], "layers": [{"type": "tilelayer", **data}]}
    assert field(imported(tmp_path / "m.tmj", json.dumps(tiled))[0]) == TERRAIN


@pytest.mark.parametrize(
    ("axis", "index", "neighbours", "centre"),
    [
        ("x", "odd", {"S": "0102", "SE": "0201"}, [30, 26]),
        ("x", "even", {"NE": "0201", "SE": "0202", "S": "0102"}, [30, 52]),
        ("y", "odd", {"E": "0201", "SE": "0102"}, [30, 26]),
        ("y", "even", {"E": "0201", "SE": "0202", "SW": "0102"}, [60, 26]),
    ],
)
def test_both_axes_and_indexes(tmp_path, axis, index, neighbours, centre):
    map, _ = imported(tmp_path / "m.tmx", tmx(layer([1] * 6), axis=axis, index=index))
    assert (map.neighbours("0101"), map.hexes["0101"]["center"]) == (neighbours, centre)


def test_chunks_before_the_origin_keep_their_parity(tmp_path):
    chunks = '<chunk x="-1" y="-2" width="1" height="2">1,2</chunk><chunk x="0" y="-2" width="1" height="2">3,4</chunk>'
    map, _ = imported(
        tmp_path / "m.tmx", tmx(f'<layer><data encoding="csv">{chunks}</data></layer>', more='infinite="1"')
    )
    assert map.neighbours("0101") == {"NE": "0201", "SE": "0202", "S": "0102"}
    assert map.hexes["0202"]["terrain"] == "tile-3"


def test_tiles_are_named_by_their_tilesets_and_upper_layers_are_features(tmp_path):
    (tmp_path / "more tiles.tsx").write_text('<tileset name="x"><tile id="1" class="town"/></tileset>')
    own = '<tile id="0" type="grass"><properties><property name="cost" type="int" value="2"/></properties></tile>'
    body = '<tileset firstgid="10" source=".\\more tiles.tsx"/><tileset firstgid="20" source="gone.tsx"/>'
    map, said = imported(tmp_path / "m.tmx", tmx(body + layer([1, 1, 20]) + layer([11, 0, 0]), height=1, tileset=own))
    assert (field(map), field(map, "features")) == (
        {"0101": "grass", "0201": "grass", "0301": "tile-3-0"},
        {"0101": ["town"]},
    )
    assert map.legend["terrain"]["grass"] == {"properties": {"cost": 2}}
    assert "tileset-missing" in said


def test_objects_of_another_author(tmp_path):
    objects = """<objectgroup name="river" offsetx="5">
        <object name="Ash" type="city" x="25" y="26"><point/></object>
        <object x="10" y="52"><polyline points="0,0 30,0 45,26"/></object>
        <object type="road" x="25" y="26"><polyline points="0,0 90,52"/></object>
        <object name="Far East" x="95" y="0" width="50" height="110"/></objectgroup>"""
    map, _ = imported(tmp_path / "m.tmx", tmx(layer([1] * 6) + objects))
    assert (field(map, "name"), field(map, "features")) == ({"0101": "Ash"}, {"0101": ["city"]})
    assert field(map, "barriers") == {"0101/0102": ["river"], "0102/0201": ["river"]}
    assert field(map, "routes") == {"0101/0201": ["road"], "0201/0302": ["road"]}
    assert field(map, "regions") == {"0301": ["far-east"], "0302": ["far-east"]}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("UTF-8", "ISO-8859-15").encode("iso-8859-15"),
        lambda text: ("\n\n" + text).replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace('"odd"', "\u201cOdd\u201d").replace(" tilew", "\xa0tilew"),
        lambda text: text.replace("<map", '<!DOCTYPE map SYSTEM "map.dtd">\n<map'),
    ],
)
def test_tmx_as_editors_save_it(tmp_path, save):
    map, _ = imported(tmp_path / "m.tmx", save(tmx(layer([1] * 6), tileset='<tile id="0" type="for\xeat \u20ac"/>')))
    assert list(map.legend["terrain"]) == ["for\xeat \u20ac"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (tmx(layer()).replace("hexagonal", "isometric"), r":2:1: .*not-hexagonal"),
        (tmx(layer(GIDS[:4])), r":4:9: .*needs 6 tiles, and this has 4"),
        (tmx(layer(["x"] * 6)), "not a tile's number"),
        (tmx(layer([0] * 6)), "no-hexes"),
        (tmx(layer(), axis="z"), "staggeraxis cannot be"),
        (tmx(f'<layer><data encoding="base64" compression="zlib">{packed("zlib")[:12]}</data></layer>'), "cut off"),
        (tmx(layer())[:-20], "not valid XML"),
    ],
    ids=range(7),
)
def test_refusals(tmp_path, text, message):
    with pytest.raises(DataError, match=message):
        imported(tmp_path / "m.tmx", text)


class Editor:
    """An exported map, changed as Tiled would change it."""

    def __init__(self, path, map):
        self.path = path
        export_map(map, "tiled", path)
        self.data = json.loads(path.read_text(encoding="utf-8"))
        self.layers = {layer["name"]: layer for layer in self.data["layers"]}

    def paint(self, layer, column, row, name):
        gid = next((tile["id"] + 1 for tile in self.data["tilesets"][0]["tiles"] if tile["type"] == name), 0)
        self.layers[layer]["data"][row * self.data["width"] + column] = gid

    def draw(self, layer, *cells):
        points = [dict(zip("xy", cell_centre(self.data, *cell), strict=True)) for cell in cells]
        self.layers[layer]["objects"].append({"x": 3, "y": -4, "polyline": points})

    def marker(self, hex_id):
        return next(found for found in self.layers["hexes"]["objects"] if found["name"] == hex_id)

    def save(self):
        return imported(self.path, json.dumps(self.data))


def test_edits_made_in_tiled_are_honoured(tmp_path):
    editor = Editor(tmp_path / "m.tmj", rich_map())
    editor.paint("terrain", 3, 0, "swamp")
    editor.paint("features", 3, 0, "port")
    editor.paint("features", 1, 1, None)
    editor.paint("regions", 3, 0, "north")
    editor.draw("route: rail", (4, 0), (4, 2))
    editor.layers["barrier: lake"]["objects"].clear()
    editor.layers["barrier: river"]["objects"][1]["y"] += editor.data["tileheight"]
    editor.layers["names"]["objects"][0]["text"]["text"] = "Zug"
    editor.marker("0401")["properties"].append({"name": "Elevation", "type": "int", "value": 7})
    map, said = editor.save()
    assert map.hexes["0401"] == rich_map().hexes["0401"] | {
        "terrain": "swamp",
        "features": ["port"],
        "regions": ["north"],
        "elevation": 7,
    }
    assert (map.hexes["0202"]["features"], map.hexes["0202"]["name"]) == (["port"], "Zug")
    assert field(map, "barriers") == {"0101/NW": ["river"], "0203/0204": ["river"]}
    assert map.hexsides["0501/0502"] == map.hexsides["0502/0503"] == {"routes": ["rail"]}
    assert "the way that lake faces at 0202/0203" in said


def test_lines_inside_a_hex_follow_an_edited_route(tmp_path):
    editor = Editor(tmp_path / "m.tmj", rich_map())
    editor.draw("route: road", (2, 1), (2, 2))
    assert editor.save()[0].hexes["0303"]["lines"] == [{"route": "road", "points": [[0, -0.5], [0, 0], [0, 0.5]]}]


def test_erasing_and_painting_hexes(tmp_path):
    data = rich_map().to_json()
    del data["hexes"]["0402"]
    editor = Editor(tmp_path / "m.tmj", map_from_json(data))
    editor.paint("terrain", 3, 1, "sea")
    editor.paint("terrain", 4, 3, None)
    map, said = editor.save()
    assert map.hexes["0402"] == {"axial": rich_map().hexes["0402"]["axial"], "terrain": "sea"}
    assert "0504" not in map.hexes
    assert "the link 0101/0504" in said


def test_a_copied_id_is_refused(tmp_path):
    editor = Editor(tmp_path / "m.tmj", rich_map())
    editor.marker("0102")["name"] = "0101"
    with pytest.raises(DataError, match="two hexes have the id 0101"):
        editor.save()


@pytest.mark.parametrize(("orientation", "stagger"), GRIDS)
def test_sizes_are_even_and_the_side_length_makes_regular_hexes(tmp_path, orientation, stagger):
    tiled = Editor(tmp_path / "m.tmj", rich_map(orientation, stagger)).data
    short, long = sorted((tiled["tilewidth"], tiled["tileheight"]))
    assert short % 2 == long % 2 == tiled["hexsidelength"] % 2 == 0
    assert math.hypot((long - tiled["hexsidelength"]) / 2, short / 2) == pytest.approx(tiled["hexsidelength"], abs=1)
    assert (tiled["width"], tiled["height"], tiled["staggerindex"] != stagger) == (5, 4, True)


@needs_tiled
@pytest.mark.parametrize(("orientation", "stagger"), GRIDS)
def test_tiled_draws_the_ready_tileset_with_no_gaps(tmp_path, orientation, stagger):
    map = rich_map(orientation, stagger)
    tiled = Editor(tmp_path / "m.tmj", map).data
    export_map(map, "tiled", tmp_path / "m.tmx")
    tool("tmxrasterizer", "--show-layer", "terrain", tmp_path / "m.tmx", tmp_path / "m.png")
    picture = Image.open(tmp_path / "m.png").convert("RGBA")
    for hex_id, record in map.hexes.items():
        x, y = cell_centre(tiled, int(hex_id[:2]) - 1, int(hex_id[2:]) - 1)
        assert picture.getpixel((x, y)) == (*rgb(class_styles(map)["terrain"][record["terrain"]].color), 255)
    inside = picture.crop((*cell_centre(tiled, 1, 1), *cell_centre(tiled, 3, 2)))
    assert inside.getchannel("A").getextrema()[0] > 150


@needs_tiled
@pytest.mark.parametrize(("ours", "theirs"), [("tmx", "json"), ("tmj", "tmx")])
def test_a_map_saved_by_tiled_itself_comes_back(tmp_path, ours, theirs):
    export_map(rich_map(), "tiled", tmp_path / f"m.{ours}")
    tool("tiled", "--export-map", theirs, tmp_path / f"m.{ours}", tmp_path / f"saved.{theirs}")
    assert imported(tmp_path / f"saved.{theirs}")[0].to_text() == rich_map().to_text()


@pytest.mark.parametrize("orientation", ["flat", "pointy"])
def test_the_scan_lines_up_under_the_tiles(tmp_path, orientation):
    drawn = draw_map(6, 5, orientation=orientation, spacing=53.3)
    drawn.image.save(tmp_path / "scan.png")
    hexes = {i: {"axial": drawn.axial[i], "center": drawn.centers[i], "terrain": "clear"} for i in drawn.axial}
    map = map_from_json(map_data(orientation=orientation) | {"hexes": hexes})
    export_map(map, "tiled", tmp_path / "m.tmj", image=tmp_path / "scan.png")
    tiled = json.loads((tmp_path / "m.tmj").read_text(encoding="utf-8"))
    scan, names = Image.open(tmp_path / tiled["layers"][0]["image"]), tiled["layers"][-1]["objects"]
    crossed = {hex_id for hexside in drawn.roads for hex_id in hexside.split("/")} | drawn.cities
    for marker in (marker for marker in names if marker["name"] not in crossed):
        colour = scan.getpixel((marker["x"], marker["y"]))
        assert (
            min(TERRAIN_COLORS, key=lambda name: math.dist(TERRAIN_COLORS[name], colour))
            == drawn.terrain[marker["name"]]
        )
    assert tiled["tilewidth"] % 2 == tiled["tileheight"] % 2 == tiled["hexsidelength"] % 2 == 0
    assert imported(tmp_path / "m.tmj")[0] == map
