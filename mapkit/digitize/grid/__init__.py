"""Finding the hex grid of an image, and where the playable map ends."""

from mapkit.digitize.grid.detection import Survey, survey

__all__ = ["Survey", "survey"]
