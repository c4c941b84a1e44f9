"""Polylines in pixels, as arrays of complex points."""

from __future__ import annotations

import math

import cv2
import numpy as np

from mapkit.reprint.canvas import Window
from mapkit.reprint.contents import Points
from mapkit.reprint.matting import Floats, Mask

_SUBPIXEL_BITS = 3


def resampled(course: Points, step: float = 1.0) -> Points:
    along = np.concatenate([[0], np.cumsum(abs(np.diff(course)))])
    return np.asarray(np.interp(np.linspace(0, along[-1], max(2, round(along[-1] / step) + 1)), along, course))


def smoothed(course: Points, sigma: float) -> Points:
    """An evenly sampled course with its corners rounded. Its ends stay."""
    radius = min(math.ceil(2.5 * sigma), len(course) - 1)
    kernel = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    padded = np.pad(course, radius, mode="reflect", reflect_type="odd")
    return np.asarray(np.convolve(padded, kernel / kernel.sum(), mode="valid"), complex)


def normals(course: Points) -> Points:
    """Unit vectors to the right of the direction of travel."""
    tangents = np.gradient(smoothed(course, 2))
    return np.asarray(1j * tangents / np.maximum(abs(tangents), 1e-9))


def strip(course: Points, offsets: Floats) -> Points:
    """The points of a straightened band: a row for each point of the course, and a column for each offset."""
    return np.asarray(course[:, None] + normals(course)[:, None] * offsets)


def gaps(points: Points, courses: list[Points]) -> Floats:
    """From each point to the nearest point of evenly sampled courses."""
    if not courses:
        return np.full(len(points), np.inf)
    return np.asarray(abs(points[:, None] - np.concatenate(courses)).min(axis=1))


def runs(course: Points, chosen: Mask) -> list[Points]:
    edges = np.flatnonzero(np.diff(np.concatenate([[0], chosen, [0]])))
    return [course[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True) if end - start > 2]


def band(window: Window, course: Points, radius: float) -> Mask:
    """The pixels within `radius` of a course."""
    local = (course - window.origin) * 2**_SUBPIXEL_BITS
    off_line = np.ones(window.shape, np.uint8)
    vertices = np.stack([local.real, local.imag], axis=1).round().astype(np.int32)
    cv2.polylines(off_line, [vertices], False, (0,), shift=_SUBPIXEL_BITS)
    return np.asarray(cv2.distanceTransform(off_line, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) <= radius)


def joined(courses: list[Points], max_gap: float) -> list[Points]:
    """Courses made into longer ones, wherever just two of them end together."""
    left, done = list(courses), []
    ends = np.array([course[end] for course in courses for end in (0, -1)])
    while left:
        course = left.pop()
        for _ in range(2):
            while (abs(ends - course[-1]) <= max_gap).sum() == 2:
                onward = [
                    (i, way) for i, c in enumerate(left) for way in (c, c[::-1]) if abs(way[0] - course[-1]) <= max_gap
                ]
                if not onward:
                    break
                index, way = onward[0]
                course = np.concatenate([course, way])
                del left[index]
            course = course[::-1]
        done.append(course)
    return done


def with_ends(course: Points, start: complex, end: complex) -> Points:
    """An evenly sampled course, bent so that it has these ends."""
    share = np.linspace(0, 1, len(course))
    return np.asarray(course + (start - course[0]) * (1 - share) + (end - course[-1]) * share)


def best_path(scores: Floats, turn_cost: float) -> Floats:
    """The column in each row with the best total, moving at most one column a row (the Viterbi algorithm)."""
    totals = scores.astype(np.float32)
    for row in range(1, len(totals)):
        best = totals[row - 1].copy()
        np.maximum(best[1:], totals[row - 1, :-1] - turn_cost, out=best[1:])
        np.maximum(best[:-1], totals[row - 1, 1:] - turn_cost, out=best[:-1])
        totals[row] += best
    path = [int(totals[-1].argmax())]
    for above in totals[-2::-1]:
        near = [column for column in (path[-1], path[-1] - 1, path[-1] + 1) if 0 <= column < len(above)]
        path.append(near[int(np.argmax([above[column] - turn_cost * (column != path[-1]) for column in near]))])
    return np.array(path[::-1], np.float32)
