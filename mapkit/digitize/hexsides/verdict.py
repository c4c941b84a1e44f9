"""From the ink found at each hexside to the odds that it has each class."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import permutations

import numpy as np

from mapkit.digitize.hexsides.continuity import Continuity
from mapkit.digitize.hexsides.corridors import Corridors, Paths
from mapkit.digitize.hexsides.cross_sections import Singles
from mapkit.digitize.hexsides.looks import Looks, describe_paths
from mapkit.digitize.hexsides.sites import LANES_PER_HEX, Sites
from mapkit.digitize.lattice import Floats, Indices, Lattice, Mask
from mapkit.digitize.learning.activations import sigmoid
from mapkit.digitize.reading import Examples
from mapkit.geometry.hexes import RADIUS

# A score is the share of a path that lies on a class's ink.
EVEN = 0.45  # a line is as likely as not
HOPEFUL = 0.2  # a line cannot be ruled out, so the hexside must not be taught as bare
CANDIDATE = 0.25  # worth a closer look
MIN_EXAMPLE_SCORE = 0.6  # above this, an example counts as showing its line even if none was found at first
FADING = 2  # steps before the rim, where a line that is cut off there no longer looks like one
SAME_LANES = 2  # two classes' paths this close are on one line

# These are log odds.
SLOPE = 16.0  # over the whole range of scores
CERTAIN = 12.0
SURE = 1.4
MIN_SUPPORT = 2.0  # support from both ends that makes a novel line fit to learn from
RIM = 2.5  # against a line on the rim, where only the half of it on the map can be trusted
OPEN_END = -1.0  # what a line pays to leave the map unseen
ROUGH, SMOOTH_ENOUGH = 6.0, 0.4  # for each lane by which a route's path wavers, beyond this many
ASIDE, CENTRAL_ENOUGH = 0.5, 5.0  # likewise for keeping to one end of the hexside
CLEAR_OF_CORNER, CORNER = 2.4, RADIUS / 2 * LANES_PER_HEX + 0.5  # the most for each lane that it is clear of here
NOVELTY_SLOPE, NOVELTY_FLOOR = 10.0, -0.6  # the most that ink can say falls with the log of novelty, to this
SCRAPPY = 4.0  # against a short piece of route that joins nothing
REFUTED = 6.0  # against a look that is nearer an example without the class than any with it

# On the scale of `Looks`.
FAMILIAR = 1.5
MAX_BARRIER_NOVELTY, MAX_ROUTE_NOVELTY = 2.5, 2.0  # more things resemble a route, which may lie anywhere
MAX_GREY_BARRIER_NOVELTY = 1.7  # without colour, the grid on dark ground is much like a barrier
AT_EDGE = 0.7  # how much of that is left where the map's frame may run

FRAME_SHARE = 0.3  # ink along this much of the rim, and twice as often as elsewhere, is the map's frame


@dataclass(frozen=True)
class Known:
    """The examples of one layer."""

    names: list[str]
    given: Mask  # hexsides
    has: Mask  # classes x hexsides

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

    def pinned(self, index: int, odds: Floats) -> Floats:
        return np.where(self.given, np.where(self.has[index], CERTAIN, -CERTAIN), odds)


@dataclass(frozen=True)
class Verdict:
    """On one class, for every hexside."""

    paths: Paths
    looks: Looks
    sound: Mask  # the examples that are fit to learn from
    score: Floats
    seen: Floats  # log odds from the ink alone
    support: Floats  # log odds from the hexsides round about
    odds: Floats
    pull: float  # how much the class runs on from one hexside to the next


class Judge:
    def __init__(self, sites: Sites, lattice: Lattice, corridors: Corridors) -> None:
        self._sites, self._corridors, self._crosses = sites, corridors, corridors.course.crosses
        self._continuity = Continuity(lattice, self._crosses)
        self._rim = lattice.sides[:, 2] < 0
        outermost = lattice.neighbours.min(axis=1) < 0
        at_edge = ~self._rim & outermost[lattice.sides[:, [0, 2]]].all(axis=1) if self._crosses else self._rim
        barrier = MAX_GREY_BARRIER_NOVELTY if sites.monochrome else MAX_BARRIER_NOVELTY
        self._max_novelty = (MAX_ROUTE_NOVELTY if self._crosses else barrier) * np.where(at_edge, AT_EDGE, 1)

    def weigh(self, known: Known, sound: list[Mask], ink: Singles) -> list[Verdict]:
        """`ink` is classes x sites."""
        corridors = self._corridors
        paths = [corridors.best_paths(own, np.flatnonzero(corridors.inked(own) | known.given)) for own in ink]
        return [
            self._weigh_class(known, index, sound[index], ink[index], paths[index], score)
            for index, score in enumerate(self._scores(known, paths))
        ]

    def teachable(self, known: Known, index: int, verdict: Verdict) -> tuple[Mask, Mask]:
        """The hexsides that surely have the class, and those that surely show none of its ink."""
        typical = (verdict.looks.novelty < FAMILIAR) | (verdict.support > MIN_SUPPORT)
        hope = known.pinned(index, SLOPE * (verdict.score - HOPEFUL) - 2 * verdict.looks.refuted * SLOPE)
        hope += self._continuity.support(hope, verdict.pull)
        bare = ~self._continuity.touching(verdict.odds > -SURE) & (hope < 0)
        if self._crosses and verdict.pull == 1:
            bare |= self._continuity.scraps(verdict.odds > -SCRAPPY, known.has[index] | self._rim) & (verdict.odds < 0)
        return (verdict.odds > SURE) & typical & ~known.given & ~self._rim, bare

    def _scores(self, known: Known, paths: list[Paths]) -> Floats:
        """Classes x hexsides. Where two classes claim one line, the weaker claim gives way."""
        own = np.array([self._score(path) for path in paths], float)
        score = own.copy()
        for index, rival in permutations(range(len(paths)), 2):
            if self._crosses or not (known.has[index] & known.has[rival]).any():
                same_line = (np.abs(paths[index].lanes - paths[rival].lanes) <= SAME_LANES).mean(axis=0)
                score[index] *= 1 - same_line * own[rival] * sigmoid(10 * (own[rival] - own[index]) - 1)
        return score

    def _score(self, paths: Paths) -> Floats:
        """Ink in one half alone is a line that stops short. Steps beyond the image do not count."""
        middle = self._corridors.course.length

        def share(steps: slice) -> Floats:
            visible = (paths.sites[steps] > 0).sum(axis=0)
            found: Floats = paths.ink[steps].sum(axis=0) / np.maximum(visible, len(paths.ink[steps]) / 2)
            return found

        near, far = share(np.s_[:middle]), share(np.s_[middle + 1 :])
        score = 0.7 * share(np.s_[:]) + 0.3 * np.minimum(near, far)
        leaving = share(np.s_[1 : middle - FADING])
        return np.where(self._rim & self._crosses, leaving, score)

    def _seen(self, paths: Paths, score: Floats, examples: Mask) -> Floats:
        # A class that fills little of a path, such as a bridge, is judged by how much its examples fill.
        seen: Floats = SLOPE * (score - np.clip(0.6 * np.median(score[examples]), CANDIDATE, EVEN)) - RIM * self._rim
        if self._crosses:
            seen -= ROUGH * np.maximum(paths.roughness - SMOOTH_ENOUGH, 0)
            seen -= ASIDE * np.maximum(np.abs(paths.lanes).mean(axis=0) - CENTRAL_ENOUGH, 0)
            return np.minimum(seen, CLEAR_OF_CORNER * (CORNER - np.abs(paths.gate)))
        inland = ((seen > 0) & ~self._rim).sum() / len(seen)
        if (seen[self._rim] > 0).mean() > max(FRAME_SHARE, 2 * inland) and not examples[self._rim].any():
            seen[self._rim] = -CERTAIN
        return seen

    def _weigh_class(self, known: Known, index: int, sound: Mask, ink: Singles, paths: Paths, score: Floats) -> Verdict:
        sound = sound | known.has[index] & (score > MIN_EXAMPLE_SCORE)
        seen = self._seen(paths, score, sound)
        sides = np.flatnonzero((score > CANDIDATE) | known.has[index])
        inked = known.pinned(index, seen) > 0
        described = describe_paths(self._sites, self._corridors, paths, ink, sides)
        looks = Looks.of(sides, described, self._continuity.links(inked), sound, known.lacks[index])
        most = np.maximum(NOVELTY_SLOPE * np.log(self._max_novelty / (looks.novelty + 1e-3)), NOVELTY_FLOOR)
        evidence = known.pinned(index, np.minimum(seen, most - REFUTED * looks.refuted))
        pull = self._continuity.pull(inked, sound)
        open_ended = np.where(self._rim & self._crosses, np.maximum(evidence, OPEN_END), evidence)
        support = self._continuity.support(open_ended, pull)
        if self._crosses:
            support -= SCRAPPY * pull * self._continuity.scraps(evidence + support > 0, known.has[index] | self._rim)
        return Verdict(paths, looks, sound, score, seen, support, evidence + support, pull)
