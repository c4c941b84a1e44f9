"""A class whose examples show several styles: is it drawn in all of them, or does another line hide it in places?

Examples of a style fall on its typical strokes. Those that only lie under another line are few, or on the fringe of
that line's style. So a common style besides the best attested one is learnt only once typical examples vouch for it.
"""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexsides.styles import squared_distances
from mapkit.digitize.lattice import Indices, Mask, Singles

# In the space of styles.
LINK = 1.4  # examples this near each other are of one variant
CLAIM = 1.65  # an example may bring strokes this near it into its class
SETTLED = 0.4  # a stroke this near an example without the class is claimed by none
TYPICAL = 0.7  # an example this far from a stroke vouches for it by 1/e

MIN_SUPPORT = 1.5  # in examples, for the median stroke of a variant
RIVAL = 0.75  # of the best support; a variant that has this much is as well attested
COMMON = 1 / 3  # of the strokes of the best attested variant; a smaller one can do little harm
MIN_STROKES = 6
MAX_COMPARED = 300


def unproven(examples: Singles, points: Singles, lacking: Singles, excused: Mask) -> tuple[Mask, list[Indices]]:
    """The examples that claim too much, and for each of their variants the `points` claimed, the most typical first.

    `lacking` is how far each of the points is from the examples without the class. `excused` examples need no proof.
    """
    variants = _variants(examples)
    withheld, names = np.zeros(len(examples), bool), np.unique(variants)
    if len(names) < 2:
        return withheld, []
    apart = squared_distances(points, examples)
    owners = np.where((apart.min(axis=1) < CLAIM**2) & (lacking > SETTLED), variants[apart.argmin(axis=1)], -1)
    claims = [np.flatnonzero(owners == name) for name in names]
    vouched = np.exp(apart / -(TYPICAL**2)).sum(axis=1)
    supports = [float(np.median(vouched[claim])) if len(claim) >= MIN_STROKES else 0.0 for claim in claims]
    best, disputed = int(np.argmax(supports)), []
    for name, claim, support in zip(names, claims, supports, strict=True):
        common = len(claim) >= COMMON * len(claims[best]) + MIN_STROKES
        if common and not excused[variants == name].all() and support < min(MIN_SUPPORT, RIVAL * supports[best]):
            withheld |= variants == name
            spread = squared_distances(points[claim], points[claim[:: 1 + len(claim) // MAX_COMPARED]])
            disputed.append(claim[np.argsort(np.median(spread, axis=1), kind="stable")])
    return withheld, disputed


def _variants(examples: Singles) -> Indices:
    """For each example's point, the first example of its variant: single linkage."""
    linked = squared_distances(examples, examples) < LINK**2
    variants, before = np.arange(len(examples)), np.full(len(examples), -1)
    while not np.array_equal(variants, before):
        variants, before = np.where(linked, variants, len(examples)).min(axis=1, initial=len(examples)), variants
    return variants
