"""New anchors for a sheet, and every id in the recipe following them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass

from mapkit.editor.edits.outline import Cells, pixel_of
from mapkit.editor.edits.renames import Renumbering
from mapkit.editor.edits.transaction import Transaction, refusal
from mapkit.editor.outcome import ANNOTATING, without
from mapkit.files.document import Document, Json, as_list, each
from mapkit.files.findings import DataError, Finding, MapkitError, counted
from mapkit.model.map import Map
from mapkit.model.recipe import recipe_from_document


@dataclass(frozen=True)
class _Trial:
    sheet: Json  # the sheet's keys that decide its numbering
    new_ids: dict[str, str]
    findings: list[Finding]


def preview(edit: Transaction, anchors: Json, sheet: str | None = None) -> Json:
    trial = _try(edit, anchors, sheet)
    remarks = [finding.message for finding in trial.findings if finding.code.startswith(("number", "print-"))]
    return {"ids": trial.new_ids, "remarks": remarks, "errata": list(_affected(edit, trial))}


def renumber(edit: Transaction, anchors: Json, sheet: str | None = None, errata_follow: bool = False) -> Json:
    """Errata quote the printed ids, so they are left as they are unless `errata_follow`."""
    trial = _try(edit, anchors, sheet)
    affected = list(_affected(edit, trial))
    # Where the ids do not hold, the recipe was written for ids that never showed, which these anchors are to give.
    if edit.ids_hold:
        renumbering = Renumbering(edit.printed.layout, trial.new_ids)
        edit.recipe.update(_with_pixel_outline(edit))
        edit.recipe.update(renumbering.data(edit.recipe, "recipe"))
        if errata_follow:
            for path in list(edit.snapshot.contents)[1:]:
                edit.data(path).update(renumbering.data(edit.data(path), "errata"))
    stated = _sheet(edit.recipe, sheet)
    if "numbering" not in trial.sheet:
        stated.pop("numbering", None)
    stated["anchors"] = anchors
    moved = sum(old != new for old, new in trial.new_ids.items())
    return {"label": f"renumber {counted(moved, 'hex', 'hexes')}", "errata": affected}


def pin(edit: Transaction) -> None:
    """Fix a made-up numbering with anchors, so that no id can slide to another hex."""
    from mapkit.digitize.first_recipe import pinning_anchors

    image, *others = edit.printed.data["images"]
    if others:
        raise refusal("several sheets are joined by their own anchors")
    sheet = _sheet(edit.recipe, edit.shown.recipe.sheets[0].name)
    sheet.setdefault("size", [image["width"], image["height"]])
    sheet["anchors"] = pinning_anchors(edit.printed)


def _sheet(recipe: Json, name: str | None) -> Json:
    sheet: Json = recipe["sheets"][name] if "sheets" in recipe else recipe
    return sheet


def _with_pixel_outline(edit: Transaction) -> Json:
    if "playable" not in edit.recipe or not edit.ids_hold:
        return edit.recipe
    cells, playable = Cells(edit.printed), dict(edit.recipe["playable"])
    for key in playable.keys() & {"include", "exclude"}:
        playable[key] = [cells.as_pixel(spot) for spot in as_list(playable[key])]
    return edit.recipe | {"playable": playable}


def _try(edit: Transaction, anchors: Json, name: str | None) -> _Trial:
    if "base" in edit.recipe:
        raise refusal("the ids come from the base map; renumber that")
    data = deepcopy(without(_with_pixel_outline(edit), (*ANNOTATING, "examples")))
    sheet = _sheet(data, name)
    sheet["anchors"] = anchors

    def read() -> _Trial:
        digitized = edit.read(recipe_from_document(Document(str(edit.snapshot.recipe_path), data=data)))
        return _Trial(sheet, _new_ids(edit.shown.printed, digitized.map), list(digitized.findings))

    if "numbering" in sheet:
        with suppress(DataError):
            return read()
        del sheet["numbering"]  # it described the old ids
    return read()


def _new_ids(old: Map, new: Map) -> dict[str, str]:
    """A hex that only an example or an old anchor held on the map is not in `new`, and gets its id from the scheme."""
    by_pixel = {tuple(pixel_of(new, hex_id)): hex_id for hex_id in new.hexes}
    placed = [hex_id for hex_id, record in old.hexes.items() if "center" in record]
    ids = {hex_id: found for hex_id in placed if (found := by_pixel.get(tuple(pixel_of(old, hex_id))))}
    if not ids or new.numbering is None:
        return {hex_id: ids.get(hex_id, hex_id) for hex_id in old.hexes}
    (q, r), (new_q, new_r) = next((old.layout.axial[one], new.layout.axial[other]) for one, other in ids.items())
    return {
        hex_id: ids.get(hex_id) or new.numbering.axial_to_id((axial[0] - q + new_q, axial[1] - r + new_r))
        for hex_id, axial in old.layout.axial.items()
    }


def _affected(edit: Transaction, trial: _Trial) -> Iterator[Json]:
    """The errata items whose ids would mean other hexes."""
    if not edit.ids_hold:
        return
    renumbering = Renumbering(edit.shown.printed.layout, trial.new_ids)
    for path in list(edit.snapshot.contents)[1:]:
        with suppress(MapkitError):
            for item, where in each(edit.snapshot.checked(path).data["items"], ("items",)):
                if renumbering.data(item, "errata", where) != item:
                    yield {"name": path.name, "item": item["id"]}
