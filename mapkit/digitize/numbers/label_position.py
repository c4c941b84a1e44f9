"""Find where in the hex the numbers sit.

Averaged over many hexes, terrain fades and whatever is printed in the same place stays. Text shows there as a block of
ink, or as a block with edges in every direction. The grid is what the six sixths of the hex have in common.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from mapkit.digitize.lattice import Mask, outline_share
from mapkit.digitize.numbers.cells import CellSampler, Patches, raster, slopes, stacked, turned
from mapkit.digitize.patches import batches
from mapkit.geometry.hexes import corners

_SAMPLED_HEXES = 240
_BATCH = 16  # hexes worked on at once; small arrays stay in the cache
_MAX_PIXELS = 72  # across a hex
_SPAN = 1.16  # hex units: from corner to corner
_ANGLES = (0, 90, 30, -30, 60, -60)  # along and square to the sides
_SLANT_WEIGHT = 0.97
_HEIGHTS = np.geomspace(0.055, 0.27, 11)  # hex units
_ASPECTS = np.geomspace(1.2, 7, 10)
_MAX_WIDTH = 0.8
_MIN_WIDTH = 0.085  # a smaller box holds a centre dot
_MIN_HEIGHT_PIXELS = 4
_NEAR_GRID = 0.7  # of the way to the outline
_GROUND = 0.85
_INSIDE = 0.97
_GRID_SLACK = 0.4  # how much of the grid's strength may be left after it is taken away
_CORNER_RADIUS = 0.09
_PAPER_SPAN = 0.25  # hex units over which ink is compared with its ground
_NOISE_FLOOR = 3.0  # grey levels a pixel that even blank paper has
_PLAINEST_SHARE = 0.25
_BOXES_PER_VIEW = 2
_MIN_SCORE = 0.45
_ON_GRID = 0.89  # a box whose centre is further out holds a trace of the grid
_GOOD_SCORE = 1.2
_SPARSE = 5  # some maps number only every fifth row
_MIN_LINE = 6  # hexes
_SAME_BOX = 0.7  # shared area
_SQUARISH = 1.5


@dataclass(frozen=True)
class LabelBox:
    """A box in hex units, turned clockwise by `angle` degrees. Its text may run either way."""

    center: tuple[float, float]
    angle: int
    width: float
    height: float
    score: float  # how far it stands out from the unevenness of the rest of the hex

    def is_near(self, other: LabelBox) -> bool:
        return self.angle == other.angle and math.dist(self.center, other.center) < 1.5 * max(self.height, other.height)


def find_label_boxes(cells: CellSampler) -> Iterator[LabelBox]:
    """The boxes that may hold the numbers, the likeliest first. Later ones are sought only when asked for."""
    stack = _Stack(cells)
    tried: list[Mask] = []
    for box in stack.boxes():
        covered = stack.covered(box)
        if any((covered & m).sum() > _SAME_BOX * (covered | m).sum() for m in tried):
            continue
        tried.append(covered)
        yield box
        if box.width < _SQUARISH * box.height:  # a short label may run either way across its box
            yield replace(box, angle=box.angle - 90, width=box.height, height=box.width)


class _Stack:
    """A sample of the hexes, one on top of another."""

    def __init__(self, cells: CellSampler) -> None:
        self._orientation = cells.lattice.orientation
        self._pitch = 1 / min(cells.spacing, _MAX_PIXELS)
        self._min_height = _MIN_HEIGHT_PIXELS / cells.spacing
        size = 2 * round(_SPAN / self._pitch / 2)
        self._points = raster(size, size, self._pitch)
        self._reach = outline_share(self._points, self._orientation)
        to_corners = np.linalg.norm(self._points[:, :, None] - corners(self._orientation), axis=-1)
        self._inside = (self._reach < _INSIDE) & (to_corners.min(axis=-1) > _CORNER_RADIUS)

        hexes = cells.sample(_SAMPLED_HEXES)
        self._axial = cells.lattice.axial[hexes]
        self._clutter, self._detail = np.empty((2, len(hexes)), np.float32)
        self._ink = np.empty((len(hexes), size * size), np.float32)
        self._tiles = np.empty((len(hexes), size, size), np.uint8)
        self._batches = batches(len(hexes), _BATCH)
        for batch in self._batches:
            self._tiles[batch] = tiles = cells.cut(hexes[batch], self._points)
            dx, dy = (
                slopes(tiles, across)[:, ::2, ::2][:, self._reach[::2, ::2] < _GROUND] for across in (True, False)
            )
            slope = np.sqrt(dx * dx + dy * dy)
            self._clutter[batch] = np.quantile(slope, 0.6, axis=1) + _NOISE_FLOOR
            self._detail[batch] = slope.mean(axis=1)
            self._ink[batch] = self._ink_of(tiles, self._clutter[batch])

    def boxes(self) -> Iterator[LabelBox]:
        """Boxes from several averages of the stack, the cheapest first. One box may come more than once."""
        weights = self._clutter**-2
        found = self._in_mean(weights)
        if found and found[0].score > _GOOD_SCORE:
            yield found[0]
        yield from _best_first([*found, *self._in_ink(self._sparse_ink(weights))])
        # Among terrain symbols only the plainest hexes will do.
        yield from self._in_mean(weights * (self._detail <= np.quantile(self._detail, _PLAINEST_SHARE)))

    def _in_mean(self, weights: Patches) -> list[LabelBox]:
        shares = (weights / weights.sum()).astype(np.float32)
        ink = (shares @ self._ink).reshape(self._reach.shape)
        return _best_first([*self._in_ink(ink), *self._boxes_in(self._edges(shares))])

    def _in_ink(self, ink: Patches) -> list[LabelBox]:
        return _best_first([*self._boxes_in(ink), *self._boxes_in(-ink)])

    def _sparse_ink(self, weights: Patches) -> Patches:
        """What every fifth line of hexes has that the others lack, for the lines where that is most."""
        q, r = self._axial.T
        lane, along = (q, r) if self._orientation == "flat" else (r, q)
        counts = (lane, along, along + lane, along + lane // 2, along + (lane + 1) // 2)
        lines = [count % _SPARSE == phase for count in counts for phase in range(_SPARSE)]
        chosen = np.array([weights * line for line in lines if line.sum() >= _MIN_LINE] or [weights])
        shares = (chosen / chosen.sum(axis=1, keepdims=True) - weights / weights.sum()).astype(np.float32)
        views = (shares @ self._ink).reshape(-1, *self._reach.shape) * self._inside
        spread = np.linalg.norm(shares, axis=1) + 1e-6
        span = round(_HEIGHTS.mean() / self._pitch)
        peaks = np.abs(cv2.blur(stacked(views.astype(np.float32)), (span, span))).reshape(len(views), -1).max(axis=1)
        best: Patches = views[(peaks / spread).argmax()]
        return best

    def covered(self, box: LabelBox, margin: float = 0) -> Mask:
        offsets = np.abs((self._points - box.center) @ turned(box.angle).T)
        return np.asarray((offsets <= np.array([box.width, box.height]) / 2 + margin).all(axis=-1))

    def _ink_of(self, tiles: Patches, clutter: Patches) -> Patches:
        """How much darker than its ground each point is, damped so that faint print counts nearly as much as bold."""
        # The ground is a median: a mean would leave a halo beside the text that looks like text of the other colour.
        grey = stacked(tiles).astype(np.uint8)
        coarse = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        ground = cv2.resize(cv2.medianBlur(coarse, round(_PAPER_SPAN / self._pitch / 2) | 1), grey.shape[::-1])
        darker = (ground.astype(np.float32) - stacked(tiles)).reshape(len(tiles), -1)
        damped: Patches = darker / (np.abs(darker) + 4 * clutter[:, None])
        return damped

    def _edges(self, shares: Patches) -> Patches:
        """The mean strength of edges in the direction that has least."""
        means = np.zeros((len(_ANGLES), self._reach.size), np.float32)
        directions = np.array([turned(angle)[0] for angle in _ANGLES], np.float32)
        for batch in self._batches:
            tiles = self._tiles[batch].astype(np.float32)
            dx, dy = (slopes(tiles, across).reshape(len(tiles), -1) for across in (True, False))
            damping = 1 / (np.sqrt(dx * dx + dy * dy) + 2 * self._clutter[batch, None])
            dx *= damping
            dy *= damping
            for mean, (cos, sin) in zip(means, directions, strict=True):
                mean += shares[batch] @ np.abs(cos * dx + sin * dy)
        least: Patches = means.min(axis=0).reshape(self._reach.shape)
        return least

    def _boxes_in(self, view: Patches) -> Iterator[LabelBox]:
        view = view - np.median(view[self._inside])
        grid = np.median([_upright(view, angle) for angle in range(0, 360, 60)], axis=0) * (self._reach > _NEAR_GRID)
        excess = (view - grid - _GRID_SLACK * np.abs(grid)) * self._inside
        excess = (excess / (np.median(np.abs((view - grid)[self._inside])) + 2e-3)).astype(np.float32)
        for _ in range(_BOXES_PER_VIEW):
            box = self._best_box(excess)
            if box.score < _MIN_SCORE:
                return
            if self._could_be_text(box):
                yield box
            excess[self.covered(box, 2 * self._pitch)] = 0

    def _could_be_text(self, box: LabelBox) -> bool:
        haze = box.height > _HEIGHTS[-2] + self._pitch and box.score < 2 * _MIN_SCORE
        reach = outline_share(np.array(box.center), self._orientation)
        return not haze and box.width >= _MIN_WIDTH and bool(reach < _ON_GRID)

    def _best_box(self, excess: Patches) -> LabelBox:
        """The box that explains most of the excess, as a block of even strength."""
        pitch, middle = self._pitch, (len(excess) - 1) / 2
        sizes = ((h * aspect, h) for h in _HEIGHTS[self._min_height < _HEIGHTS] for aspect in _ASPECTS)
        shapes = sorted({(round(w / pitch), round(h / pitch)) for w, h in sizes if w <= _MAX_WIDTH})
        sums = np.array([cv2.integral(_upright(excess, angle), sdepth=cv2.CV_32F) for angle in _ANGLES])
        sums[np.array(_ANGLES) % 90 != 0] *= _SLANT_WEIGHT
        best = LabelBox((0, 0), 0, 0, 0, 0)
        for width, height in shapes:
            rows = sums[:, height:] - sums[:, :-height]
            totals = rows[:, :, width:] - rows[:, :, :-width]
            turn, top, left = np.unravel_index(totals.argmax(), totals.shape)
            score = float(totals[turn, top, left]) * pitch / (width * height) ** 0.5
            if score > best.score:
                upright = np.array([left + (width - 1) / 2, top + (height - 1) / 2]) - middle
                x, y = upright * pitch @ turned(_ANGLES[turn])
                best = LabelBox((x, y), _ANGLES[turn], width * pitch, height * pitch, score)
        return best


def _best_first(boxes: list[LabelBox]) -> list[LabelBox]:
    return sorted(boxes, key=lambda box: -box.score)


def _upright(picture: Patches, angle: int) -> Patches:
    middle = (len(picture) - 1) / 2
    turn = cv2.getRotationMatrix2D((middle, middle), angle, 1)
    return np.asarray(cv2.warpAffine(picture, turn, picture.shape[::-1]), np.float32)
