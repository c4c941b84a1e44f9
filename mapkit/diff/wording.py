"""A diff's headline, headings and rows, for the formats that people read. Each format escapes the text."""

from __future__ import annotations

from mapkit.diff.changes import Cause, Change, Diff, Remark
from mapkit.diff.phrases import Phrase, describe
from mapkit.files.findings import counted
from mapkit.model.layout import natural_order

_RULE_PARTS = ("rules", "notes", "words", "legend", "regions", "chains", "spaces")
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
    places = [change.at for change in diff.changes if change.at]
    others = [change.field.partition(".")[0] for change in diff.changes if not change.at]
    items = len({change.cause.name for change in diff.changes if change.cause.item})
    unexplained = sum(change.cause.status == "unexplained" for change in diff.changes)
    parts = [f"{counted(len(places), 'change')} in {counted(len(set(places)), 'place')}"] if places else []
    if others:
        what = "rules and definitions" if any(part in _RULE_PARTS for part in others) else "the map as a whole"
        parts.append(f"{len(others):,} to {what}" if places else f"{counted(len(others), 'change')} to {what}")
    text = " and ".join(parts)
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


def rows(diff: Diff, changes: list[Change]) -> list[tuple[list[str], Phrase]]:
    """Each different change once, with all of the places where it is made; those of the whole map come last."""
    found: dict[tuple[bool, Phrase], list[str]] = {}
    for change in changes:
        places = found.setdefault((change.at is None, describe(diff, change)), [])
        if change.at:
            places.append(change.at)
    ordered = sorted(found.items(), key=lambda row: row[0][0])
    return [(sorted(places, key=natural_order), phrase) for (_, phrase), places in ordered]
