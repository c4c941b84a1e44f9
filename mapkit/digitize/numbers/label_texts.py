"""What a label may say, as chances over texts, and how well that supports a given id."""

from __future__ import annotations

import math
from collections import defaultdict

from mapkit.digitize.numbers.labels import Labels
from mapkit.digitize.numbers.recognition import SEPARATORS, Guesses, recognizer

SURE = 0.9
_RULED_OUT = 0.005
_LOOK_ALIKES = str.maketrans("OoIil", "00111", SEPARATORS)
_NO_SEPARATORS = str.maketrans("", "", SEPARATORS)
_LOOK_ALIKE_WEIGHT = 0.2
_LOST_SEPARATOR_WEIGHT = 0.6  # a small dot, or a comma's tail, is more often lost than imagined
_IDS_BY_CHANCE = 1000  # how many ids a misreading is spread over; caps what one label can prove


def normalized(text: str) -> str:
    """Text without the differences that small print does not show."""
    return text.translate(_LOOK_ALIKES).upper()


def looks_like_id(text: str) -> bool:
    return 1 < len(text) <= 12 and any(map(str.isdigit, text))


class LabelText:
    """One label."""

    def __init__(self, guesses: Guesses) -> None:
        self._guesses = guesses
        self.likeliest = next(iter(guesses), "")
        self._normalized: Guesses = defaultdict(float)
        for text, chance in guesses.items():
            self._normalized[normalized(text)] += chance
        ids = {text: chance for text, chance in guesses.items() if looks_like_id(text)}
        self.text, self.confidence = next(iter(ids.items()), ("", 0.0))
        self.id_chance = sum(ids.values())  # the chance that it is some id

    def chance(self, hex_id: str) -> float:
        """The chance that the label is this id, or looks just like it."""
        return self._normalized.get(normalized(hex_id), 0.0)

    def contradicts(self, hex_id: str) -> bool:
        """Whether the label plainly is another id. A lost character, or a letter for a digit, is a misreading."""
        same_form = [c.isdigit() for c in normalized(self.text)] == [c.isdigit() for c in normalized(hex_id)]
        return (
            same_form and len(self.text) == len(hex_id) and self.confidence > SURE and self.chance(hex_id) < _RULED_OUT
        )

    def evidence(self, hex_id: str) -> float:
        """The log of how much likelier this reading is if the hex has this id: 0 to about 7."""
        chance = max(
            self._guesses.get(hex_id, 0.0),
            _LOST_SEPARATOR_WEIGHT * self._guesses.get(hex_id.translate(_NO_SEPARATORS), 0.0),
            _LOST_SEPARATOR_WEIGHT * self._guesses.get(hex_id.replace(",", "."), 0.0),
            _LOOK_ALIKE_WEIGHT * self.chance(hex_id),
        )
        return math.log1p(_IDS_BY_CHANCE * chance)


class LabelTexts(dict[int, LabelText]):
    """By hex index. Asking for a hex that has not been read reads it."""

    def __init__(self, labels: Labels, upside_down: bool) -> None:
        super().__init__()
        self._line = labels.line
        self.upside_down = upside_down

    def __missing__(self, index: int) -> LabelText:
        line = self._line(index)
        self[index] = LabelText(recognizer().read(line[::-1, ::-1].copy() if self.upside_down else line))
        return self[index]
