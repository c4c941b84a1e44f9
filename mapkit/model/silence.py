"""Warnings that a map's author has looked at and found to be no fault."""

from __future__ import annotations

from collections.abc import Iterable

from mapkit.files.document import Json, as_list
from mapkit.files.findings import Finding
from mapkit.model.layout import loosely
from mapkit.model.map import Map
from mapkit.model.places import DASH


def unsilenced(findings: Iterable[Finding], map: Map) -> list[Finding]:
    return without_silenced(findings, map.data.get("silence", []))


def without_silenced(findings: Iterable[Finding], silence: list[Json]) -> list[Finding]:
    """Errors cannot be silenced."""
    silenced = {(entry["code"], _parts(place)) for entry in silence for place in as_list(entry.get("at")) or [""]}

    def is_silenced(finding: Finding) -> bool:
        first, _, second = (finding.at or "").partition("/")
        return any(
            (finding.code, _parts(place)) in silenced for place in ("", f"{first}/{second}", f"{second}/{first}")
        )

    return [finding for finding in findings if finding.severity == "error" or not is_silenced(finding)]


def _parts(place: str) -> tuple[str, ...]:
    """In order, as a dash may lie inside an id as well as between two: 03-04 is not 04-03."""
    return tuple(loosely(part.strip()) for part in DASH.sub("/", place).split("/") if part)
