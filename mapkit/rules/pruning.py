"""Rules as they stand on a map that lacks some of the names or places in them."""

from __future__ import annotations

from typing import Any

from mapkit.files.document import Json, as_list
from mapkit.model.map import Map
from mapkit.model.places import PlaceError
from mapkit.model.rules import SITUATION_KEYS
from mapkit.model.vocabulary import NAME_FIELDS, NONE, NOUNS, definitions

_FIELDS = {field: field for field in NAME_FIELDS} | dict.fromkeys(("lines", "banks", "crossings"), "routes")
_NESTING_KEYS = (*SITUATION_KEYS, "from", "to", "hexside", "crosses", "not", "all", "beside", "side", "of", "between")


class Pruner:
    """`lacking` gathers what the map lacks, each with the rules that speak of it."""

    def __init__(self, map: Map) -> None:
        self.map = map
        self.lacking: dict[str, set[str]] = {}
        self._rule_id = ""

    def rule(self, rule_id: str, rule: Json) -> Json | None:
        """The rule less each alternative that mentions something missing; None if it still mentions one."""
        self._rule_id = rule_id
        return self._test(rule)

    def _test(self, test: Json) -> Json | None:
        pruned, is_whole = dict(test), True
        for key, value in test.items():
            if key == "any":
                pruned[key] = [part for part in map(self._test, value) if part is not None]
            elif key in _NESTING_KEYS and all(isinstance(part, dict) for part in as_list(value)):
                parts = [self._test(part) for part in as_list(value)]
                pruned[key] = parts if isinstance(value, list) else parts[0]
                is_whole &= None not in parts
            elif self._means_none(key, value):
                pruned[key] = []
            else:
                for missing in self._missing(key, value):
                    self.lacking.setdefault(missing, set()).add(self._rule_id)
                    is_whole = False
        return pruned if is_whole else None

    def _means_none(self, key: str, value: Any) -> bool:
        is_set = key in _FIELDS and key != "terrain"
        return is_set and as_list(value) == [NONE] and NONE not in definitions(self.map.data, _FIELDS[key])

    def _missing(self, key: str, value: Any) -> list[str]:
        if key == "at":
            return [f"the place {place}" for place in as_list(value) if not self._has_place(place)]
        if key in _FIELDS:
            known = definitions(self.map.data, _FIELDS[key])
            return [f"the {NOUNS[_FIELDS[key]]} {name}" for name in as_list(value) if name not in known]
        return []

    def _has_place(self, place: str) -> bool:
        try:
            return place in self.map.data.get("links", ()) or self.map.place(place) == place
        except PlaceError:
            return False
