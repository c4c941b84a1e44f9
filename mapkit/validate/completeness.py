"""Lines that stop where they seem meant to go on: at a gap, under another line, or just short of the map's edge."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from mapkit.files.document import as_list
from mapkit.files.findings import listing
from mapkit.model.map import Map
from mapkit.model.networks import MAX_GAP, Network, Node
from mapkit.validate.suspect import Suspect

_MAX_HIDDEN = 12  # hexsides under another line
_MIN_PIECE = 3  # hexsides; a shorter piece points nowhere
_MIN_WAY_ROUND = 5  # times the gap's length; with a shorter way from end to end, the line is only a hook
_MIN_AHEAD = 0.4  # the cosine of the angle between a line's course and where it would go on


def completeness_suspects(map: Map, networks: list[Network], water: set[str]) -> Iterator[Suspect]:
    """`water` is the terrain in which any line may end."""
    unfinished: list[Suspect] = []
    for network in networks:
        sizes = {hexside: len(piece) for piece in network.pieces for hexside in piece}
        ends = {
            node
            for node, hexside in network.loose_ends.items()
            if sizes[hexside] >= _MIN_PIECE
            if not any(map.hexes[hex_id]["terrain"] in water for hex_id in network.hexes_at(node))
        }
        if network.layer == "routes":
            unfinished += _missing_exits(map, network, ends)
        else:
            yield from _hidden(map, network, ends)
            yield from _gaps(network, ends)
            if network.exits:  # else it is of a kind that starts and ends on the map, as brooks and hedges do
                yield from _missing_exits(map, network, ends)
    # Exits are read from every scan that routes are traced on, but a map made in another way may record none.
    is_traced = bool(map.data.get("images")) and any("lines" in record for record in map.hexes.values())
    if is_traced or any(network.exits for network in networks if network.layer == "routes"):
        yield from unfinished


def _ways_on(network: Network, ends: set[Node], most: int, allowed: Callable[[str], bool]) -> Iterator[list[str]]:
    """The short ways between two ends that point at each other. The ends that are paired leave `ends`."""
    ways = [
        (len(way), start, goal, way)
        for start in ends
        for goal, way in network.ways_from(start, most, allowed).items()
        if goal in ends and start < goal
    ]
    for _, start, goal, way in sorted(ways):
        is_facing = len(way) == 1 or _ahead(network, start, goal) + _ahead(network, goal, start) >= 0
        if {start, goal} <= ends and is_facing and goal not in network.near(start, _MIN_WAY_ROUND * len(way)):
            ends -= {start, goal}
            yield way


def _ahead(network: Network, end: Node, goal: Node) -> float:
    """The cosine of the turn that a line would take at its end, going by its last two hexsides."""
    last = network.edges[end][network.loose_ends[end]]
    before = [node for node in network.edges[last].values() if node != end]
    (x, y), (x0, y0), (x1, y1) = map(network.point, (end, before[0] if len(before) == 1 else last, goal))
    return math.cos(math.atan2(y1 - y, x1 - x) - math.atan2(y - y0, x - x0))


def _hidden(map: Map, network: Network, ends: set[Node]) -> Iterator[Suspect]:
    layer, name = network.layer, network.name
    for way in _ways_on(network, ends, _MAX_HIDDEN, lambda hexside: layer in map.stored(hexside)):
        over = listing(sorted({other for hexside in way for other in as_list(map.stored(hexside)[layer])}))
        message = f"the {name} stops at the {over} and comes out again; it may run under it on {listing(way, 12)}"
        yield Suspect("line-hidden", way[0], message, ("hexsides", way[0]))


def _gaps(network: Network, ends: set[Node]) -> Iterator[Suspect]:
    for way in _ways_on(network, ends, MAX_GAP, lambda _: True):
        message = f"the {network.name} stops and goes on again; it may be missing on {listing(way)}"
        yield Suspect("barrier-gap", way[0], message, ("hexes", network.layout.hexes_of(way[0])[0]))


def _missing_exits(map: Map, network: Network, ends: set[Node]) -> Iterator[Suspect]:
    for end in sorted(ends):
        outward = [(_ahead(network, end, node), side) for side, node in network.steps(end) if network.is_outside(node)]
        ahead, hexside = max(outward, default=(-1, ""))
        hex_id = network.hexes_at(end)[0]
        if (
            ahead >= _MIN_AHEAD
            and _comes_from_inside(network, end)
            and not (network.layer == "routes" and _may_end(map, network, hex_id))
        ):
            message = f"the {network.name} runs up to the map's edge and has no exit; it may be missing on {hexside}"
            yield Suspect("no-exit", hexside, message, ("hexes", hex_id))


def _comes_from_inside(network: Network, end: Node) -> bool:
    """A line that runs along the edge for its last stretch is not heading out."""
    stretch = network.near(end, 1 if network.layer == "routes" else _MIN_PIECE)
    return any(all(len(network.layout.neighbours(h)) == 6 for h in network.hexes_at(node)) for node in stretch)


def _may_end(map: Map, network: Network, hex_id: str) -> bool:
    """Whether a route has something to end at: a terrain of its own, a feature, a name, another route or a link."""
    record, sides = map.hexes[hex_id], map.layout.hexsides_of(hex_id)
    around = map.layout.neighbours(hex_id).values()
    routes = {name for hexside in sides for name in map.stored(hexside).get("routes", ())}
    is_linked = any(hex_id in link.split("/") for link in map.data.get("links", ()))
    is_odd_terrain = all(map.hexes[other]["terrain"] != record["terrain"] for other in around)  # such as a town
    return is_odd_terrain or "features" in record or "name" in record or len(routes) > 1 or is_linked
