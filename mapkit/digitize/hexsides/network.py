"""A very small neural network that tells, from a site's description, whose line it lies on."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.hexsides.cross_sections import Singles
from mapkit.digitize.learning.activations import sigmoid

HIDDEN = 24
STEPS = 100
BATCH = 192
RATE = 0.02
DECAY = 0.002
CHUNK = 512  # sites evaluated at once, to stay in the processor's cache


class TrainingSet(NamedTuple):
    described: Singles  # sites x features
    targets: Singles  # sites x classes
    weights: Singles  # sites x classes
    guess: Singles  # for each site: at 1, a label that the network firmly disbelieves is ignored


class Network:
    """One hidden layer, and an independent yes or no for each class. Training goes on from where it stopped."""

    def __init__(self, mean: Singles, basis: Singles, classes: int, rng: np.random.Generator) -> None:
        self._mean, self._basis, self._rng = mean, basis, rng
        inputs = basis.shape[1] + 1
        self._weights = np.zeros(inputs * HIDDEN + (HIDDEN + 1) * classes, np.float32)
        self._first, self._second, self._bias = self._layers(self._weights)
        self._first[:] = rng.normal(0, 0.5 / np.sqrt(inputs), self._first.shape)
        self._second[:] = rng.normal(0, 0.1, self._second.shape)
        self._bias[:] = -2

    def _layers(self, flat: Singles) -> tuple[Singles, Singles, Singles]:
        split = (self._basis.shape[1] + 1) * HIDDEN
        rest = flat[split:].reshape(HIDDEN + 1, -1)
        return flat[:split].reshape(-1, HIDDEN), rest[:-1], rest[-1]

    def train(self, training_set: TrainingSet) -> None:
        """Adam on the weighted cross-entropy."""
        described, targets, weights, guessed = training_set
        order = self._rng.permutation(len(described))
        inputs = np.ones((len(described), len(self._first)), np.float32)
        inputs[:, :-1] = (described[order] - self._mean) @ self._basis
        targets, weights = targets[order], weights[order] / np.float32(BATCH)
        guessed = guessed[order, None]
        slope, momentum, power = (np.zeros_like(self._weights) for _ in range(3))
        first, second, bias = self._layers(slope)
        batches = max(len(inputs) // BATCH, 1)
        for step in range(1, STEPS + 1):
            batch = slice(step % batches * BATCH, (step % batches + 1) * BATCH)
            hidden = np.maximum(inputs[batch] @ self._first, 0)
            error = sigmoid(hidden @ self._second + self._bias) - targets[batch]
            error *= (1 - guessed[batch] * np.abs(error)) * weights[batch]
            np.dot(hidden.T, error, out=second)
            np.dot(inputs[batch].T, np.dot(error, self._second.T) * (hidden > 0), out=first)
            slope += DECAY * self._weights
            error.sum(axis=0, out=bias)
            momentum += 0.2 * (slope - momentum)
            power += max(0.03, 1 / step) * (slope * slope - power)
            self._weights -= RATE * min(1, 2 * (1 - (step - 1) / STEPS)) * momentum / (np.sqrt(power) + 1e-6)

    def odds(self, features: NDArray[np.uint8]) -> Singles:
        """Log odds as classes x sites, from sites x features."""
        folded = self._basis @ self._first[:-1]
        offset = self._first[-1] - self._mean @ folded
        floor = np.tile(-offset, (CHUNK, 1))  # max(x + offset, 0) is max(x, -offset) + offset, in one pass less
        odds = np.empty((len(features), len(self._bias)), np.float32)
        for start in range(0, len(features), CHUNK):
            hidden = features[start : start + CHUNK].astype(np.float32) @ folded
            np.maximum(hidden, floor[: len(hidden)], out=hidden)
            np.dot(hidden, self._second, out=odds[start : start + CHUNK])
        total: Singles = np.ascontiguousarray(odds.T) + (self._bias + offset @ self._second)[:, None]
        return total
