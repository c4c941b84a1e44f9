"""What each cell shows of the grid: its sides, what is printed inside every hex, and its colours."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from mapkit.digitize.grid.ink import Plane, Signal, ink_patches
from mapkit.digitize.grid.template import OFFSETS, PER_HEX, RADIUS
from mapkit.digitize.lattice import Floats, Indices, Lattice, Mask, Pixels
from mapkit.digitize.patches import batches
from mapkit.geometry import hexes

_STRIP = 4  # pixels to each side of a hexside
_NOISE_FLOOR = 0.15  # energy per pixel; added to every strip's, so that blank paper matches nothing
_QUARTER_TURN = np.array([[0, 1], [-1, 0]])
_FULL_CLUTTER = 0.65
COLOR_LEVELS = 24
COLORS = COLOR_LEVELS**3


@dataclass(frozen=True, eq=False)
class Evidence:
    """Half `2 * d` of a cell's outline starts at corner `d`, and half `2 * d + 1` ends at the next corner."""

    correlation: Floats  # cells x 12 halves: correlation with the grid's usual line
    straightness: Floats  # cells x 12: how much of the detail there runs along the side, like any line or edge
    clutter: Floats  # cells x 6: detail beside each side, of a kind that might hide a line; from 0 to 1
    ruled: Floats  # cells x 6: the straightness from each corner toward the centre, where no grid has a line
    visible: Mask  # cells x 12: within the image
    inside: Floats  # cells: correlation with what most hexes have inside, such as a number or a dot
    colors: Indices  # cells x 6 directions x samples; `COLORS` stands for a sample outside the image


def measure_cells(ink: Plane, pixels: Pixels, cells: Lattice, frames: Floats, usual: Signal) -> Evidence:
    """Measure every cell. `usual` is the mean of the cells that certainly are hexes."""
    normals = 2 * np.array([hexes.side_middle(direction, cells.orientation) for direction in range(6)])
    tangents = normals @ _QUARTER_TURN
    strips = _strips(normals, tangents, 0.5, _STRIP)
    lines = usual.ravel()[strips]
    lines -= lines.mean(axis=2, keepdims=True)
    lines /= np.linalg.norm(lines, axis=(1, 2), keepdims=True) + 1e-6
    interior = np.flatnonzero((OFFSETS @ normals.T).max(axis=-1) < 0.41)
    print_inside = np.sign(usual.ravel()[interior]) * usual.ravel()[interior] ** 2
    print_inside -= print_inside.mean()
    print_inside /= np.linalg.norm(print_inside) + 1e-6

    flanks = _strips(normals, tangents, 0.33, 2).reshape(6, -1, 5)
    spokes = _spokes(normals)
    correlation, straightness = np.zeros((2, len(cells), 12))
    clutter, ruled = np.zeros((2, len(cells), 6))
    inside = np.zeros(len(cells))
    for some in batches(len(cells)):
        patches = ink_patches(ink, cells.centers[some], frames[some], RADIUS, PER_HEX)
        patches = patches.reshape(len(patches), -1)
        along = _cuts(patches, strips)
        correlation[some] = np.einsum("nhij,hij->nh", along, lines) / np.sqrt(lines[0].size)
        straightness[some], ruled[some] = _straightness(along), _straightness(_cuts(patches, spokes))
        detail = patches[:, flanks].var(axis=3)
        clutter[some] = np.minimum(1, (detail / (detail + _NOISE_FLOOR)).mean(axis=2) / _FULL_CLUTTER)
        within = patches[:, interior]
        inside[some] = within @ print_inside / np.sqrt((within**2 + _NOISE_FLOOR).sum(axis=1))

    middles = cells.centers[:, None] + OFFSETS.reshape(-1, 2)[strips].mean(axis=(1, 2)) @ frames
    visible = ((middles >= 1) & (middles <= np.array(ink.shape[::-1]) - 2)).all(axis=-1)
    colors = _colors(pixels, cells, frames, normals, tangents)
    return Evidence(correlation, straightness, clutter, ruled, visible, inside, colors)


def _cuts(patches: Signal, strips: Indices) -> Signal:
    """Each cut across a strip at full contrast, so that a road or a name over a line hides only its own part."""
    cuts = patches[:, strips]
    cuts -= cuts @ np.full((strips.shape[-1], 1), 1 / strips.shape[-1], np.float32)
    cuts /= np.sqrt(np.einsum("...i,...i", cuts, cuts) / strips.shape[-1] + _NOISE_FLOOR)[..., None]
    return cuts


def _straightness(cuts: Signal) -> Signal:
    return np.asarray((cuts.mean(axis=2) ** 2).mean(axis=2))


def _strips(normals: Floats, tangents: Floats, distance: float, reach: int) -> Indices:
    """Halves x along x across: the pixels of a patch on the outline of a hex with sides `distance` from its centre."""
    steps = np.arange(0.5, distance * hexes.RADIUS * PER_HEX - 1.5)
    along = np.stack([-steps[::-1], steps])[None, :, :, None, None] * tangents[:, None, None, None]
    across = (distance * PER_HEX + np.arange(-reach, reach + 1))[:, None] * normals[:, None, None, None]
    return _patch_indices(along + across).reshape(12, len(steps), -1)


def _spokes(normals: Floats) -> Indices:
    """Corners x along x across: the pixels of a patch between each corner and the centre."""
    outward = (normals + np.roll(normals, 1, axis=0))[:, None, None] / np.sqrt(3)
    along, across = np.arange(0.2 * PER_HEX, 0.46 * PER_HEX)[:, None, None], np.arange(-_STRIP, _STRIP + 1)[:, None]
    return _patch_indices(along * outward + across * (outward @ _QUARTER_TURN))


def _patch_indices(offsets: Floats) -> Indices:
    return np.asarray(np.round(offsets + RADIUS) @ [1, 2 * RADIUS + 1], np.intp)


def _colors(pixels: Pixels, cells: Lattice, frames: Floats, normals: Floats, tangents: Floats) -> Indices:
    wedge = np.array([(out, out * aside) for out in (0.14, 0.22, 0.3, 0.37) for aside in (-0.35, 0, 0.35)])
    points = (wedge @ np.stack([normals, tangents], axis=1)).reshape(-1, 2)
    x, y = np.moveaxis(np.round(cells.centers[:, None] + points @ frames).astype(np.int32), -1, 0)
    height, width = pixels.shape[:2]
    levels = pixels[y.clip(0, height - 1), x.clip(0, width - 1)].astype(np.int16) * COLOR_LEVELS // 256
    colors = (levels[..., 0] * COLOR_LEVELS + levels[..., 1]) * COLOR_LEVELS + levels[..., 2]
    colors[(x < 0) | (x >= width) | (y < 0) | (y >= height)] = COLORS
    return np.asarray(colors.reshape(len(cells), 6, -1), np.intp)
