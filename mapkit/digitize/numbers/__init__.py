"""Hex ids: from the author's anchors, from the numbers printed on the map, or made up."""

from mapkit.digitize.numbers.numberer import Numbered, Numberer

__all__ = ["Numbered", "Numberer"]
