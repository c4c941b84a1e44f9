"""Something that is legal in a map, but more often a slip than meant."""

from __future__ import annotations

from typing import NamedTuple

from mapkit.files.document import KeyPath


class Suspect(NamedTuple):
    code: str
    at: str | None
    message: str
    path: KeyPath  # what to look at in the map's file
