"""The small spots in each hex, kept as patches, so that one hex's symbol can be sought in all the others."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.hexes.measures import blur, curvatures, halve
from mapkit.digitize.hexes.tiles import Singles, reach
from mapkit.digitize.lattice import Mask
from mapkit.geometry.hexes import Orientation

Patches = NDArray[np.int8]  # hexes x marks x measures; whole numbers, so that matching is exact in any batch

MARKS_BY_SIZE = (24, 10)  # small marks, and marks twice as large
MAX_REACH = 0.93  # spots on the outline belong to the grid
MIN_CONTRAST = 4.0  # a patch with less contrast than this is not stretched to full strength
MIN_SPOT = 0.05
GROUND_REMOVED = 0.7  # of the blurred patch, so that a change of ground under a symbol counts little
COLOR_WEIGHT = 1 / 50
UNIT = 48  # the length of a patch at full strength
COPIES = 4  # a mark is averaged over this many hexes, its own among them
HEXES_AT_ONCE = 64

_RADIUS = 5
_DOWN, _RIGHT = (axis - _RADIUS for axis in np.nonzero(np.hypot(*np.indices((11, 11)) - _RADIUS) < _RADIUS + 0.5))


def _bell(sigma: float) -> Singles:
    heights = np.exp(-(_DOWN**2 + _RIGHT**2) / (2 * sigma**2))
    bell: Singles = (heights / heights.sum()).astype(np.float32)
    return bell


_WINDOW = _bell(3)


def find_marks(lab: Singles, seen: Mask, orientation: Orientation) -> list[Patches]:
    """The marks of each size."""
    allowed = seen & (reach(orientation) < MAX_REACH)
    small, large = MARKS_BY_SIZE
    return [_patches(lab, allowed, small), _patches(halve(lab), allowed[:, ::2, ::2], large)]


def _patches(lab: Singles, allowed: Mask, count: int) -> Patches:
    hexes, size, _ = allowed.shape
    light = cv2.extractChannel(lab, 0)
    smooth = blur(light, 2)
    total, difference = curvatures(smooth)
    # The lesser curvature is large on a spot or in a ring, and nil along a line or an edge.
    spot = np.abs(total) - difference
    peaks = np.flatnonzero(
        (spot >= cv2.dilate(spot, np.ones((5, 5)))) & (spot > MIN_SPOT) & allowed.reshape(spot.shape)
    )
    peaks = peaks[np.lexsort((-spot.ravel()[peaks], peaks // size**2))]
    owner = peaks // size**2
    rank = np.arange(len(peaks)) - owner.searchsorted(owner)
    peaks, owner, rank = (values[rank < count] for values in (peaks, owner, rank))

    detail = (blur(light, 0.6) - smooth * GROUND_REMOVED).take(peaks[:, None] + _DOWN * size + _RIGHT, mode="clip")
    detail = (detail - (detail @ _WINDOW)[:, None]) * np.sqrt(_WINDOW)
    detail /= np.sqrt((detail**2).sum(axis=1, keepdims=True) + MIN_CONTRAST**2)
    color = blur(lab, 1.4).reshape(-1, 3)[peaks] * COLOR_WEIGHT
    patches = np.zeros((hexes, count, len(_WINDOW) + 3), dtype=np.int8)
    patches[owner, rank] = np.rint(UNIT * np.hstack([detail, color])).clip(-127, 127)
    return patches


def match_marks(marks: Sequence[Patches], hexes: Sequence[int]) -> list[Singles]:
    """For each of `hexes`, all hexes x its marks: how far the most similar mark there is from that one.

    Each mark is sought twice: as it is, and in any colour.
    """
    tables, real = [], []
    for patches in marks:
        own = patches[list(hexes)]
        sought = _typical(patches, own.reshape(-1, own.shape[2]).astype(np.float32))
        table = _nearest(patches, np.vstack([_query(sought, colored=True), _query(sought, colored=False)]))
        tables += [half.reshape(len(patches), *own.shape[:2]) for half in np.hsplit(table, 2)]
        real += [own.any(axis=2)] * 2
    apart = np.sqrt(np.concatenate(tables, axis=2) / UNIT**2, dtype=np.float32)
    kept = np.hstack(real)
    return [apart[:, index, kept[index]] for index in range(len(hexes))]


def _typical(patches: Patches, sought: Singles) -> Singles:
    """Each mark averaged with its nearest copies, which wipes away whatever happens to lie beside it."""
    query = _query(sought, colored=True)
    closest = np.argsort(_nearest(patches, query).T, axis=1, kind="stable")[:, :COPIES]
    marks = _extended(patches[closest])  # sought x copies x marks x measures
    best = (marks @ query[:, None, :, None]).argmin(axis=2, keepdims=True)
    typical: Singles = np.rint(np.take_along_axis(marks, best, axis=2)[:, :, 0, :-3].mean(axis=1))
    return typical


def _nearest(patches: Patches, query: Singles) -> Singles:
    """Hexes x queries: the squared distance to the hex's most similar mark."""
    table = np.empty((len(patches), len(query)), dtype=np.float32)
    for start in range(0, len(patches), HEXES_AT_ONCE):
        block = _extended(patches[start : start + HEXES_AT_ONCE].transpose(1, 0, 2))
        apart = (block.reshape(-1, block.shape[2]) @ query.T).reshape(*block.shape[:2], -1)
        apart.min(axis=0, out=table[start : start + HEXES_AT_ONCE])
    return table


def _extended(patches: Patches) -> Singles:
    """Marks followed by the squared lengths of their shape and of their colour, and by 1."""
    marks = np.ones((*patches.shape[:-1], patches.shape[-1] + 3), dtype=np.float32)
    marks[..., :-3] = patches
    for column, part in ((-3, marks[..., :-6]), (-2, marks[..., -6:-3])):
        marks[..., column] = np.einsum("...d,...d->...", part, part)
    return marks


def _query(sought: Singles, colored: bool) -> Singles:
    """The rows whose product with an extended mark is its squared distance from each one sought."""
    kept = np.hstack([sought[:, :-3], sought[:, -3:] * colored])
    ones = np.ones(len(kept), dtype=np.float32)
    return np.column_stack([-2 * kept, ones, ones * colored, (kept**2).sum(axis=1)])
