"""Every hex cut from the scan as an upright square tile of one size."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.lattice import Lattice, Mask, Pixels
from mapkit.geometry.hexes import Orientation, side_middle

Singles = NDArray[np.float32]

PITCH = 48  # tile pixels between neighbouring centres
SIZE = 64  # a tile shows a little of its neighbours, for the filters to work on

_AXIS = (np.arange(SIZE) - (SIZE - 1) / 2) / PITCH
POINTS = np.stack(np.meshgrid(_AXIS, _AXIS), axis=-1)  # SIZE x SIZE x (x, y) in hex units


def reach(orientation: Orientation) -> Singles:
    """For each tile pixel: 0 at the centre, 1 on the hex's outline."""
    middles = np.array([side_middle(direction, orientation) for direction in range(6)])
    share: Singles = (4 * POINTS @ middles.T).max(axis=-1).astype(np.float32)
    return share


def cut_tiles(pixels: Pixels, lattice: Lattice) -> tuple[Pixels, Mask]:
    """Hexes x SIZE x SIZE x RGB, and which of those pixels lie on the image."""
    height, width = pixels.shape[:2]
    # Cutting at a whole multiple of the size and averaging down keeps a halftone screen from aliasing.
    fine = max(1, int(np.ceil(lattice.spacing / PITCH - 0.25)))
    side = SIZE * fine
    tiles = np.empty((len(lattice), SIZE, SIZE, 3), dtype=np.uint8)
    seen = np.ones((len(lattice), SIZE, SIZE), dtype=bool)
    for index, (center, frame) in enumerate(zip(lattice.centers, lattice.frames, strict=True)):
        margin = np.abs(frame).sum(axis=0) * SIZE / PITCH / 2 + 2
        low = np.clip(center - margin, 0, (width - 1, height - 1)).astype(int)
        high = np.clip(center + margin, 1, (width, height)).astype(int)
        step = frame.T / (PITCH * fine)
        tile = cv2.warpAffine(
            pixels[low[1] : high[1], low[0] : high[0]],
            np.column_stack([step, center - low - step.sum(axis=1) * (side - 1) / 2]),
            (side, side),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REFLECT,
        )
        tiles[index] = cv2.resize(tile, (SIZE, SIZE), interpolation=cv2.INTER_AREA)
        if (center < margin).any() or (center + margin > (width, height)).any():
            at = center + POINTS @ frame
            seen[index] = ((at >= 0) & (at < (width, height))).all(axis=-1)
    return tiles, seen
