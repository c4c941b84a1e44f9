"""What a small convolutional network sees in each hex.

It was trained on random maps alone, by `training/train_hexes.py`, and knows no terrain by name. It gives two things.
Each *head* is a short vector: two hexes that show the same area, pattern, symbol or line have an inner product near 1
in it, and a hex that shows no such thing is near 0. The *inks* say what kind of print each part of the hex is.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from mapkit.digitize.hexes.tiles import SIZE, Singles, reach
from mapkit.digitize.lattice import Floats, Pixels
from mapkit.digitize.learning.activations import sigmoid
from mapkit.geometry.hexes import Orientation

HEADS = ("area", "pattern", "symbol", "line")
INKS = ("pattern", "symbol", "line", "hexside", "text")
MIN_CONTRAST = 20.0  # in RGB steps; a fainter map is not stretched to full strength


@cache
def _network() -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(Path(__file__).with_suffix(".onnx"), options, ["CPUExecutionProvider"])


def standardiser(colors: Floats) -> Singles:
    """3 x 4: the affine map that gives these `colors` (any x RGB) of a map a mean of 0 and a spread near 1."""
    middle = colors.mean(axis=0)
    scale = np.hypot((colors - middle).std(), MIN_CONTRAST)
    return np.asarray(np.column_stack([np.eye(3), -middle]) / scale, dtype=np.float32)


def embed(tiles: Pixels, standard: Singles, orientation: Orientation) -> tuple[Singles, dict[str, Singles]]:
    """Tiles x HEADS x measures, and by ink, tiles x pixels: the chance that the pixel is of that kind."""
    planes = np.empty((len(tiles), 4, SIZE, SIZE), np.float32)
    colors = cv2.transform(tiles.reshape(-1, SIZE, 3).astype(np.float32), standard)
    planes[:, :3], planes[:, 3] = colors.reshape(tiles.shape).transpose(0, 3, 1, 2), reach(orientation)
    heads, odds = _network().run(None, {"tiles": planes})
    inks = (
        cv2.resize(sigmoid(kind.reshape(-1, kind.shape[2])), (SIZE, len(tiles) * SIZE)) for kind in odds.swapaxes(0, 1)
    )
    return heads, {
        name: np.asarray(ink, np.float32).reshape(len(tiles), -1) for name, ink in zip(INKS, inks, strict=True)
    }
