"""`mapkit build` and `mapkit example`."""

from __future__ import annotations

import os
from pathlib import Path

import click

from mapkit.cli.common import PATH, progress, report, say


@click.command()
@click.argument("paths", metavar="[RECIPE_OR_FOLDER]...", nargs=-1, type=PATH)
@click.option("-o", "--output", metavar="DIR", type=PATH, help="Where the maps go. By default, beside each recipe.")
@click.option("--fresh", is_flag=True, help="Digitize again and overwrite, even if ids move or a file was edited.")
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if a built map is stale.")
@click.option("-j", "--jobs", type=click.IntRange(1), help="How many images to read at once. By default, one a core.")
def build(paths: tuple[Path, ...], output: Path | None, fresh: bool, check: bool, jobs: int | None) -> None:
    """Make the printed and corrected maps of recipes."""
    from mapkit.build.builder import build_maps
    from mapkit.patch.provenance import errata_summary

    with progress() as stage:
        jobs = jobs or os.cpu_count() or 1
        results = build_maps(paths or [Path()], output=output, fresh=fresh, check=check, jobs=jobs, progress=stage)
    for built in results:
        for line in built.summary:
            say(line)
        if built.written:
            for line in errata_summary(built.corrected):
                say(line)
        report(built.findings)
        say(f"wrote {' and '.join(map(str, built.written))}" if built.written else f"{built.id} is up to date")


@click.command()
@click.argument("name")
@click.argument("folder", metavar="DIR", type=PATH)
def example(name: str, folder: Path) -> None:
    """Copy an example map into a folder, ready to build: burma or boston."""
    from mapkit.build.examples import copy_example

    say(f"wrote {copy_example(name, folder)} and its files; try mapkit build {folder} --fresh")
