"""The hexsides of a chain, in the order in which one would travel them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, NamedTuple

from mapkit.geometry.hexes import step
from mapkit.model.layout import Layout, natural_order

Ends = Callable[[Layout, str], tuple[Hashable, Hashable]]


class Stretch(NamedTuple):
    """An unbranched part of a chain. A road's hexes are those that it passes through, and a river's those beside it."""

    hexes: list[str]
    hexsides: list[str]


def stretches(layout: Layout, records: Mapping[str, Mapping[str, Any]]) -> list[Stretch]:
    """These hexsides from end to end. A fork or a gap starts a new stretch; the lowest end comes first."""
    has_routes, has_barriers = (all(field in record for record in records.values()) for field in ("routes", "barriers"))
    hexsides = sorted(records, key=natural_order)
    across, along = (list(_walks(layout, hexsides, ends)) for ends in (_cells, _corners))
    is_along = has_barriers if has_barriers != has_routes else len(along) < len(across)
    if is_along:
        return [
            Stretch(list(dict.fromkeys(hex_id for side in sides for hex_id in layout.hexes_of(side))), sides)
            for _, sides in along
        ]
    return [Stretch([layout.ids[cell] for cell in cells if cell in layout.ids], sides) for cells, sides in across]


def _cells(layout: Layout, hexside: str) -> tuple[Hashable, Hashable]:
    """The ends of a line across a hexside. On the rim one is off the map, and belongs to this hexside alone."""
    cells = [layout.axial[hex_id] for hex_id in layout.hexes_of(hexside)]
    return cells[0], cells[1] if len(cells) == 2 else hexside


def _corners(layout: Layout, hexside: str) -> tuple[Hashable, Hashable]:
    """The ends of a line along a hexside, each as the three cells that meet there."""
    hex_id, side = layout.borders(hexside)[0]
    cell = layout.axial[hex_id]
    before, across, after = (step(cell, (side + turn) % 6, layout.orientation) for turn in (-1, 0, 1))
    return frozenset((cell, across, before)), frozenset((cell, across, after))


def _walks(layout: Layout, hexsides: list[str], ends_of: Ends) -> Iterator[tuple[list[Any], list[str]]]:
    """The points and hexsides of each run between ends and forks, and then of each ring."""
    ends = {hexside: ends_of(layout, hexside) for hexside in hexsides}
    meeting: dict[Hashable, list[str]] = {}
    for hexside, pair in ends.items():
        for point in pair:
            meeting.setdefault(point, []).append(hexside)
    left = set(hexsides)
    for start in sorted(meeting, key=lambda point: (len(meeting[point]) == 2, len(meeting[point]) > 2)):
        for first in meeting[start]:
            points, sides, onward = [start], [], [first]
            while hexside_left := left.intersection(onward):
                sides.append(hexside_left.pop())
                left.remove(sides[-1])
                points.append(next(point for point in ends[sides[-1]] if point != points[-1]))
                onward = meeting[points[-1]] if len(meeting[points[-1]]) == 2 else []
            if sides:
                yield points, sides
