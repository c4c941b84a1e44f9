"""A numbering for a map that prints none."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mapkit.geometry.candidate_schemes import restated
from mapkit.geometry.hexes import Axial, Orientation
from mapkit.geometry.inference import rim_hexes
from mapkit.geometry.numbering import DOUBLED, Counter, Numbering


def made_up(orientation: Orientation, extent: Sequence[Axial], stated: Mapping[str, Any]) -> Numbering:
    """Count from 1 at the map's edges, staggered so that the corner hex is the first."""
    rim = rim_hexes(extent)
    plain = Numbering(orientation)
    doubling = {"stagger": stated["stagger"]} if stated.get("stagger") in DOUBLED else {}
    highest = max(max(counts) for counts in map(_from_one(restated(plain, doubling), rim).axial_to_counts, rim))
    counter = Counter(digits=max(2, len(str(highest))))
    even = replace(plain, column=counter, row=counter)
    schemes = [_from_one(restated(scheme, stated), rim) for scheme in (even, replace(even, stagger="odd"))]

    def raggedness(scheme: Numbering) -> tuple[int, int]:
        sums = [sum(scheme.axial_to_counts(axial)) for axial in rim]
        return min(sums), sum(sums)

    return min(schemes, key=raggedness)


def _from_one(scheme: Numbering, rim: list[Axial]) -> Numbering:
    if scheme.stagger in DOUBLED:
        lowest = [min(counts) for counts in zip(*map(scheme.axial_to_counts, rim), strict=True)]
        column, row = (count - low + 1 for count, low in zip(scheme.axial_to_counts(rim[0]), lowest, strict=True))
        extra = 0 if scheme.has_counts(column, row) else 1
        return scheme.moved((column, row + extra) if scheme.orientation == "flat" else (column + extra, row), rim[0])
    for _ in range(2):  # moving by an odd number of lanes changes the count along them
        column, row = map(min, zip(*map(scheme.axial_to_counts, rim), strict=True))
        scheme = scheme.moved((1, 1), scheme.counts_to_axial(column, row))
    return scheme
