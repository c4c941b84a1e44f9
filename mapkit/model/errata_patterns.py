"""Patterns such as errata/*.yaml in a recipe's list of errata, which let two branches each add a file."""

from __future__ import annotations

import glob
import os
import unicodedata
from contextlib import suppress
from pathlib import Path

from mapkit.files.document import Json, as_list
from mapkit.files.findings import MapkitError
from mapkit.files.text import resolve_path
from mapkit.model.errata import load_errata
from mapkit.model.kinds import may_be_errata


def is_pattern(typed: str, folder: Path) -> bool:
    return glob.escape(typed) != typed and not os.path.lexists(resolve_path(typed, folder))


def matching_files(pattern: str, folder: Path) -> list[Path]:
    """In code-point order, which is the same on every system. Unlike Path.glob, this passes over hidden files."""
    names = glob.glob(pattern.replace("\\", "/"), root_dir=folder, recursive=True)  # noqa: PTH207
    names.sort(key=lambda name: unicodedata.normalize("NFC", Path(name).as_posix()))
    return [file for name in names if (file := folder / name).is_file() and may_be_errata(file)]


def shared_choices(files: list[Path], choices: Json) -> list[Json]:
    """A pattern's skips and variants, each for the files that have it. The first gets any others, and reports them."""
    shares: list[Json] = [choices | {"skip": [], "variants": []} for _ in files]
    if not files or not (choices.get("skip") or choices.get("variants")):
        return shares
    offers = [_offered_choices(file) for file in files]
    for key in ("skip", "variants"):
        for name in as_list(choices.get(key)):
            takers = [share for share, offer in zip(shares, offers, strict=True) if (key, name) in offer]
            for share in takers or shares[:1]:
                share[key].append(name)
    return shares


def _offered_choices(file: Path) -> set[tuple[str, str]]:
    with suppress(MapkitError):  # it is reported when the file is loaded to be applied
        errata = load_errata(file)
        items = {("skip", name) for item in errata.items for name in (item["id"], f"{errata.id}/{item['id']}")}
        return items | {("variants", item["variant"]) for item in errata.items if "variant" in item}
    return set()
