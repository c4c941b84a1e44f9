"""What makes a map well formed: its schema, and what a schema cannot see."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from mapkit.files.document import Document, Json, KeyPath, each
from mapkit.files.findings import Finding, Severity, did_you_mean
from mapkit.files.json_reader import collector_paused
from mapkit.files.limits import MAX_HEXES
from mapkit.files.schema_faults import schema_faults
from mapkit.geometry.hexes import DIRECTION_NAMES, Axial, Orientation
from mapkit.model.canonical import canonical_part
from mapkit.model.effects import is_well_formed
from mapkit.model.layout import Layout, pair_id
from mapkit.model.places import PlaceError, PlaceParser
from mapkit.model.vocabulary import LAYERS, NAME_FIELDS, NOUNS, SET_FIELDS, TABLES, definitions

_HOLDS_NAMES = frozenset({*SET_FIELDS, "lines"})


def check_map(document: Document) -> tuple[Json, list[Finding]]:
    """The map's data with canonical hexside ids, and all findings. With an error among them the data is partial."""
    data = document.data
    if isinstance(data, dict) and isinstance(data.get("hexes"), dict) and len(data["hexes"]) > MAX_HEXES:
        raise document.error(("hexes",), "over-limit", f"the map is over the limit of {MAX_HEXES:,} hexes")
    faults = schema_faults(document, "map")
    findings = [*document.findings, *(fault.finding for fault in faults)]
    damaged = {fault.path[:2] for fault in faults if fault.finding.code != "unknown-key"}
    for fault in faults:
        data = _without(data, fault.path)
    if data.get("hexes"):
        with collector_paused():
            checker = _Checker(document, data, damaged)
            data = checker.run()
        findings += checker.findings
    if not faults:
        findings += _record_faults(document, data)
    return data, findings


def _record_faults(document: Document, data: Json) -> Iterator[Finding]:
    for errata, path in each(data.get("errata"), ("errata",)):
        for record, where in [(errata, path), *each(errata.get("items"), (*path, "items"))]:
            for effect, spot in each(record.get("changes"), (*where, "changes")):
                if not is_well_formed(effect):
                    message = "this record of a change is damaged; apply the errata to the printed map again"
                    yield document.finding(spot, "schema", message, at=effect["at"])


def _without(data: Json, path: KeyPath) -> Json:
    """The data less the field that holds a fault, so that the rest can still be checked."""
    path = path[: 3 if path and path[0] in ("legend", *TABLES.values()) else 2]
    if not path or path[0] not in data:
        return data
    parent = data
    for name in path[:-1]:
        child = parent.get(str(name))
        if not isinstance(child, dict):
            parent.pop(str(name), None)
            return data
        parent = child
    names_something = len(path) == (3 if path[0] == "legend" else 2) and path[0] not in ("grid", "source")
    if names_something and path[-1] in parent:
        parent[str(path[-1])] = {}
    else:
        parent.pop(str(path[-1]), None)
    return data


class _Checker:
    def __init__(self, document: Document, data: Json, damaged: set[KeyPath]) -> None:
        self.document, self.data = document, data
        self.findings: list[Finding] = []
        # Names cannot be judged against a legend that is itself at fault.
        sources = {field: ("legend", field) if field in LAYERS else (field,) for field in NAME_FIELDS}
        self.known = {field: definitions(data, field) for field, at in sources.items() if not {at, at[:1]} & damaged}

    def run(self) -> Json:
        for table in TABLES.values():
            records = self.data.get(table, {})
            if not self._all_names_known(records):
                for place, record in records.items():
                    self._check_names(table, place, record)
        self._check_groups()
        axial = self._coordinates()
        orientation: Orientation | None = self.data.get("grid", {}).get("orientation")
        if orientation is None:
            return self.data
        parser = PlaceParser(Layout(orientation, axial))
        for hex_id in sorted(self.data.get("control_points", {}).keys() - self.data["hexes"].keys()):
            self._report(("control_points", hex_id), "unknown-hex", f"no hex {hex_id} for this control point", key=True)
        for space in sorted(self.data.get("spaces", {}).keys() & axial.keys()):
            self._report(("spaces", space), "duplicate-key", f"{space} is also a hex's id; rename it", key=True)
        hexsides = self._renamed("hexsides", self._hexside_ids(parser))
        links = self._renamed("links", self._link_ids(parser.layout))
        return self.data | {"grid": canonical_part(self.data["grid"], "grid"), "hexsides": hexsides, "links": links}

    def _report(self, path: KeyPath, code: str, message: str, severity: Severity = "error", key: bool = False) -> None:
        self.findings.append(self.document.finding(path, code, message, severity, at=str(path[1]), key=key))

    def _all_names_known(self, records: Json) -> bool:
        """A quick pass, which spares a sound map the slower one that finds the places."""
        used = {("terrain", terrain) for terrain in {record.get("terrain") for record in records.values()} if terrain}
        for record in [record for record in records.values() if not _HOLDS_NAMES.isdisjoint(record)]:
            used.update((field, name) for field in SET_FIELDS if field in record for name in record[field])
            used.update(("routes", line["route"]) for line in record.get("lines", ()))
        return all(name in self.known.get(field, ()) for field, name in used)

    def _check_names(self, table: str, place: str, record: Json) -> None:
        for field in [field for field in record if field in NAME_FIELDS]:
            for name, path in each(record[field], (table, place, field)):
                self._check_name(field, name, path)
        for index, line in enumerate(record.get("lines", ())):
            self._check_name("routes", line["route"], (table, place, "lines", index, "route"))

    def _check_name(self, field: str, name: str, path: KeyPath) -> None:
        if field in self.known and name not in self.known[field]:
            code, home = ("unknown-class", f"legend.{field}") if field in LAYERS else (f"unknown-{NOUNS[field]}", field)
            hint = did_you_mean(name, self.known[field])
            self._report(path, code, f"{path[1]}: the {NOUNS[field]} {name} is not in {home}; add it there, or {hint}")

    def _check_groups(self) -> None:
        groups = {name: region["group"] for name, region in self.data.get("regions", {}).items() if "group" in region}
        if not groups:
            return
        for hex_id, record in self.data["hexes"].items():
            first: dict[str, str] = {}
            for name in record.get("regions", ()):
                if name in groups and first.setdefault(groups[name], name) != name:
                    both = f"{first[groups[name]]} and {name}"
                    message = f"{hex_id} is in {both}, but can be in only one {groups[name]}; take one out"
                    self._report(("hexes", hex_id, "regions"), "region-overlap", message)

    def _coordinates(self) -> dict[str, Axial]:
        axial = {name: tuple(record["axial"]) for name, record in self.data["hexes"].items() if "axial" in record}
        for name in [name for name, (q, r) in axial.items() if type(q + r) is float]:  # the schema accepts 4.0
            axial[name] = tuple(map(int, axial[name]))
            self.data["hexes"][name]["axial"] = list(axial[name])
        if len(set(axial.values())) < len(axial):
            first: dict[Axial, str] = {}
            for hex_id, cell in axial.items():
                if first.setdefault(cell, hex_id) != hex_id:
                    message = f"{hex_id} has the same axial coordinates as {first[cell]}; correct one of them"
                    self._report(("hexes", hex_id, "axial"), "duplicate-axial", message)
        return axial

    def _hexside_ids(self, parser: PlaceParser) -> Iterator[tuple[str, str]]:
        layout, hexes = parser.layout, self.data["hexes"]
        for typed, record in self.data.get("hexsides", {}).items():
            first, _, second = typed.partition("/")
            known = first in layout.axial and second in layout.axial and second not in DIRECTION_NAMES
            if known and first < second and layout.direction(first, second) is not None:
                hexside = typed
            elif any(name in hexes and name not in layout.axial for name in (first, second)):
                continue  # that hex's own fault is reported
            else:
                try:
                    hexside = parser.place(typed)
                except PlaceError as error:
                    self._report(("hexsides", typed), error.code, f"{typed}: {error.message}", key=True)
                    continue
            for barrier, facing in record.get("faces", {}).items():
                if barrier not in record.get("barriers", ()) or facing not in layout.hexes_of(hexside):
                    message = f"{typed}: faces must name one of the hexside's barriers and one of its hexes"
                    self._report(("hexsides", typed, "faces", barrier), "bad-facing", message)
            yield typed, hexside

    def _link_ids(self, layout: Layout) -> Iterator[tuple[str, str]]:
        for typed in self.data.get("links", {}):
            a, _, b = typed.partition("/")
            if problem := link_problem(a, b, layout, self.data):
                self._report(("links", typed), "bad-link", problem, key=True)
            else:
                yield typed, pair_id(a, b)

    def _renamed(self, table: str, ids: Iterator[tuple[str, str]]) -> Json:
        records: Json = {}
        for typed, canonical in ids:
            if canonical in records:
                message = f"{typed}: {canonical} is given twice, in two spellings; join the two"
                self._report((table, typed), "duplicate-key", message, key=True)
            elif typed != canonical:
                message = f"read {typed} as {canonical}, which is the id that engines look up; write it so"
                self._report((table, typed), "id-spelling", message, "warning", key=True)
            records.setdefault(canonical, self.data[table][typed])
        return records


def link_problem(a: str, b: str, layout: Layout, data: dict[str, Any]) -> str | None:
    spaces = data.get("spaces", {})
    for end in (a, b):
        if end not in data["hexes"] and end not in spaces:
            return f"{end} is neither a hex nor a space; add it under spaces, or {did_you_mean(end, spaces)}"
        if end in DIRECTION_NAMES:
            return f"a link cannot end at {end}, which is a direction's name; rename the space"
    if a == b or (a in layout.axial and b in layout.axial and layout.direction(a, b) is not None):
        return f"a link joins two places that are not neighbours; for {a} and {b} use a route on their hexside"
    return None
