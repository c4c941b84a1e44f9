"""Terrain that is only a small symbol on another terrain's ground, such as a town's dot.

Self-training draws every hex with lettering or a road into such a class, since all of them differ a little from bare
ground. So the class is also learnt as a feature would be, and the reading that explains its examples better prevails.
"""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexes.description import Description
from mapkit.digitize.hexes.detectors import DetectorStock
from mapkit.digitize.hexes.features import feature_chances
from mapkit.digitize.lattice import Indices
from mapkit.digitize.learning.activations import Reals, sigmoid

MAX_NOVELTY = 0.2  # hexes more novel than this say nothing of a class's usual look
PLAIN_CODEWORDS = 4  # a class's ground is its commonest colours
MIN_BARE = 0.6  # a symbol leaves this share of the ground showing
MISSED = 0.1  # the chance that a good reading is wrong about an example
MARGIN = 1.0  # log odds, since a rule chosen to fit the examples flatters them
SHARPNESS = 1.5


def narrow_symbols(
    chances: Reals, description: Description, stock: DetectorStock, places: Indices, labels: Indices
) -> Reals:
    """`chances` (hexes x classes), with what a symbol's class holds wrongly given back to its ground."""
    chances = chances.copy()
    for label, ground in _inked_classes(chances, description, places):
        has, broad = labels == label, chances[:, label].copy()
        narrow = feature_chances(description.looks, stock, places, has)
        examples, others = places[has], places[labels == ground]
        gain = _fit(narrow, examples, others) - _fit(broad, examples, others)
        kept = broad + sigmoid(np.array(SHARPNESS * (gain - MARGIN))) * (np.minimum(narrow, broad) - broad)
        chances[:, ground] += broad - kept
        chances[:, label] = kept
    return chances


def _inked_classes(chances: Reals, description: Description, places: Indices) -> list[tuple[int, int]]:
    """(Class, ground) for each class whose hexes are mostly the plain ground of a larger class."""
    familiar = chances * (description.novelty(places) < MAX_NOVELTY)[:, None]
    sizes = familiar.sum(axis=0)
    usual = familiar.T @ description.views["color"].whole / (sizes[:, None] + 1e-6)
    plain = np.sort(usual, axis=1)[:, -PLAIN_CODEWORDS, None] <= usual
    bare = usual @ plain.T  # classes x grounds
    bare *= (sizes > sizes[:, None]) & (bare < bare.diagonal())
    return [(label, int(row.argmax())) for label, row in enumerate(bare) if row.max() > MIN_BARE]


def _fit(chances: Reals, examples: Indices, others: Indices) -> float:
    """The log likelihood of the examples, had they been drawn from the hexes with these `chances`."""
    drawn = np.log((1 - MISSED) * chances[examples] / (chances.mean() + 1e-6) + MISSED).sum()
    return float(drawn + np.log(1 - (1 - MISSED) * chances[others]).sum())
