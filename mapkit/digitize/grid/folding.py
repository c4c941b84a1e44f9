"""Laying the cells of a supposed lattice over one another, to see whether a hex appears and where."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.grid.ink import Signal
from mapkit.digitize.lattice import Floats
from mapkit.geometry.hexes import LANE_PITCH, RADIUS

Marks = Literal["lines", "corners", "dots"]

CELL = 48  # samples along each axis of a folded cell
_MOST_CELLS = 7  # along each axis; over more, a small error in the lattice would blur the lines
_UNIT_AXES = np.array([[1, 0], [0.5, LANE_PITCH]])


@dataclass(frozen=True)
class Shape:
    """What a folded cell shows. `likeness` is 1 for a clean hex and about 0.2 for noise."""

    marks: Marks
    likeness: float
    center: Floats  # of a hex near the middle of the tile, in its pixels


def fold(tile: Signal, axes: Floats) -> Signal:
    """The mean cell. Its sample `[j, i]` lies at `(i, j) / CELL @ axes` from the tile's middle."""
    height, width = tile.shape
    count = int(np.clip(max(height, width) / np.linalg.norm(axes, axis=1).mean() + 1, 3, _MOST_CELLS))
    corner = _middle(tile) - count // 2 * axes.sum(axis=0)
    warp = np.column_stack([axes.T / CELL, corner])
    sheet = cv2.warpAffine(tile, warp, (count * CELL,) * 2, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    cell: Signal = sheet.reshape(count, CELL, count, CELL).sum(axis=0).sum(axis=1)
    return cell - cell.mean()


def find_shape(tile: Signal, axes: Floats) -> Shape:
    """The hex that best explains the tile's mean cell. `axes` are two steps 60 degrees apart."""
    cell = fold(tile, axes)
    spectrum = np.fft.rfft2(cell / (np.linalg.norm(cell) + 1e-6))
    spacing = float(np.linalg.norm(axes, axis=1).mean())
    marks, patterns = _patterns(round(np.clip(CELL / spacing, 0.75, 2.5) * 4) / 4)
    matches = np.fft.irfft2(spectrum * patterns, s=(CELL, CELL))
    # Each pattern has three parts, and the weakest counts: ruled lines and square grids show at most two.
    scores = np.maximum(matches.min(axis=1), -matches.max(axis=1))
    best, row, column = np.unravel_index(scores.argmax(), scores.shape)
    phase = (np.array([column, row]) / CELL + 0.5) % 1 - 0.5
    return Shape(marks[best], float(scores[best, row, column]), _middle(tile) + phase @ axes)


def _middle(tile: Signal) -> Floats:
    return np.array(tile.shape[::-1]) / 2


@cache
def _patterns(blur: float) -> tuple[list[Marks], NDArray[np.complex64]]:
    """The spectra of the three parts of each way to mark a grid. `blur` is an image pixel's size in samples."""
    fractions = np.stack(np.meshgrid(np.arange(CELL), np.arange(CELL)), axis=-1) / CELL
    repeats = np.array([(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)])
    points = (fractions[:, :, None] + repeats) @ _UNIT_AXES
    width = blur / CELL

    def stroke(distance: Floats, sigma: float) -> Floats:
        return np.exp(-0.5 * (distance / sigma) ** 2).sum(axis=-1) / sigma

    def sides(nearest: float, farthest: float, thickness: float) -> list[Floats]:
        parts = []
        for angle in np.radians([0, 60, 120]):
            across = points @ [np.cos(angle), np.sin(angle)] - 0.5
            along = np.abs(points @ [-np.sin(angle), np.cos(angle)])
            distance = np.hypot(across, along - np.clip(along, nearest, farthest))
            parts.append(stroke(distance, thickness * width) - stroke(distance, 2 * thickness * width))
        return parts

    def dots(places: list[tuple[float, float]]) -> list[Floats]:
        distance = np.concatenate([np.linalg.norm(points - place, axis=-1) for place in places], axis=-1)
        return [stroke(distance, 1.2 * width) - stroke(distance, 2.4 * width) / 2] * 3

    half_side = RADIUS / 2
    kinds: list[tuple[Marks, list[Floats]]] = [
        ("lines", sides(0, 0.9 * half_side, 1)),
        ("lines", sides(0, 0.9 * half_side, 1.7)),
        ("corners", sides(0.6 * half_side, 0.9 * half_side, 1)),
        ("corners", dots([(0.5, half_side), (0.5, -half_side)])),
        ("dots", dots([(0, 0)])),
    ]
    patterns = np.array([parts for _, parts in kinds])
    patterns -= patterns.mean(axis=(2, 3), keepdims=True)
    patterns *= 3 / np.linalg.norm(patterns.sum(axis=1), axis=(1, 2))[:, None, None, None]
    return [marks for marks, _ in kinds], np.fft.rfft2(patterns).conj().astype(np.complex64)
