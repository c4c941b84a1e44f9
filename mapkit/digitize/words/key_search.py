"""Where a sheet's terrain key is: among the text off the grid, a cluster of like words that name kinds of terrain."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from mapkit.digitize.grid.detection import DetectedGrid
from mapkit.digitize.lattice import Mask, Pixels
from mapkit.digitize.words.boxes import Box, enclosing
from mapkit.digitize.words.detection import detect_lines
from mapkit.digitize.words.finder import best_words, read_boxes, zooms_for
from mapkit.digitize.words.lettering import lettering_of
from mapkit.digitize.words.spelling import Word, view
from mapkit.digitize.words.terms import COMMON_CAPTIONS, is_key_title, meaning_of

_MAX_CAPTION_WORDS = 4
_MAX_ASPECT = 11  # a longer line is prose, and is not worth reading
_MAX_APART = 34  # heights of a capital between neighbours in a key
_MARGIN = 26  # likewise, round the words that are known to be in it
_TERM_GAIN = 5.0  # in log chance
_MIN_SCORE = 3  # kinds of terrain that are named; a title counts as two


@dataclass(frozen=True)
class KeyArea:
    box: Box  # runs as the captions do
    size: float  # the height of their capitals
    seeds: list[Box]  # words that are surely in the key


def words_off_the_grid(grid: DetectedGrid) -> list[Word]:
    wanted = np.ones(grid.pixels.shape[:2], np.uint8)
    # A key may cover part of the map. Its grid is then missing from several hexes together.
    hidden = np.append(~grid.gridded, False)
    is_covered = ~grid.gridded & (hidden[grid.lattice.neighbours].sum(axis=1) >= 4)
    is_covered |= ~grid.gridded & np.append(is_covered, False)[grid.lattice.neighbours].any(axis=1)
    for corners in grid.lattice.corners[grid.on_map & ~is_covered].round().astype(np.int32):
        cv2.fillConvexPoly(wanted, corners, 0)
    return words_in(grid.pixels, zooms_for(grid.lattice.spacing)[:2], wanted.view(bool))


def words_in(
    pixels: Pixels, zooms: Sequence[float], wanted: Mask | None = None, heights: tuple[float, float] = (0, math.inf)
) -> list[Word]:
    boxes = [box for zoom in zooms for box in detect_lines(pixels, zoom, wanted=wanted)]
    boxes = [box for box in boxes if heights[0] < box.height < heights[1]]
    prose = [Word("", box, 0.0) for box in boxes if box.width >= _MAX_ASPECT * box.height]
    words = read_boxes(pixels, [box for box in boxes if box.width < _MAX_ASPECT * box.height])
    return best_words([*map(partial(_as_term, pixels), words), *prose])


def _as_term(pixels: Pixels, word: Word) -> Word:
    """Small Chinese and Japanese print is misread stroke by stroke, so a common caption that nearly fits is taken."""
    if word.text.isascii() or len(word.text) > 3 or word.confidence > 0.97:
        return word
    box = word.box.turned(2) if abs(word.box.angle) > 150 and word.confidence < 0.8 else word.box
    views = [view(pixels, box, stretch) for stretch in (1.0, 1.3)]
    fits = {text: max(seen.likelihood(text) for seen in views) for text in (word.text, *COMMON_CAPTIONS)}
    best = max(COMMON_CAPTIONS, key=fits.__getitem__)
    gain = _TERM_GAIN * (1 + len(set(best) & set(word.text)))
    return Word(best, box, 0.97) if fits[best] > max(fits[word.text] - gain, -3 * _TERM_GAIN) else word


def key_areas(pixels: Pixels, words: Sequence[Word]) -> list[KeyArea]:
    """The likeliest first."""
    seeds = [word for word in words if len(word.text.split()) <= _MAX_CAPTION_WORDS and meaning_of(word.text)]
    sizes = [lettering_of(pixels, word).size for word in seeds]
    titles = [word.box for word in words if is_key_title(word.text)]

    def are_neighbours(one: int, other: int) -> bool:
        return (
            seeds[one].box.turn_from(seeds[other].box) < 20
            and abs(math.log(sizes[one] / sizes[other])) < math.log(1.5)
            and bool(seeds[one].box.gaps(seeds[other].box.corners).min() < _MAX_APART * sizes[one])
        )

    scored, left = [], set(range(len(seeds)))
    while left:
        cluster = [min(left)]
        for member in cluster:
            left.discard(member)
            cluster += [other for other in sorted(left - set(cluster)) if are_neighbours(member, other)]
        size = float(np.median([sizes[member] for member in cluster]))
        boxes = [seeds[member].box for member in cluster]
        box = enclosing([Box(boxes[0].x, boxes[0].y, 1, 1, usual_angle(boxes)), *boxes])
        has_title = any(box.gaps(title.center) < _MAX_APART * size and box.turn_from(title) < 20 for title in titles)
        if (score := len({meaning_of(seeds[member].text) for member in cluster}) + 2 * has_title) >= _MIN_SCORE:
            scored.append((score, KeyArea(box.grown(_MARGIN * size, _MARGIN * size), size, boxes)))
    return [area for _, area in sorted(scored, key=lambda pair: -pair[0])]


def usual_angle(boxes: Sequence[Box]) -> float:
    """The way that most of the text runs."""
    return min(boxes, key=lambda one: sum(other.width * min(one.turn_from(other), 30) for other in boxes)).angle
