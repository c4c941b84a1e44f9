"""A map ready to be pictured, whole or in part, on its own or over its scan."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Any

from mapkit.files.findings import did_you_mean, input_error, listing
from mapkit.files.images import load_image
from mapkit.files.text import PathLike
from mapkit.model.map import Map
from mapkit.render.key import MIN_WIDTH
from mapkit.render.map_shapes import Drawing, Marks
from mapkit.render.projection import Projection, regular_projection, scan_projection
from mapkit.render.scene import Areas, Box, Scene, bounds
from mapkit.render.style import PAPER, Style, class_styles

if TYPE_CHECKING:
    from PIL.Image import Image

PITCH = 64.0

_MAX_PIXELS = 30_000_000
_MAX_SIDE = 16_000
_MIN_SCAN_PITCH = 44  # a scan with smaller hexes is enlarged, to make room for the ids
_MIN_PART_PITCH = 80
_CUT_DEPTH = 3  # hexes below a crop that are painted out, as its key goes there
_SAME_SHAPE = 0.01
_FADE = 0.2


@dataclass(frozen=True)
class Scan:
    """`zoom` is the size of this copy of the image over that of the one which the map was read from."""

    picture: Image
    sheet: str | None
    zoom: float


def load_scan(map: Map, image: PathLike, sheet: str | None = None) -> Scan:
    """The image of a map, or of one of its sheets. A larger or smaller copy will do."""
    entry = _image_entry(map, image, sheet)
    picture = load_image(image, page=entry.get("page", 1), dpi=entry.get("dpi", 300))
    width, height = entry.get("width", picture.width), entry.get("height", picture.height)
    zoom = picture.width / width
    if abs(picture.height / height / zoom - 1) > _SAME_SHAPE:
        sizes = f"the image is {picture.width} x {picture.height} pixels, but {map.id} was read from {width} x {height}"
        raise input_error("wrong-image", f"{sizes}; give {entry['name']}", image)
    return Scan(picture, entry.get("sheet"), zoom)


def _image_entry(map: Map, image: PathLike, sheet: str | None) -> Mapping[str, Any]:
    entries = map.data.get("images", [])
    sheets = {name: {"sheet": name} for name in {record.get("sheet") for record in map.hexes.values()} if name}
    sheets |= {entry["sheet"]: entry for entry in entries if "sheet" in entry}
    if sheet is not None:
        if sheet not in sheets:
            raise input_error("unknown-sheet", f"{map.id} has no sheet {sheet}; {did_you_mean(sheet, sheets)}")
        return sheets[sheet]
    if len(sheets) < 2:
        return next(iter([*sheets.values(), *entries]), {})
    name = PureWindowsPath(image).name  # which takes either kind of slash
    named = [entry for entry in sheets.values() if PureWindowsPath(entry.get("name", "")).name == name]
    if len(named) != 1:
        message = f"{map.id} has several sheets; say which this is with --sheet: {listing(sorted(sheets))}"
        raise input_error("unknown-sheet", message, image)
    return named[0]


class View:
    """Boxes are in pixels of the scan, or without one in those of a perfect grid whose pitch is PITCH."""

    def __init__(
        self, map: Map, scan: Scan | None = None, styles: Mapping[str, Mapping[str, Style]] | None = None
    ) -> None:
        self.map, self.scan, self.styles = map, scan, styles or class_styles(map)
        self.projection = _projection(map, scan)

    def box(self) -> Box:
        """All of the scan, or of the map."""
        if self.scan:
            return 0, 0, self.scan.picture.width, self.scan.picture.height
        return bounds([self.projection.center(hex_id) for hex_id in self.projection.hexes], PITCH * 0.8)

    def whole(self, marks: Marks) -> Scene:
        """Everything, as large as is comfortable and no larger than viewers can open."""
        return self.scene(self.box(), _fitted(self.box(), math.ceil(_MIN_SCAN_PITCH / self.projection.pitch)), marks)

    def part(self, hexes: list[str], margin: int, marks: Marks) -> Scene:
        """Some hexes, and `margin` more on each side as far as the map goes."""
        pitch, center = self.projection.pitch, self.projection.center
        wanted, whole = bounds([center(hex_id) for hex_id in hexes], pitch * (margin + 0.6)), self.box()
        if self.scan:  # errata can add a hex beyond its edge
            whole = bounds([whole[:2], whole[2:], *(point for it in hexes for point in self.projection.outline(it))])
        box = max(wanted[0], whole[0]), max(wanted[1], whole[1]), min(wanted[2], whole[2]), min(wanted[3], whole[3])
        left, top, right, bottom = bounds([box[:2], box[2:]], pitch)
        near = [it for it in self.projection.hexes if left < center(it)[0] < right and top < center(it)[1] < bottom]
        # As wide as its key, so that nothing is drawn beside it.
        zoom = max(_MIN_PART_PITCH / pitch, MIN_WIDTH / (box[2] - box[0]))
        scene = self.scene(box, _fitted(box, zoom), marks, near)
        below = scene.height + _CUT_DEPTH * pitch * zoom
        scene.shapes.append(
            Areas([[(0, scene.height), (scene.width, scene.height), (scene.width, below), (0, below)]], PAPER)
        )
        return scene

    def scene(self, box: Box, zoom: float, marks: Marks, hexes: list[str] | None = None) -> Scene:
        """What lies in a box, enlarged. Naming the hexes that may show saves time on a large map."""
        left, top, right, bottom = box
        size = max(1, round((right - left) * zoom)), max(1, round((bottom - top) * zoom))
        projection = self.projection.moved(left, top, zoom, hexes)
        shapes = Drawing(self.map, projection, self.styles, over_scan=bool(self.scan)).shapes(marks, size)
        backdrop = _faded(scan_crop(self.scan, box, size)) if self.scan else None
        return Scene(*size, shapes, backdrop, self.map.data.get("title", self.map.id))


def _fitted(box: Box, zoom: float) -> float:
    width, height = box[2] - box[0], box[3] - box[1]
    return min(zoom, math.sqrt(_MAX_PIXELS / (width * height)), _MAX_SIDE / max(width, height))


def scan_crop(scan: Scan, box: Box, size: tuple[int, int]) -> Image:
    """Part of a scan at another size, white where the box lies beyond it."""
    from PIL import Image as Pillow

    left, top, right, bottom = box
    zoom, crop = size[0] / (right - left), Pillow.new("RGB", size, PAPER)
    inner = max(left, 0), max(top, 0), min(right, scan.picture.width), min(bottom, scan.picture.height)
    width, height = round((inner[2] - inner[0]) * zoom), round((inner[3] - inner[1]) * zoom)
    if width > 0 and height > 0:
        part = scan.picture.resize((width, height), Pillow.Resampling.BICUBIC, inner)
        crop.paste(part, (round((inner[0] - left) * zoom), round((inner[1] - top) * zoom)))
    return crop


def _faded(picture: Image) -> Image:
    return picture.point([round(value + (255 - value) * _FADE) for value in range(256)] * 3)


def _projection(map: Map, scan: Scan | None) -> Projection:
    if scan is None:
        return regular_projection(map, PITCH)
    projection = scan_projection(map, scan.sheet)
    if projection is None:
        message = f"no hex of {map.id} has a center, so it cannot be laid over an image; leave --image out"
        raise input_error("no-centers", message)
    if projection.pitch * scan.zoom > max(scan.picture.size):
        raise input_error("wrong-image", f"one hex of {map.id} is larger than the whole image; give the map's own scan")
    return projection.moved(0, 0, scan.zoom)
