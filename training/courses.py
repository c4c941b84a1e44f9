"""Where the lines of a random map run, and which hexsides they follow or cross. Lines are arrays of pixels."""

from itertools import groupby, pairwise

import cv2
import numpy as np
from palette import SPACING, pick
from pens import evenly, normals

from mapkit.digitize.hexsides.strips import strip_frames


class Courses:
    def __init__(self, rng, lattice, size):
        self.rng, self.lattice, self.size = rng, lattice, size
        self.middles, self.frames = strip_frames(lattice)
        self.routes = []  # each route's line, with the hexsides that it crosses
        self._taken = {}  # by hexside: how far aside the next barrier on it must run

    def local(self, points, side):
        """Pixels as (across, along) a hexside, in hex units."""
        return (points - self.middles[side]) @ self.frames[side].T / SPACING**2

    def nearest_hexes(self, points):
        centers = self.lattice.centers
        return ((centers**2).sum(axis=1) - 2 * points @ centers.T).argmin(axis=-1)

    def wobbled(self, line, amount):
        waves = self.rng.normal(0, amount * SPACING, (len(line) // self.rng.integers(6, 16) + 2, 2))
        return evenly(line + cv2.resize(waves, (2, len(line))), 0.04) if amount else line

    def barriers(self, width, count):
        """Some lines of one style, and by hexside, how far from its middle they run."""
        rng, lines, offsets = self.rng, [], {}
        loose, aside = rng.random() < 0.55, pick(rng, [0, 0, 0, width / 2])
        rounding = loose * rng.uniform(0.02, 0.2)
        wobble = loose * pick(rng, [0, rng.uniform(0, 0.06), rng.uniform(0.04, 0.1)])
        for _ in range(count):
            sides, corners = self._along_hexsides(offsets)
            if not sides:
                continue
            shifts = [min(self._taken[side] + width / 2, 0.2) if side in self._taken else aside for side in sides]
            self._taken |= dict.fromkeys(sides, width / 2 + aside)
            line = evenly(np.array(corners), rounding)
            shift = cv2.blur(np.array(shifts, float)[np.arange(len(line)) * len(sides) // len(line), None], (1, 9))
            lines.append(line := self.wobbled(evenly(line + cv2.blur(normals(line), (1, 7)) * shift * SPACING), wobble))
            for side in sides:
                local = self.local(line, side)
                offsets[side] = local[np.argsort(np.hypot(local[:, 0] / 2, local[:, 1]))[:12], 0].mean()
        return lines, offsets

    def _along_hexsides(self, barred):
        rng, lattice = self.rng, self.lattice
        index, direction = self.nearest_hexes(rng.uniform(0.15, 0.85, 2) * self.size), int(rng.integers(6))
        sides, corners = [], [lattice.corners[index, direction]]
        for _ in range(rng.integers(1, 13)):
            if (side := int(lattice.hex_sides[index, direction])) in sides or side in barred:
                break
            sides.append(side)
            corners.append(lattice.corners[index, (direction + 1) % 6])
            if rng.random() < 0.5 and (beyond := lattice.neighbours[index, (direction + 1) % 6]) >= 0:
                index, direction = beyond, (direction - 1) % 6
            else:
                direction = (direction + 1) % 6
        return sides, corners

    def crossing_lines(self, count):
        """Some routes of one style, and by hexside, how far from its middle they cross."""
        rng, lines, offsets = self.rng, [], {}
        wobble = pick(rng, [0, 0, 0, rng.uniform(0, 0.06), rng.uniform(0.04, 0.13)])
        for _ in range(count):
            line = self.wobbled(self._across_hexes(), wobble)
            if rng.random() < 0.07:  # a ford or a ferry
                side = rng.integers(len(self.middles))
                line = evenly(self.middles[side] + [[-1], [1]] * self.frames[side, 0] * rng.uniform(0.15, 0.35))
            # As for a person, a hex whose corner is only clipped does not count.
            visits = [index for index, run in groupby(self.nearest_hexes(line)) if len(list(run)) > 4]
            table, beside = self.lattice.hex_sides, self.lattice.neighbours
            sides = [int(side) for a, b in pairwise(visits) for side in table[a][beside[a] == b]]
            for side in sides:
                local = self.local(line, side)
                offsets[side] = local[np.hypot(local[:, 0], np.maximum(np.abs(local[:, 1]) - 0.29, 0)).argmin(), 1]
            self.routes.append((line, sides))
            lines.append(line)
        return lines, offsets

    def _across_hexes(self):
        """Freehand, or from centre to centre; at times beside an earlier route, or as a branch of it."""
        rng = self.rng
        heading, here = rng.uniform(0, 2 * np.pi), rng.uniform(0.2, 0.8, 2) * self.size
        earlier = pick(rng, self.routes)[0] if self.routes else None
        if earlier is not None and len(earlier) > 60 and rng.random() < 0.13:
            return self.wobbled(evenly(earlier + normals(earlier) * SPACING * rng.uniform(0.1, 0.25), 0.1), 0.03)
        if earlier is not None and rng.random() < 0.35:
            here = pick(rng, earlier)
        elif rng.random() < 0.7:
            here = here - 2.5 * SPACING * np.array([np.cos(heading), np.sin(heading)])
        turns = heading + np.cumsum(rng.normal(0, rng.uniform(0.1, 0.6), rng.integers(3, 9)))
        points = np.vstack([here, here + SPACING * np.cumsum(np.column_stack([np.cos(turns), np.sin(turns)]), axis=0)])
        if rng.random() < 0.55:
            snapped = self.lattice.centers[self.nearest_hexes(points)]
            points = np.where(np.abs(snapped - points).max(axis=1, keepdims=True) < SPACING * 0.6, snapped, points)
            points = points + rng.normal(0, rng.uniform(0.002, 0.14) * SPACING, points.shape)
        return evenly(points, rng.uniform(0.02, 0.35))
