"""Let the whole map correct a first guess: each hex is read again by a model fitted to all the others."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.learning.activations import Reals


class LeaveOneOutRidge:
    """Weighted ridge regression that leaves each hex out of its own prediction.

    That stops a wrong guess from confirming itself, and gives an honest second opinion on an example.
    """

    def __init__(self, looks: Reals, weights: Reals, ridge: float) -> None:
        """`looks` is hexes x measures. A hex with no weight is predicted, but teaches nothing."""
        self._known = np.flatnonzero(weights)
        weights = (weights[self._known] / weights.sum()).astype(np.float32)
        self._design = np.ones((len(looks), looks.shape[1] + 1), dtype=np.float32)
        self._design[:, :-1] = looks - weights @ looks[self._known]
        known, penalty = self._design[self._known], np.diag(np.append(np.full(looks.shape[1], ridge), 0))
        self._fit = np.linalg.inv(known.T * weights @ known + penalty).astype(np.float32) @ (known.T * weights)
        self._leverage = np.einsum("hd,dh->h", known, self._fit)[:, None]

    def predict(self, targets: Reals) -> Reals:
        """What the other hexes say of each hex's target. The first axis of `targets` is the hexes that have weight."""
        flat = targets.reshape(len(targets), -1).astype(np.float32)
        scores: Reals = self._design @ (self._fit @ flat)
        scores[self._known] = (scores[self._known] - self._leverage * flat) / np.maximum(1 - self._leverage, 1e-3)
        return scores.reshape(-1, *targets.shape[1:])
