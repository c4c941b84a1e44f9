"""Fit one scheme to the labels of a map, reading no more of them than it takes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

from mapkit.digitize.numbers.cells import Cells
from mapkit.digitize.numbers.label_position import find_places
from mapkit.digitize.numbers.labels import Labels
from mapkit.digitize.numbers.readings import SURE, Readings
from mapkit.geometry.candidate_schemes import oddness, schemes_naming
from mapkit.geometry.hexes import Axial
from mapkit.geometry.inference import rim_hexes
from mapkit.geometry.numbering import Numbering

_MAX_PLACES = 6
_FAINT_PLACE = 0.8  # merit
_GLANCE = 4  # labels read to see whether a place holds ids at all
_MIN_PROMISE = 0.1
_PLAIN_PROMISE = 0.95
_ROUNDS = ((9, 1), (16, 3), (28, 5), (45, 6))  # labels read, and how many must agree for the reading to go on
_ENOUGH_AGREEING = 6
_MIN_AGREEING_SHARE = 0.3
_PLENTY, _PLENTY_SHARE = 12, 0.75  # so many agreeing, or such a share, ends the rounds
_AGREES = 0.1  # chance
_SEEDS_A_ROUND = 4
_DECISIVE = 9.0  # evidence: more than one label can give
_ODDNESS_COST = 0.5
_LEANING = 3.0
_MAX_TO_SETTLE = 24
_CLEAR = 0.55
_MIN_STRAYS = 3
_STRAY_SHARE = 0.2


@dataclass(frozen=True)
class Print:
    """The numbering that a map prints."""

    numbering: Numbering
    unsettled: tuple[Numbering, ...]  # schemes that no legible label tells from it
    confirmed: dict[int, str]  # the hexes whose labels were read and agree
    strays: dict[int, str]  # those that plainly say something else, and what
    labels: Labels
    readings: Readings

    @property
    def clarity(self) -> float:
        """The share of the labels read that gave an id."""
        return len(self.confirmed.keys() | self.strays.keys()) / len(self.readings)

    @property
    def is_irregular(self) -> bool:
        """Whether so many labels stray that part of the map must be numbered otherwise."""
        return len(self.strays) >= max(_MIN_STRAYS, _STRAY_SHARE * len(self.confirmed))


def read_print(cells: Cells, extent: list[Axial]) -> Print | None:
    """The scheme of the printed numbers, or None when there are none that can be read."""
    best: Print | None = None
    for place in islice(find_places(cells), _MAX_PLACES):
        if best and not place.is_near(best.labels.place):
            continue
        labels = Labels(cells, place)
        fits = (_Fit(labels, readings, extent).run() for readings in _promising(labels))
        found = next(filter(None, fits), None)
        if found and (not best or found.clarity > best.clarity):
            best = found
        if best and best.clarity >= _CLEAR:  # else the box may cut the labels, and another may hold them better
            break
    return best


def _promising(labels: Labels) -> Iterator[Readings]:
    """The ways up in which a few labels look like ids, the better first. The model half reads text on its head."""
    upright, turned = Readings(labels, upside_down=False), Readings(labels, upside_down=True)
    glance = labels.tour[: _GLANCE if labels.place.merit > _FAINT_PLACE else _GLANCE // 2]

    def promise(readings: Readings) -> float:
        return fmean(readings[index].promise * readings[index].confidence ** 0.5 for index in glance)

    if not glance:
        return
    if promise(upright) > _PLAIN_PROMISE:
        yield upright
        ways = [turned]
    else:
        ways = sorted([upright, turned], key=promise, reverse=True)
    yield from (readings for readings in ways if promise(readings) > _MIN_PROMISE)


class _Fit:
    def __init__(self, labels: Labels, readings: Readings, extent: list[Axial]) -> None:
        self._labels = labels
        self._readings = readings
        self._extent = extent
        self._rim = rim_hexes(extent)
        self._read: list[int] = []
        self._seeds: set[int] = set()
        self._scores: dict[Numbering, float] = {}

    def run(self) -> Print | None:
        for most, needed in _ROUNDS:
            for index in self._labels.tour[:most]:
                self._weigh(index)
            self._draw_schemes()
            agreeing = len(self._confirmed()) if self._scores else 0
            if agreeing < needed:
                return None
            if agreeing >= max(_ENOUGH_AGREEING, _PLENTY_SHARE * len(self._read)) or agreeing >= _PLENTY:
                break
        self._settle()
        confirmed = self._confirmed()
        promised = sum(self._readings[index].promise for index in self._read)
        if len(confirmed) < max(_ENOUGH_AGREEING, _MIN_AGREEING_SHARE * promised):
            return None
        best, readings = self._best(), self._readings
        strays = {index: readings[index].text for index in self._read if self._strays(best, index)}
        return Print(best, tuple(self._contenders(_LEANING)), confirmed, strays, self._labels, readings)

    def _name(self, scheme: Numbering, index: int) -> str:
        return scheme.axial_to_id(self._extent[index])

    def _evidence(self, scheme: Numbering, index: int) -> float:
        reading, name = self._readings[index], self._name(scheme, index)
        if "-" in name and scheme.is_negative(self._extent[index]):
            return -_DECISIVE * reading.confidence  # a scheme cannot start after a hex that has a label
        return reading.evidence(name)

    def _strays(self, scheme: Numbering, index: int) -> bool:
        reading = self._readings[index]
        before_start = scheme.is_negative(self._extent[index]) and reading.confidence > SURE
        return before_start or reading.contradicts(self._name(scheme, index))

    def _best(self) -> Numbering:
        return max(self._scores, key=self._scores.__getitem__)

    def _confirmed(self) -> dict[int, str]:
        best = self._best()
        names = {index: self._name(best, index) for index in self._read}
        return {index: name for index, name in names.items() if self._readings[index].chance(name) >= _AGREES}

    def _weigh(self, index: int) -> None:
        if index not in self._read:
            self._read.append(index)
            for scheme in self._scores:
                self._scores[scheme] += self._evidence(scheme, index)

    def _draw_schemes(self) -> None:
        """Take up the schemes that would explain the surest readings which the best one does not."""
        orientation = self._labels.cells.lattice.orientation
        for _ in range(_SEEDS_A_ROUND):
            best = self._best() if self._scores else None
            unexplained = [
                index
                for index in self._read
                if index not in self._seeds and self._readings[index].text not in ("", best and self._name(best, index))
            ]
            if not unexplained:
                return
            seed = max(unexplained, key=lambda index: self._readings[index].confidence)
            self._seeds.add(seed)
            for scheme in schemes_naming(orientation, self._readings[seed].text, self._extent[seed]):
                evidence = sum(self._evidence(scheme, index) for index in self._read)
                self._scores[scheme] = evidence - _ODDNESS_COST * sum(oddness(scheme))

    def _contenders(self, margin: float) -> list[Numbering]:
        """Schemes within a margin of the best that name the map otherwise, the strongest first."""
        least = self._scores[self._best()] - margin
        close = [scheme for scheme, score in self._scores.items() if score > least]
        distinct: dict[tuple[str, ...], Numbering] = {}
        for scheme in sorted(close, key=lambda scheme: -self._scores[scheme]):
            distinct.setdefault(tuple(map(scheme.axial_to_id, self._rim)), scheme)
        return list(distinct.values())[1:]

    def _settle(self) -> None:
        """Read the labels on which the best scheme and its contenders differ: the other parity, the far letters."""
        legible = self._labels.sample.tolist()
        for _ in range(_MAX_TO_SETTLE):
            best = self._best()
            telling = (
                index
                for rival in self._contenders(_DECISIVE)
                for index in legible
                if index not in self._read and self._name(rival, index) != self._name(best, index)
            )
            if (index := next(telling, None)) is None:
                return
            self._weigh(index)
