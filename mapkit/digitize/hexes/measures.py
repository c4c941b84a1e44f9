"""Filter banks: what each pixel of a tile looks like, in several views. Tiles are filtered as one tall image."""

from __future__ import annotations

import cv2
import numpy as np
from cv2.typing import MatLike

from mapkit.digitize.hexes.tiles import SIZE, Singles
from mapkit.digitize.lattice import Pixels
from mapkit.digitize.learning.activations import Reals

LAB_SCALE = np.array([[0.5, 0, 0, 0], [0, 1, 0, -128], [0, 0, 1, -128]], dtype=np.float32)
STROKE_WIDTHS = (0.8, 1.8)  # in tile pixels
GROUND_REACH = 7  # the ground is the brightest colour in a square this wide


def blur(image: MatLike, sigma: float) -> Singles:
    width = 2 * round(2.5 * sigma) + 1
    return np.asarray(cv2.GaussianBlur(image, (width, width), sigma), dtype=np.float32)


def to_lab(tiles: Pixels) -> Singles:
    """The tiles one above the other, in units where a step of 1 is about as plain in each channel."""
    lab = cv2.cvtColor(tiles.reshape(-1, SIZE, 3), cv2.COLOR_RGB2Lab)
    return np.asarray(cv2.transform(lab.astype(np.float32), LAB_SCALE), dtype=np.float32)


def curvatures(smooth: Singles, scale: float = 1) -> tuple[Singles, Singles]:
    """The sum of the Hessian's two eigenvalues at each pixel (positive in a dark place), and their difference."""
    xx, yy, xy = (np.asarray(cv2.Sobel(smooth, -1, dx, 2 - dx, scale=scale), np.float32) for dx in (2, 0, 1))
    # Not cv2.magnitude: how that rounds depends on where the arrays lie in memory.
    return xx + yy, np.sqrt(np.square(xx - yy) + np.square(2 * xy))


def measure(lab: Singles) -> dict[str, list[Reals]]:
    """The planes of each view: `color`, and `ink`, which has only the shapes.

    Ink is lightness as a share of the ground's, so a symbol is the same on any tint.
    """
    light = cv2.extractChannel(lab, 0)
    ground = cv2.blur(cv2.dilate(light, np.ones((GROUND_REACH,) * 2)), (5, 5))
    ink = np.asarray(60 * (light + 6) / (ground + 6), np.float32)  # the 6 keeps noise in black from counting
    fine, coarse = (blur(ink, sigma) for sigma in STROKE_WIDTHS)
    shapes = [*curvatures(fine, STROKE_WIDTHS[0] ** 2 / 2), *curvatures(coarse, STROKE_WIDTHS[1] ** 2 / 2)]
    return {"color": [*lab.transpose(2, 0, 1)], "ink": [fine / 2, blur(ink, 2.5), *shapes]}
