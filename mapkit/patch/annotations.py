"""Adding to a map what its recipe says besides how to read the image: legend, names, regions and the like."""

from __future__ import annotations

from typing import NamedTuple

from mapkit.files.document import Json, as_list, each
from mapkit.files.findings import Finding, raise_on_errors
from mapkit.model.map import Map, make_map
from mapkit.model.recipe import Recipe
from mapkit.model.vocabulary import NONE, definitions, known_spelling
from mapkit.patch import structure
from mapkit.patch.changes import apply_change, check_result
from mapkit.patch.context import Context
from mapkit.patch.errata import own_keys
from mapkit.patch.operations import Renames, replace_names
from mapkit.patch.route_sync import retype_lines
from mapkit.patch.workspace import Workspace

_BEFORE = ("id", "title", "description", "legend", "regions", "chains", "spaces")
_AFTER = ("north", "control_points", "silence")  # these name hexes, which annotations may create
_SEARCHES = ("where", "flood", "following")


class Annotated(NamedTuple):
    map: Map
    named: set[tuple[str | None, str]]  # the places and fields that annotations speak of by id or by name
    searched: set[str]  # the fields that annotations change in places that they search for


def annotate(map: Map, recipe: Recipe, findings: list[Finding]) -> Map:
    return annotated(map, recipe, findings).map


def annotated(map: Map, recipe: Recipe, findings: list[Finding]) -> Annotated:
    named: set[tuple[str | None, str]] = set()
    searched: set[str] = set()
    if recipe.id == map.id and own_keys(recipe.data, *_BEFORE, *_AFTER, "annotations").keys() == {"id"}:
        return Annotated(map, named, searched)
    workspace = Workspace(map)
    context = Context(workspace, recipe.document)
    structure.define(context, own_keys(recipe.data, *_BEFORE), ())
    for change, path in each(recipe.data.get("annotations"), ("annotations",)):
        _declare_in_passing(workspace, change)
        context.places_named.clear()
        effects, already = apply_change(context, change, path)
        if change.keys() & _SEARCHES or any(found.kind != "place" for found in context.places_named):
            searched.update(*(change.get(key, ()) for key in ("set", "add", "remove", "replace")))
        else:
            named |= {(effect["at"], effect["field"]) for effect in effects} | {(f.at, f.field) for f in already}
    structure.define(context, {key: recipe.data[key] for key in _AFTER if key in recipe.data}, ())
    check_result(context, ("annotations",))
    raise_on_errors(context.findings)
    findings += context.findings
    return Annotated(make_map(workspace.data), named, searched)


def with_classes_renamed(map: Map, renames: Renames) -> Map:
    if not any(renames.values()):
        return map
    workspace = Workspace(map)
    for layer, names in renames.items():
        for place in [*workspace.map.hexes, *workspace.map.hexsides]:
            replace_names(workspace, place, layer, names)
        classes = map.legend.get(layer, {})
        workspace.define(("legend", layer), {names.get(name, name): entry for name, entry in classes.items()})
    retype_lines(workspace, renames.get("routes", {}))
    return make_map(workspace.data)


def _declare_in_passing(workspace: Workspace, change: Json) -> None:
    """A recipe is where regions and chains come from, so to put a place in one is enough to declare it."""
    for field in ("regions", "chains"):
        for name in (name for key in ("add", "set") for name in as_list(change.get(key, {}).get(field))):
            if name.lower() != NONE and not known_spelling(name, definitions(workspace.data, field)):
                workspace.define((field, name), {})
