"""What a new reading changed that the author did not name."""

from __future__ import annotations

from collections.abc import Iterator

from mapkit.files.document import as_list
from mapkit.files.findings import counted, listing
from mapkit.model.confirmations import CHECKED_LAYERS, ON_HEXES, Classes, field_of
from mapkit.model.layout import natural_order
from mapkit.model.map import Map
from mapkit.model.vocabulary import NONE, definitions
from mapkit.patch.checklist import Checklist
from mapkit.patch.relocation import majority

_MAX_LISTED = 200


def unnamed_changes(old: Map, checklist: Checklist) -> Iterator[tuple[str, str]]:
    """For each kind of change between two printed maps with the same ids, its first place and a message."""
    new = checklist.printed
    for verb, hexes in (("joined", new.hexes.keys() - old.hexes.keys()), ("left", old.hexes.keys() - new.hexes.keys())):
        if places := sorted(hexes - checklist.examples["terrain"], key=natural_order):
            yield places[0], f"{counted(len(places), 'hex', 'hexes')} {verb} the map: {listing(places, _MAX_LISTED)}"
    hexsides = {side for side in (*old.hexsides, *new.hexsides) if old.layout.has(side) and new.layout.has(side)}
    shared = old.hexes.keys() & new.hexes.keys()
    fields = [(field_of(x), shared if x in ON_HEXES else hexsides, checklist.confirmed[x]) for x in CHECKED_LAYERS]
    for field, candidates, settled in (*fields, ("regions", shared, set[str]())):
        values = {place: (_value(old, place, field), _value(new, place, field)) for place in candidates}
        renamed = _renamed(old, new, field, list(values.values()))
        groups: dict[tuple[Classes, Classes], list[str]] = {}
        for place, (before, after) in values.items():
            before = tuple(sorted(renamed.get(name, name) for name in before))
            if before != after and place not in settled and (place, field) not in checklist.named:
                groups.setdefault((before, after), []).append(place)
        for change, places in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])):
            was, now = (" and ".join(names) or NONE for names in change)
            places.sort(key=natural_order)
            count = counted(len(places), "other place")
            yield places[0], f"{field} went from {was} to {now} at {count}: {listing(places, _MAX_LISTED)}"


def _value(map: Map, place: str, field: str) -> Classes:
    return tuple(as_list(map.stored(place).get(field)))


def _renamed(old: Map, new: Map, field: str, values: list[tuple[Classes, Classes]]) -> dict[str, str]:
    """Each class that is gone, with the new class that has most of its places."""
    was, now = definitions(old.data, field).keys(), definitions(new.data, field).keys()
    found: dict[str, str] = {}
    for name in was - now:
        afters = [after for before, after in values if name in before]
        if heir := majority([heir for after in afters for heir in after if heir not in was], len(afters)):
            found[name] = heir
    return found
