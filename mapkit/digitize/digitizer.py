"""Reading a recipe's images into a map, and keeping what was worked out for the next reading."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from threadpoolctl import ThreadpoolController

from mapkit.digitize.assembly import Assembly, Doubt
from mapkit.digitize.layers import PLACEHOLDER, LayerReaders
from mapkit.digitize.mosaic import Mosaic
from mapkit.digitize.outline_doubts import left_out_note, outline_doubts
from mapkit.digitize.placement import Location, Placement
from mapkit.digitize.proposals import ProposalLearner
from mapkit.digitize.reading import Examples
from mapkit.digitize.rescan import appearance, check_new_scans, confirmed_cells
from mapkit.digitize.review import reviewed
from mapkit.digitize.scan import ScanChoice
from mapkit.digitize.sheet_layout import SheetLayout
from mapkit.digitize.words.place_names import PlaceNameReader, PlaceNames
from mapkit.files.findings import Finding, raise_on_errors
from mapkit.files.images import image_size
from mapkit.files.json_reader import collector_paused
from mapkit.files.paths import real_path
from mapkit.files.progress import Progress, no_progress
from mapkit.files.text import PathLike
from mapkit.model.confirmations import load_confirmations
from mapkit.model.map import Map
from mapkit.model.map_files import load_map
from mapkit.model.recipe import Example, Recipe, Sheet, check_size, contradictions, load_recipe_or_image
from mapkit.model.silence import unsilenced
from mapkit.model.source import without_source
from mapkit.model.vocabulary import LAYERS, NONE, Layer
from mapkit.patch.checklist import Checklist


@dataclass(frozen=True)
class Digitized:
    """The printed map, the doubts with the most useful first, and about how many errors each learnt layer has."""

    map: Map
    doubts: tuple[Doubt, ...]
    expected_errors: Mapping[Layer, float]
    findings: tuple[Finding, ...]
    # For mapkit's own editor and build:
    confidence: Mapping[Layer, Mapping[str, float]] = field(repr=False)
    examples: list[tuple[str, Example]] = field(repr=False)  # each with the place where it landed
    numbering_source: Literal["anchors", "print", "made-up", "base"] = field(repr=False)
    off_map: list[list[Any]] = field(repr=False)  # the pixels of cells that could be taken onto the map
    names: PlaceNames = field(default_factory=PlaceNames, repr=False)
    appearance: Mapping[str, list[float]] = field(default_factory=dict, repr=False)  # of each hex
    proposals: list[tuple[str, Example]] = field(default_factory=list, repr=False)


class Digitizer:
    """Reads recipes. It keeps what it has worked out, so the same recipe with one more example takes a moment."""

    def __init__(self) -> None:
        self._libraries = ThreadpoolController()
        self._scans: dict[Hashable, ScanChoice] = {}
        self._sheet_layout: tuple[Hashable, SheetLayout] | None = None
        self._readers: tuple[Hashable, LayerReaders] | None = None
        self._assembly: Assembly | None = None
        self._appearance: dict[str, list[float]] = {}  # of the assembly's hexes
        self._names = PlaceNameReader()
        self._learner = ProposalLearner()

    def read(self, recipe: Recipe | PathLike, progress: Progress = no_progress) -> Digitized:
        """Read a recipe, the path of one, or the path of an image alone."""
        if not isinstance(recipe, Recipe):
            recipe = load_recipe_or_image(Path(recipe), [])
        confirmations = load_confirmations(recipe)
        if recipe.base:
            notes: list[Finding] = []
            base = without_source(load_map(recipe.base, findings=notes))
            result = Digitized(base, (), {}, tuple(notes), {}, [], "base", [])
        else:
            result = self.read_images(recipe, progress)
            check_new_scans(recipe, result, confirmations, None)
        findings = list(result.findings)
        checklist = Checklist(result.map, recipe, confirmations, findings)
        printed = checklist.printed
        return replace(reviewed(result, checklist), map=printed, findings=tuple(unsilenced(findings, printed)))

    def read_images(self, recipe: Recipe, progress: Progress = no_progress) -> Digitized:
        """For mapkit's own use: the map as the images alone give it, without the recipe's annotations."""
        # How BLAS splits a sum changes its rounding, and so the result; its threads would also spin beside ours.
        with collector_paused(), self._libraries.limit(limits=1, user_api="blas"):
            return self._read(recipe, progress)

    def assembly(self) -> Assembly:
        """For mapkit's own use: the readers and ids of the latest reading."""
        assert self._assembly
        return self._assembly

    def _read(self, recipe: Recipe, progress: Progress) -> Digitized:
        sheet_layout = self._sheet_layout_for(recipe, progress)
        placement = Placement(sheet_layout, confirmed_cells(sheet_layout, load_confirmations(recipe)))
        readers = self._readers_for(sheet_layout, placement)
        examples, proposals = (_by_index(readers.mosaic, some) for some in (placement.examples, placement.proposals))
        taught = [layer for layer in LAYERS if examples[layer] or proposals[layer]]
        # Contradictions are reported by id, which is not worth waiting for unless there may be one.
        if any(len(names) > 1 for names in examples["terrain"].values()):
            self._landed(sheet_layout, readers, placement)
        progress("learning from the examples" if taught else "grouping hexes that look alike")
        learnt = self._learner.learn(readers, examples, proposals)
        assembly, landed = self._landed(sheet_layout, readers, placement)
        readings = {layer: assembly.reconciled(layer, reading) for layer, reading in learnt.items()}
        findings = [*sheet_layout.numbering_findings(), *placement.findings, *left_out_note(placement)]
        if "terrain" not in taught:
            message = f"no terrain examples, so look-alike hexes are named {PLACEHOLDER.format(1)} and so on"
            findings.append(recipe.document.finding(("examples",), "placeholder-terrain", message, "note"))
        confidence = {
            layer: dict(zip(assembly.ids(layer), reading.confidence.tolist(), strict=True))
            for layer, reading in readings.items()
            if layer in taught
        }
        map = assembly.map(readings)
        names = self._names.read(sheet_layout, map, confidence, findings, progress)
        return Digitized(
            map=names.on(map),
            doubts=(*assembly.doubts(readings), *names.doubts(), *outline_doubts(placement, assembly)),
            expected_errors={layer: len(chances) - sum(chances.values()) for layer, chances in confidence.items()},
            findings=tuple(findings),
            confidence=confidence,
            examples=landed,
            proposals=[(assembly.place(location), guess) for location, guess in placement.proposals],
            numbering_source=sheet_layout.numbered[0].source,
            off_map=_off_map(sheet_layout, placement),
            names=names,
            appearance=self._appearance,
        )

    def _sheet_layout_for(self, recipe: Recipe, progress: Progress) -> SheetLayout:
        keys = [_image_key(recipe, sheet) for sheet in recipe.sheets]
        self._scans = {key: scan for key, scan in self._scans.items() if key in keys}
        scans = []
        for key, sheet in zip(keys, recipe.sheets, strict=True):
            if key not in self._scans:
                progress(f"finding the grid of {sheet.image.name}")
                self._scans[key] = ScanChoice()
            scans.append(self._scans[key].for_sheet(sheet))
        wanted = (*keys, repr([sheet.reading for sheet in recipe.sheets]))
        if self._sheet_layout is None or self._sheet_layout[0] != wanted:
            self._sheet_layout = wanted, SheetLayout(recipe, scans)
        self._sheet_layout[1].recipe = recipe
        return self._sheet_layout[1]

    def _readers_for(self, sheet_layout: SheetLayout, placement: Placement) -> LayerReaders:
        on_map = frozenset(placement.on_map)
        wanted = (*sheet_layout.scans, *(cells[0] for cells in sheet_layout.cells), on_map)
        if self._readers is None or self._readers[0] != wanted:
            self._readers = wanted, LayerReaders(Mosaic(sheet_layout, on_map))
        return self._readers[1]

    def _landed(
        self, sheet_layout: SheetLayout, readers: LayerReaders, placement: Placement
    ) -> tuple[Assembly, list[tuple[str, Example]]]:
        if (
            self._assembly is None
            or self._assembly.sheet_layout is not sheet_layout
            or self._assembly.readers is not readers
        ):
            self._assembly = Assembly(sheet_layout, readers)
            self._appearance = dict(zip(self._assembly.hex_ids, appearance(readers.mosaic).tolist(), strict=True))
        landed = [(self._assembly.place(location), example) for location, example in placement.examples]
        raise_on_errors(list(contradictions(sheet_layout.recipe.document, landed)))
        return self._assembly, landed


def _by_index(mosaic: Mosaic, placed: list[tuple[Location, Example]]) -> dict[Layer, Examples]:
    found: dict[Layer, dict[int, frozenset[str]]] = {layer: {} for layer in LAYERS}
    for location, example in placed:
        for index in mosaic.copies(location):
            known = found[example.layer].get(index, frozenset())
            found[example.layer][index] = (known | {example.name}) - {NONE}
    return dict(found)


def _image_key(recipe: Recipe, sheet: Sheet) -> tuple[Path, int, int, int, int]:
    """What tells that an image is the one already read. A missing or resized one is refused here, at once."""
    check_size(recipe, sheet, image_size(sheet.image, page=sheet.page, dpi=sheet.dpi))
    status = sheet.image.stat()
    return real_path(sheet.image), status.st_size, status.st_mtime_ns, sheet.page, sheet.dpi


def _off_map(sheet_layout: SheetLayout, placement: Placement) -> list[list[Any]]:
    names = [[sheet.name] if sheet.name else [] for sheet in sheet_layout.recipe.sheets]
    owners = sorted(home for cell, home in sheet_layout.owners.items() if cell not in placement.on_map)
    return [
        [*(round(v) for v in sheet_layout.scans[sheet].centers[index].tolist()), *names[sheet]]
        for sheet, index in owners
    ]
