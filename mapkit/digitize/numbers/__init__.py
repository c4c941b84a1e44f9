"""Hex ids: from the author's anchors, from the numbers printed on the map, or made up.

Printed numbers are located (`label_position`), aligned (`labels`) and read (`recognition`). Only enough are read to
fit a numbering scheme (`fitting`), and then those that look wrong for it (`misprints`).
"""

from mapkit.digitize.numbers.numberer import Numbered, Numberer

__all__ = ["Numbered", "Numberer"]
