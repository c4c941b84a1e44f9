"""The size of hex that anchors imply, before any grid is known."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import median

from mapkit.digitize.grid.detection import MIN_SPACING
from mapkit.digitize.grid.seeds import same_size
from mapkit.geometry.candidate_schemes import oddness, schemes_naming
from mapkit.geometry.hexes import axial_to_point
from mapkit.geometry.inference import spread

_MAX_ANCHORS = 8


def implied_spacings(anchors: Mapping[str, Sequence[float]]) -> tuple[float, ...]:
    """Pixels from centre to centre, for the most usual readings of the ids on which most pairs of anchors agree.

    Only distances are compared, so it does not matter how the image is turned.
    """
    given = spread(sorted(anchors), _MAX_ANCHORS)
    if len(given) < 2:
        return ()
    agreement: dict[float, tuple[float, ...]] = {}
    for scheme in schemes_naming("flat", min(given, key=len), (0, 0)):
        if scheme.column.descending or scheme.row.descending:
            continue  # a mirror image of another scheme
        placed = [(anchors[i][:2], axial_to_point(axial, "flat")) for i in given if (axial := scheme.id_to_axial(i))]
        pairs = [(math.dist(p, q), math.dist(a, b)) for (p, a), (q, b) in combinations(placed, 2) if a != b and p != q]
        if len(placed) > len(given) / 2 and pairs:
            # A click may be anywhere in its hex, so that only the longer distances tell the size.
            longer = sorted(pairs, reverse=True)[: len(pairs) // 2 + 1]
            spacing = median(pixels / hexes for pixels, hexes in longer)
            if spacing < MIN_SPACING:
                continue  # as when a sheet's prefix is read as part of a count
            share = sum(same_size(pixels / hexes, spacing) for pixels, hexes in pairs) / math.comb(len(given), 2)
            rank = share, *(-odd for odd in oddness(scheme)[:2])
            agreement[spacing] = max(rank, agreement.get(spacing, rank))
    best = max(agreement.values(), default=None)
    return tuple(spacing for spacing, rank in agreement.items() if rank == best and rank[0] >= 1 / 3)
