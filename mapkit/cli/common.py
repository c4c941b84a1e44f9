"""What the commands share: data to standard output, and messages to standard error."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mapkit.files.findings import Finding, printable
from mapkit.files.progress import Progress

if TYPE_CHECKING:
    from mapkit.model.map import Map

# mapkit reports a missing file itself, in the form of all its other messages.
PATH = click.Path(path_type=Path, readable=False)


def say(message: str) -> None:
    click.echo("\n".join(map(printable, message.split("\n"))), err=True)


def report(findings: Iterable[Finding]) -> None:
    for finding in findings:
        click.echo(str(finding), err=True)


def print_json(data: Any) -> None:
    click.echo(json.dumps(data, indent=2))


def open_map(path: Path) -> Map:
    """Load a map, and report what was repaired."""
    from mapkit.model.map_files import load_map
    from mapkit.model.silence import unsilenced

    findings: list[Finding] = []
    map = load_map(path, findings=findings)
    report(f for f in findings if f.code != "not-unicode" or unsilenced([f], map))
    return map


def refuse_to_overwrite(output: Path | None, *inputs: Path | None) -> None:
    """For commands whose output is another kind of file than their input, and is never a recipe."""
    from mapkit.model.kinds import is_of_kind

    if output and is_of_kind(output, ("recipe",), []):
        raise click.UsageError(f"{output} is a recipe, and would be lost; choose another output file.")
    if output and output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise click.UsageError(f"{output} is also an input, and would be lost; choose another output file.")


def refuse_yaml_output(output: Path | None) -> None:
    """For commands that write JSON, which would replace someone's recipe or errata."""
    if output and output.suffix.lower() in (".yaml", ".yml"):
        raise click.UsageError(f"the output is JSON, and {output} is the name of a recipe or errata; choose another.")


@contextmanager
def progress() -> Iterator[Progress]:
    """A spinner on a terminal, and a line for each stage in a log."""
    if not sys.stderr.isatty():
        yield lambda stage: say(f"{stage}...")
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("") as status:
        yield lambda stage: status.update(Text(printable(stage)))
