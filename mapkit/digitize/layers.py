"""Learning the four layers of one mosaic, each again only when its own examples change."""

from __future__ import annotations

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from mapkit.digitize.hexes import HexReader
from mapkit.digitize.hexsides import HexsideReader
from mapkit.digitize.hexsides.tracing import Lines
from mapkit.digitize.mosaic import Mosaic
from mapkit.digitize.reading import Examples, LayerReading
from mapkit.model.vocabulary import HEX_LAYERS, Layer

PLACEHOLDER = "terrain-{}"


class LayerReaders:
    def __init__(self, mosaic: Mosaic) -> None:
        self.mosaic = mosaic
        self.hexes = HexReader(mosaic.pixels, mosaic.lattice)
        self.hexsides = HexsideReader(mosaic.pixels, mosaic.lattice)
        self._learnt: dict[Layer, tuple[Examples, LayerReading]] = {}
        self._traced: tuple[LayerReading, Lines] | None = None

    def learn(self, examples: Mapping[Layer, Examples]) -> dict[Layer, LayerReading]:
        """Terrain, and each other layer that has an example of some class."""

        def read(layers: list[Layer]) -> dict[Layer, LayerReading]:
            taught = [layer for layer in layers if layer == "terrain" or any(examples[layer].values())]
            return {layer: self._layer(layer, examples[layer]) for layer in taught}

        with ThreadPoolExecutor(1) as worker:
            on_hexes = worker.submit(read, list(HEX_LAYERS))
            on_hexsides = read([layer for layer in examples if layer not in HEX_LAYERS])
            return on_hexes.result() | on_hexsides

    def _layer(self, layer: Layer, examples: Examples) -> LayerReading:
        if layer not in self._learnt or self._learnt[layer][0] != examples:
            reader = self.hexes if layer in HEX_LAYERS else self.hexsides
            self._learnt[layer] = examples, getattr(reader, layer)(examples) if examples else self._look_alikes()
        return self._learnt[layer][1]

    def _look_alikes(self) -> LayerReading:
        classes = [frozenset([PLACEHOLDER.format(group + 1)]) for group in self.hexes.groups()]
        return LayerReading(classes, np.ones(len(classes)), [])

    def lines(self, routes: LayerReading) -> Lines:
        if self._traced is None or self._traced[0] is not routes:
            self._traced = routes, self.hexsides.trace(routes)
        return self._traced[1]

    def colors(self, layer: Layer, reading: LayerReading) -> dict[str, str]:
        """How each class looks on the image. Features are too small a part of a hex to tell."""
        found: dict[str, tuple[int, ...]] = {}
        if layer == "terrain":
            names = np.array([min(classes) for classes in reading.classes])
            for name in np.unique(names):
                found[str(name)] = tuple(int(v) for v in np.median(self.hexes.colors[names == name], axis=0))
        elif layer not in HEX_LAYERS:
            found |= self.hexsides.colors(layer)
        return {name: "#" + bytes(color).hex() for name, color in found.items()}
