"""A scan cut into tiles. Level 0 is the scan itself, and each further level has half the width."""

from __future__ import annotations

import io
import threading

from PIL import Image

from mapkit.files.images import load_image
from mapkit.model.recipe import Sheet

TILE_SIZE = 512
MAX_LEVELS = 10
_QUALITY = 92
_SURROUND = "#3a3f47"  # as --surround in editor.css


class Tiles:
    """Holds one sheet at a time, as a large one takes hundreds of megabytes."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._key: object = None
        self._levels: list[Image.Image] = []

    def jpeg(self, sheet: Sheet, stamp: object, level: int, column: int, row: int) -> bytes | None:
        """None beyond the scan. `stamp` changes when the file does."""
        if level > MAX_LEVELS:
            return None
        with self._lock:
            if (key := (sheet.image, sheet.page, sheet.dpi, stamp)) != self._key:
                self._key, self._levels = key, [load_image(sheet.image, page=sheet.page, dpi=sheet.dpi)]
            while len(self._levels) <= level:
                self._levels.append(self._levels[-1].reduce(2))
            image = self._levels[level]
        left, top = column * TILE_SIZE, row * TILE_SIZE
        if left >= image.width or top >= image.height:
            return None
        tile = Image.new("RGB", (TILE_SIZE, TILE_SIZE), _SURROUND)
        tile.paste(image, (-left, -top))
        stream = io.BytesIO()
        tile.save(stream, "JPEG", quality=_QUALITY, subsampling=0)  # thin coloured lines need every pixel's colour
        return stream.getvalue()
