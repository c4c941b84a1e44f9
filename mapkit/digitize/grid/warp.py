"""How an ideal lattice lies on the image: one homography, plus a drift that varies from hex to hex.

Cells are held in tables indexed by axial coordinates, so that a cell's neighbours lie at fixed shifts.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Mask

RING = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
_NEIGHBOURHOOD = np.array([[0, 1, 1], [1, 1, 1], [1, 1, 0]], np.uint8)  # a cell and its neighbours
_MIN_SLOPE, _MAX_SLOPE = 0.012, 0.12  # drift per cell: less is noise, and more is a seam
_MAX_POINTS = 600
_MIN_DEPTH = 0.2  # a homography is not trusted where it enlarges hexes more than five times


@dataclass(frozen=True, eq=False)
class Homography:
    """A perspective mapping from hex units to pixels."""

    matrix: Floats  # (x, y, 1) @ matrix is the pixel in homogeneous coordinates

    @classmethod
    def affine(cls, origin: Floats, frame: Floats) -> Homography:
        return cls(np.column_stack([np.vstack([frame, origin]), [0, 0, 1]]))

    def refit(self, points: Floats, pixels: Floats, weights: Floats) -> Homography:
        """The weighted least-squares fit, with a penalty on perspective. Points in a line change nothing."""
        some = slice(None, None, len(points) // _MAX_POINTS + 1)
        points, pixels, weights = points[some], pixels[some], weights[some]
        if np.linalg.eigvalsh(np.cov(points.T, aweights=weights))[0] < 0.3:
            return self
        weights = weights / weights.mean()
        here, there = np.average(points, axis=0, weights=weights), np.average(pixels, axis=0, weights=weights)
        unit = np.sqrt(pixels.var(axis=0).sum() / points.var(axis=0).sum())
        source, target = points - here, (pixels - there) / unit
        rows = np.zeros((len(points), 2, 8))
        rows[:, 0, :3] = rows[:, 1, 3:6] = np.column_stack([source, np.ones(len(points))])
        rows[:, :, 6:] = -target[:, :, None] * source[:, None]
        weighted = (rows * weights[:, None, None]).reshape(-1, 8).T
        penalty = np.diag([1e-6] * 6 + [30] * 2)
        terms = np.linalg.solve(weighted @ rows.reshape(-1, 8) + penalty, weighted @ target.ravel())
        centered = np.append(terms, 1).reshape(3, 3).T
        return Homography(
            Homography.affine(-here, np.eye(2)).matrix @ centered @ Homography.affine(there, unit * np.eye(2)).matrix
        )

    def _depth(self, points: Floats) -> Floats:
        depth: Floats = np.maximum(points @ self.matrix[:2, 2:] + self.matrix[2, 2], _MIN_DEPTH)
        return depth

    def pixels(self, points: Floats) -> Floats:
        return (points @ self.matrix[:2, :2] + self.matrix[2, :2]) / self._depth(points)

    def points(self, pixels: Floats) -> Floats:
        return Homography(np.linalg.inv(self.matrix).astype(np.float64)).pixels(pixels)

    def frames(self, points: Floats) -> Floats:
        """The local 2 x 2 mapping at each point, as in `Lattice.frames`."""
        slopes = self.matrix[:2, :2] - self.matrix[:2, 2:] * self.pixels(points)[..., None, :]
        return slopes / self._depth(points)[..., None]


def squared(vectors: Floats) -> Floats:
    return np.asarray(vectors[..., 0] ** 2 + vectors[..., 1] ** 2)


def beside(table: Floats, shift: tuple[int, int]) -> Floats:
    """Each cell's neighbour at an axial step. Tables have an empty rim, so wrapping round does no harm."""
    return np.roll(table, (-shift[0], -shift[1]), axis=(0, 1))


def dilate(cells: Mask, rings: int = 1) -> Mask:
    return cv2.dilate(cells.astype(np.uint8), _NEIGHBOURHOOD, iterations=rings) > 0


def ring_sum(table: Floats | Mask) -> Floats:
    """The sum over each cell and its neighbours."""
    return cv2.filter2D(table.astype(np.float64), -1, _NEIGHBOURHOOD, borderType=cv2.BORDER_CONSTANT).astype(np.float64)


def _normalized_convolution(values: Floats, weights: Floats) -> Floats:
    """A value for every cell from the nearest ones that have weight, fading to 0 far from them all."""
    sums = np.dstack([values * weights[..., None], weights])
    total = ring_sum(sums)
    for size, share in ((3, 0.3), (7, 0.03), (15, 0.003)):
        sums = cv2.blur(cv2.blur(sums, (size, size)), (size, size))
        total += share * sums
    return total[..., :-1] / (total[..., -1:] + 1e-7)


def extrapolate(drift: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The drift that the weighted cells suggest for every cell, and its slope along each axis.

    Where the paper bends, the drift is carried on along its slope for a cell or two.
    """
    places = np.moveaxis(np.indices(weights.shape), 0, -1)
    mean = _normalized_convolution(np.dstack([drift, places, np.ones(weights.shape)]), weights)
    distance = np.clip(places * mean[..., 4:] - mean[..., 2:4], -1.5, 1.5)
    slopes = np.empty((*weights.shape, 2, 2))
    for axis, shift in enumerate(RING[:2]):
        both = np.minimum(weights, beside(weights, shift))
        rise = np.clip(beside(drift, shift) - drift, -_MAX_SLOPE, _MAX_SLOPE) * both[..., None]
        sums = cv2.blur(np.dstack([rise, both]), (5, 5))
        slope = sums[..., :2] / (sums[..., 2:] + 0.005)
        slopes[..., axis, :] = slope * np.clip(np.abs(slope) / _MIN_SLOPE - 1, 0, 1)
    return mean[..., :2] + distance[..., :1] * slopes[..., 0, :] + distance[..., 1:] * slopes[..., 1, :], slopes


def bilateral_filter(values: Floats, weights: Floats, tolerance: float) -> Floats:
    """Each value averaged with those nearby that roughly agree with it, so that the jump at a seam stays sharp."""
    around = [*RING, *((a + c, b + d) for (a, b), (c, d) in zip(RING, RING[1:] + RING[:1], strict=True))]
    total, weight = values * weights[..., None], weights + 1e-12
    for shift in around:
        other = beside(values, shift)
        agreement = np.exp(-0.5 * squared(other - values) / tolerance**2)
        share = beside(weights, shift) * agreement * (0.6 if shift in RING else 0.3)
        total += other * share[..., None]
        weight += share
    return total / weight[..., None]
