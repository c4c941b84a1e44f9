"""A scan cut into blocks of a few hundred hexes, all at one scale and in even light."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from mapkit.digitize.hexes.light import light_gains
from mapkit.digitize.lattice import Floats, Indices, Lattice, Pixels, Singles, outline_share
from mapkit.digitize.patches import batches, cut_patches
from mapkit.geometry.hexes import Orientation

PITCH = 48  # pixels of a block between neighbouring centres
BLOCK = 18  # hexes across, at most
SIZE_STEP = 16  # the network halves a block four times


@cache
def hex_points(orientation: Orientation, step: float, limit: float = 1.0) -> tuple[Singles, Singles]:
    """A square mesh over a hex, as points x (x, y) in hex units, and each point's *reach*: 0 at the centre and 1 on the
    outline. `step` is in pixels of a block, and no point's reach is over `limit`."""
    axis = (np.arange(-PITCH // step, PITCH // step) + 0.5) * step / PITCH
    points = np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)
    reach = outline_share(points, orientation)
    return points[reach < limit].astype(np.float32), reach[reach < limit].astype(np.float32)


def fading(reach: Singles, full: float, none: float) -> Singles:
    """Weights that sum to 1: alike up to the reach `full`, and falling to nothing at `none`."""
    weights = np.interp(reach, (full, none), (1, 0))
    return np.asarray(weights / weights.sum(), np.float32)


def sample_colors(pixels: Pixels, lattice: Lattice, hexes: Indices | slice, points: Singles) -> Pixels:
    """Hexes x points x RGB: the nearest pixel to each point, given in hex units."""
    at = np.rint(lattice.centers[hexes, None] + points @ lattice.frames[hexes]).astype(np.intp)
    colors: Pixels = pixels[at[..., 1].clip(0, pixels.shape[0] - 1), at[..., 0].clip(0, pixels.shape[1] - 1)]
    return colors


@dataclass(frozen=True, eq=False)
class Block:
    """Some hexes with a margin round them. Positions are in its own pixels."""

    pixels: Pixels
    hexes: Indices
    centers: Singles
    frames: Singles
    outlines: Floats  # hexes x corners x (x, y), for those in the margin too

    def cells(self, points: Singles, stride: int = 1) -> Indices:
        """Hexes x points: where points in hex units fall, in a flattened plane that has cells of `stride` pixels."""
        x, y = (
            (self.frames[..., axis] / stride @ points.T + (self.centers[:, axis, None] + 0.5) / stride).astype(np.intp)
            for axis in (0, 1)
        )
        cells: Indices = y * (self.pixels.shape[1] // stride) + x
        return cells


class Artwork:
    def __init__(self, pixels: Pixels, lattice: Lattice) -> None:
        self._pixels, self.lattice, self._zoom = pixels, lattice, PITCH / lattice.spacing
        points, _ = hex_points(lattice.orientation, 4, 0.8)
        parts = [sample_colors(pixels, lattice, hexes, points) for hexes in batches(len(lattice))]
        self.glimpse: Pixels = np.concatenate(parts)  # hexes x a few points x RGB, as scanned
        self.gains = light_gains(np.median(self.glimpse, axis=1), lattice)

    def parts(self) -> list[Indices]:
        """The hexes of each block."""
        spots = self.lattice.centers - self.lattice.centers.min(axis=0)
        extent = spots.max(axis=0) + 1
        counts = np.ceil(extent / (BLOCK * self.lattice.spacing))
        numbers = np.floor(spots / extent * counts) @ (1, counts[0])
        return [np.flatnonzero(numbers == number) for number in np.unique(numbers)]

    def sample(self, count: int) -> Block:
        """Hexes to stand for all, one above another: those with the rarest colours, and random ones."""
        bins = (self.glimpse >> 5) @ np.array([64, 8, 1], dtype=np.uint16)
        rarity = 1 / np.maximum(np.bincount(bins.ravel()), bins.shape[1]).astype(np.float32)
        order = np.argsort(-rarity[bins].sum(axis=1), kind="stable")
        np.random.default_rng(0).shuffle(order[count // 4 :])
        hexes, side, fine = order[:count], PITCH * 4 // 3, math.ceil(1 / self._zoom)
        steps = self.lattice.frames[hexes] / (PITCH * fine)
        tiles = cut_patches(self._pixels, self.lattice.centers[hexes], steps, (side * fine,) * 2)
        column = cv2.resize(np.concatenate(tiles), (side, side * len(hexes)), interpolation=cv2.INTER_AREA)
        pixels = (column * self.gains[hexes].astype(np.float32).repeat(side, axis=0)[:, None]).clip(0, 255)
        centers = np.column_stack([np.zeros(len(hexes)), np.arange(len(hexes))]) * side + (side - 1) / 2
        frames = np.tile(PITCH * np.eye(2, dtype=np.float32), (len(hexes), 1, 1))
        return Block(pixels.astype(np.uint8), hexes, centers.astype(np.float32), frames, np.zeros((0, 6, 2)))

    def block(self, hexes: Indices) -> Block:
        """Beyond the image's edge lies its mirror image, which completes a hex that the edge cuts."""
        lattice, limits = self.lattice, np.array(self._pixels.shape[1::-1])
        centers, margin = lattice.centers[hexes], np.abs(lattice.frames[hexes]).max() + 1
        low = np.floor(centers.min(axis=0) - margin).astype(int)
        size = SIZE_STEP * np.ceil((centers.max(axis=0) + margin - low) * self._zoom / SIZE_STEP).astype(int)
        high = low + np.rint(size / self._zoom).astype(int)
        zoom, first, last = size / (high - low), low.clip(0, limits - 1), high.clip(1, limits)
        (left, top), (right, bottom) = (first - low).tolist(), (high - last).tolist()
        inside = self._pixels[first[1] : last[1], first[0] : last[0]]
        crop = cv2.copyMakeBorder(inside, top, bottom, left, right, cv2.BORDER_REFLECT)
        pixels = cv2.resize(crop, size.tolist(), interpolation=cv2.INTER_AREA if self._zoom < 1 else cv2.INTER_CUBIC)
        nodes = low + (np.indices((8, 8)).T + 0.5) / 8 * (high - low)
        gains = self.gains[hexes][np.square(nodes[:, :, None] - centers).sum(axis=3).argmin(axis=2)]
        light = cv2.resize(np.rint(100 * gains).astype(np.uint8), size.tolist())
        near = ((lattice.centers > low - margin) & (lattice.centers < high + margin)).all(axis=1)
        return Block(
            np.asarray(cv2.multiply(pixels, light, scale=1 / 100), np.uint8),
            hexes,
            ((centers + 0.5 - low) * zoom - 0.5).astype(np.float32),
            (lattice.frames[hexes] * zoom).astype(np.float32),
            (lattice.corners[near] + 0.5 - low) * zoom - 0.5,
        )
