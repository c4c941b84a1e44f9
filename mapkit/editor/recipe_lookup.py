"""Which recipe the author means."""

from __future__ import annotations

import os
from contextlib import suppress
from itertools import count
from pathlib import Path

from mapkit.files.findings import DataError, MapkitError, input_error
from mapkit.files.images import IMAGE_SUFFIXES, image_size
from mapkit.files.limits import MAX_YAML_BYTES
from mapkit.files.paths import real_path
from mapkit.files.text import read_text, resolve_path
from mapkit.files.yaml_reader import parse_yaml, read_yaml

TEXT_SUFFIXES = (".yaml", ".yml", ".json")
_OTHER_KINDS = {"mapkit-map": "a map; name it as `base` in a recipe", "mapkit-errata": "errata; list them in a recipe"}


def find_recipe(path: Path) -> tuple[Path, Path | None]:
    """The recipe to edit, and the image to start it from if it has yet to be written."""
    if path.suffix.lower() not in IMAGE_SUFFIXES and _is_text(path):
        _refuse_other_kinds(path)
        return path, None
    image_size(path)  # a file that is no image is reported now, rather than on the page
    # The recipe of an image in a read-only folder goes into the working folder.
    home = path.parent if os.access(path.parent, os.W_OK) else Path()
    for folder in dict.fromkeys((home, path.parent)):
        beside = sorted(folder.glob("*.y*ml"), key=lambda other: (other.stem != path.stem, other.name))
        if resumed := next((other for other in beside if _is_recipe_of(other, path)), None):
            return resumed, None
    names = (home / f"{path.stem}{f'-{number}' if number > 1 else ''}.yaml" for number in count(1))
    return next(name for name in names if not name.exists()), path


def _is_text(path: Path) -> bool:
    try:
        read_text(path, MAX_YAML_BYTES)
    except MapkitError:
        if path.suffix.lower() in TEXT_SUFFIXES or not path.is_file():
            raise
        return False
    return True


def _refuse_other_kinds(path: Path) -> None:
    with suppress(DataError):  # a broken recipe opens, to be mended there
        data = read_yaml(path, None).data
        if isinstance(data, dict) and (advice := _OTHER_KINDS.get(str(data.get("format")))):
            raise input_error("not-a-recipe", f"this is {advice}, and edit that", path)


def _is_recipe_of(path: Path, image: Path) -> bool:
    text = ""
    try:
        text = read_text(path, MAX_YAML_BYTES)[0]
        data = parse_yaml(text, str(path), "recipe").data
    except MapkitError:
        return image.name in text
    if not isinstance(data, dict):
        return False
    sheets = data["sheets"].values() if isinstance(data.get("sheets"), dict) else [data]
    named = [str(sheet["image"]) for sheet in sheets if isinstance(sheet, dict) and "image" in sheet]
    return any(real_path(resolve_path(name, path.parent)) == real_path(image) for name in named)
