"""Cut out each hex's label, aligned by template matching against the mean of all labels."""

from __future__ import annotations

from functools import cached_property
from itertools import count

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mapkit.digitize.lattice import Floats, Indices, Mask, outline_share
from mapkit.digitize.numbers.cells import CellSampler, Patches, raster, stacked, turned
from mapkit.digitize.numbers.label_position import LabelBox
from mapkit.digitize.patches import batches

_TEXT_PIXELS = 10  # the height of text in a strip
_MARGIN = (5, 3)  # strip pixels before and after the text, and above and below it
_MAX_SHIFT = 3  # strip pixels that a label may lie above or below its box
_GROUND_SPAN = 7  # strip pixels
_ALIKE_WEIGHT = 0.5
_NOISE_FLOOR = 0.5  # grey levels that even blank paper varies by
_LINE_MARGIN = (0.7, 0.25)  # in text heights, for a line that is read
_CLEAR_OF_GRID = 0.92  # of the way to the outline
_CONTRAST = 0.5  # the model reads blurred text better when it is not stretched to black and white
_SAMPLED_HEXES = 500
_BATCH = 512
_LEGIBLE_SHARE = 0.45  # of the likeness that the clearest labels have
_CLEAREST = 6
_PARTS = 3  # across the map and down it


class Labels:
    """Finds each hex's label exactly, and judges it by its likeness to the mean of all labels."""

    def __init__(self, cells: CellSampler, box: LabelBox) -> None:
        self.cells = cells
        self.box = box
        self._pitch = box.height / _TEXT_PIXELS
        self._shifts: Floats = np.zeros((len(cells.lattice), 2))
        self._likeness: Floats = np.full(len(cells.lattice), np.nan)
        self._polarity: Floats = np.ones(len(cells.lattice))
        sample = cells.sample(_SAMPLED_HEXES)
        ink = self._ink(sample, _MARGIN[0], _MARGIN[1] + _MAX_SHIFT)
        middle = unit_vectors(ink[:, _MAX_SHIFT:-_MAX_SHIFT])
        likeness = middle @ (np.sign((middle * middle * middle).sum(axis=1)) @ middle)
        self._usual = unit_vectors(((likeness * np.abs(likeness)) @ middle)[None]).reshape(-1, ink.shape[2])
        self._match(sample, ink)
        self._min_likeness = _LEGIBLE_SHARE * float(np.sort(self._likeness[sample])[-_CLEAREST:].mean())
        self.sample = self._legible()

    def _points(self, width: int, height: int, pitch: float) -> tuple[Floats, Patches]:
        """The points of a strip, and how much each counts: the grid is no part of a label."""
        points = raster(width, height, pitch, self.box.angle) + self.box.center
        boxed = (np.abs(raster(width, height, pitch)) < np.array([self.box.width, self.box.height]) / 2).all(axis=-1)
        clear = outline_share(points, self.cells.lattice.orientation) < _CLEAR_OF_GRID
        return points, (boxed | clear).astype(np.float32)

    def _ink(self, hexes: Indices, across: int, down: int) -> Patches:
        """Strips with so many pixels round the text, less their ground and any line that runs along them."""
        width = round(self.box.width / self._pitch)
        points, kept = self._points(width + 2 * across, _TEXT_PIXELS + 2 * down, self._pitch)
        strips = self.cells.cut(hexes, points, self._shifts[hexes])
        smooth = cv2.GaussianBlur(stacked(strips), (3, 3), 0.6)
        ink = (smooth - cv2.blur(smooth, (_GROUND_SPAN, 1))).reshape(strips.shape)
        return np.asarray(ink * cv2.erode(kept, np.ones((1, _GROUND_SPAN - 2))), np.float32)

    def _match(self, hexes: Indices, ink: Patches) -> None:
        """Slide each strip up and down. A label fills its box with strokes, and these are like the usual ones."""
        height, width = self._usual.shape

        def windows(rows: Patches) -> Patches:
            return sliding_window_view(rows, height, axis=1)

        power = windows(np.einsum("nhw,nhw->nh", ink, ink)).sum(axis=2) + _NOISE_FLOOR**2 * height * width
        alike = np.einsum("nswh,hw->ns", windows(ink), self._usual) / np.sqrt(power)
        box = np.zeros((height, width), np.float32)
        box[_MARGIN[1] : -_MARGIN[1], _MARGIN[0] : -_MARGIN[0]] = 1
        box = unit_vectors((box - box.mean())[None]).reshape(box.shape)
        filled = np.einsum("nswh,hw->ns", windows(np.abs(ink)), box) / np.sqrt(power)
        likeness = filled + _ALIKE_WEIGHT * np.abs(alike)
        best = likeness.argmax(axis=1)
        chosen = np.arange(len(hexes)), best
        self._likeness[hexes], self._polarity[hexes] = likeness[chosen], np.sign(alike[chosen])
        self._shifts[hexes] = (best[:, None] - _MAX_SHIFT) * self._pitch * turned(self.box.angle)[1]

    def _legible(self) -> Indices:
        order = np.argsort(-self._likeness, kind="stable")
        return order[self._likeness[order] >= self._min_likeness]

    def everywhere(self) -> Indices:
        """All hexes that seem to have a label, the clearest first. `sample` has them for part of a large map."""
        rest = np.flatnonzero(np.isnan(self._likeness))
        for some in batches(len(rest), _BATCH):
            self._match(rest[some], self._ink(rest[some], _MARGIN[0], _MARGIN[1] + _MAX_SHIFT))
        return self._legible()

    @cached_property
    def reading_order(self) -> list[int]:
        """The sample in the order to read it: the clearest of each part of the map, then the next clearest."""
        centers = self.cells.lattice.centers
        parts = (_PARTS * (centers - centers.min(axis=0)) / (np.ptp(centers, axis=0) + 1)).astype(int) @ (1, _PARTS)
        visits = [count() for _ in range(_PARTS**2)]
        rounds = {index: next(visits[parts[index]]) for index in self.sample.tolist()}
        return sorted(rounds, key=rounds.__getitem__)

    def strips(self, hexes: Indices, across: int, down: int) -> Patches:
        """Small pictures of labels with so many pixels round the text, alike whether it is dark or light."""
        return self._ink(hexes, across, down) * self._polarity[hexes, None, None].astype(np.float32)

    @cached_property
    def _line(self) -> tuple[Floats, Mask, Patches]:
        """The points of a line, those that are surely on the text, and how much each counts."""
        pitch = self._pitch / 2
        box = np.array([self.box.width, self.box.height])
        width, height = np.round((box + 2 * self.box.height * np.array(_LINE_MARGIN)) / pitch).astype(int)
        points, kept = self._points(width, height, pitch)
        core = (np.abs(raster(width, height, pitch)) < box / 2 - (0, pitch)).all(axis=-1)
        return points, core, np.asarray(cv2.blur(cv2.dilate(kept, np.ones((3, 3))), (3, 3)), np.float32)

    def line(self, index: int) -> Patches:
        """One hex's label, to be read, with grey levels round 0.5."""
        points, core, kept = self._line
        line = self.cells.cut(np.array([index]), points, self._shifts[[index]], sharp=True)[0]
        line = (line - np.median(line[kept > 0.5])) * kept
        low, high = np.percentile(line[core], (1, 99))
        return np.asarray(0.5 + _CONTRAST * (line - (low + high) / 2) / max(high - low, 1), np.float32)


def unit_vectors(strips: Patches) -> Patches:
    """Each strip as a vector of length 1."""
    flat = strips.reshape(len(strips), -1)
    scaled: Patches = flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-6)
    return scaled
