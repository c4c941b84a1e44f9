"""Whether a line that the network found looks like the examples' lines, or only shares their ink.

Names, frames and other kinds of line often do. Looks are put on a scale where 1 is the usual change from one hexside
of a line to the next, and a change of ground, light or width counts for little.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.hexsides.corridors import Corridors, Paths
from mapkit.digitize.hexsides.cross_sections import (
    CHANNEL_WEIGHTS,
    FIRST_FLANK,
    FLANKS,
    GREY,
    SWING,
    Singles,
    colors_of,
    opacity,
    widening,
)
from mapkit.digitize.hexsides.sites import HEADINGS, Sites
from mapkit.digitize.lattice import Floats, Indices, Mask

SHAPE_SCALES = (50, 20, 25)  # make the measures of a path's shape weigh like levels of colour
SPILL_LANES = 4

# How much one line's look may differ from place to place, beyond what its own hexsides show.
GROUND_SPREAD = (25.0, 10.0, 10.0)  # levels of luma and chroma
LOPSIDED = np.array([0] * FIRST_FLANK + [-0.6, 0.6] * len(FLANKS))  # ground that differs from one side to the other
CLUTTER = 0.45  # of that, for any one flank alone: another line may run there
WIDTH_SPREAD = 1.15  # a factor
LIGHT_SPREAD = 0.15
INK_SPREAD = 0.03  # of its contrast
PRIOR_SPREAD, PRIOR_LINKS = 6.0, 3
SHRINK = 0.5  # toward measures that vary independently

FOLLOWED = 4  # hexsides from an example, so long as the look does not jump
JUMP = 2.0
MAX_TRUSTED = 300
TELLING = 1.2  # an example that lacks the class refutes a look only if that is this far from the class's


@dataclass(frozen=True)
class Looks:
    sides: Indices  # the hexsides that show some ink
    points: Floats  # their looks
    novelty: Floats  # for every hexside: how far from the examples and the lines that run on from them
    refuted: Floats  # for every hexside, from 0 to 1: how much nearer it is to an example that lacks the class

    @classmethod
    def of(cls, sides: Indices, described: Floats, links: Indices, examples: Mask, lacking: Mask) -> Looks:
        """`links` are pairs of hexsides that follow each other on a line."""
        links = np.searchsorted(sides, links[np.isin(links, sides).all(axis=1)])
        points = _standardised(described, links, examples[sides])
        novel = _novelty(points, links, examples[sides])
        novelty, refuted = np.zeros((2, len(examples)))
        novelty[sides] = novel
        if (refuting := lacking[sides] & (novel > TELLING)).any():
            nearer = (novel + 1e-3) / (distances(points, points[refuting]).min(axis=1) + 1e-3)
            refuted[sides] = np.clip(np.log(nearer), 0, 1) * (novel > 1)
        return cls(sides, points, novelty, refuted)


def describe_paths(sites: Sites, corridors: Corridors, paths: Paths, ink: Singles, sides: Indices) -> Floats:
    """Hexsides x measures: the usual cross-section on each path, how it varies, and how like a line the path is."""
    ids = paths.sites[:, sides]
    described = sites.describe(ids)
    weights = paths.ink[:, sides] + np.float32(0.05)
    weights /= weights.sum(axis=0)
    mean = np.einsum("ps,psf->sf", weights, described)
    varying = np.einsum("ps,psf->sf", weights, np.abs(colors_of(described)[..., 0] - colors_of(mean)[..., 0]))
    turn = sites.heading.take(ids) * np.pi / HEADINGS - corridors.bearings(paths, sides)
    spill = sum(ink.take(corridors.beside(paths, sides, lanes)).mean(axis=0) for lanes in (-SPILL_LANES, SPILL_LANES))
    shape = np.column_stack([np.cos(2 * turn).mean(axis=0), paths.roughness[sides], spill]) * SHAPE_SCALES
    return np.column_stack([mean, varying, shape])


def distances(a: NDArray[np.floating[Any]], b: NDArray[np.floating[Any]]) -> NDArray[Any]:
    """From each row of `a` to each row of `b`."""
    apart: NDArray[Any] = np.sqrt(np.maximum((a**2).sum(axis=1)[:, None] + (b**2).sum(axis=1) - 2 * a @ b.T, 0))
    return apart


def _allowance(typical: Floats) -> Floats:
    """The covariance that any line with this look is granted."""
    colors = colors_of(typical[None].astype(np.float32))
    cover, ground = opacity(colors)
    ways = np.zeros((8, len(typical)))
    grounds = np.diag(GROUND_SPREAD)[:, None] * (1 - cover)
    ways[:3, : 3 * SWING] = grounds.reshape(3, -1)
    ways[3:6, : 3 * SWING] = (grounds * LOPSIDED[:, None]).reshape(3, -1)
    ways[6, : 3 * SWING] = ((widening(WIDTH_SPREAD) - widening(1 / WIDTH_SPREAD)) @ colors).ravel()
    ways[7, : 3 * SWING] = LIGHT_SPREAD * (colors - GREY).ravel()
    noise = np.full(len(typical), INK_SPREAD * np.abs(colors - ground).max())
    noise[: 3 * SWING] /= np.tile(CHANNEL_WEIGHTS, SWING)
    noise[: 3 * SWING] += CLUTTER * grounds.sum(axis=0).ravel()
    allowance: Floats = ways.T @ ways + np.diag(1 + noise**2)
    return allowance


def _standardised(described: Floats, links: Indices, examples: Mask) -> Floats:
    size, allowance = described.shape[1], _allowance(np.median(described[examples], axis=0))
    changes = described[links[:, 0]] - described[links[:, 1]]
    weights = np.ones(len(changes))
    for _ in range(2):  # the second time, without the links that join two different lines
        spread = (changes.T * weights) @ changes + PRIOR_LINKS * PRIOR_SPREAD**2 * np.eye(size)
        spread /= weights.sum() + PRIOR_LINKS
        whiten = np.linalg.inv(np.linalg.cholesky(spread + SHRINK * np.diag(np.diag(spread)) + allowance)).T
        squares = ((changes @ whiten) ** 2).sum(axis=1)
        usual = max(float(np.median(np.append(squares, np.zeros(PRIOR_LINKS)))), size / 4)
        weights = 1 / (1 + squares / usual)
    points: Floats = described @ whiten / np.sqrt(usual)
    return points


def _novelty(points: Floats, links: Indices, examples: Mask) -> Floats:
    links = links[np.linalg.norm(points[links[:, 0]] - points[links[:, 1]], axis=1) < JUMP]
    trusted = examples.copy()
    for _ in range(FOLLOWED):
        if trusted.sum() < MAX_TRUSTED:
            trusted[links[trusted[links].any(axis=1)]] = True
    apart = distances(points, points[trusted])
    # One example vouches for a look; a hexside that only follows from one needs a second.
    two_nearest = np.partition(apart, min(1, apart.shape[1] - 1), axis=1)[:, :2].mean(axis=1)
    novelty: Floats = np.minimum(two_nearest, apart[:, examples[trusted]].min(axis=1))
    return novelty
