"""Small hex maps drawn with pillow, together with what they show."""

import math
import random
from dataclasses import dataclass, field

from PIL import Image, ImageDraw, ImageFont

from mapkit.geometry.hexes import LANE_PITCH, RADIUS, STEPS, axial_to_point, corners, step

TERRAIN_COLORS = {"clear": (232, 224, 190), "forest": (112, 160, 96), "sea": (150, 196, 226)}
PAPER = (246, 243, 234)
RIVER, ROAD, CITY = (40, 100, 200), (170, 50, 40), (35, 30, 30)
SUPERSAMPLING = 2


@dataclass
class DrawnMap:
    """An image and its answers. Ids are column then row from 0101; a hexside is `0101/0102`."""

    image: Image.Image
    orientation: str
    spacing: float
    axial: dict = field(default_factory=dict)  # id -> (q, r)
    centers: dict = field(default_factory=dict)  # id -> (x, y); the first pixel's middle is (0, 0)
    terrain: dict = field(default_factory=dict)  # id -> clear, forest or sea
    cities: set = field(default_factory=set)  # ids
    rivers: set = field(default_factory=set)  # hexsides that the river runs along
    roads: set = field(default_factory=set)  # hexsides that the road crosses

    @property
    def hexsides(self):
        """Every hexside between two hexes, sorted."""
        ids = {axial: name for name, axial in self.axial.items()}
        pairs = ((a, step(a, direction, self.orientation)) for a in ids for direction in range(3))
        return sorted(hexside(ids[a], ids[b]) for a, b in pairs if b in ids)

    def middle(self, place):
        """The pixel in the middle of a hex or hexside."""
        points = [self.centers[name] for name in place.split("/")]
        return tuple(sum(values) / len(points) for values in zip(*points, strict=True))

    def corners(self, name):
        x, y = self.centers[name]
        return [(x + dx * self.spacing, y + dy * self.spacing) for dx, dy in corners(self.orientation)]

    def lattice(self):
        """The true `Lattice`, with hexes in the order of `centers`."""
        import numpy as np

        from mapkit.digitize.lattice import Lattice

        return Lattice(self.orientation, np.array(list(self.axial.values())), np.array(list(self.centers.values())))


def hexside(a, b):
    return "/".join(sorted((a, b)))


def draw_map(
    columns=12,
    rows=9,
    *,
    orientation="flat",
    spacing=60,
    margin=40,
    numbers=False,
    grid="lines",
    ink=(70, 70, 70),
    seed=1,
):
    """Draw a map. `grid` is lines, dashes, corners, dots or none; `margin` is bare paper, in pixels."""
    chance = random.Random(seed)
    drawn = _lay_out(columns, rows, orientation, spacing, margin)
    _choose_terrain(drawn, chance)
    digits = _digits(columns, rows)
    pen = _Pen(drawn.image.size)
    for name, terrain in drawn.terrain.items():
        pen.polygon(drawn.corners(name), TERRAIN_COLORS[terrain])
    for name in drawn.centers:
        _draw_outline(pen, drawn, name, grid, ink)
    _draw_river(pen, drawn, digits, rows // 2 if orientation == "flat" else columns // 2)
    _draw_road(pen, drawn, chance)
    land = [name for name, terrain in drawn.terrain.items() if terrain != "sea"]
    drawn.cities = set(chance.sample(land, min(len(land), max(2, len(land) // 10))))
    for name in sorted(drawn.cities):
        x, y = drawn.centers[name]
        half = spacing * 0.13
        pen.polygon([(x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)], CITY)
    if numbers:
        for name, (x, y) in drawn.centers.items():
            pen.text((x, y - 0.31 * spacing), name, 0.19 * spacing)
    drawn.image = pen.image.reduce(SUPERSAMPLING)
    return drawn


def _digits(columns, rows):
    return max(2, len(str(max(columns, rows))))


def _lay_out(columns, rows, orientation, spacing, margin):
    flat, digits = orientation == "flat", _digits(columns, rows)
    lanes, length = (columns, rows) if flat else (rows, columns)
    extent = ((lanes - 1) * LANE_PITCH + 2 * RADIUS, length + 0.5)
    size = tuple(math.ceil(value * spacing + 2 * margin) for value in (extent if flat else extent[::-1]))
    first = (RADIUS, 0.5) if flat else (0.5, RADIUS)
    drawn = DrawnMap(Image.new("1", size), orientation, spacing)
    for column in range(columns):
        for row in range(rows):
            name = f"{column + 1:0{digits}}{row + 1:0{digits}}"
            drawn.axial[name] = (column, row - column // 2) if flat else (column - row // 2, row)
            x, y = axial_to_point(drawn.axial[name], orientation)
            drawn.centers[name] = (margin + (x + first[0]) * spacing, margin + (y + first[1]) * spacing)
    return drawn


def _choose_terrain(drawn, chance):
    """Patches of each terrain, around seeds picked at random."""
    kinds = ["clear", "forest", "sea", "clear"]
    picked = chance.sample(list(drawn.centers), min(len(drawn.centers), 12))
    seeds = [(drawn.centers[name], kinds[index % len(kinds)]) for index, name in enumerate(picked)]
    for name, center in drawn.centers.items():
        drawn.terrain[name] = min(seeds, key=lambda seed: math.dist(seed[0], center))[1]


def _draw_outline(pen, drawn, name, grid, ink):
    width, points = max(1, drawn.spacing / 40), drawn.corners(name)
    if grid == "dots":
        pen.dot(drawn.centers[name], 1.6 * width, ink)
    stretches = {"lines": [(0, 1)], "corners": [(0, 0.2), (0.8, 1)], "dashes": [(0.1, 0.4), (0.6, 0.9)]}
    for (ax, ay), (bx, by) in zip(points, points[1:] + points[:1], strict=True):
        for stretch in stretches.get(grid, []):
            pen.line([(ax + (bx - ax) * t, ay + (by - ay) * t) for t in stretch], ink, width)


def _draw_river(pen, drawn, digits, after):
    """A river across the lanes, between the hexes up to number `after` in each lane and the rest."""
    ids = {axial: name for name, axial in drawn.axial.items()}
    part = slice(digits, None) if drawn.orientation == "flat" else slice(digits)
    for name, axial in drawn.axial.items():
        for direction in range(6):
            other = ids.get(step(axial, direction, drawn.orientation))
            if other and int(name[part]) <= after < int(other[part]):
                points = drawn.corners(name)
                pen.line([points[direction], points[(direction + 1) % 6]], RIVER, drawn.spacing * 0.09)
                drawn.rivers.add(hexside(name, other))


def _draw_road(pen, drawn, chance):
    """Two roads that wander from the left edge to the right."""
    ids = {axial: name for name, axial in drawn.axial.items()}
    eastward = [d for d, move in enumerate(STEPS[drawn.orientation]) if axial_to_point(move, drawn.orientation)[0] > 0]
    west = [name for name in drawn.axial if int(name[: len(name) // 2]) == 1]
    for name in (west[len(west) // 4], west[3 * len(west) // 4]):
        while onward := [ids[a] for d in eastward if (a := step(drawn.axial[name], d, drawn.orientation)) in ids]:
            other = chance.choice(onward)
            pen.line([drawn.centers[name], drawn.centers[other]], ROAD, drawn.spacing * 0.06)
            drawn.roads.add(hexside(name, other))
            name = other


class _Pen:
    """Draws on an enlarged sheet, so that lines are smooth and lie between pixels."""

    def __init__(self, size):
        self.image = Image.new("RGB", (size[0] * SUPERSAMPLING, size[1] * SUPERSAMPLING), PAPER)
        self.draw = ImageDraw.Draw(self.image)
        self.fonts = {}

    def scaled(self, points):
        return [((x + 0.5) * SUPERSAMPLING, (y + 0.5) * SUPERSAMPLING) for x, y in points]

    def polygon(self, points, color):
        self.draw.polygon(self.scaled(points), fill=color)

    def line(self, points, color, width):
        self.draw.line(self.scaled(points), fill=color, width=round(width * SUPERSAMPLING))

    def dot(self, center, radius, color):
        self.draw.circle(self.scaled([center])[0], radius * SUPERSAMPLING, fill=color)

    def text(self, center, text, size):
        if size not in self.fonts:
            self.fonts[size] = ImageFont.load_default(size * SUPERSAMPLING)
        self.draw.text(self.scaled([center])[0], text, fill=(30, 30, 30), font=self.fonts[size], anchor="mm")
