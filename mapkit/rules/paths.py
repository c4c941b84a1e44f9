"""The cheapest legal routes from a hex, step by step and bank by bank."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from mapkit.files.findings import Finding, input_error
from mapkit.files.json_reader import collector_paused
from mapkit.model.map import Map
from mapkit.rules.arguments import ArgumentReader
from mapkit.rules.banks import Bank
from mapkit.rules.moves import FirstStep, Moves, Node, Outcome
from mapkit.rules.rulebook import Stop, exact


@dataclass(frozen=True)
class Arrival:
    """A place, and the cheapest way there.

    `cost` is None when that of some step is not stated; `counted` then takes 1 for the hex, with any stated extras.
    `crosses` and `rules` are of the last step, which left `came_from`.
    `stop` is True if that step ends the unit's move, and "before" if it must be the first step of one.
    """

    at: str
    cost: float | None
    counted: float
    came_from: str | None = None
    crosses: list[str] = field(default_factory=list)
    stop: Stop = False
    rules: list[str] = field(default_factory=list)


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
    """The cheapest legal route, from `start` to `goal` inclusive; None if there is none. The options are `ask`'s.

    Either end may be a region or a chain, and the route then takes whichever of its hexes is cheapest.
    """
    reader = ArgumentReader(map, [] if findings is None else findings)
    moves = Moves(reader, reader.terms(action, unit, side, by, facts))
    starts, goals = reader.places(start), set(reader.places(goal))
    with collector_paused():
        path = next((path for path in _search(moves, starts, came_from) if path.place in goals), None)
    backward = []
    while path:
        backward.append(path.arrival(moves))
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
    moves = Moves(reader, reader.terms(action, unit, side, by, facts))
    cheapest: dict[str, _PartialPath] = {}
    with collector_paused():
        for path in _search(moves, reader.places(start), came_from, exact(points)):
            cheapest.setdefault(path.place, path)
        return [path.arrival(moves) for path in sorted(cheapest.values(), key=lambda path: (path.total, path.place))]


class _PartialPath(NamedTuple):
    """The first three fields order the queue. `total` is in the units of `Moves`.

    `other_banks` are those that the unit could as well be on, while the bank that it started from is not known.
    """

    total: int
    length: int
    order: int
    place: str
    bank: Bank
    is_stated: bool = True
    previous: _PartialPath | None = None
    outcome: Outcome | None = None
    other_banks: tuple[Bank, ...] = ()

    def arrival(self, moves: Moves) -> Arrival:
        counted = moves.points(self.total)
        return Arrival(
            at=self.place,
            cost=counted if self.is_stated else None,
            counted=counted,
            came_from=self.previous.place if self.previous else None,
            crosses=sorted(self.outcome.crosses) if self.outcome else [],
            stop=self.outcome.stop if self.outcome else False,
            rules=list(self.outcome.rules) if self.outcome else [],
        )


def _search(
    moves: Moves, starts: list[str], came_from: str | None, points: Fraction | None = None
) -> Iterator[_PartialPath]:
    """Dijkstra's search over places and their banks. Stops matter only within one move, of so many points."""
    order, is_one_move = count(), points is not None
    limit = math.inf if points is None else math.floor(points * moves.units_per_point)
    entries = {start: moves.reader.entry_side(start, came_from) for start in starts}
    queue = []
    for start, entry in entries.items():
        banks = moves.banks.every(start, entry)
        for bank in banks:
            others = tuple(other for other in banks if other != bank)
            queue.append(_PartialPath(0, 0, next(order), start, bank, other_banks=others))
    settled: set[Node] = set()
    best: dict[Node, tuple[int, int]] = {}
    while queue:
        path = heapq.heappop(queue)
        total, length, _, place, bank, is_stated, previous, last, other_banks = path
        if (node := (place, bank) if bank else place) in settled:
            continue
        yield path
        if is_one_move and last and last.stop is True:
            continue  # the place stays open to a unit that comes a dearer way and can go on
        settled.add(node)
        first = None if previous else FirstStep(entries[place])
        for other, arriving, outcome in moves.onward(place, bank, first, settled):
            rank, node = (total + outcome.units, length + 1), (other, arriving) if arriving else other
            if rank[0] > limit or (is_one_move and previous and outcome.stop == "before"):
                continue
            if node in best and best[node] <= rank:
                continue
            if not (is_one_move and outcome.stop is True):
                best[node] = rank
            is_known, alike = is_stated and outcome.is_stated, other_banks
            if other_banks and is_known:
                is_known, alike = moves.from_other_banks(place, bank, other_banks, (other, arriving), first)
            onward = _PartialPath(
                *rank, next(order), other, arriving, is_known, path, outcome, alike if is_known else ()
            )
            heapq.heappush(queue, onward)
