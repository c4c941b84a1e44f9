"""What each tile of a Tiled map stands for."""

from __future__ import annotations

import os
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mapkit.files.document import Json
from mapkit.files.findings import Finding
from mapkit.files.text import read_bytes, resolve_path
from mapkit.formats.nodes import Node, shown
from mapkit.formats.tiled.properties import TILE_FIELDS, read_properties
from mapkit.formats.tiled.tmx import from_tmx
from mapkit.formats.xml_reader import decode_markup, is_xml, parse_xml_or_json
from mapkit.geometry.hexes import Point
from mapkit.model.recipe import slug

# Where on a tile its object's position is, in shares of its width and height. On hexes, Tiled's default is bottomleft.
_ALIGNMENTS = {"unspecified": (0.0, 1.0), "center": (0.5, 0.5)} | {
    row + column: (x, y)
    for row, y in (("top", 0.0), ("", 0.5), ("bottom", 1.0))
    for column, x in (("left", 0.0), ("", 0.5), ("right", 1.0))
    if row or column
}


@dataclass(frozen=True)
class _Tileset:
    node: Node
    prefix: str  # of the names of its unnamed tiles
    tiles: dict[int, Node]  # those that it describes

    @property
    def is_one_picture(self) -> bool:
        sizes = [[self.node.number(of + side, 0) for side in ("width", "height")] for of in ("image", "tile")]
        return "image" in self.node and self.node.number("tilecount", int(sizes[0] == sizes[1] != [0, 0])) == 1


@dataclass(frozen=True)
class Tile:
    name: str
    field: str | None  # None when the tile does not say, and its layer decides
    properties: Json
    is_named: bool = True


class Tilesets:
    def __init__(self, root: Node, findings: list[Finding]) -> None:
        self._folder, self._findings = Path(root.document.file).parent, findings
        self._stated = sorted(root.children("tilesets"), key=lambda node: node.integer("firstgid", least=1))
        self._first_gids = [node.integer("firstgid") for node in self._stated]
        self._opened: dict[int, _Tileset] = {}
        self._files: dict[Path, Node] = {}
        self.used: dict[int, Tile] = {}

    def tile(self, gid: int) -> Tile:
        """`gid` is without its flip bits."""
        if gid not in self.used:
            self.used[gid] = self._describe(gid)
        return self.used[gid]

    def box(self, gid: int, size: Point) -> tuple[Point, Point]:
        """The top left of a tile object from its position, and its size, which may be left to the tile."""
        if (found := self._find(gid)) is None:
            return (0, -size[1]), size
        node, tile = found[0].node, found[0].tiles.get(found[1])
        own = [
            (tile.number(f"image{side}", 0) if tile else 0) or node.number(f"tile{side}", 0)
            for side in ("width", "height")
        ]
        width, height = size[0] or own[0], size[1] or own[1]
        across, down = _ALIGNMENTS[node.choice("objectalignment", tuple(_ALIGNMENTS), "unspecified")]
        offset = node.child("tileoffset")  # it grows with the tile
        x = offset.number("x", 0) * (width / own[0] if own[0] else 1) - across * width
        y = offset.number("y", 0) * (height / own[1] if own[1] else 1) - down * height
        return (x, y), (width, height)

    def _find(self, gid: int) -> tuple[_Tileset, int] | None:
        """A tile's set, and its number there."""
        index = bisect_right(self._first_gids, gid) - 1
        if index < 0:
            return None
        if index not in self._opened:
            self._opened[index] = self._open(index)
        return self._opened[index], gid - self._first_gids[index]

    def _describe(self, gid: int) -> Tile:
        if (found := self._find(gid)) is None:
            return Tile(f"gid-{gid}", None, {}, is_named=False)
        tileset, number = found
        node = tileset.tiles.get(number) or Node(tileset.node.document, {})
        properties = read_properties(node)
        for key in properties:
            if key.lower() in TILE_FIELDS and isinstance(properties[key], str) and properties[key]:
                return Tile(properties.pop(key), TILE_FIELDS[key.lower()], properties)
        image = (tileset.node if tileset.is_one_picture and number == 0 else node).text("image", "")
        picture = PurePosixPath(image.replace("\\", "/")).stem
        name = node.text("type", "") or node.text("class", "") or str(properties.pop("name", "")) or picture
        return Tile(name or f"{tileset.prefix}-{number}", None, properties, is_named=bool(name))

    def _open(self, index: int) -> _Tileset:
        node = self._stated[index]
        if "source" in node:
            node = self._external(node)
        prefix = "tile" if len(self._stated) == 1 else f"{slug(node.text('name', 'tile'))}-{index + 1}"
        if isinstance(node.values.get("tiles"), dict):  # as Tiled wrote JSON before 1.2
            tiles = {int(key): node.child("tiles").child(key) for key in node.values["tiles"] if _is_count(key)}
        else:
            tiles = {tile.integer("id", least=0): tile for tile in node.children("tiles")}
        return _Tileset(node, prefix, tiles)

    def _external(self, node: Node) -> Node:
        path = resolve_path(node.text("source"), self._folder)
        if not os.path.isfile(path):  # noqa: PTH113 (a long name must not raise)
            message = f"the tileset {shown(node.text('source'))} is not there, so its tiles have numbers for names"
            self._findings.append(node.finding("tileset-missing", message + "; copy it beside the map", "warning"))
            return node
        if path not in self._files:
            text, notes = decode_markup(read_bytes(path), str(path))
            self._findings += notes
            root = Node.root(parse_xml_or_json(text, str(path)), self._findings)
            self._files[path] = Node(root.document, from_tmx(root.values)) if is_xml(text) else root
        return self._files[path]


def _is_count(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10
