"""Confirming places of a recipe's map, and telling how far that has got."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from mapkit.build import freshness
from mapkit.build.pipeline import Pipeline
from mapkit.build.targets import Target
from mapkit.files.arguments import one_or_many
from mapkit.files.atomic import write_file
from mapkit.files.document import Json
from mapkit.files.findings import DataError, Finding, counted, did_you_mean, input_error, listing
from mapkit.files.images import is_present
from mapkit.files.progress import Progress, no_progress
from mapkit.files.text import PathLike
from mapkit.model.confirmations import CHECKED_LAYERS, ON_HEXES, CheckedLayer, let_git_merge
from mapkit.model.kinds import files_in
from mapkit.model.layout import is_hexside, natural_order
from mapkit.model.map import Map
from mapkit.model.recipe import load_recipe
from mapkit.model.vocabulary import LAYERS
from mapkit.patch.checklist import Checklist
from mapkit.patch.relocation import classes_at
from mapkit.rules.arguments import as_wrong_call
from mapkit.validate.description import describe_map, description_lines

if TYPE_CHECKING:
    from mapkit.digitize.assembly import Doubt
    from mapkit.digitize.digitizer import Digitized

Selection = dict[CheckedLayer, list[str]]


@dataclass(frozen=True)
class Confirmed:
    """`changed` is how many places of each chosen layer were confirmed, or taken back, that were not so before."""

    path: Path
    changed: Mapping[str, int]
    findings: tuple[Finding, ...]


@dataclass(frozen=True)
class LayerStatus:
    places: int
    confirmed: int
    doubts: int


@dataclass(frozen=True)
class Status:
    """`layers` and `unconfirmed` have the layers that the map uses. `description` is of the corrected map."""

    id: str
    layers: Mapping[str, LayerStatus]
    findings: tuple[Finding, ...]
    unconfirmed: Mapping[str, list[str]] = field(repr=False)
    doubts: tuple[Doubt, ...] = field(repr=False)
    description: Json = field(repr=False)

    @property
    def finished(self) -> bool:
        return not self._left()

    def _left(self) -> list[str]:
        counts = Counter(str(finding.severity) for finding in self.findings if finding.severity != "note")
        counts["unconfirmed place"] = sum(map(len, self.unconfirmed.values()))
        return [counted(count, noun) for noun, count in counts.items() if count]

    def to_json(self) -> Json:
        return {
            "id": self.id,
            "finished": self.finished,
            "layers": {name: asdict(layer) for name, layer in self.layers.items()},
            "findings": [asdict(finding) for finding in self.findings],
            "doubts": [asdict(doubt) for doubt in self.doubts],
            "description": self.description,
        }

    def lines(self) -> Iterator[str]:
        """For mapkit's own command."""
        for name, layer in self.layers.items():
            yield f"{name}: {layer.confirmed:,} of {layer.places:,} confirmed"
            if doubts := [doubt.at for doubt in self.doubts if doubt.layer == name]:
                yield f"  {counted(len(doubts), 'doubt')}: {listing(doubts, 6)}"
            if self.unconfirmed[name]:
                yield f"  to check: {listing(self.unconfirmed[name], 6)}"
        if doubts := [doubt.at for doubt in self.doubts if doubt.layer == "outline"]:
            yield f"outline: {counted(len(doubts), 'doubt')}: {listing(doubts, 6)}"
        for section in (list(description_lines(self.description)), list(map(str, self.findings))):
            if section:
                yield from ("", *section)
        yield ""
        yield f"{self.id} is finished" if self.finished else f"{self.id} is not finished: {', '.join(self._left())}"


def confirm_places(
    recipe: PathLike,
    *,
    layers: str | Iterable[str] | None = None,
    at: str | Iterable[str] | None = None,
    undo: bool = False,
    settle: bool = False,
    progress: Progress = no_progress,
) -> Confirmed:
    """Confirm what a recipe's printed map says now, or take that back. By default, in every layer and place.

    With `settle`, the places `at` are never doubted again.
    """
    if settle and (undo or at is None):
        raise input_error("bad-call", "--settle needs the places under --at, and does not go with --undo")
    chosen = None if layers is None else [_layer(name) for name in one_or_many(layers)]
    pipeline = open_pipeline(
        Path(recipe), freshness.load_earlier
    )  # a map edited by hand is not what would be confirmed
    make_printed(pipeline, progress)
    checklist, path = pipeline.checklist, Path(pipeline.confirmations.file)
    with as_wrong_call():
        selection = _select(checklist, chosen, None if at is None else one_or_many(at))
    if undo and at is None:  # also what is off the map for now
        selection = {layer: [*some, *checklist.confirmations.entries[layer]] for layer, some in selection.items()}
    after = checklist.undo(selection) if undo else checklist.confirm(selection, settle)
    if after or path.exists():
        write_file(path, after.to_text())
        let_git_merge(path)
    changed = {}
    for layer, places in selection.items():
        done, examples = checklist.confirmed[layer], checklist.examples[layer]
        changed[str(layer)] = len(done.intersection(places) - examples if undo else set(places) - done)
    remarks = _remaining_examples(checklist, selection) if undo else _unseen(pipeline, selection)
    own = [finding for finding in pipeline.findings if finding.code == "confirmations-orphaned"]
    return Confirmed(path, changed, (*own, *remarks))


def map_status(recipe: PathLike, *, progress: Progress = no_progress) -> Status:
    """How much of a recipe's map is confirmed, and what is open. Nothing is written; the scan is read for doubts."""
    pipeline = open_pipeline(Path(recipe), freshness.usable_earlier)
    digitized = make_printed(pipeline, progress, for_doubts=True)
    checklist, target = pipeline.checklist, pipeline.target
    map, errors = checklist.printed, list[Finding]()
    try:
        map = pipeline.corrected(map, target.recipe.load_errata(target.notes))
    except DataError as error:
        errors += error.findings
    doubts: tuple[Doubt, ...] = ()
    if digitized:
        from mapkit.digitize.review import reviewed

        doubts = reviewed(digitized, checklist).doubts
    counts = Counter(str(doubt.layer) for doubt in doubts)
    layers, unconfirmed = {}, {}
    for layer in checklist.layers:
        places, done = checklist.places(layer), checklist.confirmed[layer]
        layers[str(layer)] = LayerStatus(len(places), len(done), counts[layer])
        unconfirmed[str(layer)] = sorted(set(places) - done, key=natural_order)
    findings = tuple(dict.fromkeys([*errors, *pipeline.findings, *_status_notes(pipeline, None if errors else map)]))
    return Status(target.recipe.id, layers, findings, unconfirmed, doubts, describe_map(map))


def _status_notes(pipeline: Pipeline, corrected: Map | None) -> Iterator[Finding]:
    if absent := sorted(pipeline.checklist.absent, key=natural_order):
        message = f"what is confirmed at {listing(absent)} is not used, as the map has no such place now"
        yield Finding(file=pipeline.confirmations.file, severity="note", code="unknown-hex", message=message)
    if corrected and corrected != pipeline.earlier.corrected:
        message = f"{freshness.staleness(pipeline.earlier.corrected, corrected)}; run mapkit build"
        yield Finding(file=str(pipeline.target.corrected_path), severity="note", code="stale", message=message)


def open_pipeline(path: Path, load: Callable[[Path, Path], freshness.Earlier]) -> Pipeline:
    notes: list[Finding] = []
    if path.is_dir():
        found = files_in(path, ("recipe",), notes)
        if len(found) != 1:
            held = f"the recipes {listing(file.name for file in found)}; name one" if found else "no recipe"
            raise input_error("bad-call", f"this folder holds {held}", path)
        path = found[0]
    recipe = load_recipe(path, findings=notes)
    target = Target(recipe, recipe.folder, notes)
    return Pipeline(target, load(*target.paths))


def make_printed(pipeline: Pipeline, progress: Progress, for_doubts: bool = False) -> Digitized | None:
    """As a build would. Returns the fresh reading, if one was made."""
    recipe, digitized = pipeline.target.recipe, None
    can_read = recipe.sheets and all(is_present(sheet.image) for sheet in recipe.sheets)
    if pipeline.why_digitize or (for_doubts and can_read):
        from mapkit.digitize.digitizer import Digitizer

        digitized = Digitizer().read_images(recipe, progress)
    printed = pipeline.printed(pipeline.reading(digitized))
    if pipeline.why_digitize:
        pipeline.compare_with_built(printed)
    return digitized


def _layer(name: str) -> CheckedLayer:
    for layer in CHECKED_LAYERS:
        if layer == name:
            return layer
    raise input_error("bad-call", f"no layer {name}; {did_you_mean(name, CHECKED_LAYERS)}")


def _select(checklist: Checklist, layers: list[CheckedLayer] | None, at: list[str] | None) -> Selection:
    """A hex stands for its six sides in a hexside layer that is asked for by name."""
    map = checklist.printed
    chosen = list(dict.fromkeys([*LAYERS, *checklist.layers] if layers is None else layers))
    if at is None:
        return {layer: list(map.hexes) if layer in ON_HEXES else checklist.places(layer) for layer in chosen}
    places = [place for text in at for place in _places(map, text)]
    hexes, hexsides = [p for p in places if not is_hexside(p)], [p for p in places if is_hexside(p)]
    if hexsides and set(chosen) <= set(ON_HEXES):
        message = f"{hexsides[0]} is a hexside, which has no {' or '.join(chosen)}; name a hex, or another layer"
        raise input_error("wrong-place", message)
    if layers is not None:
        hexsides += [side for hex_id in hexes for side in map.layout.hexsides_of(hex_id)]
    return {layer: some for layer in chosen if (some := hexes if layer in ON_HEXES else hexsides)}


def _places(map: Map, text: str) -> list[str]:
    """Several may be given at once, with commas as in a YAML list, unless an id or a name has one."""
    is_bracketed = text.startswith("[") and text.endswith("]") and text not in map.hexes
    parts = map.finder.split(text[1:-1] if is_bracketed else text) or [text]
    places = [place for part in parts for place in map.finder.some(part, map.places(part))]
    if off_grid := [place for place in places if not map.layout.has(place)]:
        raise input_error("wrong-place", f"{off_grid[0]} is no hex or hexside of the scan, and needs no confirming")
    return places


def _remaining_examples(checklist: Checklist, selection: Selection) -> Iterator[Finding]:
    examples = {place for layer, places in selection.items() for place in checklist.examples[layer] & set(places)}
    if examples:
        named = listing(sorted(examples, key=natural_order), 4)
        message = f"examples count as confirmed while they are in the recipe: {named}"
        yield Finding(severity="note", code="still-example", message=message)


def _unseen(pipeline: Pipeline, selection: Selection) -> Iterator[Finding]:
    """The person may have been looking at the map on disk, which the recipe has since outrun."""
    if (built := pipeline.earlier.printed) is None:
        return
    checklist = pipeline.checklist
    for layer, places in selection.items():
        differing = [
            place
            for place in set(places) - checklist.confirmed[layer]
            if classes_at(checklist.printed, layer, place)
            != (classes_at(built, layer, place) if is_hexside(place) or place in built.hexes else None)
        ]
        if differing:
            message = (
                f"the recipe has changed since this was built, and the {layer} were confirmed as it reads now, which "
                f"differs at {listing(sorted(differing, key=natural_order))}; build, and look at those"
            )
            yield Finding(file=str(pipeline.target.printed_path), severity="note", code="stale", message=message)
