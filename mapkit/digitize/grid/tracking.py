"""Following the grid outward from a seed, hex by hex, across folds, seams and gaps."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from mapkit.digitize.grid import matching
from mapkit.digitize.grid.ink import Plane, cut_patches, signed
from mapkit.digitize.grid.matching import PER_HEX, Stencil, mean_cell, symmetric
from mapkit.digitize.grid.warp import RING, View, beside, ring_sum, smooth, spread, widen
from mapkit.digitize.lattice import Floats, Mask
from mapkit.geometry.hexes import RADIUS, Orientation, axial_to_point

_PERSPECTIVE_ROOM = 1.7  # times as many hexes as the seed's size predicts may lie toward an edge
_WEAKEST_MATCH = 0.14
_AGREEMENT = 0.04  # hex units; neighbours that drift alike within this confirm each other
_FEWEST_FOR_A_VIEW = 7
_FEWEST_IN_A_PIECE = 10
_MOST_PIECES = 12


@dataclass(eq=False)
class Piece:
    """A stretch of unbroken grid. Its tables cover all cells; `weights` is 0 where it was not seen."""

    view: View
    drift: Floats  # hex units
    weights: Floats


class Tracker:
    """The cells that may cover an ink picture, in tables by axial coordinates, and where the grid was seen."""

    def __init__(self, ink: Plane, orientation: Orientation, origin: Floats, frame: Floats) -> None:
        self.ink, self.orientation = ink, orientation
        self.size = np.array(ink.shape[::-1])
        axes = np.array([axial_to_point(step, orientation) for step in ((1, 0), (0, 1))])
        corners = (self.size * np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) - origin) @ np.linalg.inv(axes @ frame)
        low = np.floor(_PERSPECTIVE_ROOM * corners.min(axis=0)).astype(np.intp) - 5
        high = np.ceil(_PERSPECTIVE_ROOM * corners.max(axis=0)).astype(np.intp) + 5
        self.axial = np.stack(np.meshgrid(*map(np.arange, low, high + 1), indexing="ij"), axis=-1)
        self.points: Floats = self.axial @ axes
        self.pieces: list[Piece] = []
        self._start = View.flat_on(origin, frame)
        self._seed: Mask = (self.axial == 0).all(axis=-1)
        near = widen(self._seed, 2) & self.within(self._start.pixels(self.points), 0)
        cell = mean_cell(ink, self._start.pixels(self.points[near]), self._start.frames(self.points[near]))
        self.stencil = Stencil(symmetric(cell, turns=6))

    def within(self, centers: Floats, beyond: float) -> Mask:
        """The cells whose centres lie in the picture, or at most `beyond` pixels outside it."""
        inside: Mask = ((centers >= -0.5 - beyond) & (centers <= self.size - 0.5 + beyond)).all(axis=-1)
        inside[:2] = inside[-2:] = inside[:, :2] = inside[:, -2:] = False
        return inside

    @property
    def seen(self) -> Mask:
        seen: Mask = sum((piece.weights for piece in self.pieces), np.zeros(self._seed.shape)) > 0
        return seen

    def follow(self) -> bool:
        """Grow from the seed, and again wherever more grid shows. False if the seed led nowhere."""
        first = self._grow(self._start, self._seed, np.zeros_like(self._seed))
        if np.count_nonzero(first.weights) < _FEWEST_FOR_A_VIEW:
            return False
        self.pieces.append(first)
        self._learn(turns=6)
        self._grow_elsewhere()
        return True

    def layout(self, trusted: Mask | None = None) -> tuple[Floats, Floats]:
        """Every cell's centre and frame, going by the trusted cells alone if some are given."""
        centers, frames = np.zeros_like(self.points), np.zeros((*self.points.shape, 2))
        for piece, cells in zip(self.pieces, self._territories(), strict=True):
            weights = piece.weights if trusted is None else piece.weights * trusted
            drift = smooth(piece.drift, weights, _AGREEMENT * 0.7)
            points = (self.points + np.where(weights[..., None] > 0, drift, spread(drift, weights)))[cells]
            centers[cells], frames[cells] = piece.view.pixels(points), piece.view.frames(points)
        return centers, frames

    def polish(self) -> None:
        """Look again for every hex that was missed, now that its surroundings are known on all sides."""
        centers, frames = self.layout()
        missed = self.within(centers, 0) & ~self.seen
        for piece, cells in zip(self.pieces, self._territories(), strict=True):
            scores, cells = np.sqrt(piece.weights), cells & missed
            found, scores[cells] = self.stencil.find(self.ink, centers[cells], frames[cells])
            piece.drift[cells] = piece.view.points(found) - self.points[cells]
            piece.weights = _confirmed(piece.drift, scores)
            self._learn(turns=2)

    def _learn(self, turns: int) -> None:
        piece = self.pieces[0]
        cells = piece.weights >= np.median(piece.weights[piece.weights > 0])
        points = (self.points + piece.drift)[cells]
        cell = mean_cell(self.ink, piece.view.pixels(points), piece.view.frames(points))
        self.stencil = Stencil(symmetric(cell, turns))

    def _territories(self) -> list[Mask]:
        """For each piece, the cells that are nearer to it than to any other."""
        unseen = [(piece.weights == 0).astype(np.uint8) for piece in self.pieces]
        owner = np.argmin([cv2.distanceTransform(cells, cv2.DIST_L2, 3) for cells in unseen], axis=0)
        return [owner == index for index in range(len(self.pieces))]

    def _grow(self, view: View, seed: Mask, taken: Mask) -> Piece:
        found, drift = np.zeros_like(self.points), np.zeros_like(self.points)
        scores, weights = np.zeros(seed.shape), np.zeros(seed.shape)
        tried, frontier, rings = np.zeros_like(seed), widen(seed, 2), 0
        while True:
            expected = self.points + spread(drift, weights)
            centers = view.pixels(expected)
            frontier &= ~tried & ~taken & self.within(centers, 0)
            if not frontier.any():
                return Piece(view, drift, weights)
            found[frontier], scores[frontier] = self.stencil.find(
                self.ink, centers[frontier], view.frames(expected[frontier])
            )
            tried |= frontier
            drift[tried] = view.points(found[tried]) - self.points[tried]
            weights = _confirmed(drift, scores)
            seen = weights > 0
            if seen.sum() >= _FEWEST_FOR_A_VIEW:
                view = View.fit(self.points[seen], found[seen], np.sqrt(weights[seen]))
                drift[tried] = view.points(found[tried]) - self.points[tried]
            rings += 1
            frontier = widen(seen, 2 + rings // 12)

    def _grow_elsewhere(self) -> None:
        """Start new pieces where the grid is out of step with those known: another board, or a bad seam."""
        centers, frames = self.layout()
        unknown = self.within(centers, 0) & (ring_sum(self.seen.astype(np.float64)) < 3)
        probes = unknown & (self.axial % 2 == 0).all(axis=-1) & (ring_sum(unknown.astype(np.float64)) > 4.5)
        cells = np.argwhere(probes)
        if not len(cells):
            return
        offsets, scores = self._probe(centers[probes], frames[probes])
        usual = np.sqrt(np.median(self.pieces[0].weights[self.pieces[0].weights > 0]))
        for index in np.argsort(-scores, kind="stable"):
            cell = tuple(cells[index])
            if scores[index] < max(0.45, 0.8 * usual) or len(self.pieces) == _MOST_PIECES:
                return
            if not unknown[cell]:
                continue
            origin = centers[cell] + (offsets[index] - self.points[cell]) @ frames[cell]
            seed = np.zeros_like(unknown)
            seed[cell] = True
            piece = self._grow(View.flat_on(origin, frames[cell]), seed, self.seen & ~unknown)
            unknown &= ~widen(seed | (piece.weights > 0))
            if np.count_nonzero(piece.weights) >= _FEWEST_IN_A_PIECE:
                for other in self.pieces:
                    other.weights[piece.weights > 0] = 0
                self.pieces.append(piece)

    def _probe(self, centers: Floats, frames: Floats) -> tuple[Floats, Floats]:
        """The offset and score of a grid at any phase, from the mean of the seven cells around each centre."""
        reach = round(RADIUS * PER_HEX)
        steps = np.array([axial_to_point(step, self.orientation) for step in ((0, 0), *RING)])
        offsets, scores = np.zeros_like(centers), np.zeros(len(centers))
        for index, (center, frame) in enumerate(zip(centers, frames, strict=True)):
            patches = cut_patches(self.ink, center + steps @ frame, frame, matching.RADIUS + reach, PER_HEX)
            mean = signed(patches).mean(axis=0)
            _, score, _, place = cv2.minMaxLoc(cv2.matchTemplate(mean, self.stencil.picture, cv2.TM_CCORR))
            offsets[index] = (np.array(place) - reach) / PER_HEX
            scores[index] = score / np.sqrt((mean**2).mean() * np.pi * matching.RADIUS**2 + 5)
        return offsets, scores


def _confirmed(drift: Floats, scores: Floats) -> Floats:
    """The weight of each match: 0 unless two neighbours drift the same way, which chance matches seldom do."""
    fair = (scores > _WEAKEST_MATCH).astype(np.float64)
    votes = sum(
        beside(fair, shift) * (((beside(drift, shift) - drift) ** 2).sum(axis=-1) < _AGREEMENT**2) for shift in RING
    )
    weights: Floats = scores**2 * fair * (votes >= 2)
    return weights
