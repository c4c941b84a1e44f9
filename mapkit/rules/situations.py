"""The situations that rules describe, and the steps that are tested against them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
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
    """The words of a question. Of its facts, `from_facts` and `to_facts` are those that are stated for each end."""

    action: str
    unit: str | None
    side: str | None
    by: str
    facts: frozenset[str]
    from_facts: frozenset[str]
    to_facts: frozenset[str]

    @cached_property
    def words(self) -> dict[str, frozenset[str]]:
        """By the key under which a situation asks for them."""
        single = {"action": self.action, "unit": self.unit or NONE, "side": self.side or NONE, "by": self.by}
        facts = {"fact": self.facts, "from_fact": self.from_facts, "to_fact": self.to_facts}
        return {key: frozenset([word]) for key, word in single.items()} | facts


@dataclass(frozen=True)
class Step:
    """`hexside` is the hexside or link between the two places.

    `crosses` has the route classes that are crossed in `start`, and `may_cross` those of which that is not known.
    `stops_at` has the barriers that would stop the unit, which only the rulebook can fill in.
    """

    terms: Terms
    start: str
    end: str
    hexside: str | None = None
    crosses: frozenset[str] = frozenset()
    may_cross: frozenset[str] = frozenset()
    stops_at: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Situation:
    """Everything in it must hold. `words` and `places` are by the key that states each."""

    words: Mapping[str, frozenset[str]]
    places: Mapping[str, Condition]
    crosses: frozenset[str]
    may_cross: frozenset[str]
    stops_at: frozenset[str]
    none_of: tuple[Situation, ...]
    any_of: tuple[Situation, ...] | None
    all_of: tuple[Situation, ...]

    def fits(self, terms: Terms) -> bool:
        """False when the words alone rule the situation out, wherever the step is."""
        return all(words & terms.words[key] for key, words in self.words.items())

    def parts(self) -> Iterator[Situation]:
        """Itself, and every situation inside it."""
        yield self
        for part in (*self.none_of, *(self.any_of or ()), *self.all_of):
            yield from part.parts()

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
            and self.may_cross <= step.may_cross
            and self.stops_at <= step.stops_at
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
        may_cross=frozenset(as_list(data.get("may_cross", {}).get("routes"))),
        stops_at=frozenset(as_list(data.get("stops_at", {}).get("barriers"))),
        none_of=parts.get("not", ()),
        any_of=parts.get("any"),
        all_of=parts.get("all", ()),
    )


class MapWithRecord(Map):
    """A map as rules are to see it, with another record at one place."""

    def __init__(self, map: Map, place: str, record: Mapping[str, Any]) -> None:
        super().__init__(map.data)
        self.layout = map.layout
        self._map, self._place, self._record = map, place, record

    def stored(self, place: str) -> Mapping[str, Any]:
        return self._record if place == self._place else self._map.stored(place)
