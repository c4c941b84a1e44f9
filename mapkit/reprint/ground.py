"""Terrain: what its colours are, what is printed over it, and clean pieces of it from other hexes.

A tile is the square window about one hex. Tiles are all of one size, so one laid on another has its grid lines in
the same place.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from functools import cache, lru_cache

import cv2
import numpy as np

from mapkit.geometry.hexes import Axial
from mapkit.reprint.canvas import Canvas, Window
from mapkit.reprint.contents import Contents, Geometry
from mapkit.reprint.furniture import Furniture
from mapkit.reprint.matting import (
    Floats,
    Mask,
    blurred,
    common_colors,
    dilated,
    distance_to,
    histogram,
    length,
    mix,
    opened,
    shifted,
    spread,
    touching,
)

_MAX_SAMPLES = 20
_FOREIGN, _SURELY_FOREIGN = 24.0, 48.0  # differences of colour from all that a terrain has
_MIN_SHARE = 0.35  # of a terrain's hexes, for a colour to be the terrain's own and not that of a name


class Ground:
    def __init__(self, canvas: Canvas, geometry: Geometry, printed: Contents) -> None:
        self.canvas, self.geometry, self.printed, self.spacing = canvas, geometry, printed, geometry.spacing
        first = next(iter(geometry.known))
        extent = abs(geometry.to_pixels(first, geometry.corners) - geometry.center(first)).max()
        self._radius = math.ceil(extent + 0.12 * self.spacing)
        self._depth = geometry.depth(first, Window.about(0j, self._radius).points + geometry.center(first))
        self._cells: dict[str, list[Axial]] = defaultdict(list)
        whole = [cell for cell in printed.terrain if canvas.holds(geometry.center(cell), 0.5 * self.spacing)]
        for cell in whole or printed.terrain:
            self._cells[printed.terrain[cell]].append(cell)
        self._centers = {name: np.array([*map(geometry.center, cells)]) for name, cells in self._cells.items()}
        self._clutter = {name: np.array([*map(printed.clutter, cells)]) for name, cells in self._cells.items()}
        self._uses: Counter[Axial] = Counter()
        self.palette = cache(self._palette)
        self.core_colors = cache(self._core_colors)
        self._marks = lru_cache(maxsize=256)(self._marks_of)
        common = sorted(self._cells, key=lambda name: -len(self._cells[name]))[:5]
        common = [name for name in common if (self._clutter[name] == 0).sum() >= 8] or common[:1]
        tiles = [[self.tile(cell) for cell in self._scattered(name)] for name in common]
        self.furniture = Furniture(tiles, self._depth, self.spacing)
        self.interior = self._depth > self.furniture.grid_width + 1.5

    def has(self, terrain: str) -> bool:
        return terrain in self._cells

    def window(self, cell: Axial) -> Window:
        return Window.about(self.geometry.center(cell), self._radius)

    def tile(self, cell: Axial) -> Floats:
        return self.canvas.printed(self.window(cell))

    def depth(self, cell: Axial) -> Floats:
        return self.geometry.depth(cell, self.window(cell).points)

    def samples(self, terrain: str, near: Axial) -> list[Axial]:
        """Clean hexes of a terrain, the nearest first, since tints and light change across a map."""
        away = abs(self._centers[terrain] - self.geometry.center(near)) / self.spacing
        order = np.argsort(away + 12 * self._clutter[terrain] + 1000 * (away < 0.5), kind="stable")
        return [self._cells[terrain][index] for index in order[:_MAX_SAMPLES]]

    def own_colors(self, cell: Axial) -> Floats:
        return self.palette(self.printed.terrain[cell])

    def _core_colors(self, terrain: str) -> Floats:
        """Those in the middle of its hexes, where no other terrain reaches."""
        middle = (self._depth > 0.25 * self.spacing) & ~self.furniture.zone
        return common_colors([self.tile(cell)[middle] for cell in self._scattered(terrain)], _MIN_SHARE)

    def foreign(self, cell: Axial, tile: Floats) -> Mask:
        """The pixels of a tile that are neither the hex's printed terrain nor that of a neighbour reaching in."""
        if not self.has(terrain := self.printed.terrain.get(cell, "")):
            return np.zeros_like(self.interior)
        palette, inside = self.palette(terrain), tile[self.interior]
        tint = np.median(inside, axis=0)
        if (length(inside - tint) < _FOREIGN).mean() > 0.45 and not self.printed.features[cell]:
            palette = np.vstack([palette, tint])
        apart = distance_to(palette, tile)
        others = {self.printed.terrain.get(near, terrain) for near in self.geometry.neighbours(cell)} - {terrain}
        for other in sorted(others & self._cells.keys()):
            theirs = (distance_to(self.palette(other), tile) < _FOREIGN) & (apart > _FOREIGN / 2)
            wide = touching(opened(theirs, max(2, 0.055 * self.spacing)), ~self.interior)
            apart[dilated(wide, 3) & (theirs | (apart < 2 * _SURELY_FOREIGN))] = 0
        return touching(apart > _FOREIGN, apart > _SURELY_FOREIGN)

    def terrain_for(self, cell: Axial, terrain: str) -> Floats:
        """A tile of bare terrain with its grid lines, from the sample that is most typical and best fits in here."""
        here, cells = self.canvas.current(self.window(cell)), self.samples(terrain, cell)
        tiles = [self.tile(sample) for sample in cells]
        shares = np.sqrt([histogram(tile[self.interior]) for tile in tiles])
        likeness = shares @ np.sqrt(np.mean(shares**2, axis=0))
        if self.has(old := self.printed.terrain.get(cell, "")) and old != terrain:
            likeness -= 0.5 * shares @ np.sqrt(histogram(self.tile(self.samples(old, cell)[0])[self.interior]))
        outside = (self._depth < -self.furniture.grid_width - 1) & (self._depth > -0.1 * self.spacing)
        costs = [
            np.minimum(length(tile[outside] - here[outside]), 60).mean() / 100
            + 5 * self._marks(sample)[0][self._depth > 0].mean()
            + 0.1 * (self.printed.clutter(sample) + self._uses[sample])
            + 0.1 * abs(self._misfit(sample, cell))
            - typical
            for sample, tile, typical in zip(cells, tiles, likeness, strict=True)
        ]
        ranked = [cells[index] for index in np.argsort(costs, kind="stable")]
        self._uses[ranked[0]] += 1
        return self._bare(ranked, cell, self._depth > -2)

    def paint_out(self, cell: Axial, hole: Mask, terrain: str) -> None:
        """Fill part of a hex from the sample that best matches what is around the hole (exemplar inpainting)."""
        window, depth = self.window(cell), self.depth(cell)
        part = hole & (depth > -0.5)
        if not part.any():
            return
        here = self.canvas.current(window)
        ring = dilated(part, max(3, 0.06 * self.spacing)) & ~dilated(hole, 1) & (depth > -0.5)
        plain = ring & self.interior & ~dilated(self.furniture.number(here), 1)
        if self.has(terrain) and ring.any():
            cells = self.samples(terrain, cell)
            costs = [
                np.minimum(length(self.tile(sample)[ring] - here[ring]), 80).mean()
                + 150 * self._marks(sample)[0][part].mean()
                + 3 * abs(self._misfit(sample, cell))
                for sample in cells
            ]
            fill = self._bare([cells[index] for index in np.argsort(costs, kind="stable")], cell, part | ring)
            # Poisson blending: the difference around the hole is carried across it, but not that of other ink.
            error = here - fill
            if plain.any():
                usual = np.median(error[plain], axis=0)
                agrees = plain & (length(error - usual) < _FOREIGN)
                is_wide = opened(self.foreign(cell, here) & ~hole, max(2, 0.05 * self.spacing))
                fill = fill + spread(error, agrees | (plain & is_wide))
        else:
            fill = spread(here, ~hole)
        share = np.maximum(blurred(dilated(hole, 1), 0.6), hole) * (depth > -0.5)
        self.canvas.write(window, mix(here, fill, share))

    def _scattered(self, terrain: str) -> list[Axial]:
        clutter = self._clutter[terrain]
        clean = np.flatnonzero(clutter <= np.sort(clutter)[min(len(clutter), 8) - 1])
        picked = np.random.default_rng(0).permutation(clean)[:_MAX_SAMPLES]
        return [self._cells[terrain][index] for index in picked]

    def _palette(self, terrain: str) -> Floats:
        bare = (self._depth > self.furniture.grid_width + 0.06 * self.spacing) & ~self.furniture.zone
        return common_colors([self.tile(cell)[bare] for cell in self._scattered(terrain)], _MIN_SHARE)

    def _marks_of(self, cell: Axial) -> tuple[Mask, Mask]:
        """What must not be copied from a sample: whatever is printed over its terrain, and its number."""
        tile = self.tile(cell)
        number = dilated(self.furniture.number(tile), 1.5)
        foreign = self.foreign(cell, tile)
        marks = dilated(foreign & self.interior & ~number, 2.5)
        # On the outline, only ink that is thicker than a grid line or that the map knows of.
        marks |= dilated(opened(foreign, self.furniture.grid_width + 1.5) & ~self.interior, 2.5)
        points = self.window(cell).points
        for line in self.printed.lines[cell]:
            if line.layer == "barriers":
                marks |= abs(points - line.course[0]) + abs(points - line.course[1]) < 0.63 * self.spacing
        return marks, number

    def _misfit(self, sample: Axial, cell: Axial) -> complex:
        """The fraction of a pixel by which a sample's tile must move for its grid lines to lie on the cell's."""
        own, other = (self.geometry.center(at) - self.window(at).origin for at in (cell, sample))
        return own - other

    def _bare(self, ranked: list[Axial], cell: Axial, needed: Mask) -> Floats:
        """The first sample, with the next ones showing through wherever it has something printed over it."""
        result, missing, numbers = None, needed, np.zeros_like(needed)
        for sample in ranked[:5]:
            marks, number = self._marks(sample)
            misfit = self._misfit(sample, cell)
            tile = shifted(self.tile(sample), misfit) if abs(misfit) > 0.2 else self.tile(sample)
            result = tile if result is None else mix(result, tile, np.maximum(blurred(missing, 0.8), missing) * ~marks)
            numbers |= number & missing & ~marks
            missing = missing & marks
            if not missing.any():
                break
        assert result is not None
        unknown = (missing & self.interior | numbers).astype(np.uint8)
        return np.asarray(
            cv2.inpaint(result.round().clip(0, 255).astype(np.uint8), unknown, 2, cv2.INPAINT_TELEA), np.float32
        )
