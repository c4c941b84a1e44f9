"""The strip of sites through which a line must pass to count for a hexside, and the best path through it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from mapkit.digitize.hexsides.sites import SITES_PER_HEX, Singles, SiteIds, Sites
from mapkit.digitize.lattice import Floats, Indices, Lattice
from mapkit.geometry.hexes import RADIUS


@dataclass(frozen=True)
class Course:
    """How the lines of a layer meet a hexside. Lengths are in sites, to either side of the hexside's middle."""

    crosses: bool
    length: int
    breadth: int
    gate: int  # how far aside a path may be at half way
    swerves: tuple[float, ...]  # the cost of moving aside by 1, 2... in one step
    drift: float  # the cost of a step at the corridor's very edge
    slopes: tuple[float, ...]  # of the straight strokes that are tried before the ink is known


ALONG = Course(False, 7, 6, 6, (0.05,), 0.25, (-0.25, 0, 0.25))
ACROSS = Course(True, 7, 15, round(RADIUS / 2 * SITES_PER_HEX), (0.03, 0.25), 0, (-1, -0.6, -0.3, 0, 0.3, 0.6, 1))


@dataclass(frozen=True)
class Paths:
    """Steps x hexsides."""

    lanes: Indices
    sites: SiteIds
    ink: Singles


class Corridors:
    def __init__(self, sites: Sites, lattice: Lattice, course: Course) -> None:
        self.course = course
        owner, direction, other = lattice.sides.T
        along = (lattice.corners[owner, (direction + 1) % 6] - lattice.corners[owner, direction]) / RADIUS
        across = 2 * (lattice.side_middles - lattice.centers[owner])
        middles = np.where(
            other[:, None] < 0, lattice.side_middles, (lattice.centers[owner] + lattice.centers[other]) / 2
        )
        self.frames: Floats = np.stack([across, along] if course.crosses else [along, across], axis=1)
        cells = np.mgrid[-course.length : course.length + 1, -course.breadth : course.breadth + 1]
        offsets = cells.reshape(2, -1).T / SITES_PER_HEX
        self.sites = sites.under(middles, self.frames, offsets).reshape(*cells.shape[1:], -1)  # steps x lanes x sides

    def best_paths(self, ink: Singles, sides: Indices | slice = slice(None)) -> Paths:
        """The path through each corridor that gathers most `ink`, which is given for every site."""
        course, sites = self.course, self.sites[..., sides]
        seen = ink.take(sites)
        aside = np.arange(-course.breadth, course.breadth + 1)
        gain = seen - (course.drift * (aside / course.breadth) ** 2).astype(np.float32)[:, None]
        middle = course.length
        halves = np.stack([gain[: middle + 1], gain[: middle - 1 : -1]], axis=2)  # from each end to the middle
        for step in range(1, middle + 1):
            before, best = halves[step - 1], halves[step - 1].copy()
            for move, cost in enumerate(course.swerves, 1):
                moved = before - np.float32(cost)
                np.maximum(best[move:], moved[:-move], out=best[move:])
                np.maximum(best[:-move], moved[move:], out=best[:-move])
            halves[step] += best
        through = halves[middle].sum(axis=1) - gain[middle]
        through[np.abs(aside) > course.gate] = -np.inf
        lanes = self._walk_back(halves, through.argmax(axis=0))
        at = (np.arange(len(lanes))[:, None], lanes, np.arange(lanes.shape[1]))
        return Paths(lanes - course.breadth, sites[at], seen[at])

    def _walk_back(self, halves: Singles, gates: Indices) -> Indices:
        steps, width, _, count = halves.shape
        reach = len(self.course.swerves)
        moves = np.arange(-reach, reach + 1)
        costs = np.array([0, *self.course.swerves], np.float32)[np.abs(moves)]
        which = np.arange(2 * count)
        trail = [np.tile(gates, 2)]
        for step in range(steps - 2, -1, -1):
            options = np.clip(trail[-1][:, None] + moves, 0, width - 1)
            totals = halves[step].take(options * (2 * count) + which[:, None]) - costs
            trail.append(options[which, totals.argmax(axis=1)])
        lanes = np.array(trail)
        return np.concatenate([lanes[:0:-1, :count], lanes[:, count:]])
