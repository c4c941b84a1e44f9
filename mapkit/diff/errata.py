"""A diff as an errata file that patches the old map into the new one. It is tried before it is handed over."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import chain
from typing import Any

from mapkit.diff.changes import Cause, Diff
from mapkit.diff.comparison import has_meaning
from mapkit.files.document import Document, Json
from mapkit.files.findings import DataError, Finding, data_error
from mapkit.files.versions import with_lowest_version
from mapkit.files.yaml_reader import parse_yaml
from mapkit.files.yaml_writer import to_yaml
from mapkit.model.effects import Effect, definition_effects, effect_path, effects_between
from mapkit.model.errata import errata_from_document
from mapkit.model.map import Map
from mapkit.model.recipe import unused_name
from mapkit.model.vocabulary import NAME_FIELDS, SET_FIELDS, definitions
from mapkit.patch.changes import apply_change
from mapkit.patch.context import Context
from mapkit.patch.errata import apply_errata
from mapkit.patch.workspace import Workspace

_CODE = "not-sayable"
_INSTEAD = "make that change in the recipe, or use another --format"
_MAX_REFUSALS = 20
_ADDED_TO = ("control_points", "silence", "words")
_DROPPABLE = ("title", "description", "north", *_ADDED_TO)
_DEFINABLE = ("title", "description", "control_points", "silence", "words", "rules", "notes", "properties")


def to_errata(diff: Diff) -> str:
    """Raises `DataError` when errata cannot say all of the changes."""
    old, new = diff.old, diff.new
    if old is None or new is None:
        raise data_error(_CODE, "errata cannot add or delete a whole map; use another --format")
    if diff.grid:
        raise data_error(_CODE, f"the grid was {diff.grid}, which errata cannot say; {_INSTEAD}")
    applied = [errata["id"] for errata in old.data.get("errata", ())]
    errata: Json = {"format": "mapkit-errata", "version": 1, "id": unused_name("changes", applied), "map": old.id}
    errata |= {"supersedes": applied} if applied else {}
    text = to_yaml(with_lowest_version(errata | {"items": _items(diff, old, new)}, "errata"))
    _check(text, old, new)
    return text


def _items(diff: Diff, old: Map, new: Map) -> list[Json]:
    """What places need comes first, then the places under the items that changed them, and then the rest."""
    groundwork = [*_definitions(old, new), *_hexes(old, new)]
    middle = _after(old, groundwork)
    causes = {(change.at, change.field): change.cause for change in diff.changes}
    by_cause: dict[Cause, list[Effect]] = {cause: [] for cause in diff.by_cause()}
    for effect in effects_between(middle.data, new.data):
        if effect["at"] is not None and has_meaning(effect):
            by_cause.setdefault(causes.get((effect["at"], effect["field"]), Cause()), []).append(effect)
    has_lines = any("lines" in record for map in (old, new) for record in map.hexes.values())
    items = [{"id": "groundwork", "changes": groundwork}]
    for cause, effects in by_cause.items():
        said = {"cite": cause.cite, "why": cause.why} if cause.status == "applied" else {}
        name = (cause.item or "places") if cause.status in ("applied", "unexplained") else f"undo-{cause.item or 'it'}"
        items.append({"id": name[:90], **{k: v for k, v in said.items() if v}, "changes": _places(effects, has_lines)})
    faces = [  # after the places, whose barriers they need
        {"at": effect["at"], "set": {"faces": _merging(effect["before"] or {}, effect["after"] or {})}}
        for effect in chain.from_iterable(by_cause.values())
        if effect["field"] == "faces"
    ]
    items.append({"id": "whole-map", "changes": [*faces, *_whole_map(middle, new)]})
    named: list[Json] = []
    for item in items:
        if item["changes"]:
            named.append(item | {"id": unused_name(str(item["id"]), [other["id"] for other in named])})
    return named


def _after(map: Map, changes: list[Json]) -> Map:
    """The map halfway, when it need not be well formed. Any fault shows again when the whole file is tried."""
    context = Context(Workspace(map), Document("", data={}))
    for change in changes:
        apply_change(context, change, ())
    return context.workspace.map


def _definitions(old: Map, new: Map) -> Iterator[Json]:
    """`define` only merges, so a definition that loses a field is dropped and made again."""
    for field in (*NAME_FIELDS, "spaces"):
        before, after = definitions(old.data, field), definitions(new.data, field)
        changed = {name: entry for name, entry in after.items() if before.get(name) != entry}
        remade = [name for name in changed if before.get(name, {}).keys() - after[name].keys()]
        if field == "spaces" and (dropped := [*remade, *(name for name in before if name not in after)]):
            yield {"drop": {field: dropped}}
        # Meanwhile its places hold a spare name, so that they need not be listed.
        spares = {name: unused_name(f"{name} (old)", [*before, *after]) for name in remade if field != "spaces"}
        if spares:
            held = _defining(field, {spare: {} for spare in spares.values()})
            yield {"define": held, "replace": {field: spares}, "drop": {field: remade}}
        if changed:
            kept: Json = {name: {} if name in remade else before.get(name, {}) for name in changed}
            yield {"define": _defining(field, {name: _merging(kept[name], after[name]) for name in changed})}
        if spares:
            yield {
                "replace": {field: {spare: name for name, spare in spares.items()}},
                "drop": {field: [*spares.values()]},
            }


def _defining(field: str, entries: Json) -> Json:
    return {field: entries} if field in ("regions", "chains", "spaces") else {"legend": {field: entries}}


def _merging(before: Any, after: Any) -> Any:
    """What turns one value into another when it is merged in."""
    if not (isinstance(before, dict) and isinstance(after, dict)):
        return after
    changed = {key: _merging(before.get(key), value) for key, value in after.items() if before.get(key) != value}
    return dict.fromkeys(key for key in before if key not in after) | changed


def _hexes(old: Map, new: Map) -> Iterator[Json]:
    """A hex that moved is deleted and created again."""
    before, after = old.layout.axial, new.layout.axial
    if gone := [name for name, cell in before.items() if after.get(name) != cell]:
        yield {"at": gone, "delete": True, "in_step": False}
    for name, cell in after.items():
        if before.get(name) != cell:
            yield {"create": {"id": name, "axial": list(cell), "terrain": new.hexes[name]["terrain"]}, "in_step": False}


def _places(effects: list[Effect], has_lines: bool) -> list[Json]:
    """One change for each place, and one for all the places that change alike."""
    operations: dict[str, Json] = {}
    links: list[Json] = []
    for effect in effects:
        at, field, before, after = str(effect["at"]), effect["field"], effect["before"], effect["after"]
        if field == "link":
            links += _link(at, before, after)
        elif field != "faces":
            change = operations.setdefault(at, {})
            for operation, value in _operations(field, before, after):
                change.setdefault(operation, {})[field] = value
            change |= {"in_step": False} if has_lines and field in ("routes", "lines") else {}
    alike: dict[str, list[str]] = {}
    for at, change in operations.items():
        alike.setdefault(json.dumps(change), []).append(at)
    return [
        {"at": places if len(places) > 1 else places[0], **operations[places[0]]} for places in alike.values()
    ] + links


def _operations(field: str, before: Any, after: Any) -> Iterator[tuple[str, Any]]:
    if field in SET_FIELDS:
        for operation, these, those in (("remove", before, after), ("add", after, before)):
            if names := sorted(set(these or ()) - set(those or ())):
                yield operation, names
    elif field == "properties":
        yield "set", _merging(before or {}, after or {})
    elif field == "terrain":
        yield from (("was", before), ("set", after))
    else:
        yield "set", after or [] if field == "lines" else after


def _link(at: str, before: Json | None, after: Json | None) -> Iterator[Json]:
    if before is not None:
        yield {"link": at.split("/"), "delete": True}
    if after is not None:
        yield {"link": at.split("/"), "set": after or {"routes": []}}


def _whole_map(middle: Map, new: Map) -> Iterator[Json]:
    changed = {
        effect_path(None, effect["field"])[:2]
        for effect in definition_effects(middle.data, new.data)
        if effect["before"] is not None
    }
    names = {path[-1] if path[0] == "grid" else path[0] for path in changed}
    # These are only ever added to, so one that lost something is dropped and defined again.
    if parts := [
        part for part in _DROPPABLE if part in names and (part in _ADDED_TO or part not in new.data | new.data["grid"])
    ]:
        yield (dropping := {"drop": {"parts": parts}})
        middle = _after(middle, [dropping])
    define: Json = {}
    drop: Json = {}
    for effect in definition_effects(middle.data, new.data):
        path, before, after = effect_path(None, effect["field"]), effect["before"], effect["after"]
        if after is None:
            if len(path) > 1 and path[-2] in (*NAME_FIELDS, "rules", "notes"):
                drop.setdefault(path[-2], []).append(path[-1])
        elif path == ("grid", "north"):
            define["north"] = after
        elif path == ("properties",):
            define["properties"] = _merging(before, after)
        elif len(path) == 1 and (path[0] in _DEFINABLE or path[0].startswith("x-")):
            define[path[0]] = after
        elif path[0] in _DEFINABLE:
            define.setdefault(path[0], {})[path[1]] = after
    if "properties" in middle.data and "properties" not in new.data:
        define["properties"] = dict.fromkeys(middle.data["properties"])
    yield from ({operation: stated} for operation, stated in (("define", define), ("drop", drop)) if stated)


def _check(text: str, old: Map, new: Map) -> None:
    try:
        arrived = apply_errata(old, errata_from_document(parse_yaml(text, "", "errata"))).map
        faults = [
            f"this change to {effect['field']}" + (f" at {effect['at']}" if effect["at"] else "")
            for effect in effects_between(arrived.data, new.data)
            if has_meaning(effect)
        ]
    except DataError as error:
        faults = [f"these changes ({finding.message})" for finding in error.findings if finding.severity == "error"]
    if faults:
        messages = (f"errata cannot say {fault}; {_INSTEAD}" for fault in faults[:_MAX_REFUSALS])
        raise DataError(Finding(code=_CODE, message=message) for message in messages)
