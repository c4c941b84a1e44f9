"""The warnings that a recipe can silence. docs/codes.md explains these and all other codes."""

from __future__ import annotations

from collections.abc import Iterator

from mapkit.files.document import Document, each
from mapkit.files.findings import Finding, did_you_mean

WARNINGS = (
    *("barrier-gap", "flood-leak", "line-hidden", "long-way-round", "no-exit"),
    *("confirmations-orphaned", "confirmed-class", "confirmed-kept"),
    *("center-off-grid", "detached-hex", "hole", "id-out-of-sequence", "id-spelling", "numbering-mismatch"),
    *("line-mismatch", "line-outside", "lone-hexside", "no-water", "route-gap"),
    *("absent-sheet", "ambiguous", "empty-item", "idle-rule", "unresolved", "unused-example", "vague-pixel"),
    *("items-contradict", "leftover-map", "no-match", "unlisted-errata"),
    *("number-misprinted", "number-model-missing", "numbering-assumed", "numbers-irregular"),
    *("not-unicode", "numbers-made-up", "print-disagrees"),
    *("grid-too-fine", "hexes-apart"),
    "name-elsewhere",
)


def silence_faults(document: Document) -> Iterator[Finding]:
    for entry, path in each(document.data.get("silence"), ("silence",)):
        if (code := entry["code"]) not in WARNINGS:
            message = f"{code} is no warning, so this silences nothing; {did_you_mean(code, WARNINGS)}"
            yield document.finding((*path, "code"), "unknown-code", message, "warning")
