"""The rectangle round a line of text, which may be turned."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Pixels


@dataclass(frozen=True)
class Box:
    """In pixels. The text runs along `width`, at `angle` degrees clockwise from left-to-right."""

    x: float
    y: float
    width: float
    height: float
    angle: float = 0.0

    @cached_property
    def center(self) -> Floats:
        return np.array([self.x, self.y])

    @cached_property
    def axes(self) -> Floats:
        """2 x (x, y): the unit vectors along the text and down from it."""
        cos, sin = math.cos(math.radians(self.angle)), math.sin(math.radians(self.angle))
        return np.array([[cos, sin], [-sin, cos]])

    @cached_property
    def corners(self) -> Floats:
        signs = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
        return np.asarray(self.center + (signs * (self.width / 2, self.height / 2)) @ self.axes)

    @property
    def area(self) -> float:
        return self.width * self.height

    def local(self, points: Floats) -> Floats:
        """Points as distances along the text and down from it, from the box's centre."""
        return np.asarray((points - self.center) @ self.axes.T)

    def gaps(self, points: Floats) -> Floats:
        """How far each point is from the box; 0 within it."""
        beyond = (np.abs(self.local(points)) - (self.width / 2, self.height / 2)).clip(0)
        return np.asarray(np.hypot(beyond[..., 0], beyond[..., 1]))

    def grown(self, along: float, across: float) -> Box:
        """With so many pixels more at each end, and above and below."""
        return replace(self, width=self.width + 2 * along, height=self.height + 2 * across)

    def moved(self, along: float, down: float) -> Box:
        x, y = (self.center + np.array([along, down]) @ self.axes).tolist()
        return replace(self, x=x, y=y)

    def turned(self, quarters: int) -> Box:
        """The same rectangle, with the text taken to run another way."""
        width, height = (self.height, self.width) if quarters % 2 else (self.width, self.height)
        return Box(self.x, self.y, width, height, (self.angle + 90 * quarters + 180) % 360 - 180)

    def scaled(self, factor: float) -> Box:
        """On the same picture made so many times larger."""
        x, y = ((self.center + 0.5) * factor - 0.5).tolist()
        return Box(x, y, self.width * factor, self.height * factor, self.angle)

    def shared_area(self, other: Box) -> float:
        return float(cv2.intersectConvexConvex(self.corners.astype(np.float32), other.corners.astype(np.float32))[0])

    def turn_from(self, other: Box) -> float:
        """The degrees, from 0 to 180, between the ways that two texts run."""
        return abs((self.angle - other.angle + 180) % 360 - 180)

    def crop(self, pixels: Pixels, height: int, stretch: float = 1.0) -> Pixels:
        """The box's picture, upright and `height` pixels high."""
        zoom = height / self.height
        size = np.array([max(1, round(self.width * zoom * stretch)), height])
        finer = math.ceil(1 / zoom)  # warping does not average, so what shrinks is warped larger first
        steps = self.axes.T * ((self.width, self.height) / (size * finer))
        matrix = np.column_stack([steps, self.center - steps @ ((size * finer - 1) / 2)])
        flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        warped = cv2.warpAffine(pixels, matrix, (size * finer).tolist(), flags=flags, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(cv2.resize(warped, size.tolist(), interpolation=cv2.INTER_AREA))


def enclosing(boxes: Sequence[Box]) -> Box:
    """The least box that holds them all and runs as the first does."""
    points = boxes[0].local(np.vstack([box.corners for box in boxes]))
    low, high = points.min(axis=0), points.max(axis=0)
    width, height = (high - low).tolist()
    return replace(boxes[0].moved(*((low + high) / 2)), width=width, height=height)


def near_pairs(boxes: Sequence[Box], reach: float = 0.0) -> list[tuple[int, int]]:
    """The pairs of indices, the lower first, whose upright bounds meet once each is grown by `reach` heights."""
    if not boxes:
        return []
    corners = np.array([box.grown(reach * box.height, reach * box.height).corners for box in boxes])
    low, high = corners.min(axis=1), corners.max(axis=1)
    return [
        (first, first + 1 + int(offset))
        for first in range(len(boxes))
        for offset in np.flatnonzero(
            ((low[first + 1 :] <= high[first]) & (high[first + 1 :] >= low[first])).all(axis=1)
        )
    ]
