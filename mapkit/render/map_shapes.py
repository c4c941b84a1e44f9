"""The shapes of a map's hexes and hexsides."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from mapkit.geometry.hexes import Point
from mapkit.geometry.lines import side_reached
from mapkit.model.layout import is_hexside
from mapkit.model.map import Map
from mapkit.model.vocabulary import LAYERS
from mapkit.render import groups, symbols
from mapkit.render.projection import Projection
from mapkit.render.scene import Areas, Outline, Shape, Strokes, Texts, between, closed, text_width
from mapkit.render.style import INK, PAPER, Style, ink_on
from mapkit.render.symbols import BARRIER_WIDTH, FEATURE_RADIUS, MIN_TEXT_SIZE, ROUTE_WIDTH

PICTURE_LAYERS = (*LAYERS, "regions", "links", "names")

_MAX_NAME_LENGTH = 40
_CURVE_STEPS = 8
_MIN_GRID_PITCH = 6  # at a smaller pitch the grid's lines would hide the terrain


@dataclass(frozen=True)
class Marks:
    """What a caller asks for: places to outline, hexes to join with a line, and a short text on some places.

    Only `layers` are drawn. `named` has `regions`, `chains` or both, for those whose names are written on the map.
    """

    highlight: Sequence[str] = ()
    trail: Sequence[str] = ()
    labels: Mapping[str, str] = field(default_factory=dict)
    layers: Sequence[str] = PICTURE_LAYERS
    named: Sequence[str] = ()


class Drawing:
    """Over a scan, terrain is a ring and a tag in each hex, which leaves the print in view for comparing."""

    def __init__(
        self, map: Map, projection: Projection, styles: Mapping[str, Mapping[str, Style]], over_scan: bool
    ) -> None:
        self.map, self.projection, self.styles, self.over_scan = map, projection, styles, over_scan
        self.layout, self.pitch = map.layout, projection.pitch
        self.hexes = {hex_id: map.data["hexes"][hex_id] for hex_id in projection.hexes}
        hexsides = map.hexsides
        if len(self.hexes) < len(map.hexes):
            near = {side for hex_id in self.hexes for side in self.layout.hexsides_of(hex_id)}
            hexsides = {side: hexsides[side] for side in sorted(near) if side in hexsides}
        self.hexsides = [
            (record, [border for border in self.layout.borders(side) if border[0] in self.hexes])
            for side, record in hexsides.items()
        ]

    def shapes(self, marks: Marks, size: tuple[int, int]) -> list[Shape]:
        def layer(name: str, shapes: Iterator[Shape]) -> Iterable[Shape]:
            return shapes if name in marks.layers else ()

        small_print = self._small_print() if "terrain" in marks.layers else self._ids()
        return [
            *layer("terrain", self._terrain()),
            *self._grid(),
            *layer("regions", self._region_borders()),
            *(groups.chain_shapes(self.map, self.projection) if "chains" in marks.named else ()),
            *(small_print if self.over_scan else ()),  # its tags would break the lines
            *layer("barriers", self._barriers()),
            *layer("routes", self._routes()),
            *layer("links", self._links()),
            *(() if self.over_scan else small_print),
            *layer("features", self._features()),
            *self._outlined(marks),
            *layer("names", self._names()),
            *groups.label_shapes(self.map, self.projection, marks.named, size),
            *self._labels(marks),
        ]

    def _below(self, hex_id: str, down: float, right: float = 0) -> Point:
        x, y = self.projection.center(hex_id)
        return x + right * self.pitch, y + down * self.pitch

    def _shrunk(self, hex_id: str, share: float) -> list[Point]:
        center = self.projection.center(hex_id)
        return [between(center, corner, share) for corner in self.projection.outline(hex_id)]

    def _by_terrain(self) -> Iterator[tuple[Style, list[str]]]:
        groups = defaultdict(list)
        for hex_id, record in self.hexes.items():
            groups[record["terrain"]].append(hex_id)
        return ((self.styles["terrain"][name], hexes) for name, hexes in sorted(groups.items()))

    def _terrain(self) -> Iterator[Shape]:
        for style, hexes in self._by_terrain():
            if self.over_scan:
                yield Strokes([closed(self._shrunk(hex_id, 0.89)) for hex_id in hexes], style.color, self.pitch * 0.09)
            else:
                yield Areas([self.projection.outline(hex_id) for hex_id in hexes], style.color)

    def _grid(self) -> Iterator[Shape]:
        if self.pitch >= _MIN_GRID_PITCH:
            grid: list[Outline] = []
            for hex_id in self.hexes:
                grid.append(self.projection.outline(hex_id)[:4])
                rim = (side for side in (3, 4, 5) if self.layout.neighbour(hex_id, side) not in self.hexes)
                grid += (self.projection.side(hex_id, side) for side in rim)
            yield Strokes(grid, INK, max(0.5, self.pitch / 64), opacity=0.7 if self.over_scan else 0.35)

    def _small_print(self) -> Iterator[Shape]:
        """Over a scan the id joins the terrain's tag, since most maps print their own at the top of the hex."""
        size = self.pitch * 0.16
        if size < MIN_TEXT_SIZE:
            return
        down = 0.35 if self.layout.orientation == "flat" else 0.3
        for style, hexes in self._by_terrain():
            codes = [(self._below(hex_id, down), style.code + self._height(hex_id)) for hex_id in hexes]
            if self.over_scan:
                ids = [(at, f"{name[:_MAX_NAME_LENGTH]} {code}") for name, (at, code) in zip(hexes, codes, strict=True)]
            else:
                ids = [(self._below(hex_id, -down), hex_id[:_MAX_NAME_LENGTH]) for hex_id in hexes]
                yield Texts(codes, size * 0.9, ink_on(style.color))
            fitted = size * min(1, self.pitch * 0.64 / max(text_width(text, size) for _, text in ids))
            if self.over_scan:
                yield Areas([_tag(point, text, fitted) for point, text in ids], style.color)
            yield Texts(ids, fitted, ink_on(style.color))

    def _ids(self) -> Iterator[Shape]:
        ids = [(self._below(name, 0.33 if self.over_scan else -0.33), name[:_MAX_NAME_LENGTH]) for name in self.hexes]
        if (size := self.pitch * 0.16) >= MIN_TEXT_SIZE:
            yield Texts(ids, size * min(1, self.pitch * 0.64 / max(text_width(it, size) for _, it in ids)), halo=PAPER)

    def _height(self, hex_id: str) -> str:
        return f" {self.hexes[hex_id]['elevation']:g}" if "elevation" in self.hexes[hex_id] else ""

    def _region_borders(self) -> Iterator[Shape]:
        """Each side of a border has its own line, just inside its hexes, clear of any barrier."""
        courses, every = [], self.map.data["hexes"]
        for hex_id, record in self.hexes.items():
            if regions := record.get("regions"):
                for side, other in self.layout.neighbours(hex_id).items():
                    theirs = every[other].get("regions", ())
                    if regions != theirs and any(region not in theirs for region in regions):
                        inner = self._shrunk(hex_id, 0.76)
                        courses.append((inner[side], inner[(side + 1) % 6]))
        return symbols.border_shapes(courses, self.pitch)

    def _barriers(self) -> Iterator[Shape]:
        courses: dict[tuple[str, int], list[Outline]] = defaultdict(list)
        facing = defaultdict(list)
        for record, borders in self.hexsides:
            names, ends = record.get("barriers", ()), self.projection.side(*borders[0])
            for index, name in enumerate(names):
                courses[name, len(names)].append(_aside(*ends, self._lane(index, len(names), BARRIER_WIDTH)))
            for name, hex_id in record.get("faces", {}).items():
                facing[name].append((*ends, self.projection.center(hex_id)))
        for name, sides in facing.items():
            yield from symbols.facing_shapes(self.styles["barriers"][name].color, sides)
        for (name, sharing), lines in sorted(courses.items()):
            width = self.pitch * BARRIER_WIDTH * (0.75 if sharing > 1 or self.over_scan else 1)
            yield from symbols.line_shapes(self.styles["barriers"][name], lines, width)

    def _lane(self, index: int, count: int, width: float) -> float:
        """How far aside one of several lines that run together is drawn."""
        return (index - (count - 1) / 2) * width * self.pitch

    def _routes(self) -> Iterator[Shape]:
        """A hex's own lines where it has them, and elsewhere a course through it between the sides crossed."""
        courses: dict[str, list[Outline]] = defaultdict(list)
        traced = set()
        for hex_id, record in self.hexes.items():
            for line in record.get("lines", ()):
                points = line["points"]
                courses[line["route"]].append([self.projection.inside(hex_id, point) for point in points])
                sides = (side_reached(points[end], self.layout.orientation) for end in (0, -1))
                traced |= {(hex_id, line["route"], side) for side in sides}
        gates = defaultdict(list)
        for record, borders in self.hexsides:
            names = record.get("routes", ())
            for index, name in enumerate(names):
                share = 0.5 + self._lane(index, len(names), 2.8 * ROUTE_WIDTH) / self.pitch
                gate = between(*self.projection.side(*borders[0]), share)
                for hex_id, side in borders:
                    if (hex_id, name, side) not in traced:
                        gates[hex_id, name].append(gate)
        for (hex_id, name), points in gates.items():
            center = self.projection.center(hex_id)
            if len(points) == 2:
                courses[name].append(_curve(points[0], center, points[1]))
            else:
                courses[name] += [(point, center) for point in points]
        for name, lines in sorted(courses.items()):
            yield from symbols.line_shapes(self.styles["routes"][name], lines, self.pitch * ROUTE_WIDTH)

    def _links(self) -> Iterator[Shape]:
        """An arc between two hexes. A link to a space, or out of the picture, is a stub that names its far end."""
        courses, texts = [], []
        for link in self.map.data.get("links", {}):
            ends = link.split("/")
            shown = [end for end in ends if end in self.hexes]
            if len(shown) == 2:
                start, end = map(self.projection.center, shown)
                courses.append(_curve(start, between(*_aside(start, end, math.dist(start, end) / 5)), end, 24))
            elif shown:
                other = ends[1 - ends.index(shown[0])]
                stubs = sum(start == self.projection.center(shown[0]) for start, *_ in courses)
                courses.append([self.projection.center(shown[0]), self._below(shown[0], 0.2 * stubs - 0.1, 0.35)])
                name = self.map.data.get("spaces", {}).get(other, {}).get("name", other)
                texts.append((self._below(shown[0], 0.2 * stubs - 0.1, 0.45), f"to {name[:_MAX_NAME_LENGTH]}"))
        yield from symbols.link_shapes(courses, self.pitch)
        if (size := self.pitch * 0.17) >= MIN_TEXT_SIZE:
            yield Texts(texts, size, symbols.LINK_COLOR, PAPER, centred=False)

    def _features(self) -> Iterator[Shape]:
        points = defaultdict(list)
        for hex_id, record in self.hexes.items():
            names = record.get("features", ())
            for index, name in enumerate(names):
                apart = min(2.2 * FEATURE_RADIUS, 0.9 / len(names))
                points[name].append(self._below(hex_id, -0.03, (index - (len(names) - 1) / 2) * apart))
        for name, found in sorted(points.items()):
            yield from symbols.feature_shapes(self.styles["features"][name], found, self.pitch * 0.9)

    def _names(self) -> Iterator[Shape]:
        named = [
            (self._below(hex_id, 0.2), record["name"]) for hex_id, record in self.hexes.items() if "name" in record
        ]
        for record, borders in self.hexsides:
            if "name" in record:
                named.append((between(*self.projection.side(*borders[0])), record["name"]))
        if (size := self.pitch * 0.17) >= MIN_TEXT_SIZE:
            yield Texts([(point, name[:_MAX_NAME_LENGTH]) for point, name in named], size, halo=PAPER, bold=True)

    def _is_shown(self, place: str) -> bool:
        return any(hex_id in self.hexes for hex_id in (self.layout.hexes_of(place) if is_hexside(place) else [place]))

    def _outlined(self, marks: Marks) -> Iterator[Shape]:
        """A hexside gets a frame round it, so that what it holds stays in view."""
        frames: list[Outline] = []
        for place in filter(self._is_shown, marks.highlight):
            if is_hexside(place):
                start, end = self.projection.ends(place)
                start, end = between(start, end, -0.12), between(start, end, 1.12)
                frames.append(closed([*_aside(start, end, self.pitch * 0.17), *_aside(end, start, self.pitch * 0.17)]))
            else:
                frames.append(closed(self.projection.outline(place)))
        yield from symbols.marked_shapes(frames, max(1.2, self.pitch * 0.035))
        if trail := [self.projection.center(hex_id) for hex_id in marks.trail if hex_id in self.hexes]:
            rings = [closed(symbols.polygon(trail[0], self.pitch * 0.08)), *_arrow_head(trail, self.pitch * 0.3)]
            yield from symbols.marked_shapes([trail + trail[-1:], *rings], max(1.5, self.pitch * 0.07))

    def _labels(self, marks: Marks) -> Iterator[Shape]:
        size = max(self.pitch * 0.26, MIN_TEXT_SIZE * 1.6)
        texts = [(self.projection.middle(place), text) for place, text in marks.labels.items() if self._is_shown(place)]
        yield Areas([_tag(point, text, size * 1.15) for point, text in texts], INK)
        yield Texts(texts, size, PAPER, bold=True)


def _tag(point: Point, text: str, size: float) -> list[Point]:
    (x, y), dx, dy = point, text_width(text, size) / 2 + size * 0.2, size * 0.6
    return [(x - dx, y - dy), (x + dx, y - dy), (x + dx, y + dy), (x - dx, y + dy)]


def _aside(start: Point, end: Point, offset: float) -> tuple[Point, Point]:
    share = offset / (math.dist(start, end) or 1)
    dx, dy = (start[1] - end[1]) * share, (end[0] - start[0]) * share
    return (start[0] + dx, start[1] + dy), (end[0] + dx, end[1] + dy)


def _curve(start: Point, bend: Point, end: Point, steps: int = _CURVE_STEPS) -> list[Point]:
    shares = (step / steps for step in range(steps + 1))
    return [between(between(start, bend, share), between(bend, end, share), share) for share in shares]


def _arrow_head(trail: list[Point], length: float) -> Iterator[Outline]:
    if len(trail) > 1 and (apart := math.dist(trail[-1], trail[-2])):
        back = between(trail[-1], trail[-2], length / apart)
        yield [_aside(back, trail[-1], length * 0.6)[0], trail[-1], _aside(back, trail[-1], -length * 0.6)[0]]
