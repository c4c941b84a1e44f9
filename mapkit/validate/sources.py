"""Checks of recipes and errata, alone or against a map."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from mapkit.files.document import Document, Json, KeyPath, each
from mapkit.files.findings import Finding, MapkitError, has_errors
from mapkit.files.images import image_size, is_present
from mapkit.model.errata import Errata
from mapkit.model.layout import is_hexside
from mapkit.model.map import Map
from mapkit.model.map_files import load_map
from mapkit.model.places import PlaceParser, PlaceReader
from mapkit.model.recipe import Example, Recipe, ambiguous_pairs, check_size, contradictions, wrong_place
from mapkit.model.silence import unsilenced, without_silenced
from mapkit.model.source import reading_of
from mapkit.model.vocabulary import HEX_LAYERS
from mapkit.patch.annotations import annotate
from mapkit.patch.changes import shape_faults
from mapkit.patch.errata import apply_errata, unresolved
from mapkit.validate.codes import silence_faults

_USUAL_ID_LENGTH = 4


def check_errata(sheets: list[Errata], map: Map | None) -> list[Finding]:
    """With a map, the sheets are tried on it in order."""
    findings = [finding for sheet in sheets for finding in _errata_alone(sheet)]
    if map is None:
        return findings
    try:
        findings += apply_errata(map, *sheets).findings
    except MapkitError as error:
        findings += error.findings
    return unsilenced(findings, map)


def _errata_alone(sheet: Errata) -> Iterator[Finding]:
    yield from sheet.faults
    for item, path in each(sheet.items, ("items",)):
        yield from _changes_alone(sheet.document, item, (*path, "changes"))
        if "unresolved" in item:
            yield unresolved(sheet, item, path)
        elif not any(item.get(key) for key in ("changes", "rules", "notes")):
            message = f"{item['id']} has no changes, rules or notes; add some, or say what is open under unresolved"
            yield sheet.document.finding(path, "empty-item", message, "warning")


def _changes_alone(document: Document, parent: Json, path: KeyPath) -> Iterator[Finding]:
    for change, where in each(parent.get(str(path[-1])), path):
        yield from shape_faults(document, change, where) if change else ()


def check_recipe(recipe: Recipe, map: Map | None) -> list[Finding]:
    """With a printed map or a base, the examples, annotations and errata are tried on it."""
    document = recipe.document
    findings = [*_changes_alone(document, recipe.data, ("annotations",)), *silence_faults(document)]
    findings += _absent_files(recipe)
    try:
        for sheet in recipe.sheets:
            if "size" in sheet.stated and is_present(sheet.image):
                check_size(recipe, sheet, image_size(sheet.image, page=sheet.page, dpi=sheet.dpi))
        findings += _examples_alone(recipe) if map is None else _examples_on(map, recipe)
        if has_errors(findings):
            return findings
        sheets = recipe.load_errata(findings)
        if recipe.base and recipe.base.is_file():
            map = annotate(load_map(recipe.base), recipe, findings)
        elif map is not None:
            map = annotate(reading_of(map) or map, recipe, findings)
    except MapkitError as error:
        return [*findings, *error.findings]
    for errata, (*_, path) in zip(sheets, recipe.errata_entries(), strict=True):
        if map is None and (wanted := errata.document.data["map"]) != recipe.id:
            message = f"{errata.id} is for the map {wanted}, and this recipe's id is {recipe.id}; change one of them"
            findings.append(document.finding(path, "wrong-map", message))
    return without_silenced(findings + check_errata(sheets, map), recipe.data.get("silence", []))


def _absent_files(recipe: Recipe) -> Iterator[Finding]:
    document, is_built = recipe.document, (recipe.folder / f"{recipe.id}.printed.map.json").exists()
    for sheet in recipe.sheets:
        if not is_present(sheet.image):
            message = f"{sheet.image} is not here" + ("" if is_built else "; check the path, which starts at this file")
            yield document.finding((*sheet.path, "image"), "scan-absent", message, "note" if is_built else "warning")
    if recipe.base and not recipe.base.is_file():
        message = f"{recipe.base} is not here; build it first, or check the path, which starts at this file"
        yield document.finding(("base",), "base-absent", message, "warning")
    yield from recipe.absent_errata()


def _examples_alone(recipe: Recipe) -> list[Finding]:
    """Without the map's ids, those of the anchors show what an id looks like."""
    lengths = {len(hex_id) for sheet in recipe.sheets for hex_id in sheet.stated.get("anchors", ())} or {
        _USUAL_ID_LENGTH
    }
    pairs = ambiguous_pairs(recipe, lambda text: len(text) in lengths, lambda pixel: True)
    findings = [replace(finding, severity="warning") for finding in pairs]
    for example in recipe.examples if not findings else ():
        if isinstance(text := example.spot, str) and (
            is_hexside(text) if example.layer in HEX_LAYERS else text.isalnum()
        ):
            findings.append(wrong_place(recipe.document, example.path, example.layer, text))
    return findings


def _examples_on(map: Map, recipe: Recipe) -> list[Finding]:
    findings = list(ambiguous_pairs(recipe, map.hexes.__contains__, lambda pixel: True))
    reader = PlaceReader(PlaceParser(map.layout), recipe.document, findings)
    placed: list[tuple[str, Example]] = []
    for example in recipe.examples if not findings else ():
        for place in reader.run(example.spot, example.path) if isinstance(example.spot, str) else ():
            placed.append((place, example))
            if is_hexside(place) == (example.layer in HEX_LAYERS):
                findings.append(wrong_place(recipe.document, example.path, example.layer, place))
    return [*findings, *contradictions(recipe.document, placed)]
