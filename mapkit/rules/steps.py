"""What rules are tested against: who does what, and between which places."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from mapkit.files.document import Json, as_list
from mapkit.model.conditions import meets
from mapkit.model.map import Map
from mapkit.model.rules import WORD_KINDS
from mapkit.model.vocabulary import NONE


@dataclass(frozen=True)
class Terms:
    """The words of a question."""

    action: str
    unit: str | None
    side: str | None
    by: str
    facts: frozenset[str]

    def has(self, key: str, wanted: str | list[str]) -> bool:
        if key == "fact":
            return not self.facts.isdisjoint(as_list(wanted))
        return (getattr(self, key) or NONE) in as_list(wanted)

    def may_meet(self, situation: Json) -> bool:
        """False when the words alone rule a situation out, wherever the step is."""
        return all(self.has(key, situation[key]) for key in WORD_KINDS if key in situation)


@dataclass(frozen=True)
class Step:
    """`hexside` is the hexside or link between the two places; `crosses` has the route classes crossed in `start`."""

    terms: Terms
    start: str
    end: str
    hexside: str | None = None
    crosses: frozenset[str] = frozenset()

    def meets(self, map: Map, situation: Json) -> bool:
        return all(self._holds(map, key, wanted) for key, wanted in situation.items())

    def _holds(self, map: Map, key: str, wanted: Any) -> bool:
        match key:
            case "from" | "to":
                place = self.start if key == "from" else self.end
                return place in map.data["hexes"] and meets(map, place, wanted)
            case "hexside":
                return self.hexside is not None and meets(map, self.hexside, wanted)
            case "crosses":
                return self.crosses.issuperset(as_list(wanted["routes"]))
            case "not":
                return not self.meets(map, wanted)
            case "any":
                return any(self.meets(map, part) for part in wanted)
            case "all":
                return all(self.meets(map, part) for part in wanted)
        return key not in WORD_KINDS or self.terms.has(key, wanted)


class Retyped(Map):
    """A map on which one hex counts as another terrain."""

    def __init__(self, map: Map, hex_id: str, terrain: str) -> None:
        super().__init__(map.data)
        self.layout = map.layout
        self._hex_id, self._terrain = hex_id, terrain

    def stored(self, place: str) -> Mapping[str, Any]:
        record = super().stored(place)
        return {**record, "terrain": self._terrain} if place == self._hex_id else record
