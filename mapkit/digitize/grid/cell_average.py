"""Folding: averaging the cells of a supposed lattice, so that the grid stays and the terrain fades.

Matched filters for lines, corner marks and dots then say whether the mean cell shows a hex, and where.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.grid.ink import Signal
from mapkit.digitize.lattice import Floats, Mask
from mapkit.geometry.hexes import LANE_PITCH, RADIUS

Marks = Literal["lines", "corners", "dots"]

CELL = 48  # samples along each axis of a folded cell
_MAX_CELLS = 7  # along each axis; over more, a small error in the lattice would blur the lines
_USUAL_REPEAT = 0.35  # the autocorrelation that the lines and numbers of a true cell can have
_FRACTIONS = np.stack(np.meshgrid(np.arange(CELL), np.arange(CELL)), axis=-1) / CELL
_UNIT_AXES = np.array([[1, 0], [0.5, LANE_PITCH]])


@dataclass(frozen=True, eq=False)
class CellPattern:
    """What a folded cell shows. `correlation` is 1 for a clean hex and about 0.25 for noise."""

    marks: Marks
    correlation: float
    phase: Floats  # the hex's centre, in steps along the axes


def fold(tile: Signal, axes: Floats) -> Signal:
    """The mean cell. Its sample `[j, i]` lies at `(i, j) / CELL @ axes` from the tile's middle."""
    height, width = tile.shape
    count = int(np.clip(max(height, width) / np.linalg.norm(axes, axis=1).mean() + 1, 3, _MAX_CELLS))
    corner = np.array([width, height]) / 2 - count // 2 * axes.sum(axis=0)
    warp = np.column_stack([axes.T / CELL, corner])
    canvas = cv2.warpAffine(tile, warp, (count * CELL,) * 2, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    cell: Signal = canvas.reshape(count, CELL, count, CELL).sum(axis=0).sum(axis=1)
    return cell


def match_pattern(cell: Signal, spacing: float) -> CellPattern:
    """The hex that best explains a folded cell. Its axes were 60 degrees apart and `spacing` pixels long."""
    cell = cell - cell.mean()
    spectrum = np.fft.rfft2(cell / (np.linalg.norm(cell) + 1e-6))
    marks, patterns, repeats = _patterns(round(np.clip(CELL / spacing, 0.75, 2.5) * 4) / 4)
    matches = np.fft.irfft2(spectrum * patterns, s=(CELL, CELL))
    # The weakest direction counts, since ruled lines and square grids show at most two. And a hex has all its
    # corners: a lattice of dots or triangles shows only every other one.
    directions, lopsided = matches[:, :3], np.abs(matches[:, 3])
    scores = np.maximum(directions.min(axis=1), -directions.max(axis=1)) - 0.7 * lopsided
    preference = np.array([0.75 if kind == "dots" else 1 for kind in marks])  # many lined grids have dots too
    best, row, column = np.unravel_index((scores * preference[:, None, None]).argmax(), scores.shape)
    phase = (np.array([column, row]) / CELL + 0.5) % 1 - 0.5
    # A cell that repeats within itself is several cells of something finer: JPEG blocks, halftone or smaller hexes.
    primitive = min(1, (1 - _repeat(spectrum)) / (1 - max(_USUAL_REPEAT, repeats[best])))
    return CellPattern(marks[best], float(scores[best, row, column]) * primitive, phase)


def _repeat(spectrum: NDArray[np.complexfloating]) -> float:
    """The highest autocorrelation of a folded cell of norm 1, among shifts wider than a line."""
    return float(np.fft.irfft2(np.abs(spectrum) ** 2)[_wide_shifts()].max())


@cache
def _wide_shifts() -> Mask:
    return np.asarray(np.linalg.norm(cell_offsets(_UNIT_AXES), axis=-1) > 0.2)


def cell_offsets(axes: Floats) -> Floats:
    """For each sample of a folded cell, where it lies from the nearest centre."""
    repeats = (_FRACTIONS[:, :, None] - np.array([(0, 0), (0, 1), (1, 0), (1, 1)])) @ axes
    nearest = np.linalg.norm(repeats, axis=-1).argmin(axis=-1)
    offsets: Floats = repeats[(*np.indices(nearest.shape), nearest)]
    return offsets


@cache
def _patterns(blur: float) -> tuple[list[Marks], NDArray[np.complex64], list[float]]:
    """For each way to mark a grid, the spectra of its three directions and of odd corners minus even ones, and
    how much it repeats within a cell.

    `blur` is the size of an image pixel, in samples.
    """
    points, width, half_side = cell_offsets(_UNIT_AXES), blur / CELL, RADIUS / 2
    # Six-fold symmetry: each sample is placed against the nearest side of its hex.
    bearing = np.arctan2(points[..., 1], points[..., 0])
    side = np.round(bearing / (np.pi / 3))
    distance = np.linalg.norm(points, axis=-1)
    across, along = 0.5 - distance * np.cos(bearing - side * np.pi / 3), distance * np.sin(bearing - side * np.pi / 3)

    def stroke(gap: Floats, sigma: float, fade: float = 0.5) -> Floats:
        return np.exp(-0.5 * (gap / sigma) ** 2) - fade * np.exp(-0.125 * (gap / sigma) ** 2)

    kinds: list[tuple[Marks, Floats]] = [
        ("lines", stroke(across, width)),
        ("lines", stroke(across, 1.7 * width)),
        ("lines", stroke(across - 0.045, width)),  # each hex with an outline of its own
        ("corners", stroke(np.hypot(across, np.minimum(0, np.abs(along) - 0.6 * half_side)), width)),
        ("corners", stroke(np.hypot(across, half_side - np.abs(along)), 1.2 * width, 0.25)),
        ("dots", stroke(distance, 1.2 * width, 0.25)),
    ]
    parts = np.array([*(3 * (side % 3 == direction) for direction in range(3)), np.sign(along) * (-1) ** side])
    whole = np.array([pattern - pattern.mean() for _, pattern in kinds])
    patterns = whole[:, None] / np.linalg.norm(whole, axis=(1, 2))[:, None, None, None] * parts
    patterns[-1, :3], patterns[-1, 3] = patterns[-1, :3].mean(axis=0), 0  # a dot is too small to have parts
    repeats = [_repeat(np.fft.rfft2(pattern / np.linalg.norm(pattern))) for pattern in whole]
    return [marks for marks, _ in kinds], np.fft.rfft2(patterns).conj().astype(np.complex64), repeats
