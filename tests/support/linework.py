"""Lines in the styles that maps use, drawn over a bare hex grid, with the hexsides that each one has."""

import random
from collections import defaultdict

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont

from mapkit.digitize.hexsides import HexsideReader
from mapkit.digitize.lattice import Lattice
from mapkit.geometry.hexes import axial_to_point

SPACING, MARGIN, ZOOM = 60, 60, 2
PAPER, FOREST, BLACK, WHITE = (235, 228, 200), (120, 165, 105), (25, 25, 25), (255, 255, 255)
BLUE, RED = (40, 110, 200), (180, 50, 40)


class Sheet:
    """Hexes are named (column, row). Points are pixels; widths are in hexes."""

    def __init__(self, columns=12, rows=9, orientation="flat", paper=PAPER, forest=FOREST, seed=1):
        self.chance, self.columns, self.rows = random.Random(seed), columns, rows
        self.names = [(column, row) for column in range(columns) for row in range(rows)]
        axial = [(c, r - c // 2) if orientation == "flat" else (c - r // 2, r) for c, r in self.names]
        centers = np.array([axial_to_point(cell, orientation) for cell in axial]) * SPACING + MARGIN
        self.lattice = Lattice(orientation, np.array(axial), centers)
        self.image = Image.new("RGB", tuple((ZOOM * (centers.max(axis=0) + MARGIN)).astype(int).tolist()), paper)
        self.pen = ImageDraw.Draw(self.image)
        self.truth = {"barriers": defaultdict(set), "routes": defaultdict(set)}
        for outline in self.lattice.corners:
            self.pen.polygon(_zoomed(outline), forest if self.chance.random() < 0.2 else paper)
        for side in range(len(self.lattice.sides)):
            self.stroke(self.ends(side), (110, 110, 110), 0.02)

    def hex(self, name):
        return self.names.index(name)

    def at(self, name, dx=0.0, dy=0.0):
        return self.lattice.centers[self.hex(name)] + SPACING * np.array([dx, dy])

    def side(self, a, b):
        return int(self.lattice.hex_sides[self.hex(a)][self.lattice.neighbours[self.hex(a)] == self.hex(b)][0])

    def ends(self, side):
        owner, direction, _ = self.lattice.sides[side]
        return self.lattice.corners[owner, [direction, (direction + 1) % 6]]

    def stroke(self, points, color, width):
        self.pen.line(_zoomed(points), color, max(1, round(width * SPACING * ZOOM)), joint="curve")

    def draw(self, points, style, color, width):
        line = shapely.LineString(points)
        if style in ("solid", "ticked", "double"):
            self.stroke(points, color, width)
        if style == "double":
            self.stroke(points, WHITE, width / 2)
        for along in np.arange(0, line.length, SPACING * (0.24 if style == "dashed" else 0.15)):
            here, ahead = (np.array(line.interpolate(along + SPACING * step).coords[0]) for step in (0, 0.14))
            across = (ahead - here)[::-1] * (0.45, -0.45)
            if style == "dashed":
                self.stroke([here, ahead], color, width)
            elif style == "dotted":
                self.pen.circle(_zoomed([here])[0], width * SPACING * ZOOM / 2, color)
            elif style == "ticked":
                self.stroke([here - across, here + across], color, width * 0.8)
            elif style == "crosses":
                for arm in ((1, 1), (1, -1)):
                    self.stroke([here - 3 * np.array(arm), here + 3 * np.array(arm)], color, width)

    def route(self, name, points, style="solid", color=RED, width=0.06):
        self.draw(points, style, color, width)
        sides = shapely.linestrings([self.ends(side) for side in range(len(self.lattice.sides))])
        for side in np.flatnonzero(shapely.crosses(shapely.LineString(points), sides)):
            self.truth["routes"][int(side)].add(name)

    def wander(self, row):
        """Points near the centres of neighbouring hexes, from the left edge to the right, within a row of `row`."""
        trail = [self.hex((0, row))]
        while self.names[trail[-1]][0] < self.columns - 1:
            here = self.lattice.centers[trail[-1]]
            onward = [n for n in self.lattice.neighbours[trail[-1]] if n >= 0 and self.lattice.centers[n, 0] > here[0]]
            trail.append(self.chance.choice([n for n in onward if self.names[n][1] in (row, row + 1)]))
        return [self.lattice.centers[n] + [self.chance.uniform(-5, 5) for _ in "xy"] for n in trail]

    def barrier(self, name, sides, style="solid", color=BLUE, width=0.1):
        for side in sides:
            self.draw(self.ends(side), style, color, width)
            if name:
                self.truth["barriers"][side].add(name)

    def after_column(self, column):
        """The hexsides between this column and the next."""
        pairs = enumerate(self.lattice.sides[:, [0, 2]])
        return [
            side for side, pair in pairs if min(pair) >= 0 and {self.names[n][0] for n in pair} == {column, column + 1}
        ]

    def label(self, name, text):
        font = ImageFont.load_default(0.3 * SPACING * ZOOM)
        self.pen.text(_zoomed([self.at(name)])[0], text, BLACK, font, "mm")

    def pixels(self):
        return np.asarray(self.image.reduce(ZOOM))

    def reader(self):
        return HexsideReader(self.pixels(), self.lattice)

    def classes(self, layer):
        return [frozenset(self.truth[layer].get(side, ())) for side in range(len(self.lattice.sides))]

    def examples(self, layer, each=3, bare=3):
        truth, inland = self.classes(layer), np.flatnonzero(self.lattice.sides[:, 2] >= 0).tolist()
        picks = self.chance.sample([side for side in inland if not truth[side]], bare)
        for name in sorted(set().union(*truth)):
            picks += self.chance.sample([side for side in inland if name in truth[side]], each)
        return {side: truth[side] for side in picks}

    def misread(self, layer, reading):
        return [side for side, true in enumerate(self.classes(layer)) if reading.classes[side] != true]


def _zoomed(points):
    return [((x + 0.5) * ZOOM - 0.5, (y + 0.5) * ZOOM - 0.5) for x, y in points]
