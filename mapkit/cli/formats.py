"""mapkit export and mapkit import."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mapkit.cli.common import PATH, open_map, refuse_to_overwrite, refuse_yaml_output, report, say
from mapkit.cli.rules import action_option, unit_options
from mapkit.files.findings import counted
from mapkit.geometry.hexes import DIRECTIONS, Orientation
from mapkit.geometry.numbering import STAGGERS, Stagger

if TYPE_CHECKING:
    from mapkit.formats.exports import ExportFormat

_FORMATS = ("tiled", "geojson", "csv", "graph", "lean")
_FILE_OR_FOLDER = click.Path(readable=False)  # kept as text, as a final slash means a folder


@click.command("export")
@click.argument("map_path", metavar="MAP", type=PATH)
@click.option("--to", required=True, type=click.Choice(_FORMATS, case_sensitive=False), help="The format.")
@click.option("-o", "--output", required=True, type=_FILE_OR_FOLDER, help="A file, or a folder to write into.")
@click.option("--image", type=PATH, help="For Tiled: the map's scan, to lay under the tiles.")
@action_option
@unit_options
def export(map_path: Path, to: ExportFormat, output: str, image: Path | None, **terms: Any) -> None:
    """Write a map for Tiled, as GeoJSON or CSV, or for an engine.

    A graph has every step that the rules allow one kind of unit, which --action, --unit, --side, --by and --fact
    describe. A lean map is the map without the records of how it was made.

    For Tiled, an output that ends with .tmj or .json is JSON, and any other is TMX.
    """
    from mapkit.formats.exports import export_map

    refuse_to_overwrite(Path(output), map_path)
    if to in ("graph", "lean"):
        refuse_yaml_output(Path(output))
    exported = export_map(open_map(map_path), to, output, image=image, **terms)
    report(exported.findings)
    say("\n".join(f"wrote {file}" for file in exported.files))


@click.command("import")
@click.argument("file", type=PATH)
@click.option("-o", "--output", required=True, type=_FILE_OR_FOLDER, help="A file, or a folder to write into.")
@click.option("--id", help="The id of the map or recipe, in place of the one that the file gives.")
@click.option("--orientation", type=click.Choice(list(DIRECTIONS)), help="For CSV: the tops of the hexes.")
@click.option(
    "--stagger",
    type=click.Choice(STAGGERS),
    help="For CSV with no coordinates: which columns sit half a hex low, or which rows half a hex to the right.",
)
@click.option("--board", help="For VASSAL: the board to take, when several have hexes.")
@click.option("--image", type=PATH, help="For VASSAL: the board's image, when the module does not hold it.")
def import_(
    file: Path,
    output: str,
    id: str | None,
    orientation: Orientation | None,
    stagger: Stagger | None,
    board: str | None,
    image: Path | None,
) -> None:
    """Make a map from Tiled, hexwright or CSV, or a recipe from VASSAL.

    FILE is a .tmx or .tmj map, a project.json, a .csv table, a .vmod or its build file, or a folder that holds one.
    """
    from mapkit.formats.imports import import_file

    imported = import_file(file, output, id=id, orientation=orientation, stagger=stagger, board=board, image=image)
    report(imported.findings)
    size = f": {counted(len(imported.map.hexes), 'hex', 'hexes')}" if imported.map else ""
    say("\n".join(f"wrote {path}{size}" for path in imported.files))
