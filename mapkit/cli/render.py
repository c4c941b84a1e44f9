"""mapkit render."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from mapkit.cli.common import PATH, open_map, refuse_to_overwrite, say

_LAYERS = ("terrain", "features", "barriers", "routes", "regions", "links", "names")


@click.command()
@click.argument("map_file", metavar="MAP", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE", help="The picture: a .png or .svg file.")
@click.option("--image", type=PATH, metavar="FILE", help="Draw over this scan, to check the reading against the print.")
@click.option("--sheet", metavar="NAME", help="Which of the map's sheets the scan is.")
@click.option("--highlight", multiple=True, metavar="PLACE", help="Outline a place, region or chain. Can be repeated.")
@click.option("--crop", multiple=True, metavar="PLACE", help="Show only this place, region or chain. Can be repeated.")
@click.option("--margin", type=click.IntRange(0), default=2, metavar="N", help="Hexes around --crop; by default 2.")
@click.option("--layer", "layers", multiple=True, type=click.Choice(_LAYERS), help="Draw only this. Can be repeated.")
@click.option("--label", "names_of", multiple=True, type=click.Choice(["regions", "chains"]), help="Write their names.")
def render(map_file: Path, output: Path, image: Path | None, **options: Any) -> None:
    """Draw a map, on its own or over its scan."""
    from mapkit.render.pictures import render_map

    refuse_to_overwrite(output, map_file, image)
    render_map(open_map(map_file), output, image=image, **options)
    say(f"wrote {output}")
