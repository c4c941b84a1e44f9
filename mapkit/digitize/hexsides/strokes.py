"""Strokes: short pieces of line along and across hexsides, found once for each scan and before any example is known.

A small convolutional network, which `training/train_lines.py` fits to random maps, says for each lane of a strip
whether a line of any style runs there, rather than a shore, a name or a pattern. Its colours are then measured.
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from mapkit.digitize.hexsides.strips import HEIGHT, WIDTH, Strips
from mapkit.digitize.lattice import Floats, Indices, Pixels, Singles
from mapkit.digitize.learning.activations import sigmoid
from mapkit.digitize.learning.networks import run_network
from mapkit.digitize.patches import batches

NETWORK = Path(__file__).with_suffix(".onnx")
MIN_ODDS = -2.5  # for any stroke but its hexside's likeliest
STIFFNESS = 0.2  # against a bend or a slant, which would let a stroke stray onto a bolder line beside it
CHANNEL_WEIGHTS = np.array([1, 2, 2], np.float32)  # chroma varies less than luma, and says as much

# These are in pixels of a strip.
LANE = 4
MIN_GAP = 3  # between two strokes of one hexside
BESIDE = 5.5  # between the middles of two lines that touch
STEPS = np.linspace(-9, 9, 16, dtype=np.float32)  # along a stroke
FLANKS = np.array([1, 2, 3, 4, 6, 8])  # to either side of its middle
SLACK = 2  # how far its middle may be from where the network puts it


@dataclass(frozen=True)
class Strokes:
    """One layer's strokes, in the order of their hexsides. Every hexside has one at least, however unlikely."""

    sides: Indices
    odds: Singles  # the log odds that it is part of a line
    offsets: Singles  # hex units from the hexside's middle: outward for a barrier, and clockwise for a route
    embeddings: Singles  # strokes x the network's description of the style, of length 1
    colors: Singles  # strokes x (middle, the lesser side of each flank, the greater side of each) x YCrCb
    swings: Singles  # strokes x (middle, the inner flanks) x YCrCb: how much the colour changes along it
    inks: Singles  # strokes x YCrCb: the middle, without the gaps between dashes
    grounds: Singles  # strokes x YCrCb


class StrokeFinder:
    def __init__(self, strips: Strips) -> None:
        self._strips, peaks = strips, []
        # Hexsides x rows x columns, at half a strip's size: 255 where a route surely runs.
        self.courses: Pixels = np.empty((len(strips), HEIGHT // 2, WIDTH // 2), np.uint8)
        for batch in batches(len(strips), 32):
            *layers, courses = run_network(NETWORK, strips.cut(batch))
            self.courses[batch] = 255 * sigmoid(courses)
            peaks.append([_peaks(lanes, batch.start) for lanes in layers])
        self._peaks = [
            [np.concatenate(part) for part in zip(*layer, strict=True)] for layer in zip(*peaks, strict=True)
        ]

    def strokes(self, crossing: bool) -> Strokes:
        """Those that cross hexsides, or else those along them."""
        sides, odds, offsets, embeddings = self._peaks[crossing]
        course = self._across if crossing else _along
        parts = [self._measured(sides[b], *course(sides[b], offsets[b])) for b in batches(len(sides))]
        shifts, *measures = (np.concatenate(part) for part in zip(*parts, strict=True))
        return Strokes(
            sides,
            np.where(self._strips.visible[sides], odds, 4 * MIN_ODDS),
            (offsets + (shifts if crossing else -shifts)) / WIDTH,
            embeddings,
            *measures,
        )

    def crossings(self, sides: Indices, near: Floats, ink: Singles) -> Floats:
        """Where a route of this ink crosses these hexsides, close to `near`. It tells apart two routes that touch."""
        x, aside = np.meshgrid(STEPS / 3, np.linspace(-BESIDE, BESIDE, 12, dtype=np.float32))
        y = aside[..., None] + (near * WIDTH).astype(np.float32)
        colors = self._strips.sample(sides, np.broadcast_to(x[..., None], y.shape), y)
        costs = (np.abs(colors - ink) @ CHANNEL_WEIGHTS).mean(axis=1) + 4 * np.abs(aside[:, :1])
        found: Floats = near + aside[costs.argmin(axis=0), 0] / WIDTH
        return found

    def _across(self, sides: Indices, offsets: Singles) -> tuple[Singles, Singles]:
        """The x and y of steps x strokes: straight out from each crossing both ways, as the route runs."""
        angles = np.linspace(-1.1, 1.1, 13, dtype=np.float32)[:, None]
        x, y = STEPS * np.cos(angles), offsets[:, None, None] + STEPS * np.sin(angles)
        rows = ((y + HEIGHT / 2) / 2).astype(int).clip(0, HEIGHT // 2 - 1)
        seen = self.courses[sides[:, None, None], rows, ((x + WIDTH / 2) / 2).astype(int)]
        arms = np.sqrt(seen / np.float32(255)).reshape(len(sides), len(angles), 2, -1).mean(axis=3)
        pairs = (
            arms[:, :, None, 0]
            + arms[:, None, :, 1]
            - STIFFNESS * ((angles - angles.T) ** 2 + (angles + angles.T) ** 2 / 8)
        )
        best = np.divmod(pairs.reshape(len(sides), -1).argmax(axis=1), len(angles))
        angle = angles[np.repeat(best, len(STEPS) // 2, axis=0), 0]
        return STEPS[:, None] * np.cos(angle), offsets + STEPS[:, None] * np.sin(angle)

    def _measured(self, sides: Indices, x: Singles, y: Singles) -> tuple[Singles, ...]:
        """How far aside each stroke's middle is, and its colours by quartiles, which a letter on it hardly moves."""
        reach = FLANKS[-1] + SLACK
        aside = np.arange(-reach, reach + 1, dtype=np.float32)[:, None, None]
        dx, dy = np.gradient(x, axis=0), np.gradient(y, axis=0)
        length = np.hypot(dx, dy)
        band = self._strips.sample(sides, x - aside * (dy / length), y + aside * (dx / length))
        middles = _middles(band)
        at = (middles + np.r_[0, -FLANKS, FLANKS][:, None, None]) * x.size + np.arange(x.size).reshape(x.shape)
        middle, left, right = np.split(band.reshape(-1, 3).take(at, axis=0), [1, 1 + len(FLANKS)])
        folded = np.concatenate([middle, np.minimum(left, right), np.maximum(left, right)])  # alike from either end
        ranked, quarter = np.sort(folded.transpose(2, 0, 3, 1).astype(np.int32, order="C")), len(STEPS) // 4
        low, high = (ranked[..., rank].astype(np.float32) for rank in (quarter - 1, -quarter))
        colors, outer = ranked[..., quarter:-quarter].mean(axis=-1, dtype=np.float32), len(FLANKS)
        grounds = np.median(colors[:, [outer - 1, outer, -2, -1]], axis=1)
        inks = np.where(grounds - low[:, 0] > high[:, 0] - grounds, low[:, 0], high[:, 0])
        shifts = (middles[quarter:-quarter].mean(axis=0) - reach).astype(np.float32)
        return shifts, colors, (high - low)[:, [0, 1, 2, outer + 1, outer + 2]], inks, grounds


def _peaks(lanes: Singles, first: int) -> tuple[Indices, Singles, Singles, Singles]:
    """Non-maximum suppression. `lanes` is strips x lanes x (odds, offset, embedding...), from hexside `first` on."""
    odds, count = lanes[..., 0], lanes.shape[1]
    offsets = LANE * (np.arange(count, dtype=np.float32) - (count - 1) / 2 + lanes[..., 1].clip(-1, 1))
    near = np.abs(offsets[:, :, None] - offsets[:, None]) < MIN_GAP
    kept = (odds > MIN_ODDS) & ~(near & (odds[:, None] > odds[:, :, None])).any(axis=2)
    rows, best = np.arange(len(odds)), odds.argmax(axis=1)
    kept[rows, best] = True
    # Two lines that touch can look like one, so a bold stroke gets an unlikely one on either side.
    for way in (-1, 1):
        lane, at = (best + way).clip(0, count - 1), offsets[rows, best] + way * BESIDE
        taken = (kept & (np.abs(offsets - at[:, None]) < MIN_GAP)).any(axis=1) | kept[rows, lane]
        free = (odds[rows, best] > -MIN_ODDS) & ~taken
        kept[free, lane[free]], offsets[free, lane[free]], odds[free, lane[free]] = True, at[free], MIN_ODDS
    embeddings = lanes[kept, 2:] / np.linalg.norm(lanes[kept, 2:], axis=1, keepdims=True)
    return first + np.nonzero(kept)[0], odds[kept], offsets[kept], embeddings


def _along(sides: Indices, offsets: Singles) -> tuple[Singles, Singles]:
    x, y = np.broadcast_arrays(offsets, 0.8 * STEPS[:, None])  # short of the corners
    return x, y


def _middles(band: Pixels) -> Indices:
    """Steps x strokes: the lane of `band` (lanes x steps x strokes x YCrCb) that is most like a symmetric ridge."""
    lanes, ridge = band.reshape(len(band), -1), np.zeros((2 * SLACK + 1, band[0].size), np.int16)
    first = len(band) // 2 - SLACK
    for flank in FLANKS[:-1]:
        left, middle, right = (lanes[first + aside :][: len(ridge)] for aside in (-flank, 0, flank))
        ridge += cv2.absdiff(cv2.addWeighted(left, 0.5, right, 0.5, 0), middle)
        ridge -= cv2.absdiff(left, right)
    nearby = (np.abs(STEPS[:, None] - STEPS) < LANE).astype(np.float32)
    strength = (ridge.reshape(-1, 3).astype(np.float32) @ CHANNEL_WEIGHTS).reshape(len(ridge), len(STEPS), -1)
    middles: Indices = first + (nearby @ strength).argmax(axis=0)
    return middles
