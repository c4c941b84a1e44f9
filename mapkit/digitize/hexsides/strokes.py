"""Where in an example its line lies, before anything is known of the ink.

Every short straight stroke through an example is a guess at the line. The best guess looks like a line, has a close
match in each other example of the class, and has none in most hexsides.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from mapkit.digitize.hexsides.corridors import Corridors
from mapkit.digitize.hexsides.cross_sections import BLURRED, CENTRE, CHANNEL_WEIGHTS, FIRST_FLANK, Singles, colors_of
from mapkit.digitize.hexsides.looks import distances
from mapkit.digitize.hexsides.sites import ASKEW, FULL_SCALE, HEADINGS, SiteIds, Sites
from mapkit.digitize.lattice import Indices, Mask

REFERENCE_SIDES = 160  # stand for the map at large
KEPT = 10  # strokes of each hexside
MAX_GUESSES = 120
MAX_LACKING = 48
NOISE = 2.0  # levels of colour
OFF_CENTRE = 0.65  # the share of its strength that a stroke loses at the very edge of the gate
MAX_MATCH_DISTANCE = 0.4  # a stroke this near an example's, against most hexsides' best, is taken for the same line
CLOSE_MATCH, LOOSE_MATCH = 0.5, 0.75  # likewise for another example's stroke; loose will do if few others are nearer
MATCH_RANK = 0.12
CONSENSUS = 3  # with this many barrier examples alike, one that is like none of them needs a second
ODD_COLOR = 60.0  # levels
MAX_NEAR_DISTANCE = 0.75
MIN_RELIEF = 6.0  # levels of colour; with less than this beside the grid in every example, there is nothing to learn
ORDINARY = 0.55  # a quarter of the map is this much nearer the stroke than any other example is
WEAK = 0.4  # of the usual strength of a class's examples


@dataclass(frozen=True)
class Seeds:
    """The first guess at one class's lines."""

    lines: SiteIds  # examples x steps
    sound: Mask  # for each example; not so when it shows no line, and nothing like the others
    matches: SiteIds  # reference hexsides x steps: lines that are very like an example's
    unlike: Mask  # for each reference hexside: it may be taught as lacking the class
    blank: bool  # no example shows anything
    near_matches: Indices  # reference hexsides that may show the class in another guise, likeliest first


@dataclass(frozen=True)
class _Found:
    """Hexsides x their most line-like strokes."""

    looks: Singles
    inks: Singles  # the colour of the middle, weighted by channel
    strength: Singles
    sites: SiteIds

    def apart(self, guesses: Singles) -> Singles:
        """Guesses x hexsides x strokes."""
        return distances(guesses, self.looks.reshape(-1, guesses.shape[1])).reshape(len(guesses), -1, KEPT)


class Strokes:
    def __init__(self, sites: Sites, corridors: Corridors, basis: Singles) -> None:
        self._sites, self._corridors, self._basis = sites, corridors, basis
        course = corridors.course
        steps = np.arange(-course.length, course.length + 1)
        self._gates, self._slopes = np.meshgrid(np.arange(-course.gate, course.gate + 1), course.slopes)
        lanes = np.round(self._gates.reshape(-1, 1) + self._slopes.reshape(-1, 1) * steps).astype(int)
        self._lanes = np.clip(lanes, -course.breadth, course.breadth) + course.breadth
        averages = np.zeros((len(lanes), len(steps), 2 * course.breadth + 1), np.float32)
        averages[np.arange(len(lanes))[:, None], np.arange(len(steps)), self._lanes] = 1 / len(steps)
        self._averages = averages.reshape(len(lanes), -1)
        self.reference: Indices = np.random.default_rng(0).permutation(corridors.count)[:REFERENCE_SIDES]
        looks = self._looks(self.reference)
        self._ordinary = np.median(looks[: REFERENCE_SIDES // 4], axis=0)  # which is the grid, where there is one
        self._reference = self._strongest(self.reference, looks)

    def seeds(self, having: Indices, lacking: Indices) -> Seeds:
        """The stroke in each example that is most likely the line that they have in common."""
        every = self._looks(having)
        found = self._strongest(having, every)
        lacking = lacking[:MAX_LACKING]
        others = self._strongest(lacking, self._looks(lacking)) if len(lacking) else None
        rows, picked = np.arange(len(having)), self._pick(found, others)
        looks, strength = found.looks[rows, picked], found.strength[rows, picked]
        to_reference = self._reference.apart(looks)
        to_any, to_own = to_reference.min(axis=2), found.apart(looks).min(axis=2)
        far = np.quantile(to_any, 0.8, axis=1)[:, None] + 1e-3
        usual = np.median(to_any, axis=1)[:, None]
        matches = to_own < usual * np.where(_rank(to_own, to_any) < MATCH_RANK, LOOSE_MATCH, CLOSE_MATCH)
        to_next = np.sort(to_own, axis=1)[:, min(1, len(rows) - 1)]
        everywhere = np.quantile(to_any, 0.25, axis=1) < ORDINARY * to_next
        plain = (strength >= WEAK * np.median(strength)) & ~(everywhere & (2 * everywhere.sum() < len(rows)))
        plain[strength.argmax()] = True
        sound = plain | matches[plain].any(axis=0)
        backed = (matches & ~np.eye(len(rows), dtype=bool)).any(axis=0)
        if not self._corridors.course.crosses and (sound & backed).sum() >= CONSENSUS:
            sound &= backed  # every hexside has something along it, so a slip of the hand would always teach something
        nearest = (to_reference / far[..., None])[sound].min(axis=0)
        matched = nearest.min(axis=1) <= MAX_MATCH_DISTANCE
        alike = self._reference.sites[np.arange(len(nearest)), nearest.argmin(axis=1)][matched]
        # A barrier of the same ink may be the class on other ground: it is taught neither way.
        tint = distances(found.inks[rows, picked][sound], self._reference.inks.reshape(-1, 3)).min(axis=0)
        akin = (tint.reshape(nearest.shape) < ODD_COLOR / 2) & (
            self._reference.strength > WEAK / 2 * np.median(strength)
        )
        unlike = ~matched & (self._corridors.course.crosses | ~akin.any(axis=1))
        blank = bool(_relief(every - self._ordinary).max() < MIN_RELIEF)
        near_matches = self._near_matches(to_reference[sound], usual[sound], float(np.median(strength[sound])), others)
        return Seeds(found.sites[rows, picked], sound, alike, unlike, blank, near_matches)

    def _near_matches(self, apart: Singles, usual: Singles, strength: float, others: _Found | None) -> Indices:
        """Reference hexsides with a plain line that is somewhat like the examples' and like no other example's."""
        likeness = (apart / (usual[..., None] + 1e-3)).min(axis=0)
        sides, strokes = np.nonzero((likeness < MAX_NEAR_DISTANCE) & (self._reference.strength > WEAK * strength))
        if others is not None and len(sides):
            new = (
                others.apart(self._reference.looks[sides, strokes]).min(axis=(1, 2))
                > apart.min(axis=0)[sides, strokes] / 2
            )
            sides, strokes = sides[new], strokes[new]
        nearest_first = sides[np.argsort(likeness[sides, strokes], kind="stable")]
        return self.reference[list(dict.fromkeys(nearest_first.tolist()))]

    def _pick(self, found: _Found, others: _Found | None) -> Indices:
        guesses = found.looks.reshape(-1, found.looks.shape[-1])[:MAX_GUESSES]
        apart, strength = found.apart(guesses), np.log(found.strength)
        to_own, to_any = apart.min(axis=2), self._reference.apart(guesses).min(axis=2)
        usual = np.quantile(to_any, 0.6, axis=1) + 1e-3
        unlikeness = np.log(apart / usual[:, None, None] + 0.3)
        matched = strength[np.arange(len(strength)), apart.argmin(axis=2)]
        merit = (matched - np.log(_rank(to_own, to_any) + 0.1) - unlikeness.min(axis=2)).mean(axis=1)
        merit += 0.5 * np.log(usual) + 0.3 * strength.ravel()[:MAX_GUESSES]
        if others is not None:
            to_others = others.apart(guesses).min(axis=2)
            merit -= 2 * (to_others < np.median(to_own, axis=1)[:, None]).mean(axis=1)
        picked: Indices = (unlikeness[merit.argmax()] - 0.5 * strength).argmin(axis=1)
        if len(picked) < 3:
            return picked
        # Where two lines share a hexside, the bolder may have won: an example of an odd colour picks again.
        rows = np.arange(len(picked))
        apart = distances(found.inks[rows, picked], found.inks.reshape(-1, 3)).reshape(len(rows), -1, KEPT)
        apart[rows, rows] = np.inf
        odd = apart.min(axis=0)
        own = odd[rows, picked]
        again = (np.log(odd + ODD_COLOR / 4) - 0.5 * strength).argmin(axis=1)
        return np.where((own > ODD_COLOR) & (odd[rows, again] < own / 2), again, picked)

    def _cells(self, sides: Indices) -> SiteIds:
        return self._corridors.sites.reshape(-1, self._corridors.count)[:, sides].T

    def _looks(self, sides: Indices) -> Singles:
        """Hexsides x strokes x the mean description along the stroke."""
        return np.array([self._averages @ self._sites.describe(cells) for cells in self._cells(sides)])

    def _strongest(self, sides: Indices, looks: Singles) -> _Found:
        course, cells = self._corridors.course, self._cells(sides)
        turns = np.exp(2j * np.pi / HEADINGS * np.arange(HEADINGS)).astype(np.complex64)[
            self._sites.heading.take(cells)
        ]
        runs = np.column_stack([np.ones(self._slopes.size), self._slopes.ravel()]) @ self._corridors.frames[sides]
        aligned = (turns @ self._averages.T * np.exp(-2j * np.arctan2(runs[..., 1], runs[..., 0]))).real
        strength = _ridge(looks) * np.sqrt(_relief(looks - self._ordinary)) * np.maximum(0.5 + 0.5 * aligned, 0.1)
        strength *= 1 - OFF_CENTRE * (self._gates.ravel() / course.gate) ** 2
        if course.crosses:
            strength *= (looks[..., ASKEW] / FULL_SCALE + 0.05) ** 1.5  # a route does not follow the grid
        # Only the best slope through each point of the gate, so that one bold line does not take every place.
        by_gate = strength.reshape(len(sides), *self._gates.shape)
        best = by_gate.argmax(axis=1) * self._gates.shape[1] + np.arange(self._gates.shape[1])
        rows = np.arange(len(sides))[:, None]
        kept = best[rows, np.argsort(-by_gate.max(axis=1), axis=1, kind="stable")[:, :KEPT]]
        steps = np.arange(self._lanes.shape[1]) * (2 * course.breadth + 1)
        return _Found(
            looks[rows, kept] @ self._basis,
            colors_of(looks[rows, kept])[..., CENTRE, :] * CHANNEL_WEIGHTS,
            strength[rows, kept],
            cells[rows[..., None], steps + self._lanes[kept]],
        )


def _rank(to_own: Singles, to_any: Singles) -> Singles:
    """Guesses x examples: the share of reference hexsides that match the guess better than the example does."""
    rank: Singles = (to_any[:, None] < to_own[..., None]).mean(axis=2)
    return rank


def _ridge(looks: Singles) -> Singles:
    """How far the middle of a stroke is from the colours on both sides of it, less so when it is lopsided."""
    colors = colors_of(looks)
    middle = (colors[..., CENTRE, None, :] + colors[..., BLURRED, None, :]) / 2
    lesser, greater = colors[..., FIRST_FLANK::2, :], colors[..., FIRST_FLANK + 1 :: 2, :]
    beyond = np.maximum(np.maximum(lesser - middle, middle - greater), 0)
    contrast = np.sqrt((beyond**2 @ CHANNEL_WEIGHTS**2).max(axis=-1)) + NOISE
    lopsided = ((greater - lesser)[..., :3, :] @ CHANNEL_WEIGHTS).mean(axis=-1)
    ridge: Singles = contrast * (contrast / (contrast + lopsided)) ** 2
    return ridge


def _relief(looks: Singles) -> Singles:
    """How far the inner colours of a cross-section are from the outermost."""
    colors = colors_of(looks)
    inner = colors[..., : FIRST_FLANK + 4, :] - colors[..., -2:, :].mean(axis=-2, keepdims=True)
    relief: Singles = np.sqrt((inner**2 @ CHANNEL_WEIGHTS**2).mean(axis=-1)) + NOISE
    return relief
