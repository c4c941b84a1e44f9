"""From the ink found at each hexside to the odds that it has each class."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from mapkit.digitize.hexsides.continuity import Continuity
from mapkit.digitize.hexsides.corridors import Corridors, Paths
from mapkit.digitize.hexsides.looks import describe_paths, distances, standardised, strangeness
from mapkit.digitize.hexsides.sites import SITES_PER_HEX, Singles, Sites
from mapkit.digitize.lattice import Floats, Indices, Lattice, Mask
from mapkit.digitize.learning.linear import sigmoid
from mapkit.digitize.reading import Examples
from mapkit.geometry.hexes import RADIUS

SLOPE = 12.0  # log odds for the whole range of scores
EVEN = 0.45  # the score at which a line is as likely as not
HOPEFUL = 0.2  # the same, when asking where a line might be
CERTAIN = 12.0
SURE = 1.4
CANDIDATE = 0.25
ROUGH = 4.0
ROUGH0 = 0.4
CORNER = 1.2
CORNER0 = 0.0
STR0 = 1.6
STRK = 8.0
STRMIN = -1.0
STRTEACH = 1.5
NEGK = 6.0
RIM = 1.5


@dataclass(frozen=True)
class Known:
    """The examples, as classes x hexsides."""

    names: list[str]
    given: Mask
    has: Mask

    @classmethod
    def of(cls, examples: Examples, sides: int) -> Known:
        names = sorted({name for classes in examples.values() for name in classes})
        given, has = np.zeros(sides, bool), np.zeros((len(names), sides), bool)
        for side, classes in examples.items():
            given[side], has[:, side] = True, [name in classes for name in names]
        return cls(names, given, has)

    @property
    def lacks(self) -> Mask:
        return self.given & ~self.has

    def having(self, index: int) -> Indices:
        return np.flatnonzero(self.has[index])


@dataclass(frozen=True)
class Verdict:
    """Classes x hexsides."""

    score: Floats  # from 0 to 1: how much of the best path is on the class's ink
    odds: Floats
    teaches: Mask
    clear: Mask
    strange: Floats
    seen: Floats
    support: Floats
    looks: list


class Judge:
    def __init__(self, sites: Sites, lattice: Lattice, corridors: Corridors) -> None:
        self._sites, self._corridors = sites, corridors
        self.continuity = Continuity(lattice, corridors.course.crosses)
        self._rim = lattice.sides[:, 2] < 0

    def weigh(self, known: Known, ink: Singles, paths: list[Paths]) -> Verdict:
        score = self._scores(known, paths)
        rows = [self._weigh_class(known, index, ink[index], paths[index], score[index]) for index in range(len(paths))]
        cols = list(zip(*rows, strict=True))
        return Verdict(score, *(np.array(column) for column in cols[:-1]), cols[-1])

    def _scores(self, known: Known, paths: list[Paths]) -> Floats:
        course = self._corridors.course
        own = np.empty(known.has.shape)
        for index, path in enumerate(paths):
            near, far = path.ink[: course.length].mean(axis=0), path.ink[course.length + 1 :].mean(axis=0)
            own[index] = (path.ink.mean(axis=0) + np.minimum(near, far)) / 2
            if course.crosses:
                own[index, self._rim] = (near + path.ink[course.length - 3 : course.length].mean(axis=0))[self._rim] / 2
        score = own.copy()
        for index, rival in np.argwhere(~np.eye(len(paths), dtype=bool)):
            if course.crosses or not (known.has[index] & known.has[rival]).any():
                same_line = (np.abs(paths[index].lanes - paths[rival].lanes) <= 2).mean(axis=0)
                score[index] *= 1 - same_line * own[rival] * sigmoid(10 * (own[rival] - own[index]) - 1)
        return score

    def _weigh_class(self, known: Known, index: int, ink: Singles, paths: Paths, score: Floats):
        has, lacks = known.has[index], known.lacks[index]
        crosses = self._corridors.course.crosses
        seen = SLOPE * (score - min(EVEN, 0.6 * np.median(score[has]))) - RIM * self._rim
        if crosses:
            seen -= ROUGH * np.maximum(paths.roughness - ROUGH0, 0)
            seen = np.minimum(seen, CORNER * (RADIUS / 2 * SITES_PER_HEX - CORNER0 - np.abs(paths.gate)))

        def pinned(e):
            return np.where(known.given, np.where(has, CERTAIN, -CERTAIN), e)

        sides = np.flatnonzero((score > CANDIDATE) | has)
        links = self.continuity.links(pinned(seen) > 0)
        links = np.searchsorted(sides, links[np.isin(links, sides).all(axis=1)])
        looks = standardised(describe_paths(self._sites, self._corridors, paths, ink, sides), links, has[sides])
        strange = np.zeros(len(score))
        strange[sides] = strangeness(looks, links, has[sides])
        cap = np.maximum(STRK * np.log(STR0 / (strange + 1e-3)) + 2, STRMIN)
        refuted = lacks[sides] & (strange[sides] > STRTEACH)
        if refuted.any():
            d = distances(looks, looks[refuted]).min(axis=1)
            cap[sides] -= NEGK * np.clip(np.log((strange[sides] + 1e-3) / (d + 1e-3)), 0, 1) * (strange[sides] > 1)
        evidence = pinned(np.minimum(seen, cap))
        support = self.continuity.support(evidence)
        odds = evidence + support
        hope = pinned(np.minimum(SLOPE * (score - HOPEFUL), np.where(cap < STRMIN, cap, 99)))
        hope += self.continuity.support(hope)
        clear = ~self.continuity.touching(odds > -SURE) & (hope < 0)
        return (
            odds,
            (odds > SURE) & ~self._rim & ((strange < STRTEACH) | (support > 2)),
            clear,
            strange,
            seen,
            support,
            (sides, looks),
        )
