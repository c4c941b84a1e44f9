"""An old map restated on a new map's grid, so that only what really changed is left to compare."""

from __future__ import annotations

from typing import Any

from mapkit.diff.hex_pairs import Pairs, RigidMotion
from mapkit.files.document import Json, KeyPath
from mapkit.files.findings import counted
from mapkit.geometry.hexes import STEPS
from mapkit.model.effects import Effect, applied_items, effect_path
from mapkit.model.layout import Layout, is_hexside, pair_id
from mapkit.model.map import Map, make_map
from mapkit.model.references import Reference, rewritten
from mapkit.patch.compass import Frame

_EXAMPLES = 3


class Regridding:
    def __init__(self, old: Map, new: Map, pairs: Pairs, motion: RigidMotion) -> None:
        self.old, self.new, self.pairs, self.motion = old, new, pairs, motion
        # A hex that is gone keeps its id, unless another hex has it now.
        self.ids = {name: pairs.get(name, f"{name}(old)" if name in new.hexes else name) for name in old.hexes}
        axial = {self.ids[name]: motion.move(cell) for name, cell in old.layout.axial.items()}
        self.layout = Layout(new.orientation, axial)
        self.sides = [STEPS[new.orientation].index(motion.turn(step)) for step in STEPS[old.orientation]]
        self.frame = Frame(old.orientation, new.orientation, self.sides[0], -1 if motion.mirrored else 1)

    def effect(self) -> Effect:
        """One change for the whole grid. Each side has the grid's own record and a few hexes as examples."""
        renamed = [pair for pair in self.pairs.items() if pair[0] != pair[1]]
        examples = (renamed or list(self.pairs.items()))[:_EXAMPLES]
        before, after = (
            {key: value for key, value in map.data["grid"].items() if key in ("orientation", "numbering")}
            | {"examples": [{"id": pair[side], "axial": map.hexes[pair[side]]["axial"]} for pair in examples]}
            for side, map in enumerate((self.old, self.new))
        )
        return Effect(at=None, field="grid", before=before, after=after)

    def summary(self) -> str:
        renamed = [f"{name} is now {other}" for name, other in self.pairs.items() if name != other]
        parts = []
        if renamed:
            parts.append(f"renumbered in {counted(len(renamed), 'hex', 'hexes')} ({', '.join(renamed[:_EXAMPLES])})")
        if self.frame != Frame(self.old.orientation, self.old.orientation):
            was, now = self.old.layout.directions[0], self.layout.directions[self.sides[0]]
            tops = f" to {self.new.orientation} tops" if self.old.orientation != self.new.orientation else ""
            parts.append(f"{'mirrored' if self.motion.mirrored else 'turned'}{tops} ({was} is now {now})")
        elif self.motion != RigidMotion():
            parts.append(f"shifted by {list(self.motion.shift)} in axial coordinates")
        return " and ".join(parts)

    def restated(self) -> Map:
        data = self.old.data
        grid = {key: value for key, value in data["grid"].items() if key != "numbering"}
        grid |= {key: value for key, value in self.new.data["grid"].items() if key in ("orientation", "numbering")}
        if "north" in grid:
            grid["north"] = self.frame.heading(grid["north"])
        parts = {
            part: {self.place(place): self._record(record) for place, record in data.get(part, {}).items()}
            for part in ("hexes", "hexsides", "links", "control_points")
        }
        mentions: Json = {
            part: self._renamed(data[part], (part,)) for part in ("rules", "silence", "errata") if part in data
        }
        for *_, effects in applied_items(mentions):
            for effect in effects:
                if effect["at"] is None:  # its values are parts of the map, such as a rule that names places
                    path = effect_path(None, effect["field"])
                    effect["before"], effect["after"] = (self._renamed(effect[k], path) for k in ("before", "after"))
        return make_map(data | parts | mentions | {"grid": grid})

    def place(self, place: str) -> str:
        if not is_hexside(place):
            return self.ids.get(place, place)
        first, _, second = place.partition("/")
        if first in self.ids and second in self.old.layout.directions:
            return self.layout.hexside(self.ids[first], self.sides[self.old.layout.directions.index(second)])
        if first in self.ids and second in self.ids and (side := self.old.layout.direction(first, second)) is not None:
            return self.layout.hexside(self.ids[first], self.sides[side])
        return pair_id(self.ids.get(first, first), self.ids.get(second, second))

    def _record(self, record: Json) -> Json:
        return {field: self._value(field, value) for field, value in record.items()}

    def _value(self, field: str, value: Any) -> Any:
        if field == "axial":
            return list(self.motion.move((value[0], value[1])))
        if field == "faces":
            return {barrier: self.place(hex_id) for barrier, hex_id in value.items()}
        if field == "lines":
            return [line | {"points": [list(self.frame.point((x, y))) for x, y in line["points"]]} for line in value]
        return value

    def _renamed(self, value: Any, path: KeyPath) -> Any:
        def rename(reference: Reference) -> Any:
            return reference.mapped(lambda text, _: self.place(text)) if reference.mark == "place" else reference.value

        return rewritten(value, "map", path, rename)


def with_rim_renamed(old: Map, new: Map) -> Json:
    """The old map's data, with the new id for each hexside that came to lie on the rim or stopped doing so."""
    if old.data["hexes"].keys() == new.data["hexes"].keys():
        return old.data
    hexsides, before, after = dict(old.hexsides), old.layout, new.layout
    for layout, other in ((before, after), (after, before)):
        for name in layout.axial.keys() - other.axial.keys():
            for kept in layout.neighbours(name).values():
                side = layout.direction(kept, name)
                if side is not None and before.axial.get(kept) == after.axial.get(kept):
                    was, now = before.hexside(kept, side), after.hexside(kept, side)
                    if was in hexsides and now not in hexsides:
                        hexsides[now] = hexsides.pop(was)
    return old.data | {"hexsides": hexsides}
