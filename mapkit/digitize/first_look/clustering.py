"""Agglomerative clustering, and choosing the few members that stand for a cluster."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from mapkit.digitize.hexes.codebook import kmeans, nearest
from mapkit.digitize.lattice import Floats, Indices, Singles

EXAMPLES = 8  # of each class: what fits on a card
_FIRST_CLUSTERS = 48
_RESOLUTION = 30  # `nearest` rounds to half units
_OUTLIERS = 0.25  # the share of a cluster that is too far out to stand for it


def small_clusters(points: Singles, count: int = _FIRST_CLUSTERS) -> Indices:
    """A cluster for each point, by k-means. They are numbered without gaps."""
    centred = points - points.mean(axis=0)
    scaled = centred * np.float32(_RESOLUTION / (np.sqrt(centred.var(axis=0).sum()) + 1e-3))
    found = nearest(scaled, kmeans(scaled, min(count, len(points)), np.random.default_rng(0), passes=6))
    return np.unique(found, return_inverse=True)[1]


def moments(points: Singles, clusters: Indices) -> tuple[Floats, Floats, Floats]:
    """Each cluster's size and variance, and clusters x clusters: the distance between their means."""
    members = np.eye(clusters.max() + 1, dtype=np.float32)[clusters]
    sizes = members.sum(axis=0, dtype=np.float64)
    means = members.T @ points / sizes[:, None]
    variances = members.T @ (points**2).sum(axis=1) / sizes - (means**2).sum(axis=1)
    return sizes, np.maximum(variances, 0), np.linalg.norm(means[:, None] - means, axis=2)


def agglomerate(clusters: Indices, costs: Callable[[Indices], Floats], limit: float, most: int) -> Indices:
    """Joins the cheapest pair until every pair costs more than `limit`, and at `most` so many clusters are left.

    `costs` gives clusters x clusters.
    """
    while count := clusters.max():
        table = costs(clusters) + np.diag(np.full(count + 1, np.inf))
        kept, lost = sorted(np.unravel_index(table.argmin(), table.shape))
        if table[kept, lost] > limit and count < most:
            break
        clusters = np.where(clusters == lost, kept, clusters - (clusters > lost))
    return clusters


def members_of(clusters: Indices) -> list[Indices]:
    """The largest cluster first."""
    return sorted((np.flatnonzero(clusters == each) for each in range(clusters.max() + 1)), key=len, reverse=True)


def representatives(points: Singles, members: Indices, count: int = EXAMPLES) -> Indices:
    """Members that show a cluster's variety, the most typical first: greedy k-medoids, without the outliers."""
    out = np.linalg.norm(points[members] - points[members].mean(axis=0), axis=1)
    core = np.sort(members[np.argsort(out, kind="stable")[: max(count, round((1 - _OUTLIERS) * len(members)))]])
    core = core[:: 1 + len(core) // 300]
    lengths = (points[core] ** 2).sum(axis=1)
    apart = np.sqrt(np.maximum(lengths + lengths[:, None] - 2 * points[core] @ points[core].T, 0))
    chosen: list[int] = []
    reach = np.full(len(core), np.inf)
    for _ in range(min(count, len(core))):
        totals = np.minimum(apart, reach).sum(axis=1)
        totals[chosen] = np.inf
        chosen.append(int(totals.argmin()))
        reach = np.minimum(reach, apart[chosen[-1]])
    return core[chosen]
