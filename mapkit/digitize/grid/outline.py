"""Where the playable map ends.

A side is drawn when a hex lies on either hand of it. So the cell just outside the map shows the sides that it shares
with the map and no others, and all cells are decided together. Evidence is in natural logarithms of odds.
"""

from __future__ import annotations

import numpy as np

from mapkit.digitize.grid.evidence import COLORS, Evidence
from mapkit.digitize.lattice import Floats, Indices, Lattice, Mask

_DRAWN = 2.5  # for a side that plainly shows
_RIM_COST = 0.9  # for each side of the outline, which keeps it short
_MOST_BY_COLOR = 2.0
_MOST_BY_PRINT = 3.0
_ROUNDS = 25
_SMALLEST_ISLAND = 5
_LARGEST_HOLE = 7
_BACK = (np.arange(6) + 3) % 6


def find_outline(cells: Lattice, evidence: Evidence, certain: Mask) -> Mask:
    """The cells of the playable map. `certain` ones teach what a hex looks like here."""
    halves = _shown(evidence, certain, evidence.likeness, evidence.straightness)
    sides, by_print = _side_odds(evidence, certain), _print_odds(evidence, certain)
    on_map = _tidy(cells, _decide(cells, sides, by_print))
    by_color = np.clip(_color_odds(evidence, on_map).mean(axis=1), -_MOST_BY_COLOR, _MOST_BY_COLOR)
    on_map = _tidy(cells, _decide(cells, sides, by_print + by_color))
    for _ in range(2):
        on_map = on_map | _cut_hexes(cells, evidence, halves, on_map)
    return on_map


def _shown(evidence: Evidence, certain: Mask, likeness: Floats, straightness: Floats) -> Floats:
    """From 0 to 1: how plainly the grid's line, or any other line or edge, runs there."""
    usual = max(0.35, float(np.median(evidence.likeness[certain])))
    shown: Floats = np.clip(np.maximum((likeness - 0.1) / (0.8 * usual - 0.1), (straightness - 0.3) / 0.4), 0, 1)
    return shown


def _side_odds(evidence: Evidence, certain: Mask) -> Floats:
    """Cells x 6: the evidence that each side is drawn."""
    likeness, straightness, clutter, visible = (
        halves.reshape(-1, 6, 2).mean(axis=2)
        for halves in (evidence.likeness, evidence.straightness, evidence.clutter, evidence.visible)
    )
    shown = _shown(evidence, certain, likeness, straightness)
    busy = np.clip(clutter / 0.5, 0, 1)
    # A side that does not show counts against the hex only as far as this map's sides do show.
    missing = np.clip(1 - 1.5 * shown[certain], 0, 1).mean()
    absent = np.log(np.clip(missing, 0.08, 1)) * (1 - 0.65 * busy)
    odds: Floats = np.where(shown < 0.4, absent * (1 - shown / 0.4), _DRAWN * (shown - 0.4) / 0.6) * visible
    return odds


def _print_odds(evidence: Evidence, certain: Mask) -> Floats:
    usual = np.median(evidence.inside[certain])
    variance = max(0.12**2, evidence.inside[certain].var())
    odds: Floats = np.clip(usual * (evidence.inside - usual / 2) / variance, -_MOST_BY_PRINT / 2, _MOST_BY_PRINT)
    return odds


def _color_odds(evidence: Evidence, on_map: Mask, off_map: Mask | None = None) -> Floats:
    """Cells x 6: how much likelier the colours toward each side are on the map than off it."""
    shares = []
    for group in (on_map, ~on_map if off_map is None else off_map):
        counts = np.bincount(evidence.colors[group].ravel(), minlength=COLORS + 1)[:COLORS]
        shares.append(counts / (counts.sum() + 200) + 0.002)
    odds: Floats = np.append(np.log(shares[0] / shares[1]), 0)[evidence.colors].mean(axis=2)
    return odds


def _decide(cells: Lattice, sides: Floats, own: Floats) -> Mask:
    """The likeliest cells, by belief propagation."""
    other, paired = cells.neighbours, cells.neighbours >= 0
    sides = np.where(paired, (sides + sides[other, _BACK]) / 2, sides)
    own = own + (sides * ~paired).sum(axis=1)
    rim = sides - _RIM_COST
    heard = np.zeros_like(sides)
    for _ in range(_ROUNDS):
        belief = (own + heard.sum(axis=1))[:, None] - heard
        told = np.logaddexp(belief + sides, rim) - np.logaddexp(belief + rim, 0)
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
    on_map = on_map & (np.bincount(region)[region] >= _SMALLEST_ISLAND)
    region = _regions(cells, ~on_map)
    open_to_edge = np.bincount(region, (cells.neighbours < 0).any(axis=1))[region] > 0
    filled: Mask = on_map | (~open_to_edge & (np.bincount(region)[region] <= _LARGEST_HOLE))
    return filled


def _cut_hexes(cells: Lattice, evidence: Evidence, halves: Floats, on_map: Mask) -> Mask:
    """Hexes of which a frame or the image's edge leaves half or more."""
    shared = on_map[cells.neighbours] & (cells.neighbours >= 0)
    count = shared.sum(axis=1)
    inner = np.repeat(shared, 2, axis=1)
    onward = (np.roll(inner, 1, axis=1) | np.roll(inner, -1, axis=1)) & ~inner
    lines_go_on = ((halves > 0.6) & evidence.visible & onward).sum(axis=1) >= 2
    color = (_color_odds(evidence, on_map, ~on_map & (count == 0)) * shared).sum(axis=1) / np.maximum(count, 1)
    cut: Mask = ((count >= 2) & lines_go_on) | ((count >= 3) & (color > 0.7))
    return cut
