"""Reading text in whatever encoding an editor saved it."""

from __future__ import annotations

import codecs
import hashlib
import os
import re
import unicodedata
from pathlib import Path

from mapkit.files.findings import DataError, Finding, InputError, data_error, did_you_mean, input_error
from mapkit.files.limits import MAX_MAP_BYTES

PathLike = str | os.PathLike[str]

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig", "skipped a byte order mark"),
    (codecs.BOM_UTF32_LE, "utf-32", "read as UTF-32"),
    (codecs.BOM_UTF32_BE, "utf-32", "read as UTF-32"),
    (codecs.BOM_UTF16_LE, "utf-16", "read as UTF-16"),
    (codecs.BOM_UTF16_BE, "utf-16", "read as UTF-16"),
)
_DOS_END_OF_FILE = "\x1a"


def read_bytes(path: PathLike, most: int = MAX_MAP_BYTES) -> bytes:
    try:
        with Path(path).open("rb") as stream:
            is_over = os.fstat(stream.fileno()).st_size > most
            content = b"" if is_over else stream.read(most + 1)  # a pipe has no size
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from None
    if is_over or len(content) > most:
        raise too_large(path, most)
    return content


def too_large(path: PathLike, most: int) -> DataError:
    return data_error("over-limit", f"the file is over the limit of {most // 2**20} MB; is it the right one?", path)


def file_sha256(path: PathLike) -> str:
    try:
        with Path(path).open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from None


def unreadable(path: PathLike, error: Exception) -> InputError:
    if not isinstance(error, FileNotFoundError):
        return input_error("unreadable", f"cannot read the file: {getattr(error, 'strerror', error)}", path)
    folder = Path(path).parent
    hint = did_you_mean(Path(path).name, (file.name for file in folder.glob("*"))) if folder.is_dir() else ""
    return input_error("unreadable", f"no such file; {hint if hint.endswith('?') else 'check the path'}", path)


def read_text(path: PathLike, most: int = MAX_MAP_BYTES) -> tuple[str, list[Finding]]:
    """A file's text with LF line ends, and a note for each repair."""
    return decode(read_bytes(path, most), str(path))


def decode(content: bytes, file: str) -> tuple[str, list[Finding]]:
    encoding, repair = _encoding_of(content)
    if encoding == "cp1252" and b"\0" not in content and not content.decode("utf-8", "ignore").isascii():
        raise _mixed_encodings(content, file)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise input_error("not-text", "this is not a text file, or it is damaged; save it as UTF-8", file)
    repairs = [repair] if repair else []
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        repairs.append("read CRLF or CR line ends as LF")
    return text.lstrip("\ufeff").rstrip(_DOS_END_OF_FILE), [repair_note(file, repair) for repair in repairs]


def _mixed_encodings(content: bytes, file: str) -> DataError:
    before = re.split("[\udc80-\udcff]", content.decode("utf-8", "surrogateescape"), maxsplit=1)[0].split("\n")
    message = "this character is not UTF-8, though others in the file are; type it again, and save as UTF-8"
    return DataError(
        [Finding(file=file, line=len(before), column=len(before[-1]) + 1, code="ambiguous", message=message)]
    )


def repair_note(file: str, what: str, line: int = 1, column: int = 1) -> Finding:
    return Finding(file=file, line=line, column=column, severity="note", code="repaired", message=what)


def _encoding_of(content: bytes) -> tuple[str, str | None]:
    for mark, encoding, repair in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return encoding, repair
    if content[:4].count(0) == 2:
        return "utf-16-le" if content[0] else "utf-16-be", "read as UTF-16"
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252", "read as Windows-1252"
    return "utf-8", None


def resolve_path(typed: str, folder: Path) -> Path:
    """A path from a user's file. Backslashes, and accents composed the other way, are tried when it is not there."""
    forward = typed.replace("\\", "/")
    spellings = (typed, forward, unicodedata.normalize("NFC", forward), unicodedata.normalize("NFD", forward))
    return folder / next((path for path in spellings if os.path.lexists(folder / path)), forward)
