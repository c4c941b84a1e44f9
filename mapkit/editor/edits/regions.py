"""Regions: flooded from one hex, or painted."""

from __future__ import annotations

from mapkit.editor.edits.changes import current_map, record, target
from mapkit.editor.edits.transaction import Transaction, places_label, refusal
from mapkit.files.document import Json, as_list, one_or_list
from mapkit.model.recipe import slug


def flood(edit: Transaction, name: str, start: str, stop: dict[str, list[str]], erratum: Json | None = None) -> Json:
    stops = {field: one_or_list(names) for field, names in stop.items() if names}
    change = {"flood": {"from": start, **({"stop": stops} if stops else {})}}
    region = _region(edit, name, erratum)
    return record(edit, [change | {"add": {"regions": region}}], erratum, f"flood {name} from {start}")


def paint(edit: Transaction, name: str, places: list[str], inside: bool, erratum: Json | None = None) -> Json:
    change = {"at": one_or_list(places), "add" if inside else "remove": {"regions": _region(edit, name, erratum)}}
    return record(edit, [change], erratum, f"{places_label(places)} {'into' if inside else 'out of'} {name}")


def remove(edit: Transaction, region: str) -> Json:
    """Take a region out of the recipe, with the annotations that do nothing but fill it."""

    def fills(change: Json) -> bool:
        verbs = [change[verb] for verb in ("add", "remove", "set") if verb in change]
        return bool(verbs) and all(
            verb.keys() == {"regions"} and as_list(verb["regions"]) == [region] for verb in verbs
        )

    edit.recipe.get("regions", {}).pop(region, None)
    if "annotations" in edit.recipe:
        edit.recipe["annotations"] = [change for change in edit.recipe["annotations"] if not fills(change)]
    return {"label": f"delete the region {region}"}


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
