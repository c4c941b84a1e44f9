"""Hex maps in random styles, with what every part of them shows. Nothing in them is taken from a published map.

A map is painted from the bottom up: tints, areas of terrain, water, the grid, lines, symbols and lettering. Inks are
shared on purpose, so that a lake has a river's blue and a name has a town's black.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from courses import Courses
from glyphs import DRAFTED, MOTIF_SIZES, MOTIFS, SIZES, SYMBOLS, lettering, sprites, word
from palette import SPACING, Palette, difference, log_uniform, noise, pick
from pens import Pen, strokes
from textures import texture

from mapkit.digitize.lattice import Lattice, unit_axes

LAYERS = ("area", "pattern", "symbol", "line", "text")
STYLES = 4  # at most, of routes and of barriers. In the layer of lines, the routes are numbered first
ROUTE_WIDTHS, BARRIER_WIDTHS = (0.018, 0.26), (0.035, 0.28)


@dataclass(frozen=True)
class Fonts:
    """Paths. With none, words are in Pillow's own font and there are no icons."""

    text: tuple = (None,)
    icons: tuple = ()


class RandomMap:
    """A square picture, `across` hexes wide.

    With `kingdoms`, tints cross the terrain, and only patterns tell it apart. A `plain` map is like a drafted one, with
    little terrain and many small symbols, and the others are like paintings.
    """

    def __init__(self, seed, across=6, fonts=None, kingdoms=None, plain=False):
        rng = self.rng = np.random.default_rng(seed)
        self.plain = plain
        self.size, self.fonts, self.palette = across * SPACING, fonts or Fonts(), Palette(rng, plain)
        self.lattice = _lattice(rng, across)
        self.courses = Courses(rng, self.lattice, self.size)
        self.repeats = max(1, across**2 // 50)
        self.image = self.flat(self.palette.paper)
        # For each pixel, which of the map's kinds of that thing it shows, counting from 1.
        self.kinds = {layer: np.zeros((self.size, self.size), np.uint8) for layer in LAYERS}
        self.kinds["area"] += 1
        self.symbols = np.zeros((len(self.lattice), 0), bool)  # hexes x kinds
        # (Barriers, routes) x styles x hexsides: how far from the hexside's middle the line runs, or NaN.
        self.offsets = np.full((2, STYLES, len(self.lattice.sides)), np.nan, np.float32)
        barriers = self.choose_pens(BARRIER_WIDTHS, [])
        self.pens = barriers, self.choose_pens(ROUTE_WIDTHS, barriers)
        self.palette.used = [pen.color for pens in self.pens for pen in pens]
        self.paint_areas(rng.random() < 0.25 if kingdoms is None else kingdoms)
        steps = [self.paint_grid, self.paint_barriers, self.paint_routes]
        for step in steps if rng.random() < 0.5 else [*steps[1:], steps[0]]:
            step()
        self.paint_bridges()
        self.paint_symbols()
        self.paint_lettering()

    def flat(self, color):
        image = np.empty((self.size, self.size, 3), np.uint8)
        return cv2.rectangle(image, (0, 0), (self.size, self.size), color.tolist(), -1)

    def wash(self, image, color, opacity):
        """`opacity` is from 0 to 255 for each pixel."""
        weights = cv2.merge([opacity] * 3)
        under, over = (
            cv2.multiply(image, ~weights, scale=1 / 255),
            cv2.multiply(self.flat(color), weights, scale=1 / 255),
        )
        cv2.add(under, over, image)

    def stamp(self, sprite, point, layer=None, kind=1):
        colors, mask = sprite
        left, top = int(point[0] - mask.shape[1] / 2), int(point[1] - mask.shape[0] / 2)
        part = np.s_[max(-top, 0) : max(self.size - top, 0), max(-left, 0) : max(self.size - left, 0)]
        if (mask := mask[part]).size:
            under = np.s_[max(top, 0) : max(top, 0) + mask.shape[0], max(left, 0) : max(left, 0) + mask.shape[1]]
            cv2.copyTo(colors[part], mask, self.image[under])
            if layer:
                self.kinds[layer][under][cv2.dilate(mask, np.ones((7, 7))) > 0] = kind

    def region(self, share, shape):
        """A mask of some hexes, exactly (`hex`) or roughly (`blob`), or one that pays no heed to the grid (`free`)."""
        rng, half = self.rng, self.size // 2
        rough = noise(rng, half, log_uniform(rng, 2, 9)) * rng.uniform(0, 0.09)
        if shape == "free":
            field = noise(rng, half, log_uniform(rng, 26, 110)) + 2.5 * rough
            return np.uint8(cv2.resize(field, (self.size,) * 2) > np.quantile(field[::8, ::8], 1 - share))
        mask = np.zeros((self.size, self.size), np.uint8)
        draws = rng.random(len(self.lattice))
        draws += pick(rng, [0, 0.5, 1.5]) * draws[self.lattice.neighbours].sum(axis=1)  # so that like lies beside like
        for outline in self.lattice.corners[draws < np.quantile(draws, share)]:
            cv2.fillConvexPoly(mask, outline.astype(np.int32), 1)
        if shape == "hex":
            return mask
        field = cv2.blur(np.float32(mask[::2, ::2]), (int(rng.integers(10, 36)),) * 2) + rough
        return np.uint8(cv2.resize(field + 0.07 * noise(rng, half, 17), (self.size,) * 2) > rng.uniform(0.42, 0.78))

    def outline(self, mask, color, width):
        contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        cv2.drawContours(self.image, contours, -1, color.tolist(), int(width))

    def mark(self, layer, mask):
        self.kinds[layer][mask > 0] = self.kinds[layer].max() + 1

    def paint_areas(self, kingdoms):
        rng, palette, tints = self.rng, self.palette, [self.palette.paper]
        for _ in range(rng.integers(2, 5) if kingdoms else pick(rng, [0, 0, 1, 2])):
            mask = self.region(0.3, pick(rng, ["hex", "hex", "blob", "free"]))
            tint = palette.near(palette.paper, 35) if rng.random() < 0.4 else palette.color(rng.uniform(70, 240))
            if min(difference(tint, other) for other in tints) > 14:
                tints.append(tint)
                cv2.copyTo(self.flat(tint), mask, self.image)
                self.mark("area", mask)
        if not self.plain:
            self.paint_clutter()
        free, shapes = np.ones_like(self.kinds["area"]), rng.choice(["hex", "blob", "blob", "free"], 2)
        share = 0.3 if kingdoms else rng.uniform(0.12, 0.33)
        for _ in range(rng.integers(3 if kingdoms else 1, 5) - self.plain):
            mask = self.region(share * rng.uniform(0.5, 1), pick(rng, shapes)) & free
            free &= ~mask
            self.paint_cover(mask, not kingdoms and rng.random() < 0.7)
        if rng.random() < 0.38:
            river = pick(rng, [self.pens[0][0], self.pens[1][0]])
            mask = self.region(rng.uniform(0.05, 0.3), pick(rng, ["free", "free", "blob"]))
            water = river.color if rng.random() < 0.75 else palette.near(river.color, 30)
            cv2.copyTo(self.flat(water), mask, self.image)
            self.mark("area", mask)
            self.kinds["pattern"] *= 1 - mask
            if river.casing or rng.random() < 0.25:
                self.outline(mask, river.second if river.casing else palette.common_ink(), rng.integers(1, 4))
        if rng.random() < 0.25 and not self.plain:
            self.image = cv2.GaussianBlur(self.image, (5, 5), rng.uniform(0.5, 1.5))

    def paint_clutter(self):
        """Watercolour, grain and a faint old map, which mean nothing."""
        rng, palette = self.rng, self.palette
        for _ in range(pick(rng, [0, 0, 1, 2])):
            blots = noise(rng, self.size, log_uniform(rng, 4, 90))
            opacity = cv2.convertScaleAbs(blots + 1, alpha=log_uniform(rng, 6, 40))
            self.wash(self.image, palette.near(palette.paper, 70), opacity)
        for _ in range(pick(rng, [0, 0, 0, 1, 2])):
            faint = cv2.convertScaleAbs(texture(rng, self.size), alpha=rng.uniform(0.05, 0.25))
            self.wash(self.image, palette.common_ink(), faint)

    def paint_cover(self, mask, opaque):
        """One terrain: a fill, a pattern, or both."""
        rng, palette = self.rng, self.palette
        base = palette.ink(contrast=25) if rng.random() < 0.8 else palette.near(palette.paper, 25)
        ink = palette.common_ink() if opaque or rng.random() < 0.4 else palette.black
        textures = pick(rng, [0, 0, 1, 1, 2, 3] if opaque else [0, 0, 0, 0, 1])
        stamped = rng.random() < 0.4 if opaque else not textures
        fill = self.flat(base) if opaque else self.image.copy()
        for _ in range(textures):
            self.wash(fill, palette.near(base, 55) if opaque and rng.random() < 0.6 else ink, texture(rng, self.size))
        cv2.copyTo(fill, mask, self.image)
        if opaque:
            self.mark("area", mask)
            if rng.random() < 0.15:
                self.outline(mask, pick(rng, [ink, palette.near(base, 60)]), rng.integers(1, 4))
            if rng.random() < 0.12:  # a hill, lit from one side
                height = cv2.blur(mask * 255, (21, 21))
                self.wash(self.image, palette.black, cv2.subtract(np.roll(height, (6, 6), (0, 1)), height))
        if stamped:
            self.paint_motifs(mask, [ink, *(palette.near(base, spread) for spread in (40, 60, 60))])
        if textures or stamped:
            self.mark("pattern", mask)

    def paint_motifs(self, mask, colors):
        rng, kind = self.rng, pick(self.rng, MOTIFS)
        size = log_uniform(rng, *MOTIF_SIZES.get(kind, (12, 38)))
        step = np.clip(size * rng.uniform(0.5, 1.6), 10, 42)
        points = np.mgrid[0 : self.size : step, 0 : self.size : step].T
        points[::2, :, 0] += step / 2 * rng.integers(2)
        points = points + rng.normal(0, step * pick(rng, [0, 0.2, 0.35]), points.shape)
        points = points.reshape(-1, 2).clip(0, self.size - 1).astype(int)
        drawings = sprites(rng, kind, size, colors, self.fonts.icons)
        for point in points[mask[points[:, 1], points[:, 0]] > 0].tolist():
            self.stamp(pick(rng, drawings), point)

    def paint_grid(self):
        rng, (owner, direction, _) = self.rng, self.lattice.sides.T
        ends = np.stack([self.lattice.corners[owner, (direction + k) % 6] for k in (0, 1)], axis=1)
        if rng.random() < 0.1:  # marks at the corners only
            ends = np.vstack([np.stack([e[:, 0], 0.8 * e[:, 0] + 0.2 * e[:, 1]], 1) for e in (ends, ends[:, ::-1])])
        width = min(log_uniform(rng, 0.015, 0.05), 0.6 * min(pen.width for pen in self.pens[0]))
        canvas, opacity = self.image.copy(), min(rng.uniform(0.15, 1.5), 1)
        strokes(canvas, ends, self.palette.color(pick(rng, [20, 20, 90, 140, 255]), 0.4), width)
        if rng.random() < 0.2:
            dots = self.lattice.centers[:, None].repeat(2, axis=1)
            strokes(canvas, dots, self.palette.common_ink(), rng.uniform(0.03, 0.07))
        cv2.addWeighted(canvas, opacity, self.image, 1 - opacity, 0, self.image)

    def choose_pens(self, widths, others):
        pens, count = [], self.rng.integers(1 + bool(others), STYLES + 1)
        while len(pens) < count:
            kin = pens[-1:] if self.rng.random() < 0.75 else others[:1]
            related = kin and self.rng.random() < 0.5
            pen = kin[0].sibling(self.palette, widths) if related else Pen.random(self.palette, widths)
            if not any(pen.resembles(other) for other in (*pens, *others)):
                pens.append(pen)
        return pens

    def paint_barriers(self):
        for style, pen in enumerate(self.pens[0]):
            self.paint_lines(0, style, *self.courses.barriers(pen.width, self.rng.integers(1, 4) * self.repeats))

    def paint_routes(self):
        rng = self.rng
        for style, pen in enumerate(self.pens[1]):
            count = (rng.integers(1, 3) + (len(self.pens[1]) == 2)) * self.repeats
            lines, offsets = self.courses.crossing_lines(count)
            if rng.random() < 0.14:  # part of it is highlighted
                color, width = self.palette.ink(pen.color), pen.width + rng.uniform(0.06, 0.18)
                band = replace(pen, pattern="solid", color=color, width=width, casing=0, opacity=0.7, stripe=None)
                band.draw(self.image, [lines[0][: len(lines[0]) * 2 // 3 + 2]], rng)
            self.paint_lines(1, style, lines, offsets)

    def paint_lines(self, layer, style, lines, offsets):
        pen = self.pens[layer][style]
        pen.draw(self.image, lines, self.rng)
        self.offsets[layer, style, list(offsets)] = list(offsets.values())
        strokes(self.kinds["line"], lines, 1 + style + STYLES * (1 - layer), np.clip(pen.width, 0.1, 0.18))

    def paint_bridges(self):
        if self.rng.random() < 0.4:
            ink, barred = self.palette.common_ink(), ~np.isnan(self.offsets[0]).all(axis=0)
            for style, side in zip(*np.nonzero(~np.isnan(self.offsets[1]) & barred), strict=True):
                rail = np.array([(-0.16, 0.07), (-0.1, 0.02), (0.1, 0.02), (0.16, 0.07)])
                rail[:, 1] += self.pens[1][style].width / 2
                rails = np.array([rail * (1, way) + (0, self.offsets[1, style, side]) for way in (-1, 1)])
                strokes(self.image, self.courses.middles[side] + rails @ self.courses.frames[side], ink, 0.035)

    def paint_symbols(self):
        rng, palette, count = self.rng, self.palette, len(self.lattice)
        roads = np.vstack([line[::4] for line, _ in self.courses.routes])
        on_route = np.isin(np.arange(count), self.courses.nearest_hexes(roads))
        colors, glyphs = [], [*SYMBOLS, *DRAFTED * 2 * self.plain]
        for kind in range(1, rng.integers(3, 6) + self.plain):
            glyph = pick(rng, glyphs)
            if not colors or rng.random() < 0.55:
                light = palette.color(rng.uniform(200, 260), 0.3)
                colors = [palette.common_ink(), pick(rng, [light, palette.color()]), palette.color(), light]
            glyphs = [other for other in glyphs if other != glyph or glyph == "icon"]
            size = log_uniform(rng, *SIZES.get(glyph, (15, 60)))
            size = max(0.7 * size, 9) if self.plain and glyph in DRAFTED else size
            has = rng.random(count) < rng.uniform(0.09, 0.2) * np.where(on_route, 1.3, 0.8)
            has &= ~self.symbols.any(axis=1) | (rng.random(count) < 0.2 * (size < 40))
            stray = pick(rng, [0.1, 0.6, 0.8]) * max(SPACING - size, 24) / 2
            drawings = sprites(rng, glyph, size, colors, self.fonts.icons)
            for center in self.lattice.centers[has]:
                spot, gaps = center + rng.uniform(-stray, stray, 2), np.hypot(*(roads - center).T)
                if gaps.min() < stray + 8 and rng.random() < 0.6:
                    spot = roads[gaps.argmin()]
                self.stamp(pick(rng, drawings), spot, "symbol", kind)
            self.symbols = np.column_stack([self.symbols, has])

    def paint_lettering(self):
        rng, palette, centers = self.rng, self.palette, self.lattice.centers
        if rng.random() < 0.6:
            style = pick(rng, self.fonts.text), int(rng.integers(12, 23)), palette.common_ink()
            turn, aside = pick(rng, [0, 0, 0, 90]), pick(rng, [-1, -1, 1]) * rng.uniform(0.27, 0.37) * SPACING
            labels = [lettering(f"{number:04}", *style, turn) for number in rng.integers(6000, size=4)]
            for center in centers[rng.random(len(centers)) < pick(rng, [0.25, 1, 1])]:
                self.stamp(pick(rng, labels), np.add(center, (aside, 0) if turn else (0, aside)), "text")
        towns = centers[self.symbols.any(axis=1)]
        for _ in range(rng.integers(0, 4)):
            size, capitals = int(log_uniform(rng, 13, 40 if self.plain else 64)), rng.random() < 0.4
            style = pick(rng, self.fonts.text), size, palette.common_ink()
            halo = palette.color(20 if style[2].mean() > 128 else 245, 0.4) if rng.random() < 0.25 else None
            for _ in range(max(1, int(60 * rng.uniform(0.6, 2) / size)) * self.repeats):
                at = rng.uniform(0, self.size, 2)
                if size < 32 and len(towns) and rng.random() < 0.6:
                    at = pick(rng, towns) + rng.normal((0, pick(rng, [-30, 30])), (25, 10))
                turn = rng.uniform(-80, 80) if rng.random() < 0.2 else 0
                self.stamp(lettering(word(rng, capitals), *style, turn, halo), at, "text")

    def scanned(self):
        """The picture at a scan's size, after some of: blur, uneven light, a fold, halftone, grain and JPEG."""
        rng = self.rng
        size = int(self.size * min(rng.uniform(0.4, 0.8) + 0.1 * self.plain, 0.68))
        image = cv2.resize(self.image, (size, size), interpolation=cv2.INTER_AREA)
        if rng.random() < (0.3 if self.plain else 0.6):
            image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.3, 0.9))
            light = np.exp(noise(rng, size, 1.5 * size) * rng.uniform(0, 0.13) - 0.05)
            if rng.random() < 0.3:
                light[:, (fold := rng.integers(size)) : fold + rng.integers(1, 4)] *= rng.uniform(0.65, 1.25)
            if rng.random() < 0.2:
                light *= 1 + rng.uniform(0.02, 0.1) * np.outer(*np.sin(np.arange(size) * rng.uniform(1.5, 3, (2, 1))))
            light *= 1 + noise(rng, size, rng.uniform(1, 3)) * rng.uniform(0, 0.035)
            image = cv2.multiply(image, cv2.merge([light] * 3), dtype=cv2.CV_8U)
        if rng.random() < 0.55:
            quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(45, 95))]
            image = cv2.imdecode(cv2.imencode(".jpg", image, quality)[1], cv2.IMREAD_COLOR)
        return image, replace(self.lattice, centers=(self.lattice.centers + 0.5) * size / self.size - 0.5)


def _lattice(rng, across):
    """The hexes that cover the picture, a little askew."""
    orientation, angle, size = pick(rng, ["flat", "pointy"]), rng.normal(0, 0.02), across * SPACING
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    axial = np.mgrid[-across - 1 : across + 2, -across - 1 : across + 2].reshape(2, -1).T
    centers = (axial @ unit_axes(orientation) @ turn + rng.uniform(-0.5, 0.5, 2)) * SPACING + size / 2
    keep = (np.abs(centers - size / 2) < size / 2 + 0.6 * SPACING).all(axis=1)
    return Lattice(orientation, axial[keep], centers[keep])
