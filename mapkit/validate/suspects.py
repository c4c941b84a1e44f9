"""All the warnings about one map."""

from __future__ import annotations

from collections.abc import Iterator

from mapkit.files.document import Document, each
from mapkit.files.findings import Finding
from mapkit.model.map import Map
from mapkit.model.silence import unsilenced
from mapkit.validate.grid import grid_suspects
from mapkit.validate.networks import network_suspects
from mapkit.validate.suspect import Suspect


def suspects(map: Map, document: Document | None = None) -> list[Finding]:
    """The warnings that the map does not silence, at their positions in its `document`."""
    document = document or Document("")
    found = (*grid_suspects(map), *network_suspects(map), *_unresolved(map))
    return unsilenced((document.finding(s.path, s.code, s.message, "warning", at=s.at, key=True) for s in found), map)


def _unresolved(map: Map) -> Iterator[Suspect]:
    withdrawn = {name for errata in map.data.get("errata", ()) for name in errata.get("withdraws", ())}
    for errata, path in each(map.data.get("errata"), ("errata",)):
        for item, where in each(errata.get("items"), (*path, "items")):
            if item.get("status") == "unresolved" and (name := f"{errata['id']}/{item['id']}") not in withdrawn:
                yield Suspect("unresolved", None, f"{name} is left for a person: {item.get('unresolved')}", where)
