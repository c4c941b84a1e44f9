"""Rules as they stand on a map that lacks some of the names or places in them."""

from __future__ import annotations

from typing import Any

from mapkit.files.document import Json, KeyPath, each
from mapkit.model.map import Map
from mapkit.model.references import Reference, rewritten
from mapkit.model.rules import SITUATION_KEYS
from mapkit.model.vocabulary import NONE, NOUNS, SET_FIELDS, definitions


class Pruner:
    """`lacking` gathers what the map lacks, each with the rules that speak of it."""

    def __init__(self, map: Map) -> None:
        self.map = map
        self.lacking: dict[str, set[str]] = {}

    def rule(self, rule_id: str, rule: Json) -> Json | None:
        """The rule less each alternative that mentions something missing; None if it still mentions one."""
        idle: set[KeyPath] = set()

        def check(reference: Reference) -> Any:
            if self._means_none(reference):
                return []
            for missing in self._missing(reference):
                self.lacking.setdefault(missing, set()).add(rule_id)
                idle.add(_alternative_around(reference.path[2:]))
            return reference.value

        situations = {key: rule[key] for key in SITUATION_KEYS if key in rule}
        checked = rule | rewritten(situations, "map", ("rules", rule_id), check)
        return None if () in idle else _without(checked, (), idle) if idle else checked

    def _means_none(self, reference: Reference) -> bool:
        field = reference.mark
        return field in SET_FIELDS and reference.texts == [NONE] and NONE not in definitions(self.map.data, field)

    def _missing(self, reference: Reference) -> list[str]:
        if reference.mark == "place":
            return [f"the place {place}" for place in reference.texts if not self._has_place(place)]
        known = definitions(self.map.data, reference.mark)
        return [f"the {NOUNS[reference.mark]} {name}" for name in reference.texts if name not in known]

    def _has_place(self, place: str) -> bool:
        return place in self.map.data.get("links", ()) or self.map.layout.has(place)


def _alternative_around(path: KeyPath) -> KeyPath:
    """The innermost item of an `any` that a path in a rule leads through; else the whole rule."""
    return next((path[: index + 2] for index in reversed(range(len(path))) if path[index] == "any"), ())


def _without(value: Any, path: KeyPath, left_out: set[KeyPath]) -> Any:
    if isinstance(value, dict):
        return {key: _without(item, (*path, key), left_out) for key, item in value.items()}
    if isinstance(value, list):
        return [_without(item, where, left_out) for item, where in each(value, path) if where not in left_out]
    return value
