"""A sentence as tokens, and patterns over them.

A pattern is a regular expression over the tokens' symbols, each followed by one space. A plain word's symbol is the
word in small letters; what has been recognised has one of the symbols below.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

HEX, SIDE, CLASS, NAME = "HEX", "SIDE", "CLASS", "NAME"

Sense = tuple[str, str]  # a field and a name in it; for the field `name`, the place that has the name


@dataclass(frozen=True)
class Token:
    symbol: str
    text: str
    start: int  # in the prose
    end: int
    place: str | None = None  # None for a HEX or SIDE that the map does not have
    senses: tuple[Sense, ...] = ()
    doubt: str | None = None  # why a person must confirm this reading
    is_sure: bool = True  # false for an id that may as well be a year or a rule's number
    is_new: bool = False  # a class that the legend lacks
    starts_line: bool = False

    @property
    def is_place(self) -> bool:
        return self.symbol in (HEX, SIDE)


Tokens = Sequence[Token]


class Match:
    def __init__(self, found: re.Match[str], tokens: Tokens, index_at: dict[int, int]) -> None:
        self._found, self._tokens, self._index_at = found, tokens, index_at

    def span(self, group: str | int = 0) -> tuple[int, int]:
        start, end = self._found.span(group) if group == 0 or group in self._found.re.groupindex else (-1, -1)
        return (self._index_at[start], self._index_at[end]) if start >= 0 else (0, 0)

    def __getitem__(self, group: str | int) -> Tokens:
        """The tokens of a group; none if it took no part, or the pattern has no such group."""
        return self._tokens[slice(*self.span(group))]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """In a pattern, spaces are for the reader: each word or mark stands for one whole token."""
    parts = re.findall(r"\(\?P<\w+>|\(\?:|\{\d*,\d*\}|\\[wd]\+|\\.|[\w']+|\S", pattern)
    body = "".join(f"(?:{part} )" if re.fullmatch(r"\\[wd]\+|\\.|[\w']+|[,:;/-]", part) else part for part in parts)
    return re.compile(f"(?:^|(?<= ))(?:{body})")


def _spelled(tokens: Tokens) -> tuple[str, dict[int, int]]:
    starts = accumulate((len(token.symbol) + 1 for token in tokens), initial=0)
    return "".join(token.symbol + " " for token in tokens), {start: index for index, start in enumerate(starts)}


def first_full_match(patterns: Sequence[str], tokens: Tokens) -> tuple[int, Match] | None:
    text, index_at = _spelled(tokens)
    for number, pattern in enumerate(patterns):
        if found := _compiled(pattern).fullmatch(text):
            return number, Match(found, tokens, index_at)
    return None


def find_all(pattern: str, tokens: Tokens) -> list[Match]:
    text, index_at = _spelled(tokens)
    return [Match(found, tokens, index_at) for found in _compiled(pattern).finditer(text) if found[0]]


def rewritten(tokens: Tokens, pattern: str, replacement: Callable[[Match], Tokens]) -> list[Token]:
    result: list[Token] = []
    done = 0
    for match in find_all(pattern, tokens):
        start, end = match.span()
        result += [*tokens[done:start], *replacement(match)]
        done = end
    return [*result, *tokens[done:]]


def word(symbol: str, beside: Token) -> Token:
    """A word that the prose implies."""
    return Token(symbol, symbol, beside.start, beside.start)


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def only(symbols: str, tokens: Tokens) -> list[Token]:
    return [token for token in tokens if token.symbol in symbols.split()]
