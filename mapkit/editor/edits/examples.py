"""The examples of a recipe, by the place that each lands on."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from mapkit.editor.edits.transaction import Transaction
from mapkit.files.document import as_list
from mapkit.model.places import PlaceError, PlaceParser
from mapkit.model.recipe import Spot
from mapkit.model.vocabulary import Layer


def restate(edit: Transaction, layer: Layer, wanted: Mapping[str, Collection[str]]) -> None:
    """List each place under exactly the given classes. What is right already stays as it is written."""
    listed = edit.recipe.get("examples", {}).get(layer, {})
    names = edit.snapshot.recipe().classes[layer]
    missing = {place: list(classes) for place, classes in wanted.items()}
    parser = PlaceParser(edit.printed.layout)
    landed = edit.shown.digitized.examples if edit.shown.digitized else []
    pixels = {str(example.spot): place for place, example in landed if example.layer == layer}
    for typed, name in names.items():
        kept: list[Spot] = []
        for spot in as_list(listed[typed]):
            places = _places(spot, parser) if isinstance(spot, str) else as_list(pixels.get(str(spot)))
            right = [place for place in places if place not in wanted or name in wanted[place]]
            kept += [spot] if right == places else right
            for place in right:
                missing[place] = [other for other in missing.get(place, []) if other != name]
        if kept != as_list(listed[typed]):
            listed[typed] = kept
    spellings = {name: typed for typed, name in reversed(names.items())}
    for place, classes in missing.items():
        for name in classes:
            listed = edit.recipe.setdefault("examples", {}).setdefault(layer, {})
            typed = spellings.get(name, name)
            listed[typed] = [*as_list(listed.get(typed)), place]


def _places(text: str, parser: PlaceParser) -> list[str]:
    try:
        return parser.places(text)
    except PlaceError:
        return [text]
