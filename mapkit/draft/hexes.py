"""The hexes that a sentence names, told apart from years, rule numbers and quantities."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from mapkit.draft.ids import IdMatch, Ids, sheet_of
from mapkit.draft.sentences import Sentence
from mapkit.draft.tokens import HEX, Token, Tokens, word_set
from mapkit.model.map import Map

_PLAIN = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys('\u201c\u201d"*_\u200b\ufeff', " ")
)
_WORD = re.compile(
    r"\d{1,3}(?:,\d{3})+(?!\d)"  # 1,200
    r"|[\w|]*\d[\w|]*(?:[.:](?=[^\W_]*\d)[\w|]+)*"  # 15B:0610, 5.13
    r"|[NS][.-][EW]\b\.?|(?i:north|south)[ -](?i:east|west)\w*|\w+n't|'s\b|\w+(?:-[^\W\d]+(?!\w))*|\S"
)
_BULLETS = ("-", "\u2022", "\xb7")
_CHUNK = re.compile(r"\S{1,24}")
_SHEET = re.compile(
    r"\b(?i:map|sheet|board)(?:\s+(?i:section|sheet))?\s+(\d{0,2}[A-Z]|\d{1,2}(?![.:,]?\d))\b(?![\w'-])"
    r"|\b([B-HJ-Z])[ -]map\b"
)
_YEAR = re.compile(r"1[789]\d\d|20[0-3]\d")
_LIKE_ANY_NUMBER = re.compile(r"[1-9]\d{0,2}|\d{1,2}[.:]\d{1,3}")

HEX_WORDS = frozenset({"hex", "hexes", "hexside", "hexsides", "hex-side", "hex-sides", "box", "boxes"})
_BETWEEN_WORD_AND_ID = frozenset({"nr", "nrs", "no", "nos", "number", "numbers", ".", "#", ":", "("})
_JOINS = frozenset({",", "and", "or", "&", "/", "-", "thru", "through", "to"})
_BEFORE_A_NUMBER = word_set(
    """rule rules case cases section sections paragraph para page pages p pp turn turns game-turn table chart
    scenario scenarios issue year years version edition revision item step unit units counter counters card cards
    regiment copyright © $ £ since circa dated published printed revised early late spring summer autumn fall winter
    january february march april may june july august september october november december jan feb mar apr jun jul
    aug sep sept oct nov dec level elevation costs cost worth"""
)
_AFTER_A_NUMBER = word_set(
    """point points men troops hours hrs hour o'clock am pm ton tons mile miles km kilometers kilometres meters
    metres m feet ft yards % percent copies edition printing scenario scenarios campaign game turn turns rule rules
    errata sheet version unit units counters factors hexes vp vps mp mps sp sps victory movement supply strength
    division regiment battalion brigade offensive"""
)
_BEFORE_A_YEAR = frozenset({"in", "during", "until", "by", "after", "before"})


def tokenize(sentence: Sentence, ids: Ids) -> list[Token]:
    text = sentence.text.translate(_PLAIN)
    tokens, at = [], 0
    while found := _WORD.search(text, at):
        start, end = found.span()
        # An id may hold marks of its own, as 3,4 and A-12 do.
        chunk = _CHUNK.match(text, start)
        longer = range(chunk.end() if chunk else end, end, -1)
        end = next((n for n in longer if text[start:n] in ids and not text[n : n + 1].isalnum()), end)
        typed, base = text[start:end], sentence.start
        is_first = "\n" in text[at:start]
        symbol = "," if is_first and typed in _BULLETS else folded(typed)
        tokens.append(Token(symbol, typed, base + start, base + end, starts_line=is_first))
        at = end
    return tokens


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().replace(" ", "-")


def sheet_named(text: str) -> str:
    """The one sheet that words such as "on map D" name."""
    named = {found[1] or found[2] for found in _SHEET.finditer(text)}
    return named.pop() if len(named) == 1 else ""


def without_sheet_name(text: str) -> str:
    return _SHEET.sub("", text) if sheet_named(text) else text


class HexFinder:
    def __init__(self, map: Map, ids: Ids) -> None:
        self._ids = ids
        self._own_words = set(re.findall(r"[^\W_]+", f"{map.id} {map.data.get('title', '')}".upper()))

    def marked(self, tokens: Tokens, sheet: str) -> list[Token]:
        """The tokens, with HEX in place of each that is or may be a hex."""
        result = list(tokens)
        for run in self._runs(tokens):
            before, after = _word_before(tokens, run[0]), tokens[run[-1] + 1 : run[-1] + 2]
            is_cued = before in HEX_WORDS or bool(after and after[0].symbol in ("hex", "hexside", "hexsides"))
            if not is_cued and before in _BEFORE_A_NUMBER and tokens[run[0] - 1].symbol not in (":", "("):
                continue
            if after and after[0].symbol in _AFTER_A_NUMBER and not (is_cued and len(run) == 1):
                run = run[:1] if is_cued and len(run) == 2 else run[:-1] if is_cued else []
            id_matches = list(self._id_matches([tokens[index] for index in run], sheet))
            is_sure = is_cued or any(_is_telling(tokens[i].text, r) for i, r in zip(run, id_matches, strict=True))
            for index, id_match in zip(run, id_matches, strict=True):
                token = tokens[index]
                if is_sure or id_match.is_exact or (id_match.hex and len(token.text) > 2):
                    doubt = id_match.doubt or self._doubt(token, id_match, before, sheet, is_sure=is_sure)
                    result[index] = replace(token, symbol=HEX, place=id_match.hex, doubt=doubt, is_sure=is_sure)
        return result

    def _runs(self, tokens: Tokens) -> Iterator[list[int]]:
        """Lists of words like ids. What stands before or after a list speaks for all of it."""
        run: list[int] = []
        for index, token in enumerate(tokens):
            is_suffix = index > 0 and tokens[index - 1].symbol == "/" and len(token.text) == 1
            is_like_id = token.text in self._ids or (not is_suffix and self._ids.read(token.text, ""))
            # On a map whose ids are all letters, words such as AT are ids only after "hex".
            if is_like_id and (run or any(map(str.isdigit, token.text)) or _word_before(tokens, index) in HEX_WORDS):
                run.append(index)
            elif run and token.symbol not in _JOINS:
                yield run
                run = []
        if run:
            yield run

    def _id_matches(self, run: Tokens, sheet: str) -> Iterator[IdMatch]:
        for token in run:
            id_match = self._ids.read(token.text, sheet) or IdMatch(None)
            if sheet_of(token.text):  # a sheet's letter may be on the first id only
                sheet = sheet_of(id_match.hex or token.text) or sheet
            yield id_match

    def _doubt(self, token: Token, id_match: IdMatch, before: str, sheet: str, *, is_sure: bool) -> str | None:
        if sheet and not self._ids.has_sheets and sheet not in self._own_words:
            return f"the text speaks of the sheet {sheet}; is that this map?"
        if not is_sure and not id_match.is_exact:
            return f"is {token.text} the hex {id_match.hex}?"
        if not is_sure and _YEAR.fullmatch(token.text) and before in _BEFORE_A_YEAR:
            return f"is {token.text} a hex, or a year?"
        return None


def _word_before(tokens: Tokens, index: int) -> str:
    for token in reversed(tokens[max(0, index - 3) : index]):
        if token.symbol not in _BETWEEN_WORD_AND_ID:
            return token.symbol
    return ""


def _is_telling(text: str, id_match: IdMatch) -> bool:
    """Whether a word could hardly be anything but a hex id."""
    if _YEAR.fullmatch(text) or _LIKE_ANY_NUMBER.fullmatch(text):
        return False
    return id_match.is_exact or (id_match.doubt is not None and len(text) > 2)
