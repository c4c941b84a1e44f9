"""Hex maps in random styles, with what every hex shows.

A map is painted from the bottom up: tints, areas of terrain, the grid, lines, symbols and lettering. It is then spoiled
as printing, folding and photographing would. Nothing in it is taken from a published map.
"""

import string
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from artwork import (
    PATTERNS,
    PITCH,
    SYMBOLS,
    as_mask,
    between,
    color,
    glyph,
    line_style,
    noise,
    ruling,
    shade,
    texture,
)
from PIL import Image, ImageDraw, ImageFont

from mapkit.digitize.lattice import Lattice, unit_axes

INKS = ("pattern", "symbol", "line", "hexside", "text")
COARSE = 3  # shares are counted on every third pixel


@dataclass
class RandomMap:
    pixels: np.ndarray
    lattice: Lattice
    shows: dict  # for area, pattern, symbol and line: hexes x the map's kinds of it, from 0 (none) to 1
    inks: np.ndarray  # height x width: a bit for each of INKS


def random_map(seed, columns=6, rows=6, *, fonts=(), kingdoms=None, spoiled=True):
    """`fonts` are paths. With `kingdoms`, tints run across the terrain, and only its patterns tell it apart."""
    rng = np.random.default_rng(seed)
    painter = Painter(rng, columns, rows, fonts)
    painter.paint_areas(rng.random() < 0.3 if kingdoms is None else kingdoms)
    painter.paint_lines()
    painter.paint_symbols()
    painter.paint_lettering()
    pixels = spoil(rng, np.asarray(painter.image)) if spoiled else np.asarray(painter.image)
    inks = sum((np.asarray(painter.inks[name]) > 60).astype(np.uint8) << bit for bit, name in enumerate(INKS))
    shows = {name: np.reshape(found, (len(found), columns * rows)).T for name, found in painter.shows.items()}
    return RandomMap(pixels, painter.lattice, shows, inks)


@cache
def _layout(orientation, columns, rows):
    """The lattice, the image's size, and for each pixel its nearest hex and whether it lies in that hex."""
    q, r = np.indices((columns, rows)).reshape(2, -1)
    axial = np.column_stack([q, r - q // 2] if orientation == "flat" else [q - r // 2, r])
    lattice = Lattice(orientation, axial, (axial @ unit_axes(orientation) + 0.7) * PITCH)
    size = tuple((lattice.centers.max(axis=0) + 0.7 * PITCH).astype(int).tolist())
    owner = np.full(size[::-1], -1, np.int32)
    for index, corners in enumerate(lattice.corners):
        cv2.fillConvexPoly(owner, np.rint(corners).astype(np.int32), index)
    inside = owner >= 0
    y, x = np.nonzero(~inside)
    owner[y, x] = np.hypot(x[:, None] - lattice.centers[:, 0], y[:, None] - lattice.centers[:, 1]).argmin(axis=1)
    return lattice, size, owner, inside


@cache
def _font(path, size):
    return ImageFont.truetype(path, size) if path else ImageFont.load_default(size)


class Painter:
    def __init__(self, rng, columns, rows, fonts):
        self.rng, self.fonts = rng, fonts or [None]
        self.lattice, self.size, self.owner, self.inside = _layout(rng.choice(["flat", "pointy"]), columns, rows)
        self.count, self.ink = columns * rows, color(rng, "dark")
        self.paper = color(rng, "pale" if rng.random() < 0.75 else "any")
        self.image = Image.new("RGB", self.size, self.paper)
        self.inks = {name: Image.new("L", self.size) for name in INKS}
        self.shows = {"area": [], "pattern": [], "symbol": [], "line": []}

    def shares(self, mask):
        """For each hex, the share of it that the boolean `mask` covers."""
        owner, inside, mask = (plane[::COARSE, ::COARSE] for plane in (self.owner, self.inside, mask))
        return np.bincount(owner[inside & mask], minlength=self.count) / np.bincount(owner[inside])

    def region(self, hexes, shape):
        """A mask of the chosen `hexes`: exactly (`hex`), roughly (`blob`), or with no heed to the grid (`free`)."""
        rng = self.rng
        if shape == "hex":
            return hexes[self.owner]
        rough = rng.uniform(0, 0.09) * noise(rng, self.size, between(rng, 3, 14))
        if shape == "free":
            return 0.25 * noise(rng, self.size, between(rng, 25, 90)) + rough > rng.uniform(0.15, 0.35)
        smooth = cv2.blur(hexes[self.owner].astype(np.float32), (PITCH * 2 // 3,) * 2)
        return smooth + rough + 0.08 * noise(rng, self.size, 25) > rng.uniform(0.45, 0.75)

    def some_ink(self):
        return self.ink if self.rng.random() < 0.55 else color(self.rng)

    def stamp(self, sprites, points, ink=None):
        for (x, y), which in zip(points.tolist(), self.rng.integers(len(sprites), size=len(points)), strict=True):
            sprite = sprites[which]
            at = (round(x - sprite.width / 2), round(y - sprite.height / 2))
            self.image.paste(sprite, at, sprite)
            if ink:
                self.inks[ink].paste(255, at, sprite)

    def paint_areas(self, kingdoms):
        rng = self.rng
        grounds = [np.ones(self.size[::-1], bool)]
        for _ in range(rng.integers(2, 5) if kingdoms else rng.choice([0, 0, 1, 2])):
            mask = self.region(rng.random(self.count) < 0.3, rng.choice(["hex", "hex", "blob", "free"]))
            near = not kingdoms and rng.random() < 0.4
            tint = shade(rng, self.paper, between(rng, 16, 50)) if near else color(rng, rng.choice(["any", "pale"]))
            self.image.paste(tint, mask=Image.fromarray(mask))
            self.outline(mask, 0.25)
            grounds = [*(ground & ~mask for ground in grounds), mask]
        self.paint_clutter()
        kinds = rng.integers(3 if kingdoms else 1, 5)
        terrain, covers = rng.integers(-rng.integers(1, 7), kinds, self.count), []
        shapes = rng.choice(["hex", "blob", "blob", "free"], 2)
        for kind in range(kinds):
            mask = self.region(terrain == kind, rng.choice(shapes))
            for earlier, _ in covers:
                mask &= ~earlier
            opaque = not kingdoms and rng.random() < 0.65
            covers.append((mask, self.paint_cover(mask, opaque)))
            if opaque:
                grounds = [ground & ~mask for ground in grounds]
        self.shows["area"] = [np.sqrt(self.shares(mask)) for mask in grounds + [mask for mask, _ in covers]]
        self.shows["pattern"] = [1 - np.exp(-self.shares(mask) / 0.1) for mask, patterned in covers if patterned]

    def outline(self, mask, chance):
        if self.rng.random() < chance:
            edge = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_GRADIENT, np.ones((self.rng.integers(2, 5),) * 2))
            self.image.paste(self.some_ink(), mask=Image.fromarray(edge > 0))

    def paint_clutter(self):
        """Watercolour, grain and faint contours, which mean nothing."""
        rng = self.rng
        for _ in range(rng.choice([0, 0, 1, 2, 3])):
            blots = noise(rng, self.size, between(rng, 2, 70))
            self.image.paste(shade(rng, self.paper, 70), mask=as_mask((blots + 1) * between(rng, 0.02, 0.12)))
        if rng.random() < 0.15:
            strength = np.clip(noise(rng, self.size, 40) + 0.5, 0, 1) * rng.uniform(0.1, 0.4) / 255
            self.image.paste(self.some_ink(), mask=as_mask(np.asarray(ruling(rng, self.size, "contour")) * strength))

    def paint_cover(self, mask, opaque):
        """Paint one terrain, and say whether it has a pattern."""
        rng, ink = self.rng, self.some_ink() if opaque or self.rng.random() < 0.4 else self.ink
        base = color(rng) if rng.random() < 0.7 else shade(rng, self.paper, between(rng, 15, 70))
        textured = rng.random() < (0.6 if opaque else 0.12)
        stamped = rng.random() < 0.4 if opaque else not textured
        if opaque:
            soft = cv2.blur(mask.view(np.uint8) * 255, (int(rng.choice([1, 2, 3, 11])),) * 2)
            self.image.paste(texture(rng, self.size, base, ink) if textured else base, mask=Image.fromarray(soft))
            self.outline(mask, 0.2)
            if rng.random() < 0.12:  # a hill, lit from one side
                height = cv2.blur(mask.astype(np.float32), (15, 15))
                self.image.paste(self.ink, mask=as_mask(np.roll(height, (5, 5), (0, 1)) - height))
        elif textured:
            lines = np.asarray(ruling(rng, self.size, rng.choice(["hatch", "contour"])))
            self.image.paste(ink, mask=Image.fromarray(lines * mask))
        if stamped:
            kind = rng.choice(PATTERNS)
            size = between(rng, *{"dot": (3, 9), "peak": (16, 48), "crown": (7, 22)}.get(kind, (9, 28)))
            step = max(min(size * rng.uniform(0.55, 1.6), 30.0), 7.0)
            points = np.mgrid[0 : self.size[0] : step, 0 : self.size[1] : step].transpose(1, 2, 0)
            points[:, ::2, 0] += step / 2 * rng.integers(2)
            points = points.reshape(-1, 2)
            points = np.clip(points + rng.normal(0, step * rng.choice([0, 0.2, 0.35]), points.shape), 0, None)
            x, y = np.minimum(points, np.array(self.size) - 1).astype(int).T
            fill = color(rng) if rng.random() < 0.5 else shade(rng, base, 40)
            self.stamp(glyph(rng, kind, size, ink, fill), points[mask[y, x]])
        if textured or stamped:
            self.inks["pattern"].paste(255, mask=Image.fromarray(mask))
        return textured or stamped

    def curve(self, points, smoothing, wiggle):
        """Points about 2 pixels apart along a rounded, wavering path through `points`."""
        along = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())
        dense = np.column_stack([np.interp(np.arange(0, along[-1], 2), along, axis) for axis in points.T])
        dense += wiggle * noise(self.rng, (len(dense), 8), 1, 6)[[0, 7]].T
        return cv2.blur(dense, (1, smoothing), borderType=cv2.BORDER_REPLICATE)

    def paint_lines(self):
        rng, lattice, pixels = self.rng, self.lattice, np.array(self.image)
        ruled = pixels.copy()
        paint = [self.ink, (255, 255, 255), color(rng)][rng.choice(3, p=[0.55, 0.15, 0.3])]
        outlines = list(np.rint(16 * lattice.corners).astype(np.int32))
        cv2.polylines(ruled, outlines, True, paint, int(rng.choice([1, 1, 1, 2, 3])), cv2.LINE_AA, 4)
        for center in lattice.centers[: self.count * (rng.random() < 0.2)]:
            cv2.circle(ruled, np.rint(center).astype(int).tolist(), 1, paint, -1, cv2.LINE_AA)
        pixels = cv2.addWeighted(ruled, strength := rng.uniform(0.15, 1), pixels, 1 - strength, 0)
        for ink in ["hexside"] * rng.integers(0, 3) + ["line"] * rng.integers(1, 4):
            draw, wiggle, stray = line_style(rng, self.ink), rng.choice([0, 0, 1.5, 3]), rng.uniform(0, 0.2) * PITCH
            trace = np.zeros(self.size[::-1], np.uint8)
            for _ in range(rng.integers(1, 3) * max(1, self.count // 60)):
                if ink == "hexside":
                    points = self.curve(self.along_hexsides(), rng.choice([1, 7]), wiggle)
                else:
                    centers = self.across_hexes()
                    points = self.curve(centers + rng.normal(0, stray, centers.shape), rng.choice([3, 9, 21]), wiggle)
                draw(pixels, points)
                cv2.polylines(trace, [np.rint(points).astype(np.int32)], False, 255, 5)
            self.inks[ink].paste(255, mask=Image.fromarray(trace))
            if ink == "line":
                self.shows["line"].append(np.minimum(self.shares(trace > 0) / 0.06, 1))
        self.image = Image.fromarray(pixels)

    def across_hexes(self):
        rng, lattice = self.rng, self.lattice
        heading = rng.integers(6)
        path = [rng.choice(np.flatnonzero(lattice.neighbours[:, heading] >= 0))]
        while len(path) < 10 and (onward := lattice.neighbours[path[-1], heading]) >= 0:
            path.append(onward)
            heading = (heading + rng.choice([-1, 0, 0, 1])) % 6
        return lattice.centers[path]

    def along_hexsides(self):
        rng = self.rng
        corners = self.lattice.corners[rng.integers(self.count)]
        path = list(np.roll(corners, rng.integers(6), axis=0)[:2] @ (1, 1j))
        for turn in rng.choice([-1, 1], 14):
            path.append(path[-1] + (path[-1] - path[-2]) * np.exp(1j * turn * np.pi / 3))
        return np.column_stack([np.real(path), np.imag(path)])

    def paint_symbols(self):
        rng, taken = self.rng, np.zeros(self.count, bool)
        for _ in range(rng.integers(2, 5)):
            kind = rng.choice(SYMBOLS)
            size = between(rng, *{"dot": (6, 18), "houses": (20, 66), "skyline": (22, 52)}.get(kind, (12, 46)))
            has = (rng.random(self.count) < rng.uniform(0.1, 0.22)) & (~taken | (rng.random(self.count) < 0.2))
            taken |= has
            stray = rng.choice([0.1, 0.6, 0.8]) * max(PITCH - size, 20) / 2
            points = self.lattice.centers[has] + rng.uniform(-stray, stray, (has.sum(), 2))
            ink = self.ink if rng.random() < 0.5 else color(rng, rng.choice(["dark", "any"]))
            self.stamp(glyph(rng, kind, size, ink, color(rng)), points, "symbol")
            self.shows["symbol"].append(has)

    def paint_lettering(self):
        rng = self.rng
        if rng.random() < 0.65:
            font, ink = _font(rng.choice(self.fonts), int(rng.integers(8, 16))), self.some_ink()
            turn, offset = rng.choice([0, 0, 0, 90]), rng.choice([-1, -1, 1]) * rng.uniform(0.27, 0.36) * PITCH
            labels = [self.text(f"{number:04}", font, ink, turn) for number in rng.integers(6000, size=6)]
            shown = rng.random(self.count) < rng.choice([0.25, 1, 1])
            self.stamp(labels, self.lattice.centers[shown] + ((offset, 0) if turn else (0, offset)), "text")
        for _ in range(rng.integers(0, 5)):
            size, ink = int(between(rng, 9, 40)), self.some_ink()
            font, capitals = _font(rng.choice(self.fonts), size), rng.random() < 0.4
            halo = color(rng, rng.choice(["pale", "pale", "dark"])) if rng.random() < 0.25 else None
            for _ in range(max(1, int(self.count * rng.uniform(0.5, 2) / size))):
                word = "".join(rng.choice(list(string.ascii_lowercase + "aeiou" * 3), rng.integers(3, 10)))
                turn = rng.uniform(-70, 70) if rng.random() < 0.2 else 0
                sprite = self.text(word.upper() if capitals else word.title(), font, ink, turn, halo)
                self.stamp([sprite], rng.uniform(0, self.size, (1, 2)), "text")

    def text(self, text, font, ink, turn, halo=None):
        sprite = Image.new("RGBA", (int(font.getlength(text)) + 6, int(1.4 * font.size) + 4), (*ink, 0))
        ImageDraw.Draw(sprite).text((3, 2), text, ink, font, stroke_width=2 if halo else 0, stroke_fill=halo)
        return sprite.rotate(turn, Image.Resampling.BILINEAR, expand=True)


def spoil(rng, pixels):
    """The image after some of: a halftone screen, a fold, uneven light, grain, blur or a low resolution, and JPEG."""
    size = pixels.shape[1::-1]
    gain = 1 + noise(rng, size, 300) * rng.choice([0, 0.01, 0.04])
    if rng.random() < 0.2:
        gain *= 1 + rng.uniform(0.02, 0.12) * np.outer(
            *(np.sin(np.arange(n) * rng.uniform(1.5, 3)) for n in size[::-1])
        )
    if rng.random() < 0.25:
        across = np.arange(size[0]) - rng.uniform(0, size[0])
        gain *= 1 + rng.uniform(-0.4, 0.25) * np.exp(-np.abs(across) / between(rng, 1, 6)) + 0.03 * np.sign(across)
    if rng.random() < 0.5:
        gain *= 1 + rng.uniform(0, 0.04) * rng.standard_normal(gain.shape, dtype=np.float32)
    pixels = cv2.multiply(pixels, cv2.merge([gain.astype(np.float32)] * 3), dtype=cv2.CV_8U)
    small = cv2.resize(pixels, None, fx=(zoom := min(rng.uniform(0.5, 1.4), 1)), fy=zoom, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.5:
        small = cv2.imdecode(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 95))])[1], 1)
    return cv2.resize(small, size, interpolation=cv2.INTER_CUBIC)
