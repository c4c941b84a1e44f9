"""A printed map's record of how it came from its recipe, which decides what a build must do again."""

from __future__ import annotations

from mapkit.files.document import Json, as_list
from mapkit.model.canonical import canonical_data, canonical_part
from mapkit.model.effects import applied_items, effects_between, map_version, reverted
from mapkit.model.hashes import checksum, is_checksum
from mapkit.model.map import Map, make_map

# Spelled as an extension, so that an edition stays at version 1 and every engine reads it.
_EDITION_OF = "x-edition-of"


def stamped(printed: Map, reading: Map, reading_sha256: str, edition_of: list[str]) -> Map:
    source: Json = {"reading": reading_sha256, "annotations": effects_between(reading.data, printed.data)}
    if edition_of:
        source[_EDITION_OF] = edition_of
    data = printed.data | {"source": canonical_part(source, "source")}
    data["version"] = map_version(data)
    data["source"] = {"reading": reading_sha256, "checksum": checksum(data)} | data["source"]
    return Map({key: data[key] for key in sorted(data, key=lambda key: key.startswith("x-"))})


def takes_errata_for(map: Map, map_id: str) -> bool:
    return map_id == map.id or map_id in as_list(map.data.get("source", {}).get(_EDITION_OF))


def is_as_printed(data: Json) -> bool:
    """Whether this is a printed map just as mapkit wrote it."""
    return "checksum" in data.get("source", {}) and is_checksum(data["source"]["checksum"], data)


def is_as_built(map: Map) -> bool:
    """Whether this is such a map with nothing but its recorded errata applied."""
    data: Json | None = map.data
    while data is not None and not is_as_printed(data):
        if "errata" not in data:
            return False
        *earlier, last = data["errata"]
        data = reverted(data, [effect for *_, effects in applied_items({"errata": [last]}) for effect in effects])
        data = data and canonical_data(data | {"errata": earlier})
    return data is not None


def without_source(map: Map) -> Map:
    data = {key: value for key, value in map.data.items() if key != "source"}
    return Map(data | {"version": map_version(data)})


def reading_of(printed: Map) -> Map | None:
    """The map as it was before its annotations; None when it has been changed since it was written."""
    if not is_as_printed(printed.data):
        return None
    data = reverted(without_source(printed).data, printed.data["source"].get("annotations", []))
    return make_map(data) if data else None
