"""Where a recipe's examples land on the grid, and so which hexes make up the map."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from mapkit.digitize.sheet_layout import SheetLayout, outside_image
from mapkit.files.document import KeyPath
from mapkit.files.findings import Finding, raise_on_errors
from mapkit.geometry.hexes import Axial, Orientation, distance, opposite, step
from mapkit.model.layout import Layout, is_hexside
from mapkit.model.places import PlaceError, PlaceParser, PlaceReader
from mapkit.model.recipe import Example, Spot, ambiguous_pairs, wrong_place
from mapkit.model.vocabulary import HEX_LAYERS

_MAX_GAP = 3  # hexes from the outline
_MAX_FROM_SIDE = 0.35  # hex units from its middle


@dataclass(frozen=True)
class Location:
    """A cell, or one side of it."""

    cell: Axial
    side: int | None = None

    def aliases(self, orientation: Orientation) -> list[Location]:
        """Itself, and then for a side the same side as seen from the cell beyond it."""
        if self.side is None:
            return [self]
        return [self, Location(step(self.cell, self.side, orientation), opposite(self.side))]


class Placement:
    def __init__(self, sheet_layout: SheetLayout, confirmed: frozenset[Axial] = frozenset()) -> None:
        self.sheet_layout, self.recipe, self.document = sheet_layout, sheet_layout.recipe, sheet_layout.recipe.document
        self.orientation = sheet_layout.orientation
        self.findings: list[Finding] = []
        self._wanted: list[tuple[Axial, KeyPath]] = []  # cells that must be on the map
        for index, sheet in enumerate(self.recipe.sheets):
            for name, cell in sheet_layout.anchors[index].items():
                self._wanted.append((sheet_layout.cells[index][cell], (*sheet.path, "anchors", name)))
        self._refuse_ambiguous_pairs()
        included, excluded = (self._playable(key) for key in ("include", "exclude"))
        self.on_map = set(sheet_layout.found) | included | confirmed
        placed = [(location, e) for e in self.recipe.examples for location in self._locations(e.spot, e.path, e.layer)]
        for location, example in placed:
            cells = {alias.cell for alias in location.aliases(self.orientation)}
            if self.on_map.isdisjoint(cells):
                self._wanted.append((min(cells & sheet_layout.owners.keys(), key=self._gap), example.path))
        wanted = list(self._wanted)  # a guess never moves the outline
        guessed = [
            (location, e) for e in self.recipe.proposals for location in self._locations(e.spot, e.path, e.layer)
        ]
        self._extend([(cell, path) for cell, path in wanted if cell not in excluded])
        raise_on_errors(self.findings)
        self.on_map -= excluded
        if not any({(q + 1, r), (q, r + 1)} <= self.on_map for q, r in self.on_map):
            message = "this leaves too little to learn from; to keep so few hexes, delete the rest in an annotation"
            raise self.document.error(("playable", "exclude"), "bad-recipe", message)
        self.examples = [pair for location, example in placed if (pair := self._kept(location, example))]
        self.proposals = [(alias, guess) for location, guess in guessed if (alias := self._on_map(location))]
        clicked = {location.cell for location, _ in self.examples if location.side is None}
        self.settled = included | excluded | confirmed | clicked  # a person has said whether these are on the map

    def _playable(self, key: str) -> set[Axial]:
        return {
            location.cell
            for spot, path in self.recipe.playable(key)
            for location in self._locations(spot, path, "playable")
        }

    def _refuse_ambiguous_pairs(self) -> None:
        scan = self.sheet_layout.scans[0]
        self.findings += ambiguous_pairs(self.recipe, lambda text: text in self._parsers[0].layout.axial, scan.holds)
        raise_on_errors(self.findings)

    @cached_property
    def _parsers(self) -> tuple[PlaceParser, PlaceParser]:
        """For the hexes inside the outline, and for those beyond it too."""
        inside = {self.sheet_layout.ids[cell]: cell for cell in self.sheet_layout.found}
        everywhere = {hex_id: cell for cell, hex_id in self.sheet_layout.ids.items()} | inside
        return PlaceParser(Layout(self.orientation, inside)), PlaceParser(Layout(self.orientation, everywhere))

    def _locations(self, spot: Spot, path: KeyPath, layer: str) -> list[Location]:
        on_hexsides = layer not in (*HEX_LAYERS, "playable")
        if isinstance(spot, str):
            return self._named_locations(spot, path, layer, on_hexsides)
        index = [sheet.name for sheet in self.recipe.sheets].index(spot[2]) if len(spot) == 3 else 0
        scan, pixel = self.sheet_layout.scans[index], (spot[0], spot[1])
        if not scan.holds(pixel):
            self.findings.append(self.document.finding(path, "off-map", outside_image(spot, scan)))
            return []
        cell, side, gap = scan.side_at(pixel)
        if on_hexsides and gap > _MAX_FROM_SIDE:
            message = f"{layer} are on hexsides, but [{spot[0]}, {spot[1]}] is in mid-hex; the nearest side is taken"
            self.findings.append(self.document.finding(path, "vague-pixel", message, "warning"))
        return [Location(self.sheet_layout.cells[index][cell], side if on_hexsides else None)]

    def _named_locations(self, text: str, path: KeyPath, layer: str, on_hexsides: bool) -> list[Location]:
        parser = next((parser for parser in self._parsers if _reads(parser, text)), self._parsers[0])
        locations = []
        for place in PlaceReader(parser, self.document, self.findings).run(text, path):
            if is_hexside(place) != on_hexsides:
                self.findings.append(wrong_place(self.document, path, layer, place))
            elif on_hexsides:
                named = [(parser.layout.axial[h], side) for h, side in parser.layout.borders(place) if h in text]
                self._wanted += [(cell, path) for cell, _ in named]
                hex_id, side = parser.layout.borders(place)[0]
                locations.append(Location(parser.layout.axial[hex_id], side))
            else:
                locations.append(Location(parser.layout.axial[place]))
        return locations

    def _nearest(self, cell: Axial) -> Axial:
        return min(self.on_map, key=lambda other: (distance(cell, other), other))

    def _gap(self, cell: Axial) -> tuple[int, Axial]:
        return distance(cell, self._nearest(cell)), cell

    def _extend(self, wanted: list[tuple[Axial, KeyPath]]) -> None:
        """Join each cell that is just beyond the outline to the map, the nearest first."""
        outside = [(cell, path) for cell, path in wanted if cell not in self.on_map]
        for cell, path in sorted(outside, key=lambda entry: self._gap(entry[0])):
            if self._gap(cell)[0] > _MAX_GAP:
                self.on_map |= self._gridded_area(cell)
            goal = self._nearest(cell)
            if (gap := distance(cell, goal)) > _MAX_GAP:
                message = (
                    f"this is {gap} hexes outside the map that was found; check the place, or if the map does reach "
                    "there, list those hexes under playable: {include: [...]}"
                )
                self.findings.append(self.document.finding(path, "off-map", message))
                continue
            while cell != goal:
                self.on_map |= {cell} & self.sheet_layout.owners.keys()
                steps = (step(cell, side, self.orientation) for side in range(6))
                cell = min(steps, key=lambda other: (distance(other, goal), other not in self.sheet_layout.owners))

    def _gridded_area(self, start: Axial) -> set[Axial]:
        """Where the map's own grid is drawn round a far example, it is the outline that is wrong."""
        scans, owners = self.sheet_layout.scans, self.sheet_layout.owners
        left_out = {cell for cell, (sheet, index) in owners.items() if scans[sheet].grid.gridded[index]} - self.on_map
        area, edge = set[Axial](), {start}
        while edge := (edge & left_out) - area:
            area |= edge
            edge = {step(cell, side, self.orientation) for cell in edge for side in range(6)}
        return area

    def _on_map(self, location: Location) -> Location | None:
        return next((alias for alias in location.aliases(self.orientation) if alias.cell in self.on_map), None)

    def _kept(self, location: Location, example: Example) -> tuple[Location, Example] | None:
        if alias := self._on_map(location):
            return alias, example
        message = "this example is on a hex that playable takes off the map, so it is not used"
        self.findings.append(self.document.finding(example.path, "unused-example", message, "warning"))
        return None


def _reads(parser: PlaceParser, text: str) -> bool:
    try:
        parser.places(text)
    except PlaceError:
        return False
    return True
