"""How each class looks: a colour, and beside it letters, a shape or a dash pattern, so that colour is never alone."""

from __future__ import annotations

import colorsys
import math
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

from mapkit.model.map import Map
from mapkit.model.vocabulary import LAYERS

INK, PAPER = "#22252a", "#ffffff"

_MIN_DISTANCE = 36  # in RGB, between a colour that we choose and the others of its layer
_MAX_TRIES = 200
_GOLDEN_TURN = 0.381966
_FAMILIAR = {
    "#efe9cf": "clear open plain plains",
    "#7fae6e": "forest woods wood jungle",
    "#a9d0ea": "sea ocean water lake",
    "#b4cdb5": "swamp marsh",
    "#d2b27f": "rough hill hills",
    "#a08468": "mountain mountains",
    "#f0dc9a": "desert sand beach",
    "#b5aeb0": "city town urban",
}
_FAMILIAR_LINES = {
    "#2373c8": "river stream lake canal port",
    "#0f3a78": "river stream lake canal",
    "#b5482a": "road highway",
    "#2b2b2b": "rail railway railroad city",
    "#7d5a2b": "track trail ridge slope",
    "#d81b60": "prohibited impassable border",
}
_SOLID = re.compile(r"(?i)(major.)?(road|river)")  # first in line for an unbroken stroke, as on most maps
# Lengths of dash and gap, in widths of the line.
_DASHES: tuple[tuple[float, ...], ...] = ((), (3, 1.2), (1, 1), (3, 1, 1, 1), (6, 1.2), (1, 2.5), (1, 0.7, 1, 2.5))
_BARRIER_DASHES: tuple[tuple[float, ...], ...] = ((), (0.5, 0.45), (1.7, 0.6), (1.7, 0.4, 0.4, 0.4), (0.5, 1.2))


@dataclass(frozen=True)
class Style:
    """`code` is one or two letters that no other class of the layer has; `number` is the class's place in the layer."""

    color: str
    code: str
    number: int
    dashes: tuple[float, ...]
    cored: bool  # a pale line down the middle, for when the dash patterns run out


def class_styles(map: Map) -> dict[str, dict[str, Style]]:
    """The style of every class, by layer."""
    return {layer: layer_styles(layer, map.legend.get(layer, {})) for layer in LAYERS}


def layer_styles(layer: str, classes: Mapping[str, Mapping[str, Any]]) -> dict[str, Style]:
    colors, taken = _colors(layer, classes), set[str]()
    patterns = _BARRIER_DASHES if layer == "barriers" else _DASHES
    styles = {}
    for number, name in enumerate(sorted(classes, key=lambda name: (not _SOLID.fullmatch(name), name))):
        code = next(code for code in _codes(name, short=layer == "features") if code not in taken)
        taken.add(code)
        laps, pattern = divmod(number, len(patterns))
        styles[name] = Style(colors[name], code, number, patterns[pattern], cored=laps % 2 == 1)
    return styles


def rgb(color: str) -> tuple[int, int, int]:
    digits = color[1:] if len(color) > len("#rgb") else "".join(digit * 2 for digit in color[1:])
    red, green, blue = bytes.fromhex(digits)[:3]
    return red, green, blue


def ink_on(color: str) -> str:
    """Dark or white, whichever can be read on this colour."""
    red, green, blue = rgb(color)
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 135 else PAPER


def _colors(layer: str, classes: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
    colors = {name: "#" + bytes(rgb(entry["color"])).hex() for name, entry in classes.items() if "color" in entry}
    for name in sorted(classes.keys() - colors.keys(), key=lambda name: (not _familiar(layer, name), name)):
        others = [rgb(color) for color in islice(reversed(colors.values()), _MAX_TRIES)]
        best = -1.0
        for color in islice(_candidates(layer, name, classes[name]), _MAX_TRIES):
            own = rgb(color)
            apart = min((math.dist(own, other) for other in others), default=math.inf)
            if apart > best:
                best, colors[name] = apart, color
            if apart >= _MIN_DISTANCE:
                break
    return colors


def _familiar(layer: str, name: str) -> list[str]:
    table = _FAMILIAR if layer == "terrain" else _FAMILIAR_LINES
    words = set(re.findall(r"[a-z]+", name.lower()))
    return [color for color, known in table.items() if words.intersection(known.split())]


def _candidates(layer: str, name: str, entry: Mapping[str, Any]) -> Iterator[str]:
    yield from _familiar(layer, "lake" if entry.get("water") else name)
    hue = zlib.crc32(name.encode(errors="replace")) / 2**32
    lightnesses, saturation = ((0.76, 0.64, 0.85), 0.5) if layer == "terrain" else ((0.4, 0.28, 0.52), 0.7)
    for attempt in count():
        channels = colorsys.hls_to_rgb((hue + attempt * _GOLDEN_TURN) % 1, lightnesses[attempt % 3], saturation)
        yield "#" + bytes(round(255 * channel) for channel in channels).hex()


def _codes(name: str, *, short: bool) -> Iterator[str]:
    words = re.findall(r"[^\W_]+", name) or ["x"]
    first = words[0][0].upper()
    if short or len(words[0]) == len(words) == 1:
        yield first
    yield from (first + word[0].lower() for word in words[1:])
    yield from (first + letter.lower() for letter in "".join(words)[1:])
    yield from (f"{first}{number}" for number in count(2))
