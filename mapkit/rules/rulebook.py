"""A map's rules in their order of precedence, and what they make of one step."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby
from typing import Any

from mapkit.files.document import Json
from mapkit.files.findings import DataError, Finding, counted, listing
from mapkit.model.map import Map
from mapkit.model.rules import rule_faults
from mapkit.rules.pruning import Pruner
from mapkit.rules.steps import Retyped, Step, Terms

_MAX_LISTED = 30


@dataclass(frozen=True)
class Rule:
    id: str
    data: Json

    @property
    def priority(self) -> int:
        return int(self.data.get("priority", 0))

    @property
    def reason(self) -> str:
        said = ": ".join(self.data[key] for key in ("cite", "says") if self.data.get(key))
        return f"{said} [{self.id}]".lstrip()


@dataclass(frozen=True)
class Ruling:
    """`base` is the cost before extras. None, there and among the extras, is a figure that is not stated."""

    allowed: bool
    rules: list[Rule]
    base: Fraction | None = None
    extras: dict[str, Fraction | None] = field(default_factory=dict)
    values: Json = field(default_factory=dict)
    stops: bool = False

    @property
    def is_stated(self) -> bool:
        return self.base is not None and None not in self.extras.values()

    @property
    def weight(self) -> Fraction:
        """The cost if it is stated; else what is stated of it, with a missing base counted as one hex."""
        return sum(filter(None, self.extras.values()), Fraction(1) if self.base is None else self.base)


class Rulebook:
    def __init__(self, map: Map, findings: list[Finding]) -> None:
        if faults := [Finding(code=code, message=message) for _, code, message in rule_faults(map.data)]:
            raise DataError(faults)
        self.map = map
        pruner = Pruner(map)
        pruned = ((rule_id, pruner.rule(rule_id, rule)) for rule_id, rule in map.data.get("rules", {}).items())
        rules = (Rule(rule_id, rule) for rule_id, rule in pruned if rule is not None)
        self._ranked = sorted(rules, key=lambda rule: (-rule.priority, rule.id))
        self._tiers_by_terms: dict[Terms, list[list[Rule]]] = {}
        if pruner.lacking:
            idle = sorted(set().union(*pruner.lacking.values()))
            message = (
                f"the map lacks {listing(sorted(pruner.lacking), _MAX_LISTED)}, so {counted(len(idle), 'rule')} "
                f"can never fire on that account: {listing(idle)}"
            )
            findings.append(Finding(severity="warning", code="idle-rule", message=message))

    def judge(self, step: Step) -> Ruling:
        applying = self._applying(step)
        allowed, deciding = _verdict(step, applying)
        if not allowed:
            return Ruling(False, deciding)
        # Each figure comes from the first rule that gives it.
        sources: dict[tuple[str, str], Rule] = {}
        for rule, _ in applying:
            for key in ("cost", "counts_as", "stop"):
                if key in rule.data:
                    sources.setdefault((key, ""), rule)
            for key in ("extra", "values"):
                for name in rule.data.get(key, ()):
                    sources.setdefault((key, name), rule)
        cited = {rule.id for rule in (*deciding, *sources.values())}
        return _allowed([rule for rule, _ in applying if rule.id in cited], sources)

    def _applying(self, step: Step) -> list[tuple[Rule, Map]]:
        """The rules that apply, in rank, each with the map as it sees it."""
        found: list[tuple[Rule, Map]] = []
        seen = self.map
        for tier in self._tiers(step.terms):
            rules = [rule for rule in tier if step.meets(seen, rule.data.get("when", {}))]
            found += [(rule, seen) for rule in rules]
            terrains = [rule.data["counts_as"] for rule in rules if "counts_as" in rule.data]
            if terrains and seen is self.map:
                seen = Retyped(self.map, step.end, terrains[0])
        return found

    def _tiers(self, terms: Terms) -> list[list[Rule]]:
        if terms not in self._tiers_by_terms:
            rules = (rule for rule in self._ranked if terms.may_meet(rule.data.get("when", {})))
            self._tiers_by_terms[terms] = [list(tier) for _, tier in groupby(rules, lambda rule: rule.priority)]
        return self._tiers_by_terms[terms]


def _verdict(step: Step, applying: list[tuple[Rule, Map]]) -> tuple[bool, list[Rule]]:
    """Whether the step is allowed, and the rules that say so."""
    consenting: list[Rule] = []
    for _, tier in groupby(applying, lambda entry: entry[0].priority):
        votes = [
            (rule, step.meets(seen, rule.data["only"]) if "only" in rule.data else rule.data["allow"])
            for rule, seen in tier
            if "only" in rule.data or "allow" in rule.data
        ]
        if forbidding := [rule for rule, vote in votes if not vote]:
            return False, forbidding
        consenting = consenting or [rule for rule, _ in votes]
        if granting := [rule for rule, _ in votes if "allow" in rule.data]:
            return True, consenting + granting
    return True, consenting


def _allowed(cited: list[Rule], sources: dict[tuple[str, str], Rule]) -> Ruling:
    def named(wanted: str) -> Json:
        return {name: rule.data[key][name] for (key, name), rule in sources.items() if key == wanted}

    single = {key: rule.data for (key, name), rule in sources.items() if not name}
    pricing = single.get("cost", {})
    base = _exact(pricing.get("cost"))
    values = named("values") | named("extra")
    values |= {key.replace("_", "-"): single[key][key] for key in ("counts_as", "stop") if key in single}
    return Ruling(
        allowed=True,
        rules=cited,
        base=None if base is None else base / int(pricing.get("per", 1)),
        extras={name: _exact(charge) for name, charge in named("extra").items()},
        values=dict(sorted(values.items())),
        stops=single.get("stop", {}).get("stop", False),
    )


def _exact(number: Any) -> Fraction | None:
    """A number as it was written, so that ten steps at 0.1 cost exactly 1."""
    return None if number is None else Fraction(str(number))


def plain(points: Fraction) -> float:
    return int(points) if points.denominator == 1 else float(points)
