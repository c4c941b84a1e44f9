"""Find what the examples of a class have in common, by weighing thousands of simple rules.

A detector grades every hex: by how much of one word it holds, or by how well it matches one example's mark. A rule
is a detector and a cut. A rule is believed when it takes in the examples but little else (examples drawn from a small
set are less of a coincidence), leaves out the counter-examples, and cuts where few hexes lie.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.hexes.description import TRACE, Description
from mapkit.digitize.hexes.marks import match_marks
from mapkit.digitize.hexes.peers import Peers
from mapkit.digitize.hexes.tiles import Singles
from mapkit.digitize.lattice import Floats, Indices, Mask
from mapkit.digitize.learning.linear import sigmoid

GRADES = 16
MOST_TEMPLATES = 16  # examples of one class whose marks are sought
MOST_BELIEVED = 60  # detectors that get a vote

MISSED = 0.05  # the chance that the right rule misses an example
INTRUDER = 0.03  # the chance that it takes in a counter-example
WIDEST = 0.65  # no rule takes in more of the map than this
LOOSE_SHARE = 0.2  # a loose rule only narrows the search: this share of what it takes in has the class
TEMPER = 0.5  # examples are neither independent nor drawn at random, so their evidence counts for less
# Log odds for or against a rule before any example is seen.
CROWDED_CUT = -8.0
SIZE = -0.3
TEMPLATE = 3.5
COVERS_HEX = -8.0
LOOSE = -8.0
GROWN = 32
GROUNDS = 2
GFLOOR = 0.2
GSHARP = 16
GCUT = 0.45
GTOP = 1.2
GPRIOR = 0.0
GRIDGE = 0.01
XA = 4.0
XB = 4.0
XC = 0.5
XD = 0.0
MANY = 10


@dataclass(frozen=True, eq=False)
class Detectors:
    grades: NDArray[np.int8]  # hexes x detectors
    counts: Indices  # detectors x grades: how many hexes have each
    prior: Floats  # detectors
    source: Indices  # detectors: the hex that a template was cut from, or -1

    @classmethod
    def grading(cls, scores: Singles, prior: Floats, source: int = -1) -> Detectors:
        low = np.partition(scores, len(scores) // 5, axis=0)[len(scores) // 5]
        span = scores.max(axis=0) - low + np.float32(1e-6)
        grades = ((scores - low) / span * GRADES).clip(0, GRADES - 1).astype(np.int8)
        width = grades.shape[1]
        counts = np.bincount((grades + GRADES * np.arange(width)).ravel(), minlength=GRADES * width)
        return cls(grades, counts.reshape(width, GRADES), prior, np.full(width, source))

    @classmethod
    def joined(cls, parts: Sequence[Detectors]) -> Detectors:
        return cls(
            np.hstack([part.grades for part in parts]),
            np.vstack([part.counts for part in parts]),
            np.concatenate([part.prior for part in parts]),
            np.concatenate([part.source for part in parts]),
        )


@dataclass(frozen=True, eq=False)
class Verdict:
    chances: Floats  # hexes: that each has the class
    grades: Singles  # hexes x the most believed detectors, from 0 to 1
    symbolic: float  # the chance that the class is a symbol, stamped alike in each hex


class Detective:
    """Holds the detectors of one scan."""

    def __init__(self, description: Description) -> None:
        self._description = description
        self._templates: dict[int, Detectors] = {}

    @cached_property
    def _inks(self) -> Detectors:
        description = self._description
        amounts = np.hstack([description.middle, *description.shares.values(), *description.kin_shares.values()])
        nearly_most = len(amounts) * 99 // 100
        cover = np.partition(amounts, nearly_most, axis=0)[nearly_most]
        return Detectors.grading(np.log(amounts + np.float32(TRACE)), COVERS_HEX * cover.astype(np.float64))

    @cached_property
    def _peers(self) -> Peers:
        looks = self._description.looks
        return Peers(looks, np.ones(len(looks)), GRIDGE)

    def _marks_of(self, hexes: Indices) -> list[Detectors]:
        # A scrambled order spreads the choice over the map, and one more example changes it by one at most.
        chosen = sorted(hexes.tolist(), key=lambda place: place * 0.6180339887 % 1)[:MOST_TEMPLATES]
        if fresh := [place for place in chosen if place not in self._templates]:
            for place, apart in zip(fresh, match_marks(self._description.marks, fresh), strict=True):
                apart[place] = apart.max(axis=0)
                apart[place] = apart.min(axis=0)  # its perfect match with itself would squeeze the other grades
                self._templates[place] = Detectors.grading(-apart, np.full(apart.shape[1], TEMPLATE), place)
        return [self._templates[place] for place in chosen]

    def weigh(self, places: Indices, has: Mask) -> Verdict:
        """Which hexes have the class that the examples at `places[has]` have and the others lack."""
        detectors = Detectors.joined([self._inks, *self._marks_of(places[has])])
        odds, exact = _evidence(detectors, places[has], places[~has])
        if GROWN:
            seeds = np.argsort(-odds.max(axis=1), kind="stable")[:GROWN]
            members = (detectors.grades[:, seeds] > odds[seeds].argmax(axis=1)).astype(np.float32)
            for _ in range(GROUNDS):
                scores = self._peers.read(members)
                high = (scores * members).sum(axis=0) / (members.sum(axis=0) + 1e-3)
                scores = (scores / np.maximum(high, GFLOOR)).astype(np.float32)
                members = sigmoid(GSHARP * (scores - GCUT))
            grown = Detectors.grading(scores.clip(0, GTOP), np.minimum(detectors.prior[seeds], 0) + GPRIOR)
            detectors = Detectors.joined([detectors, grown])
            more = _evidence(grown, places[has], places[~has])
            odds, exact = np.vstack([odds, more[0]]), np.vstack([exact, more[1]])
        belief = np.exp(TEMPER * (odds - odds.max()))
        believed = np.argsort(-belief.sum(axis=1), kind="stable")[:MOST_BELIEVED]
        belief, exact = belief[believed] / belief[believed].sum(), exact[believed]
        by_grade = np.pad((belief * exact).cumsum(axis=1), ((0, 0), (1, 0)))
        grades = detectors.grades[:, believed]
        symbolic = float((belief * exact)[detectors.source[believed] >= 0].sum())
        return Verdict(by_grade[np.arange(len(believed)), grades].sum(axis=1), grades / np.float32(GRADES), symbolic)


def _evidence(detectors: Detectors, examples: Indices, others: Indices) -> tuple[Floats, Floats]:
    """Detectors x cuts: the log odds of each rule, and the share of what it takes in that has the class."""
    counts, total = detectors.counts, len(detectors.grades)
    cuts = np.arange(1, GRADES, dtype=np.int8)
    taken = np.maximum(counts[:, :0:-1].cumsum(axis=1)[:, ::-1], 1)
    share = taken / total
    found = (detectors.grades[examples, :, None] >= cuts).sum(axis=0)
    intruders = (detectors.grades[others, :, None] >= cuts).sum(axis=0)
    witnesses = found - (detectors.source >= 0)[:, None]
    fit = witnesses * np.log((1 - MISSED) / share + MISSED) + (len(examples) - found) * np.log(MISSED)
    # Most counter-examples were picked for some other class, so only a few count as drawn from what is left out.
    fit += intruders * np.log(INTRUDER) - min(len(others), 5) * np.log(1.02 - share)
    fit *= min(1, MANY / len(examples))
    crowding = (counts[:, 1:] + counts[:, :-1]) / np.minimum(taken, total - taken + 1)
    odds = fit + detectors.prior[:, None] + SIZE * np.log(taken) - 100 * (share > WIDEST)
    odds += np.maximum(CROWDED_CUT * crowding, LOOSE)
    exact = LOOSE_SHARE + (1 - LOOSE_SHARE) * sigmoid(
        XA - XB * crowding + XC * (witnesses - 4).clip(-4, 6) + XD * (intruders)
    )
    return odds, exact
