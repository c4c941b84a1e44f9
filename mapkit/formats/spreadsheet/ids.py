"""Hex ids that a spreadsheet took for numbers: 0101 saved as 101, 1001 as 1,001, 61.20 as 61.2, 1E3 as 1.00E+03."""

from __future__ import annotations

import re
from collections.abc import Collection
from decimal import Decimal

EXACT_MARK = "#"  # keeps the exact_id column from being taken for a number too

_NUMBER = re.compile(r"[+-]?[0-9]{1,30}(?:[.,][0-9]{1,30})?(?:[Ee][+-]?[0-9]{1,3})?")
_GROUPED = re.compile(r"[0-9]{1,3}(?:[,. '\xa0\u202f][0-9]{3})+")
_WHOLE = re.compile(r"([0-9]+)(?:[.,]0+)?")
_DECIMAL = re.compile(r"([0-9]+)(?:([.,])([0-9]+))?")
_SCIENTIFIC = re.compile(r"[0-9][.,]?[0-9]*[Ee]\+[0-9]+")
_NEXT_TO_E = re.compile(r"([0-9]+)[DFdf]([0-9]+)")
_KEPT_AS_TEXT = re.compile(r"'[0-9]")
_HUNDREDS = re.compile(r"0?[1-9][0-9]{2}")
_USUAL_WIDTH = 4  # two digits of column and two of row


def as_number(text: str) -> Decimal | None:
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def is_same_number(typed: str, exact: str) -> bool:
    """Whether a spreadsheet could have made this of the exact id."""
    value = as_number(exact)
    return typed == exact or (value is not None and value in (as_number(typed), as_number(_ungrouped(typed))))


def _ungrouped(text: str) -> str:
    return re.sub("[^0-9]", "", text) if _GROUPED.fullmatch(text) else text


def vouch_for_each_other(ids: Collection[str]) -> bool:
    """Whether these ids can be recovered from what a spreadsheet makes of them, with no exact_id."""
    return all(len(text) == _USUAL_WIDTH and text.isdigit() for text in ids) and any(map(_HUNDREDS.fullmatch, ids))


def is_at_risk(hex_id: str) -> bool:
    """Whether a spreadsheet may change an id."""
    return as_number(hex_id) is not None or hex_id.startswith("'")


def is_beyond_repair(typed: str) -> bool:
    return bool(_SCIENTIFIC.fullmatch(typed))


def recovered_ids(typed: Collection[str]) -> dict[str, str]:
    """For each id that the others show to be damaged, what it was."""
    bare = {text: text[1:] for text in typed if _KEPT_AS_TEXT.match(text)} or _without_thousands(typed)
    if bare:
        found = recovered_ids({bare.get(text, text) for text in typed})
        return found | {text: found.get(hex_id, hex_id) for text, hex_id in bare.items()}
    numbers = [text for text in typed if as_number(text) is not None]
    if 2 * len(numbers) <= len(typed):
        found = _exponents(numbers, typed)
    elif all(_WHOLE.fullmatch(text) for text in numbers):
        found = _leading_zeros(numbers)
    else:
        found = _trailing_zeros(numbers)
    return {text: hex_id for text, hex_id in found.items() if hex_id != text}


def _without_thousands(typed: Collection[str]) -> dict[str, str]:
    """1,001 is 1001 when all ids from 1000 up are written so. 1.001 may be meant, unless there is also a 901."""
    grouped = {text: _ungrouped(text) for text in typed if _GROUPED.fullmatch(text) and not text.startswith("0")}
    others = [text for text in typed if text not in grouped]
    if not all(text.isdigit() and len(text.lstrip("0")) < _USUAL_WIDTH for text in others):
        return {}
    return grouped if any(map(_HUNDREDS.fullmatch, others)) or not any("." in text for text in grouped) else {}


def _leading_zeros(numbers: list[str]) -> dict[str, str]:
    digits = {text: whole[1] for text in numbers if (whole := _WHOLE.fullmatch(text))}
    padded = {len(text) for text in digits.values() if text.startswith("0") and text != "0"}
    longest = max(map(len, digits.values()))
    if not padded and longest < _USUAL_WIDTH - 1:
        return digits  # hexes that are simply counted
    width = max(padded, default=max(longest, _USUAL_WIDTH))
    return {text: whole.zfill(width) for text, whole in digits.items()}


def _trailing_zeros(numbers: list[str]) -> dict[str, str]:
    parts = {text: found.groups("") for text in numbers if (found := _DECIMAL.fullmatch(text))}
    fractions = {fraction for *_, fraction in parts.values() if fraction}
    width = max(map(len, fractions), default=0)
    is_fixed_width = any(len(fraction) > 1 and fraction.startswith("0") for fraction in fractions)
    if not fractions or (not is_fixed_width and any(fraction.endswith("0") for fraction in fractions)):
        return {}  # 1.1 to 1.10, which no spreadsheet has touched
    mark = next(mark for _, mark, _ in parts.values() if mark)
    return {text: f"{whole}{mark}{fraction.ljust(width, '0')}" for text, (whole, _, fraction) in parts.items()}


def _exponents(numbers: list[str], typed: Collection[str]) -> dict[str, str]:
    """1000 was 1E3 if the map has 1D3 or 1F3, and no other such id has that value."""
    beside = filter(None, map(_NEXT_TO_E.fullmatch, typed))
    missing = {f"{found[1]}{'E' if found[0].isupper() else 'e'}{found[2]}" for found in beside}.difference(typed)
    by_value: dict[Decimal | None, list[str]] = {}
    for hex_id in missing:
        by_value.setdefault(as_number(hex_id), []).append(hex_id)
    damaged = (text for text in numbers if is_beyond_repair(text) or "e" not in text.lower())
    return {text: found[0] for text in damaged if len(found := by_value.get(as_number(text), [])) == 1}
