"""What the files come to: the printed and corrected maps, or as much of them as a fault leaves."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from mapkit.build.freshness import Earlier, usable_earlier
from mapkit.build.pipeline import Pipeline
from mapkit.build.targets import Target
from mapkit.editor.snapshot import Snapshot, stamp
from mapkit.files.document import Document, Json
from mapkit.files.findings import Finding, MapkitError
from mapkit.files.json_equality import comparison_key
from mapkit.model.confirmations import Confirmations
from mapkit.model.map import Map
from mapkit.model.recipe import Recipe, recipe_from_document
from mapkit.patch.checklist import Checklist
from mapkit.patch.errata import apply_errata

if TYPE_CHECKING:
    from mapkit.digitize.digitizer import Digitized

Read = Callable[[Recipe], "Digitized"]

ANNOTATING = ("annotations", "north", "control_points", "silence", "errata", "expect")
_UNMET = "failed-expectation"
_NUMBERING = ("anchors", "numbering", "size")
# What to set aside, in turn, to get some map out of a recipe that has a fault. Its confirmations go first.
_FALLBACKS = ((), ANNOTATING, ("proposed",), ("examples", "playable"), _NUMBERING)


@dataclass(frozen=True)
class Shown:
    """`recipe` is what gave this map, which is less than the file says when that has a fault."""

    recipe: Recipe
    printed: Map
    digitized: Digitized | None  # None for a recipe with a base
    checklist: Checklist


@dataclass(frozen=True)
class Outcome:
    snapshot: Snapshot
    findings: list[Finding]
    shown: Shown | None
    corrected: Map | None = None  # None when there is a fault

    is_whole: bool = False  # whether `shown` is all that the recipe says, which a fault in errata leaves so

    @property
    def printed(self) -> Map | None:
        return self.shown.printed if self.shown else None

    @property
    def errors(self) -> list[Finding]:
        """An expectation that is not met yet is work in progress, and no fault of the files."""
        return [finding for finding in self.findings if finding.severity == "error" and finding.code != _UNMET]


def numbering_key(recipe: Recipe) -> str:
    """While this stays the same, an id means the same hex."""
    keys = ("image", "anchors", "numbering")
    return comparison_key([[sheet.name, *map(sheet.stated.get, keys)] for sheet in recipe.sheets])


def without(data: Json, keys: tuple[str, ...]) -> Json:
    kept = {key: value for key, value in data.items() if key not in keys}
    if isinstance(sheets := kept.get("sheets"), dict):
        kept["sheets"] = {name: without(s, keys) if isinstance(s, dict) else s for name, s in sheets.items()}
    return kept


def work_out(snapshot: Snapshot, read: Read, earlier: Shown | None) -> Outcome:
    try:
        document = snapshot.document(snapshot.recipe_path)
    except MapkitError as error:
        return Outcome(snapshot, list(error.findings), earlier)
    try:
        pipeline, shown = _show(document, read, snapshot.confirmations())
    except MapkitError as error:
        findings = [_at_its_mention(finding, snapshot) for finding in error.findings]
        return Outcome(snapshot, findings, _fall_back(document, read) or earlier)
    try:
        corrected = pipeline.corrected(shown.printed, snapshot.errata(pipeline.target.notes))
    except MapkitError as error:
        is_sound = all(finding.code == _UNMET or finding.severity != "error" for finding in error.findings)
        patched = apply_errata(shown.printed, *snapshot.errata()).map if is_sound else None
        findings = _for_page([*error.findings, *pipeline.findings], pipeline.target)
        return Outcome(snapshot, findings, shown, patched, is_whole=True)
    return Outcome(snapshot, _for_page(pipeline.findings, pipeline.target), shown, corrected, is_whole=True)


def _show(document: Document, read: Read, confirmations: Confirmations) -> tuple[Pipeline, Shown]:
    """The image is digitized even where a built reading is kept, for its doubts and its examples' places."""
    notes: list[Finding] = []
    recipe = recipe_from_document(document, notes)
    digitized = read(recipe) if recipe.sheets else None
    target = Target(recipe, recipe.folder, notes)
    earlier = _earlier(target.paths, *map(stamp, target.paths)) if digitized else Earlier()
    pipeline = Pipeline(target, earlier, confirmations)
    printed = pipeline.printed(pipeline.reading(digitized))
    if digitized:
        from mapkit.digitize.review import reviewed

        digitized = reviewed(digitized, pipeline.checklist)
    return pipeline, Shown(recipe, printed, digitized, pipeline.checklist)


@lru_cache(maxsize=1)
def _earlier(paths: tuple[Path, Path], *stamps: object) -> Earlier:
    return usable_earlier(*paths)


def _at_its_mention(finding: Finding, snapshot: Snapshot) -> Finding:
    """A fault of an image or a base map is mended where the recipe names that file."""
    with suppress(MapkitError):
        recipe = snapshot.recipe()
        sources = [(sheet.image, (*sheet.path, "image")) for sheet in recipe.sheets] + [(recipe.base, ("base",))]
        for file, path in sources:
            if file and finding.file == str(file):
                return recipe.document.finding(path, finding.code, f"{file.name}: {finding.message}", finding.severity)
    return finding


def _for_page(findings: list[Finding], target: Target) -> list[Finding]:
    """The corrected map is no file that the page can open."""
    return [replace(f, file="", line=1, column=1) if f.file == str(target.corrected_path) else f for f in findings]


def _fall_back(document: Document, read: Read) -> Shown | None:
    if not isinstance(tried := document.data, dict):
        return None
    for keys in _FALLBACKS:
        if (less := without(tried, keys)) != tried or not keys:
            tried = less
            with suppress(MapkitError):
                return _show(replace(document, data=less, findings=[]), read, Confirmations(""))[1]
    return None
