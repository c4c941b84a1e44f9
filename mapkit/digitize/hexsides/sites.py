"""The scan as a fine mesh of sites, each described by the cross-section of the line that it may lie on."""

from __future__ import annotations

import math
from functools import cached_property, reduce
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.hexsides.cross_sections import BLURRED, CENTRE, CHANNEL_WEIGHTS, FLANKS, SWING, Singles, colors_of
from mapkit.digitize.lattice import Floats, Lattice, Pixels
from mapkit.digitize.patches import MAX_SIDE

SiteIds = NDArray[np.int32]

PIXELS_PER_HEX = 64  # from one centre to the next, in the picture that is measured
# Pixels from one site to the next, and the most sites at that stride: a large map gives up detail for time and memory.
STRIDES = ((2, 1_000_000), (3, 6_000_000), (4, math.inf))
LANE = 2  # pixels: the unit in which paths are laid out and measured
LANES_PER_HEX = PIXELS_PER_HEX // LANE
MARGIN = 0.8  # hexes kept round the outermost centres
HEADINGS = 16
BLURS = (0.6, 1.4, 3.0)  # pixels
FLANK_BLURS = (0, 0, 1, 1, 2)  # the blur that each flank is read from
ALONG = (2.5, 5.0, 8.0)  # pixels ahead and behind, where dashes and ticks show
BAND_SITES = 100_000  # described at once
BORDER = 24  # pixels round a band, for what is read beyond it
GRID_REACH = 4  # lanes: further from the grid than this is all the same
SAMPLE = 6000
TINT = 8  # levels of chroma

# A description is a cross-section, then how the site lies against the grid, and how plainly a line runs through it.
GRID_DISTANCE, ASKEW, COHERENCE, FEATURES = range(3 * (SWING + 1), 3 * (SWING + 1) + 4)
FULL_SCALE = 64  # of those last three, to weigh like a difference of colour


class Sites:
    """Sites are numbered row by row. Number 0 stands for everything beyond the image."""

    def __init__(self, pixels: Pixels, lattice: Lattice) -> None:
        reach = MARGIN * lattice.spacing
        start = np.maximum(lattice.centers.min(axis=0) - reach, 0).astype(int)
        stop = np.minimum(lattice.centers.max(axis=0) + reach, pixels.shape[1::-1]).astype(int)
        extent = (stop - start) * PIXELS_PER_HEX / lattice.spacing
        self._stride = next(stride for stride, most in STRIDES if extent.prod() <= most * stride**2)
        size = np.ceil(extent / self._stride).astype(int)
        self.width, self.height = int(size[0]), int(size[1])
        self._start, self._zoom = start, size / (stop - start)
        self.features: NDArray[np.uint8] = np.empty((self.height, self.width, FEATURES), np.uint8)
        self.heading = np.empty((self.height, self.width), np.uint8)
        picture = _halved(pixels[start[1] : stop[1], start[0] : stop[0]], self._stride * self.width)
        grid, rows = self._draw_grid(lattice), max(2 * BORDER, BAND_SITES // self.width)
        for top in range(0, self.height, rows):
            self._describe(picture, grid, top, min(top + rows, self.height))
        self.features = self.features.reshape(-1, FEATURES)

    @cached_property
    def monochrome(self) -> bool:
        """Whether the scan is all of one tint, so that only darkness and shape tell lines apart."""
        chroma = self.features[:: max(1, len(self.features) // (10 * SAMPLE)), 3 * BLURRED + 1 : 3 * BLURRED + 3]
        return bool(np.ptp(np.quantile(chroma, (0.001, 0.999), axis=0), axis=0).max() < TINT)

    def position(self, points: Floats) -> Floats:
        """Pixels of the scan as (column, row) of the mesh."""
        mesh: Floats = (points + 0.5 - self._start) * self._zoom - 0.5
        return mesh

    def under(self, origins: Floats, frames: Floats, offsets: Floats) -> SiteIds:
        """Offsets x origins: the site at pixel `origin + offset @ frame`."""
        weights = np.concatenate([frames * self._zoom, self.position(origins)[:, None] + 0.5], axis=1)
        points = np.column_stack([offsets, np.ones(len(offsets))]).astype(np.float32)
        x, y = (points @ weights[..., axis].T.astype(np.float32) for axis in (0, 1))
        inside = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        ids: SiteIds = (y.astype(np.int32) * self.width + x.astype(np.int32)) * inside
        return ids

    def describe(self, ids: NDArray[np.integer[Any]]) -> Singles:
        """One more axis, last, holding each site's description."""
        return self.features.take(ids, axis=0).astype(np.float32)

    def beside(self, ids: SiteIds, distances: Floats) -> SiteIds:
        """The sites that are these many lanes across the line through each."""
        angle, distances = self.heading.take(ids) * np.pi / HEADINGS, distances * LANE / self._stride
        moved = ids + np.round(distances * np.cos(angle)) * self.width - np.round(distances * np.sin(angle))
        return np.clip(moved, 0, self.heading.size - 1).astype(np.int32)

    def alignment(self, lines: SiteIds) -> Floats:
        """From 0 to 1 for each step of some paths (paths x steps): whether the ink there runs the path's way."""
        y, x = np.divmod(lines, self.width)
        steps = np.arange(lines.shape[1])
        ahead, behind = np.minimum(steps + 3, steps[-1]), np.maximum(steps - 3, 0)
        bearing = np.arctan2(y[:, ahead] - y[:, behind], x[:, ahead] - x[:, behind])
        aligned: Floats = np.cos(self.heading.take(lines) * np.pi / HEADINGS - bearing) ** 2
        return aligned

    def principal_axes(self, ids: SiteIds) -> tuple[Singles, Singles]:
        """The mean description of these sites, and axes along which they vary more evenly, though not equally."""
        sample = self.describe(np.random.default_rng(0).choice(ids.ravel(), SAMPLE))
        mean, scale = sample.mean(axis=0), np.append(np.tile(CHANNEL_WEIGHTS, SWING + 1), [0.5] * 3)
        spreads, directions = np.linalg.eigh(np.cov((sample * scale).T))
        axes = scale[:, None] * directions / (spreads + 0.02 * spreads.mean() + 1) ** 0.25
        return mean, (axes / max(((sample - mean) @ axes).std(), 1e-3)).astype(np.float32)

    def ink_color(self, ids: SiteIds) -> tuple[int, int, int]:
        """The RGB of the line through these sites. Those that stand out least are gaps between dashes."""
        colors = colors_of(self.describe(ids))
        contrast = np.abs(colors[:, CENTRE] - colors[:, -2:].mean(axis=1)) @ CHANNEL_WEIGHTS
        ink = np.median(colors[contrast >= np.median(contrast), CENTRE], axis=0).astype(np.uint8)
        red, green, blue = cv2.cvtColor(ink.reshape(1, 1, 3), cv2.COLOR_YCrCb2RGB).ravel().tolist()
        return int(red), int(green), int(blue)

    def _draw_grid(self, lattice: Lattice) -> NDArray[np.uint8]:
        """Distance to the nearest hexside, and that hexside's heading."""
        owner, direction, _ = lattice.sides.T
        ends = self.position(np.stack([lattice.corners[owner, (direction + k) % 6] for k in (0, 1)], axis=1))
        lines = np.round(ends * 16).astype(np.int32)
        run = ends[:, 1] - ends[:, 0]
        headings = np.round(np.arctan2(run[:, 1], run[:, 0]) * HEADINGS / np.pi).astype(int) % HEADINGS
        blank = np.full((self.height, self.width), 255, np.uint8)
        nearest = np.zeros_like(blank)
        cv2.polylines(blank, list(lines), False, 0, 1, cv2.LINE_8, 4)
        for heading in np.unique(headings):
            cv2.polylines(nearest, list(lines[headings == heading]), False, int(heading), 1, cv2.LINE_8, 4)
        distance = cv2.distanceTransform(blank, cv2.DIST_L1, 3, dstType=cv2.CV_8U)
        distance = np.minimum(np.minimum(distance, GRID_REACH) * self._stride // LANE, GRID_REACH)
        return np.stack([distance, cv2.dilate(nearest, np.ones((5, 5), np.uint8))])

    def _band(self, picture: Pixels, top: int, bottom: int) -> Any:
        """Some rows of sites with a border, at the scale that is measured. Four bytes a pixel are one number."""
        across, down = np.array(picture.shape[1::-1]) / (self._stride * np.array([self.width, self.height]))
        x, y = (0.5 - BORDER) * across - 0.5, (self._stride * top + 0.5 - BORDER) * down - 0.5
        size = (self._stride * self.width + 2 * BORDER, self._stride * (bottom - top) + 2 * BORDER)
        first = max(int(y), 0)
        band = cv2.warpAffine(
            picture[first : int(y + size[1] * down) + 2],
            np.array([[across, 0, x], [0, down, y - first]]),
            size,
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return cv2.cvtColor(cv2.cvtColor(band, cv2.COLOR_RGB2YCrCb), cv2.COLOR_RGB2RGBA)

    def _describe(self, picture: Pixels, grid: NDArray[np.uint8], top: int, bottom: int) -> None:
        band = self._band(picture, top, bottom)
        blurred = [cv2.GaussianBlur(band, (2 * round(2 * blur) + 1,) * 2, blur) for blur in BLURS]
        y, x = _snapped(blurred, self._stride)
        heading, coherence = (plane.take(y // 2 * plane.shape[1] + x // 2) for plane in _headings(band))
        distance, grid_heading = grid[:, top:bottom]
        turn = (heading - grid_heading) % HEADINGS
        askew = np.maximum(np.minimum(turn, HEADINGS - turn), (distance > 2) * np.uint8(HEADINGS // 2))
        setting = cv2.merge(
            [distance * (FULL_SCALE // GRID_REACH), askew * (2 * FULL_SCALE // HEADINGS), coherence, coherence]
        )
        colors = [*_cross_sections(blurred, y * band.shape[1] + x, heading), setting]
        packed = np.ascontiguousarray(np.stack([color.view(np.uint32).ravel() for color in colors]).T)
        rows = packed.view(np.uint8).reshape(bottom - top, -1, 4)
        cv2.cvtColor(rows, cv2.COLOR_RGBA2RGB, self.features[top:bottom].reshape(bottom - top, -1, 3))
        self.heading[top:bottom] = heading


def _halved(pixels: Pixels, width: int) -> Pixels:
    """Reduced until it is less than twice as wide as wanted, so that resampling skips no thin line."""
    small: Any = pixels
    while small.shape[1] >= min(2 * width, MAX_SIDE):
        small = cv2.resize(small, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.uint8)


def _headings(band: Any) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """At every other pixel, which way lines run and how plainly: fine and coarse gradients vote together."""
    fine = cv2.resize(
        band[: len(band) // 2 * 2, : band.shape[1] // 2 * 2], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA
    )
    tensor = _structure(fine) + cv2.pyrUp(_structure(cv2.pyrDown(fine)), dstsize=fine.shape[1::-1])
    xx, yy, xy = cv2.split(tensor)
    strength, angle = cv2.cartToPolar(yy - xx, -2 * xy)
    heading = (angle * np.float32(HEADINGS / (2 * np.pi)) + 0.5).astype(np.uint8) % HEADINGS
    return heading, (FULL_SCALE * strength / (xx + yy + 50)).astype(np.uint8)


def _structure(image: Any) -> Any:
    dx, dy = (cv2.Sobel(image, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    channels = np.array([[1, 3, 3, 0]], np.float32)
    products = [cv2.transform(a * b, channels) for a, b in ((dx, dx), (dy, dy), (dx, dy))]
    return cv2.GaussianBlur(cv2.merge(products), (9, 9), 1.8)


def _snapped(blurred: list[Any], stride: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The row and column of the pixel that stands out most in each site: a thin line is then read at its middle."""
    height, width = blurred[0].shape[:2]
    contrast = cv2.transform(cv2.absdiff(blurred[0], blurred[2]), np.array([[0.6, 0.8, 0.8, 0]], np.float32))
    inner = contrast[BORDER:-BORDER, BORDER:-BORDER].astype(np.uint16) << 4
    keys = (inner[y::stride, x::stride] + (4 * y + x) for y in range(stride) for x in range(stride))
    choice = reduce(np.maximum, keys)
    rows, columns = (np.arange(BORDER, length - BORDER, stride) for length in (height, width))
    return rows[:, None] + (choice >> 2 & 3), columns + (choice & 3)


def _cross_sections(blurred: list[Any], centres: NDArray[np.intp], heading: NDArray[np.uint8]) -> list[Any]:
    """The colours of a description, in order."""
    width = blurred[0].shape[1]
    packed = [image.view(np.uint32).ravel() for image in blurred]
    angles, headings = np.arange(HEADINGS) * np.pi / HEADINGS, heading.astype(np.intp)

    def read(pixels: NDArray[np.intp], blur: int) -> Any:
        return packed[blur].take(pixels).view(np.uint8).reshape(*pixels.shape, 4)

    def pair(distance: float, turn: float, blur: int) -> tuple[Any, Any]:
        x, y = (np.round(distance * wave(angles + turn)).astype(np.intp) for wave in (np.cos, np.sin))
        step = (y * width + x).take(headings)
        return read(centres + step, blur), read(centres - step, blur)

    def mean(a: Any, b: Any) -> Any:
        return cv2.addWeighted(a, 0.5, b, 0.5, 0)

    centre = read(centres, 0)
    along = [pair(distance, 0, 0) for distance in ALONG]
    colors = [centre, mean(*along[0]), mean(mean(*along[1]), mean(*along[2])), read(centres, 1)]
    for distance, blur in zip(FLANKS, FLANK_BLURS, strict=True):
        sides = pair(distance, np.pi / 2, blur)
        colors += [cv2.min(*sides), cv2.max(*sides)]
    run = [centre, *along[0], *along[1]]
    return [*colors, cv2.subtract(np.maximum.reduce(run), np.minimum.reduce(run))]
