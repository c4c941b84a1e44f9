"""Finding on today's map the places and classes that were confirmed under other ids, names or outlines."""

from __future__ import annotations

import hashlib
import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache

from mapkit.files.document import Json, as_list
from mapkit.geometry.hexes import DIRECTION_NAMES, Point, step
from mapkit.model.confirmations import (
    CHECKED_LAYERS,
    ON_HEXES,
    CheckedLayer,
    Classes,
    Confirmations,
    Entry,
    Position,
    field_of,
)
from mapkit.model.image_grid import ImageGrid
from mapkit.model.layout import pair_id
from mapkit.model.map import Map
from mapkit.model.places import PlaceError, PlaceParser
from mapkit.model.recipe import Recipe, Spot
from mapkit.model.vocabulary import LAYERS, NONE, definitions, known_spelling

Examples = dict[CheckedLayer, dict[str, set[str]]]  # each place's classes


def classes_at(map: Map, layer: CheckedLayer, place: str) -> Classes:
    record = map.data["hexes"][place] if layer in ON_HEXES else map.data.get("hexsides", {}).get(place)
    return tuple(as_list(record.get(field_of(layer)))) if record else ()


def scans_of(map: Map) -> dict[str | None, str]:
    return {image.get("sheet"): scan_name(image) for image in map.data.get("images", ())}


def scan_name(image: Json) -> str:
    """From a map's record of an image, a short name that changes when its pixels do. Files store it."""
    stated = [image.get(key) for key in ("sha256", "page", "width", "height")]
    return hashlib.sha256(repr(stated).encode()).hexdigest()[:8]


def positions_on(map: Map) -> dict[str, Position]:
    scans = scans_of(map)
    return {
        hex_id: Position(round(record["center"][0]), round(record["center"][1]), scan)
        for hex_id, record in map.hexes.items()
        if "center" in record and (scan := scans.get(record.get("sheet")))
    }


def example_places(recipe: Recipe, reading: Map) -> Examples:
    """Where the examples lie, going by the map alone, as a kept reading has no scan behind it."""
    found: Examples = {layer: {} for layer in CHECKED_LAYERS}
    parser, grid = PlaceParser(reading.layout), cache(lambda sheet: ImageGrid(reading, sheet))
    stated: list[tuple[CheckedLayer, str, Spot]] = [(e.layer, e.name, e.spot) for e in recipe.examples]
    stated += [("names", example.name or NONE, example.spot) for example in recipe.name_examples]
    for layer, name, spot in stated:
        places: list[str] = []
        if isinstance(spot, str):
            with suppress(PlaceError):
                places = parser.places(spot)
        elif (sheet := grid(spot[2] if len(spot) == 3 else None)).known:
            places = list(_at_pixel(reading, sheet, (spot[0], spot[1]), layer))[:1]
        for place in places:
            found[layer].setdefault(place, set()).update({name} - {NONE})
    return found


def _at_pixel(map: Map, grid: ImageGrid, pixel: Point, layer: CheckedLayer) -> Iterator[str]:
    ids, cell = map.layout.ids, grid.pixel_to_axial(pixel)
    if layer in ON_HEXES:
        yield from as_list(ids.get(cell))
        return
    side = min(range(6), key=lambda side: math.dist(grid.axial_to_pixel(step(cell, side, map.orientation)), pixel))
    for its_cell, its_side in ((cell, side), (step(cell, side, map.orientation), (side + 3) % 6)):
        if its_cell in ids:
            yield map.layout.hexside(ids[its_cell], its_side)


def renumbered(confirmations: Confirmations, map: Map) -> Confirmations:
    """On the scan that they were made on, confirmations stay with their pixels, whatever the ids are now."""
    now, sheets = positions_on(map), {scan: sheet for sheet, scan in scans_of(map).items()}
    by_position, grid = {position: hex_id for hex_id, position in now.items()}, cache(lambda s: ImageGrid(map, s))
    ids: dict[str, str | None] = {}
    is_renumbered = False
    for old, position in confirmations.positions.items():
        if position == now.get(old) or position.scan not in sheets or not grid(sheets[position.scan]).known:
            continue
        if not (new := by_position.get(position)):
            new = map.layout.ids.get(cell := grid(sheets[position.scan]).pixel_to_axial(position[:2]))
            if not new:  # off the map for now, and kept for when it comes back
                ids[old] = map.numbering.axial_to_id(cell) if map.numbering else None if old in now else old
                continue
        ids[old], is_renumbered = new, is_renumbered or new != old
    if not is_renumbered:
        return confirmations

    def place(text: str) -> str | None:
        first, slash, second = text.partition("/")
        one = ids.get(first, first)
        if not one or not slash or second in DIRECTION_NAMES:
            return one and one + slash + second
        other = ids.get(second, second)
        return other and pair_id(one, other)

    entries = {
        layer: {new: entry for old, entry in found.items() if (new := place(old))}
        for layer, found in confirmations.entries.items()
    }
    positions = {new: position for old, position in confirmations.positions.items() if (new := place(old))}
    examples = {(new, layer, name) for old, layer, name in confirmations.examples if (new := place(old))}
    settled = {(new, layer) for old, layer in confirmations.settled if (new := place(old))}
    return Confirmations(confirmations.file, entries, positions, frozenset(examples), frozenset(settled))


def located(confirmations: Confirmations, map: Map) -> Confirmations:
    """With each place under its id on this map: a hexside gets another when a hex beside it comes or goes."""
    exact, parser = {*map.hexes, *map.layout.all_hexsides()}, PlaceParser(map.layout)
    grid = ImageGrid(map)

    @cache
    def place(text: str) -> str:
        with suppress(PlaceError):
            return parser.place(text)
        first, _, second = text.partition("/")
        for here, gone in ((first, second), (second, first)):
            a, b = confirmations.positions.get(here), confirmations.positions.get(gone)
            if here in map.hexes and gone not in map.hexes and a and b and a.scan == b.scan and grid.known:
                (x, y), cell = grid.axial_to_pixel(map.layout.axial[here]), map.layout.axial[here]
                beyond = [grid.axial_to_pixel(step(cell, side, map.orientation)) for side in range(6)]
                gaps = [math.dist(pixel, (x + b.x - a.x, y + b.y - a.y)) for pixel in beyond]
                return map.layout.hexside(here, gaps.index(min(gaps)))
        return text

    entries: dict[CheckedLayer, Mapping[str, Entry]] = {}
    for layer, found in confirmations.entries.items():
        moved = {place(text): found[text] for text in sorted(found.keys() - exact)}
        entries[layer] = moved | {text: entry for text, entry in found.items() if text in exact} if moved else found
    settled = frozenset((text if text in exact else place(text), layer) for text, layer in confirmations.settled)
    return replace(confirmations, entries=entries, settled=settled)


def with_new_class_names(confirmations: Confirmations, recipe: Recipe, reading: Map, now: Examples) -> Confirmations:
    """A class that is gone was renamed if most of its examples, or else most of its places, now have one other."""
    for layer in LAYERS:
        entries = confirmations.entries[layer]
        taught = {(place, name) for place, its_layer, name in confirmations.examples if its_layer == layer}
        used = {name for entry in set(entries.values()) for name in entry.unannotated}
        for old in sorted(used - definitions(reading.data, layer).keys()):
            own = [place for place, name in taught if name == old]
            gained = [name for place in own for name in now[layer].get(place, ()) if (place, name) not in taught]
            new = known_spelling(old, definitions(reading.data, layer)) or majority(gained, len(own))
            new = new or known_spelling(old, definitions(recipe.data, layer))
            if not new and not own:
                known = used | {name for _, name in taught}
                places = [p for p, entry in entries.items() if old in entry.unannotated and reading.layout.has(p)]
                found = [name for place in places for name in classes_at(reading, layer, place) if name not in known]
                new = majority(found, len(places))
            if new and new != old:
                confirmations = confirmations.with_class_renamed(layer, old, new)
    return confirmations


def majority(names: Collection[str], voters: int) -> str | None:
    return next((name for name, count in Counter(sorted(names)).most_common(1) if 2 * count > voters), None)
