"""Whether a place meets a condition. Selectors, guards and rules share these; names and places in them are exact."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NewType

from mapkit.files.document import as_list
from mapkit.model.derived import courses_by_route, derived_fields
from mapkit.model.layout import is_hexside
from mapkit.model.map import Map
from mapkit.model.vocabulary import PlaceKind

OUTWARD_KEYS = ("beside", "side", "of", "between")  # the tests that look at the places around
_KEYS: dict[PlaceKind, set[str]] = {
    "hex": {"terrain", "features", "regions", "elevation", "lines", "crossings", "banks", "beside", "side"},
    "hexside": {"barriers", "routes", "chains", "of", "between", "differ", "faces"},
}


@dataclass(frozen=True)
class Names:
    """The place is, or has, what these ids or names say."""

    key: str
    names: tuple[str, ...]

    def holds(self, map: Map, place: str) -> bool:
        record = map.stored(place)
        match self.key:
            case "at":
                return place in self.names
            case "terrain":
                return record.get("terrain") in self.names
            case "lines" | "banks" | "crossings" if is_hexside(place):
                return False
            case "lines":
                return courses_by_route(record).keys() >= set(self.names)
            case "banks" | "crossings":
                # Worked out afresh, as the stored ones lag behind while errata are being applied.
                found = derived_fields(record, map.legend.get("routes", {}), map.orientation).get(self.key, ())
                return sorted(self.names) in found if self.key == "crossings" else set(self.names) <= set(found)
        has = record.get(self.key, ())
        return all(name in has for name in self.names) if self.names else not has


@dataclass(frozen=True)
class Value:
    key: Literal["name", "elevation", "properties", "rim", "differ"]
    value: object

    def holds(self, map: Map, place: str) -> bool:
        match self.key:
            case "name" | "elevation":
                return map.stored(place).get(self.key) == self.value
            case "properties":
                return _contains(map.stored(place).get(self.key, {}), self.value)
            case "rim" if not is_hexside(place):
                return (len(map.layout.neighbours(place)) < 6) == self.value
            case "rim":
                return bool(hexes := _hexes_of(map, place)) and (len(hexes) == 1) == self.value
            case "differ":
                unstated = 0 if self.value == "elevation" else None
                values = [map.stored(hex_id).get(str(self.value), unstated) for hex_id in _hexes_of(map, place)]
                return len(values) == 2 and values[0] != values[1]


@dataclass(frozen=True)
class Nested:
    """Further conditions, on the place itself or on those around it."""

    key: Literal["not", "any", "all", "beside", "side", "of", "between"]
    parts: tuple[Condition, ...]

    def holds(self, map: Map, place: str) -> bool:
        match self.key:
            case "not" | "any":
                return any(meets(map, place, part) for part in self.parts) == (self.key == "any")
            case "all":
                return all(meets(map, place, part) for part in self.parts)
            case "between":
                hexes, (one, two) = _hexes_of(map, place), self.parts
                return len(hexes) == 2 and any(
                    meets(map, a, one) and meets(map, b, two) for a, b in (hexes, hexes[::-1])
                )
        return any(meets(map, other, self.parts[0]) for other in places_around(map, place, self.key))


Test = Names | Value | Nested
Condition = NewType("Condition", Mapping[str, Test])  # by the key that states each; all must hold


def parse_condition(data: Mapping[str, Any]) -> Condition:
    """From data that the schema accepts."""
    return Condition({key: _parse_test(key, value) for key, value in data.items() if not key.startswith("x-")})


def _parse_test(key: Any, value: Any) -> Test:
    match key:
        case "name" | "elevation" | "properties" | "rim" | "differ":
            return Value(key, value)
        case "not" | "any" | "all" | "beside" | "side" | "of" | "between":
            return Nested(key, tuple(map(parse_condition, as_list(value))))
    return Names(key, tuple(as_list(value)))


def meets(map: Map, place: str, condition: Condition) -> bool:
    return all(test.holds(map, place) for test in condition.values())


def kinds_named(keys: Mapping[str, object]) -> set[PlaceKind]:
    """The kinds of place that the keys of a condition or an operation speak of."""
    kinds = {kind for kind, named in _KEYS.items() if not named.isdisjoint(keys)}
    for test in keys.values():
        if isinstance(test, Nested) and test.key in ("not", "any", "all"):
            kinds.update(*map(kinds_named, test.parts))
    return kinds


def places_around(map: Map, place: str, key: str) -> list[str]:
    """The places that one of OUTWARD_KEYS looks at."""
    if key in ("of", "between"):
        return _hexes_of(map, place)
    if is_hexside(place):
        return []
    return list(map.layout.neighbours(place).values()) if key == "beside" else map.layout.hexsides_of(place)


def _hexes_of(map: Map, place: str) -> list[str]:
    """Those of a hexside; a hex and a link have none."""
    return map.layout.hexes_of(place) if is_hexside(place) and place not in map.data.get("links", ()) else []


def _contains(value: object, wanted: object) -> bool:
    if isinstance(wanted, dict) and isinstance(value, dict):
        return all(_contains(value.get(key), part) for key, part in wanted.items())
    return value == wanted
