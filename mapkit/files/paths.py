"""Paths that may be links, lie on another drive, or stand for standard output."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import BinaryIO

from mapkit.files.findings import input_error
from mapkit.files.text import PathLike

_STANDARD_OUTPUT = ("-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1")
_STANDARD_ERROR = ("/dev/stderr", "/dev/fd/2", "/proc/self/fd/2")


def real_path(path: PathLike) -> Path:
    """As Path.resolve, which before Python 3.13 raises on a loop of links. Opening the file reports that better."""
    return Path(os.path.realpath(path))


def path_from(folder: Path, file: Path) -> str:
    """How a file in this folder names another. No relative path leads to another Windows drive."""
    try:
        path = Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:
        path = file.absolute().as_posix()
    if path != path.encode(errors="replace").decode():
        raise input_error("unwritable", "this name is not UTF-8, so no recipe can hold it; rename the file", file)
    return path


def standard_stream(path: PathLike) -> BinaryIO | None:
    """The stream that an output's name stands for. Opening such a name would empty a file that it is appended to."""
    name = Path(path).as_posix()
    return sys.stdout.buffer if name in _STANDARD_OUTPUT else sys.stderr.buffer if name in _STANDARD_ERROR else None
