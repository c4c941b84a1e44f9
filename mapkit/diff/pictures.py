"""Before and after, as pictures that lie exactly over each other."""

from __future__ import annotations

from collections.abc import Sequence

from mapkit.files.document import Json
from mapkit.files.text import PathLike
from mapkit.geometry.hexes import Point
from mapkit.model.layout import is_hexside
from mapkit.model.map import Map
from mapkit.model.vocabulary import LAYERS
from mapkit.render.key import add_key
from mapkit.render.map_shapes import Marks
from mapkit.render.png import to_picture
from mapkit.render.scene import Box, Scene, bounds
from mapkit.render.style import layer_styles
from mapkit.render.svg import data_address
from mapkit.render.views import Scan, View, load_scan, scan_crop

CROP_SIZE = 280
_CROP_REACH = 1.35  # in hexes, from the middle of a crop to its edge
_OVERVIEW_SIZE = 2400
_KEY_WIDTH = 1100


class Pictures:
    """Each picture is an address that holds its own data."""

    def __init__(self, old: Map, new: Map, image: PathLike | None, sheet: str | None) -> None:
        self.legend: Json = {layer: {**old.legend.get(layer, {}), **new.legend.get(layer, {})} for layer in LAYERS}
        self.plain = [self._view(map, None) for map in (old, new)]
        self.views = self.plain
        if image is not None:
            scan = load_scan(new, image, sheet)
            self.views = [self._view(map, scan) for map in (_with_centers_of(old, new), new)]
        boxes = [view.box() for view in self.views]
        self.box: Box = bounds([corner for box in boxes for corner in (box[:2], box[2:])])
        self.size = self.box[2] - self.box[0], self.box[3] - self.box[1]

    def _view(self, map: Map, scan: Scan | None) -> View:
        """Letters and dashes are shared out over both legends, so that only a class that changed looks different."""
        legend = {layer: classes | dict(map.legend.get(layer, {})) for layer, classes in self.legend.items()}
        return View(map, scan, {layer: layer_styles(layer, classes) for layer, classes in legend.items()})

    def overviews(self) -> list[str]:
        zoom = min(1.5, _OVERVIEW_SIZE / max(self.size))
        return [data_address(to_picture(view.scene(self.box, zoom, Marks()))) for view in self.views]

    def key(self) -> str:
        scene, view = Scene(_KEY_WIDTH, 0), self.views[1]
        add_key(scene, Map(view.map.data | {"legend": self.legend}), view.styles)
        return data_address(to_picture(scene))

    def spot(self, place: str) -> Point | None:
        """Where a place is in the overview; None when it is on another sheet, or a link between two spaces."""
        found = _locate(self.views, place)
        if found is None:
            return None
        x, y = found[0].projection.middle(found[1])
        return x - self.box[0], y - self.box[1]

    def crops(self, place: str) -> dict[str, str]:
        """By caption: the bare scan if there is one, and the map before and after."""
        views = self.views if _locate(self.views, place) else self.plain
        if (found := _locate(views, place)) is None:
            return {}
        view, place = found
        layout = view.map.layout
        cell = layout.axial[layout.hexes_of(place)[0] if is_hexside(place) else place]
        box = bounds([view.projection.middle(place)], view.projection.pitch * _CROP_REACH)
        zoom = CROP_SIZE / (box[2] - box[0])
        scenes = (v.scene(box, zoom, Marks([place] if _has(v.map, place) else []), v.around(cell, 3)) for v in views)
        crops = {"scan": scan_crop(view.scan, box, (CROP_SIZE, CROP_SIZE))} if view.scan else {}
        crops |= zip(("before", "after"), map(to_picture, scenes), strict=True)
        return {caption: data_address(picture) for caption, picture in crops.items()}


def _has(map: Map, place: str) -> bool:
    if not is_hexside(place):
        return place in map.hexes
    first = place.partition("/")[0]
    return first in map.hexes and place in map.layout.hexsides_of(first)


def _locate(views: Sequence[View], place: str) -> tuple[View, str] | None:
    """A view that shows the place, the new map's if it can. A link is shown by one of its hexes."""
    for shown in (place, *place.split("/")):
        for view in reversed(views):
            if _has(view.map, shown) and view.around(view.map.layout.axial[shown.partition("/")[0]], 0):
                return view, shown
    return None


def _with_centers_of(old: Map, new: Map) -> Map:
    """The scan is the new map's, and the old one may have been read from another."""
    hexes = {
        name: {field: value for field, value in record.items() if field not in ("center", "sheet")}
        | {field: value for field, value in new.hexes.get(name, {}).items() if field in ("center", "sheet")}
        for name, record in old.hexes.items()
    }
    return Map(old.data | {"hexes": hexes}) if any("center" in record for record in hexes.values()) else old
