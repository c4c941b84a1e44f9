"""Reading text in whatever encoding an editor saved it."""

from __future__ import annotations

import hashlib
import math
import os
import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from mapkit.files.document import Document
from mapkit.files.findings import DataError, Finding, InputError, data_error, did_you_mean, input_error
from mapkit.files.limits import MAX_MAP_BYTES
from mapkit.files.wording import json_text

PathLike = str | os.PathLike[str]

# In order of preference, each with its note.
_ENCODINGS = {
    "utf_8": "skipped a byte order mark",
    "utf_32": "read as UTF-32",
    "utf_16": "read as UTF-16",
    "cp1252": "read as Windows-1252",
    "utf_16_le": "read as UTF-16",
    "utf_16_be": "read as UTF-16",
}
# What is a letter in some Windows code page: all but ASCII and the punctuation that they share.
_MAYBE_LETTER = r"[^\0-\xa0§©«®°±·»\u2013-\u2122]"
_FOREIGN_WORD = re.compile(rf"(?<![A-Za-z])[A-Za-z]*+{_MAYBE_LETTER}(?:[A-Za-z]|{_MAYBE_LETTER})*+")
_DOS_END_OF_FILE = "\x1a"


def read_bytes(path: PathLike, max_bytes: int = MAX_MAP_BYTES) -> bytes:
    try:
        with Path(path).open("rb") as stream:
            is_over = os.fstat(stream.fileno()).st_size > max_bytes
            content = b"" if is_over else stream.read(max_bytes + 1)  # a pipe has no size
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from None
    if is_over or len(content) > max_bytes:
        raise too_large(path, max_bytes)
    return content


def too_large(path: PathLike, max_bytes: int) -> DataError:
    return data_error("over-limit", f"the file is over the limit of {max_bytes >> 20} MB; is it the right one?", path)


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


def read_text(path: PathLike, max_bytes: int = MAX_MAP_BYTES) -> tuple[str, list[Finding]]:
    """A file's text with LF line ends, a note for each repair, and a warning if its letters may be misread."""
    return decode(read_bytes(path, max_bytes), str(path))


def decode(content: bytes, file: str) -> tuple[str, list[Finding]]:
    # The library scores text as prose, which ids and brackets are not: by its score it refuses some sound files, and
    # takes short UTF-8 ones for Windows-1252. So it lists the encodings that fit, and the order above chooses.
    matches = from_bytes(content, cp_isolation=list(_ENCODINGS), threshold=math.inf, preemptive_behaviour=False)
    fitting = {each.encoding: each for match in matches for each in (match, *match.submatch)}
    match = next((fitting[name] for name in _ENCODINGS if name in fitting and _is_text(fitting[name])), None)
    if b"\0" not in content and (match is None or match.encoding == "cp1252"):
        _refuse_mixed_encodings(content, file)
    if match is None:
        raise input_error("not-text", "this is not a text file, or it is damaged; save it as UTF-8", file)
    text, findings = str(match).lstrip("\ufeff").rstrip(_DOS_END_OF_FILE), []
    if match.bom or match.encoding != "utf_8":
        findings.append(repair_note(file, _ENCODINGS[match.encoding]))
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        findings.append(repair_note(file, "read CRLF or CR line ends as LF"))
    if match.encoding == "cp1252":
        findings += _code_page_warning(Document(file, text))
    return text, findings


def _is_text(match: CharsetMatch) -> bool:
    """Almost any bytes pass for UTF-16, as a run of Chinese characters."""
    text = str(match)
    return "\0" not in text and (match.bom or match.encoding in ("utf_8", "cp1252") or text[:1] <= "\xff")


def _refuse_mixed_encodings(content: bytes, file: str) -> None:
    """One stray byte in a UTF-8 file must not garble all of its other letters."""
    if not content.decode("utf-8", "ignore").isascii():
        before = re.split("[\udc80-\udcff]", content.decode("utf-8", "surrogateescape"), maxsplit=1)[0]
        message = "this character is not UTF-8, though others in the file are; type it again, and save as UTF-8"
        raise DataError([Document(file, before).finding_at_offset(len(before), "ambiguous", message)])


def _code_page_warning(document: Document) -> list[Finding]:
    """Nothing in a file says which code page it is in, so its author is shown a word to check."""
    for word in _FOREIGN_WORD.finditer(document.text):
        if any(map(str.isalpha, word[0])):
            message = (
                f"the file is not Unicode; read as Windows-1252 it has the word {json_text(word[0], 60)}. "
                "If that is garbled, save the file as UTF-8"
            )
            return [replace(document.finding_at_offset(word.start(), "not-unicode", message), severity="warning")]
    return []


def repair_note(file: str, what: str, line: int = 1, column: int = 1) -> Finding:
    return Finding(file=file, line=line, column=column, severity="note", code="repaired", message=what)


def resolve_path(typed: str, folder: Path) -> Path:
    """A path from a user's file. Backslashes, and accents composed the other way, are tried when it is not there."""
    forward = typed.replace("\\", "/")
    spellings = (typed, forward, unicodedata.normalize("NFC", forward), unicodedata.normalize("NFD", forward))
    return folder / next((path for path in spellings if os.path.lexists(folder / path)), forward)
