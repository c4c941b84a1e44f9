"""Random patterns that cover an area, as the share of each pixel that an ink covers."""

from functools import cache

import cv2
import numpy as np
from palette import SPACING, log_uniform, noise, pick
from pens import strokes

STOCK = 900  # textures are slow to draw, so maps take different parts of these


def texture(rng, size):
    """`size` x `size`, from 0 to 255."""
    top, left = rng.integers(SPACING, size=2)
    part = _drawn(int(rng.integers(STOCK)), size + SPACING)[top : top + size, left : left + size]
    return cv2.flip(part, int(rng.integers(-1, 2)))


@cache
def _drawn(number, size):
    rng, mask = np.random.default_rng(number), np.zeros((size, size), np.uint8)
    grain, area = log_uniform(rng, 2.5, 20), (size / 670) ** 2
    match number % 10:
        case 0 | 1:  # mottling
            field = noise(rng, size, grain, pick(rng, [1, 1, log_uniform(rng, 0.4, 4)])) - rng.uniform(0, 1.1)
            share = 0.5 + log_uniform(rng, 0.4, 6) * (field + noise(rng, size, grain / 2) / 2)
        case 2:  # relief
            height = np.abs(noise(rng, size, 2.5 * grain + 4)) + 0.3 * noise(rng, size, grain + 1)
            share = (height - np.roll(height, (1, 1), (0, 1))) * (grain + 2) * log_uniform(rng, 0.3, 1.2)
        case 3:  # contours, whole or in pieces
            grain = log_uniform(rng, 10, 70)
            share = (np.cos(noise(rng, size, grain) * grain / log_uniform(rng, 3, 10)) - 0.7) * 5
            share *= noise(rng, size, grain) > pick(rng, [-9, -1, 0])
        case 4 | 5:  # hatching, ruled or as fields
            y, x = np.ogrid[:size, :size]
            turn = rng.uniform(0, np.pi) + (number % 2) * np.floor(noise(rng, size, 70))
            bend, period = pick(rng, [0, 4]) * noise(rng, size, 60), log_uniform(rng, 5, 18)
            turns = (turn, turn + np.pi / 2)[: pick(rng, [1, 1, 2])]
            waves = [np.cos((x * np.cos(a) + y * np.sin(a)) * (2 * np.pi / period) + bend) for a in turns]
            share = (np.max(waves, axis=0) - rng.uniform(0, 0.7)) * 3
        case 6:  # stipple
            spots = rng.uniform(0, size, (int(rng.uniform(0.1, 0.5) * (size / (grain + 2)) ** 2), 1, 2))
            strokes(mask, spots.repeat(2, axis=1), 255, (grain + 2) * 0.7 / SPACING)
            return mask
        case 7 | 8:  # pen strokes
            count, heading = int(rng.uniform(300, 1800) * area), rng.uniform(0, np.pi)
            turns = heading + rng.normal(0, rng.uniform(0.1, 0.9), (count, 1)) + rng.normal(0, 0.4, (count, 6))
            moves = rng.uniform(2, 9) * np.stack([np.cos(turns), np.sin(turns)], axis=2)
            strokes(mask, rng.uniform(0, size, (count, 1, 2)) + moves.cumsum(axis=1), 255, rng.uniform(0.015, 0.04))
            return mask
        case _:  # veins
            share = (np.abs(noise(rng, size, 1.5 * grain)) < rng.uniform(0.1, 0.3)) & (noise(rng, size, 2 * grain) > 0)
    return np.uint8(255 * np.clip(share, 0, 1))
