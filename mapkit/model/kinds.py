"""Telling maps, recipes and errata from each other, and from other files, even when they are damaged."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path

from mapkit.files.findings import MapkitError
from mapkit.files.schema import KINDS, Kind
from mapkit.files.text import read_text

YAML_SUFFIXES = (".yaml", ".yml")

_FORMAT = re.compile(r"format\W{1,8}mapkit-(map|recipe|errata)\b")
_KEY = re.compile(r"""(?:^|[{,]\s*"|^\s+")(\w+)"?[ \xa0]*:""", re.MULTILINE)
_RECIPE_KEYS = frozenset({"id", "image", "base", "sheets", "examples", "anchors", "annotations", "errata"})
_NOT_SEARCHED = ("node_modules", "site-packages", "__pycache__")


def kind_of(text: str) -> Kind | None:
    if stated := _FORMAT.search(text):
        return next(kind for kind in KINDS if kind == stated[1])
    keys = set(_KEY.findall(text))
    if "hexes" in keys:
        return "map"
    if {"map", "items"} <= keys:
        return "errata"
    return "recipe" if len(keys & _RECIPE_KEYS) > 1 else None


def files_in(folder: Path, kinds: tuple[Kind, ...]) -> list[Path]:
    """The files of these kinds at any depth. Hidden folders and installed packages are passed over."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _NOT_SEARCHED]
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            if path.suffix.lower() in YAML_SUFFIXES or ("map" in kinds and path.name.endswith(".map.json")):
                with suppress(MapkitError):
                    found += [path] if kind_of(read_text(path)[0]) in kinds else []
    return sorted(found)
