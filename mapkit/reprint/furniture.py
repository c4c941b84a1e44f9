"""What every hex has, whatever it holds: its grid lines and its number. Both show where many plain hexes agree."""

from __future__ import annotations

import cv2
import numpy as np

from mapkit.reprint.matting import Floats, Mask, closed, components, dilated, disc, length, touching

_MIN_INK = 22.0  # difference of colour from the surroundings
_MIN_NUMBERED = 0.25  # share of hexes in which a pixel of the number's place is inked
_MAX_GRID_WIDTH = 0.07  # in spacings, on each side of the outline


class Furniture:
    """`grid_width` is the pixels of a grid line that lie within a hex; `zone` is where in a tile the number stands."""

    def __init__(self, tiles_by_terrain: list[list[Floats]], depth: Floats, spacing: float) -> None:
        """`depth` is how far each pixel of a tile lies inside its hex."""
        self._stroke = disc(max(2, 0.04 * spacing))
        size = min(int(0.12 * spacing) * 2 + 1, 99)
        inked = [np.array([_contrast(tile, size) for tile in tiles]) for tiles in tiles_by_terrain]
        plainest = sorted(range(len(inked)), key=lambda index: inked[index][:, depth > 0.1 * spacing].mean())[:2]
        contrast, tiles = inked[plainest[0]], np.array(tiles_by_terrain[plainest[0]])
        self.grid_width = _grid_width(np.median(contrast, axis=0), depth, spacing)
        # A terrain's pattern may repeat in each of its hexes too, but not in those of another terrain.
        often = np.min([(inked[index] > _MIN_INK).mean(axis=0) for index in plainest], axis=0) > _MIN_NUMBERED
        inside = depth > self.grid_width + 0.5
        self.zone = np.zeros_like(often)
        for part in components(closed(often & (depth > self.grid_width + 1.5), 0.06 * spacing)):
            if part.sum() > (0.04 * spacing) ** 2 and depth[part].max() > self.grid_width + 0.05 * spacing:
                x, y, width, height = cv2.boundingRect(part.astype(np.uint8))
                self.zone[y : y + height, x : x + width] = True
        self.zone = dilated(self.zone, max(1.5, 0.025 * spacing)) & inside
        self._ink, self._is_dark = np.zeros(3, np.float32), True
        if self.zone.any():
            strengths, colors = contrast[:, self.zone], tiles[:, self.zone]
            self._ink = np.median(colors[strengths >= np.quantile(strengths, 0.96)], axis=0)
            self._is_dark = bool(self._ink.sum() < np.median(colors.sum(axis=-1)))

    def number(self, tile: Floats) -> Mask:
        """The strokes of a tile's number: thin, in the usual place, and a mixture of their ground and the usual ink."""
        ground = cv2.morphologyEx(tile, cv2.MORPH_CLOSE if self._is_dark else cv2.MORPH_OPEN, self._stroke)
        full, seen = self._ink - ground, tile - ground
        share = (full * seen).sum(axis=-1) / np.maximum((full**2).sum(axis=-1), 40**2)
        fits = self.zone & (length(seen - full * share[..., None]) < 18 + 0.12 * length(seen))
        cores = fits & (share > 0.5)
        return touching(fits & (share > 0.15), cores) & dilated(cores, 2)


def _contrast(tile: Floats, size: int) -> Floats:
    return length(tile - cv2.medianBlur(tile.astype(np.uint8), size))


def _grid_width(contrast: Floats, depth: Floats, spacing: float) -> float:
    steps = np.arange(0, max(2.0, _MAX_GRID_WIDTH * spacing), 0.5)
    profile = np.array([contrast[abs(depth - at) <= 0.5].mean() for at in steps])
    inked = profile > profile.min() + max(3, 0.3 * (profile.max() - profile.min()))
    return float(steps[inked].max()) + 0.25 if inked.any() else 0.5
