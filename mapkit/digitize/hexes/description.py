"""Everything about the hexes' looks that does not depend on the examples."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mapkit.digitize.hexes.codebook import codeword_histograms, learn_codebook, nearest
from mapkit.digitize.hexes.light import light_gains
from mapkit.digitize.hexes.marks import Patches, find_marks
from mapkit.digitize.hexes.measures import VIEWS, View, measure, to_lab
from mapkit.digitize.hexes.tiles import POINTS, Singles, cut_tiles, reach, sample_colors
from mapkit.digitize.lattice import Indices, Lattice, Pixels

BATCH = 32  # hexes filtered at once: few enough to stay in the cache
STUDIED = 384  # hexes that the vocabularies are learnt from
SUMMARY_BATCH = 2048
SUMMARY_REACH = 0.85
SAME_COLOR = 10  # in RGB steps
WHOLE = (0.6, 1.0)  # a pixel counts fully up to the first reach, and not at all from the second
MIDDLE = (0.3, 0.8)
TRACE = 0.003  # a share of a hex that is as good as none
POOLED = 3  # codewords counted together, since one ink may be split between a few
STRETCH = 3  # a hex may hold this many times an example's share of a colour, and still be like it
COMPONENTS = 96
SEED = 0


@dataclass(frozen=True, eq=False)
class ColorSummary:
    """A quick look at a few pixels of every hex."""

    ground: Pixels  # hexes x RGB: the commonest colour
    mean: Pixels
    oddity: Singles  # how rare the hex's colours are on this map


@dataclass(frozen=True, eq=False)
class Shares:
    """How much of each hex falls on each codeword of one view."""

    codewords: Singles  # codewords x measures
    whole: Singles  # hexes x codewords
    middle: Singles  # the same, away from the hexsides

    def with_kin(self, shares: Singles) -> Singles:
        """Each codeword counted together with the codewords nearest to it."""
        nearby = np.argsort(((self.codewords[:, None] - self.codewords) ** 2).sum(axis=2), axis=1, kind="stable")[
            :, :POOLED
        ]
        pooled: Singles = shares[:, nearby].sum(axis=2)
        return pooled


@dataclass(frozen=True, eq=False)
class Description:
    views: dict[str, Shares]
    marks: list[Patches]

    @cached_property
    def looks(self) -> Singles:
        """Hexes x components, 1 long on average. Logarithms make a patch of woods count nearly as a whole hex."""
        shares = [view.whole for view in self.views.values()] + [self.views["color"].middle]
        amounts = np.log(np.hstack(shares) + np.float32(TRACE))
        amounts -= amounts.mean(axis=0)
        axes = np.linalg.eigh(amounts.T @ amounts)[1][:, : -COMPONENTS - 1 : -1]
        looks: Singles = amounts @ axes / max(float(np.sqrt((amounts**2).sum(axis=1).mean())), 1)
        return looks

    def novelty(self, examples: Indices) -> Singles:
        """For each hex, the share of it in colours that no example has much of."""
        colors = self.views["color"]
        familiar = STRETCH * colors.with_kin(colors.whole[examples]).max(axis=0)
        novel: Singles = np.maximum(colors.whole - familiar, 0).sum(axis=1)
        return novel


def summarize_colors(pixels: Pixels, lattice: Lattice) -> ColorSummary:
    points = POINTS[::3, ::3][reach(lattice.orientation)[::3, ::3] < SUMMARY_REACH]
    grounds, means, bins = [], [], []
    for hexes in _batches(np.arange(len(lattice)), SUMMARY_BATCH):
        colors = sample_colors(pixels, lattice, hexes, points)
        bins.append((colors >> 5) @ np.array([64, 8, 1], dtype=np.uint16))
        planes = colors.transpose(2, 0, 1).astype(np.float32, order="C")
        means.append(planes.mean(axis=2).T)
        ground = np.median(planes, axis=2)
        for _ in range(3):  # slide from the median to the nearest crowd of colours
            weights = (((planes - ground[..., None]) ** 2).sum(axis=0) + SAME_COLOR**2) ** -2
            ground = (planes * weights).sum(axis=2) / weights.sum(axis=1)
        grounds.append(ground.T)
    found = np.vstack(bins)
    rarity = (1 / np.maximum(np.bincount(found.ravel()), len(points))).astype(np.float32)
    commonest, mean = (np.rint(np.vstack(parts)).astype(np.uint8) for parts in (grounds, means))
    return ColorSummary(commonest, mean, rarity[found].sum(axis=1))


def describe(pixels: Pixels, lattice: Lattice, quick: ColorSummary) -> Description:
    gains = light_gains(quick.ground, lattice)
    marks = []

    def study(hexes: Indices) -> dict[str, View]:
        tiles, seen = cut_tiles(pixels, lattice, hexes, gains)
        lab = to_lab(tiles)
        marks.append(find_marks(lab, seen, lattice.orientation))
        return measure(lab, seen, lattice.orientation)

    order = _study_order(quick.oddity)
    studied = [study(hexes) for hexes in _batches(order[:STUDIED], BATCH)]
    codewords = {
        name: learn_codebook(np.vstack([_rows(views[name]) for views in studied]), count, SEED)
        for name, count in VIEWS.items()
    }
    counted = [_count(views, codewords) for views in studied]
    counted += [_count(study(hexes), codewords) for hexes in _batches(order[STUDIED:], BATCH)]
    back = np.argsort(order)
    views = {
        name: Shares(codewords[name], *np.concatenate([batch[name] for batch in counted], axis=1)[:, back])
        for name in VIEWS
    }
    return Description(views, [np.vstack(size)[back] for size in zip(*marks, strict=True)])


def _batches(hexes: Indices, size: int) -> list[Indices]:
    return [hexes[start : start + size] for start in range(0, len(hexes), size)]


def _study_order(oddity: Singles) -> Indices:
    """Every hex: the oddest first, so that no ink is missed, then the others at random."""
    order = np.argsort(-oddity, kind="stable")
    np.random.default_rng(SEED).shuffle(order[STUDIED // 4 :])
    return order


def _rows(view: View) -> Singles:
    return view.values.reshape(-1, view.values.shape[2])


def _count(views: dict[str, View], codewords: dict[str, Singles]) -> dict[str, Singles]:
    """For each view, (whole, middle) x hexes x codewords."""
    counted = {}
    for name, view in views.items():
        found = nearest(_rows(view), codewords[name]).reshape(view.seen.shape)
        zones = (np.interp(view.reach, fading, (1, 0)) * view.seen for fading in (WHOLE, MIDDLE))
        counted[name] = np.stack([codeword_histograms(found, weights, len(codewords[name])) for weights in zones])
    return counted
