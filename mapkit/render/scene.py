"""A picture as a list of shapes, which `png` and `svg` both draw. Lengths are in pixels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from mapkit.geometry.hexes import Point
from mapkit.render.style import INK

if TYPE_CHECKING:
    from PIL.Image import Image

Outline = Sequence[Point]
Box = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True)
class Areas:
    outlines: Sequence[Outline]
    color: str


@dataclass(frozen=True)
class Strokes:
    """Solid lines have round ends. `dashes` are lengths of dash and gap in turn."""

    courses: Sequence[Outline]
    color: str
    width: float
    dashes: tuple[float, ...] = ()
    opacity: float = 1


@dataclass(frozen=True)
class Texts:
    """Each text is centred on its point, or starts there when not `centred`. A halo is an outline for contrast."""

    texts: Sequence[tuple[Point, str]]
    size: float
    color: str = INK
    halo: str | None = None
    bold: bool = False
    centred: bool = True


Shape = Areas | Strokes | Texts


@dataclass
class Scene:
    """`backdrop` lies at the top left, pixel for pixel, under the shapes."""

    width: int
    height: int
    shapes: list[Shape] = field(default_factory=list)
    backdrop: Image | None = None
    title: str = ""


def closed(outline: Outline) -> list[Point]:
    return [*outline, outline[0]]


def between(a: Point, b: Point, share: float = 0.5) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share


def bounds(points: Sequence[Point], margin: float = 0) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin


def text_width(text: str, size: float) -> float:
    """A generous estimate, because an SVG is shown in whatever font the viewer has."""
    return size * sum(1 if ord(letter) >= 0x2E80 else 0.72 if letter.isupper() else 0.58 for letter in text)
