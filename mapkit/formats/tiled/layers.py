"""The layers of a Tiled map, and the tiles in them, in every encoding."""

from __future__ import annotations

import base64
import re
import sys
import zlib
from array import array
from collections.abc import Iterator
from dataclasses import dataclass

from mapkit.formats.limits import MAX_TILED_CELLS, MAX_TILED_TILES
from mapkit.formats.nodes import Node, shown
from mapkit.formats.tiled.grid import Cell
from mapkit.geometry.hexes import Point

TILE_BITS = 0x0FFFFFFF  # the four bits above these flip and turn the tile's picture
_GID_BYTES = 4
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32
_WORD = re.compile(r"[^\s,]+")


@dataclass(frozen=True)
class Layer:
    node: Node
    kind: str
    offset: Point  # in pixels, with those of the groups that it is in

    @property
    def name(self) -> str:
        return self.node.text("name", "")

    @property
    def is_named_terrain(self) -> bool:
        return self.name.strip().casefold() == "terrain"


@dataclass(frozen=True)
class Block:
    """A tile layer, or one chunk of it."""

    layer: Layer
    corner: Cell
    width: int
    gids: array[int]

    @property
    def tile_count(self) -> int:
        return len(self.gids) - self.gids.count(0)

    def tiles(self) -> Iterator[tuple[Cell, int]]:
        column, row = self.corner
        return (((column + at % self.width, row + at // self.width), gid) for at, gid in enumerate(self.gids) if gid)


def layers_of(parent: Node, offset: Point = (0, 0)) -> Iterator[Layer]:
    """From the bottom up, with groups opened."""
    for node in parent.children("layers"):
        moved = (offset[0] + node.number("offsetx", 0), offset[1] + node.number("offsety", 0))
        if node.text("type") == "group":
            yield from layers_of(node, moved)
        else:
            yield Layer(node, node.text("type"), moved)


def blocks_of(layers: list[Layer], root: Node) -> list[Block]:
    blocks, cells, tiles = [], 0, 0
    for layer in layers:
        chunks = layer.node.children("chunks")
        if not chunks and "data" not in layer.node and root.flag("infinite", False):
            continue
        for node in chunks or [layer.node]:
            width, height = ((node if key in node else root).integer(key, least=0) for key in ("width", "height"))
            cells += width * height
            if cells > MAX_TILED_CELLS:
                raise node.error("over-limit", f"the layers are over the limit of {MAX_TILED_CELLS:,} cells in all")
            gids = _gids(node, layer.node, width * height)
            if not gids and root.flag("infinite", False):
                continue
            if len(gids) != width * height:
                found = f"{len(gids):,}" if len(gids) < width * height else "more"
                message = f"a layer of {width} x {height} needs {width * height:,} tiles, and this has {found}"
                raise node.error("bad-layer", message + "; was the file cut off, or its size edited?", "data")
            corner = (node.integer("x", 0), node.integer("y", 0)) if chunks else (0, 0)
            blocks.append(Block(layer, corner, width, gids))
            tiles += blocks[-1].tile_count
            if tiles > MAX_TILED_TILES:
                raise node.error("over-limit", f"the layers are over the limit of {MAX_TILED_TILES:,} tiles in all")
    return blocks


def _gids(node: Node, layer: Node, expected: int) -> array[int]:
    """At most one more than expected, however far the data would expand."""
    data = node.values.get("data", "")
    if isinstance(data, list) or layer.choice("encoding", ("csv", "base64"), "csv") == "csv":
        gids = array("I")
        for word in data if isinstance(data, list) else (found[0] for found in _WORD.finditer(node.text("data", ""))):
            try:
                gids.append(int(word) if isinstance(word, str) or word == int(word) else word)
            except (TypeError, ValueError, OverflowError):
                raise node.error("bad-layer", f"{shown(word)} is not a tile's number", "data") from None
            if len(gids) > expected:
                break
        return gids
    compression = layer.choice("compression", ("", "gzip", "zlib", "zstd"), "")
    try:
        packed = base64.b64decode("".join(node.text("data", "").split()), validate=True)
        gids = array("I", _unpacked(packed, compression, (expected + 1) * _GID_BYTES))
    except (ValueError, zlib.error):
        message = f"the layer's data is not {compression or 'plain'} base64 of tiles; it is damaged or cut off"
        raise node.error("bad-layer", message, "data") from None
    if sys.byteorder == "big":
        gids.byteswap()
    return gids


def _unpacked(packed: bytes, compression: str, max_bytes: int) -> bytes:
    if not compression or not packed:
        return packed[:max_bytes]
    if compression == "zstd":
        import zstandard

        try:
            return zstandard.ZstdDecompressor().stream_reader(packed).read(max_bytes)
        except zstandard.ZstdError as error:
            raise ValueError(str(error)) from None
    inflater = zlib.decompressobj(_ZLIB_OR_GZIP)
    unpacked = inflater.decompress(packed, max_bytes)
    if len(unpacked) < max_bytes and not inflater.eof:
        raise ValueError("the data ends before its checksum")
    return unpacked
