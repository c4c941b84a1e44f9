"""mapkit reprint."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from mapkit.cli.common import PATH, progress, report, say
from mapkit.files.findings import printable


@click.command()
@click.argument("recipe", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="IMAGE", help="The picture, best a .png file.")
@click.option("--stickers", type=PATH, metavar="PDF", help="Also write the changed patches, to print and cut out.")
@click.option("--hex-size", type=float, metavar="MM", help="From centre to centre on the paper map, for the stickers.")
@click.option("--sheet", metavar="NAME", help="Which sheet to paint, if the map has several.")
def reprint(recipe: Path, output: Path, **options: Any) -> None:
    """Paint the errata into the scan, in the map's own art."""
    from mapkit.build.reprinting import reprint_map

    with progress() as on_stage:
        result = reprint_map(recipe, output, progress=on_stage, **options)
    report(result.findings)
    for line in result.lines():
        click.echo(printable(line))
    for path in filter(None, (output, options["stickers"])):
        say(f"wrote {path}")
