"""Suspects in how hexes lie and are numbered."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from mapkit.geometry.hexes import STEPS, Axial, step
from mapkit.geometry.inference import infer_numbering, spread
from mapkit.geometry.numbering import Numbering
from mapkit.model.effects import applied_items
from mapkit.model.image_grid import ImageGrid
from mapkit.model.layout import Layout, natural_order
from mapkit.model.map import Map
from mapkit.validate.suspect import Suspect

_MAX_HOLE = 6  # hexes; a larger gap is a lake or a chart, and meant
_MAX_NOTCHES = 2
_IDS_SAMPLED = 40
_MAX_OUT_OF_SEQUENCE = 0.25  # as a share of all ids; more is another scheme, not a slip
_CENTER_TOLERANCE = 0.45  # of the usual distance between neighbours


def grid_suspects(map: Map) -> Iterator[Suspect]:
    """A hex that errata or an annotation added or deleted is so on purpose, whatever its id or the gap it left."""
    recorded = [map.data.get("source", {}).get("annotations", []), *(found for *_, found in applied_items(map.data))]
    meant = {effect["at"] for effects in recorded for effect in effects if effect["field"] == "hex"}
    for suspect in _grid_suspects(map):
        if suspect.at not in meant or suspect.code not in ("hole", "id-out-of-sequence"):
            yield suspect


def _grid_suspects(map: Map) -> Iterator[Suspect]:
    numbering = map.numbering or _inferred_numbering(map.layout)
    misfits = _misfits(map.layout, numbering) if numbering else {}
    if len(misfits) > max(2, _MAX_OUT_OF_SEQUENCE * len(map.hexes)):
        if map.numbering:
            hex_id, expected = next(iter(misfits.items()))
            message = (
                f"{len(misfits):,} ids do not follow grid.numbering, which would call {hex_id} {expected}; "
                "the axial coordinates may have the other parity, or the scheme is misstated"
            )
            yield Suspect("numbering-mismatch", hex_id, message, ("grid", "numbering"))
        numbering, misfits = None, {}
    for hex_id, expected in misfits.items():
        message = f"{hex_id} stands where the numbering has {expected}; correct its id or its axial coordinates"
        yield Suspect("id-out-of-sequence", hex_id, message, ("hexes", hex_id))
    yield from _holes(map.layout, numbering)
    if numbering:
        yield from _notches(map.layout, numbering)
    if len(map.hexes) > 1:
        yield from _detached(map.layout)
    yield from _centers_off(map)


def _inferred_numbering(layout: Layout) -> Numbering | None:
    cells = sorted(layout.ids)
    sample = {layout.ids[cell]: cell for cell in spread(cells, _IDS_SAMPLED)}
    return infer_numbering(layout.orientation, sample, list(sample.values())).best if len(sample) > 3 else None


def _misfits(layout: Layout, numbering: Numbering) -> dict[str, str]:
    return {name: expected for name, cell in layout.axial.items() if (expected := numbering.axial_to_id(cell)) != name}


def _holes(layout: Layout, numbering: Numbering | None) -> Iterator[Suspect]:
    gaps = {
        (q, r)
        for (q, above), (next_q, below) in pairwise(sorted(layout.ids))
        if q == next_q and below - above - 1 <= _MAX_HOLE
        for r in range(above + 1, below)
    }
    for cell in sorted(gaps):
        if _is_enclosed(layout, cell):
            around = _hexes_around(layout, cell)
            name = numbering.axial_to_id(cell) if numbering else None
            missing = f"{name} is missing" if name else "a hex is missing"
            beside = ", ".join(sorted(around, key=natural_order))
            message = f"{missing} inside the map, next to {beside}; add it, or silence this"
            yield Suspect("hole", name or around[0], message, ("hexes", around[0]))


def _notches(layout: Layout, numbering: Numbering) -> Iterator[Suspect]:
    """The few hexes missing from the edge of a map that is otherwise a rectangle."""
    lanes: dict[int, list[int]] = {}
    flat = layout.orientation == "flat"
    for cell in sorted(layout.ids, key=None if flat else lambda cell: cell[::-1]):
        lanes.setdefault(cell[0] if flat else cell[1], []).append(cell[1] if flat else cell[0])
    missing: list[Axial] = []
    for parity in (0, 1):
        # Counted in half hexes, the lanes of one parity all start and end at the same level.
        spans = {
            lane: (2 * found[0] + lane, 2 * found[-1] + lane) for lane, found in lanes.items() if lane % 2 == parity
        }
        (first, last), alike = (Counter(spans.values()).most_common(1) or [((0, 0), 0)])[0]
        if alike <= len(spans) / 2 or last - first > 2 * len(layout.ids) / len(lanes) + 2:
            return
        for lane in spans:
            lacking = set(range((first - lane) // 2, (last - lane) // 2 + 1)).difference(lanes[lane])
            missing += [(lane, along) if flat else (along, lane) for along in sorted(lacking)]
    notches = [cell for cell in missing if not _is_enclosed(layout, cell)] if len(missing) <= _MAX_HOLE else []
    if len(notches) > _MAX_NOTCHES:
        return
    for cell in notches:
        around = sorted(_hexes_around(layout, cell), key=natural_order)
        if len(around) > 2 and (name := numbering.axial_to_id(cell)) not in layout.axial:
            message = f"{name} is missing from the map's straight edge; add it, or silence this"
            yield Suspect("hole", name, message, ("hexes", around[0]))


def _hexes_around(layout: Layout, cell: Axial) -> list[str]:
    return [layout.ids[c] for side in range(6) if (c := step(cell, side, layout.orientation)) in layout.ids]


def _is_enclosed(layout: Layout, start: Axial) -> bool:
    hole = [start]
    for cell in hole:
        around = (step(cell, side, layout.orientation) for side in range(6))
        hole += [other for other in around if other not in layout.ids and other not in hole]
        if len(hole) > _MAX_HOLE:
            return False
    return True


def _detached(layout: Layout) -> Iterator[Suspect]:
    ids = layout.ids
    for (q, r), hex_id in ids.items():
        if (q, r + 1) not in ids and not layout.neighbours(hex_id):
            message = f"{hex_id} has no neighbour; check its axial coordinates, or make it a space with links"
            yield Suspect("detached-hex", hex_id, message, ("hexes", hex_id))


def _centers_off(map: Map) -> Iterator[Suspect]:
    """A centre that is at the wrong distance from most of its neighbours."""
    if len(map.data.get("images", ())) > 1:
        return  # sheets need not have one scale
    grid = ImageGrid(map)
    if not grid.spacing:
        return
    centers = grid.known
    least, most = (1 - _CENTER_TOLERANCE) * grid.spacing, (1 + _CENTER_TOLERANCE) * grid.spacing
    # One direction is enough to show where the rest are worth measuring.
    doubtful = [
        (q, r)
        for (q, r), center in centers.items()
        if not ((below := centers.get((q, r + 1))) and least <= math.dist(center, below) <= most)
    ]
    near = {(q + dq, r + dr) for q, r in doubtful for dq in (-1, 0, 1) for dr in (-1, 0, 1, 2)}
    misplaced = Counter(
        map.layout.ids[cell]
        for q, r in sorted(near & centers.keys())
        for dq, dr in STEPS[map.orientation][:3]
        if (other := centers.get((q + dq, r + dr))) and not least <= math.dist(centers[q, r], other) <= most
        for cell in ((q, r), (q + dq, r + dr))
    )
    for hex_id, count in misplaced.items():
        if count >= max(2, len(map.layout.neighbours(hex_id)) / 2):
            message = f"the centre of {hex_id} is not among those of its neighbours; check center and axial"
            yield Suspect("center-off-grid", hex_id, message, ("hexes", hex_id, "center"))
