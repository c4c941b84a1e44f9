"""Where the playable map ends."""

from __future__ import annotations

from mapkit.digitize.grid.tracking import Tracker
from mapkit.digitize.lattice import Mask, Pixels


def find_outline(tracker: Tracker, pixels: Pixels) -> Mask:
    return tracker.seen
