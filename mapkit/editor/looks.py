"""How each class is drawn on the page. A class keeps its look while others come and go."""

from __future__ import annotations

import math
from collections.abc import Mapping

from mapkit.files.document import Json
from mapkit.render.style import ink_on, layer_styles, rgb

Looks = dict[tuple[str, str], Json]  # those given so far, by layer and class

_MIN_COLOR_DISTANCE = 60  # in RGB; marks on a busy scan need more contrast than a render does
_SPARE_COLORS = ("#d81b60", "#8e24aa", "#00897b", "#f57c00", "#3949ab", "#c0ca33")


def class_looks(layer: str, colors: Mapping[str, str | None], given: Looks) -> dict[str, Json]:
    """`colors` has each class in the recipe's order, with the author's colour if there is one."""
    for key in [key for key in given if key[0] == layer and key[1] not in colors]:
        del given[key]
    for name in colors:
        if (layer, name) not in given:
            others = {other: _colored(look, colors[other]) for (own, other), look in given.items() if own == layer}
            given[layer, name] = _new_look(layer, name, others)
    return {name: _colored(given[layer, name], color) for name, color in colors.items()}


def _colored(look: Json, stated: str | None) -> Json:
    color = f"#{bytes(rgb(stated)).hex()}" if stated else look["color"]
    return look | {"color": color, "ink": ink_on(color)}


def _new_look(layer: str, name: str, others: dict[str, Json]) -> Json:
    styles = layer_styles(layer, {other: {"color": look["color"]} for other, look in others.items()} | {name: {}})
    taken = {part: [look[part] for look in others.values()] for part in ("color", "code", "dashes")}
    color, own = styles[name].color, styles[name]
    if _color_distance(color, taken["color"]) < _MIN_COLOR_DISTANCE:
        color = max((color, *_SPARE_COLORS), key=lambda spare: _color_distance(spare, taken["color"]))
    codes = (own.code, name[:2].title(), *(f"{name[0].upper()}{n}" for n in range(2, len(styles) + 2)))
    dashes = (style.dashes for style in (own, *styles.values()))
    return {
        "color": color,
        "code": next(code for code in codes if code not in taken["code"]),
        "dashes": next((pattern for pattern in dashes if pattern not in taken["dashes"]), own.dashes),
    }


def _color_distance(color: str, others: list[str]) -> float:
    return min((math.dist(rgb(color), rgb(other)) for other in others), default=math.inf)
