"""A space of styles for one scan, in which strokes of one line lie close together whatever the ground under them.

Strokes that follow each other are nearly always of one style, so their differences show what does not matter. Those
are whitened away (within-class covariance normalisation), which needs no examples.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.hexsides.strokes import CHANNEL_WEIGHTS, FLANKS, Strokes
from mapkit.digitize.lattice import Indices, Singles
from mapkit.digitize.learning.activations import sigmoid
from mapkit.digitize.patches import batches

# What each kind of measure weighs, in levels of colour.
SHAPE_WEIGHT, EMBEDDING_WEIGHT, ODDS_WEIGHT = 150.0, 100.0, 5.0
NOISE = 20.0  # levels that any measure may differ by, however even the lines are
# For each channel, the flank that counts half. A tint beside a route is ground, but beside a barrier it may be another.
ROUTE_FLANKS, BARRIER_FLANKS = (3.0, 1.0, 1.0), (2.3, 3.0, 3.0)
LIGHT = 0.2  # the share by which it may vary over a photograph
GROUND = 0.6  # the share of the difference between two places' grounds that a line should survive
BLACK = np.array([0, 128, 128], np.float32)
SHRINKAGE = 0.7  # toward measures that vary independently
DIMENSIONS = 40
SMOOTHING_STEPS = 8
LANDMARKS = 48
KERNEL_WIDTH = 2.4
MAX_SAMPLE = 6000  # strokes that stand for a large map
MIN_LINKED_ODDS = -1.0
MIN_CHANGE = 6.0  # squared, after whitening; flawless lines would otherwise make every difference vast


class Styles:
    def __init__(self, strokes: Strokes, junctions: Indices, crossing: bool) -> None:
        """`junctions` is groups x the hexsides between which a line may pass."""
        measures = np.vstack([_measures(strokes, batch, crossing) for batch in batches(len(strokes.sides), MAX_SAMPLE)])
        links = self.links = _links(strokes, junctions, measures)
        sample = np.random.default_rng(0).permutation(len(measures))[:MAX_SAMPLE]
        shares = sigmoid(strokes.odds[sample]) + 0.05
        # Light and ground change too slowly to show between neighbours, so their effects are simulated.
        others = strokes.grounds[np.roll(sample, 1)] - strokes.grounds[sample]
        altered = (
            _measures(strokes, sample, crossing, 1 + LIGHT),
            _measures(strokes, sample, crossing, 1, GROUND * others),
        )
        slow = np.vstack([(other - measures[sample]) * np.sqrt(shares / shares.sum())[:, None] for other in altered])
        measures -= measures.mean(axis=0)
        first, second = links[:, :: 1 + links.shape[1] // MAX_SAMPLE]
        points = measures @ _axes(measures[first] - measures[second], slow.T @ slow, measures[sample], shares)
        # Strokes x DIMENSIONS, where 1 is the usual change from one stroke of a line to the next.
        self.points = _smoothed(points, links)
        apart = squared_distances(self.points, _landmarks(self.points[sample], shares))
        self.groups: Indices = apart.argmin(axis=1)  # the nearest landmark
        kernels = np.exp(apart / (-2 * KERNEL_WIDTH**2))
        # For a linear classifier: radial basis functions, unsmoothed points, and a bias that a ridge hardly holds.
        self.features: Singles = np.hstack([kernels, points, np.full((len(points), 1), 10, np.float32)])


def squared_distances(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    """From each row of `a` to each row of `b`; both may be stacks."""
    apart: NDArray[Any] = a @ (-2 * b.swapaxes(-1, -2))
    apart += np.vecdot(a, a)[..., None]
    apart += np.vecdot(b, b)[..., None, :]
    np.maximum(apart, 0, out=apart)
    return apart


def _measures(strokes: Strokes, which: Indices | slice, crossing: bool, light: float = 1.0, tint: Any = 0) -> Singles:
    """Strokes x measures: colours in some light and on a tinted ground, their shape, and what the network saw."""
    aside = np.r_[0, FLANKS, FLANKS, 0, FLANKS[:2], FLANKS[:2]][:, None]
    weights = (CHANNEL_WEIGHTS / (1 + (aside / (ROUTE_FLANKS if crossing else BARRIER_FLANKS)) ** 2)).astype(np.float32)
    colors, swings = strokes.colors[which], strokes.swings[which]
    relief = np.hstack([colors - strokes.grounds[which, None], swings])
    contrast = np.linalg.norm(relief * CHANNEL_WEIGHTS, axis=2).max(axis=1)
    bare = 1 - np.linalg.norm(relief * CHANNEL_WEIGHTS, axis=2)[:, : colors.shape[1]] / (contrast[:, None] + 1)
    shift = np.zeros((len(colors), 1), np.float32) + tint  # the ground shows through where the line is `bare`
    relief[:, : colors.shape[1]] += (bare[..., None] - 1) * shift[:, None]
    colors = colors + bare[..., None] * shift[:, None]
    contrast = np.linalg.norm(relief * CHANNEL_WEIGHTS, axis=2).max(axis=1)
    # The network's account of a route's style is noise where it hardly sees the route.
    trust = sigmoid(strokes.odds[which, None] + 2) if crossing else 1
    parts = (
        np.hstack([colors - BLACK, swings]) * (light * weights),
        (strokes.inks[which] - BLACK) * (1.5 * light * CHANNEL_WEIGHTS),
        relief * weights * (SHAPE_WEIGHT / (contrast + NOISE))[:, None, None],
        EMBEDDING_WEIGHT * trust * strokes.embeddings[which],
        ODDS_WEIGHT * strokes.odds[which].clip(-5, 1),
    )
    return np.hstack([part.reshape(len(part), -1) for part in parts])


def _links(strokes: Strokes, junctions: Indices, measures: Singles) -> Indices:
    """2 x pairs of likely strokes that are each other's nearest in some junction. A hexside offers two at most."""
    likely = np.flatnonzero(strokes.odds > MIN_LINKED_ODDS)
    table = np.full((strokes.sides[-1] + 2, 2), -1)
    table[strokes.sides[likely], np.arange(len(likely)) % 2] = likely
    members = table[junctions].reshape(len(junctions), -1)
    members, slots = members[(members >= 0).sum(axis=1) > 1], np.arange(members.shape[1])
    pairs = [np.empty((2, 0), np.intp)]
    for group in (members[batch] for batch in batches(len(members))):
        apart = squared_distances(measures[group], measures[group])
        apart[(group[:, :, None] < 0) | (group[:, None] < 0) | (slots[:, None] // 2 == slots // 2)] = np.inf
        nearest = apart.argmin(axis=2)
        mutual = (np.take_along_axis(nearest, nearest, 1) == slots) & (nearest > slots) & (apart.min(axis=2) < np.inf)
        pairs.append(np.stack([group[mutual], np.take_along_axis(group, nearest, 1)[mutual]]))
    return np.concatenate(pairs, axis=1)


def _axes(changes: Singles, slow: NDArray[Any], sample: Singles, shares: NDArray[Any]) -> Singles:
    """Measures x DIMENSIONS: the axes on which lines differ most, for the changes along one line."""
    changes = np.vstack([changes, np.zeros_like(sample[:1])])
    weights = np.ones(len(changes), np.float32)
    for _ in range(2):  # the second time, with little weight on links that join two different lines
        spread = ((changes.T * weights) @ changes / weights.sum()).astype(float)
        spread += slow + np.diag(SHRINKAGE * spread.diagonal() + NOISE**2)
        whiten = np.linalg.inv(np.linalg.cholesky(spread)).T.astype(np.float32)
        squares = ((changes @ whiten) ** 2).sum(axis=1)
        usual = max(float(np.median(squares)), MIN_CHANGE)
        weights = 1 / (1 + squares / usual)
    _, directions = np.linalg.eigh(whiten.T @ ((sample.T * shares) @ sample) @ whiten)
    return np.asarray(whiten @ directions[:, -DIMENSIONS:] / np.sqrt(usual), np.float32)


def _smoothed(points: Singles, links: Indices) -> Singles:
    """Each stroke averaged with those like it on its line, so that one under a name still shows the line's style."""
    first, second = np.concatenate([links, links[::-1]], axis=1)
    weights = np.exp(-((points[first] - points[second]) ** 2).sum(axis=1, keepdims=True) / 4)
    totals = 1 + np.bincount(first, weights[:, 0], len(points)).astype(np.float32)[:, None]
    once = np.unique(first, return_index=True)[1]
    turns = once, np.delete(np.arange(len(first)), once)  # a stroke has a link at each end at most
    for _ in range(SMOOTHING_STEPS):
        summed = points.copy()
        for turn in turns:
            summed[first[turn]] += weights[turn] * points[second[turn]]
        points = summed / totals
    return points


def _landmarks(points: Singles, shares: NDArray[Any]) -> Singles:
    """Points that stand for all the styles, rare ones too: the seeding of k-means++."""
    chosen, apart = [], np.full(len(points), 100.0)
    for draw in np.random.default_rng(0).random(LANDMARKS):
        total = np.cumsum(shares * apart)
        chosen.append(points[np.searchsorted(total, draw * total[-1])])
        apart = np.minimum(apart, squared_distances(points, chosen[-1][None])[:, 0])
    return np.array(chosen)
