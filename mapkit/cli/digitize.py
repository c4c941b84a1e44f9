"""`mapkit digitize` and `mapkit init`."""

from __future__ import annotations

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from mapkit.cli.common import PATH, progress, refuse_to_overwrite, refuse_yaml_output, report, say
from mapkit.files.atomic import write_files
from mapkit.files.findings import Finding
from mapkit.files.paths import real_path


@click.command()
@click.argument("source", metavar="IMAGE_OR_RECIPE", type=PATH)
@click.option("-o", "--output", required=True, type=PATH, help="The printed map.")
@click.option("--doubts", type=PATH, help="Also write the places worth a look, the most useful first.")
@click.option("--page", type=click.IntRange(1), help="The page of a PDF or TIFF that is given without a recipe.")
@click.option("--dpi", type=click.IntRange(10, 2400), help="The resolution to draw such a PDF at; 300 by default.")
def digitize(source: Path, output: Path, doubts: Path | None, page: int | None, dpi: int | None) -> None:
    """Read an image into a map, learning from a recipe's examples."""
    from mapkit.model.recipe import DEFAULT_DPI, bare_recipe, load_recipe_or_image

    findings: list[Finding] = []
    recipe = load_recipe_or_image(source, findings)
    if page or dpi:
        if recipe.document.text:
            raise click.UsageError("a recipe says which page it reads; put `page:` and `dpi:` in it.")
        recipe = bare_recipe(source, page or 1, dpi or DEFAULT_DPI)
    report(findings)
    for path in (output, doubts):
        refuse_to_overwrite(path, source, recipe.base, *(sheet.image for sheet in recipe.sheets))
        refuse_yaml_output(path)
    if doubts and real_path(doubts) == real_path(output):
        raise click.UsageError("the map and the doubts need a file each.")
    with progress() as stage:
        from mapkit.digitize.digitizer import Digitizer
        from mapkit.digitize.summary import summary

        result = Digitizer().read(recipe, stage)
    report(result.findings)
    listed = "[" + ",".join(f"\n  {json.dumps(asdict(doubt))}" for doubt in result.doubts) + "\n]\n"
    write_files({output: result.map.to_text()} | ({doubts: listed} if doubts else {}))
    say("\n".join(summary(result)))
    say(f"wrote {output}" + (f" and {doubts}" if doubts else ""))


@click.command()
@click.argument("image", type=PATH)
@click.option("-o", "--output", type=PATH, help="The recipe. By default it is named for the image, and beside it.")
@click.option("--page", type=click.IntRange(1), default=1, help="The page of a PDF or TIFF.")
@click.option("--dpi", type=click.IntRange(10, 2400), default=300, help="The resolution to draw a PDF at.")
@click.option("--key-box", type=int, nargs=4, metavar="LEFT TOP RIGHT BOTTOM", help="The printed key's pixels.")
@click.option("--key-image", type=PATH, help="The printed key, as an image of its own.")
@click.option("--propose/--no-propose", default=True, help="Without, only look-alike terrains are listed, as examples.")
def init(image: Path, output: Path | None, **options: Any) -> None:
    """Start a recipe that proposes the map's classes, with a picture of them."""
    from mapkit.digitize.first_recipe import init_recipe

    findings: list[Finding] = []
    with progress() as stage:
        recipe, picture = init_recipe(image, output, progress=stage, findings=findings, **options)
    report(findings)
    say(f"wrote {recipe} and {picture}; check the classes in mapkit edit {recipe}, or run mapkit build {recipe}")
