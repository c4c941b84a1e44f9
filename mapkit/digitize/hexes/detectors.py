"""Simple ways to grade every hex: by how much of one codeword it holds, by how like one kind of line or symbol its own
are, by how well it matches an example's mark, or by how near it is to the examples. `rules` chooses among them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.hexes.description import DRAWN_ZONES, Description
from mapkit.digitize.hexes.marks import match_marks
from mapkit.digitize.lattice import Indices, Lattice, Mask
from mapkit.digitize.learning.activations import Reals

Grades = NDArray[np.int8]  # hexes x detectors, from 0 for the common run of hexes to GRADES - 1

GRADES = 16
MAX_TEMPLATES = 12  # examples of one class whose marks are sought
JITTER = 0.36  # matches closer than about this differ only by where the pixels fell
NEAR = 2.0  # hexes; examples this close together are worth little more than one
KIN = 3  # codewords counted together
MAX_SAMPLE = 4000  # hexes or pairs of neighbours that stand for a large map
# Log odds before any example is seen.
DRAWN = 2.0  # for a mark, or for the ink of a symbol or line
KIND = 3.0  # for a kind of symbol or line
GROUND = -15.0  # for an ink that only tells what ground a hex has, as a class may lie on any
CLUMPED = -15.0  # for an ink whose hexes all lie side by side, as a terrain's do


def count_grades(grades: Grades, weights: Reals | None = None) -> Reals:
    """Detectors x grades: how many of these hexes have each grade or a higher one."""
    cells = grades + GRADES * np.arange(grades.shape[1], dtype=np.int32)
    each = None if weights is None else weights.repeat(grades.shape[1])
    counts = np.bincount(cells.ravel(), each, GRADES * grades.shape[1]).reshape(-1, GRADES)
    return counts[:, ::-1].cumsum(axis=1, dtype=np.float32)[:, ::-1]


@dataclass(frozen=True, eq=False)
class Detectors:
    grades: Grades
    taken: Reals  # see count_grades
    prior: Reals  # detectors: log odds before any example is seen
    copied: Mask  # detectors: whether it was cut from an example, which is then no evidence for it

    @classmethod
    def grading(cls, scores: Reals, prior: Reals | float = 0.0, copied: bool = False) -> Detectors:
        """`scores` is hexes x detectors, on any scale."""
        low = np.partition(scores, len(scores) // 5, axis=0)[len(scores) // 5]
        span = scores.max(axis=0) - low + np.float32(1e-6)
        grades = ((scores - low) * (GRADES / span)).clip(0, GRADES - 1).astype(np.int8)
        return cls(grades, count_grades(grades), np.zeros(len(low)) + prior, np.full(len(low), copied))

    @classmethod
    def joined(cls, parts: Sequence[Detectors]) -> Detectors:
        return cls(
            np.hstack([part.grades for part in parts]),
            np.vstack([part.taken for part in parts]),
            np.concatenate([part.prior for part in parts]),
            np.concatenate([part.copied for part in parts]),
        )


class DetectorStock:
    """The detectors of one scan. Those that depend on one example at most are made once."""

    def __init__(self, description: Description, lattice: Lattice) -> None:
        self._description, self._spots = description, lattice.centers / lattice.spacing
        pairs = lattice.sides[lattice.sides[:, 2] >= 0, ::2]
        self._neighbours = pairs[:: 1 + len(pairs) // MAX_SAMPLE].T
        self._templates: dict[int, Detectors] = {}

    @cached_property
    def inks(self) -> Detectors:
        description, inks = self._description, []
        area = description.heads["area"]
        ground = np.linalg.svd(area - area.mean(axis=0), full_matrices=False)[0][:, :3]
        for (view, zone), alone in description.shares.items():
            amounts = description.amounts(zone, np.hstack([alone, description.pooled(view, alone, KIN)]))
            centred = amounts - amounts.mean(axis=0)
            explained = np.square(ground.T @ centred).sum(axis=0) / (np.square(centred).sum(axis=0) + 1e-3)
            inks.append(Detectors.grading(amounts, GROUND * explained + DRAWN * (zone in DRAWN_ZONES)))
        inks.append(Detectors.grading(description.kinds, KIND))
        return Detectors.joined(
            [replace(each, prior=each.prior + CLUMPED * self._clumping(each) ** 2) for each in inks]
        )

    def _clumping(self, detectors: Detectors) -> Reals:
        """Moran's I for each detector: near 1 where neighbours get the same grade, and 0 where they are unrelated."""
        first, second = np.square(detectors.grades[self._neighbours], dtype=np.float32)
        mean = (first.sum(axis=0) + second.sum(axis=0)) / max(2 * len(first), 1)
        first, second = first - mean, second - mean
        together, alone = (np.einsum("pd,pd->d", first, other) for other in (second, first))
        moran: Reals = (together / (alone + 1)).clip(0, 1)
        return moran

    def independence(self, members: Indices) -> Reals:
        """For each of `members`, 1 if it lies alone, and less the more of them lie near it."""
        spots = self._spots[members]
        rivals = spots[:: (step := 1 + len(spots) // MAX_TEMPLATES**2)]
        crowd = step * np.exp(-np.square(spots[:, None] - rivals).sum(axis=2) / NEAR**2).sum(axis=1)
        return np.asarray(1 / np.maximum(crowd, 1))

    def likenesses(self, members: Indices) -> Detectors:
        """Nearness to the mean of `members`, in each view and head. A member is compared with the others alone."""
        scores = []
        for points in (*self._description.views.values(), *self._description.heads.values()):
            apart = np.linalg.norm(points - points[members].mean(axis=0), axis=1)
            apart[members] *= len(members) / max(len(members) - 1, 1)
            scores.append(-apart)
        return Detectors.grading(np.column_stack(scores))

    def templates(self, members: Indices) -> dict[int, Detectors]:
        """For some of `members`, a detector of each of its marks."""
        # A scrambled order spreads the choice over the map, and one more example changes it by one at most.
        chosen = sorted(members.tolist(), key=lambda place: place * 5**0.5 % 1)[:MAX_TEMPLATES]
        if fresh := [place for place in chosen if place not in self._templates]:
            for place, apart in zip(fresh, match_marks(self._description.marks, fresh), strict=True):
                # A mark's match with itself would squeeze the other grades: give it the next best.
                apart[place] = apart.max(axis=0)
                apart[place] = apart.min(axis=0)
                self._templates[place] = Detectors.grading(-np.sqrt(apart + JITTER), DRAWN, copied=True)
        return {place: self._templates[place] for place in chosen}
