"""What is uncertain about the outline, and has not been settled by the recipe."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from mapkit.digitize.assembly import Assembly, Doubt
from mapkit.digitize.placement import Location, Placement
from mapkit.files.findings import Finding, counted
from mapkit.geometry.hexes import Axial, opposite, step

_SURE = 0.85


def outline_doubts(placement: Placement, assembly: Assembly) -> list[Doubt]:
    """At a hex: is it on the map? At a hexside of the rim: is there a hex beyond it? The least sure come first."""
    doubts = []
    for cell, confidence in _uncertain(placement):
        places = [Location(cell)] if cell in placement.on_map else _rim_sides(placement, cell)
        doubts += [Doubt("outline", assembly.place(place), round(confidence, 2)) for place in places[:1]]
    return sorted(doubts, key=lambda doubt: (doubt.confidence, doubt.at))


def left_out_note(placement: Placement) -> list[Finding]:
    """Hexes that are plainly drawn, but were taken for a key. They touch no place at which a doubt could stand."""
    apart = [
        cell
        for cell, confidence in _uncertain(placement)
        if confidence < 1 - _SURE and cell not in placement.on_map and not _rim_sides(placement, cell)
    ]
    if len(apart) < 3:
        return []
    sheet, index = placement.sheet_layout.owners[apart[len(apart) // 2]]
    x, y = placement.sheet_layout.scans[sheet].centers[index]
    message = (
        f"{counted(len(apart), 'hex', 'hexes')} near [{x:.0f}, {y:.0f}] lie apart from the map and are taken for a "
        "key; if they are part of it, list them under playable: {include: [...]}"
    )
    return [placement.document.finding((*placement.recipe.sheets[sheet].path, "image"), "hexes-apart", message, "note")]


def _uncertain(placement: Placement) -> Iterator[tuple[Axial, float]]:
    layout = placement.sheet_layout
    for sheet, scan in enumerate(layout.scans):
        for index in np.flatnonzero(scan.grid.confidence < _SURE).tolist():
            cell = layout.cells[sheet][index]
            is_as_found = (cell in placement.on_map) == scan.grid.on_map[index]
            # The edge of a sheet is no edge of the map where the next sheet goes on.
            is_inner = cell in placement.on_map and len(_rim_sides(placement, cell)) == 6
            if is_as_found and not is_inner and cell not in placement.settled and layout.owners[cell][0] == sheet:
                yield cell, float(scan.grid.confidence[index])


def _rim_sides(placement: Placement, cell: Axial) -> list[Location]:
    sides = (Location(step(cell, side, placement.orientation), opposite(side)) for side in range(6))
    return [side for side in sides if side.cell in placement.on_map]
