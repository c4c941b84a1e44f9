"""What the network is taught: sites on lines, sites beside them, and sites where no line is believed to be."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexsides.corridors import Corridors, Paths
from mapkit.digitize.hexsides.cross_sections import (
    CHANNEL_WEIGHTS,
    FIRST_FLANK,
    GREY,
    SWING,
    Singles,
    colors_of,
    opacity,
    widening,
)
from mapkit.digitize.hexsides.network import TrainingSet
from mapkit.digitize.hexsides.sites import SiteIds, Sites
from mapkit.digitize.hexsides.strokes import Seeds
from mapkit.digitize.hexsides.verdict import Known, Verdict
from mapkit.digitize.lattice import Floats, Indices, Mask

# Sites drawn for each class in a training set, and for all of them together.
ON_LINE, ON_MATCHES, BESIDE_LINE, HARD_NEGATIVES = 700, 400, 400, 700
ANYWHERE = 2000
EXAMPLE_SHARE = 0.3  # of the sites on lines, once there are believed lines to learn from too
ANSWER_WEIGHT = 5.0  # of a hard negative that an example rules out, against one that is only believed to be
COMMON = 0.15  # a class with matches in this share of hexsides cannot be taken to be absent unseen
NO_INK = 0.15
JITTER = 0.6  # lanes; a barrier is also learnt a little off its middle
PLAIN_PATH, ASKEW_SITE = 3, 0.4  # the power of a path's alignment in its share, and what any site of it gets
LINE_REACH, FLANK_REACH = 2.0, 4.5  # lanes from a path: on the same line, and clear of it

# How far the network may overrule each kind of label.
BELIEVED_LINE, BELIEVED_BARE, BESIDE, AUGMENTED, UNCHECKED = 0.3, 0.85, 0.5, 1.0, 1.0
SHOWN_LINE = 0.7  # an example is a fact about its hexside, where a bridge or a town may hide the line

# A few examples do not show every width, ground and light, so sites on lines are also synthesized in others.
WIDTHS = (0.7, 1.3, 1.7)
TRANSPLANTED = 0.5
VERGE = 0.3  # of those, the share that are put on another line's verge
EVENED = 0.5
SHOW_THROUGH = 0.3
MIN_CONTRAST = 0.4  # a transplanted line keeps this much of its contrast, or stays where it was
GROUND_BINS = (32, 12, 12)  # levels of luma and chroma
LIGHT_SPREAD = 0.1


class TrainingSampler:
    """Draws training sets at random. The last part of each is `ANYWHERE` sites, which also serve as grounds."""

    def __init__(self, sites: Sites, corridors: Corridors, known: Known, rng: np.random.Generator) -> None:
        self._sites, self._corridors, self._known, self._rng = sites, corridors, known, rng
        self._parts: list[tuple[SiteIds, Singles, Singles, Singles]] = []

    def from_examples(self, seeds: list[Seeds], reference: Indices) -> TrainingSet:
        """Hexsides at large stand in for those with nothing."""
        known, rng = self._known, self._rng
        for index, seed in enumerate(seeds):
            picks, sites = self._along(seed.lines, seed.sound.astype(float))
            self._add_line(index, sites, ~known.has[:, known.having(index)[picks]], 0)
            if len(seed.matches):
                matches = rng.choice(seed.matches.ravel(), min(ON_MATCHES, 3 * seed.matches.size))
                self._add(matches, np.zeros((len(seeds), len(matches))), AUGMENTED, index)
        sides = rng.choice(np.flatnonzero(known.given), HARD_NEGATIVES)
        self._add(self._within(sides), ~known.has[:, sides], 0)
        unlike = np.array([seed.unlike for seed in seeds])
        rare = np.clip(1 - np.array([[len(seed.matches)] for seed in seeds]) / (COMMON * len(reference)), 0, 1)
        picks, unseen = rng.integers(len(reference), size=ANYWHERE), rng.random(ANYWHERE) < 0.5
        sides = np.where(unseen, rng.integers(self._corridors.count, size=ANYWHERE), reference[picks])
        # Without colour a barrier differs little from the grid, which the network must not be free to take for one.
        guess = 0 if self._sites.monochrome and not self._corridors.course.crosses else UNCHECKED
        self._add(self._within(sides), np.where(unseen, rare, unlike[:, picks] * (2 - rare)), guess)
        return self._training_set()

    def from_verdicts(self, verdicts: list[Verdict], sure: Mask, bare: Mask, ink: Singles) -> TrainingSet:
        """`sure` and `bare` are classes x hexsides. Hard negatives are the best paths where there is no line."""
        known, lacks = self._known, self._known.lacks
        absent = np.array([verdict.odds < 0 for verdict in verdicts])
        for index, verdict in enumerate(verdicts):
            believed, shown = (which / max(which.sum(), 1) for which in (sure[index], verdict.sound))
            sides, sites = self._along(verdict.paths.sites.T, (1 - EXAMPLE_SHARE) * believed + EXAMPLE_SHARE * shown)
            self._add_line(index, sites, absent[:, sides], np.where(known.given[sides], SHOWN_LINE, BELIEVED_LINE))
            tempting = bare[index] * (verdict.score + 0.02) + ANSWER_WEIGHT * verdict.score * lacks[index]
            sides = self._draw(tempting + 1e-9, HARD_NEGATIVES)
            self._add(
                self._on(verdict.paths, sides),
                (bare | lacks)[:, sides],
                np.where(known.given[sides], 0.0, BELIEVED_BARE),
            )
        sides = self._rng.integers(self._corridors.count, size=ANYWHERE)
        sites = self._within(sides)
        self._add(sites, bare[:, sides] | (ink[:, sites] < NO_INK), BELIEVED_BARE)
        return self._training_set()

    def _draw(self, shares: Floats, count: int) -> Indices:
        return self._rng.choice(len(shares), count, p=shares / shares.sum())

    def _along(self, lines: SiteIds, shares: Floats) -> tuple[Indices, SiteIds]:
        """Sites on some paths, and whose they are. Where the ink runs another way, a town or a name hides the line."""
        rows = np.flatnonzero(shares)
        aligned = self._sites.alignment(lines[rows])
        plain = aligned.mean(axis=1, keepdims=True) ** PLAIN_PATH * (aligned**2 + ASKEW_SITE)
        picks, steps = np.divmod(self._draw((shares[rows, None] * plain).ravel() + 1e-12, ON_LINE), lines.shape[1])
        return rows[picks], lines[rows[picks], steps]

    def _on(self, paths: Paths, sides: Indices) -> SiteIds:
        return paths.sites[self._rng.integers(len(paths.sites), size=len(sides)), sides]

    def _within(self, sides: Indices) -> SiteIds:
        cells = self._corridors.sites.reshape(-1, self._corridors.count)
        return cells[self._rng.integers(len(cells), size=len(sides)), sides]

    def _add(self, sites: SiteIds, absent: Floats | Mask, guess: float | Floats, line: int | None = None) -> None:
        """`absent` is classes x sites: how much each site counts as a negative example."""
        targets = np.zeros(absent.T.shape, np.float32)
        if line is not None:
            targets[:, line] = 1
        weights = (np.maximum(absent.T, targets) * (sites > 0)[:, None]).astype(np.float32)
        self._parts.append((sites, targets, weights, np.full(len(sites), guess, np.float32)))

    def _add_line(self, index: int, sites: SiteIds, absent: Mask, guess: float | Floats) -> None:
        crosses = self._corridors.course.crosses
        shifted = self._sites.beside(sites, self._rng.normal(0, 0 if crosses else JITTER, len(sites)))
        self._add(shifted, absent, np.where(shifted == sites, guess, AUGMENTED), index)
        # The edge of a line is no other class's line. For a route it is not the line either: its middle is wanted.
        aside = self._rng.uniform(1, FLANK_REACH, BESIDE_LINE) * self._rng.choice([-1, 1], BESIDE_LINE)
        beside = absent[:, :BESIDE_LINE].copy()
        beside[index] = (np.abs(aside) > LINE_REACH) & crosses
        self._add(self._sites.beside(sites[:BESIDE_LINE], aside), beside, BESIDE)

    def _training_set(self) -> TrainingSet:
        sites, targets, weights, guess = (np.concatenate(column) for column in zip(*self._parts, strict=True))
        self._parts = []
        rng, described = self._rng, self._sites.describe(sites)
        colors, on_lines = colors_of(described), np.flatnonzero(targets.any(axis=1))
        width = rng.integers(2 * len(WIDTHS), size=len(on_lines))
        for index, factor in enumerate(WIDTHS):
            colors[on_lines[width == index]] = widening(factor) @ colors[on_lines[width == index]]
        moved = on_lines[rng.random(len(on_lines)) < TRANSPLANTED]
        grounds = self._grounds(colors[-ANYWHERE:], len(moved))
        verges = np.flatnonzero(rng.random(len(moved)) < VERGE * (targets.shape[1] > 1))
        # Each class is also shown on the others' verges, so that a tint round one example does not pass for its class.
        beside = colors[rng.choice(on_lines, len(verges))]
        grounds[verges] = beside
        grounds[verges, :-6] = (beside[:, -6:-5] + beside[:, -5:-4]) / 2
        colors[moved] = _transplanted(colors[moved], grounds, rng)
        guess[moved] = AUGMENTED
        light, grey = np.exp(LIGHT_SPREAD * rng.standard_normal((len(sites), 1), np.float32)), np.tile(GREY, SWING)
        described[:, : 3 * SWING] = (described[:, : 3 * SWING] - grey) * light + grey
        return TrainingSet(described, targets, weights, guess)

    def _grounds(self, colors: Singles, count: int) -> Singles:
        """Some of these cross-sections, a rare colour nearly as often as a common one."""
        bins = (colors[:, -6:-2].mean(axis=1) // GROUND_BINS).astype(int) @ np.array([32 * 32, 32, 1])
        rarity = (np.bincount(bins)[bins] + 2.0) ** -0.8
        return colors[self._draw(rarity + 0.5 * rarity.mean(), count)]


def _transplanted(lines: Singles, grounds: Singles, rng: np.random.Generator) -> Singles:
    """Cross-sections of lines as they would look over other ground."""
    # An example between two terrains is lopsided, which the same line on one terrain would not be.
    lesser, greater = lines[:, FIRST_FLANK::2], lines[:, FIRST_FLANK + 1 :: 2]
    evened = (greater - lesser) * (rng.random((len(lines), 1, 1)) < EVENED) / 2
    lesser += evened
    greater -= evened
    cover, own = opacity(lines)
    cover *= 1 - SHOW_THROUGH * rng.random((len(lines), 1, 1), np.float32)
    ink = (lines * cover**2).sum(axis=1) / ((cover**2).sum(axis=1) + 1e-3)
    before, after = (np.abs(ink - ground) @ CHANNEL_WEIGHTS for ground in (own[:, 0], grounds[:, -4:].mean(axis=1)))
    moved: Singles = lines + (after > MIN_CONTRAST * before)[:, None, None] * (1 - cover) * (grounds - own)
    return moved
