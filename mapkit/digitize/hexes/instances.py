"""The few distinct things of one sort that each hex holds, such as its road and its brook, found by mean shift."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mapkit.digitize.hexes.artwork import Block, fading, hex_points
from mapkit.digitize.hexes.codebook import RESOLUTION, kmeans
from mapkit.digitize.hexes.network import COARSE, FINE, Sight
from mapkit.digitize.lattice import Singles
from mapkit.digitize.learning.activations import sigmoid, unit
from mapkit.geometry.hexes import Orientation

PER_HEX = 3
KINDS = 16
SAMPLE = 3000  # things that the kinds are fitted to
SCARCITY = 0.15  # the distance that a factor of e in amount makes up for
MAX_CELLS = 40  # the surest of each hex
# The cosine at which two cells are as likely as not to be of one thing, and the slope there.
SAME, SHARPNESS = 0.8, 20.0


class Instances(NamedTuple):
    amounts: Singles  # hexes x PER_HEX, as shares of a hex
    vectors: Singles  # hexes x PER_HEX x measures, 1 long

    def likeness(self, plenty: float) -> Singles:
        """Hexes x KINDS: how like each of the map's kinds, found by k-means, the hex's most similar thing is.

        A thing counts for less when it covers less than `plenty` of the hex.
        """
        rng, shares = np.random.default_rng(0), self.amounts.ravel().astype(float) + 1e-9
        drawn = self.vectors.reshape(len(shares), -1)[rng.choice(len(shares), SAMPLE, p=shares / shares.sum())]
        kinds = unit(kmeans(RESOLUTION * drawn, KINDS, rng, passes=4))
        scarcity = SCARCITY * np.log(np.minimum(self.amounts / plenty, 1) + 0.01)
        likeness: Singles = (scarcity[..., None] - np.sqrt(1.03 - self.vectors @ kinds.T)).max(axis=1)
        return likeness


def find_instances(block: Block, sight: Sight, orientation: Orientation) -> dict[str, Instances]:
    """By sort: areas, patterns, symbols, routes, and lines, which are routes and barriers together."""
    inks = sight.inks
    sorts = {  # the head, its cells' size, where the sort is seen, and between which reaches it fades out
        "area": ("area", COARSE, np.ones_like(inks["pattern"]), (0.6, 1.05)),
        "pattern": ("pattern", COARSE, inks["pattern"], (0.6, 1.05)),
        "symbol": ("symbol", FINE, inks["symbol"] ** 2, (0.8, 1.05)),
        "route": ("line", FINE, inks["route"] ** 2, (0.7, 1)),
        "line": ("line", FINE, np.minimum(inks["route"] + inks["barrier"], 1) ** 2, (0.9, 1.1)),
    }
    found = {}
    for sort, (head, stride, seen, between) in sorts.items():
        points, reach = hex_points(orientation, stride, between[1])
        weights = seen.take(block.cells(points, FINE)) * fading(reach, *between)
        surest = np.argsort(-weights, axis=1, kind="stable")[:, :MAX_CELLS]
        cells = np.take_along_axis(block.cells(points, stride), surest, 1)
        found[sort] = _modes(unit(sight.heads[head][cells]), np.take_along_axis(weights, surest, 1))
    return found


def _modes(vectors: Singles, weights: Singles) -> Instances:
    """`vectors` is hexes x cells x measures. Each mode starts from the weightiest cell that no earlier one took."""
    amounts, modes = [], []
    for _ in range(PER_HEX):
        mode = vectors[np.arange(len(vectors)), weights.argmax(axis=1)]
        for _ in range(2):
            taken = weights * sigmoid(SHARPNESS * ((vectors @ mode[..., None])[..., 0] - SAME))
            mode = unit((taken[:, None] @ vectors)[:, 0] + 1e-4 * mode)
        amounts.append(taken.sum(axis=1))
        modes.append(mode)
        weights = (weights - taken).astype(np.float32)
    return Instances(np.stack(amounts, axis=1), np.stack(modes, axis=1))
