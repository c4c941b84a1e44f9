"""What a change does to the fields of its places."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from mapkit.files.document import Json, KeyPath, as_list
from mapkit.files.findings import counted, listing
from mapkit.model.conditions import meets
from mapkit.model.vocabulary import FIELDS, NAME_FIELDS, SET_FIELDS
from mapkit.patch.context import Context
from mapkit.patch.workspace import Workspace

Renames = dict[str, dict[str, str]]  # for each field, old names and new ones

_MAX_GUARD_FAULTS = 20
_SLOPE_ENDS = {"lower": min, "higher": max}


def merged(old: Any, new: Any) -> Any:
    """`new` laid over `old`. Mappings merge, and None takes a key away."""
    if not isinstance(new, dict):
        return new
    old = old if isinstance(old, dict) else {}
    kept = {key: value for key, value in old.items() if key not in new}
    return kept | {key: merged(old.get(key), value) for key, value in new.items() if value is not None}


def fitting(context: Context, places: list[str], field: str, path: KeyPath) -> list[str]:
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


def check_guard(context: Context, places: list[str], stated: Json, path: KeyPath, is_assertion: bool) -> None:
    workspace, known = context.workspace, len(context.findings)
    guard = context.translate(stated, path)
    if context.has_failed_since(known):
        return
    failed = [place for place in places if not meets(workspace.map, place, guard)]
    for number, place in enumerate(failed[:_MAX_GUARD_FAULTS], 1):
        key = next(key for key in guard if not meets(workspace.map, place, {key: guard[key]}))
        actual = workspace.map.record(place).get(key)
        is_field = any(key in fields for fields in FIELDS.values())
        found = f"has {key} {_shown(actual)}, not" if is_field else f"does not meet {key}:"
        rest = len(failed) - number if number == _MAX_GUARD_FAULTS else 0
        message = f"{place} {found} {_shown(guard[key])}" + (f" (and {rest:,} more fail)" if rest else "")
        fix = "if the image was misread, mend that in the recipe; else check the place, or skip the item"
        context.report((*path, key), "failed-guard", f"{message}; {fix}", at=place)
    for place in places if is_assertion and not failed else ():
        for field in (*NAME_FIELDS, "name", "elevation"):
            if guard.get(field) is not None and (field != "terrain" or len(as_list(guard[field])) == 1):
                value = as_list(guard[field]) if field in SET_FIELDS else workspace.map.record(place).get(field)
                workspace.state_all(place, field, value)


def _shown(value: Any) -> str:
    if all(isinstance(item, str) for item in as_list(value)):
        return listing(as_list(value)) or "none"
    return json.dumps(value, ensure_ascii=False)


def set_fields(context: Context, places: list[str], stated: Json, path: KeyPath) -> None:
    workspace = context.workspace
    for field, typed in stated.items():
        where = (*path, field)
        if field == "lines":
            _set_lines(context, fitting(context, places, field, where), typed, where)
        elif field != "faces":
            value = context.translate({field: typed}, path)[field]
            for place in fitting(context, places, field, where):
                if field == "properties":
                    workspace.write(place, field, merged(workspace.map.record(place).get(field), value))
                    workspace.state_all(place, field, value)
                else:
                    assign(workspace, place, field, sorted(set(as_list(value))) if field in SET_FIELDS else value)
            workspace.needs_full_check |= field == "regions"


def assign(workspace: Workspace, place: str, field: str, value: Any) -> None:
    before = workspace.map.record(place).get(field)
    workspace.write(place, field, value)
    if field in SET_FIELDS:
        for name in (*as_list(before), *as_list(value)):
            workspace.state(place, field, name in as_list(value) or None, (name,))
    elif isinstance(value, dict):
        workspace.state_all(place, field, value)
    else:
        workspace.state(place, field, workspace.map.record(place).get(field))


def _set_lines(context: Context, hexes: list[str], stated: Any, path: KeyPath) -> None:
    if isinstance(stated, dict):
        by_route = {context.name("routes", name, (*path, name), key=True): found for name, found in stated.items()}
        lines = [{"route": route, "points": points} for route, found in by_route.items() for points in found]
    else:
        by_route, lines = None, context.translate(stated, path)
    lines = [line | {"points": [list(context.frame.point((x, y))) for x, y in line["points"]]} for line in lines]
    for hex_id in hexes:
        old = context.workspace.map.record(hex_id).get("lines", ())
        kept = [line for line in old if by_route is not None and line["route"] not in by_route]
        assign(context.workspace, hex_id, "lines", kept + lines)


def set_faces(context: Context, places: list[str], stated: Json, path: KeyPath) -> None:
    """Apart from the other fields, since it must follow an `add` of the barrier in the same change."""
    workspace = context.workspace
    for typed, toward in stated.items():
        where = (*path, typed)
        barrier = context.name("barriers", typed, where, key=True)
        named = None if toward is None or toward in _SLOPE_ENDS else context.reader.hex(toward, where)
        for place in fitting(context, places, "faces", where):
            record = workspace.map.record(place)
            levels = {h: workspace.map.record(h).get("elevation", 0) for h in workspace.layout.hexes_of(place)}
            is_slope = toward in _SLOPE_ENDS and len(set(levels.values())) == 2
            facing = _SLOPE_ENDS[toward](levels, key=levels.__getitem__) if is_slope else named
            if toward is not None and (facing not in levels or barrier not in record.get("barriers", ())):
                message = f"{place} needs the barrier {barrier}, and {toward} must be exactly one of its hexes"
                context.report(where, "bad-facing", message, at=place)
            else:
                workspace.write(place, "faces", merged(record.get("faces"), {barrier: facing}))
                workspace.state(place, "faces", facing, (barrier,))


def change_members(context: Context, places: list[str], stated: Json, path: KeyPath, present: bool) -> Json:
    """Add or remove classes, regions or chains. Returns them under the map's names."""
    members: Json = context.translate(stated, path)
    for field in SET_FIELDS:
        for place in fitting(context, places, field, (*path, field)) if field in members else ():
            for name in as_list(members[field]):
                set_member(context.workspace, place, field, name, present)
    return members


def set_member(workspace: Workspace, place: str, field: str, name: str, present: bool) -> None:
    regions = workspace.map.regions
    if present and field == "regions" and (group := regions.get(name, {}).get("group")):
        for other in workspace.map.record(place).get(field, ()):
            if regions.get(other, {}).get("group") == group:
                workspace.include(place, field, other, False)
    workspace.include(place, field, name, present)
    workspace.state(place, field, present or None, (name,))


def read_renames(context: Context, stated: Json, path: KeyPath) -> Renames:
    return {
        field: {
            context.name(field, old, (*path, field, old), key=True): context.name(field, new, (*path, field, old))
            for old, new in stated[field].items()
        }
        for field in NAME_FIELDS
        if field in stated
    }


def replace_names(workspace: Workspace, place: str, field: str, renames: Mapping[str, str]) -> bool:
    """Whether the place had any of the old names. All are replaced at once, so two can change places."""
    record = workspace.map.record(place)
    old = [name for name in as_list(record.get(field)) if name in renames]
    if old and field == "terrain":
        assign(workspace, place, field, renames[old[0]])
    elif old:
        for name, present in (*((name, False) for name in old), *((renames[name], True) for name in old)):
            set_member(workspace, place, field, name, present)
        if field == "barriers" and "faces" in record:
            workspace.write(place, "faces", {renames.get(name, name): h for name, h in record["faces"].items()})
    return bool(old)


def move(context: Context, places: list[str], stated: Json, path: KeyPath) -> None:
    workspace = context.workspace
    target = context.reader.place(stated["to"], (*path, "to"))
    if target is None or not _has_count(context, places, 1, path):
        return
    source, record = places[0], workspace.map.record(places[0])
    moved = context.translate({key: value for key, value in stated.items() if key in (*SET_FIELDS, "name")}, path)
    moved = moved or {"name": True} | ({"features": record["features"]} if "features" in record else {})
    if moved.pop("name", False) and "name" in record:
        assign(workspace, source, "name", None)
        assign(workspace, target, "name", record["name"])
    for field, names in moved.items():
        for name in as_list(names) if len(fitting(context, [source, target], field, path)) == 2 else ():
            set_member(workspace, source, field, name, False)
            set_member(workspace, target, field, name, True)
            if name in record.get("properties", {}):  # a feature's own values are kept under its name
                for place, value in ((source, None), (target, record["properties"][name])):
                    now = workspace.map.record(place).get("properties")
                    workspace.write(place, "properties", merged(now, {name: value}))


def swap(context: Context, places: list[str], fields: Any, path: KeyPath) -> None:
    for field in as_list(fields) if _has_count(context, places, 2, path) else ():
        if len(fitting(context, places, field, path)) == 2:
            values = [context.workspace.map.record(place).get(field) for place in places]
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
