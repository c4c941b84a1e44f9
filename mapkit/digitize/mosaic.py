"""The hexes of a map as one picture and one lattice, so that examples on one sheet teach the others."""

from __future__ import annotations

import math
from functools import cached_property

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Lattice, Pixels
from mapkit.digitize.placement import Location
from mapkit.digitize.sheet_layout import SheetLayout
from mapkit.geometry.hexes import Axial

_CELLS_APART = 4


class Mosaic:
    """Sheets lie side by side and unjoined, so a place in an overlap has a copy from each sheet."""

    def __init__(self, sheet_layout: SheetLayout, on_map: frozenset[Axial]) -> None:
        self.orientation = sheet_layout.orientation
        self.sheets: list[int] = []  # these three are by index in `lattice`
        self.cells: list[Axial] = []
        self.centers: list[list[float]] = []  # in pixels of the sheet's own image
        parts = []
        for number, (scan, cells) in enumerate(zip(sheet_layout.scans, sheet_layout.cells, strict=True)):
            shown = zip(cells, scan.grid.on_map.tolist(), strict=True)
            keep = np.array([c in on_map and (inside or sheet_layout.owners[c][0] == number) for c, inside in shown])
            self.sheets += [number] * int(keep.sum())
            self.cells += [cells[index] for index in np.flatnonzero(keep)]
            self.centers += scan.centers[keep].round(1).tolist()
            if keep.any():
                parts.append((scan.grid.pixels, scan.lattice.subset(keep), scan.lattice.spacing))
        self.pixels, self.lattice = parts[0][:2] if len(parts) == 1 else _side_by_side(parts)
        self._hex_copies: dict[Axial, list[int]] = {}
        for index, cell in enumerate(self.cells):
            self._hex_copies.setdefault(cell, []).append(index)

    def copies(self, location: Location) -> list[int]:
        """The indices of a hex in `lattice`, or of a hexside in `lattice.sides`."""
        if location.side is None:
            return self._hex_copies[location.cell]
        table, aliases = self.lattice.hex_sides, location.aliases(self.orientation)
        return sorted({int(table[i, alias.side]) for alias in aliases for i in self._hex_copies.get(alias.cell, ())})

    @cached_property
    def best_copies(self) -> list[int]:
        """One index for each hex: the copy that is least near the edge of its sheet."""
        around = (self.lattice.neighbours >= 0).sum(axis=1).tolist()
        return [max(copies, key=around.__getitem__) for copies in self._hex_copies.values()]


def _side_by_side(parts: list[tuple[Pixels, Lattice, float]]) -> tuple[Pixels, Lattice]:
    spacing = min(part[2] for part in parts)
    pictures: list[Pixels] = []
    centers: list[Floats] = []
    axial, left, next_q = [], 0, 0
    for pixels, lattice, own_spacing in parts:
        zoom = 1.0 if math.isclose(spacing, own_spacing, rel_tol=0.02) else spacing / own_spacing
        pictures.append(np.asarray(cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)))
        centers.append((lattice.centers + 0.5) * zoom - 0.5 + (left, 0))
        axial.append(lattice.axial - lattice.axial.min(axis=0) + (next_q, 0))
        left, next_q = left + pictures[-1].shape[1], int(axial[-1][:, 0].max()) + _CELLS_APART
    height = max(len(picture) for picture in pictures)
    padded = [np.pad(picture, ((0, height - len(picture)), (0, 0), (0, 0)), mode="edge") for picture in pictures]
    return np.hstack(padded), Lattice(parts[0][1].orientation, np.vstack(axial), np.vstack(centers))
