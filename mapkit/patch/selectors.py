"""Which places a change is about."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from functools import cache
from itertools import pairwise

from mapkit.files.document import KeyPath, as_list, each
from mapkit.files.findings import listing
from mapkit.model.conditions import Condition, Names, Value, kinds_named, meets, parse_condition
from mapkit.model.layout import is_hexside, natural_order, pair_id
from mapkit.model.map import Map
from mapkit.model.map_checks import link_problem
from mapkit.model.vocabulary import NAME_FIELDS, PlaceKind, known_spelling
from mapkit.patch.context import Context
from mapkit.patch.detours import leaks, shortcut
from mapkit.patch.operations import resolve_names
from mapkit.patch.parsing import Flood, Listed, Places, Selection

_ANYWHERE = parse_condition({})


def select(context: Context, selection: Selection) -> list[str]:
    """The places that all of a change's selectors agree on. Faults are reported, and their places left out."""
    map, known = context.workspace.map, len(context.findings)
    following = parse_condition(context.translate(*selection.following)) if selection.following else None
    is_checked = bool(selection.expected)  # a list of the right places needs no guess at wrong ones
    sets = [dict.fromkeys(_find(context, selector, following, is_checked)) for selector in selection.selectors]
    places = [place for place in sets[0] if all(place in other for other in sets)] if sets else []
    if selection.where:
        condition = parse_condition(context.translate(*selection.where))
        if not sets:
            places = candidates(map, condition, kinds_named(condition) or selection.kinds)
        places = [place for place in places if meets(map, place, condition)]
    if selection.excepted:
        left_out = set(context.reader.places(*selection.excepted))
        places = [place for place in places if place not in left_out]
    if context.has_failed_since(known):
        return places
    if not places:
        message = f"{selection.path[-1]} matches nothing on this map; check it against the map, or skip the item"
        context.report(selection.path, "no-match", message)
    elif selection.expected:
        _check_expected(context, places, selection.expected)
    return places


def _find(context: Context, selector: Listed | Flood, following: Condition | None, is_checked: bool) -> list[str]:
    if isinstance(selector, Flood):
        return _flood(context, selector, is_checked)
    match selector.key:
        case "at":
            return context.reader.places(*selector.places)
        case "path":
            return _path(context, selector.places, following, is_checked)
        case "along":
            return _along(context, selector.places, following or _ANYWHERE, is_checked)
        case "link":
            return _link(context, selector.places)


def candidates(map: Map, condition: Condition, kinds: set[PlaceKind]) -> list[str]:
    """The places that might meet a condition. A name that it asks for rules out most of a large map quickly."""
    tables = [table for other, table in (("hexside", map.hexes), ("hex", map.hexsides)) if kinds != {other}]
    for field in (*NAME_FIELDS, "name"):
        match condition.get(field):
            case Names(_, names) if names:
                return sorted({p for n in names for table in tables for p, r in table.items() if n in r.get(field, ())})
            case Value(_, str(name)):
                return sorted(place for table in tables for place, record in table.items() if record.get(field) == name)
    hexes = list(map.hexes) if kinds != {"hexside"} else []
    if "hexside" in kinds or (not kinds and condition.keys() & {"at", "rim"}):
        return hexes + sorted(map.layout.all_hexsides())
    return hexes + ([] if kinds else sorted(map.hexsides))


def _check_expected(context: Context, places: list[str], stated: Places) -> None:
    expected = set(context.reader.places(*stated))
    extra, absent = (sorted(found, key=natural_order) for found in (set(places) - expected, expected - set(places)))
    if extra or absent:
        parts = [f"{verb} {listing(found)}" for verb, found in (("also has", extra), ("lacks", absent)) if found]
        message = f"the selection {' and '.join(parts)}; check the map's reading there, or the list"
        context.report(stated.path, "failed-guard", message, at=(extra + absent)[0])


def _waypoints(context: Context, stated: Places) -> list[tuple[str | None, KeyPath]]:
    """Each place in turn, with None for one that is at fault, so that its neighbours in the list are not joined."""
    found: list[tuple[str | None, KeyPath]] = []
    for text, where in each(*stated):
        # A run is in order, and a region is not.
        places = context.reader.run(text, where) if ".." in text else as_list(context.reader.place(text, where))
        found += [(place, where) for place in places] or [(None, where)]
    return found


def _path(context: Context, stated: Places, following: Condition | None, is_checked: bool) -> list[str]:
    map, parser = context.workspace.map, context.reader.parser

    @cache
    def steps(hex_id: str) -> list[str]:
        around = map.layout.neighbours(hex_id).items()
        return [other for side, other in around if meets(map, map.layout.hexside(hex_id, side), following or _ANYWHERE)]

    def leaps(hex_id: str) -> list[str]:
        """A missing hexside leaves a dead end, unless it was read as another route."""
        return [
            other
            for side, other in map.layout.neighbours(hex_id).items()
            if min(len(steps(hex_id)), len(steps(other))) <= 1
            or "routes" in map.stored(map.layout.hexside(hex_id, side))
        ]

    hexsides = []
    for (a, _), (b, where) in pairwise(_waypoints(context, stated)):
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
        else:
            way = [parser.between(*pair) for pair in pairwise(_shortest([a], {b}, steps))]
            hexsides += way
            if a != b and not (way and is_checked):
                found = shortcut([a], [b], steps, leaps, len(way) or None)
                gap = found and (parser.between(*found[:2]), found[2])
                _report_way(context, where, (a, b), len(way), gap, f"no way from {a} to {b} follows such hexsides")
    return hexsides


def _along(context: Context, stated: Places, following: Condition, is_checked: bool) -> list[str]:
    """A hex as an end stands for its corners: the line starts or stops at whichever is nearest."""
    map = context.workspace.map

    def allowed(hexsides: Iterable[str]) -> list[str]:
        return sorted(hexside for hexside in hexsides if meets(map, hexside, following))

    def ends(place: str) -> list[str]:
        if is_hexside(place):
            return [place]
        return allowed({other for side in map.layout.hexsides_of(place) for other in map.layout.adjoining(side)})

    @cache
    def steps(hexside: str) -> list[str]:
        return allowed(map.layout.adjoining(hexside))

    def gaps(hexside: str) -> dict[str, str]:
        """The hexsides that are one away, each with the one between."""
        beside = map.layout.adjoining(hexside)
        return {
            far: gap for gap in sorted(beside.difference(steps(hexside))) for far in steps(gap) if far not in beside
        }

    hexsides: list[str] = []
    for (a, _), (b, where) in pairwise(_waypoints(context, stated)):
        if a is not None and b is not None:
            starts = hexsides[-1:] or ends(a)
            hexsides += (way := _shortest(starts, set(ends(b)), steps))
            if not way or (following and not is_checked):
                found = shortcut(starts, ends(b), steps, lambda side: list(gaps(side)), len(way) - 2 if way else None)
                gap = found and (gaps(found[0])[found[1]], found[2] + 2)
                _report_way(context, where, (a, b), len(way), gap, f"no line of such hexsides joins {a} and {b}")
    return hexsides


def _report_way(
    context: Context, where: KeyPath, ends: tuple[str, str], length: int, gap: tuple[str, int] | None, no_way: str
) -> None:
    """`gap` is a hexside that may be misread, with the length that the way would have over it."""
    if not length:
        context.report(where, "no-match", f"{no_way}; is there a gap{f' at {gap[0]}' if gap else ''}?", at=ends[1])
    elif gap:
        message = (
            f"the way from {ends[0]} to {ends[1]} takes {length} hexsides, and would take {gap[1]} over {gap[0]}; "
            "check the reading there, or list a place on the way round"
        )
        context.report(where, "long-way-round", message, "warning", at=gap[0])


def _shortest(starts: list[str], goals: set[str], steps: Callable[[str], list[str]]) -> list[str]:
    came_from = _breadth_first(starts, steps, goals)
    way = [place for place in came_from if place in goals][:1]
    while way and (previous := came_from[way[-1]]) is not None:
        way.append(previous)
    return way[::-1]


def _breadth_first(starts: list[str], steps: Callable[[str], list[str]], goals: set[str]) -> dict[str, str | None]:
    """Search until a goal is reached: each place found, and the one that it was reached from."""
    came_from: dict[str, str | None] = dict.fromkeys(starts)
    queue = deque(starts)
    while queue and (place := queue.popleft()) not in goals:
        for other in steps(place):
            if other not in came_from:
                came_from[other] = place
                queue.append(other)
    return came_from


def _flood(context: Context, flood: Flood, is_checked: bool) -> list[str]:
    map = context.workspace.map
    names = {field: set(found) for field, found in resolve_names(context, flood.stop).items()}
    listed = names.pop("at", set())

    def stops(place: str) -> bool:
        record = map.stored(place)
        return place in listed or any(found.intersection(as_list(record.get(key))) for key, found in names.items())

    walls = {place for place in (*map.hexsides, *listed) if is_hexside(place) and stops(place)}

    def flooded(more_walls: set[str]) -> list[str]:
        closed = walls | more_walls

        def steps(hex_id: str) -> list[str]:
            around = map.layout.neighbours(hex_id).items()
            return [to for side, to in around if not stops(to) and map.layout.hexside(hex_id, side) not in closed]

        return sorted(_breadth_first(starts, steps, set()))

    starts: list[str] = []
    for start in context.reader.places(*flood.starts):
        if is_hexside(start) or stops(start):
            message = f"a flood cannot start at {start}, which is {'a hexside' if is_hexside(start) else 'a stop'}"
            context.report(flood.starts.path, "wrong-place", f"{message}; start from a hex inside the area", at=start)
        else:
            starts.append(start)
    hexes = flooded(set())
    gaps, size = ([], 0) if is_checked else leaks(map.layout, walls, hexes, flooded)
    if gaps:
        message = (
            f"the flood gets through a gap at {listing(gaps)}, and takes {len(hexes):,} hexes where it would take "
            f"{size:,}; check the reading there, or add those hexsides under stop: {{at: [...]}}"
        )
        context.report(flood.starts.path, "flood-leak", message, "warning", at=gaps[0])
    return hexes


def _link(context: Context, stated: Places) -> list[str]:
    workspace = context.workspace
    spaces = workspace.data.get("spaces", {})
    a, b = (known_spelling(text, spaces) or context.reader.hex(text, where) for text, where in each(*stated))
    if a is None or b is None:
        return []
    if problem := link_problem(a, b, workspace.layout, workspace.data):
        context.report(stated.path, "bad-link", problem, at=pair_id(a, b))
        return []
    return [pair_id(a, b)]
