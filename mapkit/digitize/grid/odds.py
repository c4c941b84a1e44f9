"""Measurements of cells as evidence for a hex, in natural logarithms of odds.

Each kind is calibrated on the cells that are `certain` to be hexes, so that it counts as far as it holds on this map.
"""

from __future__ import annotations

import numpy as np

from mapkit.digitize.grid.evidence import COLOR_LEVELS, COLORS, Evidence
from mapkit.digitize.grid.regions import BACK
from mapkit.digitize.lattice import Floats, Lattice, Mask

DRAWN = 2.5  # for a side that plainly shows
_UNDECIDED = 0.4  # a side that shows this plainly counts for neither
_MAX_BY_PRINT = 3.0
_RARE_COLOR = 0.002

# The measurements at which a side begins to show, and at which it shows plainly.
_CORRELATION = (0.1, 0.8)  # the second is a share of the map's usual correlation
_STRAIGHTNESS = (0.3, 0.7)
_RULED = (0.4, 0.65)

# How often a side fails to show until the map says otherwise, and how many sides that guess is worth.
_MISSING_ON_PLAIN, _MISSING_ON_BUSY, _GUESS_WEIGHT = 0.1, 0.7, 6
_MIN_MISSING = 0.08


def _ramp(values: Floats, start: float, end: float) -> Floats:
    return np.clip((values - start) / (end - start), 0, 1)


def _shown(evidence: Evidence, certain: Mask, correlation: Floats, straightness: Floats) -> Floats:
    """From 0 to 1: how plainly the grid's line, or any other line or edge, runs there."""
    usual = max(0.35, float(np.median(evidence.correlation[certain])))
    # A line that is dark on clear ground can be light on woods.
    correlation = np.maximum(correlation, -0.8 * correlation)
    return np.maximum(_ramp(correlation, _CORRELATION[0], _CORRELATION[1] * usual), _ramp(straightness, *_STRAIGHTNESS))


def _ends_at_corners(cells: Lattice, evidence: Evidence) -> Floats:
    """Cells x 6, from 0 to 1. A hexside stops at its corners; the ruling of a table runs on through the next cell."""
    side = np.arange(6)
    runs_on = np.zeros((len(cells), 6))
    for turn, corner in ((1, 5), (-1, 2)):
        beyond = cells.neighbours[:, (side + turn) % 6]
        runs_on = np.maximum(runs_on, evidence.ruled[beyond, (side + corner) % 6] * (beyond >= 0))
    return 1 - 0.7 * _ramp(runs_on, *_RULED)


def halves_shown(cells: Lattice, evidence: Evidence, certain: Mask) -> Floats:
    """Cells x 12, from 0 to 1: how plainly each half of each side is drawn."""
    shown = _shown(evidence, certain, evidence.correlation, evidence.straightness)
    return shown * evidence.visible * np.repeat(_ends_at_corners(cells, evidence), 2, axis=1)


def side_odds(cells: Lattice, evidence: Evidence, certain: Mask, inner: Mask) -> Floats:
    """Cells x 6: the evidence that each side is drawn."""
    correlation, straightness, visible = (
        halves.reshape(-1, 6, 2).mean(axis=2)
        for halves in (evidence.correlation, evidence.straightness, evidence.visible)
    )
    shown = _shown(evidence, certain, correlation, straightness) * _ends_at_corners(cells, evidence)
    beyond = np.where(cells.neighbours >= 0, evidence.clutter[cells.neighbours, BACK], evidence.clutter)
    busy = np.clip(evidence.clutter + beyond - 0.8, 0, 1)
    # A side that does not show counts against the hex only as far as this map's sides do show on such ground.
    missing = np.clip(1 - 1.5 * shown[inner], 0, 1)
    on_plain, on_busy = (
        np.log(max(_MIN_MISSING, ((missing * ground).sum() + _GUESS_WEIGHT * guess) / (ground.sum() + _GUESS_WEIGHT)))
        for ground, guess in ((1 - busy[inner], _MISSING_ON_PLAIN), (busy[inner] ** 2, _MISSING_ON_BUSY))
    )
    absent = on_plain * (1 - busy) + min(0, 0.6 * on_busy + 0.2) * busy
    drawn = DRAWN * min(1, shown[certain].mean() / _UNDECIDED) ** 2  # on a map of dots, a line proves nothing
    odds: Floats = (absent * _ramp(shown, _UNDECIDED, 0) + drawn * _ramp(shown, _UNDECIDED, 1)) * visible
    return odds


def print_odds(evidence: Evidence, certain: Mask) -> Floats:
    """The evidence of a number or dot inside each cell. Busy art may hide it."""
    usual = np.median(evidence.inside[certain])
    variance = max(0.12**2, evidence.inside[certain].var())
    odds = np.clip(usual * (evidence.inside - usual / 2) / variance, -_MAX_BY_PRINT / 2, _MAX_BY_PRINT)
    return np.where(odds < 0, odds * (1 - 0.85 * evidence.clutter.mean(axis=1)), odds)


def color_shares(evidence: Evidence, weights: Floats | Mask) -> Floats:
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


def color_odds(on_map: Floats, off_map: Floats, evidence: Evidence) -> Floats:
    """Cells x 6: how much likelier the colours toward each side are on the map than off it."""
    table = np.append(np.log((on_map + _RARE_COLOR) / (off_map + _RARE_COLOR)), 0)
    odds: Floats = table[evidence.colors].mean(axis=2)
    return odds
