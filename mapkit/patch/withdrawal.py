"""Undoing items of an earlier sheet."""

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


def items_to_withdraw(context: Context, applied: list[Json]) -> dict[str, Json]:
    """The records of the items that a sheet withdraws, by sheet/item, in the order that they were applied."""
    gone = {name for sheet in applied for name in sheet.get("withdraws", ())}
    records = {f"{sheet['id']}/{item['id']}": item for sheet in applied for item in sheet.get("items", ())}
    named, ids = set(), [sheet["id"] for sheet in applied]
    for key in ("supersedes", "withdraws"):
        for name, path in each(context.document.data.get(key), (key,)):
            if (sheet_id := name.partition("/")[0]) not in ids:
                hint = did_you_mean(sheet_id, ids)
                is_typo = hint.endswith("?")
                message = (
                    f"the map has no errata called {sheet_id}; {hint if is_typo else 'there is nothing to overrule'}"
                )
                context.report(path, "absent-sheet", message, "warning" if is_typo else "note")
    for name, path in each(context.document.data.get("withdraws"), ("withdraws",)):
        sheet_id = name.partition("/")[0]
        siblings = [other for other in records if other.startswith(f"{sheet_id}/")]
        if siblings and "/" in name and name not in records:
            context.report(path, "unknown-item", f"no item {name} to withdraw; {did_you_mean(name, siblings)}")
        named |= {name} if "/" in name else set(siblings)
    return {name: item for name, item in records.items() if name in named - gone}


def withdraw(workspace: Workspace, items: list[Json], claims: Claims) -> list[Effect]:
    """Put back what the items changed, except what has been changed or confirmed since."""
    for item in reversed(items):
        for effect in reversed(item.get("changes", [])):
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
