"""Find what the examples of a class have in common, by weighing thousands of simple rules.

A rule is a detector and a cut. It is believed when it takes in the examples but little else (the smaller the set, the
less likely that they all fell into it by chance), leaves out the counter-examples, and cuts where few hexes lie.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from mapkit.digitize.hexes.detectors import GRADES, Detectors, DetectorStock
from mapkit.digitize.lattice import Indices, Mask
from mapkit.digitize.learning.activations import Reals, sigmoid

MAX_GROWN = 32  # of the best detectors, this many are also tried with their like added
MAX_BELIEVED = 60  # detectors that get a vote

MISSED = 0.05  # the chance that the right rule misses an example
INTRUDER = 0.03  # the chance that it takes in a counter-example
FORGIVING = 5  # intruders beyond about this many count for less and less
MAX_SHARE = 0.65  # no rule takes in more of the map than this
MAX_EXAMPLES = 10  # later ones are answers about odd hexes, and add no weight
MAX_COUNTER_EXAMPLES = 5  # the others were picked for some other class
TEMPER = 0.4  # examples are neither independent nor drawn at random, so their evidence counts for less
SIZE = -0.3  # log odds for each log of the hexes taken in
CROWDED_CUT = -8.0  # log odds when as many hexes lie by the cut as are taken in
COPIED_PER_EXAMPLE = 1.7  # log odds for a mark; with one or two examples some mark always fits by chance
MAX_COPIED = 5.0
LOOSE_SHARE = 0.2  # a rule with a crowded cut may only narrow the search: this share of its hexes has the class


@dataclass(frozen=True, eq=False)
class Verdict:
    chances: Reals  # hexes: that each has the class
    grades: Reals  # hexes x the believed detectors, best first, from 0 to 1


def weigh_rules(stock: DetectorStock, places: Indices, has: Mask) -> Verdict:
    """Which hexes have the class that the examples at `places[has]` have and the others lack."""
    detectors = stock.candidates(places, has)
    odds, purity = _evidence(detectors, places, has)
    best = np.argsort(-odds.max(axis=1), kind="stable")[:MAX_GROWN]
    grown = stock.grown(detectors.grades[:, best] > odds[best].argmax(axis=1), detectors.prior[best])
    derived = Detectors.joined([grown, detectors.any_example(odds.max(axis=1))])
    odds, purity = (np.vstack(pair) for pair in zip((odds, purity), _evidence(derived, places, has), strict=True))
    detectors = Detectors.joined([detectors, derived])

    belief = np.exp(TEMPER * (odds - odds.max()))
    believed = np.argsort(-belief.sum(axis=1), kind="stable")[:MAX_BELIEVED]
    votes = (belief * purity)[believed] / belief[believed].sum()
    by_grade = np.pad(votes.cumsum(axis=1), ((0, 0), (1, 0)))
    grades = detectors.grades[:, believed]
    return Verdict(by_grade[np.arange(len(believed)), grades].sum(axis=1), grades / np.float32(GRADES))


def _evidence(detectors: Detectors, places: Indices, has: Mask) -> tuple[Reals, Reals]:
    """Detectors x cuts: the log odds of each rule, and the share of the hexes in it that should have the class."""
    counts, total, examples = detectors.counts, len(detectors.grades), int(has.sum())
    taken = np.maximum(counts[:, :0:-1].cumsum(axis=1)[:, ::-1], 1)
    share = taken / total
    passing = detectors.grades[places, :, None] >= np.arange(1, GRADES, dtype=np.int8)
    found, intruders = passing[has].sum(axis=0), passing[~has].sum(axis=0)
    witnesses = np.maximum(found - detectors.copied[:, None], 0)

    fit = witnesses * np.log((1 - MISSED) / share + MISSED) + (examples - found) * np.log(MISSED)
    # Answers to doubts lie where any rule is often wrong. Were each to count in full, taking in nothing would win.
    fit += FORGIVING * np.log1p(intruders / FORGIVING) * np.log(INTRUDER)
    fit -= min(len(places) - examples, MAX_COUNTER_EXAMPLES) * np.log(1.02 - share)
    crowding = (counts[:, 1:] + counts[:, :-1]) / np.minimum(taken, total - taken + 1)
    prior = detectors.prior[:, None] + SIZE * np.log(taken) + CROWDED_CUT * np.minimum(crowding, 1)
    prior += min(COPIED_PER_EXAMPLE * max(examples - 2, 0), MAX_COPIED) * detectors.copied[:, None]
    odds = fit * min(1, MAX_EXAMPLES / examples) + prior - 100 * (share > MAX_SHARE)
    # A rule is taken on trust when its cut is clean, or when many examples bear it out.
    exact = sigmoid(4 * (1 - crowding) + (np.minimum(witnesses, MAX_EXAMPLES) - 4) / 2)
    return odds, LOOSE_SHARE + (1 - LOOSE_SHARE) * exact
