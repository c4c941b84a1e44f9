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
from mapkit.reprint.courses import band
from mapkit.reprint.furniture import Furniture
from mapkit.reprint.lettering import FindWords, lettering
from mapkit.reprint.matting import (
    Floats,
    Mask,
    blurred,
    color_bins,
    common_colors,
    dilated,
    distance_to,
    eroded,
    histogram,
    length,
    mix,
    opened,
    shifted,
    spread,
    touching,
)
from mapkit.reprint.numerals import Numerals

_MAX_SAMPLES = 20
_ENOUGH_NUMBERS = 150  # hexes of the plainest terrain, to do without those of the next
_FOREIGN, _SURELY_FOREIGN = 24.0, 48.0  # differences of colour from all that a terrain has
_MIN_SHARE = 0.35  # of a terrain's hexes, for a colour to be the terrain's own and not that of a name


class Ground:
    def __init__(self, canvas: Canvas, geometry: Geometry, printed: Contents, find_words: FindWords) -> None:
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
        numbered = self.furniture.numbers_every_hex  # if only some hexes are, their numbers are found as names are
        self.lettering = lru_cache(maxsize=256)(
            lambda at: lettering(canvas, self.window(at), self.spacing, find_words, with_numbers=not numbered)
        )
        self.is_tinted = cache(self._is_tinted)
        plain, second = (self._cells[common[self.furniture.plainest[index]]] for index in (0, -1))
        plain = plain if len(plain) > _ENOUGH_NUMBERS else plain + second
        self._plain = {printed.ids[cell]: cell for cell in plain if not printed.clutter(cell)}
        self._numerals = Numerals(sorted(self._plain) if numbered else [], self._number_ink)

    def set_number(self, cell: Axial, hex_id: str | None = None) -> Floats | None:
        """The opacity of a hex's number in its tile, as the other hexes' characters give it."""
        opacity = self._numerals.opacity(hex_id or self.printed.ids.get(cell, ""))
        if opacity is None:
            return None
        moved = shifted(opacity, self.geometry.center(cell) - self.window(cell).origin - self._radius * (1 + 1j))
        return np.asarray(np.clip(moved, 0, 1) * (moved > 0.06), np.float32)

    def number(self, cell: Axial, tile: Floats) -> Mask:
        opacity = self.set_number(cell)
        return self.furniture.number(tile) if opacity is None else opacity > 0.2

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
        palette, tint = self.palette(terrain), self.tint(tile)
        if tint is not None:
            beside = (length(tile - tint) < _FOREIGN)[self._depth < -self.furniture.grid_width - 1].mean()
            if beside > 0.15 or not self.printed.features[cell]:
                palette = np.vstack([palette, tint])
        apart = distance_to(palette, tile)
        others = {self.printed.terrain.get(near, terrain) for near in self.geometry.neighbours(cell)} - {terrain}
        for other in sorted(others & self._cells.keys()):
            theirs = (distance_to(self.palette(other), tile) < _FOREIGN) & (apart > _FOREIGN / 2)
            wide = touching(opened(theirs, max(2, 0.055 * self.spacing)), ~self.interior)
            apart[dilated(wide, 3) & (theirs | (apart < 1.3 * _SURELY_FOREIGN))] = 0
        return touching(apart > _FOREIGN, apart > _SURELY_FOREIGN)

    def terrain_for(self, cell: Axial, terrain: str) -> Floats:
        """A tile of bare terrain with its grid lines, from the sample that is most typical and best fits in here."""
        here, cells = self.canvas.current(self.window(cell)), self.samples(terrain, cell)
        tiles = [self.tile(sample) for sample in cells]
        rough = np.log([self.roughness(tile) + 1 for tile in tiles])
        likeness = -0.5 * abs(rough - np.median(rough))
        if not self.is_tinted(terrain):
            shares = np.sqrt([histogram(tile[self.interior]) for tile in tiles])
            likeness += shares @ np.sqrt(np.mean(shares**2, axis=0))
            if self.has(old := self.printed.terrain.get(cell, "")) and old != terrain:
                # Where a little of a terrain is enough for a hex to count, take one that has much of it.
                unlike = [distance_to(self.core_colors(old), tile[self.interior]) > _FOREIGN for tile in tiles]
                likeness += 1.5 * np.minimum(np.mean(unlike, axis=1), np.quantile(np.mean(unlike, axis=1), 0.85))
        outside = (self._depth < -self.furniture.grid_width - 1) & (self._depth > -0.1 * self.spacing)
        costs = [
            np.minimum(length(tile[outside] - here[outside]), 60).mean() / 100
            + 3 * self._marks(sample)[0][self._depth > 0].mean()
            + 0.15 * (self.printed.clutter(sample) + self._uses[sample])
            + 0.1 * abs(self._misfit(sample, cell))
            + 0.1 * sum(near not in self.printed.terrain for near in self.geometry.neighbours(sample))
            - typical
            for sample, tile, typical in zip(cells, tiles, likeness, strict=True)
        ]
        # Writing is slow to find, so a sample is searched only once it is the best so far.
        searched = set()
        while (best := int(np.argmin(costs))) not in searched:
            searched.add(best)
            written = self.lettering(cells[best])[0][self._depth > 0]
            costs[best] += 0.2 * written.any() + 3 * written.mean()
        ranked = [cells[index] for index in np.argsort(costs, kind="stable")]
        self._uses[ranked[0]] += 1
        return self._bare(ranked, cell, self._depth > -2)

    def _ranked(self, cells: list[Axial], costs: list[float], needed: Mask) -> list[Axial]:
        """By cost, but one without a name comes first. Names are slow to find, so only the best few are searched."""
        ranked = [cells[index] for index in np.argsort(costs, kind="stable")]
        first = next((cell for cell in ranked[:6] if not self.lettering(cell)[0][needed].any()), ranked[0])
        return [first, *(cell for cell in ranked if cell != first)]

    def paint_out(self, cell: Axial, hole: Mask, backdrop: Mask) -> None:
        """Fill part of a hex from the sample that best matches what is around the hole (exemplar inpainting).

        `backdrop` marks what lies around the hole and is no terrain, yet should fill it, such as a shore.
        """
        window, depth, terrain = self.window(cell), self.depth(cell), self.printed.terrain.get(cell, "")
        part = hole & (depth > -0.5)
        if not part.any():
            return
        here = self.canvas.current(window)
        ring = dilated(part, max(3, 0.07 * self.spacing)) & ~dilated(hole, 1) & (depth > -0.5)
        if self.has(terrain) and ring.any():
            is_ground = ~dilated(self.foreign(cell, here) | self.number(cell, here), 1)
            compared = ring & is_ground if (ring & is_ground).any() else ring
            cells = self.samples(terrain, cell)
            costs = [
                np.minimum(length(self.tile(sample)[compared] - here[compared]), 80).mean()
                + 150 * self._marks(sample)[0][part].mean()
                + 3 * abs(self._misfit(sample, cell))
                for sample in cells
            ]
            fill = self._bare(self._ranked(cells, costs, part), cell, part | ring)
            # Poisson blending: the difference around the hole is carried across it, but not that of other ink.
            error, plain = here - fill, ring & self.interior & is_ground
            if plain.any():
                plain &= length(error - np.median(error[plain], axis=0)) < _FOREIGN
            fill = fill + spread(error, plain | ring & self.interior & eroded(backdrop, 1.5))
        else:
            fill = spread(here, ~hole)
        if (number := self.set_number(cell)) is not None:
            fill = self.furniture.printed_on(fill, number)
        share = np.maximum(blurred(dilated(hole, 1), 0.6), hole) * (depth > -0.5)
        self.canvas.write(window, mix(here, fill, share))

    def _number_ink(self, hex_id: str) -> Floats:
        pixels = self.canvas.sample(Window.about(0j, self._radius).points + self.geometry.center(self._plain[hex_id]))
        return np.asarray(self.furniture.opacity(pixels) * self.furniture.zone)

    def _scattered(self, terrain: str, count: int = _MAX_SAMPLES, least: int = 8) -> list[Axial]:
        """Hexes with as little over them as `least` of the terrain's have."""
        clutter = self._clutter[terrain]
        clean = np.flatnonzero(clutter <= np.sort(clutter)[min(len(clutter), least) - 1])
        picked = np.random.default_rng(0).permutation(clean)[:count]
        return [self._cells[terrain][index] for index in picked]

    def _palette(self, terrain: str) -> Floats:
        """From the quieter of its hexes, as the others may hold names and whatever else the map does not know of."""
        bare = (self._depth > self.furniture.grid_width + 0.06 * self.spacing) & ~self.furniture.zone
        # Few will do: in a village with a road, the stretches that the map misses would pass for its own colour.
        cells = sorted(
            self._scattered(terrain, 2 * _MAX_SAMPLES, least=4), key=lambda cell: self.roughness(self.tile(cell))
        )
        samples = []
        for cell in cells[: max(4, len(cells) * 3 // 5)]:
            lines = [band(self.window(cell), line.course, 0.1 * self.spacing) for line in self.printed.lines[cell]]
            free = bare & ~np.any([~bare, *lines], axis=0)
            samples.append(self.tile(cell)[free if free.any() else bare])
        return common_colors(samples, _MIN_SHARE)

    def roughness(self, tile: Floats) -> float:
        return float(length(tile - blurred(tile, 1.5))[eroded(self.interior & ~self.furniture.zone, 2)].mean())

    def tint(self, tile: Floats) -> Floats | None:
        """The flat colour that lies under a tile's pattern, if there is one."""
        colors = tile[self.interior]
        bins = color_bins(colors)
        usual = np.median(colors[bins == np.bincount(bins).argmax()], axis=0)
        return np.asarray(usual) if (length(colors - usual) < 14).mean() > _MIN_SHARE else None

    def retinted(self, tile: Floats, tint: Floats) -> Floats:
        """The same pattern over another flat colour."""
        own = self.tint(tile)
        if own is None:
            return tile
        return np.asarray(
            tile + (tint - own) * np.clip(1.1 - length(tile - own) / max(float(length(own)), 60), 0, 1)[..., None]
        )

    def _is_tinted(self, terrain: str) -> bool:
        """Whether the terrain is only a pattern, over flat colours that mean something else, such as countries."""
        cells = self._scattered(terrain)
        tints = np.array([tint for cell in cells if (tint := self.tint(self.tile(cell))) is not None])
        return len(tints) > 0.7 * len(cells) and (length(tints - tints[:, None]) < 50).mean(axis=0).max() < 0.7

    def _marks_of(self, cell: Axial) -> tuple[Mask, Mask]:
        """What must not be copied from a sample: whatever is printed over its terrain, and its number."""
        tile = self.tile(cell)
        number = dilated(self.number(cell, tile), 1.5)
        foreign = self.foreign(cell, tile)
        marks = dilated(foreign & eroded(self.interior, 1.5) & ~number, 2.5)
        # On the outline, only ink that is thicker than a grid line or that the map knows of.
        marks |= dilated(opened(foreign, self.furniture.grid_width + 1.5) & ~self.interior, 2.5)
        points = self.window(cell).points
        for line in self.printed.lines[cell]:
            if line.layer == "barriers":
                marks |= abs(points - line.course[0]) + abs(points - line.course[1]) < 0.63 * self.spacing
            else:  # its casing may be in the ink of houses
                marks |= band(self.window(cell), line.course, 0.07 * self.spacing)
        return marks, number

    def _misfit(self, sample: Axial, cell: Axial) -> complex:
        """The fraction of a pixel by which a sample's tile must move for its grid lines to lie on the cell's."""
        own, other = (self.geometry.center(at) - self.window(at).origin for at in (cell, sample))
        return own - other

    def _unwritten(self, sample: Axial) -> tuple[Floats, Mask]:
        """A sample with its writing wiped off where that stands on a flat colour, and where writing is left."""
        tile, (boxes, letters) = self.tile(sample), self.lettering(sample)
        written = boxes | dilated(letters, 2.5)
        around = dilated(written, 3) & ~written & self.interior
        if (tint := self.tint(tile)) is None or (length(tile[around] - tint) < 14).sum() <= 0.6 * around.sum():
            return tile, written
        wiped = written & (self.depth(sample) > self.furniture.grid_width + 1)
        return mix(tile, tint, wiped), written & ~wiped

    def _bare(self, ranked: list[Axial], cell: Axial, needed: Mask) -> Floats:
        """The first sample, with the next ones showing through wherever it has something printed over it."""
        result, missing, numbers = None, needed.copy(), np.zeros_like(needed)
        for sample in ranked[:5]:
            marks, number = self._marks(sample)
            tile, written = self._unwritten(sample)
            marks = marks | written
            if abs(misfit := self._misfit(sample, cell)) > 0.2:
                tile = shifted(tile, misfit)
            if result is not None and (tint := self.tint(result)) is not None:
                tile = self.retinted(tile, tint)
            result = tile if result is None else mix(result, tile, np.maximum(blurred(missing, 0.8), missing) * ~marks)
            numbers |= number & missing & ~marks
            missing = missing & marks
            if not missing.any():
                break
        assert result is not None
        # What no other sample covers is still the first one's, and none of its writing may stay.
        writing = missing & dilated(self.lettering(ranked[0])[1] | self._marks(ranked[0])[1], 2)
        missing &= ~dilated(opened(missing, 0.08 * self.spacing), 2)  # too wide to make up: better left as it is
        inside = self.depth(cell) > self.furniture.grid_width + 1
        unknown = ((missing | numbers) & inside | writing).astype(np.uint8)
        return np.asarray(
            cv2.inpaint(result.round().clip(0, 255).astype(np.uint8), unknown, 2, cv2.INPAINT_TELEA), np.float32
        )
