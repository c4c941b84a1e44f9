"""Cutting patches out of an image by an affine warp, so that every hex looks upright and of one size."""

from __future__ import annotations

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Pixels

MAX_SIDE = 32_000  # pixels; OpenCV cannot warp a larger image


def cut_patches(
    image: cv2.typing.MatLike,
    centers: Floats,
    steps: Floats,
    size: tuple[int, int],
    *,
    interpolation: int = cv2.INTER_LINEAR,
    border: int = cv2.BORDER_REPLICATE,
    fill: int = 0,
) -> Pixels:
    """Patches x height x width, and x channels if the image has them. `size` is (width, height).

    `centers` is patches x (x, y). `steps` is 2 x 2, or that for each patch: the move in the image for one pixel of
    the patch to the right, and for one down. `fill` is the value beyond the image with `cv2.BORDER_CONSTANT`.
    """
    warps = np.empty((len(centers), 2, 3))
    warps[..., :2], warps[..., 2] = steps.swapaxes(-1, -2), centers - (np.array(size) - 1) / 2 @ steps
    patches = np.empty((len(centers), size[1], size[0], *image.shape[2:]), np.uint8)
    for warp, patch in zip(warps, patches, strict=True):
        cv2.warpAffine(image, warp, size, patch, interpolation | cv2.WARP_INVERSE_MAP, border, (fill,))
    return patches


def batches(count: int, size: int = 256) -> list[slice]:
    """Patches are worked on a few at a time, to bound memory and stay in the cache."""
    return [slice(start, start + size) for start in range(0, count, size)]
