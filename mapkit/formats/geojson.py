"""GeoJSON as RFC 7946 has it: outer rings run anticlockwise, and nothing crosses the antimeridian."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any

from mapkit.files.document import Json
from mapkit.files.findings import Finding
from mapkit.files.wording import json_text
from mapkit.formats.assembly import CARRIED, Assembly, head_of
from mapkit.formats.georeference import to_degrees
from mapkit.formats.nodes import Node
from mapkit.geometry.hexes import Point, axial_to_point, corners, side_middle
from mapkit.model.map import Map

_DECIMALS = 7  # about a centimetre
_SAME_POINT_DECIMALS = 6  # so that three hexes agree on the corner that they share
_HALF_TURN, _TURN = 180, 360


@dataclass(frozen=True)
class _Shape:
    kind: str
    at: str
    properties: Mapping[str, Any]
    points: list[Point]  # in hex units


def geojson_text(map: Map, findings: list[Finding]) -> str:
    """One feature a line."""
    shapes = list(_shapes(map))
    positions = iter(to_degrees(map, [point for shape in shapes for point in shape.points], findings))
    features = (_feature(shape, list(islice(positions, len(shape.points)))) for shape in shapes)
    head = json_text({"type": "FeatureCollection", "name": map.id, CARRIED: head_of(map)}, compact=True)
    return head[:-1] + ',"features":[\n' + ",\n".join(json_text(item, compact=True) for item in features) + "\n]}\n"


def read_geojson(root: Node, assembly: Assembly) -> None:
    """Read back what `geojson_text` wrote. Properties may have been edited; geometry is not looked at."""
    if CARRIED not in root:
        message = "only GeoJSON that mapkit wrote can be imported; save the hexes as CSV with id and terrain"
        raise root.error("unknown-format", message)
    assembly.head |= root.child(CARRIED).values
    tables = {"hex": assembly.hexes, "hexside": assembly.hexsides}
    for feature in root.children("features"):
        node = feature.child("properties")
        if (table := tables.get(node.text("kind", ""))) is not None:
            place = (feature if "id" in feature and "id" not in node else node).text("id")  # GDAL moves it there
            if place in table:
                assembly.findings.append(node.finding("duplicate-key", f"{place} is given twice; take one out"))
            stated = {key: value for key, value in node.values.items() if key not in ("kind", "id")}
            # A GIS gives every feature every column, filled with null.
            table[place] = {key: value for key, value in stated.items() if value is not None or key.startswith("x-")}
            assembly.sources[place] = node.finding


def _shapes(map: Map) -> Iterator[_Shape]:
    layout, outline = map.layout, corners(map.orientation)

    def within(hex_id: str, offset: Point = (0, 0)) -> Point:
        x, y = axial_to_point(layout.axial[hex_id], map.orientation)
        return round(x + offset[0], _SAME_POINT_DECIMALS), round(y + offset[1], _SAME_POINT_DECIMALS)

    for hex_id, record in map.hexes.items():
        yield _Shape("hex", hex_id, record, [within(hex_id, corner) for corner in (*outline, outline[0])])
    for hexside, record in map.hexsides.items():
        (first, side), *other = layout.borders(hexside)
        yield _Shape("hexside", hexside, record, [within(first, outline[corner % 6]) for corner in (side, side + 1)])
        end = within(other[0][0]) if other else within(first, side_middle(side, map.orientation))
        for route in record.get("routes", ()):
            yield _Shape("route", hexside, {"route": route}, [within(first), end])
    for hex_id, record in map.hexes.items():
        for line in record.get("lines", ()):
            yield _Shape("line", hex_id, {"route": line["route"]}, [within(hex_id, p) for p in line["points"]])
    for link, record in map.data.get("links", {}).items():
        ends = link.split("/")
        yield _Shape("link", link, record, [within(end) for end in ends] if set(ends) <= map.hexes.keys() else [])


def _feature(shape: _Shape, positions: list[Point]) -> Json:
    is_place = shape.kind not in ("route", "line")
    return {
        "type": "Feature",
        **({"id": shape.at} if is_place else {}),
        "properties": {"kind": shape.kind, "id" if is_place else "at": shape.at, **shape.properties},
        "geometry": _geometry(positions, is_ring=shape.kind == "hex") if positions else None,
    }


def _geometry(positions: list[Point], *, is_ring: bool) -> Json:
    parts = [[[round(x, _DECIMALS), round(y, _DECIMALS)] for x, y in part] for part in _cut(positions, is_ring)]
    shapes: list[Any] = [[_anticlockwise(part)] for part in parts] if is_ring else parts
    kind = "Polygon" if is_ring else "LineString"
    if len(shapes) == 1:
        return {"type": kind, "coordinates": shapes[0]}
    return {"type": f"Multi{kind}", "coordinates": shapes}


def _anticlockwise(ring: list[list[float]]) -> list[list[float]]:
    return ring if sum((a[0] - b[0]) * (a[1] + b[1]) for a, b in pairwise(ring)) > 0 else ring[::-1]


def _cut(positions: list[Point], is_ring: bool) -> list[list[Point]]:
    """The parts of a shape on each side of the antimeridian, with longitudes from -180 to 180."""
    turns = [math.floor((x + _HALF_TURN) / _TURN) for x, _ in positions]
    parts = []
    if min(turns) != max(turns):
        import shapely

        whole = shapely.Polygon(positions).buffer(0) if is_ring else shapely.LineString(positions)
        for turn in range(min(turns), max(turns) + 1):
            world = shapely.box(turn * _TURN - _HALF_TURN, -_TURN, turn * _TURN + _HALF_TURN, _TURN)
            for piece in shapely.get_parts(whole.intersection(world)):
                if piece.geom_type == whole.geom_type and not piece.is_empty:
                    parts.append([(x - turn * _TURN, y) for x, y in shapely.get_coordinates(piece).tolist()])
    return parts or [[(x - turns[0] * _TURN, y) for x, y in positions]]
