"""Suspects in how rivers, roads and ports lie."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from mapkit.files.document import as_list
from mapkit.geometry.hexes import opposite
from mapkit.geometry.lines import depth
from mapkit.geometry.route_edits import ends_on_sides
from mapkit.model.derived import courses_by_route
from mapkit.model.map import Map
from mapkit.model.networks import Network, networks_of
from mapkit.model.vocabulary import LAYERS, NOUNS
from mapkit.validate.completeness import completeness_suspects
from mapkit.validate.suspect import Suspect

_MOSTLY_JOINED = 0.8
_FAR_OUTSIDE = -0.1  # hex units beyond the outline

Exits = dict[str, dict[str, list[int]]]  # route class -> hex -> the sides that it leaves by


def network_suspects(map: Map) -> Iterator[Suspect]:
    exits: Exits = {}
    for hexside, record in map.hexsides.items():
        for name in record.get("routes", ()):
            for hex_id, side in map.layout.borders(hexside):
                exits.setdefault(name, {}).setdefault(hex_id, []).append(side)
    water = {name for name in map.legend.get("terrain", ()) if _flag(map, "terrain", name, "water")}
    networks = [net for net in networks_of(map) if _flag(map, net.layer, net.name, "continuous") is not False]
    for network in networks:
        yield from _lone_hexsides(map, network)
        if network.layer == "routes":
            yield from _gaps(map, network.name, exits[network.name])
    yield from completeness_suspects(map, networks, water)
    yield from _dry_ports(map)
    yield from _line_faults(map, exits)


def _flag(map: Map, layer: str, name: str, key: str) -> Any:
    entry = map.legend.get(layer, {}).get(name, {})
    return entry.get(key, entry.get("properties", {}).get(key))


def _lone_hexsides(map: Map, network: Network) -> Iterator[Suspect]:
    layer, name, hexsides = network.layer, network.name, network.nodes
    lone = [hexside for hexside, (a, b) in hexsides.items() if len(network.edges[a]) == len(network.edges[b]) == 1]
    runs_on = _flag(map, layer, name, "continuous") or _flag(map, layer, name, "water")
    # Where the legend does not say, the rest of the class shows whether it comes in runs.
    if runs_on or len(hexsides) - len(lone) >= max(2, _MOSTLY_JOINED * (len(hexsides) - 1)):
        for hexside in lone:
            if len(map.layout.borders(hexside)) == 2:
                fix = f"check the image there, or give {name} `continuous: false` in the legend"
                message = f"the {NOUNS[layer]} {name} at {hexside} is one hexside long; {fix}"
                yield Suspect("lone-hexside", hexside, message, ("hexsides", hexside))


def _gaps(map: Map, name: str, exits: Mapping[str, list[int]]) -> Iterator[Suspect]:
    """Two dead ends that point at each other."""
    ahead = {
        hex_id: {(opposite(sides[0]) + turn) % 6 for turn in (-1, 0, 1)}
        for hex_id, sides in exits.items()
        if len(sides) == 1
    }
    for hex_id, sides in sorted(ahead.items()):
        for side in sorted(sides):
            other = map.layout.neighbour(hex_id, side)
            if other and hex_id < other and opposite(side) in ahead.get(other, ()):
                gap = map.layout.hexside(hex_id, side)
                message = f"the {name} stops in {hex_id} and goes on from {other}; it may be missing on {gap}"
                yield Suspect("route-gap", gap, message, ("hexes", hex_id))


def _dry_ports(map: Map) -> Iterator[Suspect]:
    ports = {name for name in map.legend.get("features", ()) if _flag(map, "features", name, "needs_water")}
    water = {
        layer: {name for name in map.legend.get(layer, ()) if _flag(map, layer, name, "water")} for layer in LAYERS
    }

    def is_wet(place: str) -> bool:
        record = map.stored(place)
        return any(not water[layer].isdisjoint(as_list(record.get(layer))) for layer in LAYERS)

    for hex_id, record in map.hexes.items():
        if "features" in record and (found := ports.intersection(record["features"])):
            near = (hex_id, *map.layout.hexsides_of(hex_id), *map.layout.neighbours(hex_id).values())
            if not any(is_wet(place) for place in near):
                fix = "check the hex, and that the legend marks what is water with `water: true`"
                message = f"the {min(found)} in {hex_id} has no water near; {fix}"
                yield Suspect("no-water", hex_id, message, ("hexes", hex_id, "features"))


def _line_faults(map: Map, exits: Exits) -> Iterator[Suspect]:
    for hex_id, record in map.hexes.items():
        if "lines" not in record:
            continue
        courses, path = courses_by_route(record), ("hexes", hex_id, "lines")
        far = (p for found in courses.values() for course in found for p in course if p[0] ** 2 + p[1] ** 2 > 0.36)
        if any(depth(point, side, map.orientation) < _FAR_OUTSIDE for point in far for side in range(6)):
            message = f"a line in {hex_id} leaves the hex; points are in hex units, 0.5 from the centre to a side"
            yield Suspect("line-outside", hex_id, message, path)
            continue
        for route in sorted({*courses, *(route for route in exits if hex_id in exits[route])}):
            reached = ends_on_sides(courses.get(route, ()), map.orientation)
            for side in sorted(reached.keys() ^ set(exits.get(route, {}).get(hex_id, ()))):
                hexside = map.layout.hexside(hex_id, side)
                message = (
                    f"a {route} line in {hex_id} reaches {hexside}, which has no {route}; add it, or end the line short"
                    if side in reached
                    else f"{hexside} has a {route}, but no line in {hex_id} reaches it; draw one, or remove the route"
                )
                yield Suspect("line-mismatch", hexside, message, path)
