"""Blobs that may be the symbols of settlements: spots, by the determinant of the Hessian, and circles.

Nothing here knows what a town looks like. Blobs are described by the colours in rings round them, and `matching`
learns which of those that look alike tend to have a name beside them.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Indices, Lattice, Pixels
from mapkit.digitize.words.labels import Label

_SPOT_RADII = (0.05, 0.085, 0.14, 0.24)  # hex units
_CIRCLE_RADII = (0.085, 0.12, 0.17)
_SPOT_RADIUS = 2.8  # pixels, as is the next; the picture is scaled to suit each size of blob
_CIRCLE_RADIUS = 5.0
_MIN_SPOT_RESPONSE = 2.0  # in CIELAB
_MIN_ROUNDNESS = 0.45
_FAINT_EDGE = 3.0  # in lightness for each pixel
_MAX_BLOBS_PER_HEX = 2  # on average, of each size
_RINGS = (0.0, 0.5, 1.0, 1.5, 2.1)  # radii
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
    """Those in text are left out, and the rest are described with the text painted over."""
    bare, in_text = pixels.copy(), np.zeros(pixels.shape[:2], np.uint8)
    for label in labels:
        for box in label.inked:
            cv2.fillConvexPoly(bare, box.corners.round().astype(np.int32), label.lettering.ground.tolist())
            cv2.fillConvexPoly(in_text, box.grown(0, 0.05 * box.height).corners.round().astype(np.int32), 1)
    points, radii, descriptors = [], [], []
    for respond, working_radius, floor, sizes in (
        (_hessian_response, _SPOT_RADIUS, _MIN_SPOT_RESPONSE, _SPOT_RADII),
        (_roundness, _CIRCLE_RADIUS, _MIN_ROUNDNESS, _CIRCLE_RADII),
    ):
        for radius in sizes:
            zoom = working_radius / (radius * lattice.spacing)
            lab = _scaled_lab(bare, zoom)
            # Both the text and the patches that hide it make blobs of their own.
            response = np.minimum(respond(lab), respond(_scaled_lab(pixels, zoom)))
            peaks = _peaks(response, floor, _MAX_BLOBS_PER_HEX * len(lattice))
            found = (peaks + 0.5) / zoom - 0.5
            columns, rows = found.round().astype(int).clip(0, np.array(in_text.shape[::-1]) - 1).T
            is_clear = in_text[rows, columns] == 0
            points.append(found[is_clear])
            radii.append(np.full(is_clear.sum(), radius * lattice.spacing))
            rings = _rings(lab, peaks[is_clear], working_radius)
            kind = [25 * math.log(radius), 100 * (respond is _roundness)]
            weight = 0.4 if respond is _roundness else 1  # few things are round, so colour need tell less
            descriptors.append(np.column_stack([weight * rings, np.tile(kind, (len(rings), 1))]))
    return Blobs(np.vstack(points), np.concatenate(radii), np.vstack(descriptors))


def _scaled_lab(pixels: Pixels, zoom: float) -> cv2.typing.MatLike:
    scaled = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    return cv2.cvtColor(scaled.astype(np.float32) / 255, cv2.COLOR_RGB2Lab)


def _hessian_response(lab: cv2.typing.MatLike) -> Floats:
    sigma = _SPOT_RADIUS / math.sqrt(2)
    smooth = cv2.GaussianBlur(lab, (0, 0), sigma)
    xx, yy = cv2.Sobel(smooth, -1, 2, 0, ksize=1), cv2.Sobel(smooth, -1, 0, 2, ksize=1)
    xy = cv2.Sobel(smooth, -1, 1, 1, ksize=3, scale=0.25)
    return np.asarray(np.sqrt((xx * yy - xy**2).sum(axis=2).clip(0)) * sigma**2)


def _roundness(lab: cv2.typing.MatLike) -> Floats:
    """How far the edges on a circle round each pixel run along it, up to 1: a phase-coded circular Hough transform."""
    dx, dy = (cv2.Sobel(lab[..., 0], -1, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    strength = dx**2 + dy**2 + _FAINT_EDGE**2
    y, x = np.mgrid[-8:9, -8:9]
    band = np.exp(-((np.hypot(x, y) - _CIRCLE_RADIUS) ** 2) / 2)
    kernel = band * np.exp(2j * np.arctan2(y, x)) / band.sum()
    along = cv2.filter2D((dx**2 - dy**2) / strength, -1, kernel.real)
    return np.asarray(along + cv2.filter2D(2 * dx * dy / strength, -1, kernel.imag))


def _peaks(response: Floats, floor: float, most: int) -> Floats:
    rows, columns = np.nonzero((response >= cv2.dilate(response, np.ones((5, 5), np.uint8))) & (response > floor))
    strongest = np.argsort(-response[rows, columns], kind="stable")[:most]
    return np.column_stack([columns, rows])[strongest].astype(float)


def _rings(lab: cv2.typing.MatLike, points: Floats, unit: float) -> Floats:
    """The median colour of each ring, and how its lightness varies. Neither changes as a symbol turns."""
    smooth = cv2.GaussianBlur(lab, (0, 0), 0.6)
    turns = np.linspace(0, 2 * np.pi, _RING_POINTS, endpoint=False)
    circle, values = np.column_stack([np.cos(turns), np.sin(turns)]), []
    for radius in _RINGS:
        at = (points[:, None] + radius * unit * circle).round().astype(int)
        ring = smooth[at[..., 1].clip(0, lab.shape[0] - 1), at[..., 0].clip(0, lab.shape[1] - 1)]
        weight = 1.0 if radius < 1.5 else 0.5  # the outer rings are mostly the ground
        values += [weight * np.median(ring, axis=1), weight * 2 * ring[..., :1].std(axis=1)]
    return np.hstack(values)
