"""The sheet that a stand-in map is printed on, and the symbols that both maps use. Lengths are in hex units."""

import argparse
import json
import math
from itertools import pairwise
from pathlib import Path

import shapely
from PIL import Image, ImageDraw

from mapkit.render.png import find_font, to_picture
from mapkit.render.scene import Areas, Scene, Strokes, between, closed
from mapkit.render.symbols import polygon
from maps.planning import chance

PAPER, INK, WATER_INK = "#f7f2e2", "#26221e", "#1d4f86"
SANS, BOLD = "DejaVuSans.ttf", "DejaVuSansCondensed-Bold.ttf"
SERIF, ITALIC = "DejaVuSerif-Bold.ttf", "DejaVuSerif-Italic.ttf"
STAND_IN = "A stand-in drawn for mapkit. This is not the publisher's map."


def rounded(area, radius):
    return area.buffer(-radius).buffer(2 * radius).buffer(-radius)


def wavering(geometry, amount):
    """A shape moved by a gentle ripple, which takes the ruler out of its lines and keeps them joined."""

    def moved(x, y):
        dx = math.sin(7.3 * y + 2.1 * x) + 0.6 * math.sin(13.1 * y - 5.7 * x)
        dy = math.sin(6.7 * x - 2.9 * y) + 0.6 * math.sin(12.3 * x + 6.1 * y)
        return x + amount * dx, y + amount * dy

    def ripple(points):
        points[:] = [moved(*point) for point in points]
        return points

    return shapely.transform(geometry.segmentize(0.06), ripple)


def joined(courses):
    """Pieces of line joined end to end, so that dashes run on unbroken."""
    merged = shapely.line_merge(shapely.MultiLineString(list(courses)))
    return [list(line.coords) for line in shapely.get_parts(merged)]


def flowing(courses, amount=0.018):
    """Lines with their corners eased, as water runs."""
    for course in joined(courses):
        for share in (0.22, 0.25):
            cut = (between(a, b, at) for a, b in pairwise(course) for at in (share, 1 - share))
            course = [course[0], *cut, course[-1]]
        yield list(wavering(shapely.LineString(course), amount).coords)


def scattered(center, count, key):
    """Spots for the symbols of a terrain, spread round a hex."""
    ring = polygon(center, 0.3, count, 360 * chance(key))
    return [(x + 0.1 * chance(key, x) - 0.05, y + 0.1 * chance(key, y) - 0.03) for x, y in ring]


def stamped(spots, *figures):
    """Figures, given round the origin, at each spot."""
    return [[(x + dx, y + dy) for dx, dy in figure] for x, y in spots for figure in figures]


class Sheet:
    def __init__(self, plan, pitch, left=0.8, top=0.8, right=0.8, bottom=0.8):
        self.plan, self.pitch, self.playable = plan, pitch, plan.area(plan.layout.axial)
        x, y, far_x, far_y = self.playable.bounds
        self.left, self.top, self.right, self.bottom = x - left, y - top, far_x + right, far_y + bottom
        self.scene = Scene(*map(round, self.pixel((self.right, self.bottom))))
        self.lettering = []
        self.fill(shapely.box(self.left - 1, self.top - 1, self.right + 1, self.bottom + 1), PAPER)

    def pixel(self, point):
        return (point[0] - self.left) * self.pitch, (point[1] - self.top) * self.pitch

    def areas(self, outlines, color):
        self.scene.shapes.append(Areas([list(map(self.pixel, outline)) for outline in outlines], color))

    def fill(self, area, color):
        """Fill any shape. One with holes is cut into triangles."""
        for part in shapely.get_parts(area):
            if part.geom_type == "Polygon" and not part.is_empty:
                pieces = shapely.constrained_delaunay_triangles(part).geoms if part.interiors else [part]
                self.areas([piece.exterior.coords for piece in pieces], color)

    def lines(self, courses, color, width, dashes=()):
        pixels = [list(map(self.pixel, course)) for course in courses]
        self.scene.shapes.append(Strokes(pixels, color, width * self.pitch, tuple(d * self.pitch for d in dashes)))

    def shore(self, land, color, width):
        edge = land.boundary.intersection(self.playable.buffer(-0.01))
        self.lines([line.coords for line in shapely.get_parts(edge)], color, width)

    def write(self, point, text, size, font=SANS, color=INK, anchor="mm", halo=None, turn=0):
        self.lettering.append((point, text, size, font, color, anchor, halo, turn))

    def grid(self, color, size):
        plan = self.plan
        self.lines([plan.ends(hexside) for hexside in plan.layout.all_hexsides()], color, 1.3 / self.pitch)
        for name in plan.layout.axial:
            x, y = plan.center(name)
            self.write((x, y - 0.35), name, size, color="#3c3a36")

    def frame(self):
        for inset, width in ((0.2, 0.05), (0.3, 0.015)):
            box = shapely.box(self.left + inset, self.top + inset, self.right - inset, self.bottom - inset)
            self.lines([box.exterior.coords], INK, width)

    def swatch(self, center, color):
        outline = polygon(center, 0.577, 6)
        self.areas([outline], color)
        self.lines([closed(outline)], "#77705f", 0.02)

    def trees(self, spots, color, edge):
        crowns = [polygon((dx, dy), 0.042, 10) for dx, dy in ((-0.04, 0.015), (0.04, 0.015), (0, -0.03))]
        self.lines(map(closed, stamped(spots, *crowns)), edge, 0.022)
        self.areas(stamped(spots, *crowns), color)

    def reeds(self, spots, color):
        blades = [[(dx * 0.5, 0), (dx, -0.075)] for dx in (-0.05, 0, 0.05)]
        self.lines(stamped(spots, [(-0.08, 0), (0.08, 0)], *blades), color, 0.017)

    def railway(self, courses, width):
        self.lines(courses, INK, width)
        self.lines(courses, INK, width * 3.4, (width * 0.8, width * 4))

    def compass(self, center, heading, size):
        tip, _, left, right, _ = polygon(center, size, 5, heading - 90)
        self.lines([closed(polygon(center, size * 0.62, 40))], INK, size / 50)
        self.areas([[tip, left, center]], INK)
        self.areas([[tip, right, center]], PAPER)
        self.lines([closed([tip, left, center, right])], INK, size / 40)
        self.write(between(center, tip, 1.35), "N", size * 0.5, SERIF)

    def picture(self):
        picture = to_picture(self.scene)
        for point, text, size, font, color, anchor, halo, turn in self.lettering:
            face, spread = find_font(font, round(size * self.pitch)), 2 if halo else 0
            reach = round(face.getlength(text) + size * self.pitch)
            height = reach if turn else round(size * self.pitch) + 4
            x, y = map(round, self.pixel(point))
            coats = [(halo, spread), (color, 0)] if halo else [(color, 0)]
            for paint, stroke in coats:
                stencil = Image.new("L", (2 * reach, 2 * height))
                ImageDraw.Draw(stencil).text((reach, height), text, 255, face, anchor, stroke_width=stroke)
                picture.paste(paint, (x - reach, y - height), stencil.rotate(turn, Image.Resampling.BICUBIC))
        return picture


def main(make_plan, draw, image):
    """The command line of both scripts."""
    parser = argparse.ArgumentParser(description=f"Draw {image.name}.")
    parser.add_argument("-o", "--output", type=Path, default=image, help="where the image goes")
    parser.add_argument("--truth", action="store_true", help="draw nothing; print each class's places as JSON")
    arguments, plan = parser.parse_args(), make_plan()
    if arguments.truth:
        print(json.dumps(plan.truth()))
    else:
        few_colors = draw(plan).picture().quantize(255, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
        few_colors.save(arguments.output, optimize=True)
