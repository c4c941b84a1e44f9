"""Finding a first patch of hexes by autocorrelation: their size, their tilt and one centre.

In a tile that shows hexes, the autocorrelation peaks in three directions. Tiles are tried at every level of a pyramid.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from mapkit.digitize.grid.cell_average import Marks, fold, match_pattern
from mapkit.digitize.grid.ink import Channel, Signal, ridges
from mapkit.digitize.grid.pyramid import Pyramid
from mapkit.digitize.lattice import Floats
from mapkit.geometry.hexes import LANE_PITCH

_TILE = 288
_MAX_STEP = 96  # with the tile, a size that the Fourier transform is quick at
_MIN_STEP = 6
_MAX_PEAKS = 30
_MIN_PEAK = 0.015
_LATTICES_PER_TILE = 3
_MAX_STRETCH = 1.5  # a square lattice is a hex lattice stretched by 1.73
_LINES = (np.ones((1, 15), np.uint8), np.ones((15, 1), np.uint8))
_SAME_SIZE = 1.2
_MIN_CORRELATION: dict[Marks, float] = {"lines": 0.42, "corners": 0.5, "dots": 0.55}


@dataclass(frozen=True, eq=False)
class Seed:
    """A patch of hexes, in pixels of the image."""

    center: Floats
    axes: Floats  # two steps to neighbours, 60 degrees apart
    marks: Marks
    correlation: float
    level: int  # the image was reduced this many times

    @property
    def spacing(self) -> float:
        return math.sqrt(abs(np.linalg.det(self.axes)) / LANE_PITCH)


@dataclass
class Search:
    """Seeds of different sizes, the likeliest first, and the largest share of one level's tiles that showed squares."""

    seeds: list[Seed] = field(default_factory=list)
    square_share: float = 0


def same_size(one: float, other: float) -> bool:
    return max(one, other) < _SAME_SIZE * min(one, other)


def search(pyramid: Pyramid, channel: Channel, tiles_per_level: int, spacings: Sequence[float] = ()) -> Search:
    """With `spacings`, only repeats of about those lengths are looked at, so that no texture can drown them."""
    found = Search()
    for level, pixels in pyramid.levels.items():
        boxes, squares = list(_tiles((pixels.shape[1], pixels.shape[0]), tiles_per_level)), 0
        for left, top, right, bottom in boxes:
            tile = ridges(channel(pixels[top:bottom, left:right]))
            lattices = _triples(*_peaks(_autocorrelation(tile), np.divide(spacings, level)))
            squares += _is_square(*lattices)
            for axes in _hex_axes(*lattices):
                spacing = float(np.linalg.norm(axes, axis=1).mean())
                if level > 1 and spacing < 2 * _MIN_STEP:
                    continue  # a finer level shows these better
                pattern = match_pattern(fold(tile, axes), spacing)
                if pattern.correlation >= _MIN_CORRELATION[pattern.marks]:
                    center = np.array([left + right, top + bottom]) / 2 + pattern.phase @ axes
                    found.seeds.append(Seed(center * level, axes * level, pattern.marks, pattern.correlation, level))
        found.square_share = max(found.square_share, squares / len(boxes))
    found.seeds = _best_of_each_size(found.seeds)
    return found


def _tiles(size: tuple[int, int], most: int) -> Iterator[tuple[int, int, int, int]]:
    """Boxes spread evenly over an image."""
    width, height = (min(_TILE, length) for length in size)
    pitch = max(0.7 * _TILE, math.sqrt(size[0] * size[1] / most), max(size) / most)
    columns, rows = (max(1, round(length / pitch)) for length in size)
    for row in range(rows):
        for column in range(columns):
            left = int(np.clip((column + 0.5) * size[0] / columns - width / 2, 0, size[0] - width))
            top = int(np.clip((row + 0.5) * size[1] / rows - height / 2, 0, size[1] - height))
            yield left, top, left + width, top + height


def _autocorrelation(tile: Signal) -> Signal:
    """How well the tile lies over itself at each shift; no shift is in the middle."""
    reach, size = _MAX_STEP, _TILE + _MAX_STEP
    padded = np.zeros((size, size), np.float32)
    padded[: tile.shape[0], : tile.shape[1]] = tile
    spectrum = cv2.dft(padded)
    whole = cv2.idft(cv2.mulSpectrums(spectrum, spectrum, 0, conjB=True), flags=cv2.DFT_REAL_OUTPUT)
    near = np.roll(whole, (reach, reach), axis=(0, 1))[: 2 * reach + 1, : 2 * reach + 1] / (whole[0, 0] + 1e-6)
    return np.asarray(near, np.float32)


def _peaks(near: Signal, lengths: Floats) -> tuple[Floats, Floats]:
    """The shifts at which an autocorrelation peaks, and the height of each. Opposite shifts both stand."""
    reach = _MAX_STEP
    # A ruled line correlates all along itself. Taking away each point's best line leaves true peaks.
    near = near - np.maximum(0, np.max([cv2.morphologyEx(near, cv2.MORPH_OPEN, line) for line in _LINES], axis=0))
    peaks = (near >= cv2.dilate(near, np.ones((5, 5), np.uint8))) & (near > _MIN_PEAK)
    peaks[:reach] = peaks[-1] = peaks[reach, :reach] = peaks[:, 0] = peaks[:, -1] = False
    y, x = np.nonzero(peaks)
    length = np.hypot(x - reach, y - reach)
    far = length >= _MIN_STEP
    if len(lengths):
        far &= (np.abs(np.log((length[:, None] + 1e-6) / lengths)) < math.log(_SAME_SIZE)).any(axis=1)
    order = np.argsort(-near[y, x][far], kind="stable")[:_MAX_PEAKS]
    y, x = y[far][order], x[far][order]
    top = near[y, x]
    dx, dy = parabolic_peak(near[y, x - 1], top, near[y, x + 1]), parabolic_peak(near[y - 1, x], top, near[y + 1, x])
    steps = np.column_stack([x + dx, y + dy]) - reach
    return np.concatenate([steps, -steps]), np.concatenate([top, top]).astype(np.float64)


def parabolic_peak(before: Signal, top: Signal, after: Signal) -> Floats:
    """How far the top of the parabola through three samples lies from the middle one."""
    offset: Floats = np.clip((after - before) / np.maximum(2 * (2 * top - before - after), 1e-6), -0.5, 0.5)
    return offset


def _triples(steps: Floats, strengths: Floats) -> tuple[Floats, Floats, Floats]:
    """Pairs of shifts whose difference repeats too: the pair, its hex stretch and its strength."""
    u, v = steps[: len(steps) // 2, None], steps[None]
    area = u[..., 0] * v[..., 1] - u[..., 1] * v[..., 0]
    squares = (u**2).sum(axis=-1) + (v**2).sum(axis=-1) + ((v - u) ** 2).sum(axis=-1)
    roundness = squares / (2 * math.sqrt(3) * np.maximum(area, 1e-6))  # (stretch + 1 / stretch) / 2
    first, second = np.nonzero(roundness < 1.2)
    if not len(first):
        return np.empty((0, 2, 2)), np.empty(0), np.empty(0)
    misses = (steps[second] - steps[first])[:, None] - steps
    third = (misses**2).sum(axis=-1).argmin(axis=1)
    miss = misses[np.arange(len(third)), third]
    closes = np.linalg.norm(miss, axis=1) < 1.2 + 0.015 * np.linalg.norm(steps[first], axis=1)
    axes = np.stack([steps[first] + miss / 3, steps[second] - miss / 3], axis=1)
    mean = np.maximum(roundness[first, second], 1)
    strength = np.cbrt(strengths[first] * strengths[second] * strengths[third])
    return axes[closes], (mean + np.sqrt(mean**2 - 1))[closes], strength[closes]


def _hex_axes(axes: Floats, stretch: Floats, strength: Floats) -> list[Floats]:
    """The strongest lattices that could be of hexes, leaving out those that skip cells of a finer one."""
    axes, strength = axes[stretch < _MAX_STRETCH], strength[stretch < _MAX_STRETCH]
    finest_first = strength / np.abs(np.linalg.det(axes)) ** 0.25
    chosen: list[Floats] = []
    while len(chosen) < _LATTICES_PER_TILE and finest_first.max(initial=0) > 0:
        best = int(finest_first.argmax())
        chosen.append(axes[best])
        multiples = axes @ np.linalg.inv(axes[best])
        on_it = np.abs(multiples - multiples.round()).max(axis=(1, 2)) < 0.12
        finest_first[on_it & (strength < 1.25 * strength[best])] = 0
    return chosen


def _is_square(axes: Floats, stretch: Floats, strength: Floats) -> bool:
    """Whether the tile's clearest and finest repeat is a square."""
    if not len(axes):
        return False
    best = (strength / np.abs(np.linalg.det(axes)) ** 0.25).argmax()
    return bool(stretch[best] > 1.6 and strength[best] > 0.08 and abs(np.linalg.det(axes[best])) > 12**2)


def _best_of_each_size(seeds: list[Seed]) -> list[Seed]:
    """One seed for each size of hex. A size counts for more the more tiles show it, and dots count for little."""

    def score(seed: Seed) -> float:
        sharpness = min(1, seed.spacing / seed.level / 24)  # at a few pixels a cell, any dot looks like a hex
        return (seed.correlation * sharpness) ** 2 * (0.3 if seed.marks == "dots" else 1)

    groups: list[list[Seed]] = []
    for seed in sorted(seeds, key=score, reverse=True):
        alike = (g for g in groups if same_size(g[0].spacing, seed.spacing))
        if group := next(alike, None):
            group.append(seed)
        else:
            groups.append([seed])
    return [group[0] for group in sorted(groups, key=lambda group: -sum(map(score, group)))]
