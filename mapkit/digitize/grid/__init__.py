"""Finding the hex grid of an image, and where the playable map ends.

Autocorrelation finds a patch of hexes (`seeds`), template matching follows the grid from there (`tracking`), and
belief propagation decides which cells are on the map (`outline`). `detection` runs these until a grid scores well.
"""

from mapkit.digitize.grid.detection import DetectedGrid, detect_grid

__all__ = ["DetectedGrid", "detect_grid"]
