"""What a comparison finds."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from mapkit.model.map import Map
from mapkit.model.vocabulary import SET_FIELDS

Status = Literal["unexplained", "applied", "amended", "withdrawn"]


@dataclass(frozen=True)
class Cause:
    """The ids of the errata and the item behind some changes. `item` is None for changes made outside any item."""

    status: Status = "unexplained"
    errata: str | None = None
    item: str | None = None
    cite: str | None = None
    why: str | None = None

    @property
    def name(self) -> str:
        return "/".join(filter(None, (self.errata, self.item)))


@dataclass(frozen=True)
class Change:
    """`at` is a place, or None for the map as a whole. `before` and `after` are None for nothing."""

    at: str | None
    field: str
    before: Any
    after: Any
    cause: Cause = Cause()


@dataclass(frozen=True)
class Remark:
    """Something that a reviewer should know, though it changes nothing for an engine."""

    kind: Literal["reworded", "idle", "withdrawn", "image", "centers"]
    message: str
    errata: str | None = None
    item: str | None = None


@dataclass(frozen=True)
class Diff:
    """`grid` says how the grid as a whole changed, if it did. `old` and every place then have the new ids."""

    old: Map | None = field(repr=False)
    new: Map | None = field(repr=False)
    changes: tuple[Change, ...]
    remarks: tuple[Remark, ...] = ()
    grid: str | None = None

    def by_cause(self) -> dict[Cause, list[Change]]:
        """What no item explains comes first, then the items that change places, then the rest, each as applied."""
        groups: dict[Cause, list[Change]] = {}
        for change in self.changes:
            groups.setdefault(change.cause, []).append(change)

        def rank(cause: Cause) -> tuple[bool, bool]:
            return cause.status != "unexplained", all(change.at is None for change in groups[cause])

        return {cause: groups[cause] for cause in sorted(groups, key=rank)}

    def to_json(self) -> dict[str, Any]:
        changes = [
            {"at": c.at or "", "field": c.field, "before": _listed(c, c.before), "after": _listed(c, c.after)}
            | {"item": c.cause.item, "sheet": c.cause.errata, "status": c.cause.status, "cite": c.cause.cite}
            for c in self.changes
        ]
        remarks = [{"kind": r.kind, "message": r.message, "sheet": r.errata, "item": r.item} for r in self.remarks]
        return {"changes": changes, "grid": self.grid, "remarks": remarks}


def _listed(change: Change, value: Any) -> Any:
    """A map leaves an empty list out, but a script is better served by one."""
    return [] if value is None and change.at and change.field in (*SET_FIELDS, "lines") else value
