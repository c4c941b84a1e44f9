"""Terrain and features, learnt from a few examples."""

from mapkit.digitize.hexes.reader import HexReader

__all__ = ["HexReader"]
