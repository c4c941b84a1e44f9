"""What a recipe says must hold of its corrected map, under `expect`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from mapkit.files.document import Document, Json, KeyPath, each
from mapkit.files.findings import Finding, counted, listing
from mapkit.model.conditions import Condition, kinds_named, meets, parse_condition
from mapkit.model.map import Map
from mapkit.patch.context import Context
from mapkit.patch.detours import distances, shortcut
from mapkit.patch.selectors import candidates
from mapkit.patch.workspace import Workspace

_ABOUT = 0.1  # how far either way
_BOUNDS = ("about", "exactly", "at_least", "at_most")
_KINDS = {"joined": ("by",), "apart": ("by",), "count": _BOUNDS}  # each with the keys of which it needs one


def expectation_faults(map: Map, document: Document) -> list[Finding]:
    if not document.data.get("expect"):
        return []
    context = Context(Workspace(map), document)
    for stated, path in each(document.data["expect"], ("expect",)):
        known = len(context.findings)
        if problem := _shape_problem(stated):
            context.report(path, "bad-recipe", problem)
            continue
        check = _miscount if "count" in stated else _misjoined
        for message, at in list(check(context, stated, path)):
            if not any(f.severity == "error" and f.code != "failed-expectation" for f in context.findings[known:]):
                why = f" ({stated['why']})" if "why" in stated else ""
                context.report(path, "failed-expectation", message + why, at=at)
    return context.findings


def _shape_problem(stated: Json) -> str | None:
    kinds = [kind for kind in _KINDS if kind in stated]
    if len(kinds) != 1:
        return "an expectation is one of joined, apart and count"
    keys = _KINDS[kinds[0]]
    if stray := [key for key in ("by", *_BOUNDS) if key in stated and key not in keys]:
        return f"{stray[0]} does not go with {kinds[0]}, which takes {listing(keys)}"
    return None if stated.keys() & keys else f"{kinds[0]} needs {' or '.join(keys)}"


def _condition(context: Context, stated: Json, path: KeyPath, key: str) -> Condition:
    return parse_condition(context.translate(stated[key], (*path, key)))


def _miscount(context: Context, stated: Json, path: KeyPath) -> Iterator[tuple[str, None]]:
    map, condition = context.workspace.map, _condition(context, stated, path, "count")
    found = sum(meets(map, place, condition) for place in candidates(map, condition, kinds_named(condition)))
    for key in (key for key in _BOUNDS if key in stated):
        slack = max(1, _ABOUT * stated[key]) if key == "about" and found else 0
        if (found < stated[key] - slack and key != "at_most") or (found > stated[key] + slack and key != "at_least"):
            wanted = f"{key.replace('_', ' ')} {stated[key]:,}"
            yield f"the map has {counted(found, 'such place')}, and should have {wanted}", None


def _misjoined(context: Context, stated: Json, path: KeyPath) -> Iterator[tuple[str, str]]:
    """Hexes are joined over hexsides, links or hexes that meet `by`, and kept apart by hexsides or hexes that do.

    The listed hexes need not meet it themselves, so two ports are joined by sea, in either order.
    """
    map, key = context.workspace.map, "joined" if "joined" in stated else "apart"
    condition = _condition(context, stated, path, "by")
    on_hexes = kinds_named(condition) == {"hex"}
    hexes = [hex_id for text, where in each(stated[key], (*path, key)) if (hex_id := context.reader.hex(text, where))]
    linked: dict[str, list[str]] = {}
    for link in map.data["links"]:
        if key == "joined" and not on_hexes and meets(map, link, condition):
            for one, other in permutations(link.split("/")):
                linked.setdefault(one, []).append(other)

    def is_open(place: str) -> bool:
        return place in hexes or meets(map, place, condition) == (key == "joined")

    def steps(hex_id: str) -> list[str]:
        sides = map.layout.neighbours(hex_id).items() if hex_id in map.hexes else ()
        onward = [other for side, other in sides if is_open(other if on_hexes else map.layout.hexside(hex_id, side))]
        return onward + linked.get(hex_id, [])

    def around(hex_id: str) -> list[str]:
        return list(map.layout.neighbours(hex_id).values()) if hex_id in map.hexes else []

    for index, start in enumerate(hexes[:1] if key == "joined" else hexes):
        reached = distances([start], steps)
        for goal in hexes[index + 1 :]:
            if key == "apart" and goal in reached:
                yield f"{start} and {goal} should be kept apart, but a way of {reached[goal]} steps is open", goal
            elif key == "joined" and goal not in reached:
                gap = shortcut([start], [goal], steps, around, None)
                hint = f"; is there a gap at {context.reader.parser.between(*gap[:2])}?" if gap else ""
                yield f"{start} and {goal} should be joined, and are not{hint}", goal
