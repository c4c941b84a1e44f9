"""Reading a name with care. Roads and grid lines cross it, and each view of it is misread in a different way.

The spellings that any view suggests are scored in all of them. Accents, stray signs and odd capitals must earn their
place, since a line that touches a letter looks like one, and words that the map has elsewhere are favoured.
"""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from mapkit.digitize.lattice import Floats, Pixels
from mapkit.digitize.numbers.recognition import LINE_HEIGHT
from mapkit.digitize.words.boxes import Box
from mapkit.digitize.words.lettering import Lettering, script_of
from mapkit.digitize.words.spelling import View, Word, view, view_of

_SURE = 0.97
_REACH = 1.6  # heights by which a box may have cut its word short
_INK_VIEWS = ((1.0, 0.6), (1.4, 0.75), (1.9, 0.6))  # the stretch and the tolerance of each
_MAX_LOSS = 7.0  # one view cannot count for more than this against a spelling, in log chance
_ACCENT_COST = 2.5  # these three are in mean log chance
_ODDITY_COST = 4.0
_KNOWN_WORD_GAIN = 2.0
_STROKED = str.maketrans("łŁøØđĐ", "lLoOdD")
_STRAY_SIGNS = re.compile(r"[^\w\s'’.\-/&()]|_|^[\W_]+|[^\w.)'’]+$")  # noqa: RUF001
_MISSING_SPACE = re.compile(r"(?<=[a-z.])(?<!\bMc)(?<!\bMac)(?<!\bDe)(?=[A-Z][a-z])")
_STRAY_SPACE = re.compile(r"(?<=^[B-HJ-NP-XZ]) (?=[A-Z]{3})")
_HEX_NUMBER = re.compile(r"^\d[\d.]{2,}(?![\d.]|st|nd|rd|th)|\d[\d.]{2,}$")


@dataclass(frozen=True)
class Spelling:
    text: str
    chance: float  # that it is right


def proofread(pixels: Pixels, line: Word, lettering: Lettering, vocabulary: Collection[str]) -> Spelling:
    """`vocabulary` has the words that are surely printed elsewhere."""
    box = _completed(pixels, line, lettering)
    box = replace(box, height=min(box.height, 2 * lettering.size)).grown(0.2 * lettering.size, 0)
    height = box.height
    views = [
        view(pixels, box.grown(0, -0.08 * height), 1.2),
        view(pixels, box.grown(0.2 * height, 0.08 * height), 2.2),
        *(view_of(_ink_alone(pixels, box, lettering, *look), box) for look in _INK_VIEWS),
    ]
    seen = [one.word().text for one in views]
    choices = sorted({choice for text in (line.text, *seen) for choice in _variants(text, vocabulary)} - {""})
    if not choices:
        return Spelling("", 0.0)
    fits = np.array([[one.likelihood(choice) for choice in choices] for one in views])
    best = fits.max(axis=1, keepdims=True)
    scores = (fits - best).clip(-_MAX_LOSS).mean(axis=0) + [_prior(choice, vocabulary) for choice in choices]
    if line.confidence > _SURE:
        scores -= [_ODDITY_COST * _adds_a_stroke(choice, line.text) for choice in choices]
    text = choices[int(scores.argmax())]
    alike = np.array([_squeezed(choice) == _squeezed(text) for choice in choices])
    margin = scores.max() - scores[~alike].max(initial=scores.max() - _MAX_LOSS)
    legibility = float(np.exp(np.median(fits[:, scores.argmax()]) / 3))
    spacings = [one for one in map(cleaned, (line.text, *seen)) if _squeezed(one) == _squeezed(text)] or [text]
    return Spelling(_spaced(spacings), legibility / (1 + float(np.exp(-margin))))


def cleaned(text: str) -> str:
    """Without a hex number that it touches, or the signs that lines and symbols are read as."""
    text = _STRAY_SIGNS.sub("", _HEX_NUMBER.sub("", unicodedata.normalize("NFC", text)))
    return re.sub(r"(?<=\w{4})\.$", "", " ".join(text.split()))


def without_accents(text: str) -> str:
    if script_of(text) != "LATIN":
        return text
    return "".join(c for c in unicodedata.normalize("NFD", text.translate(_STROKED)) if not unicodedata.combining(c))


def _spaced(spellings: list[str]) -> str:
    """One text from several with the same letters. Spaces are missed more often than they are imagined."""
    signs = [re.split(r"[^\W_]", spelling) for spelling in spellings]
    text, letters = "", _squeezed(spellings[0])
    for index, votes in enumerate(map(Counter, zip(*signs, strict=True))):
        sign = max(sorted(votes), key=lambda sign: votes[sign] * (2.1 if sign == " " else 1.1 if sign else 1))
        text += sign + letters[index : index + 1]
    return _STRAY_SPACE.sub("", _MISSING_SPACE.sub(" ", text))


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def _variants(text: str, vocabulary: Collection[str]) -> Iterator[str]:
    text = cleaned(text)
    yield from (text, without_accents(text), re.sub(r"^\w(?=[A-Z][a-z]{2})", "", text))
    words = text.split()
    yield re.sub(r"^(?:l|1)(?=[a-z]{2})", "I", text)
    yield text[:1].upper() + text[1:]
    yield " ".join(next(iter(difflib.get_close_matches(word, vocabulary, 1, 0.72)), word) for word in words)


def _prior(text: str, vocabulary: Collection[str]) -> float:
    accents = sum(without_accents(letter) != letter for letter in text)
    oddities = len(re.findall(r"[A-Z]{2}[a-z]{2}|[a-z][A-Z]\b|[A-Z]{2}[a-z]|[A-Za-z]\d|\d[A-Z]{2}", text))
    oddities += len({script_of(letter) for letter in text if letter.isalpha()}) > 1
    oddities += text[0].islower() and not text.startswith(("al", "el", "de", "l'", "la ", "le "))
    is_known = any(word in vocabulary for word in text.split())
    return _KNOWN_WORD_GAIN * is_known - _ACCENT_COST * accents - _ODDITY_COST * oddities


def _adds_a_stroke(choice: str, text: str) -> bool:
    """Whether it is the text with one more letter at either end, of a kind that a grid line is read as."""
    return text[:1].isupper() and choice != text and bool(re.fullmatch(f"[IJLTl]?{re.escape(text)}[IJLTl]?", choice))


def _completed(pixels: Pixels, line: Word, lettering: Lettering) -> Box:
    """The box, longer where letters go on without a gap beyond its ends."""
    box = line.box
    wide = box.grown(_REACH * box.height, 0)
    ends = [
        _ends(one, box) for one in (view(pixels, wide), view_of(_ink_alone(pixels, wide, lettering, 1.0, 0.7), wide))
    ]
    gains = np.abs(ends) - box.width / 2
    # One more letter, or more letters on a word that was surely read, are believed only if both views have them.
    gained = np.where(
        (gains.max(axis=0) > 1.5 * lettering.size) & (line.confidence < _SURE), gains.max(axis=0), gains.min(axis=0)
    )
    left, right = ((gained + box.width / 2) * (-1, 1)).tolist()
    return box.moved((left + right) / 2, 0).grown((right - left - box.width) / 2, 0)


def _ends(wide: View, box: Box) -> tuple[float, float]:
    path = wide.best_path()
    inside = [index for index, (*_, along) in enumerate(path) if abs(along) < box.width / 2]
    ends = [-box.width / 2, box.width / 2]
    if len(inside) < 2:
        return ends[0], ends[1]
    pitch = (path[inside[-1]][2] - path[inside[0]][2]) / (len(inside) - 1)
    for end, (index, way) in enumerate(((inside[0], -1), (inside[-1], 1))):
        while path[index][0].isalpha():
            reach = path[index][2] + 0.7 * way * pitch
            ends[end] = way * max(way * ends[end], way * reach)
            index += way
            if not 0 <= index < len(path) or path[index][1] < 0.7 or abs(path[index][2] - reach) > pitch:
                break
    return ends[0], ends[1]


def _ink_alone(pixels: Pixels, box: Box, lettering: Lettering, stretch: float, tolerance: float) -> Floats:
    """The box's picture with whatever is of the text's colour black, and all else white.

    `tolerance` is the share of the way from the ink to the ground at which a colour is white.
    """
    lab = cv2.cvtColor(box.crop(pixels, LINE_HEIGHT, stretch).astype(np.float32) / 255, cv2.COLOR_RGB2Lab)
    difference = lab - lettering.ink
    difference[..., 0] = (difference[..., 0] * (-1 if lettering.is_light else 1)).clip(0)
    distance = np.linalg.norm(difference, axis=2)
    levels = (distance / max(tolerance * float(np.quantile(distance, 0.6)), 1)).clip(0, 1)
    return np.dstack([levels] * 3).astype(np.float64)
