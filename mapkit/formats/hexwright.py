"""A hexwright project: a manifest, and the JSON files that it names."""

from __future__ import annotations

import os
import re
from functools import partial
from pathlib import Path, PurePosixPath

from mapkit.files.document import Json, as_list
from mapkit.files.findings import InputError, counted, listing
from mapkit.files.json_reader import read_json
from mapkit.files.paths import real_path
from mapkit.files.text import resolve_path
from mapkit.formats.assembly import Assembly, add_name, check_hex_count
from mapkit.formats.nodes import Node, shown
from mapkit.geometry.numbering import Numbering
from mapkit.model.layout import Layout, natural_order
from mapkit.model.places import PlaceError, PlaceParser
from mapkit.model.recipe import slug

_ID = re.compile(r"[0-9]{4,5}")
_COLOR = re.compile(r"#(?:[0-9a-fA-F]{3}){1,2}")
_MAX_LEVELS_UP = 4  # from the manifest to the served root
_MAX_COLUMNS = 100
_UNPAINTED = "unknown"
_EVEN_OFFSETS = ("even_col_y_offset", "even_col_down_offset")
_DEFAULT_PALETTES = ("palettes/default.json", "palette.json", "palette-default.json")
# What hexwright's own palette says of each hexside layer, for projects that come without one.
_USUAL_LAYERS = {
    "rivers": ("barriers", "river"),
    "mountains": ("barriers", "ridge"),
    "impassible": ("barriers", "impassable"),
    "roads": ("routes", "road"),
    "rails": ("routes", "rail"),
    "bridges": ("routes", "bridge"),
}


def _find(typed: str, folder: Path) -> Path | None:
    """A path that starts at the served root: the manifest's folder, or one above it, which may have been renamed."""
    parts = [part for part in PurePosixPath(typed.replace("\\", "/")).parts if part.strip("/")]
    roots = [folder, *real_path(folder).parents][: _MAX_LEVELS_UP + 1]
    tried = [resolve_path("/".join(parts), root) for root in roots]
    tried += [resolve_path("/".join(parts[start:]), folder) for start in range(1, len(parts))]
    return next((path for path in tried if os.path.isfile(path)), None)  # noqa: PTH113 (a long name must not raise)


def _entries(node: Node) -> list[str]:
    return [key for key in node.values if not key.startswith("_")]


class _Grid:
    """Where the hexes are. Columns and rows count from 0."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._x, self._across = self._number("x_intercept_col0"), self._number("col_pitch_x")
        self._y, self._down = self._number("y_intercept_row0"), self._number("row_pitch_y")
        self._moves_odd = "odd_col_y_offset" in node and (
            node.number("grid_version", 2) >= 2 or "even_col_y_offset" not in node
        )
        self._offset = self._number(*(["odd_col_y_offset"] if self._moves_odd else []), *_EVEN_OFFSETS)
        if not self._offset or min(self._across, self._down) <= 0:
            raise node.error("bad-value", "the pitches must be above 0, and the column offset tells which are low")
        self.numbering = Numbering("flat", stagger="odd" if self._moves_odd == (self._offset > 0) else "even")

    def _number(self, *keys: str) -> float:
        holders = (self._node, self._node.child("x_model"), self._node.child("y_model"))
        found = ((holder, key) for key in keys for holder in holders if key in holder)
        holder, key = next(found, (self._node, keys[0]))
        return holder.number(key)

    def record(self, hex_id: str) -> Json:
        column, row = int(hex_id[:2]), int(hex_id[2:])
        y = self._y + row * self._down + self._offset * (column % 2 == self._moves_odd)
        center = [round(float(value), 2) for value in (self._x + column * self._across, y)]
        return {"axial": list(self.numbering.counts_to_axial(column, row)), "center": center, "terrain": _UNPAINTED}

    def all_ids(self) -> list[str]:
        columns = min(self._node.integer("n_cols", 0, least=0), _MAX_COLUMNS)
        rows = self._node.integer("n_rows", 0, least=0)
        check_hex_count(max(columns, 1) * rows, self._node.document.file)
        return [f"{column:02}{row:02}" for column in range(columns) for row in range(rows)]


class HexwrightReader:
    def __init__(self, manifest: Node, assembly: Assembly) -> None:
        self._manifest, self._assembly = manifest, assembly
        self._findings = assembly.findings
        self._folder = Path(manifest.document.file).parent
        self._grid = _Grid(self._file("hexgrid"))
        self._palette = self._file("palette", *_DEFAULT_PALETTES)

    def read(self) -> None:
        assembly, title = self._assembly, self._manifest.text("name", "")
        assembly.head["grid"] = {"orientation": "flat", "numbering": self._grid.numbering.to_json()}
        if title:
            assembly.head |= {"id": slug(title), "title": title}
        self._read_terrain(self._table("terrain"))
        self._read_features(self._file("features"))
        names, heights = self._table("names"), self._table("elevation")
        for key in _entries(names):
            if key in names:
                self._hex(key, names, key)["name"] = names.text(key)
        for key in _entries(heights):
            if key in heights:
                self._hex(key, heights, key)["elevation"] = heights.number(key)
        self._read_hexsides(self._file("hexsides"))
        self._describe("terrain", "terrain")
        self._describe("features", "hexFeatures")
        if unpainted := [name for name, record in assembly.hexes.items() if record["terrain"] == _UNPAINTED]:
            hexes = listing(sorted(unpainted, key=natural_order))
            message = f'gave the terrain "{_UNPAINTED}" to {counted(len(unpainted), "hex", "hexes")} with none: {hexes}'
            self._findings.append(self._manifest.finding("no-terrain", message, "warning"))

    def _file(self, key: str, *defaults: str) -> Node:
        """The file that a key names, or the data that stands there in its place."""
        typed = self._manifest.values.get(key)
        named = [typed] if typed and isinstance(typed, str) else [] if typed else defaults
        if path := next(filter(None, (_find(name, self._folder) for name in named)), None):
            return Node.root(read_json(path), self._findings)
        if typed and isinstance(typed, str):
            message = f"cannot find {shown(typed)} beside this file, or from a folder above it; copy it here"
            raise InputError([self._manifest.finding("unreadable", message, key=key)])
        return self._manifest.child(key)

    def _table(self, key: str) -> Node:
        node = self._file(key)
        return node.child(key) if key in node.values else node

    def _hex(self, typed: str, node: Node, key: str) -> Json:
        """The record of a hex, which is on the map as soon as anything names it."""
        if not _ID.fullmatch(typed):
            self._findings.append(node.finding("unknown-hex", f"{shown(typed)} is not a hex id such as 0304", key=key))
            return {}
        if typed not in self._assembly.hexes:
            self._assembly.hexes[typed] = self._grid.record(typed)
            self._assembly.sources[typed] = partial(node.finding, key=key)
        return self._assembly.hexes[typed]

    def _read_terrain(self, painted: Node) -> None:
        aliases = self._palette.child("terrainAliases")
        for key in _entries(painted) or self._grid.all_ids():
            name = painted.text(key, _UNPAINTED)
            self._hex(key, painted, key)["terrain"] = aliases.text(name, name)

    def _read_features(self, node: Node) -> None:
        for feature in node.children("features"):
            record, kind = self._hex(feature.text("code"), feature, "code"), feature.text("type")
            add_name(record, "features", kind)
            properties = record.setdefault("properties", {})
            # A hex has one name and one set of properties, which several features may have to share.
            if "name" in feature and record.setdefault("name", feature.text("name")) != feature.text("name"):
                properties[f"{kind}.name"] = feature.text("name")
            for key, value in feature.child("attrs").values.items():
                properties[key if properties.get(key, value) == value else f"{kind}.{key}"] = value

    def _read_hexsides(self, node: Node) -> None:
        layers = [key for key in _entries(node) if isinstance(node.values[key], list)]
        pairs = [(self._class_of(key, node), node.children(key)) for key in layers if node.values[key]]
        for pair in (pair for _, members in pairs for pair in members):
            for end in "ab":
                self._hex(pair.text(end), pair, end)
        axial = {name: (record["axial"][0], record["axial"][1]) for name, record in self._assembly.hexes.items()}
        parser = PlaceParser(Layout("flat", axial))
        for (layer, name), members in pairs:
            for pair in (pair for pair in members if {pair.text("a"), pair.text("b")} <= axial.keys()):
                try:
                    hexside = parser.between(pair.text("a"), pair.text("b"))
                except PlaceError as error:
                    self._findings.append(pair.finding(error.code, error.message))
                else:
                    add_name(self._assembly.hexsides.setdefault(hexside, {}), layer, name)
        for key in _entries(node):
            if isinstance(node.values[key], dict) and node.values[key]:
                message = f"{key} is not a list of hex pairs, and is left out"
                self._findings.append(node.finding("not-carried", message, "warning", key))

    def _class_of(self, key: str, node: Node) -> tuple[str, str]:
        """The layer and the class of one of hexwright's hexside layers."""
        alias = self._palette.child("hexsideAliases").text(key, key)
        for entry in self._palette.children("hexsideFeatures"):
            if key == entry.text("exportLayer", "") or entry.text("key") in (key, alias):
                layer = "routes" if entry.choice("kind", ("edge", "crossing"), "edge") == "crossing" else "barriers"
                self._assembly.definitions(layer)[entry.text("key")] = _class_entry(entry)
                return layer, entry.text("key")
        for plural, usual in _USUAL_LAYERS.items():
            if key in (plural, usual[1]):
                return usual
        message = f"no palette says whether {key} lie along hexsides or cross them, so they are read as barriers"
        self._findings.append(node.finding("assumed", message + "; name a palette in the project", "warning", key))
        return "barriers", key

    def _describe(self, layer: str, section: str) -> None:
        used = {name for record in self._assembly.hexes.values() for name in as_list(record.get(layer))}
        for entry in self._palette.children(section):
            if entry.text("key") in used:
                self._assembly.definitions(layer)[entry.text("key")] = _class_entry(entry)


def _class_entry(entry: Node) -> Json:
    label, color = entry.text("label", ""), entry.text("color", "")
    return ({"name": label} if label else {}) | ({"color": color} if _COLOR.fullmatch(color) else {})
