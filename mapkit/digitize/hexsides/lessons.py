"""What the network is taught: sites on lines, sites beside them, and sites where no line is believed to be."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexsides.corridors import Corridors, Paths
from mapkit.digitize.hexsides.network import Lesson
from mapkit.digitize.hexsides.sites import CHANNEL_WEIGHTS, SWING, Singles, SiteIds, Sites, colors_of, opacity, widening
from mapkit.digitize.hexsides.verdict import Known, Verdict
from mapkit.digitize.lattice import Floats, Indices

# Sites drawn for each lesson; the first three are for each class.
ON_LINE, BESIDE_LINE, DECOYS, ANYWHERE = 700, 400, 700, 2000
EXAMPLE_SHARE = 0.3  # of the sites on lines, once there are believed lines to learn from too
LINE_REACH, FLANK_REACH = 2.0, 4.5  # sites from a path: on the same line, and clear of it
TRANSPLANTED = 0.5  # the share of sites on lines that are shown over some other ground
SHOW_THROUGH = 0.3
LEAST_CONTRAST = 0.4  # a transplanted line keeps this much of its contrast, or stays where it was
LIGHT_SPREAD = 0.1
GREY = np.array([0, 128, 128], np.float32)
G0 = 1.0
GN = 0.85
GP = 0.3
GF = 0.5
GE = 0.0
HARD = 1
WIDTHS = (0.7, 1.3, 1.7)
LOW = 0.15
RARE = 0.8
STRNEG = 0


class Tutor:
    """Draws lessons at random. A site's label is a `guess` so far as the network may overrule it."""

    def __init__(self, sites: Sites, corridors: Corridors, known: Known, rng: np.random.Generator) -> None:
        self._sites, self._corridors, self._known, self._rng = sites, corridors, known, rng
        self._classes, self._sides = known.has.shape
        self._parts: list[tuple[SiteIds, Singles, Singles, Singles]] = []

    def from_examples(self, lines: list[SiteIds]) -> Lesson:
        """`lines` has examples x steps for each class. Hexsides at large stand in for those with nothing."""
        known, rng = self._known, self._rng
        for index, line in enumerate(lines):
            picks = rng.integers(len(line), size=ON_LINE)
            sites = line[picks, rng.integers(line.shape[1], size=ON_LINE)]
            self._add_line(index, sites, ~known.has[:, known.having(index)[picks]], GE)
        sides = rng.choice(np.flatnonzero(known.given), DECOYS)
        self._add(self._within(sides), ~known.has[:, sides], 0)
        self._add(self._within(rng.integers(self._sides, size=ANYWHERE)), np.ones((self._classes, ANYWHERE)), G0)
        return self._lesson()

    def from_verdict(self, verdict: Verdict, paths: list[Paths], ink: Singles) -> Lesson:
        known, rng = self._known, self._rng
        for index, path in enumerate(paths):
            sure = verdict.teaches[index]
            shares = (1 - EXAMPLE_SHARE) * sure / max(sure.sum(), 1)
            shares[known.has[index]] += EXAMPLE_SHARE / known.has[index].sum()
            sides = self._draw(shares, ON_LINE)
            self._add_line(
                index, self._on(path, sides), verdict.odds[:, sides] < 0, np.where(known.given[sides], GE, GP)
            )
            score = verdict.score[index]
            sides = self._draw(
                verdict.clear[index] * (HARD * score + 0.02) + 5 * score * known.lacks[index] + 1e-9, DECOYS
            )
            counted = verdict.clear[:, sides] | known.lacks[:, sides]
            self._add(self._on(path, sides), counted, np.where(known.given[sides], 0, GN))
        sides = rng.integers(self._sides, size=ANYWHERE)
        sites = self._within(sides)
        self._add(sites, verdict.clear[:, sides] | (ink[:, sites] < LOW), GN)
        return self._lesson()

    def _draw(self, shares: Floats, count: int) -> Indices:
        return self._rng.choice(self._sides, count, p=shares / shares.sum())

    def _on(self, paths: Paths, sides: Indices) -> SiteIds:
        return paths.sites[self._rng.integers(len(paths.sites), size=len(sides)), sides]

    def _within(self, sides: Indices) -> SiteIds:
        cells = self._corridors.sites.reshape(-1, self._sides)
        return cells[self._rng.integers(len(cells), size=len(sides)), sides]

    def _add(self, sites: SiteIds, counted, guess, line: int | None = None) -> None:
        """`counted` is classes x sites: which classes these sites are a lesson in."""
        targets = np.zeros((len(sites), self._classes), np.float32)
        if line is not None:
            targets[:, line] = 1
        weights = (np.maximum(counted.T, targets) * (sites > 0)[:, None]).astype(np.float32)
        self._parts.append((sites, targets, weights, np.full(len(sites), guess, np.float32)))

    def _add_line(self, index: int, sites: SiteIds, absent, guess) -> None:
        self._add(sites, absent, guess, index)
        # The edge of a line is no other class's line. For a route it is not the line either: its middle is wanted.
        aside = self._rng.uniform(1, FLANK_REACH, BESIDE_LINE) * self._rng.choice([-1, 1], BESIDE_LINE)
        counted = absent[:, :BESIDE_LINE].copy()
        counted[index] = (np.abs(aside) > LINE_REACH) & self._corridors.course.crosses
        self._add(self._sites.beside(sites[:BESIDE_LINE], aside), counted, GF)

    def _lesson(self) -> Lesson:
        sites, targets, weights, guess = (np.concatenate(column) for column in zip(*self._parts, strict=True))
        self._parts = []
        rng, described = self._rng, self._sites.describe(sites)
        colors = colors_of(described)
        on = np.flatnonzero(targets.any(axis=1))
        kind = rng.integers(2 * len(WIDTHS), size=len(on))
        for k, f in enumerate(WIDTHS):
            colors[on[kind == k]] = widening(f) @ colors[on[kind == k]]
        moved = np.flatnonzero(targets.any(axis=1) & (rng.random(len(sites)) < TRANSPLANTED))
        key = (colors[-ANYWHERE:, 8:12].mean(1) // np.array([32, 12, 12])).astype(int) @ np.array([1024, 32, 1])
        _, inv, cnt = np.unique(key, return_inverse=True, return_counts=True)
        w = (cnt[inv] + 2.0) ** -RARE
        grounds = colors[-ANYWHERE:][rng.choice(ANYWHERE, len(moved), p=w / w.sum())]
        colors[moved] = _transplanted(colors[moved], grounds, rng)
        light = np.exp(LIGHT_SPREAD * rng.standard_normal((len(sites), 1), np.float32))
        described[:, : 3 * SWING] = (described[:, : 3 * SWING] - np.tile(GREY, SWING)) * light + np.tile(GREY, SWING)
        return Lesson(described, targets, weights, guess)


def _transplanted(lines: Singles, grounds: Singles, rng: np.random.Generator) -> Singles:
    """Cross-sections of lines as they would look over other ground: an example seldom shows every terrain."""
    cover, own = opacity(lines)
    cover *= 1 - SHOW_THROUGH * rng.random((len(lines), 1, 1), np.float32)
    ink = (lines * cover**2).sum(axis=1) / ((cover**2).sum(axis=1) + 1e-3)
    before, after = (np.abs(ink - ground) @ CHANNEL_WEIGHTS for ground in (own[:, 0], grounds[:, -4:].mean(axis=1)))
    moved: Singles = lines + (after > LEAST_CONTRAST * before)[:, None, None] * (1 - cover) * (grounds - own)
    return moved
