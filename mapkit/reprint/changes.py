"""What each errata item changed, sorted into what has a picture on one sheet and what has none."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from mapkit.model.effects import Effect, applied_items
from mapkit.model.layout import is_hexside, natural_order
from mapkit.model.map import Map
from mapkit.model.vocabulary import LAYERS

_PICTURED = frozenset({*LAYERS, "lines", "faces", "hex"})
_NO_PICTURE = "has no picture"
_REASONS = {"name": "lettering is not imitated"}


@dataclass(frozen=True)
class Unpainted:
    """A change that the picture does not show. `at` is None for a rule, a note or another part of the whole map."""

    item: str
    at: str | None
    field: str
    reason: str


@dataclass(frozen=True)
class Painted:
    """One errata item's places on the picture."""

    item: str
    cite: str | None
    places: tuple[str, ...]


def sort_changes(printed: Map, corrected: Map, sheet: str | None) -> tuple[list[Painted], list[Unpainted]]:
    painted, unpainted = [], []
    for errata, item, effects in applied_items(corrected.data):
        name, places = (item or errata)["id"], set()
        for effect in effects:
            at, field = effect["at"], effect["field"]
            if field.startswith("legend.") or (at is None and field.startswith("words.")):
                continue  # these only define what other changes use
            if reason := _why_not(effect, printed, corrected, sheet):
                unpainted.append(Unpainted(name, at, field, reason))
            elif at:
                places.add(at)
        if places:
            painted.append(Painted(name, (item or errata).get("cite"), tuple(sorted(places, key=natural_order))))
    return painted, unpainted


def map_with(place: str, printed: Map, corrected: Map) -> Map | None:
    return next((map for map in (corrected, printed) if map.layout.has(place)), None)


def _why_not(effect: Effect, printed: Map, corrected: Map, sheet: str | None) -> str | None:
    at, field = effect["at"], effect["field"]
    if at is None or field not in _PICTURED:
        return _REASONS.get(field, _NO_PICTURE)
    map = map_with(at, printed, corrected)
    if map is None:
        return "a later item undoes it"
    hexes = map.layout.hexes_of(at) if is_hexside(at) else [at]
    sheets = {map.hexes[hex_id].get("sheet", sheet) for hex_id in hexes}
    if sheet not in sheets:
        return f"is on the sheet {min(sheets)}"
    if field == "hex" and all(map.layout.axial[at] in each.layout.ids for each in (printed, corrected)):
        cell = map.layout.axial[at]
        if _picture(printed.hexes[printed.layout.ids[cell]]) == _picture(corrected.hexes[corrected.layout.ids[cell]]):
            return _REASONS["name"]  # the hex has only a new id
    return None


def _picture(record: Mapping[str, object]) -> list[object]:
    return [record.get(field) for field in ("terrain", "features", "lines")]
