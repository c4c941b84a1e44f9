"""Frames and the borders of charts: upright edges that run on for longer than any hexside.

A cell whose centre lies behind one, as seen from the map, is off the map unless the grid goes on there too.
"""

from __future__ import annotations

import numpy as np

from mapkit.digitize.grid.evidence import Evidence
from mapkit.digitize.grid.regions import ON_HULL, ideal_centers, shared_sides
from mapkit.digitize.grid.template import PER_HEX
from mapkit.digitize.lattice import Floats, Indices, Lattice, Mask, Pixels
from mapkit.digitize.patches import batches, cut_patches
from mapkit.geometry import hexes

CENTER_BEYOND_EDGE = 0.12  # hex units; less than about half a hex is no hex
_REACH = 28  # pixels of a patch, to each side of the centre
_MAX_DEPTH = 0.47  # hex units; further out, an edge may be the cell's own side
_MIN_STEP = 14  # grey levels across an edge, all along it but for a fifth
_WAYS = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])


def behind_borders(pixels: Pixels, cells: Lattice, evidence: Evidence, halves: Floats, on_map: Mask) -> Mask:
    """The cells on or beside the map's edge that a border cuts off. `halves` is as `odds.halves_shown` gives it."""
    shared = shared_sides(cells, on_map)
    inner = on_map & shared.all(axis=1)
    usual = halves[inner].mean() if inner.any() else 0
    is_deep = inner & shared_sides(cells, inner).all(axis=1)
    is_drawn = (halves > usual / 2).all(axis=1)
    near = np.flatnonzero(shared.any(axis=1) & ~is_deep & ~is_drawn)
    depths = np.concatenate(
        [_border_depths(pixels, cells, near[some]) for some in batches(len(near))] or [np.empty((0, 4))]
    )
    corners = np.array(hexes.corners(cells.orientation))
    ends = np.stack([corners, np.roll(corners, -1, axis=0)], axis=1)
    middles = (0.75 * ends + 0.25 * ends[:, ::-1]).reshape(12, 2)
    sides = ends.mean(axis=1)
    behind = np.zeros(len(cells), np.bool_)
    for way, depth, back in zip(_WAYS, depths.T, depths.T[[1, 0, 3, 2]], strict=True):
        # A thick frame may hide the centres of a whole row of half hexes, so that more is asked of the outermost cells.
        inward = ideal_centers(cells) @ way
        least = CENTER_BEYOND_EDGE * np.where(inward[near] > inward[on_map].min(initial=np.inf) + ON_HULL, 1, 2)
        beyond = (middles @ way < depth[:, None] - CENTER_BEYOND_EDGE) & evidence.visible[near]
        is_bare = (halves[near] * beyond).sum(axis=1) < usual / 2 * beyond.sum(axis=1)
        faces_map = (shared[near] & (sides @ way > 0.1)).any(axis=1)
        cut_off = (depth > least) & is_bare & faces_map & (beyond.sum(axis=1) >= 4)
        # A border runs on through a nearby cell, unlike a stretch of road or a row of trees.
        along = np.tile(ideal_centers(cells)[near] @ way[::-1], 2)
        line = np.concatenate([inward[near] + depth, inward[near] - back])
        seen, own = np.concatenate([depth, back]) > 0, np.flatnonzero(cut_off)
        in_line = (np.abs(line[own, None] - line[seen]) < ON_HULL) & (np.abs(along[own, None] - along[seen]) < 2)
        behind[near[own]] |= in_line.sum(axis=1) > 1
    return behind


def _border_depths(pixels: Pixels, cells: Lattice, some: Indices) -> Floats:
    """Cells x 4 ways: how far from the centre the furthest border is that crosses the cell, in hex units; else 0."""
    side = 2 * _REACH + 1
    patches = cut_patches(pixels, cells.centers[some], cells.frames[some] / PER_HEX, (side, side)).astype(np.int16)
    depths = []
    for turned in (patches, patches.swapaxes(1, 2)):
        steps = turned[:, ::3, 2:] - turned[:, ::3, :-2]
        rows = np.maximum(
            (steps > _MIN_STEP).sum(axis=1, dtype=np.uint8), (steps < -_MIN_STEP).sum(axis=1, dtype=np.uint8)
        )
        is_edge = (rows > 0.8 * steps.shape[1]).any(axis=-1)
        offsets = (np.arange(1, side - 1) - _REACH) / PER_HEX
        offsets *= np.abs(offsets) < _MAX_DEPTH
        depths += [(is_edge * sign * offsets).max(axis=1) for sign in (-1, 1)]
    return np.column_stack(depths)
