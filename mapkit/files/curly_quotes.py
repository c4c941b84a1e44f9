"""Curly quotes and no-break spaces, as a word processor puts them where a format wants its plain marks.

Each format has a pattern that says where such marks can stand. Its group `curly` is a quoted text with both quotes,
and its group `space` is one space. Any other match, such as a text in plain quotes, is left as it is.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from mapkit.files.document import Document
from mapkit.files.findings import DataError
from mapkit.files.text import repair_note


def with_plain_marks(pattern: re.Pattern[str], text: str) -> str:
    """Every character keeps its offset."""

    def plain(found: re.Match[str]) -> str:
        if found.lastgroup == "curly":
            quote = "'" if found[0][0] in "\u2018\u2019" else '"'
            return quote + found[0][1:-1] + quote
        return " " if found.lastgroup == "space" else found[0]

    return pattern.sub(plain, text)


def parse_or_repair(
    parse: Callable[[str, str], Document], repair: Callable[[str], str], text: str, file: str
) -> Document:
    """A text that parses as it stands is never repaired."""
    try:
        return parse(text, file)
    except DataError:
        if (repaired := repair(text)) == text:
            raise
    document = parse(repaired, file)
    document.findings.append(repair_note(file, "read curly quotes and no-break spaces as plain ones"))
    return document
