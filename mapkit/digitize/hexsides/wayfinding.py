"""Cheapest ways over a hex's ink, on a small square mesh laid over the ideal hexagon."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mapkit.digitize.lattice import Floats, Indices, Singles
from mapkit.geometry.hexes import Orientation, Point, side_middle

CELLS_PER_HEX = 28
HALF = 17
WIDTH = 2 * HALF + 1
POINTS: Floats = np.mgrid[-HALF : HALF + 1, -HALF : HALF + 1][::-1].reshape(2, -1).T / CELLS_PER_HEX  # of each cell
INSIDE = 0.47  # ways keep this near the centre, so that they reach no side by accident
BARE_COST = 8.0  # of a step with no ink, on top of the 1 that every step costs
WALL = 1e4
SWEEPS = 2  # each lets a way turn back once more
PATIENCE = 4.0  # a dead end is followed while the ink costs less than this a step
_MOVES = tuple((dy * WIDTH + dx, math.hypot(dx, dy)) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy)


def inner_cells(orientation: Orientation) -> Indices:
    normals = 2 * np.array([side_middle(direction, orientation) for direction in range(6)])
    return np.flatnonzero((POINTS @ normals.T).max(axis=1) <= INSIDE)


def step_costs(ink: Singles, inner: Indices) -> Singles:
    """Cells x hexes, from the ink on them. A way is drawn to the middle of a broad line."""
    mesh = ink.reshape(WIDTH, WIDTH, -1).copy()
    mesh[1:-1] = 0.4 * mesh[1:-1] + 0.3 * (mesh[:-2] + mesh[2:])
    mesh[:, 1:-1] = 0.4 * mesh[:, 1:-1] + 0.3 * (mesh[:, :-2] + mesh[:, 2:])
    costs = np.full(ink.shape, WALL, np.float32)
    costs[inner] = 1 + BARE_COST * (1 - np.sqrt((mesh.reshape(ink.shape)[inner] + ink[inner]) / 2)) ** 2
    return costs


def spread(costs: Singles, starts: Indices) -> Singles:
    """Cells x starts: the cost of the cheapest way from each start."""
    totals = np.full(costs.shape, WALL, np.float32)
    totals[starts, np.arange(len(starts))] = 0
    field, straight = totals.reshape(WIDTH, WIDTH, -1), costs.reshape(WIDTH, WIDTH, -1)
    planes = (field, straight, straight * np.float32(math.sqrt(2)))
    for _ in range(SWEEPS):
        for total, ahead, aslant in (planes, tuple(plane.swapaxes(0, 1) for plane in planes)):
            for last, row in (*pairwise(range(1, WIDTH - 1)), *pairwise(range(WIDTH - 2, 0, -1))):
                best = np.minimum(total[last, :-2], total[last, 2:]) + aslant[row, 1:-1]
                np.minimum(best, total[last, 1:-1] + ahead[row, 1:-1], out=best)
                np.minimum(best, total[row, 1:-1], out=total[row, 1:-1])
    return totals


@dataclass(frozen=True, eq=False)
class Port:
    """Where a route crosses the outline, and the cost from there to every cell."""

    point: Point
    cell: int
    totals: Singles

    def way_to(self, cell: int) -> list[int]:
        """The cells from the port to this one."""
        totals, way = self.totals.data, [cell]
        while cell != self.cell:
            here = totals[cell]
            fall, move = max([((here - totals[cell + move]) / length, move) for move, length in _MOVES])
            if fall <= 0:
                break
            cell += move
            way.append(cell)
        return way[::-1]

    def bare_steps(self, cell: int) -> float:
        """About how many steps of the way to a cell have no ink."""
        return (float(self.totals[cell]) - CELLS_PER_HEX * math.dist(POINTS[cell], POINTS[self.cell])) / BARE_COST

    def furthest_ink(self) -> int:
        reach = CELLS_PER_HEX * np.hypot(*(POINTS - POINTS[self.cell]).T)
        return int((PATIENCE * reach - self.totals).argmax())
