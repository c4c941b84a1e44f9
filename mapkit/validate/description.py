"""The facts about a map that someone who knows the game can judge at a glance."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from mapkit.files.document import Json, as_list
from mapkit.files.findings import counted, listing
from mapkit.model.layout import natural_order
from mapkit.model.map import Map
from mapkit.model.networks import networks_of
from mapkit.model.vocabulary import HEX_LAYERS, NOUNS

_SETTLEMENT = re.compile(r"(?<![a-z])(towns?|city|cities|villages?|hamlets?|capitals?|ports?)(?![a-z])")
_MIN_NAMED = 3  # hexes of a class with some other name, before it is taken to be one whose hexes have names


def describe_map(map: Map) -> Json:
    description: Json = {"barriers": {}, "routes": {}}
    for network in sorted(networks_of(map), key=lambda network: network.name):
        description[network.layer][network.name] = {
            "pieces": [len(piece) for piece in network.pieces],
            "loose_ends": sorted({network.end_place(node) for node in network.loose_ends}, key=natural_order),
            "exits": network.exits,
        }
    sizes = Counter(name for record in map.hexes.values() for name in record.get("regions", ()))
    return description | {"regions": {name: sizes[name] for name in map.regions}, "unnamed": _unnamed(map)}


def _unnamed(map: Map) -> dict[str, list[str]]:
    """A town of several hexes needs its name in only one of them."""
    members: dict[str, set[str]] = {}
    for hex_id, record in map.hexes.items():
        for name in (name for layer in HEX_LAYERS for name in as_list(record.get(layer))):
            members.setdefault(name, set()).add(hex_id)
    found = {}
    for name, hexes in sorted(members.items()):
        named = {hex_id for hex_id in hexes if "name" in map.hexes[hex_id]}
        if _SETTLEMENT.search(name.lower()) or len(named) >= max(_MIN_NAMED, len(hexes) / 2):
            left, edge = set(hexes), named
            while edge:
                left -= edge
                edge = {other for hex_id in edge for other in map.layout.neighbours(hex_id).values()} & left
            if left:
                found[name] = sorted(left, key=natural_order)
    return found


def description_lines(description: Json) -> Iterator[str]:
    for layer in ("routes", "barriers"):
        for name, network in description[layer].items():
            pieces = network["pieces"]
            sizes = f" ({listing(map(str, pieces))})" if len(pieces) > 1 else ""
            yield f"{NOUNS[layer]} {name}: {counted(sum(pieces), 'hexside')} in {counted(len(pieces), 'piece')}{sizes}"
            for key, noun in (("loose_ends", "loose end"), ("exits", "exit")):
                if network[key]:
                    yield f"  {counted(len(network[key]), noun)}: {listing(network[key])}"
    for name, size in description["regions"].items():
        yield f"region {name}: {counted(size, 'hex', 'hexes')}"
    for name, hexes in description["unnamed"].items():
        yield f"{name} with no name: {listing(hexes)}"
