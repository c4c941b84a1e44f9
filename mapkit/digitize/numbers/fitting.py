"""Fit one scheme to the labels of a map by hypothesis and test, reading no more labels than it takes.

The surest labels propose schemes, and each label adds its log-likelihood ratio to every scheme's score.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

from mapkit.digitize.numbers.cells import CellSampler
from mapkit.digitize.numbers.label_position import find_label_boxes
from mapkit.digitize.numbers.label_texts import SURE, LabelTexts
from mapkit.digitize.numbers.labels import Labels
from mapkit.geometry.candidate_schemes import oddness, schemes_naming
from mapkit.geometry.hexes import Axial
from mapkit.geometry.inference import rim_hexes
from mapkit.geometry.numbering import Numbering

_MAX_BOXES = 6
_FAINT_SCORE = 0.8  # of a label box
_TRIAL_LABELS = 4  # labels read to see whether a box holds ids at all
_MIN_ID_CHANCE = 0.1
_SURE_ID_CHANCE = 0.95
_ROUNDS = ((9, 1), (16, 3), (28, 5), (45, 6))  # labels read, and how many must agree for the reading to go on
MIN_AGREEING = 6
_MIN_AGREEING_SHARE = 0.3
_PLENTY, _PLENTY_SHARE = 12, 0.75  # so many agreeing, or such a share, ends the rounds
AGREES = 0.1  # chance
_SEEDS_A_ROUND = 4
_DECISIVE_EVIDENCE = 9.0  # evidence: more than one label can give
_ODDNESS_COST = 0.5
_SLIGHT_EVIDENCE = 3.0
_MAX_TO_SETTLE = 24
_GOOD_CLARITY = 0.55
_MIN_OUTLIERS = 3
_MIN_OUTLIER_SHARE = 0.2


@dataclass(frozen=True)
class PrintedNumbering:
    """The numbering that a map prints."""

    numbering: Numbering
    unsettled: tuple[Numbering, ...]  # schemes that no legible label tells from it
    confirmed: dict[int, str]  # the hexes whose labels were read and agree
    outliers: dict[int, str]  # those that plainly say something else, and what
    labels: Labels
    texts: LabelTexts

    @property
    def clarity(self) -> float:
        """The share of the labels read that gave an id."""
        return len(self.confirmed.keys() | self.outliers.keys()) / len(self.texts)

    @property
    def is_irregular(self) -> bool:
        """Whether so many labels are outliers that part of the map must be numbered otherwise."""
        return len(self.outliers) >= max(_MIN_OUTLIERS, _MIN_OUTLIER_SHARE * len(self.confirmed))


def read_print(cells: CellSampler, extent: list[Axial]) -> PrintedNumbering | None:
    """The scheme of the printed numbers, or None when there are none that can be read."""
    best: PrintedNumbering | None = None
    for box in islice(find_label_boxes(cells), _MAX_BOXES):
        if best and not box.is_near(best.labels.box):
            continue
        labels = Labels(cells, box)
        fits = (_Fit(labels, texts, extent).run() for texts in _likely_ways_up(labels))
        found = next(filter(None, fits), None)
        if found and (not best or found.clarity > best.clarity):
            best = found
        if best and best.clarity >= _GOOD_CLARITY:  # else the box may cut the labels, and another may hold them better
            break
    return best


def _likely_ways_up(labels: Labels) -> Iterator[LabelTexts]:
    """The ways up in which a few labels look like ids, the better first. The model half reads text on its head."""
    upright, turned = LabelTexts(labels, upside_down=False), LabelTexts(labels, upside_down=True)
    trial = labels.reading_order[: _TRIAL_LABELS if labels.box.score > _FAINT_SCORE else _TRIAL_LABELS // 2]

    def mean_chance(texts: LabelTexts) -> float:
        return fmean(texts[index].id_chance * texts[index].confidence ** 0.5 for index in trial)

    if not trial:
        return
    if mean_chance(upright) > _SURE_ID_CHANCE:
        yield upright
        ways = [turned]
    else:
        ways = sorted([upright, turned], key=mean_chance, reverse=True)
    yield from (texts for texts in ways if mean_chance(texts) > _MIN_ID_CHANCE)


class _Fit:
    def __init__(self, labels: Labels, texts: LabelTexts, extent: list[Axial]) -> None:
        self._labels = labels
        self._texts = texts
        self._extent = extent
        self._rim = rim_hexes(extent)
        self._read: list[int] = []
        self._seeds: set[int] = set()
        self._scores: dict[Numbering, float] = {}

    def run(self) -> PrintedNumbering | None:
        for most, needed in _ROUNDS:
            for index in self._labels.reading_order[:most]:
                self._weigh(index)
            self._propose_schemes()
            agreeing = len(self._confirmed()) if self._scores else 0
            if agreeing < needed:
                return None
            if agreeing >= max(MIN_AGREEING, _PLENTY_SHARE * len(self._read)) or agreeing >= _PLENTY:
                break
        self._settle()
        confirmed = self._confirmed()
        expected_ids = sum(self._texts[index].id_chance for index in self._read)
        if len(confirmed) < max(MIN_AGREEING, _MIN_AGREEING_SHARE * expected_ids):
            return None
        best, texts = self._best(), self._texts
        outliers = {index: texts[index].text for index in self._read if self._is_outlier(best, index)}
        return PrintedNumbering(best, tuple(self._rivals(_SLIGHT_EVIDENCE)), confirmed, outliers, self._labels, texts)

    def _name(self, scheme: Numbering, index: int) -> str:
        return scheme.axial_to_id(self._extent[index])

    def _evidence(self, scheme: Numbering, index: int) -> float:
        label, name = self._texts[index], self._name(scheme, index)
        if "-" in name and scheme.is_negative(self._extent[index]):
            return -_DECISIVE_EVIDENCE * label.confidence  # a scheme cannot start after a hex that has a label
        return label.evidence(name)

    def _is_outlier(self, scheme: Numbering, index: int) -> bool:
        label = self._texts[index]
        before_start = scheme.is_negative(self._extent[index]) and label.confidence > SURE
        return before_start or label.contradicts(self._name(scheme, index))

    def _best(self) -> Numbering:
        return max(self._scores, key=self._scores.__getitem__)

    def _confirmed(self) -> dict[int, str]:
        best = self._best()
        names = {index: self._name(best, index) for index in self._read}
        return {index: name for index, name in names.items() if self._texts[index].chance(name) >= AGREES}

    def _weigh(self, index: int) -> None:
        if index not in self._read:
            self._read.append(index)
            for scheme in self._scores:
                self._scores[scheme] += self._evidence(scheme, index)

    def _propose_schemes(self) -> None:
        """Take up the schemes that would explain the surest readings which the best one does not."""
        orientation = self._labels.cells.lattice.orientation
        for _ in range(_SEEDS_A_ROUND):
            best = self._best() if self._scores else None
            unexplained = [
                index
                for index in self._read
                if index not in self._seeds and self._texts[index].text not in ("", best and self._name(best, index))
            ]
            if not unexplained:
                return
            seed = max(unexplained, key=lambda index: self._texts[index].confidence)
            self._seeds.add(seed)
            for scheme in schemes_naming(orientation, self._texts[seed].text, self._extent[seed]):
                evidence = sum(self._evidence(scheme, index) for index in self._read)
                self._scores[scheme] = evidence - _ODDNESS_COST * sum(oddness(scheme))

    def _rivals(self, margin: float) -> list[Numbering]:
        """Schemes within a margin of the best that name the map otherwise, the strongest first."""
        least = self._scores[self._best()] - margin
        close = [scheme for scheme, score in self._scores.items() if score > least]
        distinct: dict[tuple[str, ...], Numbering] = {}
        for scheme in sorted(close, key=lambda scheme: -self._scores[scheme]):
            distinct.setdefault(tuple(map(scheme.axial_to_id, self._rim)), scheme)
        return list(distinct.values())[1:]

    def _settle(self) -> None:
        """Read the labels on which the best scheme and its rivals differ: the other parity, the far letters."""
        legible = self._labels.sample.tolist()
        for _ in range(_MAX_TO_SETTLE):
            best = self._best()
            telling = (
                index
                for rival in self._rivals(_DECISIVE_EVIDENCE)
                for index in legible
                if index not in self._read and self._name(rival, index) != self._name(best, index)
            )
            if (index := next(telling, None)) is None:
                return
            self._weigh(index)
