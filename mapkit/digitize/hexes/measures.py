"""Filter banks: what each pixel of a block looks like, in several views."""

from __future__ import annotations

import cv2
import numpy as np
from cv2.typing import MatLike

from mapkit.digitize.lattice import Indices, Pixels, Singles
from mapkit.digitize.learning.activations import Reals

# Lightness and two axes of hue. No primary is favoured, so a map reads alike whichever hues it is printed in.
OPPONENT = np.array([[1 / 6, 1 / 6, 1 / 6], [0.39, -0.39, 0], [0.225, 0.225, -0.45]], np.float32)
STROKE_WIDTHS = (0.8, 1.8)  # in pixels
GROUND_REACH = 7  # the ground is the brightest colour in a square this wide


def blur(image: MatLike, sigma: float) -> Singles:
    width = 2 * round(2.5 * sigma) + 1
    return np.asarray(cv2.GaussianBlur(image, (width, width), sigma), dtype=np.float32)


def opponent_colors(pixels: Pixels) -> Singles:
    """In units where a step of 1 is about as plain in each channel."""
    return np.asarray(cv2.transform(pixels.astype(np.float32), OPPONENT), dtype=np.float32)


def curvatures(smooth: Singles, scale: float = 1) -> tuple[Singles, Singles, Singles]:
    """The Hessian at each pixel: its trace, which is positive in a dark place, and the two parts of its anisotropy."""
    kernels = (
        [[1, 0, 1], [0, -4, 0], [1, 0, 1]],
        [[0, -1, 0], [1, 0, 1], [0, -1, 0]],
        [[1, 0, -1], [0, 0, 0], [-1, 0, 1]],
    )
    trace, straight, aslant = (
        np.asarray(cv2.filter2D(smooth, -1, np.array(kernel, np.float32) * scale * gain), np.float32)
        for kernel, gain in zip(kernels, (2, 4, 2), strict=True)
    )
    return trace, straight, aslant


def length(x: Singles, y: Singles) -> Singles:
    """Not `cv2.magnitude`, whose rounding depends on where the arrays lie in memory, nor `np.hypot`, which is slow."""
    lengths: Singles = np.sqrt(x * x + y * y)
    return lengths


def measure(colors: Singles, at: Indices) -> dict[str, Singles]:
    """Measures x pixels for each view, at these flat indices: `color`, and `ink`, which has only the shapes.

    Ink is lightness as a share of the ground's, so a symbol is the same on any tint.
    """
    light = cv2.extractChannel(colors, 0)
    ground = cv2.blur(cv2.dilate(light, np.ones((GROUND_REACH,) * 2)), (5, 5))
    # The 6 keeps noise in black from counting.
    ink = np.asarray(cv2.divide(light + 6, ground + 6, scale=60), np.float32)
    smooth = [blur(ink, sigma) for sigma in STROKE_WIDTHS]
    shapes: list[Reals] = [smooth[0].take(at) / 2, smooth[1].take(at)]
    for plane, sigma in zip(smooth, STROKE_WIDTHS, strict=True):
        trace, straight, aslant = (part.take(at) for part in curvatures(plane, sigma**2 / 2))
        shapes += [trace, length(straight, aslant)]
    return {"color": colors.reshape(-1, 3).take(at, axis=0).T, "ink": np.stack(shapes, dtype=np.float32)}
