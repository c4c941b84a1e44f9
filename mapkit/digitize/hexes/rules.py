"""Bayesian concept learning: what the examples of a class have in common, by weighing thousands of simple rules.

A rule is a detector and a cut. By the size principle, the fewer hexes a rule takes in, the less likely it is that the
examples all fell into it by chance. A rule is also likelier when it leaves out the counter-examples, and when it cuts
where few hexes lie. The rules then vote, each with its posterior weight.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from mapkit.digitize.hexes.detectors import GRADES, Detectors, Grades, count_grades
from mapkit.digitize.lattice import Indices
from mapkit.digitize.learning.activations import Reals

RIGHT_PER_WRONG = 15  # examples that the best rule is expected to get right, for each that it gets wrong
MAX_DRAWN = 12  # examples that count as drawn at random; later ones are mostly answers about odd hexes
CROWDED_CUT = -12.0  # log odds when as many hexes lie by the cut as are taken in
TEMPER = 0.35  # examples are neither independent nor random, so the evidence counts for less
VOTERS = 60  # detectors
SIZE = 0.3  # the prior for small rules, in examples
SMALLEST = 7  # hexes; a smaller rule gains nothing, or one that fits only the examples would always win


@dataclass(frozen=True, eq=False)
class Rules:
    grades: Grades
    odds: Reals  # detectors x cuts: log odds

    def best(self, count: int) -> Rules:
        kept = np.argsort(-self.odds.max(axis=1), kind="stable")[:count]
        return Rules(self.grades[:, kept], self.odds[kept])


def weigh_rules(detectors: Detectors, members: Indices, others: Indices, drawn: Reals) -> Rules:
    """The likeliest rules, best first, for the class that `members` have and `others` lack.

    `drawn` is how far each member counts as drawn at random from the class.
    """
    total, taken, grades = len(detectors.grades), detectors.taken, detectors.grades
    share = np.maximum(taken[:, 1:], min(SMALLEST, 1 + total / 20)) / total
    errors = len(members) - count_grades(grades[members]) + count_grades(grades[others])
    witnesses = (count_grades(grades[members], drawn)[:, 1:] - detectors.copied[:, None] * drawn.mean()).clip(0)
    crowding = (taken[:, :-1] - np.pad(taken[:, 2:], ((0, 0), (0, 1)))) / (np.minimum(share, 1 - share) * total + 0.5)
    odds = _log_chance_of_errors(len(members) + len(others))[errors[:, 1:].astype(np.intp)]
    odds -= (min(1, MAX_DRAWN / drawn.sum()) * witnesses + SIZE) * np.log(share)
    odds += detectors.prior[:, None] + CROWDED_CUT * np.minimum(crowding, 1)
    return Rules(grades, odds).best(VOTERS)


def _log_chance_of_errors(count: int) -> Reals:
    """For 0 to `count` errors in `count`, with a beta prior on their rate: each costs less than the last."""
    errors = np.arange(count)
    return np.append(0, np.log((errors + 1) / (RIGHT_PER_WRONG + count - errors - 1)).cumsum())


def joined(parts: list[Rules]) -> Rules:
    return Rules(np.hstack([part.grades for part in parts]), np.vstack([part.odds for part in parts])).best(VOTERS)


def vote(rules: Rules) -> Reals:
    """For each hex, the chance that the right rule takes it in."""
    belief = np.exp(TEMPER * (rules.odds - rules.odds.max()))
    by_grade = np.zeros((len(belief), GRADES), np.float32)
    by_grade[:, 1:] = belief.cumsum(axis=1) / belief.sum()
    chances: Reals = by_grade[np.arange(len(belief)), rules.grades].sum(axis=1)
    return chances
