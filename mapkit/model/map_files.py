"""Maps into and out of files."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from mapkit.files.atomic import write_file
from mapkit.files.document import Document
from mapkit.files.findings import Finding, data_error, raise_on_errors
from mapkit.files.json_reader import parse_json, read_json
from mapkit.files.text import PathLike
from mapkit.model.map import Map, make_map
from mapkit.model.map_checks import check_map


def load_map(path: PathLike, *, findings: list[Finding] | None = None) -> Map:
    """Read a map and check that it is well formed. Notes of what was repaired are added to `findings`."""
    return _checked(read_json(path), findings)


def map_from_json(data: Mapping[str, Any]) -> Map:
    """A map from data in the shape of the file, with the checks of `load_map`."""
    try:
        text = json.dumps(data)
    except (TypeError, ValueError, RecursionError) as error:
        raise data_error("syntax", f"the data is not JSON: {error}") from None
    return _checked(parse_json(text, ""), None)


def save_map(map: Map, path: PathLike) -> None:
    """Write a map in canonical form. If the map is invalid or the writing fails, the file stays as it was."""
    write_file(path, map_from_json(map.data).to_text())


def _checked(document: Document, findings: list[Finding] | None) -> Map:
    data, found = check_map(document)
    raise_on_errors(found)
    if findings is not None:
        findings += found
    return make_map(data)
