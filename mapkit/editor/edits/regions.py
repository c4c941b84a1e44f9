"""Regions: flooded from one hex, or painted."""

from __future__ import annotations

from mapkit.editor.edits.changes import current_map, record, require_last_word, target, written
from mapkit.editor.edits.pruning import withdraw
from mapkit.editor.edits.refusals import RefusalError, again, refusal
from mapkit.editor.edits.transaction import Transaction, places_label
from mapkit.files.document import Json, as_list, one_or_list
from mapkit.files.findings import Finding, counted
from mapkit.model.map import Map
from mapkit.model.recipe import slug

_MAX_SHARE_UNASKED = 0.5  # of the map; a flood over more has most likely leaked


def flood(
    edit: Transaction,
    name: str,
    start: str,
    stop: dict[str, list[str]],
    erratum: Json | None = None,
    anyway: bool = False,
) -> Json:
    """A flood replaces an earlier one of this region from the same hex."""
    map, region = current_map(edit, erratum), _region(edit, name, erratum)
    stops = {field: one_or_list(names) for field, names in stop.items() if names}
    change: Json = {"flood": {"from": start, **({"stop": stops} if stops else {})}, "add": {"regions": region}}
    earlier = written(edit, erratum)
    earlier[:] = [
        old for old in earlier if (old.get("flood", {}).get("from"), old.get("add")) != (start, change["add"])
    ]
    reply = record(edit, [change], erratum, f"flood {name} from {start}")
    if edit.outcome().errors:
        return reply
    inside = _hexes_in(current_map(edit, erratum), region)
    gained = sorted(inside - _hexes_in(map, region))
    if len(gained) > _MAX_SHARE_UNASKED * len(map.hexes) and not anyway:
        message = f"this flood would put {len(gained):,} of the {len(map.hexes):,} hexes into {name}"
        moved = [{"layer": "regions", "at": hex_id, "before": [], "after": [name]} for hex_id in gained]
        raise RefusalError(
            [Finding(code="large-change", message=message)], [again("Yes, flood them", anyway=True)], moved
        )
    return reply | {"said": f"{name} has {counted(len(inside), 'hex', 'hexes')}"}


def paint(edit: Transaction, name: str, places: list[str], inside: bool, erratum: Json | None = None) -> Json:
    region = _region(edit, name, erratum)

    def wrong() -> list[str]:
        now = _hexes_in(current_map(edit, erratum), region)
        return [place for place in places if (place in now) != inside]

    withdraw(written(edit, erratum), wrong(), "regions", region)
    changes = [{"at": one_or_list(at), "add" if inside else "remove": {"regions": region}}] if (at := wrong()) else []
    reply = record(edit, changes, erratum, f"{places_label(places)} {'into' if inside else 'out of'} {name}")
    require_last_word(edit, erratum, lambda _: not wrong())
    return reply


def flood_stops(changes: list[Json]) -> dict[str, Json]:
    """For each region, what its last flood stops at."""
    return {
        region: {field: as_list(names) for field, names in change["flood"].get("stop", {}).items()}
        for change in changes
        if "flood" in change
        for region in as_list(change.get("add", {}).get("regions"))
    }


def _hexes_in(map: Map, region: str) -> set[str]:
    return {hex_id for hex_id, record in map.hexes.items() if region in record.get("regions", ())}


def _region(edit: Transaction, name: str, erratum: Json | None) -> str:
    """The id of the region with this name or id, which is defined if it is new."""
    if not (name := name.strip()):
        raise refusal("give the region a name first")
    known: Json = {**current_map(edit, erratum).regions, **edit.recipe.get("regions", {})}
    for region, entry in known.items():
        if name.casefold() in (region.casefold(), entry.get("name", "").casefold()):
            return region
    region = name if slug(name) in known else slug(name)
    target(edit, erratum).setdefault("regions", {})[region] = {"name": name} if name != region else {}
    return region
