"""A map as a value."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any

from mapkit.files.document import Json
from mapkit.files.findings import data_error
from mapkit.files.json_reader import collector_paused
from mapkit.files.limits import MAX_MAP_BYTES
from mapkit.geometry.hexes import Orientation
from mapkit.geometry.numbering import Numbering
from mapkit.model.canonical import canonical_data, canonical_text
from mapkit.model.derived import with_derived
from mapkit.model.layout import Layout, is_hexside, pair_id
from mapkit.model.place_names import PlaceFinder

Records = Mapping[str, Mapping[str, Any]]

MAP_HEADER = {"format": "mapkit-map", "version": 1}


class Map:
    """A well-formed map, from `load_map` or `map_from_json`. Records have the shape that they have in the file.

    Maps share the records that they have in common, so change none: `to_json` gives a copy that is yours.
    """

    def __init__(self, data: Json) -> None:
        self.data = data

    @property
    def id(self) -> str:
        return str(self.data["id"])

    @property
    def orientation(self) -> Orientation:
        return "flat" if self.data["grid"]["orientation"] == "flat" else "pointy"

    @property
    def legend(self) -> Mapping[str, Records]:
        return MappingProxyType(self.data["legend"])

    @property
    def regions(self) -> Records:
        return MappingProxyType(self.data.get("regions", {}))

    @property
    def hexes(self) -> Records:
        return MappingProxyType(self.data["hexes"])

    @property
    def hexsides(self) -> Records:
        """Only the hexsides that hold something."""
        return MappingProxyType(self.data.get("hexsides", {}))

    @cached_property
    def layout(self) -> Layout:
        with collector_paused():
            return Layout(self.orientation, {name: tuple(h["axial"]) for name, h in self.data["hexes"].items()})

    @property
    def numbering(self) -> Numbering | None:
        stated = self.data["grid"].get("numbering", {})
        return Numbering.from_json(self.orientation, stated) if "origin" in stated else None

    @cached_property
    def finder(self) -> PlaceFinder:
        return PlaceFinder(self.data, self.layout)

    def place(self, text: str) -> str:
        """The canonical id of one place, from its name or any spelling of its id: `0102/N` gives `0101/0102`."""
        return self.finder.only(text, self.finder.places(text))

    def places(self, text: str) -> list[str]:
        """The same for any number: a region's hexes, a chain's hexsides in order, a run, or `0101+2` for a radius."""
        return list(self.finder.places(text))

    def chain(self, name: str) -> list[Json]:
        """A chain from end to end, as `{"hexes": [...], "hexsides": [...]}` for each stretch between forks and gaps."""
        return [stretch._asdict() for stretch in self.finder.stretches(self.finder.chain(name))]

    def distance(self, one: str, other: str) -> int:
        """The steps between two hexes on an open grid. For a region or a chain, to its nearest hex."""
        return self.finder.distance(one, other)

    def neighbours(self, hex_id: str) -> dict[str, str]:
        """The hexes next to one, by direction."""
        found = self.layout.neighbours(self.finder.only(hex_id, self.finder.on_grid(hex_id)))
        return {self.layout.directions[direction]: other for direction, other in found.items()}

    def record(self, place: str) -> Mapping[str, Any]:
        """What is at a hex, hexside, link or space, in any spelling. A bare hexside has an empty record."""
        link = pair_id(*place.split("/")) if place.count("/") == 1 else None
        if link and link in self.data.get("links", ()):
            return self.stored(link)
        spaces: Records = self.data.get("spaces", {})
        place = place if place in spaces else self.place(place)
        return spaces[place] if place in spaces else self.stored(place)

    def stored(self, place: str) -> Mapping[str, Any]:
        """The record under a canonical id, unchecked: a hexside or link that is not in the file has an empty one."""
        tables: Mapping[str, Records] = self.data
        if is_hexside(place):
            return tables.get("hexsides", {}).get(place) or tables.get("links", {}).get(place, {})
        return tables["hexes"][place]

    def to_json(self) -> Json:
        copy: Json = json.loads(json.dumps(self.data))
        return copy

    def to_text(self) -> str:
        """The canonical text of the map's file."""
        text = canonical_text(self.data)
        if len(text.encode(errors="replace")) > MAX_MAP_BYTES:
            limit = f"the map would be over the limit of {MAX_MAP_BYTES // 2**20} MB, and could not be read back"
            raise data_error("over-limit", f"{limit}; look for a long value that is set in many places")
        return text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Map) and self.data == other.data

    def __repr__(self) -> str:
        return f"<Map {self.id}: {len(self.hexes)} hexes>"


def make_map(data: Json) -> Map:
    """A map from data that is known to be well formed, put in canonical form with its derived fields up to date."""
    with collector_paused():
        return Map(canonical_data(with_derived(data)))
