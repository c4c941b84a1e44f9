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
from mapkit.files.findings import Finding, MapkitError, printable

if TYPE_CHECKING:
    from mapkit.diff.changes import Diff
    from mapkit.diff.reports import DiffFormat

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
# git gives a diff driver: path, old file, hash, mode, new file, hash, mode; and for a rename the new path and a note.
_FROM_GIT = (7, 9)


@click.command()
@click.argument("files", nargs=-1, metavar="OLD NEW", type=PATH)
@click.option("--map", "printed", type=PATH, metavar="PRINTED", help="OLD and NEW are errata files for this map.")
@click.option("--format", type=click.Choice(_FORMATS), help="By default text, or what the output's suffix says.")
@click.option("--image", type=PATH, metavar="FILE", help="The scan, for the pictures in html.")
@click.option("--after-image", type=PATH, metavar="FILE", help="The same scan with the changes in, shown as After.")
@click.option("--sheet", metavar="NAME", help="Which of the map's sheets the scan is.")
@click.option("-o", "--output", type=PATH, metavar="FILE", help="Write to this file, not to standard output.")
@click.option("--exit-code", is_flag=True, help="Exit with 1 when there are changes.")
def diff(
    files: tuple[Path, ...],
    printed: Path | None,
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
    found = _compare_for_git(files, printed) if _is_from_git(files) else _compare_for_people(files, printed)
    if found is None:
        return
    refuse_to_overwrite(output, *files, printed, image, after_image)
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


def _compare_for_people(files: tuple[Path, ...], printed: Path | None) -> Diff:
    if len(files) != 2:
        raise click.UsageError("give two files, OLD and NEW.")
    if printed is None and any(file.suffix.lower() in (".yaml", ".yml") for file in files):
        raise click.UsageError("to compare errata files, name the printed map with --map.")
    return _compare(files[0], files[1], printed)


def _compare_for_git(files: tuple[Path, ...], printed: Path | None) -> Diff | None:
    """A driver that fails stops git's whole diff, so a version that cannot be read is only reported."""
    renamed = f" -> {files[7]}" if len(files) == _FROM_GIT[1] else ""
    click.secho(printable(f"mapkit diff {files[0]}{renamed}"), bold=True)
    if len(files) == 1:
        click.echo("Not merged yet.")
        return None
    try:
        return _compare(files[1], files[4], printed)
    except MapkitError as error:
        click.echo(f"{error}\nCannot compare these versions; git diff --no-ext-diff shows their lines.")
        return None


def _compare(old: Path, new: Path, printed: Path | None) -> Diff:
    from mapkit.diff.comparison import diff_errata, diff_maps
    from mapkit.model.errata import load_errata

    # git names the null device for the missing side of a file that is added or deleted.
    paths = [None if path in (Path(os.devnull), Path("/dev/null")) else path for path in (old, new)]
    if printed is None:
        return diff_maps(*(open_map(path) if path else None for path in paths))
    findings: list[Finding] = []
    versions = [load_errata(path, findings=findings) if path else None for path in paths]
    report(findings)
    return diff_errata(open_map(printed), *versions)
