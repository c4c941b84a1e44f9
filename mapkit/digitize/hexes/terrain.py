"""Exactly one class for every hex, by an ensemble.

Each member is a ridge regression on the examples in one view, such as colour alone or pattern alone, weighted by how
well it predicts each example from the others. That is how tints come to count on one map and not on another. The rules
of each class then veto hexes that lack what all its examples share, so that a village needs houses as well as roads.
Examples that lie close together share much by chance, and veto less.
Last, each member moves its borders into the gaps between the map's looks, by a few rounds of classification EM.
Where the members disagree, the reading is in doubt.
"""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexes.description import Description
from mapkit.digitize.hexes.detectors import DetectorStock
from mapkit.digitize.hexes.ridge import LeaveOneOutRidge
from mapkit.digitize.hexes.rules import joined, vote, weigh_rules
from mapkit.digitize.lattice import Indices, Singles
from mapkit.digitize.learning.activations import Reals, sigmoid, softmax

FIRST_RIDGE = 1.5  # as a share of the examples' spread
CHOOSINESS = 4  # a view's weight falls by this power of its error
LUCK = 0.3  # added to each view's error, since a few examples may fit the wrong view perfectly
VETO = 0.13  # from log odds to scores
MIN_VOTE = 0.05  # no veto is absolute
ROUNDS = 4
RIDGES = (0.03, 0.002)  # first only the map's main looks count, so that no small cluster can confirm itself
SHARPNESS = 14.0  # turns scores from 0 to 1 into the guesses that the next round learns from
FINAL_SHARPNESS = 9.0  # and into honest chances
EXAMPLES_WEIGHT = 0.3  # of all the examples together, against 1 for the map


def terrain_chances(description: Description, stock: DetectorStock, places: Indices, labels: Indices) -> Reals:
    """Hexes x classes, given the class in `labels` at each of `places`. An example's row is the others' opinion."""
    given, looks = np.eye(labels.max() + 1, dtype=np.float32)[labels], description.looks
    scores, say = _first_guesses(description, places, given)
    for label in range(given.shape[1]):
        members = places[labels == label]
        drawn, sources = stock.independence(members), (stock.inks, stock.likenesses(members))
        rules = joined([weigh_rules(each, members, members[:0], drawn) for each in sources])
        scores[..., label] += VETO * drawn.mean() * np.log(vote(rules) + MIN_VOTE)[:, None]
    weights = np.ones(len(looks))
    weights[places] += EXAMPLES_WEIGHT * len(looks) / len(places)
    coarse, fine = (LeaveOneOutRidge(looks, weights, ridge) for ridge in RIDGES)
    scores = (scores + settle(coarse, scores, places, given[:, None])) / 2
    chances: Reals = say @ softmax(FINAL_SHARPNESS * settle(fine, scores, places, given[:, None]))
    return chances


def settle(regression: LeaveOneOutRidge, scores: Reals, places: Indices, given: Reals) -> Reals:
    """Classification EM: read each hex again from the guesses at all the others, which are `given` at `places`."""
    for _ in range(ROUNDS):
        guesses = softmax(SHARPNESS * scores)
        guesses[places] = given
        scores = regression.predict(guesses)
    return scores


def _first_guesses(description: Description, places: Indices, given: Reals) -> tuple[Reals, Reals]:
    """Scores from the examples alone, as hexes x members x classes, and the weight of each member."""
    area, pattern, symbol = (description.heads[sort] for sort in ("area", "pattern", "symbol"))
    mixtures = np.hstack([area, pattern, symbol]), np.hstack([area, 2 * pattern, symbol])
    views = [description.looks, *description.views.values(), area, pattern, *mixtures]
    opinion = np.mean([_fit(view[places], np.arange(len(places)), given, np.ones(len(places))) for view in views], 0)
    # An example that the others put in another class is a slip or a borderline answer, and must not lead.
    margin = (opinion * given).sum(axis=1) - np.where(given, -1, opinion).max(axis=1)
    scores = np.stack([_fit(view, places, given, sigmoid(10 * margin) + 0.01) for view in views], axis=1)
    errors = ((scores[places] - given[:, None]) ** 2).sum(axis=2).mean(axis=0) + LUCK
    say = (errors.min() / errors) ** CHOOSINESS
    say /= say.sum()
    return (scores + (say @ scores)[:, None]) / 2, say


def _fit(points: Singles, places: Indices, given: Reals, trust: Reals) -> Reals:
    """Points x classes, by ridge regression on the examples, with the same weight for each class."""
    ridge = FIRST_RIDGE * float(points[places].var(axis=0).sum()) / len(places) + 1e-5
    weights = np.zeros(len(points))
    weights[places] = trust / (given @ (trust @ given))
    return LeaveOneOutRidge(points, weights, ridge).predict(given)
