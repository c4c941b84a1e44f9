"""Hexes of which a frame or the image's edge leaves about half or more."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.grid.evidence import Evidence
from mapkit.digitize.grid.odds import color_odds, color_shares
from mapkit.digitize.grid.regions import ON_HULL, hull_depth, ideal_centers, in_rectangle, shared_sides
from mapkit.digitize.lattice import Floats, Indices, Lattice, Mask
from mapkit.geometry.hexes import side_middle

ONE_LINE, _BOTH_LINES = 0.4, 0.5  # how plainly the two sides that lead away from the map show, on average
_MAP_COLOR, _MARGIN_COLOR = 0.7, -1.0  # log odds


def cut_hexes(cells: Lattice, evidence: Evidence, halves: Floats, whole: Mask, on_map: Mask) -> Mask:
    """The cells beside `on_map` into which grid lines or the map's colours run. `whole` has the uncut hexes."""
    shared = shared_sides(cells, on_map)
    count = shared.sum(axis=1)
    lines = onward_lines(shared, halves)
    on_colors = color_shares(evidence, whole)
    unlike_margin, unlike_rim = (
        _best_two(color_odds(on_colors, color_shares(evidence, rest), evidence), shared)
        for rest in (~on_map & (count == 0), ~on_map & (count > 0))
    )
    groups = edge_groups(cells, shared)
    edge_lines, edge_margin, edge_rim = (_toward_mean(groups, v) for v in (lines, unlike_margin, unlike_rim))
    by_lines = (edge_lines > _BOTH_LINES) & (edge_rim > 2 * _MARGIN_COLOR)
    by_color = (edge_margin > _MAP_COLOR) & (edge_rim > _MARGIN_COLOR) & ((count >= 3) | (edge_lines > _BOTH_LINES / 2))
    # Less is asked of a gap in a straight edge, and of the corner where two rows of cut hexes meet.
    gap = np.abs(hull_depth(cells, on_map)) < ON_HULL
    expected = gap | shared_sides(cells, on_map & ~whole).any(axis=1)
    hinted = (lines > ONE_LINE) | (unlike_margin > _MAP_COLOR / 2) | (gap & (count >= 4))
    by_place = expected & hinted & (unlike_rim > 1.5 * _MARGIN_COLOR)
    by_shape = in_rectangle(cells, on_map) & (unlike_margin > -_MAP_COLOR)
    cut: Mask = (by_lines | by_color | by_place | by_shape) & (count >= 2) & shared_sides(cells, whole).any(axis=1)
    return cut


def onward_lines(shared: Mask, halves: Floats) -> Floats:
    """From 0 to 1: how plainly the two sides show that lead away from the map, where they start."""
    inner = np.repeat(shared, 2, axis=1)
    onward = (np.roll(inner, 1, axis=1) | np.roll(inner, -1, axis=1)) & ~inner
    return np.asarray((halves * onward).sum(axis=1) / 2)


def _best_two(odds: Floats, shared: Mask) -> Floats:
    """The mean of the two highest odds toward shared sides: a frame may run close to the others."""
    best: Floats = np.sort(np.where(shared, odds, odds.min()), axis=1)[:, -2:].mean(axis=1)
    return best


def edge_groups(cells: Lattice, shared: Mask) -> Indices:
    """A number for each cell, the same for those that meet one straight edge of the map in the same way."""
    outward = shared @ np.array([side_middle(direction, cells.orientation) for direction in range(6)])
    edge = np.round((ideal_centers(cells) * outward).sum(axis=1) * 8).astype(np.intp) * 64 + shared @ 2 ** np.arange(6)
    return np.unique(edge, return_inverse=True)[1]


def _toward_mean(groups: Indices, values: Floats) -> Floats:
    return 0.15 * values + 0.85 * (np.bincount(groups, values) / np.bincount(groups))[groups]
