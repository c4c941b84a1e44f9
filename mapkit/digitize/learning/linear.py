"""Regularised linear classifiers, small enough to fit again at every click."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.floating[Any]]

MOST_STEPS = 60
SETTLED = 1e-3  # a step that moves no logit further than this ends the fit
BIAS_RIDGE = 1e-3  # keeps the bias finite when a class has no examples


def sigmoid(logits: Reals) -> Reals:
    chances: Reals = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return chances


def softmax(logits: Reals) -> Reals:
    """Chances that sum to 1 along the last axis."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    chances: Reals = odds / odds.sum(axis=-1, keepdims=True)
    return chances


@dataclass(frozen=True, eq=False)
class Linear:
    slopes: Reals
    bias: float

    def logits(self, looks: Reals) -> Reals:
        return looks @ self.slopes.astype(looks.dtype) + self.bias


def fit_logistic(looks: Reals, targets: Reals, weights: Reals | None = None, ridge: float = 1.0) -> Linear:
    """Minimise the weighted log loss plus `ridge` / 2 times the squared slopes, by Newton's method.

    `looks` is places x measures, and `targets` are chances from 0 to 1.
    """
    weights = np.ones(len(looks)) if weights is None else weights
    middle = looks.mean(axis=0)
    centred = (looks - middle).astype(np.float64)
    # The slopes lie in the span of the places, which is the smaller space when there are few.
    basis = np.linalg.qr(centred.T)[0] if len(looks) < looks.shape[1] else np.eye(looks.shape[1])
    design = np.column_stack([centred @ basis, np.ones(len(looks))])
    penalty = np.append(np.full(basis.shape[1], ridge), BIAS_RIDGE)

    def loss(fit: Reals) -> float:
        logits = design @ fit
        return float(weights @ (np.logaddexp(0, logits) - targets * logits) + penalty @ fit**2 / 2)

    fit = np.zeros(design.shape[1])
    for _ in range(MOST_STEPS):
        chances = sigmoid(design @ fit)
        curvature = (design.T * (weights * chances * (1 - chances))) @ design + np.diag(penalty)
        step = np.linalg.solve(curvature, design.T @ (weights * (targets - chances)) - penalty * fit)
        before, reach = loss(fit), np.abs(design @ step).max()
        while reach > SETTLED and loss(fit + step) > before:
            step, reach = step / 2, reach / 2
        fit += step
        if reach <= SETTLED:
            break
    slopes = basis @ fit[:-1]
    return Linear(slopes, float(fit[-1] - middle @ slopes))
