"""A numbering for a map that prints none."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mapkit.geometry.candidate_schemes import restated
from mapkit.geometry.hexes import Axial, Orientation
from mapkit.geometry.inference import rim_hexes
from mapkit.geometry.numbering import Counter, Numbering


def made_up(orientation: Orientation, extent: Sequence[Axial], stated: Mapping[str, Any]) -> Numbering:
    """Count from 1 at the map's edges, staggered so that the corner hex is the first."""
    rim = rim_hexes(extent)
    plain = Numbering(orientation)
    highest = max(max(counts) for counts in map(_from_one(plain, rim).axial_to_counts, rim))
    counter = Counter(digits=max(2, len(str(highest))))
    even = replace(plain, column=counter, row=counter)
    schemes = [_from_one(restated(scheme, stated), rim) for scheme in (even, replace(even, stagger="odd"))]

    def raggedness(scheme: Numbering) -> tuple[int, int]:
        sums = [sum(scheme.axial_to_counts(axial)) for axial in rim]
        return min(sums), sum(sums)

    return min(schemes, key=raggedness)


def _from_one(scheme: Numbering, rim: list[Axial]) -> Numbering:
    for _ in range(2):  # moving by an odd number of lanes changes the count along them
        column, row = map(min, zip(*map(scheme.axial_to_counts, rim), strict=True))
        scheme = scheme.moved((1, 1), scheme.counts_to_axial(column, row))
    return scheme
