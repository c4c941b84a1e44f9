"""Which errata item made each change, from the records that both maps keep of their errata."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from mapkit.diff.changes import Cause, Change, Remark
from mapkit.files.document import Json
from mapkit.model.effects import Effect, applied_items, place_effects
from mapkit.model.vocabulary import SET_FIELDS

ItemKey = tuple[str, str | None]  # the ids of an errata file and of an item
Part = tuple[str | None, str, str]  # a place, a field, and one class or key in it

_KEYED_FIELDS = ("properties", "faces")
_BUILT_ON = ("hex", "link", "lines")  # a later item that changes these seldom undoes an earlier one
_PROSE_FIELDS = {"cite": "citation", "why": "reason", "unresolved": "question"}
_STATES = {"skipped": "skipped", "not-chosen": "in a variant that is not chosen", "unresolved": "left for a person"}


@dataclass(frozen=True)
class _Step:
    by: ItemKey
    before: Any
    after: Any


def _parts(field: str, value: Any) -> dict[str, Any]:
    """Two items can each add a class to one hex, so a set is judged class by class."""
    if field in SET_FIELDS and isinstance(value, list):
        return {str(name): True for name in value}
    if field in _KEYED_FIELDS and isinstance(value, dict):
        return dict(value)
    if field == "hex" and value is not None:
        return {"": True}
    return {} if value is None else {"": value}


def _changed_parts(effect: Effect) -> Iterator[tuple[Part, Any, Any]]:
    before, after = (_parts(effect["field"], value) for value in (effect["before"], effect["after"]))
    for key in before | after:
        if before.get(key) != after.get(key):
            yield (effect["at"], effect["field"], key), before.get(key), after.get(key)


class _History:
    def __init__(self, data: Json, new_ids: dict[str, str]) -> None:
        self.records: dict[ItemKey, Json] = {}
        self.steps: dict[Part, list[_Step]] = {}
        self.created: dict[str | None, Any] = {}
        self.withdrawn = {name for errata in data.get("errata", ()) for name in errata.get("withdraws", ())}
        for errata, item, effects in applied_items(data):
            key: ItemKey = new_ids.get(errata["id"], str(errata["id"])), item["id"] if item else None
            self.records[key] = item or errata
            for effect in effects:
                if effect["field"] == "hex":
                    self.created[effect["at"]] = effect["after"]
                for part, before, after in _changed_parts(effect):
                    self.steps.setdefault(part, []).append(_Step(key, before, after))
        self.working = {
            step.by
            for (at, field, _), steps in self.steps.items()
            for step in (steps if at is None or field in _BUILT_ON else steps[-1:])
        }

    def stands(self, key: ItemKey) -> bool:
        return key in self.records and "status" not in self.records[key] and f"{key[0]}/{key[1]}" not in self.withdrawn

    def cause(self, key: ItemKey) -> Cause:
        record = self.records[key]
        return Cause("applied", *key, record.get("cite"), record.get("why"))


class Causes:
    def __init__(self, old: Json, new: Json) -> None:
        self.old, self.new = _History(old, _reissued(old, new)), _History(new, {})

    def explain(self, effects: list[Effect]) -> list[Change]:
        """The effects as changes, in the order of their causes. One that several items share is split among them."""
        order = {key: index for index, key in enumerate(self.new.records | self.old.records)}

        def rank(cause: Cause) -> tuple[int, str]:
            return order[cause.errata, cause.item] if cause.errata else -1, cause.status

        changes: list[Change] = []
        for effect in (piece for whole in effects for piece in self._as_created(whole)):
            keys: dict[Cause, list[str]] = {}
            for part, before, after in _changed_parts(effect):
                keys.setdefault(self._cause(part, before, after), []).append(part[2])
            changes += _split(effect, {cause: keys[cause] for cause in sorted(keys, key=rank)})
        return sorted(changes, key=lambda change: rank(change.cause))

    def _as_created(self, effect: Effect) -> list[Effect]:
        """A hex that an item created, and then whatever else was done to it."""
        created = self.new.created.get(effect["at"])
        if effect["field"] != "hex" or not (effect["at"] and effect["after"] and isinstance(created, dict)):
            return [effect]
        later = place_effects("hex", effect["at"], created, effect["after"])
        return [{**effect, "after": created}, *(other for other in later if other["field"] not in ("center", "sheet"))]

    def _cause(self, part: Part, before: Any, after: Any) -> Cause:
        old_steps, new_steps = self.old.steps.get(part, []), self.new.steps.get(part, [])
        if new_steps and new_steps[-1].after == after and new_steps[-1] not in old_steps:
            last = new_steps[-1].by
            taken_back = [step.by for step in new_steps if not self.new.stands(step.by)] if last[1] is None else []
            return replace(self.new.cause(taken_back[-1]), status="withdrawn") if taken_back else self.new.cause(last)
        undone = [step for step in old_steps if step not in new_steps]
        if undone and undone[-1].after == before and any(step.before == after for step in undone):
            key = undone[-1].by
            if self.new.stands(key):
                return replace(self.new.cause(key), status="amended")
            return replace(self.old.cause(key), status="withdrawn")
        return Cause()

    def remarks(self, changes: list[Change]) -> Iterator[Remark]:
        """What happened to items, beyond the changes that they account for."""
        shown = {(change.cause.errata, change.cause.item) for change in changes}
        for key in self.old.records:
            if key[1] and key not in shown and self.old.stands(key) and not self.new.stands(key):
                yield Remark("withdrawn", "is withdrawn, which changes nothing on the map", *key)
        for key, record in self.new.records.items():
            earlier = self.old.records.get(key)
            for field, noun in _PROSE_FIELDS.items():
                was, now = (f'"{it[field]}"' if it and field in it else "none" for it in (earlier, record))
                if earlier and was != now and (field != "unresolved" or "none" not in (was, now)):
                    yield Remark("reworded", f"has its {noun} reworded from {was} to {now}", *key)
            is_idle = key[1] and key not in self.new.working and f"{key[0]}/{key[1]}" not in self.new.withdrawn
            is_question = record.get("status") == "unresolved" and (earlier or {}).get("status") != "unresolved"
            is_told = key in shown and not self.new.stands(key)
            if is_question or (is_idle and not is_told and (earlier is None or key in self.old.working)):
                yield Remark("idle", f"{'now ' if earlier else ''}does nothing: {_why_idle(record)}", *key)


def _why_idle(record: Json) -> str:
    if record.get("status") == "unresolved" and "unresolved" in record:
        return f'it is left for a person, with the question "{" ".join(record["unresolved"].split())}"'
    if "status" in record:
        return f"it is {_STATES[record['status']]}"
    if "changes" in record:
        return "later items overrule all that it changes"
    return "what it says is already so" if "confirms" in record else "it has no effect on this map"


def _reissued(old: Json, new: Json) -> dict[str, str]:
    """The new ids of errata files that were given another, known by the items that they keep."""
    before, after = (
        {errata["id"]: {item["id"] for item in errata.get("items", ())} for errata in data.get("errata", ())}
        for data in (old, new)
    )
    gone, come = before.keys() - after.keys(), after.keys() - before.keys()
    return {a: b for a in gone for b in come if len(gone) == len(come) == 1 and before[a] & after[b]}


def _split(effect: Effect, keys: dict[Cause, list[str]]) -> Iterator[Change]:
    at, field, value = effect["at"], effect["field"], effect["before"]
    *earlier, last = keys or [Cause()]
    parts, final = _parts(field, value), _parts(field, effect["after"])
    for cause in earlier:
        own = set(keys[cause])
        parts = {key: item for key, item in parts.items() if key not in own} | {k: final[k] for k in own & final.keys()}
        after = (sorted(parts) if field in SET_FIELDS else dict(sorted(parts.items()))) or None
        yield Change(at, field, value, after, cause)
        value = after
    yield Change(at, field, value, effect["after"], last)
