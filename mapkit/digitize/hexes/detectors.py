"""Simple ways to grade every hex: by how much of one codeword it holds, by how well it matches an example's mark, or by
how near it is to the examples in one view. `rules` chooses among them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.hexes.description import TRACE, Description
from mapkit.digitize.hexes.marks import match_marks
from mapkit.digitize.hexes.ridge import LeaveOneOutRidge
from mapkit.digitize.lattice import Indices, Mask
from mapkit.digitize.learning.activations import Reals

Grades = NDArray[np.int8]  # hexes x detectors, from 0 for the common run of hexes to GRADES - 1

GRADES = 16
MAX_TEMPLATES = 12  # examples of one class whose marks are sought
JITTER = 0.36  # matches closer than about this differ only by where the pixels fell
DRAWN = 2.0  # log odds for a mark, or for the ink of a symbol or line
GROUND = -15.0  # log odds for an ink that only tells what ground a hex has, as a class may lie on any
KIN = 3  # codewords counted together


def count_grades(grades: Grades) -> Indices:
    """Detectors x grades: how many of these hexes have each grade or a higher one."""
    cells = grades + GRADES * np.arange(grades.shape[1], dtype=np.int32)
    return (
        np.bincount(cells.ravel(), minlength=GRADES * grades.shape[1]).reshape(-1, GRADES)[:, ::-1].cumsum(1)[:, ::-1]
    )


@dataclass(frozen=True, eq=False)
class Detectors:
    grades: Grades
    taken: Indices  # see count_grades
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

    def __init__(self, description: Description) -> None:
        self._description = description
        self._templates: dict[int, Detectors] = {}

    @cached_property
    def inks(self) -> Detectors:
        inks = []
        area = self._description.heads["area"]
        ground = np.linalg.svd(area - area.mean(axis=0), full_matrices=False)[0][:, :3]
        for (view, zone), alone in self._description.shares.items():
            shares = np.hstack([alone, self._description.pooled(view, alone, KIN)])
            drawn = zone in ("symbol", "line")
            amounts = np.log(shares + (TRACE / 3 if drawn else TRACE))
            centred = amounts - amounts.mean(axis=0)
            explained = np.square(ground.T @ centred).sum(axis=0) / (np.square(centred).sum(axis=0) + 1e-3)
            inks.append(Detectors.grading(amounts, GROUND * explained + DRAWN * drawn))
        return Detectors.joined(inks)

    def likenesses(self, members: Indices) -> Detectors:
        """Nearness to the mean of `members`, in each view and head. A member is compared with the others alone."""
        scores = []
        for points in (*self._description.views.values(), *self._description.heads.values()):
            apart = np.linalg.norm(points - points[members].mean(axis=0), axis=1)
            apart[members] *= len(members) / max(len(members) - 1, 1)
            scores.append(-apart)
        return Detectors.grading(np.column_stack(scores))

    def blend(self, places: Indices, has: Mask) -> Detectors:
        """A mixture of all looks, fitted to the examples, for a class that no one ink or mark gives away."""
        looks = self._description.looks
        # The whole map stands in for the counter-examples that nobody gave.
        targets, weights = np.zeros(len(looks)), np.full(len(looks), 3 / len(looks))
        targets[places], weights[places] = has, 1 / np.where(has, has.sum(), (~has).sum())
        return Detectors.grading(LeaveOneOutRidge(looks, weights, 0.01).predict(targets)[:, None])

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
