"""Which places a change is about."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from itertools import pairwise

from mapkit.files.document import Json, KeyPath, as_list, each
from mapkit.files.findings import listing
from mapkit.model.conditions import Condition, kinds_named, meets
from mapkit.model.layout import is_hexside, pair_id
from mapkit.model.map import Map
from mapkit.model.map_checks import link_problem
from mapkit.model.vocabulary import NAME_FIELDS, PlaceKind, known_spelling
from mapkit.patch.context import Context

SELECTORS = ("at", "path", "along", "flood", "link", "where")


def select(context: Context, change: Json, path: KeyPath) -> list[str]:
    """The places that all of a change's selectors agree on. Faults are reported, and their places left out."""
    map, known = context.workspace.map, len(context.findings)
    following = context.translate(change.get("following"), (*path, "following"))
    finders: dict[str, Callable[[KeyPath], list[str]]] = {
        "at": lambda where: context.reader.places(change["at"], where),
        "path": lambda where: _path(context, change["path"], following, where),
        "along": lambda where: _along(context, change["along"], following or {}, where),
        "flood": lambda where: _flood(context, change["flood"], where),
        "link": lambda where: _link(context, change["link"], where),
    }
    sets = [dict.fromkeys(find((*path, key))) for key, find in finders.items() if key in change]
    places = [place for place in sets[0] if all(place in other for other in sets)] if sets else None
    if "where" in change:
        condition = context.translate(change["where"], (*path, "where"))
        if places is None:
            fields = {field: None for key in ("set", "add", "remove", "replace") for field in change.get(key, {})}
            places = _candidates(map, condition, kinds_named(condition) or kinds_named(fields))
        places = [place for place in places if meets(map, place, condition)]
    left_out = set(context.reader.places(change.get("except"), (*path, "except")))
    places = [place for place in places or () if place not in left_out]
    if context.has_failed_since(known):
        return places
    if not places:
        selector = next(key for key in reversed(SELECTORS) if key in change)
        message = f"{selector} matches nothing on this map; check it against the map, or skip the item"
        context.report((*path, selector), "no-match", message)
    elif "expect" in change:
        _check_expected(context, places, change["expect"], (*path, "expect"))
    return places


def _candidates(map: Map, condition: Condition, kinds: set[PlaceKind]) -> list[str]:
    """The places that might meet a condition. A name that it asks for rules out most of a large map quickly."""
    field = next((key for key in (*NAME_FIELDS, "name") if condition.get(key)), None)
    tables = [map.hexes] * (kinds != {"hexside"}) + [map.hexsides] * (kinds != {"hex"})
    if field:
        names = as_list(condition[field])
        return sorted({p for name in names for table in tables for p, r in table.items() if name in r.get(field, ())})
    hexes = list(map.hexes) if kinds != {"hexside"} else []
    if "hexside" in kinds or (not kinds and condition.keys() & {"at", "rim"}):
        return hexes + sorted(map.layout.all_hexsides())
    return hexes + ([] if kinds else sorted(map.hexsides))


def _check_expected(context: Context, places: list[str], stated: object, path: KeyPath) -> None:
    expected = set(context.reader.places(stated, path))
    extra, absent = sorted(set(places) - expected), sorted(expected - set(places))
    if extra or absent:
        parts = [f"{verb} {listing(found)}" for verb, found in (("also has", extra), ("lacks", absent)) if found]
        message = f"the selection {' and '.join(parts)}; check the map's reading there, or the list"
        context.report(path, "failed-guard", message, at=(extra + absent)[0])


def _waypoints(context: Context, stated: str | list[str], path: KeyPath) -> list[tuple[str | None, KeyPath]]:
    """Each place in turn, with None for one that is at fault, so that its neighbours in the list are not joined."""
    found: list[tuple[str | None, KeyPath]] = []
    for text, where in each(stated, path):
        found += [(place, where) for place in context.reader.run(text, where)] or [(None, where)]
    return found


def _path(context: Context, stated: list[str], following: Condition | None, path: KeyPath) -> list[str]:
    map, parser = context.workspace.map, context.reader.parser

    def steps(hex_id: str) -> list[str]:
        around = map.layout.neighbours(hex_id).items()
        return [other for side, other in around if meets(map, map.layout.hexside(hex_id, side), following or {})]

    hexsides = []
    for (a, _), (b, where) in pairwise(_waypoints(context, stated, path)):
        if a is None or b is None:
            continue
        if is_hexside(a) or is_hexside(b):
            hexside, hex_id = (a, b) if is_hexside(a) else (b, a)
            if hex_id in map.layout.hexes_of(hexside):
                hexsides.append(hexside)
            else:
                message = f"a path lists hexes, and a hexside only next to one of its own; {a} and {b} do not join"
                context.report(where, "wrong-place", message, at=hexside)
        elif following is None:
            hexsides += as_list(context.reader.attempt(lambda: parser.between(a, b), where))  # noqa: B023
        elif way := _shortest([a], {b}, steps):
            hexsides += [parser.between(*pair) for pair in pairwise(way)]
        else:
            context.report(where, "no-match", f"no way from {a} to {b} follows such hexsides; is there a gap?", at=b)
    return hexsides


def _along(context: Context, stated: list[str], following: Condition, path: KeyPath) -> list[str]:
    """A hex as an end stands for its corners: the line starts or stops at whichever is nearest."""
    map = context.workspace.map

    def allowed(hexsides: Iterable[str]) -> list[str]:
        return sorted(hexside for hexside in hexsides if meets(map, hexside, following))

    def ends(place: str) -> list[str]:
        if is_hexside(place):
            return [place]
        return allowed({other for side in map.layout.hexsides_of(place) for other in map.layout.adjoining(side)})

    hexsides: list[str] = []
    for (a, _), (b, where) in pairwise(_waypoints(context, stated, path)):
        if a is not None and b is not None:
            way = _shortest(hexsides[-1:] or ends(a), set(ends(b)), lambda side: allowed(map.layout.adjoining(side)))
            if not way:
                context.report(where, "no-match", f"no line of such hexsides joins {a} and {b}; is there a gap?", at=b)
            hexsides += way
    return hexsides


def _shortest(starts: list[str], goals: set[str], steps: Callable[[str], list[str]]) -> list[str]:
    came_from = _spread(starts, steps, goals)
    way = [place for place in came_from if place in goals][:1]
    while way and (previous := came_from[way[-1]]) is not None:
        way.append(previous)
    return way[::-1]


def _spread(starts: list[str], steps: Callable[[str], list[str]], goals: set[str]) -> dict[str, str | None]:
    """Breadth first, until a goal is reached: each place found, and the one that it was reached from."""
    came_from: dict[str, str | None] = dict.fromkeys(starts)
    queue = deque(starts)
    while queue and (place := queue.popleft()) not in goals:
        for other in steps(place):
            if other not in came_from:
                came_from[other] = place
                queue.append(other)
    return came_from


def _flood(context: Context, stated: Json, path: KeyPath) -> list[str]:
    map = context.workspace.map
    stop = context.translate(stated.get("stop", {}), (*path, "stop"))
    listed = set(as_list(stop.get("at")))
    names = {field: set(as_list(stop[field])) for field in NAME_FIELDS if field in stop}

    def stops(place: str) -> bool:
        record = map.record(place)
        return place in listed or any(found.intersection(as_list(record.get(key))) for key, found in names.items())

    def steps(hex_id: str) -> list[str]:
        around = map.layout.neighbours(hex_id).items()
        return [other for side, other in around if not stops(other) and not stops(map.layout.hexside(hex_id, side))]

    starts = []
    for start in context.reader.places(stated["from"], (*path, "from")):
        if is_hexside(start) or stops(start):
            message = f"a flood cannot start at {start}, which is {'a hexside' if is_hexside(start) else 'a stop'}"
            context.report((*path, "from"), "wrong-place", f"{message}; start from a hex inside the area", at=start)
        else:
            starts.append(start)
    return sorted(_spread(starts, steps, set()))


def _link(context: Context, stated: list[str], path: KeyPath) -> list[str]:
    workspace = context.workspace
    spaces = workspace.data.get("spaces", {})
    a, b = (known_spelling(text, spaces) or context.reader.hex(text, where) for text, where in each(stated, path))
    if a is None or b is None:
        return []
    if problem := link_problem(a, b, workspace.layout, workspace.data):
        context.report(path, "bad-link", problem, at=pair_id(a, b))
        return []
    return [pair_id(a, b)]
