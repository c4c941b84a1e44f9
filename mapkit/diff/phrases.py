"""One change in words, as pieces of plain text that each format marks and escapes in its own way."""

from __future__ import annotations

import difflib
import json
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from mapkit.diff.changes import Change, Diff
from mapkit.files.findings import listing
from mapkit.files.json_equality import is_same
from mapkit.files.wording import value_text
from mapkit.model.vocabulary import SET_FIELDS

# `old` and `new` are whole values, and carry their own sign or arrow. `deleted` and `inserted` are words in a sentence.
Kind = Literal["plain", "old", "new", "deleted", "inserted"]
Phrase = tuple[tuple[Kind, str], ...]

_MIN_PROSE_WORDS = 4
_MIN_WORDS_KEPT = 0.4  # a text that keeps a smaller share is easier to read whole
_CONTEXT_WORDS = 8
_MAX_MEMBERS = 20  # of a list that comes or goes as a whole


def describe(diff: Diff, change: Change) -> Phrase:
    field, before, after = change.field, change.before, change.after
    if field == "grid" and diff.grid:
        return _plain(f"grid: {diff.grid}")
    label = _plain(f"{field}: ")
    if field in SET_FIELDS:
        old, new = set(before or ()), set(after or ())
        return label + _signed(sorted(old - new), sorted(new - old))
    if field == "lines":
        return label + _joined(_line_changes(before or [], after or []), ", ")
    if field in ("properties", "faces"):
        return label + _difference(before or {}, after or {})
    is_a_thing = field in ("hex", "link", "map") or (change.at is None and isinstance(before or after or {}, dict))
    if is_a_thing and (before is None or after is None):
        gist = _gist(field, after if before is None else before)
        verb: Phrase = (("new", "added"),) if before is None else (("old", "removed"),)
        return _plain(f"{field} ") + verb + (_plain(f": {gist}") if gist else ())
    return label + _difference(before, after)


def terms(change: Change) -> str:
    """What a rule that comes or goes does, beside what it says."""
    rule = change.after if change.before is None else change.before if change.after is None else None
    if change.at or not isinstance(rule, dict) or "says" not in rule:
        return ""
    return "; ".join(f"{key} {_spelled(value)}" for key, value in rule.items() if key not in ("says", "cite"))


def changed_routes(before: list[Any], after: list[Any]) -> tuple[list[str], list[str]]:
    """The routes of the lines that only `before` has, and of those that only `after` has."""
    return (
        sorted({line["route"] for line in before if line not in after}),
        sorted({line["route"] for line in after if line not in before}),
    )


def _plain(text: str) -> Phrase:
    return (("plain", text),)


def _joined(phrases: Iterable[Phrase], separator: str) -> Phrase:
    return tuple(piece for phrase in phrases for piece in (*_plain(separator), *phrase))[1:]


def _signed(gone: list[str], come: list[str]) -> Phrase:
    old: list[Phrase] = [(("old", f"-{name}"),) for name in gone]
    new: list[Phrase] = [(("new", f"+{name}"),) for name in come]
    return _joined(old + new, ", ")


def _line_changes(before: list[Any], after: list[Any]) -> Iterator[Phrase]:
    gone, come = changed_routes(before, after)
    had, has = ({line["route"] for line in lines} for lines in (before, after))
    for route in sorted({*gone, *come}, key=lambda route: (route in has, route)):
        if route in had and route in has:
            yield _plain(f"{route} redrawn")
        else:
            yield _signed([route], []) if route in had else _signed([], [route])
    if not gone and not come:
        yield _plain("a line is given more or less often")


def _difference(before: Any, after: Any) -> Phrase:
    if isinstance(before, dict) and isinstance(after, dict):
        return _joined(_key_changes(before, after, ""), "; ")
    if isinstance(before, str) and isinstance(after, str) and (words := _word_changes(before.split(), after.split())):
        return words
    if isinstance(before, list) and isinstance(after, list) and not (_is_point(before) and _is_point(after)):
        return _member_changes(before, after)
    old, new = _spelled(before), _spelled(after)
    if old == new:  # such as the number 1 and the text "1"
        old, new = (json.dumps(value, ensure_ascii=False) for value in (before, after))
    return ("old", old), ("plain", " -> "), ("new", new)


def _key_changes(before: dict[str, Any], after: dict[str, Any], prefix: str) -> Iterator[Phrase]:
    for key in before | after:
        old, new = before.get(key), after.get(key)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from _key_changes(old, new, f"{prefix}{key}.")
        elif not is_same(old, new):
            yield _plain(f"{prefix}{key} ") + _difference(old, new)
        elif (key in before) != (key in after):
            yield _signed([prefix + key], []) if key in before else _signed([], [prefix + key])


def _member_changes(before: list[Any], after: list[Any]) -> Phrase:
    old, new = ({json.dumps(member, sort_keys=True): member for member in members} for members in (before, after))
    gone, come = ([_spelled(a[key], nested=True) for key in a if key not in b] for a, b in ((old, new), (new, old)))
    if gone or come:
        return _signed(gone, come)
    return _plain("reordered" if len(before) == len(after) else "a member is given more or less often")


def _word_changes(old: list[str], new: list[str]) -> Phrase:
    """Nothing for texts that are short or have little in common."""
    if old == new or min(len(old), len(new)) < _MIN_PROSE_WORDS:
        return ()
    matcher = difflib.SequenceMatcher(None, old, new)
    if matcher.ratio() < _MIN_WORDS_KEPT:
        return ()
    runs: list[Phrase] = []
    for verb, start, end, new_start, new_end in matcher.get_opcodes():
        if verb == "equal":
            words = old[start:end]
            head = words[:_CONTEXT_WORDS] if runs else []
            tail = words[-_CONTEXT_WORDS:] if (end, new_end) != (len(old), len(new)) else []
            is_long = len(words) > len(head) + len(tail) + _CONTEXT_WORDS
            runs.append(_plain(" ".join([*head, "...", *tail] if is_long else words)))
        if verb in ("delete", "replace"):
            runs.append((("deleted", " ".join(old[start:end])),))
        if verb in ("insert", "replace"):
            runs.append((("inserted", " ".join(new[new_start:new_end])),))
    return _joined(runs, " ")


def _is_point(value: list[Any]) -> bool:
    return len(value) == 2 and all(isinstance(part, int | float) for part in value)


def _spelled(value: Any, *, nested: bool = False) -> str:
    """A value with no braces or quotation marks. One inside another is in brackets if it has several parts."""
    if isinstance(value, dict) and value:
        text = ", ".join(f"{key} {_spelled(item, nested=True)}" for key, item in value.items())
    elif isinstance(value, list) and value and not _is_point(value):
        text = listing([_spelled(item, nested=True) for item in value], most=_MAX_MEMBERS)
    else:
        return value_text(value)
    return f"({text})" if nested and len(value) > 1 else text


def _gist(field: str, value: Any) -> str:
    if not isinstance(value, dict):
        return _spelled(value)
    if "says" in value:
        return str(value["says"])
    if field.startswith("words."):
        return listing(value, most=_MAX_MEMBERS)
    shown = {key: item for key, item in value.items() if key not in ("center", "sheet")}
    return _spelled(shown) if shown else ""
