"""Every hex cut from the scan as an upright square tile of one size."""

from __future__ import annotations

import math
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.lattice import Floats, Indices, Lattice, Pixels, outline_share
from mapkit.digitize.patches import cut_patches
from mapkit.geometry.hexes import Orientation

Singles = NDArray[np.float32]

PITCH = 48  # tile pixels between neighbouring centres
SIZE = 56  # just holds a hex from corner to corner
SOFTENING = 0.36  # the blur before reducing, in tile pixels, which keeps a halftone screen from aliasing

_AXIS = (np.arange(SIZE) - (SIZE - 1) / 2) / PITCH
POINTS = np.stack(np.meshgrid(_AXIS, _AXIS), axis=-1)  # SIZE x SIZE x (x, y) in hex units


@cache
def reach(orientation: Orientation) -> Singles:
    """SIZE x SIZE: 0 at the centre, 1 on the hex's outline."""
    return outline_share(POINTS, orientation).astype(np.float32)


def sample_colors(pixels: Pixels, lattice: Lattice, hexes: Indices | slice, points: Floats) -> Pixels:
    """Hexes x points x RGB: the nearest pixel to each point, given in hex units."""
    at = np.rint(lattice.centers[hexes, None] + points @ lattice.frames[hexes]).astype(np.intp)
    colors: Pixels = pixels[at[..., 1].clip(0, pixels.shape[0] - 1), at[..., 0].clip(0, pixels.shape[1] - 1)]
    return colors


def cut_tiles(pixels: Pixels, lattice: Lattice, hexes: Indices | slice) -> Pixels:
    """Hexes x SIZE x SIZE x RGB. A hex that the image's edge cuts is completed by its mirror image."""
    extent = np.array(pixels.shape[1::-1])
    centers, frames = lattice.centers[hexes], lattice.frames[hexes]
    margins = np.abs(frames).sum(axis=1) * SIZE / PITCH / 2 + 2
    lows = np.clip(centers - margins, 0, extent - 1).astype(int)
    highs = np.clip(centers + margins, 1, extent).astype(int)
    sigma = SOFTENING * math.sqrt(max((lattice.spacing / PITCH) ** 2 - 1, 1e-6))
    kernel = (2 * round(2 * sigma) + 1,) * 2
    tiles = np.empty((len(centers), SIZE, SIZE, 3), dtype=np.uint8)
    for tile, low, high, center, frame in zip(tiles, lows, highs, centers, frames, strict=True):
        crop = cv2.GaussianBlur(pixels[low[1] : high[1], low[0] : high[0]].copy(), kernel, sigma)
        [tile[:]] = cut_patches(crop, center[None] - low, frame / PITCH, (SIZE, SIZE), border=cv2.BORDER_REFLECT)
    return tiles
