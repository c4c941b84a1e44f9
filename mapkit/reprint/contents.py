"""What a map says is printed in each cell of one sheet, and where. Pixels are complex numbers, x + iy."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mapkit.geometry.hexes import STEPS, Axial, axial_to_point, corners, side_middle, step
from mapkit.model.image_grid import DEFAULT_SPACING, ImageGrid
from mapkit.model.map import Map
from mapkit.model.vocabulary import Layer

Points = NDArray[np.complex128]


class Geometry:
    """Where the cells of one sheet lie. The print may be turned or stretched."""

    def __init__(self, map: Map, sheet: str | None) -> None:
        self.orientation = map.orientation
        self._grid = ImageGrid(map, sheet)
        self.known = self._grid.known
        self.spacing = self._grid.spacing or DEFAULT_SPACING
        self.corners = np.array([complex(*corner) for corner in corners(self.orientation)])
        self.middles = np.array([complex(*side_middle(side, self.orientation)) for side in range(6)])

    def center(self, cell: Axial) -> complex:
        return complex(*self._grid.axial_to_pixel(cell))

    def cell_at(self, pixel: complex) -> Axial:
        return self._grid.pixel_to_axial((pixel.real, pixel.imag))

    def owned(self, cell: Axial, pixels: Points) -> NDArray[np.bool_]:
        """The pixels that are nearer to this cell's centre than to a neighbour's. No two cells share one."""
        center, rivals = self.center(cell), [self.center(near) for near in self.neighbours(cell)]
        pixels = pixels + (0.001 + 0.0007j)  # off the exact middle
        return np.asarray(abs(pixels - center) < np.min([abs(pixels - rival) for rival in rivals], axis=0))

    def neighbours(self, cell: Axial) -> list[Axial]:
        return [step(cell, side, self.orientation) for side in range(6)]

    def with_neighbours(self, cells: Iterable[Axial]) -> list[Axial]:
        return sorted({near for cell in cells for near in (cell, *self.neighbours(cell))})

    def to_pixels(self, cell: Axial, points: Points) -> Points:
        right, down = self._axes
        return np.asarray(self.center(cell) + points.real * right + points.imag * down)

    def to_units(self, cell: Axial, pixels: Points) -> Points:
        right, down = self._axes
        offset, area = pixels - self.center(cell), (right.conjugate() * down).imag
        return np.asarray(((offset.conj() * down).imag + 1j * (right.conjugate() * offset).imag) / area)

    def side(self, cell: Axial, side: int) -> Points:
        """The two ends of a side, clockwise about the cell."""
        return self.to_pixels(cell, self.corners[[side, (side + 1) % 6]])

    def depths(self, cell: Axial, pixels: Points) -> NDArray[np.float32]:
        """How many pixels inside each of the six sides these lie, along a new first axis."""
        units = self.to_units(cell, pixels)
        inside = [0.5 - (units * 2 * middle.conjugate()).real for middle in self.middles]
        return np.asarray(np.array(inside) * self.spacing, np.float32)

    def depth(self, cell: Axial, pixels: Points) -> NDArray[np.float32]:
        return np.asarray(self.depths(cell, pixels).min(axis=0))

    @cached_property
    def _axes(self) -> tuple[complex, complex]:
        """The pixels in one hex unit to the right, and in one down."""
        cells = list(self.known)[:: max(1, len(self.known) // 200)]
        moves = STEPS[self.orientation][:3]
        steps = [np.mean([self.center((q + dq, r + dr)) - self.center((q, r)) for q, r in cells]) for dq, dr in moves]
        units = np.array([axial_to_point(move, self.orientation) for move in moves], complex)
        right, down = np.linalg.lstsq(units, np.array(steps))[0]
        return complex(right), complex(down)


@dataclass(frozen=True)
class Line:
    """A barrier along one side, or a route's course in one hex. A one-sided barrier faces to its right."""

    layer: Layer
    name: str
    cell: Axial
    points: tuple[complex, ...]
    is_one_sided: bool = False

    @property
    def course(self) -> Points:
        return np.array(self.points)


class Contents:
    """By cell, not by id, since errata may give a hex another id. A barrier is listed in both of its cells."""

    def __init__(self, map: Map, geometry: Geometry, cells: set[Axial]) -> None:
        self._map, self._geometry = map, geometry
        self.ids = {cell: hex_id for hex_id, cell in map.layout.axial.items() if cell in cells}
        self.terrain: dict[Axial, str] = {cell: map.hexes[hex_id]["terrain"] for cell, hex_id in self.ids.items()}
        self.features: dict[Axial, list[str]] = defaultdict(list)
        self.lines: dict[Axial, list[Line]] = defaultdict(list)
        for cell, hex_id in self.ids.items():
            self.features[cell] = map.hexes[hex_id].get("features", [])
            self._add_routes(cell, hex_id)
        for hexside in map.hexsides:
            self._add_barriers(hexside)

    def clutter(self, cell: Axial) -> int:
        """How many things lie over the cell's terrain."""
        return len(self.features[cell]) + len(self.lines[cell])

    def lines_around(self, cell: Axial) -> list[Line]:
        cells = [cell, *self._geometry.neighbours(cell)]
        return list(dict.fromkeys(line for near in cells for line in self.lines[near]))

    def _add_routes(self, cell: Axial, hex_id: str) -> None:
        stated = self._map.hexes[hex_id].get("lines", ())
        courses = [(line["route"], [complex(*point) for point in line["points"]]) for line in stated]
        traced = {name for name, _ in courses}
        for side, hexside in enumerate(self._map.layout.hexsides_of(hex_id)):
            names = self._map.stored(hexside).get("routes", ())
            courses += [(name, [self._geometry.middles[side], 0j]) for name in names if name not in traced]
        for name, points in courses:
            if len(set(points)) > 1:
                self.lines[cell].append(
                    Line("routes", name, cell, tuple(self._geometry.to_pixels(cell, np.array(points))))
                )

    def _add_barriers(self, hexside: str) -> None:
        layout, record = self._map.layout, self._map.hexsides[hexside]
        borders = [(layout.axial[hex_id], side) for hex_id, side in layout.borders(hexside)]
        if not any(cell in self.ids for cell, _ in borders):
            return
        cell, side = borders[0]
        pair = [(cell, side), (self._geometry.neighbours(cell)[side], (side + 3) % 6)]
        for name in record.get("barriers", ()):
            faced = layout.axial.get(record.get("faces", {}).get(name))
            owner, own_side = min(pair, key=lambda border: (border[0] != faced, border[1]))
            line = Line("barriers", name, owner, tuple(self._geometry.side(owner, own_side)), faced is not None)
            for near, _ in pair:
                self.lines[near].append(line)
