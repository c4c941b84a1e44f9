"""Where a change goes: among the recipe's annotations for a misreading, and into an errata item for a misprint."""

from __future__ import annotations

from collections.abc import Callable

from mapkit.editor.edits import errata
from mapkit.editor.edits.refusals import again, refusal
from mapkit.editor.edits.transaction import Transaction
from mapkit.files.document import Json, as_list, one_or_list
from mapkit.model.effects import applied_items
from mapkit.model.map import Map
from mapkit.model.vocabulary import NONE


def current_map(edit: Transaction, erratum: Json | None) -> Map:
    """The map that this mode shows, with what the action has done so far."""
    return edit.corrected() if erratum else edit.annotated()


def target(edit: Transaction, erratum: Json | None) -> Json:
    """The data of the file that definitions go into."""
    return edit.data(errata.file_for(edit, erratum)) if erratum else edit.recipe


def written(edit: Transaction, erratum: Json | None) -> list[Json]:
    """The changes that this mode has made so far, to be changed in place."""
    changes: list[Json] = (
        errata.open_item(edit, erratum).get("changes", []) if erratum else edit.recipe.get("annotations", [])
    )
    return changes


def record(edit: Transaction, changes: list[Json], erratum: Json | None, label: str) -> Json:
    """Write changes after the others, and give the action's reply."""
    if erratum:
        changes = [_aware(edit, change, erratum) for change in changes]
    if changes:
        home, key = (errata.item_for(edit, erratum), "changes") if erratum else (edit.recipe, "annotations")
        earlier = home.setdefault(key, [])
        for change in changes:
            if not (earlier and _join(earlier[-1], change)):
                earlier.append(change)
    if not erratum:
        return {"label": label}
    reply: Json = {"label": f"erratum: {label}"}
    if changes:
        return reply | {"item": home["id"], "file": str(errata.file_for(edit, erratum))}
    errata.remove_if_empty(edit, erratum)
    return reply


def require_last_word(edit: Transaction, erratum: Json | None, holds: Callable[[Map], bool]) -> None:
    """A correction in an earlier item may be undone by a later one."""
    if erratum and not holds(edit.corrected()):
        later = again("Put it into a new errata file, after the others", erratum=erratum | {"file": "", "item": ""})
        raise refusal("a later erratum changes this place again", later)


def _aware(edit: Transaction, change: Json, erratum: Json) -> Json:
    """A change that overrules another item of its file states the earlier value, to show that this is meant."""
    places, file = set(as_list(change.get("at"))), edit.data(errata.file_for(edit, erratum))
    is_overruling = edit.before.corrected and any(
        effect["at"] in places
        for record, item, effects in applied_items(edit.before.corrected.data)
        if item and record["id"] == file["id"] and item["id"] != erratum.get("item")
        for effect in effects
    )
    if "was" in change or not is_overruling or not edit.before.corrected:
        return change
    was = dict(change.get("remove", {})) or ({"not": dict(change["add"])} if "add" in change else {})
    if "name" in change.get("set", ()):
        was["name"] = edit.before.corrected.record(change["at"]).get("name", NONE)
    return {"at": change["at"], "was": was} | change if was else change


def _join(last: Json, change: Json) -> bool:
    """Make one change of two that do the same at other places, or that set other fields of one place."""
    if "at" not in last or "at" not in change:
        return False
    if last.keys() == change.keys() == {"at", "set"} and last["at"] == change["at"]:
        if "lines" in last["set"] or "lines" in change["set"]:
            return False
        last["set"] = last["set"] | change["set"]
        return True
    if last | {"at": None} != change | {"at": None} or change.get("set", {}).keys() - {"terrain"}:
        return False
    last["at"] = one_or_list(list(dict.fromkeys([*as_list(last["at"]), *as_list(change["at"])])))
    return True
