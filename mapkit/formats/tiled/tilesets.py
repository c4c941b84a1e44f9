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
from mapkit.model.recipe import slug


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
        self._opened: dict[int, tuple[str, dict[int, Node]]] = {}
        self._files: dict[Path, Node] = {}
        self.used: dict[int, Tile] = {}

    def tile(self, gid: int) -> Tile:
        """`gid` is without its flip bits."""
        if gid not in self.used:
            self.used[gid] = self._describe(gid)
        return self.used[gid]

    def _describe(self, gid: int) -> Tile:
        index = bisect_right(self._first_gids, gid) - 1
        if index < 0:
            return Tile(f"gid-{gid}", None, {}, is_named=False)
        if index not in self._opened:
            self._opened[index] = self._open(index)
        (prefix, tiles), number = self._opened[index], gid - self._first_gids[index]
        if (node := tiles.get(number)) is None:
            return Tile(f"{prefix}-{number}", None, {}, is_named=False)
        properties = read_properties(node)
        for key in properties:
            if key.lower() in TILE_FIELDS and isinstance(properties[key], str) and properties[key]:
                return Tile(properties.pop(key), TILE_FIELDS[key.lower()], properties)
        picture = PurePosixPath(node.text("image", "").replace("\\", "/")).stem
        name = node.text("type", "") or node.text("class", "") or str(properties.pop("name", "")) or picture
        return Tile(name or f"{prefix}-{number}", None, properties, is_named=bool(name))

    def _open(self, index: int) -> tuple[str, dict[int, Node]]:
        """What a tileset's unnamed tiles are called, and the tiles that it describes."""
        node = self._stated[index]
        if "source" in node:
            node = self._external(node)
        prefix = "tile" if len(self._stated) == 1 else f"{slug(node.text('name', 'tile'))}-{index + 1}"
        if isinstance(node.values.get("tiles"), dict):  # as Tiled wrote JSON before 1.2
            return prefix, {int(key): node.child("tiles").child(key) for key in node.values["tiles"] if _is_count(key)}
        return prefix, {tile.integer("id", least=0): tile for tile in node.children("tiles")}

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
