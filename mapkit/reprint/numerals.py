"""Setting a hex's number again, from the same characters in other hexes, where its own cannot be lifted off the art."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np

from mapkit.reprint.matting import Floats, blurred

_MAX_SAMPLES = 260
_MIN_SAMPLES = 20
_MAX_ERROR = 0.5  # of a number's ink; more means that the print does not show these ids


class Numerals:
    """`opacity_of` gives the ink in the number's place of a hex; `ids` are those of hexes with a plain ground."""

    def __init__(self, ids: list[str], opacity_of: Callable[[str], Floats]) -> None:
        self._ids, self._opacity_of = ids, opacity_of
        self._glyphs = cache(self._glyphs_of)

    def opacity(self, hex_id: str) -> Floats | None:
        glyphs = self._glyphs(len(hex_id))
        return _compose(glyphs, hex_id) if glyphs and all(key in glyphs for key in enumerate(hex_id)) else None

    def _glyphs_of(self, size: int) -> dict[tuple[int, str], Floats]:
        """Each character at each position. A pixel belongs to the position that explains most of its variance."""
        ids = [hex_id for hex_id in self._ids if len(hex_id) == size]
        ids = [ids[index] for index in np.random.default_rng(0).permutation(len(ids))[:_MAX_SAMPLES]]
        if len(ids) < _MIN_SAMPLES:
            return {}
        seen, letters = np.array([self._opacity_of(hex_id) for hex_id in ids]), np.array([[*each] for each in ids])
        means = {
            (position, str(letter)): np.median(seen[letters[:, position] == letter], axis=0)
            for position in range(size)
            for letter in np.unique(letters[:, position])
        }
        errors = [
            blurred(((seen - [means[position, hex_id[position]] for hex_id in ids]) ** 2).mean(axis=0), 0.8)
            for position in range(size)
        ]
        owners = np.argmin(errors, axis=0)
        glyphs = {key: mean * (owners == key[0]) for key, mean in means.items()}
        misfits = [
            abs(_compose(glyphs, i) - ink).sum() / max(ink.sum(), 1e-3) for i, ink in zip(ids, seen, strict=True)
        ]
        return glyphs if np.quantile(misfits, 0.6) < _MAX_ERROR else {}


def _compose(glyphs: dict[tuple[int, str], Floats], hex_id: str) -> Floats:
    return np.asarray(np.sum([glyphs[key] for key in enumerate(hex_id)], axis=0), np.float32)
