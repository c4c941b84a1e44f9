"""A picture of the hexes found, and of how far each lies from a regular grid."""

from __future__ import annotations

import io

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from mapkit.digitize.lattice import Floats, Lattice, Pixels

CLOSE, FAR = 0.05, 0.1  # of the hex spacing
_COLORS = ((0, 150, 60), (240, 150, 0), (220, 20, 30))
_CAPTIONS = (f"within {CLOSE:.0%} of a regular grid", f"within {FAR:.0%}", "further")
_SPACING = 60  # hexes are shown no larger
_MAX_SIDE = 6000
_FRACTION_BITS = 4


def draw_overlay(pixels: Pixels, lattice: Lattice, regular: Floats) -> bytes:
    """A PNG: each hex outlined, with a line from its centre to the regular grid's, and the rest of the image faded."""
    zoom = min(1, _SPACING / lattice.spacing, _MAX_SIDE / max(pixels.shape))
    picture = np.asarray(cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))

    def placed(points: Floats) -> list[NDArray[np.int32]]:
        return list(np.round(((points + 0.5) * zoom - 0.5) * 2**_FRACTION_BITS).astype(np.int32))

    on_map = np.zeros(picture.shape[:2], np.uint8)
    for outline in placed(lattice.corners):
        cv2.fillConvexPoly(on_map, outline, (1,), shift=_FRACTION_BITS)
    picture = np.where(on_map[..., None], picture, picture // 3 + 170)
    grade = np.digitize(np.linalg.norm(regular - lattice.centers, axis=1) / lattice.spacing, (CLOSE, FAR))
    for index, color in enumerate(_COLORS):
        cells = grade == index
        residuals = np.stack([lattice.centers[cells], regular[cells]], axis=1)
        cv2.polylines(picture, placed(lattice.corners[cells]), True, color, 1, cv2.LINE_AA, _FRACTION_BITS)
        cv2.polylines(picture, placed(residuals), False, color, 3, cv2.LINE_AA, _FRACTION_BITS)
    stream = io.BytesIO()
    _with_key(Image.fromarray(picture)).save(stream, "PNG", compress_level=3)
    return stream.getvalue()


def _with_key(picture: Image.Image) -> Image.Image:
    size = max(10, picture.width // 70)
    canvas = Image.new("RGB", (picture.width, picture.height + 2 * size), "white")
    canvas.paste(picture)
    pen, font, left = ImageDraw.Draw(canvas), ImageFont.load_default(size), float(size)
    for color, caption in zip(_COLORS, _CAPTIONS, strict=True):
        pen.circle((left, picture.height + size), size / 2, fill=color)
        pen.text((left + size, picture.height + size), caption, fill="black", font=font, anchor="lm")
        left += pen.textlength(caption, font) + 3 * size
    return canvas
