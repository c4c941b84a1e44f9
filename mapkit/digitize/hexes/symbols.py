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
from mapkit.digitize.learning.linear import Reals, sigmoid

MOST_INK = 0.2  # of a hex, in colours that a larger class lacks
MISSED = 0.1  # the chance that a good reading is wrong about an example
MARGIN = 1.5  # log odds, since a rule chosen to fit the examples flatters them
SHARPNESS = 1.5


def narrow_symbols(
    chances: Reals, description: Description, stock: DetectorStock, places: Indices, labels: Indices
) -> Reals:
    """`chances` (hexes x classes), with what a symbol's class holds wrongly given back to its ground."""
    colors, sizes = description.views["color"], chances.sum(axis=0)
    shown = np.array([np.median(colors.whole[places[labels == label]], axis=0) for label in range(len(sizes))])
    chances = chances.copy()
    for label in range(len(sizes)):
        ink = 1 - np.minimum(shown[label], colors.with_kin(shown)).sum(axis=1) / (shown[label].sum() + 1e-6)
        ink[sizes <= sizes[label]] = 1
        if ink.min() > MOST_INK:
            continue
        has, broad = labels == label, chances[:, label].copy()
        narrow = feature_chances(description.looks, stock, places, has)
        gain = _fit(narrow, places[has], places[~has]) - _fit(broad, places[has], places[~has])
        kept = broad + sigmoid(np.array(SHARPNESS * (gain - MARGIN))) * (np.minimum(narrow, broad) - broad)
        chances[:, ink.argmin()] += broad - kept
        chances[:, label] = kept
    return chances


def _fit(chances: Reals, examples: Indices, others: Indices) -> float:
    """The log likelihood of the examples, had they been drawn from the hexes with these `chances`."""
    drawn = np.log((1 - MISSED) * chances[examples] / (chances.mean() + 1e-6) + MISSED).sum()
    return float(drawn + np.log(1 - (1 - MISSED) * chances[others]).sum())
