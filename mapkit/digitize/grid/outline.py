"""Where the playable map ends: a Markov random field over the cells, solved by loopy belief propagation.

A side is drawn when a hex lies on either hand of it. So the cell just outside the map shows the sides that it shares
with the map and no others, and all cells are decided together. Evidence is in natural logarithms of odds.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mapkit.digitize.grid.borders import behind_borders
from mapkit.digitize.grid.cut_hexes import ONE_LINE, cut_hexes, edge_groups, onward_lines
from mapkit.digitize.grid.evidence import Evidence
from mapkit.digitize.grid.odds import DRAWN, color_odds, color_shares, halves_shown, print_odds, side_odds
from mapkit.digitize.grid.regions import BACK, ON_HULL, connected_components, hull_depth, in_rectangle, shared_sides
from mapkit.digitize.lattice import Floats, Lattice, Mask, Pixels

_RIM_COST = 0.9  # for each side of the outline, which keeps it short
_DENT_COST = 0.8  # for each cell left out of the convex hull; most maps are rectangles
_UNSEEN_COST = 0.1  # for each half of a side that is outside the image
_MAX_BY_COLOR = 2.0
_ROUNDS = 25
_MIN_IN_A_ROW = 3  # cells that one straight edge cuts alike confirm each other
_TOSS_UP = 0.6
_MAX_ISLET, _MAX_ISLET_SHARE = 3, 0.015  # in hexes, and of the map: beside a small map, a lone hex is more likely a key
_MIN_NEIGHBOURS = 2.4  # neighbours to a hex; a key's column of hexes has fewer
_MAX_HOLE_CELLS, _MAX_HOLE_SHARE = 12, 0.02  # a hole no larger than either is a city or a lake, not a chart


class Outline(NamedTuple):
    on_map: Mask
    confidence: Floats  # for each cell, the chance that it is rightly on the map or off it


def find_outline(pixels: Pixels, cells: Lattice, evidence: Evidence, certain: Mask) -> Outline:
    """The cells of the playable map. `certain` ones teach what a hex looks like here."""
    own = print_odds(evidence, certain) - _UNSEEN_COST * (~evidence.visible).sum(axis=1)
    sides, halves = side_odds(cells, evidence, certain, certain), halves_shown(cells, evidence, certain)
    on_map = _tidy(cells, sides, _belief_propagation(cells, sides, own) > 0)
    for _ in range(2):
        inner = shared_sides(cells, on_map).sum(axis=1) >= 5
        sides = side_odds(cells, evidence, certain, inner | certain)
        spanned, rectangle = hull_depth(cells, on_map) > -ON_HULL, in_rectangle(cells, on_map)
        # Only cells that plainly lack a grid teach the margin's colours, or a wood that hides it would be one.
        lacking = ~on_map * np.clip(-np.minimum(sides, 0).mean(axis=1), 0, 1) ** 2 * np.where(spanned, 0.5, 1)
        by_color = color_odds(color_shares(evidence, on_map), color_shares(evidence, lacking), evidence).mean(axis=1)
        by_color = np.clip(by_color, -_MAX_BY_COLOR, np.where(spanned, _MAX_BY_COLOR, _MAX_BY_COLOR / 2))
        # Beyond a rectangle lies the margin, unless the colours are plainly those of the map.
        beyond = -DRAWN * (by_color < _MAX_BY_COLOR / 2)
        by_shape = np.where(rectangle.any() & ~rectangle, beyond, _DENT_COST * spanned)
        behind = behind_borders(pixels, cells, evidence, halves, on_map)
        belief = _belief_propagation(cells, sides, own + by_color + by_shape - 2 * DRAWN * behind)
        on_map = _tidy(cells, sides, belief > 0)
    whole = on_map
    for _ in range(3):
        is_notch = shared_sides(cells, on_map).sum(axis=1) >= 4  # a chart hides more than one hex
        on_map = on_map | (cut_hexes(cells, evidence, halves, whole, on_map) & (is_notch | ~behind))
    on_map = _tidy(cells, sides, on_map & ~_keys(cells, on_map))
    return Outline(on_map, _confidence(cells, belief, halves, behind, on_map))


def _keys(cells: Lattice, on_map: Mask) -> Mask:
    """Small groups of hexes that lie apart, beside a map that is a rectangle."""
    region, rectangle = connected_components(cells, on_map), in_rectangle(cells, on_map)
    size, within = np.bincount(region)[region], np.bincount(region, rectangle)[region]
    keys: Mask = on_map & (within == 0) & (size > _MAX_ISLET) & (size < _MAX_HOLE_SHARE * rectangle.sum())
    return keys


def _confidence(cells: Lattice, belief: Floats, halves: Floats, behind: Mask, on_map: Mask) -> Floats:
    """The marginal probabilities, along the outline. Where a cut hex was in question they say nothing."""
    chance = 1 / (1 + np.exp(-np.clip(np.where(on_map, belief, -belief), -9, 9)))
    whole = shared_sides(cells, on_map & (belief > 0))
    in_a_row = edge_groups(cells, whole)
    is_cut = on_map & (belief <= 0)
    is_one_of_many = np.bincount(in_a_row, is_cut)[in_a_row] >= _MIN_IN_A_ROW
    chance[is_cut] = np.where(is_one_of_many, 1, _TOSS_UP)[is_cut]
    shared = shared_sides(cells, on_map)
    is_led_into = ~on_map & ~behind & (shared.sum(axis=1) >= 2) & (onward_lines(shared, halves) > ONE_LINE)
    is_one_of_few = np.bincount(in_a_row, is_led_into)[in_a_row] < _MIN_IN_A_ROW
    chance[is_led_into & is_one_of_few] = _TOSS_UP
    is_inner = on_map & (shared | (cells.neighbours < 0)).all(axis=1)
    return np.where(is_inner, 1, chance)


def _belief_propagation(cells: Lattice, sides: Floats, own: Floats) -> Floats:
    """The log odds that each cell is on the map. `sides` is cells x 6 and `own` one value a cell, in log odds too."""
    other, paired = cells.neighbours, cells.neighbours >= 0
    sides = np.where(paired, (sides + sides[other, BACK]) / 2, sides)
    rim = sides - _RIM_COST
    own = own + (rim * ~paired).sum(axis=1)
    incoming, inner_odds, rim_odds = np.zeros_like(sides), np.exp(sides), np.exp(rim)
    for _ in range(_ROUNDS):
        belief = np.exp((own + incoming @ np.ones(6))[:, None] - incoming)
        outgoing = np.log((belief * inner_odds + rim_odds) / (belief * rim_odds + 1))
        incoming = (incoming + outgoing[other, BACK] * paired) / 2
    return np.asarray(own + incoming.sum(axis=1))


def _tidy(cells: Lattice, sides: Floats, on_map: Mask) -> Mask:
    """Without a key's hexes and chance specks, and with small holes filled, where art hides the grid."""
    region = connected_components(cells, on_map)
    size = np.bincount(region)[region]
    joins, drawn = (
        np.bincount(region, each.sum(axis=1))[region] / size for each in (shared_sides(cells, on_map), sides)
    )
    islet = (drawn > 4 * DRAWN) & (size <= _MAX_ISLET_SHARE * on_map.sum())
    on_map = on_map & np.where(size > _MAX_ISLET, joins > _MIN_NEIGHBOURS, islet)
    region = connected_components(cells, ~on_map)
    enclosed = np.bincount(region, (cells.neighbours < 0).any(axis=1))[region] == 0
    small = np.bincount(region)[region] <= max(_MAX_HOLE_CELLS, _MAX_HOLE_SHARE * on_map.sum())
    filled: Mask = on_map | (enclosed & small)
    return filled
