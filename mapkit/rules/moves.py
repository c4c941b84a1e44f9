"""The steps that the rules allow from each place and bank. Paths, reach and the graph are all made of these."""

from __future__ import annotations

import math
from collections.abc import Container, Iterator
from fractions import Fraction
from typing import NamedTuple

from mapkit.geometry.hexes import DIRECTION_NAMES, STEPS
from mapkit.rules.arguments import ArgumentReader
from mapkit.rules.banks import Bank, Banks, crossed
from mapkit.rules.facts import StatedTerms
from mapkit.rules.rule_index import RuleIndex
from mapkit.rules.rulebook import Rulebook, Stop, as_number, exact
from mapkit.rules.situations import Step

Node = str | tuple[str, Bank]  # an undivided place, or one bank of a hex
Routes = frozenset[str]

_NO_ROUTES = Routes()


class FirstStep(NamedTuple):
    """Marks the first step of a route. `entry` is the side by which the unit came, if that is known."""

    entry: int | None = None


class Outcome(NamedTuple):
    """What the rules make of an allowed step."""

    units: int
    is_stated: bool
    stop: Stop
    crosses: Routes
    rules: tuple[str, ...]


class Moves:
    """Costs are whole numbers of a fraction of a point that fits every rule, so that sums are exact and quick."""

    def __init__(self, reader: ArgumentReader, stated: StatedTerms) -> None:
        self.reader, self.banks = reader, Banks(reader.map)
        rulebook, later = Rulebook(reader.map, reader.findings), stated.after_first_step()
        figures = (cost for rule in rulebook.ranked for cost in (rule.cost, *map(exact, rule.extras.values())))
        self.units_per_point = math.lcm(*{cost.denominator for cost in figures if cost})
        self._later = _Judge(rulebook, later, self.units_per_point)
        self._first = self._later if later is stated else _Judge(rulebook, stated, self.units_per_point)
        self._layout = reader.map.layout
        self._steps = list(enumerate(STEPS[self._layout.orientation]))
        self._divided = {hex_id for hex_id, record in reader.map.hexes.items() if "banks" in record}
        linked = {end for link in reader.map.data.get("links", ()) for end in link.split("/")}
        self._irregular = linked.union(reader.map.data.get("spaces", ()))
        for hex_id in DIRECTION_NAMES.intersection(self._layout.axial):  # their hexsides have ids of another form
            self._irregular.update((hex_id, *self._layout.neighbours(hex_id).values()))

    def points(self, units: int) -> float:
        return units if self.units_per_point == 1 else as_number(Fraction(units, self.units_per_point))

    def onward(
        self, place: str, bank: Bank, first: FirstStep | None = None, skipped: Container[Node] = ()
    ) -> Iterator[tuple[str, Bank, Outcome]]:
        """Each allowed step: the place and bank that it arrives on, and its outcome."""
        judge = self._first if first else self._later
        for other, hexside, side in self._exits(place, skipped):
            if not bank and other not in self._divided:
                if outcome := judge.outcome(place, other, hexside, _NO_ROUTES, _NO_ROUTES):
                    yield other, (), outcome
                continue
            unknown = self.banks.may_cross(place, first.entry, side) if first else _NO_ROUTES
            for leaving, arriving in self.banks.passages(place, other, side):
                crosses = crossed(bank, leaving)
                is_open = (other, arriving) not in skipped
                if is_open and (outcome := judge.outcome(place, other, hexside, crosses, unknown - crosses)):
                    yield other, arriving, outcome

    def from_other_banks(
        self, place: str, bank: Bank, other_banks: tuple[Bank, ...], end: tuple[str, Bank], first: FirstStep | None
    ) -> tuple[bool, tuple[Bank, ...]]:
        """For a unit that might be on other banks: whether a step's cost is still stated, and where else it arrives."""
        hexside, side = self.reader.exit(place, end[0])
        passages = list(self.banks.passages(place, end[0], side))
        exits = {leaving for leaving, _ in passages}
        unknown = _NO_ROUTES.union(*(crossed(bank, other) for other in other_banks if other not in exits))
        outcome = (self._first if first else self._later).outcome(place, end[0], hexside, _NO_ROUTES, unknown)
        arrivals = {arriving for leaving, arriving in passages if leaving in other_banks} - {end[1]}
        return not unknown or outcome is None or outcome.is_stated, tuple(sorted(arrivals))

    def _exits(self, place: str, skipped: Container[Node]) -> list[tuple[str, str, int | None]]:
        if place in self._irregular:
            return [(other, *exit) for other, exit in self.reader.exits(place).items() if other not in skipped]
        # The same for an ordinary hex, written out as it is most of a search's work.
        (q, r), ids = self._layout.axial[place], self._layout.ids
        return [
            (other, f"{place}/{other}" if place < other else f"{other}/{place}", side)
            for side, (dq, dr) in self._steps
            if (other := ids.get((q + dq, r + dr))) and other not in skipped
        ]


class _Judge:
    """Judges a step once for all that have the same signatures, crossings and facts."""

    def __init__(self, rulebook: Rulebook, stated: StatedTerms, units_per_point: int) -> None:
        self._rulebook, self._stated, self._units_per_point = rulebook, stated, units_per_point
        rules = rulebook.fitting(stated.at_most())
        asks_of_stops = any(part.stops_at for rule in rules for part in rule.situations)
        self._index = RuleIndex(rulebook.map, rules, rulebook.about_stops if asks_of_stops else ())
        self._starts, self._ends, self._hexsides = self._index.signatures.values()
        self._looks_around = any(signatures.looks_around for signatures in self._index.signatures.values())
        data, self._facts = rulebook.map.data, stated.by_place
        self._marked = self._hexsides.listed.union(data.get("hexsides", ()), data.get("links", ()))
        self._bare: int | None = None  # the signature of all other hexsides, unless rules look beyond them
        self._outcomes: dict[tuple[object, ...], Outcome | None] = {}

    def outcome(self, start: str, end: str, hexside: str, crosses: Routes, may_cross: Routes) -> Outcome | None:
        """None for a step that is not allowed."""
        between = self._bare
        if between is None or hexside in self._marked:
            between = self._hexsides.of(hexside)
            if hexside not in self._marked and not self._hexsides.looks_around:
                self._bare = between
        numbers, facts = (self._starts.of(start), self._ends.of(end), between), self._facts
        key = (numbers, crosses, may_cross, facts.get(start), facts.get(end))
        if key in self._outcomes:
            return self._outcomes[key]
        terms = self._stated.of_step(start, end) if start in facts or end in facts else self._stated.everywhere
        step = Step(terms, start, end, hexside, crosses, may_cross)
        ruling = self._rulebook.judge(step, self._index.candidates(numbers))
        units, cited = int(ruling.weight * self._units_per_point), tuple(rule.id for rule in ruling.rules)
        outcome = Outcome(units, ruling.is_stated, ruling.stop, crosses, cited) if ruling.allowed else None
        # A signature does not say which of the hexes around is the one that counts as another terrain.
        if not (ruling.is_retyped and self._looks_around):
            self._outcomes[key] = outcome
        return outcome
