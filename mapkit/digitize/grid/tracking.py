"""Region growing: following the grid outward from a seed, across folds, seams and gaps.

Each hex is sought by template matching where its neighbours predict it, and counts only if two of them agree.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from mapkit.digitize.grid.cell_average import CellPattern, match_pattern
from mapkit.digitize.grid.ink import Plane
from mapkit.digitize.grid.template import PER_HEX, Template, as_folded, mean_cell, symmetric
from mapkit.digitize.grid.warp import RING, Homography, beside, bilateral_filter, dilate, extrapolate, ring_sum, squared
from mapkit.digitize.lattice import Floats, Mask, unit_axes
from mapkit.geometry.hexes import Orientation

_PERSPECTIVE_ROOM = 1.7  # times as many hexes as the seed's size predicts may lie toward an edge
_MIN_MATCH = 0.14
_MIN_PROBE_MATCH = 0.45  # a mean of nine cells has to match better
_WEAK = 0.4  # of the usual weight
_MINORITY = 0.2  # of the weight around a cell
_AGREEMENT = 0.04  # hex units; neighbours that drift alike within this confirm each other
_MIN_FOR_A_FIT = 7
_MIN_IN_A_PIECE = 6
_MAX_PIECES = 12


@dataclass(eq=False)
class Piece:
    """A stretch of unbroken grid. Its tables cover all cells; `weights` is 0 where it was not seen."""

    homography: Homography
    drift: Floats  # hex units
    weights: Floats


@dataclass(frozen=True, eq=False)
class _Matches:
    """For each cell, the pixel where it was last sought, the one where it matched best, and how well."""

    sought: Floats
    found: Floats
    scores: Floats


class Tracker:
    """The cells that may cover an ink picture, in tables by axial coordinates, and where the grid was seen."""

    def __init__(self, ink: Plane, orientation: Orientation, origin: Floats, frame: Floats) -> None:
        self.ink, self.orientation = ink, orientation
        self.size = np.array(ink.shape[::-1])
        axes = unit_axes(orientation)
        corners = (self.size * np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) - origin) @ np.linalg.inv(axes @ frame)
        low = np.floor(_PERSPECTIVE_ROOM * corners.min(axis=0)).astype(np.intp) - 5
        high = np.ceil(_PERSPECTIVE_ROOM * corners.max(axis=0)).astype(np.intp) + 5
        self.axial = np.stack(np.meshgrid(*map(np.arange, low, high + 1), indexing="ij"), axis=-1)
        self.points: Floats = self.axial @ axes
        self.axes, self._spacing = axes, float(np.sqrt(np.linalg.det(frame)))
        self._chance = max(1, PER_HEX / self._spacing) ** 0.55  # small hexes have few pixels, and match by luck
        self.pieces: list[Piece] = []
        self._start = Homography.affine(origin, frame)
        self._seed: Mask = (self.axial == 0).all(axis=-1)
        self._usable = np.pad(np.ones(np.subtract(self._seed.shape, 4), np.bool_), 2)
        near = dilate(self._seed, 2) & self.within(self._start.pixels(self.points), 0)
        cell = mean_cell(ink, self._start.pixels(self.points[near]), self._start.frames(self.points[near]))
        self.template = Template(symmetric(cell))

    def within(self, centers: Floats, beyond: float) -> Mask:
        """The cells whose centres lie in the picture, or at most `beyond` hex units outside it."""
        return np.asarray(self._in_picture(centers, beyond) & self._usable)

    def _in_picture(self, centers: Floats, beyond: float) -> Mask:
        inside = np.abs(centers - (self.size - 1) / 2) <= self.size / 2 + beyond * self._spacing
        return np.asarray(inside[..., 0] & inside[..., 1])

    @property
    def weights(self) -> Floats:
        return sum((piece.weights for piece in self.pieces), np.zeros(self._seed.shape))

    @property
    def seen(self) -> Mask:
        return self.weights > 0

    def start(self) -> CellPattern | None:
        """Find the few hexes around the seed, sharpen the template on them, and say what they look like."""
        self.pieces = [self._grow(self._start, self._seed, np.zeros_like(self._seed), max_rounds=2)]
        if np.count_nonzero(self.weights) < _MIN_FOR_A_FIT:
            return None
        self._update_template()
        return self.pattern()

    def follow(self) -> None:
        """Grow from the seed, and again wherever more grid shows."""
        whole = self._grow(self.pieces[0].homography, self._seed, np.zeros_like(self._seed))
        self.pieces = [max(whole, self.pieces[0], key=lambda piece: piece.weights.sum())]
        self._update_template()
        self._grow_elsewhere()
        self._retry_missed()

    def pattern(self) -> CellPattern:
        """What the hexes seen look like, each taken where its neighbours put it.

        Taken where they matched, even patches of noise would average to the template.
        """
        piece = self._largest
        points = (self.points + _neighbours_mean(piece)[0])[piece.weights > 0]
        cell = mean_cell(self.ink, piece.homography.pixels(points), piece.homography.frames(points))
        return match_pattern(as_folded(cell, self.axes), self._spacing)

    @property
    def _largest(self) -> Piece:
        return max(self.pieces, key=lambda piece: piece.weights.sum())

    def positions(self, trusted: Mask | None = None) -> tuple[Floats, Floats]:
        """Every cell's centre and frame, going by the trusted cells alone if some are given."""
        centers, frames = np.zeros_like(self.points), np.zeros((*self.points.shape, 2))
        for piece, cells in zip(self.pieces, self._voronoi_regions(), strict=True):
            weights = piece.weights if trusted is None else piece.weights * trusted
            drift = bilateral_filter(piece.drift, weights, _AGREEMENT * 0.7)
            guess, slopes = extrapolate(drift, weights)
            points = (self.points + np.where(weights[..., None] > 0, drift, guess))[cells]
            centers[cells] = piece.homography.pixels(points)
            frames[cells] = self._bent(slopes[cells]) @ piece.homography.frames(points)
        return centers, frames

    def _bent(self, slopes: Floats) -> Floats:
        """How a sloping drift distorts a hex."""
        return np.eye(2) + np.linalg.inv(self.axes) @ slopes

    def _retry_missed(self) -> None:
        """Look again for every hex that was missed, now that its surroundings are known on all sides."""
        centers, frames = self.positions()
        missed = self.within(centers, 0) & ~self.seen
        for piece, cells in zip(self.pieces, self._voronoi_regions(), strict=True):
            scores, cells = np.sqrt(piece.weights), cells & missed
            found, scores[cells] = self.template.find(self.ink, centers[cells], frames[cells])
            piece.drift[cells] = piece.homography.points(found) - self.points[cells]
            piece.weights[cells] = _confirmed(piece.drift, scores, self._chance)[cells]
            # A weak match out of line with strong neighbours is the work of a road or a name.
            drift, weight = _neighbours_mean(piece)
            piece.weights *= (piece.weights > _WEAK * weight) | (squared(piece.drift - drift) < (1.5 * _AGREEMENT) ** 2)

    def _update_template(self) -> None:
        piece = self._largest
        cells = piece.weights >= np.median(piece.weights[piece.weights > 0])
        points = (self.points + piece.drift)[cells]
        cell = mean_cell(self.ink, piece.homography.pixels(points), piece.homography.frames(points))
        self.template = Template(symmetric(cell))

    def _voronoi_regions(self) -> list[Mask]:
        """For each piece, the cells that are nearer to it than to any other."""
        unseen = [(piece.weights == 0).astype(np.uint8) for piece in self.pieces]
        owner = np.argmin([cv2.distanceTransform(cells, cv2.DIST_L2, 3) for cells in unseen], axis=0)
        return [owner == index for index in range(len(self.pieces))]

    def _grow(self, homography: Homography, seed: Mask, taken: Mask, max_rounds: int = 1000) -> Piece:
        """Match hexes ring by ring, each where those already confirmed say that it should be."""
        piece = Piece(homography, np.zeros_like(self.points), np.zeros(seed.shape))
        search = _Matches(np.full_like(self.points, np.inf), np.zeros_like(self.points), np.zeros(seed.shape))
        frontier = reached = dilate(seed, 2)
        for rounds in range(max_rounds):
            left, top, width, height = cv2.boundingRect(reached.astype(np.uint8))
            window = np.s_[max(0, top - 1) : top + height + 1, max(0, left - 1) : left + width + 1]
            known = piece.weights > 0
            if not self._advance(piece, search, frontier & ~known & ~taken & self._usable, window):
                break
            frontier = dilate((piece.weights > 0) & ~known, 2 + rounds // 8)
            reached = reached | frontier
        return piece

    def _advance(self, piece: Piece, search: _Matches, frontier: Mask, window: tuple[slice, slice]) -> bool:
        """Seek the frontier's hexes and update the piece, all within a window. False if there was none to seek."""
        points, drift, weights = self.points[window], piece.drift[window], piece.weights[window]
        sought, found, scores = search.sought[window], search.found[window], search.scores[window]
        cells = np.nonzero(frontier[window])
        guess, slopes = (table[cells] for table in extrapolate(drift, weights))
        expected = points[cells] + guess
        centers = piece.homography.pixels(expected)
        # A miss is tried again only if its neighbours now say that it was sought in the wrong place.
        due = self._in_picture(centers, 0) & (squared(centers - sought[cells]) > (_AGREEMENT * self._spacing) ** 2)
        if not due.any():
            return False
        cells = tuple(index[due] for index in cells)
        frames = self._bent(slopes[due]) @ piece.homography.frames(expected[due])
        sought[cells] = centers[due]
        found[cells], scores[cells] = self.template.find(self.ink, centers[due], frames)
        drift[cells] = piece.homography.points(found[cells]) - points[cells]
        np.maximum(weights, _confirmed(drift, scores, self._chance), out=weights)
        seen, tried = weights > 0, scores > 0
        if seen.sum() >= _MIN_FOR_A_FIT:
            piece.homography = piece.homography.refit(points[seen], found[seen], weights[seen])
            drift[tried] = piece.homography.points(found[tried]) - points[tried]
        return True

    def _grow_elsewhere(self) -> None:
        """Start new pieces where the grid is out of step with those known: another board, or a bad seam."""
        centers, frames = self.positions()
        first = self.pieces[0].weights
        usual = np.quantile(first[first > 0], 0.7)
        well_seen = 7 * _WEAK * usual  # the weight of a cell and its neighbours
        doubtful = self.within(centers, 0) & (ring_sum(first) < well_seen)
        probes = doubtful & (self.axial % 2 == 0).all(axis=-1)
        offsets, scores = self.template.find_phase(self.ink, centers[probes], frames[probes], self.axes)
        cells = np.argwhere(probes)
        is_new = (squared(offsets) > (2 * _AGREEMENT) ** 2) | ~dilate(self.seen, 2)[probes]
        worth_growing = is_new & (scores > max(_MIN_PROBE_MATCH, 0.75 * np.sqrt(usual)))
        attempts = 0
        for index in sorted(np.flatnonzero(worth_growing), key=lambda index: -scores[index]):
            cell = tuple(cells[index])
            if not doubtful[cell] or (attempts := attempts + 1) > _MAX_PIECES:
                continue
            origin = centers[cell] + (offsets[index] - self.points[cell]) @ frames[cell]
            seed = np.zeros_like(doubtful)
            seed[cell] = True
            piece = self._grow(Homography.affine(origin, frames[cell]), seed, ~dilate(doubtful, 2))
            doubtful &= ~dilate(seed) & (ring_sum(piece.weights) < well_seen)
            self._admit(piece)
        # Chance matches of one piece, deep inside another, would bend the grid there.
        around = ring_sum(ring_sum(self.weights))
        for piece in self.pieces:
            piece.weights *= ring_sum(ring_sum(piece.weights)) > _MINORITY * around
        self.pieces = [piece for piece in self.pieces if piece.weights.any()] or self.pieces[:1]

    def _admit(self, piece: Piece) -> None:
        """Give a new piece the cells that it matches better than the others do, if they are enough."""
        own, known = (weights + ring_sum(weights) / 2 for weights in (piece.weights, self.weights))
        better = own > known
        if np.count_nonzero(piece.weights * (own > 1.5 * known)) >= _MIN_IN_A_PIECE:
            piece.weights *= better
            for other in self.pieces:
                other.weights *= ~better
            self.pieces = [other for other in (*self.pieces, piece) if other.weights.any()]


def _neighbours_mean(piece: Piece) -> tuple[Floats, Floats]:
    """The drift and the weight of the cells seen around each cell, itself left out."""
    sums = np.dstack([piece.drift * piece.weights[..., None], piece.weights, piece.weights > 0])
    sums = ring_sum(sums) - sums
    return sums[..., :2] / (sums[..., 2:3] + 1e-6), sums[..., 2] / (sums[..., 3] + 1e-6)


def _confirmed(drift: Floats, scores: Floats, chance: float) -> Floats:
    """The weight of each match: 0 unless two neighbours drift the same way, which chance matches seldom do."""
    fair = (scores > _MIN_MATCH * chance).astype(np.float64)
    tolerance = _AGREEMENT * np.clip(scores / (0.25 * chance), 1, 2.5)  # a strong match needs less support
    votes = sum(beside(fair, shift) * (squared(beside(drift, shift) - drift) < tolerance**2) for shift in RING)
    return scores**2 * fair * (votes >= 2)
