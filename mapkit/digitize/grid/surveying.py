"""From an image to its lattice and the outline of the playable map."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image

from mapkit.digitize.grid.evidence import gather
from mapkit.digitize.grid.folding import Shape, find_shape
from mapkit.digitize.grid.ink import Tone, bands, brightness, color_change, ink_picture
from mapkit.digitize.grid.matching import PER_HEX, as_folded, mean_cell
from mapkit.digitize.grid.outline import find_outline
from mapkit.digitize.grid.seeds import Pyramid, Search, Seed, search
from mapkit.digitize.grid.tracking import Tracker
from mapkit.digitize.grid.warp import ring_sum
from mapkit.digitize.lattice import Floats, Lattice, Mask, Pixels
from mapkit.files.findings import DataError, data_error
from mapkit.geometry.hexes import RADIUS, Orientation, axial_to_point

SMALLEST_SPACING = 16  # pixels from centre to centre
_FEWEST_HEXES = 12
_SEARCHES = ((brightness, 6), (color_change, 6), (brightness, 30), (color_change, 30))  # and tiles at each size
_SEEDS_PER_SEARCH = 2
_LEAST_LIKENESS = 0.42
_CONVINCING = 0.45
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


@dataclass(frozen=True, eq=False)
class _Attempt:
    """The grid that grew from one seed."""

    tracker: Tracker
    shrink: float  # image pixels to one of the tracker's
    spacing: float  # in image pixels
    on_map: Mask
    shape: Shape
    share_seen: float  # of the hexes on the map
    share_of_image: float

    @property
    def is_centered(self) -> bool:
        return bool(np.abs(self.shape.phase).max() < 0.08)

    @property
    def is_credible(self) -> bool:
        return (
            self.on_map.sum() >= _FEWEST_HEXES
            and self.shape.likeness >= _LEAST_LIKENESS
            and self.is_centered
            and self.share_seen >= 0.4
        )

    @property
    def worth(self) -> float:
        """Near 1 for a clear grid all over the image. Numbers can pass for dots, so dots count for less."""
        discount = {"lines": 1.0, "corners": 0.8, "dots": 0.4}[self.shape.marks]
        return self.shape.likeness * discount * math.sqrt(self.share_seen * min(1, 2 * self.share_of_image))


def survey(image: Image.Image) -> Survey:
    """Find the hexes of an RGB image. Raises DataError, with no file, if it shows none that can be read."""
    pyramid, searches = Pyramid(image), []
    best: _Attempt | None = None
    for tone, tiles in _SEARCHES:
        searches.append(search(pyramid, tone, tiles))
        for seed in [seed for seed in searches[-1].seeds if seed.spacing >= SMALLEST_SPACING][:_SEEDS_PER_SEARCH]:
            attempt = _attempt(seed, pyramid, tone)
            if attempt and attempt.shape.likeness >= _LEAST_LIKENESS and not attempt.is_centered:
                shift = attempt.shape.phase @ attempt.tracker.axes @ _upright(seed.axes)[1]
                attempt = _attempt(replace(seed, center=seed.center + shift), pyramid, tone)
            if attempt and attempt.is_credible and (not best or attempt.worth > best.worth):
                best = attempt
            if best and best.worth >= _CONVINCING:
                return _as_survey(best, image)
    if best:
        return _as_survey(best, image)
    raise _refusal(image, searches)


def _refusal(image: Image.Image, searches: list[Search]) -> DataError:
    tiny = [seed for seed in searches[0].seeds[:1] if seed.spacing < SMALLEST_SPACING]
    if tiny and _shows_hexes_enlarged(image, tiny[0]):
        return data_error(
            "hexes-too-small",
            f"the hexes are about {tiny[0].spacing:.0f} pixels across, too small to read; "
            f"use a larger image, with {SMALLEST_SPACING} at the least and 50 or more for good results",
        )
    if any(found.square_share >= 0.4 for found in searches):
        return data_error("square-grid", "the grid in this image is of squares or rectangles; mapkit reads only hexes")
    return data_error(
        "no-grid",
        "no hex grid was found; check that this is the right image or page, "
        "and that its grid can be seen and is not steeply slanted",
    )


def _shows_hexes_enlarged(image: Image.Image, seed: Seed) -> bool:
    """Whether a tiny pattern is a hex grid, and not a texture or a printer's screen."""
    left, top = np.maximum(0, seed.center - 8 * seed.spacing).astype(int).tolist()
    side = round(16 * seed.spacing)
    crop = image.crop((left, top, left + side, top + side)).resize((2 * side, 2 * side))
    enlarged = replace(seed, center=(seed.center - (left, top) + 0.5) * 2 - 0.5, axes=2 * seed.axes)
    attempt = _attempt(enlarged, Pyramid(crop), brightness)
    return bool(attempt and attempt.is_credible and attempt.shape.likeness > 0.7 and attempt.shape.marks != "dots")


def _attempt(seed: Seed, pyramid: Pyramid, tone: Tone) -> _Attempt | None:
    shrink = max(1, seed.spacing / PER_HEX, max(pyramid.levels[1].size) / _LONGEST_SIDE)
    level = max(level for level in pyramid.levels if level <= shrink)
    small = _as_array(pyramid.levels[level], 1)
    if shrink > level:
        small = np.asarray(cv2.resize(small, None, fx=level / shrink, fy=level / shrink))
    orientation, frame = _upright(seed.axes)
    tracker = Tracker(ink_picture(small, tone), orientation, (seed.center + 0.5) / shrink - 0.5, frame / shrink)
    if not tracker.follow():
        return None
    tracker.polish()

    spacing, seen = seed.spacing / shrink, tracker.seen
    centers, frames = tracker.layout()
    shown = tracker.within(centers, _CENTER_BEYOND_EDGE * spacing)
    cells, frames = Lattice(orientation, tracker.axial[shown], centers[shown]), frames[shown]
    surrounded = (ring_sum(seen.astype(np.float64)) * seen)[shown]
    certain = surrounded >= min(6.5, np.quantile(surrounded[surrounded > 0], 0.7))
    usual = mean_cell(tracker.ink, cells.centers[certain], frames[certain])
    on_map = np.zeros_like(shown)
    on_map[shown] = find_outline(cells, gather(tracker.ink, small, cells, frames, usual), certain)
    shape = find_shape(as_folded(usual, tracker.axes), spacing)
    share_seen = (seen & on_map).sum() / max(1, on_map.sum())
    return _Attempt(tracker, shrink, seed.spacing, on_map, shape, share_seen, on_map.sum() / shown.sum())


def _as_survey(attempt: _Attempt, image: Image.Image) -> Survey:
    tracker, on_map, scale = attempt.tracker, attempt.on_map, _reduction(image.size, attempt.spacing)
    centers, _ = tracker.layout(on_map)
    covering = on_map | tracker.within(centers, RADIUS * attempt.spacing / attempt.shrink)
    axial = tracker.axial[covering] - tracker.axial[on_map][0]
    lattice = Lattice(tracker.orientation, axial, (centers[covering] + 0.5) * attempt.shrink / scale - 0.5)
    return Survey(_as_array(image, scale), scale, lattice, on_map[covering])


def _reduction(size: tuple[int, int], spacing: float) -> int:
    to_fit = min(math.ceil(math.sqrt(size[0] * size[1] / _AMPLE_PIXELS)), int(spacing / _LEAN_SPACING))
    return max(int(spacing / _AMPLE_SPACING), to_fit, math.ceil(max(size) / _LONGEST_SIDE))


def _as_array(image: Image.Image, scale: int) -> Pixels:
    """The image reduced and as an array, copied in bands: at once, pillow would hold it twice more."""
    width, height = image.size
    pixels = np.empty((math.ceil(height / scale), math.ceil(width / scale), 3), np.uint8)
    for top, bottom in bands(height, width, scale):
        band = image.reduce(scale, (0, top, width, bottom))
        pixels[top // scale : top // scale + band.height] = np.asarray(band)
    return pixels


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
