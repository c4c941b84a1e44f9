"""The hexsides of one scan."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mapkit.digitize.hexsides.corridors import ACROSS, ALONG, Course
from mapkit.digitize.hexsides.doubts import assess
from mapkit.digitize.hexsides.layer import LayerLearner, Learnt
from mapkit.digitize.hexsides.sites import Sites
from mapkit.digitize.hexsides.tracing import Lines, trace
from mapkit.digitize.hexsides.verdict import Known
from mapkit.digitize.lattice import Lattice, Pixels
from mapkit.digitize.reading import Examples, LayerReading

COURSES: dict[str, Course] = {"barriers": ALONG, "routes": ACROSS}


@dataclass(frozen=True, eq=False)
class _LayerWithInk(LayerReading):
    """A reading that keeps the ink it was made from, for tracing."""

    learnt: Learnt


class HexsideReader:
    """Reads barriers and routes. Places are indices into `lattice.sides`."""

    def __init__(self, pixels: Pixels, lattice: Lattice) -> None:
        self._pixels, self._lattice = pixels, lattice
        self._learners: dict[str, LayerLearner] = {}
        self._latest: dict[str, Learnt] = {}

    def barriers(self, examples: Examples) -> LayerReading:
        return self._read("barriers", examples)

    def routes(self, examples: Examples) -> LayerReading:
        return self._read("routes", examples)

    def trace(self, routes: LayerReading) -> Lines:
        """For each hex that a route enters, its lines as (class, points in hex units). `routes` is from `routes()`."""
        if not isinstance(routes, _LayerWithInk):
            return {}
        learnt = routes.learnt
        # From the reading's own classes, which differ from what was learnt where another sheet overruled it.
        has = np.array([[name in classes for classes in routes.classes] for name in learnt.known.names])
        paths = [verdict.paths for verdict in learnt.verdicts]
        return trace(self._sites, self._lattice, learnt.known.names, has, learnt.ink, paths)

    def colors(self, layer: str) -> dict[str, tuple[int, int, int]]:
        """The ink of each class, as last learnt."""
        if layer not in self._latest:
            return {}
        learnt = self._latest[layer]
        found = zip(learnt.known.names, learnt.verdicts, learnt.has, strict=True)
        return {name: self._sites.ink_color(verdict.paths.sites[:, has].ravel()) for name, verdict, has in found}

    @cached_property
    def _sites(self) -> Sites:
        return Sites(self._pixels, self._lattice)

    def _read(self, layer: str, examples: Examples) -> LayerReading:
        count = len(self._lattice.sides)
        if not any(examples.values()):
            self._latest.pop(layer, None)
            return LayerReading([frozenset()] * count, np.ones(count), [])
        if layer not in self._learners:
            self._learners[layer] = LayerLearner(self._sites, self._lattice, COURSES[layer])
        learnt = self._latest[layer] = self._learners[layer].learn(Known.of(examples, count))
        kinds, kind_of = np.unique(learnt.has, axis=1, return_inverse=True)
        sets = [frozenset(name for name, has in zip(learnt.known.names, kind, strict=True) if has) for kind in kinds.T]
        return _LayerWithInk(
            [sets[kind] for kind in kind_of.ravel()],
            *assess(learnt, self._lattice, COURSES[layer].crosses),
            learnt,
        )
