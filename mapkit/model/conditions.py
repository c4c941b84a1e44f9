"""Whether a place meets a condition. Selectors, guards and rules share these; names and places in them are exact."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from mapkit.files.document import as_list
from mapkit.model.derived import courses_by_route, derived_fields
from mapkit.model.layout import is_hexside
from mapkit.model.map import Map
from mapkit.model.vocabulary import SET_FIELDS, PlaceKind

Condition = Mapping[str, Any]

_HEX_KEYS = frozenset({"terrain", "features", "regions", "elevation", "crossings", "banks", "beside", "side"})
_HEXSIDE_KEYS = frozenset({"barriers", "routes", "chains", "of", "between", "differ", "faces"})


def kinds_named(keys: Mapping[str, Any]) -> set[PlaceKind]:
    """The kinds of place that the keys of a condition or an operation speak of."""
    kinds: set[PlaceKind] = set()
    if not _HEX_KEYS.isdisjoint(keys) or "lines" in keys:
        kinds.add("hex")
    if not _HEXSIDE_KEYS.isdisjoint(keys):
        kinds.add("hexside")
    for part in (*as_list(keys.get("not")), *keys.get("any", ()), *keys.get("all", ())):
        kinds |= kinds_named(part)
    return kinds


def meets(map: Map, place: str, condition: Condition) -> bool:
    record = map.record(place)
    return all(_holds(map, place, record, key, wanted) for key, wanted in condition.items())


def _holds(map: Map, place: str, record: Mapping[str, Any], key: str, wanted: Any) -> bool:
    if key in SET_FIELDS:
        has = record.get(key, ())
        return all(name in has for name in as_list(wanted)) if wanted else not has
    match key:
        case "at":
            return place in as_list(wanted)
        case "terrain":
            return record.get(key) in as_list(wanted)
        case "name" | "elevation":
            return bool(record.get(key) == wanted)
        case "properties":
            return _contains(record.get(key, {}), wanted)
        case "not":
            return not meets(map, place, wanted)
        case "any":
            return any(meets(map, place, part) for part in wanted)
        case "all":
            return all(meets(map, place, part) for part in wanted)
    if key.startswith("x-"):
        return True
    if place in map.data.get("links", ()):
        return False
    return _holds_of_hexside(map, place, key, wanted) if is_hexside(place) else _holds_of_hex(map, place, key, wanted)


def _holds_of_hex(map: Map, hex_id: str, key: str, wanted: Any) -> bool:
    match key:
        case "beside":
            return any(meets(map, other, wanted) for other in map.layout.neighbours(hex_id).values())
        case "side":
            return any(meets(map, hexside, wanted) for hexside in map.layout.hexsides_of(hex_id))
        case "rim":
            return bool((len(map.layout.neighbours(hex_id)) < 6) == wanted)
        case "lines":
            return courses_by_route(map.record(hex_id)).keys() >= set(as_list(wanted))
        case "crossings" | "banks":
            # Worked out afresh, as the stored ones lag behind while errata are being applied.
            found = derived_fields(map.record(hex_id), map.legend.get("routes", {}), map.orientation).get(key, ())
            return sorted(wanted) in found if key == "crossings" else all(name in found for name in as_list(wanted))
    return False


def _holds_of_hexside(map: Map, hexside: str, key: str, wanted: Any) -> bool:
    hexes = map.layout.hexes_of(hexside)
    match key, hexes:
        case "of", _:
            return any(meets(map, hex_id, wanted) for hex_id in hexes)
        case "rim", _:
            return bool((len(hexes) == 1) == wanted)
        case "between", [a, b]:
            return any(meets(map, one, wanted[0]) and meets(map, two, wanted[1]) for one, two in ((a, b), (b, a)))
        case "differ", [a, b]:
            unstated = 0 if wanted == "elevation" else None
            return bool(map.record(a).get(wanted, unstated) != map.record(b).get(wanted, unstated))
    return False


def _contains(value: Any, wanted: Any) -> bool:
    if isinstance(wanted, dict) and isinstance(value, dict):
        return all(_contains(value.get(key), part) for key, part in wanted.items())
    return bool(value == wanted)
