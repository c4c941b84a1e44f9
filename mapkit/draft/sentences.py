"""Prose cut into sentences, each with the heading and the number that it stands under."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

_STARTERS = (
    "A|Add|All|An|Any|Apply|Change|Delete|Each|Hex|Hexes|Hexside|Hexsides|If|Ignore|In|It|Move|No|Only|Remove|The"
    "|There|These|This|Treat|When"
)
_ABBREVIATION = re.compile(r"(?i)\b(?:nrs?|nos?|i\.e|e\.g|vs|st|mt|ft|pp?|para|sect?|cf|approx|incl|excl|vol)\.$")
_BULLET = r"[-*\u2022\u00b7\u2013\u2014]"
_NUMBER = r"\(?(?:\d{1,3}|[a-z])[.)]|\[\d{1,3}(?:\.[\d.]{0,8})?\]|\(\d+\.[\d.]{1,8}\)|\d{1,3}(?:\.\d{1,3}){1,3}[.:]?"
_MARKER = re.compile(
    rf"(?:(?P<rule>(?i:rule|case|section) +\d[\d.]{{0,9}})[.:]|(?P<number>{_NUMBER})|{_BULLET})(?:\s+|$)"
)
_BREAK = re.compile(r"""(?P<stop>[.!?]["')\u201d\u2019]?)\s+|(?<=:)\s+(?=1[.)]\s)|[ \t]*\n\s*""")
_STARTS_SENTENCE = re.compile(rf"(?:{_STARTERS})\b")
_RUN_IN_HEADING = re.compile(rf"((?:[A-Z(][A-Za-z()]*,? +(?:(?:of|and) +)?){{1,8}}?)(?=(?:{_STARTERS}) +[a-z])")
_UNFINISHED = re.compile(r"(?i)(?:[,:;/-]|\b(?:and|or|the|of|in|on|at|to|is|are|not|no|from|between|a))$")
_QUOTE_MARKS = re.compile(r"^[ \t]*>[> \t]*", re.MULTILINE)
_SMALL_WORDS = frozenset({"of", "and", "the", "to", "for", "on", "in"})
_MAX_HEADING_WORDS = 8  # words
_CONTEXT_LENGTH = 60  # characters on each side of a possible break


@dataclass(frozen=True)
class Heading:
    text: str
    level: int  # its number of #, as in Markdown; 0 where the text does not show it


@dataclass(frozen=True)
class Sentence:
    """`text` is as in the prose, from `start` on."""

    start: int
    text: str
    heading: str
    number: str
    follows: bool  # it goes on from the sentence before, with no heading, number or empty line between
    new_headings: tuple[Heading, ...]  # all that stand between it and the sentence before

    @property
    def cite(self) -> str:
        return ", ".join(filter(None, (self.heading, self.number)))

    @property
    def quote(self) -> str:
        return " ".join(self.text.split())


def unquoted(text: str) -> str:
    """The text with spaces for the > that mail puts before each line, so that all else keeps its position."""
    return _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), text)


def split_sentences(text: str, is_id: Callable[[str], bool]) -> Iterator[Sentence]:
    """`is_id` tells whether a word looks like one of the map's hex ids."""
    heading, number, end_before = "", "", 0
    headings: list[Heading] = []
    last = len(text.rstrip())
    for start, end in _Splitter(text, is_id).spans():
        follows, is_titled = end_before > 0 and text.count("\n", end_before, start) < 2, False
        while (marker := _MARKER.match(text, start, end)) and not _is_id_marker(marker, is_id):
            start, follows = marker.end(), False
            if marker["rule"]:
                heading, number, is_titled = marker["rule"].rstrip("."), "", True
                headings.append(Heading(heading, 0))
            elif marker["number"]:
                number = marker["number"].strip("()[].:")
        if _is_heading(text[start:end], is_id) and end < last:
            title, start = text[start:end], end
        else:
            run_in = _RUN_IN_HEADING.match(text, start, end)
            title, start = (run_in[1], run_in.end()) if run_in and not has_id(run_in[1], is_id) else ("", start)
        level = len(title) - len(title.lstrip("#"))
        if title := " ".join(title.strip(" #=*_:").split()):
            heading, number, follows = f"{heading}: {title}" if is_titled else title, "", False
            headings.append(Heading(heading, level))
        if any(map(str.isalnum, text[start:end])):
            yield Sentence(start, text[start:end], heading, number, follows and not headings, tuple(headings))
            end_before, headings = end, []


def _is_id_marker(marker: re.Match[str], is_id: Callable[[str], bool]) -> bool:
    """On a map with ids such as 61.24, one that starts a sentence is no rule's number."""
    number = marker["number"] or ""
    return number[:1].isdigit() and "." in number.rstrip(".") and is_id(number.rstrip(".:"))


def has_id(text: str, is_id: Callable[[str], bool]) -> bool:
    words = re.findall(r"[\w.:]*\d[\w.:]*", text)
    return any(is_id(word.strip(".:")) and not re.fullmatch(r"(?:19|20)\d\d\W*", word) for word in words)


def _is_heading(line: str, is_id: Callable[[str], bool]) -> bool:
    words = line.strip(" #=*_").split()
    if "\n" in line or not 0 < len(words) <= _MAX_HEADING_WORDS or line.rstrip()[-1] in ".!?,;" or has_id(line, is_id):
        return False
    is_title = all(not word[0].islower() or word in _SMALL_WORDS for word in words) or line.startswith("#")
    return not re.search(r"(?i)\b(?:is|are|following|hex|hexes|hexsides?)\b", line) and (is_title or len(words) <= 3)


class _Splitter:
    def __init__(self, text: str, is_id: Callable[[str], bool]) -> None:
        self._text, self._is_id = text, is_id

    def spans(self) -> Iterator[tuple[int, int]]:
        start = len(self._text) - len(self._text.lstrip())
        for gap in _BREAK.finditer(self._text, start):
            end = gap.end("stop") if gap["stop"] else gap.start()
            if end > start and self._ends_sentence(start, end, gap):
                yield start, end
                start = gap.end()
        if self._text[start:].strip():
            yield start, len(self._text.rstrip())

    def _ends_sentence(self, start: int, end: int, gap: re.Match[str]) -> bool:
        before, after = (
            self._text[max(start, end - _CONTEXT_LENGTH) : end],
            self._text[gap.end() : gap.end() + _CONTEXT_LENGTH],
        )
        whole = self._text[start:end] if end - start <= 2 * _CONTEXT_LENGTH else ""
        marker = _MARKER.match(after)
        if (own := _MARKER.fullmatch(whole)) and not _is_id_marker(own, self._is_id) and gap[0].count("\n") < 2:
            return False
        if gap["stop"]:
            is_short_word = _ABBREVIATION.search(before) or re.search(r"\b[NSEW]\.[EW]\.$", before)
            return gap[0].count("\n") > 1 or not (is_short_word or self._is_stop_in_list(before, after))
        is_in_list = before.endswith((":", ",")) or self._is_list_entry(before.rpartition("\n")[2])
        if is_in_list and self._is_list_entry(after[marker.end() :] if marker else after):
            return False
        if "\n" not in gap[0] or gap[0].count("\n") > 1:
            return True
        if marker and not _is_id_marker(marker, self._is_id):
            return before.endswith(":") or not _UNFINISHED.search(before)
        first = _MARKER.match(whole)
        starts_line = not self._text[max(0, start - _CONTEXT_LENGTH) : start].rpartition("\n")[2].strip()
        if (
            starts_line
            and _is_heading(whole[first.end() :] if first else whole, self._is_id)
            and not after[:1].islower()
        ):
            return whole.endswith(":") or not _UNFINISHED.search(before)
        return bool(_STARTS_SENTENCE.match(after)) and not _UNFINISHED.search(before)

    def _is_list_entry(self, text: str) -> bool:
        words = re.findall(r"\w[\w.:]*", text.partition("\n")[0])[:6]
        return bool(words) and all(self._is_id(word.rstrip(".")) or word == "and" for word in words)

    def _is_stop_in_list(self, before: str, after: str) -> bool:
        """A scanner reads a comma as a full stop."""
        last = re.search(r"(?i)(,|hexes|hexsides|:)?\s*([\w.:/-]+)\.$", before)
        first = re.match(r"([\w.:/-]*\w)(\s*,|\s+and\b|\.?[ \t]*(?:\n|$)|\.\s)?", after)
        if not last or not first or not (last[1] or first[2] is not None):
            return False
        return all(self._is_id(re.split("[/-]", word)[0]) for word in (last[2], first[1]))
