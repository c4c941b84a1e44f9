"""What a stand-in map holds, hex by hex, before it is drawn. Lengths are in hex units."""

import heapq
import math
import random
from collections import defaultdict
from itertools import pairwise

import shapely

from mapkit.geometry.hexes import axial_to_point, corners, point_to_axial
from mapkit.geometry.numbering import Numbering
from mapkit.model.layout import Layout, pair_id

NUMBERING = Numbering("flat", stagger="even")
LANE = 0.11  # how far aside each of two routes that share a hexside crosses it


def hex_id(column, row):
    return f"{column:02}{row:02}"


def chance(*key):
    """A number from 0 to 1 that depends only on the key, so that a change in one place alters no other."""
    return random.Random(str(key)).random()


class Plan:
    """Flat-topped hexes with even columns low. The four layers hold sets of places by class."""

    def __init__(self, cells):
        self.layout = Layout("flat", {hex_id(*cell): NUMBERING.counts_to_axial(*cell) for cell in cells})
        self.terrain = {}
        self.features, self.barriers, self.routes = defaultdict(set), defaultdict(set), defaultdict(set)
        self.names = {}
        self._paths = []

    def center(self, name):
        return axial_to_point(self.layout.axial[name], "flat")

    def hex_at(self, point):
        return self.layout.ids.get(point_to_axial(point, "flat"))

    def corners(self, name):
        x, y = self.center(name)
        return [(round(x + dx, 5), round(y + dy, 5)) for dx, dy in corners("flat")]

    def area(self, hexes):
        return shapely.union_all([shapely.Polygon(self.corners(name)) for name in sorted(hexes)]).buffer(1e-3, 1)

    def ends(self, hexside):
        name, side = self.layout.borders(hexside)[0]
        return self.corners(name)[side], self.corners(name)[(side + 1) % 6]

    def hexes_of(self, terrain):
        return [name for name, found in self.terrain.items() if found == terrain]

    def hexsides_along(self, line):
        """The unbroken run of hexsides that keeps closest to a line."""
        near, steps, sides = line.buffer(1.5), defaultdict(list), {}
        for name in self.layout.axial:
            if near.contains(shapely.Point(self.center(name))):
                for other in self.layout.neighbours(name).values():
                    a, b = self.ends(pair_id(name, other))
                    cost = 0.05 + line.distance(shapely.LineString([a, b]).centroid) ** 2
                    steps[a].append((b, cost))
                    steps[b].append((a, cost))
                    sides[a, b] = sides[b, a] = pair_id(name, other)
        start, end = (min(steps, key=lambda corner: math.dist(corner, line.coords[index])) for index in (0, -1))
        return [sides[step] for step in pairwise(_cheapest(start, end, steps.__getitem__))]

    def hexes_along(self, line, toll=lambda a, b: 0):
        """The run of hexes that keeps closest to a line, where a step from one to the next also costs its toll."""

        def steps(name):
            for other in self.layout.neighbours(name).values():
                yield other, 0.3 + line.distance(shapely.Point(self.center(other))) ** 2 + toll(name, other)

        axial = self.layout.axial
        start, end = (min(axial, key=lambda name: math.dist(self.center(name), line.coords[i])) for i in (0, -1))
        return _cheapest(start, end, steps)

    def add_route(self, route, hexes):
        """A direction at either end of the hexes leads the route off the map."""
        self._paths.append((route, hexes))
        self.routes[route] |= {hexside for hexside, _, _ in self._crossed(hexes)}

    def _crossed(self, hexes):
        """Each hexside on the way, a hex of it, and the way's heading there."""
        for a, b in pairwise(hexes):
            inside, other = (a, b) if a in self.layout.axial else (b, a)
            is_hex = other in self.layout.axial
            side = self.layout.direction(inside, other) if is_hex else self.layout.directions.index(other)
            hexside = self.layout.hexside(inside, side)
            middle = sum(complex(*end) for end in self.ends(hexside)) / 2
            outward = (middle - complex(*self.center(inside))) * 2
            yield hexside, middle, outward if inside == a else -outward

    def courses(self, route):
        """Each hex's lines of a route. Routes that share a hexside keep to their own sides of the way."""
        headings, gates = {}, defaultdict(dict)
        for name, hexes in self._paths:
            for hexside, middle, heading in self._crossed(hexes):
                sharing = [other for other in self.routes if hexside in self.routes[other]]
                aside = headings.setdefault(hexside, heading) * 1j * LANE * (2 * sharing.index(name) + 1 - len(sharing))
                if name == route:
                    for inside in self.layout.hexes_of(hexside):
                        gates[inside][hexside] = middle + aside, aside
        return {name: list(_through(complex(*self.center(name)), [*found.values()])) for name, found in gates.items()}

    def truth(self):
        """What is drawn: for each layer, the places of each class."""
        terrain = {name: self.hexes_of(name) for name in self.terrain.values()}
        layers = {"terrain": terrain, "features": self.features, "barriers": self.barriers, "routes": self.routes}
        return {layer: {name: sorted(found[name]) for name in sorted(found)} for layer, found in layers.items()}


def _through(center, gates):
    hub = center + sum(aside for _, aside in gates) / len(gates)
    if len(gates) == 2:
        (start, _), (end, _) = gates
        shares = (step / 10 for step in range(11))
        curves = [[(1 - t) ** 2 * start + 2 * t * (1 - t) * hub + t**2 * end for t in shares]]
    else:
        curves = [[gate, hub] for gate, _ in gates]
    return ([(round(z.real, 4), round(z.imag, 4)) for z in curve] for curve in curves)


def _cheapest(start, end, steps):
    queue, came_from = [(0, start, start)], {}
    while end not in came_from:
        cost, here, before = heapq.heappop(queue)
        if here not in came_from:
            came_from[here] = before
            for there, toll in steps(here):
                heapq.heappush(queue, (cost + toll, there, here))
    way = [end]
    while way[-1] != start:
        way.append(came_from[way[-1]])
    return way[::-1]
