"""Find the labels that a margin has for columns or rows: a straight line of words, in step with the grid.

A strip along each side of the map is straightened, and its glyphs are found as connected components.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Indices, Lattice, Pixels, unit_axes
from mapkit.digitize.numbers.cells import Patches
from mapkit.geometry.hexes import LANE_PITCH

_PER_HEX = 72  # pixels in a strip
_DEPTH = (0.6, 3)  # hex units that a strip reaches into the map, and beyond it
_HEIGHTS = (0.08, 0.55)  # of a glyph, in hex units
_MIN_CONTRAST = 16  # grey levels
_SLACK = 0.09  # hex units by which a label may be out of step, and half as much as it may be out of line
_ALIKE = 0.25
_MIN_IN_STEP = 0.6  # of the words in a line
MIN_LABELS = 4
_MAX_SERIES = 3  # on each side
_MAX_SEEDS = 400  # words of a strip from which a series is sought


@dataclass(frozen=True, eq=False)
class Series:
    """Words along one side of the map, in order."""

    side: int  # -1 at the top or left, else 1
    centers: Floats  # words x (x, y), in hex units
    steps: Indices  # how many lanes, or half hexes along a lane, each word is from the first
    boxes: Indices  # words x (left, top, right, bottom) in `strip`
    strip: Pixels

    def line(self, word: int) -> Patches:
        """One word, to be read, without whatever lies beside it."""
        left, top, right, bottom = self.boxes[word]
        crop = self.strip[max(0, top - 2) : bottom + 2, max(0, left - 1) : right + 1].astype(np.float32)
        ground, margin = np.median([*crop[0], *crop[-1]]), (bottom - top) // 4
        ink = np.abs(np.pad(crop - ground, ((margin, margin), (3 * margin, 3 * margin))))
        return np.asarray(1 - ink / max(1, ink.max()), np.float32)


def find_series(pixels: Pixels, lattice: Lattice, axis: int) -> list[Series]:
    """The lines of words that may number the columns (axis 0) or the rows (axis 1), the longest first."""
    points = lattice.axial @ unit_axes(lattice.orientation)
    to_pixels = cv2.findHomography(points, lattice.centers)[0]
    if to_pixels is None:
        return []
    unit = LANE_PITCH if (lattice.orientation == "flat") == (axis == 0) else 0.5
    _, lines = np.unique(np.round(points[:, axis] / unit), return_inverse=True)
    found = []
    for side in (-1, 1):
        ends = np.full(lines.max() + 1, -np.inf)
        np.maximum.at(ends, lines, side * points[:, 1 - axis])
        box = np.empty((2, 2))
        box[:, axis] = points[:, axis].min() - 1, points[:, axis].max() + 1
        box[:, 1 - axis] = sorted(side * np.array([np.median(ends) - _DEPTH[0], ends.max() + _DEPTH[1]]))
        strip = _straightened(pixels, np.asarray(to_pixels, np.float64), box, lattice.spacing)
        for boxes, contrasts in (_words(strip), _words(~strip)):
            centers = box[0] + (boxes[:, :2] + boxes[:, 2:] - 1) / 2 / _PER_HEX
            looks = np.log(np.column_stack([boxes[:, 3] - boxes[:, 1], contrasts]))
            for words in _in_step(centers, looks, axis, unit, np.ptp(points[:, axis])):
                steps = np.round((centers[words, axis] - centers[words[0], axis]) / unit).astype(np.intp)
                found.append(Series(side, centers[words], steps, boxes[words], strip))
    return sorted(found, key=lambda series: -len(series.steps))


def _straightened(pixels: Pixels, to_pixels: Floats, box: Floats, spacing: float) -> Pixels:
    """The grey picture of a box, given by two corners in hex units."""
    zoom = max(1, round(spacing / _PER_HEX))  # sampled finely and then reduced, as thin strokes would be missed
    step, (left, top) = 1 / _PER_HEX / zoom, box[0] - (zoom - 1) / 2 / zoom / _PER_HEX
    warp = to_pixels @ np.array([[step, 0, left], [0, step, top], [0, 0, 1]])
    width, height = np.round((box[1] - box[0]) * _PER_HEX).astype(int).tolist()
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    strip = cv2.warpPerspective(pixels, warp, (width * zoom, height * zoom), None, flags, cv2.BORDER_REPLICATE)
    return np.asarray(cv2.resize(cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY), (width, height), None, 0, 0, cv2.INTER_AREA))


def _words(strip: Pixels) -> tuple[Indices, Indices]:
    """Dark glyphs, joined where they stand side by side: words x (left, top, right, bottom), and their contrasts."""
    near = np.ones((_PER_HEX // 6 | 1,) * 2, np.uint8)
    ink = cv2.morphologyEx(strip, cv2.MORPH_BLACKHAT, near)
    dark = (ink > _MIN_CONTRAST) & (ink > cv2.dilate(ink, near, iterations=2) // 2)
    left, top, width, height = np.asarray(cv2.connectedComponentsWithStats(dark.view(np.uint8))[2], np.intp)[1:, :4].T
    is_glyph = (height >= _HEIGHTS[0] * _PER_HEX) & (height <= _HEIGHTS[1] * _PER_HEX) & (width < 3 * height)
    glyphs = np.column_stack([left, top, left + width, top + height])[is_glyph]
    words: list[list[int]] = []
    for x0, y0, x1, y1 in sorted(glyphs.tolist()):
        size = y1 - y0
        for word in words[:-_PER_HEX:-1]:
            if x0 - word[2] < size / 2 and max(abs(word[1] - y0), abs(word[3] - y1)) <= size / 5:
                word[1:] = min(word[1], y0), max(word[2], x1), max(word[3], y1)
                break
        else:
            words.append([x0, y0, x1, y1])
    contrasts = [ink[y0:y1, x0:x1].max() for x0, y0, x1, y1 in words]
    return np.array(words, np.intp).reshape(-1, 4), np.array(contrasts, np.intp)


def _in_step(centers: Floats, looks: Floats, axis: int, unit: float, length: float) -> Iterator[Indices]:
    """Groups of words in one line, whole steps apart, that run along half of the map or more.

    `looks` is words x (log height, log contrast), which must be alike.
    """
    along, across = centers[:, axis], centers[:, 1 - axis]
    groups = []
    for seed in range(0, len(centers), len(centers) // _MAX_SEEDS + 1):
        line = np.flatnonzero(
            (np.abs(across - across[seed]) < 2 * _SLACK) & (np.abs(looks - looks[seed]) < _ALIKE).all(axis=1)
        )
        steps = (along[line] - along[seed]) / unit
        fits = np.abs(steps - steps.round()) * unit < _SLACK
        if fits.sum() >= max(MIN_LABELS, _MIN_IN_STEP * len(line), length / 6):
            words = line[fits][np.unique(steps[fits].round(), return_index=True)[1]]
            if len(words) >= MIN_LABELS and np.ptp(along[words]) >= length / 2:
                groups.append(words)
    for _ in range(_MAX_SERIES):
        if groups:
            yield (best := max(groups, key=len))
            groups = [words for words in groups if np.isin(words, best).mean() < 0.5]
