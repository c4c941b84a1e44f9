"""Taking back part of what a list of changes says, so that second thoughts replace first ones."""

from __future__ import annotations

from collections.abc import Collection

from mapkit.files.document import Json, as_list, one_or_list
from mapkit.model.recipe import Recipe
from mapkit.model.vocabulary import LAYERS, Layer

_VERBS = ("set", "add", "remove")


def withdraw(changes: list[Json], places: Collection[str], field: str, name: str | None = None) -> None:
    """Take out what plain changes say of a field at these places; with `name`, only of that route's line or region."""
    for change in list(changes):
        listed = as_list(change.get("at"))
        if not change.keys() <= {"at", "was", *_VERBS} or not any(place in places for place in listed):
            continue
        rest = _without_field(change, field, name)
        if rest == change:
            continue
        others = [place for place in listed if place not in places]
        kept = [change | {"at": one_or_list(others)}] if others else []
        if rest.keys() & _VERBS:
            kept.append(rest | {"at": one_or_list([place for place in listed if place in places])})
        index = changes.index(change)
        changes[index : index + 1] = kept


def _without_field(change: Json, field: str, name: str | None) -> Json:
    rest = dict(change)
    for verb in _VERBS:
        if field not in rest.get(verb, ()):
            continue
        values = dict(rest[verb])
        if name is None:
            del values[field]
        elif field == "lines" and isinstance(values[field], dict):
            values[field] = {route: lines for route, lines in values[field].items() if route != name}
            _tidy(values, field)
        elif verb != "set":
            _remove_name(values, field, name)
        rest[verb] = values
        _tidy(rest, verb)
    return rest


def without_places(changes: list[Json], places: Collection[str]) -> list[Json]:
    """The changes, no longer listing these places under `at`."""
    kept = []
    for change in changes:
        listed = as_list(change.get("at"))
        others = [place for place in listed if place not in places]
        if others == listed:
            kept.append(change)
        elif others:
            kept.append(change | {"at": one_or_list(others)})
    return kept


def forget_name(data: Json, changes: list[Json], field: str, name: str) -> None:
    """Take a class or a region out of a file's definitions, and out of what its changes give and take."""
    _undefine(data, field, name)
    for change in list(changes):
        before = set(change)
        for verb in (*_VERBS, "drop"):
            _remove_name(change.get(verb, {}), field, name)
        if field == "routes" and isinstance(lines := change.get("set", {}).get("lines"), dict):
            lines.pop(name, None)
            _tidy(change["set"], "lines")
        _undefine(change.get("define", {}), field, name)
        for verb in (*_VERBS, "drop", "define"):
            _tidy(change, verb)
        acts = change.keys() & {*_VERBS, "drop", "define", "create", "delete", "move", "swap", "replace"}
        if before != set(change) and not acts:
            changes.remove(change)


def forget_proposal(data: Json, recipe: Recipe, layer: Layer, name: str) -> bool:
    """Take a class out of `proposed` in the `data` of a recipe. Returns whether it was there."""
    listed = data.get("proposed", {}).get(layer, {})
    spellings = [typed for typed, own in recipe.proposed_classes[layer].items() if own == name and typed in listed]
    for typed in spellings:
        del listed[typed]
    if spellings:
        _tidy(data["proposed"], layer)
        _tidy(data, "proposed")
    return bool(spellings)


def _undefine(data: Json, field: str, name: str) -> None:
    home = data.get("legend", {}) if field in LAYERS else data
    if name in home.get(field, {}):
        del home[field][name]
        _tidy(home, field)
        _tidy(data, "legend")


def _remove_name(values: Json, field: str, name: str) -> None:
    if name in (names := as_list(values.get(field))):
        values[field] = one_or_list([other for other in names if other != name])
        _tidy(values, field)


def _tidy(data: Json, key: str) -> None:
    if key in data and not data[key]:
        del data[key]
