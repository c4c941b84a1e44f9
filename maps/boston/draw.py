"""Draw the Boston stand-in. From the project's root: python -m maps.boston.draw"""

from pathlib import Path

import shapely

from mapkit.render.symbols import polygon
from maps.planning import Plan, chance, hex_id
from maps.printing import (
    BOLD,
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
    wavering,
)

PITCH = 84
TERRAIN = {".": "clear", "f": "forest", "s": "swamp", "t": "town", "~": "water"}
COLORS = {"clear": "#e4e8bd", "forest": "#86b470", "swamp": "#b5d8bf", "town": "#d3c9c0", "water": "#92c4e4"}
# A sketch of the harbour at about a kilometre to the hex, with north at the top.
GROUND = """
    ffff..fff.....sss.~~~~~~~~
    fff..t.ff..t..ss.~~~~t~~~~
    f....t......s.t.~~~~~..~~~
    ..t.....t.t.ss..~~~~~~~~~~
    ...f..t....~t.s.~~~~~~~~~~
    .s....t..t~~~.~.t~~~~~~~~~
    ....tt...t~tt~~~t.~~~~~~~~
    .t....t.~~~~t...~~~~~~~~~~
    ......~~~tt~~..~~~~~~~~~.~
    ..t....ttt~~~~~~~~~~.~~~~~
    f...t..tt.tt~~.~~~~~~~~f~~
    ff.......t..~~~~~~~~~~~~~~
    .ff.f..t..~~~~~~.~~f.~~~~~
    ..f.ff..t..~~f~~~~f~~~~~~~
    s....ff.t.~~~~~~~~~~~~~t..
    ss......t.s~~..~~~~~f~~~~.
    s..t.....ss..s~~~~~~f~~~~t
    ..f....t......~~~~.~~~~~~.
    .fff.ff...t..t..~..~~~f~..
    ffffffff..f...tt..s..t....
"""
NAMES = {
    "1009": "Boston", "0607": "Cambridge", "1006": "Charlestown", "1305": "Chelsea", "1307": "East Boston",
    "1707": "Winthrop", "1503": "Revere", "2202": "Nahant", "0602": "Medford", "1202": "Malden", "1104": "Everett",
    "0705": "Somerville", "0304": "Arlington", "0208": "Watertown", "0310": "Brighton", "0511": "Brookline",
    "0813": "Roxbury", "1211": "South Boston", "0915": "Dorchester", "0417": "Hyde Park", "0818": "Milton",
    "1520": "Quincy", "1516": "Squantum", "2415": "Hull", "2220": "Weymouth", "2110": "Deer Island",
    "2013": "Long Island", "1713": "Spectacle I.", "1414": "Thompson I.", "2116": "Peddocks I.",
    "1511": "Castle Island", "2411": "Lovells I.", "2509": "Brewster I.", "2319": "Grape I.",
}  # fmt: skip
# Hexes to pass through in turn. A direction leads off the map.
WAYS = {
    "stream": ("NW 0109 0309 0508 0709", "N 0401 0402 0703 0804 1005 1106", "N 1401 1402 1304 1205"),
    "rail": (
        "1010 1012 1016 1119 1419 1520 2020 S", "1010 0911 0613 0417 0318 0120 SW", "1010 0810 0410 0111 NW",
        "1007 0806 0505 0204 0104 NW", "0806 0903 1202 1201 N",
    ),
    "road": (
        "1009 0910 0813 0915 1016 1119 1419 1520 2220 2520 2619 2615 2415", "0813 0511 0310 0208 0107 NW",
        "1009 1007 1006 1104 1305 1503 1801 N", "0910 0810 0609 0607 0705 0602 0601 N", "1503 1605 1706 1707",
        "0607 0304 0102 NW", "0915 0818 0417 0117 SW", "1419 1416 1516", "1305 1406 1307 1508", "0813 1012 1211",
    ),
    "yellow-line": (
        "1516 1615 1715 1814 1914 2013", "1707 1807 1908 2008 2109 2110", "1801 1902 2002 2102 2202",
        "1211 1312 1411 1511", "2415 2316 2216 2116",
    ),
}  # fmt: skip
# Streams that run along hexsides, by hexes that they pass.
BROOKS = ("0320 0619 0917 1116", "0414 0612 0710 0709", "0105 0305 0403", "1220 1318 1518")
LABELS = (
    ("Boston Harbor", "1911", 0.42, 0), ("Massachusetts Bay", "2306", 0.5, 0), ("Quincy Bay", "1717", 0.28, 0),
    ("Hingham Bay", "2317", 0.28, 0), ("Charles", "0409", 0.22, 0), ("Mystic", "0803", 0.22, -25),
    ("Neponset", "0617", 0.22, 20),
)  # fmt: skip


class Boston(Plan):
    def __init__(self):
        rows = enumerate(GROUND.split(), 1)
        cells = {(column, row): TERRAIN[mark] for row, marks in rows for column, mark in enumerate(marks, 1)}
        super().__init__(cells)
        self.terrain, self.names = {hex_id(*cell): terrain for cell, terrain in cells.items()}, NAMES
        for brook in BROOKS:
            sides = self.hexsides_along(shapely.LineString(map(self.center, brook.split())))
            self.barriers["stream"] |= {side for side in sides if not self._is_shore(side)}
        for route, ways in WAYS.items():
            for way in ways:
                self.add_route(route, self._way(route, way.split()))

    def _is_shore(self, hexside):
        return any(self.terrain[name] == "water" for name in self.layout.hexes_of(hexside))

    def _way(self, route, stops):
        def toll(_, there):
            return 3 * (self.terrain[there] == "water" and route != "yellow-line")

        hexes = stops[:1]
        for stop in stops[1:]:
            if stop in self.layout.directions or hexes[-1] in self.layout.directions:
                hexes.append(stop)
            else:
                hexes += self.hexes_along(shapely.LineString([self.center(hexes[-1]), self.center(stop)]), toll)[1:]
        return hexes


def texture(sheet, terrain, centers):
    count = {"forest": 7, "swamp": 6, "town": 8}.get(terrain, 0)
    spots = [spot for center in centers for spot in (*scattered(center, count, center), center)]
    if terrain == "forest":
        sheet.trees(spots, "#6c9f59", "#4f8243")
    elif terrain == "swamp":
        sheet.reeds(spots, "#4f8f80")
    elif terrain == "town":
        sheet.areas([polygon(spot, 0.055 + 0.035 * chance(spot), 4, 45) for spot in spots], "#94857d")


def line(sheet, name, courses):
    if name == "stream":
        sheet.lines(flowing(courses, 0.014), "#2178c4", 0.06)
    elif name == "road":
        sheet.lines(joined(courses), "#c23b22", 0.06)
    elif name == "rail":
        sheet.railway(joined(courses), 0.028)
    elif name == "yellow-line":
        sheet.lines(joined(courses), "#8a7410", 0.095)
        sheet.lines(joined(courses), "#ffdc1e", 0.07)


def ground(sheet, plan):
    beyond = sheet.playable.buffer(0.5).difference(sheet.playable)

    def patch(hexes, radius):
        area = plan.area(hexes)
        area = area.union(area.buffer(0.3).intersection(beyond))
        return wavering(rounded(area, radius), 0.016).buffer(0).intersection(sheet.playable)

    land = patch(set(plan.terrain) - set(plan.hexes_of("water")), 0.33)
    sheet.fill(sheet.playable, COLORS["water"])
    sheet.fill(land.buffer(0.09).intersection(sheet.playable), "#aed5ec")
    sheet.fill(land, COLORS["clear"])
    for terrain in ("swamp", "forest", "town"):
        sheet.fill(patch(plan.hexes_of(terrain), 0.28).intersection(land), COLORS[terrain])
        texture(sheet, terrain, map(plan.center, plan.hexes_of(terrain)))
    sheet.shore(land, "#5b93b8", 0.016)


def key(sheet, plan):
    x, y = plan.center("0120")
    sheet.write((x - 0.4, y + 1.75), "BOSTON", 0.95, SERIF, anchor="lm")
    sheet.write((x - 0.4, y + 2.55), STAND_IN, 0.26, BOLD, "#a3261f", "lm")
    for index, name in enumerate(COLORS):
        center = x + 8.4 + index * 1.3, y + 1.85
        sheet.swatch(center, COLORS[name])
        texture(sheet, name, [center])
        sheet.write((center[0], center[1] + 0.72), name.capitalize(), 0.2)
    for index, name in enumerate(WAYS):
        cx, cy = x + 15.3 + index // 2 * 2.5, y + 1.7 + index % 2 * 0.6
        line(sheet, name, [[(cx - 0.45, cy), (cx + 0.45, cy)]])
        sheet.write((cx + 0.6, cy), name.replace("-", " ").capitalize(), 0.2, anchor="lm")
    sheet.compass((x + 21.2, y + 2.25), 0, 0.55)


def draw(plan):
    sheet = Sheet(plan, PITCH, 0.6, 0.6, 0.6, 2.3)
    ground(sheet, plan)
    sheet.grid("#72755f", 0.15)
    line(sheet, "stream", [plan.ends(side) for side in sorted(plan.barriers["stream"])])
    for name in ("stream", "yellow-line", "road", "rail"):
        line(sheet, name, [course for courses in plan.courses(name).values() for course in courses])
    for name, text in plan.names.items():
        x, y = plan.center(name)
        sheet.write((x, y + 0.33), text, 0.165, BOLD, halo=PAPER)
    for text, name, size, turn in LABELS:
        sheet.write(plan.center(name), text, size, ITALIC, WATER_INK, turn=turn)
    key(sheet, plan)
    sheet.frame()
    return sheet


if __name__ == "__main__":
    main(Boston, draw, Path(__file__).with_name("boston.png"))
