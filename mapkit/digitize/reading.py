"""What a learner is given and what it returns. Places are indices into a lattice's hexes or hexsides."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from mapkit.digitize.lattice import Floats

Examples = Mapping[int, frozenset[str]]  # each place has exactly these classes


@dataclass(frozen=True)
class Question:
    """A place worth a look. It may be an example that looks mistaken."""

    place: int
    confidence: float  # the chance that the reading here is right
    worth: float  # how many errors an answer is expected to mend, here and elsewhere


@dataclass(frozen=True, eq=False)
class LayerReading:
    classes: list[frozenset[str]]  # for every place; examples keep what they were given
    confidence: Floats  # for every place, the chance that its classes are right; 1 for examples
    questions: list[Question]

    @property
    def expected_errors(self) -> float:
        return float((1 - self.confidence).sum())
