"""Telling maps, recipes and errata from each other, and from other files, even when they are damaged."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from mapkit.files.findings import Finding, MapkitError
from mapkit.files.schema import KINDS, Kind, load_schema
from mapkit.files.text import decode, read_bytes
from mapkit.files.yaml_reader import parse_yaml

YAML_SUFFIXES = (".yaml", ".yml")

_MAX_PARSED = 20_000  # characters; a longer file is told by a search for its keys, as it will be parsed again
_MIN_LIKENESS = 0.75  # of a misspelt key to the right one
_COMMENT = re.compile(r"^\s*#.*", re.MULTILINE)
_KEY = re.compile(r"""(?:^|[{,]\s*"|^\s+")([\w-]+)"?[^\S\n]*:[^\w\n]*([\w./\\-]*)""", re.MULTILINE)
_IGNORE = re.compile(r"#\s*mapkit:\s*ignore\b")
_FILE_NAME = re.compile(r"\.[a-zA-Z]\w+$")
_SOURCES = ("image", "base", "sheets")
_RECIPE_ONLY = frozenset(
    {"anchors", "annotations", "control_points", "errata", "examples", "legend", "playable", "proposed"}
)
_NOT_SEARCHED = ("node_modules", "site-packages", "__pycache__")


class Match(NamedTuple):
    kind: Kind
    is_exact: bool  # else the file only looks like one


def kind_of(text: str) -> Match | None:
    """A file is of a kind by its `format`, or by its exact keys."""
    keys = _top_level(text)
    if stated := [kind for kind in KINDS if keys.get("format") == f"mapkit-{kind}"]:
        return Match(stated[0], True)
    if "hexes" in keys:
        return Match("map", False)
    if "map" in keys and "items" in keys:
        return Match("errata", "id" in keys and _has_only_keys_of("errata", keys))
    has_source, has_own_key = not keys.keys().isdisjoint(_SOURCES), not _RECIPE_ONLY.isdisjoint(keys)
    if "id" in keys and has_source:
        return Match("recipe", has_own_key or _has_only_keys_of("recipe", keys))
    if named := get_close_matches(str(keys.get("format")).lower(), [f"mapkit-{kind}" for kind in KINDS], 1):
        return next(Match(kind, False) for kind in KINDS if named[0].endswith(kind))
    # Two signs are asked for, as many files have an id or an image.
    signs = [
        any(key.lower() == "id" for key in keys),
        any(_names_a_source(key, value) for key, value in keys.items()),
        *(key in keys for key in _RECIPE_ONLY),
    ]
    is_alike = sum(signs) > 1 or (signs[1] and _has_only_keys_of("recipe", keys))
    return Match("recipe", False) if is_alike else None


def _has_only_keys_of(kind: Kind, keys: Mapping[str, Any]) -> bool:
    """A slip in an optional key leaves a file what it is, so that its owner gets an error."""
    known = load_schema(kind)["properties"].keys() - set(_SOURCES)
    is_ours = str(keys.get("format", "mapkit")).lower().startswith("mapkit")
    return is_ours and all(key in _SOURCES or key.startswith("x-") or _is_like(key, known) for key in keys)


def _names_a_source(key: str, value: Any) -> bool:
    """Whether this could be `image`, `base` or `sheets`, however it is spelt. `case: 12.3` could not."""
    if _is_like(key, ["sheets"]):
        return isinstance(value, dict) or not value
    return (_is_like(key, _SOURCES) and bool(_FILE_NAME.search(str(value)))) or str(value).endswith(".map.json")


def _is_like(key: str, known: Iterable[str]) -> bool:
    return bool(get_close_matches(key.lower(), known, 1, _MIN_LIKENESS))


def _top_level(text: str) -> Mapping[str, Any]:
    try:
        data = parse_yaml(text, "", None).data if len(text) <= _MAX_PARSED else None
    except MapkitError:
        data = None
    if isinstance(data, dict):
        return data
    keys = dict(reversed(_KEY.findall(_COMMENT.sub("", text[:_MAX_PARSED]))))
    return keys if "format" in keys else dict(reversed(_KEY.findall(_COMMENT.sub("", text))))


def files_in(folder: Path, kinds: tuple[Kind, ...], findings: list[Finding]) -> list[Path]:
    """The files of these kinds at any depth. One that only looks like a recipe or errata gets a warning instead."""
    return [path for path in _visible_files(folder) if is_of_kind(path, kinds, findings)]


def is_yaml_file(path: Path) -> bool:
    return path.suffix.lower() in YAML_SUFFIXES and path.is_file()


def is_of_kind(path: Path, kinds: tuple[Kind, ...], findings: list[Finding]) -> bool:
    if not is_yaml_file(path):
        return "map" in kinds and path.name.endswith(".map.json")
    text = _text_of(path)
    if _IGNORE.search(text) or (match := kind_of(text)) is None or match.kind not in kinds:
        return False
    if not match.is_exact and match.kind != "map":
        findings.append(_unrecognised(path, match.kind))
    return match.is_exact


def may_be_errata(path: Path) -> bool:
    """Damaged YAML may be, so that it is reported and its corrections are not lost in silence."""
    if not is_yaml_file(path) and path.suffix.lower() != ".json":
        return False
    text = _text_of(path)
    match = kind_of(text)
    return not _IGNORE.search(text) and (match.kind == "errata" if match else is_yaml_file(path))


def _visible_files(folder: Path) -> list[Path]:
    """Hidden files and folders, and installed packages, are passed over."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name not in _NOT_SEARCHED]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(found)


def _text_of(path: Path) -> str:
    content = read_bytes(path)
    try:
        return decode(content, str(path))[0]
    except MapkitError:
        return content.decode("ascii", "ignore")  # enough to tell a recipe, whose owner must hear that it is damaged


def _unrecognised(path: Path, kind: Kind) -> Finding:
    message = (
        f"this file is left out, as it only looks like {'a recipe' if kind == 'recipe' else kind}; if that is what "
        f"it is, check its keys or add `format: mapkit-{kind}`, and if not, add the comment `# mapkit: ignore`"
    )
    return Finding(file=str(path), severity="warning", code="unrecognised-file", message=message)
