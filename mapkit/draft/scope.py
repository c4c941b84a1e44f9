"""What round a sentence may limit it: its headings, the lines that lead in to it, and its neighbours.

A heading or lead-in is harmless only if every word of it is known to be. A wrong draft is worse than a question.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, groupby

from mapkit.draft.hexes import sheet_named, without_sheet_name
from mapkit.draft.sentences import Heading, Sentence
from mapkit.draft.tokens import word_set

_HARMLESS_WORDS = word_set(
    """a addenda addendum addition additions all an and answers apply are as be been below change changes clarification
    clarifications correct corrected correction corrections errata erratum error errors fix fixes following follows for
    game general has have hex hexes hexside hexsides in is made make map mapboard mapsheet misprint misprints must
    necessary need needed needs note noted notes of official omission omissions on please printed required should
    terrain the there these to"""
)
_DATE_OR_RULE = re.compile(
    r"(?i)^(?:rule|case|section) +\d[\d.]*"
    r"|\b(?:\d\d? +)?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?(?: +\d\d?)?,? +(?:19[6-9]|20\d)\d\b"
)
_VARIANT = r"option(?:al|s)?|variants?|scenarios?|examples?|set-? ?up|withdrawn|rescinded|house|unofficial|proposed"
_VARIANT_WORD = re.compile(rf"(?i)\b(?:{_VARIANT})\b")
LIMITING_WORD = re.compile(
    rf"(?i)\b(?:{_VARIANT}|only|if|when|unless|until|during|provided|edition|printing|spring|summer|autumn|winter)\b"
)
_VERSION_WORD = re.compile(r"(?i)\b(?:games?|maps?|versions?|rules?|campaigns?)\b|\d")
_POINTS_AHEAD = re.compile(r"(?i)\b(?:below|following|follows?|these|next)\b")
_POINTS_BACK = re.compile(r"(?i)\b(?:above|previous|preceding|these)\b")
_STARTS_AN_ASIDE = re.compile(
    r"(?i)[(\[]|\W*(?:exception|however|but|only|except|unless|optional|variant|provided|otherwise)\b"
    r"|\W*(?:no|not|wrong|false) *[,.!]"
)
_QUALIFIES = re.compile(
    r"(?i)\b(?:this|these|that|it|they|above|previous|following|below)\b(?! hex).*"
    r"\b(?:only|except|unless|optional|variant|scenario|withdrawn|rescinded|wrong|incorrect|apply when|applies when)\b"
    r"|\b(?:ignore|disregard)\b.*\b(?:this|these|above|previous|following|below)\b"
)
_REFERS_BACK = re.compile(
    r"(?i)\W*(?:it|they|(?:this|these|that)(?: hex\w*)? (?:is|are|was|were|should|must)"
    r"|\w+ (?:it|them|this))\b(?![^:]*:)"
)
_FOOTNOTE_MARK = re.compile(r"[\u2020\u2021]|^[^*]*\*[^*]*$")
_ENDS_A_SENTENCE = re.compile(r"""[.!?]["')\]\u201d\u2019*_]*$""")
_MAX_LABEL_WORDS = 4
_MAX_QUOTED = 300  # characters of a neighbour that are searched, and shown


@dataclass
class Scope:
    sheet: str = ""  # the sheet of the map that the text is speaking of
    questions: list[str] = field(default_factory=list)


def scopes(sentences: list[Sentence], own_words: set[str], has_place: Callable[[str], bool]) -> list[Scope]:
    """One for each sentence. `own_words` are those of the map's title and legend, in small letters."""
    found = [Scope() for _ in sentences]
    is_remark = [not has_place(sentence.text) for sentence in sentences]
    for sentence, scope, above in zip(sentences, found, _headings_above(sentences, is_remark, own_words), strict=True):
        scope.sheet = next((sheet for heading in reversed(above) if (sheet := sheet_named(heading.text))), "")
        if unknown := [heading.text for heading in above if not _is_harmless(heading.text, own_words)]:
            scope.questions.append(f'it stands under "{unknown[-1]}"; does that limit it, or make it a variant?')
        if _FOOTNOTE_MARK.search(sentence.text):
            scope.questions.append("it seems to have a footnote; does that limit it?")
    _carry_sheets(sentences, found)
    for index, other in _limiting_neighbours(sentences, is_remark):
        found[index].questions.append(f'does "{other.quote[:_MAX_QUOTED]}" limit it?')
    return found


def _is_harmless(text: str, own_words: set[str]) -> bool:
    words = re.findall(r"[^\W_]+", _DATE_OR_RULE.sub("", without_sheet_name(text)).casefold())
    return all(word in _HARMLESS_WORDS or {word, word.removesuffix("s")} & own_words for word in words)


def _headings_above(sentences: list[Sentence], is_remark: list[bool], own_words: set[str]) -> Iterator[list[Heading]]:
    """Plain text does not show where a heading ends. One that names a variant or a sheet is taken to go on."""
    above: list[Heading] = []
    lead_ins: list[Heading] = []
    for sentence, has_no_place in zip(sentences, is_remark, strict=True):
        if sentence.new_headings:
            above = _still_open([*above, *lead_ins], sentence.new_headings[0]) + list(sentence.new_headings)
            lead_ins = []
        yield [*above, *lead_ins]
        if _leads_in(sentence, has_no_place):
            lead_in = Heading(sentence.quote[:_MAX_QUOTED], 0)
            # The last that names a sheet and the last that is not harmless are all that matter.
            earlier = [one for one in lead_ins if not _is_harmless(one.text, own_words)][-1:]
            lead_ins = [*earlier, *[one for one in lead_ins if sheet_named(one.text)][-1:], lead_in]


def _still_open(above: list[Heading], new: Heading) -> list[Heading]:
    outer = [heading for heading in above if heading.level and (heading.level < new.level or not new.level)]
    unranked = [heading for heading in above if not heading.level and not _DATE_OR_RULE.match(heading.text)]
    variant = [heading for heading in unranked if _VARIANT_WORD.search(heading.text)]
    sheet = [heading for heading in unranked if sheet_named(heading.text)]
    return [*outer, *variant[-1:], *sheet[-1:]]


def _leads_in(sentence: Sentence, has_no_place: bool) -> bool:
    text = sentence.quote[:_MAX_QUOTED]
    if sentence.text.endswith(":"):
        return True
    is_label = not _ENDS_A_SENTENCE.search(sentence.text) or _is_label_with_stop(text)
    is_opening = not sentence.follows and (is_label or _VARIANT_WORD.search(text))
    return has_no_place and bool(is_opening or (_POINTS_AHEAD.search(text) and LIMITING_WORD.search(text)))


def _is_label_with_stop(text: str) -> bool:
    """As "Barbarossa." and "Campaign game." are, and "Play well." is not."""
    words = text.split()
    is_title = not any(word[0].islower() for word in words)
    return len(words) <= _MAX_LABEL_WORDS and bool(is_title or LIMITING_WORD.search(text) or _VERSION_WORD.search(text))


def _carry_sheets(sentences: list[Sentence], found: list[Scope]) -> None:
    """A sheet that is named once holds for the rest of its paragraph."""
    named = ""
    for sentence, scope in zip(sentences, found, strict=True):
        named = sheet_named(sentence.text) or (named if sentence.follows else "")
        scope.sheet = named or scope.sheet


def _limiting_neighbours(sentences: list[Sentence], is_remark: list[bool]) -> Iterator[tuple[int, Sentence]]:
    """The index of a sentence, with another that may limit or undo it."""
    texts = [sentence.quote[:_MAX_QUOTED] for sentence in sentences]
    for index, sentence in enumerate(sentences[1:], 1):
        text, before = texts[index], texts[index - 1]
        reads_as_aside = _STARTS_AN_ASIDE.match(text) or (is_remark[index] and _QUALIFIES.search(text))
        is_aside = reads_as_aside and not sentence.new_headings
        if is_aside or (sentence.follows and (_REFERS_BACK.match(text) or _QUALIFIES.search(text))):
            yield index - 1, sentence
        if sentence.follows and (_STARTS_AN_ASIDE.match(before) or _QUALIFIES.search(before)):
            yield index, sentences[index - 1]
    limits = [remark and bool(LIMITING_WORD.search(text)) for remark, text in zip(is_remark, texts, strict=True)]
    for paragraph in _parts([not sentence.follows for sentence in sentences]):
        if remarks := [index for index in paragraph if limits[index]]:
            yield from ((index, sentences[remarks[0]]) for index in paragraph)
    for section in _parts([bool(sentence.new_headings) for sentence in sentences]):
        if remarks := [index for index in section if limits[index] and _POINTS_BACK.search(texts[index])]:
            yield from ((index, sentences[remarks[-1]]) for index in section if index < remarks[-1])


def _parts(starts: list[bool]) -> Iterator[list[int]]:
    """The indices, cut before each that starts a part."""
    for _, part in groupby(enumerate(accumulate(starts)), key=lambda pair: pair[1]):
        yield [index for index, _ in part]
