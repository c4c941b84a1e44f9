"""The label of every hex, given its place."""

from __future__ import annotations

from functools import cached_property
from itertools import count

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Indices, Mask
from mapkit.digitize.numbers.cells import Cells, Patches, raster, slopes, tall, turned
from mapkit.digitize.numbers.places import Place

TEXT_PIXELS = 10  # the height of text in a strip
_PLAY = 3  # strip pixels that a label may lie from its place
_SURROUND = 4  # strip pixels
_LINE_MARGIN = (0.7, 0.2)  # text heights before and after a line that is read, and above and below it
_CLEAR_OF_GRID = 0.92  # of the way to the outline
_CONTRAST = 0.5  # the model reads blurred text better when it is not stretched to black and white
_FEW = 5  # so many hexes may look clearer than any label, through place names
_LEGIBLE_SHARE = 0.35
_PARTS = 3  # across the map and down it
_BATCH = 512
_GRAIN = 1.5


class Labels:
    """Finds each hex's label exactly, and judges how well it would read."""

    def __init__(self, cells: Cells, place: Place) -> None:
        self.cells = cells
        self.place = place
        self._pitch = place.height / TEXT_PIXELS
        self._width = round(place.width / self._pitch)
        everyone = np.arange(len(cells.lattice))
        found = [self._seek(everyone[start : start + _BATCH]) for start in range(0, len(everyone), _BATCH)]
        self._shifts: Floats = np.concatenate([shifts for shifts, _ in found])
        self.legibility: Floats = np.concatenate([legibility for _, legibility in found])

    def _points(self, width: int, height: int, pitch: float) -> Floats:
        return raster(width, height, pitch, self.place.angle) + self.place.center

    def _seek(self, hexes: Indices) -> tuple[Floats, Floats]:
        """Where strokes across the line of text are thickest, and how much thicker than round about."""
        border = _PLAY + _SURROUND
        points = self._points(self._width + 2 * border, TEXT_PIXELS + 2 * border, self._pitch)
        strips = self.cells.cut(hexes, points)
        strokes = np.abs(slopes(strips, across=True))
        inner = cv2.blur(tall(strokes), (self._width, TEXT_PIXELS)).reshape(strips.shape)
        row, column = border + TEXT_PIXELS // 2, border + self._width // 2
        steps = np.arange(-_PLAY, _PLAY + 1)
        best = inner[:, row + steps, column].argmax(axis=1)
        strength = inner[np.arange(len(hexes)), row + steps[best], column]

        rows = np.arange(strips.shape[1]) - border - steps[:, None]
        off_line = ((rows < -1) | (rows > TEXT_PIXELS)).astype(np.float32)[best]
        clear = (self.cells.reach(points) < _CLEAR_OF_GRID).astype(np.float32)
        clutter = (np.einsum("nhw,hw->nh", strokes, clear) * off_line).sum(axis=1)
        clutter /= off_line @ clear.sum(axis=1) + 1
        shifts = steps[best, None] * self._pitch * turned(self.place.angle)[1]
        return shifts, (strength - clutter) / (clutter + _GRAIN + 0.2 * strength)

    def strips(self, hexes: Indices, border: int) -> Patches:
        """Labels at a small common size, with a border of so many strip pixels."""
        points = self._points(self._width + 2 * border, TEXT_PIXELS + 2 * border, self._pitch)
        return self.cells.cut(hexes, points, self._shifts[hexes])

    @cached_property
    def _line(self) -> tuple[Floats, Mask, Patches]:
        """The points of a line, those in the box, and how much each counts: the grid would read as 1 or 7."""
        pitch = self._pitch / 2
        box = np.array([self.place.width, self.place.height])
        width, height = np.round((box + 2 * self.place.height * np.array(_LINE_MARGIN)) / pitch).astype(int)
        points = self._points(width, height, pitch)
        offsets = np.abs(raster(width, height, pitch))
        kept = (offsets < box / 2 + pitch).all(axis=-1) | (self.cells.reach(points) < _CLEAR_OF_GRID)
        core = (offsets < box / 2 - (0, 2 * pitch)).all(axis=-1)
        return points, core, np.asarray(cv2.blur(kept.astype(np.float32), (3, 3)), np.float32)

    def line(self, index: int) -> Patches:
        """One hex's label, to be read, with grey levels round 0.5."""
        points, core, kept = self._line
        line = self.cells.cut(np.array([index]), points, self._shifts[[index]], sharp=True)[0]
        paper = np.median(line[kept > 0.5])
        low, high = np.percentile(line[core], (1, 99))
        levelled = (paper + (line - paper) * kept - (low + high) / 2) / max(high - low, 1)
        return np.asarray(0.5 + _CONTRAST * levelled, np.float32)

    @cached_property
    def legible(self) -> Indices:
        """The hexes that seem to have a label, the clearest first."""
        order = np.argsort(-self.legibility, kind="stable")
        good = self.legibility[order[min(_FEW, len(order) - 1)]]
        return order[self.legibility[order] >= _LEGIBLE_SHARE * max(good, 0)]

    @cached_property
    def tour(self) -> list[int]:
        """The legible hexes in the order to read them: the clearest of each part of the map, then the next clearest."""
        centers = self.cells.lattice.centers
        parts = (_PARTS * (centers - centers.min(axis=0)) / (np.ptp(centers, axis=0) + 1)).astype(int) @ (1, _PARTS)
        visits = [count() for _ in range(_PARTS**2)]
        rounds = {index: next(visits[parts[index]]) for index in self.legible.tolist()}
        return sorted(rounds, key=rounds.__getitem__)
