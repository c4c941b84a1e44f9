"""From a list of places as prose gives it to the selectors of a change."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise

from mapkit.draft.tokens import CLASS, HEX, SIDE, Token, Tokens, find_all, only
from mapkit.model.layout import is_hexside
from mapkit.model.map import Map
from mapkit.model.places import PlaceError, PlaceParser

_EVERY = rf"(?: all | every ) (?P<colour> \w+ )?? {CLASS}"
_RUN = f"{HEX} (?: ,? (?: to | through | via | and then | then ) {HEX} )+ (?: ,? (?: inclusive | exclusive ) )?"


class NotPlainError(Exception):
    """No change can be suggested, for the reason given."""


@dataclass
class Selection:
    """Places that are listed, and whole classes."""

    places: list[str] = field(default_factory=list)
    classes: list[Token] = field(default_factory=list)
    narrowed: list[tuple[Token, Token]] = field(default_factory=list)  # a colour, and a class


def _place(token: Token) -> str:
    if token.place is None:
        raise NotPlainError(token.doubt or f"what is {token.text}?")
    return token.place


def select(tokens: Tokens, map: Map) -> Selection:
    """A run such as "0101 to 0108" is written out."""
    selection = Selection()
    for every in find_all(_EVERY, tokens):
        if every["colour"]:
            selection.narrowed.append((every["colour"][0], every[0][-1]))
        else:
            selection.classes.append(every[0][-1])
    for match in find_all(f"{_RUN} | {HEX} | {SIDE}", tokens):
        selection.places += _run(match[0], map) if len(match[0]) > 1 else [_place(match[0][0])]
    selection.places = list(dict.fromkeys(selection.places))
    return selection


def _run(tokens: Tokens, map: Map) -> list[str]:
    ends = [_place(token) for token in only(HEX, tokens)]
    if len(ends) > 2:
        raise NotPlainError("which hexes does the run hold?")
    try:
        hexes = PlaceParser(map.layout).places("..".join(ends))
    except PlaceError as error:
        raise NotPlainError(error.message) from None
    return hexes[1:-1] if only("exclusive", tokens) else hexes


def path_of(tokens: Tokens, map: Map) -> list[str]:
    """The hexsides between hexes that are named one after another."""
    hexes = [_place(token) for token in only(HEX, tokens)]
    if len(hexes) < 2 or only(f"{SIDE} {CLASS} exclusive", tokens):
        raise NotPlainError("that goes on hexsides; which ones?")
    try:
        return [PlaceParser(map.layout).between(a, b) for a, b in pairwise(hexes)]
    except PlaceError as error:
        raise NotPlainError(f"which way does it go? {error.message}") from None


def are_hexsides(places: list[str]) -> bool:
    if len(set(map(is_hexside, places))) > 1:
        raise NotPlainError("the list has both hexes and hexsides")
    return is_hexside(places[0])
