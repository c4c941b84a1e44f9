"""What each errata file has said about each fact, so that two files, or two items, cannot quietly disagree."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from mapkit.files.document import Json, as_list
from mapkit.files.json_equality import is_same
from mapkit.model.effects import Effect
from mapkit.model.vocabulary import NONE, SET_FIELDS

_WHOLE_VALUES = ("rules.", "notes.", "grid.")
_ONLY_ADDED_TO = ("words", "silence")


class Fact(NamedTuple):
    """The smallest thing that can be set: a field of a place, or one class or property (`key`) inside it."""

    at: str | None
    field: str
    key: tuple[str, ...] = ()


@dataclass(frozen=True)
class Claim:
    errata: str
    item: str | None
    change: int | None
    value: Any  # for a class: True when the place has it, else None


def facts_in(at: str | None, field: str, value: Any) -> dict[Fact, Any]:
    """A field's value, taken apart."""
    if value is None or field.startswith(_ONLY_ADDED_TO):
        return {}
    if field == "hex":
        return {Fact(at, field): True}
    if field.startswith(_WHOLE_VALUES):
        return {Fact(at, field): value}
    exists = {Fact(at, field): True} if field == "link" or "." in field else {}
    return exists | {Fact(at, field, key): leaf for key, leaf in _leaves(value, (), field)}


def _leaves(value: Any, key: tuple[str, ...], name: str) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, dict):
        for child, item in value.items():
            yield from _leaves(item, (*key, child), child if name == "link" else "")
    elif name in SET_FIELDS:
        yield from (((*key, member), True) for member in value)
    else:
        yield key, value


def facts_changed(effect: Effect) -> dict[Fact, Any]:
    before, after = (facts_in(effect["at"], effect["field"], value) for value in (effect["before"], effect["after"]))
    return {fact: after.get(fact) for fact in before | after if not is_same(before.get(fact), after.get(fact))}


def claims_in(record: Json, errata: str, item: str | None) -> list[tuple[Fact, Claim]]:
    """What the record of an item, or of an errata file's own part, has stated, in the order of its changes."""
    found = [
        (fact, Claim(errata, item, effect.get("change"), value))
        for effect in record.get("changes", ())
        if not effect.get("implied")
        for fact, value in facts_changed(effect).items()
    ]
    for confirmed in record.get("confirms", ()):
        fact = Fact(confirmed["at"], confirmed["field"], tuple(confirmed.get("key", ())))
        found.append((fact, Claim(errata, item, confirmed.get("change"), confirmed["value"])))
    return sorted(found, key=lambda pair: pair[1].change or 0)


class Claims:
    """The claims that still stand on a map, rebuilt from its record of errata."""

    def __init__(self, applied: list[Json]) -> None:
        self._standing: dict[Fact, dict[str, Claim]] = {}
        self._outranked: dict[str, set[str]] = {}
        for errata in applied:
            self.begin(errata)
            for record, item in [(errata, None), *((item, item["id"]) for item in errata.get("items", ()))]:
                self.add(claims_in(record, errata["id"], item))

    def begin(self, errata: Json) -> None:
        direct = set(errata.get("supersedes", ()))
        self._outranked[errata["id"]] = direct.union(*(self._outranked.get(name, ()) for name in direct))
        if not (withdrawn := set(errata.get("withdraws", ()))):
            return
        for by_errata in self._standing.values():
            for name, claim in list(by_errata.items()):
                if f"{name}/{claim.item}" in withdrawn:
                    del by_errata[name]

    def add(self, claims: list[tuple[Fact, Claim]]) -> list[tuple[Fact, Claim, Claim]]:
        """Take in new claims. Returns each one that contradicts other errata or another item, with their claim."""
        conflicts = []
        for fact, claim in claims:
            by_errata = self._standing.setdefault(fact, {})
            for name, other in list(by_errata.items()):
                if (name, other.item) != (claim.errata, claim.item) and not is_same(other.value, claim.value):
                    if name != claim.errata and name in self._outranked[claim.errata]:
                        del by_errata[name]
                    else:
                        conflicts.append((fact, claim, other))
            by_errata[claim.errata] = claim
        return conflicts

    def contradict(self, fact: Fact, value: Any) -> bool:
        return any(not is_same(claim.value, value) for claim in self._standing.get(fact, {}).values())

    def is_claimed(self, fact: Fact, value: Any) -> bool:
        return any(claim.value == value for claim in self._standing.get(fact, {}).values())


def names_earlier_value(change: Json, fact: Fact, earlier: Any, names: Mapping[str, str]) -> bool:
    """Whether a change shows that its author knew the value that it replaces: in `was`, `where` or `replace`."""
    ours = {theirs.casefold(): name.casefold() for theirs, name in names.items()}
    field, *key = fact.key if fact.field == "link" and fact.key else (fact.field, *fact.key)

    def is_named(test: Json, is_negated: bool) -> bool:
        if any(is_named(part, is_negated) for part in (*test.get("any", ()), *test.get("all", ()))):
            return True
        if "not" in test and is_named(test["not"], not is_negated):
            return True
        if field not in test:
            return False
        listed = {ours.get(name, name) for name in (str(name).casefold() for name in as_list(test[field]))}
        if field in SET_FIELDS:
            return key[0].casefold() in listed or (not earlier and listed <= {NONE})
        if field == "properties":
            return not is_negated and key[0] in test[field]
        return not is_negated and (field != "terrain" or str(earlier).casefold() in listed)

    if field in ("hex", "link", "faces"):  # no guard can name these values, so any guard will do
        return "was" in change
    replaced = {layer: list(renames) for layer, renames in change.get("replace", {}).items()}
    return any(is_named(test, False) for test in (change.get("was", {}), change.get("where", {}), replaced))
