"""The small spots in each hex, kept as patches, so that one hex's symbol can be sought in all the others."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.hexes.measures import blur, halve
from mapkit.digitize.hexes.tiles import Singles, reach
from mapkit.digitize.lattice import Mask
from mapkit.geometry.hexes import Orientation

Patches = NDArray[np.int8]  # hexes x marks x measures; whole numbers, so that matching is exact in any batch

MARKS_BY_SIZE = (24, 10)  # small marks, and marks twice as large
FURTHEST = 0.93  # spots on the outline belong to the grid
FAINTEST = 4.0  # a patch with less contrast than this is not stretched to full strength
COLOR_WEIGHT = 1 / 50
UNIT = 48  # the length of a patch at full strength
HEXES_AT_ONCE = 512

_RADIUS = 5
_DOWN, _RIGHT = (axis - _RADIUS for axis in np.nonzero(np.hypot(*np.indices((11, 11)) - _RADIUS) < _RADIUS + 0.5))


def _bell(sigma: float) -> Singles:
    heights = np.exp(-(_DOWN**2 + _RIGHT**2) / (2 * sigma**2))
    bell: Singles = (heights / heights.sum()).astype(np.float32)
    return bell


_WINDOW = _bell(3)


def find_marks(lab: Singles, seen: Mask, orientation: Orientation) -> list[Patches]:
    """The marks of each size."""
    allowed = seen & (reach(orientation) < FURTHEST)
    small, large = MARKS_BY_SIZE
    return [_patches(lab, allowed, small), _patches(halve(lab), allowed[:, ::2, ::2], large)]


def _patches(lab: Singles, allowed: Mask, count: int) -> Patches:
    hexes, size, _ = allowed.shape
    light = cv2.extractChannel(lab, 0)
    smooth = blur(light, 2)
    xx, yy, xy = (cv2.Sobel(smooth, -1, *order) for order in ((2, 0), (0, 2), (1, 1)))
    # The lesser curvature is large on a spot or in a ring, and nil along a line or an edge.
    spot = np.abs(xx + yy) - np.sqrt((xx - yy) ** 2 + 4 * xy**2)
    peaks = np.flatnonzero((spot >= cv2.dilate(spot, np.ones((5, 5)))) & (spot > 0.05) & allowed.reshape(spot.shape))
    peaks = peaks[np.lexsort((-spot.ravel()[peaks], peaks // size**2))]
    owner = peaks // size**2
    rank = np.arange(len(peaks)) - owner.searchsorted(owner)
    peaks, owner, rank = (values[rank < count] for values in (peaks, owner, rank))

    detail = (blur(light, 0.6) - smooth * 0.7).take(peaks[:, None] + _DOWN * size + _RIGHT, mode="clip")
    detail = (detail - (detail @ _WINDOW)[:, None]) * np.sqrt(_WINDOW)
    detail /= np.sqrt((detail**2).sum(axis=1, keepdims=True) + FAINTEST**2)
    color = blur(lab, 1.4).reshape(-1, 3)[peaks] * COLOR_WEIGHT
    patches = np.zeros((hexes, count, len(_WINDOW) + 3), dtype=np.int8)
    patches[owner, rank] = np.rint(UNIT * np.hstack([detail, color])).clip(-127, 127)
    return patches


def match_marks(marks: Sequence[Patches], hexes: Sequence[int]) -> list[Singles]:
    """For each of `hexes`, all hexes x its marks: how far the most similar mark there is from that one."""
    tables = []
    for patches in marks:
        sought = patches[list(hexes)].reshape(-1, patches.shape[2]).astype(np.float32)
        table = np.empty((len(patches), len(sought)), dtype=np.float32)
        for start in range(0, len(patches), HEXES_AT_ONCE):
            block = patches[start : start + HEXES_AT_ONCE].astype(np.float32)
            apart = (block.reshape(-1, block.shape[2]) @ (-2 * sought.T)).reshape(*block.shape[:2], -1)
            apart += np.einsum("hmd,hmd->hm", block, block)[..., None]
            table[start : start + HEXES_AT_ONCE] = apart.min(axis=1)
        tables.append(np.split(np.sqrt(table + (sought**2).sum(axis=1)) / UNIT, len(hexes), axis=1))
    real = np.hstack([patches[list(hexes)].any(axis=2) for patches in marks])
    return [np.hstack(parts)[:, kept] for *parts, kept in zip(*tables, real, strict=True)]
