"""One change, from its selectors to its effects. Errata and annotations are both lists of these."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from mapkit.files.document import Document, Json, KeyPath, as_list
from mapkit.files.findings import Finding, has_errors, listing
from mapkit.model.effects import Effect
from mapkit.model.map_checks import check_map
from mapkit.model.vocabulary import FIELDS, NONE, SET_FIELDS, TABLES
from mapkit.patch import operations, route_sync, structure
from mapkit.patch.conflicts import Fact
from mapkit.patch.context import Context
from mapkit.patch.parsing import OPERATIONS, SELECTORS, Change, NewHex, SetLines, parse_change
from mapkit.patch.selectors import select

_CHECKS = ("was", "expect")
_NEED_NO_SELECTOR = ("create", "replace", "define", "drop", "needs")


def shape_faults(document: Document, change: Json, path: KeyPath) -> Iterator[Finding]:
    """Keys that make no sense together. This needs no map."""

    def wrong(key: str | None, message: str) -> Finding:
        return document.finding((*path, key) if key else path, "bad-change", message, key=bool(key))

    selectors = [key for key in SELECTORS if key in change]
    on_places = [key for key in (*OPERATIONS, *_CHECKS) if key in change]
    if not on_places and not any(key in change for key in (("replace",) if selectors else _NEED_NO_SELECTOR)):
        yield wrong(None, "the change does nothing; add set, add, remove or another operation, or was to assert")
    elif on_places and not selectors and "create" not in change:
        yield wrong(on_places[0], f"{on_places[0]} needs places; add at, path, along, flood, link or where")
    if "create" in change and selectors:
        yield wrong(selectors[0], "create selects the hex that it makes; put the rest in a change of its own")
    if "link" in change and len(selectors) > 1:
        yield wrong("link", "link names one link, and takes no other selector")
    if "except" in change and not selectors:
        yield wrong("except", "except needs a selector to take places out of, such as where")
    if "following" in change and not {"path", "along"} & change.keys():
        yield wrong("following", "following needs path or along")
    if "delete" in change and len({*OPERATIONS, "replace", "create"} & change.keys()) > 1:
        yield wrong("delete", "what is deleted cannot also be changed; use two changes")
    if len(stops := as_list(change.get("path"))) == 1 and ".." not in stops[0]:
        yield wrong("path", "a path needs two hexes or more")
    for field in SET_FIELDS:
        if field not in change.get("add", ()) and field not in change.get("remove", ()):
            continue
        added, removed = (as_list(change.get(key, {}).get(field)) for key in ("add", "remove"))
        for key, names in (("add", added), ("remove", removed)):
            if field in change.get(key, ()) and names in ([], [NONE]):
                yield wrong(key, f"{key} needs a name under {field}; to leave none, use set: {{{field}: none}}")
        if both := sorted(set(added) & set(removed)):
            yield wrong("remove", f"{both[0]} is both added and removed; keep one")


def apply_change(context: Context, data: Json, path: KeyPath) -> tuple[list[Effect], dict[Fact, Any]]:
    """Returns the change's effects, and what it stated that was so already. Faults go to the context."""
    if faults := list(shape_faults(context.document, data, path)):
        context.findings += faults
        return [], {}
    workspace, change, known = context.workspace, parse_change(data, path), len(context.findings)
    operations.resolve_names(context, change.needs)
    if change.define:
        structure.define(context, *change.define)
    if isinstance(change.target, NewHex):
        places = structure.create_hex(context, change.target)
    else:
        places = select(context, change.target) if change.target else []
    is_new_link = change.is_link and places and places[0] not in workspace.data["links"]
    if is_new_link:
        workspace.put("link", places[0], {})
    if change.was:
        operations.check_guard(context, places, change.was, change.is_assertion)
    _operate(context, change, places)
    if is_new_link and not change.keeps_new_link:
        workspace.put("link", places[0], None)
    structure.drop(context, change.drop)
    operations.drop_stale_faces(workspace)
    effects, already = workspace.commit()
    if context.has_failed_since(known):
        only = places[0] if len(places) == 1 else None
        context.findings[known:] = [replace(found, at=found.at or only) for found in context.findings[known:]]
    elif not change.is_assertion:
        _report_already(context, already, path)
    return effects, already


def _operate(context: Context, change: Change, places: list[str]) -> None:
    workspace, path = context.workspace, change.path
    renames = operations.resolve_renames(context, change.replace, (*path, "replace"))
    _replace(context, places, renames, (*path, "replace"), everywhere=change.target is None)
    settled: set[str] = set()
    for assignment in change.set:
        if isinstance(assignment, SetLines):
            operations.set_lines(context, places, assignment)
            settled = set(places)
        else:
            operations.set_value(context, places, assignment)
    removed = operations.change_members(context, places, change.remove, present=False).get("routes", [])
    added = operations.change_members(context, places, change.add, present=True).get("routes", [])
    operations.set_faces(context, places, change.faces, (*path, "set", "faces"))
    if change.move:
        operations.move(context, places, change.move, (*path, "move"))
    if change.swap:
        operations.swap(context, places, change.swap, (*path, "swap"))
    if change.delete:
        structure.delete(context, places, (*path, "delete"))
    if change.in_step and change.target:
        retyped = {removed[0]: added[0]} if len(removed) == len(added) == 1 else {}
        route_sync.follow_lines(workspace, settled)
        route_sync.follow_routes(workspace, renames.get("routes", {}) | retyped, settled)


def _replace(context: Context, places: list[str], renames: operations.Renames, path: KeyPath, everywhere: bool) -> None:
    workspace = context.workspace
    for field, names in renames.items():
        if everywhere:
            chosen = [p for kind, table in TABLES.items() if field in FIELDS[kind] for p in workspace.data[table]]
        else:
            chosen = operations.places_with_field(context, places, field, (*path, field))
        had = [place for place in chosen if operations.replace_names(workspace, place, field, names)]
        had_lines = everywhere and field == "routes" and route_sync.retype_lines(workspace, names)
        if not had and not had_lines and (chosen or everywhere):
            message = f"already so: no {'' if everywhere else 'selected '}place has {listing(names)}"
            context.report((*path, field), "already-so", message, "note")


def _report_already(context: Context, already: dict[Fact, Any], path: KeyPath) -> None:
    groups: dict[str, list[str]] = {}
    for fact, value in already.items():
        if fact.at is not None:
            groups.setdefault(describe(fact, value), []).append(fact.at)
    for what, places in groups.items():
        context.report(path, "already-so", f"already so at {listing(places)}: {what}", "note", at=places[0])


def describe(fact: Fact, value: Any) -> str:
    """A fact and its value, for a message."""
    *names, last = (fact.field, *fact.key)
    if names and names[-1] in SET_FIELDS:
        return last if value else f"no {last}"
    name = ".".join((*names, last))
    if value is None:
        return f"no {name}"
    return f"{name} {value}" if isinstance(value, str | int | float) and value is not True else f"this {name}"


def check_result(context: Context, path: KeyPath) -> None:
    """Check the whole map, if an operation asked for it, and lay what is wrong at `path`."""
    workspace = context.workspace
    if workspace.needs_full_check and not has_errors(context.findings):
        line, column = context.document.position(path)
        for finding in check_map(Document(context.document.file, data=workspace.map.to_json()))[1]:
            message = f"after these changes, {finding.message}"
            context.findings.append(replace(finding, line=line, column=column, message=message))
    workspace.needs_full_check = False
