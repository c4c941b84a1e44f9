"""An import puts things where Tiled draws them, and calls them what Tiled does."""

import json

import pytest

from support.foreign import imported, tmx

CLASSES = "".join(f'<tile id="{n}" class="{name}"/>' for n, name in enumerate(("heath", "fen", "city")))


def layer(name, gids, more=""):
    return f'<layer name="{name}" {more}><data encoding="csv">{gids}</data></layer>'


GROUND = layer("ground", "1,1,1,1,1,1")


def having(map, field):
    return {hex_id: record[field] for hex_id, record in map.hexes.items() if field in record}


@pytest.mark.parametrize(
    ("body", "at"),
    [
        (GROUND + layer("towns", "3,0,0,0,0,0", 'offsety="-8"'), "0101"),
        (GROUND + layer("towns", "3,0,0,0,0,0", 'offsety="52"'), "0102"),
        (GROUND + layer("towns", "0,3,0,0,0,0", 'offsetx="45" offsety="26"'), "0302"),
        (GROUND + '<group offsetx="90">' + layer("towns", "3,0,0,0,0,0") + "</group>", "0301"),
        ('<group offsetx="90">' + GROUND + layer("towns", "3,0,0,0,0,0") + "</group>", "0101"),
        (layer("towns", "3,0,0,0,0,0", 'offsety="52"') + layer("Terrain", "1,1,1,1,1,1"), "0102"),
    ],
)
def test_each_layer_has_its_own_offset(tmp_path, body, at):
    map, _ = imported(tmp_path / "a.tmx", tmx(body, tileset=CLASSES))
    assert (len(map.hexes), having(map, "features")) == (6, {at: ["city"]})


def test_a_layer_named_terrain_beats_the_lowest(tmp_path):
    body = layer("owners", "3,3,0,0,0,2") + layer("terrain", "1,2,1,0,0,0")
    map, _ = imported(tmp_path / "a.tmx", tmx(body, tileset=CLASSES))
    assert having(map, "terrain") == {"0101": "heath", "0201": "fen", "0301": "heath", "0302": "fen"}
    map, said = imported(tmp_path / "a.tmx", tmx(body.replace("terrain", "land"), tileset=CLASSES))
    assert (map.hexes["0101"]["terrain"], 'the lowest layer, "owners"' in said) == ("city", True)


@pytest.mark.parametrize(
    ("settings", "inside", "place"),
    [
        ("", "", 'x="45" y="78" width="60" height="52"'),
        ("", "", 'x="45" y="78"'),
        ('objectalignment="center"', "", 'x="75" y="52" width="60" height="52"'),
        ('objectalignment="topright"', "", 'x="105" y="26" width="60" height="52"'),
        ('objectalignment="bottom"', "", 'x="75" y="104" width="120" height="104"'),
        ("", '<tileoffset x="45" y="-52"/>', 'x="0" y="130" width="60" height="52"'),
        ("", '<tileoffset x="90" y="0"/>', 'x="15" y="65" width="30" height="26"'),
        ('objectalignment="topleft"', "", 'x="101" y="22" width="60" height="52" rotation="90"'),
    ],
)
def test_a_tile_object_is_where_its_tileset_draws_it(tmp_path, settings, inside, place):
    tileset = f'<tileset firstgid="9" name="t" tilewidth="60" tileheight="52" {settings}>{inside}</tileset>'
    body = f'{tileset}{GROUND}<objectgroup><object name="Aldport" gid="9" {place}/></objectgroup>'
    assert having(imported(tmp_path / "a.tmx", tmx(body))[0], "name") == {"0201": "Aldport"}


@pytest.mark.parametrize(("count", "name"), [('tilecount="1"', "fen"), ("", "fen"), ('tilecount="4"', "t-2-0")])
def test_a_tileset_of_one_picture_names_its_tile(tmp_path, count, name):
    image = '<image source="art\\fen.png" width="60" height="52"/>'
    tileset = f'<tileset firstgid="9" name="t" tilewidth="60" tileheight="52" {count}>{image}</tileset>'
    assert having(imported(tmp_path / "a.tmx", tmx(tileset + layer("g", "9,0,0,0,0,0")))[0], "terrain") == {
        "0101": name
    }


def test_list_properties(tmp_path):
    items = '<item value="oil"/><item type="int" value="3"/><item type="list"><item type="bool" value="true"/></item>'
    lists = f'<property name="a" type="list">{items}</property><property name="b" type="list"/>'
    stated = f"<properties>{lists}</properties>"
    map, _ = imported(tmp_path / "a.tmx", tmx(stated + GROUND))
    assert map.to_json()["properties"] == {"a": ["oil", 3, [True]], "b": []}
    listed = [{"name": "a", "type": "list", "value": [{"type": "string", "value": "oil"}, {"type": "int", "value": 3}]}]
    data = {"type": "map", "orientation": "hexagonal", "width": 1, "height": 1, "tilewidth": 60, "tileheight": 52}
    data |= {"layers": [{"type": "tilelayer", "data": [1]}], "properties": listed}
    assert imported(tmp_path / "a.tmj", json.dumps(data))[0].to_json()["properties"] == {"a": ["oil", 3]}


@pytest.mark.parametrize(("version", "pitch"), [("1.8.2", 24), ("1.11.0", 25)])
def test_an_odd_tile_size_is_rounded_as_that_version_of_tiled_does(tmp_path, version, pitch):
    marker = f'<objectgroup><object name="Aldport" x="{40 * pitch + 16}" y="26"/></objectgroup>'
    text = tmx(layer("g", "1," * 45) + marker, width=45, height=1, more=f'tiledversion="{version}"')
    text = text.replace('tilewidth="60"', 'tilewidth="33"').replace('hexsidelength="30"', 'hexsidelength="17"')
    assert having(imported(tmp_path / "a.tmx", text)[0], "name") == {"4101": "Aldport"}
