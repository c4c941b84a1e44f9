"""Ridge filtering: a difference of Gaussians divided by the local contrast.

In the resulting "ink picture" thin lines stand out, whatever lies under them and however the light fell.
"""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.lattice import Floats, Pixels
from mapkit.digitize.patches import cut_patches

Plane = NDArray[np.uint8]  # height x width
Signal = NDArray[np.float32]
Channel = Callable[[Pixels], Signal]  # RGB to the one channel in which the grid is sought

NO_INK = 128  # the value of an ink picture where there is no line
_GAIN = 32  # its steps for one standard deviation
_MIN_CONTRAST = 1.0  # grey levels; weaker detail is not raised to full contrast
_BAND_PIXELS = 500_000
_BAND_OVERLAP = 16


def brightness(pixels: Pixels) -> Signal:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)


def color_change(pixels: Pixels) -> Signal:
    """For grids that brightness misses: lines of another hue, lines both dark and light, tiles with no lines."""
    change = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    red, green, blue = cv2.split(change)
    return cv2.GaussianBlur(cv2.max(cv2.max(red, green), blue).astype(np.float32), (0, 0), 0.8).astype(np.float32)


def ridges(channel: Signal) -> Signal:
    """Fine detail in units of the contrast around it: negative on dark lines, positive on light ones."""
    detail = cv2.GaussianBlur(channel, (5, 5), 0.7) - cv2.GaussianBlur(channel, (11, 11), 1.8)
    contrast = cv2.blur(cv2.blur(np.abs(detail), (7, 7)), (7, 7))
    return np.asarray(detail / (contrast + _MIN_CONTRAST), np.float32)


def ink_picture(pixels: Pixels, channel: Channel) -> Plane:
    """`ridges` in bytes, worked out a band at a time to spare memory."""
    ink = np.empty(pixels.shape[:2], np.uint8)
    rows = max(4 * _BAND_OVERLAP, _BAND_PIXELS // pixels.shape[1])
    for top in range(0, len(pixels), rows):
        bottom = top + rows
        first = max(0, top - _BAND_OVERLAP)
        band = ridges(channel(pixels[first : bottom + _BAND_OVERLAP]))[top - first : bottom - first]
        ink[top:bottom] = cv2.addWeighted(band, _GAIN, band, 0, NO_INK, dtype=cv2.CV_8U)
    return ink


def ink_patches(ink: Plane, centers: Floats, frames: Floats, radius: int, per_hex: float) -> Signal:
    """`ridges` in a square of `2 * radius + 1` pixels around each centre, where a hex is `per_hex` across."""
    size = 2 * radius + 1, 2 * radius + 1
    patches = cut_patches(ink, centers, frames / per_hex, size, border=cv2.BORDER_CONSTANT, fill=NO_INK)
    values = patches.astype(np.float32)
    values -= NO_INK
    values /= _GAIN
    return values
