"""mapkit render."""

from __future__ import annotations

from pathlib import Path

import click

from mapkit.cli.common import PATH, open_map, refuse_to_overwrite, say


@click.command()
@click.argument("map_file", metavar="MAP", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE", help="The picture: a .png or .svg file.")
@click.option("--image", type=PATH, metavar="FILE", help="Draw over this scan, to check the reading against the print.")
@click.option("--sheet", metavar="NAME", help="Which of the map's sheets the scan is.")
@click.option("--highlight", multiple=True, metavar="PLACE", help="Outline a hex or hexside. Can be repeated.")
def render(map_file: Path, output: Path, image: Path | None, sheet: str | None, highlight: tuple[str, ...]) -> None:
    """Draw a map, on its own or over its scan."""
    from mapkit.render.pictures import render_map

    refuse_to_overwrite(output, map_file, image)
    render_map(open_map(map_file), output, image=image, sheet=sheet, highlight=highlight)
    say(f"wrote {output}")
