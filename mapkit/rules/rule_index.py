"""Rules filed under a trait that each needs, so that a step is tried against few of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

from mapkit.model.conditions import OUTWARD_KEYS, Condition, Nested
from mapkit.model.map import Map
from mapkit.model.rules import PLACE_KINDS
from mapkit.rules.rulebook import Rule
from mapkit.rules.signatures import Signatures, Trait, traits_of
from mapkit.rules.situations import Situation

Need = list[Trait]  # a step must have one of these


class RuleIndex:
    """Here a trait starts with the part of a step that has it: from, to or hexside."""

    def __init__(self, map: Map, rules: list[Rule], seen_also: Iterable[Rule]) -> None:
        """Signatures also tell apart what the rules in `seen_also` do."""
        self._rules = rules
        self.signatures = {key: Signatures(map) for key in PLACE_KINDS}
        for rule in (*rules, *seen_also):
            for situation in rule.situations:
                for key, condition in situation.places.items():
                    self.signatures[key].add(condition)
        # With counts_as, a rule may see a terrain that the step's places do not have.
        self._retyped = {("terrain", rule.counts_as) for rule in rules if rule.counts_as is not None}
        needs = [list(self._situation_needs(rule.when)) for rule in rules]
        shared = Counter(trait for own in needs for need in own for trait in need)
        self._always = [rank for rank, own in enumerate(needs) if not own]
        self._by_trait: dict[Trait, list[int]] = {}
        for rank, own in enumerate(needs):
            for trait in min(own, key=lambda need: sum(shared[trait] for trait in need), default=()):
                self._by_trait.setdefault(trait, []).append(rank)

    def candidates(self, numbers: Iterable[int]) -> list[Rule]:
        """In rank, the rules that might apply to a step whose from, to and hexside have these signatures."""
        ranks = set(self._always)
        for (key, signatures), number in zip(self.signatures.items(), numbers, strict=True):
            for trait in signatures.traits[number]:
                ranks.update(self._by_trait.get((key, *trait), ()))
        return [self._rules[rank] for rank in sorted(ranks)]

    def _situation_needs(self, situation: Situation) -> Iterator[Need]:
        for key, condition in situation.places.items():
            yield from self._condition_needs(condition, (key,))
        for part in situation.all_of:
            yield from self._situation_needs(part)
        if situation.any_of is not None:
            yield from _either(map(self._situation_needs, situation.any_of))

    def _condition_needs(self, condition: Condition, where: tuple[Hashable, ...]) -> Iterator[Need]:
        for test in condition.values():
            if not isinstance(test, Nested):
                if (traits := traits_of(test)) and self._retyped.isdisjoint(traits):
                    yield [(*where, *trait) for trait in traits]
            elif test.key == "any":
                yield from _either(self._condition_needs(part, where) for part in test.parts)
            elif test.key != "not":
                for part in test.parts:
                    yield from self._condition_needs(part, (*where, test.key) if test.key in OUTWARD_KEYS else where)


def _either(alternatives: Iterable[Iterator[Need]]) -> Iterator[Need]:
    """What an `any` needs, if each alternative needs something. A place's id is the rarest trait."""
    chosen = [min(needs, key=lambda need: not all("at" in t for t in need), default=None) for needs in alternatives]
    if None not in chosen:
        yield [trait for need in chosen for trait in need or ()]
