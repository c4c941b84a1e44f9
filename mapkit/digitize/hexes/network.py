"""What a small U-Net sees in a block of hexes.

It was trained on random maps alone, by `training/train_hexes.py`, and knows no terrain by name. It gives two things for
each cell of a few pixels. The *inks* are the chances that the cell shows each sort of print. Each *head* is a vector,
which points the same way for cells with the same area, pattern, symbol or line, whatever lies under them.
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Pixels, Singles
from mapkit.digitize.learning.activations import sigmoid
from mapkit.digitize.learning.networks import run_network

NETWORK = Path(__file__).with_suffix(".onnx")
INKS = ("pattern", "symbol", "route", "barrier", "text")
FINE, COARSE = 4, 8  # pixels to a cell
WIDTHS = {"area": 16, "pattern": 24, "symbol": 24, "line": 24}  # of the heads; the first two are coarse
SPREAD = 28.0  # levels, to which a map's colours are stretched or pressed
MIN_CONTRAST = 20.0  # levels; a fainter map is not stretched to full strength


@dataclass(frozen=True, eq=False)
class Sight:
    inks: dict[str, Singles]  # rows x columns, of fine cells
    heads: dict[str, Singles]  # cells, row by row, x measures


def standardiser(colors: Floats) -> Floats:
    """3 x 4: the affine map that centres these `colors` (any x RGB) of a map on grey, with a spread near SPREAD."""
    gain = SPREAD / np.hypot(np.sqrt(colors.var(axis=0).mean()), MIN_CONTRAST)
    return np.column_stack([gain * np.eye(3), 128 - gain * colors.mean(axis=0)])


def with_grid(colors: Pixels, outlines: Floats) -> Pixels:
    """The network's input: standardised colours, and a fourth channel that shows where the hexsides are."""
    grid = np.full(colors.shape[:2], 128, np.uint8)
    cv2.polylines(grid, list(outlines.round().astype(np.int32)), True, (192,))
    return np.asarray(cv2.merge([colors, grid]), np.uint8)


def look_at(pixels: Pixels, outlines: Floats, standard: Floats) -> Sight:
    odds, drawn, ground = run_network(NETWORK, with_grid(np.asarray(cv2.transform(pixels, standard)), outlines)[None])
    inks = np.ascontiguousarray(sigmoid(odds[0]).transpose(2, 0, 1), np.float32)
    heads = [
        *np.split(ground.reshape(-1, ground.shape[-1]), [WIDTHS["area"]], axis=1),
        *np.split(drawn.reshape(-1, drawn.shape[-1]), [WIDTHS["symbol"]], axis=1),
    ]
    return Sight(dict(zip(INKS, inks, strict=True)), dict(zip(WIDTHS, heads, strict=True)))
