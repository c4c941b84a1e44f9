"""How a value from a user's file is written in a message or a report."""

from __future__ import annotations

import json
from typing import Any

from mapkit.files.document import as_list
from mapkit.files.findings import listing


def json_text(value: Any, max_length: int | None = None, *, compact: bool = False) -> str:
    """JSON with its letters unescaped. A text over `max_length` is cut to that, and ends in dots."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":") if compact else None)
    return text if max_length is None or len(text) <= max_length else text[: max_length - 3] + "..."


def value_text(value: Any, max_length: int | None = None) -> str:
    """Text as it is, null as `none`, and anything else as JSON."""
    if value and isinstance(value, str):
        return value
    return "none" if value is None else json_text(value, max_length)


def names_text(value: Any, max_names: int | None = None) -> str:
    """The same for a field that may hold several names, which are joined with commas."""
    names = as_list(value)
    if all(isinstance(name, str) for name in names):
        return listing(names, max_names or len(names)) or "none"
    return value_text(value)
