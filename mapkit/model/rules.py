"""The words that a map's rules use, and the faults of rules that a schema cannot see."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from mapkit.files.document import Json, KeyPath, each
from mapkit.files.findings import counted, did_you_mean, listing
from mapkit.model.conditions import OUTWARD_KEYS, Condition, Nested, kinds_named, parse_condition
from mapkit.model.references import Reference, rewritten
from mapkit.model.vocabulary import NONE, NOUNS, definitions

Fault = tuple[KeyPath, str, str]

DEFAULT_MODE = "ground"
WORD_KINDS = {  # by a rule's key
    "action": "actions",
    "unit": "units",
    "side": "sides",
    "by": "modes",
    **dict.fromkeys(("fact", "from_fact", "to_fact"), "facts"),
}
PLACE_KINDS = {"from": "hex", "to": "hex", "hexside": "hexside"}
SITUATION_KEYS = ("when", "only")
OUTCOME_KEYS = ("allow", "only", "cost", "extra", "counts_as", "stop", "values")

_BUILT_IN: dict[str, dict[str, str]] = {
    "actions": {
        "move": "Go from one hex to the next.",
        "attack": "Attack a hex.",
        "zoc": "Exert a zone of control on a neighbour.",
        "retreat": "Retreat after combat.",
        "supply": "Trace supply into a hex.",
        "defend": "Defend a hex.",
    },
    "modes": {DEFAULT_MODE: "The ordinary way, and the default."},
}
_GROUP_TABLES = {"regions": "hexes", "chains": "hexsides"}
_MAX_OUTWARD_STEPS = 4  # each step multiplies the places that a condition looks at


def declared_words(data: Mapping[str, Any], kind: str) -> dict[str, Json]:
    """The words of one kind that a map knows, each in its long form."""
    words = _BUILT_IN.get(kind, {}) | data.get("words", {}).get(kind, {})
    return {word: {"description": entry} if isinstance(entry, str) else entry for word, entry in words.items()}


def empty_groups(data: Mapping[str, Any]) -> Iterator[tuple[list[str], str]]:
    """For each region or chain that rules speak of and no place is in: those rules, and a warning."""
    empty: dict[tuple[str, str], list[str]] = {}
    for field, table in _GROUP_TABLES.items():
        if data.get("rules") and (declared := definitions(data, field)):
            used = {name for record in data.get(table, {}).values() for name in record.get(field, ())}
            empty |= {(field, name): [] for name in declared if name not in used}

    def note(reference: Reference) -> Any:
        for name in reference.texts:
            empty.get((reference.mark, name), []).append(str(reference.path[1]))
        return reference.value

    if empty:
        rewritten(data["rules"], "map", ("rules",), note)
    for (field, name), mentions in empty.items():
        if rule_ids := sorted(set(mentions)):
            table = _GROUP_TABLES[field]
            message = (
                f"the {NOUNS[field]} {name} has no {table}, so {counted(len(rule_ids), 'rule')} can never fire on "
                f"that account: {listing(rule_ids)}; add its {table} under the recipe's annotations"
            )
            yield rule_ids, message


def rule_faults(data: Mapping[str, Any]) -> Iterator[Fault]:
    """The path, code and message of each fault in the words and rules of data that the map schema accepts."""
    for unit, entry in declared_words(data, "units").items():
        if "side" in entry:
            yield from _word_faults(data, "sides", entry["side"], ("words", "units", unit, "side"))
    for rule_id, rule in data.get("rules", {}).items():
        for path, code, message in _faults_of_rule(data, rule):
            yield ("rules", rule_id, *path), code, f"rule {rule_id}: {message}"


def _faults_of_rule(data: Mapping[str, Any], rule: Json) -> Iterator[Fault]:
    if not any(key in rule for key in OUTCOME_KEYS):
        yield (), "bad-rule", f"nothing follows from it; give one of {', '.join(OUTCOME_KEYS)}, or make it a note"
    if "allow" in rule and "only" in rule:
        yield ("only",), "bad-rule", "allow and only both say whether it is allowed; keep one"
    if "per" in rule and rule.get("cost") is None:
        yield ("per",), "bad-rule", "per divides the cost, and there is none; give a cost"
    for name in rule.get("extra", ()):
        yield from _word_faults(data, "extras", name, ("extra", name))
    for key in SITUATION_KEYS:
        yield from _situation_faults(data, rule.get(key, {}), (key,))


def _situation_faults(data: Mapping[str, Any], situation: Json, path: KeyPath) -> Iterator[Fault]:
    for key, value in situation.items():
        if key in WORD_KINDS:
            for word, where in each(value, (*path, key)):
                if word != NONE or key not in ("unit", "side"):
                    yield from _word_faults(data, WORD_KINDS[key], word, where)
        elif key in PLACE_KINDS:
            condition = parse_condition(value)
            for other in sorted(kinds_named(condition) - {PLACE_KINDS[key]}):
                home = "from or to" if other == "hex" else "hexside"
                message = f"{key} tests a {PLACE_KINDS[key]}, but this speaks of a {other}; put that under {home}"
                yield (*path, key), "bad-rule", message
            if _outward_steps(condition) > _MAX_OUTWARD_STEPS:
                message = f"{', '.join(OUTWARD_KEYS)} are nested over the limit of {_MAX_OUTWARD_STEPS}; use a region"
                yield (*path, key), "over-limit", message
        elif key in ("not", "any", "all"):
            for part, where in each(value, (*path, key)):
                yield from _situation_faults(data, part, where)


def _word_faults(data: Mapping[str, Any], kind: str, word: str, path: KeyPath) -> Iterator[Fault]:
    known = declared_words(data, kind)
    if word not in known:
        hint = f", or {did_you_mean(word, known)}" if known else ""
        yield path, "unknown-word", f"{word} is not among the {kind}; declare it under words.{kind}{hint}"


def _outward_steps(condition: Condition) -> int:
    nested = [test for test in condition.values() if isinstance(test, Nested)]
    return max((_outward_steps(part) + (test.key in OUTWARD_KEYS) for test in nested for part in test.parts), default=0)
