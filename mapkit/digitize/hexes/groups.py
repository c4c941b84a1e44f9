"""Hexes that look alike, for a map with no examples yet: k-means, agglomerative merging and classification EM."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexes.codebook import RESOLUTION, kmeans, nearest
from mapkit.digitize.hexes.description import Description
from mapkit.digitize.hexes.ridge import LeaveOneOutRidge
from mapkit.digitize.hexes.terrain import settle
from mapkit.digitize.lattice import Indices, Singles

FIRST_GROUPS = 40
MAX_GROUPS = 12
APART = 0.33  # groups closer than this are one terrain; 1.4 is nothing in common


def look_alike_groups(description: Description) -> Indices:
    """The group of each hex, numbered from the largest down."""
    points = _ground(description)
    group = nearest(RESOLUTION * points, kmeans(RESOLUTION * points, FIRST_GROUPS, np.random.default_rng(0), passes=4))
    group = _merged(points, np.unique(group, return_inverse=True)[1])
    regression = LeaveOneOutRidge(description.looks, np.ones(len(group)), 0.01)
    guesses = np.eye(group.max() + 1)[group]
    scores = settle(regression, guesses, group[:0], guesses[:0])
    _, group, sizes = np.unique(scores.argmax(axis=1), return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[group]


def _ground(description: Description) -> Singles:
    """Hexes x measures, about 1 long: what covers most of each hex, with little heed to lines and lettering."""
    heads = description.heads
    return np.hstack([0.9 * description.ground_colors, 0.4 * heads["area"], 0.3 * heads["pattern"]], dtype=np.float32)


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
