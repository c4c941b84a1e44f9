"""Prints that the plain drawn map lacks: few hex numbers, villages with names and roads, and one-sided barriers."""

import json
import random
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import mapkit
from support.drawn import TERRAIN_COLORS, draw_map

INK, HOUSE, TRAIL, SLOPE = (25, 25, 25), (140, 20, 30), (185, 150, 60), (130, 70, 20)
SPACING = 76


class Print:
    """A bare grid to draw on, and the map that says what it shows."""

    def __init__(self):
        self.drawn = draw_map(12, 10, spacing=SPACING)
        self.centers = {name: complex(*center) for name, center in self.drawn.centers.items()}
        self.image = Image.new("RGB", self.drawn.image.size, TERRAIN_COLORS["clear"])
        self.pen = ImageDraw.Draw(self.image)
        for name in self.centers:
            self.pen.polygon(self.drawn.corners(name), outline=(150, 150, 150))
        self.hexes = {
            name: {"terrain": "clear", "axial": list(self.drawn.axial[name]), "center": list(center)}
            for name, center in self.drawn.centers.items()
        }
        self.hexsides = {}

    def line(self, points, color, width):
        self.pen.line([(point.real, point.imag) for point in points], color, width, joint="curve")

    def write(self, name, offset, text):
        at = self.centers[name] + offset
        self.pen.text((at.real, at.imag), text, INK, ImageFont.load_default(15), "mm")

    def village(self, name):
        """Its houses are outlined in the ink of the writing, and lie within 12 pixels above and below the centre."""
        self.hexes[name]["terrain"] = "village"
        for offset in (-17 - 6j, -4 + 6j, 7 - 6j, 19 + 5j):
            at = self.centers[name] + offset
            self.pen.rectangle((at.real - 5, at.imag - 5, at.real + 5, at.imag + 5), HOUSE, INK, 2)

    def reprint(self, *changes):
        self.image.save("scan.png")
        legend = {"terrain": {"clear": {}, "village": {}}, "routes": {"trail": {}}, "barriers": {"slope": {}}}
        base = {"format": "mapkit-map", "version": 2, "id": "drawn", "grid": {"orientation": "flat"}, "legend": legend}
        images = [{"name": "scan.png", "width": self.image.width, "height": self.image.height}]
        Path("base.json").write_text(
            json.dumps(base | {"images": images, "hexes": self.hexes, "hexsides": self.hexsides})
        )
        items = [{"id": "item", "changes": changes}]
        errata = {"format": "mapkit-errata", "version": 2, "id": "fixes", "map": "drawn", "items": items}
        Path("errata.yaml").write_text(json.dumps(errata))
        Path("recipe.yaml").write_text("id: drawn\nbase: base.json\nerrata: [errata.yaml]\n")
        assert mapkit.reprint_map("recipe.yaml", "reprint.png").unpainted == ()
        return Image.open("reprint.png").convert("RGB")


def colored(image, center, color, across=18, down=8):
    """Which pixels of a rectangle are near a colour."""
    x, y = round(center.real), round(center.imag)
    pixels = np.asarray(image.crop((x - across, y - down, x + across, y + down)), float)
    return np.linalg.norm(pixels - color, axis=2) < 70


def scattered(seed):
    """Inner hexes that do not touch, in a random order."""
    names = [f"{column:02}{row:02}" for column in (2, 4, 6, 8, 10) for row in (2, 4, 7, 9)]
    return random.Random(seed).sample(names, len(names))


@pytest.mark.parametrize(("seed", "rows"), [(1, ()), (2, (5, 10)), (3, (1, 3, 5, 6, 8, 10))])
def test_where_only_some_hexes_have_writing_a_hex_keeps_its_own_and_gets_no_other(here, seed, rows):
    sheet, (blank, numbered, razed, *villages) = Print(), scattered(seed)[:11]
    above, below = -24j, 23j
    for name in (numbered, razed, *villages, *(name for name in sheet.centers if int(name[2:]) in rows)):
        sheet.write(name, above, f"{name[:2]}.{name[2:]}")
    for name in (razed, *villages):
        sheet.village(name)
        sheet.write(name, below, "Foyen")
    after = sheet.reprint(
        {"at": [blank, numbered], "set": {"terrain": "village"}}, {"at": razed, "set": {"terrain": "clear"}}
    )
    for name in (blank, numbered, razed):
        center = sheet.centers[name]
        assert colored(after, center, HOUSE).any() == (name != razed)
        for offset in (above, below):
            old, new = (colored(image, center + offset, INK) for image in (sheet.image, after))
            assert (old != new).sum() <= 0.2 * old.sum(), (name, offset)


def test_a_razed_village_keeps_a_road_that_strays_from_where_the_map_has_it(here):
    sheet = Print()
    for name in ("0202", "0204", "0207", "1002", "1005"):
        sheet.village(name)
    for column in ("04", "06", "08"):
        names, course = [f"{column}{row:02}" for row in range(1, 11)], []
        for row, name in enumerate(names):
            course += [sheet.centers[name] - 38j, sheet.centers[name] + 24 * (row % 3 == 1)]
            if row % 3 == 1:
                sheet.village(name)
        sheet.line(course, INK, 7)
        sheet.line(course, TRAIL, 5)
        sheet.hexsides |= {f"{one}/{other}": {"routes": ["trail"]} for one, other in pairwise(names)}
    after, center = sheet.reprint({"at": "0605", "set": {"terrain": "clear"}}), sheet.centers["0605"]
    old, new = (colored(image, center, TRAIL, 30, 30) for image in (sheet.image, after))
    assert new[old].mean() > 0.95
    assert not colored(after, center - 12, HOUSE, 12).any()


@pytest.mark.parametrize("seed", [1, 2])
def test_a_one_sided_barrier_is_painted_on_the_side_that_it_faces(here, seed):
    sheet, chance, sides = Print(), random.Random(seed), []
    for name in scattered(seed):
        ring = [other for other, at in sheet.centers.items() if 0 < abs(at - sheet.centers[name]) < 1.1 * SPACING]
        sides.append(chance.sample([name, chance.choice(ring)], 2))

    def place(pair):
        return "/".join(sorted(pair))

    def frame(faced, other):
        """The middle of a hexside, and a pixel's step towards the hex that it faces."""
        return (sheet.centers[faced] + sheet.centers[other]) / 2, (
            sheet.centers[faced] - sheet.centers[other]
        ) / SPACING

    def ink(image, faced, other):
        middle, inward = frame(faced, other)
        points = [middle + inward * (depth + 1j * along) for depth in (4, 5, 6) for along in range(-12, 13)]
        return np.mean([colored(image, point, SLOPE, 1, 1)[1, 1] for point in points])

    for pair in sides[2:]:
        middle, inward = frame(*pair)
        sheet.line([middle - 21j * inward, middle + 21j * inward], SLOPE, 3)
        for along in range(-18, 19, 6):
            sheet.line([middle + inward * 1j * along, middle + inward * (8 + 1j * along)], SLOPE, 3)
        sheet.hexsides[place(pair)] = {"barriers": ["slope"], "faces": {"slope": pair[0]}}
    added, turned = sides[:2], [pair[::-1] for pair in sides[2:4]]
    after = sheet.reprint(
        *({"at": place(pair), "add": {"barriers": "slope"}} for pair in added),
        *({"at": place(pair), "set": {"faces": {"slope": pair[0]}}} for pair in added + turned),
    )
    for faced, other in added + turned:
        assert ink(sheet.image, faced, other) == 0
        assert ink(after, faced, other) > 0.15
        assert ink(after, other, faced) < 0.03
