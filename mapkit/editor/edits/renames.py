"""The data of a recipe or an errata file, with other hex ids or another name for a class."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from mapkit.files.document import Json
from mapkit.model.errata import FREE_KEYS, PLACE_KEYS
from mapkit.model.layout import Layout, is_hexside
from mapkit.model.places import PlaceError, PlaceParser

_ALL_PLACES = (*PLACE_KEYS, "examples", "faces", "frame")  # every text under these keys, at any depth, is a place
_KEYED_BY_PLACE = ("control_points", "frame")
_KEYED_BY_CLASS = ("lines", "faces")
_DEFINITIONS = ("legend", "regions", "chains", "spaces", "words", "anchors", "errata")


def _is_free(key: str) -> bool:
    return key in FREE_KEYS or key.startswith("x-")


class Renumbering:
    """From the ids of a layout to other ids for the same hexes."""

    def __init__(self, layout: Layout, new_ids: Mapping[str, str]) -> None:
        self._ids = new_ids
        self._old = PlaceParser(layout)
        self._new = PlaceParser(Layout(layout.orientation, {new_ids[name]: at for name, at in layout.axial.items()}))

    def data(self, value: Any, key: str = "", places: bool = False) -> Any:
        if _is_free(key) or (key in _DEFINITIONS and not places):
            return value
        places = places or key in _ALL_PLACES
        if isinstance(value, dict):
            rekey: Callable[[str], Any] = self._text if key in _KEYED_BY_PLACE else str
            return {rekey(name): self.data(item, name, places) for name, item in value.items()}
        if isinstance(value, list):
            if value and isinstance(value[0], int | float):
                return value  # a pixel, which may name a sheet
            done = [self.data(item, "", places) for item in value]
            spread = [
                new if isinstance(old, str) and isinstance(new, list) else [new]
                for old, new in zip(value, done, strict=True)
            ]
            return [item for items in spread for item in items]
        return self._text(value) if places and isinstance(value, str) else value

    def _text(self, text: str) -> str | list[str]:
        """A run that the new ids cannot spell as a run is written out."""
        try:
            old = self._old.places(text)
        except PlaceError:
            return text
        new = [self._place(place) for place in old]
        if new == old:
            return text
        if len(new) == 1:
            return new[0]
        with suppress(PlaceError):
            if self._new.places(run := f"{new[0]}..{new[-1]}") == new:
                return run
        return new

    def _place(self, place: str) -> str:
        if not is_hexside(place):
            return self._ids[place]
        hex_id, direction = self._old.layout.borders(place)[0]
        return self._new.layout.hexside(self._ids[hex_id], direction)


def with_class_renamed(data: Json, layer: str, old: str, new: str) -> Json:
    def named(value: Any) -> Any:
        if isinstance(value, list):
            return [named(item) for item in value]
        if isinstance(value, dict):
            return {named(name): named(item) if isinstance(item, str) else item for name, item in value.items()}
        return new if isinstance(value, str) and value.strip().casefold() == old.casefold() else value

    def walk(value: Any, key: str) -> Any:
        if _is_free(key):
            return value
        if key == layer or (layer == "routes" and key in ("route", "banks", "crossings")):
            return named(value)
        if isinstance(value, dict):
            return {named(name) if key in _KEYED_BY_CLASS else name: walk(item, name) for name, item in value.items()}
        return [walk(item, "") for item in value] if isinstance(value, list) else value

    renamed: Json = walk(data, "")
    return renamed
