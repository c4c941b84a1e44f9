"""Which of the stated facts hold for a step."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from mapkit.files.document import Json
from mapkit.rules.situations import Terms

_NO_FACTS = frozenset[str]()


@dataclass(frozen=True)
class StatedTerms:
    """The words of a question or a route. `placed` has the facts that are stated for some places, with those."""

    everywhere: Terms
    placed: Mapping[str, set[str]]
    declared: Mapping[str, Json]

    @cached_property
    def by_place(self) -> dict[str, frozenset[str]]:
        found: dict[str, frozenset[str]] = {}
        for fact, places in self.placed.items():
            for place in places:
                found[place] = found.get(place, _NO_FACTS) | {fact}
        return found

    @property
    def first_step_facts(self) -> set[str]:
        stated = (*self.everywhere.facts, *self.placed)
        return {fact for fact in stated if self.declared.get(fact, {}).get("first_step")}

    def of_step(self, start: str, end: str) -> Terms:
        at_start, at_end = (self.by_place.get(place, _NO_FACTS) for place in (start, end))
        held = {fact for fact in at_start if self._end(fact) != "to"}
        held |= {fact for fact in at_end if self._end(fact) != "from"}
        always = self.everywhere.facts
        return replace(self.everywhere, facts=always | held, from_facts=always | at_start, to_facts=always | at_end)

    def at_most(self) -> Terms:
        """The terms with every fact that holds anywhere."""
        facts = self.everywhere.facts.union(self.placed)
        return replace(self.everywhere, facts=facts, from_facts=facts, to_facts=facts)

    def after_first_step(self) -> StatedTerms:
        passing = self.first_step_facts
        if not passing:
            return self
        lasting = self.everywhere.facts - passing
        return StatedTerms(
            replace(self.everywhere, facts=lasting, from_facts=lasting, to_facts=lasting),
            {fact: places for fact, places in self.placed.items() if fact not in passing},
            self.declared,
        )

    def _end(self, fact: str) -> str:
        return str(self.declared.get(fact, {}).get("at", "to"))
