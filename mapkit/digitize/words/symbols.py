"""Blobs that may be the symbols of settlements: peaks of the determinant of the Hessian, at several scales.

Nothing here knows what a town looks like. Blobs are described by the colours in rings round them, and `naming`
learns which of those that look alike tend to have a name beside them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Indices, Lattice, Pixels
from mapkit.digitize.words.labels import Label

_SIGMAS = (0.035, 0.06, 0.1, 0.17)  # hex units
_WORKING_SIGMA = 2.0  # pixels; the picture is scaled to suit each size of blob
_MIN_RESPONSE = 3.5  # in CIELAB
_MAX_BLOBS_PER_HEX = 3  # on average, at each scale
_RINGS = (0.0, 0.7, 1.4, 2.1, 3.0)  # sigmas
_RING_POINTS = 16


@dataclass(frozen=True, eq=False)
class Blobs:
    points: Floats  # blobs x (x, y)
    radii: Floats
    descriptors: Floats  # blobs x values, in CIELAB units

    def nearest_alike(self, blobs: Indices, count: int) -> tuple[Indices, Floats]:
        """For each of some blobs, the others that look most like it, and the distances between their descriptors."""
        count = min(count, len(self.points))
        values = self.descriptors.astype(np.float32)
        norms = (values**2).sum(axis=1)
        found, distances = np.empty((len(blobs), count), np.intp), np.empty((len(blobs), count))
        for start in range(0, len(blobs), 256):
            rows = blobs[start : start + 256]
            squares = norms[rows, None] + norms - 2 * values[rows] @ values.T
            found[start : start + 256] = nearest = np.argpartition(squares, count - 1, axis=1)[:, :count]
            distances[start : start + 256] = np.sqrt(np.take_along_axis(squares, nearest, axis=1).clip(0))
        return found, distances


def find_blobs(pixels: Pixels, lattice: Lattice, labels: Sequence[Label]) -> Blobs:
    """Text is painted out first, or its letters would be the blobs that most surely stand by names."""
    pixels, in_text = pixels.copy(), np.zeros(pixels.shape[:2], np.uint8)
    for label in labels:
        for corners in (box.corners.round().astype(np.int32) for box in label.inked):
            cv2.fillConvexPoly(pixels, corners, label.lettering.ground.tolist())
            cv2.fillConvexPoly(in_text, corners, 1)
    points, radii, descriptors = [], [], []
    for level, sigma in enumerate(_SIGMAS):
        zoom = _WORKING_SIGMA / (sigma * lattice.spacing)
        scaled = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        lab = cv2.cvtColor(scaled.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
        peaks = _peaks(lab, _MAX_BLOBS_PER_HEX * len(lattice))
        found = (peaks + 0.5) / zoom - 0.5
        columns, rows = found.round().astype(int).clip(0, np.array(in_text.shape[::-1]) - 1).T
        is_clear = in_text[rows, columns] == 0
        points.append(found[is_clear])
        radii.append(np.full(is_clear.sum(), 1.4 * sigma * lattice.spacing))
        descriptors.append(np.column_stack([_rings(lab, peaks[is_clear]), np.full(is_clear.sum(), 12.0 * level)]))
    return Blobs(np.vstack(points), np.concatenate(radii), np.vstack(descriptors))


def _peaks(lab: cv2.typing.MatLike, most: int) -> Floats:
    smooth = cv2.GaussianBlur(lab, (0, 0), _WORKING_SIGMA)
    xx, yy = cv2.Sobel(smooth, -1, 2, 0, ksize=1), cv2.Sobel(smooth, -1, 0, 2, ksize=1)
    xy = cv2.Sobel(smooth, -1, 1, 1, ksize=3, scale=0.25)
    response = np.sqrt((xx * yy - xy**2).sum(axis=2).clip(0)) * _WORKING_SIGMA**2
    is_peak = (response >= cv2.dilate(response, np.ones((5, 5), np.uint8))) & (response > _MIN_RESPONSE / 2)
    rows, columns = np.nonzero(is_peak)
    strongest = np.argsort(-response[rows, columns], kind="stable")[:most]
    return np.column_stack([columns, rows])[strongest].astype(float)


def _rings(lab: cv2.typing.MatLike, points: Floats) -> Floats:
    """The median colour of each ring, and how its lightness varies. Neither changes as a symbol turns."""
    smooth = cv2.GaussianBlur(lab, (0, 0), 0.6)
    turns = np.linspace(0, 2 * np.pi, _RING_POINTS, endpoint=False)
    circle, values = np.column_stack([np.cos(turns), np.sin(turns)]), []
    for radius in _RINGS:
        at = (points[:, None] + radius * _WORKING_SIGMA * circle).round().astype(int)
        ring = smooth[at[..., 1].clip(0, lab.shape[0] - 1), at[..., 0].clip(0, lab.shape[1] - 1)]
        weight = 1.0 if radius < 2 else 0.5  # the outer rings are mostly the ground
        values += [weight * np.median(ring, axis=1), weight * 2 * ring[..., :1].std(axis=1)]
    return np.hstack(values)
