"""An outcome as the JSON that the page draws."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from mapkit.editor.edits.errata import writable_files
from mapkit.editor.outcome import Outcome, Shown
from mapkit.editor.snapshot import Snapshot, fingerprint
from mapkit.editor.tiles import TILE_SIZE
from mapkit.files.document import Json, as_list
from mapkit.files.findings import Finding, MapkitError
from mapkit.geometry.hexes import DIRECTIONS, STEPS, axial_to_point, corners
from mapkit.model.effects import Effect, applied_items
from mapkit.model.image_grid import ImageGrid
from mapkit.model.map import Map
from mapkit.model.vocabulary import LAYERS, NONE, Layer, definitions
from mapkit.render.style import ink_on, layer_styles, rgb

_SURE = 0.995  # a place this sure to be empty is not sent, which on a large map is most of them
_MIN_COLOR_DISTANCE = 60  # in RGB; marks on a busy scan need more contrast than a render does
_SPARE_COLORS = ("#d81b60", "#8e24aa", "#00897b", "#f57c00", "#3949ab", "#c0ca33")
_DRAWN_SPACING = 80  # pixels between the centres of a map that has no scan


def page_data(outcome: Outcome) -> Json:
    map = outcome.shown and _map_data(outcome, outcome.shown)
    return {"findings": findings_data(outcome.findings), "errata": list(_errata(outcome)), "map": map}


def findings_data(findings: Iterable[Finding]) -> list[Json]:
    return [asdict(finding) | {"name": finding.file and Path(finding.file).name} for finding in dict.fromkeys(findings)]


def _map_data(outcome: Outcome, shown: Shown) -> Json:
    printed, corrected = shown.printed, outcome.corrected or shown.printed
    data: Json = {
        "id": printed.id,
        "shape": {
            "directions": DIRECTIONS[printed.orientation],
            "steps": STEPS[printed.orientation],
            "moves": [axial_to_point(step, printed.orientation) for step in STEPS[printed.orientation]],
            "corners": corners(printed.orientation),
        },
        "spacing": (shown.digitized and ImageGrid(printed).spacing) or _DRAWN_SPACING,
        "sheets": _sheets(shown, outcome.snapshot),
        "printed": _records(printed, shown),
        "corrected": None if corrected is printed else _records(corrected, shown),
        "classes": {layer: _classes(layer, shown, corrected, outcome.snapshot) for layer in LAYERS},
        "examples": {layer: {} for layer in LAYERS},
        "doubts": [],
        "confidence": {},
        "expectedErrors": {},
        "offMap": [],
    }
    if digitized := shown.digitized:
        for place, example in digitized.examples:
            names = data["examples"][example.layer].setdefault(place, [])
            if example.name not in (NONE, *names):
                names.append(example.name)
        data["doubts"] = [{"layer": doubt.layer, "at": doubt.at} for doubt in digitized.doubts]
        data["confidence"] = {
            layer: {
                place: round(chance, 5)
                for place, chance in chances.items()
                if chance < _SURE or layer in printed.hexes.get(place, printed.hexsides.get(place, ()))
            }
            for layer, chances in digitized.confidence.items()
        }
        data |= {"expectedErrors": digitized.expected_errors, "offMap": _on_scan(digitized.off_map, data["sheets"])}
    return data


def _on_scan(pixels: list[list[Any]], sheets: list[Json]) -> list[list[Any]]:
    """A recipe cannot name a pixel beyond its image."""
    sizes = {tuple(as_list(sheet["name"])): (sheet["width"], sheet["height"]) for sheet in sheets}
    return [pixel for pixel in pixels if all(0 <= pixel[axis] < sizes[tuple(pixel[2:])][axis] for axis in (0, 1))]


def _sheets(shown: Shown, snapshot: Snapshot) -> list[Json]:
    images = shown.printed.data.get("images", []) if shown.digitized else []
    return [
        {"name": image.get("sheet"), "width": image["width"], "height": image["height"], "tileSize": TILE_SIZE}
        | {"stamp": fingerprint(repr([image, snapshot.stamps]).encode())}
        for image in images
    ]


def _records(map: Map, shown: Shown) -> Json:
    hexes = dict(map.hexes)
    if not shown.digitized:
        for hex_id, record in hexes.items():
            center = [_DRAWN_SPACING * part for part in axial_to_point(map.layout.axial[hex_id], map.orientation)]
            hexes[hex_id] = {**record, "center": center, "sheet": None}
    return {"hexes": hexes, "hexsides": dict(map.hexsides), "regions": dict(map.regions)}


def _classes(layer: Layer, shown: Shown, corrected: Map, snapshot: Snapshot) -> list[Json]:
    """In the recipe's order, so that a class keeps its key. `origin` is recipe, errata or groups."""
    recipe = shown.recipe
    with suppress(MapkitError):
        recipe = snapshot.recipe()
    taught = recipe.classes[layer].values()
    origins = dict.fromkeys([*taught, *definitions(recipe.data, layer)], "recipe")
    grouped = layer == "terrain" and shown.digitized and all(e.layer != layer for e in shown.recipe.examples)
    for name in shown.printed.legend.get(layer, {}):
        origins.setdefault(name, "groups" if grouped else "recipe")
    for name in corrected.legend.get(layer, {}):
        origins.setdefault(name, "errata")
    origins.pop(NONE, None)
    # Colours learnt from the scan would not show against it, so only the author's own are used.
    stated = definitions(recipe.data, layer) if shown.digitized else corrected.legend.get(layer, {})
    styles = layer_styles(layer, {name: stated.get(name, {}) for name in origins})
    classes: list[Json] = []
    for name, origin in origins.items():
        color, taken = styles[name].color, [other["color"] for other in classes]
        if "color" not in stated.get(name, {}) and _color_distance(color, taken) < _MIN_COLOR_DISTANCE:
            color = max((color, *_SPARE_COLORS), key=lambda spare: _color_distance(spare, taken))
        look = {"color": color, "ink": ink_on(color), "code": styles[name].code, "dashes": styles[name].dashes}
        classes.append({"name": name, "origin": origin, **look})
    return classes


def _color_distance(color: str, others: list[str]) -> float:
    return min((math.dist(rgb(color), rgb(other)) for other in others), default=math.inf)


def _errata(outcome: Outcome) -> Iterator[Json]:
    snapshot = outcome.snapshot
    applied = applied_items(outcome.corrected.data) if outcome.corrected else ()
    effects = {(errata["id"], item["id"]): changes for errata, item, changes in applied if item}
    for path in list(snapshot.contents)[1:]:
        with suppress(MapkitError):
            document = snapshot.checked(path)
            items = [
                {key: item.get(key) for key in ("id", "why", "cite")}
                | {"line": document.position(("items", index))[0]}
                | {"places": _places(effects.get((document.data["id"], item["id"]), []))}
                for index, item in enumerate(document.data["items"])
            ]
            yield {"file": str(path), "name": path.name, "writable": path in writable_files(snapshot), "items": items}


def _places(effects: list[Effect]) -> list[str]:
    return list(dict.fromkeys(effect["at"] for effect in effects if effect["at"] and not effect.get("implied")))
