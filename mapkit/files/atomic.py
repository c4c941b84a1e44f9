"""Writes that either happen whole or leave the old files as they were."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from mapkit.files.findings import input_error
from mapkit.files.paths import real_path, standard_stream
from mapkit.files.text import PathLike


def write_file(path: PathLike, content: str | bytes) -> None:
    write_files({Path(path): content})


def write_files(contents: Mapping[Path, str | bytes]) -> None:
    """Write all of the files or none. Text is written as UTF-8, and missing folders are made."""
    staged: dict[Path, Path] = {}
    kept: dict[Path, Path] = {}
    replaced: list[Path] = []
    path = Path()
    try:
        for path, content in contents.items():
            data = content.encode() if isinstance(content, str) else content
            if stream := standard_stream(path):
                stream.write(data)
                stream.flush()
            elif _is_irreplaceable(path):
                path.write_bytes(data)
            elif not _holds(path, data):
                target = real_path(path)  # so that a link stays a link
                staged[target] = _spare_name(target)
                _stage(target, staged[target], data)
        for path in staged:
            if len(staged) > 1 and path.exists():
                kept[path] = _spare_name(path)
                _keep(path, kept[path])
        for path, spare in staged.items():
            spare.replace(path)
            replaced.append(path)
    except BaseException as error:
        _restore(replaced if len(staged) > 1 else [], kept)
        if isinstance(error, UnicodeEncodeError):
            message = "this would hold the name of a file or folder that is not UTF-8; rename that one"
            raise input_error("unwritable", message, path) from None
        if isinstance(error, OSError) and not isinstance(error, BrokenPipeError):
            message = f"cannot write the file: {error.strerror or error}; nothing was changed"
            raise input_error("unwritable", message, path) from None
        raise
    finally:
        for spare in (*staged.values(), *kept.values()):
            with suppress(OSError):
                spare.unlink()


def _is_irreplaceable(path: Path) -> bool:
    """A pipe or a device must be written to, and a folder or a loop of links then refuses."""
    return (path.exists() and not path.is_file()) or real_path(path).is_symlink()


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _spare_name(path: Path) -> Path:
    return path.with_name(f".{path.name[:64]}.{secrets.token_hex(4)}.tmp")


def _stage(target: Path, spare: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with spare.open("xb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    if target.exists():
        shutil.copymode(target, spare)


def _keep(path: Path, spare: Path) -> None:
    try:
        spare.hardlink_to(path)
    except OSError:
        shutil.copy2(path, spare)


def _restore(replaced: list[Path], kept: Mapping[Path, Path]) -> None:
    for path in replaced:
        if path in kept:
            kept[path].replace(path)
        else:
            path.unlink()
