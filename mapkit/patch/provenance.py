"""What is at a place, and which errata made it so."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from mapkit.files.document import Json, as_list
from mapkit.files.findings import counted, listing
from mapkit.files.wording import names_text
from mapkit.model.effects import applied_items
from mapkit.model.layout import is_hexside, pair_id
from mapkit.model.map import Map
from mapkit.model.place_names import Named

_MAX_ITEMS_LISTED = 20
_WIDTH = 100
_SHOWN_APART = ("at", "kind", "neighbours", "hexes", "places", "stretches", "errata")


def describe_place(map: Map, place: str) -> Json:
    """A hex or hexside with its neighbours, and each errata change to it or to its hexsides, as JSON data.

    Of a region or a chain: its places, and the errata that changed which they are.
    """
    at = pair_id(*place.split("/")) if place.count("/") == 1 else place
    if at not in map.data.get("links", ()) and at not in map.data.get("spaces", ()):
        if isinstance(named := map.finder.find(place), Named) and named.kind != "place":
            return _describe_group(map, named)
        at = map.place(place)
    found: Json
    if at in map.data.get("links", ()) or at in map.data.get("spaces", ()):
        found = {"at": at, "kind": "link" if is_hexside(at) else "space", **map.record(at)}
    elif is_hexside(at):
        hexes = {hex_id: _summary(map, hex_id) for hex_id in map.layout.hexes_of(at)}
        found = {"at": at, "kind": "hexside", **map.stored(at), "hexes": hexes}
    else:
        sides = {name: _side(map, at, side) for side, name in enumerate(map.layout.directions)}
        found = {"at": at, "kind": "hex", **map.stored(at), "neighbours": sides}
    if links := {name: record for name, record in map.data.get("links", {}).items() if at in name.split("/")}:
        found["links"] = links
    found["errata"] = _history(map, lambda entry: at in (entry["at"], *(entry["at"] or "").split("/")))
    return deepcopy(found)


def _describe_group(map: Map, named: Named) -> Json:
    field = f"{named.kind}s"

    def concerns(entry: Json) -> bool:
        had, has = (named.id in as_list(entry.get(key)) for key in ("before", "after"))
        return entry["field"] == field and (had != has or entry.get("key") == [named.id])

    places = {"stretches": map.chain(named.id)} if named.kind == "chain" else {"places": map.places(str(named))}
    own = map.data[field][named.id]
    return deepcopy({"at": named.id, "kind": named.kind, **own, **places, "errata": _history(map, concerns)})


def _summary(map: Map, hex_id: str) -> Json:
    return {key: value for key, value in map.stored(hex_id).items() if key in ("terrain", "features", "name")}


def _side(map: Map, hex_id: str, side: int) -> Json:
    other, hexside = map.layout.neighbour(hex_id, side), map.layout.hexside(hex_id, side)
    return {"id": other, **(_summary(map, other) if other else {}), "hexside": {"id": hexside, **map.stored(hexside)}}


def _history(map: Map, concerns: Callable[[Any], bool]) -> list[Json]:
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
    own = {key: value for key, value in found.items() if key not in _SHOWN_APART}
    lines += [f"  {key:<11} {_value_text(key, value)}" for key, value in own.items()]
    if "places" in found:
        lines += _ids_text(counted(len(found["places"]), "hex", "hexes"), found["places"])
    elif "stretches" in found:
        for number, stretch in enumerate(found["stretches"], 1):
            part = f" of stretch {number}" if len(found["stretches"]) > 1 else ""
            lines += [line for key, ids in stretch.items() for line in _ids_text(f"{key}{part}, in order", ids)]
    if len(lines) == 1:
        lines.append("  nothing")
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


def _ids_text(heading: str, ids: list[str]) -> list[str]:
    wrapped = textwrap.wrap(" ".join(ids), _WIDTH, break_long_words=False, break_on_hyphens=False)
    return [heading, *(f"  {line}" for line in wrapped)]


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
