"""The cheapest legal routes from a hex, step by step and bank by bank."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import count

from mapkit.files.findings import Finding, input_error
from mapkit.model.map import Map
from mapkit.rules.arguments import ArgumentReader
from mapkit.rules.banks import Bank, Banks, crossed
from mapkit.rules.rulebook import Rulebook, Ruling, as_number, exact
from mapkit.rules.situations import Step, Terms


@dataclass(frozen=True)
class Arrival:
    """A place, and the cheapest way there.

    `cost` is None when that of some step is not stated; `counted` then takes 1 for the hex, with any stated extras.
    `crosses` and `rules` are of the last step, which left `came_from`; `stop` says that it ends the unit's move.
    """

    at: str
    cost: float | None
    counted: float
    came_from: str | None = None
    crosses: list[str] = field(default_factory=list)
    stop: bool = False
    rules: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _PartialPath:
    place: str
    bank: Bank
    total: Fraction = Fraction(0)
    length: int = 0
    is_stated: bool = True
    previous: _PartialPath | None = None
    crosses: frozenset[str] = frozenset()
    ruling: Ruling | None = None

    @property
    def stops(self) -> bool:
        return self.ruling is not None and self.ruling.stops

    def arrival(self) -> Arrival:
        return Arrival(
            at=self.place,
            cost=as_number(self.total) if self.is_stated else None,
            counted=as_number(self.total),
            came_from=self.previous.place if self.previous else None,
            crosses=sorted(self.crosses),
            stop=self.stops,
            rules=[rule.id for rule in self.ruling.rules] if self.ruling else [],
        )


def find_path(
    map: Map,
    start: str,
    goal: str,
    *,
    action: str = "move",
    unit: str | None = None,
    side: str | None = None,
    by: str | None = None,
    came_from: str | None = None,
    facts: Iterable[str] = (),
    findings: list[Finding] | None = None,
) -> list[Arrival] | None:
    """The cheapest legal route, from `start` to `goal` inclusive; None if there is none. The options are `ask`'s."""
    reader = ArgumentReader(map, [] if findings is None else findings)
    search = _Search(reader, reader.terms(action, unit, side, by, facts))
    start, goal = reader.place(start), reader.place(goal)
    path = next((path for path in search.paths(start, came_from) if path.place == goal), None)
    backward = []
    while path:
        backward.append(path.arrival())
        path = path.previous
    return backward[::-1] or None


def find_reach(
    map: Map,
    start: str,
    points: float | None = None,
    *,
    action: str = "move",
    unit: str | None = None,
    side: str | None = None,
    by: str | None = None,
    came_from: str | None = None,
    facts: Iterable[str] = (),
    findings: list[Finding] | None = None,
) -> list[Arrival]:
    """Every place within one move of so many points, cheapest first; with no `points`, within any number of moves."""
    if points is not None and not 0 <= points < math.inf:
        raise input_error("bad-points", f"a unit cannot have {points} points; give a number from 0 up")
    reader = ArgumentReader(map, [] if findings is None else findings)
    search = _Search(reader, reader.terms(action, unit, side, by, facts), points)
    cheapest: dict[str, _PartialPath] = {}
    for path in search.paths(reader.place(start), came_from):
        cheapest.setdefault(path.place, path)
    return [path.arrival() for path in sorted(cheapest.values(), key=lambda path: (path.total, path.place))]


class _Search:
    """Dijkstra's search over places and their banks."""

    def __init__(self, reader: ArgumentReader, terms: Terms, points: float | None = None) -> None:
        self.reader, self.rulebook, self.banks = reader, Rulebook(reader.map, reader.findings), Banks(reader.map)
        self.points = exact(points)
        lasting = frozenset(fact for fact in terms.facts if not reader.has_trait("facts", fact, "first_step"))
        self.first_terms, self.later_terms = terms, replace(terms, facts=lasting)
        self.settled: set[tuple[str, Bank]] = set()

    def paths(self, start: str, came_from: str | None) -> Iterator[_PartialPath]:
        order = count()
        banks = self.banks.every(start, self.reader.entry_side(start, came_from))
        queue = [(Fraction(0), 0, next(order), _PartialPath(start, bank)) for bank in banks]
        while queue:
            *_, path = heapq.heappop(queue)
            if (path.place, path.bank) in self.settled:
                continue
            yield path
            if path.stops and self.points is not None:
                continue  # the place stays open to a unit that comes a dearer way and can go on
            self.settled.add((path.place, path.bank))
            for onward in self._onward(path):
                if self.points is None or onward.total <= self.points:
                    heapq.heappush(queue, (onward.total, onward.length, next(order), onward))

    def _onward(self, path: _PartialPath) -> Iterator[_PartialPath]:
        terms = self.later_terms if path.previous else self.first_terms
        for other, (hexside, side) in self.reader.exits(path.place).items():
            for leaving, arriving in self.banks.passages(path.place, other, side):
                if (other, arriving) in self.settled:
                    continue
                crosses = crossed(path.bank, leaving)
                ruling = self.rulebook.judge(Step(terms, path.place, other, hexside, crosses))
                if ruling.allowed:
                    total, is_stated = path.total + ruling.weight, path.is_stated and ruling.is_stated
                    yield _PartialPath(other, arriving, total, path.length + 1, is_stated, path, crosses, ruling)
