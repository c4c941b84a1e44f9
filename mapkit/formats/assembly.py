"""What every importer ends with: loose records become a valid map, or errors at their places in the source."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from mapkit.files.document import Json, as_list
from mapkit.files.findings import DataError, Finding, data_error, raise_on_errors
from mapkit.files.json_reader import parse_json
from mapkit.files.limits import MAX_HEXES
from mapkit.formats.limits import MAX_LIKE_ERRORS, MAX_LIKE_REMARKS
from mapkit.geometry.hexes import Axial, Orientation
from mapkit.geometry.inference import infer_numbering
from mapkit.geometry.numbering import Numbering
from mapkit.model.map import MAP_HEADER, Map
from mapkit.model.map_files import map_from_json
from mapkit.model.recipe import slug
from mapkit.model.vocabulary import LAYERS, NAME_FIELDS, TABLES

CARRIED = "mapkit"  # the property or member in which an export keeps what its format has no place for

Blame = Callable[[str, str], Finding]  # from a code and a message to an error at some position


class Assembly:
    """A map in the making. `head` is all but the hexes and hexsides; names that places use are added to it."""

    def __init__(self, file: str, findings: list[Finding]) -> None:
        self.file, self.findings = file, findings
        self.head: Json = {**MAP_HEADER, "id": slug(Path(file).name.partition(".")[0])}
        self.hexes: dict[str, Json] = {}
        self.hexsides: dict[str, Json] = {}
        self.sources: dict[str, Blame] = {}  # by place

    def part(self, *path: str) -> Json:
        """The mapping at a path of the head, made if it is not there."""
        found = self.head
        for key in path:
            found = found.setdefault(key, {})
            if not isinstance(found, dict):
                raise data_error("bad-value", f"{'.'.join(path)} must be a mapping of keys to values", self.file)
        return found

    def definitions(self, field: str) -> Json:
        return self.part("legend", field) if field in LAYERS else self.part(field)

    def finish(self) -> Map:
        raise_on_errors(self.findings)
        if not self.hexes:
            raise data_error("no-hexes", "there is no hex in the file; is it the right one?", self.file)
        for field in NAME_FIELDS:
            defined = self.definitions(field)
            for record in (*self.hexes.values(), *self.hexsides.values()):
                for name in as_list(record.get(field)):
                    if isinstance(name, str):
                        defined.setdefault(name, {})
        try:
            return map_from_json(self.head | {"hexes": self.hexes, "hexsides": self.hexsides})
        except DataError as error:
            raise DataError([*self.findings, *map(self._in_source, error.findings)]) from None

    def _in_source(self, finding: Finding) -> Finding:
        if blame := self.sources.get(finding.at or ""):
            return replace(blame(finding.code, finding.message), at=finding.at, severity=finding.severity)
        return replace(finding, file=self.file, line=1, column=1)


def add_name(record: Json, field: str, name: str) -> None:
    names = as_list(record.get(field))
    record[field] = names if name in names else [*names, name]


def check_hex_count(count: int, file: str) -> None:
    if count > MAX_HEXES:
        raise data_error("over-limit", f"the map is over the limit of {MAX_HEXES:,} hexes", file)


def numbering_of(orientation: Orientation, ids: Mapping[str, Axial]) -> Numbering | None:
    """The scheme that gives all of these ids, if there is just one."""
    found = infer_numbering(orientation, ids, list(ids.values()))
    return found.best if found.fits and not found.rivals else None


def head_of(map: Map) -> Json:
    return {key: value for key, value in map.data.items() if key not in (TABLES["hex"], TABLES["hexside"])}


def embedded_json(text: str, blame: Blame, what: str) -> Any:
    """JSON that stands inside a cell or a property."""
    try:
        document = parse_json(text, "")
        raise_on_errors(document.findings)
    except DataError as error:
        raise DataError(blame(found.code, f"{what}: {found.message}") for found in error.findings) from None
    return document.data


def shortened(findings: Iterable[Finding]) -> list[Finding]:
    """Findings with repeats left out, and a long run of one kind cut short."""
    seen: Counter[tuple[str, str]] = Counter()
    kept, last = [], {}
    for finding in dict.fromkeys(findings):
        kind = (finding.severity, finding.code)
        seen[kind] += 1
        extra = seen[kind] - (MAX_LIKE_ERRORS if finding.severity == "error" else MAX_LIKE_REMARKS)
        if extra <= 0:
            kept.append(finding)
        else:
            last[kind] = (finding, extra)
    return kept + [replace(f, message=f"{n:,} more of this kind, the last: {f.message}") for f, n in last.values()]
