"""Whether each hex has one feature."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexes.description import Description
from mapkit.digitize.hexes.detectors import Detective
from mapkit.digitize.hexes.peers import Peers
from mapkit.digitize.lattice import Indices, Mask
from mapkit.digitize.learning.linear import Reals, sigmoid

RIDGE = 0.003
ROUNDS = 3
SHARPNESS = 12.0
EXAMPLES_WEIGHT = 0.2
DETECTORS_KEPT = 20
DETECTOR_SCALE = 1.0
MIX = 0.8
SYMMIX = 0.0
CUT = 0.5
CAP = 99


def feature_chances(description: Description, detective: Detective, places: Indices, has: Mask) -> Reals:
    verdict = detective.weigh(places, has)
    looks = np.hstack([description.looks, DETECTOR_SCALE * verdict.grades[:, :DETECTORS_KEPT]])
    weights = np.ones(len(looks))
    weights[places] += EXAMPLES_WEIGHT * len(looks) / min(len(places), CAP)
    peers = Peers(looks, weights, RIDGE)
    chances: Reals = verdict.chances.copy()
    mix = MIX * (1 - SYMMIX * verdict.symbolic)
    for _ in range(ROUNDS):
        chances[places] = has
        chances = mix * sigmoid(SHARPNESS * (peers.read(chances) - CUT)) + (1 - mix) * verdict.chances
    return chances
