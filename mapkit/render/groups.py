"""Regions and chains in a picture: their places, and their names."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean

from mapkit.geometry.hexes import Point
from mapkit.model.layout import is_hexside
from mapkit.model.map import Map
from mapkit.render.projection import Projection
from mapkit.render.scene import Areas, Box, Outline, Shape, Strokes, Texts, text_width
from mapkit.render.style import PAPER
from mapkit.render.symbols import CHAIN_COLOR, REGION_COLOR

GROUPS = ("regions", "chains")

_BAND_COLOR = "#f7c58f"
_MIN_LABEL_SIZE = 13
_MAX_NAME_LENGTH = 40
_MAX_TRIES = 200  # places, for a label that covers no other


def members(map: Map, group: str) -> dict[str, list[str]]:
    """The places of each region, or of each chain."""
    found = defaultdict(list)
    for place, record in (map.hexes if group == "regions" else map.hexsides).items():
        for name in record.get(group, ()):
            found[name].append(place)
    return found


def chain_shapes(map: Map, projection: Projection) -> Iterator[Shape]:
    """A band across the hexsides of a chain that is a route, and along those of any other."""
    shown, courses = set(projection.hexes), list[Outline]()
    for places in members(map, "chains").values():
        is_route = all("routes" in map.hexsides[place] for place in places)
        for place in places:
            for hex_id, side in map.layout.borders(place):
                if hex_id in shown:
                    across = projection.center(hex_id), projection.middle(place)
                    courses.append(across if is_route else projection.side(hex_id, side))
    yield Strokes(courses, _BAND_COLOR, projection.pitch * 0.24)


def label_shapes(map: Map, projection: Projection, groups: Sequence[str], size: tuple[int, int]) -> Iterator[Shape]:
    """Each name near the middle of what shows of its places. Small groups go first, as they have the least room."""
    shown, font = set(projection.hexes), max(_MIN_LABEL_SIZE, max(size) / 90)
    labels = []
    for group in groups:
        for name, places in members(map, group).items():
            own = [it for it in places if shown.intersection(map.layout.hexes_of(it) if is_hexside(it) else [it])]
            points = [(x, y) for x, y in (projection.middle(it) for it in own) if 0 < x < size[0] and 0 < y < size[1]]
            if group == "regions":  # above a hex's features
                points = [(x, y - projection.pitch * 0.3) for x, y in points]
            if points:
                labels.append((points, group, map.data[group][name].get("name", name)[:_MAX_NAME_LENGTH]))
    taken: list[Box] = []
    for points, group, text in sorted(labels, key=lambda label: len(label[0])):
        middle = fmean(x for x, _ in points), fmean(y for _, y in points)
        points.sort(key=lambda point: math.dist(point, middle))
        # Failing a free place, the label goes a line or more below the first.
        spots = [*points[:_MAX_TRIES], *((points[0][0], points[0][1] + lines * font * 1.6) for lines in range(1, 6))]
        boxes = [_label_box(spot, text, font, size) for spot in spots]
        box = next((box for box in boxes if not any(_overlap(box, other) for other in taken)), boxes[0])
        taken.append(box)
        left, top, right, bottom = box
        corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
        yield Areas([corners], REGION_COLOR if group == "regions" else CHAIN_COLOR)
        yield Texts([(((left + right) / 2, (top + bottom) / 2), text)], font, PAPER, bold=True)


def _label_box(point: Point, text: str, font: float, size: tuple[int, int]) -> Box:
    dx, dy = text_width(text, font) * 0.56 + font * 0.3, font * 0.75
    x, y = max(dx, min(point[0], size[0] - dx)), max(dy, min(point[1], size[1] - dy))
    return x - dx, y - dy, x + dx, y + dy


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
