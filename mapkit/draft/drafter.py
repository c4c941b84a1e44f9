"""From errata in prose to a first errata file. Every sentence ends up quoted in an item."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from mapkit.draft.grammar import parse
from mapkit.draft.hexes import HexFinder, sheet_named, tokenize
from mapkit.draft.hexsides import HexsideFinder
from mapkit.draft.ids import Ids
from mapkit.draft.lexicon import Lexicon
from mapkit.draft.proposals import Proposal, Question
from mapkit.draft.sentences import Sentence, split_sentences
from mapkit.draft.tokens import CLASS, HEX, Token
from mapkit.files.document import Document, Json, as_list
from mapkit.files.findings import DataError, Finding, Severity, counted, data_error
from mapkit.files.schema import NEWEST_VERSION
from mapkit.files.text import PathLike, read_text
from mapkit.files.versions import lowest_version
from mapkit.files.yaml_writer import to_list_item, to_yaml
from mapkit.model.errata import errata_from_document
from mapkit.model.map import Map
from mapkit.model.recipe import slug, unused_name
from mapkit.patch.errata import apply_errata

MAX_PROSE_BYTES = 2**20

_REMARK = """\
# A draft: check each item against the sentence that it quotes.
# An item with `unresolved` changes nothing. Settle it and take that line out, or delete the item.
"""
_CONDITIONAL_HEADING = re.compile(
    r"(?i)\b(?:option(?:al|s)?|variants?|scenarios?|examples?|set-? ?up|withdrawn|house)\b"
)
_QUALIFIES = re.compile(
    r"(?i)^\W*(?:exception|however|but|only|except|unless|optional|variant)\b"
    r"|\b(?:this|these|that|it|they|above|previous|following|below)\b(?! hex).*"
    r"\b(?:only|except|unless|optional|variant|scenario|withdrawn|rescinded|wrong|incorrect|apply when|applies when)\b"
    r"|\b(?:ignore|disregard)\b.*\b(?:this|these|above|previous|following|below)\b"
)
_REFERS_BACK = re.compile(
    r"(?i)\W*(?:it|they|(?:this|these|that)(?: hex\w*)? (?:is|are|was|were|should|must)"
    r"|\w+ (?:it|them|this))\b(?![^:]*:)"
)
_NO_PLACE = "no hex was found here. If it changes the map, say where; if it is a rule, write it under rules or notes"
_NOT_PLAIN = "the map's words make no one change plain here"


@dataclass(frozen=True)
class Draft:
    """The text of an errata file, and what was found in the prose."""

    text: str
    findings: tuple[Finding, ...]


@dataclass
class _Analysis:
    """One sentence, and what it comes to."""

    sentence: Sentence
    proposal: Proposal
    places: list[Token]
    subjects: list[str]  # the classes and names that it gives or takes

    @property
    def is_prose(self) -> bool:
        return not (self.places or self.proposal.changes or self.proposal.questions or self.proposal.doubts)


def draft_errata(sheet: PathLike, map: Map) -> Draft:
    """Draft errata for a map from a text file. What is not plain becomes an unresolved item, and changes nothing."""
    text, findings = read_text(sheet, MAX_PROSE_BYTES)
    if text.lstrip().startswith(("%PDF", "{\\rtf", "<!DOCTYPE", "<!doctype", "<html")):
        raise data_error("not-text", "this is not plain text; copy the sheet's words into a .txt file", sheet)
    drafter = _Drafter(map, Document(str(sheet), text, findings=findings))
    items = list(drafter.items())
    if not items:
        raise data_error("empty-sheet", "there is no sentence in the sheet; is it the right file?", sheet)
    taken = {record["id"] for record in map.data.get("errata", ())}
    head = {"format": "mapkit-errata", "version": 1, "id": unused_name(slug(Path(sheet).stem), taken), "map": map.id}
    head["version"] = lowest_version(items, "errata", ("items",))
    body = "\n".join(to_list_item(item, 2) for item in items)
    left = sum("unresolved" in item for item in items)
    summary = f"drafted {counted(len(items), 'item')}: {len(items) - left} plain, {left} to resolve"
    findings.append(Finding(file=str(sheet), severity="note", code="drafted", message=summary))
    return Draft(f"{_REMARK}{to_yaml(head)}items:\n{body}", tuple(findings))


class _Drafter:
    def __init__(self, map: Map, document: Document) -> None:
        self._map, self._document = map, document  # the map takes on each plain item in turn
        self._ids, self._lexicon = Ids(map.layout), Lexicon(map)
        self._hexes, self._hexsides = HexFinder(map, self._ids), HexsideFinder(map)
        self._item_ids: set[str] = set()

    def items(self) -> Iterator[Json]:
        sentences = list(split_sentences(self._document.text, self._ids.looks_like_id))
        read = (self._read(sentences, index) for index in range(len(sentences)))
        for (is_prose, _), group in groupby(read, key=lambda one: (one.is_prose, one.sentence.cite)):
            if is_prose:
                run = [one.sentence for one in group]
                quote = " ".join(sentence.quote for sentence in run)
                yield self._item(run[0].cite or " ".join(quote.split()[:4]), run[0].cite, quote, [_NO_PLACE], [])
            else:
                for one in group:
                    yield from self._items_of(one)

    def _read(self, sentences: list[Sentence], index: int) -> _Analysis:
        sentence = sentences[index]
        sheet = sheet_named(sentence.text) or sheet_named(sentence.heading) or self._sheet_before(sentences, index)
        hexes = self._hexes.marked(tokenize(sentence, self._ids), sheet)
        tokens = self._hexsides.marked(self._lexicon.marked(hexes))
        parsed, proposal = parse(tokens), Proposal(self._map, self._lexicon, self._document.text)
        has_context = parsed.clauses or any(token.symbol == CLASS for token in tokens)
        places = [token for token in tokens if token.is_place and (token.is_sure or has_context)]
        used = {token.start for clause in parsed.clauses for token in clause.match[0]}
        for token in hexes:
            if token.symbol == HEX and token.place not in (None, token.text) and not token.doubt:
                self._report(token, "repaired", f"read {token.text} as {token.place}", "note")
        for token in places:
            if not token.is_sure and token.start not in used:
                proposal.doubts.append(f"{token.text} may be a place, or just a number")
            elif token.doubt:
                proposal.doubts.append(token.doubt)
                self._report(token, "doubtful-place", token.doubt, "warning")
        places = [token for token in places if token.is_sure or token.start in used]
        for clause in parsed.clauses:
            proposal.doubts += [token.doubt for token in clause.match[0] if token.doubt]
            proposal.add(clause)
        if parsed.clauses:
            proposal.doubts += self._conditions(sentences, index, is_whole=parsed.is_whole)
            if parsed.rest:
                rest = "the sentence goes on to a rule or a reason; if the engine needs it, write it under rules"
                proposal.questions.append(Question(rest, []))
        elif places:
            proposal.doubts.append(_NOT_PLAIN)
        subjects = [token.text for one in parsed.clauses for token in (*one.match["new"], *one.match["old"])]
        return _Analysis(sentence, proposal, places, subjects)

    def _sheet_before(self, sentences: list[Sentence], index: int) -> str:
        """A sheet that is named once holds for the rest of its paragraph."""
        for later in range(index, max(0, index - 20), -1):
            if not sentences[later].follows and not sentences[later - 1].text.endswith(":"):
                break
            if sheet := sheet_named(sentences[later - 1].text):
                return sheet
        return ""

    def _conditions(self, sentences: list[Sentence], index: int, *, is_whole: bool) -> Iterator[str]:
        """What in or round a sentence may limit or undo it."""
        sentence = sentences[index]
        if not is_whole:
            yield "the sentence says more than the change below; does that limit it?"
        if _CONDITIONAL_HEADING.search(sentence.heading):
            yield f'it stands under "{sentence.heading}"; does it always hold, or is it a variant?'
        under = [other for other in sentences[max(0, index - 50) : index] if other.heading == sentence.heading]
        lead = [other for other in under if other.text.endswith(":")][-1:]
        near = [*lead, *under[-1:][: sentence.follows]]
        near += [other for other in sentences[index + 1 : index + 2] if other.follows]
        for other in near:
            is_conditional_lead = other in lead and _CONDITIONAL_HEADING.search(other.text)
            goes_on = other.start > sentence.start and _REFERS_BACK.match(other.quote)
            if is_conditional_lead or goes_on or _QUALIFIES.search(other.quote[:300]):
                yield f'does "{other.quote}" limit it?'

    def _report(self, token: Token, code: str, message: str, severity: Severity) -> None:
        finding = self._document.finding_at_offset(token.start, code, message, token.place)
        self._document.findings.append(replace(finding, severity=severity))

    def _items_of(self, read: _Analysis) -> Iterator[Json]:
        proposal, sentence = read.proposal, read.sentence
        places = list(dict.fromkeys(token.place for token in read.places if token.place))
        name = " ".join([*read.subjects[:1], *places[:1]]) or sentence.cite or "item"
        doubts = list(dict.fromkeys(proposal.doubts))
        if proposal.changes and not doubts:
            doubts = self._try(proposal.changes)
        if proposal.changes or doubts:
            item = self._item(name, sentence.cite, sentence.quote, doubts, proposal.changes)
            changed = {place for change in proposal.changes for place in as_list(change.get("at"))}
            yield item | ({"properties": {"places": places}} if doubts and not changed.issuperset(places) else {})
        for question in proposal.questions:
            definitions = [change for change in proposal.changes if "define" in change and question.changes]
            yield self._item(name, sentence.cite, sentence.quote, [question.text], [*definitions, *question.changes])

    def _try(self, changes: list[Json]) -> list[str]:
        """Apply an item, so that a draft always applies. What stops it is for a person."""
        name = f"draft-{len(self._map.data.get('errata', ()))}"
        data = {"format": "mapkit-errata", "version": NEWEST_VERSION, "id": name, "map": self._map.id}
        try:
            errata = errata_from_document(Document("", data=data | {"items": [{"id": "item", "changes": changes}]}))
            self._map = apply_errata(self._map, errata).map
        except DataError as error:
            faults = [finding for finding in error.findings if finding.severity == "error"]
            clash = "an earlier sentence or sheet says otherwise of {}; which holds?"
            return [clash.format(f.at) if f.code == "conflict" else f.message for f in faults[:3]]
        return []

    def _item(self, name: str, cite: str, quote: str, doubts: list[str], changes: list[Json]) -> Json:
        item_id = unused_name(slug(name), self._item_ids)
        self._item_ids.add(item_id)
        stated = {"id": item_id, "cite": cite, "why": quote, "unresolved": _joined(doubts), "changes": changes}
        return {key: value for key, value in stated.items() if value}


def _joined(doubts: list[str]) -> str:
    return " ".join(doubt[0].upper() + doubt[1:] + ("" if doubt.endswith("?") else ".") for doubt in doubts)
