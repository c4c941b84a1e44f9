"""What is at a place, and which errata made it so."""

from __future__ import annotations

import json
from collections import Counter
from typing import Any

from mapkit.files.document import Json, as_list
from mapkit.files.findings import counted, listing
from mapkit.files.wording import names_text
from mapkit.model.effects import applied_items
from mapkit.model.layout import is_hexside, pair_id
from mapkit.model.map import Map

_MAX_ITEMS_LISTED = 20


def describe_place(map: Map, place: str) -> Json:
    """A hex or hexside with its neighbours, and each errata change to it or to its hexsides, as JSON data."""
    link = pair_id(*place.split("/")) if place.count("/") == 1 else None
    found: Json
    if link in map.data.get("links", ()) or place in map.data.get("spaces", ()):
        at = link or place
        found = {"at": at, "kind": "link" if link else "space", **map.record(at)}
    elif is_hexside(at := map.place(place)):
        hexes = {hex_id: _summary(map, hex_id) for hex_id in map.layout.hexes_of(at)}
        found = {"at": at, "kind": "hexside", **map.stored(at), "hexes": hexes}
    else:
        sides = {name: _side(map, at, side) for side, name in enumerate(map.layout.directions)}
        found = {"at": at, "kind": "hex", **map.stored(at), "neighbours": sides}
    if links := {name: record for name, record in map.data.get("links", {}).items() if at in name.split("/")}:
        found["links"] = links
    found["errata"] = _history(map, at)
    copy: Json = json.loads(json.dumps(found))
    return copy


def _summary(map: Map, hex_id: str) -> Json:
    return {key: value for key, value in map.stored(hex_id).items() if key in ("terrain", "features", "name")}


def _side(map: Map, hex_id: str, side: int) -> Json:
    other, hexside = map.layout.neighbour(hex_id, side), map.layout.hexside(hex_id, side)
    return {"id": other, **(_summary(map, other) if other else {}), "hexside": {"id": hexside, **map.stored(hexside)}}


def _history(map: Map, at: str) -> list[Json]:
    def concerns(entry: Any) -> bool:
        return entry["at"] is not None and (entry["at"] == at or at in entry["at"].split("/"))

    history = []
    withdrawn = {name: errata["id"] for errata in map.data.get("errata", ()) for name in errata.get("withdraws", ())}
    for errata, item, effects in applied_items(map.data):
        changes = [{key: e[key] for key in ("at", "field", "before", "after")} for e in effects if concerns(e)]
        confirms = list(filter(concerns, (item or errata).get("confirms", ())))
        if changes or confirms:
            prose: Json = {key: item[key] for key in ("cite", "why") if key in item} if item else {}
            if item and (later := withdrawn.get(f"{errata['id']}/{item['id']}")):
                prose["withdrawn_by"] = later
            entry = {"sheet": errata["id"], "item": item["id"] if item else None, **prose}
            history.append(entry | {"changes": changes, "confirms": confirms})
    return history


def place_text(found: Json) -> list[str]:
    """The lines that `mapkit show` prints for the result of `describe_place`."""
    lines = [f"{found['kind']} {found['at']}"]
    own = {key: value for key, value in found.items() if key not in ("at", "kind", "neighbours", "hexes", "errata")}
    lines += [f"  {key:<11} {_value_text(key, value)}" for key, value in own.items()] or ["  nothing"]
    lines += [heading for heading in ("hexes", "neighbours") if heading in found]
    lines += [f"  {hex_id}  {_brief(record)}" for hex_id, record in found.get("hexes", {}).items()]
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
        lines += [f"    {fact['at']} {fact['field']}: already so" for fact in entry["confirms"]]
    return lines


def _brief(record: Json, keys: tuple[str, ...] = ("terrain", "features", "name")) -> str:
    return ", ".join(word for key in keys for word in as_list(record.get(key)))


def _value_text(field: str, value: Any) -> str:
    if field == "lines" and value:
        return ", ".join(f"{line['route']} ({len(line['points'])} points)" for line in value)
    return names_text(value)


def errata_summary(map: Map, first: int = 0) -> list[str]:
    """For each applied errata file from `first` on, a line for the file and one for each item that changed places."""
    lines = []
    for errata in map.data.get("errata", [])[first:]:
        items = errata.get("items", ())
        states = Counter(item.get("status", "applied") for item in items)
        counts = ", ".join(f"{counted(count, 'item')} {state.replace('-', ' ')}" for state, count in states.items())
        lines.append(f"{errata['id']}: {counts or 'no items'}")
        changed = [
            f"  {item['id']}: {counted(len(places), 'place')} changed ({listing(places, most=4)})"
            for item in items
            if (places := dict.fromkeys(effect["at"] for effect in item.get("changes", ()) if effect["at"]))
        ]
        lines += changed[:_MAX_ITEMS_LISTED]
        if rest := changed[_MAX_ITEMS_LISTED:]:
            lines.append(f"  and {counted(len(rest), 'more item')}")
    return lines
