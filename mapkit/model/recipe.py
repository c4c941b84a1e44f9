"""A recipe: what an image shows, and which errata to apply."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any

from mapkit.files.document import Document, Json, KeyPath, as_list, each
from mapkit.files.findings import Finding, InputError, did_you_mean, raise_on_errors
from mapkit.files.paths import real_path
from mapkit.files.schema_faults import schema_faults
from mapkit.files.text import PathLike, resolve_path
from mapkit.files.yaml_reader import read_yaml
from mapkit.model.errata import Errata, load_all_errata
from mapkit.model.errata_patterns import is_pattern, matching_files, shared_choices
from mapkit.model.kinds import YAML_SUFFIXES
from mapkit.model.layout import is_hexside
from mapkit.model.vocabulary import LAYERS, NONE, Layer, definitions, known_spelling

DEFAULT_DPI = 300
_WHOLE_NUMBER = re.compile("[1-9][0-9]{0,8}")
_PLAYABLE = ("include", "exclude")
_SHEET_KEYS = ("image", "page", "dpi", "size", "anchors", "numbering")

Spot = str | list[Any]  # a place's id, or a pixel as [x, y] or [x, y, sheet]


@dataclass(frozen=True)
class Sheet:
    """One image of a recipe. `name` is None when there is only the one; `path` leads to its keys in the recipe."""

    name: str | None
    path: KeyPath
    stated: Json
    image: Path

    @property
    def page(self) -> int:
        return int(self.stated.get("page", 1))

    @property
    def dpi(self) -> int:
        return int(self.stated.get("dpi", DEFAULT_DPI))

    @property
    def reading(self) -> list[Any]:
        """All that decides which hex of the image has which id."""
        return [self.name, self.page, self.dpi, *(self.stated.get(key, {}) for key in ("numbering", "anchors", "same"))]

    @property
    def image_name(self) -> str:
        """The image's path as a map records it, which is never absolute."""
        typed = PureWindowsPath(self.stated["image"].encode(errors="replace").decode())  # a name may not be UTF-8
        return typed.name if typed.anchor else typed.as_posix()


@dataclass(frozen=True)
class Example:
    layer: Layer
    name: str  # a class, or NONE
    spot: Spot
    path: KeyPath


@dataclass(frozen=True)
class NameExample:
    name: str | None  # None for a hex that has no name
    spot: Spot
    path: KeyPath


@dataclass(frozen=True)
class Recipe:
    """A well-formed recipe, from `load_recipe`."""

    document: Document = field(repr=False)

    @property
    def data(self) -> Json:
        data: Json = self.document.data
        return data

    @property
    def id(self) -> str:
        return str(self.data["id"])

    @property
    def edition_of(self) -> list[str]:
        """The other maps whose errata apply to this one."""
        return sorted(set(as_list(self.data.get("edition_of"))))

    @property
    def folder(self) -> Path:
        return Path(self.document.file).parent

    @property
    def base(self) -> Path | None:
        return resolve_path(self.data["base"], self.folder) if "base" in self.data else None

    @cached_property
    def sheets(self) -> list[Sheet]:
        stated: list[tuple[str | None, KeyPath, Json]] = [(None, (), self.data)] if "image" in self.data else []
        stated += [(name, ("sheets", name), sheet) for name, sheet in self.data.get("sheets", {}).items()]
        return [Sheet(name, path, keys, resolve_path(keys["image"], self.folder)) for name, path, keys in stated]

    @cached_property
    def classes(self) -> dict[Layer, dict[str, str]]:
        """For each class as typed under examples, its name: the legend's spelling, else the first one."""
        return {layer: self._spellings("examples", layer, ()) for layer in LAYERS}

    @cached_property
    def proposed_classes(self) -> dict[Layer, dict[str, str]]:
        return {layer: self._spellings("proposed", layer, self.classes[layer].values()) for layer in LAYERS}

    def _spellings(self, section: str, layer: Layer, earlier: Iterable[str]) -> dict[str, str]:
        known, found = [NONE, *definitions(self.data, layer), *earlier], {}
        for typed in self.data.get(section, {}).get(layer, {}):
            found[typed] = known_spelling(typed, known) or typed
            if found[typed] not in known:
                known.append(typed)
        return found

    def taught_classes(self, layer: Layer) -> list[str]:
        """The names under examples, then those that are only proposed."""
        return list(dict.fromkeys([*self.classes[layer].values(), *self.proposed_classes[layer].values()]))

    @cached_property
    def examples(self) -> list[Example]:
        return self._listed("examples", self.classes)

    @cached_property
    def proposals(self) -> list[Example]:
        """Guesses, which teach but are not facts."""
        return self._listed("proposed", self.proposed_classes)

    def _listed(self, section: str, classes: dict[Layer, dict[str, str]]) -> list[Example]:
        return [
            Example(layer, name, spot, path)
            for layer, names in classes.items()
            for typed, name in names.items()
            for spot, path in each(self.data[section][layer][typed], (section, layer, typed))
        ]

    @cached_property
    def name_examples(self) -> list[NameExample]:
        return [
            NameExample(None if name == NONE else name, spot, path)
            for name, spots in self.data.get("examples", {}).get("names", {}).items()
            for spot, path in each(spots, ("examples", "names", name))
        ]

    def playable(self, key: str) -> list[tuple[Spot, KeyPath]]:
        return each(self.data.get("playable", {}).get(key), ("playable", key))

    def _listed_errata(self) -> list[tuple[Json, KeyPath]]:
        entries = each(self.data.get("errata"), ("errata",))
        return [(entry if isinstance(entry, dict) else {"file": entry}, path) for entry, path in entries]

    def errata_entries(self) -> Iterator[tuple[Path, Json, KeyPath]]:
        """Each file with its choices. A pattern leaves out files that are named, or that an earlier pattern took."""
        listed = self._listed_errata()
        taken = {real_path(resolve_path(choices["file"], self.folder)) for choices, _ in listed}
        for choices, path in listed:
            if is_pattern(choices["file"], self.folder):
                files = [f for f in matching_files(choices["file"], self.folder) if real_path(f) not in taken]
                taken.update(map(real_path, files))
                for file, share in zip(files, shared_choices(files, choices), strict=True):
                    yield file, share, path
            else:
                yield resolve_path(choices["file"], self.folder), choices, path

    def unmatched_patterns(self) -> Iterator[Finding]:
        for choices, path in self._listed_errata():
            if is_pattern(pattern := choices["file"], self.folder) and not matching_files(pattern, self.folder):
                message = f"no errata file matches {pattern}; the pattern starts at this file's folder"
                yield self.document.finding(path, "no-match", message, "warning")

    def absent_errata(self) -> list[Finding]:
        return [
            self.document.finding(path, "unreadable", f"no such file {file}; the path starts at this file's folder")
            for file, _, path in self.errata_entries()
            if not os.path.lexists(file)
        ]

    def load_errata(self, findings: list[Finding]) -> list[Errata]:
        if absent := self.absent_errata():
            raise InputError(absent)
        findings += self.unmatched_patterns()
        entries = list(self.errata_entries())
        loaded = load_all_errata([file for file, *_ in entries], findings)
        return [
            errata.using(names=c.get("names"), skip=c.get("skip", ()), variants=c.get("variants", ()))
            for errata, (_, c, _) in zip(loaded, entries, strict=True)
        ]


def load_recipe(path: PathLike, *, findings: list[Finding] | None = None) -> Recipe:
    """Read a recipe and check that it is well formed. Notes of what was repaired are added to `findings`."""
    return recipe_from_document(read_yaml(path, "recipe"), findings)


def recipe_from_document(document: Document, findings: list[Finding] | None = None) -> Recipe:
    found = [*document.findings, *(fault.finding for fault in schema_faults(document, "recipe"))]
    raise_on_errors(found)
    recipe = Recipe(document)
    found += [*_source_faults(recipe), *_pixel_faults(recipe), *_example_faults(recipe)]
    raise_on_errors(found)
    if findings is not None:
        findings += found
    return recipe


def bare_recipe(image: Path, page: int = 1, dpi: int = DEFAULT_DPI) -> Recipe:
    """The recipe that an image stands for when it is given alone."""
    return Recipe(Document(str(image), data={"id": slug(image.stem), "image": image.name, "page": page, "dpi": dpi}))


def load_recipe_or_image(path: Path, findings: list[Finding]) -> Recipe:
    is_recipe = path.suffix.lower() in (*YAML_SUFFIXES, ".json")
    return load_recipe(path, findings=findings) if is_recipe else bare_recipe(path)


def slug(text: str) -> str:
    """Any text as the id of a map, an errata file or an item."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).lower())
    return "-".join(words)[:60].rstrip("-") or "map"


def check_size(recipe: Recipe, sheet: Sheet, size: tuple[int, int]) -> None:
    if (stated := tuple(sheet.stated.get("size", size))) != size:
        message = (
            f"{sheet.image.name} is {size[0]} by {size[1]} pixels, but the recipe is for {stated[0]} by {stated[1]}, "
            "so its pixels would land on other hexes; use the same scan, or scale the pixels and correct size"
        )
        raise recipe.document.error((*sheet.path, "size"), "image-size", message)


def unused_name(name: str, taken: Container[str]) -> str:
    """The name, else the first of name-2, name-3 and so on that is free."""
    return next(choice for n in count(1) if (choice := f"{name[:90]}-{n}" if n > 1 else name) not in taken)


def _source_faults(recipe: Recipe) -> Iterator[Finding]:
    document, data = recipe.document, recipe.data
    sources: list[str] = [key for key in ("image", "sheets", "base") if key in data]
    if not sources:
        yield document.finding((), "missing-key", "image is missing; name the scan, or a base map, or several sheets")
    for key in sources[1:]:
        yield document.finding((key,), "bad-recipe", f"{sources[0]} and {key} are both given; keep one", key=True)
    if len(sources) == 1 and sources != ["image"]:
        fix = "put it under a sheet" if "sheets" in data else "change a base map with annotations"
        misplaced = (*_SHEET_KEYS, "examples", "proposed", "playable") if "base" in data else _SHEET_KEYS
        for key in misplaced:
            if data.get(key):
                yield document.finding((key,), "bad-recipe", f"{key} needs an image; {fix}", key=True)


def _pixel_faults(recipe: Recipe) -> Iterator[Finding]:
    sheets = recipe.data.get("sheets", {})
    examples = [(example.spot, example.path) for example in (*recipe.examples, *recipe.proposals)]
    examples += [(example.spot, example.path) for example in recipe.name_examples]
    for spot, path in (*examples, *recipe.playable("include"), *recipe.playable("exclude")):
        if isinstance(spot, str):
            continue
        if len(spot) == 2 and len(sheets) > 1:
            message = f"with several sheets a pixel names its sheet, as in [{spot[0]}, {spot[1]}, {next(iter(sheets))}]"
            yield recipe.document.finding(path, "unknown-sheet", message)
        elif len(spot) == 3 and spot[2] not in sheets:
            fix = did_you_mean(spot[2], sheets) if sheets else "a pixel is [x, y]"
            yield recipe.document.finding(path, "unknown-sheet", f"no sheet {spot[2]}; {fix}")


def _class_lists(recipe: Recipe) -> Iterator[tuple[KeyPath, Layer, str, str]]:
    """Each list under examples and proposed, with its layer, and its class as typed and as meant."""
    for section, classes in (("examples", recipe.classes), ("proposed", recipe.proposed_classes)):
        for layer, names in classes.items():
            for typed, name in names.items():
                yield (section, layer, typed), layer, typed, name


def _example_faults(recipe: Recipe) -> Iterator[Finding]:
    document = recipe.document
    for path, layer, typed, name in _class_lists(recipe):
        if typed != name:
            yield document.finding(path, "repaired", f"read {typed} as {name}", "note", key=True)
        if layer == "terrain" and name == NONE:
            message = "every hex has a terrain; name it, or take these hexes off the map under playable: exclude"
            yield document.finding(path, "bad-recipe", message, key=True)
    for listed in (recipe.examples, recipe.proposals):
        yield from contradictions(document, [(str(example.spot), example) for example in listed])


def ambiguous_pairs(
    recipe: Recipe, is_id: Callable[[str], bool], is_pixel: Callable[[tuple[float, float]], bool]
) -> Iterator[Finding]:
    """Lists such as [410, 308], which could be one pixel or two hexes. Exact ids are hexes."""
    lists: list[tuple[KeyPath, Any]] = [
        (("playable", key), recipe.data.get("playable", {}).get(key)) for key in _PLAYABLE
    ]
    lists += [(path, recipe.data[str(path[0])][layer][typed]) for path, layer, typed, _ in _class_lists(recipe)]
    named = recipe.data.get("examples", {}).get("names", {})
    lists += [(("examples", "names", name), spots) for name, spots in named.items()]
    for path, spots in lists:
        is_pair = isinstance(spots, list) and len(spots) == 2
        if is_pair and all(isinstance(text, str) and _WHOLE_NUMBER.fullmatch(text) for text in spots):
            x, y = spots
            if not (is_id(x) and is_id(y)) and is_pixel((float(x), float(y))):
                message = f"[{x}, {y}] could be a pixel or two hexes; write [[{x}, {y}]] for a pixel, or ids in full"
                yield recipe.document.finding(path, "ambiguous", message)


def wrong_place(document: Document, path: KeyPath, layer: str, place: str) -> Finding:
    wanted = "a hex" if is_hexside(place) else "a hexside, as in 0101/0102 or 0101/S"
    return document.finding(path, "wrong-place", f"{layer} takes {wanted}, which {place} is not", at=place)


def contradictions(document: Document, examples: list[tuple[str, Example]]) -> Iterator[Finding]:
    """Places that are given two terrains, or both a class and `none`."""
    first: dict[tuple[str, str], Example] = {}
    for place, example in examples:
        other = first.setdefault((example.layer, place), example)
        if other.name != example.name and (example.layer == "terrain" or NONE in (other.name, example.name)):
            line = document.position(other.path)[0]
            rule = "a hex has one terrain" if example.layer == "terrain" else "none means nothing at all"
            message = f"{place} is {example.name} here and {other.name} on line {line}, but {rule}; take one out"
            yield document.finding(example.path, "example-conflict", message, at=place)
