"""Warnings that a map's author has looked at and found to be no fault."""

from __future__ import annotations

from collections.abc import Iterable

from mapkit.files.document import Json, as_list
from mapkit.files.findings import Finding
from mapkit.model.errata import loose_place
from mapkit.model.map import Map


def unsilenced(findings: Iterable[Finding], map: Map) -> list[Finding]:
    return without_silenced(findings, map.data.get("silence", []))


def without_silenced(findings: Iterable[Finding], silence: list[Json]) -> list[Finding]:
    """Errors cannot be silenced."""
    silenced = {
        (entry["code"], *loose_place(place)) if place else (entry["code"],)
        for entry in silence
        for place in as_list(entry.get("at")) or [None]
    }
    return [
        finding
        for finding in findings
        if finding.severity == "error"
        or silenced.isdisjoint({(finding.code,), (finding.code, *loose_place(finding.at or ""))})
    ]
