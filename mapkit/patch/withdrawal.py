"""Undoing items of earlier errata."""

from __future__ import annotations

from mapkit.files.document import Json, each
from mapkit.files.findings import did_you_mean
from mapkit.model.derived import without_derived
from mapkit.model.effects import Effect, effect_path
from mapkit.model.vocabulary import SET_FIELDS
from mapkit.patch import operations, route_sync
from mapkit.patch.conflicts import Claims, facts_changed
from mapkit.patch.context import Context
from mapkit.patch.workspace import Workspace


def items_to_withdraw(context: Context, applied: list[Json]) -> dict[str, list[Effect]]:
    """The effects of the items that a file withdraws, by errata/item, in the order that they were applied."""
    superseded, withdrawn = (each(context.document.data.get(key), (key,)) for key in ("supersedes", "withdraws"))
    ids = [errata["id"] for errata in applied]
    for name, path in (*superseded, *withdrawn):
        if (errata_id := name.partition("/")[0]) not in ids:
            hint = did_you_mean(errata_id, ids)
            is_typo = hint.endswith("?")
            message = f"the map has no errata called {errata_id}; {hint if is_typo else 'there is nothing to overrule'}"
            context.report(path, "absent-sheet", message, "warning" if is_typo else "note")
    items = {f"{errata['id']}/{item['id']}": item for errata in applied for item in errata.get("items", ())}
    named: set[str] = set()
    for name, path in withdrawn:
        siblings = [other for other in items if other.partition("/")[0] == name.partition("/")[0]]
        if siblings and "/" in name and name not in items:
            context.report(path, "unknown-item", f"no item {name} to withdraw; {did_you_mean(name, siblings)}")
        named |= {name} if "/" in name else set(siblings)
    named -= {name for errata in applied for name in errata.get("withdraws", ())}
    return {name: item.get("changes", []) for name, item in items.items() if name in named}


def withdraw(workspace: Workspace, items: list[list[Effect]], claims: Claims) -> list[Effect]:
    """Put back what the items changed, except what has been changed or confirmed since."""
    for effect in reversed([effect for item in items for effect in item]):
        _undo(workspace, effect, claims)
    operations.drop_stale_faces(workspace)
    route_sync.follow_routes(workspace, {})
    workspace.needs_full_check |= bool(items)
    effects, _ = workspace.commit()
    for effect in effects:
        effect["implied"] = True
    return effects


def _undo(workspace: Workspace, effect: Effect, claims: Claims) -> None:
    at, field, before = effect["at"], effect["field"], effect["before"]
    path, changed = effect_path(at, field), facts_changed(effect)
    free = {fact: value for fact, value in changed.items() if not claims.is_claimed(fact, value)}
    now = workspace.defined(path)
    if at is not None and path[0] == "hexes" and field != "hex" and at not in workspace.layout.axial:
        return
    if at is not None and field in SET_FIELDS:
        for fact, value in free.items():
            workspace.include(at, field, fact.key[0], not value)
    elif free != changed or (without_derived(now) if now and field == "hex" else now) != effect["after"]:
        return
    elif at is None:
        workspace.define(path, before)
    elif field == "link":
        workspace.put("link", at, before)
    elif field != "hex":
        workspace.write(at, field, before)
    elif before is None:
        workspace.remove_hex(at)
    else:
        workspace.add_hex(at, before)
