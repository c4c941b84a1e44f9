"""The pictures that go with an export: a tile for each class, and the scan laid on Tiled's grid."""

from __future__ import annotations

import io
import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from mapkit.files.findings import Finding, data_error
from mapkit.files.images import MAX_PIXELS, load_image
from mapkit.formats.tiled.grid import TiledGrid
from mapkit.geometry.hexes import Axial, Point, axial_to_point, corners
from mapkit.model.image_grid import ImageGrid
from mapkit.model.map import Map
from mapkit.render.style import INK, Style, ink_on, rgb

TILES_IN_A_ROW = 8
_SUPERSAMPLING = 3
_REGION_OPACITY = 110
_BADGE_RADIUS, _BADGE_ORBIT, _LETTER_HEIGHT = 0.13, 0.24, 0.17  # in hex units
_TERRAIN_LETTERS_AT = (0, -0.38)
_MAX_RESIDUAL = 0.15


def tileset_png(tiles: Sequence[tuple[str, Style]], grid: TiledGrid) -> tuple[bytes, tuple[int, int]]:
    """The picture and its size. Each tile is a field and the style of its class."""
    columns, rows = min(len(tiles), TILES_IN_A_ROW), math.ceil(len(tiles) / TILES_IN_A_ROW)
    tileset = Image.new("RGBA", (columns * grid.tile_width, rows * grid.tile_height))
    for number, (field, style) in enumerate(tiles):
        row, column = divmod(number, TILES_IN_A_ROW)
        tileset.paste(_tile(field, style, grid), (column * grid.tile_width, row * grid.tile_height))
    return _encoded(tileset, "PNG"), tileset.size


def _tile(field: str, style: Style, grid: TiledGrid) -> Image.Image:
    size = (grid.tile_width, grid.tile_height)
    picture = Image.new("RGBA", (size[0] * _SUPERSAMPLING, size[1] * _SUPERSAMPLING))
    draw, (x0, y0) = ImageDraw.Draw(picture), grid.point_to_pixel((0, 0))
    unit = min(size) * _SUPERSAMPLING
    font = ImageFont.load_default(round(_LETTER_HEIGHT * unit))

    def at(point: Point) -> Point:
        x, y = grid.point_to_pixel(point)
        return (x - x0 + size[0] / 2) * _SUPERSAMPLING, (y - y0 + size[1] / 2) * _SUPERSAMPLING

    outline = [at(corner) for corner in corners(grid.orientation)]
    if field == "features":  # each at its own spot, so that several in one hex can be seen
        angle = style.number * 2 * math.pi / 5 + math.pi * 0.7
        middle = at((_BADGE_ORBIT * math.sin(angle), -_BADGE_ORBIT * math.cos(angle) * 0.6))
        draw.circle(middle, _BADGE_RADIUS * unit, fill=style.color, outline="white", width=_SUPERSAMPLING)
        draw.text(middle, style.code, fill=ink_on(style.color), font=font, anchor="mm")
    elif field == "regions":
        draw.polygon(outline, fill=(*rgb(style.color), _REGION_OPACITY))
        draw.text(at((0, 0)), style.code, fill=INK, font=font, anchor="mm")
    else:
        edge = tuple(round(channel * 0.75) for channel in rgb(style.color))
        draw.polygon(outline, fill=style.color)
        draw.line([*outline, outline[0]], fill=edge, width=2 * _SUPERSAMPLING)
        draw.text(at(_TERRAIN_LETTERS_AT), style.code, fill=edge, font=font, anchor="mm")
    return picture.reduce(_SUPERSAMPLING)


def _encoded(picture: Image.Image, kind: str) -> bytes:
    stream = io.BytesIO()
    picture.save(stream, kind, quality=90)
    return stream.getvalue()


class ScanLayer:
    """The image that a map was read from, and the affine fit from hex units to its pixels."""

    def __init__(self, map: Map, path: Path, findings: list[Finding]) -> None:
        images = map.data.get("images", [{}])
        known = ImageGrid(map).known
        points = np.array([(*axial_to_point(cell, map.orientation), 1) for cell in known])
        if len(images) > 1 or len(known) < 3 or np.linalg.matrix_rank(points) < 3:
            raise data_error("no-centers", "a scan can be laid only under a map whose hexes have centres on one image")
        self._orientation = map.orientation
        self._image = load_image(path, page=images[0].get("page", 1), dpi=images[0].get("dpi", 300))
        if images[0] and (size := (images[0]["width"], images[0]["height"])) != self._image.size:
            raise data_error(
                "image-size", f"the map was read from an image of {size[0]} x {size[1]}; give that one", path
            )
        centres = np.array(list(known.values()), dtype=float)
        self._fit = np.linalg.lstsq(points, centres + 0.5)[0]  # pillow counts from the corner of the first pixel
        self.spacing = math.sqrt(abs(np.linalg.det(self._fit[:2])))
        miss = np.linalg.norm(points @ self._fit - centres, axis=1).max() / max(self.spacing, 1)
        if miss > _MAX_RESIDUAL:
            message = f"the scan is warped, and lies up to {miss:.2f} of a hex off Tiled's grid"
            findings.append(Finding(file=str(path), severity="note", code="not-carried", message=message))

    def jpeg(self, grid: TiledGrid, first: Axial, size: tuple[int, int]) -> bytes:
        """Resampled to line up with a grid that has the hex `first` at cell (0, 0)."""
        if size[0] * size[1] > MAX_PIXELS:
            raise data_error("over-limit", f"the scan would be over the limit of {MAX_PIXELS // 10**6} megapixels")
        shift = axial_to_point(first, self._orientation)
        points = np.array([grid.pixel_to_point(pixel) for pixel in ((0, 0), (1, 0), (0, 1))]) + shift
        origin, right, down = np.column_stack([points, np.ones(3)]) @ self._fit
        matrix = np.column_stack([right - origin, down - origin, origin]).ravel().tolist()
        laid = self._image.transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BICUBIC, fillcolor="white")
        return _encoded(laid, "JPEG")
