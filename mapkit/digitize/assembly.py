"""From what was learnt, by index, to a map and its doubts, by id."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from mapkit.digitize.layers import LayerReaders
from mapkit.digitize.placement import Location
from mapkit.digitize.reading import LayerReading, Question
from mapkit.digitize.sheet_layout import SheetLayout
from mapkit.files.document import Json
from mapkit.model.confirmations import CheckedLayer
from mapkit.model.layout import Layout
from mapkit.model.map import MAP_HEADER, Map, make_map
from mapkit.model.vocabulary import HEX_LAYERS, LAYERS, NONE, Layer

_WORTH_OF_A_DISAGREEMENT = 1.0
_LINE_DECIMALS = 3


@dataclass(frozen=True)
class Doubt:
    """A place worth a look. `confidence` is the chance that the map is right there."""

    layer: CheckedLayer | Literal["outline"]
    at: str
    confidence: float


class Assembly:
    """The map's axial coordinates start at column 0, row 0, so they stay the same when its outline changes."""

    def __init__(self, sheet_layout: SheetLayout, readers: LayerReaders) -> None:
        self.sheet_layout, self.readers, self.mosaic = sheet_layout, readers, readers.mosaic
        self.hex_ids = [sheet_layout.ids[cell] for cell in self.mosaic.cells]
        left, top = sheet_layout.numbered[0].numbering.origin
        axial = {sheet_layout.ids[q, r]: (q - left, r - top) for q, r in self.mosaic.cells}
        self.layout = Layout(sheet_layout.orientation, axial)
        if len(self.layout.axial) < len(set(self.mosaic.cells)):
            message = "two hexes have the same id; check the anchors, or give each sheet its own prefix"
            raise sheet_layout.recipe.document.error((), "sheets-apart", message)

    @cached_property
    def hexside_ids(self) -> list[str]:
        return [self.layout.hexside(self.hex_ids[h], side) for h, side, _ in self.mosaic.lattice.sides.tolist()]

    def ids(self, layer: Layer) -> list[str]:
        return self.hex_ids if layer in HEX_LAYERS else self.hexside_ids

    def place(self, location: Location) -> str:
        hex_id = self.sheet_layout.ids[location.cell]
        return hex_id if location.side is None else self.layout.hexside(hex_id, location.side)

    def reconciled(self, layer: Layer, reading: LayerReading) -> LayerReading:
        """One reading for each place in an overlap: the surest. Where the sheets disagree, that is a question."""
        if len(self.sheet_layout.scans) == 1:
            return reading
        copies: dict[str, list[int]] = {}
        for index, place in enumerate(self.ids(layer)):
            copies.setdefault(place, []).append(index)
        classes, confidence, questions = list(reading.classes), reading.confidence.copy(), []
        is_whole = [True] * len(classes) if layer in HEX_LAYERS else (self.mosaic.lattice.sides[:, 2] >= 0).tolist()
        for indices in (indices for indices in copies.values() if len(indices) > 1):
            views = [index for index in indices if is_whole[index]] or indices
            best = max(views, key=lambda index: reading.confidence[index])
            chance = float(reading.confidence[best])
            if rivals := [reading.confidence[index] for index in views if classes[index] != classes[best]]:
                chance /= chance + max(rivals)
                questions.append(Question(best, chance, _WORTH_OF_A_DISAGREEMENT))
            for index in indices:
                classes[index], confidence[index] = classes[best], chance
        return replace(reading, classes=classes, confidence=confidence, questions=questions + reading.questions)

    def doubts(self, readings: dict[Layer, LayerReading]) -> list[Doubt]:
        asked = [(q, layer, self.ids(layer)[q.place]) for layer, r in readings.items() for q in r.questions]
        doubts: dict[tuple[str, str], Doubt] = {}
        for question, layer, place in sorted(asked, key=lambda entry: (-entry[0].worth, *entry[1:])):
            doubts.setdefault((layer, place), Doubt(layer, place, round(float(question.confidence), 2)))
        return list(doubts.values())

    def map(self, readings: dict[Layer, LayerReading]) -> Map:
        recipe, numbering = self.sheet_layout.recipe, self.sheet_layout.numbering
        grid: Json = {"orientation": self.sheet_layout.orientation}
        grid |= {"numbering": replace(numbering, origin=(0, 0)).to_json()} if numbering else {}
        images = [scan.describe(sheet) for scan, sheet in zip(self.sheet_layout.scans, recipe.sheets, strict=True)]
        legend: Json = {layer: {name: {} for name in recipe.taught_classes(layer) if name != NONE} for layer in LAYERS}
        hexsides: dict[str, Json] = {}
        for layer, reading in readings.items():
            colors = self.readers.colors(layer, reading)
            legend[layer] |= {name: {"color": color} for name, color in colors.items()}
            if layer not in HEX_LAYERS:
                for place, classes in zip(self.hexside_ids, reading.classes, strict=True):
                    if classes:
                        hexsides.setdefault(place, {})[layer] = list(classes)
        parts = {"grid": grid, "images": images, "legend": legend, "hexes": self._hexes(readings), "hexsides": hexsides}
        return make_map({**MAP_HEADER, "id": recipe.id, **parts})

    def _hexes(self, readings: dict[Layer, LayerReading]) -> Json:
        lines = self.readers.lines(readings["routes"]) if "routes" in readings else {}
        sheets, hexes = self.sheet_layout.recipe.sheets, {}
        for index in self.mosaic.best_copies:
            hex_id = self.hex_ids[index]
            record: Json = {"axial": list(self.layout.axial[hex_id]), "center": self.mosaic.centers[index]}
            if sheet := sheets[self.mosaic.sheets[index]].name:
                record["sheet"] = sheet
            record["terrain"] = min(readings["terrain"].classes[index])
            if "features" in readings and (features := readings["features"].classes[index]):
                record["features"] = list(features)
            if index in lines:
                record["lines"] = [
                    {"route": route, "points": [[round(float(v), _LINE_DECIMALS) + 0 for v in p] for p in points]}
                    for route, points in lines[index]
                ]
            hexes[hex_id] = record
        return hexes
