"""Repeated symbols. The plainest symbol and those most like it are examples, from which the reader finds the rest;
then the plainest that is left, and so on."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.first_look.found import Found
from mapkit.digitize.hexes import HexReader
from mapkit.digitize.lattice import Indices, Singles
from mapkit.digitize.learning.activations import unit

MAX_SYMBOLS = 4
MAX_TRIES = 8
MAX_CANDIDATES = 400
MIN_STRENGTH = 0.3  # where 1 is a sure symbol
MIN_LIKENESS = 0.7  # a cosine
MIN_REPEATS = 3
MAX_SHARE = 0.15  # of the hexes; what is commoner is a terrain
SEEDS = 6
PATTERN = 0.7  # a symbol must be this sure, beside the sign that the hex has a pattern instead
INSIDE, PART = 0.8, 0.25  # shares of the symbol's hexes, and of the whole's


def find_symbols(reader: HexReader, terrains: list[Found]) -> list[Found]:
    """The plainest first. What a terrain already stands for is left out."""
    description = reader.description
    strength, pattern = (np.linalg.norm(description.heads[head], axis=1) for head in ("symbol", "pattern"))
    parts = [description.heads["symbol"], np.sqrt(description.shares["color", "symbol"])]
    points = unit(np.hstack([unit(part) for part in parts]))
    left, found = strength > MIN_STRENGTH, list[Found]()
    for _ in range(MAX_TRIES):
        if len(found) == MAX_SYMBOLS or len(seeds := _seeds(points, strength * left)) < MIN_REPEATS:
            break
        known = {place: frozenset[str]() for other in found for place in other.examples.tolist()}
        reading = reader.features(known | dict.fromkeys(seeds.tolist(), frozenset(["symbol"])))
        members = np.flatnonzero([bool(classes) for classes in reading.classes])
        left[seeds] = False
        typical = np.median(strength[members])
        if len(members) > MAX_SHARE * len(points) or typical < max(MIN_STRENGTH, PATTERN * np.median(pattern[members])):
            continue
        left[members] = False
        if not any(_is_part_of(members, other.members) for other in (*terrains, *found)):
            is_first = all(other.likely != "town" for other in (*terrains, *found))
            color = np.median(reader.colors[seeds], axis=0)
            found.append(Found("features", members, seeds, color, "town" if is_first else ""))
    return found


def _seeds(points: Singles, strength: Singles) -> Indices:
    """The few hexes that are strongest and most alike."""
    candidates = np.argsort(-strength, kind="stable")[:MAX_CANDIDATES]
    likeness = points[candidates] @ points[candidates].T
    merits = (likeness > MIN_LIKENESS) * likeness * strength[candidates] * (strength[candidates, None] > 0)
    nearest = np.argsort(-merits, axis=1, kind="stable")[:, :SEEDS]
    best = np.take_along_axis(merits, nearest, 1).sum(axis=1).argmax()
    seeds: Indices = candidates[nearest[best][merits[best, nearest[best]] > 0]]
    return seeds


def _is_part_of(members: Indices, whole: Indices) -> bool:
    """Nearly all lie in `whole`, and are so much of it that they are likely to be its own pattern."""
    inside = len(np.intersect1d(members, whole))
    return inside > INSIDE * len(members) and inside > PART * len(whole)
