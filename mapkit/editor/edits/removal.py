"""Deleting a class or a region, in whichever file defines it."""

from __future__ import annotations

from pathlib import Path

from mapkit.editor.edits import confirming
from mapkit.editor.edits.changes import record
from mapkit.editor.edits.errata import drop_empty_items, writable_files
from mapkit.editor.edits.pruning import forget_name, forget_proposal
from mapkit.editor.edits.refusals import again, opening, refusal
from mapkit.editor.edits.transaction import Transaction
from mapkit.files.document import Json, as_list, one_or_list
from mapkit.files.findings import counted, listing
from mapkit.model.map import Map
from mapkit.model.map_files import load_map
from mapkit.model.vocabulary import LAYERS, Layer, definitions


def remove_class(edit: Transaction, layer: Layer, name: str, erratum: Json | None = None, anyway: bool = False) -> Json:
    """Its examples go with it. What was confirmed as it goes only `anyway`."""
    is_own = not erratum and name in definitions(edit.printed.data, layer)
    entries = edit.shown.checklist.confirmations.entries[layer].values()
    count = sum(name in entry.classes for entry in entries) if is_own else 0
    if count and not anyway:
        message = f"you have confirmed {name} at {counted(count, 'place')}"
        raise refusal(message, again("Delete it there too", anyway=True))
    reply = _remove(edit, layer, name, erratum, f"delete the class {name}")
    if is_own:
        confirming.follow(edit, lambda confirmed: confirmed.without_class(layer, name))
    return reply


def remove_region(edit: Transaction, region: str, erratum: Json | None = None) -> Json:
    return _remove(edit, "regions", region, erratum, f"delete the region {region}")


def _remove(edit: Transaction, field: str, name: str, erratum: Json | None, label: str) -> Json:
    recipe = edit.snapshot.recipe()
    taught = [
        typed for layer in LAYERS for typed, own in recipe.classes[layer].items() if (layer, own) == (field, name)
    ]
    if not (taught or name in definitions(edit.printed.data, field) or name in definitions(recipe.data, field)):
        return _remove_from_errata(edit, field, name) | {"label": label}
    drop = [{"drop": {field: name}}]
    if erratum:
        if field == "terrain" and any(hex_["terrain"] == name for hex_ in edit.corrected().hexes.values()):
            message = f"hexes still have the terrain {name}, and each needs one; give them another first"
            raise refusal(message, again("Delete it from the recipe, as misread", erratum=None))
        return record(edit, drop, erratum, label)
    if recipe.base and name in definitions(load_map(recipe.base).data, field):
        return record(edit, drop, None, label)
    for typed in taught:
        del edit.recipe["examples"][field][typed]
    if field in LAYERS:
        forget_proposal(edit.recipe, recipe, field, name)
    changes = edit.recipe.get("annotations", [])
    kept = _keep_floods(changes, edit.printed, field, name)
    forget_name(edit.recipe, changes, field, name)
    return {"label": label} | _said(kept, name)


def _remove_from_errata(edit: Transaction, field: str, name: str) -> Json:
    files = [path for path in edit.snapshot.errata_paths if _defines(edit, path, field, name)]
    if not files:
        raise refusal(f"there is no {name} any more")
    map, kept = edit.corrected(), []
    if foreign := next((path for path in files if path not in writable_files(edit.snapshot)), None):
        home = ("legend", field, name) if field in LAYERS else (field, name)
        message = f"{foreign.name} defines {name}, and has names or directions of its own; take it out there by hand"
        raise refusal(message, opening(edit.snapshot.checked(foreign).finding(home, "refused", message, key=True)))
    for path in files:
        data = edit.data(path)
        forget_name(data, [], field, name)
        for item in data["items"]:
            kept += _keep_floods(item.get("changes", []), map, field, name)
            forget_name({}, item.get("changes", []), field, name)
        drop_empty_items(data)
    return _said(kept, name)


def _defines(edit: Transaction, path: Path, field: str, name: str) -> bool:
    data = edit.snapshot.checked(path).data
    homes = [data, *(change.get("define", {}) for item in data["items"] for change in item.get("changes", ()))]
    return any(name in definitions(home, field) for home in homes)


def _keep_floods(changes: list[Json], map: Map, field: str, name: str) -> list[str]:
    """A flood that stops at what is deleted would run on, so its region is written out. Returns those regions."""
    kept = []
    for change in changes:
        regions = as_list(change.get("add", {}).get("regions"))
        if name in as_list(change.get("flood", {}).get("stop", {}).get(field)) and len(regions) == 1:
            inside = [hex_id for hex_id, record in map.hexes.items() if regions[0] in record.get("regions", ())]
            rest = {key: value for key, value in change.items() if key != "flood"}
            if inside:
                change.clear()
                change.update({"at": one_or_list(inside)} | rest)
                kept += regions
    return kept


def _said(kept: list[str], name: str) -> Json:
    message = f"a flood stopped at {name}, so the hexes of {listing(dict.fromkeys(kept))} are now listed, as they were"
    return {"said": message} if kept else {}
