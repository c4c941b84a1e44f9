"""The words of a map's legend, its regions and its place names, as prose spells them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from mapkit.draft.hexes import folded
from mapkit.draft.tokens import CLASS, NAME, Sense, Token, Tokens
from mapkit.model.map import Map
from mapkit.model.vocabulary import LAYERS, definitions

_Phrase = tuple[str, ...]

# Other spellings of one thing. Words that are merely near in meaning, such as woods and forest, would be guesses.
_SAME = (
    {("rail",), ("railroad",), ("railway",), ("rail", "line"), ("railroad", "line"), ("railway", "line")},
    {("harbor",), ("harbour",)},
    {("sea",), ("all", "sea")},
)
_MAX_PHRASE_WORDS = 8


def _phrase(text: str) -> _Phrase:
    return tuple(re.findall(r"[^\W_]+|\.", folded(text).replace("'s", " s")))


def _with_plurals(phrase: _Phrase) -> Iterator[_Phrase]:
    *head, last = phrase
    for form in (last, last + "s", last + "es", last[:-1] + "ies" if last.endswith("y") else last):
        yield (*head, form)


class Lexicon:
    def __init__(self, map: Map) -> None:
        self._classes: dict[_Phrase, list[Sense]] = {}
        self._names: dict[_Phrase, list[Sense]] = {}  # these count only with a capital letter
        for field in LAYERS:
            for name, entry in definitions(map.data, field).items():
                for phrase in filter(None, {_phrase(name), _phrase(entry.get("name", ""))}):
                    self._classes.setdefault(phrase, []).append((field, name))
        exact = dict(self._classes)
        for phrase, senses in exact.items():
            others = next((same for same in _SAME if phrase in same), {phrase})
            for form in (form for other in sorted(others) for form in _with_plurals(other) if form not in exact):
                self._classes.setdefault(form, []).extend(senses)
        for name, region in map.regions.items():
            for phrase in {_phrase(name), _phrase(region.get("name", ""))}:
                self._names.setdefault(phrase, []).append(("regions", name))
        for place, record in (*map.hexes.items(), *map.hexsides.items()):
            if "name" in record:
                self._names.setdefault(_phrase(record["name"]), []).append(("name", place))
        self._parts_of_names = {part for phrase in self._names for part in phrase}

    def is_part_of_a_name(self, token: Token) -> bool:
        return folded(token.text) in self._parts_of_names

    def marked(self, tokens: Tokens) -> list[Token]:
        """The tokens, with CLASS or NAME in place of the longest phrases that the map knows."""
        result, at = [], 0
        parts = [() if token.is_place else _phrase(token.text) for token in tokens]
        while at < len(tokens):
            best, length = tokens[at], 1
            phrase: _Phrase = ()
            for end in range(at, min(at + _MAX_PHRASE_WORDS, len(tokens))):
                if not parts[end]:
                    break
                phrase += parts[end]
                classes = self._classes.get(phrase, [])
                names = self._names.get(phrase, []) if tokens[at].text[0].isupper() else []
                if senses := tuple(dict.fromkeys((*classes, *names))):
                    text = " ".join(token.text for token in tokens[at : end + 1])
                    symbol = CLASS if classes else NAME
                    best = replace(tokens[at], symbol=symbol, text=text, end=tokens[end].end, senses=senses)
                    length = end + 1 - at
            result.append(best)
            at += length
        return result
