"""The place names of one sheet, from its words and a few examples. Hexes are indices into the sheet's lattice."""

from __future__ import annotations

import difflib
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mapkit.digitize.lattice import Floats, Lattice, Mask, Pixels
from mapkit.digitize.words.boxes import Box
from mapkit.digitize.words.finder import best_words
from mapkit.digitize.words.labels import Label, joined, labels_of
from mapkit.digitize.words.matching import MAX_GAP, Class, Matcher, Matches
from mapkit.digitize.words.proofreading import Spelling, cleaned, proofread, without_accents
from mapkit.digitize.words.spelling import Word
from mapkit.digitize.words.symbols import find_blobs

SURE_NAME = 0.85  # a name with a lower chance is a doubt
_MIN_LIKENESS = 0.55  # between an example and the label that is taken to be it
_OFF_MAP = 0.3  # how plausible a label stays if it is in the margin,
_REFUSED = 0.02  # or by a hex that is said to have no name
_MIN_NAME_CHANCE = 0.5
_MIN_GUESS_CHANCE = 0.08
_MIN_SETTLED = 0.4
_MAX_TOWN_RADIUS = 3
_SURE_WORD = 0.95


@dataclass(frozen=True)
class Name:
    text: str
    chance: float  # that this is the hex's name, spelt rightly
    box: Box | None  # None for an example whose print was not found


@dataclass(frozen=True)
class SheetNames:
    named: dict[int, Name]
    unnamed: dict[int, Name]  # hexes that may be settlements, each with the best guess, whose text may be empty
    others: list[Word]  # labels that are no place names
    classes: frozenset[Class]  # those that are settlements


class NameReader:
    """Keeps all that does not depend on the examples."""

    def __init__(self, pixels: Pixels, lattice: Lattice, on_map: Mask, words: Sequence[Word]) -> None:
        self._pixels, self._lattice, self._on_map = pixels, lattice, on_map
        reach, centers = MAX_GAP * lattice.spacing, lattice.centers[on_map]
        lines = best_words(word for word in words if word.box.gaps(centers).min() < reach)
        self._labels = labels_of(pixels, [line for line in lines if _is_wording(line)])
        text = [label for label in self._labels if label.confidence > 0.8]
        self._matcher = Matcher(self._labels, find_blobs(pixels, lattice, text), lattice, on_map)
        cells = [((lattice.centers - label.box.center) ** 2).sum(axis=1).argmin() for label in self._labels]
        self._lie_on_map = on_map[np.array(cells, np.intp)]
        self._vocabulary = Counter(
            word for line in best_words(words) if line.confidence > _SURE_WORD for word in _long_words(line.text)
        )
        self._spellings: dict[int, Spelling] = {}

    def read(
        self, examples: Mapping[int, str | None], classes: Sequence[Collection[Class]], unsure: Mapping[str, Floats]
    ) -> SheetNames:
        """An example of None is a hex with no name. The rest is as for `Matcher.match`."""
        found = {cell: self._label_of(cell, text) for cell, text in sorted(examples.items()) if text}
        shown = {label: cell for cell, label in found.items() if label is not None}
        known = {cell: text is not None for cell, text in examples.items()}
        has_digits = any(re.search(r"\d", text or "") for text in examples.values())
        repeats = Counter(label.text for label in self._labels)
        plausible = np.array([_plausibility(label, has_digits) / repeats[label.text] ** 0.5 for label in self._labels])
        plausible *= np.where(self._lie_on_map, 1, _OFF_MAP)
        if nameless := [cell for cell, text in examples.items() if text is None]:
            # The label that a nameless hex would have had must not just move next door.
            first = self._matcher.match(classes, unsure, shown, dict.fromkeys(found, True), plausible)
            plausible[first.labels[np.isin(first.hexes, nameless) & (first.chances > _MIN_NAME_CHANCE / 2)]] *= _REFUSED
        matches = self._matcher.match(classes, unsure, shown, known, plausible)
        named = {
            cell: Name(examples[cell] or "", 1.0, None if label is None else self._labels[label].box)
            for cell, label in found.items()
        }
        guesses, used = self._assign(matches, named, set(shown), known)
        towns = self._towns(named, known, classes, matches.classes)
        if self._has_wide_example(examples):
            named |= {cell: named[home] for cell, home in towns.items() if home not in known}
        others = [
            Word(cleaned(label.text), label.box, label.confidence)
            for index, label in enumerate(self._labels)
            if index not in used and _plausibility(label, has_digits=True) > 0.6 and self._lie_on_map[index]
        ]
        return SheetNames(named, self._unnamed(matches, guesses, {*named, *towns, *known}), others, matches.classes)

    def _assign(
        self, matches: Matches, named: dict[int, Name], used: set[int], known: Collection[int]
    ) -> tuple[dict[int, Name], set[int]]:
        """Adds to `named`, the surest first. Returns the guesses that are not sure enough, and the labels used."""
        totals = np.bincount(matches.labels, matches.chances)
        guesses: dict[int, Name] = {}
        guessed: set[int] = set()
        for pair in np.argsort(-matches.chances, kind="stable").tolist():
            label, cell, chance = int(matches.labels[pair]), int(matches.hexes[pair]), float(matches.chances[pair])
            if totals[label] < _MIN_GUESS_CHANCE or chance < _MIN_GUESS_CHANCE / 3 or label in used:
                continue
            if cell in named or cell in known:
                continue
            if totals[label] >= _MIN_NAME_CHANCE and (spelling := self._spelling(label)).text:
                named[cell] = Name(spelling.text, chance * spelling.chance, self._labels[label].box)
                used.add(label)
            elif label not in guessed:
                guesses.setdefault(cell, Name(cleaned(self._labels[label].text), chance, self._labels[label].box))
                guessed.add(label)
        return guesses, used

    def _has_wide_example(self, examples: Mapping[int, str | None]) -> bool:
        around = self._lattice.neighbours
        return any(text and examples.get(other) == text for cell, text in examples.items() for other in around[cell])

    def _towns(
        self,
        named: Collection[int],
        known: Collection[int],
        classes: Sequence[Collection[Class]],
        settlements: frozenset[Class],
    ) -> dict[int, int]:
        """The hexes that touch a named one and are of its class, and so on, each with the nearest named hex."""
        homes = {cell: cell for cell in sorted(named)}
        for _ in range(_MAX_TOWN_RADIUS):
            for cell, home in list(homes.items()):
                for other in self._lattice.neighbours[cell].tolist():
                    is_free = other >= 0 and self._on_map[other] and other not in known
                    if is_free and settlements.intersection(classes[home], classes[other]):
                        homes.setdefault(other, home)
        return {cell: home for cell, home in homes.items() if cell != home}

    def _unnamed(self, matches: Matches, guesses: Mapping[int, Name], taken: Collection[int]) -> dict[int, Name]:
        likely = np.flatnonzero((matches.settled > _MIN_SETTLED) & self._on_map).tolist()
        bare = {cell: Name("", float(matches.settled[cell]) / 2, None) for cell in likely}
        return {cell: name for cell, name in (bare | dict(guesses)).items() if cell not in taken}

    def _label_of(self, cell: int, text: str) -> int | None:
        """The label near a hex that reads most like its name."""
        near = self._matcher.pair_label[self._matcher.pair_hex == cell].tolist()
        likeness = {
            label: difflib.SequenceMatcher(None, _folded(text), _folded(self._labels[label].text)).ratio()
            for label in near
        }
        best = max(near, key=likeness.__getitem__, default=None)
        return best if best is not None and likeness[best] >= _MIN_LIKENESS else None

    def _spelling(self, index: int) -> Spelling:
        if index not in self._spellings:
            label = self._labels[index]
            own = Counter(word for line in label.lines for word in _long_words(line.text))
            lines = [proofread(self._pixels, line, label.lettering, self._vocabulary - own) for line in label.lines]
            self._spellings[index] = Spelling(joined([line.text for line in lines]), min(line.chance for line in lines))
        return self._spellings[index]


def _is_wording(word: Word) -> bool:
    """Textures are read as one or two characters again and again."""
    letters = [letter for letter in word.text.casefold() if letter.isalpha()]
    return len(set(letters)) > 1 and (len(letters) > 2 or word.confidence > 0.9)


def _long_words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]{4,}", without_accents(text))


def _folded(text: str) -> str:
    return re.sub(r"[\W_]", "", without_accents(text).casefold())


def _plausibility(label: Label, has_digits: bool) -> float:
    """How far a label's text alone could be a place name, from 0 to 1."""
    text = cleaned(label.text)
    faults = [
        sum(map(str.isalpha, text)) < (2 if label.lettering.script == "CJK" else 3),
        text[:1].islower() and not any(map(str.isupper, text)),
        not has_digits and any(map(str.isdigit, text)),
        len(text.split()) > 5,
        len(label.lines) > 3,
    ]
    return float(0.1 ** sum(faults) * np.interp(label.confidence, (0.6, 0.9), (0.1, 1)))
