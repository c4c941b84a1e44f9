"""Features: finding one in a hex by the colours that only hexes with it have, and cutting it out."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from mapkit.geometry.hexes import Axial
from mapkit.reprint.ground import Ground
from mapkit.reprint.matting import (
    Floats,
    Mask,
    closed,
    color_bins,
    components,
    cut_out,
    dilated,
    distance_to,
    distinctive,
    eroded,
    histogram,
    length,
    mix,
    opened,
    spread,
    touching,
    without_holes,
)

_MAX_SAMPLES = 24
_MIN_SIZE = 0.05  # in spacings, the side of a square with the area of the smallest symbol


class Symbol:
    """One class of feature. `line_mask` gives the ink of the routes and barriers in a hex's tile."""

    def __init__(self, ground: Ground, name: str, line_mask: Callable[[Axial], Mask]) -> None:
        self._ground, self._name, self._line_mask = ground, name, line_mask
        self._printed, self._spacing = ground.printed, ground.spacing
        self.mask = lru_cache(maxsize=128)(self._mask)
        cells = [cell for cell in self._printed.terrain if name in self._printed.features[cell]]
        luck = np.random.default_rng(0).random(len(cells))
        order = np.argsort([self._clutter(cell) for cell in cells] + luck)
        self._samples = [cells[index] for index in order[:_MAX_SAMPLES]]
        self._ink = histogram(np.zeros((0, 3)))
        if self._samples:
            self._learn_colors()
        found = [cell for cell in self._samples if self.mask(cell).any()]
        self._samples = found if 2 * len(found) >= len(self._samples) else []
        self.is_printed = bool(self._samples)
        # A feature such as a stream or a shore goes on in the next hex, and cannot be moved about.
        at_outline = [
            (self.mask(cell) & ~ground.interior).sum() > 0.02 * self.mask(cell).sum() for cell in self._samples
        ]
        self.runs_on = sum(at_outline) > 0.6 * len(at_outline)

    def cutout_for(self, cell: Axial, sides: list[bool]) -> Floats:
        """The cleanest and most typical sample, as a tile. `sides` says which neighbours will have the feature too."""
        masks = [self.mask(sample) for sample in self._samples]
        areas = np.log([mask.sum() for mask in masks])
        shares = np.sqrt(
            [histogram(self._ground.tile(at)[mask]) for at, mask in zip(self._samples, masks, strict=True)]
        )
        costs = 2 * abs(areas - np.median(areas)) - 3 * shares @ np.sqrt(np.mean(shares**2, axis=0))
        for index, (sample, mask) in enumerate(zip(self._samples, masks, strict=True)):
            around = dilated(mask, 4) & ~dilated(mask, 1.5) & self._ground.interior
            crowding = self._ground.foreign(sample, self._ground.tile(sample))[around].sum() / max(around.sum(), 1)
            costs[index] += 0.3 * self._clutter(sample) + 2 * crowding + 3 * self._line_mask(sample)[mask].mean()
            costs[index] += 0.3 * (self._printed.terrain[sample] != self._printed.terrain.get(cell))
            if self.runs_on:
                theirs = [
                    self._name in self._printed.features[near] for near in self._ground.geometry.neighbours(sample)
                ]
                costs[index] += 0.5 * np.not_equal(sides, theirs).sum()
        best = int(costs.argmin())
        ground, sample, mask = self._ground, self._samples[best], masks[best]
        tile = ground.tile(sample)
        # The sample's own name and number must not come along.
        writing = dilated(ground.lettering(sample)[1] | ground.number(sample, tile), 1.5) & mask
        if 0 < writing.sum() < 0.5 * mask.sum():
            tile = mix(tile, spread(tile, eroded(mask, 1) & ~writing), writing)
        is_pattern = distance_to(ground.own_colors(sample), tile) < 14
        rim = dilated(mask, 1.5) & ground.interior & ~is_pattern
        clear = ~dilated(mask, 1.5) & ~dilated(self._line_mask(sample), 1) & ground.interior
        return cut_out(tile, spread(tile, clear), rim | eroded(mask, 1), eroded(mask, 1.5))

    def _clutter(self, cell: Axial) -> int:
        return 2 * len(self._printed.features[cell]) + len(self._printed.lines[cell])

    def _learn_colors(self) -> None:
        """Compare each sample with the hex most like it that lacks the feature."""
        printed, ground = self._printed, self._ground
        others = [cell for cell in printed.terrain if self._name not in printed.features[cell]]
        kinds: dict[tuple[str, frozenset[str]], list[Axial]] = {}
        for cell in others:
            kinds.setdefault((printed.terrain[cell], self._classes(cell)), []).append(cell)
        controls = []
        for sample in self._samples:
            own = self._classes(sample)
            alike = sorted(
                kinds,
                key=lambda kind: len(own - kind[1]) + 0.4 * len(kind[1] - own) + (kind[0] != printed.terrain[sample]),
            )
            for kind in alike[:3]:
                controls += sorted(kinds[kind], key=lambda cell: abs(complex(*cell) - complex(*sample)))[:2]
        present = np.array([histogram(ground.tile(cell)[ground.interior]) for cell in self._samples])
        absent = [histogram(ground.tile(cell)[ground.interior]) for cell in dict.fromkeys(controls)] or [0 * present[0]]
        typical = np.minimum(present.mean(axis=0), 2 * np.quantile(present, 0.6, axis=0))
        # A port may mostly stand beside a city, whose colours are then common in its hexes without being its own.
        company = np.array([len(printed.features[cell]) for cell in self._samples])
        typical = np.minimum(typical, 2 * present[company == company.min()].mean(axis=0))
        self._ink = distinctive(typical, np.mean(absent, axis=0))

    def _classes(self, cell: Axial) -> frozenset[str]:
        names = [*self._printed.features[cell], *(line.name for line in self._printed.lines[cell])]
        return frozenset(names) - {self._name}

    def _mask(self, cell: Axial) -> Mask:
        ground, spacing = self._ground, self._spacing
        tile, depth = ground.tile(cell), ground.depth(cell)
        ink = self._ink[color_bins(tile)]
        is_foreign = (
            distance_to(ground.own_colors(cell), tile) > 20 if ground.has(self._printed.terrain[cell]) else ink > 0
        )
        # A terrain's pattern may be in the symbol's own ink, but is not as solid.
        seeds = (ink > 0.45) & is_foreign | opened(ink > 0.3, max(2, 0.05 * spacing))
        thin = self._line_mask(cell) | dilated(ground.number(cell, tile), 1) | ~ground.interior
        solid = opened(seeds, max(2, 0.06 * spacing))
        seeds &= (~thin | dilated(solid, 1) | (ink > 0.9) & ~self._line_mask(cell)) & (depth > -0.5)
        parts = components(closed(seeds, max(1.5, 0.03 * spacing)))
        weights = [float((ink[part & seeds] ** 2).sum() + 2 * solid[part].sum()) for part in parts]
        if not parts or max(weights) < (_MIN_SIZE * spacing) ** 2:
            return np.zeros_like(seeds)
        # Other parts belong to it if they are of its colours, and either large or as solid as a house beside a road.
        main = np.sqrt(histogram(tile[parts[int(np.argmax(weights))]]))
        blocks = opened(seeds, max(1.5, 0.04 * spacing))
        mask = np.zeros_like(seeds)
        for part, weight in zip(parts, weights, strict=True):
            if np.sqrt(histogram(tile[part])) @ main > 0.45 and (
                weight > 0.3 * max(weights) or blocks[part].mean() > 0.5
            ):
                mask |= part
        mask = without_holes(mask)
        # Its outline may be in an ink that other things have too.
        reach = dilated(mask, max(2, 0.04 * spacing))
        outline = reach & ~thin & (length(tile - spread(tile, ~reach & ~thin)) > 45)
        return without_holes(closed(touching(mask | outline, mask), 1.5)) & (depth > -0.5)
