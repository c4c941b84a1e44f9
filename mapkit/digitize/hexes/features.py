"""Whether each hex has one feature."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexes.description import Description
from mapkit.digitize.hexes.detectors import Detective
from mapkit.digitize.hexes.spreading import read_from_others
from mapkit.digitize.lattice import Indices, Mask
from mapkit.digitize.learning.linear import Reals, sigmoid

RIDGE = 0.003
ROUNDS = 3
SHARPNESS = 12.0
EXAMPLES_WEIGHT = 0.2
DETECTORS_KEPT = 20
DETECTOR_SCALE = 0.5
MIX = 0.8


def feature_chances(description: Description, detective: Detective, places: Indices, has: Mask) -> Reals:
    verdict = detective.weigh(places, has)
    looks = np.hstack([description.looks, DETECTOR_SCALE * verdict.grades[:, :DETECTORS_KEPT]])
    chances: Reals = verdict.chances.copy()
    for _ in range(ROUNDS):
        chances[places] = has
        weights = np.maximum(chances, 1 - chances) ** 2
        weights /= weights.sum()
        weights[places] += EXAMPLES_WEIGHT / len(places)
        scores = read_from_others(looks, chances[:, None], weights, RIDGE)[:, 0]
        chances = MIX * sigmoid(SHARPNESS * (scores - 0.5)) + (1 - MIX) * verdict.chances
    return chances
