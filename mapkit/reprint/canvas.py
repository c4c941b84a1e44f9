"""The scan as it is being painted, read and written a small window at a time so that it is never copied whole."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from PIL import Image

from mapkit.reprint.contents import Points
from mapkit.reprint.matting import Floats, Mask, over

_TILE = 64


@dataclass(frozen=True)
class Window:
    """A rectangle of the scan, which may reach beyond its edges."""

    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def about(center: complex, radius: int) -> Window:
        x, y = round(center.real), round(center.imag)
        return Window(x - radius, y - radius, x + radius + 1, y + radius + 1)

    @staticmethod
    def around(points: Points, margin: float) -> Window:
        left, top = math.floor(points.real.min() - margin), math.floor(points.imag.min() - margin)
        return Window(left, top, math.ceil(points.real.max() + margin) + 1, math.ceil(points.imag.max() + margin) + 1)

    @property
    def box(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.right, self.bottom

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    @property
    def origin(self) -> complex:
        return complex(self.left, self.top)

    @property
    def points(self) -> Points:
        return np.asarray(np.arange(self.left, self.right) + 1j * np.arange(self.top, self.bottom)[:, None])

    def take(self, mask: Mask, source: Window) -> Mask:
        """A mask of another window, as it lies in this one."""
        shift = np.array([[1, 0, source.left - self.left], [0, 1, source.top - self.top]], np.float32)
        return np.asarray(cv2.warpAffine(mask.astype(np.uint8), shift, self.shape[::-1], flags=cv2.INTER_NEAREST) > 0)


class Canvas:
    """Paints the image in place, and keeps the tiles that it has painted over, since they are still samples."""

    def __init__(self, image: Image.Image, changes: Points, reach: float) -> None:
        """No pixel is ever written that is more than `reach` from all of `changes`."""
        self.image, self._changes, self._reach = image, changes, reach
        self._saved: dict[tuple[int, int], bytes] = {}

    def holds(self, point: complex, margin: float = 0) -> bool:
        return margin <= point.real < self.image.width - margin and margin <= point.imag < self.image.height - margin

    def current(self, window: Window) -> Floats:
        return np.asarray(self.image.crop(window.box), np.float32)

    def printed(self, window: Window) -> Floats:
        crop = self.image.crop(window.box)
        for x, y in self._tiles(window):
            if saved := self._saved.get((x, y)):
                crop.paste(Image.frombytes("RGB", (_TILE, _TILE), saved), (x - window.left, y - window.top))
        return np.asarray(crop, np.float32)

    def sample(self, points: Points) -> Floats:
        """The print's colours at a two-dimensional array of points between pixels."""
        window = Window.around(points, 3)
        local = (points - window.origin).astype(np.complex64)
        colors = cv2.remap(self.printed(window), local.real.copy(), local.imag.copy(), cv2.INTER_CUBIC)
        return np.asarray(colors.clip(0, 255), np.float32)

    def write(self, window: Window, pixels: Floats) -> None:
        points, allowed = window.points, np.zeros(window.shape, bool)
        for change in self._changes[abs(self._changes - points.mean()) < self._reach + max(window.shape)]:
            allowed |= abs(points - change) <= self._reach
        for x, y in self._tiles(window):
            if (x, y) not in self._saved:
                self._saved[x, y] = self.image.crop((x, y, x + _TILE, y + _TILE)).tobytes()
        painted = Image.fromarray(pixels.round().clip(0, 255).astype(np.uint8))
        self.image.paste(painted, (window.left, window.top), Image.fromarray(allowed))

    def lay(self, window: Window, cutout: Floats) -> None:
        self.write(window, over(cutout, self.current(window)))

    @staticmethod
    def _tiles(window: Window) -> product[tuple[int, int]]:
        columns = range(window.left // _TILE * _TILE, window.right, _TILE)
        return product(columns, range(window.top // _TILE * _TILE, window.bottom, _TILE))
