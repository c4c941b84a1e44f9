"""Whether each hex has one feature: the vote of the rules, then smoothed by the rest of the map."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexes.detectors import GRADES, Detectors, DetectorStock, Grades, count_grades
from mapkit.digitize.hexes.ridge import LeaveOneOutRidge
from mapkit.digitize.hexes.rules import joined, vote, weigh_rules
from mapkit.digitize.hexes.tiles import Singles
from mapkit.digitize.lattice import Indices, Mask
from mapkit.digitize.learning.activations import Reals, sigmoid

COMMITTEES = (1, 4, 12, 40)  # the best detectors are also tried together, this many at a time
COMMITTEE = 3.0  # log odds for such a committee
RIDGE = 0.003
ROUNDS = 3
SHARPNESS = 15.0
EXAMPLE_WEIGHT = 0.004  # of each example, against 1 for the map
RULES_SHARE = 0.3  # of the say in every round, which keeps the rounds from drifting away from the examples
CUT = 0.45  # the ridge pulls a scarce class toward 0
BEST_DETECTORS = 20  # join the looks


def feature_chances(looks: Singles, stock: DetectorStock, places: Indices, has: Mask) -> Reals:
    """For each hex, the chance that it has the class. An example's entry is the others' opinion."""
    members, others = places[has], places[~has]
    by_mark = {place: weigh_rules(marks, members, others) for place, marks in stock.templates(members).items()}
    # A class may be drawn in several ways, so being like any one example is enough. An example is judged by the rest.
    like_any = np.zeros((len(looks), len(COMMITTEES)))
    for place, rules in by_mark.items():
        scores = committee_scores(rules.grades)
        scores[place] = 0
        like_any = np.maximum(like_any, scores)
    sources = (stock.inks, stock.blend(places, has), Detectors.grading(like_any, COMMITTEE))
    rules = joined([*by_mark.values(), *(weigh_rules(source, members, others) for source in sources)])
    together = Detectors.grading(committee_scores(rules.grades), COMMITTEE, copied=True)
    rules = joined([rules, weigh_rules(together, members, others)])
    voted = vote(rules, rules.purity)
    weights = np.ones(len(looks))
    weights[places] += len(looks) * EXAMPLE_WEIGHT
    regression = LeaveOneOutRidge(
        np.hstack([looks, rules.grades[:, :BEST_DETECTORS] / np.float32(GRADES)]), weights, RIDGE
    )
    chances = voted.copy()
    for _ in range(ROUNDS):
        chances[places] = has
        chances = (1 - RULES_SHARE) * sigmoid(SHARPNESS * (regression.predict(chances) - CUT)) + RULES_SHARE * voted
    return chances


def committee_scores(grades: Grades) -> Reals:
    """Hexes x COMMITTEES: the mean verdict of the first detectors, each as how few hexes it grades as highly."""
    rarity = -np.log(count_grades(grades) / len(grades) + 0.005)[np.arange(grades.shape[1]), grades]
    return np.column_stack(
        [rarity[:, :count].sum(axis=1) / max(min(count, grades.shape[1]), 1) for count in COMMITTEES]
    )
