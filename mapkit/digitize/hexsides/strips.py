"""The picture round each hexside, turned so that the hexside runs down its middle and its owner is on the left."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Indices, Lattice, Pixels
from mapkit.digitize.patches import cut_patches
from mapkit.geometry.hexes import RADIUS

WIDTH = 48  # pixels of a strip, from one hex's centre to the other's
HEIGHT = 40  # along the hexside, and a little beyond both corners
MAX_SPACING = 75  # a finer scan is reduced to this first, so that sampling skips no thin line


def strip_frames(lattice: Lattice) -> tuple[Floats, Floats]:
    """Each hexside's middle, and hexsides x (across, along) x (x, y): one hex unit in pixels."""
    owner, direction, other = lattice.sides.T
    along = (lattice.corners[owner, (direction + 1) % 6] - lattice.corners[owner, direction]) / RADIUS
    across = 2 * (lattice.side_middles - lattice.centers[owner])
    between = (lattice.centers[owner] + lattice.centers[other]) / 2
    return np.where(other[:, None] < 0, lattice.side_middles, between), np.stack([across, along], axis=1)


class Strips:
    """On the rim, what lies beyond the map is replaced by the mirror image of what lies on it."""

    def __init__(self, pixels: Pixels, lattice: Lattice) -> None:
        zoom = min(1, MAX_SPACING / lattice.spacing)
        self._image = pixels if zoom == 1 else cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        middles, frames = strip_frames(lattice)
        self._middles, self._steps = (middles + 0.5) * zoom - 0.5, frames * zoom / WIDTH
        self._rim = lattice.sides[:, 2] < 0
        self.visible = np.asarray(((middles > 0) & (middles < pixels.shape[1::-1])).all(axis=1))

    def __len__(self) -> int:
        return len(self._middles)

    def cut(self, sides: slice) -> Pixels:
        """Hexsides x HEIGHT x WIDTH x RGB."""
        strips, rim = (
            cut_patches(self._image, self._middles[sides], self._steps[sides], (WIDTH, HEIGHT)),
            self._rim[sides],
        )
        strips[rim, :, WIDTH // 2 :] = strips[rim, :, WIDTH // 2 - 1 :: -1]
        return strips

    def sample(self, sides: Indices, x: Any, y: Any) -> Pixels:
        """The YCrCb at points given as ... x hexsides, in pixels from the middle of each strip."""
        middles, steps = self._middles[sides].T.astype(np.float32), self._steps[sides].T.astype(np.float32)
        x = np.where(self._rim[sides], -np.abs(x), x)
        columns, rows = ((middles[k] + x * steps[k, 0] + y * steps[k, 1]).reshape(-1, len(sides)) for k in (0, 1))
        colors = cv2.remap(self._image, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(cv2.cvtColor(colors, cv2.COLOR_RGB2YCrCb), np.uint8).reshape(*x.shape, 3)
