"""`mapkit grid`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path

import click

from mapkit.cli.common import PATH, print_json, progress, refuse_to_overwrite, report, say
from mapkit.files.findings import Finding


@click.command()
@click.argument("image", type=PATH)
@click.option("-o", "--output", type=PATH, help="Also draw the hexes found and their residuals, as a PNG.")
@click.option("--format", "style", type=click.Choice(["text", "json"]), default="text", help="The form of the report.")
@click.option("--page", type=click.IntRange(1), default=1, help="The page of a PDF or TIFF.")
@click.option("--dpi", type=click.IntRange(10, 2400), default=300, help="The resolution to draw a PDF at.")
def grid(image: Path, output: Path | None, style: str, page: int, dpi: int) -> None:
    """Measure an image's grid, with settings for VASSAL, Tiled and Foundry."""
    refuse_to_overwrite(output, image)
    if output and output.suffix.lower() != ".png":
        raise click.UsageError(f"the overlay is a PNG; end the name {output} in .png.")
    findings: list[Finding] = []
    with progress() as stage:
        stage("finding the grid")
        from mapkit.digitize.grid.report import measure_grid

        measured = measure_grid(image, page=page, dpi=dpi, overlay=output, findings=findings)
    report(findings)
    if style == "json":
        print_json(asdict(measured))
    else:
        click.echo(measured)
    if output:
        say(f"wrote {output}")
