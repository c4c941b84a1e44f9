"""Hexes as they lie on an image."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mapkit.geometry.hexes import STEPS, Orientation, axial_to_point, corners, side_middle

Pixels = NDArray[np.uint8]  # height x width x RGB
Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Lattice:
    """Hexes by index. Positions are in pixels of the array that they were found on."""

    orientation: Orientation
    axial: Indices  # hexes x (q, r)
    centers: Floats  # hexes x (x, y)

    def __len__(self) -> int:
        return len(self.axial)

    def subset(self, keep: Mask) -> Lattice:
        return Lattice(self.orientation, self.axial[keep], self.centers[keep])

    @cached_property
    def neighbours(self) -> Indices:
        """Hexes x 6 directions: the neighbour's index, or -1."""
        cells = self.axial - self.axial.min(axis=0) + 1
        table = np.full(cells.max(axis=0) + 2, -1, dtype=np.intp)
        table[cells[:, 0], cells[:, 1]] = np.arange(len(self))
        beside = cells[:, None] + np.array(STEPS[self.orientation])
        found: Indices = table[beside[..., 0], beside[..., 1]]
        return found

    @cached_property
    def sides(self) -> Indices:
        """Hexsides x (hex, direction, other hex). Each stands once; on the rim the other hex is -1."""
        owner, direction = np.nonzero((self.neighbours < 0) | (np.arange(6) < 3))
        return np.stack([owner, direction, self.neighbours[owner, direction]], axis=1)

    @cached_property
    def hex_sides(self) -> Indices:
        """Hexes x 6 directions: the index in `sides`."""
        table = np.empty((len(self), 6), dtype=np.intp)
        owner, direction, other = self.sides.T
        table[owner, direction] = np.arange(len(owner))
        table[other[other >= 0], direction[other >= 0] + 3] = np.flatnonzero(other >= 0)
        return table

    @cached_property
    def frames(self) -> Floats:
        """Hexes x 2 x 2: `centers[i] + point @ frames[i]` is the pixel of a point given in hex units."""
        steps = np.array([axial_to_point(step, self.orientation) for step in STEPS[self.orientation]])
        present = (self.neighbours >= 0)[..., None]
        ideal, seen = steps * present, (self.centers[self.neighbours] - self.centers[:, None]) * present
        normal, moment = ideal.transpose(0, 2, 1) @ ideal, ideal.transpose(0, 2, 1) @ seen
        # Hexes that all lie in one line are taken to be regular, and a lone one to be a pixel wide.
        sums, turn = np.array([normal.sum(axis=0), moment.sum(axis=0)]), np.array([[0, 1], [-1, 0]])
        overall = np.linalg.solve(*(sums + 1e-8 * turn.T @ sums @ turn + 1e-11 * np.eye(2)))
        # A light pull toward the whole map's frame settles hexes with too few neighbours.
        return np.linalg.solve(normal + 0.1 * np.eye(2), moment + 0.1 * overall)

    @cached_property
    def corners(self) -> Floats:
        """Hexes x 6 x (x, y). Side `i` runs from corner `i` to corner `i + 1`."""
        points: Floats = self.centers[:, None] + np.array(corners(self.orientation)) @ self.frames
        return points

    @cached_property
    def side_middles(self) -> Floats:
        owner, direction, _ = self.sides.T
        middles: Floats = (self.corners[owner, direction] + self.corners[owner, (direction + 1) % 6]) / 2
        return middles

    @cached_property
    def spacing(self) -> float:
        """The usual distance between neighbouring centres."""
        return float(np.median(np.sqrt(np.abs(np.linalg.det(self.frames)))))


def unit_axes(orientation: Orientation) -> Floats:
    """`axial @ unit_axes` is a centre in hex units."""
    return np.array([axial_to_point(step, orientation) for step in ((1, 0), (0, 1))])


def outline_share(points: Floats, orientation: Orientation) -> Floats:
    """How far out each point, in hex units, lies: 0 at the hex's centre and 1 on its outline."""
    middles = np.array([side_middle(side, orientation) for side in range(6)])
    return np.asarray((4 * points @ middles.T).max(axis=-1))
