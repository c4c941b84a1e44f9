"""The courses of routes inside each hex."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import cv2
import numpy as np

from mapkit.digitize.hexsides.strips import HEIGHT, WIDTH
from mapkit.digitize.hexsides.strokes import CHANNEL_WEIGHTS
from mapkit.digitize.hexsides.untangling import keep_beside, stop_at_junction
from mapkit.digitize.hexsides.wayfinding import CELLS_PER_HEX, INSIDE, POINTS, Port, inner_cells, spread, step_costs
from mapkit.digitize.lattice import Floats, Indices, Lattice, Mask, Pixels, Singles
from mapkit.digitize.patches import batches, cut_patches
from mapkit.geometry.hexes import RADIUS, Orientation, Point, corners, side_middle
from mapkit.geometry.lines import depth, nearest_on_course

CORNER_CLEARANCE = 0.045  # these four are in hex units
PORT_GAP = 0.04  # between two routes on one hexside
TOLERANCE = 0.016  # of the simplified lines
MIN_LENGTH = 0.1
DECIMALS = 3
FAINT = 0.15  # where there is less ink than this, a line goes straight on
SEEN = 130  # of 255: the network is as good as sure of a course
UNLIKE = 0.2  # what a course in another colour counts for; it may be a gap between dashes
DETOUR = 3.0  # bare steps that are put up with to make one line of two ports, rather than two branches
SHARED_CELLS = 7  # two lines that run together for longer than this are one line with branches

Lines = dict[int, list[tuple[str, list[Point]]]]


@dataclass(eq=False)
class _Line:
    route: int
    points: list[Point]
    through: bool  # from side to side
    branch: bool  # ends on an earlier line of its route


class Tracer:
    """A hex is traced again only when the routes that cross its outline change."""

    def __init__(self, pixels: Pixels, lattice: Lattice, courses: Pixels) -> None:
        self._pixels, self._lattice, self._courses = pixels, lattice, courses
        self._traced: dict[tuple[int, bytes], list[_Line]] = {}

    def trace(self, names: list[str], has: Mask, offsets: Floats, inks: Singles) -> Lines:
        """`has` and `offsets` are classes x hexsides, and `inks` is that x YCrCb."""
        lattice, offsets = self._lattice, _port_offsets(has, offsets)
        ports = np.where(has, offsets, np.inf).T[lattice.hex_sides]  # hexes x directions x classes
        entered = np.flatnonzero(np.isfinite(ports).any(axis=(1, 2)))
        keys = {index: (index, ports[index].tobytes()) for index in entered.tolist()}
        new = np.array([index for index, key in keys.items() if key not in self._traced], np.intp)
        found: dict[int, list[_Line]] = defaultdict(list)
        for route in range(len(names)):
            hexes = new[has[route][lattice.hex_sides[new]].any(axis=1)]
            for batch in batches(len(hexes), 128):
                for index, own, ink in self._hexes(hexes[batch], ports[hexes[batch], :, route], inks[route]):
                    found[index] += _lines(route, own, ink)
        self._traced |= {keys[index]: _finished(lines, lattice) for index, lines in found.items()}
        return {index: [(names[line.route], line.points) for line in self._traced[key]] for index, key in keys.items()}

    def _hexes(self, hexes: Indices, offsets: Floats, inks: Singles) -> Iterator[tuple[int, list[Port], Singles]]:
        """Each hex with one route's ports and the ink on its cells. `offsets` is hexes x directions, or infinite."""
        lattice, crossed = self._lattice, np.isfinite(offsets)
        outline, inner = np.array(corners(lattice.orientation)), inner_cells(lattice.orientation)
        owned = lattice.sides[lattice.hex_sides[hexes], 0] == hexes[:, None]
        rows, directions = np.nonzero(crossed)
        shares = 0.5 + np.where(owned, offsets, -offsets)[crossed] / RADIUS
        points = outline[directions] + shares[:, None] * (outline[(directions + 1) % 6] - outline[directions])
        cells = inner[((POINTS[inner] ** 2).sum(axis=1) - 2 * points @ POINTS[inner].T).argmin(axis=1)]
        ink = self._seen(hexes, owned) * (
            UNLIKE + (1 - UNLIKE) * self._likeness(hexes, inks[lattice.hex_sides[hexes]], crossed)
        )
        totals = spread(step_costs(ink, inner).take(rows, axis=1), cells).T.copy()
        for row, index in enumerate(hexes.tolist()):
            own = np.flatnonzero(rows == row)
            yield index, [Port(tuple(points[k].tolist()), int(cells[k]), totals[k]) for k in own], ink[:, row]

    def _seen(self, hexes: Indices, owned: Mask) -> Singles:
        """Cells x hexes: where the network sees a route of any class."""
        orientation, ink = self._lattice.orientation, np.zeros((len(POINTS), len(hexes)), np.float32)
        for direction, sides in enumerate(self._lattice.hex_sides[hexes].T):
            courses = self._courses[sides] / np.float32(SEEN)
            courses = np.where(owned[:, direction, None, None], courses, courses[..., ::-1, ::-1])
            np.maximum(
                ink, _resampling(direction, orientation) @ courses[..., : WIDTH // 4].reshape(len(hexes), -1).T, out=ink
            )
        return np.minimum(ink, 1)

    def _likeness(self, hexes: Indices, inks: Singles, crossed: Mask) -> Singles:
        """Cells x hexes: 1 at the colour that the route has where it enters, and 0 at the hex's usual colour."""
        steps, size = self._lattice.frames[hexes] / (2 * CELLS_PER_HEX), 2 * math.isqrt(len(POINTS))
        patches = cut_patches(self._pixels, self._lattice.centers[hexes], steps, (size, size))
        colors = cv2.cvtColor(patches.reshape(-1, size, 3), cv2.COLOR_RGB2YCrCb).reshape(len(hexes), -1, 3)
        ink = (inks * crossed[..., None]).sum(axis=1) / crossed.sum(axis=1, dtype=np.float32)[:, None]
        apart = (np.abs(colors - ink[:, None]) @ CHANNEL_WEIGHTS).reshape(len(hexes), size, size)
        apart = np.minimum(apart[:, ::2], apart[:, 1::2])  # the best of four pixels, so that no thin line is lost
        apart = np.minimum(apart[..., ::2], apart[..., 1::2]).reshape(len(hexes), -1).T
        likeness: Singles = np.maximum(1 - apart / (np.median(apart, axis=0) + 1), 0)
        return likeness


@cache
def _resampling(direction: int, orientation: Orientation) -> Singles:
    """Cells x the pixels in the owner's half of a strip's courses: the weights of bilinear interpolation."""
    x, y = 2 * np.array(side_middle(direction, orientation))
    columns = (POINTS @ (x, y) * WIDTH / 2 - 0.5).clip(None, WIDTH // 4 - 1)
    rows = (POINTS @ (-y, x) * WIDTH + HEIGHT / 2) / 2 - 0.5
    down, across = (
        np.maximum(1 - np.abs(at[:, None] - np.arange(count)), 0)
        for at, count in ((rows, HEIGHT // 2), (columns, WIDTH // 4))
    )
    return np.asarray(down[:, :, None] * across[:, None], np.float32).reshape(len(POINTS), -1)


def _port_offsets(has: Mask, crossings: Floats) -> Floats:
    """Classes x hexsides: where each route crosses, kept clear of the corners and of other routes."""
    limit = RADIUS / 2 - CORNER_CLEARANCE
    offsets: Floats = np.clip(crossings, -limit, limit)
    for side in np.flatnonzero(has.sum(axis=0) > 1):
        routes = sorted(np.flatnonzero(has[:, side]), key=lambda route: crossings[route, side])
        room = np.arange(len(routes)) * min(PORT_GAP, 2 * limit / len(routes))
        offsets[routes, side] = np.minimum(np.maximum.accumulate(offsets[routes, side] - room), limit - room[-1]) + room
    return offsets


def _lines(route: int, ports: list[Port], ink: Singles) -> list[_Line]:
    """Lines from side to side where the ink runs so, then branches to them."""
    if len(ports) == 1:
        return [_Line(route, _dead_end(ports[0], ink), through=False, branch=False)]
    lines: list[_Line] = []
    drawn: list[int] = []
    free = list(ports)
    for first, last in sorted(combinations(ports, 2), key=lambda pair: _awkwardness(*pair)):
        if first not in free or last not in free:
            continue
        way = first.way_to(last.cell)
        if not drawn or _stands_alone(first, last, way, drawn):
            lines.append(_Line(route, _simplified(first.point, way, last.point, ink), through=True, branch=False))
            drawn += way
            free = [port for port in free if port not in (first, last)]
    while free:
        port = min(free, key=lambda port: float(port.totals[drawn].min()))
        way = port.way_to(drawn[port.totals[drawn].argmin()])
        x, y = POINTS[way[-1]].tolist()
        lines.append(_Line(route, _simplified(port.point, way, (x, y), ink), through=False, branch=True))
        drawn += way
        free.remove(port)
    return lines


def _awkwardness(first: Port, last: Port) -> float:
    """Low for ports that ink joins; among those, lowest for the pair that goes straightest across."""
    return first.bare_steps(last.cell) - DETOUR * math.dist(first.point, last.point)


def _stands_alone(first: Port, last: Port, way: list[int], drawn: list[int]) -> bool:
    """Whether the way between two ports is a line of its own, which at most crosses those already drawn."""
    gaps = np.abs(POINTS[way][:, None] - POINTS[drawn]).max(axis=2).min(axis=1)
    as_branches = sum(port.bare_steps(drawn[port.totals[drawn].argmin()]) for port in (first, last))
    return int((gaps < PORT_GAP).sum()) <= SHARED_CELLS and first.bare_steps(last.cell) < as_branches + DETOUR


def _dead_end(port: Port, ink: Singles) -> list[Point]:
    way = port.way_to(port.furthest_ink())
    x, y = POINTS[way[-1]].tolist()
    if math.dist(port.point, (x, y)) < MIN_LENGTH:
        return [port.point, (0.0, 0.0)]  # no ink to follow: the route is only known to enter the hex
    return _simplified(port.point, way, (x, y), ink)


def _simplified(start: Point, way: list[int], end: Point, ink: Singles) -> list[Point]:
    cells = np.array(way[1:-1], np.intp)
    points = np.concatenate([[start], POINTS[cells[ink[cells] > FAINT]], [end]])
    # Evening out the mesh's steps is only sound between close points; the ends of a gap stay put.
    close = np.hypot(*(points[2:] - points[:-2]).T) < 1.2 * MIN_LENGTH
    points[1:-1][close] = ((points[:-2] + points[1:-1] + points[2:]) / 3)[close]
    kept = cv2.approxPolyDP(points.astype(np.float32), TOLERANCE, False).reshape(-1, 2).tolist()
    return [start, *((x, y) for x, y in kept[1:-1]), end]


def _finished(lines: list[_Line], lattice: Lattice) -> list[_Line]:
    """One hex's lines with false crossings undone, each branch ending on a point of its trunk, and rounded."""
    for index, trunk in enumerate(lines):
        for line in lines:
            if trunk.through and line.route != trunk.route and not (line.through and lines.index(line) < index):
                line.points = keep_beside(line.points, trunk.points, lattice.orientation)
    for line in lines:
        if not (line.through or line.branch):
            line.points = stop_at_junction(line.points, [other.points for other in lines if other.route != line.route])
    for line in lines:
        inner = slice(1, -1 if line.through else None)
        line.points[inner] = [_inside(point, lattice.orientation) for point in line.points[inner]]
    for index, line in enumerate(lines):
        if line.branch:
            _join(line, [trunk for trunk in lines[:index] if trunk.route == line.route], lattice.orientation)
    for line in lines:
        rounded = ((round(x, DECIMALS) + 0.0, round(y, DECIMALS) + 0.0) for x, y in line.points)
        line.points = list(dict.fromkeys(rounded))
    return lines


def _join(branch: _Line, trunks: list[_Line], orientation: Orientation) -> None:
    spots = [nearest_on_course(branch.points[-1], tuple(trunk.points)) for trunk in trunks]
    (_, segment, spot), trunk = min(zip(spots, trunks, strict=True), key=lambda pair: pair[0])
    spot = _inside(spot, orientation)
    near = [point for point in trunk.points[1:-1] if math.dist(point, spot) < 2 * TOLERANCE]
    if not near:
        trunk.points.insert(segment + 1, spot)
    branch.points[-1] = near[0] if near else spot


def _inside(point: Point, orientation: Orientation) -> Point:
    """Only a port may lie so near the outline that it counts as reaching a side."""
    if math.hypot(*point) <= INSIDE:
        return point
    share = min(1, INSIDE / (0.5 - min(depth(point, side, orientation) for side in range(6))))
    return point[0] * share, point[1] * share
