"""Exactly one class for every hex.

The examples give a first guess, and the map then teaches itself: every hex is read again and again from the guesses at
all the others, which moves the borders between classes into the gaps between their looks. Several such runs start from
differently weighted examples, and where they end apart the reading is in doubt.
"""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexes.ridge import LeaveOneOutRidge
from mapkit.digitize.hexes.tiles import Singles
from mapkit.digitize.lattice import Indices
from mapkit.digitize.learning.activations import Reals, sigmoid, softmax

RUNS = 12
ROUNDS = 8
FIRST_RIDGE = 0.2  # as a share of the examples' spread
RIDGE = 0.001
SHARPNESS = 14.0  # turns scores from 0 to 1 into the guesses that the next round learns from
FINAL_SHARPNESS = 9.0  # and into honest chances
EXAMPLES_WEIGHT = 0.3  # of all the examples together, against 1 for the map
MIN_WEIGHT = 0.02  # of a hex that is like no example
SUSPECT = 0.25  # an example is suspect when the others favour another class for it by this much
NUDGE = 0.15  # how far a run may favour a class of one example at its start
SEED = 0


def terrain_chances(looks: Singles, novelty: Singles, places: Indices, labels: Indices) -> Reals:
    """Hexes x classes, given the class in `labels` at each of `places`. An example's row is the others' opinion."""
    given = np.eye(labels.max() + 1)[labels]
    rng = np.random.default_rng(SEED)
    typical = _typicality(looks, places, given)
    starts = typical * _trust(looks[places], given, typical) * rng.exponential(size=(RUNS, len(places)))
    scores: Reals = np.stack([_first_guess(looks, places, given, weights) for weights in starts], axis=1)
    nudges = NUDGE * rng.standard_normal((RUNS // 2, given.shape[1])) / np.sqrt(given.sum(axis=0))
    scores += np.vstack([nudges, -nudges])
    weights = np.maximum(1 - novelty, MIN_WEIGHT)
    weights[places] += EXAMPLES_WEIGHT * weights.sum() / len(places)
    regression = LeaveOneOutRidge(looks, weights, RIDGE)
    for _ in range(ROUNDS):
        guesses = softmax(SHARPNESS * scores)
        guesses[places] = given[:, None]
        scores = regression.predict(guesses)
    chances: Reals = softmax(FINAL_SHARPNESS * scores).mean(axis=1)
    return chances


def _typicality(looks: Singles, places: Indices, given: Reals) -> Reals:
    """A weight for each example, by how many hexes it stands for. Each class gets the same in all.

    Answers to doubts are odd hexes on the border between classes, and would otherwise outvote the plain ones.
    """
    known = looks[places]
    nearest = (looks @ known.T - (known**2).sum(axis=1) / 2).argmax(axis=1)
    return _balanced(np.sqrt(np.bincount(nearest, minlength=len(places)) + 1), given)


def _balanced(weights: Reals, given: Reals) -> Reals:
    even: Reals = weights / (given @ (weights @ given))
    even /= even.mean()
    return even


def _trust(known: Singles, given: Reals, weights: Reals) -> Reals:
    """Near 0 for an example that the other examples put in another class, so that it does not lead the first guess."""
    ridge = FIRST_RIDGE * float(known.var(axis=0).sum()) / len(known) + 1e-4
    scores = LeaveOneOutRidge(known, weights, ridge).predict(given)
    against = np.where(given, -1, scores).max(axis=1) - (scores * given).sum(axis=1)
    outvoted = given @ given.sum(axis=0) > 2  # one example against one other proves nothing
    trust: Reals = np.maximum(1 - outvoted * sigmoid(SHARPNESS * (against - SUSPECT)), 1e-3)
    return trust


def _first_guess(looks: Singles, places: Indices, given: Reals, weights: Reals) -> Reals:
    """Hexes x classes, by ridge regression on the examples alone."""
    weights = _balanced(weights, given)
    middle = weights @ looks[places] / len(places)
    known = looks[places] - middle
    ridge = FIRST_RIDGE * (known**2).sum(axis=1).mean() + 1e-4
    weighted = known.T * weights
    slopes = np.linalg.solve(weighted @ known + ridge * np.eye(known.shape[1]), weighted @ given)
    scores: Reals = looks @ slopes.astype(np.float32) + (1 / given.shape[1] - middle @ slopes).astype(np.float32)
    return scores
