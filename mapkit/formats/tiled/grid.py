"""Tiled's staggered grid: cells, pixels and axial coordinates."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from mapkit.files.document import Json
from mapkit.formats.nodes import Node
from mapkit.geometry.hexes import LANE_PITCH, RADIUS, Axial, Orientation, Point, axial_to_point, point_to_axial
from mapkit.geometry.numbering import Numbering

Cell = tuple[int, int]  # Tiled's column and row
Parity = Literal["odd", "even"]

_KEEPS_ODD_SIZES = (1, 10, 1)  # before this version, Tiled rounded an odd tile size down


@dataclass(frozen=True)
class TiledGrid:
    """Hex units here have cell (0, 0) at axial (0, 0). `corner` is the pixel where the cells start."""

    orientation: Orientation
    shifted: Parity
    tile_width: int
    tile_height: int
    side: int
    corner: Point = (0, 0)

    @classmethod
    def regular(cls, orientation: Orientation, shifted: Parity, spacing: float) -> TiledGrid:
        """Hexes about so many pixels apart. Every size is even, as Tiled's versions round odd ones differently."""
        side = 2 * round(spacing * RADIUS / 2)
        across, along = 2 * side, 2 * round(side * LANE_PITCH)
        width, height = (across, along) if orientation == "flat" else (along, across)
        return cls(orientation, shifted, width, height, side)

    @classmethod
    def of(cls, root: Node) -> TiledGrid:
        orientation: Orientation = "flat" if root.choice("staggeraxis", ("x", "y"), "y") == "x" else "pointy"
        shifted: Parity = "odd" if root.choice("staggerindex", ("odd", "even"), "odd") == "odd" else "even"
        width, height = root.integer("tilewidth", least=2), root.integer("tileheight", least=2)
        version = tuple(map(int, re.findall("[0-9]{1,4}", str(root.values.get("tiledversion", "")))))
        if version < _KEEPS_ODD_SIZES:
            width, height = width // 2 * 2, height // 2 * 2
        return cls(orientation, shifted, width, height, root.integer("hexsidelength", 0, least=0))

    def to_json(self) -> Json:
        return {
            "orientation": "hexagonal",
            "renderorder": "right-down",
            "tilewidth": self.tile_width,
            "tileheight": self.tile_height,
            "hexsidelength": self.side,
            "staggeraxis": "x" if self.orientation == "flat" else "y",
            "staggerindex": self.shifted,
        }

    @cached_property
    def _counts(self) -> Numbering:
        return Numbering(self.orientation, stagger=self.shifted)

    def cell_to_axial(self, cell: Cell) -> Axial:
        return self._counts.counts_to_axial(*cell)

    def axial_to_cell(self, axial: Axial) -> Cell:
        return self._counts.axial_to_counts(axial)

    @cached_property
    def _frame(self) -> tuple[Point, Point]:
        """The centre of cell (0, 0), and the pixels in a hex unit across and down."""
        flat = self.orientation == "flat"
        across, along = (self.tile_width, self.tile_height)[:: 1 if flat else -1]
        point, length = (across - self.side) // 2, along // 2 * 2
        pitch = point + self.side
        centre = ((pitch + point) / 2, length if self.shifted == "even" else length / 2)
        scale = (pitch / LANE_PITCH, length)
        return (centre, scale) if flat else ((centre[1], centre[0]), (scale[1], scale[0]))

    def point_to_pixel(self, point: Point) -> Point:
        (x, y), (across, down) = self._frame
        return self.corner[0] + x + point[0] * across, self.corner[1] + y + point[1] * down

    def pixel_to_point(self, pixel: Point) -> Point:
        (x, y), (across, down) = self._frame
        return (pixel[0] - self.corner[0] - x) / across, (pixel[1] - self.corner[1] - y) / down

    def step_to(self, offset: Point) -> Axial:
        """How many hexes from its own cell a tile is drawn, in a layer with this offset."""
        (x, y), _ = self._frame
        return point_to_axial(self.pixel_to_point((offset[0] + x, offset[1] + y)), self.orientation)

    def pixel_in(self, axial: Axial, offset: Point = (0, 0)) -> Point:
        """The centre of a hex, or a spot so many hex units from it."""
        x, y = axial_to_point(axial, self.orientation)
        pixel = self.point_to_pixel((x + offset[0], y + offset[1]))
        return round(pixel[0], 2), round(pixel[1], 2)


def snuggest(orientation: Orientation, hexes: Collection[Axial]) -> tuple[Parity, Axial, Cell]:
    """The smallest rectangle of cells round some hexes: its parity, the hex at cell (0, 0), and its size."""
    first_lane = min(axial[orientation != "flat"] for axial in hexes)
    start = (first_lane, 0) if orientation == "flat" else (0, first_lane)
    boxes: list[tuple[Parity, Axial, Cell]] = []
    for shifted in ("odd", "even"):
        counts = Numbering(orientation, stagger=shifted, origin=start)
        columns, rows = zip(*map(counts.axial_to_counts, hexes), strict=True)
        size = (max(columns) - min(columns) + 1, max(rows) - min(rows) + 1)
        boxes.append((shifted, counts.counts_to_axial(min(columns), min(rows)), size))
    return min(boxes, key=lambda box: box[2][0] * box[2][1])
