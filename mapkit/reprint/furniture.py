"""What every hex has, whatever it holds: its grid lines and its number. Both show where many plain hexes agree."""

from __future__ import annotations

import cv2
import numpy as np

from mapkit.reprint.matting import Floats, Mask, closed, components, dilated, disc, length, mix, touching

_MIN_INK = 22.0  # difference of colour from the surroundings
_MIN_NUMBERED = 0.25  # share of hexes in which a pixel of the number's place is inked
_MAX_ZONE = 0.35  # share of a hex; a larger repeated thing is no number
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
        shares = [(inked[index] > max(_MIN_INK, np.quantile(inked[index], 0.8))).mean(axis=0) for index in plainest]
        often = np.min([share - np.median(share[depth > 0.1 * spacing]) for share in shares], axis=0) > _MIN_NUMBERED
        self.plainest = plainest
        inside = depth > self.grid_width + 0.5
        self.zone = np.zeros_like(often)
        for part in components(closed(often & (depth > self.grid_width + 1.5), 0.06 * spacing)):
            if part.sum() > (0.04 * spacing) ** 2 and depth[part].max() > self.grid_width + 0.05 * spacing:
                x, y, width, height = cv2.boundingRect(part.astype(np.uint8))
                self.zone[y : y + height, x : x + width] = True
        self.zone = dilated(self.zone, max(1.5, 0.025 * spacing)) & inside
        self.zone &= self.zone.sum() < _MAX_ZONE * inside.sum()
        self._ink, self._is_dark = np.zeros(3, np.float32), True
        if self.zone.any():
            strengths, colors = contrast[:, self.zone], tiles[:, self.zone]
            self._ink = np.median(colors[strengths >= np.quantile(strengths, 0.96)], axis=0)
            self._is_dark = bool(self._ink.sum() < np.median(colors.sum(axis=-1)))
        little, much = np.quantile([(self.opacity(tile) * self.zone).sum() for tile in tiles], [0.15, 0.9])
        self.numbers_every_hex = bool(little > 0.2 * much)

    def opacity(self, pixels: Floats) -> Floats:
        """How much of the numbers' ink each pixel has, if it is part of a thin stroke and a mixture with its ground."""
        ground = cv2.morphologyEx(pixels, cv2.MORPH_CLOSE if self._is_dark else cv2.MORPH_OPEN, self._stroke)
        full, seen = self._ink - ground, pixels - ground
        share = (full * seen).sum(axis=-1) / np.maximum((full**2).sum(axis=-1), 40**2)
        fits = length(seen - full * share[..., None]) < 18 + 0.12 * length(seen)
        return np.asarray(np.clip(share, 0, 1.2) * fits, np.float32)

    def number(self, tile: Floats) -> Mask:
        """The strokes of a tile's number."""
        opacity = self.opacity(tile) * self.zone
        return touching(opacity > 0.15, opacity > 0.5) & dilated(opacity > 0.5, 2)

    def printed_on(self, ground: Floats, opacity: Floats) -> Floats:
        """Dark ink never lightens its ground."""
        return mix(ground, np.minimum(ground, self._ink) if self._is_dark else self._ink, opacity)


def _contrast(tile: Floats, size: int) -> Floats:
    return length(tile - cv2.medianBlur(tile.astype(np.uint8), size))


def _grid_width(contrast: Floats, depth: Floats, spacing: float) -> float:
    steps = np.arange(0, max(2.0, _MAX_GRID_WIDTH * spacing), 0.5)
    profile = np.array([contrast[abs(depth - at) <= 0.5].mean() for at in steps])
    inked = profile > profile.min() + max(3, 0.3 * (profile.max() - profile.min()))
    return float(steps[inked].max()) + 0.25 if inked.any() else 0.5
