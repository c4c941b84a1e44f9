"""The shapes that stand for each kind of thing, on the map and in its key alike. Sizes follow the pitch."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from mapkit.geometry.hexes import Point
from mapkit.render.scene import Areas, Outline, Shape, Strokes, Texts, between, closed
from mapkit.render.style import INK, PAPER, Style, ink_on

MIN_TEXT_SIZE = 5.0
ROUTE_WIDTH, BARRIER_WIDTH, FEATURE_RADIUS = 0.055, 0.11, 0.155
REGION_COLOR, CHAIN_COLOR, LINK_COLOR, MARK_COLOR = "#6a3d9a", "#b45309", "#00695c", "#e6007e"

# Corners, the first one's angle, and how far they reach, for a disc, a square, a diamond and so on.
_MARKERS = ((20, 0, 1.0), (4, 45, 1.25), (4, 0, 1.3), (5, -90, 1.15), (6, 0, 1.1), (5, 90, 1.15))


def polygon(center: Point, radius: float, corners: int = 20, first: float = 0) -> list[Point]:
    angles = (math.radians(first + 360 * index / corners) for index in range(corners))
    return [(center[0] + radius * math.cos(angle), center[1] + radius * math.sin(angle)) for angle in angles]


def feature_shapes(style: Style, points: Sequence[Point], pitch: float) -> Iterator[Shape]:
    corners, first, reach = _MARKERS[style.number % len(_MARKERS)]
    outlines = [polygon(point, pitch * FEATURE_RADIUS * reach, corners, first) for point in points]
    yield Strokes([closed(outline) for outline in outlines], ink_on(style.color), pitch * 0.035)
    yield Areas(outlines, style.color)
    if (size := pitch * (0.2 if len(style.code) == 1 else 0.155)) >= MIN_TEXT_SIZE:
        yield Texts([(point, style.code) for point in points], size, ink_on(style.color), bold=True)


def line_shapes(style: Style, courses: Sequence[Outline], width: float) -> Iterator[Shape]:
    """A route or barrier, on a casing that shows its whole length between the dashes."""
    yield Strokes(courses, ink_on(style.color), width * 1.45)
    yield Strokes(courses, style.color, width, tuple(length * width for length in style.dashes))
    if style.cored:
        yield Strokes(courses, ink_on(style.color), width * 0.3)


def facing_shapes(color: str, sides: Sequence[tuple[Point, Point, Point]]) -> Iterator[Shape]:
    """Teeth on each side, given by its two ends, that point towards a third point."""
    teeth = []
    for start, end, target in sides:
        middle = between(start, end)
        dx, dy = (target[0] - middle[0]) * 0.36, (target[1] - middle[1]) * 0.36
        for share in (0.3, 0.7):
            x, y = between(start, end, share)
            teeth.append([between(start, end, share - 0.15), between(start, end, share + 0.15), (x + dx, y + dy)])
    yield Areas(teeth, color)


def border_shapes(courses: Sequence[Outline], pitch: float) -> Iterator[Shape]:
    yield Strokes(courses, REGION_COLOR, pitch * 0.035, (pitch * 0.06, pitch * 0.045))


def link_shapes(courses: Sequence[Outline], pitch: float) -> Iterator[Shape]:
    yield Strokes(courses, LINK_COLOR, pitch * 0.035, (pitch * 0.2, pitch * 0.08))
    yield Areas([polygon(course[end], pitch * 0.07) for course in courses for end in (0, -1)], LINK_COLOR)


def marked_shapes(courses: Sequence[Outline], width: float) -> Iterator[Shape]:
    """What a caller wants seen: a bright line between a dark and a white one shows on any ground."""
    yield Strokes(courses, INK, width * 2.1)
    yield Strokes(courses, PAPER, width * 1.7)
    yield Strokes(courses, MARK_COLOR, width)
