"""Joining words into labels: those that follow one another on a line, and then lines that are set one under another."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mapkit.digitize.lattice import Pixels
from mapkit.digitize.words.boxes import Box, enclosing, near_pairs
from mapkit.digitize.words.lettering import Lettering, lettering_of
from mapkit.digitize.words.spelling import Word

_MAX_TURN = 12  # degrees between the parts of a label
_MAX_SIZE_RATIO = 1.45
_MAX_HUE_GAP = 40  # in CIELAB
_MAX_WORD_GAP = 1.1  # this and the next are in heights of a capital
_MAX_LINE_PITCH = 2.2


@dataclass(frozen=True, eq=False)
class Label:
    lines: tuple[Word, ...]
    lettering: Lettering

    @cached_property
    def box(self) -> Box:
        return enclosing(self.inked)

    @cached_property
    def inked(self) -> list[Box]:
        """Each line's box without its margins."""
        return [replace(line.box, height=min(line.box.height, 1.4 * self.lettering.size)) for line in self.lines]

    @property
    def text(self) -> str:
        return joined([line.text for line in self.lines])

    @property
    def confidence(self) -> float:
        return min(line.confidence for line in self.lines)


def joined(lines: Sequence[str]) -> str:
    """Lines as one text. A hyphen at a line's end is kept only before a capital, as in Mande-St-Etienne."""
    text = ""
    for line in filter(None, lines):
        if text.endswith("-"):
            text = text[:-1] if line[0].islower() else text
        elif text:
            text += " "
        text += line
    return text


def labels_of(pixels: Pixels, words: Sequence[Word]) -> list[Label]:
    return stacked(lines_of(pixels, words))


def lines_of(pixels: Pixels, words: Sequence[Word]) -> list[Label]:
    pieces = [Label((word,), lettering_of(pixels, word)) for word in words]
    lines = []
    for group in _groups(pieces, _follows, axis=0):
        parts = [piece.lines[0] for piece in group]
        text = " ".join(part.text for part in parts)
        line = Word(text, enclosing([part.box for part in parts]), min(part.confidence for part in parts))
        lines.append(Label((line,), _longest(group).lettering))
    return lines


def stacked(lines: list[Label], may_join: Callable[[Label, Label], bool] = lambda *_: True) -> list[Label]:
    groups = _groups(lines, lambda one, other: _stands_under(one, other) and may_join(one, other), axis=1)
    return [Label(tuple(line.lines[0] for line in group), _longest(group).lettering) for group in groups]


def _longest(labels: list[Label]) -> Label:
    return max(labels, key=lambda label: len(label.text))


def _groups(labels: list[Label], belong: Callable[[Label, Label], bool], axis: int) -> list[list[Label]]:
    groups = [[label] for label in labels]
    home = {label: index for index, label in enumerate(labels)}
    for first, second in near_pairs([label.box for label in labels], reach=0.5):
        one, other = labels[first], labels[second]
        if home[one] != home[other] and _are_alike(one, other) and belong(one, other):
            moved, groups[home[other]] = groups[home[other]], []
            groups[home[one]] += moved
            home |= dict.fromkeys(moved, home[one])
    return [sorted(group, key=lambda label: group[0].box.local(label.box.center)[axis]) for group in groups if group]


def _are_alike(one: Label, other: Label) -> bool:
    a, b = one.lettering, other.lettering
    is_short = min(len(one.text), len(other.text)) <= 3  # too little to measure well
    size_gap = min(abs(math.log(a.size / b.size)), abs(math.log(one.lines[0].box.height / other.lines[0].box.height)))
    hue_gap = min(math.dist(a.color[1:], b.color[1:]), 2 * math.dist(a.ink[1:], b.ink[1:]))
    return (
        one.box.turn_from(other.box) < _MAX_TURN
        and a.script == b.script
        and size_gap < math.log(_MAX_SIZE_RATIO)
        and (is_short or a.is_capitals == b.is_capitals)
        and (is_short or hue_gap < _MAX_HUE_GAP)
    )


def _follows(one: Label, other: Label) -> bool:
    along, down = np.abs(one.box.local(other.box.center)).tolist()
    size = max(one.lettering.size, other.lettering.size)
    are_whole = all(len(label.text) > 4 and label.text.istitle() for label in (one, other))  # as two names would be
    widest = _MAX_WORD_GAP * size * (0.5 if are_whole else 1)
    return bool(down < 0.4 * size and along - (one.box.width + other.box.width) / 2 < widest)


def _stands_under(one: Label, other: Label) -> bool:
    """Lines of one label are centred, or flush at one end, so the shorter lies nearly within the longer."""
    along, down = np.abs(one.box.local(other.box.center)).tolist()
    size = (one.lettering.size + other.lettering.size) / 2
    overhang = along - abs(one.box.width - other.box.width) / 2
    is_aligned = overhang < max(size, 0.3 * min(one.box.width, other.box.width))
    return bool(0.7 * size < down < _MAX_LINE_PITCH * size and is_aligned)
