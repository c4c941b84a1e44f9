"""The file beside a recipe that says which places a person has looked at, and what is there.

Every line stands alone and the order has no meaning, so git can merge two such files by keeping the lines of both:

    0101 at 120 340 on 3fa9c2d1     where the hex lay, and on which scan, so that new ids can be followed
    0101 teaches terrain forest     it was an example of this class, so that a new name can be followed
    0101 terrain forest             confirmed
    0101 features town over none    confirmed as town, which an annotation made of none
    0101 settled terrain            a person has weighed mapkit's doubt about this, so it is not raised again
"""

from __future__ import annotations

import json
import math
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from mapkit.files.findings import DataError, Finding, did_you_mean
from mapkit.files.paths import real_path
from mapkit.files.text import decode, read_bytes
from mapkit.model.kinds import YAML_SUFFIXES
from mapkit.model.layout import is_hexside, natural_order
from mapkit.model.recipe import Recipe
from mapkit.model.vocabulary import HEX_LAYERS, LAYERS, NONE, Layer

CheckedLayer = Layer | Literal["names"]

CHECKED_LAYERS: tuple[CheckedLayer, ...] = (*LAYERS, "names")
ON_HEXES: tuple[CheckedLayer, ...] = (*HEX_LAYERS, "names")
SUFFIX = ".confirmed.txt"

_HEADING = "# The places that a person has checked. Change this file with mapkit confirm or in the editor.\n"
_MERGE_RULE = f"*{SUFFIX} merge=union"
_RECIPE_SUFFIXES = (*YAML_SUFFIXES, ".json")
_OVER = "over"
_WORD = re.compile(r'"(?:[^"\\]|\\.)*"|\S+')
_PLAIN = re.compile(r"[\w.+-]+")
_POSITION = re.compile(r"(-?\d{1,9})\s+(-?\d{1,9})\s+on\s+(\w+)")
_MARKER = re.compile(r"([<=>|])\1{6}")
_MAX_DRIFT = 5  # pixels between two records of one centre
_MAX_FAULTS = 20

Classes = tuple[str, ...]  # in text order


class Position(NamedTuple):
    x: int
    y: int
    scan: str


class Entry(NamedTuple):
    """What the printed map said, and what it said before the recipe's annotations."""

    classes: Classes
    unannotated: Classes


def _by_layer() -> dict[CheckedLayer, dict[str, Entry]]:
    return {layer: {} for layer in CHECKED_LAYERS}


@dataclass(frozen=True)
class Confirmations:
    """Ids and class names are those of the time of writing. Values are shared, so change none."""

    file: str
    entries: Mapping[CheckedLayer, Mapping[str, Entry]] = field(default_factory=_by_layer)
    positions: Mapping[str, Position] = field(default_factory=dict)
    examples: frozenset[tuple[str, CheckedLayer, str]] = frozenset()  # place, layer and class
    settled: frozenset[tuple[str, CheckedLayer]] = frozenset()

    def __bool__(self) -> bool:
        return any(self.entries.values())

    def with_class_renamed(self, layer: CheckedLayer, old: str, new: str) -> Confirmations:
        return self._with_classes(layer, lambda name: new if name.casefold() == old.casefold() else name)

    def without_class(self, layer: CheckedLayer, name: str) -> Confirmations:
        """A hex that loses its terrain is no longer confirmed; other places stay so, with what is left."""
        return self._with_classes(layer, lambda other: None if other.casefold() == name.casefold() else other)

    def _with_classes(self, layer: CheckedLayer, convert: Callable[[str], str | None]) -> Confirmations:
        converted = {
            entry: Entry(*(tuple(sorted({new for name in names if (new := convert(name))})) for names in entry))
            for entry in set(self.entries[layer].values())
        }
        entries = {
            p: converted[e] for p, e in self.entries[layer].items() if layer != "terrain" or converted[e].classes
        }
        examples = ((p, its, new) for p, its, name in self.examples if (new := convert(name) if its == layer else name))
        return replace(self, entries={**self.entries, layer: entries}, examples=frozenset(examples))

    def to_text(self) -> str:
        """Each hex's lines are together, with those of the hexsides that are named after it."""
        lines = {hex_id: [f"{hex_id} at {x} {y} on {scan}\n"] for hex_id, (x, y, scan) in self.positions.items()}
        for place, layer, name in sorted(self.examples):
            lines.setdefault(place.partition("/")[0], []).append(f"{place} teaches {layer} {_words((name,))}\n")
        for layer in CHECKED_LAYERS:
            for place, entry in sorted(self.entries[layer].items()):
                lines.setdefault(place.partition("/")[0], []).append(f"{place} {layer} {_entry_text(entry)}\n")
        for place, layer in sorted(self.settled):
            lines.setdefault(place.partition("/")[0], []).append(f"{place} settled {layer}\n")
        return _HEADING + "".join(line for hex_id in sorted(lines, key=_order) for line in lines[hex_id])


def _order(hex_id: str) -> tuple[object, str]:
    return natural_order(hex_id), hex_id


@lru_cache(maxsize=1024)
def _entry_text(entry: Entry) -> str:
    over = f" {_OVER} {_words(entry.unannotated)}" if entry.unannotated != entry.classes else ""
    return _words(entry.classes) + over


def _words(classes: Classes) -> str:
    def word(name: str) -> str:
        return name if _PLAIN.fullmatch(name) and name not in (NONE, _OVER) else json.dumps(name, ensure_ascii=False)

    return " ".join(map(word, classes)) or NONE


def field_of(layer: CheckedLayer) -> str:
    return "name" if layer == "names" else layer


def confirmations_path(recipe_path: Path) -> Path:
    return recipe_path.with_name(recipe_path.stem + SUFFIX)


def load_confirmations(recipe: Recipe) -> Confirmations:
    """An image that is given alone has none. A broken link is an error, as it may stand for a day's work."""
    source = Path(recipe.document.file)
    if source.suffix.lower() not in _RECIPE_SUFFIXES and source in (sheet.image for sheet in recipe.sheets):
        return Confirmations("")
    path = confirmations_path(source)
    return parse_confirmations(read_bytes(path) if os.path.lexists(path) else None, str(path))


def orphans(recipe: Recipe) -> Iterator[Finding]:
    """Files of confirmations that a recipe with none of its own may have left behind when it was renamed."""
    own = confirmations_path(Path(recipe.document.file))
    if own.exists():
        return
    for path in sorted(recipe.folder.glob(f"*{SUFFIX}")):
        stem = path.name.removesuffix(SUFFIX)
        if not any(path.with_name(stem + suffix).exists() for suffix in _RECIPE_SUFFIXES):
            message = (
                f"no recipe {stem}.yaml uses these confirmations; if they are {recipe.id}'s, rename them {own.name}"
            )
            yield Finding(file=str(path), severity="warning", code="confirmations-orphaned", message=message)


@lru_cache(maxsize=4)
def parse_confirmations(content: bytes | None, file: str) -> Confirmations:
    parser, faults = _Parser(), []
    for number, line in enumerate(decode(content, file)[0].split("\n") if content else [], 1):
        if _MARKER.match(line):
            message = (
                "git has left a merge conflict here; keep the lines of both sides and delete the marker lines "
                "(<<<<<<<, ======= and >>>>>>>)"
            )
            raise DataError([Finding(file=file, line=number, code="merge-conflict", message=message)])
        try:
            parser.read(line.split(None, 2), number)
        except ValueError as error:
            faults.append(Finding(file=file, line=number, code="bad-confirmation", message=str(error)))
    if faults:
        raise DataError(faults[:_MAX_FAULTS])
    return Confirmations(file, parser.entries, parser.positions, frozenset(parser.examples), frozenset(parser.settled))


class _Parser:
    def __init__(self) -> None:
        self.entries = _by_layer()
        self.positions: dict[str, Position] = {}
        self.examples: set[tuple[str, CheckedLayer, str]] = set()
        self.settled: set[tuple[str, CheckedLayer]] = set()
        self._lines: dict[tuple[str, str], int] = {}

    def read(self, words: list[str], number: int) -> None:
        if not words or words[0] == "#" or (words[0].startswith("#") and words[1:2] not in _KINDS):
            return
        if len(words) < 3:
            raise ValueError("a line is a place, a layer and its classes, as in `0101 terrain forest`")
        place, kind, rest = words[0], words[1], words[2].strip()
        first = self._lines.setdefault((place, kind), number)
        if kind == "at":
            self._position(place, rest, first)
        elif kind == "settled":
            self.settled.add((place, _layer(rest)))
        elif kind == "teaches":
            typed, _, names = rest.partition(" ")
            self.examples |= {(place, _layer(typed), name) for name in _entry(names).classes}
        else:
            self._confirmation(place, _layer(kind), _entry(rest), first)

    def _position(self, hex_id: str, text: str, first: int) -> None:
        if not (match := _POSITION.fullmatch(text)):
            raise ValueError(f"this should say where {hex_id} lay, as in `{hex_id} at 120 340 on 3fa9c2d1`")
        position = Position(int(match[1]), int(match[2]), match[3])
        other = self.positions.setdefault(hex_id, position)
        if other.scan == position.scan and math.dist(other[:2], position[:2]) > _MAX_DRIFT:
            raise ValueError(
                f"{hex_id} is another hex here than on line {first}, as after a merge of two numberings; "
                "take this file from one side of the merge"
            )

    def _confirmation(self, place: str, layer: CheckedLayer, entry: Entry, first: int) -> None:
        if is_hexside(place) == (layer in ON_HEXES):
            raise ValueError(f"{layer} takes {'a hex' if layer in ON_HEXES else 'a hexside'}, which {place} is not")
        if (layer == "terrain" and not entry.classes) or (layer in ("terrain", "names") and max(map(len, entry)) > 1):
            raise ValueError("a hex has one terrain, and at most one name; put words with a space in double quotes")
        if (other := self.entries[layer].setdefault(place, entry)) != entry:
            raise ValueError(
                f"{place} is confirmed as {_entry_text(entry)} here and as {_entry_text(other)} on line {first}; "
                "look at the scan, and delete the line that is wrong"
            )


_KINDS = [[kind] for kind in ("at", "teaches", "settled", *CHECKED_LAYERS)]


def _layer(word: str) -> CheckedLayer:
    for layer in CHECKED_LAYERS:
        if layer == word.lower():
            return layer
    raise ValueError(f"no layer {word}; {did_you_mean(word, CHECKED_LAYERS)}")


@lru_cache(maxsize=1024)
def _entry(text: str) -> Entry:
    words = _WORD.findall(text)
    cut = words.index(_OVER) if _OVER in words else len(words)
    return Entry(tuple(sorted(set(_names(words[:cut])))), tuple(sorted(set(_names(words[cut + 1 :] or words[:cut])))))


def _names(words: list[str]) -> Iterator[str]:
    for word in words:
        if word.startswith('"'):
            try:
                yield json.loads(word)
            except ValueError:
                raise ValueError(f"cannot read the name {word}; it needs a double quote at each end") from None
        elif word != NONE:
            yield word


def let_git_merge(path: Path) -> None:
    """In a git work tree, have merges keep the lines of both sides, even of a file that both sides started."""
    folder = real_path(path).parent
    if not any((parent / ".git").exists() for parent in (folder, *folder.parents)):
        return
    attributes = folder / ".gitattributes"
    with suppress(OSError):  # without the rule, a merge only takes more work
        content = attributes.read_bytes() if attributes.exists() else b""
        if SUFFIX.encode() not in content:
            with attributes.open("ab") as stream:
                stream.write((b"\n" if content[-1:] not in b"\n" else b"") + _MERGE_RULE.encode() + b"\n")
