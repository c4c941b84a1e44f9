"""A map's rules in their order of precedence, and what they make of one step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Literal

from mapkit.files.document import Json
from mapkit.files.findings import DataError, Finding, counted, listing
from mapkit.model.map import Map
from mapkit.model.rules import empty_groups, rule_faults
from mapkit.model.silence import unsilenced
from mapkit.rules.pruning import Pruner
from mapkit.rules.situations import MapWithRecord, Situation, Step, Terms, parse_situation

Stop = bool | Literal["before"]

_MAX_LISTED = 30


@dataclass(frozen=True)
class Rule:
    """None is what a rule leaves to others, but for `cost`: where `sets_cost`, it is a cost that is not stated."""

    id: str
    reason: str
    priority: int
    when: Situation
    only: Situation | None
    allow: bool | None
    sets_cost: bool
    cost: Fraction | None
    extras: Mapping[str, float | None]
    values: Mapping[str, object]
    counts_as: str | None
    stop: Stop | None

    @cached_property
    def situations(self) -> list[Situation]:
        return [*self.when.parts(), *(self.only.parts() if self.only else ())]


def _parse_rule(rule_id: str, data: Json) -> Rule:
    said = ": ".join(data[key] for key in ("cite", "says") if data.get(key))
    cost = exact(data.get("cost"))
    return Rule(
        id=rule_id,
        reason=f"{said} [{rule_id}]".lstrip(),
        priority=int(data.get("priority", 0)),
        when=parse_situation(data.get("when", {})),
        only=parse_situation(data["only"]) if "only" in data else None,
        allow=data.get("allow"),
        sets_cost="cost" in data,
        cost=None if cost is None else cost / int(data.get("per", 1)),
        extras=data.get("extra", {}),
        values=data.get("values", {}),
        counts_as=data.get("counts_as"),
        stop=data.get("stop"),
    )


@dataclass(frozen=True)
class Ruling:
    """`base` is the cost before extras. None, there and among the extras, is a figure that is not stated."""

    allowed: bool
    rules: list[Rule]
    base: Fraction | None = None
    extras: tuple[Fraction | None, ...] = ()
    values: dict[str, object] = field(default_factory=dict)
    stop: Stop = False
    is_retyped: bool = False  # a rule with counts_as applied

    @property
    def is_stated(self) -> bool:
        return self.base is not None and None not in self.extras

    @property
    def weight(self) -> Fraction:
        """The cost if it is stated; else what is stated of it, with a missing base counted as one hex."""
        return sum(filter(None, self.extras), Fraction(1) if self.base is None else self.base)


class Rulebook:
    def __init__(self, map: Map, findings: list[Finding]) -> None:
        if faults := [Finding(code=code, message=message) for _, code, message in rule_faults(map.data)]:
            raise DataError(faults)
        self.map = map
        pruner = Pruner(map)
        pruned = ((rule_id, pruner.rule(rule_id, rule)) for rule_id, rule in map.data.get("rules", {}).items())
        rules = (_parse_rule(rule_id, rule) for rule_id, rule in pruned if rule is not None)
        self.ranked = sorted(rules, key=lambda rule: (-rule.priority, rule.id))
        empty = (Finding(severity="warning", code="idle-rule", message=text) for _, text in empty_groups(map.data))
        findings += unsilenced(empty, map)
        if pruner.lacking:
            idle = sorted(set().union(*pruner.lacking.values()))
            message = (
                f"the map lacks {listing(sorted(pruner.lacking), _MAX_LISTED)}, so {counted(len(idle), 'rule')} "
                f"can never fire on that account: {listing(idle)}"
            )
            findings.append(Finding(severity="warning", code="idle-rule", message=message))

    def fitting(self, terms: Terms) -> list[Rule]:
        """In rank, the rules that the words alone do not rule out."""
        return [rule for rule in self.ranked if rule.when.fits(terms)]

    def judge(self, step: Step, rules: Sequence[Rule] | None = None) -> Ruling:
        """`rules` are those to try, in rank. The caller knows that no other can apply."""
        rules = self.fitting(step.terms) if rules is None else rules
        if barriers := {name for rule in rules for part in rule.situations for name in part.stops_at}:
            step = replace(step, stops_at=frozenset(name for name in barriers if self._would_stop(step, name)))
        applying = _applying(self.map, step, rules)
        allowed, deciding = _verdict(step, applying)
        if not allowed:
            return Ruling(False, deciding, is_retyped=any(rule.counts_as is not None for rule, _ in applying))
        return _allowed([rule for rule, _ in applying], deciding)

    def _would_stop(self, step: Step, barrier: str) -> bool:
        if step.hexside is None:
            return False
        seen = MapWithRecord(self.map, step.hexside, {"barriers": [barrier]})
        applying = _applying(seen, Step(step.terms, step.start, step.end, step.hexside), self.about_stops)
        return bool(next((rule.stop for rule, _ in applying if rule.stop is not None), False))

    @cached_property
    def about_stops(self) -> list[Rule]:
        return [rule for rule in self.ranked if rule.stop is not None or rule.counts_as is not None]


def _applying(map: Map, step: Step, rules: Sequence[Rule]) -> list[tuple[Rule, Map]]:
    """The rules that apply, in rank, each with the map as it sees it."""
    found: list[tuple[Rule, Map]] = []
    seen = map
    for _, tier in groupby(rules, lambda rule: rule.priority):
        holding = [rule for rule in tier if rule.when.holds(seen, step)]
        found += [(rule, seen) for rule in holding]
        terrains = [rule.counts_as for rule in holding if rule.counts_as is not None]
        if terrains and seen is map and step.end in map.data["hexes"]:
            seen = MapWithRecord(map, step.end, {**map.stored(step.end), "terrain": terrains[0]})
    return found


def _verdict(step: Step, applying: list[tuple[Rule, Map]]) -> tuple[bool, list[Rule]]:
    """Whether the step is allowed, and the rules that say so."""
    consenting: list[Rule] = []
    for _, tier in groupby(applying, lambda entry: entry[0].priority):
        votes = [
            (rule, rule.only.holds(seen, step) if rule.only else rule.allow)
            for rule, seen in tier
            if rule.only or rule.allow is not None
        ]
        if forbidding := [rule for rule, vote in votes if not vote]:
            return False, forbidding
        consenting = consenting or [rule for rule, _ in votes]
        if granting := [rule for rule, _ in votes if rule.allow]:
            return True, consenting + granting
    return True, consenting


def _allowed(applying: list[Rule], deciding: list[Rule]) -> Ruling:
    """Each figure comes from the first rule that gives it."""
    pricing = next((rule for rule in applying if rule.sets_cost), None)
    counting_as = next((rule for rule in applying if rule.counts_as is not None), None)
    stopping = next((rule for rule in applying if rule.stop is not None), None)
    charging = {name: rule for rule in reversed(applying) for name in rule.extras}
    valuing = {name: rule for rule in reversed(applying) for name in rule.values}
    extras = {name: rule.extras[name] for name, rule in charging.items()}
    values = {name: rule.values[name] for name, rule in valuing.items()} | extras
    if counting_as:
        values["counts-as"] = counting_as.counts_as
    if stopping:
        values["stop"] = stopping.stop
    cited = {
        rule.id for rule in (*deciding, pricing, counting_as, stopping, *charging.values(), *valuing.values()) if rule
    }
    return Ruling(
        allowed=True,
        rules=[rule for rule in applying if rule.id in cited],
        base=pricing.cost if pricing else None,
        extras=tuple(map(exact, extras.values())),
        values=dict(sorted(values.items())),
        stop=(stopping and stopping.stop) or False,
        is_retyped=counting_as is not None,
    )


@lru_cache(maxsize=1024)
def exact(number: float | None) -> Fraction | None:
    """A number as it was written, so that ten steps at 0.1 cost exactly 1."""
    return None if number is None else Fraction(str(number))


def as_number(points: Fraction) -> float:
    return int(points) if points.denominator == 1 else float(points)
