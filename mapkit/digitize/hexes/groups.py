"""Hexes that look alike, for a map with no examples yet."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexes.codebook import kmeans, nearest
from mapkit.digitize.hexes.description import Description
from mapkit.digitize.hexes.ridge import LeaveOneOutRidge
from mapkit.digitize.hexes.tiles import Singles
from mapkit.digitize.lattice import Indices
from mapkit.digitize.learning.activations import Reals, softmax

FIRST_GROUPS = 40
MAX_GROUPS = 12
# For each view: how close two codewords must be to count as nearly one, and the view's weight.
GROUND_VIEWS = {"color": (6.0, 0.92), "texture": (14.0, 0.42)}
APART = 0.33  # groups closer than this are one terrain; 1.4 is nothing in common
RESOLUTION = 50  # `nearest` rounds to half units
ROUNDS = 6
RIDGE = 0.01
SHARPNESS = 14.0
SEED = 0


def look_alike_groups(description: Description) -> Indices:
    """The group of each hex, numbered from the largest down."""
    points = _ground(description) * np.float32(RESOLUTION)
    group = nearest(points, kmeans(points, FIRST_GROUPS, np.random.default_rng(SEED), passes=4))
    group = _merged(points / np.float32(RESOLUTION), np.unique(group, return_inverse=True)[1])
    regression = LeaveOneOutRidge(description.looks, np.ones(len(group)), RIDGE)
    guesses: Reals = np.eye(group.max() + 1)[group]
    for _ in range(ROUNDS):
        guesses = softmax(SHARPNESS * regression.predict(guesses))
    _, group, sizes = np.unique(guesses.argmax(axis=1), return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[group]


def _ground(description: Description) -> Singles:
    """Hexes x measures, 1 long: what covers most of each hex, with little heed to lines and lettering."""
    parts = []
    for name, (reach, weight) in GROUND_VIEWS.items():
        codewords = description.views[name].codewords
        likeness = np.exp(-((codewords[:, None] - codewords) ** 2).sum(axis=2) / (2 * reach**2))
        strengths, axes = np.linalg.eigh(likeness)
        part = description.views[name].whole @ (axes * np.sqrt(np.maximum(strengths, 0)))
        parts.append(weight * part / (np.linalg.norm(part, axis=1, keepdims=True) + 1e-6))
    return np.asarray(np.hstack(parts), dtype=np.float32)


def _merged(points: Singles, group: Indices) -> Indices:
    """Join the two closest groups until those left are few, and plainly differ."""
    while group.max() > 0:
        members = np.eye(group.max() + 1, dtype=np.float32)[group]
        sizes = members.sum(axis=0)
        centres = members.T @ points / sizes[:, None]
        apart = np.linalg.norm(centres[:, None] - centres, axis=2) + np.diag(np.full(len(sizes), np.inf))
        kept, lost = sorted(np.unravel_index(apart.argmin(), apart.shape))
        if apart[kept, lost] > APART and len(sizes) <= MAX_GROUPS:
            break
        group = np.where(group == lost, kept, group - (group > lost))
    return group
