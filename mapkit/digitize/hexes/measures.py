"""What each pixel of a tile looks like, in several views. Tiles are filtered as one tall image."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.hexes.tiles import SIZE, Singles, reach
from mapkit.digitize.lattice import Mask, Pixels
from mapkit.geometry.hexes import Orientation

# Each view, and how many words its vocabulary has.
VIEWS = {"color": 48, "hue": 24, "contrast": 32, "texture": 64, "shape": 128, "wash": 48}
LAB_SCALE = np.array([[0.5, 0, 0, 0], [0, 1, 0, -128], [0, 0, 1, -128]], dtype=np.float32)
HUE_SCALE = np.array([0.15, 1, 1], dtype=np.float32)
CONTRAST_SCALE = np.array([0.5, 1, 1], dtype=np.float32)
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
    """Colours at every second pixel inside the hex, and their surroundings at every fourth."""
    count, half, outward = len(seen), halve(lab), reach(orientation)
    fine = np.flatnonzero((outward < 1) & (np.indices((SIZE, SIZE)).sum(axis=0) % 2 == 0))
    coarse = np.flatnonzero(halve(outward) < 1)

    def pick(image: NDArray[Any], where: NDArray[np.intp]) -> NDArray[Any]:
        return image.reshape(count, len(image) // count * image.shape[1], -1).take(where, axis=1)

    colors = pick(lab, fine)
    ground = pick(cv2.medianBlur(cv2.medianBlur(half, 5), 5), fine // SIZE // 2 * (SIZE // 2) + fine % SIZE // 2)
    points = {"color": colors, "hue": colors * HUE_SCALE, "contrast": (colors - ground) * CONTRAST_SCALE}
    seen_fine, seen_coarse = seen.reshape(count, -1)[:, fine], seen[:, ::2, ::2].reshape(count, -1)[:, coarse]
    views = {name: View(values, outward.ravel()[fine], seen_fine) for name, values in points.items()}
    for name, planes in _surroundings(lab, half).items():
        views[name] = View(pick(cv2.merge(planes), coarse), halve(outward).ravel()[coarse], seen_coarse)
    return views


def _surroundings(lab: Singles, half: Singles) -> dict[str, list[NDArray[Any]]]:
    light, half_light = cv2.extractChannel(lab, 0), cv2.extractChannel(half, 0)
    near, far = blur(half, 1), blur(half, 2.2)
    dx, dy = cv2.Sobel(light, -1, 1, 0, scale=1 / 8), cv2.Sobel(light, -1, 0, 1, scale=1 / 8)
    xx, yy, xy = (blur(halve(a * b), 1.3) for a, b in ((dx, dx), (dy, dy), (dx, dy)))
    aligned = np.sqrt((xx - yy) ** 2 + 4 * xy**2)
    across, along = np.sqrt(xx + yy + aligned), np.sqrt(np.maximum(xx + yy - aligned, 0))
    grain = blur(halve(np.abs(light - blur(light, 1))), 1)
    speckle = blur(np.abs(half_light - near[..., 0]), 1.5)
    mottle = blur(np.abs(near[..., 0] - far[..., 0]), 2)
    # What is left once thin dark or thin light strokes are wiped away tells a stroke from a blot.
    wiped = [
        0.5 * cv2.morphologyEx(half_light, operation, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width)))
        for operation in (cv2.MORPH_CLOSE, cv2.MORPH_OPEN)
        for width in (3, 5)
    ]
    return {
        "texture": [near, *(TEXTURE_SCALE * np.log(plane + 1) for plane in (across, along, grain, mottle))],
        "shape": [half, 0.7 * near, 0.7 * far, *wiped, across, along],
        "wash": [far, TEXTURE_SCALE * np.log(speckle + 1)],
    }
