"""A map as a PNG or SVG file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from mapkit.files.arguments import one_or_many
from mapkit.files.atomic import write_file
from mapkit.files.findings import did_you_mean, input_error
from mapkit.files.text import PathLike
from mapkit.model.layout import is_hexside
from mapkit.model.map import Map
from mapkit.render.groups import GROUPS
from mapkit.render.key import add_key
from mapkit.render.map_shapes import PICTURE_LAYERS, Marks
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
    crop: str | Iterable[str] = (),
    margin: int = 2,
    layers: str | Iterable[str] = (),
    names_of: str | Iterable[str] = (),
) -> None:
    """Draw a map with its key to a `.png` or `.svg` file, on its own or over its scan.

    `sheet` says which of several sheets `image` is. The places in `highlight` are outlined, the hexes in `trail`
    are joined by an arrow, and `labels` puts a short text on places. `crop` has the places, regions or chains to
    show, with `margin` hexes around them. With `layers`, only those are drawn. `names_of` has `regions`, `chains` or
    both, whose names are then written on the map.
    """
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg"):
        raise input_error("picture-format", "a picture's name must end in .png or .svg", path)
    if sheet is not None and image is None:
        raise input_error("unknown-sheet", "--sheet says which sheet the image is; give --image too")
    if margin < 0:
        raise input_error("picture-option", f"the margin is a number of hexes, and cannot be {margin}")
    named = _chosen(names_of, GROUPS, "label")
    marks = Marks(
        [place for text in one_or_many(highlight) for place in map.places(text) if map.layout.has(place)],
        [hex_id for text in one_or_many(trail) for hex_id in map.finder.on_grid(text)],
        {map.place(text): words for text, words in (labels or {}).items()},
        [*(_chosen(layers, PICTURE_LAYERS, "draw") or PICTURE_LAYERS), *named],
        named,
    )
    view = View(map, None if image is None else load_scan(map, image, sheet))
    hexes = [hex_id for text in one_or_many(crop) for hex_id in _hexes_named(view, text)]
    scene = view.part(hexes, margin, marks) if hexes else view.whole(marks)
    add_key(scene, map, view.styles, marks.layers)
    if suffix == ".svg":
        write_file(path, to_svg(scene))
    else:
        from mapkit.render.png import to_png

        write_file(path, to_png(scene))


def _chosen(names: str | Iterable[str], known: Sequence[str], verb: str) -> list[str]:
    chosen = list(dict.fromkeys(one_or_many(names)))
    for name in chosen:
        if name not in known:
            raise input_error("picture-option", f"a picture cannot {verb} {name}; {did_you_mean(name, known)}")
    return chosen


def _hexes_named(view: View, text: str) -> list[str]:
    """The hexes in the view of a place, a run, a region or a chain."""
    map = view.map
    places = [place for place in map.places(text) if map.layout.has(place)]
    own = {hex_id for place in places for hex_id in (map.layout.hexes_of(place) if is_hexside(place) else [place])}
    if shown := [hex_id for hex_id in view.projection.hexes if hex_id in own]:
        return shown
    why = "it is on another sheet" if own else "it has no places on the grid"
    raise input_error("picture-option", f"cannot crop to {text}, as {why}")
