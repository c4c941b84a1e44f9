"""Places as a caller asks for them: by id, or by the name of a place, a region or a chain."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import product
from typing import Literal, NamedTuple

from mapkit.files.document import Json
from mapkit.files.findings import counted, did_you_mean, listing
from mapkit.geometry.hexes import distance
from mapkit.model.chains import Stretch, stretches
from mapkit.model.layout import Layout, is_hexside, natural_order
from mapkit.model.places import PlaceError, PlaceParser

Kind = Literal["place", "region", "chain"]

_GROUPS: tuple[Kind, ...] = ("region", "chain")
AROUND = re.compile(r"(.+)\+([0-9]{1,9})")
_MAX_LISTED = 12
_MAX_NAME_LENGTH = 200


class Named(NamedTuple):
    kind: Kind
    id: str

    def __str__(self) -> str:
        """The spelling that means nothing else."""
        return self.id if self.kind == "place" else f"{self.kind}:{self.id}"


def _casefolded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _letters_only(name: str) -> str:
    """St-Lô as st lo."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    return " ".join(re.findall(r"[^\W_]+", bare))


class PlaceFinder:
    """An id always wins over a name, and an exact name over one in other letter case or without its accents."""

    def __init__(self, data: Json, layout: Layout) -> None:
        self._data, self._layout = data, layout
        self._indexes: dict[Callable[[str], str], dict[str, set[Named]]] = {}

    def places(self, text: str, repairs: list[str] | None = None) -> list[str]:
        """All that the text stands for: a region's hexes, a chain's hexsides in order, a run, or one place."""
        found = self.find(text, repairs)
        return found if isinstance(found, list) else self.places_of(found)

    def places_of(self, named: Named) -> list[str]:
        if named.kind == "chain":
            return [hexside for stretch in self.stretches(named.id) for hexside in stretch.hexsides]
        return self.hexes_in(named.id) if named.kind == "region" else [named.id]

    def hexes(self, text: str, repairs: list[str] | None = None) -> list[str]:
        """The same where hexes or spaces are wanted, so that a chain stands for its hexes."""
        found = self.find(text, repairs)
        if isinstance(found, Named) and found.kind == "chain":
            return list(dict.fromkeys(hex_id for stretch in self.stretches(found.id) for hex_id in stretch.hexes))
        places = self.places(text)
        if any(map(is_hexside, places)):
            raise PlaceError("unknown-hex", f"no hex {text}; a hex is wanted here, not a hexside", text)
        return places

    def only(self, text: str, places: list[str]) -> str:
        """The one place that the text was found to stand for."""
        if len(self.some(text, places)) > 1:
            several = f"{counted(len(places), 'place')} ({listing(places, _MAX_LISTED)})"
            raise PlaceError("ambiguous", f"{text} is {several}, and one is wanted here; choose one of them", text)
        return places[0]

    @staticmethod
    def some(text: str, places: list[str]) -> list[str]:
        if not places:
            raise PlaceError("unknown-hex", f"no place of this map is marked as part of {text}", text)
        return places

    def find(self, text: str, repairs: list[str] | None = None) -> Named | list[str]:
        """What has this name; else the ids that the text spells."""
        parser = PlaceParser(self._layout)
        try:
            places = parser.places(text)
        except PlaceError as error:
            return self.named(text) or self._compound(text, error)
        if repairs is not None:
            repairs += parser.repairs
        return places

    def named(self, text: str) -> Named | None:
        if text in self._data.get("spaces", ()):
            return Named("place", text)
        # Fort+2 and Fort/N are not loose spellings of the names Fort 2 and Fort N.
        is_compound = "/" in text or ".." in text or AROUND.fullmatch(text[:_MAX_NAME_LENGTH])
        for spelled in (str, _casefolded) if is_compound else (str, _casefolded, _letters_only):
            if spelled not in self._indexes:
                self._indexes[spelled] = {}
                for name, named in self._names:
                    self._indexes[spelled].setdefault(spelled(name), set()).add(named)
            if spelled(text) and (found := self._indexes[spelled].get(spelled(text))):
                if len(found) > 1:
                    choices = listing(sorted(map(str, found), key=natural_order), _MAX_LISTED)
                    message = f"{text} is the name of {len(found)} places: {choices}; write the one that you mean"
                    raise PlaceError("ambiguous", message, text)
                return next(iter(found))
        return None

    def split(self, text: str) -> list[str]:
        """The items of a list with commas. An id or a name that has a comma in it stays whole."""
        parts, items = text.split(","), []
        start = 0
        while start < len(parts):
            longest = min(len(parts), start + self._most_commas + 1) if len(parts) > 1 else 1
            end = next((end for end in range(longest, start + 1, -1) if self._is_one(parts[start:end])), start + 1)
            items.append(",".join(parts[start:end]).strip())
            start = end
        return [item for item in items if item]

    def chain(self, text: str) -> str:
        """The id of a chain, from that or its name."""
        chains = self._data.get("chains", {})
        named = Named("chain", text) if text in chains else self.named(text)
        if named is None or named.kind != "chain":
            raise PlaceError("unknown-chain", f"no chain {text}; {did_you_mean(text, chains)}", text)
        return named.id

    def hexes_in(self, region: str) -> list[str]:
        hexes = (hex_id for hex_id, record in self._data["hexes"].items() if region in record.get("regions", ()))
        return sorted(hexes, key=natural_order)

    def stretches(self, chain: str) -> list[Stretch]:
        hexsides = self._data.get("hexsides", {}).items()
        return stretches(self._layout, {at: record for at, record in hexsides if chain in record.get("chains", ())})

    def _is_one(self, parts: list[str]) -> bool:
        text = ",".join(parts).strip()
        text = around[1] if (around := AROUND.fullmatch(text)) else text
        is_id = text in self._layout.axial
        return is_id or any(_casefolded(text) == _casefolded(name) for name, _ in self._names if "," in name)

    @cached_property
    def _most_commas(self) -> int:
        return max(text.count(",") for text in (*self._layout.axial, *(name for name, _ in self._names)))

    @cached_property
    def _names(self) -> list[tuple[str, Named]]:
        return list(self._each_name())

    def _each_name(self) -> Iterator[tuple[str, Named]]:
        for table in ("hexes", "hexsides", "links", "spaces"):
            for place, record in self._data.get(table, {}).items():
                if "name" in record:
                    yield record["name"], Named("place", place)
        for space in self._data.get("spaces", ()):
            yield space, Named("place", space)
        for kind in _GROUPS:
            for name, record in self._data.get(f"{kind}s", {}).items():
                named = Named(kind, name)
                yield from ((text, named) for text in (name, record.get("name", name), str(named)))

    def _compound(self, text: str, error: PlaceError) -> list[str]:
        """Names in a hexside or a run, as in Ford/N, and the hexes around a place, as in Ford+2."""
        if around := AROUND.fullmatch(text[:_MAX_NAME_LENGTH]):
            return self.within(self.on_grid(around[1]), int(around[2]))
        joint = ".." if ".." in text else "/"
        halves = text.split(joint)
        if len(halves) == 2:
            ids = [self._id_of(half) for half in halves]
            if ids != halves:
                return PlaceParser(self._layout).places(joint.join(ids))
        raise self.with_likely_name(text, error)

    def with_likely_name(self, text: str, error: PlaceError) -> PlaceError:
        if error.code == "unknown-hex" and "/" not in text and ".." not in text and not self.named(text):
            spellings = {_casefolded(name): name for name, _ in self._names}
            if close := difflib.get_close_matches(_casefolded(text[:_MAX_NAME_LENGTH]), spellings, n=1, cutoff=0.75):
                message = f"no place has the id or name {text}; did you mean {spellings[close[0]]}?"
                return PlaceError(error.code, message, text)
        return error

    def _id_of(self, text: str) -> str:
        named = None if text in self._layout.axial or text in self._layout.directions else self.named(text)
        return named.id if named and named.kind == "place" else text

    def on_grid(self, text: str) -> list[str]:
        hexes = self.hexes(text)
        if space := next((place for place in hexes if place not in self._layout.axial), None):
            raise PlaceError("unknown-hex", f"{space} is off the grid, and so at no distance from any hex", text)
        return hexes

    def distance(self, one: str, other: str) -> int:
        axial = self._layout.axial
        starts, ends = (self.some(text, self.on_grid(text)) for text in (one, other))
        if not set(starts).isdisjoint(ends):
            return 0
        return min(distance(axial[a], axial[b]) for a, b in product(self._outline(starts), self._outline(ends)))

    def _outline(self, hexes: list[str]) -> list[str]:
        """Only these can be the nearest to a hex outside."""
        inside = set(hexes)
        return [at for at in hexes if len(inside.intersection(self._layout.neighbours(at).values())) < 6]

    def within(self, hexes: list[str], steps: int) -> list[str]:
        axial, ids, found = self._layout.axial, self._layout.ids, set(hexes)
        for q, r in (axial[hex_id] for hex_id in self._outline(hexes)):
            if 3 * steps**2 > len(ids):
                found.update(hex_id for cell, hex_id in ids.items() if distance((q, r), cell) <= steps)
                continue
            for dq in range(-steps, steps + 1):
                cells = ((q + dq, r + dr) for dr in range(max(-steps, -steps - dq), min(steps, steps - dq) + 1))
                found.update(ids[cell] for cell in cells if cell in ids)
        return sorted(found, key=natural_order)
