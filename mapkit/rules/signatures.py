"""Places grouped by what rules can see of them, so that a search judges each kind of step once.

A trait is one thing that a place has and a condition mentions, such as ("terrain", "swamp") or ("at", "0101").
A place's signature is its traits, with the signatures of the places around it where conditions look there.
Two places with one signature meet the same conditions.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from mapkit.model.conditions import OUTWARD_KEYS, Condition, Names, Nested, Test, Value, places_around
from mapkit.model.map import Map
from mapkit.model.vocabulary import SET_FIELDS

Trait = tuple[Hashable, ...]

_ROUTE_TESTS = ("lines", "banks", "crossings")


def traits_of(test: Test) -> list[Trait]:
    """The traits that decide a plain test, which fails for a place with none of them. Empty for any other test."""
    if isinstance(test, Names) and test.key not in _ROUTE_TESTS:
        return [(test.key, name) for name in test.names]
    if isinstance(test, Value) and test.key in ("name", "elevation") and test.value is not None:
        return [(test.key, test.value)]
    if isinstance(test, Value) and test.key == "properties" and isinstance(test.value, dict):
        is_plain = all(isinstance(value, str | int | float) for value in test.value.values())
        return [("properties", *item) for item in test.value.items()] if is_plain else []
    return []


class Signatures:
    """Numbers the signatures that places have under some conditions."""

    def __init__(self, map: Map) -> None:
        self._map = map
        self._traits: set[Trait] = set()
        self._fields: set[str] = set()
        self._other_tests: dict[str, Test] = {}
        self._around: dict[str, Signatures] = {}
        self._numbers: dict[Hashable, int] = {}
        self.known: dict[str, int] = {}
        self.traits: list[list[Trait]] = []  # by number; one of a place around has the outward key in front

    @property
    def looks_around(self) -> bool:
        """Whether a signature depends on more than the place's own id and record."""
        return bool(self._around) or any(test.key in ("differ", "rim") for test in self._other_tests.values())

    @property
    def listed(self) -> set[Hashable]:
        """The places that conditions single out by id."""
        return {trait[1] for trait in self._traits if trait[0] == "at"}

    def add(self, condition: Condition) -> None:
        for test in condition.values():
            if isinstance(test, Nested):
                inner = self._around.setdefault(test.key, Signatures(self._map)) if test.key in OUTWARD_KEYS else self
                for part in test.parts:
                    inner.add(part)
            elif traits := traits_of(test):
                self._traits.update(traits)
                self._fields.add(test.key)
            else:
                self._other_tests[repr(test)] = test

    def of(self, place: str) -> int:
        number = self.known.get(place)
        if number is None:
            number = self.known[place] = self._number(place)
        return number

    def _number(self, place: str) -> int:
        if "/" not in place and place not in self._map.data["hexes"]:
            own, signature = [], None  # a space, which meets no condition
        else:
            own = [trait for trait in self._all_traits(place, self._map.stored(place)) if trait in self._traits]
            signature = [*own]
            for test in self._other_tests.values():
                signature.append((test.holds(self._map, place),))
            for key, inner in self._around.items():
                numbers = [inner.of(other) for other in places_around(self._map, place, key)]
                signature.append((*sorted(numbers if key == "between" else set(numbers)),))
        number = self._numbers.setdefault(signature if signature is None else tuple(signature), len(self.traits))
        if number == len(self.traits):
            self.traits.append([*own, *self._traits_around(place)] if signature else [])
        return number

    def _all_traits(self, place: str, record: Mapping[str, Any]) -> Iterator[Trait]:
        for field in self._fields:
            if field == "at":
                yield field, place
            elif field not in record:
                continue
            elif field in SET_FIELDS:
                yield from ((field, name) for name in record[field])
            elif field == "properties":
                yield from ((field, *item) for item in record[field].items() if isinstance(item[1], Hashable))
            else:
                yield field, record[field]

    def _traits_around(self, place: str) -> set[Trait]:
        return {
            (key, *trait)
            for key, inner in self._around.items()
            for other in places_around(self._map, place, key)
            for trait in inner.traits[inner.of(other)]
        }
