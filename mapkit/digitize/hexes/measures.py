"""What each pixel of a tile looks like, in several views. Tiles are filtered as one tall image."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.hexes.tiles import SIZE, Singles, reach
from mapkit.digitize.lattice import Indices, Mask, Pixels
from mapkit.geometry.hexes import Orientation

# Each view, and how many codewords its codebook has.
VIEWS = {"color": 48, "hue": 24, "contrast": 32, "texture": 64, "stroke": 64}
LAB_SCALE = np.array([[0.5, 0, 0, 0], [0, 1, 0, -128], [0, 0, 1, -128]], dtype=np.float32)
HUE_SCALE = np.array([0.15, 1, 1], dtype=np.float32)
CONTRAST_SCALE = np.array([0.5, 1, 1], dtype=np.float32)
STROKE_WIDTHS = (0.8, 1.6)
TEXTURE_SCALE = 12  # makes a doubling of roughness count like a plain step in colour


@dataclass(frozen=True, eq=False)
class View:
    values: Singles  # hexes x pixels x measures
    reach: Singles  # pixels: 0 at the centre, 1 on the outline
    seen: Mask  # hexes x pixels


def blur(image: NDArray[Any], sigma: float) -> Singles:
    width = 2 * round(2.5 * sigma) + 1
    return np.asarray(cv2.GaussianBlur(image, (width, width), sigma), dtype=np.float32)


def halve(image: NDArray[Any]) -> Singles:
    return np.asarray(cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), dtype=np.float32)


def to_lab(tiles: Pixels) -> Singles:
    """The tiles one above the other, in units where a step of 1 is about as plain in each channel."""
    lab = cv2.cvtColor(tiles.reshape(-1, SIZE, 3), cv2.COLOR_RGB2Lab)
    return np.asarray(cv2.transform(lab.astype(np.float32), LAB_SCALE), dtype=np.float32)


def measure(lab: Singles, seen: Mask, orientation: Orientation) -> dict[str, View]:
    """Colours and strokes at every second pixel inside the hex, and texture at every fourth."""
    count, half, outward = len(seen), halve(lab), reach(orientation)
    light = np.ascontiguousarray(lab[..., 0])
    fine = np.flatnonzero((outward < 1) & (np.indices((SIZE, SIZE)).sum(axis=0) % 2 == 0))
    coarse = np.flatnonzero(halve(outward) < 1)

    def pick(image: NDArray[Any], where: Indices) -> NDArray[Any]:
        return image.reshape(count, len(image) // count * image.shape[1], -1).take(where, axis=1)

    colors = pick(lab, fine)
    ground = pick(cv2.medianBlur(cv2.medianBlur(half, 5), 5), fine // SIZE // 2 * (SIZE // 2) + fine % SIZE // 2)
    points = {
        "color": colors,
        "hue": _scaled(colors, HUE_SCALE),
        "contrast": _scaled(colors - ground, CONTRAST_SCALE),
        "stroke": pick(cv2.merge([0.5 * lab, *_strokes(light)]), fine),
    }
    seen_fine, seen_coarse = seen.reshape(count, -1)[:, fine], seen[:, ::2, ::2].reshape(count, -1)[:, coarse]
    views = {name: View(values, outward.ravel()[fine], seen_fine) for name, values in points.items()}
    views["texture"] = View(pick(_texture(light, half), coarse), halve(outward).ravel()[coarse], seen_coarse)
    return views


def curvatures(smooth: Singles, scale: float = 1) -> tuple[Singles, Singles]:
    """The sum of the two curvatures at each pixel (positive in a dark place), and their difference."""
    xx, yy, xy = (cv2.Sobel(smooth, -1, dx, 2 - dx, scale=scale) for dx in (2, 0, 1))
    return np.asarray(xx + yy, dtype=np.float32), np.asarray(cv2.magnitude(xx - yy, 2 * xy), dtype=np.float32)


def _scaled(colors: NDArray[Any], scale: Singles) -> Singles:
    return np.asarray(cv2.transform(colors, np.diag(scale)), dtype=np.float32)


def _strokes(light: Singles) -> list[Singles]:
    return [plane for sigma in STROKE_WIDTHS for plane in curvatures(blur(light, sigma), sigma**2 / 2)]


def _texture(light: Singles, half: Singles) -> NDArray[Any]:
    """The colour around each pixel, and how rough it is there: across the grain, along it, finely and coarsely."""
    near = blur(half, 1)
    dx, dy = cv2.Sobel(light, -1, 1, 0, scale=1 / 8), cv2.Sobel(light, -1, 0, 1, scale=1 / 8)
    xx, yy, xy = (blur(halve(a * b), 1.3) for a, b in ((dx, dx), (dy, dy), (dx, dy)))
    aligned = cv2.magnitude(xx - yy, 2 * xy)
    across, along = np.sqrt(xx + yy + aligned), np.sqrt(np.maximum(xx + yy - aligned, 0))
    fine = blur(halve(np.abs(light - blur(light, 1))), 1)
    coarse = blur(np.abs(near[..., 0] - blur(cv2.extractChannel(half, 0), 2.2)), 2)
    return cv2.merge([near, *(TEXTURE_SCALE * np.log(plane + 1) for plane in (across, along, fine, coarse))])
