"""The layers and fields that maps, recipes and errata share."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any, Literal

Layer = Literal["terrain", "features", "barriers", "routes"]
PlaceKind = Literal["hex", "hexside", "link"]

LAYERS: tuple[Layer, ...] = ("terrain", "features", "barriers", "routes")
HEX_LAYERS: tuple[Layer, ...] = ("terrain", "features")
SET_FIELDS = ("features", "regions", "barriers", "routes", "chains")  # each holds any number of names
NAME_FIELDS = ("terrain", *SET_FIELDS)
DERIVED_FIELDS = ("banks", "crossings")
NONE = "none"  # in examples and conditions: no class of the layer

TABLES: dict[PlaceKind, str] = {"hex": "hexes", "hexside": "hexsides", "link": "links"}
FIELDS: dict[PlaceKind, tuple[str, ...]] = {
    "hex": (
        *("axial", "center", "sheet", "terrain", "features", "regions", "name", "elevation", "lines"),
        *(*DERIVED_FIELDS, "properties"),
    ),
    "hexside": ("barriers", "routes", "chains", "faces", "name", "properties"),
    "link": ("routes", "name", "properties"),
}
NOUNS = {
    "terrain": "terrain",
    "features": "feature",
    "barriers": "barrier",
    "routes": "route",
    "regions": "region",
    "chains": "chain",
}


def definitions(data: Mapping[str, Any], field: str) -> Mapping[str, Any]:
    """The classes, regions or chains that a file defines for one of NAME_FIELDS."""
    found: Mapping[str, Any] = (data.get("legend", {}) if field in LAYERS else data).get(field, {})
    return found


def known_spelling(name: str, known: Collection[str]) -> str | None:
    """The name itself, else the only known one that differs from it just in letter case or outer spaces."""
    if name in known:
        return name
    alike = [other for other in known if other.casefold() == name.strip().casefold()]
    return alike[0] if len(alike) == 1 else None
