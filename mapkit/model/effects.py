"""What changed between two maps, field by field. Errata records, annotations and diffs are all lists of these."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NotRequired, TypedDict

from mapkit.files.document import Json
from mapkit.files.json_equality import is_same
from mapkit.files.schema import load_schema, matches_schema
from mapkit.files.versions import lowest_version
from mapkit.model.derived import without_derived
from mapkit.model.layout import is_hexside
from mapkit.model.vocabulary import DERIVED_FIELDS, FIELDS, TABLES, PlaceKind

# How many keys lead from each top-level part of a map to one thing that changes as a whole.
_DEPTHS = {"legend": 2, "grid": 1, **dict.fromkeys(("regions", "chains", "spaces", "rules", "notes", "words"), 1)}
_REQUIRED: dict[tuple[str, int], Json] = {
    ("hexes", 2): {"axial": [0, 0], "terrain": "any"},
    ("legend", 1): {"terrain": {}},
    ("grid", 1): {"orientation": "flat"},
}
_TYPED_FIELDS = frozenset(field for fields in FIELDS.values() for field in fields) - {"properties"}
_NOT_CONTENT = ("format", "version", "errata", "source", *TABLES.values())


class Effect(TypedDict):
    """`at` is None for the map as a whole. `field` is `hex` or `link` when a whole one comes, goes or changes."""

    at: str | None
    field: str
    before: Any
    after: Any
    change: NotRequired[int]
    implied: NotRequired[bool]


def effects_between(old: Json, new: Json) -> list[Effect]:
    """Every difference between two maps' data, except in derived fields and the records of how they were made."""
    found = list(definition_effects(old, new))
    for kind, table in TABLES.items():
        before, after = old.get(table, {}), new.get(table, {})
        changed = [place for place, record in after.items() if before.get(place) != record or _has_free_values(record)]
        for place in sorted([*changed, *(before.keys() - after.keys())]):
            found += place_effects(kind, place, before.get(place), after.get(place))
    return found


def _has_free_values(record: Json) -> bool:
    """Only there can Python take different values, 1 and true, for equal."""
    return not _TYPED_FIELDS.issuperset(record)


def place_effects(kind: PlaceKind, place: str, before: Json | None, after: Json | None) -> Iterator[Effect]:
    if kind == "link" or (kind == "hex" and (before is None or after is None)):
        if not is_same(before, after):
            old, new = (None if record is None else without_derived(record) for record in (before, after))
            yield Effect(at=place, field=kind, before=old, after=new)
        return
    before, after = before or {}, after or {}
    for field in before | after:
        if field not in DERIVED_FIELDS and not is_same(before.get(field), after.get(field)):
            yield Effect(at=place, field=field, before=before.get(field), after=after.get(field))


def definition_effects(old: Json, new: Json) -> Iterator[Effect]:
    for part in old | new:
        if part not in _NOT_CONTENT and old.get(part) is not new.get(part):
            yield from _part_effects(part, old.get(part), new.get(part), _DEPTHS.get(part, 0))


def _part_effects(field: str, before: Any, after: Any, depth: int) -> Iterator[Effect]:
    if is_same(before, after):
        return
    if not depth or ".x-" in field:
        yield Effect(at=None, field=field, before=before, after=after)
        return
    before, after = before or {}, after or {}
    for key in sorted(before | after):
        yield from _part_effects(f"{field}.{key}", before.get(key), after.get(key), depth - 1)


def effect_path(at: str | None, field: str) -> tuple[str, ...]:
    """Where in a map's data an effect lies."""
    if at is None:
        return tuple(field.split(".", _DEPTHS.get(field.partition(".")[0], 0)))
    if field in ("hex", "link"):
        return "hexes" if field == "hex" else "links", at
    return "hexsides" if is_hexside(at) else "hexes", at, field


def value_at(data: Mapping[str, Any], path: Iterable[str]) -> Any:
    value: Any = data
    for key in path:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def is_well_formed(effect: Effect) -> bool:
    """Whether a recorded effect names a field of a map, and has values that the field can hold."""
    section, *keys = path = effect_path(effect["at"], effect["field"])
    if section.startswith("x-"):
        return True
    if section not in load_schema("map")["properties"] or (effect["at"] is None and section in _NOT_CONTENT):
        return False
    for value in (effect["before"], effect["after"]):
        if value is not None:
            for depth in range(len(keys), 0, -1):
                value = _REQUIRED.get((section, depth), {}) | {path[depth]: value}
            if not matches_schema(value, "map", section):
                return False
    return len(keys) == _DEPTHS.get(section, 0) or effect["at"] is not None or path[-1].startswith("x-")


def reverted(data: Json, effects: list[Effect]) -> Json | None:
    """A map's data as it was before these effects; None when it is not as they left it."""
    result = dict(data)
    own = {id(result): result}
    for effect in reversed(effects):
        path = effect_path(effect["at"], effect["field"])
        now = value_at(result, path)
        if (without_derived(now) if now and effect["field"] == "hex" else now) != effect["after"]:
            return None
        parent = result
        for key in path[:-1]:
            if id(parent.get(key)) not in own:
                parent[key] = dict(parent.get(key, {}))
                own[id(parent[key])] = parent[key]
            parent = parent[key]
        if effect["before"] is None:
            parent.pop(path[-1], None)
        else:
            parent[path[-1]] = effect["before"]
    return result


def map_version(data: Json) -> int:
    """The lowest format version that holds a map, with the values that its records of changes keep."""
    recorded = [effect for *_, effects in applied_items(data) for effect in effects]
    recorded += data.get("source", {}).get("annotations", ())
    earlier = (
        lowest_version(effect["before"], "map", effect_path(effect["at"], effect["field"]))
        for effect in recorded
        if effect["before"] is not None
    )
    return max(lowest_version(data, "map"), max(earlier, default=1))


def applied_items(data: Json) -> Iterator[tuple[Json, Json | None, list[Effect]]]:
    """In the order of applying: each errata record, an item of it (None for its own part), and their effects."""
    for errata in data.get("errata", ()):
        yield errata, None, errata.get("changes", [])
        for item in errata.get("items", ()):
            yield errata, item, item.get("changes", [])
