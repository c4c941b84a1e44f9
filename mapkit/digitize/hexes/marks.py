"""Template matching at keypoints: the small spots of each hex are kept as patches, so that an example's symbol can be
sought in all the other hexes, wherever it stands in them."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.hexes.artwork import Block
from mapkit.digitize.hexes.measures import blur, curvatures, length
from mapkit.digitize.hexes.network import Sight
from mapkit.digitize.lattice import Singles
from mapkit.digitize.learning.activations import unit
from mapkit.digitize.patches import batches
from mapkit.geometry.hexes import Orientation, corners

Patches = NDArray[np.int8]  # hexes x marks x measures; whole numbers, so that matching is exact in any batch

MARKS_BY_SIZE = (14, 7)  # kept in each hex: small marks, and marks twice as large
MAX_REACH = 0.93  # spots on the outline belong to the grid
MIN_CONTRAST = 4.0  # a patch with less contrast than this is not stretched to full strength
GROUND_REMOVED = 0.7  # of the blurred patch, so that a change of ground under a symbol counts little
COLOR_WEIGHT, NETWORK_WEIGHT = 1 / 50, 0.5  # against 1 for the patch
UNIT = 48  # the length of a patch at full strength
UNSEEN = 0.3  # what a spot counts for when the network sees no symbol there

_DOWN, _RIGHT = (axis - 5 for axis in np.nonzero(np.hypot(*np.indices((11, 11)) - 5) < 5.5))
_BELL = np.exp(-(_DOWN**2 + _RIGHT**2) / 18, dtype=np.float32)
_WINDOW = _BELL / _BELL.sum()


def find_marks(block: Block, colors: Singles, sight: Sight, orientation: Orientation) -> list[Patches]:
    """The marks of each size."""
    owners = np.zeros(colors.shape[:2], np.uint16)
    inner = block.centers[:, None] + MAX_REACH * np.array(corners(orientation)) @ block.frames
    for number, outline in enumerate(inner.round().astype(np.int32), 1):
        cv2.fillConvexPoly(owners, outline, (number,))
    half = np.asarray(cv2.resize(colors, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), np.float32)
    return [
        _patches(picture, owners[::step, ::step], len(block.hexes), count, sight)
        for picture, step, count in zip((colors, half), (1, 2), MARKS_BY_SIZE, strict=True)
    ]


def _patches(colors: Singles, owners: NDArray[np.uint16], hexes: int, count: int, sight: Sight) -> Patches:
    width, planes = colors.shape[1], cv2.split(colors)
    smooth = [blur(plane, 2) for plane in planes]
    trace, straight, aslant = curvatures(smooth[0])
    # The lesser curvature is large on a spot or in a ring, and nil along a line or an edge.
    spot = np.abs(trace) - length(straight, aslant)
    peaks = np.flatnonzero((spot >= cv2.dilate(spot, np.ones((5, 5)))) & (spot > 0.05) & (owners > 0))
    (rows, columns), across = np.divmod(peaks, width), sight.inks["symbol"].shape[1]
    cells = rows * across // width * across + columns * across // width
    symbol = sight.inks["symbol"].take(cells)
    owner = owners[rows, columns].astype(np.intp) - 1
    order = np.lexsort((-spot.take(peaks) * (UNSEEN + symbol), owner))
    rank = np.arange(len(peaks)) - owner[order].searchsorted(owner[order])
    kept = order[rank < count]

    around = peaks[kept, None] + _DOWN * width + _RIGHT
    sharp = (
        cv2.addWeighted(blur(each, 0.6), 1, ground, -GROUND_REMOVED, 0)
        for each, ground in zip(planes, smooth, strict=True)
    )
    tinted = np.stack([plane.take(around) for plane in sharp])
    tinted -= (tinted @ _WINDOW)[..., None]
    tinted *= np.sqrt(_WINDOW)
    # Along the patch's own axis of contrast, since a symbol may be nearly as light as one of its grounds.
    detail = np.einsum("mc,cmp->mp", unit(np.vecdot(tinted, tinted[0]).T), tinted)
    detail /= np.sqrt((detail**2).sum(axis=1, keepdims=True) + MIN_CONTRAST**2)
    color = colors.reshape(-1, 3)[around[:, _BELL > 0.75]].mean(axis=1) * COLOR_WEIGHT
    seen = unit(sight.heads["symbol"][cells[kept]]) * symbol[kept, None], sight.inks["text"].take(cells[kept, None])
    measures = np.hstack([detail, color, NETWORK_WEIGHT * np.hstack(seen)])
    patches = np.zeros((hexes, count, measures.shape[1]), dtype=np.int8)
    patches[owner[kept], rank[rank < count]] = np.rint(UNIT * measures).clip(-127, 127)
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
