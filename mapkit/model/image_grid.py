"""Where a map's grid lies on its image, going by the `center` of its hexes."""

from __future__ import annotations

import math
from functools import cached_property
from itertools import repeat
from statistics import fmean, median

from mapkit.geometry.hexes import STEPS, Axial, Point, axial_to_point, distance, point_to_axial
from mapkit.geometry.inference import spread
from mapkit.model.map import Map

_MAX_SAMPLE = 500
DEFAULT_SPACING = 60.0  # pixels, where no two centres tell


class ImageGrid:
    """The centres on one sheet, or on all if none is named, extrapolated to cells that have none.

    Only `known` and `spacing` may be used when no hex has a centre.
    """

    def __init__(self, map: Map, sheet: str | None = None) -> None:
        self._orientation, self._steps = map.orientation, STEPS[map.orientation]
        self._records = {
            map.layout.axial[hex_id]: record
            for hex_id, record in map.hexes.items()
            if "center" in record and sheet in (None, record.get("sheet", sheet))
        }
        self.known: dict[Axial, Point] = {cell: tuple(record["center"]) for cell, record in self._records.items()}
        self._found = dict(self.known)
        self._sample = spread(list(self.known), _MAX_SAMPLE)

    @cached_property
    def spacing(self) -> float | None:
        """The median distance in pixels between neighbouring centres; None if no two centres differ."""
        return median([abs(scale) for scale in self._scales] or [0]) or None

    def axial_to_pixel(self, cell: Axial) -> Point:
        if cell not in self._found:
            guesses = self._in_line(cell) or [self._from_nearest(cell)]
            self._found[cell] = fmean(z.real for z in guesses), fmean(z.imag for z in guesses)
        return self._found[cell]

    def pixel_to_axial(self, pixel: Point) -> Axial:
        """The cell that holds a pixel, on the map or off it."""
        gaps = list(map(math.dist, self.known.values(), repeat(pixel)))
        q, r = list(self.known)[gaps.index(min(gaps))]
        offset = (complex(*pixel) - complex(*self.known[q, r])) / self._scale
        dq, dr = point_to_axial((offset.real, offset.imag), self._orientation)
        return q + dq, r + dr

    def nearest_sheet(self, cell: Axial) -> str | None:
        return self._records[min(self.known, key=lambda other: distance(other, cell))].get("sheet")

    def known_neighbours(self, cell: Axial) -> list[Axial]:
        return [near for dq, dr in self._steps if (near := (cell[0] + dq, cell[1] + dr)) in self.known]

    @cached_property
    def _scales(self) -> list[complex]:
        """For some pairs of hexes on one sheet, the complex factor that scales and turns hex units into pixels."""
        neighbours = [(cell, near) for cell in self._sample for near in self.known_neighbours(cell)]
        return [
            (complex(*self.known[end]) - complex(*self.known[start])) / self._offset(start, end)
            for start, end in neighbours or [(self._sample[0], cell) for cell in self._sample[1:]]
            if self._records[start].get("sheet") == self._records[end].get("sheet")
        ]

    @cached_property
    def _scale(self) -> complex:
        scales = self._scales or [0j]
        return complex(median(z.real for z in scales), median(z.imag for z in scales)) or complex(DEFAULT_SPACING)

    def _offset(self, start: Axial, end: Axial) -> complex:
        return complex(*axial_to_point((end[0] - start[0], end[1] - start[1]), self._orientation))

    def _in_line(self, cell: Axial) -> list[complex]:
        q, r = cell
        pairs = (((q + dq, r + dr), (q + 2 * dq, r + 2 * dr)) for dq, dr in self._steps)
        known = self.known
        return [2 * complex(*known[a]) - complex(*known[b]) for a, b in pairs if a in known and b in known]

    def _from_nearest(self, cell: Axial) -> complex:
        nearest = min(self.known_neighbours(cell)[:1] or self._sample, key=lambda other: math.dist(other, cell))
        return complex(*self.known[nearest]) + self._scale * self._offset(nearest, cell)
