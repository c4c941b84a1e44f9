"""The hexsides of one scan."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from mapkit.digitize.hexsides.classifier import Classifier, explained_away
from mapkit.digitize.hexsides.doubts import assess
from mapkit.digitize.hexsides.strips import Strips
from mapkit.digitize.hexsides.strokes import StrokeFinder
from mapkit.digitize.hexsides.tracing import Lines, Tracer
from mapkit.digitize.lattice import Indices, Lattice, Pixels
from mapkit.digitize.reading import Examples, LayerReading


@dataclass(frozen=True, eq=False)
class _TraceableReading(LayerReading):
    names: list[str]
    strokes: Indices  # classes x hexsides: the one that would be of the class


class HexsideReader:
    """Reads barriers and routes. Places are indices into `lattice.sides`."""

    def __init__(self, pixels: Pixels, lattice: Lattice) -> None:
        self._pixels, self._lattice = pixels, lattice
        self._classifiers: dict[str, Classifier] = {}
        self._colors: dict[str, dict[str, tuple[int, ...]]] = {}

    def barriers(self, examples: Examples) -> LayerReading:
        return self._read("barriers", examples)

    def routes(self, examples: Examples) -> LayerReading:
        return self._read("routes", examples)

    def trace(self, routes: LayerReading) -> Lines:
        """For each hex that a route enters, its lines as (class, points in hex units). `routes` is from `routes()`."""
        if not isinstance(routes, _TraceableReading):
            return {}
        # From the reading's own classes, which differ from what was learnt where another sheet overruled it.
        has = np.array([[name in classes for classes in routes.classes] for name in routes.names])
        strokes = self.classifier("routes").strokes
        offsets, inks = strokes.offsets[routes.strokes].astype(float), strokes.inks[routes.strokes]
        for route, own in enumerate(has):
            shared, alone = (np.flatnonzero(own & ((has.sum(axis=0) > 1) == which)) for which in (True, False))
            if len(shared) and len(alone):
                inks[route, shared] = ink = np.median(inks[route, alone], axis=0)
                offsets[route, shared] = self._finder.crossings(shared, offsets[route, shared], ink)
        return self._tracer.trace(routes.names, has, offsets, inks)

    def colors(self, layer: str) -> dict[str, tuple[int, ...]]:
        """The ink of each class, as last learnt."""
        return self._colors.get(layer, {})

    def classifier(self, layer: str) -> Classifier:
        """The layer's strokes and their styles, which need no examples."""
        if layer not in self._classifiers:
            crossing = layer == "routes"
            self._classifiers[layer] = Classifier(self._finder.strokes(crossing), self._lattice, crossing)
        return self._classifiers[layer]

    @cached_property
    def _finder(self) -> StrokeFinder:
        return StrokeFinder(Strips(self._pixels, self._lattice))

    @cached_property
    def _tracer(self) -> Tracer:
        return Tracer(self._pixels, self._lattice, self._finder.courses)

    def _read(self, layer: str, examples: Examples) -> LayerReading:
        count, self._colors[layer] = len(self._lattice.sides), {}
        names = sorted({name for classes in examples.values() for name in classes})
        if not names:
            return LayerReading([frozenset()] * count, np.ones(count), [])
        classifier, verdicts, given = self.classifier(layer), [], np.isin(np.arange(count), list(examples))
        shared = np.isin(np.arange(count), [side for side, classes in examples.items() if len(classes) > 1])
        for name in names:
            has = np.isin(np.arange(count), [side for side, classes in examples.items() if name in classes])
            verdicts.append(classifier.learn(has, given & ~has, shared))
        verdicts = explained_away(verdicts, given) if layer == "routes" else verdicts
        for name, verdict in zip(names, verdicts, strict=True):
            ink = np.median(classifier.strokes.inks[verdict.strokes[verdict.has]], axis=0).clip(0, 255)
            rgb = cv2.cvtColor(ink.astype(np.uint8)[None, None], cv2.COLOR_YCrCb2RGB)
            self._colors[layer][name] = tuple(int(value) for value in rgb.ravel())
        classes: list[frozenset[str]] = [frozenset()] * count
        for name, verdict in zip(names, verdicts, strict=True):
            for side in np.flatnonzero(verdict.has).tolist():
                classes[side] |= {name}
        strokes = np.array([verdict.strokes for verdict in verdicts])
        return _TraceableReading(classes, *assess(classifier, verdicts, given, self._lattice), names, strokes)
