"""New anchors for a sheet, and every id in the recipe following them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass

from mapkit.editor.edits.outline import Cells, pixel_of
from mapkit.editor.edits.refusals import refusal
from mapkit.editor.edits.renames import Renumbering
from mapkit.editor.edits.transaction import Transaction
from mapkit.editor.outcome import ANNOTATING, without
from mapkit.files.document import Document, Json, as_list, each
from mapkit.files.findings import DataError, Finding, MapkitError, counted
from mapkit.model.layout import Layout
from mapkit.model.map import Map
from mapkit.model.recipe import recipe_from_document

MADE_UP_NOTE = "These ids are made up."  # as a new recipe says above its anchors


@dataclass(frozen=True)
class _Trial:
    sheet: Json  # the sheet's keys that decide its numbering
    layout: Layout  # the old ids, with those of the hexes that errata create
    new_ids: dict[str, str]
    findings: list[Finding]


def preview(edit: Transaction, anchors: Json, sheet: str | None = None) -> Json:
    trial = _try(edit, anchors, sheet)
    remarks = [finding.message for finding in trial.findings if finding.code.startswith(("number", "print-"))]
    return {
        "ids": {hex_id: trial.new_ids[hex_id] for hex_id in edit.shown.printed.hexes},
        "remarks": remarks,
        "errata": list(_affected(edit, trial)),
    }


def renumber(edit: Transaction, anchors: Json, sheet: str | None = None, errata_follow: bool = False) -> Json:
    """Errata quote the printed ids, so they are left as they are unless `errata_follow`."""
    trial = _try(edit, anchors, sheet)
    _drop_note(edit)
    affected = list(_affected(edit, trial))
    # Where the ids do not hold, the recipe was written for ids that never showed, which these anchors are to give.
    if edit.ids_hold:
        renumbering = Renumbering(trial.layout, trial.new_ids)
        edit.recipe.update(_with_pixel_outline(edit))
        edit.recipe.update(renumbering.data(edit.recipe, "recipe"))
        if errata_follow:
            for path in edit.snapshot.errata_paths:
                edit.data(path).update(renumbering.data(edit.data(path), "errata"))
    stated = _sheet(edit.recipe, sheet)
    if "numbering" not in trial.sheet:
        stated.pop("numbering", None)
    stated["anchors"] = anchors
    moved = sum(old != new for old, new in trial.new_ids.items())
    return {"label": f"renumber {counted(moved, 'hex', 'hexes')}", "errata": affected}


def _drop_note(edit: Transaction) -> None:
    path = edit.snapshot.recipe_path
    edit.write(path, re.sub(rf" ?{re.escape(MADE_UP_NOTE)}[^\r\n]*".encode(), b"", edit.snapshot.contents[path] or b""))


def pin(edit: Transaction) -> None:
    """Fix a made-up numbering with anchors, so that no id can slide to another hex."""
    from mapkit.digitize.first_recipe import pinning_anchors

    image, *others = edit.printed.data["images"]
    if others:
        raise refusal("several sheets are joined by their own anchors")
    path = edit.snapshot.recipe_path
    sheet = _sheet(edit.recipe, edit.shown.recipe.sheets[0].name)
    sheet.setdefault("size", [image["width"], image["height"]])
    sheet["anchors"] = pinning_anchors(edit.printed)
    content = edit.changed().get(path) or b""
    note = rf"\1# {MADE_UP_NOTE}\3\1\2\3".encode()
    edit.write(path, re.sub(rb"(?m)^( *)(anchors:[^\r\n]*)(\r?\n)", note, content, count=1))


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
    data = deepcopy(without(_with_pixel_outline(edit), (*ANNOTATING, "examples", "proposed")))
    sheet = _sheet(data, name)
    sheet["anchors"] = anchors

    printed, corrected = edit.shown.printed, edit.before.corrected or edit.shown.printed
    cells = set(printed.layout.axial.values())
    created = {hex_id: cell for hex_id, cell in corrected.layout.axial.items() if cell not in cells}
    layout = Layout(printed.orientation, {**created, **printed.layout.axial})

    def read() -> _Trial:
        digitized = edit.read(recipe_from_document(Document(str(edit.snapshot.recipe_path), data=data)))
        return _Trial(sheet, layout, _new_ids(printed, layout, digitized.map), list(digitized.findings))

    if "numbering" in sheet:
        with suppress(DataError):
            return read()
        del sheet["numbering"]  # it described the old ids
    return read()


def _new_ids(old: Map, layout: Layout, new: Map) -> dict[str, str]:
    """A hex that only an example, an old anchor or an erratum held on the map gets its id from the scheme."""
    by_pixel = {tuple(pixel_of(new, hex_id)): hex_id for hex_id in new.hexes}
    placed = [hex_id for hex_id, record in old.hexes.items() if "center" in record]
    ids = {hex_id: found for hex_id in placed if (found := by_pixel.get(tuple(pixel_of(old, hex_id))))}
    if not ids or new.numbering is None:
        return {hex_id: ids.get(hex_id, hex_id) for hex_id in layout.axial}
    (q, r), (new_q, new_r) = next((old.layout.axial[one], new.layout.axial[other]) for one, other in ids.items())
    return {
        hex_id: ids.get(hex_id) or new.numbering.axial_to_id((axial[0] - q + new_q, axial[1] - r + new_r))
        for hex_id, axial in layout.axial.items()
    }


def _affected(edit: Transaction, trial: _Trial) -> Iterator[Json]:
    """The errata items whose ids would mean other hexes."""
    if not edit.ids_hold:
        return
    renumbering = Renumbering(trial.layout, trial.new_ids)
    for path in edit.snapshot.errata_paths:
        with suppress(MapkitError):
            for item, where in each(edit.snapshot.checked(path).data["items"], ("items",)):
                if renumbering.data(item, "errata", where) != item:
                    yield {"name": path.name, "item": item["id"]}
