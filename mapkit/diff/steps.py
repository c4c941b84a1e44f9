"""The steps by which a place changed, where a later item overruled an earlier one and the diff has only the sum."""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise

from mapkit.diff.changes import Cause, Change, Diff
from mapkit.model.effects import applied_items
from mapkit.model.map import Map


def steps_by_place(diff: Diff) -> dict[str, dict[Cause, list[Change]]]:
    """For each place that several causes changed, what each did, in the order of applying."""
    earlier, later = _recorded(diff.old), _recorded(diff.new)
    sums: dict[tuple[str, str], list[Change]] = defaultdict(list)
    for change in diff.changes:
        if change.at:
            sums[change.at, change.field].append(change)
    found: dict[str, list[Change]] = defaultdict(list)
    for (at, field), changes in sums.items():
        steps = [step for step in later.get((at, field), ()) if step not in earlier.get((at, field), ())]
        found[at] += steps if _leads_through(steps, changes) else changes
    items = applied_items(diff.new.data) if diff.new else ()
    order = {(errata["id"], item and item["id"]): index for index, (errata, item, _) in enumerate(items)}
    places: dict[str, dict[Cause, list[Change]]] = {}
    for at, changes in found.items():
        if len({change.cause for change in changes}) > 1:
            for change in sorted(changes, key=lambda it: order.get((it.cause.errata, it.cause.item), -1)):
                places.setdefault(at, {}).setdefault(change.cause, []).append(change)
    return places


def _recorded(map: Map | None) -> dict[tuple[str | None, str], list[Change]]:
    found = defaultdict(list)
    for errata, item, effects in applied_items(map.data) if map else ():
        record = item or errata
        cause = Cause("applied", errata["id"], item["id"] if item else None, record.get("cite"), record.get("why"))
        for it in effects:
            found[it["at"], it["field"]].append(Change(it["at"], it["field"], it["before"], it["after"], cause))
    return found


def _leads_through(steps: list[Change], changes: list[Change]) -> bool:
    """Whether the steps go without a gap from where the changes start to where they end."""
    return (
        len(steps) > 1
        and {change.cause for change in changes} <= {step.cause for step in steps}
        and (steps[0].before, steps[-1].after) == (changes[0].before, changes[-1].after)
        and all(first.after == second.before for first, second in pairwise(steps))
    )
