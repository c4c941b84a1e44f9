"""The hexsides of one barrier or route as a graph. A route's nodes are hexes, and a barrier's are their corners."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from mapkit.geometry.hexes import STEPS, Axial, Point, axial_to_point
from mapkit.model.layout import Layout, natural_order
from mapkit.model.map import Map

Node = Axial  # a hex's coordinates, or a corner's in thirds of an axial step

MAX_GAP = 3  # hexsides; a longer break in a line is taken to be meant

_THIRDS = ((1, 1), (-2, 1), (1, -2))  # from the centres of its three hexes to a corner; half of them are mirrored


def nodes_of(layout: Layout, hexside: str, layer: str) -> tuple[Node, Node]:
    hex_id, side = layout.borders(hexside)[0]
    (q, r), steps = layout.axial[hex_id], STEPS[layout.orientation]
    (dq, dr), before, after = steps[side], steps[side - 1], steps[side - 5]
    if layer == "routes":
        return (q, r), (q + dq, r + dr)
    q, r = 3 * q + dq, 3 * r + dr
    return (q + before[0], r + before[1]), (q + after[0], r + after[1])


class Network:
    def __init__(self, layout: Layout, layer: str, name: str, hexsides: Iterable[str]) -> None:
        self.layout, self.layer, self.name = layout, layer, name
        self.nodes = {hexside: nodes_of(layout, hexside, layer) for hexside in sorted(hexsides)}
        self.edges: dict[Node, dict[str, Node]] = {}  # at each node, its hexsides and where they lead
        for hexside, (a, b) in self.nodes.items():
            self.edges.setdefault(a, {})[hexside] = b
            self.edges.setdefault(b, {})[hexside] = a

    def hexes_at(self, node: Node) -> list[str]:
        """Those of the map that a node is in, or touches."""
        (q, r), cells = node, [node]
        if self.layer != "routes":
            sign = 1 if q % 3 == 1 else -1
            cells = [((q - sign * dq) // 3, (r - sign * dr) // 3) for dq, dr in _THIRDS]
        return [self.layout.ids[cell] for cell in cells if cell in self.layout.ids]

    def is_outside(self, node: Node) -> bool:
        """Whether a line that reaches this node has reached the edge of the map."""
        return len(self.hexes_at(node)) < (1 if self.layer == "routes" else 3)

    def steps(self, node: Node) -> Iterator[tuple[str, Node]]:
        """Every hexside that a line could take from a node, and where it would lead."""
        for hexside in sorted({side for hex_id in self.hexes_at(node) for side in self.layout.hexsides_of(hex_id)}):
            a, b = nodes_of(self.layout, hexside, self.layer)
            if node in (a, b):
                yield hexside, b if a == node else a

    def ways_from(self, start: Node, most: int, allowed: Callable[[str], bool]) -> dict[Node, list[str]]:
        """The shortest way to each node within so many allowed hexsides, off the line and stopping where it is met."""
        ways: dict[Node, list[str]] = {start: []}
        edge = [start]
        for node in edge:
            for hexside, other in self.steps(node):
                if other not in ways and hexside not in self.nodes and allowed(hexside):
                    ways[other] = [*ways[node], hexside]
                    if len(ways[other]) < most and other not in self.edges:
                        edge.append(other)
        return ways

    def near(self, start: Node, most: int) -> set[Node]:
        """The nodes within so many hexsides along the line."""
        found = edge = {start}
        for _ in range(most):
            edge = {other for node in edge for other in self.edges[node].values()} - found
            found = found | edge
        return found

    def point(self, node: Node) -> Point:
        """Where a node lies, at a scale that depends on the layer."""
        return axial_to_point(node, self.layout.orientation)

    @cached_property
    def pieces(self) -> list[set[str]]:
        """The largest first. Routes that leave for the same cell beyond the edge do not meet there."""
        found: list[set[str]] = []
        seen: set[str] = set()
        for start in self.nodes:
            if start not in seen:
                piece, edge = set[str](), {start}
                while edge := edge - piece:
                    piece |= edge
                    nodes = {node for hexside in edge for node in self.nodes[hexside] if self.hexes_at(node)}
                    edge = {hexside for node in nodes for hexside in self.edges[node]}
                found.append(piece)
                seen |= piece
        return sorted(found, key=len, reverse=True)

    @cached_property
    def loose_ends(self) -> dict[Node, str]:
        """Each node where the line stops inside the map, with its last hexside."""
        ends = {node: min(edges) for node, edges in self.edges.items() if len(edges) == 1}
        return {node: hexside for node, hexside in ends.items() if not self.is_outside(node)}

    @cached_property
    def exits(self) -> list[str]:
        """The hexsides by which a route leaves the map, or with which a barrier ends at its edge."""
        outer = (edges for node, edges in self.edges.items() if self.is_outside(node))
        found = {hexside for edges in outer if self.layer == "routes" or len(edges) == 1 for hexside in edges}
        return sorted(found, key=natural_order)

    def end_place(self, node: Node) -> str:
        """What to call a loose end: a route's hex, or a barrier's last hexside."""
        return self.layout.ids[node] if self.layer == "routes" else self.loose_ends[node]


def networks_of(map: Map) -> list[Network]:
    members: dict[tuple[str, str], list[str]] = {}
    for hexside, record in map.hexsides.items():
        for layer in ("barriers", "routes"):
            for name in record.get(layer, ()):
                members.setdefault((layer, name), []).append(hexside)
    return [Network(map.layout, layer, name, hexsides) for (layer, name), hexsides in members.items()]
