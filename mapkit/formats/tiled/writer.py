"""A map for Tiled: tiles for what is on hexes, lines for what is on hexsides, and properties for all the rest."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from mapkit.files.document import Json, as_list
from mapkit.files.findings import Finding, data_error
from mapkit.formats.assembly import head_of
from mapkit.formats.limits import MAX_TILED_CELLS, MAX_XML_TAGS
from mapkit.formats.tiled.edits import route_sides
from mapkit.formats.tiled.grid import TiledGrid, snuggest
from mapkit.formats.tiled.pictures import TILES_IN_A_ROW, ScanLayer, tileset_png
from mapkit.formats.tiled.properties import (
    HEXES,
    HEXSIDE_NAMES,
    HEXSIDES,
    HOLDS,
    LINE_FIELDS,
    NAMES,
    ROUTES_AS_EXPORTED,
    TILE_FIELDS,
    is_plain_text,
    record_to_properties,
    to_properties,
)
from mapkit.formats.tiled.tmx import to_tmx
from mapkit.geometry.hexes import Point, corners, side_middle
from mapkit.model.layout import is_hexside
from mapkit.model.map import Map
from mapkit.model.vocabulary import DERIVED_FIELDS, NAME_FIELDS, definitions
from mapkit.render.style import INK, layer_styles

JSON_SUFFIXES = (".tmj", ".json")

_FORMAT_VERSION = "1.8"
_SPACING, _MIN_SPACING, _MAX_SPACING = 76, 24, 240  # pixels between centres
_OVER_SCAN = 0.35  # the opacity of terrain
_PAST_THE_RIM = 1.25  # a route off the map ends a little beyond its hexside
_NAME_AT, _NAME_BOX, _NAME_HEIGHT = (0, 0.28), (2.4, 0.36), 0.18  # in hex units


def tiled_files(map: Map, path: Path, image: Path | None, findings: list[Finding]) -> dict[Path, str | bytes]:
    writer = _Writer(map, path, ScanLayer(map, image, findings) if image else None)
    data = writer.tiled_map()
    text = json.dumps(data, ensure_ascii=False) + "\n" if path.suffix.lower() in JSON_SUFFIXES else to_tmx(data)
    message = (
        "Tiled has no hexsides, ids or rules, so hexsides are lines in object layers and the rest is in custom "
        "properties; mapkit import reads them back, but other programs may not"
    )
    findings.append(Finding(severity="note", code="not-carried", message=message))
    if text.count("<") > MAX_XML_TAGS:
        message = f"this is over the limit of {MAX_XML_TAGS:,} tags that mapkit can import; export a .tmj file for that"
        findings.append(Finding(file=str(path), severity="warning", code="over-limit", message=message))
    return {path: text, **writer.pictures}


class _Writer:
    def __init__(self, map: Map, path: Path, scan: ScanLayer | None) -> None:
        self._map, self._path, self._scan = map, path, scan
        shifted, self._first, self._size = snuggest(map.orientation, map.layout.axial.values())
        spacing = min(max(scan.spacing, _MIN_SPACING), _MAX_SPACING) if scan else _SPACING
        self._grid = TiledGrid.regular(map.orientation, shifted, spacing)
        self._axial = {name: (q - self._first[0], r - self._first[1]) for name, (q, r) in map.layout.axial.items()}
        self._styles = {field: layer_styles(field, definitions(map.data, field)) for field in NAME_FIELDS}
        classes = [(field, name) for field in TILE_FIELDS.values() for name in self._styles[field]]
        self._gids = {key: gid for gid, key in enumerate(classes, 1)}
        self._layer_ids, self._object_ids = count(1), count(1)
        self._cells_written = 0
        self.pictures: dict[Path, bytes] = {}

    def tiled_map(self) -> Json:
        tiles = [layer for field in TILE_FIELDS.values() for layer in self._tile_layers(field)]
        layers = [*self._scan_layer(), *tiles, *self._line_layers(), *self._place_layers()]
        return {
            "type": "map",
            "version": _FORMAT_VERSION,
            **self._grid.to_json(),
            "width": self._size[0],
            "height": self._size[1],
            "infinite": False,
            "nextlayerid": next(self._layer_ids),
            "nextobjectid": next(self._object_ids),
            "properties": record_to_properties(head_of(self._map)),
            "tilesets": [self._tileset()],
            "layers": layers,
        }

    def _picture(self, ending: str, content: bytes) -> str:
        name = self._path.stem + ending
        self.pictures[self._path.with_name(name)] = content
        return name

    def _tileset(self) -> Json:
        picture, (width, height) = tileset_png([(f, self._styles[f][name]) for f, name in self._gids], self._grid)
        words = {field: word for word, field in TILE_FIELDS.items()}
        return {
            "firstgid": 1,
            "name": self._map.id,
            "tilewidth": self._grid.tile_width,
            "tileheight": self._grid.tile_height,
            "tilecount": width // self._grid.tile_width * (height // self._grid.tile_height),
            "columns": min(len(self._gids), TILES_IN_A_ROW),
            "margin": 0,
            "spacing": 0,
            "image": self._picture(".tiles.png", picture),
            "imagewidth": width,
            "imageheight": height,
            "tiles": [
                {"id": gid - 1, "type": name, "properties": to_properties({words[field]: name})}
                for (field, name), gid in self._gids.items()
            ],
        }

    def _layer(self, kind: str, name: str, *, visible: bool = True, **values: Any) -> Json:
        head = {"type": kind, "id": next(self._layer_ids), "name": name}
        return head | {"x": 0, "y": 0, "opacity": 1, "visible": visible} | values

    def _scan_layer(self) -> Iterator[Json]:
        if self._scan:
            x, y = self._grid.pixel_in(self._grid.cell_to_axial(self._size))
            picture = self._scan.jpeg(self._grid, self._first, (round(x), round(y)))
            yield self._layer("imagelayer", "scan", image=self._picture(".scan.jpg", picture))

    def _tile_layers(self, field: str) -> Iterator[Json]:
        """Classes share a layer as long as they share no hex."""
        width, height = self._size
        cells_of: dict[str, list[int]] = {name: [] for name in self._styles[field]}
        for hex_id, record in self._map.hexes.items():
            for name in as_list(record.get(field)):
                column, row = self._grid.axial_to_cell(self._axial[hex_id])
                cells_of[name].append(row * width + column)
        layers: list[list[int]] = []
        for name, cells in cells_of.items():
            data = next((data for data in layers if not any(data[cell] for cell in cells)), None)
            if data is None:
                layers.append(data := self._empty_layer())
            for cell in cells:
                data[cell] = self._gids[field, name]
        for number, data in enumerate(layers, 1):
            name = field if number == 1 else f"{field} {number}"
            opacity = _OVER_SCAN if self._scan and field == "terrain" else 1
            values = {"width": width, "height": height, "opacity": opacity, "data": data}
            yield self._layer("tilelayer", name, visible=field != "regions", **values)

    def _empty_layer(self) -> list[int]:
        self._cells_written += self._size[0] * self._size[1]
        if self._cells_written > MAX_TILED_CELLS:
            size = f"{self._size[0]:,} x {self._size[1]:,}"
            raise data_error("over-limit", f"layers of {size} are over the limit of {MAX_TILED_CELLS:,} cells in all")
        return [0] * (self._size[0] * self._size[1])

    def _object_layer(self, name: str, holds: Mapping[str, str], objects: list[Json], **values: Any) -> Json:
        content: Json = {"draworder": "topdown", "properties": to_properties(holds), "objects": objects}
        return self._layer("objectgroup", name, **values, **content)

    def _object(self, pixel: Point, name: str = "", **values: Any) -> Json:
        head = {"id": next(self._object_ids), "name": name, "type": "", "x": pixel[0], "y": pixel[1]}
        return head | {"width": 0, "height": 0, "rotation": 0, "visible": True} | values

    def _line_layers(self) -> Iterator[Json]:
        for word, field in LINE_FIELDS.items():
            lines: dict[str, list[Json]] = {name: [] for name in self._styles[field]}
            for hexside, record in self._map.hexsides.items():
                for name in record.get(field, ()):
                    along = field == "barriers" or (field == "chains" and "routes" not in record)
                    lines[name].append(self._line(hexside, along=along))
            for name, objects in lines.items():
                looks = {"color": self._styles[field][name].color, "visible": field != "chains"}
                yield self._object_layer(f"{word}: {name}", {word: name}, objects, **looks)

    def _line(self, hexside: str, *, along: bool) -> Json:
        (hex_id, side), *other = self._map.layout.borders(hexside)
        outline, (x, y) = corners(self._map.orientation), side_middle(side, self._map.orientation)
        reach = 2 if other else _PAST_THE_RIM
        ends = (outline[side], outline[(side + 1) % 6]) if along else ((0, 0), (x * reach, y * reach))
        start, end = (self._grid.pixel_in(self._axial[hex_id], offset) for offset in ends)
        to_end = {"x": round(end[0] - start[0], 2), "y": round(end[1] - start[1], 2)}
        return self._object(start, polyline=[{"x": 0, "y": 0}, to_end])

    def _place_layers(self) -> Iterator[Json]:
        for holds, names, records in ((HEXES, NAMES, self._map.hexes), (HEXSIDES, HEXSIDE_NAMES, self._map.hexsides)):
            labels, markers = [], []
            for place, record in records.items():
                rest = {key: value for key, value in record.items() if key not in (*NAME_FIELDS, *DERIVED_FIELDS)}
                if is_plain_text(rest.get("name", "")):
                    labels.append(self._label(place, rest.pop("name")))
                if "lines" in rest:
                    rest[ROUTES_AS_EXPORTED] = route_sides(place, self._map.layout, self._map.hexsides)
                if rest:
                    pixel = self._pixel_of(place)
                    markers.append(self._object(pixel, place, properties=record_to_properties(rest), point=True))
            if labels or holds == HEXES:
                yield self._object_layer(names, {HOLDS: names}, labels)
            if markers:
                yield self._object_layer(holds, {HOLDS: holds}, markers, visible=False)

    def _pixel_of(self, place: str, offset: Point = (0, 0)) -> Point:
        """The middle of a hexside, or a spot in a hex."""
        if is_hexside(place):
            place, side = self._map.layout.borders(place)[0]
            offset = side_middle(side, self._map.orientation)
        return self._grid.pixel_in(self._axial[place], offset)

    def _label(self, place: str, name: str) -> Json:
        unit = min(self._grid.tile_width, self._grid.tile_height)
        (x, y), (width, height) = self._pixel_of(place, _NAME_AT), (round(unit * share) for share in _NAME_BOX)
        looks = {"pixelsize": round(unit * _NAME_HEIGHT), "color": INK, "halign": "center", "valign": "center"}
        corner = (round(x - width / 2, 2), round(y - height / 2, 2))
        return self._object(corner, width=width, height=height, text={"text": name, **looks})
