"""What is at a place, and which errata made it so."""

from __future__ import annotations

import json
from collections import Counter
from typing import Any

from mapkit.files.document import Json, as_list
from mapkit.files.findings import counted, listing
from mapkit.model.effects import applied_items
from mapkit.model.layout import is_hexside, pair_id
from mapkit.model.map import Map

_MAX_ITEMS_TOLD = 20


def describe_place(map: Map, place: str) -> Json:
    """A hex or hexside with its neighbours, and each errata change to it or to its hexsides, as JSON data."""
    link = pair_id(*place.split("/")) if place.count("/") == 1 else None
    at = link if link in map.data.get("links", ()) else place if place in map.data.get("spaces", ()) else None
    found: Json
    if at is not None:
        found = {"at": at, "kind": "link" if link else "space", **(map.record(at) if link else map.data["spaces"][at])}
    elif is_hexside(at := map.place(place)):
        hexes = {hex_id: _summary(map, hex_id) for hex_id in map.layout.hexes_of(at)}
        found = {"at": at, "kind": "hexside", **map.record(at), "hexes": hexes}
    else:
        sides = {name: _side(map, at, side) for side, name in enumerate(map.layout.directions)}
        found = {"at": at, "kind": "hex", **map.record(at), "neighbours": sides}
    if links := {name: record for name, record in map.data.get("links", {}).items() if at in name.split("/")}:
        found["links"] = links
    found["errata"] = _history(map, at)
    copy: Json = json.loads(json.dumps(found))
    return copy


def _summary(map: Map, hex_id: str) -> Json:
    return {key: value for key, value in map.record(hex_id).items() if key in ("terrain", "features", "name")}


def _side(map: Map, hex_id: str, side: int) -> Json:
    other, hexside = map.layout.neighbour(hex_id, side), map.layout.hexside(hex_id, side)
    return {"id": other, **(_summary(map, other) if other else {}), "hexside": {"id": hexside, **map.record(hexside)}}


def _history(map: Map, at: str) -> list[Json]:
    def concerns(entry: Any) -> bool:
        return entry["at"] is not None and (entry["at"] == at or at in entry["at"].split("/"))

    history = []
    withdrawn = {name: sheet["id"] for sheet in map.data.get("errata", ()) for name in sheet.get("withdraws", ())}
    for sheet, item, effects in applied_items(map.data):
        changes = [{key: e[key] for key in ("at", "field", "before", "after")} for e in effects if concerns(e)]
        confirms = list(filter(concerns, (item or sheet).get("confirms", ())))
        if changes or confirms:
            told: Json = {key: item[key] for key in ("cite", "why") if key in item} if item else {}
            if item and (later := withdrawn.get(f"{sheet['id']}/{item['id']}")):
                told["withdrawn_by"] = later
            entry = {"sheet": sheet["id"], "item": item["id"] if item else None, **told}
            history.append(entry | {"changes": changes, "confirms": confirms})
    return history


def place_text(found: Json) -> list[str]:
    """The lines that `mapkit show` prints for the result of `describe_place`."""
    lines = [f"{found['kind']} {found['at']}"]
    own = {key: value for key, value in found.items() if key not in ("at", "kind", "neighbours", "hexes", "errata")}
    lines += [f"  {key:<11} {_value_text(key, value)}" for key, value in own.items()] or ["  nothing"]
    lines += ["hexes"] * ("hexes" in found) + [f"  {h}  {_brief(r)}" for h, r in found.get("hexes", {}).items()]
    lines += ["neighbours"] * ("neighbours" in found)
    for direction, other in found.get("neighbours", {}).items():
        between = _brief(other["hexside"], ("barriers", "routes", "chains", "name"))
        neighbour = f"{other['id']}  {_brief(other)}" if other["id"] else "off the map"
        lines.append(f"  {direction:<3} {neighbour}" + (f"; hexside: {between}" if between else ""))
    lines.append("errata" if found["errata"] else "no errata changed it")
    for entry in found["errata"]:
        name = f"{entry['sheet']}/{entry['item']}" if entry["item"] else f"{entry['sheet']}, withdrawing earlier items"
        remarks = [*as_list(entry.get("cite")), *(f"withdrawn by {s}" for s in as_list(entry.get("withdrawn_by")))]
        lines.append(f"  {name}" + (f" ({'; '.join(remarks)})" if remarks else ""))
        lines += [f"    {line}" for line in entry.get("why", "").splitlines()]
        for change in entry["changes"]:
            before, after = (_value_text(change["field"], change[key]) for key in ("before", "after"))
            lines.append(f"    {change['at']} {change['field']}: {before} -> {after}")
        lines += [f"    {said['at']} {said['field']}: already so" for said in entry["confirms"]]
    return lines


def _brief(record: Json, keys: tuple[str, ...] = ("terrain", "features", "name")) -> str:
    return ", ".join(word for key in keys for word in as_list(record.get(key)))


def _value_text(field: str, value: Any) -> str:
    if field == "lines" and value:
        return ", ".join(f"{line['route']} ({len(line['points'])} points)" for line in value)
    if all(isinstance(item, str) for item in as_list(value)):
        return ", ".join(as_list(value)) or "none"
    return json.dumps(value, ensure_ascii=False)


def errata_summary(map: Map, first: int = 0) -> list[str]:
    """For each applied sheet from `first` on, a line for the sheet and one for each item that changed places."""
    lines = []
    for sheet in map.data.get("errata", [])[first:]:
        items = sheet.get("items", ())
        states = Counter(item.get("status", "applied") for item in items)
        told = ", ".join(f"{counted(count, 'item')} {state.replace('-', ' ')}" for state, count in states.items())
        lines.append(f"{sheet['id']}: {told or 'no items'}")
        changed = [
            f"  {item['id']}: {counted(len(places), 'place')} changed ({listing(places, most=4)})"
            for item in items
            if (places := dict.fromkeys(effect["at"] for effect in item.get("changes", ()) if effect["at"]))
        ]
        rest = len(changed) - _MAX_ITEMS_TOLD
        lines += changed[:_MAX_ITEMS_TOLD] + [f"  and {counted(rest, 'more item')}"] * (rest > 0)
    return lines
