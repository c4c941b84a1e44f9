"""The hexsides of one scan."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from mapkit.digitize.hexsides.corridors import ACROSS, ALONG
from mapkit.digitize.hexsides.layer import LayerLearner
from mapkit.digitize.hexsides.network import sigmoid
from mapkit.digitize.hexsides.sites import Sites
from mapkit.digitize.lattice import Lattice, Pixels
from mapkit.digitize.reading import Examples, LayerReading, Question
from mapkit.geometry.hexes import Point, side_middle


class HexsideReader:
    def __init__(self, pixels: Pixels, lattice: Lattice) -> None:
        self._pixels, self._lattice = pixels, lattice
        self._learners = {}
        self._learnt = {}

    @cached_property
    def _sites(self) -> Sites:
        return Sites(self._pixels, self._lattice)

    def barriers(self, examples: Examples) -> LayerReading:
        return self._read("barriers", examples)

    def routes(self, examples: Examples) -> LayerReading:
        return self._read("routes", examples)

    def _read(self, layer, examples):
        count = len(self._lattice.sides)
        if not any(examples.values()):
            return LayerReading([frozenset()] * count, np.ones(count), [])
        if layer not in self._learners:
            self._learners[layer] = LayerLearner(self._sites, self._lattice, ACROSS if layer == "routes" else ALONG)
        learnt = self._learnt[layer] = self._learners[layer].learn(examples)
        classes = [frozenset(n for n, o in zip(learnt.names, odds) if o > 0) for odds in learnt.odds.T]
        confidence = sigmoid(np.abs(learnt.odds)).prod(axis=0)
        for side, given in examples.items():
            classes[side], confidence[side] = given, 1
        doubtful = [s for s in np.argsort(confidence)[:200] if confidence[s] < 0.9]
        return LayerReading(
            classes, confidence, [Question(int(s), float(confidence[s]), float(1 - confidence[s])) for s in doubtful]
        )

    def colors(self, layer: str) -> dict[str, tuple[int, int, int]]:
        return {}

    def trace(self, routes: LayerReading) -> dict[int, list[tuple[str, list[Point]]]]:
        lines = {}
        for index, sides in enumerate(self._lattice.hex_sides):
            for direction, side in enumerate(sides):
                for name in sorted(routes.classes[side]):
                    lines.setdefault(index, []).append(
                        (name, [side_middle(direction, self._lattice.orientation), (0.0, 0.0)])
                    )
        return lines
