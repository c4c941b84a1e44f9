"""`mapkit diff`, for people and for git."""

from __future__ import annotations

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mapkit.cli.common import PATH, open_map, refuse_to_overwrite, report, say
from mapkit.files.findings import Finding, MapkitError, input_error, printable

if TYPE_CHECKING:
    from mapkit.diff.changes import Diff
    from mapkit.diff.reports import DiffFormat
    from mapkit.model.recipe import Recipe

_FORMATS = ("text", "markdown", "json", "errata", "html")
_BY_SUFFIX: dict[str, DiffFormat] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".json": "json",
    ".yaml": "errata",
    ".yml": "errata",
    ".html": "html",
    ".htm": "html",
}
_YAML_SUFFIXES = (".yaml", ".yml")
# git gives a diff driver: path, old file, hash, mode, new file, hash, mode; and for a rename the new path and a note.
_FROM_GIT = (7, 9)


@click.command()
@click.argument("files", nargs=-1, metavar="OLD NEW", type=PATH)
@click.option("--map", "printed", type=PATH, metavar="PRINTED", help="OLD and NEW are errata for this map or recipe.")
@click.option("--recipe", type=PATH, metavar="FILE", help="The recipe of --map, if it is not in the map's folder.")
@click.option("--format", type=click.Choice(_FORMATS), help="By default text, or what the output's suffix says.")
@click.option("--image", type=PATH, metavar="FILE", help="The scan, for the pictures in html.")
@click.option("--after-image", type=PATH, metavar="FILE", help="The same scan with the changes in, shown as After.")
@click.option("--sheet", metavar="NAME", help="Which of the map's sheets the scan is.")
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Write to this file, not to standard output.")
@click.option("--exit-code", is_flag=True, help="Exit with 1 when there are changes.")
def diff(
    files: tuple[Path, ...],
    printed: Path | None,
    recipe: Path | None,
    format: DiffFormat | None,
    image: Path | None,
    after_image: Path | None,
    sheet: str | None,
    output: Path | None,
    exit_code: bool,
) -> None:
    """Compare two maps, or two versions of an errata file, by meaning.

    As a git diff driver it also takes the arguments that git gives.
    """
    from mapkit.diff.reports import format_diff
    from mapkit.diff.text import to_text
    from mapkit.files.atomic import write_file

    if _is_from_git(files) and os.environ.get("GIT_EXTERNAL_DIFF") == "git-difftool--helper":
        # A driver outranks git difftool, which would otherwise never start its tool for a map.
        sys.exit(subprocess.run(["git", "difftool--helper", *files], check=False).returncode)
    format = format or _BY_SUFFIX.get(output.suffix.lower() if output else "", "text")
    if printed and printed.suffix.lower() in _YAML_SUFFIXES:
        printed, recipe = None, printed
    found = (_compare_for_git if _is_from_git(files) else _compare_for_people)(files, printed, recipe)
    if found is None:
        return
    refuse_to_overwrite(output, *files, printed, recipe, image, after_image)
    formatted = partial(format_diff, found, format, image=image, sheet=sheet, after_image=after_image)
    if output:
        write_file(output, formatted())
        say(f"wrote {output}")
    elif format == "text":
        click.echo(to_text(found, color="NO_COLOR" not in os.environ), nl=False)
    else:  # these are files, whatever the terminal's encoding
        click.echo(formatted().encode(), nl=False)
    if exit_code and found.changes:
        sys.exit(1)


def _is_from_git(files: tuple[Path, ...]) -> bool:
    if len(files) == 1:
        return "GIT_DIFF_PATH_COUNTER" in os.environ
    return len(files) in _FROM_GIT and all(str(files[index]).isdigit() or files[index] == Path() for index in (3, 6))


def _compare_for_people(files: tuple[Path, ...], printed: Path | None, recipe: Path | None) -> Diff:
    if len(files) != 2:
        raise click.UsageError("give two files, OLD and NEW.")
    if not (printed or recipe) and any(file.suffix.lower() in _YAML_SUFFIXES for file in files):
        raise click.UsageError("to compare errata files, name the printed map or its recipe with --map.")
    return _compare(files[0], files[1], printed, recipe)


def _compare_for_git(files: tuple[Path, ...], printed: Path | None, recipe: Path | None) -> Diff | None:
    """A driver that fails stops git's whole diff, so a version that cannot be read is only reported."""
    renamed = f" -> {files[7]}" if len(files) == _FROM_GIT[1] else ""
    click.secho(printable(f"mapkit diff {files[0]}{renamed}"), bold=True)
    if len(files) == 1:
        click.echo("Not merged yet.")
        return None
    try:
        return _compare(files[1], files[4], printed, recipe)
    except MapkitError as error:
        click.echo(f"{error}\nCannot compare these versions; git diff --no-ext-diff shows their lines.")
        return None


def _compare(old: Path, new: Path, printed: Path | None, recipe: Path | None) -> Diff:
    from mapkit.diff.comparison import diff_maps

    # git names the null device for the missing side of a file that is added or deleted.
    paths = [None if path in (Path(os.devnull), Path("/dev/null")) else path for path in (old, new)]
    if recipe:
        return _compare_errata(paths, *_map_and_recipe(printed, recipe))
    if printed:
        return _compare_errata(paths, printed, None)
    return diff_maps(*(open_map(path) if path else None for path in paths))


def _map_and_recipe(printed: Path | None, path: Path) -> tuple[Path, Recipe]:
    from mapkit.build.targets import Target
    from mapkit.model.recipe import load_recipe

    recipe = load_recipe(path)
    built = Target(recipe, recipe.folder, []).printed_path
    if printed is None and not built.exists():
        fix = "run mapkit build, or name the map with --map and this file with --recipe"
        raise input_error("unreadable", f"its printed map {built.name} is not beside it; {fix}", path)
    return printed or built, recipe


def _compare_errata(paths: list[Path | None], printed: Path, recipe: Recipe | None) -> Diff:
    from mapkit.diff.errata_versions import diff_errata, recipe_beside
    from mapkit.model.errata import load_errata

    findings: list[Finding] = []
    old, new = (load_errata(path, findings=findings) if path else None for path in paths)
    report(findings)
    map = open_map(printed)
    if recipe is None and (recipe := recipe_beside(printed, map, {errata.id for errata in (old, new) if errata})):
        say(f"applying the errata as {recipe.document.file} does")
    return diff_errata(map, old, new, recipe=recipe)
