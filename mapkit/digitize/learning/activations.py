"""From the scores of a linear model to chances."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.floating[Any]]


def sigmoid(logits: Reals) -> Reals:
    chances: Reals = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return chances


def softmax(logits: Reals) -> Reals:
    """Chances that sum to 1 along the last axis."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    chances: Reals = odds / odds.sum(axis=-1, keepdims=True)
    return chances


def unit(vectors: NDArray[Any]) -> NDArray[np.float32]:
    """Scaled to a length of 1 along the last axis."""
    return np.asarray(vectors / (np.sqrt(np.vecdot(vectors, vectors))[..., None] + np.float32(1e-6)), np.float32)
