"""Exactly one class for every hex."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexes.description import Description
from mapkit.digitize.hexes.detectors import Detective
from mapkit.digitize.hexes.spreading import read_from_others
from mapkit.digitize.hexes.tiles import Singles
from mapkit.digitize.lattice import Indices
from mapkit.digitize.learning.linear import Reals, softmax

FIRST_RIDGE = 0.2
RIDGE = 0.01
ROUNDS = 6
SHARPNESS = 10.0
EXAMPLES_WEIGHT = 0.3
BALANCE = 0.0
DET = 0.0
DETCOL = 0.0
CONF = 8.0


def terrain_chances(description: Description, detective: Detective, places: Indices, labels: Indices) -> Reals:
    looks = description.looks
    given = np.eye(labels.max() + 1)[labels]
    scores = _from_examples(looks, places, given)
    if DET or DETCOL:
        found = np.column_stack([detective.weigh(places, column > 0).chances for column in given.T])
        scores = scores + DET * found
        looks = np.column_stack([looks, DETCOL * found])
    for _ in range(ROUNDS):
        chances = softmax(SHARPNESS * scores)
        chances[places] = given
        weights = chances.max(axis=1) ** 2
        weights /= chances.sum(axis=0)[chances.argmax(axis=1)] ** BALANCE
        weights /= weights.sum()
        weights[places] += EXAMPLES_WEIGHT / len(places)
        scores = read_from_others(looks, chances, weights, RIDGE)
    return softmax(CONF * scores)


def _from_examples(looks: Singles, places: Indices, given: Reals) -> Reals:
    centred = looks - looks[places].mean(axis=0)
    known = centred[places].astype(np.float64)
    ridge = FIRST_RIDGE * (known**2).sum(axis=1).mean() + 1e-6
    slopes = np.linalg.solve(known.T @ known + ridge * np.eye(known.shape[1]), known.T @ given)
    scores: Reals = centred @ slopes + given.mean(axis=0)
    return scores
