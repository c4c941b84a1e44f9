"""Barriers and routes in the styles of the map generator, so that a loss of accuracy fails a test.

Each map has up to four styles of both, which share inks on purpose.
The figures are tests, and no measure of accuracy on published maps.
"""

from functools import cache

import numpy as np
import pytest

from mapkit.digitize.hexsides import HexsideReader
from support.generated import SEEDS, SPOILERS, drawn, examples, in_sight, scanned, wrong

LAYERS = ("barriers", "routes")


@cache
def reader(seed, spoiler):
    pixels, lattice = scanned(seed)
    return HexsideReader(SPOILERS[spoiler](pixels), lattice)


def lines(seed, layer):
    """The styles on each hexside between two hexes that are in sight."""
    offsets, sides = drawn(seed).offsets[LAYERS.index(layer)], drawn(seed).lattice.sides
    seen = np.flatnonzero(np.isin(sides[:, ::2], in_sight(seed)).all(axis=1)).tolist()
    return {side: frozenset(map(str, np.flatnonzero(~np.isnan(offsets[:, side])))) for side in seen}


@pytest.mark.parametrize("spoiler", SPOILERS)
@pytest.mark.parametrize("layer", LAYERS)
def test_lines_are_found_among_patterns_shores_and_lettering(layer, spoiler):
    errors = drawn_on = 0
    for seed in SEEDS:
        truth = lines(seed, layer)
        errors += len(wrong(getattr(reader(seed, spoiler), layer)(examples(truth)), truth))
        drawn_on += sum(map(bool, truth.values()))
    assert errors / drawn_on < (0.25 if layer == "barriers" and spoiler != "grey" else 0.48)
