"""The same patch cut from many hexes at once."""

from __future__ import annotations

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.lattice import Floats, Indices, Lattice, Pixels
from mapkit.digitize.patches import MAX_SIDE, cut_patches

Patches = NDArray[np.float32]  # patches x height x width, or one patch
_MAX_SPACING = 160  # pixels a hex; more would only alias
_MAX_COPIED = 30_000_000  # pixels
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


class CellSampler:
    def __init__(self, pixels: Pixels, lattice: Lattice) -> None:
        self.lattice = lattice
        # A grey copy is quicker to cut from, but that of a huge scan is not worth its memory.
        source = pixels if pixels[..., 0].size > _MAX_COPIED else cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        self._zoom = min(1.0, _MAX_SPACING / lattice.spacing, MAX_SIDE / max(source.shape))
        if self._zoom < 1:
            source = cv2.resize(source, None, fx=self._zoom, fy=self._zoom, interpolation=cv2.INTER_AREA)
        self._source = source
        self.spacing = lattice.spacing * self._zoom

    def sample(self, most: int) -> Indices:
        """Hexes from all over the map: by lot, as any even spacing might miss every numbered row."""
        return np.sort(np.random.default_rng(0).permutation(len(self.lattice))[:most])

    def cut(self, hexes: Indices, points: Floats, shifts: Floats | None = None, sharp: bool = False) -> Patches:
        """The grey level in each hex at the `points` of a `raster`, moved by its shift. Both are in hex units."""
        frames = self.lattice.frames[hexes] * self._zoom
        centers = (self.lattice.centers[hexes] + 0.5) * self._zoom - 0.5
        if shifts is not None:
            centers = centers + (shifts[:, None] @ frames)[:, 0]
        steps = np.array([points[0, 1], points[1, 0]]) - points[0, 0]
        centers = centers + (points[0, 0] + points[-1, -1]) / 2 @ frames
        size, method = (points.shape[1], points.shape[0]), cv2.INTER_CUBIC if sharp else cv2.INTER_LINEAR
        patches = cut_patches(self._source, centers, steps @ frames, size, interpolation=method)
        return patches @ _LUMA if patches.ndim == 4 else patches.astype(np.float32)


def turned(degrees: float) -> Floats:
    """The unit vectors along and down a line of text that is turned clockwise by so much."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]])


def raster(width: int, height: int, pitch: float, degrees: float = 0) -> Floats:
    """Height x width points, `pitch` apart, centred on the origin."""
    across, down = ((np.arange(size) - (size - 1) / 2) * pitch for size in (width, height))
    points: Floats = np.stack(np.meshgrid(across, down), axis=-1) @ turned(degrees)
    return points


def stacked(patches: Patches) -> Patches:
    """Patches one above another, so that one call to OpenCV filters them all."""
    return patches.reshape(-1, patches.shape[-1])


def slopes(patches: Patches, across: bool) -> Patches:
    """The change in grey level from one pixel to the next, across the patches or down them."""
    slope = cv2.Sobel(stacked(patches), cv2.CV_32F, int(across), int(not across), scale=1 / 8)
    return np.asarray(slope, np.float32).reshape(patches.shape)
