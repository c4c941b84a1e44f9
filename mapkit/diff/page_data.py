"""A diff as the JSON that the review page draws."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from typing import Any

from mapkit.diff.changes import Cause, Change, Diff
from mapkit.diff.phrases import changed_routes, describe, terms
from mapkit.diff.steps import steps_by_place
from mapkit.diff.wording import reason, remark_text
from mapkit.files.document import Json, as_list
from mapkit.files.wording import value_text
from mapkit.geometry.hexes import axial_to_point
from mapkit.model.effects import applied_items, effect_path
from mapkit.model.layout import natural_order
from mapkit.model.map import Map
from mapkit.model.vocabulary import LAYERS, SET_FIELDS
from mapkit.render.web_data import class_looks, grid_shape, without_alike_colors

_DRAWN_FIELDS = frozenset({"axial", "center", "name", "lines", *LAYERS})
_LAYER_OF = {"lines": "routes", "faces": "barriers", "name": "names", "hex": "hexes", "axial": "hexes", "link": "links"}


def page_data(diff: Diff) -> Json:
    """An entry is a row of the list: what one cause did to one place or one definition, or else a remark."""
    causes: dict[Cause, int] = {}
    entries = []
    for cause, changes in diff.by_cause().items():
        number = causes.setdefault(cause, len(causes))
        rows: dict[tuple[bool, str], list[Change]] = {}
        for change in changes:
            rows.setdefault((change.at is None, change.at or change.field), []).append(change)
        for is_whole, name in sorted(rows, key=lambda row: (row[0], () if row[0] else natural_order(row[1]))):
            own = rows[is_whole, name]
            entry = {
                "name": name,
                "isPlace": not is_whole,
                "cause": number,
                "stamp": _stamp([(c.before, c.after) for c in own]),
            }
            entries.append(entry | {"changes": [_change(diff, change) for change in own]})
    steps = {
        place: [
            {
                "cause": causes.setdefault(cause, len(causes)),
                "changes": [_change(diff, change) | {"after": change.after} for change in changes],
            }
            for cause, changes in own.items()
        ]
        for place, own in steps_by_place(diff).items()
    }
    described = [_cause(cause) for cause in causes]
    for cause_data, entry in _remarks(diff):
        if not described or described[-1] != cause_data:
            described.append(cause_data)
        entries.append(entry | {"cause": len(described) - 1})
    map = diff.new or diff.old
    maps = _maps(diff.old, diff.new) if diff.old and diff.new else None
    return {"id": map and map.id, "causes": described, "entries": entries, "steps": steps, "maps": maps}


def _cause(cause: Cause) -> Json:
    title = cause.name if cause.item else f"{cause.errata}, outside its items" if cause.errata else "No errata item"
    why = reason(cause) + (f" Its reason: {cause.why}" if cause.why and cause.status != "applied" else "")
    return {"id": cause.name or cause.status, "title": title, "status": cause.status, "cite": cause.cite, "why": why}


def _stamp(values: object) -> int:
    """Tells a change from an earlier one at the same place, so that a tick does not outlive what was looked at."""
    return zlib.crc32(ascii(values).encode())


def _change(diff: Diff, change: Change) -> Json:
    data: Json = {"field": change.field, "phrase": describe(diff, change)}
    if change.at:
        gone, come = _gone_and_come(change)
        has_classes = change.field in (*LAYERS, *SET_FIELDS, "lines")
        data |= {"layer": _LAYER_OF.get(change.field, change.field), "gone": gone, "come": come}
        if change.field in ("hex", "link"):
            records = (change.before or {}, change.after or {})
            return data | {"classes": [name for it in records for layer in LAYERS for name in as_list(it.get(layer))]}
        return data | {"classes": gone + come if has_classes else []}
    part, *keys = effect_path(None, change.field)
    classes = keys[-1:] if part in ("legend", "regions", "chains") else []
    return data | {"layer": part, "classes": classes, "terms": terms(change)}


def _gone_and_come(change: Change) -> tuple[list[str], list[str]]:
    """What the pictures before and after say at the place."""
    field, before, after = change.field, change.before, change.after
    if field == "lines":
        return changed_routes(before or [], after or [])
    old, new = (_labels(field, value) for value in (before, after))
    return [name for name in old if name not in new], [name for name in new if name not in old]


def _labels(field: str, value: Any) -> list[str]:
    if value is None:
        return []
    if field in ("terrain", "name", *SET_FIELDS):
        return as_list(value)
    if field in ("hex", "link"):
        return [field, *as_list(value.get("routes"))]
    if field in ("properties", "faces"):
        return [f"{key}{' faces' if field == 'faces' else ':'} {value_text(item)}" for key, item in value.items()]
    return [f"{field} {value_text(value)}"]


def _remarks(diff: Diff) -> Iterator[tuple[Json, Json]]:
    """Each with its cause. The questions of unresolved items come first."""
    items = applied_items(diff.new.data) if diff.new and diff.remarks else ()
    waiting = {(errata["id"], it["id"]): it for errata, it, _ in items if it and it.get("status") == "unresolved"}
    for remark in sorted(diff.remarks, key=lambda remark: (remark.errata, remark.item) not in waiting):
        name, text = Cause(errata=remark.errata, item=remark.item).name, remark_text(remark)
        cause: Json = {"id": "also", "title": "Also", "status": "remark"}
        if item := waiting.get((remark.errata, remark.item)):
            cause = {"id": name, "title": name, "status": "unresolved"} | {k: item.get(k) for k in ("cite", "why")}
            text = item.get("unresolved", text) if remark.kind == "idle" else text
        kind = "question" if item and remark.kind == "idle" else remark.kind
        entry = {"name": ".".join(filter(None, (kind, name))), "stamp": _stamp(text)}
        yield cause, entry | {"changes": [], "remark": text}


def _maps(old: Map, new: Map) -> Json:
    """The new map, and for the old one only the places where it differs; null is a place that it lacks."""
    before: Json = {}
    after: Json = {}
    for table in ("hexes", "hexsides"):
        was, now = old.data.get(table, {}), new.data.get(table, {})
        after[table] = {place: _drawn(record) for place, record in now.items()}
        before[table] = {place: _drawn(record) for place, record in was.items() if now.get(place) != record}
        before[table] |= {place: None for place in now if place not in was}
    classes = {}
    for layer in LAYERS:
        both = {**old.legend.get(layer, {}), **new.legend.get(layer, {})}
        looks = class_looks(layer, without_alike_colors(both) if layer in ("barriers", "routes") else both)
        classes[layer] = [look | {"title": both[look["name"]].get("name", look["name"])} for look in looks]
    axes = [axial_to_point(cell, new.orientation) for cell in ((1, 0), (0, 1))]
    return {"shape": grid_shape(new.orientation), "axes": axes, "before": before, "after": after, "classes": classes}


def _drawn(record: Json) -> Json:
    return record if _DRAWN_FIELDS.issuperset(record) else {k: v for k, v in record.items() if k in _DRAWN_FIELDS}
