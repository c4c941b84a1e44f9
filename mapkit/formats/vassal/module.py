"""A module's build file and images, in a .vmod archive or lying in a folder."""

from __future__ import annotations

import io
import os
import re
import tempfile
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mapkit.files.findings import Finding, InputError, data_error, input_error
from mapkit.files.images import image_size
from mapkit.files.text import resolve_path
from mapkit.formats.limits import MAX_ARCHIVED_IMAGE_BYTES, MAX_BUILD_FILE_BYTES

BUILD_FILES = ("buildFile.xml", "buildFile")

_JAVA_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)  # and the only ones that unpack within a bound
_ARCHIVE_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)
_UNSAFE_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"|?*]|^\.+')
_MAX_NAME_LENGTH = 60


@dataclass(frozen=True)
class BoardImage:
    """`content` is there when the image is still to be unpacked, and `path` when it is a file already."""

    name: str
    size: tuple[int, int] | None = None
    path: Path | None = None
    content: bytes | None = None


def safe_name(typed: str) -> str:
    """The last part of a path, fit to be a file's name in any folder."""
    name = _UNSAFE_IN_A_NAME.sub("_", PurePosixPath(typed.replace("\\", "/")).name)
    return name[-_MAX_NAME_LENGTH:].strip() or "board.png"


def _spellings(typed: str) -> list[str]:
    name = typed.replace("\\", "/").lstrip("/")
    return [f"images/{name}", name, f"images/{name}.gif", f"images/{PurePosixPath(name).name}"]


class Folder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def image(self, typed: str, findings: list[Finding]) -> BoardImage:
        paths = (resolve_path(name, self._folder) for name in _spellings(typed) if ".." not in name.split("/"))
        path = next((path for path in paths if os.path.isfile(path)), None)  # noqa: PTH113 (a long name must not raise)
        return BoardImage(safe_name(typed), _size(path, str(path), findings) if path else None, path)


class Archive:
    def __init__(self, content: bytes, file: str) -> None:
        self._file, self._allowance = file, MAX_ARCHIVED_IMAGE_BYTES
        self._images: dict[str, BoardImage] = {}
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        except _ARCHIVE_ERRORS as error:
            raise self._damaged(error) from None
        self._entries = {entry.filename.replace("\\", "/"): entry for entry in self._zip.infolist()}
        # A module that was unpacked and packed again may have gained a folder round it.
        builds = [name for name in self._entries if PurePosixPath(name).name in BUILD_FILES]
        if not builds:
            raise input_error("unknown-format", _not_a_module(set(self._entries)), file)
        self.build_name = min(builds, key=lambda name: (name.count("/"), not name.endswith(".xml")))
        self._root = self.build_name[: self.build_name.rfind("/") + 1]

    def build_file(self) -> bytes:
        return self._read(self.build_name, MAX_BUILD_FILE_BYTES, MAX_BUILD_FILE_BYTES)

    def image(self, typed: str, findings: list[Finding]) -> BoardImage:
        folded = {name.casefold(): name for name in self._entries}
        wanted = [self._root + name for name in _spellings(typed)]
        names = (name if name in self._entries else folded.get(name.casefold()) for name in wanted)
        name = next(filter(None, names), None)
        if name is None:
            return BoardImage(safe_name(typed))
        if name not in self._images:
            content = self._read(name, self._allowance, MAX_ARCHIVED_IMAGE_BYTES)
            self._allowance -= len(content)
            with tempfile.TemporaryDirectory() as folder:
                (spare := Path(folder, "image")).write_bytes(content)
                size = _size(spare, f"{self._file}/{name}", findings)
            is_wanted = size or name.lower().endswith(".svg")
            self._images[name] = BoardImage(safe_name(name), size, content=content if is_wanted else None)
        return self._images[name]

    def _read(self, name: str, max_bytes: int, limit: int) -> bytes:
        entry = self._entries[name]
        if entry.file_size > max_bytes:
            raise data_error("over-limit", f"{name} unpacks to over the limit of {limit // 2**20} MB", self._file)
        try:
            if entry.compress_type not in _JAVA_METHODS:
                raise ValueError(f"{name} is packed in a way that VASSAL does not use")
            with self._zip.open(entry) as stream:
                return stream.read(entry.file_size + 1)
        except _ARCHIVE_ERRORS as error:
            raise self._damaged(error) from None

    def _damaged(self, error: Exception) -> InputError:
        return input_error("bad-archive", f"cannot unpack the module ({error}); download it again", self._file)


def _not_a_module(names: set[str]) -> str:
    if "xl/workbook.xml" in names or "content.xml" in names:
        return "this is a spreadsheet's own file; save it as CSV"
    return "this archive has no VASSAL buildFile; if it holds a module or a map, unpack it and import that"


def _size(path: Path, shown_as: str, findings: list[Finding]) -> tuple[int, int] | None:
    try:
        return image_size(path)
    except InputError as error:
        findings += (Finding(file=shown_as, severity="warning", code=f.code, message=f.message) for f in error.findings)
        return None
