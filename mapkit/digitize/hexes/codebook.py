"""A k-means codebook for one scan. A codeword is a look that many pixels share, such as one ink or one texture."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.lattice import Indices, Singles

POOL = 40_000  # pixels among which the rare ones are sought
SAMPLE = 6_000  # pixels that the codewords are fitted to
CODEWORDS = 64
RESOLUTION = 50  # scales vectors that are about 1 long, since `nearest` rounds to half units
BLOCK = 2_048  # rows compared at once, so that the distances stay in the cache


def nearest(points: Singles, codewords: Singles) -> Indices:
    """The index of the codeword nearest to each point, both rounded to half units. There are at most CODEWORDS.

    Distances are whole numbers here, so a codeword's index can ride in their lowest bits, and a plain minimum finds it
    several times faster than `argmin` would.
    """
    middle = np.rint(codewords.mean(axis=0))
    whole = np.rint(2 * (codewords - middle))
    lengths = CODEWORDS * (whole**2).sum(axis=1) + np.arange(len(codewords))
    table = np.column_stack([-2 * CODEWORDS * whole, lengths]).astype(np.float32)
    block = np.ones((table.shape[1], BLOCK), dtype=np.float32)
    least = np.empty(len(points), dtype=np.float32)
    for start in range(0, len(points), BLOCK):
        columns = block[:, : len(points) - start]
        columns[:-1] = points[start : start + BLOCK].T
        np.rint(2 * (columns[:-1] - middle[:, None]), out=columns[:-1])
        (table @ columns).min(axis=0, out=least[start : start + BLOCK])
    found: Indices = np.minimum(least.astype(np.intp) & (CODEWORDS - 1), len(codewords) - 1)
    return found


def kmeans(points: Singles, count: int, rng: np.random.Generator, passes: int) -> Singles:
    """Exactly `count` centres by k-means, started far apart. Some repeat when the points are too few."""
    lengths, columns = (points**2).sum(axis=1), np.ascontiguousarray(points.T)
    chosen = [int(rng.integers(len(points)))]
    distances = np.full(len(points), np.inf, dtype=np.float32)
    for draw in rng.random(count - 1):
        distances = np.minimum(distances, lengths - 2 * points[chosen[-1]] @ columns + lengths[chosen[-1]])
        running = np.maximum(distances, 0).cumsum()
        chosen.append(min(int(running.searchsorted(np.float32(draw) * running[-1])), len(points) - 1))
    centres = points[chosen]
    for _ in range(passes):
        owner = nearest(points, centres)
        sizes = np.bincount(owner, minlength=len(centres))
        sums = np.stack([np.bincount(owner, column, len(centres)) for column in points.T], axis=1)
        centres[sizes > 0] = sums[sizes > 0] / sizes[sizes > 0, None]
    return centres


def learn_codebook(points: Singles) -> Singles:
    """Codewords x measures. Pixels unlike most others are drawn more often, so that a scarce ink gets a codeword."""
    rng = np.random.default_rng(0)
    pool = points.take(rng.integers(len(points), size=POOL), axis=0)
    rough = kmeans(pool[: SAMPLE // 3], CODEWORDS, rng, passes=1)
    owner = nearest(pool, rough)
    misfit = np.linalg.norm(pool - rough[owner], axis=1)
    weights = (misfit + np.median(misfit) + 1e-3) / np.sqrt(np.bincount(owner)[owner])
    return kmeans(pool[rng.choice(POOL, SAMPLE, p=weights / weights.sum())], CODEWORDS, rng, passes=4)


def codeword_histograms(found: Indices, weights: Singles) -> Singles:
    """Hexes x codewords: the sum of the `weights` that fall on each. Both arguments are hexes x pixels."""
    cells = found + CODEWORDS * np.arange(len(found))[:, None]
    totals = np.bincount(cells.ravel(), np.broadcast_to(weights, found.shape).ravel(), CODEWORDS * len(found))
    return totals.reshape(-1, CODEWORDS).astype(np.float32)
