"""A recipe for one area of a board: its image, its numbering, and anchors that pin the ids where VASSAL has them."""

from __future__ import annotations

import math
from dataclasses import dataclass

from mapkit.files.document import Json
from mapkit.files.findings import Finding, Severity, listing
from mapkit.files.limits import MAX_HEXES
from mapkit.formats.nodes import shown
from mapkit.formats.vassal.boards import Area
from mapkit.formats.vassal.grids import Box, Raw
from mapkit.geometry.hexes import Axial, distance
from mapkit.geometry.numbering import MAX_COUNT_LENGTH, Numbering

_UNSEEN_HEXES = 6  # along each edge of a board whose size nothing tells
_MARGIN = 0.25  # of the image on each side, where there may be no hexes
_ANCHOR_SPOTS = ((0.3, 0.3), (0.65, 0.65), (0.65, 0.3), (0.3, 0.65))  # as shares of the hexes in each direction
_MAX_LETTER_COUNT = 26 * MAX_COUNT_LENGTH


def _is_printable(scheme: Numbering, axial: Axial) -> bool:
    counts = zip((scheme.column, scheme.row), scheme.axial_to_counts(axial), strict=True)
    return not scheme.is_negative(axial) and all(n <= _MAX_LETTER_COUNT for counter, n in counts if counter.letters)


@dataclass(frozen=True)
class AreaReader:
    area: Area
    size: tuple[int, int] | None  # of the image
    findings: list[Finding]

    def recipe_keys(self, *, shares_board: bool) -> Json:
        box = self._box()
        lanes, places = self.area.grid.ranges(box)
        if len(lanes) * len(places) > MAX_HEXES:
            raise self.area.grid_node.error("over-limit", f"the grid is over the limit of {MAX_HEXES:,} hexes")
        zones = self.area.zones_in(box)
        hexes = list(zones)
        own = [raw for raw, zone in zones.items() if self.area.owns(zone)] or hexes
        scheme = self._scheme(hexes) if hexes else None
        keys: Json = {"size": list(self.size)} if self.size else {}
        if scheme and (anchors := self._anchors(scheme, own)):
            numbering = {key: value for key, value in scheme.to_json().items() if key != "origin"}
            keys |= {"numbering": numbering, "anchors": anchors}
        elif scheme or not hexes:
            self._remark("no-anchors", "the grid numbers no hex on the board, so the recipe has no anchors")
        if shares_board and (others := self._of_other_areas()):
            keys["playable"] = {"exclude": others}
        return keys

    def _remark(self, code: str, message: str, severity: Severity = "warning") -> None:
        self.findings.append(self.area.grid_node.finding(code, f"{self.area.name}: {message}", severity))

    def _box(self) -> Box:
        bounds, grid = self.area.bounds, self.area.grid
        if self.size and (self.area.is_background or not bounds):
            return 0, 0, *self.size
        if bounds and not self.area.is_background:
            width, height = self.size or bounds[2:]
            return max(bounds[0], 0), max(bounds[1], 0), min(bounds[2], width), min(bounds[3], height)
        least = _UNSEEN_HEXES * max(grid.dx, grid.dy)
        return 0, 0, max(bounds[2] if bounds else 0, least), max(bounds[3] if bounds else 0, least)

    def _scheme(self, hexes: list[Raw]) -> Numbering | None:
        area, numbering = self.area, self.area.numbering
        if area.own_classes:
            message = f"{listing(area.own_classes)} is the module's own code, which mapkit cannot follow, so the ids"
            self._remark("assumed", f"{message} may be wrong; compare the anchors with the board, and correct them")
        if numbering is None:
            fix = "if the board prints its own, take anchors and numbering out of the recipe"
            self._remark("assumed", f"the module does not number the hexes, so ids are made up; {fix}")
            return self._made_up(hexes)
        size: tuple[float, float] | None = self.size
        if (bounds := area.bounds) and not area.is_background and area.own_zones[0].has_own_grid:
            size = (bounds[2] - bounds[0], bounds[3] - bounds[1])
        if size is None and numbering.needs_size:
            message = "the numbers count down from the image's far edge, so without the image there are no anchors"
            self._remark("no-anchors", message + "; import the .vmod, or give --image")
            return None
        text, is_whole = numbering.id_format(area.wording)
        if not is_whole:
            self._remark("assumed", f"an id cannot hold all of the module's wording, so ids are {shown(text)}", "note")
        scheme = numbering.scheme(text, size or (0, 0))
        if scheme is None:
            self._remark("no-anchors", "no numbering of mapkit's counts as this one does; add anchors yourself")
        return scheme

    def _made_up(self, hexes: list[Raw]) -> Numbering:
        """From 0101 at the top left."""
        grid = self.area.grid
        raw = Numbering(grid.orientation, stagger="odd")
        first = [min(counts) for counts in zip(*(raw.axial_to_counts(grid.axial(h)) for h in hexes), strict=True)]
        is_odd = bool(first[grid.sideways] % 2)
        scheme = Numbering(grid.orientation, stagger="odd" if is_odd else "even")
        return scheme.moved((1, 1), raw.counts_to_axial(*first))

    def _anchors(self, scheme: Numbering, hexes: list[Raw]) -> Json:
        """Near the middle, as VASSAL's grid runs on over margins and tables where the map has no hexes."""
        grid = self.area.grid
        named = [raw for raw in hexes if _is_printable(scheme, grid.axial(raw))]
        named = [raw for raw in named if self._is_clear_of_margins(raw)] or named
        lanes, places = (sorted(values) for values in zip(*named, strict=True)) if named else ([], [])
        chosen: list[Raw] = []
        for across, along in _ANCHOR_SPOTS[: len(named)]:
            target = grid.axial((lanes[math.floor(across * len(named))], places[math.floor(along * len(named))]))
            # The second is in a lane of the other parity, which shows the stagger.
            unlike = [raw for raw in named if len(chosen) == 1 and (raw[0] - chosen[0][0]) % 2]
            free = unlike or [raw for raw in named if raw not in chosen]
            chosen.append(min(free, key=lambda raw: distance(grid.axial(raw), target)))
        return {scheme.axial_to_id(grid.axial(raw)): self._pixel(raw) for raw in sorted(chosen)}

    def _is_clear_of_margins(self, raw: Raw) -> bool:
        shares = (at / length for at, length in zip(self.area.grid.pixel(raw), self.size or (), strict=False))
        return all(_MARGIN < share < 1 - _MARGIN for share in shares)

    def _pixel(self, raw: Raw) -> list[int]:
        return [round(value) for value in self.area.grid.pixel(raw)]

    def _of_other_areas(self) -> list[list[int]]:
        """The hexes of the image that have their ids from another grid or prefix."""
        area = self.area
        whole = (0, 0, *self.size) if self.size else None
        if whole is None or math.prod(map(len, area.grid.ranges(whole))) > MAX_HEXES:
            return []
        others = {raw: zone for raw, zone in area.zones_in(whole).items() if not area.owns(zone)}
        return [self._pixel(raw) for raw, zone in others.items() if not area.is_background or (zone and zone.grid)]
