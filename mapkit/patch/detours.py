"""Selections that one misread hexside may have led astray: a flood that leaks, and a way that goes far round."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection

from mapkit.model.layout import Layout
from mapkit.model.networks import MAX_GAP, Network, Node

_MIN_LEAK = 6  # hexes
_MIN_SAVING = 4  # steps that a missing hexside would save
_MIN_DETOUR = 1.5  # times as long

Steps = Callable[[str], list[str]]


def leaks(
    layout: Layout, walls: set[str], flooded: Collection[str], flood: Callable[[set[str]], Collection[str]]
) -> tuple[list[str], int]:
    """The short gaps in the walls that a flood gets out through, and its size without them.

    `flood` floods again, with more hexsides as walls.
    """
    network, inside = Network(layout, "barriers", "", walls), set(flooded)

    def is_open(hexside: str) -> bool:
        return inside.issuperset(layout.hexes_of(hexside))

    def is_shore(node: Node) -> bool:
        return network.is_outside(node) or not inside.issuperset(network.hexes_at(node))

    gaps = []
    for end, last in network.loose_ends.items():
        if is_open(last) and not is_shore(end):
            ways, own = network.ways_from(end, MAX_GAP, is_open), network.near(end, 2 * MAX_GAP)
            joins = [node for node in ways if node not in own and (node in network.edges or is_shore(node))]
            if joins:
                gaps.append(ways[min(joins, key=lambda node: (node not in network.loose_ends, len(ways[node])))])
    if not gaps or len(inside) - len(kept := set(flood({side for gap in gaps for side in gap}))) < _MIN_LEAK:
        return [], len(inside)
    leaking = (gap for gap in gaps if any(len(kept.intersection(layout.hexes_of(side))) == 1 for side in gap))
    return list(dict.fromkeys(side for gap in leaking for side in gap)), len(kept)


def shortcut(
    starts: list[str], goals: Collection[str], steps: Steps, leaps: Steps, length: int | None
) -> tuple[str, str, int] | None:
    """The one missing step that would make a way of this length much shorter, and how long it would then be.

    `leaps` gives the steps that could be missing. A `length` of None is no way at all.
    """
    most = math.inf if length is None else length - _MIN_SAVING
    ahead, behind = distances(starts, steps, most), distances(goals, steps, most)
    options = [(far + 1 + behind[b], a, b) for a, far in ahead.items() for b in leaps(a) if b in behind]
    if not options:
        return None
    shorter, a, b = min(options)
    is_far_round = length is None or length >= max(shorter + _MIN_SAVING, shorter * _MIN_DETOUR)
    return (a, b, shorter) if is_far_round else None


def distances(starts: Collection[str], steps: Steps, most: float = math.inf) -> dict[str, int]:
    found, edge, far = dict[str, int](), set(starts), 0
    while edge and far <= most:
        found |= dict.fromkeys(edge, far)
        edge, far = {other for place in edge for other in steps(place) if other not in found}, far + 1
    return found
