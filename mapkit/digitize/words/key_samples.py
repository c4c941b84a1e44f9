"""The samples of a printed key: which picture goes with which caption, and whether it is an area, a symbol or a line.

The key's picture is upright here, and rectangles are (left, top, right, bottom) in its pixels, the ends exclusive.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Mask, Pixels

Rectangle = tuple[int, int, int, int]
Shape = Literal["fill", "symbol", "along", "across", "line"]

_MIN_CONTRAST = 11  # with the paper, in CIELAB
_MIN_MARK_CONTRAST = 18  # with the ground of a sample
_MAX_GAP = 6.0  # this and the next five are in heights of a capital
_MAX_INNER_GAP = 1.3
_MAX_LENGTH = 16.0
_MAX_HALF_BREADTH = 7.5
_MIN_LENGTH = 0.7
_MIN_RULE = 19.0
_SIDES = {"left": 1.0, "above": 0.95, "right": 0.75, "below": 0.6}  # where a sample stands, and how usual that is


def to_lab(pixels: Pixels) -> Floats:
    return np.asarray(cv2.cvtColor(pixels.astype(np.float32) / 255, cv2.COLOR_RGB2Lab))


def _ink(pixels: Pixels, paper: Floats, size: float) -> Pixels:
    lab = to_lab(np.asarray(cv2.GaussianBlur(pixels, (0, 0), 0.04 * size)))
    differences = np.linalg.norm(lab - to_lab(paper.astype(np.uint8)[None, None]), axis=2)
    return np.asarray(differences > _MIN_CONTRAST, dtype=np.uint8)


def panel(pixels: Pixels, paper: Floats, captions: Sequence[Rectangle], size: float) -> Mask:
    """The stretch of paper that some captions are on, with all that is printed on it."""
    width = round(0.6 * size) | 1  # what is thinner than this divides nothing
    thick = cv2.morphologyEx(_ink(pixels, paper, size), cv2.MORPH_OPEN, np.ones((width, width), np.uint8))
    pieces = cv2.connectedComponents(1 - thick, connectivity=4)[1]
    under = np.concatenate([pieces[top:bottom, left:right].ravel() for left, top, right, bottom in captions])
    contours, _ = cv2.findContours(
        np.isin(pieces, under[under > 0]).view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    mask = np.zeros(pieces.shape, np.uint8)
    if contours:
        cv2.fillConvexPoly(mask, cv2.convexHull(np.vstack(contours)), 1)
    return mask > 0


def artwork(pixels: Pixels, paper: Floats, text: Sequence[Rectangle], size: float) -> Mask:
    """What is printed on the paper, but for text and the rules of a table. Outlines are filled."""
    ink = _ink(pixels, paper, size)
    length = round(_MIN_RULE * size)
    rules = [cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(shape, np.uint8)) for shape in ((1, length), (length, 1))]
    ink[cv2.dilate(np.maximum(*rules), np.ones((3, 3), np.uint8), iterations=max(1, round(size / 10))) > 0] = 0
    for left, top, right, bottom in text:
        ink[top:bottom, left:right] = 0
    filled = np.zeros_like(ink)
    for contour in cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if 0.3 * size < max(cv2.boundingRect(contour)[2:]) < _MAX_LENGTH * size or not cv2.contourArea(contour):
            cv2.drawContours(filled, [contour], -1, 1, cv2.FILLED)
    large = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    return np.asarray(np.maximum(filled, large) > 0)


def pair_samples(
    art: Mask, captions: Sequence[Rectangle], weights: Sequence[float], text: Sequence[Rectangle], size: float
) -> dict[int, Rectangle]:
    """The sample of each caption that has one. The side on which most captions have theirs is preferred.

    A weight is 1 for a caption that is surely one, and less for other text.
    """
    found = {
        side: {
            index: sample
            for index, caption in enumerate(captions)
            if (sample := _beside(art, caption, side, text, size))
        }
        for side in _SIDES
    }
    samples: dict[int, Rectangle] = {}
    votes = {side: _SIDES[side] * sum(weights[index] for index in found[side]) for side in _SIDES}
    best = found[max(votes, key=votes.__getitem__)]
    usual = min(float(np.median([_length(sample) for sample in best.values()] or [0])), 4 * size)
    sure = [sample for index, sample in best.items() if weights[index] == 1]
    claims = [
        (
            (_gap(captions[index], sample) / size + 1)
            / votes[side] ** 1.5
            / weights[index] ** 0.5
            / _fullness(sample, size),
            index,
            sample,
        )
        for side in _SIDES
        for index, sample in found[side].items()
        if weights[index] == 1
        or _length(sample) > 0.7 * usual
        or any(_are_in_line(sample, other, size) for other in sure)
    ]
    for _, index, sample in sorted(claims):
        if index not in samples and not any(_overlap(sample, other) > 0.25 for other in samples.values()):
            samples[index] = sample
    return samples


def _fullness(rectangle: Rectangle, size: float) -> float:
    """Less than 1 for what may be only the edge of another sample."""
    return (
        min(1, min(rectangle[2] - rectangle[0], rectangle[3] - rectangle[1]) / size) ** 2
        if _length(rectangle) < 3 * size
        else 1
    )


def _are_in_line(one: Rectangle, other: Rectangle, size: float) -> bool:
    return abs(one[0] + one[2] - other[0] - other[2]) < 2 * size


def _length(rectangle: Rectangle) -> int:
    return max(rectangle[2] - rectangle[0], rectangle[3] - rectangle[1])


def _gap(one: Rectangle, other: Rectangle) -> float:
    return float((np.maximum(one[:2], other[:2]) - np.minimum(one[2:], other[2:])).max())


def _overlap(one: Rectangle, other: Rectangle) -> float:
    sides = np.minimum(one[2:], other[2:]) - np.maximum(one[:2], other[:2])
    return float(sides.clip(0).prod() / min((box[2] - box[0]) * (box[3] - box[1]) for box in (one, other)))


def _beside(art: Mask, caption: Rectangle, side: str, text: Sequence[Rectangle], size: float) -> Rectangle | None:
    """The picture is transposed and mirrored as needed, so that the search always goes to the right."""
    boxes = np.array([caption, *(box for box in text if _overlap(box, caption) < 0.5)])
    is_upright, is_mirrored = side in ("above", "below"), side in ("left", "above")
    if is_upright:
        art, boxes = art.T, boxes[:, [1, 0, 3, 2]]
    if is_mirrored:
        art, boxes[:, [0, 2]] = art[:, ::-1], art.shape[1] - boxes[:, [2, 0]]
    if not (found := _to_the_right(art, boxes[0], boxes[1:], size)):
        return None
    left, top, right, bottom = found
    if is_mirrored:
        left, right = art.shape[1] - right, art.shape[1] - left
    return (top, left, bottom, right) if is_upright else (left, top, right, bottom)


def _to_the_right(art: Mask, caption: Floats, others: Floats, size: float) -> Rectangle | None:
    left, top, start, bottom = caption.tolist()
    middle = (top + bottom) / 2
    in_line = others[
        (others[:, 0] >= start - size / 2) & (others[:, 1] < bottom - size / 4) & (others[:, 3] > top + size / 4)
    ]
    end = int(min(in_line[:, 0].min(initial=art.shape[1]), start + (_MAX_GAP + _MAX_LENGTH) * size))
    # A sample reaches at most half way to the captions on either hand.
    middles = others[(others[:, 0] < start) & (others[:, 2] > left)][:, [1, 3]].mean(axis=1)
    reach = 2 * _MAX_HALF_BREADTH * size
    low = max(0, round((middle + middles[middles < middle].max(initial=middle - reach)) / 2))
    high = round((middle + middles[middles > middle].min(initial=middle + reach)) / 2)
    near = art[max(low, round(top - size / 2)) : min(high, round(bottom + size / 2)), start : max(start, end)]
    along = _run(near.sum(axis=0) > 0.08 * size, 0, _MAX_GAP * size, _MAX_INNER_GAP * size)
    if not along:
        return None
    strip = art[low:high, start + along[0] : start + along[1]]
    across = _run(strip.sum(axis=1) > 0.08 * size, round(middle) - low, bottom - top, 0.45 * size)
    if not across or not _MIN_LENGTH * size < max(along[1] - along[0], across[1] - across[0]):
        return None
    is_sliver = along[1] - along[0] < 0.15 * size
    return None if is_sliver else (start + along[0], low + across[0], start + along[1], low + across[1])


def _run(marked: Mask, origin: int, reach: float, widest_gap: float) -> tuple[int, int] | None:
    """The run of marked places, with small gaps, that is nearest to `origin`."""
    places = np.flatnonzero(marked)
    if not len(places) or np.abs(places - origin).min() > reach:
        return None
    runs = np.split(places, np.flatnonzero(np.diff(places) > widest_gap) + 1)
    run = min(runs, key=lambda run: np.abs(run - origin).min())
    return int(run[0]), int(run[-1]) + 1


def swatch_interior(mask: Mask, size: float) -> Mask | None:
    """The inside of a sample that is a framed or solid patch, such as a hexagon; None for a bare drawing."""
    contours, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    outline = max(contours, key=cv2.contourArea)
    hull = cv2.convexHull(outline)
    if min(mask.shape) < 2.1 * size or cv2.contourArea(outline) < max(0.93 * cv2.contourArea(hull), 0.55 * mask.size):
        return None
    depth = cv2.distanceTransform(np.pad(cv2.fillPoly(np.zeros(mask.shape, np.uint8), [hull], 1), 1), cv2.DIST_L2, 3)
    return np.asarray(depth[1:-1, 1:-1] > max(0.1 * min(mask.shape), 2))


def shape_of(sample: Pixels, mask: Mask, interior: Mask | None) -> Shape:
    if interior is None:
        points = np.argwhere(mask)
        spread = np.sqrt(np.linalg.eigvalsh(np.cov(points.T)).clip(1e-6))
        return "line" if spread[1] > 3.2 * spread[0] else "symbol"
    lab = to_lab(np.asarray(cv2.GaussianBlur(sample, (0, 0), 0.012 * max(mask.shape))))
    rim = interior & ~cv2.erode(np.pad(interior, 3).view(np.uint8), np.ones((7, 7), np.uint8))[3:-3, 3:-3].view(bool)
    marks = (np.linalg.norm(lab - np.median(lab[interior], axis=0), axis=2) > _MIN_MARK_CONTRAST) & interior
    if not 0.015 < marks.sum() / interior.sum() < 0.55:
        return "fill"
    gap = max(3, round(0.12 * max(mask.shape)))  # between the dashes of a line
    joined = cv2.morphologyEx(
        marks.view(np.uint8), cv2.MORPH_CLOSE, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (gap, gap))
    )
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(joined)
    piece = pieces == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()
    if piece.sum() < 0.6 * joined.sum():
        return "fill"
    ends = np.argwhere(piece & rim)
    spread = np.sqrt(np.linalg.eigvalsh(np.cov(np.argwhere(piece).T)).clip(1e-6))
    if len(ends) and np.hypot(*np.ptp(ends, axis=0)) > 0.55 * max(mask.shape) and spread[1] > 1.9 * spread[0]:
        return _course(piece, interior)
    return "symbol" if piece.sum() < 0.45 * interior.sum() else "fill"


def _course(line: Mask, interior: Mask) -> Shape:
    """Only on a hexagon does a line's place tell anything: one across hexsides passes the centre."""
    inside = np.argwhere(interior)
    extent = np.ptp(inside, axis=0) + 1
    if len(inside) > 0.88 * extent.prod():
        return "line"
    gap = np.linalg.norm(np.argwhere(line) - inside.mean(axis=0), axis=1).min() / extent.min()
    return "across" if gap < 0.2 else "along"
