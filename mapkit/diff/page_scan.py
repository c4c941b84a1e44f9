"""A scan as JPEG tiles inside the page, as sharp as the page has room for."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from PIL.Image import Image, Resampling, new

from mapkit.files.document import Json
from mapkit.files.text import PathLike
from mapkit.model.map import Map
from mapkit.render.svg import data_address
from mapkit.render.views import View, load_scan

_TILE_SIZE = 512
_OVERVIEW_SIZE = 1800
_MAX_PITCH = 300  # pixels between centres; a finer scan shows a reviewer nothing more
_QUALITIES = (85, 70, 50, 35)
_SAMPLES, _SAMPLE_SIZE = 8, 96  # so many patches across and down, and their pixels


def scan_data(old: Map, map: Map, images: Sequence[PathLike], sheet: str | None, room: int) -> Json:
    """`images` is the scan, and perhaps the same with the changes in. Lengths are in the pixels of `map`'s centres."""
    scan = load_scan(map, images[0], sheet)
    projection, size = View(map, scan).projection.moved(0, 0, 1 / scan.zoom), scan.picture.size
    others = [load_scan(map, image, scan.sheet).picture for image in images[1:]]
    pictures = [scan.picture, *(it if it.size == size else it.resize(size, Resampling.BICUBIC) for it in others)]
    shown = set(projection.hexes)
    gone = {name: cell for name, cell in old.layout.axial.items() if map.layout.axial.get(name) != cell}
    cells = [*gone.values(), *(map.layout.axial[name] for name in shown if "center" not in map.data["hexes"][name])]
    elsewhere = [name for name in gone if scan.sheet and old.hexes[name].get("sheet", scan.sheet) != scan.sheet]
    shrink = math.ceil(max(size) / _OVERVIEW_SIZE)
    overviews = [data_address(picture.reduce(shrink), _QUALITIES[1]) for picture in pictures]
    reduction, tiles = _tiles(pictures, math.ceil(projection.pitch * scan.zoom / _MAX_PITCH), room - _length(overviews))
    return {
        "size": [side / scan.zoom for side in size],
        "spacing": projection.pitch,
        "absent": sorted({*(map.hexes.keys() - shown), *elsewhere}),
        "centers": {f"{q},{r}": projection.locate((q, r)) for q, r in sorted(cells)},
        "overviews": overviews,
        "tileSpan": _TILE_SIZE * reduction / scan.zoom,
        "pixelSpan": reduction / scan.zoom,
        "tiles": tiles,
    }


def _tiles(pictures: list[Image], reduction: int, room: int) -> tuple[int, list[dict[str, str]]]:
    """How many times the pictures were reduced, and the tiles of each. A later picture has only those that differ."""
    while True:
        reduced = [picture.reduce(reduction) if reduction > 1 else picture for picture in pictures]
        sample = _sample(reduced[0])
        times = math.prod(reduced[0].size) / math.prod(sample.size)
        for quality in _QUALITIES:
            if times > 1 and len(data_address(sample, quality)) * times > room:
                continue
            first, *later = (dict(_cut(picture, quality)) for picture in reduced)
            tiles = [first, *({key: tile for key, tile in own.items() if tile != first[key]} for own in later)]
            if times <= 1 or sum(_length(list(own.values())) for own in tiles) <= room:
                return reduction, tiles
        reduction += 1


def _length(addresses: list[str]) -> int:
    return sum(len(address) for address in addresses)


def _sample(picture: Image) -> Image:
    """Patches from all over, which compress about as well as the whole."""
    sample = new("RGB", (_SAMPLES * _SAMPLE_SIZE,) * 2)
    for column in range(_SAMPLES):
        for row in range(_SAMPLES):
            x, y = picture.width * column // _SAMPLES, picture.height * row // _SAMPLES
            patch = picture.crop((x, y, x + _SAMPLE_SIZE, y + _SAMPLE_SIZE))
            sample.paste(patch, (column * _SAMPLE_SIZE, row * _SAMPLE_SIZE))
    return sample


def _cut(picture: Image, quality: int) -> Iterator[tuple[str, str]]:
    for column, x in enumerate(range(0, picture.width, _TILE_SIZE)):
        for row, y in enumerate(range(0, picture.height, _TILE_SIZE)):
            box = x, y, min(x + _TILE_SIZE, picture.width), min(y + _TILE_SIZE, picture.height)
            yield f"{column},{row}", data_address(picture.crop(box), quality)
