"""Template matching at keypoints: the small spots of each hex are kept as patches, so that an example's symbol can be
sought in all the other hexes, wherever it stands in them."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.hexes.measures import blur, curvatures
from mapkit.digitize.hexes.tiles import Singles, reach
from mapkit.digitize.lattice import Mask
from mapkit.digitize.patches import batches
from mapkit.geometry.hexes import Orientation

Patches = NDArray[np.int8]  # hexes x marks x measures; whole numbers, so that matching is exact in any batch

MARKS_BY_SIZE = (14, 7)  # kept in each hex: small marks, and marks twice as large
MAX_REACH = 0.93  # spots on the outline belong to the grid
MIN_CONTRAST = 4.0  # a patch with less contrast than this is not stretched to full strength
GROUND_REMOVED = 0.7  # of the blurred patch, so that a change of ground under a symbol counts little
COLOR_WEIGHT = 1 / 50
UNIT = 48  # the length of a patch at full strength

_DOWN, _RIGHT = (axis - 5 for axis in np.nonzero(np.hypot(*np.indices((11, 11)) - 5) < 5.5))
_BELL = np.exp(-(_DOWN**2 + _RIGHT**2) / 18, dtype=np.float32)
_WINDOW = _BELL / _BELL.sum()


def find_marks(lab: Singles, orientation: Orientation) -> list[Patches]:
    """The marks of each size, on tiles that stand one above the other."""
    allowed, (small, large) = reach(orientation) < MAX_REACH, MARKS_BY_SIZE
    half = np.asarray(cv2.resize(lab, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.float32)
    return [_patches(lab, allowed, small), _patches(half, allowed[::2, ::2], large)]


def _patches(lab: Singles, allowed: Mask, count: int) -> Patches:
    size, light = len(allowed), cv2.extractChannel(lab, 0)
    smooth = blur(light, 2)
    total, difference = curvatures(smooth)
    # The lesser curvature is large on a spot or in a ring, and nil along a line or an edge.
    spot = np.abs(total) - difference
    is_peak = (spot >= cv2.dilate(spot, np.ones((5, 5)))) & (spot > 0.05)
    peaks = np.flatnonzero(is_peak.reshape(-1, size, size) & allowed)
    peaks = peaks[np.lexsort((-spot.ravel()[peaks], peaks // size**2))]
    owner = peaks // size**2
    rank = np.arange(len(peaks)) - owner.searchsorted(owner)
    peaks, owner, rank = (values[rank < count] for values in (peaks, owner, rank))

    detail = (blur(light, 0.6) - smooth * GROUND_REMOVED).take(peaks[:, None] + _DOWN * size + _RIGHT, mode="clip")
    detail = (detail - (detail @ _WINDOW)[:, None]) * np.sqrt(_WINDOW)
    detail /= np.sqrt((detail**2).sum(axis=1, keepdims=True) + MIN_CONTRAST**2)
    color = blur(lab, 1.4).reshape(-1, 3)[peaks] * COLOR_WEIGHT
    patches = np.zeros((len(lab) // size, count, len(_WINDOW) + 3), dtype=np.int8)
    patches[owner, rank] = np.rint(UNIT * np.hstack([detail, color])).clip(-127, 127)
    return patches


def match_marks(marks: list[Patches], hexes: list[int]) -> list[Singles]:
    """For each of `hexes`, all hexes x its marks: the squared distance to the most similar mark there."""
    tables = []
    for patches in marks:
        sought = patches[hexes].reshape(-1, patches.shape[2]).astype(np.float32)
        table = np.empty((len(patches), len(sought)), dtype=np.float32)
        for batch in batches(len(patches), 64):
            block = patches[batch].swapaxes(0, 1).astype(np.float32, order="C").reshape(-1, patches.shape[2])
            apart = block @ (-2 * sought.T)
            apart += np.einsum("md,md->m", block, block)[:, None]
            table[batch] = apart.reshape(patches.shape[1], -1, len(sought)).min(axis=0)
        tables.append((table + (sought**2).sum(axis=1)).reshape(len(patches), len(hexes), -1) / UNIT**2)
    distances, real = np.concatenate(tables, axis=2), np.hstack([patches[hexes].any(axis=2) for patches in marks])
    return [distances[:, index, kept] for index, kept in enumerate(real)]
