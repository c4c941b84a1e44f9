"""The boards of a build file that have hexes, and the zones on them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import shapely

from mapkit.formats.nodes import TAG, Node, to_number
from mapkit.formats.vassal.grids import LOCATION, Box, GridNumbering, HexGrid, Raw

_OBLIQUE = "ObliqueHexGridNumbering"


def class_of(node: Node) -> str:
    return node.text(TAG).rpartition(".")[2]


def _child(node: Node, *classes: str) -> Node | None:
    return next((child for child in node.children() if class_of(child) in classes), None)


@dataclass(frozen=True, eq=False)
class Zone:
    name: str
    shape: shapely.Polygon
    grid: Node | None  # the hex grid that names the places in it
    wording: str
    has_own_grid: bool


@dataclass(frozen=True, eq=False)
class Area:
    """All of a board that one grid names in one way."""

    board: Node
    name: str
    grid_node: Node
    wording: str  # round the grid's own name of a hex
    own_zones: tuple[Zone, ...]
    all_zones: tuple[Zone, ...]
    is_background: bool  # it has all that is in no zone

    @cached_property
    def grid(self) -> HexGrid:
        return HexGrid.of(self.grid_node)

    @cached_property
    def numbering(self) -> GridNumbering | None:
        node = _child(self.grid_node, "HexGridNumbering", _OBLIQUE)
        return GridNumbering(node, self.grid, is_oblique=class_of(node) == _OBLIQUE) if node else None

    @property
    def own_classes(self) -> list[str]:
        """Grid and numbering classes that the module brings with it, whose formulas only its own code knows."""
        tags = (node.text(TAG) for node in (self.grid_node, *self.grid_node.children()))
        return [tag for tag in tags if "." in tag and not tag.startswith("VASSAL.")]

    @property
    def bounds(self) -> Box | None:
        """As far as its zones reach; for the background, as far as any do."""
        zones = self.all_zones if self.is_background else self.own_zones
        if not zones:
            return None
        left, top, right, bottom = shapely.total_bounds([zone.shape for zone in zones]).tolist()
        return (0, 0, right, bottom) if self.is_background else (left, top, right, bottom)

    def zones_in(self, box: Box) -> dict[Raw, Zone | None]:
        """The hexes in a box, each with the first zone in the file that holds it."""
        hexes = list(self.grid.hexes_in(box))
        found: dict[Raw, Zone | None] = dict.fromkeys(hexes)
        if hexes and self.all_zones:
            tree = shapely.STRtree([zone.shape for zone in self.all_zones])
            hits = tree.query(shapely.points(list(map(self.grid.pixel, hexes))), predicate="intersects").T.tolist()
            for index, zone in sorted(hits, reverse=True):
                found[hexes[index]] = self.all_zones[zone]
        return found

    def owns(self, zone: Zone | None) -> bool:
        return zone in self.own_zones if zone else self.is_background


def hex_areas(node: Node) -> Iterator[Area]:
    if class_of(node) == "Board":
        yield from _areas_of(node)
    else:
        for child in node.children():
            yield from hex_areas(child)


def _areas_of(board: Node) -> Iterator[Area]:
    name, zoned = board.text("name", "board"), _child(board, "ZonedGrid")
    background = _child(zoned or board, "HexGrid")
    nodes = [child for child in zoned.children() if class_of(child) == "Zone"] if zoned else []
    zones = tuple(zone for node in nodes if (zone := _zone(node, background)))
    groups: dict[tuple[int, str], list[Zone]] = {(id(background), LOCATION): []} if background else {}
    for zone in zones:
        if zone.grid:
            groups.setdefault((id(zone.grid), zone.wording), []).append(zone)
    for (key, wording), members in groups.items():
        is_background = (key, wording) == (id(background), LOCATION)
        title = name if is_background else f"{name}/{members[0].name}"
        if grid := background if is_background else members[0].grid:
            yield Area(board, title, grid, wording, tuple(members), zones, is_background)


def _zone(node: Node, background: Node | None) -> Zone | None:
    pairs = [[to_number(text) for text in pair.split(",")] for pair in node.text("path", "").split(";")]
    points = [(pair[0], pair[1]) for pair in pairs if len(pair) == 2 and pair[0] is not None and pair[1] is not None]
    if len(points) < 3:
        return None
    name, borrows = node.text("name", ""), node.flag("useParentGrid", False)
    grid = background if borrows else _child(node, "HexGrid")
    wording = node.text("locationFormat", "$name$").replace("$name$", name)
    # A zone that adds words to a hex's id, as in "France 0101", leaves the id as it is.
    is_prefix = LOCATION in wording and " " not in wording
    return Zone(name or "zone", shapely.Polygon(points), grid, wording if is_prefix else LOCATION, not borrows)
