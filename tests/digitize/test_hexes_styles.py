"""Terrain and features in the hardest styles of the map generator, so that a loss of accuracy fails a test.

The network was not trained on these seeds. The figures are tests, and no measure of accuracy on published maps.
"""

from functools import cache

import numpy as np
import pytest

from mapkit.digitize.hexes import HexReader
from mapkit.digitize.hexes.artwork import hex_points, sample_colors
from support.generated import SEEDS, SPOILERS, drawn, examples, in_sight, scanned, wrong


@cache
def reader(seed, spoiler="as drawn"):
    pixels, lattice = scanned(seed)
    return HexReader(SPOILERS[spoiler](pixels), lattice)


def patterns(seed):
    """The terrain of each hex that plainly has one pattern, or none."""
    lattice, found = drawn(seed).lattice, {}
    kinds = sample_colors(drawn(seed).kinds["pattern"], lattice, slice(None), hex_points(lattice.orientation, 4)[0])
    for at in in_sight(seed):
        shares = np.bincount(kinds[at], minlength=2) / len(kinds[at])
        if np.count_nonzero(shares[1:] > 0.02) == (shares[1:].max() > 0.35):
            found[at] = frozenset([str(shares[1:].argmax() if shares[0] < 0.65 else "plain")])
    return found


def symbols(seed):
    return {at: frozenset(map(str, np.flatnonzero(drawn(seed).symbols[at]))) for at in in_sight(seed)}


def share_right(layer, truth_of, spoiler):
    readings = {seed: getattr(reader(seed, spoiler), layer)(examples(truth_of(seed))) for seed in SEEDS}
    errors = sum(len(wrong(reading, truth_of(seed))) for seed, reading in readings.items())
    return 1 - errors / sum(len(truth_of(seed)) for seed in SEEDS)


@pytest.mark.parametrize("spoiler", SPOILERS)
def test_patterns_are_read_across_the_tints_of_kingdoms(spoiler):
    assert share_right("terrain", patterns, spoiler) > 0.94


@pytest.mark.parametrize("spoiler", SPOILERS)
def test_symbols_are_found_among_patterns_lines_and_lettering(spoiler):
    assert share_right("features", symbols, spoiler) > (0.7 if spoiler == "grey" else 0.78)


@pytest.mark.parametrize(("layer", "truth_of"), [("terrain", patterns), ("features", symbols)])
def test_answers_mend_at_least_as_much_as_they_spoil(layer, truth_of):
    mended = spoiled = 0
    for seed in SEEDS:
        truth, read = truth_of(seed), getattr(reader(seed), layer)
        reading = read(given := examples(truth))
        for _ in range(6):
            asked = [question.place for question in reading.questions if question.place in truth.keys() - given.keys()]
            given |= {at: truth[at] for at in asked[:1]}
            before, after = wrong(reading, truth), wrong(reading := read(given), truth)
            mended, spoiled = mended + len(before - after), spoiled + len(after - before)
    assert mended >= spoiled


def test_examples_that_lie_close_together_teach_the_whole_map():
    errors = total = 0
    for seed in SEEDS:
        truth, centers, given = patterns(seed), drawn(seed).lattice.centers, {}
        for classes in set(truth.values()):
            places = [at for at in truth if truth[at] == classes]
            given |= dict.fromkeys(
                sorted(places, key=lambda at: np.hypot(*centers[at] - centers[places[0]]))[:5], classes
            )
        errors, total = errors + len(wrong(reader(seed).terrain(given), truth)), total + len(truth)
    assert errors / total < 0.06


def test_a_whole_map_may_be_given_as_examples():
    truth = patterns(SEEDS[0])
    given = {at: classes for at, classes in truth.items() if at % 5}
    assert len(wrong(reader(SEEDS[0]).terrain(given), truth)) <= 1


def test_the_description_does_not_depend_on_where_arrays_lie_in_memory():
    first, kept = reader(SEEDS[0]).description, []
    for size in (3, 5):
        kept.append([np.empty(size * 1001 * 2**power, np.uint8) for power in range(8)])
        again = HexReader(scanned(SEEDS[0])[0].copy(), scanned(SEEDS[0])[1]).description
        assert np.array_equal(again.looks, first.looks)
        assert all(map(np.array_equal, again.marks, first.marks))
