"""Fit a numbering to the labels that a map has in its margins, for columns and for rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from statistics import fmean

from mapkit.digitize.lattice import Lattice, Pixels
from mapkit.digitize.numbers.fitting import AGREES
from mapkit.digitize.numbers.label_texts import LabelText
from mapkit.digitize.numbers.margin_labels import MIN_LABELS, Series, find_series
from mapkit.digitize.numbers.recognition import recognizer
from mapkit.geometry.candidate_schemes import counters_writing
from mapkit.geometry.hexes import LANE_PITCH, Axial, Orientation, Point, axial_to_point
from mapkit.geometry.inference import rim_hexes, spread
from mapkit.geometry.numbering import DOUBLED, STAGGERS, Counter, Numbering

_MAX_TRIED = 6  # series for each axis
_MAX_READ = 12  # labels of a series
_SAME_MISS = 0.1  # hex units


@dataclass(frozen=True)
class _Count:
    """A series that counts."""

    counter: Counter
    rise: float  # for each step of the series, and never negative
    labels: list[tuple[Point, int]]  # where each lies, as (across the lanes, along them), and its number


def read_margins(pixels: Pixels, lattice: Lattice, extent: Sequence[Axial]) -> list[Numbering]:
    """The scheme that the margins give, followed by any that they leave open. Empty if they give none."""
    orientation = lattice.orientation
    lane_axis = int(orientation == "pointy")
    lane = next(_counts(find_series(pixels, lattice, lane_axis), orientation, (1,)), None)
    along = list(_counts(find_series(pixels, lattice, 1 - lane_axis), orientation, (0.5, 1))) if lane else []
    if not lane or not along:
        return []
    alike = [count for count in along if (count.counter, count.rise) == (along[0].counter, along[0].rise)]
    rim = rim_hexes(extent)
    misses = _misses(orientation, lane, replace(along[0], labels=[x for count in alike for x in count.labels]), rim)
    close = [scheme for scheme, miss in misses.items() if miss < min(misses.values()) + _SAME_MISS]
    close.sort(key=lambda scheme: scheme.stagger.startswith("slant"))  # one side's labels cannot tell a slant

    def first_numbers(scheme: Numbering) -> list[int]:
        """The lowest number along the even lanes, and along the odd ones."""
        counts = [scheme.axial_to_counts(axial)[:: 1 - 2 * lane_axis] for axial in rim]
        return [min((n for lane, n in counts if lane % 2 == parity), default=1) for parity in (0, 1)]

    # A label level with one lane's hex is midway between two hexes of the next lane.
    return [scheme for scheme in close if first_numbers(scheme) == [1, 1]][:1] or close


def _counts(candidates: list[Series], orientation: Orientation, rises: tuple[float, ...]) -> Iterator[_Count]:
    """The first series that counts on each side of the map."""
    sides = set()
    for series in candidates[:_MAX_TRIED]:
        if series.side not in sides and (count := _read(series, orientation, rises)):
            sides.add(series.side)
            yield count


def _read(series: Series, orientation: Orientation, rises: tuple[float, ...]) -> _Count | None:
    """The count that most of the labels follow, by hypothesis and test on ever more of them."""
    texts: dict[int, LabelText] = {}
    steps: list[int] = series.steps.tolist()
    for most in (2, MIN_LABELS, _MAX_READ):
        for word in spread(range(len(steps)), most):
            if word not in texts:
                texts[word] = LabelText(recognizer().read(series.line(word)))
        choices = [
            (replace(counter, descending=sign < 0), rise, _numbers(counter.read(text) or 0, sign * rise, seed, steps))
            for seed, label in texts.items()
            for text in (label.likeliest, label.likeliest.upper())
            if text.isalpha() or text.isdigit()
            for counter, rise, sign in product(counters_writing(text), rises, (1, -1))
        ]

        def evidence(counter: Counter, numbers: dict[int, int]) -> float:
            return sum(texts[word].evidence(counter.spell(numbers[word])) for word in texts if word in numbers)

        if not choices:
            return None
        counter, rise, numbers = max(choices, key=lambda choice: evidence(choice[0], choice[2]))
        agreeing = [w for w in texts if w in numbers and texts[w].chance(counter.spell(numbers[w])) >= AGREES]
        if len(agreeing) < len(texts) / 2:
            return None
    if len(agreeing) < MIN_LABELS:
        return None
    centers = series.centers[:, :: 1 if orientation == "flat" else -1].tolist()
    return _Count(counter, rise, [((centers[word][0], centers[word][1]), numbers[word]) for word in agreeing])


def _numbers(number: int, slope: float, seed: int, steps: list[int]) -> dict[int, int]:
    """The whole number that each word has if the seed has this one."""
    numbers = {word: number + slope * (step - steps[seed]) for word, step in enumerate(steps)}
    return {word: int(value) for word, value in numbers.items() if value % 1 == 0}


def _misses(orientation: Orientation, lanes: _Count, along: _Count, rim: list[Axial]) -> dict[Numbering, float]:
    """For each scheme, how far the labels are, on average, from level with their hexes in the two nearest lanes."""
    turn = 1 if orientation == "flat" else -1
    (place, _), number = lanes.labels[0]
    low, high = min(axial[::turn][0] for axial in rim), max(axial[::turn][0] for axial in rim)

    def near(point: Point) -> list[tuple[int, int]]:
        """The two lanes that are nearest to a label, and the number of each."""
        first = min(max(round(point[0] / LANE_PITCH), low), high - 1)
        sign = -1 if lanes.counter.descending else 1
        return [(lane, number + sign * (lane - round(place / LANE_PITCH))) for lane in (first, first + 1)]

    def pair(a: int, b: int) -> tuple[int, int]:
        return (a, b) if turn == 1 else (b, a)

    def miss(scheme: Numbering) -> float:
        return fmean(
            abs(axial_to_point(scheme.counts_to_axial(*pair(lane, n)), orientation)[::turn][1] - point[1])
            for point, n in along.labels
            for _, lane in near(point)
            if scheme.has_counts(*pair(lane, n))
        )

    point, n = along.labels[0]
    schemes = (
        shape.moved(pair(count, n), pair(lane, round(point[1] - lane / 2) + shift))
        for shape in _shapes(orientation, (lanes.counter, along.counter)[::turn], is_doubled=along.rise == 1)
        for (lane, count), shift in product(near(point), (0, -1, 1))
        if shape.has_counts(count, n)
    )
    return {scheme: miss(scheme) for scheme in schemes}


def _shapes(orientation: Orientation, counters: tuple[Counter, ...], is_doubled: bool) -> list[Numbering]:
    """Letters come first in an id. Two numbers are a column and a row of two digits, as most maps print them."""
    column, row = counters
    text = "{row}{column}" if row.letters and not column.letters else "{column}{row}"
    if column.letters and row.letters:
        text = "{column}-{row}"
    elif not column.letters and not row.letters:
        column, row = (replace(counter, digits=max(2, counter.digits)) for counter in counters)
    return [Numbering(orientation, text, column, row, stagger) for stagger in (DOUBLED if is_doubled else STAGGERS)]
