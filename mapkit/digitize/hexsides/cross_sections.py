"""The colours across a line: how they are laid out, and how they change with its width and the ground under it."""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.typing import NDArray

Singles = NDArray[np.float32]

FLANKS = (1.5, 3.0, 5.0, 8.0, 13.0)  # to either side of the middle, in 64ths of a hex

# The order of the colours, each a luma and two chromas. They read the same whichever way the line is followed.
CENTRE, NEAR_ALONG, FAR_ALONG, BLURRED = range(4)
FIRST_FLANK = 4  # each flank is the lesser and then the greater of its two sides
SWING = FIRST_FLANK + 2 * len(FLANKS)  # not a colour, but how much the colour changes along the line

CHANNEL_WEIGHTS = np.array([1, 2, 2], np.float32)  # chroma varies less than luma, and says as much
GREY = np.array([0, 128, 128], np.float32)
OPAQUE = 0.77  # a colour that differs from the ground by this share of the line's contrast is all line


def colors_of(described: Singles) -> Singles:
    """A view of the cross-sections in some descriptions: ... x colours x channels."""
    return described[..., : 3 * SWING].reshape(*described.shape[:-1], SWING, 3)


def opacity(colors: Singles) -> tuple[Singles, Singles]:
    """For each colour of some cross-sections, how much of it is the line's own, and the ground that the rest shows."""
    ground = np.tile(colors[:, -2:], (1, SWING // 2, 1))
    ground[:, :FIRST_FLANK] = (colors[:, -2:-1] + colors[:, -1:]) / 2
    apart = np.abs(colors - ground) @ CHANNEL_WEIGHTS
    rings = np.maximum(apart[:, ::2], apart[:, 1::2])
    inside = np.maximum.accumulate(rings[:, ::-1], axis=1)[:, ::-1]  # what a casing encloses is line too
    return np.minimum(inside / (OPAQUE * inside[:, :1] + 1), 1).repeat(2, axis=1)[..., None], ground


@cache
def widening(factor: float) -> Singles:
    """The matrix that turns the colours of a cross-section into those of the same line, `factor` times as wide."""
    distances = np.array([0, *FLANKS])
    shares = np.array([np.interp(distances[1:] / factor, distances, unit) for unit in np.eye(len(distances))]).T
    same = np.eye(SWING, dtype=np.float32)
    matrix = same.copy()
    for side in (FIRST_FLANK, FIRST_FLANK + 1):
        matrix[side::2, CENTRE], matrix[side::2, side::2] = shares[:, 0], shares[:, 1:]
    matrix[BLURRED] += (matrix - same)[FIRST_FLANK : FIRST_FLANK + 4].sum(axis=0) / 6
    return matrix
