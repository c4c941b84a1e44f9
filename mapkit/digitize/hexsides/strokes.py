"""Where in an example its line lies, before anything is known of the ink.

Every short straight stroke through an example is a guess at the line. The best guess looks like a line, has a close
match in each other example of the class, and has none in most hexsides.
"""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexsides.corridors import Corridors
from mapkit.digitize.hexsides.sites import BLURRED, CENTRE, FIRST_FLANK, HEADINGS, SWING, Singles, SiteIds, Sites
from mapkit.digitize.lattice import Indices

REFERENCE_SIDES = 160
KEPT = 12  # strokes of each hexside
MOST_EXAMPLES = 12  # of one class; more would cost time and not change the guess
W_RANK = 1.0
W_MARGIN = 1.0
W_SAL = 1.0
W_PICK = 0.5
SYM = 2


class Strokes:
    def __init__(self, sites: Sites, corridors: Corridors, basis: Singles) -> None:
        self._sites, self._corridors, self._basis = sites, corridors, basis
        course = corridors.course
        steps = np.arange(-course.length, course.length + 1)
        self._gates, self._slopes = np.meshgrid(np.arange(-course.gate, course.gate + 1), course.slopes)
        lanes = np.round(self._gates.reshape(-1, 1) + self._slopes.reshape(-1, 1) * steps).astype(int)
        self._lanes = np.clip(lanes, -course.breadth, course.breadth) + course.breadth
        self._averages = np.zeros((len(lanes), len(steps), 2 * course.breadth + 1), np.float32)
        self._averages[np.arange(len(lanes))[:, None], np.arange(len(steps)), self._lanes] = 1 / len(steps)
        count = corridors.sites.shape[-1]
        self._reference = self._of(np.random.default_rng(0).permutation(count)[:REFERENCE_SIDES])[0]

    def _of(self, sides: Indices) -> tuple[Singles, Singles, SiteIds]:
        """Hexsides x their most line-like strokes: each one's look, how like a line it is, and its sites."""
        ids = np.moveaxis(self._corridors.sites[..., sides], -1, 0)
        averages = self._averages.reshape(len(self._averages), -1)
        looks = averages @ self._sites.describe(ids.reshape(len(sides), -1))
        turns = np.exp(2j * np.pi / HEADINGS * np.arange(HEADINGS))[self._sites.heading.take(ids)]
        runs = np.column_stack([np.ones(self._slopes.size), self._slopes.ravel()]) @ self._corridors.frames[sides]
        wanted = np.exp(-2j * np.arctan2(runs[..., 1], runs[..., 0]))
        aligned = (turns.reshape(len(sides), -1) @ averages.T * wanted).real
        course = self._corridors.course
        central = 1 - (0.4 if course.crosses else 0.7) * (self._gates.ravel() / course.gate) ** 2
        flanks = looks[..., 3 * FIRST_FLANK : 3 * SWING].reshape(*looks.shape[:2], -1, 2, 3)[:, :, :3]
        lop = ((flanks[..., 1, :] - flanks[..., 0, :]) @ np.array([1, 2, 2], np.float32)).mean(-1)
        con = _contrast(looks) + 2
        strength = con * (con / (con + lop)) ** SYM * np.maximum(0.5 + 0.5 * aligned, 0.1) ** 2 * central
        # Only the best slope through each point of the gate, so that one bold line does not take every place.
        by_gate = strength.reshape(len(sides), *self._gates.shape)
        best = by_gate.argmax(axis=1) * self._gates.shape[1] + np.arange(self._gates.shape[1])
        rows = np.arange(len(sides))[:, None]
        kept = best[rows, np.argsort(-by_gate.max(axis=1), axis=1, kind="stable")[:, :KEPT]]
        sites = ids[rows[..., None], np.arange(ids.shape[1]), self._lanes[kept]]
        return looks[rows, kept] @ self._basis, strength[rows, kept].astype(np.float32), sites

    def shared_by(self, having: Indices, lacking: Indices) -> SiteIds:
        """Examples x steps: the stroke in each that is most likely the line that they have in common."""
        looks, strength, sites = self._of(having)
        guesses = looks[:MOST_EXAMPLES].reshape(-1, looks.shape[-1])
        apart = _distances(guesses, looks)
        to_own, to_any = apart.min(axis=2), _distances(guesses, self._reference).min(axis=2)
        usual = np.quantile(to_any, 0.6, axis=1)[:, None] + 1e-3
        rank = (to_any[:, None] < to_own[..., None]).mean(axis=2)
        support = -W_RANK * np.log(rank + 0.1) - W_MARGIN * np.log(to_own / usual + 0.3)
        matched = np.take_along_axis(strength[None], apart.argmin(axis=2)[..., None], axis=2)[..., 0]
        merit = (support + W_SAL * np.log(matched)).mean(axis=1) + 0.5 * np.log(usual[:, 0])
        if len(lacking):
            to_others = _distances(guesses, self._of(lacking[: 4 * MOST_EXAMPLES])[0]).min(axis=2)
            merit -= 2 * (to_others < np.median(to_own, axis=1)[:, None]).mean(axis=1)
        best = merit.argmax()
        chosen = (np.log(apart[best] / usual[best] + 0.3) - W_PICK * np.log(strength)).argmin(axis=1)
        found: SiteIds = sites[np.arange(len(having)), chosen]
        return found


def _contrast(looks: Singles) -> Singles:
    """How far the middle of a stroke is from the colours on both sides of it, at the width where that is most."""
    colors = looks[..., : 3 * SWING].reshape(*looks.shape[:-1], SWING, 3)
    middle = (colors[..., CENTRE, None, :] + colors[..., BLURRED, None, :]) / 2
    beyond = np.maximum(
        np.maximum(colors[..., FIRST_FLANK::2, :] - middle, middle - colors[..., FIRST_FLANK + 1 :: 2, :]), 0
    )
    contrast: Singles = np.sqrt((beyond**2 @ np.array([1, 4, 4], np.float32)).max(axis=-1))
    return contrast


def _distances(guesses: Singles, looks: Singles) -> Singles:
    """Guesses x hexsides x strokes."""
    flat = looks.reshape(-1, looks.shape[-1])
    squares = (guesses**2).sum(axis=1)[:, None] + (flat**2).sum(axis=1) - 2 * guesses @ flat.T
    distances: Singles = np.sqrt(np.maximum(squares, 0)).reshape(len(guesses), *looks.shape[:2])
    return distances
