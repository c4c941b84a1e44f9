"""Draw the Burma stand-in. From the project's root: python -m maps.burma.draw"""

from itertools import pairwise
from pathlib import Path

import shapely

from mapkit.render.scene import between, closed
from mapkit.render.symbols import polygon
from maps.burma.geography import LAKES, Burma, project
from maps.printing import (
    BOLD,
    INK,
    ITALIC,
    PAPER,
    SERIF,
    STAND_IN,
    WATER_INK,
    Sheet,
    flowing,
    joined,
    main,
    rounded,
    scattered,
    stamped,
    wavering,
)

PITCH = 60
COLORS = {
    "clear": "#f1e8c6",
    "jungle": "#b3cc8e",
    "rough": "#e0c48e",
    "mountain": "#bd9f7c",
    "swamp": "#c4dfc8",
    "sea": "#9cc7e2",
}
SHALLOWS = "#d3eaf4"
# Text, latitude, longitude, size and turn.
WATER_NAMES = (
    ("B A Y    O F    B E N G A L", 17.9, 92.4, 0.85, 0),
    ("Gulf of Martaban", 15.66, 97.1, 0.34, 90),
    ("Ramree I.", 19.62, 93.5, 0.24, 0),
    ("Cheduba I.", 18.45, 93.62, 0.24, 0),
    ("Irrawaddy", 19.6, 94.85, 0.28, 0),
    ("Chindwin", 23.85, 94.72, 0.28, -25),
    ("Salween", 21.9, 98.83, 0.28, 0),
    ("Sittang", 18.2, 96.98, 0.28, 25),
    ("Mekong", 23.2, 100.5, 0.28, 10),
)
COUNTRIES = (("B U R M A", 22.9, 96.55), ("I N D I A", 23.3, 92.2), ("C H I N A", 23.75, 100.62), ("S I A M", 18, 98.4))


def texture(sheet, terrain, centers):
    count = {"jungle": 4, "mountain": 3, "rough": 3, "swamp": 5}.get(terrain, 0)
    spots = [spot for center in centers for spot in scattered(center, count, center)]
    if terrain == "jungle":
        sheet.trees(spots, "#9bbd79", "#7ea562")
    elif terrain == "swamp":
        sheet.reeds(spots, "#5f9a8a")
    elif terrain == "rough":
        sheet.lines(stamped(spots, polygon((0, 0.07), 0.1, 16, 200)[:7]), "#bf9c5e", 0.022)
    elif terrain == "mountain":
        sheet.areas(stamped(spots, [(-0.14, 0.09), (0, -0.11), (0.14, 0.09)]), "#d6bf9f")
        sheet.areas(stamped(spots, [(0.02, 0.09), (0, -0.11), (0.14, 0.09)]), "#94775a")


def feature(sheet, name, centers):
    if name == "city":
        sheet.areas(stamped(centers, polygon((0, 0), 0.235, 4, 45)), INK)
        sheet.areas(stamped(centers, polygon((0, 0), 0.17, 4, 45)), "#ffd23f")
    elif name == "fortified-town":
        star = [
            corner
            for pair in zip(polygon((0, 0), 0.25, 5, -90), polygon((0, 0), 0.16, 5, -54), strict=True)
            for corner in pair
        ]
        sheet.areas(stamped(centers, star), "#7b2d90")
        sheet.areas(stamped(centers, polygon((0, 0), 0.06)), PAPER)
    elif name == "airfield":
        spots = [(x + 0.31, y + 0.05) for x, y in centers]
        sheet.areas(stamped(spots, polygon((0, 0), 0.145)), "#ef7d00")
        plane = [(0, -0.09), (0, 0.08)], [(-0.09, 0), (0, -0.025), (0.09, 0)], [(-0.035, 0.08), (0.035, 0.08)]
        sheet.lines(stamped(spots, *plane), "#ffffff", 0.032)
    elif name == "port":
        spots = [(x - 0.31, y + 0.05) for x, y in centers]
        sheet.areas(stamped(spots, polygon((0, 0), 0.15)), "#00807a")
        anchor = [(0, -0.095), (0, 0.09)], [(-0.045, -0.045), (0.045, -0.045)], polygon((0, 0.005), 0.085, 16)[:9]
        sheet.lines(stamped(spots, *anchor), "#ffffff", 0.026)


def line(sheet, name, courses):
    if name == "major-river":
        courses = list(flowing(courses))
        sheet.lines(courses, "#2f7fc0", 0.13)
        sheet.lines(courses, "#63b1e6", 0.09)
    elif name == "minor-river":
        sheet.lines(flowing(courses, 0.035), "#1ba3d6", 0.05)
    elif name == "lake":
        pools = shapely.MultiLineString([[between(a, b, 0.15), between(a, b, 0.85)] for a, b in courses]).buffer(0.12)
        sheet.fill(wavering(rounded(pools, 0.06), 0.012), "#1f45b0")
    elif name == "border":
        sheet.lines(joined(courses), "#b0357f", 0.06, (0.13, 0.062))
    elif name == "road":
        sheet.lines(joined(courses), "#c9302c", 0.062)
    elif name == "rail":
        sheet.railway(joined(courses), 0.036)
    elif name == "track":
        sheet.lines(joined(courses), "#5e3510", 0.048, (0.12, 0.06))
    elif name == "sea-lane":
        sheet.lines(joined(courses), "#123f7a", 0.05, (0.2, 0.08))


def ground(sheet, plan):
    land = plan.land.intersection(sheet.playable)
    sheet.fill(sheet.playable, COLORS["sea"])
    shallows = rounded(plan.area(plan.features["coast"]), 0.2).union(land.buffer(0.1))
    sheet.fill(shallows.intersection(sheet.playable), SHALLOWS)
    sheet.fill(land, COLORS["clear"])
    beyond = sheet.playable.buffer(0.5).difference(sheet.playable)
    for terrain, under in (
        ("jungle", ("rough", "mountain")),
        ("swamp", ()),
        ("rough", ("mountain",)),
        ("mountain", ()),
    ):
        area = plan.area(name for kind in (terrain, *under) for name in plan.hexes_of(kind))
        area = area.union(area.buffer(0.3).intersection(beyond))
        sheet.fill(wavering(rounded(area, 0.22), 0.02).buffer(0).intersection(land), COLORS[terrain])
    for terrain in COLORS:
        texture(sheet, terrain, map(plan.center, plan.hexes_of(terrain)))
    sheet.shore(land, "#3f7fae", 0.025)


def key(sheet, plan):
    x, y = plan.center("3301")
    x += 1.7
    sheet.write((x, y + 0.55), "BURMA", 1.9, SERIF, anchor="lm")
    sheet.write((x + 8.6, y + 0.2), "1942 to 1945", 0.55, ITALIC, anchor="lm")
    sheet.write((x + 8.6, y + 1), "27 km to the hex", 0.36, anchor="lm")
    sheet.write((x, y + 2.05), STAND_IN, 0.42, BOLD, "#a3261f", "lm")
    sheet.write((x, y + 2.65), "Coast, rivers and borders made with Natural Earth.", 0.28, anchor="lm")
    sheet.compass((x + 14.9, y + 1.1), 270, 0.9)
    lines = ("major-river", "minor-river", "lake", "border", "road", "rail", "track", "sea-lane")
    for index, name in enumerate((*COLORS, "coast", "city", "fortified-town", "airfield", "port", *lines)):
        column, row = divmod(index, 4)
        cx, cy = center = x + 0.55 + column * 3.25, y + 3.8 + row * 1.2
        sheet.write((cx + 0.75, cy), name.replace("-", " ").capitalize(), 0.26, anchor="lm")
        if name in COLORS or name == "coast":
            sheet.swatch(center, COLORS.get(name, SHALLOWS))
            texture(sheet, name, [center])
        if name == "coast":
            sheet.areas([polygon(center, 0.56, 6, 120)[:4]], COLORS["clear"])
        feature(sheet, name, [(cx + {"airfield": -0.31, "port": 0.31}.get(name, 0), cy)])
        line(sheet, name, [[(cx - 0.5, cy), (cx + 0.5, cy)]])


def lettering(sheet, plan):
    for text, latitude, longitude in COUNTRIES:
        sheet.write(project(longitude, latitude), text, 0.5, SERIF, "#6d5b45")
    for text, latitude, longitude, size, turn in WATER_NAMES:
        sheet.write(project(longitude, latitude), text, size, ITALIC, WATER_INK, turn=turn)
    for lake, sides in LAKES.items():
        x, y = between(*plan.ends(sides.split()[0]))
        sheet.write((x - 0.2, y - 0.32), lake, 0.2, ITALIC, WATER_INK)
    for name, town in plan.names.items():
        x, y = plan.center(name)
        sheet.write((x, y + 0.33), town, 0.215, BOLD, halo=PAPER)


def draw(plan):
    sheet = Sheet(plan, PITCH)
    ground(sheet, plan)
    sheet.grid("#7d7a68", 0.185)
    for brook in plan.brooks:
        line(sheet, "minor-river", pairwise((x - 0.1, y + 0.08) for x, y in map(plan.center, brook)))
    for name in ("major-river", "lake", "border"):
        line(sheet, name, [plan.ends(side) for side in sorted(plan.barriers[name])])
    for name in ("sea-lane", "track", "road", "rail"):
        line(sheet, name, [course for courses in plan.courses(name).values() for course in courses])
    walled = plan.features["city"] | plan.features["fortified-town"]
    villages = [polygon(plan.center(name), 0.06) for name in plan.names if name not in walled]
    sheet.areas(villages, PAPER)
    sheet.lines(map(closed, villages), INK, 0.025)
    for name in ("city", "fortified-town", "airfield"):
        feature(sheet, name, [plan.center(place) for place in sorted(plan.features[name])])
    x, y = plan.center("3629")
    feature(sheet, "port", [(x + 0.31, y + 0.15), *map(plan.center, sorted(plan.features["port"] - {"3629"}))])
    lettering(sheet, plan)
    key(sheet, plan)
    sheet.frame()
    return sheet


if __name__ == "__main__":
    main(Burma, draw, Path(__file__).with_name("burma.png"))
