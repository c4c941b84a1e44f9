"""What a change does to the fields of its places."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import product
from typing import Any

from mapkit.files.document import Json, KeyPath, as_list
from mapkit.files.findings import counted, listing
from mapkit.files.wording import names_text
from mapkit.model.conditions import meets, parse_condition
from mapkit.model.vocabulary import FIELDS, NAME_FIELDS, SET_FIELDS
from mapkit.patch.context import Context
from mapkit.patch.parsing import Line, Move, Names, SetLines, SetValue, Stated
from mapkit.patch.workspace import Workspace

Renames = dict[str, dict[str, str]]  # for each field, old names and new ones

_MAX_GUARD_FAULTS = 20
_MAX_NAMES_LISTED = 8
_SLOPE_ENDS = {"lower": min, "higher": max}


def merged(old: Any, new: Any) -> Any:
    """`new` laid over `old`. Mappings merge, and None takes a key away."""
    if not isinstance(new, dict):
        return new
    old = old if isinstance(old, dict) else {}
    kept = {key: value for key, value in old.items() if key not in new}
    return kept | {key: merged(old.get(key), value) for key, value in new.items() if value is not None}


def places_with_field(context: Context, places: list[str], field: str, path: KeyPath) -> list[str]:
    """The places that can have a field. The others are reported."""
    kind_of = context.workspace.kind_of
    unfit = [place for place in places if field not in FIELDS[kind_of(place)] and not field.startswith("x-")]
    if not unfit:
        return places
    wanted, fix = (
        ("hex", "name a hex, or select with where: {side: ...}")
        if field in FIELDS["hex"]
        else ("hexside", "name one as 0101/0102 or 0101/S, use path, or select with where: {of: ...}")
    )
    message = f"only a {wanted} has {field}, and {unfit[0]} is a {kind_of(unfit[0])}; {fix}"
    context.report(path, "wrong-place", message, at=unfit[0])
    return [place for place in places if kind_of(place) == wanted]


def resolve_names(context: Context, names: Names) -> dict[str, list[str]]:
    """For each field, the map's own names."""
    return {field: as_list(found) for field, found in context.translate(*names).items()}


def check_guard(context: Context, places: list[str], stated: Stated[Json], is_assertion: bool) -> None:
    workspace, map, known = context.workspace, context.workspace.map, len(context.findings)
    wanted = context.translate(*stated)
    if context.has_failed_since(known):
        return
    guard = parse_condition(wanted)
    failed = [place for place in places if not meets(map, place, guard)]
    for number, place in enumerate(failed[:_MAX_GUARD_FAULTS], 1):
        key = next(key for key, test in guard.items() if not test.holds(map, place))
        actual, expected = (names_text(values.get(key), _MAX_NAMES_LISTED) for values in (map.stored(place), wanted))
        is_field = any(key in fields for fields in FIELDS.values())
        found = f"has {key} {actual}, not" if is_field else f"does not meet {key}:"
        rest = len(failed) - number if number == _MAX_GUARD_FAULTS else 0
        message = f"{place} {found} {expected}" + (f" (and {rest:,} more fail)" if rest else "")
        fix = "if the image was misread, mend that in the recipe; else check the place, or skip the item"
        context.report((*stated.path, key), "failed-guard", f"{message}; {fix}", at=place)
    if is_assertion and not failed:
        for place, field in product(places, (*NAME_FIELDS, "name", "elevation")):
            if field in SET_FIELDS:
                workspace.state_all(place, field, as_list(wanted.get(field)))
            elif len(as_list(wanted.get(field))) == 1:
                workspace.state_all(place, field, map.stored(place).get(field))


def set_value(context: Context, places: list[str], stated: SetValue) -> None:
    workspace, field = context.workspace, stated.field
    value = context.translate({field: stated.value}, stated.path[:-1])[field]
    for place in places_with_field(context, places, field, stated.path):
        if field == "properties":
            workspace.write(place, field, merged(workspace.map.stored(place).get(field), value))
            workspace.state_all(place, field, value)
        else:
            assign(workspace, place, field, sorted(set(as_list(value))) if field in SET_FIELDS else value)
    workspace.needs_full_check |= field == "regions"


def assign(workspace: Workspace, place: str, field: str, value: Any) -> None:
    before = workspace.map.stored(place).get(field)
    workspace.write(place, field, value)
    if field in SET_FIELDS:
        for name in (*as_list(before), *as_list(value)):
            workspace.state(place, field, name in as_list(value) or None, (name,))
    elif isinstance(value, dict):
        workspace.state_all(place, field, value)
    else:
        workspace.state(place, field, workspace.map.stored(place).get(field))


def set_lines(context: Context, places: list[str], stated: SetLines) -> None:
    path = stated.path
    hexes = places_with_field(context, places, "lines", path)
    if isinstance(stated.lines, dict):
        by_route = {context.name("routes", name, (*path, name), key=True): v for name, v in stated.lines.items()}
        lines = [Line(route=route, points=points) for route, found in by_route.items() for points in found]
    else:
        by_route, lines = None, context.translate(stated.lines, path)
    lines = [line | {"points": [list(context.frame.point((x, y))) for x, y in line["points"]]} for line in lines]
    for hex_id in hexes:
        old = context.workspace.map.stored(hex_id).get("lines", ())
        kept = [line for line in old if by_route is not None and line["route"] not in by_route]
        assign(context.workspace, hex_id, "lines", kept + lines)


def set_faces(context: Context, places: list[str], stated: Mapping[str, str | None], path: KeyPath) -> None:
    """Apart from the other fields, since it must follow an `add` of the barrier in the same change."""
    workspace = context.workspace
    for typed, toward in stated.items():
        where = (*path, typed)
        barrier = context.name("barriers", typed, where, key=True)
        named = None if toward is None or toward in _SLOPE_ENDS else context.reader.hex(toward, where)
        for place in places_with_field(context, places, "faces", where):
            record = workspace.map.stored(place)
            levels = {h: workspace.map.stored(h).get("elevation", 0) for h in workspace.layout.hexes_of(place)}
            facing = named
            if toward in _SLOPE_ENDS and len(set(levels.values())) == 2:
                facing = _SLOPE_ENDS[toward](levels, key=levels.__getitem__)
            if toward is not None and (facing not in levels or barrier not in record.get("barriers", ())):
                message = f"{place} needs the barrier {barrier}, and {toward} must be exactly one of its hexes"
                context.report(where, "bad-facing", message, at=place)
            else:
                workspace.write(place, "faces", merged(record.get("faces"), {barrier: facing}))
                workspace.state(place, "faces", facing, (barrier,))


def change_members(context: Context, places: list[str], stated: Names, *, present: bool) -> dict[str, list[str]]:
    """Add or remove classes, regions or chains. Returns them under the map's names."""
    members = resolve_names(context, stated)
    for field in sorted(members, key=SET_FIELDS.index):
        for place, name in product(places_with_field(context, places, field, (*stated.path, field)), members[field]):
            set_member(context.workspace, place, field, name, present)
    return members


def set_member(workspace: Workspace, place: str, field: str, name: str, present: bool) -> None:
    regions = workspace.map.regions
    if present and field == "regions" and (group := regions.get(name, {}).get("group")):
        for other in workspace.map.stored(place).get(field, ()):
            if regions.get(other, {}).get("group") == group:
                workspace.include(place, field, other, False)
    workspace.include(place, field, name, present)
    workspace.state(place, field, present or None, (name,))


def resolve_renames(context: Context, stated: Mapping[str, Mapping[str, str]], path: KeyPath) -> Renames:
    return {
        field: {
            context.name(field, old, (*path, field, old), key=True): context.name(field, new, (*path, field, old))
            for old, new in names.items()
        }
        for field, names in stated.items()
    }


def replace_names(workspace: Workspace, place: str, field: str, renames: Mapping[str, str]) -> bool:
    """Whether the place had any of the old names. All are replaced at once, so two can change places."""
    record = workspace.map.stored(place)
    old = [name for name in as_list(record.get(field)) if name in renames]
    if old and field == "terrain":
        assign(workspace, place, field, renames[old[0]])
    elif old:
        for name, present in (*((name, False) for name in old), *((renames[name], True) for name in old)):
            set_member(workspace, place, field, name, present)
        if field == "barriers" and "faces" in record:
            workspace.write(place, "faces", {renames.get(name, name): h for name, h in record["faces"].items()})
    return bool(old)


def move(context: Context, places: list[str], stated: Move, path: KeyPath) -> None:
    workspace, target = context.workspace, context.reader.place(*stated.to)
    if target is None or not _has_count(context, places, 1, path):
        return
    source, record = places[0], workspace.map.stored(places[0])
    members = resolve_names(context, stated.members)
    moves_all = stated.name is None and not members
    if moves_all and "features" in record:
        members = {"features": record["features"]}
    if (moves_all or stated.name) and "name" in record:
        assign(workspace, source, "name", None)
        assign(workspace, target, "name", record["name"])
    for field, names in members.items():
        if len(places_with_field(context, [source, target], field, path)) < 2:
            continue
        for name in names:
            set_member(workspace, source, field, name, False)
            set_member(workspace, target, field, name, True)
            if name in record.get("properties", {}):  # a feature's own values are kept under its name
                for place, value in ((source, None), (target, record["properties"][name])):
                    now = workspace.map.stored(place).get("properties")
                    workspace.write(place, "properties", merged(now, {name: value}))


def swap(context: Context, places: list[str], fields: list[str], path: KeyPath) -> None:
    context.workspace.needs_full_check |= "regions" in fields
    if not _has_count(context, places, 2, path):
        return
    for field in fields:
        if len(places_with_field(context, places, field, path)) == 2:
            values = [context.workspace.map.stored(place).get(field) for place in places]
            for place, value in zip(places, reversed(values), strict=True):
                assign(context.workspace, place, field, value)


def _has_count(context: Context, places: list[str], wanted: int, path: KeyPath) -> bool:
    if places and len(places) != wanted:
        message = f"{path[-1]} needs exactly {counted(wanted, 'place')}, and the change selects {listing(places)}"
        context.report(path, "bad-change", message, at=places[0])
    return len(places) == wanted


def drop_stale_faces(workspace: Workspace) -> None:
    for place, _, record in workspace.touched("hexside"):
        if "faces" in record and workspace.layout.has(place):
            hexes, barriers = workspace.layout.hexes_of(place), record.get("barriers", ())
            workspace.write(place, "faces", {b: h for b, h in record["faces"].items() if b in barriers and h in hexes})
