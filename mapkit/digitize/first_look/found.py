"""A class that was found with no examples."""

from __future__ import annotations

from dataclasses import dataclass

from mapkit.digitize.lattice import Floats, Indices
from mapkit.model.vocabulary import Layer


@dataclass(frozen=True, eq=False)
class Found:
    """Places are indices into the lattice's hexes or hexsides."""

    layer: Layer
    members: Indices  # all the places that seem to have it
    examples: Indices  # the few that stand for it
    color: Floats  # RGB: of a terrain as seen from afar, or of a symbol's or a line's ink
    likely: str = ""  # a guess at its name
    is_line: bool = False


def is_blue(color: Floats) -> bool:
    red, green, blue = color.tolist()
    return bool(blue > red + 35 and blue > green - 15)


def is_green(color: Floats) -> bool:
    red, green, blue = color.tolist()
    return bool(green > red - 15 and green > blue + 15 and (green > red + 5 or green < 110))
