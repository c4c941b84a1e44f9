"""Maps from the generator that the networks were trained on, with seeds that they never saw."""

import random
from functools import cache

import numpy as np
from random_maps import RandomMap

SEEDS = (1_000_001, 1_000_002, 1_000_003)
SPOILERS = {
    "as drawn": lambda pixels: pixels,
    "grey": lambda pixels: np.repeat(pixels.mean(axis=2, keepdims=True), 3, axis=2).astype(np.uint8),
    "swapped": lambda pixels: np.ascontiguousarray(pixels[..., [1, 2, 0]]),
}


@cache
def drawn(seed):
    return RandomMap(seed, 13, kingdoms=True)


@cache
def scanned(seed):
    return drawn(seed).scanned()


def in_sight(seed):
    return np.flatnonzero((np.abs(drawn(seed).lattice.centers / drawn(seed).size - 0.5) < 0.46).all(axis=1)).tolist()


def examples(truth, count=5):
    chance, chosen = random.Random(0), []
    for name in [None, *sorted(set().union(*truth.values()))]:
        places = [at for at, classes in truth.items() if name in classes or not (name or classes)]
        chosen += chance.sample(places, min(count, len(places)))
    return {at: truth[at] for at in chosen}


def wrong(reading, truth):
    return {at for at, classes in truth.items() if reading.classes[at] != classes}
