"""The data of a recipe or an errata file, with other hex ids or another name for a class."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from mapkit.files.document import Json, KeyPath
from mapkit.files.schema import Kind
from mapkit.geometry.hexes import DIRECTION_NAMES
from mapkit.model.layout import Layout, is_hexside
from mapkit.model.place_names import AROUND
from mapkit.model.places import PlaceError, PlaceParser
from mapkit.model.references import Reference, rewritten


class Renumbering:
    """From the ids of a layout to other ids for the same hexes."""

    def __init__(self, layout: Layout, new_ids: Mapping[str, str]) -> None:
        self._ids = new_ids
        self._old = PlaceParser(layout)
        self._new = PlaceParser(Layout(layout.orientation, {new_ids[name]: at for name, at in layout.axial.items()}))

    def data(self, value: Json, kind: Kind, path: KeyPath = ()) -> Json:
        def renumber(reference: Reference) -> Any:
            if reference.mark not in ("place", "hex"):
                return reference.value
            return reference.mapped(lambda text, _: convert(text, reference.mark))

        def convert(text: str, mark: str) -> str | list[str]:
            # Errata may have a frame of their own, so their directions are left as they are.
            is_side = kind == "errata" and text.partition("/")[2].strip().upper() in DIRECTION_NAMES
            return self._hex(text) if mark == "hex" or is_side else self._text(text)

        renumbered: Json = rewritten(value, kind, path, renumber)
        return renumbered

    def _hex(self, text: str) -> str:
        """A hex, perhaps with a direction after it."""
        typed, slash, side = text.partition("/")
        with suppress(PlaceError):
            if (old := self._old.hex(typed)) != self._ids[old]:
                return self._ids[old] + slash + side
        return text

    def _text(self, text: str) -> str | list[str]:
        """A run that the new ids cannot spell as a run is written out."""
        try:
            old = self._old.places(text)
        except PlaceError:
            return self._beside_names(text)
        new = [self._place(place) for place in old]
        if new == old:
            return text
        if len(new) == 1:
            return new[0]
        with suppress(PlaceError):
            if self._new.places(run := f"{new[0]}..{new[-1]}") == new:
                return run
        return new

    def _beside_names(self, text: str) -> str:
        """The ids in Ford/0102, Ford..0105 and 0101+2."""
        if around := AROUND.fullmatch(text):
            centre = self._text(around[1])
            return f"{centre}+{around[2]}" if isinstance(centre, str) else text
        joint = ".." if ".." in text else "/"
        return joint.join(half if half in DIRECTION_NAMES else self._hex(half) for half in text.split(joint))

    def _place(self, place: str) -> str:
        if not is_hexside(place):
            return self._ids[place]
        hex_id, direction = self._old.layout.borders(place)[0]
        return self._new.layout.hexside(self._ids[hex_id], direction)


def with_class_renamed(data: Json, kind: Kind, layer: str, old: str, new: str) -> Json:
    def rename(reference: Reference) -> Any:
        if reference.mark not in (layer, "name"):
            return reference.value
        return reference.mapped(lambda name, _: new if name.strip().casefold() == old.casefold() else name)

    renamed: Json = rewritten(data, kind, (), rename)
    return renamed
