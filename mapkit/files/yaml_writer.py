"""Data to YAML that reads as a person would have typed it, and that any YAML parser reads the same way."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

_WIDTH = 110
_PLAIN = re.compile(r"[^\W\d_][\w./'()+; -]*(?<! )|\.{1,2}/[\w./-]+|\d+/[\w./]+")
_WORDS_WITH_A_MEANING = {"true", "false", "yes", "no", "on", "off", "null", "y", "n"}


def to_yaml(data: Mapping[str, Any], indent: int = 0) -> str:
    """A mapping in block style. Short collections of plain values stay on one line."""
    lines = []
    for key, value in data.items():
        head = f"{' ' * indent}{to_flow(key)}:"
        if _fits_on_a_line(value, len(head)):
            lines.append(f"{head} {to_flow(value)}\n")
        elif isinstance(value, Mapping):
            lines.append(f"{head}\n{to_yaml(value, indent + 2)}")
        else:
            lines.append(f"{head}\n" + "".join(to_list_item(item, indent + 2) for item in value))
    return "".join(lines)


def to_list_item(item: Any, indent: int) -> str:
    body = to_yaml(item, indent + 2)[indent + 2 :] if isinstance(item, Mapping) and item else to_flow(item) + "\n"
    return f"{' ' * indent}- {body}"


def to_flow(value: Any) -> str:
    """Any value on one line."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{to_flow(key)}: {to_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(to_flow, value)) + "]"
    if isinstance(value, str) and _PLAIN.fullmatch(value) and value.lower() not in _WORDS_WITH_A_MEANING:
        return value
    return "".join(c if c.isprintable() else _escaped(c) for c in json.dumps(value, ensure_ascii=False))


def _escaped(character: str) -> str:
    return f"\\u{ord(character):04x}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08x}"


def _fits_on_a_line(value: Any, used: int) -> bool:
    if not isinstance(value, Mapping | list | tuple) or not value:
        return True
    if any(isinstance(item, Mapping) for item in (value.values() if isinstance(value, Mapping) else value)):
        return False
    return used + len(to_flow(value)) < _WIDTH
