"""The words of one scan. They are found once, by whichever thread asks first, and kept in the user's cache."""

from __future__ import annotations

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import astuple
from importlib.metadata import version
from pathlib import Path
from threading import Lock

from mapkit.digitize.lattice import Mask
from mapkit.digitize.scan import Scan
from mapkit.digitize.words.boxes import Box
from mapkit.digitize.words.finder import find_words, zooms_for
from mapkit.digitize.words.names import NameReader
from mapkit.digitize.words.spelling import Word
from mapkit.files.atomic import write_files
from mapkit.files.findings import MapkitError
from mapkit.files.progress import Progress, no_progress

_METHOD = 2  # raise this when `find_words` changes, so that no older result is used
_STEPS = 10  # how many times progress is reported


class ScanWords:
    def __init__(self, scan: Scan, title: str) -> None:
        self.grid, self._title = scan.grid, title
        self.share_done = 0.0
        self._lock = Lock()
        self._words: list[Word] | None = None
        self._reader: tuple[bytes, NameReader] | None = None

    def words(self, progress: Progress = no_progress) -> list[Word]:
        """In pixels of the grid's picture."""

        def done(share: float) -> None:
            if int(share * _STEPS) > int(self.share_done * _STEPS):
                progress(f"reading the words on {self._title}: {int(share * _STEPS) / _STEPS:.0%}")
            self.share_done = min(share, 0.99)

        with self._lock:
            if self._words is None:
                file = self._cache_file()
                if (words := _cached(file)) is None:
                    progress(f"reading the words on {self._title}")
                    words = find_words(self.grid.pixels, zooms_for(self.grid.lattice.spacing), self.grid.lattice, done)
                    _keep(file, words)
                self._words, self.share_done = words, 1.0
            return self._words

    def name_reader(self, on_map: Mask, progress: Progress = no_progress) -> NameReader:
        words = self.words(progress)
        with self._lock:
            if self._reader is None or self._reader[0] != on_map.tobytes():
                self._reader = on_map.tobytes(), NameReader(self.grid.pixels, self.grid.lattice, on_map, words)
            return self._reader[1]

    def _cache_file(self) -> Path:
        """Named for all that decides the result."""
        digest = hashlib.sha256(f"{_METHOD} {version('rapidocr')} {self.grid.pixels.shape}".encode())
        for array in (self.grid.pixels, self.grid.lattice.centers):
            digest.update(array.tobytes())
        folder = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
        return Path(folder, "mapkit", "words", f"{digest.hexdigest()}.json")


def _cached(file: Path) -> list[Word] | None:
    try:
        return [Word(text, Box(*box), confidence) for text, box, confidence in json.loads(file.read_bytes())]
    except (OSError, ValueError, TypeError):
        return None


def _keep(file: Path, words: list[Word]) -> None:
    with suppress(OSError, MapkitError):  # without a cache, the next run only takes longer
        file.parent.mkdir(parents=True, exist_ok=True)
        write_files({file: json.dumps([astuple(word) for word in words])})
