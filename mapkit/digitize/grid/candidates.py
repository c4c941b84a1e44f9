"""Growing one seed into a candidate grid, and scoring it by how clear it is and how much of the image it covers."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from mapkit.digitize.grid.borders import CENTER_BEYOND_EDGE
from mapkit.digitize.grid.cell_average import CellPattern, Marks
from mapkit.digitize.grid.evidence import measure_cells
from mapkit.digitize.grid.ink import Channel, ink_picture
from mapkit.digitize.grid.outline import Outline, find_outline
from mapkit.digitize.grid.pyramid import Pyramid
from mapkit.digitize.grid.seeds import Seed
from mapkit.digitize.grid.template import PER_HEX, mean_cell
from mapkit.digitize.grid.tracking import Tracker
from mapkit.digitize.grid.warp import ring_sum
from mapkit.digitize.lattice import Floats, Lattice, Mask, Pixels, unit_axes
from mapkit.digitize.patches import MAX_SIDE
from mapkit.geometry.hexes import RADIUS, Orientation

GOOD_SCORE = 0.45  # a grid with this score ends the search
_MIN_HEXES = 12
_CORNER, _MIN_IN_A_CORNER = 0.06, 50  # a grid on less of the image than this needs more hexes
_MIN_CORRELATION = 0.4
_MIN_FIRST_CORRELATION = 0.3  # the correlation that the first few hexes must reach
_MIN_SEEN = 0.2  # the share of hexes matched, times their correlation
_WHOLE_RING = 6.5  # a cell and all six neighbours; a cell just beyond the map matches too, by the sides that it shares
_OFF_CENTER = 0.08  # hex units
_MARK_WEIGHTS: dict[Marks, float] = {"lines": 1.0, "corners": 0.8, "dots": 0.4}  # numbers and symbols can pass for dots


@dataclass(frozen=True, eq=False)
class Candidate:
    """A believable grid, in pixels of the image."""

    lattice: Lattice
    on_map: Mask
    confidence: Floats
    gridded: Mask
    spacing: float
    pattern: CellPattern
    score: float  # near 1 for a clear grid all over the image


def grow_candidate(seed: Seed, pyramid: Pyramid, channel: Channel) -> Candidate | None:
    """The grid that grows from a seed, or None if it turns out to be no hex grid."""
    least = max(1, max(pyramid.levels[1].shape) / MAX_SIDE)
    usual, sharp = max(least, seed.spacing / PER_HEX), max(least, seed.level)
    grid = _grow(seed, pyramid, channel, usual)
    if sharp < usual and (not grid or grid.score < GOOD_SCORE):
        # Hairlines fade when large hexes are reduced, but they did show where the seed was found.
        grids = filter(None, (grid, _grow(seed, pyramid, channel, sharp)))
        return max(grids, key=lambda grid: grid.score, default=None)
    return grid


def _grow(seed: Seed, pyramid: Pyramid, channel: Channel, shrink: float) -> Candidate | None:
    pixels, offset = pyramid.shrunk(shrink)
    orientation, frame = _upright(seed.axes / shrink)
    ink, origin = ink_picture(pixels, channel), (seed.center - offset) / shrink
    tracker = Tracker(ink, orientation, origin, frame)
    pattern = tracker.start()
    if pattern and not _is_centered(pattern):
        tracker = Tracker(ink, orientation, origin + pattern.phase @ tracker.axes @ frame, frame)
        pattern = tracker.start()
    if not pattern or not _is_centered(pattern) or pattern.correlation < _MIN_FIRST_CORRELATION:
        return None
    tracker.follow()
    pattern = tracker.pattern()
    if not _is_centered(pattern) or pattern.correlation < _MIN_CORRELATION:
        return None

    (on_map, confidence), share_of_image = _playable(tracker, pixels)
    if on_map.sum() < _MIN_HEXES:
        return None
    share_seen = tracker.seen[on_map].mean()
    if share_seen * pattern.correlation < _MIN_SEEN:
        return None
    if on_map.sum() < _MIN_IN_A_CORNER and share_of_image < _CORNER:
        return None  # an example of play or a logo
    centers, _ = tracker.positions(on_map)
    covering = on_map | tracker.within(centers, RADIUS)
    lattice = Lattice(
        orientation, tracker.axial[covering] - tracker.axial[on_map][0], centers[covering] * shrink + offset
    )
    score = pattern.correlation * _MARK_WEIGHTS[pattern.marks] * math.sqrt(share_seen * min(1, 2 * share_of_image))
    gridded = ring_sum(tracker.seen) >= _WHOLE_RING
    return Candidate(lattice, on_map[covering], confidence[covering], gridded[covering], seed.spacing, pattern, score)


def _is_centered(pattern: CellPattern) -> bool:
    return bool(np.abs(pattern.phase).max() < _OFF_CENTER)


def _playable(tracker: Tracker, pixels: Pixels) -> tuple[Outline, float]:
    """The tracker's cells that are on the map, and their share of those in the picture."""
    centers, frames = tracker.positions()
    shown, seen = tracker.within(centers, CENTER_BEYOND_EDGE), tracker.seen
    on_map, confidence = outline = Outline(np.zeros_like(shown), np.ones(shown.shape))
    if not seen[shown].any():
        return outline, 0
    cells, frames = Lattice(tracker.orientation, tracker.axial[shown], centers[shown]), frames[shown]
    surrounded = (ring_sum(seen) * seen)[shown]
    certain = surrounded >= min(_WHOLE_RING, np.quantile(surrounded[surrounded > 0], 0.7))
    usual = mean_cell(tracker.ink, cells.centers[certain], frames[certain])
    evidence = measure_cells(tracker.ink, pixels, cells, frames, usual)
    on_map[shown], confidence[shown] = find_outline(pixels, cells, evidence, certain)
    return outline, float(on_map[shown].mean())


def _upright(axes: Floats) -> tuple[Orientation, Floats]:
    """The orientation and the frame that take the least turning."""
    u, v = axes
    ring = [u, v, v - u, -u, -v, u - v]
    orientations: tuple[Orientation, ...] = ("flat", "pointy")
    choices = [
        (orientation, np.linalg.inv(unit_axes(orientation)) @ np.array([ring[i - 1], ring[i]]))
        for orientation in orientations
        for i in range(6)
    ]
    return min(choices, key=lambda c: abs(math.atan2(c[1][0, 1] - c[1][1, 0], c[1][0, 0] + c[1][1, 1])))
