"""How a word is lettered. A map gives each kind of thing its own colour, size, slant and case."""

from __future__ import annotations

import math
import unicodedata
from collections import Counter
from dataclasses import dataclass

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Pixels
from mapkit.digitize.words.spelling import Word

_HEIGHT = 32  # of the picture that is measured
_MIDDLE = slice(_HEIGHT // 4, -_HEIGHT // 4)
_STROKE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9))  # wider than any stroke at that height
_SHEARS = np.linspace(-0.1, 0.4, 11)
_X_HEIGHT = 0.72  # of the height of capitals


@dataclass(frozen=True, eq=False)
class Lettering:
    ink: Floats  # in CIELAB, as it is seen
    color: Floats  # in CIELAB, as it would be in a thick stroke
    ground: Floats  # RGB
    is_light: bool  # lighter than its ground
    size: float  # about the height of a capital, in pixels
    slant: float  # 0 for roman and about 0.25 for italic
    is_capitals: bool
    script: str
    angle: float

    def vector(self) -> Floats:
        """In units in which words of one kind are about 1 apart."""
        turn = math.radians(self.angle)
        lightness, red, yellow = self.color.tolist()
        look = [lightness / 30, red / 25, yellow / 25, 2 * self.is_light, math.log(self.size) / 0.16, self.slant / 0.1]
        return np.array([*look, 1.5 * self.is_capitals, 6 * math.cos(turn), 6 * math.sin(turn)])


def lettering_of(pixels: Pixels, word: Word) -> Lettering:
    rgb = word.box.crop(pixels, _HEIGHT).astype(np.float32) / 255
    lightness = cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab)[..., 0]
    is_light = _is_light(lightness)
    strokes = cv2.morphologyEx(lightness, cv2.MORPH_TOPHAT if is_light else cv2.MORPH_BLACKHAT, _STROKE)
    low, high = np.quantile(strokes[_MIDDLE], (0.3, 0.9))
    ink, ground = (
        np.median(rgb[_MIDDLE][part], axis=0) for part in (strokes[_MIDDLE] >= high, strokes[_MIDDLE] <= low)
    )
    is_capitals = sum(map(str.islower, word.text)) <= 0.25 * word.letters
    size = _body_height(strokes) * word.box.height / _HEIGHT / (1 if is_capitals else _X_HEIGHT)
    colors = _lab(ink), _lab(_undiluted(ink, ground)), ground * 255
    return Lettering(*colors, is_light, size, _slant(strokes), is_capitals, script_of(word.text), word.box.angle)


def _is_light(lightness: cv2.typing.MatLike) -> bool:
    """The ground is what lies round the text, and also most of what lies among it."""
    low, middle, high = np.quantile(lightness[_MIDDLE], (0.05, 0.5, 0.95))
    around = np.median(lightness[[4, 5, 6, -7, -6, -5]])
    return bool((around + 2 * middle) / 3 < (low + high) / 2)


def _undiluted(ink: Floats, ground: Floats) -> Floats:
    """Thin strokes are a blend of ink and ground. This goes on from the blend as far as colours go."""
    change = ink - ground
    strongest = np.abs(change) > 0.6 * np.abs(change).max()
    room = (np.where(change < 0, ink, 1 - ink) / (np.abs(change) + 1e-6))[strongest].min(initial=2)
    return np.asarray((ink + room * change).clip(0, 1))


def _lab(rgb: Floats) -> Floats:
    return np.asarray(cv2.cvtColor(rgb.astype(np.float32)[None, None], cv2.COLOR_RGB2Lab)[0, 0], dtype=float)


def script_of(text: str) -> str:
    """The commonest script among a text's letters, such as LATIN. Chinese and Japanese count as one."""
    names = (unicodedata.name(letter, "?").split()[0].split("-")[0] for letter in text if letter.isalpha())
    scripts = Counter("CJK" if name in ("HIRAGANA", "KATAKANA") else name for name in names)
    return max(sorted(scripts), key=scripts.__getitem__, default="")


def _body_height(strokes: cv2.typing.MatLike) -> float:
    """How many rows, round the middle, are crossed by most of the strokes."""
    profile = np.abs(np.diff(strokes, axis=1)).mean(axis=1)
    floor, level = profile.min(), np.median(profile[_HEIGHT // 3 : -_HEIGHT // 3])
    is_body = profile > (floor + level) / 2
    above, below = is_body[: _HEIGHT // 2][::-1], is_body[_HEIGHT // 2 :]
    return max(float(np.cumprod(above).sum() + np.cumprod(below).sum()), _HEIGHT / 4)


def _slant(strokes: cv2.typing.MatLike) -> float:
    """The shear that stands the strokes upright, which makes the sums of the columns change most sharply."""

    def sharpness(shear: float) -> float:
        matrix = np.array([[1, shear, -shear * _HEIGHT / 2], [0, 1, 0]])
        upright = cv2.warpAffine(strokes, matrix, strokes.shape[::-1], flags=cv2.INTER_CUBIC)
        return float((np.diff(upright[_MIDDLE].sum(axis=0)) ** 2).sum())

    weights = np.array([sharpness(shear) for shear in _SHEARS]) + 1e-9
    return float(np.average(_SHEARS, weights=(weights / weights.max()) ** 8))
