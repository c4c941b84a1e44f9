"""Simple ways to grade every hex: by how much of one codeword it holds, or by how well it matches an example's mark."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.hexes.description import TRACE, Description
from mapkit.digitize.hexes.marks import match_marks
from mapkit.digitize.hexes.ridge import LeaveOneOutRidge
from mapkit.digitize.lattice import Floats, Indices, Mask
from mapkit.digitize.learning.activations import Reals, sigmoid

GRADES = 16
MAX_TEMPLATES = 16  # examples of one class whose marks are sought
JITTER = 0.6  # matches closer than about this differ only by where the pixels fell
MARKS_AVERAGED = (1, 4, 12)
MIN_SHARE = 0.005  # a smaller share of the map than this is no rarer
GOLDEN = 0.6180339887

# Log odds for or against a detector before any example is seen.
PLAIN_INK = {"color": 2.0, "hue": 2.0}  # these codewords are the same on any ground
COVERS_HEX = -8.0  # an ink that can fill a whole hex is more likely the terrain under a feature
IN_MIDDLE = 1.0  # an ink that shows only by the outline is more likely a hexside's
ANY_EXAMPLE = 3.0
BLEND_PER_EXAMPLE = 1.5
BLEND_EVEN_AT = 5  # examples
MAX_BLEND = 8.0

BLEND_RIDGES = (0.003, 0.03)
BLEND_MAP_WEIGHT = 3.0  # of all the unlabelled hexes as counter-examples, against 1 for the examples
GROWTH_RIDGE = 0.01
GROWTH_ROUNDS = 2
GROWTH_CUT = 0.45  # a little under half, so that a set sooner gains its like than loses them
GROWTH_SHARPNESS = 16
GROWN_SCORES = (0.2, 1.2)  # the least that members are scaled up from, and the most that anything scores


@dataclass(frozen=True, eq=False)
class Detectors:
    grades: NDArray[np.int8]  # hexes x detectors, from 0 for the common run of hexes to GRADES - 1
    counts: Indices  # detectors x grades: how many hexes have each
    prior: Floats  # detectors
    source: Indices  # detectors: the example that a mark was cut from, or -1

    @property
    def copied(self) -> Mask:
        return self.source >= 0

    @classmethod
    def grading(cls, scores: Reals, prior: Reals | float, source: int = -1) -> Detectors:
        low = np.partition(scores, len(scores) // 5, axis=0)[len(scores) // 5]
        span = scores.max(axis=0) - low + np.float32(1e-6)
        grades = ((scores - low) * (GRADES / span)).clip(0, GRADES - 1).astype(np.int8)
        width = grades.shape[1]
        counts = np.bincount((grades + GRADES * np.arange(width)).ravel(), minlength=GRADES * width)
        return cls(grades, counts.reshape(width, GRADES), np.zeros(width) + prior, np.full(width, source))

    @classmethod
    def joined(cls, parts: Sequence[Detectors]) -> Detectors:
        return cls(
            np.hstack([part.grades for part in parts]),
            np.vstack([part.counts for part in parts]),
            np.concatenate([part.prior for part in parts]),
            np.concatenate([part.source for part in parts]),
        )

    def any_example(self, merit: Reals) -> Detectors:
        """Detectors of a likeness to any one example's best marks, for a class that is drawn in several ways."""
        total = len(self.grades)
        # How few hexes match as well is the one scale that different marks share.
        rarity = -np.log(self.counts[:, ::-1].cumsum(axis=1)[:, ::-1] / total + MIN_SHARE)
        scores = np.zeros((total, len(MARKS_AVERAGED)))
        for source in np.unique(self.source[self.copied]):
            own = np.flatnonzero(self.source == source)
            best = own[np.argsort(-merit[own], kind="stable")[: max(MARKS_AVERAGED)]]
            matches = rarity[best, self.grades[:, best]]
            matches[source] = 0
            scores = np.maximum(scores, np.column_stack([matches[:, :count].mean(axis=1) for count in MARKS_AVERAGED]))
        return Detectors.grading(scores, ANY_EXAMPLE)


class DetectorStock:
    """The detectors of one scan. Those that depend on one example at most are made once."""

    def __init__(self, description: Description) -> None:
        self._description = description
        self._templates: dict[int, Detectors] = {}

    def candidates(self, places: Indices, has: Mask) -> Detectors:
        """The detectors that might find the class which the examples at `places[has]` have and the others lack."""
        return Detectors.joined([*self._inks, *self._marks_of(places[has]), self._blends(places, has)])

    def grown(self, members: Mask, prior: Floats) -> Detectors:
        """For each column of `members`, a detector of the hexes that look like them in any way.

        A codeword may be only the part of a road that lies in the shade. The rest of the road has other codewords
        in common with that part.
        """
        chances: Reals = members.astype(np.float32)
        for _ in range(GROWTH_ROUNDS):
            scores = self._regression.predict(chances)
            scores /= np.maximum((scores * chances).sum(axis=0) / (chances.sum(axis=0) + 1e-3), GROWN_SCORES[0])
            chances = sigmoid(GROWTH_SHARPNESS * (scores - GROWTH_CUT))
        return Detectors.grading(scores.clip(0, GROWN_SCORES[1]), np.minimum(prior, 0))

    @cached_property
    def _regression(self) -> LeaveOneOutRidge:
        looks = self._description.looks
        return LeaveOneOutRidge(looks, np.ones(len(looks)), GROWTH_RIDGE)

    @cached_property
    def _inks(self) -> list[Detectors]:
        inks = []
        for name, view in self._description.views.items():
            for alone, zone in ((view.whole, 0.0), (view.middle, IN_MIDDLE)):
                shares = np.hstack([alone, view.with_kin(alone)])
                nearly_most = len(shares) * 99 // 100
                cover = np.partition(shares, nearly_most, axis=0)[nearly_most]
                prior = PLAIN_INK.get(name, 0) + zone + COVERS_HEX * cover
                inks.append(Detectors.grading(np.log(shares + np.float32(TRACE)), prior))
        return inks

    def _marks_of(self, hexes: Indices) -> list[Detectors]:
        # A scrambled order spreads the choice over the map, and one more example changes it by one at most.
        chosen = sorted(hexes.tolist(), key=lambda place: place * GOLDEN % 1)[:MAX_TEMPLATES]
        if fresh := [place for place in chosen if place not in self._templates]:
            for place, apart in zip(fresh, match_marks(self._description.marks, fresh), strict=True):
                # A mark's match with itself would squeeze the other grades: give it the next best.
                apart[place] = apart.max(axis=0)
                apart[place] = apart.min(axis=0)
                self._templates[place] = Detectors.grading(-np.hypot(apart, JITTER), 0.0, source=place)
        return [self._templates[place] for place in chosen]

    def _blends(self, places: Indices, has: Mask) -> Detectors:
        """Mixtures of all codewords, fitted to the examples: for a class that no one ink or mark gives away."""
        looks = self._description.looks
        targets, weights = np.zeros(len(looks)), np.full(len(looks), BLEND_MAP_WEIGHT / len(looks))
        targets[places], weights[places] = has, 1 / np.where(has, has.sum(), (~has).sum())
        scores = np.column_stack([LeaveOneOutRidge(looks, weights, ridge).predict(targets) for ridge in BLEND_RIDGES])
        return Detectors.grading(scores, min(BLEND_PER_EXAMPLE * (int(has.sum()) - BLEND_EVEN_AT), MAX_BLEND))
