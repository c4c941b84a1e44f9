"""Lifting ink off its ground and laying it on another, and the masks and colour statistics that go with that.

Pictures are (height, width, 3) from 0 to 255. A cutout has a fourth channel, its opacity from 0 to 1, by which its
colours are premultiplied. Differences of colour are Euclidean in RGB.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

_LEVELS = 16  # of each channel, in a histogram
_NOISE = 12.0  # a difference of colour that paper and JPEG make by themselves
_MIN_CONTRAST = 110.0  # a thin line that differs less from its ground is taken to cover only part of its pixels


def length(colors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("...c,...c->...", colors, colors)))


def blurred(values: Floats | Mask, sigma: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(values.astype(np.float32), (0, 0), sigma), np.float32)


def disc(radius: float) -> NDArray[np.uint8]:
    offsets = np.arange(-int(radius), int(radius) + 1)
    return np.asarray(np.hypot(offsets, offsets[:, None]) <= radius + 0.01, np.uint8)


def dilated(mask: Mask, radius: float) -> Mask:
    return np.asarray(cv2.dilate(mask.astype(np.uint8), disc(radius)) > 0)


def eroded(mask: Mask, radius: float) -> Mask:
    return ~dilated(~mask, radius)


def opened(mask: Mask, radius: float) -> Mask:
    return dilated(eroded(mask, radius), radius)


def closed(mask: Mask, radius: float) -> Mask:
    return eroded(dilated(mask, radius), radius)


def components(mask: Mask) -> list[Mask]:
    count, labels = cv2.connectedComponents(mask.astype(np.uint8))
    return [labels == label for label in range(1, count)]


def touching(mask: Mask, seeds: Mask) -> Mask:
    """The connected parts of a mask that hold a seed."""
    labels = cv2.connectedComponents(mask.astype(np.uint8))[1]
    return np.asarray(np.isin(labels, labels[seeds & mask]) & mask)


def without_holes(mask: Mask) -> Mask:
    rim = np.pad(np.zeros_like(mask), 1, constant_values=True)
    return ~touching(~np.pad(mask, 1), rim)[1:-1, 1:-1]


def mix(under: Floats, upper: Floats, share: Floats | Mask) -> Floats:
    return np.asarray(under + (upper - under) * share[..., None], np.float32)


def spread(values: Floats, known: Mask) -> Floats:
    """Smooth values for the pixels that are not known, by normalized convolution on a pyramid (push-pull)."""
    if not known.any():
        return np.zeros_like(values)
    weight = known.astype(np.float32)[..., None]
    levels = [np.dstack([values * weight, weight]).astype(np.float32)]
    while max(levels[-1].shape[:2]) > 1:
        levels.append(np.asarray(cv2.pyrDown(levels[-1]), np.float32))
    result = levels[-1][..., :3] / levels[-1][..., 3:]
    for level in reversed(levels[:-1]):
        coarse = np.asarray(cv2.resize(result, level.shape[1::-1]), np.float32)
        result = mix(coarse, level[..., :3] / np.maximum(level[..., 3:], 1e-6), np.minimum(level[..., 3] * 4, 1))
    return np.asarray(result, np.float32)


def cut_out(pixels: Floats, ground: Floats, mask: Mask, solid: Mask | None = None) -> Floats:
    """Difference matting: the ink within `mask`, given the ground beneath it. `solid` is known to be opaque."""
    contrast = length(pixels - ground) * mask
    opacity = contrast / np.maximum(cv2.dilate(contrast, disc(1.5)), _MIN_CONTRAST)
    is_ink = np.clip(contrast / _NOISE - 0.5, 0, 1)
    solid = eroded(contrast > 2 * _NOISE, 2) if solid is None else solid
    opacity, is_ink = np.maximum(opacity * is_ink, solid), np.maximum(is_ink, solid)
    return np.dstack([(pixels - ground) * is_ink[..., None] + ground * opacity[..., None], opacity]).astype(np.float32)


def tinted(opacity: Floats, color: Iterable[float]) -> Floats:
    return np.asarray(opacity[..., None] * np.array([*color, 1]), np.float32)


def over(cutout: Floats, ground: Floats) -> Floats:
    return np.asarray(cutout[..., :3] + ground * (1 - cutout[..., 3:]), np.float32)


def shifted(values: Floats, offset: complex) -> Floats:
    move = np.array([[1, 0, offset.real], [0, 1, offset.imag]], np.float32)
    size = values.shape[1::-1]
    return np.asarray(cv2.warpAffine(values, move, size, flags=cv2.INTER_LANCZOS4, borderMode=cv2.BORDER_REPLICATE))


def color_bins(colors: Floats) -> NDArray[np.intp]:
    levels = colors.clip(0, 255).astype(np.intp) * _LEVELS // 256
    return np.asarray(levels @ np.array([_LEVELS**2, _LEVELS, 1]))


def histogram(colors: Floats) -> Floats:
    """The share of each bin, with a little lent to the bins beside it."""
    counts = np.bincount(color_bins(colors).ravel(), minlength=_LEVELS**3).reshape((_LEVELS,) * 3).astype(np.float32)
    for axis in range(3):
        padded = np.moveaxis(counts, axis, 0)[[0, *range(_LEVELS), -1]]
        counts = np.moveaxis(0.7 * padded[1:-1] + 0.15 * (padded[2:] + padded[:-2]), 0, axis)
    return np.asarray(counts.ravel() / max(counts.sum(), 1), np.float32)


def distinctive(present: Floats, absent: Floats) -> Floats:
    """For each bin, from 0 to 1, how much more common it is in one histogram than in another."""
    return np.asarray(np.clip((present - absent) / (present + absent + 2e-5), 0, 1))


def common_colors(samples: list[Floats], min_share: float) -> Floats:
    """The colours, as (n, 3), that occur in at least this share of the samples."""
    seen = np.mean([histogram(sample) * len(sample) > 0.6 for sample in samples], axis=0)
    colors = np.concatenate(samples)
    bins = color_bins(colors)
    counts = np.bincount(bins, minlength=_LEVELS**3)
    kept = (seen >= min_share) & (counts > 0)
    sums = np.stack([np.bincount(bins, channel, _LEVELS**3) for channel in colors.T], axis=1)
    return np.asarray(sums[kept] / counts[kept, None], np.float32)


def distance_to(palette: Floats, pixels: Floats) -> Floats:
    """From each pixel's colour to the nearest of the palette."""
    colors = pixels.reshape(-1, 3)
    codes = (colors.clip(0, 255).astype(np.intp) >> 2) @ np.array([4096, 64, 1])
    _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
    nearest = np.full(len(first), np.inf, np.float32)
    for start in range(0, len(palette), 128):
        part = palette[start : start + 128]
        nearest = np.minimum(nearest, ((part**2).sum(axis=1) - 2 * colors[first] @ part.T).min(axis=1))
    squares = np.maximum(nearest + (colors[first] ** 2).sum(axis=1), 0)
    return np.asarray(np.sqrt(squares)[inverse].reshape(pixels.shape[:-1]))
