"""Look for a dot or hyphen that is too small to be read in any one label.

In the mean of many labels noise and terrain fade, while a mark that they all have stays, as does the room left for it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mapkit.digitize.numbers.cells import Patches
from mapkit.digitize.numbers.fitting import PrintedNumbering
from mapkit.geometry.hexes import Axial

_MAX_LABELS = 80
_MIN_GAP = 0.16  # of the text's height, more than the narrowest gap; twice that beside letters, which differ in width
_MIN_MARK = 0.12  # of the strength of the digits


class Separator(NamedTuple):
    mark: str
    is_seen: bool  # else there is only room for it


def lost_separator(printed: PrintedNumbering, extent: Sequence[Axial]) -> Separator | None:
    """The mark that seems to stand between column and row, if the scheme has none: a dot, or a hyphen."""
    scheme, labels = printed.numbering, printed.labels
    if scheme.literals[1]:
        return None
    shapes = {}
    for index in labels.sample.tolist():
        hex_id = scheme.axial_to_id(extent[index])
        last = scheme.axial_to_counts(extent[index])[scheme.column_first]
        cut = len(hex_id) - len(scheme.counters[1].spell(last) + scheme.literals[2])
        if not set(hex_id[cut - 1 : cut + 1]) & set("1IJLT"):  # these leave room beside them
            shapes[index] = len(hex_id), cut
    if not shapes:
        return None
    length, cut = shape = Counter(shapes.values()).most_common(1)[0][0]
    lines = np.array([labels.line(index) for index in [i for i in shapes if shapes[i] == shape][:_MAX_LABELS]])
    line = np.median(lines[:, ::-1, ::-1] if printed.texts.upside_down else lines, axis=0)
    has_letters = any(counter.letters for counter in scheme.counters)
    return _mark_at(line, length, cut, _MIN_GAP * (1 + has_letters))


def _mark_at(line: Patches, length: int, cut: int, min_gap: float) -> Separator | None:
    """What stands in a wide gap after `cut` of the characters. The middle two thirds of the rows hold the text."""
    text = line[len(line) // 6 : -(len(line) // 6)]
    ink = np.abs(text - np.median(text[:, [0, 1, -2, -1]], axis=1, keepdims=True))
    # A dot or hyphen fills few rows, and none near the top, where the hollow of a 0 is closed.
    strokes = np.maximum(np.quantile(ink, 0.7, axis=0), ink[: len(text) // 3].max(axis=0))
    inked = np.flatnonzero(strokes > strokes.max() / 3)
    gaps = sorted(((a + 1, b) for a, b in pairwise(inked.tolist())), key=lambda gap: gap[0] - gap[1])[: length - 1]
    for start, end in gaps:
        is_wide = end - start - (gaps[-1][1] - gaps[-1][0]) * (length > 2) >= min_gap * len(text)
        if is_wide and abs((start + end) / 2 - inked[0] - cut / length * np.ptp(inked)) < len(text) / 3:
            rows = ink[:, (start + end - 1) // 2 : (start + end) // 2 + 1].mean(axis=1)
            is_midway = rows.argmax() < 0.75 * len(rows)
            is_seen = rows.max() - np.median(rows) > _MIN_MARK * ink.max()
            return Separator("-" if is_seen and is_midway else ".", bool(is_seen))
    return None
