"""An errata file, and the choices that a map makes in using it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from mapkit.files.arguments import one_or_many
from mapkit.files.document import Document, Json
from mapkit.files.findings import DataError, Finding, has_errors, raise_on_errors
from mapkit.files.schema_faults import schema_faults
from mapkit.files.text import PathLike
from mapkit.files.yaml_reader import read_yaml


@dataclass(frozen=True)
class Errata:
    """A well-formed errata file, from `load_errata`."""

    document: Document = field(repr=False)
    names: Mapping[str, str] = field(default_factory=dict)
    skip: frozenset[str] = frozenset()
    variants: frozenset[str] = frozenset()
    faults: tuple[Finding, ...] = ()  # of changes that were blanked so that the others can be tried

    @property
    def id(self) -> str:
        return str(self.document.data["id"])

    @property
    def items(self) -> list[Json]:
        return list(self.document.data["items"])

    def using(
        self, *, names: Mapping[str, str] | None = None, skip: Iterable[str] = (), variants: Iterable[str] = ()
    ) -> Errata:
        """The errata with their names mapped to a map's own, items left out, or variants chosen."""
        skip = [name.removeprefix(f"{self.id}/") for name in one_or_many(skip)]
        names = {**self.names, **(names or {})}
        return replace(
            self, names=names, skip=self.skip.union(skip), variants=self.variants.union(one_or_many(variants))
        )


def load_errata(path: PathLike, *, findings: list[Finding] | None = None) -> Errata:
    """Read an errata file and check that it is well formed. Notes of what was repaired are added to `findings`."""
    return errata_from_document(read_yaml(path, "errata"), findings)


def load_all_errata(paths: Iterable[PathLike], findings: list[Finding]) -> list[Errata]:
    """Several files, so that the faults of one do not hide those of the next."""
    loaded, faults = [], list[Finding]()
    for path in paths:
        try:
            loaded.append(errata_to_try(read_yaml(path, "errata"), findings))
        except DataError as error:
            faults += error.findings
    raise_on_errors(faults)
    return loaded


def errata_from_document(document: Document, findings: list[Finding] | None = None) -> Errata:
    found: list[Finding] = []
    errata = errata_to_try(document, found)
    raise_on_errors([*found, *errata.faults])
    if findings is not None:
        findings += found
    return errata


def errata_to_try(document: Document, findings: list[Finding]) -> Errata:
    """Errata whose faults, if they have any, all lie inside changes. Applying them reports those with the rest."""
    faults = schema_faults(document, "errata")
    inside = [fault for fault in faults if fault.path[:3:2] == ("items", "changes") and len(fault.path) > 3]
    found = [*document.findings, *(fault.finding for fault in faults if fault not in inside)]
    items, first = document.data.get("items"), dict[str, int]()
    if not isinstance(items, list):
        items = []
    for index, item in enumerate(items):
        if isinstance(item, dict) and isinstance(item.get("id"), str) and first.setdefault(item["id"], index) != index:
            line = document.position(("items", first[item["id"]]))[0]
            message = f"the item on line {line} is also called {item['id']}; rename one"
            found.append(document.finding(("items", index, "id"), "duplicate-item", message))
    if has_errors(found):
        raise DataError(sorted([*found, *(fault.finding for fault in inside)], key=lambda f: (f.line, f.column)))
    findings += found
    for fault in inside:
        document.data["items"][fault.path[1]]["changes"][fault.path[3]] = {}
    return Errata(document, faults=tuple(fault.finding for fault in inside))
