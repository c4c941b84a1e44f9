"""What the scripts in `web/` need to draw a map in a browser. The editor and the review page both use them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mapkit.files.document import Json
from mapkit.geometry.hexes import DIRECTIONS, STEPS, Orientation, axial_to_point, corners
from mapkit.render.style import ink_on, layer_styles, rgb

WEB_FOLDER = Path(__file__).parent / "web"

_MIN_COLOR_DISTANCE = 60  # in RGB; marks on a busy scan need more contrast than a render does
_SPARE_COLORS = ("#d81b60", "#8e24aa", "#00897b", "#f57c00", "#3949ab", "#c0ca33")


def grid_shape(orientation: Orientation) -> Json:
    return {
        "directions": DIRECTIONS[orientation],
        "steps": STEPS[orientation],
        "moves": [axial_to_point(step, orientation) for step in STEPS[orientation]],
        "corners": corners(orientation),
    }


def class_looks(layer: str, classes: Mapping[str, Mapping[str, Any]]) -> list[Json]:
    """How each class is drawn, in the order given. A colour that a class states is kept."""
    styles = layer_styles(layer, classes)
    looks: list[Json] = []
    for name, entry in classes.items():
        style, taken = styles[name], [other["color"] for other in looks]
        color = style.color
        if "color" not in entry and _color_distance(color, taken) < _MIN_COLOR_DISTANCE:
            color = max((color, *_SPARE_COLORS), key=lambda spare: _color_distance(spare, taken))
        looks.append({"name": name, "color": color, "ink": ink_on(color), "code": style.code, "dashes": style.dashes})
    return looks


def without_alike_colors(classes: Mapping[str, Mapping[str, Any]]) -> dict[str, Mapping[str, Any]]:
    """The classes, with no colour stated for one that would look like an earlier one."""
    kept: dict[str, Mapping[str, Any]] = {}
    for name, entry in classes.items():
        taken = [other["color"] for other in kept.values() if "color" in other]
        is_alike = "color" in entry and _color_distance(entry["color"], taken) < _MIN_COLOR_DISTANCE
        kept[name] = {} if is_alike else entry
    return kept


def _color_distance(color: str, others: list[str]) -> float:
    return min((math.dist(rgb(color), rgb(other)) for other in others), default=math.inf)
