"""Typed access to JSON and XML that another program wrote, with errors that give the position."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from mapkit.files.document import Document, Json, KeyPath
from mapkit.files.findings import DataError, Finding, Severity, did_you_mean
from mapkit.formats.limits import MAX_NUMBER

# An XML element is a mapping of its attributes and these, which no attribute can be called.
TAG, CHILDREN, TEXT, POSITION = "#tag", "#children", "#text", "#position"

_NUMBER = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_FLAGS = {"true": True, "1": True, "false": False, "0": False}
_MAX_SHOWN_LENGTH = 40


def to_number(value: Any) -> float | None:
    """A number, or the text of one, if it is of a size that a map can hold."""
    if isinstance(value, str) and len(value) <= _MAX_SHOWN_LENGTH and _NUMBER.fullmatch(value.strip()):
        value = float(value.strip())
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return value if is_number and abs(value) <= MAX_NUMBER else None


def shown(value: Any) -> str:
    text = value if isinstance(value, str) else repr(value)
    return f'"{text}"' if len(text) <= _MAX_SHOWN_LENGTH else f'"{text[:_MAX_SHOWN_LENGTH]}..."'


@dataclass(frozen=True)
class Node:
    """A JSON object or an XML element. A value with no default is required."""

    document: Document
    values: Json
    path: KeyPath = ()

    @classmethod
    def root(cls, document: Document, findings: list[Finding]) -> Node:
        """What was found in reading the document is added to `findings`."""
        findings += document.findings
        if not isinstance(document.data, dict):
            raise document.error((), "bad-value", "the file must hold a mapping of keys to values")
        return cls(document, document.data)

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) not in (None, "")

    def finding(self, code: str, message: str, severity: Severity = "error", key: str | None = None) -> Finding:
        position = self.values.get(POSITION)
        if not isinstance(position, tuple):
            position = self.document.position((*self.path, key) if key else self.path)
        line, column = position
        return Finding(file=self.document.file, line=line, column=column, severity=severity, code=code, message=message)

    def error(self, code: str, message: str, key: str | None = None) -> DataError:
        return DataError([self.finding(code, message, key=key)])

    def text(self, key: str, default: str | None = None) -> str:
        value = self._value(key, default)
        if not isinstance(value, str):
            raise self._wrong(key, "text")
        return value

    def number(self, key: str, default: float | None = None) -> float:
        number = to_number(self._value(key, default))
        if number is None:
            raise self._wrong(key, f"a number up to {MAX_NUMBER:,}, with a point for decimals")
        return number

    def integer(self, key: str, default: int | None = None, least: int = -MAX_NUMBER) -> int:
        number = self.number(key, default)
        if number != int(number) or number < least:
            raise self._wrong(key, "a whole number" + (f" of {least} or more" if least >= 0 else ""))
        return int(number)

    def flag(self, key: str, default: bool) -> bool:
        found = _FLAGS.get(str(self._value(key, default)).strip().lower())
        if found is None:
            raise self._wrong(key, "true or false")
        return found

    def choice(self, key: str, choices: tuple[str, ...], default: str) -> str:
        word = self.text(key, default).strip()
        for choice in choices:
            if choice.lower() == word.lower():
                return choice
        raise self.error("bad-value", f"{key} cannot be {shown(word)}; {did_you_mean(word, choices)}", key)

    def child(self, key: str) -> Node:
        value = self._value(key, {})
        if not isinstance(value, dict):
            raise self._wrong(key, "a mapping of keys to values")
        return Node(self.document, value, (*self.path, key))

    def children(self, key: str = CHILDREN) -> list[Node]:
        values = self._value(key, [])
        if not isinstance(values, list) or not all(isinstance(value, dict) for value in values):
            raise self._wrong(key, "a list of mappings")
        return [Node(self.document, value, (*self.path, key, index)) for index, value in enumerate(values)]

    def _value(self, key: str, default: Any) -> Any:
        if key in self:
            return self.values[key]
        if default is None:
            raise self.error("missing-key", f"{key} is missing here; add it")
        return default

    def _wrong(self, key: str, wanted: str) -> DataError:
        return self.error("bad-value", f"{key} must be {wanted}, not {shown(self.values.get(key))}", key)
