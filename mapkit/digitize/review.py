"""A fresh reading's doubts and confidence, for a map that is partly confirmed or was read earlier."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from mapkit.digitize.assembly import Doubt
from mapkit.model.map import Map
from mapkit.model.vocabulary import HEX_LAYERS, Layer
from mapkit.patch.checklist import Checklist
from mapkit.patch.relocation import classes_at

if TYPE_CHECKING:
    from mapkit.digitize.digitizer import Digitized

_MIN_SURE = 0.9  # the confidence at which a reading may question a person


def reviewed(digitized: Digitized, checklist: Checklist) -> Digitized:
    """`digitized` is of the images alone. Confirmed places are doubted only where it surely disagrees.

    A settled place is never doubted.
    """
    confidence, disputed = dict(digitized.confidence), []
    closed: set[tuple[str, str]] = set()
    for layer, chances in digitized.confidence.items():
        if layer not in checklist.confirmed:
            continue
        confirmed = {place for printed in checklist.confirmed[layer] if (place := checklist.on_reading(printed))}
        # The reader itself asks about an example that looks mistaken.
        examples = {checklist.on_reading(place) for place in checklist.examples[layer]}
        overruled = {place for printed in checklist.settled(layer) if (place := checklist.on_reading(printed))}
        closed |= {(layer, place) for place in (confirmed - examples) | overruled}
        revised = {**chances, **dict.fromkeys(confirmed & chances.keys(), 1.0)}
        for place in _differing(digitized.map, checklist.unannotated, layer) & (chances.keys() - overruled):
            if place not in confirmed or chances[place] >= _MIN_SURE:
                revised[place] = 1 - chances[place]
                disputed.append(Doubt(layer, place, round(revised[place], 2)))
                closed.add((layer, place))
        confidence[layer] = revised
    closed |= {("names", place) for place in checklist.confirmed["names"] - checklist.examples["names"]}
    disputed.sort(key=lambda doubt: (doubt.confidence, doubt.layer, doubt.at))
    return replace(
        digitized,
        doubts=(*disputed, *(doubt for doubt in digitized.doubts if (doubt.layer, doubt.at) not in closed)),
        confidence=confidence,
        expected_errors={
            layer: len(confidence[layer]) - sum(confidence[layer].values()) if layer in confidence else errors
            for layer, errors in digitized.expected_errors.items()
        },
    )


def _differing(fresh: Map, shown: Map, layer: Layer) -> set[str]:
    places = fresh.hexes.keys() & shown.hexes.keys() if layer in HEX_LAYERS else {*fresh.hexsides, *shown.hexsides}
    differing = (place for place in places if classes_at(fresh, layer, place) != classes_at(shown, layer, place))
    return {place for place in differing if shown.layout.has(place)}
