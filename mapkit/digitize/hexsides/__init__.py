"""Barriers and routes: lines along and across hexsides, learnt from a few examples."""

from mapkit.digitize.hexsides.reader import HexsideReader

__all__ = ["HexsideReader"]
