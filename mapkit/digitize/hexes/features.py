"""Whether each hex has one feature: the vote of the rules, which the rest of the map then corrects.

The correction is classification EM in measures that no example changes. So it settles on the same cluster of hexes
whichever of them were given, and an answer moves little but its look-alikes. Where those measures cannot tell the class
apart, as with a rare symbol on busy art, the vote keeps the say.
"""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexes.detectors import Detectors, DetectorStock, Grades, count_grades
from mapkit.digitize.hexes.ridge import LeaveOneOutRidge
from mapkit.digitize.hexes.rules import joined, vote, weigh_rules
from mapkit.digitize.lattice import Indices, Mask, Singles
from mapkit.digitize.learning.activations import Reals, sigmoid

COMMITTEES = (1, 4, 12, 40)  # an example's best marks are also tried together, this many at a time
COMMITTEE = -1.0  # log odds for such a committee, whose marks were picked to fit the examples
RIDGE = 0.002
ROUNDS = 7
SHARPNESS = 11.0
EXAMPLE_WEIGHT = 0.003  # of each example, against 1 for the map
CUT = 0.46  # the ridge pulls a scarce class toward 0
# The vote's say in every round grows with what the ridge cannot reproduce of it, and is all for a very small class.
MIN_SAY, SAY_SLOPE, SMALL_CLASS = 0.05, 2.5, 4.0


class FeatureLearner:
    """Learns any class from one set of example `places`, each of which is listed under `listings` classes."""

    def __init__(self, details: Singles, stock: DetectorStock, places: Indices, listings: Indices) -> None:
        self._stock, self._places = stock, places
        # A town on a road may have been clicked for the town, and then says little of how rare roads are.
        self._drawn = np.maximum(listings, 1) ** -1.5
        weights = np.ones(len(details))
        weights[places] += len(details) * EXAMPLE_WEIGHT
        self._regression = LeaveOneOutRidge(details, weights, RIDGE)

    def chances(self, has: Mask) -> Reals:
        """For each hex, the chance that it has the class. An example's entry is the others' opinion."""
        voted = self._vote(has)
        chances = voted.copy()
        chances[self._places] = has
        taken = chances > 0.5
        again = self._regression.predict(taken.astype(np.float32)) > CUT
        misfit = (taken != again).sum() / (taken.sum() + again.sum())
        say = min(MIN_SAY + SAY_SLOPE * misfit**2 + SMALL_CLASS / taken.sum(), 1)
        for _ in range(ROUNDS):
            chances[self._places] = has
            chances = (1 - say) * sigmoid(SHARPNESS * (self._regression.predict(chances) - CUT)) + say * voted
        return chances

    def _vote(self, has: Mask) -> Reals:
        members, inks = self._places[has], self._stock.inks
        evidence = members, self._places[~has], self._drawn[has]
        by_mark = {place: weigh_rules(marks, *evidence) for place, marks in self._stock.templates(members).items()}
        # A class may be drawn in several ways, so being like any one example is enough. Each is judged by the rest.
        like_any = np.zeros((len(inks.grades), len(COMMITTEES)))
        for place, rules in by_mark.items():
            scores = _committee_scores(rules.grades)
            scores[place] = 0
            like_any = np.maximum(like_any, scores)
        others = (weigh_rules(source, *evidence) for source in (inks, Detectors.grading(like_any, COMMITTEE)))
        return vote(joined([*by_mark.values(), *others]))


def _committee_scores(grades: Grades) -> Reals:
    """Hexes x COMMITTEES: the mean verdict of the first detectors, each as how few hexes it grades as highly."""
    rarity = -np.log(count_grades(grades) / len(grades) + 0.005)[np.arange(grades.shape[1]), grades]
    return np.column_stack(
        [rarity[:, :count].sum(axis=1) / max(min(count, grades.shape[1]), 1) for count in COMMITTEES]
    )
