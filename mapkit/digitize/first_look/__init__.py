"""A first look at a scan with no examples: the classes that it seems to have, each with a few places and a name.

The descriptors that the readers learn from are clustered instead (`terrains`, `symbols`, `lines`). The members that
stand for a cluster then teach the readers as examples would. Names come from the printed key (`captions`), or else are
guessed from colour and shape.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mapkit.digitize.assembly import Assembly
from mapkit.digitize.first_look.captions import match_key
from mapkit.digitize.first_look.found import Found
from mapkit.digitize.first_look.lines import find_lines, rivers_in_hexes, without_echoes
from mapkit.digitize.first_look.symbols import find_symbols
from mapkit.digitize.first_look.terrains import find_terrains
from mapkit.digitize.layers import LayerReaders
from mapkit.digitize.words.key import KeyEntry, read_key
from mapkit.digitize.words.proofreading import without_accents
from mapkit.files.progress import Progress, no_progress
from mapkit.model.recipe import Recipe, slug, unused_name
from mapkit.model.vocabulary import HEX_LAYERS, LAYERS, NONE, Layer

_UNNAMED: dict[Layer, str] = {"terrain": "terrain", "features": "symbol", "barriers": "barrier", "routes": "route"}


@dataclass(frozen=True)
class Proposal:
    layer: Layer
    name: str
    caption: str | None  # in the printed key
    places: dict[str, list[int]]  # those that stand for it, each with its pixel; none if it is only in the key
    members: frozenset[str]  # all that seem to have it


def first_look(assembly: Assembly, recipe: Recipe, progress: Progress = no_progress) -> list[Proposal]:
    """By layer, and in each the commonest first. `assembly` is of a reading of the recipe's images."""
    sheets = [sheet.name for sheet in recipe.sheets]
    with_key = recipe.data.get("key", {}).get("sheet")
    entries = read_key(
        assembly.sheet_layout.scans[sheets.index(with_key) if with_key in sheets else 0], recipe, progress
    )
    progress("looking for terrains, symbols and lines")
    classes = find_classes(assembly.readers)
    matched = match_key(entries, classes, assembly.mosaic.pixels, assembly.mosaic.lattice)
    pairs: list[tuple[Found | None, KeyEntry | None]]
    pairs = [(found, entries[matched[index]] if index in matched else None) for index, found in enumerate(classes)]
    pairs += [(None, entry) for number, entry in enumerate(entries) if number not in matched.values()]
    return [proposal for layer in LAYERS for proposal in _named(layer, pairs, assembly)]


def find_classes(readers: LayerReaders) -> list[Found]:
    lattice = readers.mosaic.lattice
    terrains = find_terrains(readers.hexes)
    along, across = (find_lines(readers.hexsides, lattice, layer) for layer in ("barriers", "routes"))
    barriers, crossing = without_echoes(along, across), without_echoes(across, along)
    rivers = rivers_in_hexes(readers.hexes, lattice, [style for style in crossing if style.likely == "river"])
    routes = [style for style in crossing if style.likely != "river"]
    return [*terrains, *find_symbols(readers.hexes, terrains), *rivers, *barriers, *routes]


def _named(layer: Layer, pairs: list[tuple[Found | None, KeyEntry | None]], assembly: Assembly) -> Iterator[Proposal]:
    own = [(found, entry) for found, entry in pairs if (kind := found or entry) and kind.layer == layer]
    captioned = {NONE}
    from_key = {}
    for _, entry in own:
        if entry:
            from_key[entry] = unused_name(_name_for(entry), captioned)
            captioned.add(from_key[entry])
    taken, ids = set(captioned), assembly.ids(layer)
    for number, (found, entry) in enumerate(own, 1):
        guess = (found and found.likely) or f"{_UNNAMED[layer]}-{number}"
        taken.add(name := from_key[entry] if entry else unused_name(guess, taken))
        examples, members = (found.examples.tolist(), found.members.tolist()) if found else ([], [])
        places = {ids[place]: _pixel(assembly, layer, place) for place in examples}
        yield Proposal(
            layer, name, entry.caption if entry else None, places, frozenset(ids[place] for place in members)
        )


def _name_for(entry: KeyEntry) -> str:
    """The caption where any keyboard can type it, and else what it means."""
    name = slug(without_accents(entry.caption))
    return name if name.isascii() else entry.meaning or slug(entry.caption)


def _pixel(assembly: Assembly, layer: Layer, place: int) -> list[int]:
    mosaic = assembly.mosaic
    hexes = [place] if layer in HEX_LAYERS else mosaic.lattice.sides[place, ::2].tolist()
    return [round(value) for value in np.mean([mosaic.centers[index] for index in hexes], axis=0).tolist()]
