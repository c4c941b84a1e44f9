"""What the files come to: the printed and corrected maps, or as much of them as a fault leaves."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from mapkit.editor.snapshot import Snapshot
from mapkit.files.document import Document, Json
from mapkit.files.findings import Finding, MapkitError
from mapkit.files.json_equality import digest
from mapkit.model.map import Map
from mapkit.model.map_files import load_map
from mapkit.model.recipe import Recipe, recipe_from_document
from mapkit.patch.annotations import annotate
from mapkit.patch.errata import apply_errata
from mapkit.validate.suspects import suspects

if TYPE_CHECKING:
    from mapkit.digitize.digitizer import Digitized

Read = Callable[[Recipe], "Digitized"]

ANNOTATING = ("annotations", "north", "control_points", "silence", "errata")
_NUMBERING = ("anchors", "numbering", "size")
# What to set aside, in turn, to get some map out of a recipe that has a fault.
_FALLBACKS = (ANNOTATING, (*ANNOTATING, "examples", "playable"), (*ANNOTATING, "examples", "playable", *_NUMBERING))


@dataclass(frozen=True)
class Shown:
    """`recipe` is what gave this map, which is less than the file says when that has a fault."""

    recipe: Recipe
    printed: Map
    digitized: Digitized | None  # None for a recipe with a base


@dataclass(frozen=True)
class Outcome:
    snapshot: Snapshot
    findings: list[Finding]
    shown: Shown | None
    corrected: Map | None = None  # None when there is a fault


def numbering_key(recipe: Recipe) -> str:
    """While this stays the same, an id means the same hex."""
    return digest([[sheet.name, *map(sheet.stated.get, ("image", "anchors", "numbering"))] for sheet in recipe.sheets])


def without(data: Json, keys: tuple[str, ...]) -> Json:
    kept = {key: value for key, value in data.items() if key not in keys}
    if isinstance(sheets := kept.get("sheets"), dict):
        kept["sheets"] = {name: without(s, keys) if isinstance(s, dict) else s for name, s in sheets.items()}
    return kept


def work_out(snapshot: Snapshot, read: Read, earlier: Shown | None) -> Outcome:
    findings: list[Finding] = []
    try:
        document = snapshot.document(snapshot.recipe_path)
    except MapkitError as error:
        return Outcome(snapshot, list(error.findings), earlier)
    try:
        shown = _show(document, read, findings)
    except MapkitError as error:
        return Outcome(snapshot, list(error.findings), _fall_back(document, read) or earlier)
    try:
        patched = apply_errata(shown.printed, *snapshot.errata())
    except MapkitError as error:
        return Outcome(snapshot, [*error.findings, *findings], shown)
    return Outcome(snapshot, [*findings, *patched.findings, *suspects(patched.map)], shown, patched.map)


def _show(document: Document, read: Read, findings: list[Finding]) -> Shown:
    recipe = recipe_from_document(document, findings)
    if recipe.base:
        return Shown(recipe, annotate(load_map(recipe.base), recipe, findings), None)
    digitized = read(recipe)
    findings += digitized.findings
    return Shown(recipe, digitized.map, digitized)


def _fall_back(document: Document, read: Read) -> Shown | None:
    tried = document.data
    for keys in _FALLBACKS if isinstance(tried, dict) else ():
        if (less := without(tried, keys)) != tried:
            tried = less
            try:
                return _show(replace(document, data=less, findings=[]), read, [])
            except MapkitError:
                continue
    return None
