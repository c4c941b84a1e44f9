"""The writing on the print. Names are often in the same ink as a terrain's pattern or a symbol."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from mapkit.reprint.canvas import Canvas, Window
from mapkit.reprint.matting import Floats, Mask, dilated, eroded, touching

# From a picture and its hex spacing, the four corners of each word in it. The flag makes numbers words too.
FindWords = Callable[[NDArray[np.uint8], float, bool], Sequence[Floats]]


def lettering(
    canvas: Canvas, tile: Window, spacing: float, find_words: FindWords, with_numbers: bool
) -> tuple[Mask, Mask]:
    """The boxes of the words that reach into a tile, and their strokes."""
    margin = round(0.8 * spacing)  # enough of a large name to be read
    window = Window(tile.left - margin, tile.top - margin, tile.right + margin, tile.bottom + margin)
    pixels = canvas.printed(window).astype(np.uint8)
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    boxes, strokes = np.zeros(window.shape, bool), np.zeros(window.shape, bool)
    for corners in find_words(pixels, spacing, with_numbers):
        box = cv2.fillConvexPoly(np.zeros(window.shape, np.uint8), corners.round().astype(np.int32), (1,)) > 0
        if box.any():
            is_light = grey > cv2.threshold(grey[box], 0, 255, cv2.THRESH_OTSU)[0]
            ink = box & (is_light != (is_light[box & ~eroded(box, 1)].mean() > 0.5))
            boxes |= box
            strokes |= touching(ink, eroded(box, 0.2 * np.linalg.norm(np.diff(corners, axis=0), axis=1).min()))
    return tile.take(dilated(boxes, 1), window), tile.take(strokes, window)
