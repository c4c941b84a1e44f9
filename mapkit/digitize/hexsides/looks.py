"""Whether a line that the network found looks like the examples' lines, or only shares their ink."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexsides.corridors import Corridors, Paths
from mapkit.digitize.hexsides.sites import FEATURES, HEADINGS, SWING, Singles, Sites, colors_of, opacity, widening
from mapkit.digitize.lattice import Floats, Indices, Mask

GROUND_SPREAD = (25.0, 10.0, 10.0)  # levels of luma and chroma by which the ground under a line may differ
LEAST_SPREAD = 1.0
PRIOR_SPREAD, PRIOR_PAIRS = 6.0, 3
SHRINK = 0.5
FOLLOWED = 4  # hexsides from an example
JUMP = 2.0
MOST_TRUSTED = 300
NEAREST = 2
WID = 0.5
LIGHT = 0.15
CON = 0.03
US = 0.25


def describe_paths(sites: Sites, corridors: Corridors, paths: Paths, ink: Singles, sides: Indices) -> Floats:
    """Hexsides x measures: the usual cross-section on each path, how it varies, and how like a line the path is."""
    ids = paths.sites[:, sides]
    described = sites.describe(ids)
    weights = (paths.ink[:, sides] + 0.05)[..., None]
    weights /= weights.sum(axis=0)
    mean = (described * weights).sum(axis=0)
    varying = (np.abs(described[..., : 3 * SWING : 3] - mean[:, : 3 * SWING : 3]) * weights).sum(axis=0)
    turn = sites.heading.take(ids) * np.pi / HEADINGS - corridors.bearings(paths, sides)
    spill = [ink.take(corridors.beside(paths, sides, lanes)).mean(axis=0) for lanes in (-4, 4)]
    shape = [50 * np.cos(2 * turn).mean(axis=0), 20 * paths.roughness[sides], 25 * (spill[0] + spill[1])]
    return np.column_stack([mean, varying, *shape])


def standardised(looks: Floats, links: Indices, examples: Mask) -> Floats:
    """Looks on a scale where 1 is the usual change from one hexside of a line to the next.

    `links` are pairs of rows that follow each other. A change of ground or of light counts for little.
    """
    size = looks.shape[1]
    typical = colors_of(np.median(looks[examples], axis=0)[None, :FEATURES].astype(np.float32))
    bare = 1 - opacity(typical)[0][0, :, 0]
    allowed = np.zeros((5, size))
    line = (typical - opacity(typical)[1])[0]
    contrast = np.abs(line).max()
    allowed[3, : 3 * SWING] = WID * ((widening(1.3) - widening(0.77)) @ typical[0]).ravel()
    allowed[4, : 3 * SWING] = LIGHT * (typical[0] - [0, 128, 128]).ravel()
    for channel, spread in enumerate(GROUND_SPREAD):
        allowed[channel, channel : 3 * SWING : 3] = spread * bare
    changes = looks[links[:, 0]] - looks[links[:, 1]]
    weights, usual = np.ones(len(changes)), 1.0
    for _ in range(2):  # the second time, without the links that join two different lines
        spread = ((changes.T * weights) @ changes + PRIOR_PAIRS * PRIOR_SPREAD**2 * np.eye(size)) / (
            weights.sum() + PRIOR_PAIRS
        )
        spread += (
            np.diag(
                SHRINK * np.diag(spread)
                + LEAST_SPREAD**2
                + (CON * contrast) ** 2 * np.r_[np.tile([1, 0.2, 0.2], SWING + 1), np.ones(size - 3 * SWING - 3)]
            )
            + allowed.T @ allowed
        )
        whiten = np.linalg.inv(np.linalg.cholesky(spread)).T
        squares = ((changes @ whiten) ** 2).sum(axis=1)
        usual = float(np.median(np.append(squares, [size / 4] * PRIOR_PAIRS)))
        usual = max(usual, US * size)
        weights = 1 / (1 + squares / usual)
    scaled: Floats = looks @ whiten / np.sqrt(usual)
    return scaled


def strangeness(looks: Floats, links: Indices, examples: Mask) -> Floats:
    """How far each look is from those of the examples and of the lines that run on from them."""
    links = links[np.linalg.norm(looks[links[:, 0]] - looks[links[:, 1]], axis=1) < JUMP]
    trusted = examples.copy()
    for _ in range(FOLLOWED):
        if trusted.sum() < MOST_TRUSTED:
            trusted[links[trusted[links].any(axis=1)]] = True
    apart = distances(looks, looks[trusted])
    count = min(NEAREST, apart.shape[1])
    nearest: Floats = np.partition(apart, count - 1, axis=1)[:, :count].mean(axis=1)
    return np.minimum(nearest, apart[:, examples[trusted]].min(axis=1))


def distances(a: Floats, b: Floats) -> Floats:
    apart: Floats = np.sqrt(np.maximum((a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T, 0))
    return apart
