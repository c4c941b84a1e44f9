"""Find labels that are not what the scheme says, without reading them all.

Every label is the sum of its characters, so least squares over the whole map gives a picture of each character in each
position. A label that another character would explain better is a suspect, and only suspects are read.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from itertools import chain

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Indices
from mapkit.digitize.numbers.cells import Patches, slopes, stacked
from mapkit.digitize.numbers.fitting import PrintedNumbering
from mapkit.digitize.numbers.label_texts import SURE
from mapkit.digitize.numbers.labels import unit_vectors

_MARGIN = (6, 2)  # strip pixels round the text, across and down
_MAX_SHIFT = 4  # strip pixels that a label is moved along its line to match
_BATCH = 2000  # labels; their strips, one above another, must stay within what OpenCV can resample
_RIDGE = 0.05
_MIN_SWAP = 0.35  # of the way from the right character to another
_MIN_SWAPPED = 0.25
_GLYPH_WIDTH = 7  # strip pixels
_MIN_SPOT = 0.03
_MIN_LOCAL_RESIDUAL = 0.4
_BETTER_FIT = 0.8
_CLEAN = 0.15  # misfit, where 1 is all of a label
_MAX_MISFIT = 0.9
_MAX_SUSPECTS = 16  # of each kind
_MAX_FALSE_ALARMS = 6  # suspects that read as they should, before the rest are skipped
_RELIABLE_SHARE = 0.7
_Glyph = tuple[int, int, str]  # the length of an id, a position in it and the character there


def find_misprints(printed: PrintedNumbering, expected: Callable[[int], str]) -> dict[int, str]:
    """The hexes whose label plainly says something else than is expected, and what it says."""
    sure = [printed.texts[index].chance(hex_id) > SURE for index, hex_id in printed.confirmed.items()]
    if np.mean(sure) < _RELIABLE_SHARE:
        return {}  # in print this poor a misreading cannot be told from a misprint
    hexes = printed.labels.everywhere()
    batches = math.ceil(len(hexes) / _BATCH)
    return dict(
        sorted(found for start in range(batches) for found in _screen(printed, hexes[start::batches], expected))
    )


def _screen(printed: PrintedNumbering, hexes: Indices, expected: Callable[[int], str]) -> Iterator[tuple[int, str]]:
    ids = list(map(expected, hexes.tolist()))
    model = _GlyphModel(printed.labels.strips(hexes, *_MARGIN), ids)
    false_alarms = 0
    for suspect in model.suspects():
        label = printed.texts[int(hexes[suspect])]
        if label.contradicts(ids[suspect]) and model.looks_like(suspect, label.text):
            yield int(hexes[suspect]), label.text
        elif (false_alarms := false_alarms + 1) == _MAX_FALSE_ALARMS:
            return


def _glyphs(text: str) -> list[_Glyph]:
    return [(len(text), position, character) for position, character in enumerate(text)]


class _GlyphModel:
    """The picture of each character in each position, and what those leave unexplained in each label."""

    def __init__(self, strips: Patches, ids: list[str]) -> None:
        self._ids = ids
        self._shape = strips.shape[1:]
        self._glyphs: dict[_Glyph, int] = {}
        uses = [[self._glyphs.setdefault(glyph, len(self._glyphs)) for glyph in _glyphs(text)] for text in ids]
        self._design = np.zeros((len(ids), len(self._glyphs)), np.float32)
        for row, used in zip(self._design, uses, strict=True):
            row[used] = 1

        self._weights = np.ones(len(ids), np.float32)
        self._learn(strips)
        strips = _aligned_coarsely(strips, self._expected().reshape(strips.shape))
        self._learn(strips)
        for _ in range(2):
            strips = _aligned_finely(strips, self._expected().reshape(strips.shape))
            self._learn(strips)

    def _expected(self) -> Patches:
        return self._design @ self._pictures

    def _learn(self, strips: Patches) -> None:
        """One step of iteratively reweighted least squares, with Cauchy weights."""
        seen, weighted = unit_vectors(strips), self._design.T * self._weights
        solver = np.linalg.inv(weighted @ self._design + _RIDGE * np.eye(len(self._glyphs))).astype(np.float32)
        self._pictures: Patches = solver @ (weighted @ seen)
        self._residual = seen - self._expected()
        self._misfit: Patches = np.einsum("np,np->n", self._residual, self._residual)
        self._usual_misfit = float(np.median(self._misfit)) + 1e-3
        self._weights = 1 / (1 + (self._misfit / self._usual_misfit) ** 2)

    def suspects(self) -> list[int]:
        """The labels that look more like another id than their own, the plainest cases first."""
        in_sight = self._misfit < _MAX_MISFIT
        swapped = in_sight * self._swap_gain() / (self._misfit + self._usual_misfit)
        local = in_sight * self._local_residual()
        ranked = (np.argsort(-suspicion, kind="stable")[:_MAX_SUSPECTS].tolist() for suspicion in (swapped, local))
        by_turns = dict.fromkeys(chain.from_iterable(zip(*ranked, strict=True)))
        return [label for label in by_turns if swapped[label] > _MIN_SWAPPED or local[label] > _MIN_LOCAL_RESIDUAL]

    def _local_residual(self) -> Patches:
        """A character that no other label has in that position shows as a misfit in one spot of a clean label."""
        residual = (self._residual * self._residual).reshape(-1, *self._shape)[:, _MARGIN[1] : -_MARGIN[1]].sum(axis=1)
        spot = cv2.boxFilter(residual, -1, (_GLYPH_WIDTH, 1), normalize=False).max(axis=1)
        return np.asarray(spot / (2 * (self._misfit - spot) + self._usual_misfit + _MIN_SPOT), np.float32)

    def _swap_gain(self) -> Floats:
        """How much of each label's misfit other characters would explain."""
        pull, overlap = self._residual @ self._pictures.T, self._pictures @ self._pictures.T
        gain: Floats = np.zeros(len(self._ids))
        for slot in sorted({glyph[:2] for glyph in self._glyphs}):
            members = np.array([index for glyph, index in self._glyphs.items() if glyph[:2] == slot])
            rows, own = np.nonzero(self._design[:, members])
            own = members[own]
            toward = pull[rows][:, members] - pull[rows, own][:, None]
            apart = overlap[members, members] + overlap[own, own][:, None] - 2 * overlap[own][:, members]
            gain[rows] += np.where(toward > _MIN_SWAP * apart, toward**2 / (apart + 1e-6), 0).max(axis=1)
        return gain

    def looks_like(self, label: int, text: str) -> bool:
        """Whether a label looks like this text, and not like its own id with a road across it."""
        glyphs = _glyphs(text)
        if any(glyph not in self._glyphs for glyph in glyphs):
            return bool(self._local_residual()[label] > _MIN_LOCAL_RESIDUAL)
        seen = self._residual[label] + self._design[label] @ self._pictures
        misfit = np.sum((seen - self._pictures[[self._glyphs[glyph] for glyph in glyphs]].sum(axis=0)) ** 2)
        return bool(misfit < min(_BETTER_FIT * self._misfit[label], 2 * self._usual_misfit + _CLEAN))


def _aligned_coarsely(strips: Patches, expected: Patches) -> Patches:
    """Strips moved along their line by whole pixels to match what is expected of them."""
    steps = range(-_MAX_SHIFT, _MAX_SHIFT + 1)
    best = np.argmax([np.einsum("nhw,nhw->n", np.roll(strips, step, axis=2), expected) for step in steps], axis=0)
    return _moved(strips, np.stack([_MAX_SHIFT - best, 0 * best], axis=1))


def _aligned_finely(strips: Patches, expected: Patches) -> Patches:
    """Strips moved by a fraction of a pixel toward what is expected: one Lucas-Kanade step."""
    difference = unit_vectors(expected) - unit_vectors(strips)
    moves = []
    for across in (True, False):
        slope = slopes(unit_vectors(expected).reshape(strips.shape), across).reshape(len(strips), -1)
        moves.append(np.einsum("np,np->n", slope, difference) / (np.einsum("np,np->n", slope, slope) + 1e-6))
    return _moved(strips, np.clip(np.stack(moves, axis=1) * 0.7, -1, 1))


def _moved(strips: Patches, moves: Floats) -> Patches:
    count, height, width = strips.shape
    rows = np.arange(count * height).reshape(count, height, 1)
    points = np.broadcast_arrays(np.arange(width) + moves[:, :1, None], rows + moves[:, 1:, None])
    x, y = (stacked(axis.astype(np.float32)) for axis in points)
    return np.asarray(cv2.remap(stacked(strips), x, y, cv2.INTER_CUBIC), np.float32).reshape(strips.shape)
