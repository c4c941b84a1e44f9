"""Small random maps full of lines and of things that are no lines, cut into strips with their true labels.

python training/lines/scenes.py FOLDER FIRST_SEED COUNT
"""

import string
import sys
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path

import cv2
import numpy as np
from pens import SPACING, Palette, Pen, evenly, log_uniform, normals, strokes
from PIL import Image, ImageDraw, ImageFont

from mapkit.digitize.hexsides.strips import HEIGHT, WIDTH, strip_frames
from mapkit.digitize.lattice import Lattice, unit_axes
from mapkit.digitize.patches import cut_patches

SIZE = 6 * SPACING
STRIPS = 48  # kept of each map
STYLES = 4  # at most, in each layer
ROUTE_WIDTHS, BARRIER_WIDTHS = (0.018, 0.26), (0.035, 0.28)


def noise(rng, size, scale):
    """Smooth, with features about `scale` pixels across."""
    cells = int(size / scale) + 3
    return cv2.resize(rng.standard_normal((cells, cells), np.float32), (size, size), interpolation=cv2.INTER_CUBIC)


@cache
def texture(number):
    """Where the ink of a terrain's pattern lies: mottling, stipple, hatching, scribbles or symbols."""
    rng, size = np.random.default_rng(number), SIZE + SPACING
    mask, scale = np.zeros((size, size), np.uint8), log_uniform(rng, 3, 22)
    match number % 8:
        case 0:
            return np.uint8(noise(rng, size, scale) + noise(rng, size, scale / 2) / 2 > rng.uniform(-0.2, 1.2))
        case 1:
            field = noise(rng, size, 1.5 * scale)
            return np.uint8((np.abs(field) < rng.uniform(0.1, 0.3)) & (noise(rng, size, 2 * scale) > 0))
        case 2:
            y, x = np.mgrid[:size, :size]
            angle = rng.uniform(0, np.pi)
            waves = np.sin((x * np.cos(angle) + y * np.sin(angle)) * 6 / rng.uniform(4, 12) + 4 * noise(rng, size, 60))
            return np.uint8((waves > 0.3) & (noise(rng, size, 2 * scale) > rng.uniform(-1, 0.7)))
        case 3:
            spots = rng.uniform(0, size, (int(rng.uniform(0.1, 0.5) * (size / scale) ** 2), 1, 2))[:6000]
            strokes(mask, spots.repeat(2, axis=1), 1, scale * 0.8 / SPACING)
        case 4 | 5:
            count, heading = int(rng.uniform(300, 1500)), rng.uniform(0, np.pi)
            turns = heading + rng.normal(0, rng.uniform(0.1, 0.8), (count, 1)) + rng.normal(0, 0.4, (count, 6))
            moves = rng.uniform(3, 9) * np.stack([np.cos(turns), np.sin(turns)], axis=2)
            strokes(mask, rng.uniform(0, size, (count, 1, 2)) + moves.cumsum(axis=1), 1, rng.uniform(0.015, 0.035))
        case _:
            scale = rng.uniform(4, 14)
            shape = rng.normal(0, scale * 0.7, (rng.integers(2, 7), 2))
            spots = np.mgrid[0 : size : 3 * scale, 0 : size : 3 * scale].reshape(2, -1).T[:, None]
            spots = spots + rng.normal(0, scale * rng.choice([0, 1]), spots.shape)
            drawn = spots + shape + rng.normal(0, scale * rng.choice([0, 0.4]), (len(spots), *shape.shape))
            strokes(mask, drawn, 1, rng.uniform(0.015, 0.05))
    return mask


@cache
def word(number):
    """The mask of a name or a hex number."""
    rng = np.random.default_rng(number)
    letters = string.digits if number < 40 else rng.choice([string.ascii_lowercase, string.ascii_uppercase])
    text = "".join(rng.choice(list(letters), 4 if number < 40 else rng.integers(4, 10)))
    font = ImageFont.load_default(SPACING * (0.13 + number / 400 if number < 40 else log_uniform(rng, 0.15, 0.6)))
    image = Image.new("L", (int(font.getlength(text)) + 30, int(font.size * 1.3) + 16))
    ImageDraw.Draw(image).text(
        (15, 8), text, 255, font, stroke_width=int(number >= 40 and rng.integers(3) * font.size / 40)
    )
    slanted = image.transform(image.size, Image.AFFINE, (1, rng.choice([0, 0.25]), 0, 0, 1, 0))
    return np.uint8(np.asarray(slanted) > 100)


class Scene:
    def __init__(self, seed):
        rng = self.rng = np.random.default_rng(seed)
        self.palette = Palette(rng)
        angle = rng.choice([0, np.pi / 6]) + rng.normal(0, 0.02)
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        axial = np.mgrid[-6:7, -6:7].reshape(2, -1).T
        centers = axial @ unit_axes("flat") @ turn * SPACING + SIZE / 2
        keep = (np.abs(centers - SIZE / 2) < SIZE / 2 + 0.7 * SPACING).all(axis=1)
        self.lattice = Lattice("flat", axial[keep], centers[keep])
        self.middles, self.frames = strip_frames(self.lattice)
        self.image = self.flat(self.palette.paper)
        # Layers x styles x hexsides: how far from the hexside's middle the line runs, or NaN.
        self.offsets = np.full((2, STYLES, len(self.middles)), np.nan, np.float32)
        self.courses = []  # each route's line, with the hexsides that it crosses
        self.pens = self.choose_pens(BARRIER_WIDTHS), self.choose_pens(ROUTE_WIDTHS)
        self.ground()
        steps = [self.grid, self.barriers, self.routes]
        for step in steps if rng.random() < 0.5 else [steps[k] for k in (1, 2, 0)]:
            step()
        self.towns()
        self.lettering()

    def choose_pens(self, widths):
        pens, count = [], self.rng.integers(2, STYLES + 1)
        while len(pens) < count:
            related = pens and self.rng.random() < 0.45
            pen = pens[-1].sibling(self.palette, widths) if related else Pen.random(self.palette, widths)
            if not any(pen.resembles(other) for other in pens):
                pens.append(pen)
        return pens

    def flat(self, color):
        return cv2.rectangle(np.empty((SIZE, SIZE, 3), np.uint8), (0, 0), (SIZE, SIZE), color.tolist(), -1)

    def any_ink(self):
        """Often the ink of some line, which makes whatever is drawn with it a decoy."""
        pens = self.pens[0] + self.pens[1]
        return pens[self.rng.integers(len(pens))].color if self.rng.random() < 0.4 else self.palette.color()

    def pattern(self):
        top, left = self.rng.integers(SPACING, size=2)
        return texture(int(self.rng.integers(240)))[top : top + SIZE, left : left + SIZE]

    def region(self, share):
        rng, mask = self.rng, np.zeros((SIZE, SIZE), np.uint8)
        if rng.random() < 0.5:
            field = noise(rng, SIZE // 4, rng.uniform(10, 40)) + noise(rng, SIZE // 4, 4) * rng.uniform(0, 0.3)
            return np.uint8(cv2.resize(field, (SIZE, SIZE)) > np.quantile(field[::4, ::4], 1 - share))
        for outline in self.lattice.corners[rng.random(len(self.lattice)) < share]:
            cv2.fillConvexPoly(mask, outline.astype(np.int32), 1)
        if rng.random() < 0.5:
            ragged = cv2.blur(mask * 100, (25, 25)) + noise(rng, SIZE, 14) * rng.uniform(0, 12)
            return np.uint8(ragged > rng.uniform(35, 75))
        return mask

    def ground(self):
        rng, palette = self.rng, self.palette
        for _ in range(rng.choice([0, 0, 1, 2])):
            cv2.copyTo(self.flat(palette.near(palette.paper, rng.uniform(6, 35))), self.pattern(), self.image)
        for _ in range(rng.integers(1, 4)):
            color = palette.near(palette.paper, 40) if rng.random() < 0.65 else palette.color()
            mask, fill = self.region(rng.uniform(0.08, 0.4)), self.flat(color)
            for _ in range(rng.choice([0, 1, 1, 2, 3])):
                cv2.copyTo(
                    self.flat(palette.near(color, 40) if rng.random() < 0.6 else self.any_ink()), self.pattern(), fill
                )
            cv2.copyTo(fill, mask & self.pattern() if rng.random() < 0.2 else mask, self.image)
            if rng.random() < 0.08:
                self.outline(mask, palette.near(color, 60), rng.integers(1, 3))
        if rng.random() < 0.4:  # lakes, in the ink of a river
            river, mask = self.pens[0][0], self.region(rng.uniform(0.05, 0.2))
            cv2.copyTo(
                self.flat(river.color if rng.random() < 0.7 else palette.near(river.color, 30)), mask, self.image
            )
            if rng.random() < 0.4:
                self.outline(mask, river.second if river.casing else self.any_ink(), rng.integers(1, 4))
        if rng.random() < 0.4:
            self.image = cv2.GaussianBlur(self.image, (5, 5), rng.uniform(0.5, 2))

    def outline(self, mask, color, width):
        contours, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        cv2.drawContours(self.image, contours, -1, color.tolist(), int(width))

    def grid(self):
        rng, (owner, direction, _) = self.rng, self.lattice.sides.T
        ends = np.stack([self.lattice.corners[owner, (direction + k) % 6] for k in (0, 1)], axis=1)
        if rng.random() < 0.1:  # marks at the corners only
            ends = np.concatenate(
                [np.stack([e[:, 0], 0.8 * e[:, 0] + 0.2 * e[:, 1]], 1) for e in (ends, ends[:, ::-1])]
            )
        width = min(log_uniform(rng, 0.01, 0.04), 0.55 * min(pen.width for pen in self.pens[0]))
        canvas, opacity = self.image.copy(), min(rng.uniform(0.15, 1.4), 1)
        strokes(canvas, ends, self.palette.color(rng.choice([20, 20, 90, 140, 255]), 0.4), width)
        if rng.random() < 0.3:
            strokes(canvas, self.lattice.centers[:, None].repeat(2, axis=1), self.any_ink(), rng.uniform(0.03, 0.08))
        cv2.addWeighted(canvas, opacity, self.image, 1 - opacity, 0, self.image)

    def wobbled(self, line, amount):
        waves = cv2.resize(
            self.rng.normal(0, amount * SPACING, (len(line) // self.rng.integers(6, 16) + 2, 2)), (2, len(line))
        )
        return evenly(line + waves, 0.04) if amount else line

    def barriers(self):
        rng, lattice, lanes = self.rng, self.lattice, {}
        for style, pen in enumerate(self.pens[0]):
            lines, loose = [], rng.random() < 0.55
            rounding, wobble = (
                loose * rng.uniform(0.02, 0.2),
                loose * rng.choice([0, rng.uniform(0, 0.06), rng.uniform(0.04, 0.1)]),
            )
            aside = rng.choice([0, 0, 0, pen.width / 2])
            for _ in range(rng.integers(1, 4)):
                index = int(np.linalg.norm(lattice.centers - rng.uniform(0.15, 0.85, 2) * SIZE, axis=1).argmin())
                direction, sides, corners = int(rng.integers(6)), [], []
                for _ in range(rng.integers(1, 12)):
                    side = lattice.hex_sides[index, direction]
                    if side in sides or not np.isnan(self.offsets[0, style, side]):
                        break
                    sides.append(side)
                    corners = [
                        *(corners or [lattice.corners[index, direction]]),
                        lattice.corners[index, (direction + 1) % 6],
                    ]
                    if rng.random() < 0.5 and (beyond := lattice.neighbours[index, (direction + 1) % 6]) >= 0:
                        index, direction = beyond, (direction - 1) % 6
                    else:
                        direction = (direction + 1) % 6
                if not sides:
                    continue
                # Where another barrier has a hexside already, this one runs beside it.
                shifts = [min(lanes[side] + pen.width / 2, 0.2) if side in lanes else aside for side in sides]
                lanes |= dict.fromkeys(sides, pen.width / 2 + aside)
                line = evenly(np.array(corners), rounding)
                shift = cv2.blur(np.array(shifts)[np.arange(len(line)) * len(sides) // len(line), None], (1, 9))
                line = self.wobbled(evenly(line + cv2.blur(normals(line), (1, 7)) * shift * SPACING), wobble)
                for side in sides:
                    local = self.local(line, side)
                    self.offsets[0, style, side] = local[
                        np.argsort(np.hypot(local[:, 0] / 2, local[:, 1]))[:12], 0
                    ].mean()
                lines.append(line)
            pen.draw(self.image, lines, rng)

    def local(self, points, side):
        """Pixels as (across, along) a hexside."""
        return (points - self.middles[side]) @ self.frames[side].T / SPACING**2

    def route_course(self):
        """Freehand, or from centre to centre; at times beside an earlier route, or as a branch of it."""
        rng, centers = self.rng, self.lattice.centers
        heading, here = rng.uniform(0, 2 * np.pi), rng.uniform(0.2, 0.8, 2) * SIZE
        earlier = self.courses[rng.integers(len(self.courses))][0] if self.courses else None
        if earlier is not None and len(earlier) > 60 and rng.random() < 0.15:
            return self.wobbled(evenly(earlier + normals(earlier) * SPACING * rng.uniform(0.1, 0.25), 0.1), 0.03)
        if earlier is not None and rng.random() < 0.35:
            here = earlier[rng.integers(len(earlier))]
        elif rng.random() < 0.7:
            here = here - 2.5 * SPACING * np.array([np.cos(heading), np.sin(heading)])
        turns = heading + np.cumsum(rng.normal(0, rng.uniform(0.1, 0.6), rng.integers(4, 9)))
        points = np.vstack([here, here + SPACING * np.cumsum(np.column_stack([np.cos(turns), np.sin(turns)]), axis=0)])
        if rng.random() < 0.55:
            snapped = centers[np.linalg.norm(points[:, None] - centers, axis=2).argmin(axis=1)]
            points = np.where(np.abs(snapped - points).max(axis=1, keepdims=True) < SPACING * 0.6, snapped, points)
            points = points + rng.normal(0, rng.uniform(0.002, 0.14) * SPACING, points.shape)
        return self.wobbled(evenly(points, rng.uniform(0.02, 0.35)), rng.choice([0, 0, rng.uniform(0, 0.06)]))

    def crossings(self, line):
        """The hexsides that a line crosses. As for a person, a hex whose corner is only clipped does not count."""
        lattice = self.lattice
        within = ((lattice.centers**2).sum(axis=1) - 2 * line @ lattice.centers.T).argmin(axis=1)
        visits = [index for index, run in groupby(within) if len(list(run)) > 4]
        return [int(side) for a, b in pairwise(visits) for side in lattice.hex_sides[a][lattice.neighbours[a] == b]]

    def routes(self):
        rng = self.rng
        for style, pen in enumerate(self.pens[1]):
            lines = []
            for _ in range(rng.integers(1, 4) + (len(self.pens[1]) == 2)):
                line = self.route_course()
                if rng.random() < 0.08:  # a ford or a ferry
                    side = rng.integers(len(self.middles))
                    line = evenly(self.middles[side] + [[-1], [1]] * self.frames[side, 0] * rng.uniform(0.15, 0.35))
                sides = self.crossings(line)
                for side in sides:
                    local = self.local(line, side)
                    beyond = np.hypot(local[:, 0], np.maximum(np.abs(local[:, 1]) - 0.29, 0))
                    self.offsets[1, style, side] = local[beyond.argmin(), 1]
                if rng.random() < 0.07:  # part of it is highlighted
                    band = replace(pen, pattern="solid", color=self.palette.ink(pen.color), width=pen.width + 0.08)
                    replace(band, casing=0, opacity=0.6).draw(self.image, [line[: len(line) // 2 + 2]], rng)
                self.courses.append((line, sides))
                lines.append(line)
            pen.draw(self.image, lines, rng)

    def towns(self):
        """Houses, discs, bridges and trees, which hide the routes under them."""
        rng, colors = self.rng, [self.any_ink(), self.any_ink()]
        for _ in range(rng.integers(0, 6)):
            line = self.courses[rng.integers(len(self.courses))][0]
            spot = line[rng.integers(len(line))] if rng.random() < 0.7 else rng.uniform(0, SIZE, 2)
            if rng.random() < 0.6:
                spot = self.lattice.centers[np.linalg.norm(self.lattice.centers - spot, axis=1).argmin()]
            if rng.random() < 0.3:
                for color, width in zip(colors, rng.uniform(0.12, 0.45) * np.array([1, 0.7]), strict=True):
                    strokes(self.image, [[spot, spot]], color, width)
                continue
            size, spread = rng.uniform(6, 15), rng.uniform(8, 28)
            for house in spot + rng.normal(0, spread, (int(1.5 * (spread / size) ** 2) + 3, 2)):
                box = cv2.boxPoints((house.tolist(), (size * rng.uniform(0.6, 1.8), size * 0.8), rng.uniform(0, 180)))
                cv2.fillConvexPoly(self.image, box.astype(np.int32), colors[rng.integers(2)].tolist())
        if rng.random() < 0.4:
            barred = ~np.isnan(self.offsets[0]).all(axis=0)
            for style, side in zip(*np.nonzero(~np.isnan(self.offsets[1]) & barred), strict=True):
                for way in (-1, 1):
                    rail = np.array([(-0.16, 0.07), (-0.1, 0.02), (0.1, 0.02), (0.16, 0.07)])
                    rail[:, 1] += self.pens[1][style].width / 2
                    rail = rail * (1, way) + (0, self.offsets[1, style, side])
                    strokes(self.image, [self.middles[side] + rail @ self.frames[side]], colors[0], 0.035)

    def stamp(self, mask, spot, color):
        left, top = (spot - np.array(mask.shape[::-1]) / 2).astype(int)
        mask = mask[max(-top, 0) : max(SIZE - top, 0), max(-left, 0) : max(SIZE - left, 0)]
        if mask.size:
            self.image[max(top, 0) :, max(left, 0) :][: len(mask), : mask.shape[1]][mask > 0] = color

    def lettering(self):
        rng, color = self.rng, self.any_ink()
        if rng.random() < 0.6:
            first, turns = rng.integers(36), rng.integers(4)
            aside = self.frames[rng.integers(len(self.frames)), 0] * rng.uniform(0.28, 0.4)
            for center in self.lattice.centers:
                self.stamp(np.rot90(word(int(first + rng.integers(4))), turns), center + aside, color)
        color, halo = self.any_ink(), self.palette.color() if rng.random() < 0.3 else None
        for _ in range(rng.integers(0, 6)):
            mask, spot = word(int(rng.integers(40, 400))), rng.uniform(0, SIZE, 2)
            if halo is not None:
                self.stamp(cv2.dilate(mask, np.ones((7, 7))), spot, halo)
            self.stamp(mask, spot, color)

    def scanned(self):
        """The image at a scan's size, light and quality, with the grid as it would be found."""
        rng = self.rng
        size = int(SIZE * rng.uniform(0.42, 0.75))
        image = cv2.resize(self.image, (size, size), interpolation=cv2.INTER_AREA)
        if rng.random() < 0.6:
            image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.3, 0.9))
            light = np.exp(noise(rng, size, size) * rng.uniform(0, 0.2) - 0.05)
            if rng.random() < 0.2:  # a fold
                light[:, (fold := rng.integers(size)) : fold + rng.integers(1, 4)] *= rng.uniform(0.7, 1.2)
            grain = noise(rng, size, rng.uniform(1, 3)) * rng.uniform(0, 7)
            image = (image * light[..., None] + grain[..., None]).clip(0, 255).astype(np.uint8)
        if rng.random() < 0.6:
            image = cv2.imdecode(
                cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(50, 95))])[1], 1
            )
        return image, replace(self.lattice, centers=(self.lattice.centers + 0.5) * size / SIZE - 0.5)

    def sample(self):
        """Some strips, their `offsets`, and where in them any route runs and one that crosses their hexside."""
        rng, inside = self.rng, np.flatnonzero((np.abs(self.middles - SIZE / 2) < SIZE / 2 - 0.3 * SPACING).all(axis=1))
        shares = 1 + np.array([1, 2]) @ (~np.isnan(self.offsets[..., inside])).any(axis=1)
        sides = rng.choice(inside, STRIPS, replace=False, p=shares / shares.sum())
        image, lattice = self.scanned()
        # The print is seldom just where the grid was found.
        error = rng.normal(0, rng.uniform(0, 0.03), 2) * lattice.spacing
        middles, frames = strip_frames(lattice)
        strips = cut_patches(image, middles[sides] + error, frames[sides] / WIDTH, (WIDTH, HEIGHT))
        error *= SPACING / lattice.spacing
        offsets = self.offsets[..., sides] - (self.frames[sides] @ error).T[:, None] / SPACING**2
        courses = np.zeros((STRIPS, 2, HEIGHT // 2, WIDTH // 2), np.uint8)
        for line, crossed in self.courses:
            mask = np.zeros((SIZE // 2, SIZE // 2), np.uint8)
            strokes(mask, [line / 2 - 0.25], 255, 0.01)
            mask = cv2.convertScaleAbs(cv2.GaussianBlur(mask, (5, 5), 1.1), alpha=2.7)
            cut = cut_patches(
                mask, (self.middles[sides] + error) / 2 - 0.25, self.frames[sides] / WIDTH, courses.shape[:1:-1]
            )
            courses = np.maximum(courses, np.stack([cut, cut * np.isin(sides, crossed)[:, None, None]], axis=1))
        looks = np.zeros((2, STYLES, 6), np.float32)
        for layer, pens in enumerate(self.pens):
            for style, pen in enumerate(pens):
                looks[layer, style] = *pen.color, np.log(pen.width / 0.07), pen.casing > 0, pen.pattern != "solid"
        return strips, offsets.transpose(2, 0, 1).astype(np.float32), courses, looks


def main(folder, first, count):
    cv2.setNumThreads(1)
    samples = [Scene(seed).sample() for seed in range(first, first + count)]
    np.savez(Path(folder, f"{first:06}.npz"), *map(np.stack, zip(*samples, strict=True)))


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
