"""One image of several sheets, each of which counts from its own corner."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Any

from mapkit.geometry.candidate_schemes import schemes_naming
from mapkit.geometry.hexes import Axial, Orientation, axial_to_point
from mapkit.geometry.inference import NEGATIVE_MARGIN, SAMPLE, spread
from mapkit.geometry.numbering import DOUBLED, Numbering, Stagger

MAX_SHEETS = 8
_COUNTS = (re.compile(r"(?:[0-9]{3,}|[0-9]+[.,:-][0-9]+)$"), re.compile(r"[A-Za-z]+[0-9]+$"))
_OTHER_PARITY: dict[Stagger, Stagger] = {"odd": "even", "even": "odd", DOUBLED[0]: DOUBLED[1], DOUBLED[1]: DOUBLED[0]}


@dataclass(frozen=True)
class SheetNumbering:
    """Sheets that count the same way. A hex is on the last one whose count has begun there."""

    schemes: tuple[Numbering, ...]
    start: tuple[int, int] = (1, 1)  # the first column and row of a sheet

    def sheet_at(self, axial: Axial) -> int:
        def lateness(sheet: int) -> tuple[int, int]:
            counts = self.schemes[sheet].axial_to_counts(axial)
            return sum(max(0, first - count) for first, count in zip(self.start, counts, strict=True)), sum(counts)

        return min(range(len(self.schemes)), key=lateness)

    def axial_to_id(self, axial: Axial) -> str:
        return self.schemes[self.sheet_at(axial)].axial_to_id(axial)

    def is_negative(self, axial: Axial) -> bool:
        return self.schemes[self.sheet_at(axial)].is_negative(axial)

    def body(self, axial: Axial) -> str:
        """A hex's id without its sheet's prefix."""
        return with_prefix(self.schemes[self.sheet_at(axial)], "").axial_to_id(axial)

    def lettered(self) -> SheetNumbering:
        """With A, B and so on before the ids, in rows from the top left, unless each sheet has a prefix of its own."""
        if len({scheme.literals[0] for scheme in self.schemes}) == len(self.schemes):
            return self
        corners = {s: axial_to_point(s.origin, s.orientation) for s in self.schemes}
        # A sheet that is lower by a few hexes is still in the same row.
        ordered = sorted(self.schemes, key=lambda s: corners[s][0] + MAX_SHEETS * corners[s][1])
        joint = "-" * bool(self.schemes[0].counters[0].letters)
        lettered = (with_prefix(s, chr(ord("A") + i) + joint + s.literals[0]) for i, s in enumerate(ordered))
        return replace(self, schemes=tuple(lettered))


def prefix_of(hex_id: str) -> str:
    """What stands before the column and row: B for B0105, and 2 for 2K7."""
    return next((hex_id[: found.start()] for counts in _COUNTS if (found := counts.search(hex_id))), "")


def by_prefix(ids: Mapping[str, Axial]) -> list[dict[str, Axial]]:
    groups: dict[str, dict[str, Axial]] = {}
    for hex_id in sorted(ids):
        groups.setdefault(prefix_of(hex_id), {})[hex_id] = ids[hex_id]
    return list(groups.values())


def with_prefix(scheme: Numbering, prefix: str) -> Numbering:
    return replace(scheme, format=prefix + scheme.format.removeprefix(scheme.literals[0]))


def schemes_like(scheme: Numbering, hex_id: str, axial: Axial) -> list[Numbering]:
    """The ways for another sheet, which counts as this one does, to give a hex an id. Its parity may differ."""
    staggers = dict.fromkeys((scheme.stagger, _OTHER_PARITY.get(scheme.stagger, scheme.stagger)))
    shapes = (replace(with_prefix(scheme, prefix_of(hex_id)), stagger=stagger) for stagger in staggers)
    return [pinned for shape in shapes if (pinned := shape.pinned(hex_id, axial))]


def joined(schemes: Sequence[Numbering], known: Collection[tuple[str, Axial]]) -> SheetNumbering:
    """The sheets together. Their counts start at 1, or at 0 if a known id shows that they do."""
    choices = (SheetNumbering(tuple(schemes), start) for start in ((1, 1), (0, 1), (1, 0), (0, 0)))
    return max(choices, key=lambda sheets: sum(sheets.axial_to_id(axial) == hex_id for hex_id, axial in known))


def infer_sheets(
    orientation: Orientation, ids: Mapping[str, Axial], extent: Sequence[Axial], stated: Mapping[str, Any]
) -> list[SheetNumbering]:
    """The numberings, the most usual first, under which ids with different prefixes are on sheets of their own."""
    groups = by_prefix(ids)
    if not 1 < len(groups) <= MAX_SHEETS:
        return []
    first, sample = next(iter(groups[0].items())), spread(extent, SAMPLE)
    found: dict[tuple[str, ...], SheetNumbering] = {}
    for shape in schemes_naming(orientation, *first, stated):
        if shape.literals[0] != prefix_of(first[0]):
            continue
        choices = [
            [s for s in schemes_like(shape, *min(group.items())) if all(s.axial_to_id(group[i]) == i for i in group)]
            for group in groups
        ]
        for schemes in islice(product(*choices), MAX_SHEETS):
            sheets = joined(schemes, ids.items())
            if _are_apart(schemes) and all(sheets.axial_to_id(axial) == hex_id for hex_id, axial in ids.items()):
                found.setdefault(tuple(map(sheets.axial_to_id, sample)), sheets)
    negative = {sheets: sum(map(sheets.is_negative, sample)) / len(sample) for sheets in found.values()}
    return [sheets for sheets, share in negative.items() if share <= NEGATIVE_MARGIN]


def _are_apart(schemes: Sequence[Numbering]) -> bool:
    """Sheets that start in one place are one sheet, with a slip in a prefix."""
    return len({scheme.counts_to_axial(1, 1) for scheme in schemes}) == len(schemes)
