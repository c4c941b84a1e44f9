"""How a recipe's proposals teach: like examples, until the examples or the rest of the reading speak against them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from mapkit.digitize.layers import LayerReaders
from mapkit.digitize.reading import Examples, LayerReading
from mapkit.model.vocabulary import Layer

_MAX_CONFIDENCE = 0.95  # at a proposed place, which nobody has looked at
_MIN_SHARE_LOST = 1 / 3  # of a proposed class's places; two classes that look the same lose half to each other


class ProposalLearner:
    """Learns the layers from their examples and those proposals that hold, which it remembers."""

    def __init__(self) -> None:
        self._sifted: dict[Layer, tuple[object, Examples]] = {}

    def learn(
        self, readers: LayerReaders, examples: Mapping[Layer, Examples], proposals: Mapping[Layer, Examples]
    ) -> dict[Layer, LayerReading]:
        open_ = {layer: {p: c for p, c in proposals[layer].items() if p not in examples[layer]} for layer in examples}
        keys = {layer: (readers, examples[layer], open_[layer]) for layer in examples}
        kept = open_ | {layer: places for layer, (key, places) in self._sifted.items() if key == keys[layer]}

        def read(changed: Mapping[Layer, Examples]) -> dict[Layer, LayerReading]:
            return readers.learn(
                {layer: {**places, **examples[layer]} for layer, places in {**kept, **changed}.items()}
            )

        def read_layer(layer: Layer, some: Examples) -> LayerReading:
            return read({layer: some})[layer]

        for layer in examples:
            if any(open_[layer].values()) and kept[layer] is open_[layer]:
                kept[layer] = _sifted(open_[layer], examples[layer], partial(read_layer, layer))
                self._sifted[layer] = keys[layer], kept[layer]
        return {layer: _unconfirmed(reading, sorted(kept[layer])) for layer, reading in read({}).items()}


def _sifted(proposals: Examples, examples: Examples, read: Callable[[Examples], LayerReading]) -> Examples:
    if taught := frozenset[str]().union(*examples.values()):
        proposals = _without_duplicates(proposals, taught, read)
    doubted = {question.place for question in read(proposals).questions if question.confidence < 0.5}
    # A class that is doubted everywhere keeps its places, or it would vanish before anyone had seen it.
    believed = {classes for place, classes in proposals.items() if place not in doubted}
    return {place: classes for place, classes in proposals.items() if place not in doubted or classes not in believed}


def _without_duplicates(
    proposals: Examples, taught: frozenset[str], read: Callable[[Examples], LayerReading]
) -> Examples:
    """A proposed class gives way to a class of the examples that looks the same, as two-fold cross-validation shows."""
    order = sorted(proposals, key=lambda place: (sorted(proposals[place]), place))
    lost: dict[frozenset[str], list[bool]] = {}
    for held_out in (set(order[::2]), set(order[1::2])):
        reading = read({place: classes for place, classes in proposals.items() if place not in held_out})
        for place in held_out:
            lost.setdefault(proposals[place], []).append(not taught.isdisjoint(reading.classes[place]))
    duplicates = {
        classes
        for classes, outcomes in lost.items()
        if classes and classes.isdisjoint(taught) and len(outcomes) > 1 and np.mean(outcomes) > _MIN_SHARE_LOST
    }
    return {place: classes for place, classes in proposals.items() if classes not in duplicates}


def _unconfirmed(reading: LayerReading, places: list[int]) -> LayerReading:
    if not places:
        return reading
    confidence = reading.confidence.copy()
    confidence[places] = np.minimum(confidence[places], _MAX_CONFIDENCE)
    return replace(reading, confidence=confidence)
