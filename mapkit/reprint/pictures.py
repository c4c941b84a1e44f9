"""One sheet with its errata painted in, and the patches of it that changed."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from PIL import Image

from mapkit.geometry.hexes import Axial, step
from mapkit.model.layout import is_hexside
from mapkit.model.map import Map
from mapkit.render.style import class_styles
from mapkit.reprint.canvas import Window
from mapkit.reprint.changes import Painted, Unpainted, map_with, sort_changes
from mapkit.reprint.contents import Contents, Geometry
from mapkit.reprint.lettering import FindWords
from mapkit.reprint.painter import REACH, Painter

_MAX_PATCH = 5.0  # in spacings, between the places of one patch; a sticker must fit on a page
_MIN_GAP = 2.0  # in spacings; places that are nearer share a patch, as two would overlap


@dataclass(frozen=True)
class Patch:
    """A rectangle of the sheet around some changed places, and the items that changed them."""

    window: Window
    places: tuple[str, ...]
    items: tuple[Painted, ...]


@dataclass(frozen=True)
class Picture:
    """`plain` has the classes that were drawn in their legend colour, each as (layer, name)."""

    image: Image.Image
    spacing: float
    painted: list[Painted]
    unpainted: list[Unpainted]
    plain: list[tuple[str, str]]
    patches: list[Patch]


def paint_errata(image: Image.Image, printed: Map, corrected: Map, sheet: str | None, find_words: FindWords) -> Picture:
    """Paints `image`, which shows `printed`, in place."""
    geometry = Geometry(printed, sheet)
    painted, unpainted = sort_changes(printed, corrected, sheet)
    cells = {place: _cells(place, printed, corrected) for item in painted for place in item.places}
    middles = {place: complex(np.mean([*map(geometry.center, own)])) for place, own in cells.items()}
    beyond = {place for place, z in middles.items() if not (0 <= z.real < image.width and 0 <= z.imag < image.height)}
    missed = {place: ("hexside" if is_hexside(place) else "hex", "lies beyond the scan") for place in beyond}
    plain: set[tuple[str, str]] = set()
    if middles.keys() - beyond:
        here = {*geometry.known, *(cells[place][0] for place in cells.keys() - beyond if not is_hexside(place))}
        contents = Contents(printed, geometry, here), Contents(corrected, geometry, here)
        styles = class_styles(printed)
        styles = {layer: styles[layer] | own for layer, own in class_styles(corrected).items()}
        painter = Painter(
            image, geometry, contents, styles, np.array([middles[p] for p in middles if p not in beyond]), find_words
        )
        painter.paint()
        plain = painter.plain
        for cell, layer, name in sorted(painter.unseen):
            for place in (place for place, own in cells.items() if cell in own):
                was, now = (
                    map.stored(place).get(layer, ()) if map.layout.has(place) else () for map in (printed, corrected)
                )
                if name in was and name not in now:
                    missed[place] = layer, f"no {name} was found on the scan to paint out"
    unpainted += [Unpainted(item.item, at, *missed[at]) for item in painted for at in item.places if at in missed]
    painted = [
        Painted(item.item, item.cite, places)
        for item in painted
        if (places := tuple(place for place in item.places if place not in missed))
    ]
    patches = _patches(painted, {p: z for p, z in middles.items() if p not in missed}, geometry.spacing, image.size)
    return Picture(image, geometry.spacing, painted, unpainted, sorted(plain), patches)


def _cells(place: str, printed: Map, corrected: Map) -> list[Axial]:
    """A hex's cell, or the two beside a hexside, of which one may be off the map."""
    map = map_with(place, printed, corrected)
    assert map
    if not is_hexside(place):
        return [map.layout.axial[place]]
    hex_id, side = map.layout.borders(place)[0]
    return [map.layout.axial[hex_id], step(map.layout.axial[hex_id], side, map.orientation)]


def _patches(painted: list[Painted], middles: dict[str, complex], spacing: float, size: tuple[int, int]) -> list[Patch]:
    groups: list[list[str]] = []
    for place, middle in middles.items():
        for group in reversed(groups):
            gaps = [abs(middles[other] - middle) / spacing for other in group]
            if min(gaps) < _MIN_GAP and max(gaps) < _MAX_PATCH:
                group.append(place)
                break
        else:
            groups.append([place])
    items = defaultdict(list)
    for item in painted:
        for place in item.places:
            items[place].append(item)
    patches = []
    for group in groups:
        around = Window.around(np.array([middles[place] for place in group]), REACH * spacing)
        window = Window(
            max(around.left, 0), max(around.top, 0), min(around.right, size[0]), min(around.bottom, size[1])
        )
        patches.append(Patch(window, tuple(group), tuple(dict.fromkeys(i for place in group for i in items[place]))))
    return patches
