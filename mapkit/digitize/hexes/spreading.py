"""Let the whole map correct a first guess: each hex is read again by a model fitted to all the others."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexes.tiles import Singles
from mapkit.digitize.learning.linear import Reals

FREE_BIAS = 10  # a large constant column, which the ridge hardly holds back


def read_from_others(looks: Singles, targets: Reals, weights: Reals, ridge: float) -> Reals:
    """Hexes x classes: weighted ridge regression, with each hex left out of its own prediction.

    Leaving it out stops a wrong guess from confirming itself, and gives an honest second opinion on an example.
    """
    design = np.column_stack([looks, np.full(len(looks), FREE_BIAS)])
    weighted = design.T * weights
    solved = design @ np.linalg.inv(weighted @ design + ridge * np.eye(design.shape[1]))
    own = (np.einsum("hd,dh->h", solved, weighted))[:, None]
    scores: Reals = (solved @ (weighted @ targets) - own * targets) / np.maximum(1 - own, 1e-3)
    return scores
