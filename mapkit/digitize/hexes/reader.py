"""The reader of what lies in hexes."""

from __future__ import annotations

from functools import cached_property

import cv2
import numpy as np

from mapkit.digitize.hexes.tiles import SIZE, Singles, cut_tiles, reach
from mapkit.digitize.lattice import Lattice, Pixels
from mapkit.digitize.learning.linear import Reals, fit_logistic, sigmoid, softmax
from mapkit.digitize.learning.questions import choose_questions
from mapkit.digitize.reading import Examples, LayerReading


class HexReader:
    def __init__(self, pixels: Pixels, lattice: Lattice) -> None:
        self._pixels, self._lattice = pixels, lattice

    @cached_property
    def _inside(self) -> Pixels:
        return cut_tiles(self._pixels, self._lattice)[0][:, reach(self._lattice.orientation) < 0.85]

    @cached_property
    def colors(self) -> Pixels:
        colors: Pixels = np.median(self._inside[:, :: SIZE // 8], axis=1).astype(np.uint8)
        return colors

    @cached_property
    def _looks(self) -> Singles:
        bins = (cv2.cvtColor(self._inside, cv2.COLOR_RGB2Lab) // np.array([43, 16, 16])) @ np.array([256, 16, 1])
        counts = np.array([np.bincount(row, minlength=1536) for row in bins])
        looks: Singles = np.sqrt(counts[:, counts.sum(axis=0) > 50] / bins.shape[1]).astype(np.float32)
        return looks

    def _logits(self, examples: Examples) -> tuple[list[str], Reals]:
        names = sorted({name for classes in examples.values() for name in classes})
        places = sorted(examples)
        logits = np.zeros((len(self._lattice), len(names)))
        for column, name in enumerate(names):
            targets = np.array([float(name in examples[place]) for place in places])
            logits[:, column] = fit_logistic(self._looks[places], targets, ridge=0.01).logits(self._looks)
        return names, logits

    def _reading(self, classes: list[frozenset[str]], confidence: Reals, examples: Examples) -> LayerReading:
        for place, given in examples.items():
            classes[place], confidence[place] = given, 1
        return LayerReading(classes, confidence, choose_questions(confidence, 3 * self._looks))

    def terrain(self, examples: Examples) -> LayerReading:
        names, logits = self._logits(examples)
        return self._reading(
            [frozenset([names[k]]) for k in logits.argmax(axis=1)], softmax(logits).max(axis=1), examples
        )

    def features(self, examples: Examples) -> LayerReading:
        names, logits = self._logits(examples)
        classes = [frozenset(names[k] for k in np.flatnonzero(row > 0)) for row in logits]
        return self._reading(classes, sigmoid(np.abs(logits)).prod(axis=1), examples)

    def groups(self) -> list[int]:
        _, group, sizes = np.unique(self._looks.argmax(axis=1), return_inverse=True, return_counts=True)
        return [int(rank) for rank in np.argsort(np.argsort(-sizes, kind="stable"))[group]]
