"""Burma's coast, rivers, relief, towns and ways, fitted to the hexes. North is to the left."""

import json
import math
from pathlib import Path

import shapely
from shapely.geometry import shape

from mapkit.geometry.hexes import axial_to_point
from mapkit.model.layout import pair_id
from maps.planning import NUMBERING, Plan, chance
from maps.printing import rounded, wavering

COLUMNS, ROWS = 53, 39
KEY_CORNER = (34, 9)  # from this column on, the rows up to this one make way for the title and key
RAMREE, RAMREE_LATITUDE, RAMREE_LONGITUDE = (36, 30), 19.2, 93.75
HEXES_SOUTH, HEXES_WEST = 111.2 / 27, 105.5 / 27  # to a degree, at 27 km a hex

MIN_LAND, MAX_LAND = 0.22, 0.8  # the shares of a hex between which it is a coast
OPEN_WATER = ("3530", "3531", "3730", "3731", "3829", "3630", "3631", "3629")  # cleared, for Ramree to be redrawn
MUD_BANKS = ("4920", "5020", "5120", "5121")  # made up, so that the errata's hexsides there part land from land

# Latitude, longitude, and what is there: city, fortified town, port, airfield.
TOWNS = {
    "Rangoon": (16.85, 96.16, "cpa"), "Mandalay": (21.96, 96.05, "ca"), "Moulmein": (16.45, 97.68, "cpa"),
    "Bassein": (16.78, 94.78, "cp"), "Akyab": (20.2, 92.85, "cpa"), "Chittagong": (22.36, 91.85, "cpa"),
    "Imphal": (24.82, 93.94, "fa"), "Kohima": (25.67, 94.11, "f"), "Dimapur": (25.91, 93.73, "ca"),
    "Silchar": (24.83, 92.78, "ca"), "Myitkyina": (25.38, 97.36, "fa"), "Mogaung": (25.3, 96.94, "f"),
    "Bhamo": (24.25, 97.3, "f"), "Lashio": (22.94, 97.75, "ca"), "Meiktila": (20.88, 95.86, "fa"),
    "Toungoo": (18.94, 96.35, "ca"), "Prome": (18.82, 95.3, "c"), "Pegu": (17.34, 96.48, "c"),
    "Magwe": (20.15, 95.0, "a"), "Shwebo": (22.57, 95.7, "a"), "Indaw": (24.22, 96.14, "a"),
    "Kalewa": (23.2, 94.25, ""), "Tamu": (24.22, 94.3, ""), "Tiddim": (23.37, 93.65, ""),
    "Monywa": (22.11, 95.16, ""), "Taunggyi": (20.79, 97.1, ""), "Kengtung": (21.29, 99.6, "c"),
    "Taungup": (18.85, 94.27, ""), "Cox's Bazar": (21.44, 92.03, "p"), "Maungdaw": (20.83, 92.42, "f"),
    "Paoshan": (25.12, 99.16, "ca"), "Tengchung": (25.02, 98.45, "f"), "Lungling": (24.59, 98.6, "f"),
    "Wanting": (24.05, 98.0, ""), "Tali": (25.6, 100.25, "c"), "Yunnanyi": (25.42, 100.75, "a"),
    "Shingbwiyang": (26.5, 96.25, ""), "Homalin": (24.86, 94.95, ""), "Henzada": (17.65, 95.35, ""),
    "Shillong": (25.57, 91.88, "c"), "Aijal": (23.73, 92.72, ""), "Gangaw": (22.17, 94.14, ""),
    "Loikaw": (19.67, 97.2, ""), "Thaton": (16.92, 97.4, ""), "Pakokku": (21.34, 95.0, ""),
    "Gauhati": (26.1, 91.75, "c"),
}  # fmt: skip
FEATURES = {"c": "city", "f": "fortified-town", "p": "port", "a": "airfield"}

# Towns or hexes in turn. A direction leads off the map.
WAYS = {
    "rail": (
        "Rangoon, Pegu, Toungoo, Meiktila, Mandalay, Shwebo, Indaw, Mogaung, Myitkyina",
        "Mandalay, Lashio", "Pegu, 4318, Thaton, Moulmein", "Rangoon, Prome", "Henzada, Bassein",
        "Gauhati, 0434, Dimapur, 0128, NW", "0434, Silchar, 1339, 1739, Chittagong",
    ),
    "road": (
        "Lashio, Wanting, Lungling, Paoshan, Tali, Yunnanyi, 0701, N", "Mandalay, 2017, Lashio",
        "Rangoon, 4323, Prome, Magwe, Meiktila, Taunggyi, Kengtung", "Meiktila, 2520, Mandalay, Monywa, Shwebo",
        "Dimapur, Kohima, Imphal, Tamu", "Imphal, Tiddim", "Wanting, Bhamo, Myitkyina",
        "Chittagong, Cox's Bazar, Maungdaw", "Gauhati, Shillong, Silchar", "Toungoo, Loikaw, Taunggyi",
    ),
    "track": (
        "Tamu, Kalewa, Shwebo", "Tiddim, Kalewa", "Silchar, Imphal", "Prome, Taungup", "Mogaung, Shingbwiyang",
        "Myitkyina, Tengchung, Lungling", "Tamu, Homalin, Indaw, Bhamo", "Kalewa, Gangaw, Pakokku",
        "Silchar, Aijal, 1936, Chittagong", "Maungdaw, Akyab", "Taungup, 3628, 3230, 2932, Akyab",
    ),
    "sea-lane": (
        "Chittagong, 2339, 2838, 3235, 3733, 4432, 5130, 5328, 5322, 5118, Moulmein", "3235, Akyab", "3733, 3631",
        "5118, 4819",
    ),
}  # fmt: skip

MAJOR_RIVERS = ("Ayeyarwady", "Chindwin", "Nu", "Salween", "Sittong", "Lancang", "Brahmaputra")
MINOR_RIVERS = ("Kaladan", "Mytitha", "Mytinge", "Balak", "N'Mai")
# The hexsides that the errata prohibit are all on these arms of the delta, and on the Shweli.
CHANNELS = (
    "4224/4324 4224/4325 4225/4325 4325/4326 4326/4425 4425/4426 4426/4526 4526/4527 4526/4626 4625/4626 4626/4726 "
    "4726/4727 4726/4826 4825/4826 4826/4926 4926/4927 4927/5026 5026/5027 5027/5127",
    "4720/4721 4721/4820 4820/4821 4820/4921 4820/4920 4920/4921 4921/5020 5020/5021 5020/5121 5120/5121",
    "4824/4924 4823/4924 4923/4924 4924/5023 5023/5024 5024/5124 5124/5125 5125/5224 5224/5225",
    "5026/5126 5126/5127 5127/5226",
    "1113/1212 1113/1213 1114/1213 1213/1214 1214/1314 1314/1315 1315/1414 1315/1415 1316/1415 "
    "1316/1416 1317/1416 1317/1417 1317/1318 1217/1318 1217/1218",
)
LAKES = {
    "Indawgyi": "0820/0821 0820/0921",
    "Inle": "2917/3017 2918/3017",
    "Loktak": "1129/1130",
    "Erh Hai": "0405/0505",
}

# Ranges and lowlands, later ones on top: the terrain, its half-width in hexes, and its line as latitude and longitude.
RELIEF = (
    ("rough", 7.5, ((27, 99.6), (23, 99.2), (20.5, 98.3))), ("rough", 3, ((26, 101), (23, 101))),
    ("rough", 2.6, ((22.5, 96.9), (19.3, 97.1), (17.6, 97.7))), ("rough", 1.0, ((20.4, 95.6), (18.2, 95.95))),
    ("rough", 2.8, ((26.6, 95.2), (24.5, 93.9), (22, 93.3), (19.5, 94.3))), ("rough", 1.6, ((25.6, 91.4), (25.4, 93))),
    ("rough", 0.8, ((19.5, 94.3), (17.3, 94.7))), ("rough", 0.9, ((26.2, 96.7), (24.2, 95.7))),
    ("jungle", 1.1, ((22.9, 98.6), (21.4, 98.3), (20.2, 98.6))), ("jungle", 1.2, ((21.9, 97.1), (21.4, 97.6))),
    ("jungle", 1.3, ((23.2, 100.3), (21.8, 100.3), (20.6, 100))), ("jungle", 0.9, ((19.6, 97.7), (18.3, 98.1))),
    ("mountain", 1.2, ((26.6, 95.4), (25.4, 94.5))), ("mountain", 1.1, ((23.9, 93.6), (21.2, 93.8), (19.7, 94.3))),
    ("mountain", 1.3, ((26.7, 98.4), (25.3, 98.1))), ("mountain", 1.1, ((26.7, 99.4), (25.3, 99.7), (23.8, 99.7))),
    ("mountain", 0.9, ((26.5, 100.6), (25.9, 101.2))), ("mountain", 0.8, ((22.6, 99.1), (21.7, 99.2))),
    ("mountain", 0.7, ((19.5, 96.85), (18.3, 97.2))), ("mountain", 0.9, ((24.8, 100.8), (23.9, 101.1))),
    ("clear", 3.2, ((22.3, 95.5), (20.7, 95.3))), ("clear", 1.4, ((20.5, 95), (18.6, 95.3), (17.3, 95.6))),
    ("clear", 1.1, ((21, 96.1), (18.8, 96.45), (17.3, 96.6))), ("clear", 2.2, ((17.2, 95.3), (17, 96.3))),
    ("clear", 1.0, ((17.2, 97.2), (16.3, 97.7))), ("clear", 0.9, ((24.9, 93.95), (24.5, 93.9))),
    ("clear", 1.6, ((26.2, 91.4), (26.5, 93.6))), ("clear", 1.7, ((24.8, 92.5), (24.2, 91.4), (22.2, 91.8))),
    ("clear", 0.9, ((25.4, 97.3), (24.3, 97.1))), ("clear", 0.8, ((25.5, 100.3), (25.4, 100.9))),
    ("clear", 0.9, ((21.5, 92), (20.2, 92.9))), ("swamp", 1.7, ((16.1, 94.8), (16.1, 95.5), (16.3, 96.2))),
    ("swamp", 0.9, ((20.1, 93.3), (19.3, 93.85))), ("swamp", 0.7, ((26.4, 96.4), (26.2, 96.7))),
)  # fmt: skip


def project(longitude, latitude):
    x, y = axial_to_point(NUMBERING.counts_to_axial(*RAMREE), "flat")
    return x + (RAMREE_LATITUDE - latitude) * HEXES_SOUTH, y + (RAMREE_LONGITUDE - longitude) * HEXES_WEST


def outlines():
    features = json.loads(Path(__file__).with_name("outline.geojson").read_text())["features"]
    return {
        f["properties"]["name"]: shapely.transform(shape(f["geometry"]), project, interleaved=False) for f in features
    }


class Burma(Plan):
    def __init__(self):
        cells = ((column, row) for column in range(1, COLUMNS + 1) for row in range(1, ROWS + 1))
        super().__init__((column, row) for column, row in cells if column < KEY_CORNER[0] or row > KEY_CORNER[1])
        self.outlines, self.brooks = outlines(), []
        self._coast()
        self._borders()
        self._waters()
        self._towns()
        for route, ways in WAYS.items():
            for way in ways:
                self.add_route(route, self._way(route, way.split(", ")))

    def _coast(self):
        """Slivers of land or water are tidied away, so that each hex is plainly sea, coast or inland."""
        banks = [shapely.Point(self.center(name)).buffer(0.42) for name in MUD_BANKS]
        land = shapely.union_all([shapely.make_valid(self.outlines["land"]), *banks]).buffer(0.12).buffer(-0.08)
        shapely.prepare(land)
        shares = {name: _share(shapely.Polygon(self.corners(name)), land) for name in self.layout.axial}
        sea = {name for name, share in shares.items() if share < MIN_LAND} | set(OPEN_WATER)
        inland = {name for name, share in shares.items() if share > MAX_LAND} - sea
        inland -= {other for name in sea for other in self.layout.neighbours(name).values()}
        land = land.union(self.area(inland)).difference(self.area(sea).buffer(0.13))
        x, y = self.center("3629")
        mainland = shapely.box(x - 0.45, y - 0.6, x + 0.45, y - 0.24)
        island = shapely.LineString([(x, y + 0.27), (x + 0.06, y + 1.1), (x - 0.05, y + 1.95)]).buffer(0.33)
        self.land = wavering(rounded(land.union(mainland), 0.09).union(island), 0.02).buffer(0)
        sea -= {"3629", "3630", "3631"}
        self.features["coast"] = set(shares) - sea - inland
        self.terrain = dict.fromkeys(self.layout.axial, "jungle")
        for terrain, reach, points in RELIEF:
            line = shapely.LineString([project(longitude, latitude) for latitude, longitude in points])
            for name in self.layout.axial:
                if line.distance(shapely.Point(self.center(name))) < reach + 0.7 * chance(name, terrain) - 0.3:
                    self.terrain[name] = terrain
        for name in self.features["coast"]:
            self.terrain[name] = "swamp" if self.terrain[name] == "swamp" else "clear"
        self.terrain |= dict.fromkeys(sorted(sea), "sea")

    def _borders(self):
        lands = {
            "Myanmar": "burma",
            "India": "india",
            "Bangladesh": "india",
            "China": "china",
            "Laos": "",
            "Thailand": "",
        }
        country = {
            name: lands[min(lands, key=lambda land: self.outlines[land].distance(shapely.Point(self.center(name))))]
            for name, terrain in self.terrain.items()
            if terrain != "sea"
        }
        for name, own in country.items():
            others = self.layout.neighbours(name).values()
            self.barriers["border"] |= {pair_id(name, other) for other in others if country.get(other, own) != own}

    def _on_map(self, river):
        parts = shapely.get_parts(self.outlines[river].intersection(self.area(self.layout.axial)))
        return max(parts, key=lambda part: part.length)

    def _waters(self):
        sides = [side for river in MAJOR_RIVERS for side in self.hexsides_along(self._on_map(river))]
        sides += [pair_id(*side.split("/")) for channel in CHANNELS for side in channel.split()]
        ashore = (side for side in sides if all(self.terrain[name] != "sea" for name in self.layout.hexes_of(side)))
        self.barriers["major-river"] = set(ashore)
        self.barriers["lake"] = {side for lake in LAKES.values() for side in lake.split()}
        for river in MINOR_RIVERS:
            self.brooks.append(self.hexes_along(self._on_map(river)))
            self.features["minor-river"] |= set(self.brooks[-1])

    def _towns(self):
        self.towns = {}
        for town, (latitude, longitude, kinds) in TOWNS.items():
            point = project(longitude, latitude)
            ashore = (name for name, terrain in self.terrain.items() if terrain != "sea")
            self.towns[town] = name = min(ashore, key=lambda name: math.dist(self.center(name), point))
            self.names[name] = town
            for kind in kinds:
                self.features[FEATURES[kind]].add(name)
        self.features["port"].add("3629")  # the misprint: Ramree's port belongs in 3630

    def _way(self, route, stops):
        def toll(a, b):
            side, at_sea = pair_id(a, b), self.terrain[b] == "sea"
            if route == "sea-lane":
                return 0 if at_sea else 9
            if at_sea or side in self.barriers["lake"]:
                return math.inf
            taken = any(side in sides for name, sides in self.routes.items() if name != route)
            return 2 * taken + 2 * (side in self.barriers["major-river"]) + 0.5 * chance(side)

        hexes = [self.towns.get(stops[0], stops[0])]
        for stop in (self.towns.get(stop, stop) for stop in stops[1:]):
            if stop in self.layout.directions:
                hexes.append(stop)
            else:
                hexes += self.hexes_along(shapely.LineString([self.center(hexes[-1]), self.center(stop)]), toll)[1:]
        return hexes


def _share(outline, land):
    return 1 if land.contains(outline) else outline.intersection(land).area / outline.area
