"""The hexsides that a sentence names: as two hexes, or by a compass side of one."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial
from itertools import pairwise

from mapkit.draft.hexes import folded
from mapkit.draft.tokens import CLASS, HEX, NAME, SIDE, Match, Token, Tokens, only, rewritten, word
from mapkit.geometry.hexes import DIRECTIONS
from mapkit.model.map import Map
from mapkit.model.places import PlaceError, PlaceParser

_COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
_LONG_NAME = re.compile(r"(north|south)?-?(east|west)?(?:ern)?")
_POINT = "POINT"
_FIRST_SIDE = {"flat": 0, "pointy": 30}  # in degrees clockwise from the top
_MAX_SIDE_ANGLE = 20  # degrees from a bearing

_POINTS = f"{_POINT} (?: (?: , | and | , and | / | & ) (?: the )? {_POINT} )*"
_SIDES = "(?: hex )? (?: side | sides | hexside | hexsides | edge | edges )"
_A_HEX = r"(?: (?: hex | hexes | box ) (?: (?: nr | no | number ) \.? )? \#? )?"
_OWNER = f"(?P<owner> {HEX} | {NAME} )"
_HEXES = f"{_A_HEX} {HEX} (?: (?: , | and | , and ) {_A_HEX} {HEX} )*"


class HexsideFinder:
    def __init__(self, map: Map) -> None:
        self._map, self._parser = map, PlaceParser(map.layout)
        self._north = float(map.data["grid"].get("north", 0)) % 360

    def marked(self, tokens: Tokens) -> list[Token]:
        """The tokens, with SIDE in place of each run that names a hexside."""
        tokens = [replace(token, symbol=_POINT) if _point(token) else token for token in tokens]
        for pattern, replacement in (
            (f"{HEX} (?: (?: / | - ) {HEX} )+", self._joined),
            (f"between {_A_HEX} (?: {HEX} | {NAME} ) (?: and | & ) {_A_HEX} (?: {HEX} | {NAME} )", self._between),
            (f"(?P<points> {_POINTS} ) {_SIDES} of (?P<owner> {_HEXES} | {NAME} )", self._by_compass),
            (rf"{_OWNER} (?: 's | , )? (?P<points> {_POINTS} ) {_SIDES}", self._by_compass),
            (rf"{_OWNER} \( (?P<points> {_POINTS} ) (?: {_SIDES} )? \)", self._by_compass),
            (f"{_OWNER} / (?P<points> {_POINT} )", partial(self._by_compass, north=0)),
            (
                f"(?: {_SIDES} of {_A_HEX} {_OWNER} ) (?: that | which )? (?: face | faces | facing | toward | towards "
                f"| adjoining | bordering ) (?P<others> {_HEXES} )",
                self._facing,
            ),
        ):
            tokens = rewritten(tokens, pattern, replacement)
        return [replace(token, symbol=folded(token.text)) if token.symbol == _POINT else token for token in tokens]

    def _side(self, parts: Tokens, place: str | None, doubt: str | None = None) -> Token:
        doubts = dict.fromkeys(filter(None, (*(part.doubt for part in parts), doubt)))
        text = "/".join(part.text for part in parts)
        start, end = min(part.start for part in parts), max(part.end for part in parts)
        return Token(SIDE, text, start, end, place, doubt="; ".join(doubts) or None, starts_line=parts[0].starts_line)

    def pair(self, first: Token, second: Token) -> Token:
        a, b = _hex_of(first), _hex_of(second)
        if not a or not b:
            return self._side((first, second), None, None if first.doubt or second.doubt else "which hexes are meant?")
        try:
            return self._side((first, second), self._parser.between(a, b))
        except PlaceError as error:
            return self._side((first, second), None, error.message)

    def _joined(self, match: Match) -> Tokens:
        hexes = only(HEX, match[0])
        sides = [self.pair(a, b) for a, b in pairwise(hexes)]
        if not hexes[0].is_sure:  # 1941-1942 may be years
            return [replace(sides[0], is_sure=False)] if len(sides) == 1 and sides[0].place else []
        if len(sides) > 1 and not only("/", match[0]):
            return [part for token in hexes for part in (word("to", token), token)][1:]
        if not sides[0].place and only("-", match[0]) and all(token.place for token in hexes):
            doubt = f"{sides[0].doubt}. If a run of hexes is meant, write {hexes[0].place}..{hexes[1].place}"
            return [replace(sides[0], doubt=doubt)]
        return sides if len(sides) == 1 else [self._side(hexes, None, "a hexside has two hexes; which are meant?")]

    def _between(self, match: Match) -> Tokens:
        first, second = only(f"{HEX} {NAME}", match[0])
        side = self.pair(first, second)
        is_sure = first.is_sure and second.is_sure
        if not side.place and (not is_sure or HEX not in (first.symbol, second.symbol)):
            return match[0]
        return [word("at", first), replace(side, is_sure=is_sure)]

    def _by_compass(self, match: Match, north: float | None = None) -> Tokens:
        owners = only(f"{HEX} {NAME}", match["owner"])
        points = only(_POINT, match["points"])
        return [self._compass_side(o, p, self._north if north is None else north) for o in owners for p in points]

    def _compass_side(self, owner: Token, point: Token, north: float) -> Token:
        hex_id, name, orientation = _hex_of(owner), _point(point), self._map.orientation
        if not hex_id:
            return self._side((owner, point), None, None if owner.doubt else f"which hex is {owner.text}?")
        turns, miss = divmod(_COMPASS.index(name) * 45 + north - _FIRST_SIDE[orientation] + 30, 60)
        if abs(miss - 30) > _MAX_SIDE_ANGLE:
            turned = f", with north at {north:g} degrees," if north else ""
            return self._side((owner, point), None, f"this map's hexes{turned} have a corner to the {name}, not a side")
        side = int(turns) % 6
        doubt = None
        if (in_image := DIRECTIONS[orientation][side]) != name:
            doubt = f"north is turned on this map; is {name} its compass's, and so {in_image} in the image?"
        return self._side((owner, point), self._map.layout.hexside(hex_id, side), doubt)

    def _facing(self, match: Match) -> Tokens:
        return [self.pair(match["owner"][0], other) for other in only(HEX, match["others"])]


def _point(token: Token) -> str:
    """The point of the compass that a word is, or nothing."""
    if token.symbol in (HEX, SIDE, CLASS, NAME):
        return ""
    if found := _LONG_NAME.fullmatch(folded(token.text)):
        return "".join(part[0].upper() for part in found.groups() if part)
    letters = re.sub("[.-]", "", token.text).upper()
    return letters if letters in _COMPASS else ""


def _hex_of(token: Token) -> str | None:
    """Of a HEX, or of a NAME that just one hex has."""
    named = [place for field, place in token.senses if field == "name" and "/" not in place]
    return token.place or (named[0] if len(named) == 1 else None)
