"""Turning the picture of one map into that of another: paint out, change the terrain, then add lines and symbols."""

from __future__ import annotations

from functools import cache
from itertools import product

import numpy as np
from PIL import Image

from mapkit.geometry.hexes import Axial
from mapkit.render.style import Style, rgb
from mapkit.reprint.canvas import Canvas, Window
from mapkit.reprint.contents import Contents, Geometry, Points
from mapkit.reprint.ground import Ground
from mapkit.reprint.lettering import FindWords
from mapkit.reprint.linework import Linework, Piece
from mapkit.reprint.matting import (
    Floats,
    Mask,
    blurred,
    closed,
    dilated,
    distance_to,
    eroded,
    opened,
    over,
    shifted,
    tinted,
    touching,
)
from mapkit.reprint.symbols import Symbol
from mapkit.reprint.terrain import Terrain

REACH = 0.98  # in spacings, from the middle of a changed place
_PLAIN_RADIUS = 0.13  # in spacings, of the disc for a feature that the print lacks


class Painter:
    """After `paint`, `plain` has the (layer, class) drawn in a legend colour, and `unseen` the (cell, layer, class)
    that were to be painted out and were not found.
    """

    def __init__(
        self,
        image: Image.Image,
        geometry: Geometry,
        contents: tuple[Contents, Contents],
        styles: dict[str, dict[str, Style]],
        changes: Points,
        find_words: FindWords,
    ) -> None:
        self._geometry, self._spacing, self._styles = geometry, geometry.spacing, styles
        self._printed, self._corrected = contents
        self._canvas = Canvas(image, changes, REACH * self._spacing)
        self._ground = Ground(self._canvas, geometry, self._printed, find_words)
        self._lines = Linework(self._ground, self._corrected, styles)
        self._terrain = Terrain(self._ground, self._corrected)
        self._symbol = cache(lambda name: Symbol(self._ground, name, self._lines.printed_mask))
        self._added_symbols: dict[Axial, Mask] = {}
        self.plain: set[tuple[str, str]] = set()
        self.unseen: set[tuple[Axial, str, str]] = set()

    def paint(self) -> None:
        old, new = self._printed, self._corrected
        cells = sorted(old.terrain.keys() | new.terrain.keys())
        rewired = [cell for cell in cells if old.lines[cell] != new.lines[cell]]
        cut = [cell for cell in rewired if set(old.lines[cell]) - set(new.lines[cell])]
        for cell in self._geometry.with_neighbours(cut):
            self._remove_lines(cell)
        for cell in cells:
            for name in sorted(set(old.features[cell]) - set(new.features[cell])):
                self._remove_symbol(cell, name)
        for cell in cells:
            if cell not in new.terrain:
                self._terrain.remove(cell)
            elif (terrain := new.terrain[cell]) != old.terrain.get(cell):
                if not self._ground.has(terrain):
                    self.plain.add(("terrain", terrain))
                self._terrain.change(cell, rgb(self._styles["terrain"][terrain].color), self._known_ink)
        for piece in self._lines.added(rewired):
            self._add_line(piece)
        for cell in cells:
            for name in sorted(set(new.features[cell]) - set(old.features[cell])):
                self._add_symbol(cell, name)

    def _kept_symbols(self, cell: Axial, only_compact: bool = False) -> Mask:
        kept = np.zeros_like(self._ground.interior)
        for name in set(self._printed.features[cell]) & set(self._corrected.features[cell]):
            symbol = self._symbol(name)
            if symbol.is_printed and not (only_compact and symbol.runs_on):
                kept |= symbol.mask(cell)
        return kept

    def _spared_number(self, cell: Axial) -> Mask:
        """Painting out goes around a number, unless that can be set again."""
        return self._ground.furniture.number(self._ground.tile(cell)) & (self._ground.set_number(cell) is None)

    def _known_ink(self, cell: Axial) -> tuple[Mask, Mask]:
        """The lines and the symbols that stay in a cell's tile."""
        kept, tile = self._lines.kept(cell), self._canvas.current(self._ground.window(cell))
        foreign = self._ground.foreign(cell, tile)
        lines = self._lines.mask(cell, [piece for piece in kept if piece.line.layer == "barriers"], 1.2)
        # Among houses a road is often not where the map has it. Follow its colour, and take its casing along.
        for stroke in dict.fromkeys(piece.stroke for piece in kept if piece.line.layer == "routes"):
            stated = self._lines.mask(cell, [piece for piece in kept if piece.stroke is stroke], 1.2)
            stray = touching(closed(opened(foreign & (stroke.ink(tile) > 0.4), 1), 2), stated | ~self._ground.interior)
            stands_out = (stray & stated).sum() > 0.2 * stated.sum()
            lines |= dilated(stray, 3) | stated & (dilated(foreign, 3) | (not stands_out))
        return lines, self._kept_symbols(cell)

    def _remove_lines(self, cell: Axial) -> None:
        ground, lines = self._ground, self._lines
        own = set(self._printed.lines[cell]) - set(self._corrected.lines[cell])
        self.unseen |= {(cell, o.layer, o.name) for o in own if not lines.stroke(o.layer, o.name).is_printed}
        removed = lines.removed(cell)
        if not (lines.mask(cell, removed, 2) & (ground.depth(cell) > 0)).any():
            return
        tile, kept = ground.tile(cell), lines.kept(cell)
        foreign, number = ground.foreign(cell, tile), self._spared_number(cell)
        hole = np.zeros_like(foreign)
        for stroke in dict.fromkeys(piece.stroke for piece in removed):
            pieces = [piece for piece in removed if piece.stroke is stroke]
            is_ink, core = stroke.ink(tile) > 0.4, lines.mask(cell, pieces, 2)
            stray = touching(is_ink & lines.mask(cell, pieces, 0.13 * self._spacing), core) & (foreign | core)
            area = core | dilated(stray, 2)
            # A name across the line is of other colours, and goes on beyond it.
            other = foreign & ground.interior & ~is_ink & (distance_to(stroke.colors, tile) > 50)
            other &= ~ground.furniture.zone  # the number is dealt with apart
            other |= dilated(ground.lettering(cell)[1] & ~(core & is_ink), 1) & ~is_ink
            staying = lines.mask(cell, [piece for piece in kept if piece.stroke is stroke], 0.8)
            hole |= area & ~staying & ~touching(other, ~area) & ~(number & ~(is_ink & lines.mask(cell, pieces, 0.5)))
        hole &= ~self._kept_symbols(cell, only_compact=True)
        gone = {piece.stroke for piece in removed}
        self._paint_out(cell, hole, [piece for piece in kept if piece.stroke not in gone])

    def _remove_symbol(self, cell: Axial, name: str) -> None:
        symbol = self._symbol(name)
        mask = symbol.mask(cell)
        if not symbol.is_printed or not mask.any():
            self.unseen.add((cell, "features", name))
            return
        number = self._spared_number(cell) & ~eroded(mask, 1)
        others = self._kept_symbols(cell, only_compact=True)
        if others[mask].mean() > 0.7:  # two symbols that could not be told apart
            others &= ~mask
        boxes, letters = self._ground.lettering(cell)
        if (letters & mask).sum() < 0.85 * (letters & self._ground.interior).sum():  # a name beside it, not on it
            others |= dilated(letters, 2) & boxes
        hole = dilated(mask, max(2.5, 0.03 * self._spacing)) & ~number & ~dilated(others, 1)
        self._paint_out(cell, hole, self._lines.kept(cell))

    def _paint_out(self, cell: Axial, hole: Mask, passing: list[Piece]) -> None:
        """The lines that pass through the hole are drawn again."""
        self._ground.paint_out(cell, hole, self._kept_symbols(cell) & ~self._kept_symbols(cell, only_compact=True))
        window = self._ground.window(cell)
        share = blurred(dilated(hole, 1.5), 0.6) * (self._ground.depth(cell) > -0.5)
        share *= ~self._kept_symbols(cell, only_compact=True)
        for piece in passing:
            if (self._lines.mask(cell, [piece], 1) & hole).any():
                self._canvas.lay(window, piece.stroke.swatches[0].along(piece.course, window) * share[..., None])

    def _add_line(self, piece: Piece) -> None:
        """Under symbols and numbers. A long line is drawn a tile at a time, so that no window is large."""
        if not piece.stroke.is_printed:
            self.plain.add((piece.line.layer, piece.line.name))
        ground, geometry = self._ground, self._geometry
        met = {geometry.cell_at(point) for point in piece.course[:: max(1, round(self._spacing / 4))]}
        for cell in geometry.with_neighbours(met):
            window, own = ground.window(cell), geometry.owned(cell, ground.window(cell).points)
            if not (self._lines.mask(cell, [piece], 3) & own).any():
                continue
            above = ground.lettering(cell)[1] & ~self._lines.mask(cell, self._lines.removed(cell), 0.5)
            if piece.line.layer == "barriers" and piece.stroke.is_printed:
                above |= self._lines.mask(cell, [k for k in self._lines.kept(cell) if k.line.layer == "routes"], 0)
            self._lay_beneath(cell, piece.stroke.swatches[0].along(piece.course, window) * (own & ~above)[..., None])

    def _lay_beneath(self, cell: Axial, cutout: Floats) -> None:
        """Under the hex's number and symbols."""
        ground, window = self._ground, self._ground.window(cell)
        here, number = self._canvas.current(window), ground.set_number(cell)
        above = self._kept_symbols(cell, only_compact=True) | ground.furniture.number(here) & (number is None)
        cutout = cutout * ~above[..., None]
        painted = over(cutout, here)
        if number is not None:
            painted = ground.furniture.printed_on(painted, number * cutout[..., 3].clip(0, 1))
        self._canvas.write(window, painted)

    def _add_symbol(self, cell: Axial, name: str) -> None:
        ground, symbol = self._ground, self._symbol(name)
        window = ground.window(cell)
        here = self._canvas.current(window)
        if symbol.is_printed:
            sides = [name in self._corrected.features[near] for near in self._geometry.neighbours(cell)]
            cutout = symbol.cutout_for(cell, sides)
        else:
            self.plain.add(("features", name))
            inside = _PLAIN_RADIUS * self._spacing - abs(window.points - self._geometry.center(cell))
            cutout = tinted(np.clip(inside + 0.5, 0, 1), rgb(self._styles["features"][name].color))
        if symbol.runs_on:
            self._lay_beneath(cell, cutout)
        else:
            self._canvas.lay(window, shifted(cutout, self._free_place(cell, window, here, cutout[..., 3] > 0.5)))

    def _free_place(self, cell: Axial, window: Window, here: Floats, shape: Mask) -> complex:
        """The least move that keeps a symbol off the number, the outline, names and other symbols."""
        ground = self._ground
        taken = 2.0 * (
            dilated(ground.number(cell, here), 0.04 * self._spacing)
            | self._kept_symbols(cell, only_compact=True)
            | ~ground.interior
        )
        is_same_terrain = self._printed.terrain.get(cell) == self._corrected.terrain[cell]
        if is_same_terrain:
            lines = dilated(self._lines.printed_mask(cell), 1)
            taken += 0.6 * (ground.foreign(cell, here) & ~lines & ~self._kept_symbols(cell))
        taken += ground.lettering(cell)[0]
        taken += 2.0 * self._added_symbols.get(cell, 0)
        rows, columns = np.nonzero(shape)
        steps = np.unique(np.linspace(-0.3 * self._spacing, 0.3 * self._spacing, 21).round().astype(int))

        def cost(move: tuple[int, int]) -> float:
            covered = taken[
                (rows + move[1]).clip(0, window.shape[0] - 1), (columns + move[0]).clip(0, window.shape[1] - 1)
            ]
            return float(covered.sum() / max(len(rows), 1) + 0.8 * np.hypot(*move) / self._spacing)

        x, y = min(product(steps, steps), key=cost)
        self._added_symbols[cell] = self._added_symbols.get(cell, False) | np.roll(shape, (y, x), (0, 1))
        return complex(x, y)
