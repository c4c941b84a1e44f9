"""From an image to its lattice and the outline of the playable map."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from mapkit.digitize.grid.evidence import gather
from mapkit.digitize.grid.ink import Tone, bands, brightness, color_change, ink_picture
from mapkit.digitize.grid.matching import PER_HEX, mean_cell
from mapkit.digitize.grid.outline import find_outline
from mapkit.digitize.grid.seeds import Pyramid, Seed, search
from mapkit.digitize.grid.tracking import Tracker
from mapkit.digitize.grid.warp import ring_sum
from mapkit.digitize.lattice import Floats, Lattice, Mask, Pixels
from mapkit.files.findings import data_error
from mapkit.geometry.hexes import RADIUS, Orientation, axial_to_point

SMALLEST_SPACING = 16  # pixels from centre to centre
_AMPLE_SPACING = 110  # a scan is reduced as long as its hexes stay this large,
_LEAN_SPACING = 64  # or this large,
_AMPLE_PIXELS = 40_000_000  # if that brings it nearer to this size
_CENTER_BEYOND_EDGE = 0.12  # hex units; less than about half a hex is no hex
_LONGEST_SIDE = 32_000  # OpenCV 4 cannot warp more


@dataclass(frozen=True, eq=False)
class Survey:
    """The grid of one image. `lattice` has every cell that covers it, margins too, in order of `q` and then `r`."""

    pixels: Pixels  # the image, reduced if it is larger than needed; `lattice` is in these pixels
    scale: float  # image pixels to one of `pixels`
    lattice: Lattice
    on_map: Mask

    def to_image(self, points: Floats) -> Floats:
        """Positions in `pixels` as positions in the image."""
        return (points + 0.5) * self.scale - 0.5


def survey(image: Image.Image) -> Survey:
    """Find the hexes of an RGB image. Raises DataError, with no file, if it shows none that can be read."""
    pyramid = Pyramid(image)
    for tone, tiles in ((brightness, 6), (color_change, 6), (brightness, 30)):
        for seed in search(pyramid, tone, tiles).seeds[:2]:
            if found := _survey_from(seed, image, tone):
                return found
    raise data_error("no-grid", "no hex grid was found")


def _survey_from(seed: Seed, image: Image.Image, tone: Tone) -> Survey | None:
    scale = _reduction(image.size, seed.spacing)
    pixels = _reduced(image, scale)
    shrink = max(1, seed.spacing / scale / PER_HEX)
    small = _shrunk(pixels, shrink)
    orientation, frame = _upright(seed.axes)
    origin = (seed.center + 0.5) / (scale * shrink) - 0.5
    tracker = Tracker(ink_picture(small, tone), orientation, origin, frame / (scale * shrink))
    if not tracker.follow():
        return None
    tracker.polish()
    on_map = _playable(tracker, small)
    if not on_map.any():
        return None
    centers, _ = tracker.layout(on_map)
    covering = on_map | tracker.within(centers, RADIUS * seed.spacing / (scale * shrink))
    axial = tracker.axial[covering]
    lattice = Lattice(orientation, axial - axial[on_map[covering]][0], (centers[covering] + 0.5) * shrink - 0.5)
    return Survey(pixels, scale, lattice, on_map[covering])


def _playable(tracker: Tracker, pixels: Pixels) -> Mask:
    centers, frames = tracker.layout()
    spacing = math.sqrt(np.median(np.abs(np.linalg.det(frames[tracker.seen]))))
    shown = tracker.within(centers, _CENTER_BEYOND_EDGE * spacing)
    cells, frames = Lattice(tracker.orientation, tracker.axial[shown], centers[shown]), frames[shown]
    surrounded = ring_sum(tracker.seen.astype(np.float64))[shown] * tracker.seen[shown]
    certain = surrounded >= min(6.5, np.quantile(surrounded[surrounded > 0], 0.7))
    usual = mean_cell(tracker.ink, cells.centers[certain], frames[certain])
    on_map = np.zeros_like(shown)
    on_map[shown] = find_outline(cells, gather(tracker.ink, pixels, cells, frames, usual), certain)
    return on_map


def _reduction(size: tuple[int, int], spacing: float) -> int:
    to_fit = min(math.ceil(math.sqrt(size[0] * size[1] / _AMPLE_PIXELS)), int(spacing / _LEAN_SPACING))
    return max(int(spacing / _AMPLE_SPACING), to_fit, math.ceil(max(size) / _LONGEST_SIDE))


def _reduced(image: Image.Image, scale: int) -> Pixels:
    """The image as an array, copied in bands: at once, pillow would hold it twice more."""
    width, height = image.size
    pixels = np.empty((math.ceil(height / scale), math.ceil(width / scale), 3), np.uint8)
    for top, bottom in bands(height, width, scale):
        band = image.reduce(scale, (0, top, width, bottom))
        pixels[top // scale : top // scale + band.height] = np.asarray(band)
    return pixels


def _shrunk(pixels: Pixels, shrink: float) -> Pixels:
    """Halved while that is possible, which is quick, and then resampled."""
    while shrink >= 2:
        pixels, shrink = np.asarray(cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)), shrink / 2
    if shrink == 1:
        return pixels
    return np.asarray(cv2.resize(pixels, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_LINEAR))


def _upright(axes: Floats) -> tuple[Orientation, Floats]:
    """The orientation and the frame that take the least turning."""
    u, v = axes
    ring = [u, v, v - u, -u, -v, u - v]
    orientations: tuple[Orientation, ...] = ("flat", "pointy")
    choices = [
        (
            orientation,
            np.linalg.solve([axial_to_point(s, orientation) for s in ((1, 0), (0, 1))], [ring[i - 1], ring[i]]),
        )
        for orientation in orientations
        for i in range(6)
    ]
    return min(choices, key=lambda c: abs(math.atan2(c[1][0, 1] - c[1][1, 0], c[1][0, 0] + c[1][1, 1])))
