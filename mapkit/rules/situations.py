"""The situations that rules describe, and the steps that are tested against them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from mapkit.files.document import Json, as_list
from mapkit.model.conditions import Condition, meets, parse_condition
from mapkit.model.map import Map
from mapkit.model.rules import PLACE_KINDS, WORD_KINDS
from mapkit.model.vocabulary import NONE


@dataclass(frozen=True)
class Terms:
    """The words of a question."""

    action: str
    unit: str | None
    side: str | None
    by: str
    facts: frozenset[str]

    @cached_property
    def words(self) -> dict[str, frozenset[str]]:
        """By the key under which a situation asks for them."""
        single = {"action": self.action, "unit": self.unit or NONE, "side": self.side or NONE, "by": self.by}
        return {key: frozenset([word]) for key, word in single.items()} | {"fact": self.facts}


@dataclass(frozen=True)
class Step:
    """`hexside` is the hexside or link between the two places; `crosses` has the route classes crossed in `start`."""

    terms: Terms
    start: str
    end: str
    hexside: str | None = None
    crosses: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Situation:
    """Everything in it must hold. `words` and `places` are by the key that states each."""

    words: Mapping[str, frozenset[str]]
    places: Mapping[str, Condition]
    crosses: frozenset[str]
    none_of: tuple[Situation, ...]
    any_of: tuple[Situation, ...] | None
    all_of: tuple[Situation, ...]

    def fits(self, terms: Terms) -> bool:
        """False when the words alone rule the situation out, wherever the step is."""
        return all(words & terms.words[key] for key, words in self.words.items())

    def holds(self, map: Map, step: Step) -> bool:
        for key, condition in self.places.items():
            place = step.hexside if key == "hexside" else step.start if key == "from" else step.end
            if (
                place is None
                or (key != "hexside" and place not in map.data["hexes"])
                or not meets(map, place, condition)
            ):
                return False
        return (
            self.crosses <= step.crosses
            and self.fits(step.terms)
            and not any(part.holds(map, step) for part in self.none_of)
            and (self.any_of is None or any(part.holds(map, step) for part in self.any_of))
            and all(part.holds(map, step) for part in self.all_of)
        )


def parse_situation(data: Json) -> Situation:
    parts = {key: tuple(map(parse_situation, as_list(data[key]))) for key in ("not", "any", "all") if key in data}
    return Situation(
        words={key: frozenset(as_list(data[key])) for key in WORD_KINDS if key in data},
        places={key: parse_condition(data[key]) for key in PLACE_KINDS if key in data},
        crosses=frozenset(as_list(data.get("crosses", {}).get("routes"))),
        none_of=parts.get("not", ()),
        any_of=parts.get("any"),
        all_of=parts.get("all", ()),
    )


class MapWithTerrain(Map):
    """A map on which one hex counts as another terrain."""

    def __init__(self, map: Map, hex_id: str, terrain: str) -> None:
        super().__init__(map.data)
        self.layout = map.layout
        self._hex_id, self._terrain = hex_id, terrain

    def stored(self, place: str) -> Mapping[str, Any]:
        record = super().stored(place)
        return {**record, "terrain": self._terrain} if place == self._hex_id else record
