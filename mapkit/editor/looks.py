"""How each class is drawn on the page. A class keeps its look while others come and go."""

from __future__ import annotations

from collections.abc import Mapping

from mapkit.files.document import Json
from mapkit.render.style import ink_on, rgb
from mapkit.render.web_data import class_looks

Looks = dict[tuple[str, str], Json]  # those given so far, by layer and class


def lasting_looks(layer: str, colors: Mapping[str, str | None], given: Looks) -> dict[str, Json]:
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
    *rest, own = class_looks(layer, {other: {"color": look["color"]} for other, look in others.items()} | {name: {}})
    taken = {part: [look[part] for look in others.values()] for part in ("code", "dashes")}
    codes = (own["code"], name[:2].title(), *(f"{name[0].upper()}{n}" for n in range(2, len(others) + 3)))
    dashes = (look["dashes"] for look in (own, *rest))
    return {
        "color": own["color"],
        "code": next(code for code in codes if code not in taken["code"]),
        "dashes": next((pattern for pattern in dashes if pattern not in taken["dashes"]), own["dashes"]),
    }
