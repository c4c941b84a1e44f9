"""What can be found wrong in recipes and errata without applying them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from mapkit.files.document import Document, Json, KeyPath, each
from mapkit.files.findings import Finding
from mapkit.files.images import image_size, is_present
from mapkit.model.errata import Errata
from mapkit.model.layout import is_hexside
from mapkit.model.map import Map
from mapkit.model.places import PlaceParser, PlaceReader
from mapkit.model.recipe import Example, Recipe, ambiguous_pairs, check_size, contradictions, wrong_place
from mapkit.model.vocabulary import HEX_LAYERS
from mapkit.patch.changes import shape_faults
from mapkit.patch.errata import unresolved
from mapkit.validate.codes import silence_faults

_USUAL_ID_LENGTH = 4


def errata_faults(all_errata: list[Errata]) -> Iterator[Finding]:
    for errata in all_errata:
        yield from errata.faults
        for item, path in each(errata.items, ("items",)):
            yield from _changes_alone(errata.document, item.get("changes"), (*path, "changes"))
            if "unresolved" in item:
                yield unresolved(errata, item, path)
            elif not any(item.get(key) for key in ("changes", "rules", "notes")):
                advice = "add some, or say what is open under unresolved"
                message = f"{item['id']} has no changes, rules or notes; {advice}"
                yield errata.document.finding(path, "empty-item", message, "warning")


def _changes_alone(document: Document, changes: list[Json] | None, path: KeyPath) -> Iterator[Finding]:
    for change, where in each(changes, path):
        if change:
            yield from shape_faults(document, change, where)


def recipe_faults(recipe: Recipe, map: Map | None, *, is_built: bool) -> Iterator[Finding]:
    """With a map, the examples are looked up in it."""
    yield from _changes_alone(recipe.document, recipe.data.get("annotations"), ("annotations",))
    yield from silence_faults(recipe.document)
    yield from _absent_files(recipe, is_built)
    for sheet in recipe.sheets:
        if "size" in sheet.stated and is_present(sheet.image):
            check_size(recipe, sheet, image_size(sheet.image, page=sheet.page, dpi=sheet.dpi))
    yield from _examples_alone(recipe) if map is None else _examples_on(map, recipe)


def wrong_map_faults(recipe: Recipe, all_errata: list[Errata]) -> Iterator[Finding]:
    for errata, (*_, path) in zip(all_errata, recipe.errata_entries(), strict=True):
        if (wanted := errata.document.data["map"]) not in (recipe.id, *recipe.edition_of):
            message = (
                f"{errata.id} is for the map {wanted}, and this recipe's id is {recipe.id}; "
                f"if this is an edition of that map, add `edition_of: {wanted}`"
            )
            yield recipe.document.finding(path, "wrong-map", message)


def _absent_files(recipe: Recipe, is_built: bool) -> Iterator[Finding]:
    document = recipe.document
    for sheet in recipe.sheets:
        if not is_present(sheet.image):
            message = f"{sheet.image} is not here" + ("" if is_built else "; check the path, which starts at this file")
            yield document.finding((*sheet.path, "image"), "scan-absent", message, "note" if is_built else "warning")
    if recipe.base and not recipe.base.is_file():
        message = f"{recipe.base} is not here; build it first, or check the path, which starts at this file"
        yield document.finding(("base",), "base-absent", message, "note" if is_built else "warning")
    yield from recipe.absent_errata()


def _examples_alone(recipe: Recipe) -> list[Finding]:
    """Without the map's ids, those of the anchors show what an id looks like."""
    anchors = [hex_id for sheet in recipe.sheets for hex_id in sheet.stated.get("anchors", ())]
    lengths = set(map(len, anchors)) or {_USUAL_ID_LENGTH}
    pairs = ambiguous_pairs(recipe, lambda text: len(text) in lengths, lambda pixel: True)
    if findings := [replace(finding, severity="warning") for finding in pairs]:
        return findings
    return [
        wrong_place(recipe.document, example.path, example.layer, text)
        for example in (*recipe.examples, *recipe.proposals)
        if isinstance(text := example.spot, str)
        and (is_hexside(text) if example.layer in HEX_LAYERS else text.isalnum())
    ]


def _examples_on(map: Map, recipe: Recipe) -> list[Finding]:
    if findings := list(ambiguous_pairs(recipe, map.hexes.__contains__, lambda pixel: True)):
        return findings
    reader = PlaceReader(PlaceParser(map.layout), recipe.document, findings)
    placed: list[tuple[str, Example]] = []
    for example in recipe.examples:
        if not isinstance(example.spot, str):
            continue
        for place in reader.run(example.spot, example.path):
            placed.append((place, example))
            if is_hexside(place) == (example.layer in HEX_LAYERS):
                findings.append(wrong_place(recipe.document, example.path, example.layer, place))
    return [*findings, *contradictions(recipe.document, placed)]
