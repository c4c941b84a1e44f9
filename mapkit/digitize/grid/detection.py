"""From an image to its lattice and the outline of the playable map."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import Image

from mapkit.digitize.grid.candidates import GOOD_SCORE, Candidate, grow_candidate
from mapkit.digitize.grid.ink import Channel, brightness, color_change
from mapkit.digitize.grid.pyramid import Pyramid, as_array
from mapkit.digitize.grid.seeds import Search, Seed, same_size, search
from mapkit.digitize.lattice import Floats, Lattice, Mask, Pixels
from mapkit.digitize.patches import MAX_SIDE
from mapkit.files.findings import DataError, data_error
from mapkit.files.images import page_count
from mapkit.files.text import PathLike

MIN_SPACING = 16  # pixels from centre to centre
_SEARCHES = ((brightness, 6), (color_change, 6), (brightness, 30), (color_change, 30))  # and tiles at each size
_SEEDS_PER_SEARCH = 3
_COARSER, _FAR_FINER = 1.6, 4.2  # ratios of spacings; every third cell of a lattice makes one 1.73 times as coarse
_CLEAR_HEXES = 0.5  # a correlation that chance seldom reaches
_SQUARE_TILES = 0.4  # the share of tiles that makes a grid a square one
_AMPLE_SPACING = 110  # a scan is reduced as long as its hexes stay this large,
_LEAN_SPACING = 70  # or this large,
AMPLE_PIXELS = 40_000_000  # if that brings it nearer to this size


@dataclass(frozen=True, eq=False)
class DetectedGrid:
    """The grid of one image. `lattice` has every cell that covers it, margins too, in order of `q` and then `r`."""

    pixels: Pixels  # the image, reduced if it is larger than needed; `lattice` is in these pixels
    scale: float  # image pixels to one of `pixels`
    lattice: Lattice
    on_map: Mask
    confidence: Floats  # the chance that each cell is rightly on the map or off it
    gridded: Mask  # the cells whose grid can be seen, on the map or not
    too_fine: str | None  # why the grid may be finer than the map's own

    def to_image(self, points: Floats) -> Floats:
        """Positions in `pixels` as positions in the image."""
        return (points + 0.5) * self.scale - 0.5


def detect_grid(image: Image.Image, path: PathLike = "", spacings: Sequence[float] = ()) -> DetectedGrid:
    """Find the hexes of an RGB image, of about one of the `spacings` if there are any.

    Raises DataError, naming `path`, if it shows none that can be read.
    """
    try:
        grid, searches, pixels, reduced = _search_image(image, spacings)
    except DataError as error:
        pages = page_count(path) if path else 1
        hint = (
            f". The file has {pages} pages; choose another with --page, or `page:` in the recipe" if pages > 1 else ""
        )
        raise DataError(replace(each, file=str(path), message=each.message + hint) for each in error.findings) from None
    scale = _reduction(image.size, grid.spacing * reduced)
    lattice = replace(grid.lattice, centers=(grid.lattice.centers + 0.5) * reduced / scale - 0.5)
    if scale != reduced:
        del pixels
        pixels = as_array(image, scale)
    warning = _fineness_warning(grid, searches, reduced)
    return DetectedGrid(pixels, scale, lattice, grid.on_map, grid.confidence, grid.gridded, warning)


def _search_image(image: Image.Image, spacings: Sequence[float]) -> tuple[Candidate, list[Search], Pixels, int]:
    """The grid, and the copy of the image that it was found on: a reduced one, if the image is very large."""
    if (reduced := round(math.sqrt(image.width * image.height / AMPLE_PIXELS) + 0.3)) > 1:
        with suppress(DataError):
            pixels = as_array(image, reduced)
            grid, searches = _best_grid(Pyramid(pixels), [spacing / reduced for spacing in spacings])
            if grid.score >= GOOD_SCORE:
                return grid, searches, pixels, reduced
    pixels = as_array(image)
    return *_best_grid(Pyramid(pixels), spacings), pixels, 1


def _best_grid(pyramid: Pyramid, spacings: Sequence[float]) -> tuple[Candidate, list[Search]]:
    """Try seeds, from the cheapest search to the most thorough, until one scores well."""
    searches: list[Search] = []
    grown: list[tuple[Channel, Candidate]] = []
    for channel, tiles in _SEARCHES:
        searches.append(search(pyramid, channel, tiles, spacings))
        for seed in [seed for seed in searches[-1].seeds if seed.spacing >= MIN_SPACING][:_SEEDS_PER_SEARCH]:
            if any(used is channel and same_size(grid.spacing, seed.spacing) for used, grid in grown):
                continue
            if any(seed.spacing < grid.spacing / _FAR_FINER for _, grid in grown):
                continue  # a texture within the hexes already found, and slow to follow
            if grid := grow_candidate(seed, pyramid, channel):
                if grid.score >= GOOD_SCORE:
                    return grid, searches
                grown.append((channel, grid))
    best = max((grid for _, grid in grown), key=lambda grid: grid.score, default=None)
    _refuse_tiny_hexes(pyramid, searches[0], at_least=best.spacing / _FAR_FINER if best else 0)
    if not best:
        raise _refusal(searches)
    return best, searches


def _fineness_warning(grid: Candidate, searches: list[Search], reduced: int) -> str | None:
    """Why the grid may be a texture, and not the map's own."""
    found = f"the grid found has {grid.on_map.sum():,} hexes, {grid.spacing * reduced:.0f} pixels across"
    for seed in (seed for each in searches for seed in each.seeds):
        if seed.spacing > _COARSER * grid.spacing and seed.marks == "lines" and seed.correlation > _CLEAR_HEXES:
            return f"{found}, but the image also shows hexes of {seed.spacing * reduced:.0f} pixels"
    if grid.score < GOOD_SCORE and grid.spacing < 2 * MIN_SPACING:
        return f"{found}, and is so faint that it may be a texture or a printer's screen"
    return None


def _refuse_tiny_hexes(pyramid: Pyramid, found: Search, at_least: float) -> None:
    """Raise if the image shows hexes too small to read. Every third or fourth of them could pass for a grid."""
    for seed in found.seeds[:_SEEDS_PER_SEARCH]:
        if at_least <= seed.spacing < MIN_SPACING and _shows_hexes(pyramid.levels[1], seed):
            raise data_error(
                "hexes-too-small",
                f"the hexes are about {seed.spacing:.1f} pixels across, too small to read; "
                f"use a larger image, with {MIN_SPACING} at the least and 50 or more for good results",
            )


def _refusal(searches: list[Search]) -> DataError:
    if any(found.square_share >= _SQUARE_TILES for found in searches):
        return data_error("square-grid", "the grid in this image is of squares or rectangles; mapkit reads only hexes")
    return data_error(
        "no-grid",
        "no hex grid was found; check that this is the right image or page, "
        f"and that its hexes can be seen, are over {MIN_SPACING} pixels across and are not steeply slanted",
    )


def _shows_hexes(pixels: Pixels, seed: Seed) -> bool:
    """Whether a tiny pattern is a hex grid, and not a texture or a printer's screen."""
    left, top = np.maximum(0, seed.center - 8 * seed.spacing).astype(int).tolist()
    side, zoom = round(16 * seed.spacing), 1.25 * MIN_SPACING / seed.spacing
    crop = cv2.resize(
        pixels[top : top + side, left : left + side], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC
    )
    enlarged = replace(seed, center=(seed.center - (left, top) + 0.5) * zoom - 0.5, axes=zoom * seed.axes)
    grid = grow_candidate(enlarged, Pyramid(np.asarray(crop)), brightness)
    return bool(grid and grid.pattern.correlation > _CLEAR_HEXES and grid.pattern.marks == "lines")


def _reduction(size: tuple[int, int], spacing: float) -> float:
    to_fit = min(math.sqrt(size[0] * size[1] / AMPLE_PIXELS), spacing / _LEAN_SPACING)
    worth_resampling = round(to_fit, 2) if to_fit > 1.2 else 1
    return max(int(spacing / _AMPLE_SPACING), worth_resampling, math.ceil(max(size) / MAX_SIDE))
