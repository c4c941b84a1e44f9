"""A map as a PNG or SVG file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from mapkit.files.arguments import one_or_many
from mapkit.files.atomic import write_file
from mapkit.files.findings import input_error
from mapkit.files.text import PathLike
from mapkit.model.map import Map
from mapkit.model.places import PlaceParser
from mapkit.render.key import add_key
from mapkit.render.map_shapes import Marks
from mapkit.render.svg import to_svg
from mapkit.render.views import View, load_scan


def render_map(
    map: Map,
    path: PathLike,
    *,
    image: PathLike | None = None,
    sheet: str | None = None,
    highlight: str | Iterable[str] = (),
    trail: str | Iterable[str] = (),
    labels: Mapping[str, str] | None = None,
) -> None:
    """Draw a map with its key to a `.png` or `.svg` file, on its own or over its scan.

    `sheet` says which of several sheets `image` is. The places in `highlight` are outlined, the hexes in `trail`
    are joined by an arrow, and `labels` puts a short text on places.
    """
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg"):
        raise input_error("picture-format", "a picture's name must end in .png or .svg", path)
    if sheet is not None and image is None:
        raise input_error("unknown-sheet", "--sheet says which sheet the image is; give --image too")
    parser = PlaceParser(map.layout)
    marks = Marks(
        [place for text in one_or_many(highlight) for place in parser.places(text)],
        [parser.hex(text) for text in one_or_many(trail)],
        {parser.place(text): label for text, label in (labels or {}).items()},
    )
    view = View(map, None if image is None else load_scan(map, image, sheet))
    scene = view.whole(marks)
    add_key(scene, map, view.styles)
    if suffix == ".svg":
        write_file(path, to_svg(scene))
    else:
        from mapkit.render.png import to_png

        write_file(path, to_png(scene))
