"""Every allowed step of one kind of unit, for an engine that has no rule language."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator

from mapkit.files.document import Json
from mapkit.files.findings import Finding, input_error
from mapkit.model.map import Map
from mapkit.rules.arguments import ArgumentReader
from mapkit.rules.banks import Bank
from mapkit.rules.moves import FirstStep, Moves, Outcome
from mapkit.rules.rulebook import Stop

_STOPS = {False: None, "before": "before", True: "after"}
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def graph_text(
    map: Map,
    findings: list[Finding],
    *,
    action: str,
    unit: str | None,
    side: str | None,
    by: str | None,
    facts: Iterable[str],
) -> str:
    """JSON with one node or edge on each line."""
    reader = ArgumentReader(map, findings)
    stated = reader.terms(action, unit, side, by, facts)
    if passing := sorted(stated.first_step_facts):
        message = f"{passing[0]} holds only for the first step of a route, and a graph has no first step; leave it out"
        raise input_error("bad-option", message)
    graph = _Graph(Moves(reader, stated))
    nodes = ",".join(f"\n    {_encode(name)}: {_encode(node)}" for name, node in graph.nodes())
    edges = ",".join(f"\n    {_encode(edge)}" for edge in graph.edges())
    if graph.unstated:
        message = (
            f"the rules state no full cost for {graph.unstated:,} of the edges, which count a hex as 1 plus any "
            "extras; for true costs add a terrain chart to the errata"
        )
        findings.append(Finding(severity="note", code="counted-cost", message=message))
    return f'{{\n  "nodes": {{{nodes}\n  }},\n  "edges": [{edges}\n  ]\n}}\n'


class _Graph:
    def __init__(self, moves: Moves) -> None:
        self._moves, map = moves, moves.reader.map
        self._places = dict.fromkeys((*map.hexes, *map.data.get("spaces", ())))
        self._banks: dict[str, dict[Bank, str]] = {}
        self.unstated = 0  # edges between banks and undivided places whose cost is only counted
        taken = set(self._places)
        for hex_id in (hex_id for hex_id, record in map.hexes.items() if "banks" in record):
            self._banks[hex_id] = {}
            for number, bank in enumerate(moves.banks.every(hex_id), 1):
                name = f"{hex_id}:{number}"
                while name in taken:  # an id may have a colon in it
                    name += ":"
                taken.add(name)
                self._banks[hex_id][bank] = name

    def nodes(self) -> Iterator[tuple[str, Json]]:
        for place in self._places:
            yield place, {"at": place}
            for bank, name in self._banks.get(place, {}).items():
                yield name, {"at": place, "sides": self._moves.banks.sides(place, bank)}

    def edges(self) -> Iterator[Json]:
        for place in self._places:
            banks = self._banks.get(place, {(): place})
            if place in self._banks:
                steps = (step for bank in banks for step in self._moves.onward(place, bank, FirstStep()))
                yield from (self._edge(place, *step) for step in self._best(steps))
            for bank, name in banks.items():
                for end, outcome in self._best(self._moves.onward(place, bank)):
                    self.unstated += not outcome.is_stated
                    yield self._edge(name, end, outcome)

    def _edge(self, start: str, end: str, outcome: Outcome) -> Json:
        return {"from": start, "to": end, "cost": self._moves.points(outcome.units), "stop": _STOPS[outcome.stop]}

    def _best(self, steps: Iterable[tuple[str, Bank, Outcome]]) -> Iterator[tuple[str, Outcome]]:
        """The cheapest way to each node, and a dearer one only where it avoids that one's stop."""
        ways: dict[str, list[Outcome]] = {}
        for place, bank, outcome in steps:
            ways.setdefault(self._banks[place][bank] if bank else place, []).append(outcome)
        for end, outcomes in ways.items():
            stops = set[Stop]()
            for outcome in sorted(outcomes, key=lambda outcome: (outcome.units, bool(outcome.stop))):
                if stops.isdisjoint((False, outcome.stop)):
                    stops.add(outcome.stop)
                    yield end, outcome
