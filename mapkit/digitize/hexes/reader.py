"""The reader of what lies in hexes."""

from __future__ import annotations

from functools import cached_property
from itertools import compress

import numpy as np

from mapkit.digitize.hexes.artwork import Artwork
from mapkit.digitize.hexes.description import Description, describe
from mapkit.digitize.hexes.detectors import DetectorStock
from mapkit.digitize.hexes.doubts import conclude, second_opinion
from mapkit.digitize.hexes.features import FeatureLearner
from mapkit.digitize.hexes.groups import look_alike_groups
from mapkit.digitize.hexes.terrain import terrain_chances
from mapkit.digitize.lattice import Indices, Lattice, Pixels
from mapkit.digitize.learning.activations import Reals
from mapkit.digitize.reading import Examples, LayerReading

# From the share of a hex in colours that no example has, to the chance that it is of any example's class.
FAMILIARITY = ((0.25, 0.7), (1.0, 0.2))
FRAME_SHARE = 0.4  # of a hex on the rim, this much more may be the frame


class HexReader:
    """Describes a scan's hexes once, then learns terrain and features from any set of examples."""

    def __init__(self, pixels: Pixels, lattice: Lattice) -> None:
        self._pixels, self._lattice = pixels, lattice

    @cached_property
    def _artwork(self) -> Artwork:
        return Artwork(self._pixels, self._lattice)

    @cached_property
    def description(self) -> Description:
        return describe(self._artwork)

    @cached_property
    def _stock(self) -> DetectorStock:
        return DetectorStock(self.description, self._lattice)

    @property
    def colors(self) -> Pixels:
        """Hexes x RGB: the colour of each as seen from afar."""
        return np.asarray(self._artwork.glimpse.mean(axis=1).round(), np.uint8)

    def terrain(self, examples: Examples) -> LayerReading:
        """One class for every hex. A hex that is like no example gets the nearest class, and is a doubt."""
        if not examples:
            return self._nothing()
        places, looks = np.array(sorted(examples)), self.description.looks
        names = sorted(set(examples.values()), key=sorted)
        labels = np.array([names.index(examples[place]) for place in places])
        novelty = _novelty(self.description, places)
        chances = terrain_chances(self.description, self._stock, places, labels)
        on_rim = (self._lattice.neighbours < 0).sum(axis=1) > 1
        confidence = chances.max(axis=1) * np.interp(novelty - FRAME_SHARE * on_rim, *FAMILIARITY)
        opinions = [second_opinion(column[places], labels == label) for label, column in enumerate(chances.T)]
        return conclude(
            [names[label] for label in chances.argmax(axis=1)], confidence, examples, np.min(opinions, axis=0), looks
        )

    def features(self, examples: Examples) -> LayerReading:
        """Any number of classes for every hex. Each class is learnt on its own."""
        names = sorted({name for classes in examples.values() for name in classes})
        if not names:
            return self._nothing()
        places = np.array(sorted(examples))
        given = np.array([[name in examples[place] for place in places] for name in names])
        learner = FeatureLearner(self.description.details, self._stock, places, given.sum(axis=0))
        chances, listed = np.array([learner.chances(has) for has in given]), given.sum(axis=0) > 0
        opinions = [second_opinion(row[places], has, listed) for row, has in zip(chances, given, strict=True)]
        return conclude(
            [frozenset(compress(names, found)) for found in (chances.T > 0.5).tolist()],
            np.maximum(chances, 1 - chances).prod(axis=0),
            examples,
            np.min(opinions, axis=0),
            self.description.looks,
        )

    def groups(self) -> list[int]:
        """The look-alike group of each hex. Group 0 is the largest."""
        return [int(group) for group in look_alike_groups(self.description)]

    def _nothing(self) -> LayerReading:
        return LayerReading([frozenset()] * len(self._lattice), np.ones(len(self._lattice)), [])


def _novelty(description: Description, examples: Indices) -> Reals:
    """For each hex, the share of it in colours that no example has much of."""
    colors = description.shares["color", "art"]
    familiar = 3 * description.pooled("color", colors[examples], 4).max(axis=0)
    novel: Reals = np.maximum(colors - familiar, 0).sum(axis=1)
    return novel
