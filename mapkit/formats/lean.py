"""A map with only what an engine needs."""

from __future__ import annotations

from mapkit.model.canonical import canonical_data
from mapkit.model.map import Map

_FOR_AUTHORS = frozenset({"source", "errata", "silence", "images", "control_points", "title", "description"})
_ON_THE_SCAN = frozenset({"center", "sheet"})


def lean_text(map: Map) -> str:
    """Every question has the same answer as on the whole map. The author's own data stays, as it is for engines."""
    data = {key: value for key, value in map.data.items() if key not in _FOR_AUTHORS}
    data["grid"] = {key: value for key, value in data["grid"].items() if key not in ("numbering", "north")}
    data["hexes"] = {
        hex_id: {key: value for key, value in record.items() if key not in _ON_THE_SCAN}
        for hex_id, record in map.hexes.items()
    }
    return Map(canonical_data(data)).to_text()
