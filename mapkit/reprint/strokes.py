"""The look of a route or barrier, taken from straightened strips of it, and laid along any other course."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from mapkit.reprint.canvas import Window
from mapkit.reprint.contents import Line, Points
from mapkit.reprint.courses import band, best_path, normals, resampled, smoothed, strip
from mapkit.reprint.ground import Ground
from mapkit.reprint.matting import (
    Floats,
    closed,
    color_bins,
    cut_out,
    distinctive,
    eroded,
    histogram,
    length,
    tinted,
    touching,
)

_MAX_SAMPLES, _MAX_SWATCHES = 28, 3
_STEP = 0.5  # pixels between a swatch's rows and columns; finer than the print, as it is resampled twice
_REACH = {"routes": 0.16, "barriers": 0.24}  # in spacings: how far the ink may lie from where the map has the line
_MIN_INKED = 0.3  # share of the length of its samples; below it a class is not on the print
_PLAIN_WIDTH = {"routes": 0.05, "barriers": 0.075}  # in spacings


@dataclass(frozen=True)
class Swatch:
    """A straight piece of a line, as a cutout with a row for each step along it. `wander` is how far it strayed."""

    cutout: Floats
    wander: Floats

    def along(self, course: Points, window: Window) -> Floats:
        """The piece bent along a course, and repeated back and forth if it is too short."""
        course, half = resampled(course), self.cutout.shape[1] // 2
        near = band(window, course, half * _STEP + 2)
        points = window.points[near]
        nearest = np.array([abs(point - course).argmin() for point in points], int)
        local = (points - course[nearest]) * normals(course)[nearest].conj()
        along = nearest - local.imag
        beyond = np.maximum(0, np.maximum(-along, along - len(course) + 1))
        rows, columns = np.zeros(window.shape, np.float32), np.zeros(window.shape, np.float32)
        rows[near] = along / _STEP
        columns[near] = np.clip(half + np.copysign(np.hypot(local.real, beyond), local.real) / _STEP, 0, 2 * half)
        bent = cv2.remap(self.cutout, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        return np.asarray(bent * near[..., None], np.float32)


class Stroke:
    """One class of line. Without samples that show it, it is not `is_printed`, and is a plain line of `color`."""

    def __init__(self, ground: Ground, layer: str, lines: list[Line], color: tuple[int, int, int]) -> None:
        self._ground, self._canvas, self._spacing = ground, ground.canvas, ground.spacing
        self._offsets = np.arange(-round(_REACH[layer] * self._spacing), round(_REACH[layer] * self._spacing) + 1.0)
        self.traced = cache(self._traced)
        self.half_width = max(0.75, _PLAIN_WIDTH[layer] * self._spacing / 2)
        self.swatches: list[Swatch] = []
        if samples := self._chosen(lines):
            self._learn_colors(samples, layer)
            self._learn_swatches(samples)
        self.is_printed = bool(self.swatches)
        if not self.is_printed:
            across = abs(np.arange(-(steps := round((self.half_width + 2) / _STEP)), steps + 1)) * _STEP
            opacity = np.tile(np.clip((self.half_width - across) / 1.2 + 0.5, 0, 1), (2, 1))
            self.swatches = [Swatch(tinted(opacity, color), np.zeros(2))]
        cutout = self.swatches[0].cutout[::2, ::2]
        self.colors = cutout[cutout[..., 3] > 0.6][:, :3] / cutout[cutout[..., 3] > 0.6][:, 3:]
        self.rounding = (0.13 if layer == "routes" else 0.02) * self._spacing

    def ink(self, pixels: Floats) -> Floats:
        """From 0 to 1, how surely each pixel's colour is this line's."""
        return np.asarray(self._ink[color_bins(pixels)])

    def course_of(self, line: Line) -> Points:
        """The middle of a printed line's ink."""
        return self.traced(line) if self.is_printed else resampled(line.course)

    def _traced(self, line: Line) -> Points:
        course = smoothed(resampled(line.course), 0.04 * self._spacing)
        scores = self.ink(self._canvas.sample(strip(course, self._offsets)))
        ridge = cv2.GaussianBlur(scores, (0, 0), self._blur, None, 0.03 * self._spacing, cv2.BORDER_CONSTANT)
        path = best_path(ridge - 0.12 * (self._offsets / self._offsets[-1]) ** 2, 0.12)
        moved = course + normals(course) * (path + self._offsets[0])
        return resampled(smoothed(moved, max(1.5, 0.035 * self._spacing)))

    def _chosen(self, lines: list[Line]) -> list[Line]:
        printed, spacing = self._ground.printed, self._spacing
        usable = [line for line in lines if all(self._canvas.holds(point) for point in line.points)]
        luck = np.random.default_rng(0).random(len(usable))
        costs = [
            sum(other.name != line.name for other in printed.lines[line.cell])
            + len(printed.features[line.cell])
            + 3 * (abs(line.points[0] - line.points[-1]) < (0.75 if line.layer == "routes" else 0.3) * spacing)
            for line in usable
        ]
        return [usable[index] for index in np.argsort(costs + 1.5 * luck)[:_MAX_SAMPLES]]

    def _learn_colors(self, samples: list[Line], layer: str) -> None:
        """The line's colours are those that are more common on it than beside it, or than on a bare hexside."""
        offsets = np.arange(-round(0.36 * self._spacing), round(0.36 * self._spacing) + 1.0)
        each = [self._canvas.sample(strip(_middle(resampled(line.course, 2), 6), offsets)) for line in samples]
        strips, is_near = np.concatenate(each), abs(offsets) <= _REACH[layer] * self._spacing / 2
        # Beside a few samples lies more of the same line, or a sea in the colour of rivers.
        flanks = [histogram(pixels[:, abs(offsets) > _REACH[layer] * self._spacing]) for pixels in each]
        absent = _usual(flanks)
        if layer == "barriers" and (bare := self._bare_sides(samples)):
            sides = [self._canvas.sample(strip(_middle(resampled(side, 2), 6), offsets[is_near])) for side in bare]
            absent = np.maximum(absent, _usual([histogram(pixels) for pixels in sides]))
        self._ink = np.clip(
            2 * distinctive(_usual([histogram(pixels[:, is_near]) for pixels in each]), absent) - 0.5, 0, 1
        )
        widths = self.ink(strips[:, abs(offsets) <= self._offsets[-1]]).sum(axis=1)
        self._blur = max(1.0, float(np.quantile(widths, 0.6)) / 2.2)

    def _bare_sides(self, samples: list[Line]) -> list[Points]:
        geometry, printed = self._ground.geometry, self._ground.printed
        cells = dict.fromkeys(near for line in samples for near in geometry.neighbours(line.cell))
        bare = [cell for cell in cells if cell in printed.terrain and not printed.lines[cell]]
        return [geometry.side(cell, (index + turn) % 6) for index, cell in enumerate(bare[:20]) for turn in (0, 3)]

    def _learn_swatches(self, samples: list[Line]) -> None:
        steps = round(0.2 * self._spacing / _STEP) + 8
        offsets = np.arange(-steps, steps + 1) * _STEP
        strips = [self._canvas.sample(strip(resampled(self.traced(line), _STEP), offsets)) for line in samples]
        strips = [_middle(pixels, 9) for pixels in strips]
        profile = np.median([self.ink(pixels).mean(axis=0) for pixels in strips], axis=0)
        floor = float(np.quantile(profile, 0.1))
        if profile.max() - floor < _MIN_INKED:
            return
        # A casing may be in an ink that is common elsewhere, so go by the difference from the ground too.
        is_far = abs(offsets) > offsets[-1] - 2
        apart = [length(pixels - np.median(pixels[:, is_far], axis=(0, 1))).mean(axis=0) for pixels in strips]
        contrast = np.median(apart, axis=0) - np.median(apart, axis=0)[is_far].mean()
        inked = (profile > floor + 0.2 * (profile.max() - floor)) | (contrast > max(15, 0.25 * contrast.max()))
        inked = touching(closed(inked[None], 2), (profile == profile.max())[None])[0] & (
            abs(offsets) <= 0.2 * self._spacing
        )
        self.half_width = max(0.75, float(abs(offsets[inked]).max(initial=0)))
        kept = abs(offsets) <= self.half_width + 3.5
        strips = [pixels[:, kept] for pixels in strips]
        is_unbroken = eroded(closed(profile[None, kept] > 0.7, 4), 2)
        inside = abs(offsets[kept]) <= self.half_width + 1.5
        usual = np.median([pixels[:, inside].mean(axis=0) for pixels in strips], axis=0)
        found = []
        for line, pixels in zip(samples, strips, strict=True):
            flanks = [np.median(pixels[:, ~inside & (side * offsets[kept] > 0)], axis=(0, 1)) for side in (-1, 1)]
            ground = np.broadcast_to(np.linspace(flanks[0], flanks[1], kept.sum(), dtype=np.float32), pixels.shape)
            roughness = length(pixels - ground)[:, ~inside].mean() + length(flanks[0] - flanks[1]) / 4
            oddness = length(pixels[:, inside].mean(axis=0) - usual).mean() / 3
            strangers = ((length(pixels - ground) > 60) & (self.ink(pixels) < 0.2)).mean()
            lack = abs(self.ink(pixels).mean(axis=0) - profile[kept]).mean()
            cost = roughness + oddness + 60 * strangers + 60 * lack + 6 * self._spacing / (len(pixels) * _STEP)
            solid = eroded((length(pixels - ground) > 24) & inside, 4) | is_unbroken
            cutout = cut_out(pixels, ground, np.broadcast_to(inside, pixels.shape[:2]), solid)
            wander = ((self.traced(line) - line.points[0]) * normals(resampled(line.course))[0].conj()).real
            found.append((float(cost), Swatch(_whole_dashes(cutout), wander)))
        found.sort(key=lambda pair: pair[0])
        self.swatches = [swatch for cost, swatch in found[:_MAX_SWATCHES] if cost <= 1.25 * found[0][0]]


def _middle(values: NDArray[Any], parts: int) -> NDArray[Any]:
    """Without one of so many parts at each end, where other lines join."""
    return values[len(values) // parts : len(values) - len(values) // parts]


def _usual(histograms: list[Floats]) -> Floats:
    return np.asarray(np.minimum(np.mean(histograms, axis=0), 3 * np.quantile(histograms, 0.7, axis=0)))


def _whole_dashes(cutout: Floats) -> Floats:
    """Cut in the middle of a gap at each end, so that a mirrored copy keeps the rhythm of dashes, dots or ties."""
    ink = cv2.GaussianBlur(cutout[..., 3].sum(axis=1, keepdims=True), (0, 0), 2.5).ravel()
    third = len(ink) // 3
    if third < 4 or ink.min() > 0.7 * ink.max():
        return cutout
    gaps = np.flatnonzero(np.diff((ink < (ink.min() + ink.max()) / 2).astype(int), prepend=0, append=0)).reshape(-1, 2)
    middles = [(start + end) // 2 for start, end in gaps if start > 0 and end < len(ink)]
    return cutout[middles[0] : middles[-1]] if middles and middles[-1] - middles[0] > third else cutout
