"""One question to a map's rules."""

from __future__ import annotations

import copy
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from mapkit.files.findings import Finding, input_error
from mapkit.model.map import Map
from mapkit.rules.arguments import ArgumentReader
from mapkit.rules.banks import Banks
from mapkit.rules.facts import StatedTerms
from mapkit.rules.rulebook import Rulebook, Ruling, as_number
from mapkit.rules.situations import Step

_ACTIONS_BETWEEN_HEXES = ("move", "zoc")
_NO_RULE = "No rule decided this, and what no rule forbids is allowed."


@dataclass(frozen=True)
class Answer:
    """`cost` is None when it is not stated or not allowed. `because` has a sentence for each id in `rules`."""

    allowed: bool
    cost: float | None
    values: dict[str, Any]
    because: list[str]
    rules: list[str]


def ask(
    map: Map,
    action: str,
    start: str,
    to: str | None = None,
    *,
    unit: str | None = None,
    side: str | None = None,
    by: str | None = None,
    came_from: str | None = None,
    facts: Iterable[str] = (),
    findings: list[Finding] | None = None,
) -> Answer:
    """Whether a unit in `start` may do something there or toward `to`, at what cost, and by which rules.

    With no `to`, `start` may be a region or a chain: the answer is yes if it is so in each of its hexes.
    A fact holds everywhere, or in the places after its @: `enemy-zoc@2322,2323`.
    A word or place that the map does not know is an `InputError`. Warnings are added to `findings`.
    """
    reader = ArgumentReader(map, [] if findings is None else findings)
    stated = reader.terms(action, unit, side, by, facts)
    if to is None and stated.everywhere.action in _ACTIONS_BETWEEN_HEXES:
        raise input_error("missing-hex", f"{stated.everywhere.action} is from one hex to another; give the second too")
    if to is None and came_from is None:
        steps = [Step(stated.of_step(place, place), place, place) for place in reader.places(start)]
    else:
        start = reader.place(start)
        steps = [_step(reader, stated, start, start if to is None else reader.place(to), came_from)]
    rulebook = Rulebook(map, reader.findings)
    return _answer([rulebook.judge(step) for step in steps])


def _step(reader: ArgumentReader, stated: StatedTerms, start: str, end: str, came_from: str | None) -> Step:
    terms = stated.of_step(start, end)
    is_distant = reader.has_trait("actions", terms.action, "distant") or reader.has_trait("modes", terms.by, "distant")
    is_joined = end != start and (not is_distant or end in reader.exits(start))
    hexside, exit = reader.exit(start, end) if is_joined else (None, None)
    entry, banks = reader.entry_side(start, came_from), Banks(reader.map)
    crosses = frozenset[str]() if entry is None or exit is None else banks.must_cross(start, entry, exit)
    return Step(terms, start, end, hexside, crosses, banks.may_cross(start, entry, exit))


def _answer(rulings: list[Ruling]) -> Answer:
    """Of several hexes: allowed if it is in each, with the figures on which they all agree."""
    first, *others = deciding = [ruling for ruling in rulings if not ruling.allowed] or rulings
    rules = {rule.id: rule.reason for ruling in deciding for rule in ruling.rules}
    is_priced = all(ruling.is_stated and ruling.weight == first.weight for ruling in deciding)
    values = {item[0]: item[1] for item in first.values.items() if all(item in r.values.items() for r in others)}
    return Answer(
        allowed=first.allowed,
        cost=as_number(first.weight) if is_priced else None,
        values=copy.deepcopy(values),
        because=list(rules.values()) or [_NO_RULE],
        rules=list(rules),
    )
