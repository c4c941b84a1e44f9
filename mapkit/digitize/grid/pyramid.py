"""A Gaussian pyramid: an image at each halving of its size."""

from __future__ import annotations

import math

import cv2
import numpy as np
from PIL import Image

from mapkit.digitize.lattice import Pixels

_MIN_LONG_SIDE = 160  # pixels along the longer side
_MIN_SHORT_SIDE = 12
_BAND = 100  # rows of the result, which are whole rows of the image too


def as_array(image: Image.Image, scale: float = 1) -> Pixels:
    """The image, reduced by a scale of at most two decimals. In bands, as it would otherwise be held twice more."""
    width, height = image.size
    pixels = np.empty((round(height / scale), round(width / scale), 3), np.uint8)
    for top in range(0, len(pixels), _BAND):
        band = np.asarray(image.crop((0, round(top * scale), width, min(height, round((top + _BAND) * scale)))))
        if scale > 1:
            band = np.pad(band, ((0, math.ceil(scale)), (0, math.ceil(scale)), (0, 0)), mode="edge")
            band = np.asarray(cv2.resize(band, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA))
        pixels[top : top + _BAND] = band[: min(_BAND, len(pixels) - top), : pixels.shape[1]]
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
