"""Telling maps, recipes and errata from each other, and from other files, even when they are damaged."""

from __future__ import annotations

import difflib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mapkit.files.findings import MapkitError
from mapkit.files.schema import KINDS, Kind
from mapkit.files.text import decode, read_bytes
from mapkit.files.yaml_reader import parse_yaml

YAML_SUFFIXES = (".yaml", ".yml")

_LONGEST_PARSED = 20_000  # characters; a longer file is told by its look, as it will be parsed again
_COMMENT = re.compile(r"^\s*#.*", re.MULTILINE)
_KEY = re.compile(r"""(?:^|[{,]\s*"|^\s+")(\w+)"?[^\S\n]*:[^\w\n]*([\w-]*)""", re.MULTILINE)
_SOURCES = ("image", "base", "sheets")
_RECIPE_KEYS = frozenset({"id", *_SOURCES, "examples", "anchors", "annotations", "errata"})
_NOT_SEARCHED = ("node_modules", "site-packages", "__pycache__")


def kind_of(text: str) -> Kind | None:
    keys = _top_level(text)
    if stated := [kind for kind in KINDS if keys.get("format") == f"mapkit-{kind}"]:
        return stated[0]
    if "hexes" in keys:
        return "map"
    if "map" in keys and "items" in keys:
        return "errata"
    is_misspelt = "id" in keys and any(difflib.get_close_matches(key.lower(), _SOURCES, 1, 0.75) for key in keys)
    return "recipe" if is_misspelt or len(_RECIPE_KEYS.intersection(keys)) > 1 else None


def _top_level(text: str) -> Mapping[str, Any]:
    try:
        data = parse_yaml(text, "", None).data if len(text) <= _LONGEST_PARSED else None
    except MapkitError:
        data = None
    if isinstance(data, dict):
        return data
    keys = dict(reversed(_KEY.findall(_COMMENT.sub("", text[:_LONGEST_PARSED]))))
    return keys if "format" in keys else dict(reversed(_KEY.findall(_COMMENT.sub("", text))))


def files_in(folder: Path, kinds: tuple[Kind, ...]) -> list[Path]:
    """The files of these kinds at any depth. Hidden folders and installed packages are passed over."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _NOT_SEARCHED]
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            is_map = "map" in kinds and path.name.endswith(".map.json")
            if is_map or (path.suffix.lower() in YAML_SUFFIXES and path.is_file() and _kind_of_file(path) in kinds):
                found.append(path)
    return sorted(found)


def _kind_of_file(path: Path) -> Kind | None:
    content = read_bytes(path)
    try:
        return kind_of(decode(content, str(path))[0])
    except MapkitError:
        return kind_of(content.decode("ascii", "ignore"))  # its owner must hear that it cannot be read
