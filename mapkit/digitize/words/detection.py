"""Finding lines of text with a DB (differentiable binarization) network, which marks the shrunken core of each."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from itertools import product

import cv2
import numpy as np

from mapkit.digitize.lattice import Mask, Pixels
from mapkit.digitize.numbers.recognition import Model
from mapkit.digitize.words.boxes import Box

_TILE = 896  # pixels; the network's memory grows with the area that it sees at once
_MARGIN = 32  # round a tile, seen but not used
_STRIDE = 32  # the network takes only multiples of this
_MIN_WANTED = 48
_CORE_LEVEL = 0.2
_MIN_CORE_SCORE = 0.4
_MIN_CORE_HEIGHT = 2
_UNCLIP_RATIO = 1.5
_MAX_SLANT_IGNORED = 4  # degrees
_MIN_ASPECT_WITH_ANGLE = 1.8  # a stubbier core tells nothing of how its text is turned


@cache
def _model() -> Model:
    return Model("det")


def tile_count(pixels: Pixels, zoom: float) -> int:
    return int(np.prod(np.ceil(np.round(np.array(pixels.shape[:2]) * zoom) / _TILE)))


def detect_lines(
    pixels: Pixels, zoom: float, on_tile: Callable[[], None] = lambda: None, wanted: Mask | None = None
) -> list[Box]:
    """The lines of text seen with the picture so many times larger. Each runs to the right, or is upright.

    With `wanted`, which is a mask of the picture, only the lines that lie mostly in it.
    """
    height, width = (max(1, round(length * zoom)) for length in pixels.shape[:2])
    scaled = cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)
    cores = np.zeros((height, width), np.uint8)
    for top, left, bottom, right in _tiles(height, width, wanted):
        above, before = min(top, _MARGIN), min(left, _MARGIN)
        tile = scaled[top - above : bottom + _MARGIN, left - before : right + _MARGIN]
        padded = np.pad(tile, [(0, -length % _STRIDE) for length in tile.shape[:2]] + [(0, 0)], mode="edge")
        marked = _model().run(padded.astype(np.float32) / 127.5 - 1)[0]
        part = cores[top:bottom, left:right]
        part[:] = 255 * marked[above : above + part.shape[0], before : before + part.shape[1]]
        on_tile()
    contours, _ = cv2.findContours((cores > 255 * _CORE_LEVEL).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    boxes = [box.scaled(1 / zoom) for contour in contours if (box := _line(cores, contour))]
    if wanted is not None:
        boxes = [box for box in boxes if wanted[min(int(box.y), len(wanted) - 1), min(int(box.x), wanted.shape[1] - 1)]]
    return sorted(boxes, key=lambda box: (box.y, box.x))


def _tiles(height: int, width: int, wanted: Mask | None) -> Iterator[tuple[int, int, int, int]]:
    """The top, left, bottom and right of each, cut down to what is wanted. Specks and slivers of that do not count."""
    mask = np.ones((height, width), np.uint8) if wanted is None else cv2.resize(wanted.view(np.uint8), (width, height))
    if wanted is not None:
        mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((_MIN_WANTED, _MIN_WANTED), np.uint8))
    for top, left in product(range(0, height, _TILE), range(0, width, _TILE)):
        x, y, across, down = cv2.boundingRect(mask[top : top + _TILE, left : left + _TILE])
        if across:
            yield top + y, left + x, top + y + down, left + x + across


def _line(cores: Pixels, contour: cv2.typing.MatLike) -> Box | None:
    left, top, width, height = cv2.boundingRect(contour)
    inside = cv2.fillPoly(np.zeros((height, width), np.uint8), [contour], 1, offset=(-left, -top))
    if cv2.mean(cores[top : top + height, left : left + width], inside)[0] < 255 * _MIN_CORE_SCORE:
        return None
    (x, y), (long, short), angle = cv2.minAreaRect(contour)
    if short > long:
        long, short, angle = short, long, angle + 90
    if short < _MIN_CORE_HEIGHT:
        return None
    core = Box(x, y, long + 1, short + 1, (angle + 90) % 180 - 90)
    if abs((angle + 45) % 90 - 45) < _MAX_SLANT_IGNORED or core.width < _MIN_ASPECT_WITH_ANGLE * core.height:
        level = Box(left + (width - 1) / 2, top + (height - 1) / 2, width, height)
        if level.area < 1.5 * core.area:
            core = level.turned(-1) if height > _MIN_ASPECT_WITH_ANGLE * width else level
    margin = _UNCLIP_RATIO * core.area / (2 * (core.width + core.height))
    return core.grown(margin, margin)
