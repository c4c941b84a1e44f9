"""Every scheme under which one hex has one id, and how usual each is."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations, product
from typing import Any

from mapkit.geometry.hexes import Axial, Orientation
from mapkit.geometry.numbering import DOUBLED, MAX_COUNT_LENGTH, STAGGERS, Counter, Numbering

_RUN = re.compile(r"[0-9]+|[A-Z]+|[a-z]+")
_SKIPS = ("", "IO", "I", "O")  # the commonest first
_MAX_RUNS = 4  # the counts are among the last few runs of an id
_Span = tuple[int, int]


def schemes_naming(
    orientation: Orientation, hex_id: str, axial: Axial, stated: Mapping[str, Any] | None = None
) -> list[Numbering]:
    """The schemes that give this hex this id and agree with what is stated, the most usual first."""
    shapes = _shapes(orientation, hex_id)
    if stated:
        shapes = (restated(shape, stated) for shape in shapes)
    pinned = (shape.pinned(hex_id, axial) for shape in dict.fromkeys(shapes))
    return sorted((scheme for scheme in pinned if scheme), key=oddness)


def restated(scheme: Numbering, stated: Mapping[str, Any]) -> Numbering:
    """The scheme with the parts that are stated, in the shape of `Numbering.to_json`, put in place of its own."""
    own = scheme.to_json()
    counters = {name: {**own[name], **stated.get(name, {})} for name in ("column", "row")}
    return Numbering.from_json(scheme.orientation, {**own, **stated, **counters})


def oddness(scheme: Numbering) -> tuple[int, ...]:
    """A sort key: how far a scheme is from what most maps do, in spelling and then in geometry."""
    prefix, separator, suffix = scheme.literals
    first, second = scheme.counters
    wording = sum(map(str.isalnum, separator + suffix)) + sum(map(str.isdigit, prefix[-2:]))
    lettering = sum(
        (counter.letters == "spreadsheet") + 2 * (_SKIPS.index(counter.skip) if counter.skip in _SKIPS else 0)
        for counter in (first, second)
    )
    return (
        wording,
        _padding_oddness(first, separator, second) + lettering,
        (scheme.stagger not in ("odd", "even")) + first.descending + second.descending,
        not scheme.column_first,
    )


def _padding_oddness(first: Counter, separator: str, second: Counter) -> int:
    widths = [counter.digits for counter in (first, second) if not counter.letters]
    if len(widths) < 2:
        return sum(widths) - len(widths)  # A1
    if not separator:
        return 2 * abs(widths[0] - widths[1]) + (widths[1] == 1)  # 0101
    if separator == "." and widths == [1, 2]:
        return 0  # 1.01
    return 2 * abs(widths[0] - widths[1]) + widths[1]  # 1,1 and then 01-01


def _shapes(orientation: Orientation, hex_id: str) -> Iterator[Numbering]:
    if "{column}" in hex_id or "{row}" in hex_id:
        return
    for (start, cut), (resume, end) in _count_spans(hex_id):
        one, two = hex_id[start:cut], hex_id[resume:end]
        firsts, seconds = counters_writing(one), counters_writing(two)
        if cut == resume and one[-1].isdigit() and two.isdigit() and len(two) > 1:
            seconds = [counter for counter in seconds if counter.digits > 1]  # else 111 could be cut in two ways
        for first, second, down_first, down_second in product(firsts, seconds, (False, True), (False, True)):
            counters = replace(first, descending=down_first), replace(second, descending=down_second)
            for names, (column, row) in ((("{column}", "{row}"), counters), (("{row}", "{column}"), counters[::-1])):
                text = hex_id[:start] + names[0] + hex_id[cut:resume] + names[1] + hex_id[end:]
                yield from (Numbering(orientation, text, column, row, stagger) for stagger in (*STAGGERS, *DOUBLED))


def _count_spans(hex_id: str) -> Iterator[tuple[_Span, _Span]]:
    """Where in an id the two counts may stand: two runs of digits or letters, or the two ends of one."""
    runs = [run.span() for run in _RUN.finditer(hex_id) if len(run[0]) <= 2 * MAX_COUNT_LENGTH][-_MAX_RUNS:]
    pairs = list(combinations(runs, 2))
    for start, end in runs:
        if hex_id[start].isdigit() or (len(runs) == 1 and end - start == 2):
            pairs += [((start, cut), (cut, end)) for cut in range(start + 1, end)]

    def signed(span: _Span) -> list[_Span]:
        return [span, (span[0] - 1, span[1])] if hex_id[: span[0]].endswith("-") else [span]

    for one, two in pairs:
        if not any(map(str.isdigit, hex_id[one[1] : two[0]])):
            yield from product(signed(one), signed(two))


def counters_writing(text: str) -> list[Counter]:
    """The ways of counting that can write this text."""
    body = text.removeprefix("-")
    if body.isdigit():
        counters = [Counter(digits=digits) for digits in range(1, len(body) + 1)]
    else:
        repeated = [Counter(letters="repeated", skip=skip, lowercase=body.islower()) for skip in _SKIPS]
        counters = repeated + [replace(counter, letters="spreadsheet") for counter in repeated]
    return [counter for counter in counters if counter.read(text) is not None]
