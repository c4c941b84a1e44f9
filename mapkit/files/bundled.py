"""The data that comes with mapkit."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from mapkit.files.paths import real_path

_PACKAGE = real_path(__file__).parents[1]


def bundled(folder: Literal["schemas", "errata", "maps"]) -> Path:
    """A wheel carries these folders inside the package; a checkout has them at its top."""
    inside = _PACKAGE / "data" / folder
    return inside if inside.is_dir() else _PACKAGE.parent / folder
