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
from mapkit.rules.rulebook import Rulebook, as_number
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

    A word or place that the map does not know is an `InputError`. Warnings are added to `findings`.
    """
    reader = ArgumentReader(map, [] if findings is None else findings)
    terms = reader.terms(action, unit, side, by, facts)
    if to is None and terms.action in _ACTIONS_BETWEEN_HEXES:
        raise input_error("missing-hex", f"{terms.action} is from one hex to another; give the second too")
    start = reader.place(start)
    end = start if to is None else reader.place(to)
    is_distant = reader.has_trait("actions", terms.action, "distant") or reader.has_trait("modes", terms.by, "distant")
    is_joined = end != start and (not is_distant or end in reader.exits(start))
    hexside, exit = reader.exit(start, end) if is_joined else (None, None)
    entry = reader.entry_side(start, came_from)
    crosses = frozenset[str]() if entry is None or exit is None else Banks(map).must_cross(start, entry, exit)
    ruling = Rulebook(map, reader.findings).judge(Step(terms, start, end, hexside, crosses))
    return Answer(
        allowed=ruling.allowed,
        cost=as_number(ruling.weight) if ruling.is_stated else None,
        values=copy.deepcopy(ruling.values),
        because=[rule.reason for rule in ruling.rules] or [_NO_RULE],
        rules=[rule.id for rule in ruling.rules],
    )
