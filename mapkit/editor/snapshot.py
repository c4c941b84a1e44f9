"""A recipe, its confirmations and its errata files as they were on disk at one moment."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path

from mapkit.build.targets import Target
from mapkit.editor.recipe_lookup import TEXT_SUFFIXES
from mapkit.files.atomic import write_files
from mapkit.files.document import Document, as_list
from mapkit.files.findings import DataError, Finding, InputError, MapkitError, data_error, input_error
from mapkit.files.limits import MAX_YAML_BYTES
from mapkit.files.schema import Kind
from mapkit.files.schema_faults import schema_faults
from mapkit.files.text import decode, read_bytes
from mapkit.files.yaml_reader import parse_yaml
from mapkit.model.confirmations import SUFFIX, Confirmations, confirmations_path, parse_confirmations
from mapkit.model.errata import Errata, errata_from_document
from mapkit.model.recipe import Recipe

Contents = dict[Path, bytes | None]  # None for a file that is not there


def content_of(path: Path) -> bytes | None:
    try:
        return read_bytes(path) if path.name.endswith(SUFFIX) else read_bytes(path, MAX_YAML_BYTES)
    except MapkitError:
        return None


def fingerprint(content: bytes | None) -> str:
    return "" if content is None else hashlib.sha256(content).hexdigest()[:20]


def changed_elsewhere(path: Path) -> DataError:
    message = f"{path.name} has changed on disk or in another tab, so nothing was written; look again, then repeat this"
    return data_error("changed-elsewhere", message)


def replace_files(before: Contents, after: Contents) -> None:
    """Write `after`, but only over `before`."""
    for path in after:
        if content_of(path) != before[path] or (before[path] is None and path.exists()):
            raise changed_elsewhere(path)
    write_files({path: content for path, content in after.items() if content is not None})
    for path, content in after.items():
        if content is None:
            path.unlink(missing_ok=True)


@lru_cache(maxsize=16)
def _parsed(content: bytes, file: str, kind: Kind) -> Document:
    text, notes = decode(content, file)
    document = parse_yaml(text, file, kind)
    document.findings[:0] = notes
    return document


@lru_cache(maxsize=16)
def _faults(document: Document, kind: Kind) -> list[Finding]:
    found = [*document.findings, *(fault.finding for fault in schema_faults(document, kind))]
    return [finding for finding in found if finding.severity == "error"]


@dataclass(frozen=True)
class Snapshot:
    recipe_path: Path
    contents: Contents
    stamps: tuple[object, ...] = ()  # of the images or the base map, which are too large to read each time
    built_stamps: tuple[object, ...] = ()  # of the built maps, whose reading the page shows while it holds

    @classmethod
    def take(cls, recipe_path: Path) -> Snapshot:
        snapshot = cls(recipe_path, {path: content_of(path) for path in (recipe_path, confirmations_path(recipe_path))})
        with suppress(MapkitError):
            recipe = snapshot.recipe()
            errata = [path for path, _, _ in recipe.errata_entries() if path.suffix.lower() in TEXT_SUFFIXES]
            sources = [sheet.image for sheet in recipe.sheets] + as_list(recipe.base)
            contents = snapshot.contents | {path: content_of(path) for path in errata}
            built = Target(recipe, recipe.folder, []).paths
            return cls(recipe_path, contents, tuple(map(stamp, sources)), tuple(map(stamp, built)))
        return snapshot

    @cached_property
    def revision(self) -> str:
        return fingerprint(repr([*map(fingerprint, self.contents.values()), self.stamps]).encode())

    @property
    def errata_paths(self) -> list[Path]:
        return [path for path in self.contents if path not in (self.recipe_path, self.confirmations_path)]

    @property
    def confirmations_path(self) -> Path:
        return confirmations_path(self.recipe_path)

    def confirmations(self) -> Confirmations:
        return parse_confirmations(self.contents[self.confirmations_path], str(self.confirmations_path))

    def overlaid(self, contents: Contents) -> Snapshot:
        return replace(self, contents=self.contents | contents)

    def kind(self, path: Path) -> Kind:
        return "recipe" if path == self.recipe_path else "errata"

    def document(self, path: Path) -> Document:
        """Documents are shared, so change none."""
        content = self.contents[path] if path in self.contents else read_bytes(path, MAX_YAML_BYTES)
        if content is None:
            raise input_error("unreadable", "the file is not there, or cannot be read", path)
        return _parsed(content, str(path), self.kind(path))

    def checked(self, path: Path) -> Document:
        """A document that has the shape of its schema, and so can be edited."""
        document = self.document(path)
        if faults := _faults(document, self.kind(path)):
            raise DataError(faults)
        return document

    def recipe(self) -> Recipe:
        return Recipe(self.checked(self.recipe_path))

    def errata(self, findings: list[Finding] | None = None) -> list[Errata]:
        is_unread = any(self.contents.get(path) is None for path, _, _ in self.recipe().errata_entries())
        if is_unread and (absent := self.recipe().absent_errata()):
            raise InputError(absent)
        return [
            errata_from_document(self.document(path), findings).using(
                names=choices.get("names"), skip=as_list(choices.get("skip")), variants=as_list(choices.get("variants"))
            )
            for path, choices, _ in self.recipe().errata_entries()
        ]

    def path_named(self, name: str) -> Path:
        """The page names a file by its text, and only these files have a name."""
        for path in self.contents:
            if str(path) == name:
                return path
        raise data_error("bad-request", f"{name} is not this recipe or one of its errata files")


def stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        return path.stat().st_size, path.stat().st_mtime_ns
    return None
