"""A scene as SVG."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterator, Sequence
from html import escape
from typing import TYPE_CHECKING

from mapkit.files.findings import printable
from mapkit.render.scene import Areas, Outline, Scene, Shape, Strokes, Texts
from mapkit.render.style import PAPER

if TYPE_CHECKING:
    from PIL.Image import Image

_OUTLINES_IN_A_PATH = 500  # XML parsers refuse a very long attribute
_JPEG_QUALITY = 85


def to_svg(scene: Scene) -> str:
    size = f'width="{scene.width}" height="{scene.height}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {scene.width} {scene.height}" role="img"'
        ' font-family="DejaVu Sans, Verdana, sans-serif" stroke-linejoin="round">',
        f"<title>{_text(scene.title)}</title>",
        f'<rect {size} fill="{PAPER}"/>',
    ]
    if picture := scene.backdrop:
        lines.append(f'<image width="{picture.width}" height="{picture.height}" href="{data_address(picture)}"/>')
    for shape in scene.shapes:
        lines += _elements(shape)
    return "\n".join([*lines, "</svg>\n"])


def data_address(picture: Image, quality: int = _JPEG_QUALITY) -> str:
    """A picture as an address that holds it, for a file that must stand alone."""
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=quality, subsampling="4:4:4" if quality >= _JPEG_QUALITY else "4:2:0")
    return "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()


def _elements(shape: Shape) -> Iterator[str]:
    if isinstance(shape, Areas):
        yield from _paths(shape.outlines, f'fill="{shape.color}"', "Z")
    elif isinstance(shape, Strokes):
        yield from _paths(shape.courses, _pen(shape), "")
    elif shape.texts:
        yield from _texts(shape)


def _pen(shape: Strokes) -> str:
    dashes = " ".join(f"{length:.2f}" for length in shape.dashes)
    ends = f'stroke-dasharray="{dashes}"' if dashes else 'stroke-linecap="round"'
    opacity = f' opacity="{shape.opacity:g}"' if shape.opacity < 1 else ""
    return f'fill="none" stroke="{shape.color}" stroke-width="{shape.width:.2f}" {ends}{opacity}'


def _paths(outlines: Sequence[Outline], paint: str, end: str) -> Iterator[str]:
    for start in range(0, len(outlines), _OUTLINES_IN_A_PATH):
        some = outlines[start : start + _OUTLINES_IN_A_PATH]
        steps = "".join("M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in outline) + end for outline in some)
        yield f'<path {paint} d="{steps}"/>'


def _texts(shape: Texts) -> Iterator[str]:
    look = f'font-size="{shape.size:.1f}" fill="{shape.color}"'
    look += ' text-anchor="middle"' * shape.centred + ' font-weight="bold"' * shape.bold
    if shape.halo:
        look += f' stroke="{shape.halo}" stroke-width="{shape.size * 0.3:.1f}" paint-order="stroke"'
    yield f"<g {look}>"
    for (x, y), text in shape.texts:
        yield f'<text x="{x:.1f}" y="{y + shape.size * 0.35:.1f}">{_text(text)}</text>'
    yield "</g>"


def _text(text: str) -> str:
    return escape(printable(text))
