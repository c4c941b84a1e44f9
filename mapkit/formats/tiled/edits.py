"""What an export carried may no longer fit the hexes and routes after edits in Tiled."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from mapkit.files.document import Json, as_list
from mapkit.files.findings import Finding, listing
from mapkit.formats.assembly import Assembly
from mapkit.formats.tiled.properties import ROUTES_AS_EXPORTED
from mapkit.geometry.hexes import side_middle
from mapkit.model.layout import Layout, natural_order
from mapkit.model.map_checks import link_problem


def route_sides(hex_id: str, layout: Layout, hexsides: Mapping[str, Mapping[str, Any]]) -> dict[str, list[int]]:
    """The sides by which each route leaves a hex."""
    found: dict[str, list[int]] = {}
    for side, hexside in enumerate(layout.hexsides_of(hex_id)):
        for route in as_list(hexsides.get(hexside, {}).get("routes")):
            found.setdefault(str(route), []).append(side)
    return found


def mend_after_edits(assembly: Assembly, layout: Layout) -> None:
    if redrawn := [hex_id for hex_id in assembly.hexes if _redraw_lines(hex_id, assembly, layout)]:
        redrawn.sort(key=natural_order)
        message = f"routes were changed in {listing(redrawn)}, so their lines there are drawn anew through the centre"
        assembly.findings.append(Finding(file=assembly.file, severity="note", code="assumed", message=message))
    points, links = assembly.part("control_points"), assembly.part("links")
    ends = {"hexes": assembly.hexes, "spaces": assembly.part("spaces")}
    stale = [(points, key, f"the control point {key}") for key in points if key not in assembly.hexes]
    stale += [(links, key, f"the link {key}") for key in links if link_problem(*key.partition("/")[::2], layout, ends)]
    for hexside, record in assembly.hexsides.items():
        if isinstance(faces := record.get("faces"), dict):
            for barrier, faced in faces.items():
                if barrier not in as_list(record.get("barriers")) or faced not in layout.hexes_of(hexside):
                    stale.append((faces, barrier, f"the way that {barrier} faces at {hexside}"))
    for holder, key, _ in stale:
        del holder[key]
    if stale:
        message = f"left out, as what they belong to is gone: {listing(what for *_, what in stale)}"
        assembly.findings.append(Finding(file=assembly.file, severity="warning", code="not-carried", message=message))


def _redraw_lines(hex_id: str, assembly: Assembly, layout: Layout) -> bool:
    record = assembly.hexes[hex_id]
    before = record.pop(ROUTES_AS_EXPORTED, None)
    if not isinstance(before, dict) or not isinstance(record.get("lines"), list):
        return False
    now = route_sides(hex_id, layout, assembly.hexsides)
    changed = sorted(route for route in before.keys() | now.keys() if before.get(route) != now.get(route))
    lines: list[Json] = [
        line for line in record["lines"] if not isinstance(line, dict) or line.get("route") not in changed
    ]
    for route in changed:
        ends = [[round(value, 3) for value in side_middle(side, layout.orientation)] for side in now.get(route, ())]
        courses = [[ends[0], [0, 0], ends[1]]] if len(ends) == 2 else [[end, [0, 0]] for end in ends]
        lines += [{"route": route, "points": points} for points in courses]
    record["lines"] = lines
    return bool(changed)
