"""Every check of one map file."""

from __future__ import annotations

from collections.abc import Iterator

from mapkit.files.document import Document, each
from mapkit.files.findings import Finding, has_errors
from mapkit.files.json_reader import collector_paused
from mapkit.files.yaml_writer import to_flow
from mapkit.model.derived import derived_fields
from mapkit.model.map import Map
from mapkit.model.map_checks import check_map
from mapkit.model.rules import rule_faults
from mapkit.model.silence import unsilenced
from mapkit.model.vocabulary import DERIVED_FIELDS
from mapkit.validate.grid import grid_suspects
from mapkit.validate.networks import network_suspects
from mapkit.validate.suspect import Suspect

# These leave every place's id and coordinates sound, so the search for suspects can go on.
_HARMLESS_TO_THE_GRID = (
    "unknown-key",
    "unknown-class",
    "unknown-region",
    "unknown-chain",
    "not-neighbours",
    "unknown-hex",
    "duplicate-key",
    "bad-direction",
    "bad-facing",
    "bad-link",
    "region-overlap",
)


def validate_map(document: Document) -> list[Finding]:
    data, findings = check_map(document)
    if not (data.get("hexes") and "orientation" in data.get("grid", {}) and "legend" in data):
        return findings
    map = Map(data)
    with collector_paused():
        more = list(_wrong_derived(map, document))
        if not has_errors(finding for finding in findings if finding.code not in _HARMLESS_TO_THE_GRID):
            more += [document.finding(*fault) for fault in rule_faults(data)]
            more += unsilenced(_suspects(map, document), map)
            findings = unsilenced(findings, map)
    return findings + more


def _suspects(map: Map, document: Document) -> Iterator[Finding]:
    for code, at, message, path in (*grid_suspects(map), *network_suspects(map), *_unresolved(map)):
        yield document.finding(path, code, message, "warning", at=at, key=True)


def _unresolved(map: Map) -> Iterator[Suspect]:
    withdrawn = {name for errata in map.data.get("errata", ()) for name in errata.get("withdraws", ())}
    for errata, path in each(map.data.get("errata"), ("errata",)):
        for item, where in each(errata.get("items"), (*path, "items")):
            if item.get("status") == "unresolved" and (name := f"{errata['id']}/{item['id']}") not in withdrawn:
                yield Suspect("unresolved", None, f"{name} is left for a person: {item.get('unresolved')}", where)


def _wrong_derived(map: Map, document: Document) -> Iterator[Finding]:
    for hex_id, record in map.hexes.items():
        if "banks" not in record and "crossings" not in record:
            continue
        right = derived_fields(record, map.legend.get("routes", {}), map.orientation)
        for field in DERIVED_FIELDS:
            if field in record and _in_order(record[field]) != _in_order(right.get(field, [])):
                found = f"give {to_flow(right[field])}" if field in right else "give none"
                message = f"the {field} of {hex_id} are wrong: its lines {found}; delete the field, or build again"
                yield document.finding(("hexes", hex_id, field), f"wrong-{field}", message, at=hex_id)


def _in_order(value: dict[str, list[list[str]]] | list[list[str]]) -> object:
    """The order of the pieces and of the pairs has no meaning; the order inside each has."""
    return sorted((key, sorted(item)) for key, item in value.items()) if isinstance(value, dict) else sorted(value)
