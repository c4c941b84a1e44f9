"""Template matching by normalized cross-correlation. The template is the mean of the map's own hexes."""

from __future__ import annotations

import cv2
import numpy as np

from mapkit.digitize.grid.cell_average import CELL, cell_offsets
from mapkit.digitize.grid.ink import Plane, Signal, ink_patches
from mapkit.digitize.grid.seeds import parabolic_peak
from mapkit.digitize.lattice import Floats
from mapkit.digitize.patches import batches

PER_HEX = 44  # pixels from one centre to the next, in a straightened patch
RADIUS = 28  # of the template: a hex with its corners and a little more
REACH = 7  # how far from the expected place a hex is sought
_INVERTED = 0.75  # what a match in the opposite tone counts for
_MAX_EXAMPLES = 400

OFFSETS = np.stack(np.meshgrid(*[np.arange(-RADIUS, RADIUS + 1)] * 2), axis=-1) / PER_HEX
_DISC = (np.linalg.norm(OFFSETS, axis=-1) <= RADIUS / PER_HEX).astype(np.float32)


def mean_cell(ink: Plane, centers: Floats, frames: Floats) -> Signal:
    some = slice(None, None, len(centers) // _MAX_EXAMPLES + 1)
    mean: Signal = ink_patches(ink, centers[some], frames[some], RADIUS, PER_HEX).mean(axis=0)
    return mean


def as_folded(cell: Signal, axes: Floats) -> Signal:
    """A straightened patch as a folded cell. `axes` are in hex units."""
    x, y = np.moveaxis(cell_offsets(axes) * PER_HEX + RADIUS, -1, 0).astype(np.float32, order="C")
    folded = cv2.remap(cell, x, y, cv2.INTER_LINEAR).astype(np.float32)
    return np.asarray(folded - folded.mean(), np.float32)


def symmetric(cell: Signal) -> Signal:
    """What a cell shares with its turned copies: the grid without numbers and symbols, exactly centred."""
    for _ in range(2):
        offset = Template(_turned_mean(cell), reach=2).locate(np.pad(cell, 2)[None])[0][0] * PER_HEX
        cell = cv2.warpAffine(cell, np.column_stack([np.eye(2), -offset]), cell.shape).astype(np.float32)
    return _turned_mean(cell)


def _turned_mean(cell: Signal) -> Signal:
    warps = (cv2.getRotationMatrix2D((RADIUS, RADIUS), angle, 1) for angle in range(0, 360, 60))
    mean: Signal = np.mean([cv2.warpAffine(cell, warp, cell.shape) for warp in warps], axis=0)
    return mean


class Template:
    """A picture of a hex, to be slid over patches of an ink picture."""

    def __init__(self, cell: Signal, reach: int = REACH) -> None:
        picture = (cell - cell[_DISC > 0].mean()) * _DISC
        self.picture: Signal = picture / (np.linalg.norm(picture) + 1e-6)
        self.reach = reach
        # One row for each shift, so that a matrix product tries them all on many patches.
        side = 2 * (RADIUS + reach) + 1
        windows = np.lib.stride_tricks.sliding_window_view(np.pad(self.picture, 2 * reach), (side, side))
        self._shifted = windows[::-1, ::-1].reshape(-1, side * side)

    def locate(self, patches: Signal) -> tuple[Floats, Floats]:
        """Where the hex lies in each patch, in hex units from its middle, and the correlation there."""
        count, width = len(patches), 2 * self.reach + 1
        flat = patches.reshape(count, -1)
        energy = np.einsum("ij,ij->i", flat, flat) * _DISC.sum() / flat.shape[1]
        scores = (flat @ self._shifted.T / np.sqrt(energy + 20)[:, None]).reshape(count, width, width)
        # A line that is dark on clear ground can be light on woods.
        inverted = -_INVERTED * scores.min(axis=(1, 2)) > scores.max(axis=(1, 2))
        scores[inverted] *= -1
        shifts = np.arange(1, width - 1) - self.reach
        nearness = 1 - 0.3 * (shifts[:, None] ** 2 + shifts**2) / REACH**2
        y, x = np.divmod((scores[:, 1:-1, 1:-1] * nearness).reshape(count, -1).argmax(axis=1), width - 2)
        each, y, x = np.arange(count), y + 1, x + 1
        top = scores[each, y, x]
        dx = parabolic_peak(scores[each, y, x - 1], top, scores[each, y, x + 1])
        dy = parabolic_peak(scores[each, y - 1, x], top, scores[each, y + 1, x])
        offsets = np.column_stack([x + dx, y + dy]) - self.reach
        still_rising = np.abs(offsets).max(axis=1) >= self.reach - 0.5
        return offsets / PER_HEX, np.where(still_rising, 0, top).astype(np.float64)

    def find(self, ink: Plane, centers: Floats, frames: Floats) -> tuple[Floats, Floats]:
        """The best centre near each of `centers`, and its correlation."""
        found, scores = centers.copy(), np.zeros(len(centers))
        for some in batches(len(centers)):
            patches = ink_patches(ink, centers[some], frames[some], RADIUS + self.reach, PER_HEX)
            offsets, scores[some] = self.locate(patches)
            found[some] += np.einsum("ni,nij->nj", offsets, frames[some])
        return found, scores

    def find_phase(self, ink: Plane, centers: Floats, frames: Floats, axes: Floats) -> tuple[Floats, Floats]:
        """The offset of the grid around each centre, however large, and its correlation, from nine cells at once."""
        pattern = as_folded(self.picture, axes)
        spectrum = np.fft.rfft2(pattern / (np.linalg.norm(pattern) + 1e-6)).conj()
        places, scores = np.zeros(len(centers), np.intp), np.zeros(len(centers))
        for some in batches(len(centers)):
            nines = ink_patches(ink, centers[some], axes @ frames[some], 3 * CELL // 2, CELL)[:, :-1, :-1]
            cells = np.ascontiguousarray(nines).reshape(-1, 3, CELL, 3, CELL).mean(axis=1).mean(axis=2)
            cells = np.roll(cells, (CELL // 2, CELL // 2), axis=(1, 2))
            matches = np.fft.irfft2(np.fft.rfft2(cells) * spectrum).reshape(len(cells), -1)
            places[some] = matches.argmax(axis=1)
            scores[some] = matches.max(axis=1) / np.sqrt((cells**2).sum(axis=(1, 2)) + 5)
        return cell_offsets(axes).reshape(-1, 2)[places], scores
