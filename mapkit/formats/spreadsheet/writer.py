"""A map as one table of places, or as one of hexes and one of hexsides."""

from __future__ import annotations

import csv
import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mapkit.files.document import as_list
from mapkit.files.findings import Finding, listing
from mapkit.files.wording import json_text
from mapkit.formats.spreadsheet.cells import guarded, names_to_cell, place_to_cell, text_to_cell
from mapkit.formats.spreadsheet.ids import EXACT_MARK, is_at_risk, vouch_for_each_other
from mapkit.formats.spreadsheet.spellings import folded
from mapkit.formats.spreadsheet.table import COLUMNS
from mapkit.model.map import Map
from mapkit.model.vocabulary import DERIVED_FIELDS, NAME_FIELDS, SET_FIELDS, definitions

HEXES_FILE, HEXSIDES_FILE = "hexes.csv", "hexsides.csv"

_HEX_COLUMNS, _HEXSIDE_COLUMNS = {"id", "terrain", "features", "name"}, {"id", "barriers", "routes", "name"}
_PAIRS = {"axial": ("q", "r"), "center": ("x", "y")}
_CARRIED_KEYS = {"format", "version", "id", "grid", "legend", "regions", "chains", "hexes", "hexsides"}

_Row = dict[str, str]


def csv_files(map: Map, path: Path, *, is_folder: bool, findings: list[Finding]) -> dict[Path, str | bytes]:
    findings += _losses(map)
    at_risk = set() if vouch_for_each_other(map.hexes) else set(filter(is_at_risk, map.hexes))
    hexes = [_row(hex_id, record) | _hex_extras(map, hex_id, at_risk) for hex_id, record in map.hexes.items()]
    hexsides = [_row(hexside, record) for hexside, record in map.hexsides.items()]
    if is_folder:
        return {path / HEXES_FILE: _text(hexes, _HEX_COLUMNS), path / HEXSIDES_FILE: _text(hexsides, _HEXSIDE_COLUMNS)}
    separator = "\t" if path.suffix.lower() == ".tsv" else ","
    return {path: _text(hexes + hexsides, _HEX_COLUMNS | _HEXSIDE_COLUMNS, separator)}


def _hex_extras(map: Map, hex_id: str, at_risk: set[str]) -> _Row:
    """On every row, so that sorting the table or deleting a row loses nothing else."""
    exact = {"exact_id": EXACT_MARK + hex_id} if hex_id in at_risk else {}
    return {"orientation": map.orientation, "map": text_to_cell(map.id), **exact}


def _row(place: str, record: Mapping[str, Any]) -> _Row:
    row = {"id": guarded(place_to_cell(place))}
    for field, value in record.items():
        if field in _PAIRS:
            row |= zip(_PAIRS[field], map(str, value), strict=True)
        elif field == "elevation":
            row[field] = str(value)
        elif field in SET_FIELDS:
            row[field] = guarded(names_to_cell(value))
        elif field in ("terrain", "name", "sheet"):
            row[field] = guarded(text_to_cell(value))
        elif field not in DERIVED_FIELDS:
            row[field] = guarded(json_text(value, compact=True))
    return row


def _text(rows: list[_Row], always: set[str], separator: str = ",") -> str:
    used = always.union(*rows)
    columns = [*(column for column in COLUMNS if column in used), *sorted(used.difference(COLUMNS))]
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
    writer.writerow(map(guarded, columns))
    writer.writerows([row.get(column, "") for column in columns] for row in rows)
    text = stream.getvalue()
    return text if text.isascii() else "\ufeff" + text  # without the mark, Excel reads UTF-8 as a local code page


def _losses(map: Map) -> list[Finding]:
    lost = [key for key in map.data if key not in _CARRIED_KEYS]
    lost += [key for key in map.data["grid"] if key not in ("orientation", "numbering")]
    records = (*map.hexes.values(), *map.hexsides.values())
    if described := [field for field in NAME_FIELDS if any(definitions(map.data, field).values())]:
        lost.append(f"the descriptions of {', '.join(described)}")
    for field in NAME_FIELDS:
        defined = definitions(map.data, field)
        used = {name for record in records for name in as_list(record.get(field))}
        if unused := defined.keys() - used:
            lost.append(f"unused {field} ({listing(sorted(unused), most=3)})")
        if len({folded(name) for name in used}) < len(used):
            lost.append(f"the difference between {field} that are spelled alike but for letter case")
    if any("banks" in record for record in map.hexes.values()):
        lost.append("banks")
    message = f"CSV cannot carry: {'; '.join(lost)}. Keep the map file, or export to tiled"
    return [Finding(severity="note", code="not-carried", message=message)] if lost else []
