"""Everything about the hexes' looks that does not depend on the examples.

Each hex is a bag of visual words: its pixels are counted by codeword, in each view of `measures`. They are counted
several times, in *zones* that the network of `embedding` marks out, so that the black of a symbol is kept apart from
the black of a name, and the blue of a river from the blue of a lake.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from mapkit.digitize.hexes.codebook import codeword_histograms, learn_codebook, nearest
from mapkit.digitize.hexes.embedding import HEADS, embed, standardiser
from mapkit.digitize.hexes.light import light_gains
from mapkit.digitize.hexes.marks import Patches, find_marks
from mapkit.digitize.hexes.measures import measure, to_lab
from mapkit.digitize.hexes.tiles import POINTS, SIZE, Singles, cut_tiles, reach, sample_colors
from mapkit.digitize.lattice import Indices, Lattice, Pixels
from mapkit.digitize.patches import batches

BATCH = 16  # hexes filtered at once: few enough to stay in the cache
STUDIED = 192  # hexes that the codebooks are learnt from
WHOLE = (0.6, 1.0)  # a pixel counts fully up to the first reach, and not at all from the second
MIDDLE = (0.3, 0.8)
TRACE = 0.003  # a share of a hex that is as good as none
COMPONENTS = 96
NETWORK_WEIGHT = 0.5  # against 1 for the codewords


class Artwork:
    """The hexes of a scan, in even light."""

    def __init__(self, pixels: Pixels, lattice: Lattice) -> None:
        self._pixels, self.lattice = pixels, lattice
        points = POINTS[::4, ::4][reach(lattice.orientation)[::4, ::4] < MIDDLE[1]]
        parts = [sample_colors(pixels, lattice, hexes, points) for hexes in batches(len(lattice))]
        self.glimpse: Pixels = np.concatenate(parts)  # hexes x a few points x RGB, as scanned
        self.gains = light_gains(np.median(self.glimpse, axis=1), lattice)

    def tiles(self, order: Indices) -> Iterator[Pixels]:
        """The tiles of these hexes, a few at a time."""
        for batch in batches(len(order), BATCH):
            tiles = cut_tiles(self._pixels, self.lattice, order[batch])
            for tile, gain in zip(tiles, self.gains[order[batch]], strict=True):
                cv2.transform(tile, np.diag(gain), tile)
            yield tiles

    def studied(self) -> Indices:
        """Some hexes to stand for all: those with the rarest colours, so that no ink is missed, and random ones."""
        bins = (self.glimpse >> 5) @ np.array([64, 8, 1], dtype=np.uint16)
        rarity = 1 / np.maximum(np.bincount(bins.ravel()), bins.shape[1]).astype(np.float32)
        order = np.argsort(-rarity[bins].sum(axis=1), kind="stable")
        np.random.default_rng(0).shuffle(order[STUDIED // 4 :])
        return order[:STUDIED]


@dataclass(frozen=True, eq=False)
class Description:
    codewords: dict[str, Singles]  # by view: codewords x measures
    shares: dict[tuple[str, str], Singles]  # by view and zone: hexes x codewords, as shares of a hex
    heads: dict[str, Singles]  # hexes x measures
    marks: list[Patches]  # for each size

    @cached_property
    def views(self) -> dict[str, Singles]:
        """Hexes x components for each view. Logarithms make a patch of woods count nearly as a whole hex."""
        return {
            view: _principal(np.log(np.hstack([self.shares[view, "art"], self.shares[view, "middle"]]) + TRACE), 40)
            for view in self.codewords
        }

    @cached_property
    def looks(self) -> Singles:
        """Hexes x COMPONENTS, about 1 long: all the views and heads together."""
        words, heads = (_scaled(np.hstack(list(part.values()))) for part in (self.views, self.heads))
        return _principal(np.hstack([words, NETWORK_WEIGHT * heads]), COMPONENTS)

    def pooled(self, view: str, shares: Singles, count: int) -> Singles:
        """`shares` (any x codewords) of `count` near codewords together, since one ink may be split between a few."""
        words = self.codewords[view]
        nearby = np.argsort(((words[:, None] - words) ** 2).sum(axis=2), axis=1, kind="stable")[:, :count]
        together: Singles = shares @ np.eye(len(words), dtype=np.float32)[nearby].sum(axis=1).T
        return together


def describe(artwork: Artwork) -> Description:
    orientation = artwork.lattice.orientation
    # Every second pixel is enough.
    counted = np.flatnonzero((reach(orientation) < 1) & (np.indices((SIZE, SIZE)).sum(axis=0) % 2 == 0))
    whole, middle = (np.interp(reach(orientation).take(counted), fading, (1, 0)) for fading in (WHOLE, MIDDLE))
    whole, middle = whole / whole.sum(), middle / middle.sum()

    def views(lab: Singles) -> dict[str, Singles]:
        return {
            name: np.stack([plane.reshape(-1, SIZE**2).take(counted, axis=1).ravel() for plane in planes]).T
            for name, planes in measure(lab).items()
        }

    studied = [views(to_lab(tiles)) for tiles in artwork.tiles(artwork.studied())]
    codewords = {name: learn_codebook(np.vstack([batch[name] for batch in studied])) for name in studied[0]}
    standard = standardiser(np.multiply(artwork.glimpse[:, ::5], artwork.gains[:, None]).reshape(-1, 3))
    heads, marks, shares = [], [], dict[tuple[str, str], list[Singles]]()
    for tiles in artwork.tiles(np.arange(len(artwork.lattice))):
        embedded, inks = embed(tiles, standard, orientation)
        lab = to_lab(tiles)
        heads.append(embedded)
        marks.append(find_marks(lab, orientation))
        symbol, line, hexside, text = (
            inks[name].take(counted, axis=1) for name in ("symbol", "line", "hexside", "text")
        )
        art = whole * (1 - hexside) * (1 - text)
        zones = {"art": art, "middle": middle, "symbol": whole * symbol, "line": whole * line}
        for name, points in views(lab).items():
            found = nearest(points, codewords[name]).reshape(len(tiles), -1)
            for zone, weights in zones.items():
                shares.setdefault((name, zone), []).append(codeword_histograms(found, weights))
    by_head = dict(zip(HEADS, np.concatenate(heads).swapaxes(0, 1).copy(), strict=True))
    by_zone = {key: np.vstack(shares.pop(key)) for key in list(shares)}
    return Description(codewords, by_zone, by_head, [np.vstack(size) for size in zip(*marks, strict=True)])


def _scaled(values: Singles) -> Singles:
    """Centred, and 1 long on average, unless the hexes are all nearly the same."""
    centred = values - values.mean(axis=0)
    scaled: Singles = centred / np.float32(max(np.sqrt(np.square(centred).sum(axis=1).mean()), 0.1))
    return scaled


def _principal(values: Singles, count: int) -> Singles:
    """The first principal components."""
    scaled = _scaled(values)
    components: Singles = scaled @ np.linalg.eigh(scaled.T @ scaled)[1][:, : -count - 1 : -1]
    return components
