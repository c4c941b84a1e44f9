"""The hashes of release 1.0, kept only to recognise the values that it stored. Nothing here may change."""

from __future__ import annotations

import hashlib
import json
import re
from typing import Any

_PLACES = ("at", "path", "along", "link", "from", "to", "beyond", "except", "expect")
_NAMES = ("terrain", "features", "regions", "barriers", "routes", "chains")
_PROSE = ("cite", "why", "unresolved", "title", "says", "description")
_FREE = ("properties", "figures", "values")


def digest(value: Any) -> str:
    text = json.dumps([value], sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.replace(".0,", ",").replace(".0]", "]").replace(".0}", "}").encode()).hexdigest()


def place(text: str) -> list[str]:
    is_run = ".." in text
    parts = text.replace("..", "/../").split("/") if is_run else re.split("[/\u2010-\u2015\u2212-]", text)
    parts = [part.strip().casefold().lstrip("0") for part in parts]
    return parts if is_run else sorted(parts)


def errata(value: Any, key: str = "") -> Any:
    if key in _FREE or key.startswith("x-"):
        return value
    if isinstance(value, dict):
        if key in _NAMES:
            return {n.casefold(): v.casefold() if isinstance(v, str) else errata(v) for n, v in value.items()}
        return {name: errata(item, name) for name, item in value.items()}
    if key in _PROSE and isinstance(value, str):
        return " ".join(value.split())
    texts = value if isinstance(value, list) else [] if value is None else [value]
    if key in (*_PLACES, *_NAMES) and all(isinstance(text, str) for text in texts):
        return [place(text) for text in texts] if key in _PLACES else sorted(text.casefold() for text in texts)
    return [errata(item) for item in value] if isinstance(value, list) else value
