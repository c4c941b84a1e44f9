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
