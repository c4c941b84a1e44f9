"""Two maps, compared by what they mean."""

from __future__ import annotations

from collections.abc import Iterator

from mapkit.diff.causes import Causes
from mapkit.diff.changes import Change, Diff, Remark
from mapkit.diff.common_grid import Regridding, with_rim_renamed
from mapkit.diff.hex_pairs import match_hexes
from mapkit.files.document import Json
from mapkit.files.findings import counted
from mapkit.files.json_reader import collector_paused
from mapkit.model.effects import Effect, effects_between
from mapkit.model.map import Map

_ON_THE_IMAGE = ("center", "sheet")
_MIN_MOVED = 4


def diff_maps(old: Map | None, new: Map | None) -> Diff:
    """What changed, and which errata item did it. None stands for a map that is not there."""
    if old is None or new is None:
        whole = Change(None, "map", _outline(old), _outline(new))
        return Diff(old, new, (whole,) if old or new else ())
    with collector_paused():
        regridding = Regridding(old, new, *match) if (match := match_hexes(old, new)) else None
        old = regridding.restated() if regridding else old
        effects = effects_between(with_rim_renamed(old, new), new.data)
        causes = Causes(old.data, new.data)
        meant = [regridding.effect()] if regridding else []
        meant += filter(has_meaning, effects)
        grid = regridding.summary() if regridding else None
        meant, grid = _with_moves_summed_up(meant, grid, len(new.hexes))
        changes = causes.explain(meant)
        remarks = (*causes.remarks(changes), *_remarks_on_the_image(effects))
    return Diff(old, new, tuple(changes), remarks, grid)


def _with_moves_summed_up(effects: list[Effect], grid: str | None, hexes: int) -> tuple[list[Effect], str | None]:
    """Many hexes that moved in different ways, as when the other columns are the low ones, are one change too."""
    moved = [effect for effect in effects if effect["field"] == "axial"]
    if len(moved) < max(_MIN_MOVED, hexes / 4):
        return effects, grid
    first, rest = moved[0], [effect for effect in effects if effect["field"] != "axial"]
    summary = f"shifted unevenly, in {len(moved):,} hexes ({first['at']} from {first['before']} to {first['after']})"
    if grid:
        return rest, f"{grid} and {summary}"
    before, after = ({"examples": [{"id": first["at"], "axial": axial}]} for axial in (first["before"], first["after"]))
    return [Effect(at=None, field="grid", before=before, after=after), *rest], summary


def has_meaning(effect: Effect) -> bool:
    """Which image a map was read from, and where on it a hex lies, change nothing in a game."""
    return effect["field"] not in (_ON_THE_IMAGE if effect["at"] else ("images",))


def _outline(map: Map | None) -> Json | None:
    return {"id": map.id, "hexes": len(map.hexes), "hexsides": len(map.hexsides)} if map else None


def _remarks_on_the_image(effects: list[Effect]) -> Iterator[Remark]:
    others = [effect["at"] for effect in effects if not has_meaning(effect)]
    if None in others:
        yield Remark("image", "The map's record of its image changed.")
    if moved := set(others) - {None}:
        yield Remark("centers", f"The centre on the image changed for {counted(len(moved), 'hex', 'hexes')}.")
