"""The shape of a set of cells: its connected components, convex hull and bounding rectangle."""

from __future__ import annotations

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Indices, Lattice, Mask, unit_axes

BACK = (np.arange(6) + 3) % 6  # the opposite of each direction
ON_HULL = 0.1  # hex units
_FULL_LINE = 0.4  # of the fullest row or column; an emptier one is not the rectangle's edge
_FULL_RECTANGLE = 0.9


def shared_sides(cells: Lattice, on_map: Mask) -> Mask:
    """Cells x 6: the sides with a hex of the map beyond them."""
    return on_map[cells.neighbours] & (cells.neighbours >= 0)


def ideal_centers(cells: Lattice) -> Floats:
    return cells.axial @ unit_axes(cells.orientation)


def hull_depth(cells: Lattice, on_map: Mask) -> Floats:
    """How far inside the map's convex hull each cell off the map lies, in hex units; infinite for those on it."""
    depth = np.where(on_map, np.inf, -np.inf)
    if on_map.any():
        points = ideal_centers(cells).astype(np.float32)
        hull = cv2.convexHull(points[on_map])
        depth[~on_map] = [cv2.pointPolygonTest(hull, point, measureDist=True) for point in points[~on_map].tolist()]
    return depth


def connected_components(cells: Lattice, members: Mask) -> Indices:
    """For each member, the lowest index among the members that it is joined to."""
    label = np.arange(len(cells))
    joined = members[:, None] & shared_sides(cells, members)
    beside = np.where(joined, cells.neighbours, label[:, None])
    while True:
        lowest = np.minimum(label, label[beside].min(axis=1))
        np.minimum.at(lowest, label, lowest)
        if (lowest[lowest] == label).all():
            return label
        label = lowest[lowest]


def in_rectangle(cells: Lattice, on_map: Mask) -> Mask:
    """If the map all but fills a rectangle, the cells of that rectangle."""
    within = np.ones_like(on_map)
    for coordinate in ideal_centers(cells).T:
        _, line = np.unique(coordinate.round(2), return_inverse=True)
        hexes = np.bincount(line, on_map)
        full = np.flatnonzero(hexes >= _FULL_LINE * hexes.max())
        within &= (line >= full[0]) & (line <= full[-1])
    return within if on_map[within].sum() >= _FULL_RECTANGLE * within.sum() else np.zeros_like(within)
