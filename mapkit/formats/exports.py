"""A map in another program's format."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mapkit.files.atomic import write_files
from mapkit.files.findings import Finding, did_you_mean, input_error
from mapkit.files.json_reader import collector_paused
from mapkit.files.paths import real_path, standard_stream
from mapkit.files.text import PathLike
from mapkit.model.map import Map

ExportFormat = Literal["tiled", "geojson", "csv", "graph", "lean"]

# The first is for a file in a folder.
SUFFIXES: dict[ExportFormat, tuple[str, ...]] = {
    "tiled": (".tmx", ".tmj", ".json", ".xml"),
    "geojson": (".geojson", ".json"),
    "csv": (".csv", ".tsv"),
    "graph": (".graph.json", ".json"),
    "lean": (".lean.json", ".json"),
}
# Under such a name no program would open the export, and it might replace a scan or a workbook.
_FOREIGN_SUFFIXES = frozenset(
    (".xlsx", ".xls", ".ods", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".svg", ".pdf", ".zip", ".vmod")
)


@dataclass(frozen=True)
class Exported:
    """The files that were written, the main one first, and notes of what the format cannot carry."""

    files: tuple[Path, ...]
    findings: tuple[Finding, ...]


def export_map(
    map: Map,
    to: ExportFormat,
    path: PathLike,
    *,
    image: PathLike | None = None,
    action: str = "move",
    unit: str | None = None,
    side: str | None = None,
    by: str | None = None,
    facts: Iterable[str] = (),
) -> Exported:
    """Write a map to a file, or into a folder: a path that is one, ends with a slash or has no suffix.

    For Tiled, a .tmj or .json file is JSON, and `image` is the map's scan, to be laid under the tiles.
    The other options are for a graph, and are those of `find_path`.
    """
    target, is_folder = Path(path), names_a_folder(path)
    if to not in SUFFIXES:
        raise input_error("unknown-format", f"cannot export to {to}; {did_you_mean(str(to), SUFFIXES)}")
    if image and to != "tiled":
        raise input_error("bad-option", "only an export to tiled can hold the scan; leave the image out")
    if to != "graph" and (action != "move" or unit or side or by or facts):
        raise input_error("bad-option", "only a graph takes an action, unit, side, mode or fact; leave them out")
    owners: list[str] = [name for name, suffixes in SUFFIXES.items() if target.suffix.lower() in suffixes]
    if target.suffix.lower() in _FOREIGN_SUFFIXES:
        owners.append(target.suffix)
    if owners and to not in owners and not is_folder:
        message = f"that is the name of a {owners[0]} file; for {to}, end it with {SUFFIXES[to][0]}"
        raise input_error("bad-option", message, path)
    file = target / f"{map.id}{SUFFIXES[to][0]}" if is_folder else target
    findings: list[Finding] = []
    with collector_paused():
        if to == "csv":
            from mapkit.formats.spreadsheet.writer import csv_files

            contents = csv_files(map, target, is_folder=is_folder, findings=findings)
        elif to == "graph":
            from mapkit.rules.graph import graph_text

            contents = {file: graph_text(map, findings, action=action, unit=unit, side=side, by=by, facts=facts)}
        elif to == "lean":
            from mapkit.formats.lean import lean_text

            contents = {file: lean_text(map)}
        elif to == "tiled":
            from mapkit.formats.tiled.writer import tiled_files

            contents = tiled_files(map, file, Path(image) if image else None, findings)
        else:
            from mapkit.formats.geojson import geojson_text

            contents = {file: geojson_text(map, findings)}
    write_sparing(contents, [Path(image)] if image else [])
    return Exported(tuple(contents), tuple(findings))


def names_a_folder(path: PathLike) -> bool:
    if standard_stream(path):
        return False
    if os.path.exists(path):  # noqa: PTH110 (a long name must not raise)
        return Path(path).is_dir()
    return os.fspath(path).endswith(("/", os.sep)) or not Path(path).suffix


def write_sparing(contents: dict[Path, str | bytes], inputs: list[Path]) -> None:
    """Write the files, unless one of them is an input."""
    sources = {real_path(path) for path in inputs}
    if lost := next((path for path in contents if real_path(path) in sources), None):
        raise input_error("bad-option", "this is also an input, and would be lost; choose another output", lost)
    if len(contents) > 1 and any(map(standard_stream, contents)):
        raise input_error("bad-option", "this makes several files, so it cannot go to standard output; name a file")
    write_files(contents)
