"""Where a change goes: among the recipe's annotations for a misreading, and into an errata item for a misprint."""

from __future__ import annotations

from mapkit.editor.edits import errata
from mapkit.editor.edits.transaction import Transaction, refusal
from mapkit.files.document import Document, Json, as_list, one_or_list
from mapkit.files.findings import DataError
from mapkit.model.map import Map
from mapkit.model.recipe import Recipe
from mapkit.model.vocabulary import LAYERS, NONE, definitions
from mapkit.patch.annotations import annotate


def current_map(edit: Transaction, erratum: Json | None) -> Map:
    return edit.corrected() if erratum else edit.printed


def target(edit: Transaction, erratum: Json | None) -> Json:
    """The data of the file that definitions go into."""
    return edit.data(errata.file_for(edit, erratum)) if erratum else edit.recipe


def record(edit: Transaction, changes: list[Json], erratum: Json | None, label: str) -> Json:
    """Write changes that are known to apply, and give the action's reply."""
    if not changes:
        return {"label": label}
    if erratum:
        item = errata.item_for(edit, erratum)
        written = item.setdefault("changes", [])
    else:
        _try_annotations(edit, changes)
        written = edit.recipe.setdefault("annotations", [])
    for change in changes:
        if not (written and _join(written[-1], change)) and (erratum or not _restate(written, change)):
            written.append(change)
    if not erratum:
        return {"label": label}
    try:
        edit.corrected()
    except DataError as error:
        raise refusal(error.findings[0].message) from None
    return {"label": f"erratum: {label}", "item": item["id"], "file": str(errata.file_for(edit, erratum))}


def _try_annotations(edit: Transaction, changes: list[Json]) -> None:
    recipe = edit.snapshot.recipe()
    legend: Json = {
        layer: {
            name: {} for name in (*definitions(recipe.data, layer), *recipe.classes[layer].values()) if name != NONE
        }
        for layer in LAYERS
    }
    data = {"id": recipe.id, "legend": legend, "regions": edit.recipe.get("regions", {}), "annotations": changes}
    annotate(edit.printed, Recipe(Document("", data=data)), [])


def _join(last: Json, change: Json) -> bool:
    """Add the places of a change to one that does the same elsewhere."""
    if "at" not in last or "at" not in change or last | {"at": None} != change | {"at": None}:
        return False
    if change.get("set", {}).keys() - {"terrain"}:
        return False
    last["at"] = one_or_list(list(dict.fromkeys([*as_list(last["at"]), *as_list(change["at"])])))
    return True


def _restate(written: list[Json], change: Json) -> bool:
    """A name or a line that is set again replaces what was set before, so that second thoughts do not pile up."""
    if change.keys() != {"at", "set"} or "terrain" in change["set"]:
        return False
    earlier = next((old for old in reversed(written) if old.get("at") == change["at"] and "set" in old), None)
    if earlier is None or earlier.keys() != change.keys() or isinstance(earlier["set"].get("lines"), list):
        return False
    for field, value in change["set"].items():
        earlier["set"][field] = earlier["set"].get(field, {}) | value if field == "lines" else value
    return True
