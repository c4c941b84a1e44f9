"""A Gaussian pyramid: an image at each halving of its size."""

from __future__ import annotations

import cv2
import numpy as np
from PIL import Image

from mapkit.digitize.grid.ink import bands
from mapkit.digitize.lattice import Pixels

_MIN_LONG_SIDE = 160  # pixels along the longer side
_MIN_SHORT_SIDE = 12


def as_array(image: Image.Image) -> Pixels:
    """The image, copied in bands: copied at once, it would be held twice more."""
    width, height = image.size
    pixels = np.empty((height, width, 3), np.uint8)
    for top, bottom in bands(height, width):
        pixels[top:bottom] = np.asarray(image.crop((0, top, width, bottom)))
    return pixels


class Pyramid:
    """Pixel `p` of `levels[n]` lies at `n * p` in the image. Each is blurred first, or halftone would leave moire."""

    def __init__(self, pixels: Pixels) -> None:
        self.levels = {1: pixels}
        while max(pixels.shape[:2]) >= 2 * _MIN_LONG_SIDE and min(pixels.shape[:2]) >= 2 * _MIN_SHORT_SIDE:
            pixels = self.levels[2 * max(self.levels)] = np.asarray(cv2.pyrDown(pixels))

    def shrunk(self, shrink: float) -> tuple[Pixels, float]:
        """The image made smaller, and an offset: its pixel `p` lies at `shrink * p + offset` in the image."""
        level = max(level for level in self.levels if level <= shrink)
        pixels, rest = self.levels[level], shrink / level
        if rest > 1.3:
            pixels = np.asarray(cv2.GaussianBlur(pixels, (3, 3), 0.4 * rest))
        if rest > 1:
            pixels = np.asarray(cv2.resize(pixels, None, fx=1 / rest, fy=1 / rest))
        return pixels, (shrink - level) / 2
