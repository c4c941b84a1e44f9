"""Everything about the hexes' looks that does not depend on the examples.

Each hex is a bag of visual words: its pixels are counted by codeword, in each view of `measures`. They are counted
several times, in *zones* that the network marks out, so that the black of a symbol is kept apart from
the black of a name, and the blue of a river from the blue of a lake.
"""

from __future__ import annotations

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.hexes.artwork import Artwork, Block, fading, hex_points
from mapkit.digitize.hexes.codebook import codeword_histograms, learn_codebook, nearest
from mapkit.digitize.hexes.instances import Instances, find_instances
from mapkit.digitize.hexes.marks import Patches, find_marks
from mapkit.digitize.hexes.measures import measure, opponent_colors
from mapkit.digitize.hexes.network import Sight, look_at, standardiser
from mapkit.digitize.lattice import Indices, Singles
from mapkit.digitize.learning.activations import unit
from mapkit.geometry.hexes import Orientation

STEP = 1.5  # pixels between those that are counted
STUDIED = 160  # hexes that the codebooks are learnt from
LARGE = 4000  # hexes; a larger map is described one block at a time, to save memory
WHOLE = (0.6, 1.0)  # a pixel counts fully up to the first reach, and not at all from the second
MIDDLE = (0.3, 0.8)
TRACE = 0.003  # a share of a hex that is as good as none
DRAWN_ZONES = ("symbol", "line")  # in which a third of that already counts
PLAINLY = {"pattern": 0.12, "symbol": 0.02, "route": 0.04, "line": 0.04}  # the share of a hex that plainly is one
SAME_COLOR = 6.0  # codewords about this close count as nearly one
COMPONENTS = 96
NETWORK_WEIGHT = 0.65  # against 1 for the codewords
DETAIL_WEIGHT = 0.7  # against 1 for the looks


@dataclass(frozen=True, eq=False)
class Description:
    codewords: dict[str, Singles]  # by view: codewords x measures
    shares: dict[tuple[str, str], Singles]  # by view and zone: hexes x codewords, as shares of a hex
    instances: dict[str, Instances]  # by sort
    marks: list[Patches]  # for each size

    @cached_property
    def heads(self) -> dict[str, Singles]:
        """Hexes x measures for each sort: about 1 long for a hex with one such thing, and near 0 for one with none."""
        amounts = {"area": np.sqrt(self.instances["area"].amounts)}
        for sort in ("pattern", "symbol", "route"):
            amounts[sort] = 1 - np.exp(-self.instances[sort].amounts / PLAINLY[sort])
        return {sort: (each[:, None] @ self.instances[sort].vectors)[:, 0] for sort, each in amounts.items()}

    @cached_property
    def views(self) -> dict[str, Singles]:
        """Hexes x components for each view."""
        return {
            view: _principal(np.hstack([self.amounts(zone, self.shares[view, zone]) for zone in ("art", "middle")]), 40)
            for view in self.codewords
        }

    @cached_property
    def looks(self) -> Singles:
        """Hexes x COMPONENTS, about 1 long: all the views and heads together."""
        words, heads = (_scaled(np.hstack(list(part.values()))) for part in (self.views, self.heads))
        return _principal(np.hstack([words, NETWORK_WEIGHT * heads]), COMPONENTS)

    @cached_property
    def kinds(self) -> Singles:
        """Hexes x the map's kinds of symbol and line: how surely the hex has one of each."""
        return np.hstack([self.instances[sort].likeness(PLAINLY[sort]) for sort in ("symbol", "route", "line")])

    @cached_property
    def details(self) -> Singles:
        """Hexes x measures: the main looks, and the symbols and lines, to which those pay little heed."""
        inks = [np.hstack([self.shares[view, zone] for view in self.codewords]) for zone in DRAWN_ZONES]
        drawn = [self.kinds, *map(self.amounts, DRAWN_ZONES, inks)]
        return np.hstack([self.looks[:, :64], *(DETAIL_WEIGHT * _principal(part, 24) for part in drawn)])

    @cached_property
    def ground_colors(self) -> Singles:
        """Hexes x measures, 1 long: the shares of each colour. Near colours count as nearly one."""
        words = self.codewords["color"]
        strengths, axes = np.linalg.eigh(np.exp(-((words[:, None] - words) ** 2).sum(axis=2) / (2 * SAME_COLOR**2)))
        return unit(self.shares["color", "art"] @ (axes * np.sqrt(np.maximum(strengths, 0))))

    @staticmethod
    def amounts(zone: str, shares: Singles) -> Singles:
        """Logarithms make a patch of woods count nearly as a whole hex."""
        return np.asarray(np.log(shares + (TRACE / 3 if zone in DRAWN_ZONES else TRACE)), np.float32)

    def pooled(self, view: str, shares: Singles, count: int) -> Singles:
        """`shares` (any x codewords) of `count` near codewords together, since one ink may be split between a few."""
        words = self.codewords[view]
        nearby = np.argsort(((words[:, None] - words) ** 2).sum(axis=2), axis=1, kind="stable")[:, :count]
        together: Singles = shares @ np.eye(len(words), dtype=np.float32)[nearby].sum(axis=1).T
        return together


def describe(artwork: Artwork) -> Description:
    orientation, studied = artwork.lattice.orientation, artwork.sample(STUDIED)
    views = measure(opponent_colors(studied.pixels), studied.cells(hex_points(orientation, STEP)[0]).ravel())
    codewords = {view: learn_codebook(measures.T) for view, measures in views.items()}
    standard = standardiser(np.multiply(artwork.glimpse[:, ::5], artwork.gains[:, None]).reshape(-1, 3))
    marks: dict[int, Patches] = {}
    amounts: dict[str, Singles] = {}
    vectors: dict[str, Singles] = {}
    shares: dict[tuple[str, str], Singles] = {}

    def store(hexes: Indices, tables: dict[Any, NDArray[Any]], rows: Mapping[Any, NDArray[Any]]) -> None:
        # Straight into whole tables: joining the blocks' parts afterwards would take twice the memory.
        # With `setdefault`, two threads that both find a table missing still share one.
        for key, part in rows.items():
            tables.setdefault(key, np.empty((len(artwork.lattice), *part.shape[1:]), part.dtype))[hexes] = part

    def describe_block(hexes: Indices) -> None:
        block = artwork.block(hexes)
        sight, colors = look_at(block.pixels, block.outlines, standard), opponent_colors(block.pixels)
        found = find_instances(block, sight, orientation)
        store(hexes, amounts, {sort: each.amounts for sort, each in found.items()})
        store(hexes, vectors, {sort: each.vectors for sort, each in found.items()})
        store(hexes, marks, dict(enumerate(find_marks(block, colors, sight, orientation))))
        store(hexes, shares, _count_codewords(block, colors, sight, codewords, orientation))

    with ThreadPoolExecutor(1 if len(artwork.lattice) > LARGE else 2) as pool:
        list(pool.map(describe_block, artwork.parts()))
    instances = {sort: Instances(amounts[sort], vectors[sort]) for sort in amounts}
    return Description(codewords, shares, instances, list(marks.values()))


def _count_codewords(
    block: Block, colors: Singles, sight: Sight, codewords: dict[str, Singles], orientation: Orientation
) -> dict[tuple[str, str], Singles]:
    points, reach = hex_points(orientation, STEP)
    at, (whole, middle) = block.cells(points), (fading(reach, *between) for between in (WHOLE, MIDDLE))
    inks = (sight.inks[name] for name in ("symbol", "route", "barrier", "text"))
    symbol, route, barrier, text = (cv2.resize(ink, colors.shape[1::-1]).take(at) for ink in inks)
    zones = {
        "art": whole * (1 - barrier) * (1 - text),
        "middle": middle * (1 - route),
        "symbol": whole * symbol,
        "line": whole * route,
    }
    shares: dict[tuple[str, str], Singles] = {}
    for view, measures in measure(colors, at.ravel()).items():
        found = nearest(measures.T, codewords[view]).reshape(at.shape)
        shares |= {(view, zone): codeword_histograms(found, weights) for zone, weights in zones.items()}
    return shares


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
