"""Validating any number of maps, recipes and errata in one run."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from mapkit.files.findings import Finding, MapkitError, has_errors, input_error
from mapkit.files.json_reader import parse_json
from mapkit.files.schema import KINDS
from mapkit.files.text import PathLike, read_text
from mapkit.files.yaml_reader import parse_yaml
from mapkit.model.errata import Errata, errata_to_try
from mapkit.model.kinds import YAML_SUFFIXES, files_in, kind_of
from mapkit.model.map import Map
from mapkit.model.map_files import load_map
from mapkit.model.recipe import recipe_from_document
from mapkit.validate.maps import validate_map
from mapkit.validate.sources import check_errata, check_recipe

UNREADABLE = ("unreadable", "not-text", "nothing-found")


def validate_files(paths: Iterable[PathLike], *, map: PathLike | None = None) -> list[Finding]:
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
    sheets: list[Errata] = []
    order: dict[str | None, int] = {}
    for path in (Path(path) for path in paths):
        files = files_in(path, KINDS) if path.is_dir() else [path]
        if not files:
            findings += input_error("nothing-found", "this folder holds no map, recipe or errata", path).findings
        for file in files:
            order.setdefault(str(file), len(order))
            try:
                of_recipes |= _validate_file(file, printed, findings, sheets)
            except MapkitError as error:
                findings += error.findings
    # Errata that a recipe names were checked with it, under its names, skips and silences.
    findings += check_errata(
        [sheet for sheet in sheets if Path(sheet.document.file).resolve() not in of_recipes], printed
    )
    return sorted(dict.fromkeys(findings), key=lambda f: (order.setdefault(f.file, len(order)), f.line, f.column))


def _validate_file(path: Path, printed: Map | None, findings: list[Finding], sheets: list[Errata]) -> set[Path]:
    """Errata are only gathered. Returns the errata files that a recipe names."""
    text, notes = read_text(path)
    findings += notes
    kind = kind_of(text) or ("recipe" if path.suffix.lower() in YAML_SUFFIXES else "map")
    if kind == "map":
        findings += validate_map(parse_json(text, str(path)))
    elif kind == "errata":
        sheets.append(errata_to_try(parse_yaml(text, str(path), kind), findings))
    else:
        recipe = recipe_from_document(parse_yaml(text, str(path), kind), findings)
        findings += (found := check_recipe(recipe, printed))
        return set() if has_errors(found) else {file.resolve() for file, *_ in recipe.errata_entries()}
    return set()
