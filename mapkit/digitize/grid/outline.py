"""Where the playable map ends.

A side is drawn when a hex lies on either hand of it. So the cell just outside the map shows the sides that it shares
with the map and no others, and all cells are decided together. Evidence is in natural logarithms of odds.
"""

from __future__ import annotations

import cv2
import numpy as np

from mapkit.digitize.grid.evidence import COLOR_LEVELS, COLORS, Evidence
from mapkit.digitize.grid.warp import unit_axes
from mapkit.digitize.lattice import Floats, Indices, Lattice, Mask
from mapkit.geometry.hexes import side_middle

_DRAWN = 2.5  # for a side that plainly shows
_RIM_COST = 0.9  # for each side of the outline, which keeps it short
_DENT_COST = 0.8  # for each cell left out of the convex hull; most maps are rectangles
_MOST_BY_COLOR = 2.0
_MOST_BY_PRINT = 3.0
_UNSEEN_COST = 0.1  # for each half of a side that is outside the image
_RARE_COLOR = 0.002
_ON_HULL = 0.1
_NEARLY_FULL = 0.9
_ROUNDS = 25
_SMALLEST_ISLAND = 4
_HOLE_CELLS, _HOLE_SHARE = 12, 0.02  # a hole no larger than either is a city or a lake, not a chart
_BACK = (np.arange(6) + 3) % 6


def find_outline(cells: Lattice, evidence: Evidence, certain: Mask) -> Mask:
    """The cells of the playable map. `certain` ones teach what a hex looks like here."""
    own = _print_odds(evidence, certain) - _UNSEEN_COST * (~evidence.visible).sum(axis=1)
    on_map = _tidy(cells, _decide(cells, _side_odds(cells, evidence, certain, certain), own))
    for _ in range(2):
        inner = _shared(cells, on_map).sum(axis=1) >= 5
        sides = _side_odds(cells, evidence, certain, inner | certain)
        spanned = _depth(cells, on_map) > -_ON_HULL
        # Only cells that plainly lack a grid teach the margin's colours, or a wood that hides it would be one.
        lacking = ~on_map * np.clip(-np.minimum(sides, 0).mean(axis=1), 0, 1) ** 2 * np.where(spanned, 0.5, 1)
        by_color = _color_odds(_color_shares(evidence, on_map), _color_shares(evidence, lacking), evidence).mean(axis=1)
        by_color = np.clip(by_color, -_MOST_BY_COLOR, np.where(spanned, _MOST_BY_COLOR, _MOST_BY_COLOR / 2))
        on_map = _tidy(cells, _decide(cells, sides, own + by_color + _DENT_COST * spanned))
    halves = _shown(evidence, certain, evidence.likeness, evidence.straightness)
    halves *= np.repeat(_ends_at_corners(cells, evidence), 2, axis=1)
    whole = on_map
    for _ in range(3):
        on_map = on_map | _cut_hexes(cells, evidence, halves, whole, on_map)
    return _tidy(cells, on_map)


def _shared(cells: Lattice, on_map: Mask) -> Mask:
    """Cells x 6: the sides with a hex of the map beyond them."""
    return on_map[cells.neighbours] & (cells.neighbours >= 0)


def _points(cells: Lattice) -> Floats:
    return cells.axial @ unit_axes(cells.orientation)


def _depth(cells: Lattice, on_map: Mask) -> Floats:
    """How far inside the map's convex hull each cell off the map lies, in hex units; infinite for those on it."""
    depth = np.where(on_map, np.inf, -np.inf)
    if on_map.any():
        points = _points(cells).astype(np.float32)
        hull = cv2.convexHull(points[on_map])
        depth[~on_map] = [cv2.pointPolygonTest(hull, point, measureDist=True) for point in points[~on_map].tolist()]
    return depth


def _shown(evidence: Evidence, certain: Mask, likeness: Floats, straightness: Floats) -> Floats:
    """From 0 to 1: how plainly the grid's line, or any other line or edge, runs there."""
    usual = max(0.35, float(np.median(evidence.likeness[certain])))
    likeness = np.maximum(likeness, -0.8 * likeness)  # a line that is dark on clear ground can be light on woods
    shown: Floats = np.clip(np.maximum((likeness - 0.1) / (0.8 * usual - 0.1), (straightness - 0.3) / 0.4), 0, 1)
    return shown


def _ends_at_corners(cells: Lattice, evidence: Evidence) -> Floats:
    """Cells x 6, from 0 to 1. A hexside stops at its corners; the ruling of a table runs on through the next cell."""
    side = np.arange(6)
    runs_on = np.zeros((len(cells), 6))
    for turn, corner in ((1, 5), (-1, 2)):
        beyond = cells.neighbours[:, (side + turn) % 6]
        runs_on = np.maximum(runs_on, evidence.ruled[beyond, (side + corner) % 6] * (beyond >= 0))
    return 1 - 0.7 * np.clip((runs_on - 0.4) / 0.25, 0, 1)


def _side_odds(cells: Lattice, evidence: Evidence, certain: Mask, inner: Mask) -> Floats:
    """Cells x 6: the evidence that each side is drawn."""
    likeness, straightness, visible = (
        halves.reshape(-1, 6, 2).mean(axis=2) for halves in (evidence.likeness, evidence.straightness, evidence.visible)
    )
    shown = _shown(evidence, certain, likeness, straightness) * _ends_at_corners(cells, evidence)
    beyond = np.where(cells.neighbours >= 0, evidence.clutter[cells.neighbours, _BACK], evidence.clutter)
    busy = np.clip(evidence.clutter + beyond - 0.8, 0, 1)
    # A side that does not show counts against the hex only as far as this map's sides do show on such ground.
    missing = np.clip(1 - 1.5 * shown[inner], 0, 1)
    on_plain, on_busy = (
        np.log(max(0.08, ((missing * ground).sum() + 6 * expected) / (ground.sum() + 6)))
        for ground, expected in ((1 - busy[inner], 0.1), (busy[inner] ** 2, 0.7))
    )
    absent = on_plain * (1 - busy) + min(0, 0.6 * on_busy + 0.2) * busy
    drawn = _DRAWN * min(1, shown[certain].mean() / 0.4) ** 2  # on a map of dots, a line proves nothing
    odds: Floats = np.where(shown < 0.4, absent * (1 - shown / 0.4), drawn * (shown - 0.4) / 0.6) * visible
    return odds


def _print_odds(evidence: Evidence, certain: Mask) -> Floats:
    usual = np.median(evidence.inside[certain])
    variance = max(0.12**2, evidence.inside[certain].var())
    odds = np.clip(usual * (evidence.inside - usual / 2) / variance, -_MOST_BY_PRINT / 2, _MOST_BY_PRINT)
    return np.where(odds < 0, odds * (1 - 0.85 * evidence.clutter.mean(axis=1)), odds)


def _color_shares(evidence: Evidence, weights: Floats | Mask) -> Floats:
    """How common each colour, or one close to it, is among some cells."""
    each = np.repeat(weights, evidence.colors[0].size)
    counts = np.bincount(evidence.colors.ravel(), each, minlength=COLORS + 1)[:COLORS]
    levels = np.arange(COLOR_LEVELS)
    closeness = np.exp(-0.5 * ((levels[:, None] - levels) / 0.8) ** 2)
    cube = counts.reshape(COLOR_LEVELS, COLOR_LEVELS, COLOR_LEVELS)
    for _ in range(3):
        cube = np.moveaxis(cube @ closeness, 2, 0)
    shares: Floats = cube.ravel() / (counts.sum() + 50)
    return shares


def _color_odds(on_map: Floats, off_map: Floats, evidence: Evidence) -> Floats:
    """Cells x 6: how much likelier the colours toward each side are on the map than off it."""
    table = np.append(np.log((on_map + _RARE_COLOR) / (off_map + _RARE_COLOR)), 0)
    odds: Floats = table[evidence.colors].mean(axis=2)
    return odds


def _decide(cells: Lattice, sides: Floats, own: Floats) -> Mask:
    """The likeliest cells, by belief propagation."""
    other, paired = cells.neighbours, cells.neighbours >= 0
    sides = np.where(paired, (sides + sides[other, _BACK]) / 2, sides)
    rim = sides - _RIM_COST
    own = own + (rim * ~paired).sum(axis=1)
    heard, inner_odds, rim_odds = np.zeros_like(sides), np.exp(sides), np.exp(rim)
    for _ in range(_ROUNDS):
        belief = np.exp((own + heard @ np.ones(6))[:, None] - heard)
        told = np.log((belief * inner_odds + rim_odds) / (belief * rim_odds + 1))
        heard = (heard + told[other, _BACK] * paired) / 2
    on_map: Mask = own + heard.sum(axis=1) > 0
    return on_map


def _regions(cells: Lattice, members: Mask) -> Indices:
    """For each member, the lowest index among the members that it is joined to."""
    label = np.arange(len(cells))
    joined = members[:, None] & members[cells.neighbours] & (cells.neighbours >= 0)
    beside = np.where(joined, cells.neighbours, label[:, None])
    while True:
        lowest = np.minimum(label, label[beside].min(axis=1))
        np.minimum.at(lowest, label, lowest)
        if (lowest[lowest] == label).all():
            return label
        label = lowest[lowest]


def _tidy(cells: Lattice, on_map: Mask) -> Mask:
    """Without specks such as a key's hexes, and with small holes filled, where art hides the grid."""
    region = _regions(cells, on_map)
    size, joins = np.bincount(region)[region], np.bincount(region, _shared(cells, on_map).sum(axis=1))[region]
    on_map = on_map & (size >= _SMALLEST_ISLAND) & (joins > 2.4 * size)  # a single file has at most 2 joins a hex
    region = _regions(cells, ~on_map)
    open_to_edge = np.bincount(region, (cells.neighbours < 0).any(axis=1))[region] > 0
    filled: Mask = on_map | (
        ~open_to_edge & (np.bincount(region)[region] <= max(_HOLE_CELLS, _HOLE_SHARE * on_map.sum()))
    )
    return filled


def _cut_hexes(cells: Lattice, evidence: Evidence, halves: Floats, whole: Mask, on_map: Mask) -> Mask:
    """Hexes of which a frame or the image's edge leaves half or more: grid lines or the map's colours run into them."""
    shared = _shared(cells, on_map)
    count = shared.sum(axis=1)
    inner = np.repeat(shared, 2, axis=1)
    onward = (np.roll(inner, 1, axis=1) | np.roll(inner, -1, axis=1)) & ~inner
    lines = (halves * evidence.visible * onward).sum(axis=1) / 2
    on_colors = _color_shares(evidence, whole)
    unlike_margin, unlike_rim = (
        _best_two(_color_odds(on_colors, _color_shares(evidence, rest), evidence), shared)
        for rest in (~on_map & (count == 0), ~on_map & (count > 0))
    )
    edge_lines, edge_margin, edge_rim = (_along_edge(cells, shared, v) for v in (lines, unlike_margin, unlike_rim))
    by_lines = (edge_lines > 0.5) & (edge_rim > -2)
    by_color = (edge_margin > 0.7) & (edge_rim > -1) & ((count >= 3) | (edge_lines > 0.25))
    # Less is asked of a gap in a straight edge, and of the corner where two rows of cut hexes meet.
    gap = np.abs(_depth(cells, on_map)) < _ON_HULL
    expected = gap | _shared(cells, on_map & ~whole).any(axis=1)
    by_place = expected & (unlike_rim > -1.5) & ((lines > 0.4) | (unlike_margin > 0.3) | (gap & (count >= 4)))
    by_shape = _in_rectangle(cells, on_map) & (unlike_margin > -0.7)
    cut: Mask = (by_lines | by_color | by_place | by_shape) & (count >= 2) & _shared(cells, whole).any(axis=1)
    return cut


def _in_rectangle(cells: Lattice, on_map: Mask) -> Mask:
    """If the map all but fills a rectangle, the cells of that rectangle."""
    within = np.ones_like(on_map)
    for coordinate in _points(cells).T:
        _, line = np.unique(coordinate.round(2), return_inverse=True)
        hexes = np.bincount(line, on_map)
        full = np.flatnonzero(hexes >= 0.4 * hexes.max())
        within &= (line >= full[0]) & (line <= full[-1])
    return within & (on_map[within].mean() >= _NEARLY_FULL)


def _best_two(odds: Floats, shared: Mask) -> Floats:
    """The mean of the two highest odds toward shared sides: a frame may run close to the others."""
    best: Floats = np.sort(np.where(shared, odds, odds.min()), axis=1)[:, -2:].mean(axis=1)
    return best


def _along_edge(cells: Lattice, shared: Mask, values: Floats) -> Floats:
    """Values drawn toward the mean of the cells that meet the same straight edge in the same way."""
    outward = shared @ np.array([side_middle(direction, cells.orientation) for direction in range(6)])
    edge = np.round((_points(cells) * outward).sum(axis=1) * 8).astype(np.intp) * 64 + shared @ 2 ** np.arange(6)
    _, group, sizes = np.unique(edge, return_inverse=True, return_counts=True)
    pooled: Floats = 0.15 * values + 0.85 * (np.bincount(group, values) / sizes)[group]
    return pooled
