"""The panel under a picture: the map's title and description, and what each symbol means."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from mapkit.files.findings import listing
from mapkit.geometry.hexes import RADIUS, Point
from mapkit.model.map import Map
from mapkit.render import symbols
from mapkit.render.scene import Areas, Outline, Scene, Shape, Strokes, Texts, closed, text_width
from mapkit.render.style import INK, Style, ink_on

MIN_WIDTH = 560

_MAX_ENTRIES = 60
_MAX_LINES = 6
_MAX_NAME_LENGTH = 44

Symbol = Callable[[Point], Iterable[Shape]]


def add_key(scene: Scene, map: Map, styles: Mapping[str, Mapping[str, Style]], layers: Sequence[str]) -> None:
    """Make the scene taller, and draw the key to some layers in the new part."""
    scene.width = max(scene.width, MIN_WIDTH)
    key = _Key(scene)
    key.paragraph(map.data.get("title", map.id), 1.5, bold=True)
    key.paragraph(map.data.get("description", ""))
    for layer in (layer for layer in styles if layer in layers):
        classes = styles[layer]
        names = {name: map.legend[layer][name].get("name", name) for name in classes}
        key.row(layer, [(names[name], partial(key.sample, layer, style)) for name, style in classes.items()])
    key.row("other", list(_other_entries(key, map, layers)))
    if map.regions and "regions" in layers:
        key.paragraph("Regions: " + listing((entry.get("name", name) for name, entry in map.regions.items()), most=20))
    scene.height = math.ceil(key.top + key.size)


def _other_entries(key: _Key, map: Map, layers: Sequence[str]) -> Iterator[tuple[str, Symbol]]:
    if map.regions and "regions" in layers:
        yield "edge of a region", lambda point: symbols.border_shapes([key.dash(point)], key.pitch)
    if "links" in map.data and "links" in layers:
        yield "link", lambda point: symbols.link_shapes([key.dash(point)], key.pitch)
    if "barriers" in layers and any("faces" in record for record in map.hexsides.values()):
        yield "the hex that a barrier faces", key.teeth
    if "north" in map.data["grid"]:
        yield "north", partial(key.arrow, map.data["grid"]["north"])


class _Key:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.size = min(40, max(13, scene.width / 110))
        self.pitch = self.size * 5
        self.top = scene.height + self.size * 0.6

    def paragraph(self, text: str, zoom: float = 1, *, bold: bool = False) -> None:
        size = self.size * zoom
        letters = int((self.scene.width - 2 * self.size) / (size * (0.7 if bold else 0.58)))
        for line in textwrap.wrap(text, letters, max_lines=_MAX_LINES):
            self.scene.shapes.append(
                Texts([((self.size, self.top + size * 0.8), line)], size, bold=bold, centred=False)
            )
            self.top += size * 1.6

    def row(self, heading: str, entries: list[tuple[str, Symbol]]) -> None:
        if not entries:
            return
        size, shapes = self.size, self.scene.shapes
        if len(entries) > _MAX_ENTRIES:
            entries = [*entries[:_MAX_ENTRIES], (f"and {len(entries) - _MAX_ENTRIES} more", lambda _: ())]
        x = indent = size * 7
        y = self.top + size * 1.4
        shapes.append(Texts([((size, y), heading)], size, bold=True, centred=False))
        for name, symbol in entries:
            width = size * 5 + text_width(name[:_MAX_NAME_LENGTH], size)
            if x > indent and x + width > self.scene.width:
                x, y = indent, y + size * 2.6
            shapes += symbol((x + size * 1.6, y))
            shapes.append(Texts([((x + size * 3.7, y), name[:_MAX_NAME_LENGTH])], size, centred=False))
            x += width
        self.top = y + size * 1.2

    def dash(self, point: Point) -> Outline:
        return [(point[0] - self.size * 1.5, point[1]), (point[0] + self.size * 1.5, point[1])]

    def sample(self, layer: str, style: Style, point: Point) -> Iterable[Shape]:
        if layer == "features":
            return symbols.feature_shapes(style, [point], self.pitch)
        if layer == "terrain":
            outline = symbols.polygon(point, self.size * 2.1 * RADIUS, 6)
            code = Texts([(point, style.code)], self.size * 0.85, ink_on(style.color))
            return Areas([outline], style.color), Strokes([closed(outline)], INK, self.size / 16), code
        width = symbols.ROUTE_WIDTH if layer == "routes" else symbols.BARRIER_WIDTH
        return symbols.line_shapes(style, [self.dash(point)], self.pitch * width)

    def teeth(self, point: Point) -> Iterator[Shape]:
        start, end = self.dash(point)
        yield Strokes([(start, end)], INK, self.size / 4)
        yield from symbols.facing_shapes(INK, [(start, end, (point[0], point[1] + self.pitch / 2))])

    def arrow(self, heading: float, point: Point) -> Iterator[Shape]:
        tip, _, left, right, _ = symbols.polygon(point, self.size * 1.1, 5, heading - 90)
        yield Areas([[tip, left, point, right]], INK)
