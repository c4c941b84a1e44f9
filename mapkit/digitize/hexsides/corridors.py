"""The strip of sites through which a line must pass to count for a hexside, and the best path through it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from mapkit.digitize.hexsides.cross_sections import Singles
from mapkit.digitize.hexsides.sites import LANES_PER_HEX, SiteIds, Sites
from mapkit.digitize.lattice import Floats, Indices, Lattice, Mask
from mapkit.geometry.hexes import RADIUS


@dataclass(frozen=True)
class Course:
    """How the lines of a layer meet a hexside. Lengths are in lanes, to either side of the hexside's middle."""

    crosses: bool
    length: int
    breadth: int
    gate: int  # how far aside a path may be at half way
    swerves: tuple[float, ...]  # the cost of moving aside by 1, 2... in one step
    drift: float  # the cost of a step at the corridor's very edge
    slopes: tuple[float, ...]  # of the straight strokes that are tried before the ink is known


SMOOTH = 0.15  # the share of each neighbouring lane's ink that counts, which keeps a path to a line's middle
FAINT = 0.1  # less ink than this is not searched
BATCH = 512  # hexsides
ALONG = Course(False, 7, 6, 6, (0.05,), 0.25, (-0.25, 0, 0.25))
ACROSS = Course(True, 7, 15, round(RADIUS / 2 * LANES_PER_HEX), (0.03, 0.25), 0, (-1, -0.6, -0.3, 0, 0.3, 0.6, 1))


@dataclass(frozen=True)
class Paths:
    """Steps x hexsides."""

    lanes: Indices
    sites: SiteIds
    ink: Singles
    curve: Floats  # 3 x hexsides: the parabola that fits the lanes
    roughness: Floats  # for each hexside, how far the path strays from that

    @property
    def gate(self) -> Floats:
        gate: Floats = self.curve[0]
        return gate


class Corridors:
    def __init__(self, sites: Sites, lattice: Lattice, course: Course) -> None:
        self.course, self.count = course, len(lattice.sides)
        self._powers = np.vander(np.arange(-course.length, course.length + 1.0), 3, increasing=True)
        self._fit = np.linalg.pinv(self._powers)
        owner, direction, other = lattice.sides.T
        along = (lattice.corners[owner, (direction + 1) % 6] - lattice.corners[owner, direction]) / RADIUS
        across = 2 * (lattice.side_middles - lattice.centers[owner])
        middles = np.where(
            other[:, None] < 0, lattice.side_middles, (lattice.centers[owner] + lattice.centers[other]) / 2
        )
        self.frames: Floats = np.stack([across, along] if course.crosses else [along, across], axis=1)
        cells = np.mgrid[-course.length : course.length + 1, -course.breadth : course.breadth + 1]
        offsets = cells.reshape(2, -1).T / LANES_PER_HEX
        self.sites: SiteIds = np.empty((*cells.shape[1:], self.count), np.int32)  # steps x lanes x hexsides
        for start in range(0, self.count, BATCH):
            batch = slice(start, start + BATCH)
            self.sites[..., batch] = sites.under(middles[batch], self.frames[batch], offsets).reshape(
                *cells.shape[1:], -1
            )

    def inked(self, ink: Singles) -> Mask:
        """The hexsides that show enough `ink` to be worth a search."""
        steps = [self.course.length + step for step in (-4, -2, 2, 4)]
        found: Mask = np.mean([ink.take(self.sites[step]).max(axis=0) for step in steps], axis=0) > FAINT
        return found

    def best_paths(self, ink: Singles, sides: Indices) -> Paths:
        """The paths that gather most `ink`, which is given for every site. Other hexsides get their middle lane."""
        steps, _, count = self.sites.shape
        lanes, sites = np.zeros((steps, count), np.intp), self.sites[:, self.course.breadth].copy()
        for start in range(0, len(sides), BATCH):
            batch = sides[start : start + BATCH]
            best = self._best_lanes(ink.take(self.sites.take(batch, axis=2)))
            lanes[:, batch] = best - self.course.breadth
            sites[:, batch] = self.sites[np.arange(steps)[:, None], best, batch]
        curve = self._fit @ lanes.astype(float)
        return Paths(lanes, sites, ink.take(sites), curve, np.abs(lanes - self._powers @ curve).mean(axis=0))

    def _best_lanes(self, seen: Singles) -> Indices:
        course = self.course
        aside = np.arange(-course.breadth, course.breadth + 1)
        gain = seen - (course.drift * (aside / course.breadth) ** 2).astype(np.float32)[:, None]
        gain[:, 1:-1] += np.float32(SMOOTH) * (seen[:, :-2] + seen[:, 2:] - 2 * seen[:, 1:-1])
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
        return self._walk_back(halves, through.argmax(axis=0))

    def bearings(self, paths: Paths, sides: Indices) -> Floats:
        """Steps x hexsides: the angle on the image at which each path runs."""
        slopes = paths.curve[1, sides] + 2 * paths.curve[2, sides] * self._powers[:, 1:2]
        run = self.frames[sides, 0] + slopes[..., None] * self.frames[sides, 1]
        angles: Floats = np.arctan2(run[..., 1], run[..., 0])
        return angles

    def beside(self, paths: Paths, sides: Indices, lanes: int) -> SiteIds:
        breadth = self.course.breadth
        moved = np.clip(paths.lanes[:, sides] + lanes, -breadth, breadth) + breadth
        return self.sites[np.arange(len(moved))[:, None], moved, sides]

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
