"""A scene as pixels. Pillow draws hard edges, so each band of the picture is drawn large and then reduced."""

from __future__ import annotations

import io
import math
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import cycle, pairwise

from PIL import Image, ImageDraw, ImageFont

from mapkit.files.findings import printable
from mapkit.geometry.hexes import Point
from mapkit.render.scene import Areas, Outline, Scene, Shape, Strokes, Texts, between
from mapkit.render.style import PAPER, rgb

_BAND = 512
_FINE_UP_TO = 4_000_000  # pixels; a larger picture is drawn at twice its size, not three times
_MAX_TEXT_LENGTH = 300
_MIN_DASH = 0.5
_MAX_COORDINATE = 20_000  # beyond any picture; pillow takes minutes over a line to a point that is far beyond

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


def to_png(scene: Scene) -> bytes:
    buffer = io.BytesIO()
    to_picture(scene).save(buffer, "PNG", compress_level=4)
    return buffer.getvalue()


def to_picture(scene: Scene) -> Image.Image:
    picture = Image.new("RGB", (scene.width, scene.height), PAPER)
    if scene.backdrop:
        picture.paste(scene.backdrop)
    zoom = 3 if scene.width * scene.height <= _FINE_UP_TO else 2
    for top, parts in _by_band(scene).items():
        band = picture.crop((0, top, scene.width, min(top + _BAND, scene.height)))
        band = band.resize((band.width * zoom, band.height * zoom), Image.Resampling.NEAREST)
        draw = ImageDraw.Draw(band, "RGBA")
        for shape, outline, text in parts:
            points = [(_near(x) * zoom - 0.5, (_near(y) - top) * zoom - 0.5) for x, y in outline]
            if isinstance(shape, Areas):
                draw.polygon(points, _paint(shape.color, 1))
            elif isinstance(shape, Strokes):
                _stroke(draw, shape, points, zoom)
            else:
                _write(band, shape, points[0], text, zoom)
        picture.paste(band.reduce(zoom), (0, top))
    return picture


def _near(value: float) -> float:
    return value if -_MAX_COORDINATE < value < _MAX_COORDINATE else math.copysign(_MAX_COORDINATE, value)


def _by_band(scene: Scene) -> dict[int, list[tuple[Shape, Outline, str]]]:
    bands = defaultdict(list)
    parts: list[tuple[Outline, str]]
    for shape in scene.shapes:
        if isinstance(shape, Texts):
            reach, parts = shape.size, [((point,), text) for point, text in shape.texts]
        else:
            reach, outlines = (1, shape.outlines) if isinstance(shape, Areas) else (shape.width + 1, shape.courses)
            parts = [(outline, "") for outline in outlines]
        for outline, text in parts:
            ys = [y for _, y in outline]
            first, last = max(0, int(min(ys) - reach)), min(scene.height - 1, int(max(ys) + reach))
            if first <= last:
                for top in range(first - first % _BAND, last + 1, _BAND):
                    bands[top].append((shape, outline, text))
    return bands


@lru_cache(maxsize=256)
def _paint(color: str, opacity: float) -> tuple[int, int, int, int]:
    return (*rgb(color), round(255 * opacity))


def _stroke(draw: ImageDraw.ImageDraw, shape: Strokes, points: list[Point], zoom: int) -> None:
    paint, width = _paint(shape.color, shape.opacity), max(1, round(shape.width * zoom))
    dashes = [max(_MIN_DASH, length) * zoom for length in shape.dashes]
    for piece in dashed(points, dashes) if dashes else [points]:
        draw.line(piece, paint, width)
        if width > 3 and shape.opacity == 1 and (not dashes or dashes[0] > 2 * width):
            for joint in piece[1:-1] if dashes else piece:
                draw.circle(joint, (width - 1) / 2, paint)


def dashed(points: Outline, dashes: list[float]) -> Iterator[list[Point]]:
    """The drawn pieces of a line, for lengths of dash and gap in turn."""
    lengths = cycle(dashes)
    left, drawing, piece = next(lengths), True, [points[0]]
    for start, end in pairwise(points):
        while (length := math.dist(start, end)) > left:
            start = between(start, end, left / length)
            if drawing:
                yield [*piece, start]
            left, drawing, piece = next(lengths), not drawing, [start]
        left = left - length or 1e-9
        piece.append(end)
    if drawing:
        yield piece


def _write(band: Image.Image, shape: Texts, point: Point, text: str, zoom: int) -> None:
    size, text = max(1, round(shape.size * zoom)), printable(text[:_MAX_TEXT_LENGTH])
    halo = [(shape.halo, max(1, round(size * 0.15)))] if shape.halo else []
    for color, spread in (*halo, (shape.color, 0)):
        stencil, left, top = _stencil(text, size, shape.bold, shape.centred, spread)
        band.paste(rgb(color), (round(point[0]) + left, round(point[1] + size * 0.35) + top), stencil)


@lru_cache(maxsize=512)
def _stencil(text: str, size: int, bold: bool, centred: bool, spread: int) -> tuple[Image.Image, int, int]:
    font, anchor = find_font("DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf", size), "ms" if centred else "ls"
    left, top, right, bottom = map(int, font.getbbox(text, anchor=anchor, stroke_width=spread))
    stencil = Image.new("L", (right - left + 1, bottom - top + 1))
    ImageDraw.Draw(stencil).text((-left, -top), text, 255, font, anchor, stroke_width=spread)
    return stencil, left, top


@lru_cache(maxsize=64)
def find_font(name: str, size: int) -> Font:
    """An installed font, else the one that comes with pillow."""
    for choice in (name, "Arial.ttf", "arial.ttf"):
        try:
            return ImageFont.truetype(choice, size, layout_engine=ImageFont.Layout.BASIC)
        except OSError:
            continue
    return ImageFont.load_default(size)
