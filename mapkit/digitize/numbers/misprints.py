"""Find labels that are not what the scheme says, without reading them all.

Every label is the sum of its characters, so least squares over the whole map gives a picture of each character in each
position. A label that another character would explain better is a suspect, and only suspects are read.
"""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mapkit.digitize.lattice import Floats, Indices
from mapkit.digitize.numbers.cells import Patches, tall
from mapkit.digitize.numbers.fitting import Print
from mapkit.digitize.numbers.readings import SURE
from mapkit.geometry.hexes import Axial

_PLAY = (1, 3)  # strip pixels that a label is moved to match, down and across
_BORDER = 5
_RIDGE = 0.05
_LEAST_SWAP = 0.4  # of the way from the right character to another
_MOST_SUSPECTS = 24
_PATIENCE = 3  # suspects found innocent before the rest are let go
_RELIABLE_SHARE = 0.8
_Glyph = tuple[int, int, str]  # the length of an id, a position in it and the character there


def find_misprints(printed: Print, extent: Sequence[Axial]) -> dict[int, str]:
    """The hexes whose label plainly says something else, and what it says."""
    if printed.is_irregular:
        return printed.strays
    sure = [printed.readings[index].chance(hex_id) > SURE for index, hex_id in printed.confirmed.items()]
    if np.mean(sure) < _RELIABLE_SHARE:
        return {}  # in print this poor a misreading cannot be told from a misprint
    hexes = printed.labels.legible
    ids = [printed.numbering.axial_to_id(extent[index]) for index in hexes]
    misprints: dict[int, str] = {}
    innocent = 0
    for suspect in _suspects(printed.labels.strips(hexes, _BORDER), ids)[:_MOST_SUSPECTS]:
        reading, hex_id = printed.readings[int(hexes[suspect])], ids[suspect]
        if reading.contradicts(hex_id):
            misprints[int(hexes[suspect])] = reading.text
        elif (innocent := innocent + 1) == _PATIENCE:
            break
    return dict(sorted(misprints.items()))


def _suspects(strips: Patches, ids: list[str]) -> Indices:
    """The labels that look more like another id than their own, the plainest cases first."""
    glyphs: dict[_Glyph, int] = {}
    uses = [[glyphs.setdefault((len(text), *place), len(glyphs)) for place in enumerate(text)] for text in ids]
    design = np.zeros((len(ids), len(glyphs)), np.float32)
    for row, used in zip(design, uses, strict=True):
        row[used] = 1
    solver = np.linalg.inv(design.T @ design + _RIDGE * np.eye(len(glyphs))).astype(np.float32)

    down, across = _PLAY
    windows = sliding_window_view(
        _ink(strips)[:, _BORDER - 2 : 2 - _BORDER],
        (strips.shape[1] - 2 * _BORDER + 2, strips.shape[2] - 2 * across),
        axis=(1, 2),
    )
    seen = _unit(windows[:, down, across])
    for _ in range(2):
        expected = (design @ (solver @ (design.T @ seen))).reshape(len(ids), *windows.shape[3:])
        match = np.einsum("nyxhw,nhw->nyx", windows, expected).reshape(len(ids), -1)
        seen = _unit(windows[np.arange(len(ids)), *np.divmod(match.argmax(axis=1), windows.shape[2])])
    pictures = solver @ (design.T @ seen)
    residue = seen - design @ pictures

    pull, overlap = residue @ pictures.T, pictures @ pictures.T
    gain: Floats = np.zeros(len(ids))
    for slot in {glyph[:2] for glyph in glyphs}:
        members = np.array([index for glyph, index in glyphs.items() if glyph[:2] == slot])
        rows, own = np.nonzero(design[:, members])
        own = members[own]
        toward = pull[rows][:, members] - pull[rows, own][:, None]
        apart = overlap[members, members] + overlap[own, own][:, None] - 2 * overlap[own][:, members]
        explained = np.where(toward > _LEAST_SWAP * apart, toward**2 / (apart + 1e-6), 0)
        gain[rows] += explained.max(axis=1)
    share = gain / ((residue**2).sum(axis=1) + 1e-6)
    order: Indices = np.argsort(-share, kind="stable")[: np.count_nonzero(share > 0.15)]
    return order


def _ink(strips: Patches) -> Patches:
    """Strips without their background, and with ink positive whether it is dark or light."""
    fine = cv2.GaussianBlur(tall(strips), (3, 3), 0.6) - cv2.blur(tall(strips), (7, 7))
    ink = fine.reshape(strips.shape)
    inner = ink[:, _BORDER:-_BORDER, _BORDER:-_BORDER]
    signed: Patches = ink * np.sign((inner * inner * inner).sum(axis=(1, 2), keepdims=True))
    return signed


def _unit(strips: Patches) -> Patches:
    flat = strips.reshape(len(strips), -1)
    scaled: Patches = flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-6)
    return scaled
