"""Which class each entry of the printed key names. Samples are seldom to scale, so only colours are compared."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from mapkit.digitize.first_look.clustering import small_clusters
from mapkit.digitize.first_look.found import Found
from mapkit.digitize.hexes.artwork import hex_points, sample_colors
from mapkit.digitize.lattice import Floats, Lattice, Pixels, Singles
from mapkit.digitize.words.key import KeyEntry

# Each cost is 1 at its limit. Distances are in CIELAB.
_MAX_FILL_APART = 20.0
_MAX_INK_APART = 25.0
_MIN_SYMBOL_LIKENESS = 0.4
_OTHER_LAYER = 0.15  # what it costs that the sample seems to be of another layer than the class
_SAME_MEANING = 0.3  # taken off where the caption means the class's likely name, which is then a match at worst
_MIN_INK_CONTRAST = 20.0
_MAX_PIXELS = 1500
_PALETTE = 24


def match_key(
    entries: Sequence[KeyEntry], classes: Sequence[Found], pixels: Pixels, lattice: Lattice
) -> dict[int, int]:
    """For some of the classes, the index of its entry. The best fits are settled first, and no entry serves twice."""
    points, _ = hex_points(lattice.orientation, 2, 0.8)
    whole = _lab(sample_colors(pixels, lattice, np.arange(0, len(lattice), 1 + len(lattice) // 200), points))
    seen = [None if one.is_line else _lab(sample_colors(pixels, lattice, one.examples, points)) for one in classes]
    pairs = []
    for number, entry in enumerate(entries):
        sample = _lab(entry.sample[entry.mask])
        for index, (found, colors) in enumerate(zip(classes, seen, strict=True)):
            if found.is_line != (entry.layer in ("barriers", "routes")):
                continue
            if (entry.layer, found.layer) == ("routes", "barriers") and entry.meaning:
                continue  # a river may run through hexes, but no road lies along their sides
            if colors is None:
                cost = _ink_cost(sample, _lab(found.color.astype(np.uint8))[0])
            elif entry.layer == found.layer == "terrain" and found.likely != "town":
                cost = _fill_cost(sample, colors)
            else:
                cost = _symbol_cost(sample, colors, whole)
            if entry.meaning == found.likely:
                cost = min(cost, 1) - _SAME_MEANING
            pairs.append((cost + _OTHER_LAYER * (entry.layer != found.layer), index, number))
    matched: dict[int, int] = {}
    for cost, index, number in sorted(pairs):
        if cost < 1 and index not in matched and number not in matched.values():
            matched[index] = number
    return matched


def _lab(colors: Pixels) -> Singles:
    """Any x RGB, to at most `_MAX_PIXELS` x CIELAB."""
    flat = colors.reshape(-1, 1, 3)
    some = np.random.default_rng(0).permutation(flat)[:_MAX_PIXELS]
    return np.asarray(cv2.cvtColor(some.astype(np.float32) / 255, cv2.COLOR_RGB2Lab), np.float32)[:, 0]


def _fill_cost(sample: Singles, colors: Singles) -> float:
    """The earth mover's distance in each channel, without the tails, where roads and lettering are."""
    quantiles = np.linspace(0.15, 0.85, 8)
    apart = np.quantile(sample, quantiles, axis=0) - np.quantile(colors, quantiles, axis=0)
    return float(np.linalg.norm(apart, axis=1).mean()) / _MAX_FILL_APART


def _symbol_cost(sample: Singles, colors: Singles, whole: Singles) -> float:
    """The cosine between the colours that each has more of than the `whole` map."""
    parts = [sample, colors, whole]
    words = np.split(small_clusters(np.vstack(parts), _PALETTE), np.cumsum([len(sample), len(colors)]))
    in_sample, in_class, usual = (np.bincount(part, minlength=_PALETTE) / len(part) for part in words)
    one, other = (np.sqrt(np.maximum(shares - 2 * usual, 0)) for shares in (in_sample, in_class))
    likeness = one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-6)
    return float(1 - likeness) / (1 - _MIN_SYMBOL_LIKENESS)


def _ink_cost(sample: Singles, ink: Floats) -> float:
    """How far `ink` is from the nearer part of the sample's line, which may have a border in another colour."""
    ground = np.median(sample, axis=0)
    drawn = sample[np.linalg.norm(sample - ground, axis=1) > _MIN_INK_CONTRAST]
    if not 0 < len(drawn) < 0.4 * len(sample):  # the sample is all line
        drawn = sample
    return float(np.quantile(np.linalg.norm(drawn - ink, axis=1), 0.25)) / _MAX_INK_APART
