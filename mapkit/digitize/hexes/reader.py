"""The reader of what lies in hexes."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from mapkit.digitize.hexes.description import Description, Glance, describe, glance
from mapkit.digitize.hexes.detectors import Detective
from mapkit.digitize.hexes.features import feature_chances
from mapkit.digitize.hexes.terrain import terrain_chances
from mapkit.digitize.lattice import Lattice, Pixels
from mapkit.digitize.learning.linear import Reals
from mapkit.digitize.learning.questions import choose_questions
from mapkit.digitize.reading import Examples, LayerReading


class HexReader:
    """Describes a scan's hexes once, then learns terrain and features from any set of examples."""

    def __init__(self, pixels: Pixels, lattice: Lattice) -> None:
        self._pixels, self._lattice = pixels, lattice

    @cached_property
    def _glance(self) -> Glance:
        return glance(self._pixels, self._lattice)

    @cached_property
    def _description(self) -> Description:
        return describe(self._pixels, self._lattice, self._glance)

    @cached_property
    def _detective(self) -> Detective:
        return Detective(self._description)

    @property
    def colors(self) -> Pixels:
        """Hexes x RGB: the colour of each as seen from afar."""
        return self._glance.mean

    def _reading(self, classes: list[frozenset[str]], confidence: Reals, examples: Examples) -> LayerReading:
        for place, given in examples.items():
            classes[place], confidence[place] = given, 1
        return LayerReading(classes, confidence, choose_questions(confidence, 2 * self._description.looks))

    def terrain(self, examples: Examples) -> LayerReading:
        places = np.array(sorted(examples))
        names = sorted(set(examples.values()), key=sorted)
        labels = np.array([names.index(examples[place]) for place in places])
        chances = terrain_chances(self._description, self._detective, places, labels)
        return self._reading([names[k] for k in chances.argmax(axis=1)], chances.max(axis=1), examples)

    def features(self, examples: Examples) -> LayerReading:
        places = np.array(sorted(examples))
        names = sorted({name for classes in examples.values() for name in classes})
        chances = np.zeros((len(self._lattice), len(names)))
        for column, name in enumerate(names):
            has = np.array([name in examples[place] for place in places])
            chances[:, column] = feature_chances(self._description, self._detective, places, has)
        classes = [
            frozenset(name for name, on in zip(names, row, strict=True) if on) for row in (chances > 0.5).tolist()
        ]
        return self._reading(classes, np.maximum(chances, 1 - chances).prod(axis=1), examples)

    def groups(self) -> list[int]:
        _, group, sizes = np.unique(
            self._description.shares["wash"].argmax(axis=1), return_inverse=True, return_counts=True
        )
        return [int(rank) for rank in np.argsort(np.argsort(-sizes, kind="stable"))[group]]
