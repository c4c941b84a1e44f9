"""All the lines of text on a picture. The detector looks at several scales, and the best reading of each is kept."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from mapkit.digitize.lattice import Lattice, Pixels
from mapkit.digitize.words.boxes import Box, near_pairs
from mapkit.digitize.words.detection import detect_lines, tile_count
from mapkit.digitize.words.spelling import Word, upright_view

Fraction = Callable[[float], None]  # called with the share of the work that is done

_FINE_SPACING = 130  # pixels between hex centres at which the smallest names are large enough to be found
_MAX_ZOOM = 2.5
_SCALES = (1, 0.55, 0.3)
_DETECTION_SHARE = 0.6  # of the time
_MIN_CONFIDENCE = 0.6
_SURE = 0.97
_SAME_BOX = 0.55  # intersection over union
_SAME_END = 0.4  # heights
_RIVAL_BOX = 0.4  # the share of the smaller box that the other covers
_MIN_ALIKE_NUMBERS = 12
_ALIKE = 0.05  # hex units


def zooms_for(spacing: float) -> list[float]:
    return [scale * min(max(_FINE_SPACING / spacing, 1), _MAX_ZOOM) for scale in _SCALES]


def find_words(pixels: Pixels, zooms: Sequence[float], lattice: Lattice | None, done: Fraction) -> list[Word]:
    """Every reading of every line, rival ones too. With a lattice, most of the hex numbers are passed over."""
    tiles = sum(tile_count(pixels, zoom) for zoom in zooms)
    counter = iter(range(1, tiles + 1))
    boxes = [
        box
        for zoom in zooms
        for box in detect_lines(pixels, zoom, lambda: done(_DETECTION_SHARE * next(counter) / tiles))
    ]
    words = read_boxes(pixels, boxes, lattice, lambda share: done(_DETECTION_SHARE + (1 - _DETECTION_SHARE) * share))
    return [word for word in words if word.confidence >= _MIN_CONFIDENCE]


def read_boxes(
    pixels: Pixels, boxes: Sequence[Box], lattice: Lattice | None = None, done: Fraction = lambda _: None
) -> list[Word]:
    twins: dict[int, list[int]] = {}
    for first, second in near_pairs(boxes):
        shared = boxes[first].shared_area(boxes[second])
        is_longer = boxes[second].width - boxes[first].width > 2 * _SAME_END * boxes[first].height
        if shared > _SAME_BOX * (boxes[first].area + boxes[second].area - shared) and not is_longer:
            twins.setdefault(second, []).append(first)
    numbers = _HexNumbers(lattice) if lattice else None
    words: dict[int, Word] = {}
    for index, box in enumerate(boxes):
        done(index / len(boxes))
        is_settled = any(words[twin].confidence > _SURE for twin in twins.get(index, ()) if twin in words)
        if not is_settled and not (numbers and numbers.is_one(box)):
            words[index] = upright_view(pixels, box).word()
            if numbers:
                numbers.learn(box, words[index])
    return list(words.values())


class _HexNumbers:
    """Learns which boxes, by their size and their position in a hex, never hold a word: hex numbers and textures."""

    def __init__(self, lattice: Lattice) -> None:
        self._lattice = lattice
        self._seen = np.empty((0, 4))
        self._is_word: list[bool] = []

    def _key(self, box: Box) -> list[float]:
        offsets = box.center - self._lattice.centers
        offset = offsets[(offsets**2).sum(axis=1).argmin()]
        return [value / self._lattice.spacing for value in (*offset, *np.ptp(box.corners, axis=0) / 2)]

    def learn(self, box: Box, word: Word) -> None:
        self._seen = np.vstack([self._seen, self._key(box)])
        self._is_word.append(word.letters > 2 and word.confidence >= _SURE)

    def is_one(self, box: Box) -> bool:
        alike = np.flatnonzero((np.abs(self._seen - self._key(box)) < _ALIKE).all(axis=1))
        return len(alike) >= _MIN_ALIKE_NUMBERS and not any(self._is_word[index] for index in alike)


def best_words(words: Iterable[Word]) -> list[Word]:
    """One reading for each piece of print: of rivals, the one with the most characters that are surely read."""
    ranked = sorted(words, key=lambda word: (-_worth(word), word.box.y, word.box.x))
    beaten: set[int] = set()
    for first, second in near_pairs([word.box for word in ranked]):
        if first not in beaten and are_rivals(ranked[first].box, ranked[second].box):
            beaten.add(second)
    return [word for index, word in enumerate(ranked) if index not in beaten]


def are_rivals(one: Box, other: Box) -> bool:
    one, other = (box.grown(0, -0.2 * box.height) for box in (one, other))  # the margins of close lines overlap
    return one.shared_area(other) > _RIVAL_BOX * min(one.area, other.area)


def _worth(word: Word) -> float:
    digits = sum(map(str.isdigit, word.text))
    return (word.letters + (-0.5 if word.letters > digits else 0.5) * digits) * word.confidence**4
