"""The words and places that a caller gives, checked against a map."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

from mapkit.files.arguments import one_or_many
from mapkit.files.findings import Finding, InputError, Severity, did_you_mean, input_error
from mapkit.model.layout import natural_order, pair_id
from mapkit.model.map import Map
from mapkit.model.places import PlaceError, UnknownPlaceError
from mapkit.model.rules import DEFAULT_MODE, declared_words
from mapkit.model.vocabulary import known_spelling
from mapkit.rules.facts import StatedTerms
from mapkit.rules.situations import Terms

_MIN_SIMILARITY = 0.7  # of a misspelt unit to a declared one


class _UnknownArgumentError(UnknownPlaceError, InputError):
    """A question about a place that the map lacks is a wrong call."""


@contextmanager
def as_wrong_call() -> Iterator[None]:
    try:
        yield
    except PlaceError as error:
        raise _UnknownArgumentError(error.findings) from None


class ArgumentReader:
    def __init__(self, map: Map, findings: list[Finding]) -> None:
        self.map, self.findings = map, findings

    def terms(
        self, action: str, unit: str | None, side: str | None, by: str | None, facts: Iterable[str]
    ) -> StatedTerms:
        unit = self._unit(unit) if unit else None
        if unit and not side:
            side = declared_words(self.map.data, "units").get(unit, {}).get("side")
        action, side = self._word("actions", action), self._word("sides", side) if side else None
        by = self._word("modes", by or DEFAULT_MODE)
        declared = declared_words(self.map.data, "facts")
        everywhere, placed = set[str](), dict[str, set[str]]()
        for text in one_or_many(facts):
            word, at, listed = text.partition("@")
            if not at or known_spelling(text, declared):
                everywhere.add(self._word("facts", text))
            else:
                hexes = placed.setdefault(self._word("facts", word), set())
                for item in self.map.finder.split(listed):
                    hexes.update(self.places(item, may_be_empty=True))
        held = frozenset(everywhere)
        return StatedTerms(Terms(action, unit, side, by, held, held, held), placed, declared)

    def has_trait(self, kind: str, word: str, trait: str) -> bool:
        return bool(declared_words(self.map.data, kind).get(word, {}).get(trait))

    def places(self, text: str, *, may_be_empty: bool = False) -> list[str]:
        """The exact ids of the hexes or spaces that an id or a name stands for."""
        if text not in self.map.hexes and (space := known_spelling(text, self.map.data.get("spaces", {}))):
            return [space]
        repairs: list[str] = []
        with as_wrong_call():
            places = self.map.finder.hexes(text, repairs)
            if not may_be_empty:
                self.map.finder.some(text, places)
        for repair in repairs:
            self._remark("note", "repaired", repair)
        return places

    def place(self, text: str) -> str:
        with as_wrong_call():
            return self.map.finder.only(text, self.places(text))

    def exits(self, place: str) -> dict[str, tuple[str, int | None]]:
        """Each place that is one step away, with the hexside and its direction, or the link and None."""
        layout = self.map.layout
        neighbours = layout.neighbours(place) if place in layout.axial else {}
        by_hexside = {other: (layout.hexside(place, side), side) for side, other in neighbours.items()}
        return by_hexside | {other: (pair_id(place, other), None) for other in self._linked.get(place, ())}

    def exit(self, place: str, other: str) -> tuple[str, int | None]:
        exits = self.exits(place)
        if other not in exits:
            onward = ", ".join(sorted(exits, key=natural_order)) or "nothing"
            raise input_error("not-neighbours", f"{place} and {other} are not neighbours; {place} leads to {onward}")
        return exits[other]

    def entry_side(self, place: str, came_from: str | None) -> int | None:
        return None if came_from is None else self.exit(place, self.place(came_from))[1]

    @cached_property
    def _linked(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for link in self.map.data.get("links", ()):
            a, _, b = link.partition("/")
            found.setdefault(a, []).append(b)
            found.setdefault(b, []).append(a)
        return found

    def _word(self, kind: str, typed: str) -> str:
        known = declared_words(self.map.data, kind)
        if word := known_spelling(typed, known):
            return word
        # The same question can then be put to the printed map and to the corrected one.
        if kind != "actions" and not self.map.data.get("words", {}).get(kind):
            self._remark("warning", "unknown-word", f"this map declares no {kind}, so {typed} makes no difference")
            return typed
        raise input_error("unknown-word", f"{typed} is not among this map's {kind}; {did_you_mean(typed, known)}")

    def _unit(self, typed: str) -> str:
        known = declared_words(self.map.data, "units")
        if unit := known_spelling(typed, known):
            return unit
        close = difflib.get_close_matches(typed.casefold(), known, n=1, cutoff=_MIN_SIMILARITY)
        if close := close or [unit for unit in known if typed.casefold() in unit.split("-")]:
            self._remark("warning", "unknown-word", f"{typed} is taken as an ordinary unit; did you mean {close[0]}?")
        return typed

    def _remark(self, severity: Severity, code: str, message: str) -> None:
        self.findings.append(Finding(severity=severity, code=code, message=message))
