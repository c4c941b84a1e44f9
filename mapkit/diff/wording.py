"""Changes in words, for the formats that people read. All of it is plain text, which each format escapes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from mapkit.diff.changes import Cause, Change, Diff, Remark
from mapkit.files.findings import counted, listing
from mapkit.files.wording import value_text
from mapkit.model.layout import natural_order
from mapkit.model.vocabulary import SET_FIELDS

_shown = partial(value_text, max_length=203)
_TAGS = {"withdrawn": "WITHDRAWN ", "amended": "AMENDED "}
_MEANINGS = {
    "withdrawn": "The item no longer applies, so these changes undo it.",
    "amended": "The item no longer does all that it did, so these changes undo a part of it.",
}


def headline(diff: Diff) -> str:
    if not diff.changes:
        return "No changes."
    if diff.old is None or diff.new is None:
        return "The map is new." if diff.new else "The map is deleted."
    places = len({change.at for change in diff.changes} - {None})
    items = len({change.cause.name for change in diff.changes if change.cause.item})
    unexplained = sum(change.cause.status == "unexplained" for change in diff.changes)
    text = counted(len(diff.changes), "change")
    if places:
        text += f" in {counted(places, 'place')}"
    if items:
        text += f", from {counted(items, 'errata item')}"
    return text + (f"; {unexplained:,} not explained by errata." if unexplained else ".")


def heading(cause: Cause) -> str:
    if cause.errata is None:
        return "NOT EXPLAINED by any errata item"
    name = cause.name if cause.item else f"{cause.errata}, outside its items"
    return _TAGS.get(cause.status, "") + name + (f" ({cause.cite})" if cause.cite else "")


def reason(cause: Cause) -> str:
    return _MEANINGS.get(cause.status) or " ".join((cause.why or "").split())


def remark_text(remark: Remark) -> str:
    return f"{remark.errata}/{remark.item} {remark.message}." if remark.item else remark.message


def rows(diff: Diff, changes: list[Change]) -> list[tuple[list[str], str]]:
    """Each different change once, with all of the places where it is made; those of the whole map come last."""
    found: dict[tuple[bool, str], list[str]] = {}
    for change in changes:
        places = found.setdefault((change.at is None, describe(diff, change)), [])
        if change.at:
            places.append(change.at)
    ordered = sorted(found.items(), key=lambda row: row[0][0])
    return [(sorted(places, key=natural_order), text) for (_, text), places in ordered]


def describe(diff: Diff, change: Change) -> str:
    field, before, after = change.field, change.before, change.after
    if field == "grid" and diff.grid:
        return f"grid: {diff.grid}"
    if field in SET_FIELDS:
        old, new = set(before or ()), set(after or ())
        signed = [*(f"-{name}" for name in sorted(old - new)), *(f"+{name}" for name in sorted(new - old))]
        return f"{field}: {', '.join(signed)}"
    if field == "lines":
        return f"lines: {', '.join(_line_changes(before or [], after or []))}"
    if field in ("properties", "faces") or (isinstance(before, dict) and isinstance(after, dict)):
        return f"{field}: {'; '.join(_key_changes(before or {}, after or {}, ''))}"
    is_a_thing = field in ("hex", "link", "map") or (change.at is None and isinstance(before or after or {}, dict))
    if is_a_thing and (before is None or after is None):
        gist = _gist(field, after if before is None else before)
        return f"{field} {'added' if before is None else 'removed'}" + (f": {gist}" if gist else "")
    return f"{field}: {_shown(before)} -> {_shown(after)}"


def _line_changes(before: list[Any], after: list[Any]) -> Iterator[str]:
    gone = {line["route"] for line in before if line not in after}
    come = {line["route"] for line in after if line not in before}
    had, has = ({line["route"] for line in lines} for lines in (before, after))
    for route in sorted(gone | come, key=lambda route: (route in has, route)):
        yield f"-{route}" if route not in has else f"+{route}" if route not in had else f"{route} redrawn"
    if not gone and not come:
        yield "a line is given more or less often"


def _key_changes(before: dict[str, Any], after: dict[str, Any], prefix: str) -> Iterator[str]:
    for key in before | after:
        old, new = before.get(key), after.get(key)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from _key_changes(old, new, f"{prefix}{key}.")
        elif old != new or (key in before) != (key in after):
            yield f"{prefix}{key} {_shown(old)} -> {_shown(new)}"


def _gist(field: str, value: Any) -> str:
    if not isinstance(value, dict):
        return _shown(value)
    if "says" in value:
        return str(value["says"])
    if field.startswith("words."):
        return listing(value, most=20)
    return ", ".join(f"{key} {_shown(item)}" for key, item in value.items() if key not in ("center", "sheet"))
