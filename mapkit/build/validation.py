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
from mapkit.files.paths import real_path
from mapkit.files.schema import KINDS
from mapkit.files.text import PathLike, read_text
from mapkit.files.yaml_reader import parse_yaml
from mapkit.model.errata import Errata, errata_to_try
from mapkit.model.kinds import YAML_SUFFIXES, files_in, is_of_kind, is_yaml_file, kind_of
from mapkit.model.map import Map
from mapkit.model.map_files import load_map
from mapkit.model.recipe import Recipe, recipe_from_document
from mapkit.model.silence import unsilenced, without_silenced
from mapkit.model.source import reading_of
from mapkit.patch.errata import apply_errata
from mapkit.validate.maps import validate_map
from mapkit.validate.repository import leftover_maps, unlisted_errata
from mapkit.validate.sources import errata_faults, recipe_faults, wrong_map_faults

UNREADABLE = ("unreadable", "not-text", "nothing-found")


def validate_files(
    paths: PathLike | Iterable[PathLike], *, map: PathLike | None = None, skip_others: bool = False
) -> list[Finding]:
    """Every finding in these files or folders, in order of file and line. A file that cannot be read is one too.

    Recipes and errata are also tried on the printed map that `map` names; errata in the order given.
    With `skip_others`, a named YAML file that is not mapkit's is passed over, as it is in a folder.
    """
    run = _Validation(map)
    for path in (Path(path) for path in one_or_many(paths)):
        if not (skip_others and is_yaml_file(path)) or is_of_kind(path, KINDS, run.findings):
            run.read(path)
    run.check_recipes()
    run.check_unlisted_errata()
    run.check_folders()
    order = {str(file): index for index, file in enumerate(run.files)}
    return sorted(
        dict.fromkeys(run.findings), key=lambda f: (order.setdefault(str(f.file), len(order)), f.line, f.column)
    )


class _Validation:
    """Maps are checked as they are read. Recipes and errata wait, as they depend on the other files."""

    def __init__(self, map: PathLike | None) -> None:
        self.findings: list[Finding] = []
        self.files: list[Path] = []
        self._in_folders: set[Path] = set()
        self._recipes: list[tuple[Recipe, list[Finding]]] = []  # each with the notes of reading its file
        self._errata: dict[Path, tuple[Errata, list[Finding]]] = {}
        self._built: dict[Path, str] = {}
        self._listed: set[Path] = set()
        self._has_all_recipes = True
        self._map = None
        try:
            self._map = None if map is None else load_map(map)
        except MapkitError as error:
            self.findings += error.findings

    def read(self, path: Path) -> None:
        files = [path]
        if path.is_dir():
            files = files_in(path, KINDS, self.findings)
            self._in_folders.update(files)
        if not files:
            self.findings += input_error("nothing-found", "this folder holds no map, recipe or errata", path).findings
        for file in files:
            self.files.append(file)
            try:
                self._read_file(file)
            except MapkitError as error:
                self.findings += error.findings
                self._has_all_recipes &= file.suffix.lower() not in YAML_SUFFIXES

    def _read_file(self, path: Path) -> None:
        text, notes = read_text(path)
        match = kind_of(text)
        kind = match.kind if match else "recipe" if path.suffix.lower() in YAML_SUFFIXES else "map"
        document = parse_json(text, str(path)) if kind == "map" else parse_yaml(text, str(path), kind)
        document.findings[:0], notes = notes, []
        if kind == "errata":
            self._errata[path] = errata_to_try(document, notes), notes
        elif kind == "recipe":
            self._recipes.append((recipe_from_document(document, notes), notes))
        else:
            found = validate_map(document)
            self.findings += found
            if not has_errors(found) and "source" in document.data:
                self._built[path] = document.data["id"]

    def check_recipes(self) -> None:
        for recipe, notes in self._recipes:
            found = _check_recipe(self._target(recipe), self._map, notes)
            self.findings += found
            if not has_errors(found):
                self._listed |= {real_path(file) for file, *_ in recipe.errata_entries()}

    def _target(self, recipe: Recipe) -> Target:
        """Its maps are beside it, unless they were built elsewhere with -o."""
        beside = Target(recipe, recipe.folder, [])
        elsewhere = [path.parent for path in self._built if path.name == beside.printed_path.name]
        return Target(recipe, elsewhere[0], []) if elsewhere and not beside.printed_path.exists() else beside

    def check_unlisted_errata(self) -> None:
        """Errata that a recipe names were checked with it, under its names, skips and silences."""
        gathered = [entry for path, entry in self._errata.items() if real_path(path) not in self._listed]
        errata = [errata for errata, _ in gathered]
        found = [*(note for _, notes in gathered for note in notes), *errata_faults(errata)]
        if self._map is not None:
            try:
                found += apply_errata(self._map, *errata).findings
            except MapkitError as error:
                found += error.findings
            found = unsilenced(found, self._map)
        self.findings += found

    def check_folders(self) -> None:
        """Only a whole folder shows that no recipe claims a file, and only if all its recipes can be read."""
        if not self._has_all_recipes:
            return
        recipes = [recipe for recipe, _ in self._recipes]
        listed = {real_path(file) for recipe in recipes for file, *_ in recipe.errata_entries()}
        unlisted = [
            errata
            for path, (errata, _) in self._errata.items()
            if path in self._in_folders and real_path(path) not in listed
        ]
        built = {path: map_id for path, map_id in self._built.items() if path in self._in_folders}
        found = [*unlisted_errata(unlisted, recipes), *leftover_maps(built, recipes)]
        silence = [entry for recipe in recipes for entry in recipe.data.get("silence", [])]
        self.findings += without_silenced(found, silence)


def _check_recipe(target: Target, map: Map | None, notes: list[Finding]) -> list[Finding]:
    recipe, findings = target.recipe, list(notes)
    try:
        findings += recipe_faults(recipe, map, is_built=target.printed_path.exists())
        if not has_errors(findings):
            errata = recipe.load_errata(findings)
            findings += errata_faults(errata)
            _try_recipe(target, errata, map, findings)
    except MapkitError as error:
        findings += error.findings
    return without_silenced(findings, recipe.data.get("silence", []))


def _try_recipe(target: Target, errata: list[Errata], map: Map | None, findings: list[Finding]) -> None:
    """On its base, else on the given map, else on the reading that a build would keep. No image is digitized."""
    recipe = target.recipe
    pipeline = Pipeline(target, usable_earlier(*target.paths) if map is None else Earlier())
    has_reading = recipe.base.is_file() if recipe.base else not pipeline.why_digitize
    if has_reading:
        reading = pipeline.reading()
    elif map is not None:
        reading = reading_of(map) or map
    elif recipe.base and pipeline.earlier.reading:  # as -o has put the base elsewhere
        reading = pipeline.earlier.reading
    else:
        findings += wrong_map_faults(recipe, errata)
        return
    try:
        pipeline.corrected(pipeline.printed(reading), errata)
    finally:
        # Absent scans are reported already, and the corrected map's warnings belong to its own file.
        own = (finding for finding in pipeline.findings if finding.file != str(target.corrected_path))
        findings += [finding for finding in own if finding.code != "scan-absent"]
