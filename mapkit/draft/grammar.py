"""The plain ways of stating a correction. A clause counts only when one of them covers every word of it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from mapkit.draft.hexes import sheet_named
from mapkit.draft.tokens import (
    CLASS,
    HEX,
    NAME,
    SIDE,
    Match,
    Token,
    Tokens,
    find_all,
    first_full_match,
    rewritten,
    word,
    word_set,
)
from mapkit.model.recipe import slug

Verb = Literal["is", "has", "lacks", "stays", "changes", "retypes", "moves", "runs", "lies", "rises", "called"]

_MAX_TOKENS, _MAX_CLAUSE_BREAKS = 2000, 12
_FILLERS = word_set(
    """the a an hex hexes hexside hexsides hex-side hex-sides box boxes side sides terrain symbol symbols actually
    now also both really simply indeed nr nrs # please therefore hereby located"""
)
_SAME_WORDS = {
    **dict.fromkeys(("are", "becomes", "become"), "is"),
    **dict.fromkeys(("have", "contains", "contain", "gains", "gain", "gets", "get", "includes", "include"), "has"),
    **dict.fromkeys(("must", "shall"), "should"),
    **dict.fromkeys(("in", "on", "along", "across", "inside", "within", "into", "onto"), "at"),
    **dict.fromkeys(("delete", "ignore", "disregard", "omit", "erase"), "remove"),
    **dict.fromkeys(("deleted", "ignored", "disregarded", "erased"), "removed"),
    **dict.fromkeys(("remains", "remain", "stay"), "stays"),
    **{verb: verb + "s" for verb in word_set("count belong lie exist lose run connect join extend show look")},
    **dict.fromkeys(("lack", "lacks"), "needs"),
    "do": "does",
    "go": "goes",
    "pass": "passes",
    **dict.fromkeys(("flow", "flows"), "runs"),
    "were": "was",
    "&": "and",
    "(": ",",
    ")": ",",
    "thru": "through",
    **dict.fromkeys(("elevation", "height"), "level"),
}
_CONNECTORS = word_set(", ; . and but while")
_QUALIFIERS = word_set("except unless if when only for during after until at")
_CONTRACTIONS = {"isn't": "is", "aren't": "is", "doesn't": "does", "don't": "does", "shouldn't": "should"}

_PLACE = f"(?: {HEX} | {SIDE} )"
_AND = r"(?: , | and | , and | ; | ; and | \. | - )?"
_ENDS = "(?: ,? (?: inclusive | exclusive ) ,?+ )?"
_EVERY = f"(?: all | every ) (?: blue | red | black | white | brown | green | grey | gray | yellow )? {CLASS}"
_ENTRY = f"(?: {_EVERY} | from? {_PLACE} (?: ,? (?: to | through | via | and then | then ) {HEX} )* {_ENDS} )"
_LIST = f"{_ENTRY} (?: {_AND} {_ENTRY} )*"
_KIND = f"(?: {CLASS} | {NAME} )"
_KINDS = f"{_KIND} (?: (?: , | and | , and | with ) {_KIND} )*"
_PARTS = {
    "PLACES": f"(?P<places> {_LIST} )",
    "OTHERS": f"(?P<others> {_LIST} )",
    "NEW": f"(?P<new> {_KINDS} )",
    "OLD": f"(?P<old> {_KINDS} )",
    "BE": """(?: (?: is | should be | is to be ) (?: (?: considered | treated | regarded | counted )
        (?: as | to be )? )? | should be (?: shown | marked ) as? | counts as | should counts as | should read )""",
    "HAVE": "(?: has | should has | should shows | is missing | needs | need )",
    "INSTEAD": "(?: ,? (?: not | and not | rather than | instead of ) )",
    "THERE": "(?: there (?: is | should be ) )",
    "PUT": "(?: is | should be | belongs | goes | should goes | lies | exists | should (?: appear | exists ) )",
    "MISSING": "(?: is missing | was omitted | was left (?: off | out ) | should be added )",
    "WORDS": r"(?P<name> (?: \w+ | 's | \. ){1,6} )",
    "PRINTED": """(?: shows | looks like | (?: shows | has ) traces of
        | is (?: incorrectly | wrongly | mistakenly )? (?: printed | shown | marked ) as? )""",
    "NEGATIVE": "(?: does not | should not )",
    "LEVEL": r"level (?P<level> -? \d+ )",
}
# In each, NEW is what the places gain and OLD what they lose.
_FORMS: tuple[tuple[Verb, str], ...] = (
    ("stays", "PLACES (?: stays | is still | is correctly ) NEW"),
    ("is", "PLACES BE (?: at | part of )? NEW (?: INSTEAD (?: at | part of )? OLD )?"),
    ("is", "PLACES (?: is not | should not be ) OLD ,? (?: but | ; it is | it is ) NEW"),
    ("is", "PLACES PRINTED OLD (?: ,? but | ; | , ) (?: it | they )? BE NEW"),
    ("is", "(?: treat | consider | count | counts | make ) PLACES (?: as | to be )? NEW (?: INSTEAD OLD )?"),
    ("is", "PLACES (?: belongs (?: to | at ) | lies at ) NEW (?: INSTEAD (?: to | at )? OLD )?"),
    ("changes", "(?: change | convert | correct ) (?: at | of )? PLACES (?: from OLD )? (?: to | at ) NEW"),
    ("changes", "PLACES (?: changes | change | goes | passes | (?: is | should be ) changed ) (?: from OLD )? to NEW"),
    ("retypes", "OLD at PLACES (?: BE | (?: is | should be ) changed to ) NEW"),
    ("retypes", "(?: change | replace ) OLD at PLACES (?: to | with | by ) NEW"),
    ("lacks", "PLACES (?: has no | should has no | NEGATIVE has | loses (?: its | their )? | no longer has ) OLD"),
    ("lacks", "PLACES (?: is not | should not be | is no longer ) (?: at | part of )? OLD"),
    ("lacks", "(?: THERE no | there should not be | there is not | no ) OLD (?: at | from )? PLACES"),
    ("lacks", "no OLD PUT at PLACES"),
    ("lacks", "OLD NEGATIVE (?: extends | reach | exists | belongs | has | runs | cross ) (?: at | to )? PLACES"),
    ("lacks", "OLD NEGATIVE (?: connects | joins ) PLACES"),
    ("lacks", "remove OLD (?: printed | shown )? (?: at | from )? PLACES"),
    ("lacks", "OLD at PLACES (?: (?: is | should be ) removed | NEGATIVE (?: exists | be there ) )"),
    ("has", "PLACES HAVE NEW (?: INSTEAD OLD )?"),
    ("moves", "move NEW (?: from | at ) (?P<others> HEX | SIDE ) to (?P<places> HEX | SIDE )"),
    ("moves", "NEW at OTHERS (?: should be | belongs | should be moved | is moved ) (?: at | to ) PLACES"),
    (
        "moves",
        "THERE ? NEW (?: PUT | runs | passes | uses )? (?: at | through )? PLACES INSTEAD (?: at | through )? OTHERS",
    ),
    ("runs", "(?: THERE | add ) NEW (?: running | for | connecting | joining ) through? PLACES"),
    ("runs", "NEW should? (?: runs | goes | passes | connects | joins | continues ) through? PLACES"),
    ("has", "NEW should? (?: runs | goes | passes | continues ) at (?P<places> SIDE (?: ,? and? at? SIDE )* )"),
    ("has", "(?P<places> HEX and HEX ) (?: is | should be ) (?: connected | joined | linked | separated ) by NEW"),
    ("has", "NEW should? (?: separates | separate ) (?P<places> HEX and HEX )"),
    ("has", "(?: THERE | add ) NEW (?: at | over ) CLASS at (?P<places> SIDE )"),
    ("has", "(?: THERE | add | place | put | draw ) NEW (?: at | to )? PLACES"),
    ("has", "NEW (?: PUT at | extends (?: at | to ) | has | crosses ) PLACES"),
    ("has", "NEW MISSING (?: at | from | to | of )? PLACES"),
    ("has", "NEW at PLACES MISSING"),
    ("lies", rf"(?P<name> {NAME} | \w+ ) 's? NEW PUT at (?P<places> HEX ) (?: INSTEAD at? (?P<others> HEX ) )?"),
    ("lies", f"NEW (?: of | at ) (?P<name> {NAME} ) PUT at (?P<places> HEX ) (?: INSTEAD at? (?P<others> HEX ) )?"),
    ("lies", f"(?P<name> {NAME} ) PUT (?P<places> HEX ) (?: INSTEAD (?P<others> HEX ) )?"),
    ("rises", r"PLACES BE at? LEVEL (?: INSTEAD level? (?P<before> -? \d+ ) )?"),
    (
        "rises",
        r"change? PLACES (?: goes | changes | change )? from level (?P<before> -? \d+ ) to level? (?P<level> -? \d+ )",
    ),
    ("called", "(?P<places> HEX | SIDE ) (?: is | should be ) (?: named | called | spelled | spelt ) WORDS"),
)
_VERBS = [verb for verb, _ in _FORMS]
_PATTERNS = [" ".join(_PARTS.get(part, part) for part in form.split()) for _, form in _FORMS]

_LABEL = r"""(?: ,? (?: map | game map | correction | corrections | clarification | addition | note | errata | erratum
    | omission | change ) )+ (?: : | , | - | that )"""
_IDLE_PHRASES = ",? (?: for all purposes | as (?: printed | shown ) (?: on the map )? )"
_REASON = "(?: across | through | at | over ) which | because"


@dataclass(frozen=True)
class Clause:
    verb: Verb
    match: Match


@dataclass(frozen=True)
class ParsedSentence:
    clauses: list[Clause]
    is_whole: bool  # the clauses cover the sentence, but for `rest`
    rest: Tokens  # a rule or a reason that follows the correction


def parse(tokens: Tokens) -> ParsedSentence:
    if len(tokens) > _MAX_TOKENS:
        return ParsedSentence([], False, ())
    plain, rest = _without_rest(_simplified(tokens))
    if clauses := _covering(plain):
        return ParsedSentence(clauses, True, rest)
    # What goes before a condition or an exception is still worth suggesting.
    heads = (_covering(_trimmed(plain[:end])) for end in reversed(_breaks(plain, qualifiers=True)))
    return ParsedSentence(next(filter(None, heads), []), False, rest)


def _simplified(tokens: Tokens) -> list[Token]:
    tokens = rewritten(tokens, r"(?: nr | nrs | no | nos ) \. \#? HEX", lambda match: match[0][-1:])
    tokens = rewritten(tokens, rf"{NAME} \( hex? {HEX} \) | {HEX} \( {NAME} \)", _id_of_named)
    tokens = rewritten(tokens, r"(?: is | are | be ) (?: a | an )? \w+ (?: hexside | hexsides )", _new_barrier)
    tokens = rewritten(tokens, r"(?: on | of | in ) the? (?: game? map | sheet ) section? \w+?", _without_sheet)
    tokens = rewritten(tokens, _IDLE_PHRASES, lambda match: [])
    plain: list[Token] = []
    starts_line = False
    for token in tokens:
        starts_line |= token.starts_line
        if token.symbol in _CONTRACTIONS:
            plain += [replace(token, symbol=_CONTRACTIONS[token.symbol]), word("not", token)]
        elif token.symbol not in _FILLERS:
            same = _SAME_WORDS.get(token.symbol, token.symbol)
            plain.append(replace(token, symbol=same, starts_line=starts_line))
            starts_line = False
    labels = [match for match in find_all(_LABEL, plain[:6]) if match.span()[0] == 0]
    plain = rewritten(plain[labels[0].span()[1] if labels else 0 :], ", ,+ | at at", lambda match: match[0][:1])
    return _trimmed(_with_list_in_place(_trimmed(plain)))


def _id_of_named(match: Match) -> Tokens:
    (name,), (hex_id,) = ([token for token in match[0] if token.symbol == symbol] for symbol in (NAME, HEX))
    places = [place for field, place in name.senses if field == "name"]
    doubt = f"the map has {name.text} in {places[0]}" if places and hex_id.place not in places else None
    return [replace(hex_id, doubt=hex_id.doubt or doubt, is_sure=True)]


def _new_barrier(match: Match) -> Tokens:
    """The word before "hexside" names a barrier, even one that the legend lacks."""
    *head, kind, noun = match[0]
    if not kind.symbol.islower() or kind.symbol in ("a", "an", "the", "not", "no", "this", "that", "one", "on"):
        return match[0]
    doubt = f"the legend has no barrier {kind.symbol}; add it as here, or use the map's own name"
    barrier = replace(kind, symbol=CLASS, senses=(("barriers", slug(kind.symbol)),), doubt=doubt, is_new=True)
    return [*head, barrier, noun]


def _without_sheet(match: Match) -> Tokens:
    """Which sheet is meant has been dealt with in the ids."""
    last = match[0][-1]
    is_name = bool(sheet_named(f"map {last.text}")) and last.symbol not in (HEX, SIDE, CLASS, NAME)
    return [] if is_name or last.symbol in ("map", "sheet") else [last]


def _trimmed(tokens: Tokens) -> list[Token]:
    marks = (",", ".", "!", ";", ":", "-")
    kept = [index for index, token in enumerate(tokens) if token.symbol not in marks or token.is_place]
    return list(tokens[kept[0] : kept[-1] + 1]) if kept else []


def _with_list_in_place(tokens: list[Token]) -> list[Token]:
    """ "The following are rough: 0101, 0102" becomes "0101, 0102 are rough"."""
    symbols = [token.symbol for token in tokens]
    pointer = next((index for index, symbol in enumerate(symbols) if symbol in ("following", "these")), None)
    if pointer is None or ":" not in symbols[pointer:]:
        return tokens
    colon = len(symbols) - 1 - symbols[::-1].index(":")
    return [*tokens[:pointer], *_trimmed(tokens[colon + 1 :]), *tokens[pointer + 1 : colon]]


def _without_rest(tokens: list[Token]) -> tuple[list[Token], Tokens]:
    for match in find_all(_REASON, tokens)[:1]:
        start = match.span()[0]
        return _trimmed(tokens[:start]), tokens[start:]
    return tokens, ()


def _breaks(tokens: Tokens, *, qualifiers: bool = False) -> list[int]:
    """Where one clause may end. A comma or an "and" between two places is part of a list."""
    words = _CONNECTORS | _QUALIFIERS if qualifiers else _CONNECTORS
    breaks = []
    for index in range(1, len(tokens)):
        is_in_list = tokens[index - 1].is_place and any(token.is_place for token in tokens[index : index + 2])
        if (
            tokens[index].symbol in (";", ".")
            or (tokens[index].symbol in words and not is_in_list)
            or (tokens[index].starts_line and not tokens[index - 1].is_place and tokens[index].is_place)
        ):
            breaks.append(index)
    return breaks[:_MAX_CLAUSE_BREAKS]


def _covering(tokens: Tokens) -> list[Clause]:
    """Clauses that together hold every word, or none."""
    ends = [*_breaks(tokens), len(tokens)]
    from_here: dict[int, list[Clause]] = {}
    for start in reversed([0, *ends[:-1]]):
        for end in (end for end in reversed(ends) if end > start and (end == len(tokens) or end in from_here)):
            part = _trimmed(tokens[start:end])
            part = _trimmed(part[1:]) if start and part and part[0].symbol in ("and", "but", "while") else part
            if clause := _clause(part):
                from_here[start] = [clause, *from_here.get(end, [])]
                break
    return from_here.get(0, [])


def _clause(tokens: Tokens) -> Clause | None:
    orders = [tokens, tokens[1:]] if tokens and tokens[0].symbol in ("at", "of") else [tokens]  # "terrain in 0101 is"
    colon = next((index for index, token in enumerate(tokens) if token.symbol in (":", "-", ",")), 0)
    if colon and tokens[colon - 1].is_place and not any(token.is_place for token in tokens[colon:]):
        # "0101: rough", "In 0101, add a port"
        places, said = [token for token in tokens[:colon] if token.symbol != "at"], tokens[colon + 1 :]
        orders += [[*places, *said], [*said, word("at", places[0]), *places]]
        if said:
            orders.append([said[0], *places, *said[1:]])
        if tokens[colon].symbol != ",":
            orders.append([*places, word("is", places[0]), *said])
    for order in orders:
        if found := first_full_match(_PATTERNS, order):
            return Clause(_VERBS[found[0]], found[1])
    return None
