"""From errata in prose to a first errata file. Every sentence ends up quoted in an item."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from mapkit.draft.grammar import parse
from mapkit.draft.hexes import HexFinder, tokenize
from mapkit.draft.hexsides import HexsideFinder
from mapkit.draft.ids import Ids
from mapkit.draft.lexicon import Lexicon
from mapkit.draft.proposals import Proposal, Question
from mapkit.draft.scope import LIMITING_WORD, Scope, scopes
from mapkit.draft.sentences import Sentence, has_id, split_sentences, unquoted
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
from mapkit.patch.conflicts import Claims, claims_in
from mapkit.patch.errata import apply_errata

MAX_PROSE_BYTES = 2**20

_REMARK = """\
# A draft: check each item against the sentence that it quotes.
# An item with `unresolved` changes nothing. Settle it and take that line out, or delete the item.
"""
_NO_PLACE = "no hex was found here. If it changes the map, say where; if it is a rule, write it under rules or notes"
_GOES_ON = "the sentence goes on to a rule; if the engine needs it, write it under rules"
_CLASH = "an earlier sentence or sheet says otherwise of {}; which holds?"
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
    drafter = _Drafter(map, Document(str(sheet), unquoted(text), findings=findings))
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
        # The map takes on each plain item in turn. What the items have said is kept apart, so that it does not grow.
        self._map, self._claims = _without_errata(map), Claims(map.data.get("errata", []))
        self._document = document
        self._ids, self._lexicon = Ids(map.layout), Lexicon(map)
        self._hexes, self._hexsides = HexFinder(map, self._ids), HexsideFinder(map)
        self._item_ids: set[str] = set()
        self._uses_of_id: Counter[str] = Counter()

    def items(self) -> Iterator[Json]:
        sentences = list(split_sentences(self._document.text, self._ids.looks_like_id))
        classes = [name for layer in self._map.legend.values() for name in layer]
        own_words = re.findall(
            r"[^\W_]+", " ".join([self._map.id, self._map.data.get("title", ""), *classes]).casefold()
        )
        read = map(self._read, sentences, scopes(sentences, set(own_words), self._has_place))
        for (is_prose, _), group in groupby(read, key=lambda one: (one.is_prose, one.sentence.cite)):
            if is_prose:
                run = [one.sentence for one in group]
                quote = " ".join(sentence.quote for sentence in run)
                yield self._item(run[0].cite or " ".join(quote.split()[:4]), run[0].cite, quote, [_NO_PLACE], [])
            else:
                for one in group:
                    yield from self._items_of(one)

    def _has_place(self, text: str) -> bool:
        return has_id(text, self._ids.looks_like_id)

    def _read(self, sentence: Sentence, scope: Scope) -> _Analysis:
        hexes = self._hexes.marked(tokenize(sentence, self._ids), scope.sheet)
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
            rest = " ".join(token.text for token in parsed.rest)
            is_rule = bool(parsed.rest) and parsed.rest[0].symbol != "because"
            if not parsed.is_whole or (rest and not is_rule) or LIMITING_WORD.search(rest):
                proposal.doubts.append("the sentence says more than the change below; does that limit it?")
            proposal.doubts += scope.questions
            if is_rule:
                proposal.questions.append(Question(_GOES_ON, []))
        elif places:
            proposal.doubts.append(_NOT_PLAIN)
        subjects = [token.text for one in parsed.clauses for token in (*one.match["new"], *one.match["old"])]
        return _Analysis(sentence, proposal, places, subjects)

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
        data = {"format": "mapkit-errata", "version": NEWEST_VERSION, "id": "draft", "map": self._map.id}
        try:
            errata = errata_from_document(Document("", data=data | {"items": [{"id": "item", "changes": changes}]}))
            patched = apply_errata(self._map, errata).map
        except DataError as error:
            return [finding.message for finding in error.findings if finding.severity == "error"][:3]
        claims = claims_in(patched.data["errata"][0]["items"][0], "", None)
        if clashes := [fact.at for fact, claim in claims if self._claims.contradict(fact, claim.value)]:
            return [_CLASH.format(place) for place in dict.fromkeys(clashes)][:3]
        self._claims.add(claims)
        self._map = _without_errata(patched)
        return []

    def _item(self, name: str, cite: str, quote: str, doubts: list[str], changes: list[Json]) -> Json:
        self._uses_of_id[stem := slug(name)] += 1
        item_id = unused_name(stem if (uses := self._uses_of_id[stem]) == 1 else f"{stem}-{uses}", self._item_ids)
        self._item_ids.add(item_id)
        stated = {"id": item_id, "cite": cite, "why": quote, "unresolved": _joined(doubts), "changes": changes}
        return {key: value for key, value in stated.items() if value}


def _without_errata(map: Map) -> Map:
    return Map({key: value for key, value in map.data.items() if key != "errata"})


def _joined(doubts: list[str]) -> str:
    return " ".join(doubt[0].upper() + doubt[1:] + ("" if doubt.endswith("?") else ".") for doubt in doubts)
