"""A recipe's place names, over all its sheets and by hex id."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np

from mapkit.digitize.assembly import Doubt
from mapkit.digitize.lattice import Floats
from mapkit.digitize.numbers.recognition import ModelMissingError
from mapkit.digitize.scan import Scan
from mapkit.digitize.sheet_layout import SheetLayout, outside_image
from mapkit.digitize.words.boxes import Box
from mapkit.digitize.words.matching import Class
from mapkit.digitize.words.names import SURE_NAME, Name, SheetNames
from mapkit.digitize.words.scan_words import ScanWords
from mapkit.files.findings import Finding, raise_on_errors
from mapkit.files.progress import Progress, no_progress
from mapkit.model.layout import is_hexside, natural_order
from mapkit.model.map import Map, make_map
from mapkit.model.places import PlaceParser, PlaceReader
from mapkit.model.recipe import NameExample, wrong_place
from mapkit.model.vocabulary import HEX_LAYERS, NONE, Layer

Confidence = Mapping[Layer, Mapping[str, float]]

NO_MODEL = "words cannot be read, as the rapidocr package lacks its models; reinstall it with pip install -U rapidocr"


@dataclass(frozen=True)
class Print:
    """Words as they were read, and where they stand, in pixels of a sheet's image."""

    text: str
    chance: float
    sheet: int
    box: Box | None


@dataclass(frozen=True)
class PlaceNames:
    named: dict[str, Print] = field(default_factory=dict)
    unnamed: dict[str, Print] = field(default_factory=dict)  # likely settlements, each with a guess or an empty text
    others: list[Print] = field(default_factory=list)  # for regions and chains
    examples: dict[str, str | None] = field(default_factory=dict)
    landed: dict[str, list[str]] = field(default_factory=dict)  # the hexes of each example, by its spot as text
    search: NameSearch | None = field(default=None, compare=False)

    def __getstate__(self) -> dict[str, object]:
        """A build's worker sends its result to another process, where the scan and its search stay behind."""
        return vars(self) | {"search": None}

    def on(self, map: Map) -> Map:
        named = {hex_id: {**map.hexes[hex_id], "name": found.text} for hex_id, found in self.named.items()}
        return make_map(map.data | {"hexes": map.data["hexes"] | named}) if named else map

    def doubts(self) -> list[Doubt]:
        chances = {hex_id: 1 - guess.chance for hex_id, guess in self.unnamed.items()}
        chances |= {hex_id: found.chance for hex_id, found in self.named.items() if found.chance < SURE_NAME}
        ranked = sorted(chances, key=lambda hex_id: (chances[hex_id], natural_order(hex_id)))
        return [Doubt("names", hex_id, round(chances[hex_id], 2)) for hex_id in ranked]


class NameSearch:
    """The names of one reading of the other layers, whose classes tell settlements. Nothing is done until asked."""

    def __init__(self, sheet_layout: SheetLayout, map: Map, confidence: Confidence, sheets: list[ScanWords]) -> None:
        self._sheet_layout, self._map, self._sheets = sheet_layout, map, sheets
        self._confidence = {layer: confidence[layer] for layer in HEX_LAYERS if layer in confidence}

    @property
    def share_done(self) -> float:
        return sum(words.share_done for words in self._sheets) / len(self._sheets)

    def names(self, examples: dict[str, str | None], progress: Progress = no_progress) -> PlaceNames:
        """With no examples, this is a guess from the symbols alone."""
        names = PlaceNames(examples=examples, search=self)
        try:
            for sheet in range(len(self._sheets)):
                self._add_sheet(names, sheet, progress)
        except ModelMissingError:
            raise self._sheet_layout.recipe.document.error(("examples",), "no-recognizer", NO_MODEL) from None
        return names

    def _add_sheet(self, names: PlaceNames, sheet: int, progress: Progress) -> None:
        layout, words = self._sheet_layout, self._sheets[sheet]
        ids = [layout.ids[cell] for cell in layout.cells[sheet]]
        is_own = [layout.owners[cell][0] == sheet for cell in layout.cells[sheet]]
        on_map = np.array([hex_id in self._map.hexes for hex_id in ids]) & (words.grid.on_map | is_own)
        if cells := np.flatnonzero(on_map).tolist():
            examples = {cell: names.examples[ids[cell]] for cell in cells if ids[cell] in names.examples}
            reader = words.name_reader(on_map, progress)
            progress("putting names on hexes")
            unsure: dict[str, Floats] = {
                layer: 1 - np.array([chances.get(hex_id, 1.0) for hex_id in ids])
                for layer, chances in self._confidence.items()
            }
            found = reader.read(examples, [_classes(self._map, hex_id) for hex_id in ids], unsure)
            _merge(names, found, ids, sheet, words.grid.scale)


class PlaceNameReader:
    """Keeps the words of each scan for as long as the scan is kept."""

    def __init__(self) -> None:
        self._scans: WeakKeyDictionary[Scan, ScanWords] = WeakKeyDictionary()

    def read(
        self, sheet_layout: SheetLayout, map: Map, confidence: Confidence, findings: list[Finding], progress: Progress
    ) -> PlaceNames:
        pairs = zip(sheet_layout.scans, sheet_layout.recipe.sheets, strict=True)
        sheets = [self._scans.setdefault(scan, ScanWords(scan, sheet.image.name)) for scan, sheet in pairs]
        stated = sheet_layout.recipe.name_examples
        spots = {str(example.spot): list(_hexes(sheet_layout, map, example, findings)) for example in stated}
        search, landed = NameSearch(sheet_layout, map, confidence, sheets), _landed(sheet_layout, spots, findings)
        examples = {hex_id: example.name for hex_id, example in landed.items()}
        if not any(examples.values()):
            return PlaceNames(examples=examples, landed=spots, search=search)
        names = search.names(examples, progress)
        findings += _unseen(sheet_layout, landed, names)
        return replace(names, landed=spots)


def _classes(map: Map, hex_id: str) -> set[Class]:
    record = map.hexes.get(hex_id, {})
    return {("terrain", record.get("terrain", "")), *(("features", name) for name in record.get("features", ()))}


def _merge(names: PlaceNames, found: SheetNames, ids: list[str], sheet: int, scale: float) -> None:
    """Where sheets overlap, the surer reading wins."""

    def printed(name: Name) -> Print:
        return Print(name.text, name.chance, sheet, name.box and name.box.scaled(scale))

    for table, readings in ((names.named, found.named), (names.unnamed, found.unnamed)):
        for cell, name in readings.items():
            earlier = table.get(ids[cell])
            if earlier is None or (name.chance, bool(name.box)) > (earlier.chance, bool(earlier.box)):
                table[ids[cell]] = printed(name)
    for hex_id in names.named:
        names.unnamed.pop(hex_id, None)
    names.others.extend(printed(Name(word.text, word.confidence, word.box)) for word in found.others)


def _landed(
    sheet_layout: SheetLayout, spots: Mapping[str, list[str]], findings: list[Finding]
) -> dict[str, NameExample]:
    document, landed = sheet_layout.recipe.document, dict[str, NameExample]()
    for example in sheet_layout.recipe.name_examples:
        for hex_id in spots[str(example.spot)]:
            if (other := landed.setdefault(hex_id, example)).name != example.name:
                message = (
                    f"{hex_id} is {example.name or NONE} here and {other.name or NONE} on line "
                    f"{document.position(other.path)[0]}, but a hex has one name; take one out"
                )
                findings.append(document.finding(example.path, "example-conflict", message, at=hex_id))
    raise_on_errors(findings)
    return landed


def _hexes(sheet_layout: SheetLayout, map: Map, example: NameExample, findings: list[Finding]) -> Iterator[str]:
    document, spot = sheet_layout.recipe.document, example.spot
    if isinstance(spot, str):
        places = PlaceReader(PlaceParser(map.layout), document, findings).run(spot, example.path)
        findings += [wrong_place(document, example.path, "names", place) for place in places if is_hexside(place)]
        yield from (place for place in places if not is_hexside(place))
        return
    sheet = [sheet.name for sheet in sheet_layout.recipe.sheets].index(spot[2]) if len(spot) == 3 else 0
    scan, pixel = sheet_layout.scans[sheet], (spot[0], spot[1])
    if not scan.holds(pixel):
        findings.append(document.finding(example.path, "off-map", outside_image(spot, scan)))
    elif (hex_id := sheet_layout.ids[sheet_layout.cells[sheet][scan.cell_at(pixel)]]) in map.hexes:
        yield hex_id
    else:
        message = "this example is on no hex of the map, so it is not used; point at the town, not at its name"
        findings.append(document.finding(example.path, "unused-example", message, "warning"))


def _unseen(sheet_layout: SheetLayout, landed: Mapping[str, NameExample], names: PlaceNames) -> Iterator[Finding]:
    """An example whose name is printed elsewhere on the map, and not by its own hex, is likely a slip."""
    seen = {found.text for hex_id, found in names.named.items() if hex_id in landed and found.box}
    elsewhere = {found.text.casefold(): hex_id for hex_id, found in names.named.items() if hex_id not in landed}
    for hex_id, example in landed.items():
        if example.name and example.name not in seen and (other := elsewhere.get(example.name.casefold())):
            message = f"{example.name} is printed by {other}, and not by {hex_id}; check the hex"
            yield sheet_layout.recipe.document.finding(example.path, "name-elsewhere", message, "warning", at=hex_id)
