"""Validating any number of maps, recipes and errata in one run. A recipe is built as a trial, in memory."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from mapkit.build.freshness import Earlier, usable_earlier
from mapkit.build.pipeline import Pipeline
from mapkit.build.targets import Target
from mapkit.files.arguments import one_or_many
from mapkit.files.findings import Finding, MapkitError, has_errors, input_error
from mapkit.files.json_reader import parse_json
from mapkit.files.schema import KINDS
from mapkit.files.text import PathLike, read_text
from mapkit.files.yaml_reader import parse_yaml
from mapkit.model.errata import Errata, errata_to_try
from mapkit.model.kinds import YAML_SUFFIXES, files_in, kind_of
from mapkit.model.map import Map
from mapkit.model.map_files import load_map
from mapkit.model.recipe import Recipe, recipe_from_document
from mapkit.model.silence import unsilenced, without_silenced
from mapkit.model.source import reading_of
from mapkit.patch.errata import apply_errata
from mapkit.validate.maps import validate_map
from mapkit.validate.sources import errata_faults, recipe_faults, wrong_map_faults

UNREADABLE = ("unreadable", "not-text", "nothing-found")

_Gathered = tuple[Errata, list[Finding]]  # with the notes of reading its file


def validate_files(paths: PathLike | Iterable[PathLike], *, map: PathLike | None = None) -> list[Finding]:
    """Every finding in these files or folders, in order of file and line. A file that cannot be read is one too.

    Recipes and errata are also tried on the printed map that `map` names; errata in the order given.
    """
    findings: list[Finding] = []
    printed = None
    try:
        printed = None if map is None else load_map(map)
    except MapkitError as error:
        findings += error.findings
    of_recipes: set[Path] = set()
    gathered: list[_Gathered] = []
    order: dict[str | None, int] = {}
    for path in (Path(path) for path in one_or_many(paths)):
        files = files_in(path, KINDS, findings) if path.is_dir() else [path]
        if not files:
            findings += input_error("nothing-found", "this folder holds no map, recipe or errata", path).findings
        for file in files:
            order.setdefault(str(file), len(order))
            try:
                of_recipes |= _validate_file(file, printed, findings, gathered)
            except MapkitError as error:
                findings += error.findings
    # Errata that a recipe names were checked with it, under its names, skips and silences.
    unlisted = [(errata, notes) for errata, notes in gathered if Path(errata.document.file).resolve() not in of_recipes]
    findings += _check_errata(unlisted, printed)
    return sorted(dict.fromkeys(findings), key=lambda f: (order.setdefault(f.file, len(order)), f.line, f.column))


def _validate_file(path: Path, printed: Map | None, findings: list[Finding], gathered: list[_Gathered]) -> set[Path]:
    """Errata are only gathered. Returns the errata files that a recipe names."""
    text, notes = read_text(path)
    match = kind_of(text)
    kind = match.kind if match else "recipe" if path.suffix.lower() in YAML_SUFFIXES else "map"
    document = parse_json(text, str(path)) if kind == "map" else parse_yaml(text, str(path), kind)
    document.findings[:0], notes = notes, []
    if kind == "map":
        findings += validate_map(document)
    elif kind == "errata":
        gathered.append((errata_to_try(document, notes), notes))
    else:
        recipe = recipe_from_document(document, notes)
        findings += (found := _check_recipe(recipe, printed, notes))
        return set() if has_errors(found) else {file.resolve() for file, *_ in recipe.errata_entries()}
    return set()


def _check_errata(gathered: list[_Gathered], map: Map | None) -> list[Finding]:
    errata = [errata for errata, _ in gathered]
    findings = [*(note for _, notes in gathered for note in notes), *errata_faults(errata)]
    if map is None:
        return findings
    try:
        findings += apply_errata(map, *errata).findings
    except MapkitError as error:
        findings += error.findings
    return unsilenced(findings, map)


def _check_recipe(recipe: Recipe, map: Map | None, notes: list[Finding]) -> list[Finding]:
    findings = list(notes)
    try:
        findings += recipe_faults(recipe, map)
        if not has_errors(findings):
            errata = recipe.load_errata(findings)
            findings += errata_faults(errata)
            _try_recipe(recipe, errata, map, findings)
    except MapkitError as error:
        findings += error.findings
    return without_silenced(findings, recipe.data.get("silence", []))


def _try_recipe(recipe: Recipe, errata: list[Errata], map: Map | None, findings: list[Finding]) -> None:
    """On its base, else on the given map, else on the reading that a build would keep. No image is digitized."""
    target = Target(recipe, recipe.folder, [])
    pipeline = Pipeline(target, usable_earlier(*target.paths) if recipe.sheets and map is None else Earlier())
    has_reading = recipe.base.is_file() if recipe.base else not pipeline.why_digitize
    if has_reading:
        reading = pipeline.reading()
    elif map is not None:
        reading = reading_of(map) or map
    else:
        findings += wrong_map_faults(recipe, errata)
        return
    try:
        pipeline.corrected(pipeline.printed(reading), errata)
    finally:
        # Absent scans are reported already, and the corrected map's warnings belong to its own file.
        own = (finding for finding in pipeline.findings if finding.file != str(target.corrected_path))
        findings += [finding for finding in own if finding.code != "scan-absent"]
