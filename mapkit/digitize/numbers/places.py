"""Find where in the hex the numbers sit.

Averaged over many hexes, terrain fades and whatever is printed in the same place stays. Of that, the grid has edges in
one direction at a time, and text has them in every direction.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Mask
from mapkit.digitize.numbers.cells import Cells, Patches, raster, slopes, tall, turned
from mapkit.geometry.hexes import corners

_SAMPLED_HEXES = 160
_MOST_PIXELS = 88  # across a hex
_SPAN = 1.16  # hex units: from corner to corner
_ANGLES = (0, 90, 30, -30, 60, -60)  # along and square to the sides
_SLANT_HANDICAP = 0.97
_HEIGHTS = np.geomspace(0.05, 0.3, 10)  # hex units
_ASPECTS = np.geomspace(1.2, 7, 10)
_LEAST_PIXELS = 4.5  # the height of the smallest text that can be read
_LONGEST = 0.85
_NEAR_GRID = 0.75
_INSIDE = 0.97  # of the way to the outline
_CORNER_RADIUS = 0.09
_GRAIN = 3.0  # grey levels a pixel that even blank paper has
_MOST_PLACES = 3
_LEAST_STRENGTH = 2.0


@dataclass(frozen=True)
class Place:
    """A box in hex units, turned clockwise by `angle` degrees. Its text may run either way."""

    center: tuple[float, float]
    angle: int
    width: float
    height: float
    strength: float  # how far it stands out, in units of the unevenness of the rest of the hex


def find_places(cells: Cells) -> list[Place]:
    """The likely places of the numbers, the likeliest first."""
    pitch = 1 / min(cells.spacing, _MOST_PIXELS)
    size = round(_SPAN / pitch)
    points = raster(size, size, pitch)
    hexes = np.random.default_rng(0).permutation(len(cells.lattice))[:_SAMPLED_HEXES]
    busy = _busyness(cells.cut(np.sort(hexes), points))

    to_corner = np.linalg.norm(points[:, :, None] - np.array(corners(cells.lattice.orientation)), axis=-1).min(axis=-1)
    inside = (cells.reach(points) < _INSIDE) & (to_corner > _CORNER_RADIUS)
    busy -= np.where(cells.reach(points) > _NEAR_GRID, _all_round(busy), np.median(busy[inside]))
    unevenness = float(np.median(np.abs(busy[inside]))) + 1e-3
    excess = (busy * inside / unevenness).astype(np.float32)
    places: list[Place] = []
    for _ in range(_MOST_PLACES):
        place = _best_box(excess, pitch)
        if place.strength < _LEAST_STRENGTH:
            break
        if place.height > max(_HEIGHTS[1], _LEAST_PIXELS / cells.spacing):  # else a dot, or a trace of the grid
            places.append(place)
        excess[_covered(place, points, 2 * pitch)] = 0
    return places


def _busyness(tiles: Patches) -> Patches:
    """At each point, the mean strength of edges in the direction that has least. Plain hexes count most."""
    dx, dy = slopes(tiles, across=True), slopes(tiles, across=False)
    slope = np.sqrt(dx * dx + dy * dy)
    clutter = np.quantile(slope[:, 1::3, 1::3], 0.7, axis=(1, 2)).astype(np.float32) + _GRAIN
    weights = clutter**-2 / (clutter**-2).sum()
    damping = 1 / (slope + 2 * clutter[:, None, None])
    dx, dy = tall(dx * damping), tall(dy * damping)
    means = []
    for angle in _ANGLES:
        cos, sin = turned(angle)[0]
        means.append(weights @ np.abs(cv2.addWeighted(dx, cos, dy, sin, 0)).reshape(len(tiles), -1))
    least: Patches = np.min(means, axis=0).reshape(tiles.shape[1:])
    return least


def _all_round(busy: Patches) -> Patches:
    """What the six sixths of the hex have in common: the grid."""
    common: Patches = np.median([_upright(busy, angle) for angle in range(0, 360, 60)], axis=0)
    return common


def _upright(picture: Patches, angle: int) -> Patches:
    middle = (len(picture) - 1) / 2
    turn = cv2.getRotationMatrix2D((middle, middle), angle, 1)
    return np.asarray(cv2.warpAffine(picture, turn, picture.shape[::-1]), np.float32)


def _best_box(excess: Patches, pitch: float) -> Place:
    """The box that explains most of the excess, as a block of even strength."""
    middle = (len(excess) - 1) / 2
    shapes = {(round(h * aspect / pitch), round(h / pitch)) for h in _HEIGHTS for aspect in _ASPECTS}
    found = []
    for angle in _ANGLES:
        sums = cv2.integral(_upright(excess, angle))
        for width, height in sorted(shape for shape in shapes if shape[0] * pitch <= _LONGEST and shape[1] > 2):
            rows = sums[height:] - sums[:-height]
            _, total, _, (left, top) = cv2.minMaxLoc(rows[:, width:] - rows[:, :-width])
            merit = total / (width * height) ** 0.5 * (_SLANT_HANDICAP if angle % 90 else 1)
            found.append((merit, angle, left + (width - 1) / 2, top + (height - 1) / 2, width, height, total))
    _, angle, across, down, width, height, total = max(found, key=lambda box: box[0])
    x, y = (np.array([across, down]) - middle) * pitch @ turned(angle)
    return Place((x, y), angle, width * pitch, height * pitch, total / (width * height))


def _covered(place: Place, points: Floats, margin: float) -> Mask:
    offsets = np.abs((points - place.center) @ turned(place.angle).T)
    return np.asarray((offsets <= np.array([place.width, place.height]) / 2 + margin).all(axis=-1))
