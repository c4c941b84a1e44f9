"""Let the whole map correct a first guess: each hex is read again by a model fitted to all the others."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.learning.activations import Reals


class LeaveOneOutRidge:
    """Weighted ridge regression that leaves each hex out of its own prediction.

    That stops a wrong guess from confirming itself, and gives an honest second opinion on an example.
    """

    def __init__(self, looks: Reals, weights: Reals, ridge: float) -> None:
        weights = (weights / weights.sum()).astype(np.float32)
        design = np.column_stack([looks - weights @ looks, np.ones(len(looks))]).astype(np.float32)
        penalty = np.diag(np.append(np.full(looks.shape[1], ridge), 0))
        self._gather = design.T * weights
        self._spread = design @ np.linalg.inv(self._gather @ design + penalty).astype(np.float32)
        self._own = np.einsum("hd,dh->h", self._spread, self._gather)[:, None]

    def predict(self, targets: Reals) -> Reals:
        """What the other hexes' `targets` say of each hex's. The first axis is the hexes."""
        flat = targets.reshape(len(targets), -1).astype(np.float32)
        scores: Reals = (self._spread @ (self._gather @ flat) - self._own * flat) / np.maximum(1 - self._own, 1e-3)
        return scores.reshape(targets.shape)
