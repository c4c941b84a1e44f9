"""Which hex of one map is which hex of another, when their ids or coordinates may have changed."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass

from mapkit.geometry.hexes import STEPS, Axial
from mapkit.model.map import Map

Pairs = dict[str, str]  # an old id, and the new id of the same hex

_MIN_RENAMED = 4  # fewer are easier to follow as hexes removed and added
_SHARE_FOR_SLIDE = 0.05  # of the hexes must differ before we look for contents that slid
_SAMPLE = 2000
_CONTENT = ("terrain", "features", "regions", "name", "elevation")


@dataclass(frozen=True)
class RigidMotion:
    """A rigid move of axial coordinates: mirrored or not, turned by sixths of a circle, then shifted."""

    mirrored: bool = False
    sixths: int = 0
    shift: Axial = (0, 0)

    def turn(self, cell: Axial) -> Axial:
        q, r = cell[::-1] if self.mirrored else cell
        for _ in range(self.sixths):
            q, r = -r, q + r
        return q, r

    def move(self, cell: Axial) -> Axial:
        q, r = self.turn(cell)
        return q + self.shift[0], r + self.shift[1]


def match_hexes(old: Map, new: Map) -> tuple[Pairs, RigidMotion] | None:
    """How the grid as a whole changed; None when hexes kept their ids and, nearly all of them, their places."""
    before, after = old.data["hexes"], new.data["hexes"]
    changed = [name for name, record in before.items() if after.get(name) != record]
    gone = sum(name not in after for name in changed)
    moved, recentred = (
        sum(name in after and before[name].get(field) != after[name].get(field) for name in changed)
        for field in ("axial", "center")
    )
    sides = new.data.get("hexsides", {})
    differing = len(changed) + sum(sides.get(name) != record for name, record in old.hexsides.items())
    may_have_slid = differing >= max(_MIN_RENAMED, _SHARE_FOR_SLIDE * len(before))
    if not (gone or moved or may_have_slid) and old.orientation == new.orientation:
        return None
    same = {name: name for name in before if name in after}
    best, least = same, _mismatches(old, new, same) / 2
    # When the hexes that kept their ids kept all else too, the map was only cut or extended at its edges.
    stayed = same and not moved and not recentred and differing - gone < _MIN_RENAMED
    others = _candidates(old, new, bool(gone or moved), bool(gone or recentred), may_have_slid)
    motions = [RigidMotion()] if stayed else others
    for pairs in (_following(old, new, motion) for motion in motions):
        renamed = sum(name != other for name, other in pairs.items())
        if renamed >= min(_MIN_RENAMED, len(before)) and (cost := _mismatches(old, new, pairs)) < least:
            best, least = pairs, cost
    motion = _motion(old, new, best)
    return None if best is same and motion == RigidMotion() and old.orientation == new.orientation else (best, motion)


def _candidates(old: Map, new: Map, by_axial: bool, by_center: bool, by_content: bool) -> Iterator[RigidMotion]:
    if by_axial:
        yield RigidMotion()
        (q, r), (to_q, to_r) = min(old.layout.ids), min(new.layout.ids)
        if (q, r) != (to_q, to_r):
            yield RigidMotion(shift=(to_q - q, to_r - r))
    if by_center and (pairs := _with_equal(_rough_centers(old), _rough_centers(new))):
        yield _motion(old, new, pairs)
    if by_content and (pairs := _with_equal(_surroundings(old), _surroundings(new))):
        yield _motion(old, new, pairs)


def _following(old: Map, new: Map, motion: RigidMotion) -> Pairs:
    ids = new.layout.ids
    return {name: other for name, cell in old.layout.axial.items() if (other := ids.get(motion.move(cell)))}


def _with_equal(old: Mapping[str, Hashable], new: Mapping[str, Hashable]) -> Pairs:
    """The hexes that have a mark which no other hex of their map has, and the same in both maps."""
    old_counts, new_counts = Counter(old.values()), Counter(new.values())
    owners = {mark: name for name, mark in new.items() if new_counts[mark] == 1}
    return {name: owners[mark] for name, mark in old.items() if old_counts[mark] == 1 and mark in owners}


def _rough_centers(map: Map) -> dict[str, Hashable]:
    """Rounded, so that most agree between two readings of one image."""
    return {
        name: (record.get("sheet"), record["center"][0] // 8, record["center"][1] // 8)
        for name, record in map.hexes.items()
        if "center" in record
    }


def _contents(map: Map) -> dict[str, Hashable]:
    """What each hex and its hexsides hold, whichever way the map is turned."""
    sides: dict[str, list[str]] = {}
    for hexside, record in map.hexsides.items():
        for name in map.layout.hexes_of(hexside):
            sides.setdefault(name, []).append(json.dumps([record.get("barriers"), record.get("routes")]))
    return {
        name: (str([record.get(field) for field in _CONTENT]), *sorted(sides.get(name, ())))
        for name, record in map.hexes.items()
    }


def _surroundings(map: Map) -> dict[str, Hashable]:
    contents, axial = _contents(map), map.layout.axial
    by_cell = {axial[name]: content for name, content in contents.items()}
    return {
        name: (contents[name], *(by_cell.get((q + dq, r + dr)) for dq, dr in STEPS["flat"]))
        for name, (q, r) in axial.items()
    }


def _mismatches(old: Map, new: Map, pairs: Pairs) -> int:
    """About how many changes there would be to report if these were the same hexes."""
    before, after, motion = old.data["hexes"], new.data["hexes"], _motion(old, new, pairs)
    count = len(before) + len(after) - 2 * len(pairs)
    for name, other in pairs.items():
        ours, theirs = before[name], after[other]
        count += motion.move(old.layout.axial[name]) != new.layout.axial[other]
        count += ours != theirs and any(ours.get(field) != theirs.get(field) for field in _CONTENT)
    sides = new.data.get("hexsides", {})
    for hexside, record in old.hexsides.items():
        first, second = (pairs.get(name) for name in hexside.split("/"))
        if first and second:
            found = sides.get(f"{first}/{second}") or sides.get(f"{second}/{first}", {})
            count += 2 * any(record.get(field) != found.get(field) for field in ("barriers", "routes"))
    return count


def _motion(old: Map, new: Map, pairs: Pairs) -> RigidMotion:
    """The move that brings most of the pairs together; no move at all wins a tie."""
    sample = list(pairs.items())[:: max(1, len(pairs) // _SAMPLE)]
    cells = [(old.layout.axial[name], new.layout.axial[other]) for name, other in sample]
    best, most = RigidMotion(), sum(start == end for start, end in cells)
    for turned in (RigidMotion(mirrored, sixths) for mirrored in (False, True) for sixths in range(6)):
        if most == len(cells):
            break
        steps = ((turned.turn(start), end) for start, end in cells)
        [(shift, votes)] = Counter((q - from_q, r - from_r) for (from_q, from_r), (q, r) in steps).most_common(1)
        if votes > max(most, len(cells) / 2):
            best, most = RigidMotion(turned.mirrored, turned.sixths, shift), votes
    return best
