"""Tiled's objects. Where one lies decides its place, so moving, drawing and deleting them edits the map."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from mapkit.files.document import Json
from mapkit.files.findings import Severity
from mapkit.formats.assembly import Assembly, add_name
from mapkit.formats.limits import MAX_TRACED_HEXSIDES
from mapkit.formats.nodes import Node, shown
from mapkit.formats.tiled.grid import TiledGrid
from mapkit.formats.tiled.layers import TILE_BITS, Layer
from mapkit.formats.tiled.properties import (
    HEXES,
    HEXSIDE_NAMES,
    HEXSIDES,
    HOLDS,
    LINE_FIELDS,
    NAMES,
    read_marks,
    read_properties,
    read_record,
)
from mapkit.formats.tiled.tilesets import Tilesets
from mapkit.formats.tiled.tracing import Crossing, crossed, followed, hugs_corners, nearest_side
from mapkit.geometry.hexes import Axial, Point, axial_to_point, direction_between, point_to_axial, step
from mapkit.model.layout import Layout
from mapkit.model.recipe import slug

_MAX_MARKER_WIDTH = 1.5  # in hex units; a wider shape is an area
_ELLIPSE_POINTS = 32
_MAX_AREA_TESTS = 200_000_000


@dataclass(frozen=True)
class Drawn:
    """An object, with its line or outline in hex units."""

    node: Node
    layer: Layer
    holds: Json  # its layer's properties
    points: list[Point]

    @property
    def middle(self) -> Point:
        xs, ys = zip(*self.points, strict=True)
        return (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2

    @property
    def kind(self) -> str:
        return self.node.text("type", "") or self.node.text("class", "")

    @property
    def label(self) -> str:
        return self.node.child("text").text("text", "") or self.node.text("name", "")


def drawn_objects(layers: list[Layer], grid: TiledGrid, tilesets: Tilesets) -> Iterator[Drawn]:
    for layer in layers:
        holds = read_marks(layer.node)
        for node in layer.node.children("objects"):
            x, y = node.number("x", 0) + layer.offset[0], node.number("y", 0) + layer.offset[1]
            angle = math.radians(node.number("rotation", 0))
            cos, sin = math.cos(angle), math.sin(angle)
            pixels = ((x + dx * cos - dy * sin, y + dx * sin + dy * cos) for dx, dy in _outline(node, tilesets))
            yield Drawn(node, layer, holds, [grid.pixel_to_point(pixel) for pixel in pixels])


def _gid(node: Node) -> int | None:
    text = str(node.values.get("gid", "")).strip()
    return int(text) & TILE_BITS if text.isdecimal() and len(text) <= 10 else None


def _outline(node: Node, tilesets: Tilesets) -> list[Point]:
    for key in ("polyline", "polygon"):
        if points := [(point.number("x"), point.number("y")) for point in node.children(key)]:
            return points + points[: key == "polygon"]
    width, height = node.number("width", 0), node.number("height", 0)
    if (gid := _gid(node)) is not None:
        (left, top), (width, height) = tilesets.box(gid, (width, height))
        return [(left, top), (left + width, top + height)]
    if node.flag("ellipse", False):
        angles = (2 * math.pi * n / _ELLIPSE_POINTS for n in range(_ELLIPSE_POINTS + 1))
        return [(width * (1 + math.cos(angle)) / 2, height * (1 + math.sin(angle)) / 2) for angle in angles]
    return [(0, 0), (width, 0), (width, height), (0, height), (0, 0)] if width or height else [(0, 0)]


class ObjectReader:
    """Puts what the objects say on hexes that have their ids already. `layout` is in the grid's coordinates."""

    def __init__(self, layout: Layout, tilesets: Tilesets, assembly: Assembly) -> None:
        self._layout, self._tilesets, self._assembly = layout, tilesets, assembly
        self._traced = 0.0
        self._area_tests = 0

    def read(self, drawn: Drawn) -> None:
        node, holds = drawn.node, drawn.holds.get(HOLDS)
        if "template" in node:
            self._remark(drawn, "not-carried", "only what differs from its template is read; detach it in Tiled")
        if holds == HEXES:
            return
        if holds in (HEXSIDES, HEXSIDE_NAMES):
            axial, side = nearest_side(drawn.middle, self._layout.orientation)
            record = self._hexside(drawn, (axial, step(axial, side, self._layout.orientation)))
            if holds == HEXSIDES:
                record |= read_record(node, is_hex=False) | record
            elif drawn.label:
                record["name"] = drawn.label
        elif "polyline" in node or ("polygon" in node and not LINE_FIELDS.keys().isdisjoint(drawn.holds)):
            self._read_line(drawn)
        elif holds != NAMES and "text" not in node and "gid" not in node and self._is_area(drawn):
            self._read_area(drawn)
        else:
            self._read_marker(drawn)

    def _remark(self, drawn: Drawn, code: str, what: str, severity: Severity = "warning") -> None:
        subject = f"the object {shown(drawn.label)}" if drawn.label else "an object"
        message = f"{subject} in the layer {shown(drawn.layer.name)}: {what}"
        self._assembly.findings.append(drawn.node.finding(code, message, severity))

    def _hexside(self, drawn: Drawn, hexes: Crossing) -> Json:
        for inside, other in (hexes, hexes[::-1]):
            side = direction_between(inside, other, self._layout.orientation)
            if inside in self._layout.ids and side is not None:
                hexside = self._layout.hexside(self._layout.ids[inside], side)
                self._assembly.sources.setdefault(hexside, drawn.node.finding)
                return self._assembly.hexsides.setdefault(hexside, {})
        self._remark(drawn, "off-map", "what lies off the map is left out")
        return {}

    def _read_line(self, drawn: Drawn) -> None:
        self._traced += sum(math.dist(*segment) for segment in pairwise(drawn.points))
        if self._traced > MAX_TRACED_HEXSIDES:
            raise drawn.node.error("over-limit", f"the lines are over the limit of {MAX_TRACED_HEXSIDES:,} hexes long")
        along = hugs_corners(drawn.points, self._layout.orientation)
        stated = read_marks(drawn.node)
        word, name = next(((w, p[w]) for p in (stated, drawn.holds) for w in LINE_FIELDS if p.get(w)), ("", ""))
        if not word:
            word, name = "barrier" if along else "route", drawn.kind or drawn.layer.node.text("name", "line")
            how = "follows hexsides" if along else "runs through hexes"
            self._remark(drawn, "assumed", f"it {how}, so it is read as the {word} {name}", "note")
        trace = followed if word == "barrier" or (word == "chain" and along) else crossed
        on_map, astray = False, False
        for hexes in trace(drawn.points, self._layout.orientation):
            if hexes and (hexes[0] in self._layout.ids or hexes[1] in self._layout.ids):
                add_name(self._hexside(drawn, hexes), LINE_FIELDS[word], str(name))
                on_map = True
            else:
                astray = True
        if astray or not on_map:
            how = "from corner to corner" if trace is followed else "from centre to centre"
            self._remark(drawn, "off-map", f"what is on no hexside of the map is left out; a {word} runs {how}")

    def _is_area(self, drawn: Drawn) -> bool:
        return any(max(values) - min(values) > _MAX_MARKER_WIDTH for values in zip(*drawn.points, strict=True))

    def _read_area(self, drawn: Drawn) -> None:
        import shapely

        self._area_tests += len(self._layout.ids) * len(drawn.points)
        if self._area_tests > _MAX_AREA_TESTS:
            raise drawn.node.error("over-limit", "there are too many areas for a map of this size; paint them as tiles")
        title = drawn.label or drawn.kind
        xs, ys = zip(*(axial_to_point(axial, self._layout.orientation) for axial in self._layout.ids), strict=True)
        inside = shapely.contains_xy(shapely.Polygon(drawn.points), xs, ys).tolist() if len(drawn.points) > 3 else []
        hexes = [hex_id for hex_id, is_in in zip(self._layout.ids.values(), inside, strict=False) if is_in]
        if not title or not hexes:
            self._remark(drawn, "not-carried", "an area becomes a region only if it has a name and holds a hex")
            return
        regions = self._assembly.definitions("regions")
        name = title if title in regions else slug(title)
        regions.setdefault(name, {"name": title, "properties": read_properties(drawn.node)})
        for hex_id in hexes:
            add_name(self._assembly.hexes[hex_id], "regions", name)

    def _read_marker(self, drawn: Drawn) -> None:
        axial: Axial = point_to_axial(drawn.middle, self._layout.orientation)
        if axial not in self._layout.ids:
            self._remark(drawn, "off-map", "it is on no hex, and is left out")
            return
        hex_id = self._layout.ids[axial]
        record, stated = self._assembly.hexes[hex_id], read_record(drawn.node, is_hex=True)
        tile = None if (gid := _gid(drawn.node)) is None else self._tilesets.tile(gid)
        if feature := drawn.kind or (tile.name if tile else ""):
            add_name(record, "regions" if tile and tile.field == "regions" else "features", feature)
        if drawn.label:
            if record.get("name", drawn.label) != drawn.label:
                self._remark(
                    drawn, "not-carried", f"it takes the place of the name {shown(record['name'])} of {hex_id}"
                )
            record["name"] = drawn.label
        if "properties" in stated:
            stated["properties"] = record.get("properties", {}) | stated["properties"]
        record |= stated
