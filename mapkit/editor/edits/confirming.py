"""Confirming places, which teaches nothing and so moves nothing."""

from __future__ import annotations

from collections.abc import Callable, Collection

from mapkit.editor.edits.refusals import refusal
from mapkit.editor.edits.transaction import Transaction, places_label
from mapkit.files.document import Json, as_list
from mapkit.model.confirmations import CheckedLayer, Confirmations
from mapkit.patch.checklist import Checklist


def confirm(edit: Transaction, layer: CheckedLayer, places: dict[str, list[str]]) -> Json:
    """`places` has the classes that the author saw, so that nothing is confirmed unseen."""
    map = edit.printed
    seen = {map.place(place): set(names) for place, names in places.items() if layer != "names"}
    if changed := [place for place, names in seen.items() if names != set(as_list(map.record(place).get(layer)))]:
        raise refusal(f"the reading of {places_label(changed)} has just changed; look again, then confirm")
    rewrite(edit, lambda checklist: checklist.confirm({layer: map_places(edit, places)}))
    return {"label": f"confirm the {layer} of {places_label(list(places))}"}


def unconfirm(edit: Transaction, layer: CheckedLayer, places: list[str]) -> Json:
    """A place that was mended goes back to what mapkit reads there."""
    take_back(edit, layer, map_places(edit, places))
    return {"label": f"take back the {layer} confirmed at {places_label(places)}", "places": []}


def map_places(edit: Transaction, places: Collection[str]) -> list[str]:
    return [edit.printed.place(place) for place in places]


def take_back(edit: Transaction, layer: CheckedLayer, places: Collection[str]) -> None:
    if edit.shown.checklist.confirmations.entries[layer].keys() & places:
        rewrite(edit, lambda checklist: checklist.undo({layer: places}), edit.shown.checklist)


def follow(edit: Transaction, change: Callable[[Confirmations], Confirmations]) -> None:
    """Carry a change of a class into the confirmations, if there are any."""
    if edit.before.shown and edit.shown.checklist.confirmations:
        rewrite(edit, lambda checklist: change(checklist.confirmations), edit.shown.checklist)


def rewrite(edit: Transaction, change: Callable[[Checklist], Confirmations], start: Checklist | None = None) -> None:
    """By default from the map as it is in this edit."""
    if not edit.before.is_whole:
        raise refusal("mend the fault above the map first, as the map on the page is not the recipe's")
    shown = edit.shown if start else edit.outcome().shown or edit.shown
    edit.write(edit.snapshot.confirmations_path, change(start or shown.checklist).to_text().encode())
