"""Places in a change that are given by name, and not by id."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeVar

from mapkit.model.layout import is_hexside
from mapkit.model.place_names import AROUND, Named
from mapkit.model.places import PlaceError, PlaceParser
from mapkit.model.vocabulary import known_spelling
from mapkit.patch.workspace import Workspace

Result = TypeVar("Result")


class NamedPlaceParser(PlaceParser):
    """Where text spells no id, it may name a place, a region or a chain of the map as earlier changes have left it.

    `used` gathers the names that were found. `aliases` are the map's names for the file's regions and chains.
    """

    def __init__(self, workspace: Workspace, aliases: Mapping[str, str]) -> None:
        super().__init__(workspace.layout)
        self._workspace, self._aliases = workspace, aliases
        self.used: list[Named] = []

    def hex(self, text: str) -> str:
        def one(places: list[str]) -> str:
            if is_hexside(place := self._workspace.finder.only(text, places)):
                raise PlaceError("unknown-hex", f"{text} is the hexside {place}, and a hex is wanted here", text)
            return place

        return self._read(super().hex, text, one)

    def place(self, text: str) -> str:
        return self._read(super().place, text, lambda places: self._workspace.finder.only(text, places))

    def places(self, text: str) -> list[str]:
        return self._read(super().places, text, lambda places: self._workspace.finder.some(text, places))

    def _read(self, by_id: Callable[[str], Result], text: str, fit: Callable[[list[str]], Result]) -> Result:
        try:
            return by_id(text)
        except PlaceError as error:
            # A name of several places is too many for hex() and place(), which places() tries first.
            if error.code != "unknown-hex" and error.at != text:
                raise
            if (places := self._by_name(text, error)) is None:
                raise self._workspace.finder.with_likely_name(text, error) from None
        return fit(places)

    def _by_name(self, text: str, error: PlaceError) -> list[str] | None:
        finder = self._workspace.finder
        if error.code == "ambiguous" and self._matching_ids(text):
            return None
        if named := self._aliased(text) or finder.named(text):
            places = finder.places_of(named)
            if not all(map(self._is_on_grid, places)):
                return None
            self.used.append(named)
            return places
        if (around := AROUND.fullmatch(text)) and not AROUND.fullmatch(around[1]):
            hexes = [hex_id for place in self.places(around[1]) for hex_id in self._hexes_of(place)]
            return finder.within(hexes, int(around[2]))
        return None

    def _aliased(self, text: str) -> Named | None:
        prefix, colon, name = text.partition(":")
        typed = known_spelling(name if colon else text, self._aliases)
        for kind in ("region", "chain"):
            known = self._workspace.data.get(f"{kind}s", {})
            if typed and (not colon or prefix == kind) and (own := known_spelling(self._aliases[typed], known)):
                return Named(kind, own)
        return None

    def _is_on_grid(self, place: str) -> bool:
        return self._workspace.kind_of(place) != "link" and place not in self._workspace.data.get("spaces", ())

    def _hexes_of(self, place: str) -> list[str]:
        return list(self.layout.hexes_of(place)) if is_hexside(place) else [place]
