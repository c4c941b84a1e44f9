"""The hashes that maps store: of errata, of what a recipe says about its image, and of a printed map itself.

Each is the SHA-256 of a normal form of the data, so layout and spelling do not count. Stored hashes are part of the
format: the forms are those of release 1.0, except where that gave two different files the same one.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable, Collection, Sequence
from enum import Enum, auto
from typing import Any

from mapkit.files.document import Json
from mapkit.files.json_equality import is_same
from mapkit.model import legacy_hashes
from mapkit.model.derived import without_derived
from mapkit.model.errata import Errata
from mapkit.model.layout import loosely
from mapkit.model.map import Map
from mapkit.model.places import DASH
from mapkit.model.recipe import Recipe, Spot
from mapkit.model.references import Reference, rewritten
from mapkit.model.vocabulary import NAME_FIELDS, definitions

_ENDS_A_NUMBER = re.compile(r"[0-9][,\]}]")


class _Prose(str):
    """Text that is only for people, unlike a name or a property."""


class _Spelling(Enum):
    """How much of the spelling of places and names counts, which depends on the ids and names that a map has."""

    LOOSE = auto()  # 101-102 is 0101/0102, and Forest is forest
    DASHED = auto()  # the same, but a dash is part of an id
    EXACT = auto()  # letter case or a leading zero tells two ids or names apart

    @staticmethod
    def needed_by(*maps: Json) -> _Spelling:
        def collide(names: Collection[str], loosen: Callable[[str], str]) -> bool:
            return len(set(map(loosen, names))) < len(names)

        ids = {name for data in maps for table in ("hexes", "spaces") for name in data.get(table, ())}
        names = (definitions(data, field) for data in maps for field in NAME_FIELDS)
        if collide(ids, loosely) or any(collide(known, str.casefold) for known in names):
            return _Spelling.EXACT
        return _Spelling.DASHED if any("-" in name for name in ids) else _Spelling.LOOSE

    def place(self, text: str) -> Any:
        """What all the spellings of a place that count as one have in common."""
        if self is _Spelling.EXACT:
            return {"exactly": text}
        if ".." in text:
            return [loosely(end.strip()) for end in text.replace("..", "/../").split("/")]
        joined = text if self is _Spelling.DASHED else DASH.sub("/", text)
        return sorted(loosely(part.strip()) for part in joined.split("/"))

    def class_name(self, text: str) -> str:
        return f"\t{text}" if self is _Spelling.EXACT else text.casefold()  # no loose name has a tab


def errata_hash(errata: Errata, before: Map, after: Map, names_places: bool = False) -> str:
    """The hash of what errata say, for the record of their turning one map into another.

    Where they give places by name, spelling counts: Saint-Jean is not Jean-Saint, as 0101-0102 is 0102-0101.
    """
    return _errata_hash(errata, _Spelling.EXACT if names_places else _Spelling.needed_by(before.data, after.data))


def is_errata_hash(stored: str, errata: Errata) -> bool:
    if any(stored == _errata_hash(errata, spelling) for spelling in _Spelling):
        return True
    return stored == legacy_hashes.digest(legacy_hashes.errata(errata.document.data))


def _errata_hash(errata: Errata, spelling: _Spelling) -> str:
    def normal(reference: Reference) -> Any:
        if reference.mark == "prose":
            return _Prose(" ".join(reference.value.split()))
        if reference.mark == "place":
            return [spelling.place(text) for text in reference.texts]
        if reference.mark not in NAME_FIELDS:
            return reference.value
        if reference.path[-1] == reference.mark and not reference.is_key:  # as in `features:`, a set of names
            return sorted(map(spelling.class_name, reference.texts))
        return reference.mapped(lambda text, _: spelling.class_name(text))

    def text(value: str) -> Any:
        """Release 1.0 hashed the name "Hill 2.0, north" as "Hill 2, north", so neither may be stored as that again."""
        return {"exactly": value} if _ENDS_A_NUMBER.search(value) and not isinstance(value, _Prose) else value

    return _digest(_plain(rewritten(errata.document.data, "errata", (), normal), text))


def reading_hash(recipe: Recipe, reading: Map) -> str:
    """The hash of all that decides how a recipe's image is read. Order, spelling and the image's name do not."""
    spelling = _Spelling.needed_by(reading.data)
    return _digest(_reading(recipe, spelling.place, spelling.class_name))


def is_reading_hash(stored: str | None, recipe: Recipe) -> bool:
    if any(stored == _digest(_reading(recipe, spelling.place, spelling.class_name)) for spelling in _Spelling):
        return True
    return stored == legacy_hashes.digest(_reading(recipe, legacy_hashes.place, str.casefold))


def _reading(recipe: Recipe, place: Callable[[str], Any], name: Callable[[str], str]) -> Any:
    def key(spot: Spot) -> str:
        return str(place(spot) if isinstance(spot, str) else _plain(spot))

    examples = sorted({(example.layer, name(example.name), key(example.spot)) for example in recipe.examples})
    names = sorted({("names", example.name or "", key(example.spot)) for example in recipe.name_examples})
    proposed = sorted({("proposed", guess.layer, name(guess.name), key(guess.spot)) for guess in recipe.proposals})
    playable = [sorted({key(spot) for spot, _ in recipe.playable(part)}) for part in ("include", "exclude")]
    return _plain([[sheet.reading for sheet in recipe.sheets], [*examples, *names, *proposed], playable])


def checksum(data: Json) -> str:
    """The hash of a printed map, which shows an edit by hand."""
    return _digest(_plain(_checked(data)))


def is_checksum(stored: str, data: Json) -> bool:
    # The two agree on nearly every map, and the older is the quicker.
    return stored == legacy_hashes.digest(_checked(data)) or stored == checksum(data)


def _checked(data: Json) -> Json:
    """Derived fields are left out, so that working them out better in a later release is not taken for an edit."""
    hexes = {name: without_derived(record) if "lines" in record else record for name, record in data["hexes"].items()}
    return data | {"hexes": hexes, "source": data["source"] | {"checksum": None}}


def kept_if_same(new: Map, earlier: Map | None, recipe: Recipe, errata: Sequence[Errata] = ()) -> Map:
    """The earlier map if it differs only in hashes that still hold, so that its file need not be written again."""
    if earlier is None or _hashes(new.data) == _hashes(earlier.data):
        return new
    if not is_same(_without_hashes(new.data), _without_hashes(earlier.data)):
        return new
    records = zip(earlier.data.get("errata", ()), new.data.get("errata", ()), strict=True)
    errata_hold = all(
        old["sha256"] == now["sha256"] or any(is_errata_hash(old["sha256"], one) for one in errata)
        for old, now in records
    )
    source = earlier.data.get("source", {})
    # A corrected map must have the source of its printed map, which may have been written anew.
    source_holds = source == new.data.get("source") or (not errata and is_reading_hash(source.get("reading"), recipe))
    return earlier if errata_hold and source_holds else new


def _hashes(data: Json) -> list[str | None]:
    source = data.get("source", {})
    return [source.get("reading"), source.get("checksum"), *(record["sha256"] for record in data.get("errata", ()))]


def _without_hashes(data: Json) -> Json:
    source = data.get("source", {}) | {"reading": None, "checksum": None}
    return data | {"source": source, "errata": [record | {"sha256": None} for record in data.get("errata", ())]}


def _plain(value: Any, text: Callable[[str], Any] = str) -> Any:
    """A value in which 2.0 is 2."""
    if isinstance(value, str):
        return text(value)
    if isinstance(value, dict):
        return {key: _plain(item, text) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, text) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps([value], sort_keys=True, separators=(",", ":")).encode()).hexdigest()
