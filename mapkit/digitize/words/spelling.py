"""Reading the text in a box: once, or with care by pooling the CTC likelihoods of several views of it."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from mapkit.digitize.lattice import Floats, Pixels
from mapkit.digitize.numbers.recognition import LINE_HEIGHT, STEP_WIDTH, recognizer
from mapkit.digitize.words.boxes import Box

_MAX_ASPECT = 40
_SURE = 0.9
_MIN_CHANCE = 2e-5  # a character that is less likely than this at every step is not considered
_FLOOR = 2e-6
_WORDING = re.compile(r"(?:[^\w(]|[Oo0](?= ?[A-Z][a-z]{2}))*(\(?\w.*?)(?:[^\w).'\-]|(?<=[a-z]{3}) ?O)*")


@dataclass(frozen=True)
class Word:
    """A line of print, or several lines that belong together."""

    text: str
    box: Box
    confidence: float  # the recogniser's mean chance for a character

    @property
    def letters(self) -> int:
        return sum(map(str.isalpha, self.text))


@dataclass(frozen=True, eq=False)
class View:
    """What the recogniser saw in one picture of a box."""

    box: Box
    characters: list[str]  # the first is the blank
    chances: NDArray[np.float32]  # steps x characters
    step_width: float  # in pixels of the scan

    def best_path(self) -> list[tuple[str, float, float]]:
        """Each character that is read, with its chance and its distance from the box's centre."""
        best, path = self.chances.argmax(axis=1).tolist(), []
        for index, run in groupby(range(len(best)), key=best.__getitem__):
            if index:
                steps = list(run)
                along = (np.mean(steps) + 0.5) * self.step_width - self.box.width / 2
                path.append((self.characters[index], float(self.chances[steps, index].max()), float(along)))
        return path

    def word(self) -> Word:
        """Without the signs at its ends that a town's dot, ring or star is read as."""
        path = self.best_path()
        found = _WORDING.fullmatch("".join(character for character, *_ in path))
        if not found:
            return Word("", self.box, 0.0)
        path, box = path[slice(*found.span(1))], self.box
        if len(path) > 1:
            first, last = path[0][2], path[-1][2]
            margin = 0.8 * (last - first) / (len(path) - 1)
            left, right = max(first - margin, -box.width / 2), min(last + margin, box.width / 2)
            box = replace(box.moved((left + right) / 2, 0), width=right - left)
        confidence = float(np.mean([chance for character, chance, _ in path if character != " "]))
        return Word(" ".join(found[1].split()), box, confidence)

    def likelihood(self, text: str) -> float:
        """The log chance of a text, by the CTC forward algorithm. Spaces count as blanks."""
        columns = {character: index for index, character in enumerate(self.characters)}
        table = np.column_stack([self.chances, np.zeros(len(self.chances))]).astype(np.float64) + _FLOOR
        table[:, 0] += table[:, columns.get(" ", -1)]
        states = np.zeros(2 * len(text.replace(" ", "")) + 1, np.intp)
        states[1::2] = [columns.get(character, -1) for character in text.replace(" ", "")]
        may_skip = states[2:] != states[:-2]
        reached = np.zeros(len(states))
        reached[0] = 1
        for step in table[:, states]:
            before = reached.copy()
            reached[1:] += before[:-1]
            reached[2:] += before[:-2] * may_skip
            reached *= step
        return float(np.log(reached[-2:].sum() + 1e-300))


def view(pixels: Pixels, box: Box, stretch: float = 1.0) -> View:
    return view_of(box.crop(pixels, LINE_HEIGHT, min(stretch, _MAX_ASPECT * box.height / box.width)) / 255, box)


def view_of(picture: Floats, box: Box) -> View:
    """For a picture of the box that is LINE_HEIGHT x width x RGB, with levels from 0 to 1."""
    chances, alphabet = recognizer().chances(picture), recognizer().alphabet
    kept = np.union1d([0], np.flatnonzero(chances.max(axis=0) > _MIN_CHANCE))
    return View(box, [alphabet[index] for index in kept], chances[:, kept], STEP_WIDTH * box.width / picture.shape[1])


def upright_view(pixels: Pixels, box: Box) -> View:
    """The view of a box from the side on which it reads best."""
    views = [view(pixels, box)]
    is_steep = abs(box.angle) > 60
    if is_steep or (views[0].word().confidence < _SURE and box.width > 1.5 * box.height):
        views.append(view(pixels, box.turned(2)))
    handicap = 0.0 if is_steep else 0.1
    return max(views, key=lambda seen: seen.word().confidence - handicap * (seen is not views[0]))
