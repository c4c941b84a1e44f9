"""Whether each hex has one feature: the vote of the rules, then corrected by the rest of the map."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexes.detectors import DetectorStock
from mapkit.digitize.hexes.ridge import LeaveOneOutRidge
from mapkit.digitize.hexes.rules import weigh_rules
from mapkit.digitize.hexes.tiles import Singles
from mapkit.digitize.lattice import Indices, Mask
from mapkit.digitize.learning.activations import Reals, sigmoid

RIDGE = 0.003
ROUNDS = 3
SHARPNESS = 15.0
EXAMPLE_WEIGHT = 0.008  # of each example, against 1 for the map
EXAMPLES_WEIGHT = 0.2  # of all of them, at least
DETECTORS_KEPT = 20
FAINT_DOUBT = 0.06
RULES_SHARE = 0.3  # of the final say
CUT = 0.45  # the ridge pulls a scarce class toward 0


def feature_chances(looks: Singles, stock: DetectorStock, places: Indices, has: Mask) -> Reals:
    """For each hex, the chance that it has the class. An example's entry is the others' opinion."""
    verdict = weigh_rules(stock, places, has)
    weights = np.ones(len(looks))
    weights[places] += len(looks) * max(EXAMPLE_WEIGHT, EXAMPLES_WEIGHT / len(places))
    regression = LeaveOneOutRidge(np.hstack([looks, verdict.grades[:, :DETECTORS_KEPT]]), weights, RIDGE)
    chances = verdict.chances**2  # a faint suspicion of many hexes must not grow into a class
    for _ in range(ROUNDS):
        chances[places] = has
        chances = (1 - RULES_SHARE) * sigmoid(
            SHARPNESS * (regression.predict(chances) - CUT)
        ) + RULES_SHARE * verdict.chances
    return chances


def feature_confidence(chances: Reals) -> Reals:
    """For each hex, the chance that it is right in every class. `chances` is classes x hexes."""
    doubt = np.minimum(chances, 1 - chances)
    # The stray votes of unlikely rules lie thinly over the whole map, and are right less often than they claim.
    confidence: Reals = (1 - doubt * np.minimum(doubt / FAINT_DOUBT, 1)).prod(axis=0)
    return confidence
