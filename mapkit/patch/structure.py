"""Changes to what a map is made of: its hexes, classes, regions and other definitions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from mapkit.files.document import Json, KeyPath, as_list, each
from mapkit.files.findings import did_you_mean, listing
from mapkit.geometry.hexes import Axial, axial_to_point, opposite, step
from mapkit.model.layout import is_hexside, natural_order
from mapkit.model.places import PlaceError
from mapkit.model.vocabulary import LAYERS, NAME_FIELDS, TABLES
from mapkit.patch.compass import heading_of
from mapkit.patch.context import Context
from mapkit.patch.operations import assign, merged, set_member
from mapkit.patch.parsing import Names, NewHex
from mapkit.patch.workspace import Workspace


def create_hex(context: Context, new: NewHex) -> list[str]:
    workspace, layout, hex_id = context.workspace, context.workspace.layout, new.id
    terrain = context.name("terrain", *new.terrain)
    axial = new.axial or _new_axial(context, new)
    if axial is None:
        return []
    if layout.axial.get(hex_id) == axial:
        assign(workspace, hex_id, "terrain", terrain)
    elif hex_id in layout.axial or axial in layout.ids or hex_id in workspace.data.get("spaces", ()):
        cause = f"the hex there is {layout.ids[axial]}" if axial in layout.ids else "the map has that id elsewhere"
        message = f"cannot create {hex_id}: {cause}; check the id and the place"
        context.report(new.path, "hex-exists", message, at=hex_id)
        return []
    else:
        beside = [(layout.ids.get(step(axial, side, layout.orientation)), opposite(side)) for side in range(6)]
        rims = {layout.hexside(other, side): (other, side) for other, side in beside if other}
        position = _new_position(workspace, list(rims.values()))
        workspace.add_hex(hex_id, {"axial": list(axial), **position, "terrain": terrain})
        _rename_hexsides(workspace, rims)
        workspace.needs_full_check |= bool(workspace.data["links"])
    workspace.state(hex_id, "hex", True)
    return [hex_id]


def _new_axial(context: Context, new: NewHex) -> Axial | None:
    layout, numbering = context.workspace.layout, context.workspace.map.numbering
    if new.beyond is None:
        if numbering and (axial := numbering.id_to_axial(new.id)):
            return axial
        message = f"the map's numbering does not say where {new.id} lies; add beyond, as in beyond: 0101/N"
        context.report(new.path, "bad-change", message, at=new.id)
    elif place := context.reader.place(*new.beyond):
        borders = layout.borders(place) if is_hexside(place) else []
        if len(borders) == 1 or new.id in dict(borders):
            hex_id, side = next(border for border in borders if border[0] != new.id or len(borders) == 1)
            return step(layout.axial[hex_id], side, layout.orientation)
        context.report(new.beyond.path, "wrong-place", f"{place} is not a hexside on the map's rim", at=place)
    return None


def _new_position(workspace: Workspace, beside: list[tuple[str, int]]) -> Json:
    """A centre for a new hex, carried on in a straight line from two hexes that have one."""
    for hex_id, side in beside:
        behind = workspace.layout.neighbour(hex_id, opposite(side))
        near, far = workspace.map.stored(hex_id), workspace.map.stored(behind) if behind else {}
        if "center" in near and "center" in far and near.get("sheet") == far.get("sheet"):
            center = [round(2 * a - b, 1) for a, b in zip(near["center"], far["center"], strict=True)]
            return {"center": center} | ({"sheet": near["sheet"]} if "sheet" in near else {})
    return {}


def _rename_hexsides(workspace: Workspace, moved: Mapping[str, tuple[str, int] | None]) -> None:
    """A hexside's id changes when it comes to lie on the rim, or stops doing so."""
    for old, border in moved.items():
        if record := workspace.data["hexsides"].get(old):
            workspace.put("hexside", old, None)
            if border:
                workspace.put("hexside", workspace.layout.hexside(*border), record)


def delete(context: Context, places: list[str], path: KeyPath) -> None:
    workspace, layout = context.workspace, context.workspace.layout
    for place in sorted(places, key=is_hexside, reverse=True):
        if workspace.kind_of(place) == "link":
            workspace.put("link", place, None)
            workspace.state(place, "link", None)
        elif is_hexside(place):
            for field in list(workspace.map.stored(place)):
                assign(workspace, place, field, None)
        elif len(layout.axial) == 1:
            context.report(path, "bad-change", "this would delete every hex; a map needs at least one", at=place)
        else:
            around = layout.neighbours(place)
            sides = {layout.hexside(place, s): (around[s], opposite(s)) if s in around else None for s in range(6)}
            workspace.remove_hex(place)
            workspace.state(place, "hex", None)
            _rename_hexsides(workspace, sides)
            _unlink(workspace, place)
            if place in (points := workspace.data.get("control_points", {})):
                workspace.define(("control_points",), merged(points, {place: None}) or None)


def _unlink(workspace: Workspace, end: str) -> None:
    for link in [link for link in workspace.data["links"] if end in link.split("/")]:
        workspace.put("link", link, None)


def define(context: Context, data: Json, path: KeyPath) -> None:
    """Merge definitions into the map. Rules and notes come last, as they may speak of the rest."""
    workspace = context.workspace
    for part in sorted(data, key=lambda part: part in ("rules", "notes")):
        value, home, where = data[part], (part,), (*path, part)
        match part:
            case "legend":
                for layer, classes in value.items():
                    if layer in LAYERS:
                        _merge_entries(context, (part, layer), classes, (*where, layer))
                    else:
                        workspace.define((part, layer), classes)
            case "regions" | "chains" | "spaces":
                _merge_entries(context, home, value, where)
                workspace.needs_full_check |= part == "spaces" or any("group" in entry for entry in value.values())
            case "north":
                _define_part(workspace, ("grid", "north"), _heading(context, value, where))
            case "rules" | "notes":
                for name, entry in (context.translate_rules(value, where) if part == "rules" else value).items():
                    _define_part(workspace, (part, name), entry)
            case "words" | "silence":
                added = _with_exact_places(context, value) if part == "silence" else value
                workspace.define(home, _joined(workspace.defined(home), added) or None)
            case "control_points":
                points = {context.reader.hex(text, (*where, text), key=True): point for text, point in value.items()}
                _merge_part(workspace, home, {hex_id: point for hex_id, point in points.items() if hex_id})
            case "properties":
                _merge_part(workspace, home, value)
            case _:
                _define_part(workspace, home, value)


def _merge_entries(context: Context, home: tuple[str, ...], entries: Mapping[str, Json], path: KeyPath) -> None:
    for typed, entry in entries.items():
        name = context.spelled(typed, context.workspace.defined(home) or {}, (*path, typed), key=True)
        _merge_part(context.workspace, (*home, name), entry)


def _merge_part(workspace: Workspace, path: tuple[str, ...], value: Json) -> None:
    result = merged(workspace.defined(path), value)
    workspace.define(path, result if result or len(path) > 1 else None)
    if value:
        workspace.state_all(None, ".".join(path), value)


def _define_part(workspace: Workspace, path: tuple[str, ...], value: Any) -> None:
    if value is not None:
        workspace.define(path, value)
        workspace.state_all(None, ".".join(path), value)


def _joined(old: Any, new: Any) -> Any:
    """Two values merged so that their lists are joined."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _joined(old.get(key), value) for key, value in new.items()}
    if isinstance(old, list) and isinstance(new, list):
        return old + [item for item in new if item not in old]
    return new


def _with_exact_places(context: Context, silence: list[Json]) -> list[Json]:
    """A place that the map lacks stays as typed: a warning may be about a hole, or a hex that errata will add."""

    def exact(text: str) -> list[str]:
        try:
            return context.reader.parser.places(text)
        except PlaceError:
            return [text]

    return [
        entry | {"at": [place for text in as_list(entry["at"]) for place in exact(text)]} if "at" in entry else entry
        for entry in silence
    ]


def _heading(context: Context, north: float | Mapping[str, str], path: KeyPath) -> float | None:
    """North is stated in degrees, or as from one hex toward another."""
    if not isinstance(north, Mapping):
        return context.frame.heading(north)
    layout = context.workspace.layout
    start, end = (context.reader.hex(north[key], (*path, key)) for key in ("from", "to"))
    if start is None or end is None:
        return None
    if start == end:
        context.report(path, "bad-change", "north needs two different hexes", at=start)
    (x, y), (to_x, to_y) = (axial_to_point(layout.axial[hex_id], layout.orientation) for hex_id in (start, end))
    return heading_of((to_x - x, to_y - y))


def drop(context: Context, names: Names) -> None:
    workspace, (stated, path) = context.workspace, names
    for part in stated.get("parts", ()):
        workspace.define(("grid", part) if part == "north" else (part,), None)
    for part in (*NAME_FIELDS, "spaces", "rules", "notes"):
        for typed, where in each(stated.get(part), (*path, part)):
            home = ("legend", part) if part in LAYERS else (part,)
            name = context.name(part, typed, where) if part in NAME_FIELDS else typed
            if part in NAME_FIELDS:
                _take_out_of_places(context, part, name, where)
            elif name not in (known := workspace.defined(home) or {}):
                message = f"{name} is not among the map's {part}; {did_you_mean(name, known)}"
                context.report(where, "bad-change", message)
            elif part == "spaces":
                _unlink(workspace, name)
            workspace.define((*home, name), None)


def _take_out_of_places(context: Context, field: str, name: str, path: KeyPath) -> None:
    workspace = context.workspace
    tables = (workspace.data[table].items() for table in TABLES.values())
    users = [place for table in tables for place, record in table if name in as_list(record.get(field))]
    if field == "terrain" and users:
        users.sort(key=natural_order)
        message = f"{name} is still the terrain of {listing(users)}; first use replace: {{terrain: {{{name}: ...}}}}"
        context.report(path, "bad-change", message, at=users[0])
        return
    for place in users:
        set_member(workspace, place, field, name, False)
    if field == "routes":
        for hex_id, record in list(workspace.map.hexes.items()):
            if any(line["route"] == name for line in record.get("lines", ())):
                workspace.write(hex_id, "lines", [line for line in record["lines"] if line["route"] != name])
