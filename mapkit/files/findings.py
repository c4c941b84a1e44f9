"""What mapkit has to say about a file, and the errors that carry it."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from typing import Literal

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True, kw_only=True)
class Finding:
    """One fault or remark. `line` and `column` count from 1; `at` is a hex or hexside."""

    file: str | None = None
    line: int = 1
    column: int = 1
    severity: Severity = "error"
    code: str
    at: str | None = None
    message: str

    def __str__(self) -> str:
        where = f"{self.file}:{self.line}:{self.column}: " if self.file else ""
        return printable(f"{where}{self.severity}: {self.message} [{self.code}]")


class MapkitError(Exception):
    """The base of every error that mapkit raises. `findings` holds all that was found in the run."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(findings)
        super().__init__(self.findings)

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


class DataError(MapkitError):
    """The data is wrong: invalid, conflicting or stale. The command line exits with 1."""


class InputError(MapkitError):
    """The call is wrong, or a file cannot be read or written. The command line exits with 2."""


def data_error(code: str, message: str, file: str | PathLike[str] | None = None) -> DataError:
    return DataError([Finding(code=code, message=message, file=str(file) if file else None)])


def input_error(code: str, message: str, file: str | PathLike[str] | None = None) -> InputError:
    return InputError([Finding(code=code, message=message, file=str(file) if file else None)])


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)


def raise_on_errors(findings: list[Finding]) -> None:
    if has_errors(findings):
        raise DataError(findings)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest choice, else the choices."""
    known = {choice.casefold(): choice for choice in choices}
    if close := difflib.get_close_matches(word.casefold(), known, n=1, cutoff=0.7):
        return f"did you mean {known[close[0]]}?"
    return f"choose from {listing(sorted(known.values()), most=16)}" if known else "there are none"


def listing(words: Iterable[str], most: int = 8) -> str:
    """Words joined for a message, a long list cut short."""
    every = list(words)
    rest = f" and {len(every) - most} more" if len(every) > most else ""
    return ", ".join(every[:most]) + rest


def counted(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def printable(text: str) -> str:
    """Users' text with control characters spelled out, so that it cannot drive a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
