"""Giving a hex another terrain, under all that is printed over it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import cache

import numpy as np

from mapkit.geometry.hexes import Axial
from mapkit.reprint.contents import Contents
from mapkit.reprint.ground import Ground
from mapkit.reprint.matting import (
    Floats,
    Mask,
    blurred,
    closed,
    cut_out,
    dilated,
    distance_to,
    eroded,
    length,
    mix,
    opened,
    over,
    spread,
    touching,
)

KnownInk = Callable[[Axial], tuple[Mask, Mask]]

_MAX_SIDES_SAMPLED = 40
_MAX_LIGHT = 45.0  # the difference of colour that uneven light may make
_MAX_SPILL = 0.3  # in spacings: how far a freely drawn terrain is followed into the next hex


class Terrain:
    def __init__(self, ground: Ground, corrected: Contents) -> None:
        self._ground, self._canvas, self._geometry = ground, ground.canvas, ground.geometry
        self._printed, self._corrected, self._spacing = ground.printed, corrected, ground.spacing
        self._background = Counter(self._printed.terrain.values()).most_common(1)[0][0]
        self._fills_hexes = cache(self._fills_hexes_of)

    def change(self, cell: Axial, color: tuple[int, int, int], known_ink: KnownInk) -> None:
        """`color` serves for a terrain that the print lacks."""
        ground, old, new = self._ground, self._printed.terrain.get(cell), self._corrected.terrain[cell]
        here, depth = self._canvas.current(ground.window(cell)), ground.depth(cell)
        share = np.clip(depth + 0.5, 0, 1)
        if not ground.has(new):
            fill, share = np.full_like(here, color), np.clip(depth - ground.furniture.grid_width + 0.5, 0, 1)
        else:
            fill = self._legible(cell, self._toned(cell, ground.terrain_for(cell, new), here), here)
        if old is None:
            if (number := ground.set_number(cell, self._corrected.ids[cell])) is not None:
                fill = ground.furniture.printed_on(fill, number)
            self._canvas.write(ground.window(cell), mix(here, fill, np.clip(depth + ground.furniture.grid_width, 0, 1)))
            return
        is_free = ground.has(new) and ground.has(old) and not self._fills_hexes(*sorted((old, new)))
        is_free = is_free and not (ground.is_tinted(old) and ground.is_tinted(new))
        self._repaint(cell, fill, share * self._ragged(cell, fill, here) if is_free else share, known_ink)
        if is_free and old != self._background and not ground.is_tinted(old):
            for near in self._geometry.neighbours(cell):
                self._remove_spill(cell, near, known_ink)

    def remove(self, cell: Axial) -> None:
        """Paper takes the hex's place, but for the grid lines of the hexes that stay."""
        ground, neighbours = self._ground, self._geometry.neighbours(cell)
        beyond = [near for near in neighbours if near not in self._printed.terrain]
        beyond = beyond or [
            n for c in self._printed.terrain for n in self._geometry.neighbours(c) if n not in self._printed.terrain
        ]
        seen = [self._geometry.to_pixels(near, self._geometry.middles * 0.6) for near in beyond[:12]]
        points = [point for point in np.concatenate(seen) if self._canvas.holds(point)]
        paper = np.median([self._canvas.sample(np.array([[point]]))[0, 0] for point in points] or [[255] * 3], axis=0)
        window, width = ground.window(cell), ground.furniture.grid_width + 1
        share = ground.depth(cell) > -width - 1
        for near in neighbours:
            if near in self._corrected.terrain:
                share &= self._geometry.depth(near, window.points) < -width + 0.5
        here = self._canvas.current(window)
        self._canvas.write(window, mix(here, np.full_like(here, paper), share))

    def _repaint(self, cell: Axial, fill: Floats, share: Floats, known_ink: KnownInk) -> None:
        """Lift the number, names, lines and symbols off the hex, lay `fill`, and put them back."""
        ground, window = self._ground, self._ground.window(cell)
        here, (lines, symbols) = self._canvas.current(window), known_ink(cell)
        foreign, letters = ground.foreign(cell, here), ground.lettering(cell)[1]
        number, set_again = ground.furniture.number(here), ground.set_number(cell)
        if set_again is not None:
            seen = ground.furniture.opacity(here) * ground.furniture.zone
            is_plain = ground.roughness(here) < 6 or abs(seen - set_again).sum() < 0.35 * set_again.sum()
            if not is_plain or (lines & number).any():
                fill, number = ground.furniture.printed_on(fill, set_again), np.zeros_like(number)
                foreign &= ~dilated(set_again > 0.1, 1.5) | lines | symbols
        # The sample brings grid lines of its own, so ink on the outline counts only if it is thicker or goes inward.
        inner = dilated(foreign & ground.interior, 1) & touching(foreign, eroded(ground.interior, 1))
        foreign &= inner | dilated(opened(foreign, ground.furniture.grid_width + 1), 1)
        ink = dilated(foreign | number | symbols, 1.5) & (ground.interior | dilated(foreign, 1)) | lines
        bare = ~ink & ~dilated(letters, 1.5) & ground.interior
        if (tint := ground.tint(here)) is not None and (length(here[bare] - tint) < 14).sum() > 0.5 * bare.sum():
            bare &= length(here - tint) < 14
        beneath = spread(here, bare if bare.any() else ground.interior)
        # Beside the ink, what is in the old terrain's colours is that terrain's pattern.
        if ground.has(self._printed.terrain[cell]):
            is_pattern = distance_to(ground.own_colors(cell), here) < 14
            ink &= ~is_pattern | number | eroded(lines | symbols, 1.5)
        solid = eroded(foreign, 1.5) | eroded(symbols, 1) | eroded(lines, 2.5) & closed(foreign, 2)
        cutout = cut_out(here, beneath, ink | dilated(letters, 1), solid | eroded(letters, 1))
        self._canvas.write(window, mix(here, over(cutout, fill), share))

    def _legible(self, cell: Axial, fill: Floats, here: Floats) -> Floats:
        """Houses and the like make way for the hex's own writing, where they are too near its colour to read it."""
        letters, tint = self._ground.lettering(cell)[1] & self._ground.interior, self._ground.tint(fill)
        if tint is None or not letters.any():
            return fill
        ink = np.median(here[letters], axis=0)
        hides = length(fill - ink) < 0.5 * length(tint - ink)
        return mix(fill, tint, dilated(hides, 1.5) & dilated(closed(letters, 3), 2.5) & self._ground.interior)

    def _toned(self, cell: Axial, fill: Floats, here: Floats) -> Floats:
        """The sample in the light of this part of the map, or over its country's colour."""
        ground, old, new = self._ground, self._printed.terrain.get(cell, ""), self._corrected.terrain[cell]
        tint = ground.tint(here)
        if ground.is_tinted(new) and ground.has(old) and ground.is_tinted(old) and tint is not None:
            return ground.retinted(fill, tint)
        # Compare like with like: pixels of the same terrain next door, or of the paper that both terrains lie on.
        points, error = ground.window(cell).points, here - fill
        alike = np.zeros_like(ground.interior)
        for near in self._geometry.neighbours(cell):
            beyond = self._geometry.depth(near, points) > ground.furniture.grid_width + 2
            if (length(error[beyond]) < _MAX_LIGHT).mean() > 0.6:
                alike |= beyond & (length(error) < _MAX_LIGHT)
        if not alike.any():
            return fill
        return np.asarray(fill * np.median((here[alike] + 20) / (fill[alike] + 20), axis=0), np.float32)

    def _fills_hexes_of(self, one: str, other: str) -> bool:
        """Whether the colour changes right at the hexside where these terrains meet, or their edge is drawn freely."""
        terrain, geometry = self._printed.terrain, self._geometry
        borders = [
            (cell, side, terrain[near])
            for cell, name in terrain.items()
            if name in (one, other) and not self._printed.clutter(cell)
            for side, near in enumerate(geometry.neighbours(cell))
            if terrain.get(near, name) != name
        ]
        between = [border for border in borders if border[2] in (one, other)]
        borders = between if len(between) >= 6 else borders
        gap = (self._ground.furniture.grid_width + 2.5) / self._spacing
        jumps = []
        for cell, side, _ in borders[:: max(1, len(borders) // _MAX_SIDES_SAMPLED)]:
            outward = 2 * geometry.middles[side]
            across = np.array([0.2, 0.5 - gap, 0.5 + gap, 0.8])[:, None] + 1j * np.linspace(-0.2, 0.2, 15)
            inner, near, far, outer = np.median(self._canvas.sample(geometry.to_pixels(cell, across * outward)), axis=1)
            if (whole := length(inner - outer)) > 15:
                jumps.append((near - far) @ (inner - outer) / whole**2)
        return not jumps or bool(np.quantile(jumps, 0.35) > 0.6)

    def _ragged(self, cell: Axial, fill: Floats, here: Floats) -> Floats:
        """The new terrain stops short of the neighbours that keep the old one, along an uneven edge."""
        ground, points = self._ground, self._ground.window(cell).points
        depths = self._geometry.depths(cell, points)
        clash = length(blurred(fill, 2) - blurred(here, 2))
        noise = np.random.default_rng([abs(part) for part in cell]).normal(size=points.shape)
        waves = [blurred(noise, size * self._spacing) for size in (0.09, 0.025)]
        inset = (0.075 + 0.03 * waves[0] / waves[0].std() + 0.009 * waves[1] / waves[1].std()) * self._spacing
        nearness = np.full(points.shape, 1e-12)
        softness = 0.07 * self._spacing
        for side, near in enumerate(self._geometry.neighbours(cell)):
            rim = (depths.argmin(axis=0) == side) & ground.interior & (depths[side] < 0.12 * self._spacing)
            if self._corrected.terrain.get(near) == self._printed.terrain[cell] and np.quantile(clash[rim], 0.7) > 20:
                nearness += np.exp(-depths[side] / softness)
        return np.asarray(np.clip((-softness * np.log(nearness) - inset) / 1.5 + 0.5, 0, 1), np.float32)

    def _remove_spill(self, cell: Axial, near: Axial, known_ink: KnownInk) -> None:
        """Where the old terrain ran on into a hex of another, it would be left with a straight cut edge."""
        ground, old, theirs = self._ground, self._printed.terrain[cell], self._printed.terrain.get(near, "")
        if theirs == old or theirs != self._corrected.terrain.get(near) or not ground.has(theirs):
            return
        window = ground.window(near)
        here, away = self._canvas.current(window), -self._geometry.depth(cell, window.points)
        is_old = distance_to(ground.core_colors(old), here) + 12 < distance_to(ground.core_colors(theirs), here)
        spill = opened(closed(is_old & (ground.depth(near) > 0), 1), max(2, 0.045 * self._spacing))
        spill = dilated(spill, 3) & is_old & (away < _MAX_SPILL * self._spacing)
        was_old = distance_to(ground.core_colors(old), ground.tile(near)) < 16
        joins = dilated(opened(was_old & (away < -ground.furniture.grid_width), 1), 2 * ground.furniture.grid_width + 4)
        spill = touching(spill, joins)
        for other in self._geometry.neighbours(near):
            if self._corrected.terrain.get(other) == old:
                spill &= away < -self._geometry.depth(other, window.points)
        if spill.any():
            lines, symbols = known_ink(near)
            spared = (
                lines | symbols | ground.lettering(near)[1] | (ground.foreign(near, here) & ~is_old & ground.interior)
            )
            ground.paint_out(near, dilated(spill, 2.5) & ~dilated(spared, 1.5), np.zeros_like(spill))
